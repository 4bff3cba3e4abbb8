/* What the two halves of mari_source_read share. */
#ifndef MARI_RETARGET_SOURCE_SOURCE_H
#define MARI_RETARGET_SOURCE_SOURCE_H

#include "retarget/source/performance.h"

typedef struct mari_source_reader {
    const mari_motion *motion;
    const mari_motion_clip *clip;
    const mari_humanoid *map;
    const mari_source_options *options;
    mari_transform *local;
    mari_mat34 *model, *rest_model;
    mari_figure figure;
    float first_time, last_time; /* of the keys, without any calibration frame */
    bool rests_unturned; /* the rest pose is `unturned_pose`, whose hips are where a frame had them
                          */
    int survey_count;
    mari_figure_pose *survey;
} mari_source_reader;

/* The joints' own rotations and places at a time of the clip. */
void mari_source_joints(mari_figure_pose *joints, mari_source_reader *r, float time);

/* Sets the reader's `figure` and `rest_model`, and moves `first_time` past a calibration frame. */
bool mari_source_choose_rest(mari_rest_pose *chosen, mari_source_reader *r,
                             const mari_observer *observer, mari_arena *arena, mari_error *error);

/* The turn that brings the surveyed clip to +Y up, facing +Z. */
mari_quat mari_source_choose_axes(const mari_source_reader *r, const mari_observer *observer);

mari_up_axis mari_up_axis_nearest(mari_vec3 direction);

#endif
