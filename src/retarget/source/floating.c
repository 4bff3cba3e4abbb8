#include "retarget/source/floating.h"

/* In leg lengths and the source's own seconds. A body this high is off the floor. It floats if it
 * stays so for longer than a running stride's flight, and its pelvis falls with less than this
 * acceleration: a quarter of an adult's gravity, which allows for the slow jumps of cartoons. */
static const float min_air = 0.06f, longest_stride_flight = 0.3f, least_gravity = 2.9f;

/* Whether the pelvis flies through the frames from `first` to `last` as a thrown body does. */
static bool is_jump(const mari_source *source, int first, int last)
{
    const mari_performance *performance = &source->performance;
    float seconds = (float)(last - first) * source->seconds_per_frame, arch = 0.0f;
    if (seconds < longest_stride_flight) return last - first < performance->frame_count - 1;
    float from = mari_pelvis(performance->poses[first].at).y,
          to = mari_pelvis(performance->poses[last].at).y;
    for (int frame = first; frame <= last; frame++) {
        float chord = mari_lerp(from, to, (float)(frame - first) / (float)(last - first));
        arch = mari_max(arch, mari_pelvis(performance->poses[frame].at).y - chord);
    }
    return arch / performance->figure.leg_length > least_gravity * seconds * seconds / 8.0f;
}

int mari_floor_find_floating(float *heights, const mari_source *source,
                             const mari_contacts *contacts)
{
    int count = source->performance.frame_count, floating = 0;
    float leg = source->performance.figure.leg_length;
    for (int frame = 0; frame < count; frame++) {
        heights[frame] = INFINITY;
        for (int support = 0; support < MARI_SUPPORT_COUNT; support++)
            heights[frame] = mari_min(heights[frame], contacts->of[support][frame].clearance);
        if (heights[frame] < min_air * leg) heights[frame] = 0.0f;
    }
    for (int first = 0, end = 1; first < count; first = end++) {
        if (heights[first] == 0.0f) continue;
        while (end < count && heights[end] > 0.0f) end++;
        if (is_jump(source, first, end - 1)) {
            for (int frame = first; frame < end; frame++) heights[frame] = 0.0f;
        } else {
            floating += end - first;
        }
    }
    return floating;
}
