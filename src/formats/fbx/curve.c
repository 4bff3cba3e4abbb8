#include "formats/fbx/curve.h"

static double bezier(double second, double third, double last, double s)
{
    double r = 1.0 - s;
    return s * (3.0 * r * (r * second + s * third) + s * s * last);
}

/* With weights of at most 1, time rises along the Bezier, so bisection finds its parameter. */
static double parameter_at(double share, double weight_out, double weight_in)
{
    double low = 0.0, step = 1.0;
    for (int i = 0; i < 36; i++) {
        step /= 2.0;
        if (bezier(weight_out, 1.0 - weight_in, 1.0, low + step) <= share) low += step;
    }
    return low;
}

/* `time` lies from `key` to just before the next. */
static double span_at(const fbx_key *key, double time)
{
    const fbx_key *next = key + 1;
    if (key->flags & FBX_KEY_STEPPED) {
        double jump = key->flags & FBX_KEY_STEPS_AT_ONCE
                          ? key->time + 1.5 * fbx_step_seconds(key->time)
                          : next->time - 1.5 * fbx_step_seconds(next->time);
        return time > jump ? next->value : key->value;
    }
    double seconds = next->time - key->time, s = (time - key->time) / seconds;
    double rise = (double)next->value - key->value;
    if (!(key->flags & FBX_KEY_CUBIC)) return key->value + rise * s;
    if (key->flags & (FBX_KEY_WEIGHTED_OUT | FBX_KEY_WEIGHTED_NEXT_IN)) {
        s = parameter_at(s, key->weight_out, next->weight_in);
    }
    return key->value + bezier(seconds * key->weight_out * key->slope_out,
                               rise - seconds * next->weight_in * next->slope_in, rise, s);
}

/* Sampling mostly stays in a span or moves to the next, so those are tried first. */
static double inside_at(fbx_curve *curve, double time)
{
    const fbx_key *keys = curve->keys;
    int low = curve->last_span, high = curve->key_count - 1;
    if (time >= keys[high].time) return keys[high].value;
    if (!(time >= keys[0].time)) return keys[0].value;
    if (time < keys[low].time) {
        high = low;
        low = time >= keys[low - 1].time ? low - 1 : 0;
    } else {
        low += time >= keys[low + 1].time;
        if (time < keys[low + 1].time) high = low + 1;
    }
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        bool passed = keys[middle].time <= time;
        low = passed ? middle : low;
        high = passed ? high : middle;
    }
    curve->last_span = low;
    return span_at(&keys[low], time);
}

static bool repeats(fbx_outside outside)
{
    return outside.rule != 'C' && outside.rule != 'K';
}

double mari_fbx_curve_at(fbx_curve *curve, double time)
{
    const fbx_key *first = curve->keys, *last = first + curve->key_count - 1;
    bool early = time < first->time;
    double period = last->time - first->time;
    fbx_outside outside = early ? curve->before : curve->after;
    if ((!early && time <= last->time) || outside.rule == 'C' || period <= 0) {
        return inside_at(curve, time);
    }
    if (!repeats(outside)) {
        return early ? first->value + first->slope_out * (time - first->time)
                     : last->value + last->slope_in * (time - last->time);
    }
    double phase = fmin(fmax((time - first->time) / period, -outside.cycles), outside.cycles + 1);
    double cycle = fmin(floor(phase), outside.cycles), share = phase - cycle;
    if (outside.rule == 'M' && fmod(cycle, 2.0) != 0) share = 1.0 - share;
    double gain = outside.rule == 'A' ? cycle * ((double)last->value - first->value) : 0.0;
    return inside_at(curve, first->time + share * period) + gain;
}

static void add_break(fbx_breaks *breaks, double time)
{
    if (!(time >= breaks->from && time <= breaks->to) || breaks->count > breaks->most) return;
    double *times = mari_arena_grow(breaks->arena, breaks->times, breaks->count, &breaks->capacity,
                                    sizeof time);
    if (!times) return;
    breaks->times = times;
    times[breaks->count++] = time;
}

/* Brackets a jump that lies just before `time`, or just after it. */
static void add_jump(fbx_breaks *breaks, double time, bool after)
{
    double step = after ? fbx_step_seconds(time) : -fbx_step_seconds(time);
    add_break(breaks, time + step);
    add_break(breaks, time + 2.0 * step);
}

/* Adds the keys as they fall in a repetition. There, rounding can put a jump on either side. */
static void add_cycle(fbx_breaks *breaks, const fbx_curve *curve, double cycle, bool mirrored)
{
    const fbx_key *first = curve->keys, *last = first + curve->key_count - 1;
    double shift = cycle * (last->time - first->time);
    for (const fbx_key *key = first; key <= last; key++) {
        double time = (mirrored ? first->time + last->time - key->time : key->time) + shift;
        uint32_t arriving = key > first ? key[-1].flags : 0;
        bool before = (arriving & FBX_KEY_STEPPED) || (key > first && key[-1].time == key->time);
        bool after = (key->flags & FBX_KEY_STEPPED) && (key->flags & FBX_KEY_STEPS_AT_ONCE);
        if (cycle != 0) before = after = before || after || key == first || key == last;
        if (before) add_jump(breaks, time, false);
        add_break(breaks, time);
        if (after) add_jump(breaks, time, true);
    }
}

/* The three curves of a property are usually keyed together. */
static bool same_breaks(const fbx_curve *a, const fbx_curve *b)
{
    bool same = a->key_count == b->key_count && !repeats(b->before) && !repeats(b->after);
    for (int i = 0; same && i < b->key_count; i++) {
        same = a->keys[i].time == b->keys[i].time && !(b->keys[i].flags & FBX_KEY_STEPPED);
    }
    return same;
}

void mari_fbx_curve_breaks(fbx_breaks *breaks, const fbx_curve *curve)
{
    double start = curve->keys[0].time, period = curve->keys[curve->key_count - 1].time - start;
    if (breaks->latest && same_breaks(breaks->latest, curve)) return;
    breaks->latest = curve;
    add_cycle(breaks, curve, 0, false);
    if (period <= 0) return;
    double earliest = fmax(floor((breaks->from - start) / period),
                           repeats(curve->before) ? -curve->before.cycles : 0);
    double latest =
        fmin(floor((breaks->to - start) / period), repeats(curve->after) ? curve->after.cycles : 0);
    for (int i = 0; i <= latest - earliest && i <= breaks->most && breaks->count <= breaks->most;
         i++) {
        double cycle = earliest + i;
        bool mirrors = (cycle < 0 ? curve->before : curve->after).rule == 'M';
        if (cycle != 0) add_cycle(breaks, curve, cycle, mirrors && fmod(cycle, 2.0) != 0);
    }
}
