/* The plain local transform of each node at any time, with layers, pivots and FBX's ways of
 * inheriting scale worked in. */
#ifndef MARI_FORMATS_FBX_POSE_H
#define MARI_FORMATS_FBX_POSE_H

#include "formats/fbx/scene.h"

/* The values of BlendMode. */
typedef enum fbx_blend { FBX_ADDS, FBX_REPLACES, FBX_MIXES } fbx_blend;

/* Three numbers, each a curve or else a constant. */
typedef struct fbx_signal {
    fbx_curve *curves[3];
    double constants[3];
} fbx_signal;

typedef struct fbx_layer {
    fbx_blend blend;
    bool composes_rotations, multiplies_scales; /* otherwise it blends them number by number */
    fbx_signal weight;                          /* the first number, in per cent */
} fbx_layer;

/* What one layer does to one channel of one node. */
typedef struct fbx_driver {
    const fbx_layer *layer;
    fbx_signal signal;
    struct fbx_driver *next; /* in a higher layer */
} fbx_driver;

/* A node's scale, and the factor in it that came from above. */
typedef struct fbx_scale {
    mari_vec3 whole, inherited;
} fbx_scale;

typedef struct fbx_node_state {
    fbx_driver *drivers[FBX_CHANNEL_COUNT], *top[FBX_CHANNEL_COUNT];
    bool scale_varies;
    fbx_scale scale; /* at the latest time asked for */
    int below;       /* the way back down from an ancestor */
} fbx_node_state;

/* With no drivers, this gives the rest pose. */
typedef struct fbx_pose {
    const fbx_scene *scene;
    fbx_node_state *nodes;
    uint64_t work; /* rises with every evaluation, so that a caller can bound its time */
} fbx_pose;

/* Call this once the drivers are in place. */
void mari_fbx_pose_prepare(fbx_pose *pose);

/* In our units and axes. Gives x, y and z, and w for a rotation. */
mari_vec4 mari_fbx_pose_at(fbx_pose *pose, int joint, fbx_channel channel, double time);

/* Adds the breaks of every varying curve that the result above depends on. */
void mari_fbx_pose_breaks(fbx_breaks *breaks, fbx_pose *pose, int joint, fbx_channel channel);

#endif
