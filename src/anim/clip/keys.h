/* A clip as whole numbers: what compression decides, a file stores and a clip packs.
 *
 * A track is one joint's rotation, translation or scale, or one scalar. Each of its channels is
 * `rest + key * step`. Tracks are numbered in bands of 16, the widest set of lanes, with unused
 * ones at the end of each kind: all rotations, then translations, scales, scalars and travel. */
#ifndef MARI_ANIM_CLIP_KEYS_H
#define MARI_ANIM_CLIP_KEYS_H

#include "anim/skeleton.h"

enum {
    MARI_BAND = 16,
    MARI_MOST_KEY = (1 << 23) - 1, /* so that any difference of two keys is exact in a float */
    MARI_STEP_CODES = 640,
    MARI_TRAVEL_TRACKS = 7, /* scalars: a translation, then a rotation less the identity */
    MARI_CLIP_MOST_JOINTS = 1 << 16,
    MARI_CLIP_MOST_SCALARS = 1 << 16,
    MARI_CLIP_MOST_FRAMES = 1 << 20,
    MARI_CLIP_MOST_EVENTS = 1 << 16,
    MARI_CLIP_MOST_NAME_BYTES = 1023,
    MARI_CLIP_MOST_KEYS = 1 << 27
};

typedef enum mari_part {
    MARI_PART_ROTATION,
    MARI_PART_TRANSLATION,
    MARI_PART_SCALE,
    MARI_PART_SCALAR,
    MARI_PART_TRAVEL,
    MARI_PART_COUNT
} mari_part;

typedef struct mari_track_map {
    int count[MARI_PART_COUNT];
    int first_band[MARI_PART_COUNT + 1];
} mari_track_map;

typedef struct mari_key_track {
    int frame_count; /* 0 at rest, 1 when held, and otherwise the clip's */
    int step_code;
    int32_t *keys; /* `keys[frame * width + channel]` */
} mari_key_track;

typedef struct mari_clip_keys {
    const mari_skeleton *skeleton;
    int frame_count;
    mari_track_map map;
    mari_key_track *tracks;
} mari_clip_keys;

/* Every track starts at rest. False when the arena refuses. */
bool mari_clip_keys_begin(mari_clip_keys *keys, mari_arena *arena, const mari_skeleton *skeleton,
                          int frame_count, int scalar_count, bool travels);

static inline int mari_band_count(int track_count)
{
    return (track_count + MARI_BAND - 1) / MARI_BAND;
}

static inline int mari_part_width(mari_part part)
{
    return part == MARI_PART_ROTATION ? 4 : part <= MARI_PART_SCALE ? 3 : 1;
}

static inline mari_key_track *mari_clip_track(const mari_clip_keys *keys, mari_part part, int index)
{
    return &keys->tracks[keys->map.first_band[part] * MARI_BAND + index];
}

/* Eight steps to the octave, each with three bits of mantissa. */
float mari_step_size(int code);

/* The code of the largest step that is not above `size`, or else the least. */
int mari_step_code(double size);

/* The channels of one part of a transform. */
void mari_part_channels(float channels[4], mari_transform transform, mari_part part);

/* What a track's keys count from: the rest pose, or 0 for a scalar. Only rotations are padded to
 * the end of their band, with the identity. */
void mari_track_rest(float rest[4], const mari_skeleton *skeleton, mari_part part, int index);

/* A rotation has unit length, so three of its keys all but give the fourth. The pivot is the
 * channel that was largest in `previous`, where that guess is at its best. */
int mari_rotation_pivot(const int32_t previous[4], const float rest[4], float step);
int32_t mari_rotation_guess(const int32_t keys[4], const int32_t previous[4], int pivot,
                            const float rest[4], float step);

#endif
