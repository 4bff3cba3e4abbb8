/* The inside of a clip: keys packed so that a whole band of joints decodes in a few instructions.
 *
 * A frame is a run of 32-bit words. Each moving channel owns a field in one of them, just as wide
 * as its range needs, at the same place in every frame. A row says where one channel of 16 tracks
 * lies, so decoding is a permutation, a mask, a conversion and a multiply-add:
 *
 *     value = offset + scale * (float)(frame[starts[channel][0] + word] & mask)
 *
 * `scale` undoes the field's place in its word, so nothing is shifted. Rotations decode to their
 * full value, and everything else to its distance from rest. */
#ifndef MARI_ANIM_CLIP_CLIP_H
#define MARI_ANIM_CLIP_CLIP_H

#include "anim/clip/keys.h"
#include <marionette/clip.h>
#include <string.h>

typedef struct mari_clip_row {
    int32_t mask[MARI_BAND];
    /* A scale has only three bits of mantissa, so its lowest byte is free to name the word. */
    int32_t scale_and_word[MARI_BAND];
    float offset[MARI_BAND];
} mari_clip_row;

enum { MARI_WORD_BITS = 0xff };

static inline int mari_row_word(const mari_clip_row *row, int lane)
{
    return row->scale_and_word[lane] & MARI_WORD_BITS;
}

static inline float mari_row_scale(const mari_clip_row *row, int lane)
{
    int32_t bits = row->scale_and_word[lane] & ~MARI_WORD_BITS;
    float scale = 0.0f;
    memcpy(&scale, &bits, sizeof scale);
    return scale;
}

typedef struct mari_clip_band {
    uint16_t moved;   /* a bit for each track that leaves rest; with none, the band has no rows */
    uint16_t varying; /* those of them that change with time; the others equal their offsets */
    uint32_t first_row;

    /* For each channel's row. Each half of a row has its words among the eight from its own start,
     * for processors that permute only eight. The second start equals the first, or is 8 more. */
    int32_t starts[4][2];
} mari_clip_band;

struct mari_clip {
    const mari_clip_row *rows;
    const mari_clip_band *bands;
    const int32_t *frames; /* may be read for 8 words before and 16 after */
    int frame_words;
    float last_position; /* the number of the last frame */
    bool scales;         /* whether any scale leaves rest */
    mari_track_map map;
    mari_clip_info info;

    const mari_skeleton *skeleton;
    mari_skeleton *own_skeleton; /* the same, or NULL when it is borrowed */
    mari_allocator allocator;
    void *block;
};

/* Two neighbouring frames, and how far a time lies from the first to the second. */
typedef struct mari_clip_place {
    const int32_t *before, *after;
    float fraction;
} mari_clip_place;

/* Takes the name, the rate, looping, events and figures from `info`. Events must be in order. */
mari_clip *mari_clip_pack(const mari_clip_keys *keys, const mari_clip_info *info,
                          const mari_allocator *allocator, mari_error *error);

/* The keys that were packed. False when the arena refuses. */
bool mari_clip_unpack(mari_clip_keys *keys, mari_arena *arena, const mari_clip *clip);

/* `position` counts frames, and is clamped. */
static inline mari_clip_place mari_clip_at_position(const mari_clip *clip, float position)
{
    position = position > 0.0f ? position : 0.0f;
    position = position < clip->last_position ? position : clip->last_position;
    ptrdiff_t frame = (ptrdiff_t)position;
    const int32_t *before = clip->frames + frame * clip->frame_words;
    const int32_t *after = position < clip->last_position ? before + clip->frame_words : before;
    return (mari_clip_place){before, after, position - (float)frame};
}

static inline mari_clip_place mari_clip_at_time(const mari_clip *clip, float time)
{
    if ((time < 0.0f || time > clip->info.duration) && clip->info.loops) {
        double duration = clip->info.duration;
        time = (float)(time - floor(time / duration) * duration);
    }
    return mari_clip_at_position(clip, time * clip->info.frame_rate);
}

/* One track, as the rows hold it. False, with nothing written, when it is at rest. */
bool mari_clip_decode(float channels[4], const mari_clip *clip, mari_clip_place place,
                      mari_part part, int index);

/* The rotation is left as interpolation made it, a little short between frames. */
mari_transform mari_clip_joint(const mari_clip *clip, mari_clip_place place, int joint);
float mari_clip_scalar(const mari_clip *clip, mari_clip_place place, int index);

/* Every joint, with unit rotations. */
void mari_clip_pose(mari_transform *local, const mari_clip *clip, mari_clip_place place);

/* Sets the size and checksum in the header of the .mclip that fills `bytes`. */
void mari_clip_seal(uint8_t *bytes, size_t size);

#endif
