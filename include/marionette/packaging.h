/* What the full library makes for the runtime: packages, packed clips, and state machines. */
#ifndef MARIONETTE_PACKAGING_H
#define MARIONETTE_PACKAGING_H

#include <marionette/package.h>
#include <marionette/retarget.h>
#include <marionette/shrink.h>

MARI_BEGIN_C

typedef struct mari_package_options {
    mari_clip_options compression;
    /* Fails on a clip too large for the tolerance, instead of raising it with a warning. */
    bool strict_tolerance;
    mari_hair_options hair;       /* for live springs; wind and floor are the game's to set */
    mari_ragdoll_options ragdoll; /* the body's friction, damping, flexibility and collisions */
    mari_cloth_options cloth;
    mari_bytes
        machine; /* JSON text (docs/reference/state-machine.md) that names the takes, or empty */
    int corrective_count;
    const mari_corrective *correctives; /* their morph targets count across all meshes */
    bool images;                        /* includes those of all textures */
    mari_observer observer;
    /* In place of `machine`: makes the usual one from the takes (docs/reference/state-machine.md),
     * and replaces the content of this buffer with its JSON. NULL for none. */
    mari_buffer *usual_machine;
    /* Unused morph targets lose their deltas but keep their numbers. The reported error is that of
     * the mesh; each clip has its own. */
    mari_shrink_options shrink;
} mari_package_options;

MARI_API mari_package_options mari_package_defaults(void);

/* Replaces the content of `bytes` with a package. Each take becomes a clip, and all must be of
 * `avatar`; make them in place, so that their travel becomes root motion. Joints, expressions,
 * morph targets and materials keep the avatar's numbers. `options` may be NULL. */
MARI_API bool mari_package_to_bytes(mari_buffer *bytes, const mari_avatar *avatar,
                                    const mari_take *const *takes, int take_count,
                                    const mari_package_options *options, mari_error *error);

/* Reads a machine that names the clips and joints of `package`, which must outlive it. For clips
 * of your own, fill in the clips and the character of a mari_package_info that is otherwise 0. */
MARI_API mari_machine *mari_machine_from_json(mari_bytes text, const mari_package_info *package,
                                              const mari_allocator *allocator, mari_error *error);

typedef struct mari_pack_options {
    mari_clip_options compression;
    float frame_rate;      /* 0 for the motion's own, or else 30 */
    float metres_per_unit; /* 0 for the file's own, or else a guess from the skeleton's size */
    mari_loop loop;        /* only marks the clip; its frames stay as they are */
    /* Another skeleton of the same rig, so that this clip can blend with its clips; or NULL. */
    const mari_skeleton *skeleton;
    mari_observer observer;
} mari_pack_options;

MARI_API mari_pack_options mari_pack_defaults(void);

/* Compresses one clip of a motion on the motion's own skeleton, as `marionette pack` does. It
 * replaces the content of `bytes` with a file for mari_clip_from_bytes. `options` may be NULL. */
MARI_API bool mari_motion_pack(mari_buffer *bytes, const mari_motion *motion, int clip,
                               const mari_pack_options *options, mari_error *error);

MARI_END_C

#endif
