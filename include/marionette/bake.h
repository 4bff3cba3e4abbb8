/* A bake stores an avatar and its clips as constant data, which a GPU plays without a skeleton on
 * the CPU. docs/reference/baking.md compares the modes, and docs/reference/bake-format.md specifies
 * the files. */
#ifndef MARIONETTE_BAKE_H
#define MARIONETTE_BAKE_H

#include <marionette/shrink.h>
#include <marionette/take.h>

MARI_BEGIN_C

/* It is constant, and keeps no pointer to the avatar or the takes. */
typedef struct mari_bake mari_bake;

typedef enum mari_bake_mode {
    MARI_BAKE_BONES,   /* stores bones and morph weights in a texture; it is the smallest */
    MARI_BAKE_VAT,     /* stores every vertex of every frame; it is the fastest, and holds cloth */
    MARI_BAKE_GEOMETRY /* stores frames in vertex attributes, for a geometry shader */
} mari_bake_mode;

typedef struct mari_bake_options {
    mari_bake_mode mode;
    bool dual_quaternion; /* skins with dual quaternions, which keep the volume of twisted limbs */
    /* The longest side of a colour texture, in pixels. It is rounded down to a power of two. */
    int texture_size;
    /* The most bytes for colour textures with their mipmaps, or 0 for no limit. The least important
     * textures are halved until all fit. */
    size_t texture_budget;
    int level_count; /* the most levels of detail, including the full mesh: 1 to 8 */
    /* In MARI_BAKE_BONES, also keeps the morph targets that no clip or expression uses. Each one
     * slows the vertex shader. */
    bool all_morphs;
    bool measure;     /* decodes every frame again, to measure the largest error */
    int thread_count; /* the number of threads, which is used if `threads.count` is 0 */
    mari_observer observer;
    mari_threads threads;
    /* Adds the colour textures in the block formats of desktops and of phones, which take a quarter
     * of the GPU memory, and cuts from each what no triangle shows. `texture_budget` counts them
     * before that. Textures that would not become smaller stay plain, with a warning. */
    bool block_textures;
} mari_bake_options;

MARI_API mari_bake_options mari_bake_defaults(void);

/* Bakes an avatar. Each take becomes a clip, and must belong to `avatar`. `options` may be NULL.
 *
 * A bake with no takes is for drawing live characters (render.h). Its mode must be MARI_BAKE_BONES,
 * and it cannot be saved. */
MARI_API mari_bake *mari_bake_create(const mari_avatar *avatar, const mari_take *const *takes,
                                     int take_count, const mari_bake_options *options,
                                     mari_error *error);
MARI_API void mari_bake_destroy(mari_bake *bake);

typedef struct mari_bake_save_options {
    bool udim; /* adds each material's base colour as a UDIM tile, from <name>.1001.png */
    bool web;  /* adds a web page and the three.js player; not for MARI_BAKE_GEOMETRY */
    /* The folder of the npm package "three", which is copied for the page. NULL searches
     * node_modules in the current folder and its parents. */
    const char *three_folder;
    mari_observer observer;
    mari_threads threads; /* the threads that encode the images */
    /* Where the files are written. NULL is the file system. */
    const mari_storage *storage;
    /* Rounds and packs the arrays, and stores the images as WebP. It is not available for
     * MARI_BAKE_GEOMETRY, and the Unity player cannot read the result. */
    bool compress;
    mari_shrink_report *report; /* receives the result if `compress` is set; may be NULL */
} mari_bake_save_options;

MARI_API mari_bake_save_options mari_bake_save_defaults(void);

/* Saves a bake as a folder. `options` may be NULL.
 *
 * In the file system, the folder is written completely or not at all. An existing folder is
 * replaced only if it is empty or holds nothing but an earlier bake. In any other storage, the
 * files are written one by one with the manifest last, and leftover files of an earlier bake are
 * not removed. */
MARI_API bool mari_bake_save(const mari_bake *bake, const char *folder,
                             const mari_bake_save_options *options, mari_error *error);

/* Validates and loads a bake. It reads no file outside `folder`. `options` may be NULL. */
MARI_API mari_bake *mari_bake_load(const char *folder, const mari_load_options *options,
                                   mari_error *error);

typedef struct mari_bake_info {
    mari_bake_mode mode;
    int vertex_count, triangle_count, material_count, level_count;
    int bone_count, morph_count, expression_count; /* 0 unless the mode is MARI_BAKE_BONES */
    int clip_count, frame_count;
    /* The sizes in GPU memory. The size of the textures includes their mipmaps. */
    size_t mesh_bytes, animation_bytes, morph_bytes, texture_bytes;
    /* The largest distance between a baked vertex and CPU skinning, in metres. It is negative if it
     * was not measured. */
    float position_error;
    mari_vec3 bounds_min, bounds_max; /* the bounding box of every frame of every clip */
} mari_bake_info;

MARI_API mari_bake_info mari_bake_describe(const mari_bake *bake);

/* These return an index, or MARI_NONE for an unknown name. */
MARI_API int mari_bake_find_clip(const mari_bake *bake, const char *name);
MARI_API int mari_bake_find_expression(const mari_bake *bake, const char *name);

MARI_API const char *mari_bake_material_name(const mari_bake *bake, int material);
MARI_API const char *mari_bake_clip_name(const mari_bake *bake, int clip);
MARI_API float mari_bake_clip_duration(const mari_bake *bake, int clip);

/* Returns how far the clip has moved the character after `time` seconds, including all earlier
 * cycles of a loop. Move an instance of an in-place clip by this, so that its feet do not slide. */
MARI_API mari_transform mari_bake_clip_travel(const mari_bake *bake, int clip, float time);

MARI_END_C

#endif
