/* Whether frames that are played as they are form a loop. A performance that is retargeted can be
 * closed, so it has the looser test of mari_performance_is_cycle. */
#ifndef MARI_RETARGET_SOURCE_LOOP_H
#define MARI_RETARGET_SOURCE_LOOP_H

#include "anim/skeleton.h"

/* Sampled frames on any skeleton, one frame after another in each array. */
typedef struct mari_frame_arrays {
    const mari_skeleton *skeleton;
    int frame_count;
    const mari_transform *locals;
    int weight_count; /* in each frame */
    const float *weights;
} mari_frame_arrays;

/* Whether the last frame repeats the first. If `travel` is not NULL, one joint may also have moved
 * over the ground, and when the frames loop it receives that movement in model space. */
bool mari_frames_loop(mari_vec3 *travel, const mari_frame_arrays *frames);

#endif
