/* The inside of a bake, laid out as the GPU takes it. docs/reference/bake-format.md describes the
 * same data on disk; the decode_ files of shaders/ read it, and asset/bake_decode.h is their CPU
 * twin. */
#ifndef MARI_ASSET_BAKE_H
#define MARI_ASSET_BAKE_H

#include "asset/material.h"
#include "math/geometry.h"
#include "support/block_image.h"
#include <float.h>
#include <marionette/bake.h>

enum {
    MARI_BAKE_PAGE_SIDE = 2048, /* what GLES 3.0 and WebGL 2 guarantee, as is the next */
    MARI_BAKE_MAX_PAGES = 256,
    MARI_BAKE_MAX_BLOCK_LAYERS = MARI_BAKE_MAX_PAGES / 2, /* ETC2 takes two for each */
    MARI_BAKE_MAX_FRAMES = 1 << 24,                       /* shaders count them in floats */
    MARI_BAKE_MAX_LEVELS = 8,
    MARI_BAKE_SPAN_FRAMES = 5,
    MARI_BAKE_UDIM_COLUMNS = 10
};

static inline mari_box mari_box_join(mari_box a, mari_box b)
{
    return (mari_box){mari_vec3_min(a.low, b.low), mari_vec3_max(a.high, b.high)};
}

/* ---- The mesh, which is the same in every mode ---- */

typedef struct mari_bake_ids {
    uint32_t vertex; /* its own index, which survives an importer that reorders vertices */
    uint32_t material;
    uint32_t first_delta, delta_count; /* its morph deltas, as texels of `constants` */
} mari_bake_ids;

/* Heaviest first. Over a vertex's one or two sets the weights sum to 65535. */
typedef struct mari_bake_influences {
    uint16_t bones[4], weights[4];
} mari_bake_influences;

/* In the order of drawing. The first three follow one another in `indices` and hold each
 * triangle once, ordered by render queue. Triangles are counter-clockwise; those of double-sided
 * materials are not repeated. */
typedef enum mari_bake_pass {
    MARI_PASS_OPAQUE, /* and cut out */
    MARI_PASS_BLEND_DEPTH,
    MARI_PASS_BLEND,
    MARI_PASS_OUTLINE, /* again, the triangles whose material has an outline */
    MARI_PASS_COUNT
} mari_bake_pass;

typedef struct mari_bake_range {
    int first_index, index_count;
} mari_bake_range;

/* Levels share the vertices, and so the animation. */
typedef struct mari_bake_level {
    float error; /* metres from the whole mesh; 0 for the first level, then rising */
    mari_bake_range passes[MARI_PASS_COUNT];
} mari_bake_level;

typedef struct mari_bake_mesh {
    int vertex_count;
    mari_vec3 *positions, *normals; /* before morphs and skinning */
    mari_vec4 *uvs;                 /* xy: the first set, in its UDIM tile; zw: the second set */
    uint8_t *colors;                /* linear RGBA; white where the avatar has none */
    mari_bake_ids *ids;
    int influence_sets;               /* 1 or 2 for `bones`; otherwise 0 */
    mari_bake_influences *influences; /* [vertex * influence_sets + set] */

    int index_count;
    int index_size; /* 2 bytes, or 4 past 65,535 vertices */
    void *indices;
    int level_count;
    mari_bake_level levels[MARI_BAKE_MAX_LEVELS];
} mari_bake_mesh;

/* ---- Materials and colour textures ---- */

/* A rectangle of a layer. Its sides are powers of two and it lies at a multiple of them, so
 * mipmaps keep it apart from its neighbours. */
typedef struct mari_bake_picture {
    int layer;
    int x, y, width, height;
    int wrap_u, wrap_v;
    bool nearest; /* magnified without filtering */
} mari_bake_picture;

/* Material `i` owns the UDIM tile 1001 + i. */
typedef struct mari_bake_material {
    mari_material surface; /* each slot's `texture` counts the bake's pictures */
    /* The avatar's own first UV set is `uvs.xy * uv_scale + uv_offset`. */
    mari_vec2 uv_scale, uv_offset;
    /* For each value that expressions drive, which of a record's values is added to it;
     * otherwise MARI_NONE. */
    int driven[MARI_MATERIAL_VALUE_COUNT];
} mari_bake_material;

/* Whether the slot has a texture that can change the material's look. */
bool mari_bake_slot_shows(const mari_bake_material *material, mari_texture_slot slot);

/* ---- Animation ---- */

/* A list of texels with four unsigned channels. On the GPU it is an array texture of
 * MARI_BAKE_PAGE_SIDE columns, filled row by row and page by page. */
typedef struct mari_bake_texture {
    int texel_count;  /* may be 0 */
    int channel_size; /* 2 bytes (RGBA16UI) or 4 (RGBA32UI) */
    int rows, pages;  /* each at least 1 */
    void *texels;     /* padded with zeros to whole pages, so that one call uploads it */
} mari_bake_texture;

typedef enum mari_bone_encoding {
    /* Two texels: a quaternion, then the place of the bone's pivot with a uniform scale in w.
     * A point goes to `place + scale * rotate(point - pivot)`. */
    MARI_BONES_RIGID = 2,
    /* Three texels, the rows of a mari_mat34: for bones that stretch, and for live characters. */
    MARI_BONES_MATRIX = 3
} mari_bone_encoding;

/* Each frame has a record of floats, `size` texels long:
 *
 *     0            the root: a place in xyz, and in w a turn about +Y. It moves the decoded
 *                  vertices, and is zero for an in-place clip.
 *     1            the travel, in the same form, whether or not the root shows it
 *     2            morph weights, four to a texel
 *     first_value  what expressions add to material values, one to a texel
 *     first_bone   the bones; the texels before this one are the record's head
 *
 * A live character is a record that the renderer writes each frame. An instance's own
 * expressions are a head, whose weights and values are added to those of the clip. */
enum { MARI_RECORD_ROOT, MARI_RECORD_TRAVEL, MARI_RECORD_FIRST_MORPH };

typedef struct mari_bake_record {
    int first_value, first_bone, size;
} mari_bake_record;

/* A texel of `constants`. The offsets are signed shares of the bake's two ranges. */
typedef struct mari_bake_delta {
    int16_t position[3];
    uint16_t morph;
    int16_t normal[3];
    uint16_t unused;
} mari_bake_delta;

/* A texel of `vertices`. */
typedef struct mari_bake_point {
    uint16_t position[3]; /* from the least to the greatest corner of `vat_box` */
    uint8_t normal[2];    /* octahedral; 127 is zero */
} mari_bake_point;

/* A vertex of the `geometry` mode. A span covers four intervals and shares its end frames with
 * its neighbours; a clip's last span may cover fewer, and repeats its last frame. */
typedef struct mari_bake_span_vertex {
    mari_vec3 positions[MARI_BAKE_SPAN_FRAMES];
    mari_vec3 first_normal, last_normal;
    mari_vec4 playback; /* the span's first record, its intervals, the frame rate, the clip */
} mari_bake_span_vertex;

/* N frames span N - 1 intervals, and a loop's last frame repeats its first. */
typedef struct mari_bake_clip {
    const char *name;
    int first_frame, frame_count;
    float frame_rate;
    bool loops;
    bool moves_root; /* whether any record's root is not zero */
    int first_span;  /* for `geometry` */
    mari_box bounds; /* over all its frames, the root applied */
    int event_count;
    mari_event *events;
} mari_bake_clip;

/* Ties a far level's vertex to the avatar's vertex that it lies near. */
typedef struct mari_bake_tether {
    int source;  /* among the bake's vertices */
    float scale; /* metres for a unit of `positions` */
} mari_bake_tether;

struct mari_bake {
    mari_arena arena;
    mari_bake_mode mode;
    const char *name;
    const char *credit;   /* the avatar's authors and licence, in one line */
    mari_box bounds;      /* of all clips; with none, of the rest pose */
    float position_error; /* metres; negative when not measured */
    float normal_error;   /* the mean, in radians; likewise */

    mari_bake_mesh mesh;
    int material_count;
    mari_bake_material *materials;
    int picture_count;
    mari_bake_picture *pictures;
    /* At least one square layer, for an SRGB8_ALPHA8 array with mipmaps. Pictures that hold data,
     * such as normal maps, keep their bytes too: shaders/decode_picture.glsl undoes the curve. */
    int layer_count, layer_side;
    uint8_t *layers;
    /* The layers again in each block format: all layers of the first mipmap level, then those of
     * the next. No picture is then smaller than a block. */
    bool block_textures;
    uint8_t *blocks[MARI_BLOCK_FORMAT_COUNT];

    int clip_count, frame_count;
    mari_bake_clip *clips;
    int value_count; /* material values that expressions drive */
    mari_bake_record record;
    mari_bake_texture frames; /* a record a frame */

    /* `bones` */
    int bone_count, morph_count;
    mari_bone_encoding bone_encoding;
    bool dual_quaternion;
    mari_bake_texture constants; /* each bone's pivot as floats, then the mari_bake_delta list */
    float delta_position_range, delta_normal_range;
    const char **bone_names, **morph_names;
    int expression_count;
    mari_expression *expressions; /* their binds count the bake's morphs and materials */

    /* `vat` */
    mari_bake_texture vertices; /* mari_bake_point [frame * vertex_count + vertex] */
    mari_box vat_box;

    /* `geometry` */
    int span_count;
    mari_bake_span_vertex *spans; /* [span * vertex_count + vertex] */

    /* Numbers in the avatar. NULL in a bake read from files, which cannot draw live characters. */
    uint32_t *vertex_sources;
    int fitted_count; /* the last vertices are those of far levels, and only near their sources */
    mari_bake_tether *tethers; /* for each of those */
    int *bone_binds;           /* into its palette */
    int *morph_sources;
};

/* A bake with nothing in it, inside its own arena. */
mari_bake *mari_bake_begin(const mari_allocator *allocator, size_t budget, mari_error *error);

/* "bones", "vat" and "geometry", then NULL. */
extern const char *const mari_bake_mode_names[];

/* Sets `record` from the counts of morphs, values and bones. */
void mari_bake_lay_out_record(mari_bake *bake);

/* Both choose the pages, and fail with MARI_ERROR_LIMIT past the most. The
 * second allocates them. */
bool mari_bake_texture_plan(mari_bake_texture *texture, size_t texel_count, int channel_size,
                            mari_error *error);
bool mari_bake_texture_create(mari_bake_texture *texture, mari_arena *arena, size_t texel_count,
                              int channel_size, mari_error *error);
size_t mari_bake_texture_bytes(const mari_bake_texture *texture);

/* With their mipmaps: plain, and in one block format. */
size_t mari_bake_layer_bytes(int layer_count, int side);
size_t mari_bake_block_bytes(int layer_count, int side);

/* Every triangle of a level, once. */
static inline mari_bake_range mari_bake_surface(const mari_bake_level *level)
{
    int first = level->passes[MARI_PASS_OPAQUE].first_index;
    mari_bake_range last = level->passes[MARI_PASS_BLEND];
    return (mari_bake_range){first, last.first_index + last.index_count - first};
}

/* The vertices that are the avatar's own, which come first. */
static inline int mari_bake_own_vertices(const mari_bake *bake)
{
    return bake->mesh.vertex_count - bake->fitted_count;
}

static inline mari_vec3 mari_bake_pivot(const mari_bake *bake, int bone)
{
    mari_vec4 texel = ((const mari_vec4 *)bake->constants.texels)[bone];
    return (mari_vec3){texel.x, texel.y, texel.z};
}

static inline mari_bake_span_vertex *mari_bake_span(const mari_bake *bake, int span)
{
    return bake->spans + (size_t)span * (size_t)bake->mesh.vertex_count;
}

static inline mari_vec4 *mari_bake_frame_record(const mari_bake *bake, int frame)
{
    return (mari_vec4 *)bake->frames.texels + (size_t)frame * (size_t)bake->record.size;
}

static inline uint32_t mari_bake_index(const mari_bake_mesh *mesh, int at)
{
    return mesh->index_size == 2 ? ((const uint16_t *)mesh->indices)[at]
                                 : ((const uint32_t *)mesh->indices)[at];
}

static inline mari_pixels mari_bake_layer(const mari_bake *bake, int layer)
{
    size_t side = (size_t)bake->layer_side;
    return (mari_pixels){bake->layer_side, bake->layer_side,
                         bake->layers + (size_t)layer * side * side * 4};
}

static inline int mari_bake_clip_span_count(const mari_bake_clip *clip)
{
    return clip->frame_count < 2 ? 1 : (clip->frame_count - 2) / (MARI_BAKE_SPAN_FRAMES - 1) + 1;
}

/* Each of these three fills its part of a record and leaves the rest alone. `palette` and
 * `avatar_morphs` are the avatar's whole arrays. `expression_weights` has a weight for each of
 * the bake's expressions, before overrides, and sets both morph weights and material values;
 * for a live character, write the morphs after it. */
void mari_bake_write_bones(mari_vec4 *record, const mari_bake *bake, const mari_mat34 *palette);
void mari_bake_write_morphs(mari_vec4 *record, const mari_bake *bake, const float *avatar_morphs);
void mari_bake_write_expressions(mari_vec4 *record, const mari_bake *bake,
                                 const float *expression_weights);

/* The material values alone, from the avatar's expressions or the bake's: both number materials
 * alike. */
void mari_bake_write_values(mari_vec4 *record, const mari_bake *bake,
                            const mari_expression *expressions, int expression_count,
                            const float *weights);

#endif
