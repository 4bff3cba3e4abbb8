/* Measuring how far a clip strays from its source, in model space. */
#ifndef MARI_ANIM_CLIP_METER_H
#define MARI_ANIM_CLIP_METER_H

#include "anim/clip/clip.h"

/* The most that the source shows of a joint, at any frame. */
typedef struct mari_joint_extent {
    float length;            /* metres from its parent */
    float model_scale;       /* of its longest axis */
    float least_local_scale; /* the least of its own three, each at its largest */
    float axis_scale[3];
} mari_joint_extent;

typedef struct mari_clip_meter {
    const mari_clip_desc *desc;
    float shell;
    mari_mat34 *source; /* model matrices, frame by frame */
    mari_joint_extent *extents;
    mari_transform *local;
    mari_mat34 *model;
} mari_clip_meter;

/* False when the arena refuses. */
bool mari_clip_meter_begin(mari_clip_meter *meter, mari_arena *arena, const mari_clip_desc *desc,
                           float shell);

/* Gives each joint the furthest that any point of its shell moves at any frame, and returns the
 * largest. What cannot be measured counts as infinite. */
float mari_clip_meter_read(float *errors, const mari_clip_meter *meter, const mari_clip *clip);

#endif
