/* Sampling, blending and the pass to model space, for one character or a crowd.
 *
 *     mari_layer layers[] = {{.clip = walk, .time = t, .weight = 0.7f},
 *                            {.clip = run, .time = u, .weight = 0.3f}};
 *     mari_pose_job job = {.layers = layers, .layer_count = 2, .model = matrices};
 *     mari_pose_evaluate(poser, &job, 1, scratch);
 *
 * Nothing here allocates or locks once the poser exists. To use threads, give each a range of the
 * jobs and scratch of its own; the results do not depend on how the jobs are split. */
#ifndef MARIONETTE_POSE_H
#define MARIONETTE_POSE_H

#include <marionette/clip.h>

MARI_BEGIN_C

/* A skeleton laid out for this processor, at one level of detail. Constant. */
typedef struct mari_poser mari_poser;

typedef struct mari_poser_options {
    int scalar_count; /* to blend; a clip with fewer tracks gives 0 for the rest */

    /* A lower level of detail: a flag for each joint, or NULL for all. Ancestors of a kept joint
     * are kept too, and the others stay at rest. To change level without a pop, first fade in an
     * override layer of the rest pose, masked to the joints that will go. */
    const bool *kept_joints;
    /* Leaves the model matrices of the others unwritten, for a mesh that does not use them. */
    bool skip_dropped;

    mari_allocator allocator;
} mari_poser_options;

/* Layers apply in order, over the rest pose, in groups. At each joint a group is the weighted mean
 * of its layers; where their weights add up to less than 1, what lies below makes up the rest. */
typedef enum mari_blend {
    MARI_BLEND_WEIGHTED, /* joins the group of the layer before it, if that has one */
    MARI_BLEND_OVERRIDE, /* starts a new group */
    MARI_BLEND_ADDITIVE  /* adds its difference from a reference pose, times its weight */
} mari_blend;

typedef struct mari_layer {
    const mari_clip *clip; /* made on the poser's skeleton; NULL for `local` */
    float time;            /* seconds: wrapped for a loop, otherwise clamped */
    float weight;          /* at 0 or less, or not finite, the layer is skipped */
    mari_blend blend;

    /* An additive layer measures from `reference` at this time. NULL means its own clip, or the
     * rest pose when it has none. */
    float reference_time;
    const mari_clip *reference;

    /* Factors of the weight, 0 to 1, for each joint and each scalar. NULL means 1 for all. */
    const float *mask;
    const float *scalar_mask;

    /* In place of a clip, a pose of the caller's. NULL means the rest pose, and scalars of 0. */
    const mari_transform *local;
    const float *scalars;
} mari_layer;

/* One character. Each output may be NULL, and may be the array that one of its own layers reads. */
typedef struct mari_pose_job {
    const mari_layer *layers;
    int layer_count;
    const mari_mat34 *placement; /* put above the roots in `model`; NULL for none */

    mari_mat34 *model;     /* one a joint */
    mari_transform *local; /* one a joint */
    float *scalars;        /* the poser's scalar_count */
} mari_pose_job;

MARI_API mari_poser_options mari_poser_defaults(void);

/* Borrows `skeleton`. `options` may be NULL. */
MARI_API mari_poser *mari_poser_create(const mari_skeleton *skeleton,
                                       const mari_poser_options *options, mari_error *error);
MARI_API void mari_poser_destroy(mari_poser *poser);

/* The bytes of scratch that one call needs, however many characters it takes and whatever the
 * level of detail. Any alignment and content will do. */
MARI_API size_t mari_poser_scratch_size(const mari_poser *poser);

/* The last bits of the results depend on the instruction set. */
MARI_API void mari_pose_evaluate(const mari_poser *poser, const mari_pose_job *jobs, int count,
                                 void *scratch);

/* For poses that were edited after blending. Both arrays hold `count` characters, one after
 * another. Every local transform is used as it is, whatever the level of detail. */
MARI_API void mari_pose_to_model(mari_mat34 *model, const mari_poser *poser,
                                 const mari_transform *local, int count, void *scratch);

/* Sets `mask` to `weight` for a joint and all that hangs from it. */
MARI_API void mari_pose_mask_branch(float *mask, const mari_skeleton *skeleton, int joint,
                                    float weight);

MARI_END_C

#endif
