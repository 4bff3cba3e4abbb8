#include "anim/clip/quantise.h"

#include "math/geometry.h"

/* A float near 1 resolves no more. */
static const double finest_rotation_step = 0x1.2p-23;

/* In steps. A channel that strays less than this from rest, or from its middle, is held there. */
static const double rest_reach = 0.25, held_reach = 0.4;

/* A held track is stored once, so it can afford to leave the tolerance to those that move. */
static const double held_step = 0.125;

/* In steps: a rotation's fourth key is the free guess unless that misses by more. */
static const double most_guess_miss = 1.25;

/* From the first frame, so that a loop's last frame is its whole cycle. */
static float travel_channel(const mari_clip_desc *desc, int frame, int index, mari_quat *previous)
{
    mari_transform first = desc->travel[0], now = desc->travel[frame];
    first.scale = now.scale = mari_transform_identity().scale;
    first.rotation = mari_quat_normalize(first.rotation);
    now = mari_transform_mul(mari_transform_inverse(first), now);
    mari_quat q = *previous = mari_quat_nearest(mari_quat_normalize(now.rotation), *previous);
    mari_vec3 t = now.translation;
    float channels[MARI_TRAVEL_TRACKS] = {t.x, t.y, t.z, q.x, q.y, q.z, q.w - 1.0f};
    return frame ? channels[index] : 0.0f;
}

static void gather_values(mari_source_track *source, const mari_clip_desc *desc, mari_part part,
                          int index)
{
    const float *rest = source->rest;
    mari_quat previous = part == MARI_PART_ROTATION
                             ? (mari_quat){rest[0], rest[1], rest[2], rest[3]}
                             : mari_quat_identity();
    for (ptrdiff_t frame = 0; frame < desc->frame_count; frame++) {
        float channels[4] = {0};
        if (part == MARI_PART_TRAVEL) {
            channels[0] = travel_channel(desc, (int)frame, index, &previous);
        } else if (part == MARI_PART_SCALAR) {
            channels[0] = desc->scalars[frame * desc->scalar_count + index];
        } else {
            mari_transform local = desc->locals[frame * desc->skeleton->joint_count + index];
            if (part == MARI_PART_ROTATION) {
                previous = local.rotation = mari_quat_nearest(local.rotation, previous);
            }
            mari_part_channels(channels, local, part);
        }
        for (int channel = 0; channel < source->width; channel++) {
            source->values[frame * source->width + channel] = channels[channel];
        }
    }
}

bool mari_source_track_gather(mari_source_track *source, mari_key_track *keys, mari_arena *arena,
                              const mari_clip_desc *desc, mari_part part, int index)
{
    int width = mari_part_width(part), count = width * desc->frame_count;
    *source =
        (mari_source_track){width, desc->frame_count, .values = MARI_NEW(arena, float, count)};
    keys->keys = MARI_NEW(arena, int32_t, count);
    if (!source->values || !keys->keys) return false;
    mari_track_rest(source->rest, desc->skeleton, part, index);
    gather_values(source, desc, part, index);
    for (int channel = 0; channel < width; channel++) {
        float least = source->values[channel], most = least, rest = source->rest[channel];
        for (int at = channel; at < count; at += width) {
            least = mari_min(least, source->values[at]);
            most = mari_max(most, source->values[at]);
        }
        source->least[channel] = least;
        source->most[channel] = most;
        source->reach = mari_max(source->reach, mari_max(most - rest, rest - least));
    }
    return true;
}

static int32_t nearest_key(double steps)
{
    steps = steps > -MARI_MOST_KEY ? steps : -MARI_MOST_KEY;
    steps = steps < MARI_MOST_KEY ? steps : MARI_MOST_KEY;
    return (int32_t)(steps + (MARI_MOST_KEY + 0.5)) - MARI_MOST_KEY;
}

static int usable_step_code(const mari_source_track *source, double step)
{
    int finest = mari_step_code((double)source->reach / MARI_MOST_KEY) + 1;
    if (source->width == 4) finest = mari_max_int(finest, mari_step_code(finest_rotation_step));
    return mari_min_int(mari_max_int(mari_step_code(step), finest), MARI_STEP_CODES - 1);
}

/* Replaces each frame's pivot with the guess that the file makes, so that it costs no bits. */
static void adopt_guesses(mari_key_track *keys, const mari_source_track *source, const bool held[4])
{
    static const int32_t at_rest[4] = {0};
    float step = mari_step_size(keys->step_code);
    for (int frame = 0; frame < keys->frame_count; frame++) {
        int32_t *now = &keys->keys[frame * 4];
        const int32_t *previous = frame ? now - 4 : at_rest;
        int pivot = mari_rotation_pivot(previous, source->rest, step);
        if (held[pivot]) continue;
        int32_t guess = mari_rotation_guess(now, previous, pivot, source->rest, step);
        double wanted = (double)source->values[frame * 4 + pivot] - source->rest[pivot];
        if (fabs(wanted - (double)guess * step) <= most_guess_miss * step) now[pivot] = guess;
    }
}

void mari_source_track_round(mari_key_track *keys, const mari_source_track *source, double step)
{
    keys->frame_count = 0;
    if (source->reach <= rest_reach * step) return;
    bool held[4] = {true, true, true, true}, moves = false;
    for (int channel = 0; channel < source->width; channel++) {
        held[channel] = source->most[channel] - source->least[channel] <= 2.0 * held_reach * step;
        moves = moves || !held[channel];
    }
    keys->frame_count = moves ? source->frame_count : 1;
    keys->step_code = usable_step_code(source, moves ? step : step * held_step);
    double per_step = 1.0 / mari_step_size(keys->step_code);
    for (int channel = 0; channel < source->width; channel++) {
        double middle = 0.5 * ((double)source->least[channel] + source->most[channel]);
        for (int frame = 0; frame < keys->frame_count; frame++) {
            int at = frame * source->width + channel;
            double value = held[channel] ? middle : source->values[at];
            keys->keys[at] = nearest_key((value - source->rest[channel]) * per_step);
        }
    }
    if (source->width == 4) adopt_guesses(keys, source, held);
}
