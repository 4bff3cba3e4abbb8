/* A take: finished, dense frames of one clip on one avatar, ready to export, bake or compress. */
#ifndef MARIONETTE_TAKE_H
#define MARIONETTE_TAKE_H

#include <marionette/clip.h>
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

/* Samples a clip that a model carries itself, with no retargeting: `avatar` and `motion` are the
 * same glTF file. With MARI_NONE for `clip`, `motion` may be NULL and the take is the rest pose. */
MARI_API mari_take *mari_take_from_own_clip(const mari_avatar *avatar, const mari_motion *motion,
                                            int clip, float frame_rate, mari_error *error);
MARI_API void mari_take_destroy(mari_take *take);

MARI_API const char *mari_take_name(const mari_take *take);

/* N frames span N - 1 intervals. A loop's last frame repeats its first, moved on by any travel. */
MARI_API int mari_take_frame_count(const mari_take *take);
MARI_API float mari_take_frame_rate(const mari_take *take);
MARI_API bool mari_take_loops(const mari_take *take);

/* One local transform for each joint of the avatar's skeleton. */
MARI_API const mari_transform *mari_take_pose(const mari_take *take, int frame);

/* Compresses the take for the runtime, on its avatar's skeleton. The clip's scalars are the weights
 * of the avatar's expressions and then of its morph targets. Travel that the take removed or
 * extracted becomes the clip's; the take's placement is left out. `options` may be NULL. */
MARI_API mari_clip *mari_clip_from_take(const mari_take *take, const mari_clip_options *options,
                                        mari_error *error);

MARI_END_C

#endif
