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
    float first_time; /* after any calibration frame */
    int survey_count;
    mari_figure_pose *survey;
} mari_source_reader;

/* The joints' own rotations and places at a time of the clip. */
void mari_source_joints(mari_figure_pose *joints, mari_source_reader *r, float time);

/* Sets the reader's `figure`, `rest_model` and `first_time`. */
bool mari_source_choose_rest(mari_rest_pose *chosen, mari_source_reader *r,
                             const mari_observer *observer, mari_arena *arena, mari_error *error);

#endif
