/* From a spoken line to the weights of VRM's five vowels. */
#ifndef MARI_SPEECH_LIPS_H
#define MARI_SPEECH_LIPS_H

#include "support/sound.h"
#include <marionette/curve.h>

enum { MARI_VOWEL_COUNT = 5 };

/* The expressions "aa", "ih", "ou", "ee" and "oh". */
extern const char *const mari_vowel_names[MARI_VOWEL_COUNT];

/* Makes a curve in `arena` of a weight for each vowel. The weights sum to at most 1, and are 0 in
 * silence and at both ends. Its first and last keys lie a little outside the sound's own time. */
bool mari_lips_follow(mari_curve *lips, mari_arena *arena, const mari_sound *sound,
                      mari_error *error);

#endif
