#include "formats/fbx/fit.h"

#include "base/sort.h"

typedef struct sample {
    double time;
    float value[4];
} sample;

typedef struct fbx_fitted_key {
    float time;
    float slope_in[4], value[4], slope_out[4];
} fitted_key;

/* The slopes at both ends of a span, for a parameter that runs from 0 to 1. */
typedef struct span_slopes {
    float start[4], end[4];
} span_slopes;

/* Where a span is checked. None mirrors another or a sample, or errors could cancel there. A span
 * no longer than a frame is smooth enough for the first alone. */
static const float probes[] = {0.42f, 0.09f, 0.61f, 0.89f};
static const double frame_seconds = 1.0 / 23.0;

/* Rounding in a float, and in the steps that led to it, as a share of its size. */
static const float float_noise = 1e-6f;

static float dot(const float a[4], const float b[4])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/* Of a rotation's two quaternions, gives the one nearer to `near`. */
static sample sample_at(fbx_fitter *fitter, double time, const sample *near)
{
    mari_vec4 v = mari_fbx_pose_at(fitter->pose, fitter->joint, fitter->channel, time);
    sample s = {time, {v.x, v.y, v.z, v.w}};
    if (near && fitter->channel == FBX_ROTATION && dot(s.value, near->value) < 0.0f) {
        for (int i = 0; i < 4; i++) s.value[i] = -s.value[i];
    }
    return s;
}

static sample sample_between(fbx_fitter *fitter, const sample *a, const sample *b, float share)
{
    return sample_at(fitter, a->time + (b->time - a->time) * share, a);
}

/* Of the cubic through the ends and the samples a quarter of the way in from each. */
static span_slopes slopes_through(fbx_fitter *fitter, const sample *a, const sample *b)
{
    sample early = sample_between(fitter, a, b, 0.25f), late = sample_between(fitter, a, b, 0.75f);
    span_slopes slopes;
    for (int i = 0; i < 4; i++) {
        float p = early.value[i] - a->value[i], q = late.value[i] - a->value[i];
        float rise = b->value[i] - a->value[i];
        slopes.start[i] = 8.0f * p - 8.0f / 3.0f * q + rise;
        slopes.end[i] = 8.0f * (rise - q) - 8.0f / 3.0f * (rise - p) + rise;
    }
    return slopes;
}

static bool fits(fbx_fitter *fitter, const sample *a, const sample *b, const span_slopes *slopes)
{
    int probe_count = b->time - a->time > frame_seconds ? MARI_COUNT_OF(probes) : 1;
    float allowed = fitter->tolerance + float_noise * sqrtf(dot(a->value, a->value));
    for (int probe = 0; probe < probe_count; probe++) {
        float t = probes[probe], u = 1.0f - t, miss[4];
        sample truth = sample_between(fitter, a, b, t);
        for (int i = 0; i < 4; i++) {
            miss[i] = a->value[i] - truth.value[i] +
                      (b->value[i] - a->value[i]) * t * t * (3.0f - 2.0f * t) +
                      t * u * (u * slopes->start[i] - t * slopes->end[i]);
        }
        if (dot(miss, miss) > allowed * allowed) return false;
    }
    return true;
}

static bool holds_still(const fitted_key *from, const fitted_key *to)
{
    for (int i = 0; i < 4; i++) {
        if (from->value[i] != to->value[i] || from->slope_out[i] != 0 || to->slope_in[i] != 0) {
            return false;
        }
    }
    return true;
}

/* Ends a span at `end`. One that holds still joins the one before it, if that does too. */
static bool add_key(fbx_fitter *fitter, const sample *end, const span_slopes *slopes,
                    double seconds)
{
    fitted_key *keys = mari_arena_grow(fitter->breaks.arena, fitter->keys, fitter->key_count,
                                       &fitter->key_capacity, sizeof *keys);
    if (!keys) return false;
    fitter->keys = keys;
    fitted_key *key = &keys[fitter->key_count];
    *key = (fitted_key){.time = (float)(end->time - fitter->zero)};
    memcpy(key->value, end->value, sizeof key->value);
    for (int i = 0; slopes && i < 4; i++) {
        key[-1].slope_out[i] = slopes->start[i] / (float)seconds;
        key->slope_in[i] = slopes->end[i] / (float)seconds;
    }
    bool joins =
        fitter->key_count >= 2 && holds_still(key - 1, key) && holds_still(key - 2, key - 1);
    if (joins || (fitter->key_count > 0 && key->time <= key[-1].time)) {
        key[-1].time = key->time;
        memcpy(key[-1].value, key->value, sizeof key->value);
    } else {
        fitter->key_count++;
    }
    return true;
}

/* Moves `at` on to `time`. The recursion ends where floats can no longer tell the halves apart. */
static bool fit_span(fbx_fitter *fitter, sample *at, double time)
{
    if (fitter->pose->work > fitter->most_work) return false;
    sample start = *at, end = sample_at(fitter, time, at);
    double seconds = time - start.time;
    bool is_step = seconds <= 2.0 * fbx_step_seconds(time);
    span_slopes slopes = is_step ? (span_slopes){0} : slopes_through(fitter, &start, &end);
    if (is_step || fits(fitter, &start, &end, &slopes)) {
        *at = end;
        return add_key(fitter, &end, &slopes, seconds);
    }
    return fit_span(fitter, at, start.time + seconds / 2.0) && fit_span(fitter, at, time);
}

static int compare_times(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static bool fit_keys(fbx_fitter *fitter)
{
    fbx_breaks *breaks = &fitter->breaks;
    breaks->count = fitter->key_count = 0;
    breaks->latest = NULL;
    mari_fbx_pose_breaks(breaks, fitter->pose, fitter->joint, fitter->channel);
    if (breaks->count > breaks->most || fitter->pose->work > fitter->most_work) return false;
    sample at = sample_at(fitter, breaks->from, NULL);
    if (!add_key(fitter, &at, NULL, 0.0)) return false;
    if (!breaks->latest) return true;
    mari_sort(breaks->times, (size_t)breaks->count, sizeof(double), compare_times);
    for (int i = 0; i <= breaks->count; i++) {
        double time = i < breaks->count ? breaks->times[i] : breaks->to;
        if (time > at.time && !fit_span(fitter, &at, time)) return false;
    }
    if (fitter->key_count == 2 && holds_still(fitter->keys, fitter->keys + 1))
        fitter->key_count = 1;
    return true;
}

static bool store_keys(mari_curve *curve, const fbx_fitter *fitter, mari_arena *arena,
                       mari_error *error)
{
    int count = fitter->key_count, width = fitter->channel == FBX_ROTATION ? 4 : 3;
    float *times = MARI_NEW(arena, float, count);
    float *values = mari_arena_alloc(arena, (size_t)count, 3 * (size_t)width * sizeof *values);
    if (!times || !values) return mari_arena_fail(arena, error);
    *curve = (mari_curve){.interpolation = MARI_INTERPOLATION_CUBIC,
                          .width = width,
                          .key_count = count,
                          .times = times,
                          .values = values};
    for (int k = 0; k < count; k++, values += 3 * width) {
        const fitted_key *key = &fitter->keys[k];
        times[k] = key->time;
        for (int i = 0; i < width; i++) {
            values[i] = key->slope_in[i];
            values[width + i] = key->value[i];
            values[2 * width + i] = key->slope_out[i];
        }
        float size = dot(key->slope_in, key->slope_in) + dot(key->value, key->value) +
                     dot(key->slope_out, key->slope_out);
        if (!isfinite(size)) {
            return mari_fail(
                error, MARI_ERROR_CORRUPT,
                "its curves have values that are too large to use; export the file again");
        }
    }
    if (count == 1)
        *curve = (mari_curve){.interpolation = MARI_INTERPOLATION_LINEAR,
                              .width = width,
                              .key_count = 1,
                              .times = times,
                              .values = curve->values + width};
    return true;
}

bool mari_fbx_fit(mari_curve *curve, fbx_fitter *fitter, mari_arena *arena, mari_error *error)
{
    bool fitted = fit_keys(fitter);
    if (!mari_arena_check(fitter->breaks.arena, error)) return false;
    if (fitted) return store_keys(curve, fitter, arena, error);
    return mari_fail(error, MARI_ERROR_LIMIT,
                     "its curves need far more keys than the file holds; bake the animation to "
                     "frames when you export it");
}
