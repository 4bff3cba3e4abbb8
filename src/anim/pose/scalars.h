/* For pose_kernel.c: blending a job's scalars, a track in each lane. */
#ifndef MARI_ANIM_POSE_SCALARS_H
#define MARI_ANIM_POSE_SCALARS_H

#include "anim/pose/sources.h"

static void add_clip_scalars(const workspace *work, const mari_clip *clip, float time, float sign)
{
    int count = clip->info.scalar_count;
    if (count > work->poser->scalar_count) count = work->poser->scalar_count;
    mari_clip_place place = mari_clip_at_time(clip, time);
    for (size_t index = 0; (int)index * lanes < count; index++) {
        sampler from = sampler_at(clip, place, MARI_PART_SCALAR, index / blocks_per_band);
        if (!has_block(from.band->moved, index)) continue;
        mari_lanes value = decode(&from, index, 0);
        work->scalars[index] = mul_add(value, work->weights[index] * sign, work->scalars[index]);
    }
}

static void add_scalar_layer(const workspace *work, const mari_layer *layer)
{
    int count = work->poser->scalar_count;
    bool additive = layer->blend == MARI_BLEND_ADDITIVE;
    for (int index = 0; index * lanes < count; index++) {
        mari_lanes weight = masked_weight(layer->weight, layer->scalar_mask, index, count);
        if (!additive) weight /= at_least(work->totals[index], 1.0f);
        work->weights[index] = weight;
        if (!layer->clip && layer->scalars) {
            work->scalars[index] += load_floats(layer->scalars, index, count) * weight;
        }
    }
    if (layer->clip) add_clip_scalars(work, layer->clip, layer->time, 1.0f);
    if (additive && mari_layer_reference(layer)) {
        add_clip_scalars(work, mari_layer_reference(layer), layer->reference_time, -1.0f);
    }
}

APART void blend_scalars(const workspace *work, const mari_pose_job *job)
{
    int count = work->poser->scalar_count;
    for (int index = 0; index * lanes < count; index++) work->scalars[index] = (mari_lanes){0};
    for (int at = 0; at < job->layer_count;) {
        const mari_layer *layer = &job->layers[at], *next = layer + 1;
        if (layer->blend != MARI_BLEND_ADDITIVE) {
            next = mari_group_end(layer, job->layers + job->layer_count);
            sum_masks(work, layer, next, true);
            for (int index = 0; index * lanes < count; index++) {
                work->scalars[index] *= at_least(1.0f - work->totals[index], 0.0f);
            }
        }
        for (; layer < next; layer++, at++) {
            if (mari_layer_counts(layer)) add_scalar_layer(work, layer);
        }
    }
    memcpy(job->scalars, work->scalars, (size_t)count * sizeof(float));
}

#endif
