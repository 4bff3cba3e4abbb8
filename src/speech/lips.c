#include "speech/lips.h"

#include "math/elementary.h"
#include "math/geometry.h"
#include "math/statistics.h"
#include "speech/voice.h"

enum { AA, IH, OU, EE, OH };

const char *const mari_vowel_names[MARI_VOWEL_COUNT] = {"aa", "ih", "ou", "ee", "oh"};

/* The first two formants of vowels in an adult man's voice, in Hz, each with the shape of the mouth
 * that is nearest. They cover the vowel chart, and so any language. */
static const struct {
    int vowel;
    float formants[2];
} vowel_chart[] = {
    {AA, {750, 1200}}, {AA, {720, 1550}}, /* as in "father" and "cat" */
    {IH, {280, 2250}},                    /* "see" */
    {OU, {310, 800}},  {OU, {330, 1300}}, /* "too", and the unrounded one of Japanese and Korean */
    {EE, {440, 2000}}, {EE, {540, 1800}}, /* "day" and "bed" */
    {OH, {460, 830}},  {OH, {550, 920}},  /* "go" and "law" */
};

/* A vowel's share falls as a Gaussian of this width in the logarithm of the formants. */
static const float vowel_width = 0.13f;

/* The mouth is shut this many decibels below the line's loud moments, and open at the second. It
 * also stays shut within the third of the room's noise, and for any sound below the fourth. */
static const float shut_decibels = 32.0f, open_decibels = 6.0f, noise_margin = 5.0f,
                   silent_decibels = -70.0f;

/* A hiss or a whisper opens the mouth this far, beside a voiced sound that is as loud. */
static const float unvoiced_opening = 0.45f;

/* Gaussians' deviations, in moments, by which the opening and the shape of the mouth are smoothed.
 * The first is short, so that the mouth opens on time. */
static const float opening_smoothing = 2.0f, shape_smoothing = 3.0f;
enum { opening_reach = 5, shape_reach = 10 };

/* On its way from one vowel to the next, a voice sounds others that the lips never form. A moment
 * counts half when its formants move by this much of their logarithm in two moments. */
static const float glide_change = 0.06f;

typedef struct speaker {
    float loud, shut; /* decibels */
} speaker;

static bool know_speaker(speaker *who, mari_arena *arena, const mari_voice *voice)
{
    int count = voice->count;
    const mari_voice_moment *moments = voice->moments;
    float *values = MARI_NEW(arena, float, count);
    if (!values) return false;
    for (int i = 0; i < count; i++) values[i] = moments[i].decibels;
    float noise = mari_percentile(values, count, 0.05f),
          peak = mari_percentile(values, count, 1.0f);
    int heard = 0;
    for (int i = 0; i < count; i++) {
        if (moments[i].decibels >= peak - shut_decibels) values[heard++] = moments[i].decibels;
    }
    who->loud = mari_percentile(values, heard, 0.9f);
    /* A line with no pause has no moment of plain noise. */
    float over_noise = mari_min(noise + noise_margin, who->loud - 0.5f * shut_decibels);
    who->shut = mari_max(mari_max(who->loud - shut_decibels, over_noise), silent_decibels);
    return true;
}

static float find_opening(const mari_voice_moment *moment, const speaker *who)
{
    float open = mari_max(who->loud - open_decibels, who->shut + open_decibels);
    return mari_smoothstep(who->shut, open, moment->decibels) *
           mari_lerp(unvoiced_opening, 1.0f, mari_smoothstep(0.3f, 0.6f, moment->voicing));
}

static float find_steadiness(const mari_voice *voice, int index)
{
    const float *before = voice->moments[mari_max_int(index - 1, 0)].formants,
                *after = voice->moments[mari_min_int(index + 1, voice->count - 1)].formants;
    float change = mari_hypotf(mari_logf(after[0] / before[0]), mari_logf(after[1] / before[1])) /
                   glide_change;
    return 1.0f / (1.0f + change * change);
}

/* `weights` receives each vowel's share. */
static void find_shape(float *weights, const mari_voice_moment *moment, float tract_scale)
{
    float distances[MARI_VOWEL_COUNT], nearest = INFINITY, sum = 0.0f;
    for (int vowel = 0; vowel < MARI_VOWEL_COUNT; vowel++) distances[vowel] = INFINITY;
    for (int i = 0; i < MARI_COUNT_OF(vowel_chart); i++) {
        float squared = 0.0f, *distance = &distances[vowel_chart[i].vowel];
        for (int k = 0; k < 2; k++) {
            float apart =
                mari_logf(moment->formants[k] / (vowel_chart[i].formants[k] * tract_scale));
            squared += apart * apart;
        }
        *distance = mari_min(*distance, squared);
        nearest = mari_min(nearest, squared);
    }
    for (int vowel = 0; vowel < MARI_VOWEL_COUNT; vowel++) {
        weights[vowel] =
            mari_expf((nearest - distances[vowel]) / (2.0f * vowel_width * vowel_width));
        sum += weights[vowel];
    }
    for (int vowel = 0; vowel < MARI_VOWEL_COUNT; vowel++) weights[vowel] /= sum;
}

static float bell(int apart, float deviation)
{
    return mari_expf(-0.5f * (float)(apart * apart) / (deviation * deviation));
}

/* `keys` has the five weights of each moment, and `openings` one number; both start `shape_reach`
 * before the first moment and end as long after the last. */
static void spread_moment(float *keys, float *openings, const mari_voice *voice, int index,
                          const speaker *who)
{
    float weights[MARI_VOWEL_COUNT], opening = find_opening(&voice->moments[index], who),
                                     total = 0.0f;
    if (opening <= 0.0f) return;
    find_shape(weights, &voice->moments[index], voice->tract_scale);
    float trust = opening * find_steadiness(voice, index);
    for (int k = -shape_reach; k <= shape_reach; k++) {
        float *key = keys + (size_t)(index + shape_reach + k) * MARI_VOWEL_COUNT;
        for (int vowel = 0; vowel < MARI_VOWEL_COUNT; vowel++)
            key[vowel] += weights[vowel] * trust * bell(k, shape_smoothing);
    }
    for (int k = -opening_reach; k <= opening_reach; k++) total += bell(k, opening_smoothing);
    for (int k = -opening_reach; k <= opening_reach; k++)
        openings[index + shape_reach + k] += opening * bell(k, opening_smoothing) / total;
}

bool mari_lips_follow(mari_curve *lips, mari_arena *arena, const mari_sound *sound,
                      mari_error *error)
{
    mari_voice voice;
    speaker who;
    if (!mari_voice_measure(&voice, arena, sound) || !know_speaker(&who, arena, &voice))
        return mari_arena_fail(arena, error);
    int key_count = voice.count + 2 * shape_reach;
    float *times = MARI_NEW(arena, float, key_count), *openings = MARI_NEW(arena, float, key_count);
    float *keys = mari_arena_alloc(arena, (size_t)key_count, MARI_VOWEL_COUNT * sizeof *keys);
    if (!times || !openings || !keys) return mari_arena_fail(arena, error);
    for (int i = 0; i < voice.count; i++) spread_moment(keys, openings, &voice, i, &who);
    for (int i = 0; i < key_count; i++) {
        float *key = keys + (size_t)i * MARI_VOWEL_COUNT, sum = 0.0f;
        for (int vowel = 0; vowel < MARI_VOWEL_COUNT; vowel++) sum += key[vowel];
        for (int vowel = 0; sum > 0.0f && vowel < MARI_VOWEL_COUNT; vowel++)
            key[vowel] = key[vowel] / sum * openings[i];
        times[i] = (float)(i - shape_reach) / MARI_VOICE_RATE;
    }
    *lips = (mari_curve){.interpolation = MARI_INTERPOLATION_LINEAR,
                         .width = MARI_VOWEL_COUNT,
                         .key_count = key_count,
                         .times = times,
                         .values = keys};
    return true;
}
