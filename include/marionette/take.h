/* A take: finished, dense frames of one clip on one avatar, ready to export, bake or compress.
 * docs/reference/takes.md is the manual. Any number of threads may read a take while none edits it.
 */
#ifndef MARIONETTE_TAKE_H
#define MARIONETTE_TAKE_H

#include <marionette/clip.h>
#include <marionette/gaze.h>
#include <marionette/load.h>

MARI_BEGIN_C

/* Borrows its avatar, which must outlive it. */
typedef struct mari_take mari_take;

/* What becomes of a character's steady travel over the ground. */
typedef enum mari_root_motion {
    MARI_ROOT_MOTION_KEEP,     /* stays in the hips */
    MARI_ROOT_MOTION_IN_PLACE, /* removed; the sway stays */
    MARI_ROOT_MOTION_EXTRACT   /* moved, with the heading, to a root bone on the ground */
} mari_root_motion;

/* ---- Making a take. mari_retarget (retarget.h) makes one from a motion. ---- */

/* Every frame starts as the avatar at rest. `name` is copied, and may be NULL. */
MARI_API mari_take *mari_take_create(const mari_avatar *avatar, const char *name, int frame_count,
                                     float frame_rate, mari_error *error);

/* Samples a clip that a model carries itself, with no retargeting: `avatar` and `motion` are the
 * same glTF file. With MARI_NONE for `clip`, `motion` may be NULL and the take is the rest pose. */
MARI_API mari_take *mari_take_from_own_clip(const mari_avatar *avatar, const mari_motion *motion,
                                            int clip, float frame_rate, mari_error *error);

/* The copy shares only the avatar with `take`. */
MARI_API mari_take *mari_take_copy(const mari_take *take, mari_error *error);
MARI_API void mari_take_destroy(mari_take *take);

/* ---- Reading. A `frame` must be one of the take's. Pointers last as long as the take. ---- */

MARI_API const mari_avatar *mari_take_avatar(const mari_take *take);

/* It may be empty. Exports, bakes and packages call such a take "clip", and add "_2", "_3" and so
 * on to a name that an earlier take has. */
MARI_API const char *mari_take_name(const mari_take *take);

/* N frames span N - 1 intervals. A loop's last frame repeats its first, moved on by any travel. */
MARI_API int mari_take_frame_count(const mari_take *take);
MARI_API float mari_take_frame_rate(const mari_take *take);
MARI_API float mari_take_duration(const mari_take *take);
MARI_API bool mari_take_loops(const mari_take *take);

/* One local transform for each joint of the avatar's skeleton. */
MARI_API const mari_transform *mari_take_pose(const mari_take *take, int frame);

/* One weight for each of the avatar's expressions (avatar.h), before they override each other. */
MARI_API const float *mari_take_expression_weights(const mari_take *take, int frame);

/* One weight for each of the avatar's morph targets. The expressions are already in these. */
MARI_API const float *mari_take_morph_weights(const mari_take *take, int frame);

/* Where the eyes look, or NULL when the take does not say. It is already in the pose or in the
 * weights. */
MARI_API const mari_gaze_angles *mari_take_gaze(const mari_take *take, int frame);

/* The events are in order of time. */
MARI_API int mari_take_event_count(const mari_take *take);
MARI_API const mari_event *mari_take_events(const mari_take *take);

/* The travel is what was taken out of the poses: a place on the ground and a turn about +Y. With
 * MARI_ROOT_MOTION_KEEP it is the identity. */
MARI_API mari_root_motion mari_take_root_motion(const mari_take *take);
MARI_API mari_transform mari_take_travel(const mari_take *take, int frame);

/* The size, heading and offset of the whole take. */
MARI_API mari_transform mari_take_placement(const mari_take *take);

/* What stands above the skeleton when the take is shown: the placement, multiplied by the travel
 * if that was extracted. */
MARI_API mari_transform mari_take_root(const mari_take *take, int frame);

/* Vertices that a simulation moved. They replace what skinning gives. */
typedef struct mari_cloth_frame {
    int vertex_count;           /* 0 for a take with no cloth */
    const uint32_t *vertices;   /* rising, counted across all meshes */
    const mari_vec3 *positions; /* one for each of those, in model space */
    const mari_vec3 *normals;
} mari_cloth_frame;

MARI_API mari_cloth_frame mari_take_cloth_frame(const mari_take *take, int frame);

/* These three interpolate between frames. `time` is clamped to the take, even in a loop, and NaN
 * counts as 0. Either array of weights may be NULL. */
MARI_API void mari_take_sample(mari_transform *local, const mari_take *take, float time);
MARI_API void mari_take_sample_weights(float *expressions, float *morphs, const mari_take *take,
                                       float time);
MARI_API mari_transform mari_take_sample_travel(const mari_take *take, float time);

/* ---- Editing. Each function copies what it is given, which may come from the take itself. It
 * refuses a frame that the take lacks, a number that is not finite or is over a billion, and text
 * that is not UTF-8, and then the take is unchanged. Hair and cloth are not simulated again. ----
 */

MARI_API bool mari_take_set_name(mari_take *take, const char *name, mari_error *error);

/* Changes no frame, so the last should already repeat the first. A single frame never loops. */
MARI_API void mari_take_set_loops(mari_take *take, bool loops);

/* Rotations are brought to unit length, and one of length 0 is refused. */
MARI_API bool mari_take_set_pose(mari_take *take, int frame, const mari_transform *local,
                                 mari_error *error);

/* The weights are clamped to 0..1. Also sets each morph target that an expression drives. */
MARI_API bool mari_take_set_expression_weights(mari_take *take, int frame, const float *weights,
                                               mari_error *error);
MARI_API bool mari_take_set_morph_weights(mari_take *take, int frame, const float *weights,
                                          mari_error *error);

/* `angles` has one item a frame. Also turns the eyes, or sets the four look expressions. */
MARI_API bool mari_take_set_gaze(mari_take *take, const mari_gaze_angles *angles,
                                 mari_error *error);

/* Replaces all events. They may come in any order, and each needs a name and a time from 0 to the
 * duration. */
MARI_API bool mari_take_set_events(mari_take *take, const mari_event *events, int event_count,
                                   mari_error *error);

/* Replaces the travel and leaves the poses as they are. `travel` has one item a frame, on the
 * ground and turned about +Y alone; its scale is ignored. NULL means no travel, which is all that
 * MARI_ROOT_MOTION_KEEP accepts. */
MARI_API bool mari_take_set_travel(mari_take *take, mari_root_motion root_motion,
                                   const mari_transform *travel, mari_error *error);

/* It may turn about +Y alone, and its scale must be the same on each axis and above 0. */
MARI_API bool mari_take_set_placement(mari_take *take, mari_transform placement, mari_error *error);

/* ---- For the runtime ---- */

/* Compresses the take for the runtime, on its avatar's skeleton. The clip's scalars are the weights
 * of the avatar's expressions and then of its morph targets. Travel that the take removed or
 * extracted becomes the clip's; the take's placement is left out. `options` may be NULL. */
MARI_API mari_clip *mari_clip_from_take(const mari_take *take, const mari_clip_options *options,
                                        mari_error *error);

MARI_END_C

#endif
