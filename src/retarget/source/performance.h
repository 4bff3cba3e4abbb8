/* A performance: a figure and its frames. The source's is read from a clip; the avatar's is made
 * from that, corrected, and last written into a take. */
#ifndef MARI_RETARGET_SOURCE_PERFORMANCE_H
#define MARI_RETARGET_SOURCE_PERFORMANCE_H

#include "asset/motion.h"
#include "body/figure.h"
#include <marionette/retarget.h>

typedef struct mari_performance {
    mari_figure figure;
    int frame_count;
    float frame_rate;
    mari_figure_pose *poses;
    bool loops;           /* the last frame repeats the first, moved by `cycle` */
    mari_transform cycle; /* travel and heading */
    /* Once the floor is known, it is at height 0, and these are the heights of each side's ankle
     * and toe joint when they stand on it. */
    bool knows_floor;
    float standing[2][2];
} mari_performance;

/* The frames that differ, which leaves out the last of a loop. */
static inline int mari_performance_period(const mari_performance *performance)
{
    return mari_max_int(performance->frame_count - performance->loops, 1);
}

typedef struct mari_source {
    mari_performance performance;   /* in metres, +Y up */
    float start, seconds_per_frame; /* in the time of the clip's curves */
    bool rest_stands; /* the rest pose is a standing figure with its soles at height 0 */
    float metres_per_unit;
    mari_up_axis up;
    mari_rest_pose rest;
} mari_source;

/* The part of a clip that the options keep, in the time of its curves. Fails if that is nothing. */
bool mari_source_trim(float *start, float *end, const mari_motion_clip *clip,
                      const mari_retarget_options *options, mari_error *error);

/* Samples a clip, trimmed, retimed and mirrored as the options say, with its glitches mended.
 * There is room for one frame more than it has. */
bool mari_source_read(mari_source *source, const mari_motion *motion, int clip,
                      const mari_retarget_options *options, mari_arena *arena, mari_error *error);

/* Replaces frames in which a joint has flipped, as solvers in capture software make them. */
void mari_performance_mend(mari_performance *performance);

void mari_performance_mirror(mari_performance *performance);

/* Resizes the figure and its frames about the origin. */
void mari_performance_scale(mari_performance *performance, float factor);

/* Moves every frame by a transform of uniform scale. */
void mari_performance_move(mari_performance *performance, mari_transform by);

/* Sets the last frame of a loop from its first. */
void mari_performance_repeat_first(mari_performance *performance);

/* Whether it ends so near its first pose that it was meant as a cycle. */
bool mari_performance_is_cycle(const mari_performance *performance);

/* Makes the last frame repeat the first, with no jump in velocity. With `may_lengthen`, a cycle
 * that stops one frame short of repeating is given that frame. */
void mari_performance_close_loop(mari_performance *performance, bool may_lengthen);

/* The largest angle by which a bone, relative to its parent, differs between the last frame and the
 * first. */
float mari_performance_seam(const mari_performance *performance);

/* The pose one frame on (`step` 1) or back (-1), across a loop's seam; past an open
 * end, the end. */
mari_figure_pose mari_performance_neighbour(const mari_performance *performance, int frame,
                                            int step);

/* The avatar's performance by rotation copy. `target->figure` is set; the source has been scaled to
 * its legs, and its pelvis stands `lift` lower than the avatar's. */
bool mari_performance_copy(mari_performance *target, const mari_performance *source, float lift,
                           mari_arena *arena);

/* The artist's overrides: limb scales and arm spread. */
void mari_performance_adjust(mari_performance *performance, const mari_fit_options *options);

#endif
