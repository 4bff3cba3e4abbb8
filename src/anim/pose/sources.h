/* For pose_kernel.c: adding a clip or a pose to the sum, with a weight for each joint. */
#ifndef MARI_ANIM_POSE_SOURCES_H
#define MARI_ANIM_POSE_SOURCES_H

#include "anim/pose/workspace.h"

#include <assert.h>

INLINED source clip_source(const workspace *work, const mari_clip *clip, float time)
{
    if (!clip) return (source){.pose = work->rest};
    assert(clip->map.count[MARI_PART_ROTATION] == work->poser->joint_count);
    return (source){.clip = clip, .place = mari_clip_at_time(clip, time)};
}

INLINED void take_given_block(const workspace *work, const mari_transform *local, int index,
                              int count)
{
    block pose = block_from_transforms(local + index * lanes, count), *to = &work->given[index];
    store_quats(&to->rotation, pose.rotation);
    store_vectors(&to->translation,
                  mari_lanes3_sub(pose.translation, work->rest[index].translation));
    store_vectors(&to->scale, mari_lanes3_sub(pose.scale, work->rest[index].scale));
}

APART void take_given_pose(const workspace *work, const mari_transform *local)
{
    int whole = work->poser->joint_count / lanes, left = work->poser->joint_count % lanes;
    for (int index = 0; index < whole; index++) take_given_block(work, local, index, lanes);
    if (left) take_given_block(work, local, whole, left);
}

INLINED source layer_source(const workspace *work, const mari_layer *layer)
{
    ptrdiff_t number = layer - work->layers;
    if (layer->clip && number < early_layers) {
        return (source){.clip = layer->clip, .place = work->places[number]};
    }
    if (layer->clip || !layer->local) return clip_source(work, layer->clip, layer->time);
    take_given_pose(work, layer->local);
    return (source){.pose = work->given};
}

INLINED quats source_rotation(const workspace *work, const source *from, size_t index)
{
    if (!from->clip) return load_quats(&from->pose[index].rotation);
    sampler at = sampler_at(from->clip, from->place, MARI_PART_ROTATION, index / blocks_per_band);
    return decode_quats(&at, index, &work->rest[index].rotation);
}

APART void add_rotations(const workspace *work, const source *from, weighting weights)
{
    for (int kept = 0; kept < work->poser->kept_block_count; kept++) {
        size_t index = (size_t)work->poser->kept_blocks[kept];
        mari_lanes weight = weights.values[index * weights.stride];
        if (!mari_lanes_any(weight > 0.0f)) continue;
        quats *sum = &work->sum[index].rotation;
        store_quats(sum, quats_add_near(*sum, source_rotation(work, from, index), weight));
    }
}

INLINED vectors *block_part(block *pose, mari_part part)
{
    return part == MARI_PART_SCALE ? &pose->scale : &pose->translation;
}

APART void add_clip_vectors(const workspace *work, const source *from, mari_part part,
                            weighting weights)
{
    sampler at = sampler_at(from->clip, from->place, part, 0);
    const uint32_t *kept = work->poser->kept_bands;
    block *sums = work->sum;
    for (size_t band = 0, end = (size_t)work->poser->band_count; band < end; band++) {
        uint32_t wanted = at.band->moved & kept[band];
        size_t first = band * blocks_per_band;
        if (part == MARI_PART_TRANSLATION) work->shifted[band] |= wanted;
        UNROLLED
        for (size_t index = 0; index < blocks_per_band; index++) {
            if (!has_block(wanted, index)) continue;
            vectors *sum = block_part(&sums[first + index], part);
            mari_lanes weight = weights.values[(first + index) * weights.stride];
            store_vectors(sum, add_decoded(load_vectors(sum), &at, index, weight));
        }
        next_band(&at, 3);
    }
}

static void add_given_vectors(const workspace *work, weighting weights)
{
    for (int band = 0; band < work->poser->band_count; band++) {
        work->shifted[band] = work->poser->kept_bands[band];
    }
    for (int kept = 0; kept < work->poser->kept_block_count; kept++) {
        size_t index = (size_t)work->poser->kept_blocks[kept];
        mari_lanes weight = weights.values[index * weights.stride];
        block *sum = &work->sum[index], *given = &work->given[index];
        store_vectors(&sum->translation,
                      vectors_mul_add(sum->translation, given->translation, weight));
        store_vectors(&sum->scale, vectors_mul_add(sum->scale, given->scale, weight));
    }
}

static void use_scales(workspace *work)
{
    if (!work->scales) clear_scales(work->sum, work->poser);
    work->scales = true;
}

INLINED void add_clip_scales(workspace *work, const source *from, weighting weights)
{
    if (!from->clip->scales) return;
    use_scales(work);
    add_clip_vectors(work, from, MARI_PART_SCALE, weights);
}

static void add_vectors(workspace *work, const source *from, weighting weights)
{
    if (from->clip) {
        add_clip_vectors(work, from, MARI_PART_TRANSLATION, weights);
        add_clip_scales(work, from, weights);
    } else if (from->pose != work->rest) {
        use_scales(work);
        add_given_vectors(work, weights);
    }
}

#endif
