/* Travel and events between two times, across any number of loops. */
#include "anim/clip/clip.h"

#include "math/geometry.h"

#include <limits.h>

/* Far past any real time, and small enough that a count of events fits 64 bits. */
static const double most_cycles = 0x1p40;

/* A time as whole loops, and what is left over. */
typedef struct moment {
    int64_t cycle;
    double time;
} moment;

static bool repeats(const mari_clip *clip)
{
    return clip->info.loops && clip->info.duration > 0.0f;
}

static moment find_moment(const mari_clip *clip, double time)
{
    if (!repeats(clip)) return (moment){0, time};
    double cycle = floor(time / clip->info.duration);
    if (!(fabs(cycle) < most_cycles)) return (moment){0, 0.0};
    return (moment){(int64_t)cycle, time - cycle * clip->info.duration};
}

static mari_transform travel_at(const mari_clip *clip, double position)
{
    mari_clip_place place = mari_clip_at_position(clip, (float)position);
    float c[MARI_TRAVEL_TRACKS + 3] = {0};
    for (int track = 0; track < MARI_TRAVEL_TRACKS; track++) {
        mari_clip_decode(&c[track], clip, place, MARI_PART_TRAVEL, track);
    }
    mari_transform travel = mari_transform_identity();
    travel.translation = mari_vec3_make(c[0], c[1], c[2]);
    travel.rotation = mari_quat_normalize(mari_quat_make(c[3], c[4], c[5], c[6] + 1.0f));
    return travel;
}

static mari_transform then(mari_transform first, mari_transform second)
{
    mari_transform both = mari_transform_mul(first, second);
    both.rotation = mari_quat_normalize(both.rotation);
    return both;
}

mari_transform mari_clip_travel(const mari_clip *clip, double from, double to)
{
    if (!clip->info.travels || !isfinite(to - from)) return mari_transform_identity();
    moment start = find_moment(clip, from), end = find_moment(clip, to);
    double rate = clip->info.frame_rate;
    mari_transform travel = mari_transform_inverse(travel_at(clip, start.time * rate));
    if (end.cycle != start.cycle) {
        mari_transform cycle = travel_at(clip, clip->info.frame_count - 1);
        if (end.cycle < start.cycle) cycle = mari_transform_inverse(cycle);
        int64_t left = end.cycle - start.cycle;
        for (left = left < 0 ? -left : left; left > 0; left /= 2) {
            if (left % 2) travel = then(travel, cycle);
            cycle = then(cycle, cycle);
        }
    }
    return then(travel, travel_at(clip, end.time * rate));
}

/* Numbers the events of all loops in order, and gives the number of the first one that lies ahead
 * of `time` in the forward direction. An event at `time` itself has not been met yet, so it lies
 * ahead when playing forwards and behind when playing backwards. */
static int64_t next_event(const mari_clip *clip, double time, bool backwards)
{
    const mari_clip_info *info = &clip->info;
    if (!repeats(clip)) {
        if (!backwards && time >= info->duration && time > 0.0) return info->event_count;
        if (backwards && time <= 0.0 && time < info->duration) return 0;
    }
    moment at = find_moment(clip, time);
    int low = 0, high = info->event_count;
    while (low < high) {
        int middle = (low + high) / 2;
        double when = info->events[middle].time;
        if (when < at.time || (backwards && when == at.time)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return at.cycle * info->event_count + low;
}

int mari_clip_events(const mari_event **events, int capacity, const mari_clip *clip, double from,
                     double to)
{
    int per_cycle = clip->info.event_count;
    if (per_cycle == 0 || !isfinite(from) || !isfinite(to)) return 0;
    bool backwards = to < from;
    int64_t first = next_event(clip, from, backwards), last = next_event(clip, to, backwards);
    int64_t count = backwards ? first - last : last - first;
    for (int met = 0; met < capacity && met < count; met++) {
        int64_t number = backwards ? first - 1 - met : first + met;
        events[met] = &clip->info.events[(number % per_cycle + per_cycle) % per_cycle];
    }
    return count < 0 ? 0 : count > INT_MAX ? INT_MAX : (int)count;
}
