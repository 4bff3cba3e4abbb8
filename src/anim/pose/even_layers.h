/* For pose_kernel.c: the common case, layers with one weight for all joints. The first two clips of
 * a group are mixed in one pass. Addresses advance by constants, so that loads need not wait for
 * one another. */
#ifndef MARI_ANIM_POSE_EVEN_LAYERS_H
#define MARI_ANIM_POSE_EVEN_LAYERS_H

#include "anim/pose/sources.h"

/* A clip's layer, as the passes below take it. */
typedef struct even_layer {
    const mari_clip *clip;
    const mari_clip_place *place;
    float weight;
} even_layer;

/* A clip part of the way through its bands. */
typedef struct even_clip {
    sampler at;
    mari_lanes weight;
} even_clip;

INLINED even_clip even_clip_of(const even_layer *layer)
{
    const mari_clip_place *place = layer->place;
    return (even_clip){{layer->clip->bands, layer->clip->rows, place->before, place->after,
                        mari_lanes_splat(place->fraction)},
                       mari_lanes_splat(layer->weight)};
}

INLINED void next_bands(even_clip *clips, int count, size_t width)
{
    UNROLLED
    for (int at = 0; at < count; at++) next_band(&clips[at].at, width);
}

/* `count` and `opens` are constants. With `opens`, the sum holds nothing yet. */
INLINED void mix_rotations(const workspace *work, even_clip *clips, int count, bool opens)
{
    const uint32_t *kept = work->poser->kept_bands, *end = kept + work->poser->band_count;
    const block *rest = work->rest;
    block *sum = work->sum;
    for (; kept < end; kept++, rest += blocks_per_band, sum += blocks_per_band) {
        UNROLLED
        for (size_t index = 0; index < blocks_per_band; index++) {
            if (!has_block(*kept, index)) continue;
            quats mixed = opens ? (quats){0} : load_quats(&sum[index].rotation);
            UNROLLED
            for (int at = 0; at < count; at++) {
                quats q = decode_quats(&clips[at].at, index, &rest[index].rotation);
                mixed = opens && at == 0 ? quats_scale(q, clips[at].weight)
                                         : quats_add_near(mixed, q, clips[at].weight);
            }
            store_quats(&sum[index].rotation, mixed);
        }
        next_bands(clips, count, 4);
    }
}

/* Follows mix_rotations, as a clip's translations follow its rotations. */
INLINED void mix_translations(const workspace *work, even_clip *clips, int count, bool opens)
{
    const uint32_t *kept = work->poser->kept_bands, *end = kept + work->poser->band_count;
    uint32_t *shifted = work->shifted, unused = work->sum == work->unused ? UINT32_MAX : 0;
    for (block *sum = work->sum; kept < end; kept++, shifted++, sum += blocks_per_band) {
        uint32_t moved = *kept & (clips[0].at.band->moved | clips[count - 1].at.band->moved);
        *shifted |= moved;
        uint32_t stale = *kept & (*shifted | unused); /* may hold what an earlier job left */
        UNROLLED
        for (size_t index = 0; index < blocks_per_band; index++) {
            if (!has_block(moved, index)) {
                if (opens && has_block(stale, index)) clear_vectors(&sum[index].translation);
                continue;
            }
            vectors mixed = opens ? (vectors){0} : load_vectors(&sum[index].translation);
            UNROLLED
            for (int at = 0; at < count; at++) {
                mixed = add_decoded(mixed, &clips[at].at, index, clips[at].weight);
            }
            store_vectors(&sum[index].translation, mixed);
        }
        next_bands(clips, count, 3);
    }
}

INLINED void mix_clips(const workspace *work, const even_layer *layers, int count, bool opens)
{
    even_clip clips[2] = {even_clip_of(layers), even_clip_of(layers + count - 1)};
    mix_rotations(work, clips, count, opens);
    mix_translations(work, clips, count, opens);
}

APART void open_with_one(const workspace *work, const even_layer *layers)
{
    mix_clips(work, layers, 1, true);
}

APART void open_with_two(const workspace *work, const even_layer *layers)
{
    mix_clips(work, layers, 2, true);
}

APART void add_one(const workspace *work, const even_layer *layers)
{
    mix_clips(work, layers, 1, false);
}

APART void add_even_pose(workspace *work, const mari_layer *layer, float weight, bool opens)
{
    mari_lanes even = mari_lanes_splat(weight);
    for (int index = 0; opens && index < work->poser->block_count; index++) {
        store_quats(&work->sum[index].rotation, (quats){0});
        clear_vectors(&work->sum[index].translation);
    }
    source from = layer_source(work, layer);
    add_rotations(work, &from, (weighting){&even, 0});
    add_vectors(work, &from, (weighting){&even, 0});
}

APART void add_even_scales(workspace *work, const even_layer *layer)
{
    mari_lanes even = mari_lanes_splat(layer->weight);
    add_clip_scales(work, &(source){layer->clip, *layer->place, NULL}, (weighting){&even, 0});
}

INLINED even_layer even_layer_of(mari_clip_place *spare, const workspace *work,
                                 const mari_layer *layer, float factor)
{
    ptrdiff_t number = layer - work->layers;
    if (number >= early_layers) *spare = clip_source(work, layer->clip, layer->time).place;
    return (even_layer){layer->clip, number < early_layers ? &work->places[number] : spare,
                        layer->weight * factor};
}

/* Adds one layer, or two, and returns the next. */
INLINED const mari_layer *add_even_layers(workspace *work, const mari_layer *layer,
                                          const mari_layer *end, float factor, bool opens)
{
    const mari_layer *next = layer + 1;
    fetch_output(&work->output, work->output.size / 2);
    if (!layer->clip) {
        add_even_pose(work, layer, layer->weight * factor, opens);
        return next;
    }
    while (next < end && !mari_layer_counts(next)) next++;
    mari_clip_place spare[2];
    even_layer pair[2];
    pair[0] = even_layer_of(&spare[0], work, layer, factor);
    if (opens && next < end && next->clip) {
        pair[1] = even_layer_of(&spare[1], work, next++, factor);
        open_with_two(work, pair);
        if (pair[1].clip->scales) add_even_scales(work, &pair[1]);
    } else {
        (opens ? open_with_one : add_one)(work, pair);
    }
    if (pair[0].clip->scales) add_even_scales(work, &pair[0]);
    return next;
}

#endif
