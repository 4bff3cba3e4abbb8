/* Sound in memory: WAV in. */
#ifndef MARI_SUPPORT_SOUND_H
#define MARI_SUPPORT_SOUND_H

#include "base/arena.h"

/* One channel, from -1 to 1. */
typedef struct mari_sound {
    float rate; /* samples a second */
    int count;
    float *samples;
} mari_sound;

bool mari_sound_recognise(mari_bytes file);

/* Takes any rate and sample type, and mixes the channels. */
bool mari_sound_decode(mari_sound *sound, mari_arena *arena, mari_bytes file, mari_error *error);

#endif
