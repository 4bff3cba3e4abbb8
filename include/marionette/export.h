/* Writes an avatar and its takes in the formats that engines and modelling tools read. */
#ifndef MARIONETTE_EXPORT_H
#define MARIONETTE_EXPORT_H

#include <marionette/shrink.h>
#include <marionette/take.h>

MARI_BEGIN_C

typedef enum mari_export_format {
    MARI_EXPORT_GLB,  /* plain glTF: the avatar, and one animation per take, with hair and face */
    MARI_EXPORT_VRM,  /* VRM 1.0; its player runs springs, constraints, expressions and gaze */
    MARI_EXPORT_VRMA, /* humanoid bones, expressions and gaze, for any VRM avatar */
    MARI_EXPORT_BVH,
    MARI_EXPORT_FBX,
    MARI_EXPORT_USDA,   /* USD as text; mari_export puts the textures in a folder beside it */
    MARI_EXPORT_USDZ,   /* USD in one archive with its textures */
    MARI_EXPORT_ALEMBIC /* always a vertex cache, also with MARI_EXPORT_SKINNED */
} mari_export_format;

typedef enum mari_export_content {
    MARI_EXPORT_SKINNED,        /* the skeleton, the meshes and their animation */
    MARI_EXPORT_ANIMATION_ONLY, /* clips without meshes, for an avatar that the engine has */
    MARI_EXPORT_VERTEX_CACHE,   /* the final vertices of every frame, with cloth and no skeleton */
    MARI_EXPORT_FACE /* only expressions and gaze, as a VRMA to play over any body clip */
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
    MARI_EXPORT_AUTO, /* on if the target needs it; off if there is no target */
    MARI_EXPORT_ON,
    MARI_EXPORT_OFF
} mari_export_switch;

typedef struct mari_export_options {
    mari_export_content content;
    /* glTF keys are dropped as long as the skin moves by less than this, in metres in model space.
     * 0 keeps a key on every frame. */
    float key_tolerance;
    bool dual_quaternion; /* skins a vertex cache with dual quaternions */
    mari_observer observer;
    const mari_storage *storage; /* where files are written; NULL is the file system */
    mari_export_target target;   /* a format that this engine cannot import is refused */
    /* In a GLB or FBX, always writes the bone RootMotion, so that all files of an avatar have the
     * same skeleton. That bone carries the travel that was extracted from a take. */
    mari_export_switch root_bone;
    /* Ends the name of each looping take with "-loop", and changes any other name that an importer
     * would mistake for that of a loop. */
    mari_export_switch loop_names;
    /* In a GLB, gives importers without MToon a matt, lit material instead of an unlit one. */
    mari_export_switch lit_materials;
    /* In a GLB or VRM, stores every vertex of a morph target, not only the vertices that move. */
    mari_export_switch dense_morphs;
    /* In a VRM, adds spring colliders that are fitted to the body, and makes skirts swing less. */
    bool fitted_colliders;
    /* Only a GLB or a VRM can be compressed, and only for three.js or with no target. */
    mari_shrink_options shrink;
} mari_export_options;

MARI_API mari_export_options mari_export_defaults(void);

/* Finds the format from the extension of `path`, ignoring case. The error lists the known
 * formats. */
MARI_API bool mari_export_format_of(mari_export_format *format, const char *path,
                                    mari_error *error);

/* Replaces the content of `bytes` with an exported file. Every take must belong to `avatar`. With
 * no takes, only the avatar is written, if the format allows that. `options` may be NULL. */
MARI_API bool mari_export_to_bytes(mari_buffer *bytes, mari_export_format format,
                                   const mari_avatar *avatar, const mari_take *const *takes,
                                   int take_count, const mari_export_options *options,
                                   mari_error *error);

/* Exports to `path`, in the format of its extension. The file is written completely or not at all.
 * With a target, "girl.vrm" holds only the avatar, and each take is written beside it, such as
 * "girl.walk.vrma". */
MARI_API bool mari_export(const char *path, const mari_avatar *avatar,
                          const mari_take *const *takes, int take_count,
                          const mari_export_options *options, mari_error *error);

MARI_END_C

#endif
