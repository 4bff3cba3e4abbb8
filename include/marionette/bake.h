/* A bake: an avatar and its clips as constant data that a GPU plays with no skeleton on the CPU.
 * docs/reference/baking.md compares the modes, and docs/reference/bake-format.md specifies the
 * folder. */
#ifndef MARIONETTE_BAKE_H
#define MARIONETTE_BAKE_H

#include <marionette/shrink.h>
#include <marionette/take.h>

MARI_BEGIN_C

/* Constant once made. It keeps no pointer to the avatar or the takes. */
typedef struct mari_bake mari_bake;

typedef enum mari_bake_mode {
    MARI_BAKE_BONES,   /* a bone texture and morph targets: the smallest */
    MARI_BAKE_VAT,     /* every vertex of every frame: the fastest, and it holds cloth */
    MARI_BAKE_GEOMETRY /* frames in vertex attributes, played by a geometry shader */
} mari_bake_mode;

typedef struct mari_bake_options {
    mari_bake_mode mode;
    bool dual_quaternion; /* skinning that keeps the volume of twisted limbs */
    /* The longest side of a colour texture, in pixels; rounded down to a power of two. */
    int texture_size;
    /* Bytes for colour textures with their mipmaps, or 0 for no limit. The pictures that matter
     * least are halved until all fit. */
    size_t texture_budget;
    int level_count; /* of detail, the whole mesh included: 1 to 8. Small meshes get fewer. */
    /* `bones` keeps only the morph targets that a clip or an expression uses, unless this is set.
     * Each one kept costs vertex time. */
    bool all_morphs;
    bool measure;     /* decodes every frame again, to find the worst error */
    int thread_count; /* serves where `threads.count` is 0 */
    mari_observer observer;
    mari_threads threads;
} mari_bake_options;

MARI_API mari_bake_options mari_bake_defaults(void);

/* Each take becomes a clip, and all must be of `avatar`. With no takes the mode must be
 * MARI_BAKE_BONES, and the bake serves to draw live characters. `options` may be NULL. */
MARI_API mari_bake *mari_bake_create(const mari_avatar *avatar, const mari_take *const *takes,
                                     int take_count, const mari_bake_options *options,
                                     mari_error *error);
MARI_API void mari_bake_destroy(mari_bake *bake);

typedef struct mari_bake_save_options {
    bool udim; /* adds each material's base colour as a UDIM tile, <name>.1001.png and on */
    bool web;  /* adds a page and the three.js player; not for MARI_BAKE_GEOMETRY */
    /* The folder of the npm package "three", from which the page's copy is taken. NULL looks in
     * node_modules, from the current folder upwards. */
    const char *three_folder;
    mari_observer observer;
    mari_threads threads; /* that encode the pictures */
    /* Where paths lead. NULL is the file system. */
    const mari_storage *storage;
    /* Rounds and packs the arrays, and makes the pictures WebP. The Unity player cannot read such a
     * bake. Not for MARI_BAKE_GEOMETRY. */
    bool compress;
    mari_shrink_report *report; /* filled when `compress` is set; may be NULL */
} mari_bake_save_options;

MARI_API mari_bake_save_options mari_bake_save_defaults(void);

/* The folder appears whole or not at all. One that exists is replaced only when it is empty or
 * holds nothing but an earlier bake. A storage of your own just gets each file, the manifest last.
 * `options` may be NULL. */
MARI_API bool mari_bake_save(const mari_bake *bake, const char *folder,
                             const mari_bake_save_options *options, mari_error *error);

/* Checks everything, and reads no file outside `folder`. `options` may be NULL. */
MARI_API mari_bake *mari_bake_load(const char *folder, const mari_load_options *options,
                                   mari_error *error);

typedef struct mari_bake_info {
    mari_bake_mode mode;
    int vertex_count, triangle_count, material_count, level_count;
    int bone_count, morph_count, expression_count; /* 0 unless the mode is MARI_BAKE_BONES */
    int clip_count, frame_count;
    /* On the GPU. The textures are counted with their mipmaps. */
    size_t mesh_bytes, animation_bytes, morph_bytes, texture_bytes;
    /* The farthest that a vertex of a baked frame lies from CPU skinning, in metres; negative
     * when it was not measured. */
    float position_error;
    mari_vec3 bounds_min, bounds_max; /* over every frame of every clip */
} mari_bake_info;

MARI_API mari_bake_info mari_bake_describe(const mari_bake *bake);

/* Both give MARI_NONE for a name that the bake lacks. */
MARI_API int mari_bake_find_clip(const mari_bake *bake, const char *name);
MARI_API int mari_bake_find_expression(const mari_bake *bake, const char *name);

MARI_API const char *mari_bake_material_name(const mari_bake *bake, int material);
MARI_API const char *mari_bake_clip_name(const mari_bake *bake, int clip);
MARI_API float mari_bake_clip_duration(const mari_bake *bake, int clip);

/* Where the clip's travel has taken the character after `time` seconds, further on with each
 * turn of a loop. Move an instance of an in-place clip by it, and the feet keep their grip. */
MARI_API mari_transform mari_bake_clip_travel(const mari_bake *bake, int clip, float time);

MARI_END_C

#endif
