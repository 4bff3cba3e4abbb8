#include "anim/clip/keys.h"

#include "math/geometry.h"

#include <string.h>

enum { steps_per_octave = 8, least_exponent = -56 };

/* Files are full of numbers such as 1e-20, whose squares are subnormal. Some processors take a
 * hundred times as long over those. */
static const float rotation_noise = 1e-9f;

bool mari_clip_keys_begin(mari_clip_keys *keys, mari_arena *arena, const mari_skeleton *skeleton,
                          int frame_count, int scalar_count, bool travels)
{
    int joints = skeleton->joint_count;
    mari_track_map map = {
        .count = {joints, joints, joints, scalar_count, travels ? MARI_TRAVEL_TRACKS : 0}};
    for (int part = 0; part < MARI_PART_COUNT; part++) {
        map.first_band[part + 1] = map.first_band[part] + mari_band_count(map.count[part]);
    }
    int track_count = map.first_band[MARI_PART_COUNT] * MARI_BAND;
    *keys =
        (mari_clip_keys){skeleton, frame_count, map, MARI_NEW(arena, mari_key_track, track_count)};
    return keys->tracks != NULL;
}

float mari_step_size(int code)
{
    return ldexpf((float)(steps_per_octave + code % steps_per_octave),
                  code / steps_per_octave + least_exponent);
}

int mari_step_code(double size)
{
    if (!(size > mari_step_size(0))) return 0;
    if (size >= mari_step_size(MARI_STEP_CODES - 1)) return MARI_STEP_CODES - 1;
    int exponent = 0;
    int sixteenths = (int)(frexp(size, &exponent) * 16.0);
    return (exponent - 4 - least_exponent) * steps_per_octave + sixteenths - steps_per_octave;
}

void mari_part_channels(float channels[4], mari_transform transform, mari_part part)
{
    if (part == MARI_PART_ROTATION) {
        mari_quat unit = mari_quat_normalize(transform.rotation);
        memcpy(channels, &unit, sizeof unit);
        return;
    }
    memcpy(channels, part == MARI_PART_SCALE ? &transform.scale : &transform.translation,
           sizeof(mari_vec3));
    channels[3] = 0.0f;
}

void mari_track_rest(float rest[4], const mari_skeleton *skeleton, mari_part part, int index)
{
    if (part <= MARI_PART_SCALE && index < skeleton->joint_count) {
        mari_part_channels(rest, skeleton->rest[index], part);
        for (int channel = 0; part == MARI_PART_ROTATION && channel < 4; channel++) {
            if (fabsf(rest[channel]) < rotation_noise) rest[channel] = 0.0f;
        }
        return;
    }
    memset(rest, 0, 4 * sizeof *rest);
    if (part == MARI_PART_ROTATION) rest[3] = 1.0f;
}

int mari_rotation_pivot(const int32_t previous[4], const float rest[4], float step)
{
    int pivot = 0;
    double largest = -1.0;
    for (int channel = 0; channel < 4; channel++) {
        double size = fabs(rest[channel] + (double)previous[channel] * step);
        if (size > largest) {
            largest = size;
            pivot = channel;
        }
    }
    return pivot;
}

int32_t mari_rotation_guess(const int32_t keys[4], const int32_t previous[4], int pivot,
                            const float rest[4], float step)
{
    double left = 1.0;
    for (int channel = 0; channel < 4; channel++) {
        if (channel == pivot) continue;
        double value = rest[channel] + (double)keys[channel] * step;
        left -= value * value;
    }
    double value = left > 0.0 ? sqrt(left) : 0.0;
    if (rest[pivot] + (double)previous[pivot] * step < 0.0) value = -value;
    double key = floor((value - rest[pivot]) / step + 0.5);
    return fabs(key) <= MARI_MOST_KEY ? (int32_t)key : 0;
}
