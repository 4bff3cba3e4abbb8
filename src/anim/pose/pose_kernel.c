/* Sampling and blending with a joint in each lane, and the order in which jobs are then walked to
 * model space. reference.c says what the results must be.
 *
 * Each layer is added to a running sum in scratch. Translations and scales are summed as their
 * distance from rest, so the many that never leave it cost nothing. */
#include "anim/pose/even_layers.h"
#include "anim/pose/scalars.h"

/* Weights that miss 1 by rounding alone leave nothing of what lies below them. */
static const float whole_weight = 0.999999f;

static const mari_mat34 identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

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
        store_quats(&sum->rotation, quats_with_length(sum->rotation, left));
        store_vectors(&sum->translation, mari_lanes3_scale(sum->translation, left));
        if (work->scales) store_vectors(&sum->scale, mari_lanes3_scale(sum->scale, left));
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
    while (!mari_layer_counts(first)) first++;
    float factor = total > 1.0f ? 1.0f / total : 1.0f;
    for (const mari_layer *layer = first; layer < end; opens = false) {
        bool counts = mari_layer_counts(layer);
        layer = counts ? add_even_layers(work, layer, end, factor, opens) : layer + 1;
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
        quats turn = mari_lanes4_quat_mul(from, source_rotation(work, &value, index));
        turn = quats_with_length(turn, times_sign(weight, turn.w));
        turn.w += 1.0f - weight;
        store_quats(&work->sum[index].rotation,
                    mari_lanes4_quat_mul(work->sum[index].rotation, turn));
    }
    add_vectors(work, &value, (weighting){work->weights, 1});
    add_vectors(work, &base, (weighting){work->totals, 1});
}

INLINED bool is_plain(const mari_layer *layer)
{
    return layer->clip && !layer->clip->scales && !layer->mask && mari_layer_counts(layer);
}

/* A short cut for the usual job: one clip or two, which leave nothing of the rest pose. */
INLINED bool blend_plain_clips(workspace *work, const mari_pose_job *job)
{
    int count = job->layer_count;
    if (count != 1 && count != 2) return false;
    const mari_layer *first = job->layers, *last = first + count - 1;
    float total = count == 2 ? first->weight + last->weight : first->weight;
    if (!is_plain(first) || !is_plain(last) || first->blend == MARI_BLEND_ADDITIVE ||
        last->blend != MARI_BLEND_WEIGHTED || total < whole_weight) {
        return false;
    }
    float factor = total > 1.0f ? 1.0f / total : 1.0f;
    even_layer pair[2] = {{first->clip, work->places, first->weight * factor},
                          {last->clip, work->places + 1, last->weight * factor}};
    fetch_output(&work->output, work->output.size / 2);
    (count == 2 ? open_with_two : open_with_one)(work, pair);
    return true;
}

APART void blend_layers(workspace *work, const mari_pose_job *job)
{
    bool started = false;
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

APART void rest_dropped_joints(const workspace *work, bool whole_blocks_too)
{
    const mari_poser *poser = work->poser;
    for (int index = 0; index < poser->block_count; index++) {
        uint32_t kept = poser->kept_bands[index / blocks_per_band];
        if (!has_block(~kept, (size_t)index)) continue;
        if (!whole_blocks_too && !has_block(kept, (size_t)index)) continue;
        mari_int_lanes keep = load_ints(poser->kept + index * lanes);
        mari_lanes *channels = (mari_lanes *)&work->sum[index];
        const mari_lanes *rest = (const mari_lanes *)&work->rest[index];
        UNROLLED
        for (int channel = 0; channel < MARI_POSE_CHANNELS; channel++) {
            mari_lanes resting = channel < 4 ? rest[channel] : (mari_lanes){0};
            channels[channel] = mari_lanes_select(keep, channels[channel], resting);
        }
    }
}

INLINED void write_local_block(mari_transform *local, const block *sum, const block *rest,
                               bool scales, int count)
{
    block_to_transforms(local, count, load_quats(&sum->rotation),
                        mari_lanes3_add(rest->translation, sum->translation),
                        scales ? mari_lanes3_add(rest->scale, sum->scale)
                               : load_vectors(&rest->scale));
}

APART void write_locals(mari_transform *local, const workspace *work)
{
    const block *sum = work->sum, *rest = work->rest;
    bool scales = work->scales;
    int left = work->poser->joint_count;
    for (; left >= lanes; left -= lanes, local += lanes) {
        write_local_block(local, sum++, rest++, scales, lanes);
    }
    if (left > 0) write_local_block(local, sum, rest, scales, left);
}

/* Returns where the character's first block of local matrices goes. */
static mari_lanes *join_walkers(workspace *work, mari_mat34 *model, const mari_mat34 *placement)
{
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
    if (kept == end) return;
    /* Each block starts the next one's division, which is slow. */
    mari_lanes next_quotient = quats_quotient(sums[*kept].rotation);
    for (; kept < end; kept++) {
        size_t index = (unsigned)*kept;
        const block *sum = &sums[index], *rest = &rests[index];
        mari_lanes quotient = next_quotient;
        if (kept + 1 < end) next_quotient = quats_quotient(sums[kept[1]].rotation);
        axes made = axes_of(sum->rotation, quotient,
                            scales ? mari_lanes3_add(rest->scale, sum->scale) : rest->scale);
        block_to_matrices(matrices + index * MARI_MATRIX_FLOATS * MARI_ABREAST, made,
                          mari_lanes3_add(rest->translation, sum->translation));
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

/* Turning a time into an address stalls the vector unit, so it is done for a few jobs at once. */
static void find_places(mari_clip_place places[early_layers], const workspace *work,
                        const mari_pose_job *job)
{
    for (int at = 0; at < job->layer_count && at < early_layers; at++) {
        const mari_layer *layer = &job->layers[at];
        if (layer->clip) places[at] = clip_source(work, layer->clip, layer->time).place;
    }
}

/* Does all of a job but its model matrices, for which it leaves the sum. */
INLINED void run_job(workspace *work, const mari_pose_job *job, const mari_clip_place *places)
{
    const mari_poser *poser = work->poser;
    work->layers = job->layers;
    work->places = places;
    if (job->scalars && poser->scalar_count) blend_scalars(work, job);
    if (!job->local && !job->model) return;
    work->scales = false;
    if (!blend_plain_clips(work, job)) blend_layers(work, job);
    if (work->sum == work->unused) work->unused += poser->block_count;
    if (poser->kept_count < poser->joint_count) rest_dropped_joints(work, job->local != NULL);
    fetch_output(&work->output, work->output.size);
    if (job->local) write_locals(job->local, work);
}

INLINED void run_abreast(workspace *work, const mari_pose_job *jobs, int count, int crowd)
{
    mari_clip_place places[abreast][early_layers];
    for (int who = 0; who < count; who++) find_places(places[who], work, &jobs[who]);
    work->sum = work->sums;
    for (int who = 0; who < count; who++) {
        const mari_pose_job *job = &jobs[who];
        work->output = begin_output(job->model, work->poser->joint_count, crowd);
        run_job(work, job, places[who]);
        if (job->model) write_matrices(join_walkers(work, job->model, job->placement), work);
    }
    if (work->waiting.count) walk_waiting(work);
}

/* Walks the team whose sums are ready. `scaled` says which of the sums have scales. */
static void walk_sums(team *all, workspace *work, const bool scaled[lanes])
{
    const mari_poser *poser = work->poser;
    size_t blocks = (size_t)poser->block_count;
    bool scales = false;
    for (int who = 0; who < lanes; who++) scales |= scaled[who];
    for (size_t who = 0; scales && who < lanes; who++) {
        if (!scaled[who]) clear_scales(work->sums + who * blocks, poser);
    }
    for (size_t first = 0; first < (size_t)poser->joint_count; first += MARI_BAND) {
        size_t count = count_in_band(poser, first), index = first / lanes;
        uint32_t shifted = work->shifted[first / MARI_BAND];
        take_sums(all, work->sums + index, blocks * lanes * MARI_POSE_CHANNELS, work->rest + index,
                  count, shifted, scales);
        walk_band(all, poser, first, count, shifted, scales);
    }
}

APART void run_team(workspace *work, const mari_pose_job *jobs)
{
    team all;
    mari_clip_place places[lanes][early_layers];
    const float *placements[lanes];
    bool scaled[lanes];
    for (int who = 0; who < lanes; who++) find_places(places[who], work, &jobs[who]);
    work->sum = work->sums;
    work->output = (cold_output){0};
    for (int who = 0; who < lanes; who++, work->sum += work->poser->block_count) {
        const mari_pose_job *job = &jobs[who];
        fetch_first_joints(job->model, work->poser->joint_count);
        run_job(work, job, places[who]);
        scaled[who] = work->scales;
        all.models[who] = (float *)job->model;
        placements[who] = (const float *)(job->placement ? job->placement : &identity);
    }
    place_team(&all, work->matrices, placements);
    walk_sums(&all, work, scaled);
}

INLINED bool fills_team(const mari_poser *poser, int count)
{
    return has_teams && count >= lanes && poser->joint_count > 0;
}

INLINED bool team_wants_models(const mari_pose_job *jobs)
{
    for (int who = 0; who < lanes; who++) {
        if (!jobs[who].model) return false;
    }
    return true;
}

void MARI_KERNEL(mari_pose_jobs)(const mari_poser *poser, const mari_pose_job *jobs, int count,
                                 float *scratch)
{
    workspace work;
    divide_scratch(&work, poser, scratch);
    for (int band = 0; band < poser->band_count; band++) work.shifted[band] = 0;
    /* A lower level of detail takes the other walk, which has the rest matrices. */
    bool all_kept = poser->kept_count == poser->joint_count;
    for (int left = count, here = 0; left > 0; left -= here, jobs += here) {
        if (fills_team(poser, left) && all_kept && team_wants_models(jobs)) {
            here = lanes;
            run_team(&work, jobs);
        } else {
            here = left < abreast ? left : abreast;
            run_abreast(&work, jobs, here, count);
        }
    }
}

APART void team_to_model(mari_mat34 *model, const workspace *work, const mari_transform *local)
{
    const mari_poser *poser = work->poser;
    size_t joints = (size_t)poser->joint_count;
    team all;
    const float *placements[lanes];
    for (int who = 0; who < lanes; who++, model += joints) {
        fetch_first_joints(model, poser->joint_count);
        all.models[who] = (float *)model;
        placements[who] = (const float *)&identity;
    }
    place_team(&all, work->matrices, placements);
    for (size_t first = 0; first < joints; first += MARI_BAND) {
        size_t count = count_in_band(poser, first);
        take_transforms(&all, local + first, joints, count);
        walk_band(&all, poser, first, count, UINT32_MAX, true);
    }
}

INLINED void transforms_to_matrices(mari_lanes *matrices, const mari_transform *local, int index,
                                    int count)
{
    block pose = block_from_transforms(local + index * lanes, count);
    block_to_matrices(matrices + index * MARI_MATRIX_FLOATS * MARI_ABREAST,
                      axes_of(pose.rotation, quats_quotient(pose.rotation), pose.scale),
                      pose.translation);
}

void MARI_KERNEL(mari_pose_models)(mari_mat34 *model, const mari_poser *poser,
                                   const mari_transform *local, int count, float *scratch)
{
    workspace work;
    divide_scratch(&work, poser, scratch);
    int joints = poser->joint_count, at = 0;
    for (; fills_team(poser, count - at); at += lanes) {
        team_to_model(model, &work, local);
        model += lanes * joints;
        local += lanes * joints;
    }
    for (; at < count; at++, model += joints, local += joints) {
        mari_lanes *matrices = join_walkers(&work, model, NULL);
        cold_output output = begin_output(model, joints, count);
        for (int index = 0; index < joints / lanes; index++) {
            fetch_output(&output, lanes * sizeof *model);
            transforms_to_matrices(matrices, local, index, lanes);
        }
        if (joints % lanes) transforms_to_matrices(matrices, local, joints / lanes, joints % lanes);
        if (work.waiting.count < abreast && at + 1 < count) continue;
        walk_chains(&work.waiting, poser, work.slots, (const float *)work.matrices, 0,
                    poser->chain_count);
        work.waiting.count = 0;
    }
}
