/* For pose_kernel.c: the scratch of one call, and the weights of masked layers. */
#ifndef MARI_ANIM_POSE_WORKSPACE_H
#define MARI_ANIM_POSE_WORKSPACE_H

#include "anim/pose/team.h"

/* How many of a job's layers have their frames found ahead of time. */
enum { early_layers = 4 };

typedef struct workspace {
    const mari_poser *poser;
    const block *rest;
    block *sums; /* one for each member of a team */
    block *sum;  /* of the job in hand */

    /* A bit for each joint whose translation has left rest in any job of this call. The others are
     * zero in every sum that has been used, so later jobs need not clear them or read them. */
    uint32_t *shifted;
    const block *unused; /* the first sum that no job has used; they are taken in order */

    block *given;         /* a caller's pose, in the sum's form */
    mari_lanes *matrices; /* with the slots after them; a team uses both for its own slots */
    float *slots;
    mari_lanes *totals, *weights; /* for a masked group, and for one of its layers */
    mari_lanes *scalars;
    const mari_layer *layers;      /* of the job in hand */
    const mari_clip_place *places; /* of its early layers */
    cold_output output;
    walkers waiting;
    bool scales; /* whether the sum's scales are in use */
} workspace;

/* What a layer reads: a clip, or else a pose in the sum's form, which may be the rest pose. */
typedef struct source {
    const mari_clip *clip;
    mari_clip_place place;
    const block *pose;
} source;

/* A weight for each block, or with a stride of 0 the same for all. */
typedef struct weighting {
    const mari_lanes *values;
    size_t stride;
} weighting;

INLINED void divide_scratch(workspace *work, const mari_poser *poser, float *scratch)
{
    int blocks = poser->block_count, scalar_blocks = (poser->scalar_count + lanes - 1) / lanes;
    int most_blocks = blocks > scalar_blocks ? blocks : scalar_blocks;
    work->poser = poser;
    work->rest = (const block *)poser->rest;
    work->unused = work->sum = work->sums = (block *)scratch;
    work->given = work->sums + blocks * (has_teams ? lanes : 1);
    work->totals = (mari_lanes *)(work->given + blocks);
    work->weights = work->totals + most_blocks;
    work->scalars = work->weights + most_blocks;
    work->shifted = (uint32_t *)(work->scalars + scalar_blocks);
    work->matrices = work->scalars + scalar_blocks + blocks;
    work->slots = (float *)(work->matrices + blocks * MARI_MATRIX_FLOATS * MARI_ABREAST);
    work->waiting.count = 0;
}

INLINED void clear_scales(block *sum, const mari_poser *poser)
{
    for (int index = 0; index < poser->block_count; index++) clear_vectors(&sum[index].scale);
}

INLINED mari_lanes at_least(mari_lanes value, float least)
{
    return mari_lanes_select(value > least, value, mari_lanes_splat(least));
}

/* Block `index` of a caller's `count` floats. */
INLINED mari_lanes load_floats(const float *values, int index, int count)
{
    int left = count - index * lanes;
    if (left >= lanes) return mari_lanes_load(values + index * lanes);
    mari_lanes part = {0};
    memcpy(&part, values + index * lanes, (size_t)left * sizeof(float));
    return part;
}

INLINED mari_lanes masked_weight(float weight, const float *mask, int index, int count)
{
    return mask ? load_floats(mask, index, count) * weight : mari_lanes_splat(weight);
}

static void sum_masks(const workspace *work, const mari_layer *first, const mari_layer *end,
                      bool of_scalars)
{
    int count = of_scalars ? work->poser->scalar_count : work->poser->joint_count;
    for (int index = 0; index * lanes < count; index++) {
        mari_lanes total = {0};
        for (const mari_layer *layer = first; layer < end; layer++) {
            if (!mari_layer_counts(layer)) continue;
            const float *mask = of_scalars ? layer->scalar_mask : layer->mask;
            total += masked_weight(layer->weight, mask, index, count);
        }
        work->totals[index] = total;
    }
}

#endif
