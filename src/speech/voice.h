/* Measuring a voice, moment by moment: how loud it is, its pitch, and its first two formants. */
#ifndef MARI_SPEECH_VOICE_H
#define MARI_SPEECH_VOICE_H

#include "support/sound.h"

enum { MARI_VOICE_RATE = 100 }; /* moments a second */

typedef struct mari_voice_moment {
    float decibels;    /* of the band that vowels fill, against full scale */
    float voicing;     /* near 1 for a sung tone, and near 0 for a hiss */
    float pitch;       /* Hz */
    float formants[2]; /* Hz */
} mari_voice_moment;

typedef struct mari_voice {
    int count;
    mari_voice_moment *moments; /* each is centred on its number over MARI_VOICE_RATE, in seconds */
    float tract_scale;          /* of this speaker's formants, beside an adult man's */
} mari_voice;

/* False when the arena refuses. */
bool mari_voice_measure(mari_voice *voice, mari_arena *arena, const mari_sound *sound);

#endif
