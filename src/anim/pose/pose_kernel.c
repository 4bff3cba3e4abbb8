/* Sampling and blending with a joint in each lane. reference.c says what the results must be.
 *
 * Each layer is added to a running sum in scratch. Translations and scales are summed as their
 * distance from rest, so the many that never leave it cost nothing. */
#include "anim/pose/walk.h"

#include <assert.h>

/* Weights that miss 1 by rounding alone leave nothing of what lies below them. */
static const float whole_weight = 0.999999f;

enum { early_layers = 4 };

typedef struct workspace {
    const mari_poser *poser;
    const block *rest;
    block *sum;
    block *given; /* a caller's pose, in the sum's form */
    mari_lanes *matrices;
    float *slots;
    mari_lanes *totals, *weights; /* for a masked group, and for one of its layers */
    mari_lanes *scalars;
    const mari_layer *layers; /* of the job in hand */
    const mari_clip_place *places;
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

static workspace divide_scratch(const mari_poser *poser, float *scratch)
{
    int blocks = poser->block_count, scalar_blocks = (poser->scalar_count + lanes - 1) / lanes;
    int most_blocks = blocks > scalar_blocks ? blocks : scalar_blocks;
    workspace work = {poser, (const block *)poser->rest, .sum = (block *)scratch};
    work.matrices = (mari_lanes *)(work.sum + blocks);
    work.slots = (float *)(work.matrices + blocks * MARI_MATRIX_FLOATS * MARI_ABREAST);
    work.given = (block *)(work.slots + poser->slot_count * slot_floats);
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

INLINED const mari_clip_band *bands_of(const mari_clip *clip, mari_part part)
{
    return clip->bands + clip->map.first_band[part];
}

INLINED source clip_source(const workspace *work, const mari_clip *clip, float time)
{
    if (!clip) return (source){.pose = work->rest};
    assert(clip->map.count[MARI_PART_ROTATION] == work->poser->joint_count);
    return (source){.clip = clip, .place = mari_clip_at_time(clip, time)};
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
    ptrdiff_t number = layer - work->layers;
    if (layer->clip && number < early_layers) {
        return (source){.clip = layer->clip, .place = work->places[number]};
    }
    if (layer->clip || !layer->local) return clip_source(work, layer->clip, layer->time);
    take_given_pose(work, layer->local);
    return (source){.pose = work->given};
}

INLINED quats clip_rotation(const sampler *at, const mari_clip_band *bands, const block *rest,
                            size_t index)
{
    mari_clip_band band = bands[index / blocks_per_band];
    if (!has_block(band.moved, index)) return rest[index].rotation;
    return decode_quats(at, find_row(at, band.first_row, index));
}

INLINED quats source_rotation(const workspace *work, const source *from, size_t index)
{
    if (!from->clip) return from->pose[index].rotation;
    sampler at = sampler_at(from->clip, from->place);
    return clip_rotation(&at, from->clip->bands, work->rest, index);
}

/* The common case, a clip with one weight. With `opens`, the sum holds nothing yet. Addresses
 * advance by constants, so that loads need not wait for one another. */
INLINED void add_clip_rotations(const workspace *work, const source *from, float weight, bool opens)
{
    sampler at = sampler_at(from->clip, from->place);
    const mari_clip_band *band = from->clip->bands;
    const uint32_t *kept = work->poser->kept_bands, *end = kept + work->poser->band_count;
    const block *rest = work->rest;
    block *sum = work->sum;
    mari_lanes even = mari_lanes_splat(weight);
    for (; kept < end; kept++, band++, rest += blocks_per_band, sum += blocks_per_band) {
        uint32_t moved = band->moved, wanted = *kept;
        UNROLLED
        for (size_t index = 0; index < blocks_per_band; index++) {
            if (!has_block(wanted, index)) continue;
            quats q = has_block(moved, index) ? decode_quats(&at, find_row(&at, 0, index))
                                              : load_quats(&rest[index].rotation);
            block *to = &sum[index];
            store_quats(&to->rotation,
                        opens ? quats_scale(q, even) : quats_add_near(to->rotation, q, even));
            if (opens) clear_vectors(&to->translation);
        }
        if (moved) skip_rows(&at, 4);
    }
}

APART void open_with_clip(const workspace *work, const source *from, float weight)
{
    add_clip_rotations(work, from, weight, true);
}

APART void add_clip(const workspace *work, const source *from, float weight)
{
    add_clip_rotations(work, from, weight, false);
}

APART void add_rotations(const workspace *work, const source *from, weighting weights)
{
    for (int kept = 0; kept < work->poser->kept_block_count; kept++) {
        size_t index = (size_t)work->poser->kept_blocks[kept];
        mari_lanes weight = weights.values[index * weights.stride];
        if (!mari_lanes_any(weight > 0.0f)) continue;
        quats *sum = &work->sum[index].rotation;
        *sum = quats_add_near(*sum, source_rotation(work, from, index), weight);
    }
}

INLINED vectors *block_part(block *pose, mari_part part)
{
    return part == MARI_PART_SCALE ? &pose->scale : &pose->translation;
}

APART void add_clip_vectors(const workspace *work, const source *from, mari_part part,
                            weighting weights)
{
    sampler at = sampler_at(from->clip, from->place);
    const mari_clip_band *band = bands_of(from->clip, part);
    const uint32_t *kept = work->poser->kept_bands, *end = kept + work->poser->band_count;
    block *sums = work->sum;
    skip_rows(&at, band->first_row);
    for (size_t first = 0; kept < end; kept++, band++, first += blocks_per_band) {
        if (!band->moved) continue;
        uint32_t wanted = band->moved & *kept;
        UNROLLED
        for (size_t index = 0; index < blocks_per_band; index++) {
            if (!has_block(wanted, index)) continue;
            vectors *sum = block_part(&sums[first + index], part);
            store_vectors(sum,
                          vectors_add_scaled(*sum, decode_vectors(&at, find_row(&at, 0, index)),
                                             weights.values[(first + index) * weights.stride]));
        }
        skip_rows(&at, 3);
    }
}

static void add_given_vectors(const workspace *work, weighting weights)
{
    for (int kept = 0; kept < work->poser->kept_block_count; kept++) {
        size_t index = (size_t)work->poser->kept_blocks[kept];
        mari_lanes weight = weights.values[index * weights.stride];
        block *sum = &work->sum[index], *given = &work->given[index];
        sum->translation = vectors_add_scaled(sum->translation, given->translation, weight);
        sum->scale = vectors_add_scaled(sum->scale, given->scale, weight);
    }
}

static void use_scales(workspace *work)
{
    for (int index = 0; !work->scales && index < work->poser->block_count; index++) {
        clear_vectors(&work->sum[index].scale);
    }
    work->scales = true;
}

INLINED void add_vectors(workspace *work, const source *from, weighting weights)
{
    if (from->clip) {
        add_clip_vectors(work, from, MARI_PART_TRANSLATION, weights);
        if (!from->clip->scales) return;
        use_scales(work);
        add_clip_vectors(work, from, MARI_PART_SCALE, weights);
    } else if (from->pose != work->rest) {
        use_scales(work);
        add_given_vectors(work, weights);
    }
}

static void start_empty(const workspace *work)
{
    for (int kept = 0; kept < work->poser->kept_block_count; kept++) {
        work->sum[work->poser->kept_blocks[kept]] = (block){0};
    }
}

INLINED void add_even_layer(workspace *work, const mari_layer *layer, float weight, bool opens)
{
    mari_lanes even = mari_lanes_splat(weight);
    source from = layer_source(work, layer);
    fetch_output(&work->output, work->output.size / 3);
    if (!from.clip) {
        if (opens) start_empty(work);
        add_rotations(work, &from, (weighting){&even, 0});
    } else if (opens) {
        open_with_clip(work, &from, weight);
    } else {
        add_clip(work, &from, weight);
    }
    add_vectors(work, &from, (weighting){&even, 0});
}

static void start_at_rest(const workspace *work)
{
    for (int kept = 0; kept < work->poser->kept_block_count; kept++) {
        int index = work->poser->kept_blocks[kept];
        store_quats(&work->sum[index].rotation, work->rest[index].rotation);
        clear_vectors(&work->sum[index].translation);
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

APART void apply_masked_group(workspace *work, const mari_layer *first, const mari_layer *end)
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
        source from = layer_source(work, layer);
        add_rotations(work, &from, (weighting){work->weights, 1});
        add_vectors(work, &from, (weighting){work->weights, 1});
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

APART void apply_additive(workspace *work, const mari_layer *layer)
{
    const mari_poser *poser = work->poser;
    source value = layer_source(work, layer);
    source base = clip_source(work, mari_layer_reference(layer), layer->reference_time);
    for (int kept = 0; kept < poser->kept_block_count; kept++) {
        size_t index = (size_t)poser->kept_blocks[kept];
        mari_lanes weight =
            masked_weight(layer->weight, layer->mask, (int)index, poser->joint_count);
        work->weights[index] = weight;
        work->totals[index] = -weight;
        if (!mari_lanes_any(weight > 0.0f)) continue;
        quats from = source_rotation(work, &base, index);
        from.w = -from.w;
        quats turn = quats_mul(from, source_rotation(work, &value, index));
        turn = quats_with_length(turn, times_sign(weight, turn.w));
        turn.w += 1.0f - weight;
        work->sum[index].rotation = quats_mul(work->sum[index].rotation, turn);
    }
    add_vectors(work, &value, (weighting){work->weights, 1});
    add_vectors(work, &base, (weighting){work->totals, 1});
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
        UNROLLED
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

APART void write_locals(mari_transform *local, const workspace *work)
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

/* Returns where the character's first block of local matrices goes. */
static mari_lanes *join_walkers(workspace *work, mari_mat34 *model, const mari_mat34 *placement)
{
    static const mari_mat34 identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    int who = work->waiting.count++;
    work->waiting.models[who] = (float *)model;
    float *slot = work->slots + who * MARI_MATRIX_SLOT;
    memcpy(slot, placement ? placement : &identity, sizeof identity);
    memset(slot + MARI_MATRIX_FLOATS, 0, (MARI_MATRIX_SLOT - MARI_MATRIX_FLOATS) * sizeof *slot);
    return work->matrices + who * MARI_MATRIX_FLOATS;
}

INLINED void write_matrices_of(mari_lanes *matrices, const workspace *work, bool scales)
{
    const block *sums = work->sum, *rests = work->rest;
    const int *kept = work->poser->kept_blocks, *end = kept + work->poser->kept_block_count;
    for (; kept < end; kept++) {
        size_t index = (unsigned)*kept;
        const block *sum = &sums[index], *rest = &rests[index];
        block_to_matrices(matrices + index * MARI_MATRIX_FLOATS * MARI_ABREAST, sum->rotation,
                          vectors_add(rest->translation, sum->translation),
                          scales ? vectors_add(rest->scale, sum->scale) : rest->scale);
    }
}

APART void write_matrices(mari_lanes *matrices, const workspace *work)
{
    if (work->scales) {
        write_matrices_of(matrices, work, true);
    } else {
        write_matrices_of(matrices, work, false);
    }
}

static void walk_waiting(workspace *work)
{
    const mari_poser *poser = work->poser;
    int kept = poser->kept_chain_count;
    walk_chains(&work->waiting, poser, work->slots, (const float *)work->matrices, 0, kept);
    if (kept < poser->chain_count && !poser->skip_dropped) {
        walk_chains(&work->waiting, poser, work->slots, poser->rest_matrices, kept,
                    poser->chain_count);
    }
    work->waiting.count = 0;
}

static void add_clip_scalars(const workspace *work, const mari_clip *clip, float time, float sign)
{
    int count = clip->info.scalar_count;
    if (count > work->poser->scalar_count) count = work->poser->scalar_count;
    sampler from = sampler_at(clip, mari_clip_at_time(clip, time));
    for (size_t index = 0; (int)index * lanes < count; index++) {
        mari_clip_band band = bands_of(clip, MARI_PART_SCALAR)[index / blocks_per_band];
        if (!has_block(band.moved, index)) continue;
        mari_lanes value = decode(&from, find_row(&from, band.first_row, index), 0);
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

/* Turning a time into an address stalls the vector unit, so it is done for a few jobs at once. */
static void find_places(mari_clip_place places[early_layers], const workspace *work,
                        const mari_pose_job *job)
{
    for (int at = 0; at < job->layer_count && at < early_layers; at++) {
        const mari_layer *layer = &job->layers[at];
        if (layer->clip) places[at] = clip_source(work, layer->clip, layer->time).place;
    }
}

static void run_job(workspace *work, const mari_pose_job *job)
{
    const mari_poser *poser = work->poser;
    if (job->scalars && poser->scalar_count) blend_scalars(work, job);
    if (!job->local && !job->model) return;
    blend_joints(work, job);
    if (poser->kept_count < poser->joint_count) rest_dropped_joints(work);
    fetch_output(&work->output, work->output.size);
    if (job->local) write_locals(job->local, work);
    if (job->model) write_matrices(join_walkers(work, job->model, job->placement), work);
}

void MARI_KERNEL(mari_pose_jobs)(const mari_poser *poser, const mari_pose_job *jobs, int count,
                                 float *scratch)
{
    workspace work = divide_scratch(poser, scratch);
    mari_clip_place places[abreast][early_layers];
    int crowd = count;
    for (; count > 0; count -= abreast, jobs += abreast) {
        int here = count < abreast ? count : abreast;
        for (int who = 0; who < here; who++) find_places(places[who], &work, &jobs[who]);
        for (int who = 0; who < here; who++) {
            work.layers = jobs[who].layers;
            work.places = places[who];
            work.output = begin_output(jobs[who].model, poser->joint_count, crowd);
            run_job(&work, &jobs[who]);
        }
        if (work.waiting.count) walk_waiting(&work);
        if (count <= abreast) break;
    }
}

void MARI_KERNEL(mari_pose_models)(mari_mat34 *model, const mari_poser *poser,
                                   const mari_transform *local, int count, float *scratch)
{
    workspace work = divide_scratch(poser, scratch);
    int joints = poser->joint_count;
    for (int at = 0; at < count; at++, model += joints, local += joints) {
        mari_lanes *matrices = join_walkers(&work, model, NULL);
        cold_output output = begin_output(model, joints, count);
        for (int index = 0; index < poser->block_count; index++) {
            fetch_output(&output, lanes * sizeof *model);
            block pose = block_from_transforms(local + index * lanes, joints - index * lanes);
            block_to_matrices(matrices + index * MARI_MATRIX_FLOATS * MARI_ABREAST, pose.rotation,
                              pose.translation, pose.scale);
        }
        if (work.waiting.count < abreast && at + 1 < count) continue;
        walk_chains(&work.waiting, poser, work.slots, (const float *)work.matrices, 0,
                    poser->chain_count);
        work.waiting.count = 0;
    }
}
