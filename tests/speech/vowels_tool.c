/* Prints, for a WAV file, the vowels that the mouth holds in turn and the time at which it opens.
 */
#include "speech/lips.h"
#include "support/file.h"
#include <stdio.h>

int main(int count, char **words)
{
    static const float open = 0.15f, held = 0.4f;
    enum { least_keys = 5 }; /* a shorter shape is on its way to another */
    mari_error error = {.message = "usage: vowels FILE.wav"};
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_buffer file = {0};
    mari_sound sound;
    mari_curve lips;
    bool done = count == 2 && mari_file_read(&file, words[1], SIZE_MAX, &error) &&
                mari_sound_decode(&sound, &arena, (mari_bytes){file.data, file.size}, &error) &&
                mari_lips_follow(&lips, &arena, &sound, &error);
    int shown = MARI_NONE, last = MARI_NONE, run = 0, opens = MARI_NONE;
    for (int key = 0; done && key < lips.key_count; key++) {
        const float *weights = lips.values + key * MARI_VOWEL_COUNT;
        int widest = 0;
        float sum = 0.0f;
        for (int vowel = 0; vowel < MARI_VOWEL_COUNT; vowel++) {
            sum += weights[vowel];
            if (weights[vowel] > weights[widest]) widest = vowel;
        }
        if (opens == MARI_NONE && sum > open) opens = (int)(1000.0f * lips.times[key]);
        if (weights[widest] < held) widest = MARI_NONE;
        run = widest == last ? run + 1 : 1;
        last = widest;
        if (widest == MARI_NONE || widest == shown || run < least_keys) continue;
        printf("%s ", mari_vowel_names[shown = widest]);
    }
    if (done) printf("%d\n", opens);
    if (!done) fprintf(stderr, "%s\n", error.message);
    mari_buffer_release(&file);
    mari_arena_release(&arena);
    return !done;
}
