/* The inside of a bake on the GPU: model.c uploads it, instances.c takes the caller's instances,
 * selection.c decides which are drawn and how finely, poses.c poses those of `bones`, and passes.c
 * draws them with the programs of model_programs.c. Far ones are left to impostors.h. */
#ifndef MARI_RENDER_MODEL_H
#define MARI_RENDER_MODEL_H

#include "asset/bake_decode.h"
#include "render/impostors.h"
#include "render/material_table.h"
#include "render/scene.h"
#include "render/state.h"

/* OpenGL ES 3.0 has 16 attributes. Those of `geometry` share places with what it never uses. */
enum {
    MARI_AT_POSITION,
    MARI_AT_NORMAL,
    MARI_AT_BONES, /* and weights, for two sets */
    MARI_AT_SPAN = 0,
    MARI_AT_PREVIOUS = 6, /* and the fade */
    MARI_AT_IDS = 8,
    MARI_AT_UVS,
    MARI_AT_COLOR,
    MARI_AT_INSTANCE /* the five others of an instance */
};

/* Each is bound to the texture unit of its number. */
enum {
    MARI_TEXTURE_MATERIALS,
    MARI_TEXTURE_LAYERS,
    MARI_TEXTURE_FRAMES, /* the poses take this unit for the instances that have one */
    MARI_TEXTURE_FACES,
    MARI_TEXTURE_OF_MODE, /* the constants of `bones`, or the vertices of `vat` */
    MARI_TEXTURE_COUNT
};

enum {
    MARI_BUFFER_VERTICES,
    MARI_BUFFER_SPANS,
    MARI_BUFFER_INDICES,
    MARI_BUFFER_INSTANCES,
    MARI_BUFFER_COUNT
};

/* An instance as the vertex shader takes it. A clip is its first frame, its intervals, its frame
 * rate, and 1 for a loop. */
typedef struct mari_gpu_instance {
    mari_vec4 place; /* w: the scale */
    mari_quat rotation;
    mari_vec4 tint; /* w: the effect's progress */
    mari_vec4 clip;
    struct {
        float phase, speed, face, clip;
    } clock;
    mari_vec4 previous;
    struct {
        float phase, speed, end, rate;
    } fade;
} mari_gpu_instance;

enum { MARI_SPHERES_A_BLOCK = 4 };

/* What culling needs of four instances, side by side. */
typedef struct mari_sphere_block {
    float x[MARI_SPHERES_A_BLOCK], y[MARI_SPHERES_A_BLOCK], z[MARI_SPHERES_A_BLOCK];
    float radius[MARI_SPHERES_A_BLOCK];
    float coarseness[MARI_SPHERES_A_BLOCK]; /* of the allowed error: 1 / scale, or 0 */
    float rotation[4][MARI_SPHERES_A_BLOCK];
    int32_t clip[MARI_SPHERES_A_BLOCK];
    float mesh_until[MARI_SPHERES_A_BLOCK]; /* the time from which it may be an impostor */
} mari_sphere_block;

/* Instances that one call draws. */
typedef struct mari_batch {
    int level, span;
    int first_instance, instance_count;
} mari_batch;

/* All that a selection depends on, apart from the instances. */
typedef struct mari_selection_view {
    mari_vec4 planes[6];   /* unit normals, pointing in */
    float shadow_reach[6]; /* how far into each plane a shadow moves for a metre of height */
    float floor_height;
    mari_vec4 depth;                 /* gives a point's clip w */
    float error_per_depth;           /* the allowed error in metres, at a clip w of 1 */
    float time;                      /* for `geometry` and during cross-fades; otherwise constant */
    mari_vec4 eye;                   /* as in the scene's block */
    mari_vec4 to_light;              /* with w = 0; all zero where there are no shadows */
    int has_impostors, has_outlines; /* not `bool`, whose padding would be compared */
} mari_selection_view;

typedef struct mari_selection {
    bool valid;
    mari_selection_view view;
    int *keys;   /* for each instance: its group, which is level * spans + span; or the last */
    int *starts; /* for each group, and one more for those that are not seen */
    float *allowed_errors;     /* for each instance, in its own metres */
    mari_bake_cursor *moments; /* for each instance, in `geometry` */
    int mesh_count, batch_count;
    mari_batch *batches; /* from near to far */
} mari_selection;

typedef enum mari_program_kind {
    MARI_PROGRAM_SURFACE,
    MARI_PROGRAM_OUTLINE,
    MARI_PROGRAM_NORMALS,
    MARI_PROGRAM_SHADOW,
    MARI_PROGRAM_DEPTH,
    MARI_PROGRAM_CAPTURE, /* world positions and normals, for transform feedback */
    MARI_PROGRAM_CELL,    /* into the cells of impostors */
    MARI_PROGRAM_CELL_OUTLINE,
    MARI_PROGRAM_FADING, /* the surface, less the pixels that impostors have taken */
    MARI_PROGRAM_FADING_OUTLINE,
    MARI_PROGRAM_COUNT
} mari_program_kind;

enum { MARI_EFFECT_COUNT = MARI_EFFECT_HOLOGRAM + 1 };

/* Where a program finds an instance's bones and morph weights. */
typedef enum mari_pose_source {
    MARI_FROM_CLIP,
    MARI_FROM_TWO_CLIPS, /* some instance cross-fades */
    MARI_FROM_POSES,
    MARI_POSE_SOURCE_COUNT
} mari_pose_source;

/* A texture with this frame's bones, morph weights and material values for the first `count`
 * selected instances. shaders/decode_common.glsl has its layout. */
typedef struct mari_poses {
    int count;
    int limit;       /* the most that it may hold; 0 for a model that is never posed */
    int width;       /* of one pose, in texels */
    int a_row, rows; /* of poses */
    GLuint texture, framebuffer, vertex_array;
    GLuint programs[2][2]; /* by `fades` and `has_faces`; made when first needed */
} mari_poses;

struct mari_render_model {
    mari_arena arena;
    const mari_bake *bake;
    mari_material_table materials;
    mari_vec4 *bone_spheres; /* for a live model: around what each bone moves, before skinning */
    GLuint vertex_array, buffers[MARI_BUFFER_COUNT], textures[MARI_TEXTURE_COUNT];
    /* Made when first needed; the last index is `has_faces`. */
    GLuint programs[MARI_PROGRAM_COUNT][MARI_EFFECT_COUNT][MARI_POSE_SOURCE_COUNT][2];
    mari_poses poses;
    mari_impostors impostors;
    mari_effect effect;
    mari_vec3 effect_color;

    mari_arena instance_arena; /* what follows, for `capacity` instances */
    int instance_count, capacity;
    mari_gpu_instance *instances;
    mari_sphere_block *spheres;
    /* Made when first needed. `faces` also holds the instances' colours for materials. */
    mari_bake_texture records, faces;
    bool fades, has_faces, any_effect; /* whether any instance does, or has */
    float last_fade_end;
    uint32_t depth_views[8]; /* hashes of the last views whose depth was drawn since a picture */
    unsigned depth_view_count;
    mari_selection selection;
};

static inline bool mari_model_is_live(const mari_render_model *model)
{
    return model->bake->clip_count == 0;
}

/* The effect that is drawn: none until an instance has begun it. */
static inline mari_effect mari_model_effect(const mari_render_model *model)
{
    return model->any_effect ? model->effect : MARI_EFFECT_NONE;
}

static inline int mari_model_group_count(const mari_render_model *model)
{
    return model->bake->mesh.level_count * (model->bake->span_count ? model->bake->span_count : 1);
}

/* Replaces the content of one of the model's textures, and leaves it bound to unit 0. */
void mari_model_upload_pages(mari_render_model *model, int texture, const mari_bake_texture *pages);

/* A shadow in view keeps its character in the selection when `with_shadows` is set. */
mari_selection_view mari_selection_view_of(const mari_scene *scene, const mari_scene_block *block,
                                           bool with_shadows);

/* Culls and chooses levels, on the CPU alone. False when the last selection still holds. */
bool mari_model_select(mari_render_model *model, const mari_selection_view *view);

/* The part of that which makes impostors of small instances. One that needs no mesh any more gets
 * the key `hidden`. */
void mari_model_choose_impostors(mari_render_model *model, const mari_selection_view *view,
                                 int hidden);

static inline int mari_model_visible_count(const mari_render_model *model)
{
    return model->selection.mesh_count + model->impostors.whole_count;
}

/* `out` receives the selected meshes, batch after batch, or the selected impostors. */
void mari_model_gather(mari_gpu_instance *out, mari_render_model *model);
void mari_model_gather_impostors(mari_impostor_instance *out, const mari_render_model *model);

/* Draws the cells that the selection's impostors lack. It changes the framebuffer and the front
 * face. Where the GPU has no memory for them, the model has no impostors from then on. */
bool mari_model_draw_cells(mari_render_stats *stats, mari_render_model *model, mari_error *error);

/* All of the above, into the model's buffers. */
bool mari_model_prepare(mari_render_stats *stats, mari_render_model *model,
                        const mari_selection_view *view, mari_error *error);

/* The layout and the limit of a bake's poses, with nothing on the GPU yet. */
mari_poses mari_poses_for(const mari_bake *bake);
void mari_poses_release(mari_poses *poses);

/* Poses the prepared instances at the scene's time, from the nearest, as far as that saves work and
 * the limit allows. The others are drawn straight from their clips, as all are while
 * `poses.count` is 0. It leaves the caller's framebuffer as `callers` has it. */
bool mari_model_pose(mari_render_model *model, const mari_gl_state *callers, mari_error *error);

/* Draws the prepared instances: the triangles of the passes from `first` to `last`, in one call
 * for each batch. Blending and depth writes are the caller's to set. */
typedef struct mari_model_pass {
    mari_program_kind program;
    mari_bake_pass first, last;
    float allowed_error; /* metres that the pass cannot show, so that a coarser level will do */
    float coarseness;    /* where above 1, it may also have this many times the picture's error */
} mari_model_pass;

bool mari_model_draw(mari_render_stats *stats, mari_render_model *model,
                     const mari_model_pass *pass, mari_error *error);

/* The same for one batch of the instances that are in the model's buffer, straight from their
 * clips. */
bool mari_model_draw_batch(mari_render_stats *stats, mari_render_model *model,
                           const mari_model_pass *pass, mari_batch batch, mari_error *error);

bool mari_model_draw_impostors(mari_render_stats *stats, mari_render_model *model,
                               mari_card_program kind, mari_error *error);

/* Compiles the program if need be, and leaves it in use. Gives 0 on failure. */
GLuint mari_model_use_program(mari_render_model *model, mari_program_kind kind, bool posed,
                              mari_error *error);

/* The same for the program that writes the poses, and for those that draw impostors. */
GLuint mari_model_use_posing_program(mari_render_model *model, mari_error *error);
GLuint mari_model_use_card_program(mari_render_model *model, mari_card_program kind,
                                   mari_error *error);

/* Binds each of the model's textures to its unit. */
void mari_model_bind_textures(const mari_render_model *model);

/* Points the bound vertex array at the prepared instances, from that one on. */
void mari_model_point_at_instances(const mari_render_model *model, int first);

#endif
