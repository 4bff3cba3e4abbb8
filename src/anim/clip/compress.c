/* Choosing each track's step, so that the clip is small and no joint strays past the tolerance.
 *
 * A track's bits grow with the logarithm of 1 / step, and its rounding reaches each joint below it
 * through a lever. Give every joint a price for its squared error, and the cheapest step is
 * 1 / sqrt(sum of price * lever^2). Prices then rise where the measured error is too high and fall
 * where there is room. Only a clip that has been measured whole is ever returned.
 *
 * Nothing here calls a function whose last bit could differ between C libraries. */
#include "anim/clip/meter.h"
#include "anim/clip/quantise.h"

#include "anim/events.h"
#include "base/number.h"
#include "math/geometry.h"

/* Leaves room for the rounding of the fused arithmetic in live playback. */
static const float tolerance_share = 0.98f;

/* Travel adds up over loops, so it is held closer than a pose. */
static const double travel_step_share = 0.25, travel_rotation_step = 0x1p-19;

enum {
    most_rounds = 64,
    most_tries = 24,
    least_tries = 6,
    try_budget = 1 << 21 /* joints times frames, over all tries */
};

/* Sums over a joint and all below it, with d the distance along the bones plus the shell. */
typedef struct burden {
    double price, price_d, price_d2;
} burden;

typedef struct compressor {
    mari_arena arena;
    const mari_clip_desc *desc;
    mari_clip_options options;
    mari_clip_info info;
    mari_clip_keys keys;
    mari_source_track *sources; /* in the order of the keys' tracks */
    mari_clip_meter meter;
    double *prices;
    burden *burdens;
    float *errors;
} compressor;

mari_clip_options mari_clip_defaults(void)
{
    return (mari_clip_options){.tolerance = 1e-4f, .shell = 0.03f, .scalar_tolerance = 1e-3f};
}

static bool is_positive(float value)
{
    return value > 0.0f && isfinite(value);
}

static bool check_sizes(const mari_clip_desc *desc, mari_error *error)
{
    int joints = desc->skeleton->joint_count;
    if (desc->frame_count < 1 || desc->scalar_count < 0 || desc->event_count < 0 ||
        !is_positive(desc->frame_rate) || !isfinite((float)desc->frame_count / desc->frame_rate)) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "a clip needs at least one frame, and a frame rate above 0");
    }
    int64_t channels = (int64_t)joints * 10 + desc->scalar_count + MARI_TRAVEL_TRACKS;
    if (joints > MARI_CLIP_MOST_JOINTS || desc->scalar_count > MARI_CLIP_MOST_SCALARS ||
        desc->frame_count > MARI_CLIP_MOST_FRAMES || desc->event_count > MARI_CLIP_MOST_EVENTS ||
        channels * desc->frame_count > MARI_CLIP_MOST_KEYS) {
        return mari_fail(error, MARI_ERROR_LIMIT,
                         "%d frames of %d joints and %d scalars, with %d events, are too many for "
                         "one clip; split it, or lower its frame rate",
                         desc->frame_count, joints, desc->scalar_count, desc->event_count);
    }
    return true;
}

static bool frame_is_finite(const mari_clip_desc *desc, int frame)
{
    int joints = desc->skeleton->joint_count;
    for (int joint = 0; joint < joints; joint++) {
        if (!mari_transform_is_finite(desc->locals[frame * joints + joint])) return false;
    }
    for (int index = 0; index < desc->scalar_count; index++) {
        if (!isfinite(desc->scalars[frame * desc->scalar_count + index])) return false;
    }
    return !desc->travel || mari_transform_is_finite(desc->travel[frame]);
}

static bool check_desc(const mari_clip_desc *desc, const mari_clip_options *options,
                       mari_error *error)
{
    if (!is_positive(options->tolerance) || !is_positive(options->shell) ||
        !is_positive(options->scalar_tolerance)) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the tolerances and the shell distance must be above 0");
    }
    if (!check_sizes(desc, error)) return false;
    for (int frame = 0; frame < desc->frame_count; frame++) {
        if (frame_is_finite(desc, frame)) continue;
        return mari_fail(error, MARI_ERROR_INVALID, "frame %d has a number that is not finite",
                         frame);
    }
    /* The slack forgives a time that was rounded another way than the duration. */
    float latest = ((float)(desc->frame_count - 1) + 0.01f) / desc->frame_rate * 1.000001f;
    for (int index = 0; index < desc->event_count; index++) {
        const mari_event *event = &desc->events[index];
        if (event->name && event->time >= 0.0f && event->time <= latest) continue;
        return mari_fail(error, MARI_ERROR_INVALID,
                         "event %d has no name, or a time outside the clip", index);
    }
    return true;
}

static mari_source_track *source_of(const compressor *work, mari_part part, int index)
{
    return &work->sources[work->keys.map.first_band[part] * MARI_BAND + index];
}

static bool begin_work(compressor *work)
{
    const mari_clip_desc *desc = work->desc;
    mari_arena *arena = &work->arena;
    int joints = desc->skeleton->joint_count;
    mari_event *events = mari_events_sorted_copy(arena, desc->events, desc->event_count,
                                                 (float)(desc->frame_count - 1) / desc->frame_rate);
    work->info = (mari_clip_info){.name = desc->name ? desc->name : "",
                                  .frame_rate = desc->frame_rate,
                                  .loops = desc->loops,
                                  .event_count = desc->event_count,
                                  .events = events,
                                  .tolerance = work->options.tolerance};
    work->prices = MARI_NEW(arena, double, joints);
    work->burdens = MARI_NEW(arena, burden, joints);
    work->errors = MARI_NEW(arena, float, joints);
    mari_clip_meter_begin(&work->meter, arena, desc, work->options.shell);
    mari_clip_keys_begin(&work->keys, arena, desc->skeleton, desc->frame_count, desc->scalar_count,
                         desc->travel != NULL);
    work->sources =
        MARI_NEW(arena, mari_source_track, work->keys.map.first_band[MARI_PART_COUNT] * MARI_BAND);
    for (mari_part part = 0; part < MARI_PART_COUNT; part++) {
        for (int index = 0; arena->failure == MARI_OK && index < work->keys.map.count[part];
             index++) {
            mari_source_track_gather(source_of(work, part, index),
                                     mari_clip_track(&work->keys, part, index), arena, desc, part,
                                     index);
        }
    }
    return arena->failure == MARI_OK;
}

static void round_track(compressor *work, mari_part part, int index, double step)
{
    mari_source_track_round(mari_clip_track(&work->keys, part, index), source_of(work, part, index),
                            step);
}

/* A power of two, so that weights of 0, 1/2 and 1 come back exactly. */
static double power_of_two_below(double size)
{
    int exponent = 0;
    frexp(size, &exponent);
    return ldexp(0.5, exponent);
}

static bool round_scalars(compressor *work, mari_error *error)
{
    double step = power_of_two_below(work->options.scalar_tolerance * 1.5);
    for (int index = 0; index < work->desc->scalar_count; index++) {
        if (source_of(work, MARI_PART_SCALAR, index)->reach > step * MARI_MOST_KEY / 8) {
            return mari_fail(error, MARI_ERROR_LIMIT,
                             "scalar %d is too large for its tolerance; raise the tolerance",
                             index);
        }
        round_track(work, MARI_PART_SCALAR, index, step);
    }
    for (int index = 0; index < work->keys.map.count[MARI_PART_TRAVEL]; index++) {
        round_track(work, MARI_PART_TRAVEL, index,
                    index < 3 ? work->options.tolerance * travel_step_share : travel_rotation_step);
    }
    return true;
}

static void sum_burdens(compressor *work)
{
    const mari_skeleton *skeleton = work->desc->skeleton;
    double shell = work->options.shell;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        double price = work->prices[joint];
        work->burdens[joint] = (burden){price, price * shell, price * shell * shell};
    }
    for (int joint = skeleton->joint_count - 1; joint >= 0; joint--) {
        if (skeleton->parents[joint] == MARI_NONE) continue;
        burden own = work->burdens[joint], *above = &work->burdens[skeleton->parents[joint]];
        double length = work->meter.extents[joint].length;
        above->price += own.price;
        above->price_d += own.price_d + own.price * length;
        above->price_d2 += own.price_d2 + length * (2.0 * own.price_d + own.price * length);
    }
}

static void round_joints(compressor *work)
{
    const mari_skeleton *skeleton = work->desc->skeleton;
    const mari_joint_extent *extents = work->meter.extents;
    sum_burdens(work);
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        int parent = skeleton->parents[joint];
        /* Under a parent scaled to nothing, keep what another layer may bring back into view. */
        bool measured = parent != MARI_NONE && extents[parent].model_scale > 0.0f;
        double metres_per_unit = measured ? extents[parent].model_scale : 1.0;
        double own_scale = extents[joint].least_local_scale;
        double shift = work->options.tolerance / sqrt(work->burdens[joint].price);
        double angle = work->options.tolerance / sqrt(work->burdens[joint].price_d2);
        /* A quaternion's channels move by half the angle. */
        round_track(work, MARI_PART_ROTATION, joint, fmin(0.6 * angle, 0.125));
        round_track(work, MARI_PART_TRANSLATION, joint, shift / metres_per_unit);
        round_track(work, MARI_PART_SCALE, joint, angle * (own_scale > 0.0 ? own_scale : 1.0));
    }
}

/* While `exploring`, prices move both ways and aim a little low, since each try draws new rounding
 * errors. Afterwards they only rise, so the search ends. */
static void adjust_prices(compressor *work, float aim, bool exploring)
{
    for (int joint = 0; joint < work->desc->skeleton->joint_count; joint++) {
        double ratio = mari_clamp(work->errors[joint] / aim, 0.5f, 4.0f);
        double factor = ratio * ratio;
        if (exploring) {
            factor *= 1.2;
        } else {
            factor = ratio > 1.0 ? factor * 1.3 : 1.0;
        }
        work->prices[joint] = fmin(fmax(work->prices[joint] * factor, 1e-2), 1e30);
    }
}

/* The sum of the moving channels' step codes, negated, follows the bits that they take. */
static int64_t estimate_cost(const compressor *work)
{
    int64_t cost = 0;
    for (int track = 0; track < work->keys.map.first_band[MARI_PART_SCALAR] * MARI_BAND; track++) {
        const mari_source_track *source = &work->sources[track];
        const mari_key_track *keys = &work->keys.tracks[track];
        for (int channel = 0; keys->frame_count > 1 && channel < source->width; channel++) {
            int range = mari_step_code(source->most[channel] - source->least[channel]);
            cost += mari_max_int(range - keys->step_code + 8, 0);
        }
    }
    return cost;
}

static void fail_tolerance(const compressor *work, mari_error *error)
{
    int worst = 0;
    for (int joint = 1; joint < work->desc->skeleton->joint_count; joint++) {
        if (work->errors[joint] > work->errors[worst]) worst = joint;
    }
    mari_error_set(error, MARI_ERROR_LIMIT,
                   "the motion is so large that rounding moves joint %d \"%s\" by %s mm; raise the "
                   "tolerance above that, check the units, or remove the travel",
                   worst, work->desc->skeleton->names[worst],
                   mari_number_fixed(mari_min(work->errors[worst], 1e9f) * 1e3, 3).text);
}

static mari_clip *search_steps(compressor *work, mari_error *error)
{
    int joints = work->desc->skeleton->joint_count;
    int tries = mari_clamp_int(try_budget / (joints * work->desc->frame_count + 1), least_tries,
                               most_tries);
    float aim = work->options.tolerance * tolerance_share;
    for (int joint = 0; joint < joints; joint++) work->prices[joint] = 1.0;
    mari_clip *best = NULL;
    int64_t best_cost = INT64_MAX;
    for (int round = 0; round < (best ? tries : most_rounds); round++) {
        round_joints(work);
        mari_clip *clip = mari_clip_pack(&work->keys, &work->info, &work->options.allocator, error);
        if (!clip) {
            mari_clip_destroy(best);
            return NULL;
        }
        clip->info.error = mari_clip_meter_read(work->errors, &work->meter, clip);
        bool holds = clip->info.error <= aim;
        int64_t cost = estimate_cost(work);
        bool better = holds && cost < best_cost;
        mari_clip_destroy(better ? best : clip);
        best = better ? clip : best;
        best_cost = better ? cost : best_cost;
        adjust_prices(work, aim, holds || round < tries / 2);
    }
    if (!best) fail_tolerance(work, error);
    return best;
}

mari_clip *mari_clip_create(const mari_clip_desc *desc, const mari_clip_options *options,
                            mari_error *error)
{
    compressor work = {.desc = desc, .options = options ? *options : mari_clip_defaults()};
    if (!check_desc(desc, &work.options, error)) return NULL;
    work.arena = mari_arena_begin(&work.options.allocator, SIZE_MAX);
    mari_clip *clip = NULL;
    if (!begin_work(&work)) {
        mari_arena_explain(&work.arena, error);
    } else if (round_scalars(&work, error)) {
        clip = search_steps(&work, error);
    }
    mari_arena_release(&work.arena);
    return clip;
}
