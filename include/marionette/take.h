/* A take is the finished animation of one clip on one avatar, with every frame stored. You can
 * export, bake or compress it. Any number of threads may read a take while no thread edits it. See
 * docs/reference/takes.md. */
#ifndef MARIONETTE_TAKE_H
#define MARIONETTE_TAKE_H

#include <marionette/clip.h>
#include <marionette/gaze.h>
#include <marionette/load.h>

MARI_BEGIN_C

/* A take borrows its avatar, so the avatar must outlive it. */
typedef struct mari_take mari_take;

/* What happens to a character's steady travel over the ground. */
typedef enum mari_root_motion {
    MARI_ROOT_MOTION_KEEP,     /* it stays in the hips */
    MARI_ROOT_MOTION_IN_PLACE, /* it is removed, but the sway of the hips stays */
    MARI_ROOT_MOTION_EXTRACT   /* it is moved, with the heading, to a root bone on the ground */
} mari_root_motion;

/* ---- Creating a take. mari_retarget (retarget.h) creates one from a motion. ---- */

/* Creates a take in which every frame is the rest pose. `name` is copied, and may be NULL. */
MARI_API mari_take *mari_take_create(const mari_avatar *avatar, const char *name, int frame_count,
                                     float frame_rate, mari_error *error);

/* Creates a take from a model's own clip, without retargeting. `avatar` and `motion` must be loaded
 * from the same glTF file. If `clip` is MARI_NONE, the take is the rest pose, and `motion` may be
 * NULL. */
MARI_API mari_take *mari_take_from_own_clip(const mari_avatar *avatar, const mari_motion *motion,
                                            int clip, float frame_rate, mari_error *error);

/* Creates a copy, which shares only the avatar with `take`. */
MARI_API mari_take *mari_take_copy(const mari_take *take, mari_error *error);
MARI_API void mari_take_destroy(mari_take *take);

/* ---- Reading. `frame` must be below the frame count. The take owns what is returned. ---- */

MARI_API const mari_avatar *mari_take_avatar(const mari_take *take);

/* Returns the name, which may be empty. Exports, bakes and packages replace an empty name with
 * "clip", and add "_2", "_3" and so on to a name that an earlier take has. */
MARI_API const char *mari_take_name(const mari_take *take);

/* N frames span N - 1 intervals. The last frame of a loop repeats the first, plus any travel. */
MARI_API int mari_take_frame_count(const mari_take *take);
MARI_API float mari_take_frame_rate(const mari_take *take);
MARI_API float mari_take_duration(const mari_take *take);
MARI_API bool mari_take_loops(const mari_take *take);

/* Returns one local transform per joint of the avatar's skeleton. */
MARI_API const mari_transform *mari_take_pose(const mari_take *take, int frame);

/* Returns one weight per expression of the avatar (avatar.h), before overrides are applied. */
MARI_API const float *mari_take_expression_weights(const mari_take *take, int frame);

/* Returns one weight per morph target of the avatar. These already include the expressions. */
MARI_API const float *mari_take_morph_weights(const mari_take *take, int frame);

/* Returns where the eyes look, or NULL if the take has no gaze. The pose or the weights already
 * include the gaze. */
MARI_API const mari_gaze_angles *mari_take_gaze(const mari_take *take, int frame);

/* These return the events, sorted by time. */
MARI_API int mari_take_event_count(const mari_take *take);
MARI_API const mari_event *mari_take_events(const mari_take *take);

/* The travel is the movement that was removed from the poses: a position on the ground and a
 * rotation about +Y. With MARI_ROOT_MOTION_KEEP, it is the identity. */
MARI_API mari_root_motion mari_take_root_motion(const mari_take *take);
MARI_API mari_transform mari_take_travel(const mari_take *take, int frame);

/* Returns the scale, heading and offset of the whole take. */
MARI_API mari_transform mari_take_placement(const mari_take *take);

/* Returns the transform to put above the skeleton to show the take. It is the placement, multiplied
 * by the travel if the travel was extracted. */
MARI_API mari_transform mari_take_root(const mari_take *take, int frame);

/* The vertices that the cloth simulation moved. They replace the skinned vertices. */
typedef struct mari_cloth_frame {
    int vertex_count;           /* 0 if the take has no cloth */
    const uint32_t *vertices;   /* their indices across all meshes, in increasing order */
    const mari_vec3 *positions; /* one per index, in model space */
    const mari_vec3 *normals;
} mari_cloth_frame;

MARI_API mari_cloth_frame mari_take_cloth_frame(const mari_take *take, int frame);

/* These three interpolate between frames. `time` is clamped to the take, even in a loop, and NaN
 * counts as 0. Either array of weights may be NULL. */
MARI_API void mari_take_sample(mari_transform *local, const mari_take *take, float time);
MARI_API void mari_take_sample_weights(float *expressions, float *morphs, const mari_take *take,
                                       float time);
MARI_API mari_transform mari_take_sample_travel(const mari_take *take, float time);

/* ---- Editing ----
 *
 * Each function copies its input, which may point into the take itself. It fails for a frame that
 * is out of range, a number that is not finite or exceeds a billion, or text that is not UTF-8. The
 * take is then unchanged. Hair, constraints and cloth are not computed again after an edit.
 *
 * Replaced names and events keep their memory until the take is destroyed. */

MARI_API bool mari_take_set_name(mari_take *take, const char *name, mari_error *error);

/* Marks the take as a loop or not. No frame changes, so the last frame should already repeat the
 * first. A take of one frame never loops. */
MARI_API void mari_take_set_loops(mari_take *take, bool loops);

/* Replaces the pose of a frame. Rotations are normalised, and a rotation of length 0 is refused. */
MARI_API bool mari_take_set_pose(mari_take *take, int frame, const mari_transform *local,
                                 mari_error *error);

/* Replaces the expression weights of a frame, clamped to 0..1. Also sets each morph target that an
 * expression drives. */
MARI_API bool mari_take_set_expression_weights(mari_take *take, int frame, const float *weights,
                                               mari_error *error);

/* Replaces the morph weights of a frame. A VRMA file stores only expressions, so it ignores
 * them. */
MARI_API bool mari_take_set_morph_weights(mari_take *take, int frame, const float *weights,
                                          mari_error *error);

/* Replaces the gaze. `angles` has one item per frame. Also rotates the eyes, or sets the four look
 * expressions. */
MARI_API bool mari_take_set_gaze(mari_take *take, const mari_gaze_angles *angles,
                                 mari_error *error);

/* Replaces all events. They may be in any order. Each needs a name, and a time from 0 to the
 * duration. */
MARI_API bool mari_take_set_events(mari_take *take, const mari_event *events, int event_count,
                                   mari_error *error);

/* Replaces the travel, and leaves the poses unchanged. `travel` has one item per frame. Each must
 * be on the ground and rotate only about +Y, and its scale is ignored. NULL means no travel. With
 * MARI_ROOT_MOTION_KEEP, `travel` must be NULL. */
MARI_API bool mari_take_set_travel(mari_take *take, mari_root_motion root_motion,
                                   const mari_transform *travel, mari_error *error);

/* Replaces the placement. It must rotate only about +Y, and have a uniform scale above 0. */
MARI_API bool mari_take_set_placement(mari_take *take, mari_transform placement, mari_error *error);

/* ---- For the runtime ---- */

/* Compresses the take into a clip, which borrows the avatar's skeleton. The clip's scalars are the
 * expression weights, followed by the morph weights. Travel that was removed or extracted becomes
 * the clip's travel, and the placement is left out. `options` may be NULL. */
MARI_API mari_clip *mari_clip_from_take(const mari_take *take, const mari_clip_options *options,
                                        mari_error *error);

MARI_END_C

#endif
