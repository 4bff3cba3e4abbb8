/* Makes packages, packed clips and state machines for the runtime. These functions need the full
 * library. docs/reference/state-machine.md describes the JSON of a machine. */
#ifndef MARIONETTE_PACKAGING_H
#define MARIONETTE_PACKAGING_H

#include <marionette/package.h>
#include <marionette/retarget.h>
#include <marionette/shrink.h>

MARI_BEGIN_C

typedef struct mari_package_options {
    mari_clip_options compression;
    /* Fails if a clip is too large to meet the tolerance. Otherwise the tolerance is raised, with a
     * warning. */
    bool strict_tolerance;
    mari_hair_options hair;       /* sets up live springs; the game sets the wind and the floor */
    mari_ragdoll_options ragdoll; /* only friction, damping, flexibility and collisions are used */
    mari_cloth_options cloth;
    mari_bytes machine; /* a state machine as JSON, which refers to the takes by name; or empty */
    int corrective_count;
    const mari_corrective *correctives; /* their morph targets are numbered across all meshes */
    bool images;                        /* includes the images of the textures */
    mari_observer observer;
    /* If this is not NULL, a machine is generated from the takes and stored in the package, and its
     * JSON replaces the content of this buffer. `machine` must then be empty. */
    mari_buffer *auto_machine;
    /* Unused morph targets lose their deltas, but keep their indices. The report gives the error of
     * the mesh only, because each clip has its own. */
    mari_shrink_options shrink;
} mari_package_options;

MARI_API mari_package_options mari_package_defaults(void);

/* Replaces the content of `bytes` with a package. Each take becomes a clip, and must belong to
 * `avatar`. Make the takes in place, so that their travel becomes root motion. Joints, expressions,
 * morph targets and materials keep their indices from the avatar. `options` may be NULL. */
MARI_API bool mari_package_to_bytes(mari_buffer *bytes, const mari_avatar *avatar,
                                    const mari_take *const *takes, int take_count,
                                    const mari_package_options *options, mari_error *error);

/* Reads a state machine that refers to the clips and joints of `package`, which must outlive the
 * machine. To use your own clips, set only the clips and the character of a zeroed
 * mari_package_info. */
MARI_API mari_machine *mari_machine_from_json(mari_bytes text, const mari_package_info *package,
                                              const mari_allocator *allocator, mari_error *error);

typedef struct mari_pack_options {
    mari_clip_options compression;
    float frame_rate;      /* frames per second; 0 uses the motion's own rate, or else 30 */
    float metres_per_unit; /* 0 uses the file's unit, or else estimates it from the skeleton */
    mari_loop loop;        /* only marks the clip as a loop, and changes no frame */
    /* The skeleton of other clips of the same rig, so that this clip can blend with them. NULL uses
     * the motion's own skeleton. */
    const mari_skeleton *skeleton;
    mari_observer observer;
} mari_pack_options;

MARI_API mari_pack_options mari_pack_defaults(void);

/* Compresses one clip of a motion without retargeting it, as `marionette pack` does. It replaces
 * the content of `bytes` with a file for mari_clip_from_bytes. `options` may be NULL. */
MARI_API bool mari_motion_pack(mari_buffer *bytes, const mari_motion *motion, int clip,
                               const mari_pack_options *options, mari_error *error);

MARI_END_C

#endif
