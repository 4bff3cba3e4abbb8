/* Sampling and blending with a joint in each lane. reference.c says what the results must be.
 *
 * Each layer is added to a running sum in scratch. Translations and scales are summed as their
 * distance from rest, so the many that never leave it cost nothing. */
#include "anim/pose/blocks.h"

#include <assert.h>

/* Weights that miss 1 by rounding alone leave nothing of what lies below them. */
static const float whole_weight = 0.999999f;

typedef struct workspace {
    const mari_poser *poser;
    const block *rest;
    block *sum;
    block *given; /* a caller's pose, in the sum's form */
    mari_lanes *matrices;
    float *slots;
    mari_lanes *totals, *weights; /* for a masked group, and for one of its layers */
    mari_lanes *scalars;
    bool scales; /* whether the sum's scales are in use */
} workspace;

/* What a layer reads: a clip, a pose, or with neither the rest pose. */
typedef struct source {
    const mari_clip *clip;
    const block *pose;
    sampler at;
} source;

/* A weight for each block, or with a stride of 0 the same for all. */
typedef struct weighting {
    const mari_lanes *values;
    size_t stride;
} weighting;

static workspace divide_scratch(const mari_poser *poser, float *scratch)
{
    int blocks = poser->block_count, scalar_blocks = (poser->scalar_count + lanes - 1) / lanes;
    int most_blocks = blocks > scalar_blocks ? blocks : scalar_blocks;
    workspace work = {poser, (const block *)poser->rest, .sum = (block *)scratch};
    work.matrices = (mari_lanes *)(work.sum + blocks);
    work.slots = (float *)(work.matrices + blocks * MARI_MATRIX_FLOATS);
    work.given = (block *)(work.slots + (poser->joint_count + 1) * MARI_MATRIX_SLOT);
    work.totals = (mari_lanes *)(work.given + blocks);
    work.weights = work.totals + most_blocks;
    work.scalars = work.weights + most_blocks;
    return work;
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

INLINED int first_row(const mari_clip *clip, mari_part part, size_t index)
{
    return clip->first_rows[(size_t)clip->map.first_band[part] + index / blocks_per_band];
}

INLINED source clip_source(const workspace *work, const mari_clip *clip, float time)
{
    (void)work;
    assert(clip->map.count[MARI_PART_ROTATION] == work->poser->joint_count);
    return (source){.clip = clip, .at = sampler_at(clip, time)};
}

static void take_given_pose(const workspace *work, const mari_transform *local)
{
    const mari_poser *poser = work->poser;
    for (int kept = 0; kept < poser->kept_block_count; kept++) {
        int index = poser->kept_blocks[kept];
        block pose =
            block_from_transforms(local + index * lanes, poser->joint_count - index * lanes);
        pose.translation = vectors_sub(pose.translation, work->rest[index].translation);
        pose.scale = vectors_sub(pose.scale, work->rest[index].scale);
        work->given[index] = pose;
    }
}

INLINED source layer_source(const workspace *work, const mari_layer *layer)
{
    if (layer->clip) return clip_source(work, layer->clip, layer->time);
    if (layer->local) take_given_pose(work, layer->local);
    return (source){.pose = layer->local ? work->given : NULL};
}

INLINED quats source_rotation(const workspace *work, const source *from, size_t index)
{
    int row = from->clip ? from->clip->first_rows[index / blocks_per_band] : MARI_NONE;
    if (row != MARI_NONE) return decode_quats(&from->at, row, index);
    return (from->pose ? from->pose : work->rest)[index].rotation;
}

INLINED vectors *block_part(block *pose, mari_part part)
{
    return part == MARI_PART_SCALE ? &pose->scale : &pose->translation;
}

INLINED void add_vectors(const workspace *work, const source *from, mari_part part, size_t index,
                         mari_lanes weight)
{
    vectors *sum = block_part(&work->sum[index], part);
    int row = from->clip ? first_row(from->clip, part, index) : MARI_NONE;
    if (row != MARI_NONE) {
        *sum = vectors_add_scaled(*sum, decode_vectors(&from->at, row, index), weight);
    } else if (from->pose) {
        *sum = vectors_add_scaled(*sum, *block_part(&work->given[index], part), weight);
    }
}

static void start_scales(workspace *work)
{
    for (int index = 0; index < work->poser->block_count; index++) {
        work->sum[index].scale = (vectors){0};
    }
    work->scales = true;
}

INLINED bool source_scales(workspace *work, const source *from)
{
    bool scales = from->clip ? from->clip->scales : from->pose != NULL;
    if (scales && !work->scales) start_scales(work);
    return scales;
}

/* With `opens`, the sum holds nothing yet. */
INLINED void add_source(workspace *shared, const source *from, weighting weights, bool opens)
{
    bool scales = source_scales(shared, from);
    const workspace work = *shared;
    const int *kept = work.poser->kept_blocks, *end = kept + work.poser->kept_block_count;
    for (; kept < end; kept++) {
        size_t index = (size_t)*kept;
        mari_lanes weight = weights.values[index * weights.stride];
        if (weights.stride && !mari_lanes_any(weight > 0.0f)) continue;
        block *sum = &work.sum[index];
        quats q = source_rotation(&work, from, index);
        if (opens) {
            sum->rotation = quats_scale(q, weight);
            sum->translation = (vectors){0};
        } else {
            quats old = sum->rotation;
            mari_lanes near = times_sign(weight, quats_dot(old, q));
            sum->rotation = (quats){mul_add(q.x, near, old.x), mul_add(q.y, near, old.y),
                                    mul_add(q.z, near, old.z), mul_add(q.w, near, old.w)};
        }
        add_vectors(&work, from, MARI_PART_TRANSLATION, index, weight);
        if (scales) add_vectors(&work, from, MARI_PART_SCALE, index, weight);
    }
}

static void add_any_layer(workspace *work, const mari_layer *layer, weighting weights, bool opens)
{
    source from = layer_source(work, layer);
    add_source(work, &from, weights, opens);
}

/* The common case, a clip with one weight, has loops of its own. */
static void add_even_layer(workspace *work, const mari_layer *layer, float weight, bool opens)
{
    mari_lanes even = mari_lanes_splat(weight);
    if (!layer->clip) {
        mari_lanes copy = even;
        add_any_layer(work, layer, (weighting){&copy, 0}, opens);
        return;
    }
    source from = clip_source(work, layer->clip, layer->time);
    if (opens) {
        add_source(work, &from, (weighting){&even, 0}, true);
    } else {
        add_source(work, &from, (weighting){&even, 0}, false);
    }
}

static void start_at_rest(const workspace *work)
{
    for (int kept = 0; kept < work->poser->kept_block_count; kept++) {
        int index = work->poser->kept_blocks[kept];
        work->sum[index].rotation = work->rest[index].rotation;
        work->sum[index].translation = (vectors){0};
    }
}

/* Leaves of the sum what the group's total weight does not cover. */
static void make_room(const workspace *work, weighting totals)
{
    for (int kept = 0; kept < work->poser->kept_block_count; kept++) {
        size_t index = (size_t)work->poser->kept_blocks[kept];
        mari_lanes left = at_least(1.0f - totals.values[index * totals.stride], 0.0f);
        block *sum = &work->sum[index];
        sum->rotation = quats_with_length(sum->rotation, left);
        sum->translation = vectors_scale(sum->translation, left);
        if (work->scales) sum->scale = vectors_scale(sum->scale, left);
    }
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

static void apply_masked_group(workspace *work, const mari_layer *first, const mari_layer *end)
{
    sum_masks(work, first, end, false);
    make_room(work, (weighting){work->totals, 1});
    for (const mari_layer *layer = first; layer < end; layer++) {
        if (!mari_layer_counts(layer)) continue;
        for (int index = 0; index < work->poser->block_count; index++) {
            work->weights[index] =
                masked_weight(layer->weight, layer->mask, index, work->poser->joint_count) /
                at_least(work->totals[index], 1.0f);
        }
        add_any_layer(work, layer, (weighting){work->weights, 1}, false);
    }
}

/* `started` says whether the sum holds a pose, and the result says so afterwards. */
static bool apply_group(workspace *work, const mari_layer *first, const mari_layer *end,
                        bool started)
{
    float total = 0.0f;
    bool masked = false;
    for (const mari_layer *layer = first; layer < end; layer++) {
        if (!mari_layer_counts(layer)) continue;
        total += layer->weight;
        masked = masked || layer->mask;
    }
    if (total == 0.0f) return started;
    bool opens = !masked && total >= whole_weight;
    if (!opens && !started) start_at_rest(work);
    if (masked) {
        apply_masked_group(work, first, end);
        return true;
    }
    if (opens) {
        work->scales = false;
    } else {
        mari_lanes even = mari_lanes_splat(total);
        make_room(work, (weighting){&even, 0});
    }
    for (const mari_layer *layer = first; layer < end; layer++) {
        if (!mari_layer_counts(layer)) continue;
        add_even_layer(work, layer, total > 1.0f ? layer->weight / total : layer->weight, opens);
        opens = false;
    }
    return true;
}

static void apply_additive(workspace *work, const mari_layer *layer)
{
    const mari_poser *poser = work->poser;
    const mari_clip *reference = mari_layer_reference(layer);
    source value = layer_source(work, layer);
    source base = reference ? clip_source(work, reference, layer->reference_time) : (source){0};
    bool value_scales = source_scales(work, &value), base_scales = source_scales(work, &base);
    for (int kept = 0; kept < poser->kept_block_count; kept++) {
        size_t index = (size_t)poser->kept_blocks[kept];
        mari_lanes weight =
            masked_weight(layer->weight, layer->mask, (int)index, poser->joint_count);
        if (!mari_lanes_any(weight > 0.0f)) continue;
        quats from = source_rotation(work, &base, index);
        from.w = -from.w;
        quats turn = quats_mul(from, source_rotation(work, &value, index));
        turn = quats_with_length(turn, times_sign(weight, turn.w));
        turn.w += 1.0f - weight;
        work->sum[index].rotation = quats_mul(work->sum[index].rotation, turn);
        add_vectors(work, &value, MARI_PART_TRANSLATION, index, weight);
        add_vectors(work, &base, MARI_PART_TRANSLATION, index, -weight);
        if (value_scales) add_vectors(work, &value, MARI_PART_SCALE, index, weight);
        if (base_scales) add_vectors(work, &base, MARI_PART_SCALE, index, -weight);
    }
}

static void blend_joints(workspace *work, const mari_pose_job *job)
{
    bool started = false;
    work->scales = false;
    for (int at = 0; at < job->layer_count;) {
        const mari_layer *layer = &job->layers[at], *next = layer + 1;
        if (layer->blend != MARI_BLEND_ADDITIVE) {
            next = mari_group_end(layer, job->layers + job->layer_count);
            started = apply_group(work, layer, next, started);
        } else if (mari_layer_counts(layer)) {
            if (!started) start_at_rest(work);
            started = true;
            apply_additive(work, layer);
        }
        at = (int)(next - job->layers);
    }
    if (!started) start_at_rest(work);
}

static void rest_dropped_joints(const workspace *work)
{
    const mari_poser *poser = work->poser;
    for (int kept = 0; kept < poser->kept_block_count; kept++) {
        int index = poser->kept_blocks[kept];
        mari_int_lanes keep;
        memcpy(&keep, poser->kept + index * lanes, sizeof keep);
        mari_lanes *channels = (mari_lanes *)&work->sum[index];
        const mari_lanes *rest = (const mari_lanes *)&work->rest[index];
#pragma GCC unroll 10
        for (int channel = 0; channel < MARI_POSE_CHANNELS; channel++) {
            mari_lanes resting = channel < 4 ? rest[channel] : (mari_lanes){0};
            channels[channel] = mari_lanes_select(keep, channels[channel], resting);
        }
    }
}

INLINED block finished_block(const block *sum, const block *rest, bool scales)
{
    return (block){sum->rotation, vectors_add(rest->translation, sum->translation),
                   scales ? vectors_add(rest->scale, sum->scale) : rest->scale};
}

static void write_locals(mari_transform *local, const workspace *work)
{
    const mari_poser *poser = work->poser;
    const int *kept = poser->kept_blocks, *end = kept + poser->kept_block_count;
    for (int index = 0; index < poser->block_count; index++) {
        bool is_kept = kept < end && *kept == index;
        kept += is_kept;
        block pose = is_kept ? finished_block(&work->sum[index], &work->rest[index], work->scales)
                             : work->rest[index];
        block_to_transforms(local + index * lanes, poser->joint_count - index * lanes, &pose);
    }
}

static void place_roots(const workspace *work, const mari_mat34 *placement)
{
    static const mari_mat34 identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    float *slot = work->slots + work->poser->joint_count * MARI_MATRIX_SLOT;
    memcpy(slot, placement ? placement : &identity, sizeof identity);
    memset(slot + MARI_MATRIX_FLOATS, 0, (MARI_MATRIX_SLOT - MARI_MATRIX_FLOATS) * sizeof *slot);
}

static void write_models(mari_mat34 *model, const workspace *shared)
{
    const workspace work = *shared;
    const mari_poser *poser = work.poser;
    bool scales = work.scales || poser->rest_scales;
    const int *kept = poser->kept_blocks, *end = kept + poser->kept_block_count;
    for (; kept < end; kept++) {
        block pose = finished_block(&work.sum[*kept], &work.rest[*kept], work.scales);
        block_to_matrices(work.matrices + *kept * MARI_MATRIX_FLOATS, &pose, scales);
    }
    const mari_walk_step *dropped = poser->walk + poser->kept_count;
    walk_joints((float *)model, work.slots, (const float *)work.matrices, poser->walk, dropped);
    if (poser->skip_dropped) return;
    walk_joints((float *)model, work.slots, poser->rest_matrices, dropped,
                poser->walk + poser->joint_count);
}

static void add_clip_scalars(const workspace *work, const mari_clip *clip, float time, float sign)
{
    int count = clip->info.scalar_count;
    if (count > work->poser->scalar_count) count = work->poser->scalar_count;
    sampler from = sampler_at(clip, time);
    for (size_t index = 0; (int)index * lanes < count; index++) {
        int row = first_row(clip, MARI_PART_SCALAR, index);
        if (row == MARI_NONE) continue;
        work->scalars[index] =
            mul_add(decode(&from, row, index), work->weights[index] * sign, work->scalars[index]);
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

static void blend_scalars(const workspace *work, const mari_pose_job *job)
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

void MARI_KERNEL(mari_pose_jobs)(const mari_poser *poser, const mari_pose_job *jobs, int count,
                                 float *scratch)
{
    workspace work = divide_scratch(poser, scratch);
    for (int at = 0; at < count; at++) {
        const mari_pose_job *job = &jobs[at];
        if (job->scalars && poser->scalar_count) blend_scalars(&work, job);
        if (!job->local && !job->model) continue;
        if (job->model) place_roots(&work, job->placement);
        blend_joints(&work, job);
        if (poser->kept_count < poser->joint_count) rest_dropped_joints(&work);
        if (job->local) write_locals(job->local, &work);
        if (job->model) write_models(job->model, &work);
    }
}

void MARI_KERNEL(mari_pose_models)(mari_mat34 *model, const mari_poser *poser,
                                   const mari_transform *local, int count, float *scratch)
{
    workspace work = divide_scratch(poser, scratch);
    int joints = poser->joint_count;
    place_roots(&work, NULL);
    for (int at = 0; at < count; at++, model += joints, local += joints) {
        for (int index = 0; index < poser->block_count; index++) {
            block pose = block_from_transforms(local + index * lanes, joints - index * lanes);
            block_to_matrices(work.matrices + index * MARI_MATRIX_FLOATS, &pose, true);
        }
        walk_joints((float *)model, work.slots, (const float *)work.matrices, poser->walk,
                    poser->walk + joints);
    }
}
