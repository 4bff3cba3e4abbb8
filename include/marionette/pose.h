/* Samples and blends clips, and converts the pose to model space, for one character or a crowd.
 *
 *     mari_layer layers[] = {{.clip = walk, .time = t, .weight = 0.7f},
 *                            {.clip = run, .time = u, .weight = 0.3f}};
 *     mari_pose_job job = {.layers = layers, .layer_count = 2, .model = matrices};
 *     mari_pose_evaluate(poser, &job, 1, scratch);
 *
 * Only mari_poser_create allocates, and nothing locks. To use threads, give each thread a range of
 * the jobs and its own scratch memory. The results do not depend on how the jobs are split. */
#ifndef MARIONETTE_POSE_H
#define MARIONETTE_POSE_H

#include <marionette/clip.h>

MARI_BEGIN_C

/* A skeleton that is laid out for this CPU, at one level of detail. It is constant, so threads may
 * share it. */
typedef struct mari_poser mari_poser;

typedef struct mari_poser_options {
    int scalar_count; /* the number of scalars to blend; a track that a clip lacks counts as 0 */

    /* For a lower level of detail, one flag per joint; NULL keeps all joints. The ancestors of a
     * kept joint are also kept, and all other joints stay at rest. To change level without a pop,
     * first fade in an override layer of the rest pose, masked to the joints that will be
     * dropped. */
    const bool *kept_joints;
    /* Does not write the model matrices of dropped joints. Use it if the mesh does not need
     * them. */
    bool skip_dropped;

    mari_allocator allocator;
} mari_poser_options;

/* How a layer is blended. Layers form groups, which are applied in order over the rest pose. At
 * each joint, a group is the weighted mean of its layers. If their weights sum to less than 1, the
 * pose below the group gets the remaining weight. */
typedef enum mari_blend {
    MARI_BLEND_WEIGHTED, /* joins the group of the previous layer, if there is one */
    MARI_BLEND_OVERRIDE, /* starts a new group */
    /* Adds the layer's difference from a reference pose, times its weight. Rotations are applied in
     * the joint's own space. Translations, scales and scalars are added. */
    MARI_BLEND_ADDITIVE
} mari_blend;

typedef struct mari_layer {
    const mari_clip *clip; /* a clip for the poser's skeleton, or NULL to use `local` */
    float time;            /* seconds; it is wrapped in a loop, and clamped otherwise */
    float weight;          /* the layer is skipped if this is 0, negative or not finite */
    mari_blend blend;

    /* The reference pose of an additive layer is `reference` at `reference_time`. NULL means the
     * layer's own clip, or the rest pose if it has no clip. */
    float reference_time;
    const mari_clip *reference;

    /* These multiply the weight, with one factor from 0 to 1 per joint and per scalar. NULL means 1
     * for all. */
    const float *mask;
    const float *scalar_mask;

    /* Your own pose, which is used if `clip` is NULL. NULL means the rest pose, and scalars of
     * 0. */
    const mari_transform *local;
    const float *scalars;
} mari_layer;

/* The inputs and outputs for one character. Each output may be NULL. An output may also be the
 * array that one of this job's own layers reads. */
typedef struct mari_pose_job {
    const mari_layer *layers;
    int layer_count;
    const mari_mat34 *placement; /* a transform above the roots, which `model` includes; or NULL */

    mari_mat34 *model;     /* receives one matrix per joint */
    mari_transform *local; /* receives one transform per joint */
    float *scalars;        /* receives the poser's `scalar_count` values */
} mari_pose_job;

MARI_API mari_poser_options mari_poser_defaults(void);

/* Creates a poser, which borrows `skeleton`. `options` may be NULL. */
MARI_API mari_poser *mari_poser_create(const mari_skeleton *skeleton,
                                       const mari_poser_options *options, mari_error *error);
MARI_API void mari_poser_destroy(mari_poser *poser);

/* Returns the bytes of scratch memory for one call. The size does not depend on the number of
 * characters or on the level of detail. The memory needs no alignment or initialization. */
MARI_API size_t mari_poser_scratch_size(const mari_poser *poser);

/* Samples and blends the layers of `count` jobs, and writes their outputs. The last bits of the
 * results depend on the instruction set. */
MARI_API void mari_pose_evaluate(const mari_poser *poser, const mari_pose_job *jobs, int count,
                                 void *scratch);

/* Converts local poses to model space, for example after IK has changed them. Both arrays hold
 * `count` characters, one after another. All joints are used, whatever the level of detail. */
MARI_API void mari_pose_to_model(mari_mat34 *model, const mari_poser *poser,
                                 const mari_transform *local, int count, void *scratch);

/* Sets `mask` to `weight` for a joint and all its descendants. */
MARI_API void mari_pose_mask_branch(float *mask, const mari_skeleton *skeleton, int joint,
                                    float weight);

MARI_END_C

#endif
