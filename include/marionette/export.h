/* Writing an avatar and its takes in the formats that engines and modelling tools read. */
#ifndef MARIONETTE_EXPORT_H
#define MARIONETTE_EXPORT_H

#include <marionette/shrink.h>
#include <marionette/take.h>

MARI_BEGIN_C

typedef enum mari_export_format {
    MARI_EXPORT_GLB,  /* plain glTF: the avatar, and an animation a take with hair and face */
    MARI_EXPORT_VRM,  /* VRM 1.0, with springs, constraints, expressions and gaze left live */
    MARI_EXPORT_VRMA, /* humanoid bones, expressions and gaze, for any VRM avatar */
    MARI_EXPORT_BVH,
    MARI_EXPORT_FBX,
    MARI_EXPORT_USDA,   /* text; mari_export puts its textures in a folder beside it */
    MARI_EXPORT_USDZ,   /* the same, packed with its textures */
    MARI_EXPORT_ALEMBIC /* always a vertex cache, which the default content means here */
} mari_export_format;

typedef enum mari_export_content {
    MARI_EXPORT_SKINNED,        /* the skeleton, the meshes and their animation */
    MARI_EXPORT_ANIMATION_ONLY, /* no meshes: clips for an avatar that the engine already has */
    MARI_EXPORT_VERTEX_CACHE,   /* every frame's final vertices, cloth included; no skeleton */
    MARI_EXPORT_FACE /* expressions and gaze alone, as a VRMA to play over any body clip */
} mari_export_content;

/* The engine that a file is for. docs/reference/engines.md says what each one needs. */
typedef enum mari_export_target {
    MARI_TARGET_NONE,
    MARI_TARGET_UNITY,
    MARI_TARGET_UNREAL,
    MARI_TARGET_GODOT,
    MARI_TARGET_BLENDER,
    MARI_TARGET_THREE
} mari_export_target;

typedef enum mari_export_switch {
    MARI_EXPORT_AUTO, /* as the target needs; off when there is none */
    MARI_EXPORT_ON,
    MARI_EXPORT_OFF
} mari_export_switch;

typedef struct mari_export_options {
    mari_export_content content;
    /* Metres that the skin may stray, in model space, so that glTF keys can be dropped.
     * 0 keeps a key on every frame. */
    float key_tolerance;
    bool dual_quaternion; /* how a vertex cache is skinned */
    mari_observer observer;
    /* Where paths lead. NULL is the file system. */
    const mari_storage *storage;
    /* A format that it does not import is refused. */
    mari_export_target target;
    /* In a GLB or FBX, the bone RootMotion is written even when no take needs it, so that all of
     * an avatar's files have one skeleton. It carries the travel that a take had extracted. */
    mari_export_switch root_bone;
    /* A name ends in "-loop" when its take loops, and otherwise does not look as if it did. */
    mari_export_switch loop_names;
    /* In a GLB, importers that do not know MToon get a matt, lit material in place of an unlit. */
    mari_export_switch lit_materials;
    /* In a GLB or VRM, morph targets hold every vertex, and not only those that move. */
    mari_export_switch dense_morphs;
    /* A VRM's springs also get colliders fitted to its body, and its skirts are made calmer. */
    bool fitted_colliders;
    /* Only a GLB or a VRM can be compressed, and of the targets only three.js reads one. */
    mari_shrink_options shrink;
} mari_export_options;

MARI_API mari_export_options mari_export_defaults(void);

/* By the extension of `path`, without regard to case. The error lists the known ones. */
MARI_API bool mari_export_format_of(mari_export_format *format, const char *path,
                                    mari_error *error);

/* Replaces the content of `bytes`. Every take must be of `avatar`; with none, the avatar alone is
 * written, where the format can hold that. `options` may be NULL. */
MARI_API bool mari_export_to_bytes(mari_buffer *bytes, mari_export_format format,
                                   const mari_avatar *avatar, const mari_take *const *takes,
                                   int take_count, const mari_export_options *options,
                                   mari_error *error);

/* In the format that the extension names. The file appears whole or not at all. With a target,
 * a .vrm holds the avatar alone, and each take goes beside it: "girl.vrm", "girl.walk.vrma". */
MARI_API bool mari_export(const char *path, const mari_avatar *avatar,
                          const mari_take *const *takes, int take_count,
                          const mari_export_options *options, mari_error *error);

/* How to import that format into the target: two or three sentences, followed by NULL. NULL itself
 * when there is no target, or it does not import the format. */
MARI_API const char *const *mari_export_steps(mari_export_target target, mari_export_format format);

MARI_END_C

#endif
