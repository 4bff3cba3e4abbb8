/* Rounding one track to keys. */
#ifndef MARI_ANIM_CLIP_QUANTISE_H
#define MARI_ANIM_CLIP_QUANTISE_H

#include "anim/clip/keys.h"
#include <marionette/clip.h>

/* A track before rounding. */
typedef struct mari_source_track {
    int width, frame_count;
    float rest[4];
    float *values; /* `values[frame * width + channel]`; rotations never change hemisphere */
    float least[4], most[4];
    float reach; /* the furthest that any channel gets from rest */
} mari_source_track;

/* Gathers a track, and gives `keys` the room for it. False when the arena refuses. */
bool mari_source_track_gather(mari_source_track *source, mari_key_track *keys, mari_arena *arena,
                              const mari_clip_desc *desc, mari_part part, int index);

/* Uses a step of about `step`, or the finest that the keys' range allows. */
void mari_source_track_round(mari_key_track *keys, const mari_source_track *source, double step);

#endif
