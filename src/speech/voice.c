/* Formants are found by analysis by synthesis (Bell, Fujisaki, Heinz, Stevens and House, 1961): the
 * spectrum of a vocal tract is tried against the voice's harmonics, over a grid of resonances. That
 * needs no peak for each formant, so it also serves high voices, whose harmonics lie far apart, and
 * back vowels, whose formants merge. */
#include "speech/voice.h"

#include "math/elementary.h"
#include "math/geometry.h"
#include "math/statistics.h"

enum {
    work_rate = 8000, /* samples a second; the first three formants lie below half of it */
    hop = work_rate / MARI_VOICE_RATE,
    window_size = 320,   /* three periods of the lowest voice */
    loudness_size = 160, /* shorter, so that the mouth opens on time */
    spectrum_size = 512,
    bin_count = 232, /* up to 3.6 kHz, where the resampling filter begins to cut */
    shortest_period = 13,
    longest_period = 123, /* 615 to 65 Hz */
    most_harmonics = 60,
    grid_size = 56 /* resonances from `lowest_resonance`, each `grid_ratio` above the last */
};

static const float hertz_a_bin = (float)work_rate / spectrum_size;
static const float lowest_resonance = 230.0f, grid_ratio = 1.052f;

/* The places on that grid that each formant may take: to 1.2 kHz; 0.6 to 3.2; and 2.1 to 3.7. */
static const int first_end = 34, second_start = 19, second_end = 53, third_start = 44;

/* A voice's own spectrum falls by about this many decibels an octave, as heard outside the lips. */
static const float usual_tilt = -6.0f;

/* Voices and microphones differ in their broad shape, so the fit may add any level, and a trend in
 * the frequency and in its square. A trend costs this much for each decibel squared. */
static const float trend_cost = 0.002f;
enum { trend_count = 2 };

/* Higher voices come from shorter vocal tracts. Formants rise with this power of the pitch above a
 * man's, up to a child's. */
static const float man_pitch = 120.0f, tract_power = 0.25f, most_tract_scale = 1.3f;

/* A harmonic this far below the strongest counts for little: it may be noise. */
static const float trusted_decibels = 55.0f;

/* A period is believed over a longer one that correlates no more than this share better. */
static const float octave_share = 0.85f;

/* A low voice can seem to have the pitch of its first formant. No true pitch is this many times the
 * speaker's usual one. */
static const float most_pitch_ratio = 2.2f;

static const float clear_voicing = 0.7f;
static const float unvoiced_pitch = 150.0f, least_voicing = 0.4f, quietest_power = 1e-12f;

typedef struct analyser {
    const float *samples;
    int count;
    int lowest_second; /* the place of the lowest second formant of this speaker */
    float window[window_size], cosines[spectrum_size], sines[spectrum_size];
    /* In decibels: one resonance; and a third formant with all those above it. */
    float resonances[grid_size][bin_count], upper_formants[grid_size][bin_count];
} analyser;

static float decibels(float power)
{
    return 10.0f * mari_log10f(power + quietest_power);
}

/* Through a Hann-windowed sinc, which removes what the lower rate cannot hold. */
static float *resample(int *count, mari_arena *arena, const mari_sound *sound)
{
    enum { lobes = 8, steps_a_lobe = 128 };
    float kernel[lobes * steps_a_lobe + 1];
    for (int i = 0; i < MARI_COUNT_OF(kernel); i++) {
        float x = MARI_PI * (float)i / steps_a_lobe;
        kernel[i] = (i ? mari_sinf(x) / x : 1.0f) * (0.5f + 0.5f * mari_cosf(x / lobes));
    }
    double step = sound->rate / (double)work_rate, width = step > 1.0 ? step : 1.0;
    *count = (int)(sound->count / step) + 1;
    float *out = MARI_NEW(arena, float, *count);
    for (int i = 0; out && i < *count; i++) {
        double centre = i * step, last = floor(centre + lobes * width);
        float sum = 0.0f;
        for (int k = (int)fmax(ceil(centre - lobes * width), 0.0); k <= last && k < sound->count;
             k++)
            sum += sound->samples[k] * kernel[(int)(fabs(k - centre) / width * steps_a_lobe)];
        out[i] = sum / (float)width;
    }
    return out;
}

/* Removes hum, rumble and any steady offset, with a two-fold high pass at about 70 Hz. */
static void remove_rumble(float *samples, int count)
{
    static const float keep = 0.945f;
    for (int pass = 0; pass < 2; pass++) {
        float before = samples[0], out = 0.0f;
        for (int i = 0; i < count; i++) {
            out = keep * (out + samples[i] - before);
            before = samples[i];
            samples[i] = fabsf(out) < quietest_power ? out = 0.0f : out;
        }
    }
}

static float resonance_hertz(int place)
{
    return lowest_resonance * mari_powf(grid_ratio, (float)place);
}

static float resonance_decibels(float centre, float hertz)
{
    float bandwidth = 80.0f + 0.04f * centre, apart = centre * centre - hertz * hertz;
    return decibels(centre * centre * centre * centre /
                    (apart * apart + bandwidth * bandwidth * hertz * hertz));
}

static void prepare(analyser *a)
{
    for (int i = 0; i < window_size; i++)
        a->window[i] = 0.5f - 0.5f * mari_cosf(2.0f * MARI_PI * ((float)i + 0.5f) / window_size);
    for (int i = 0; i < spectrum_size; i++) {
        a->cosines[i] = mari_cosf(2.0f * MARI_PI * (float)i / spectrum_size);
        a->sines[i] = mari_sinf(2.0f * MARI_PI * (float)i / spectrum_size);
    }
    for (int bin = 0; bin < bin_count; bin++) {
        float hertz = (float)bin * hertz_a_bin;
        for (int place = 0; place < grid_size; place++) {
            float centre = resonance_hertz(place);
            a->resonances[place][bin] = resonance_decibels(centre, hertz);
            /* A plain tube's third to seventh resonances stand as 5, 7, 9, 11 and 13. */
            for (int odd = 5; odd <= 13; odd += 2)
                a->upper_formants[place][bin] +=
                    resonance_decibels(centre * (float)odd / 5.0f, hertz);
        }
    }
}

static float sample_at(const analyser *a, int index)
{
    return index >= 0 && index < a->count ? a->samples[index] : 0.0f;
}

/* By the normalised correlation of the frame with itself. */
static void find_pitch(mari_voice_moment *moment, const float *frame, float highest)
{
    float scores[longest_period + 2], best = 0.0f;
    for (int period = shortest_period - 1; period <= longest_period + 1; period++) {
        float both = 0.0f, early = quietest_power, late = quietest_power;
        for (int i = period; i < window_size; i++) {
            both += frame[i] * frame[i - period];
            early += frame[i - period] * frame[i - period];
            late += frame[i] * frame[i];
        }
        scores[period] = both / sqrtf(early * late);
        best = mari_max(best, scores[period]);
    }
    moment->pitch = unvoiced_pitch;
    moment->voicing = 0.0f;
    for (int period = mari_max_int(shortest_period, (int)(work_rate / highest));
         period <= longest_period; period++) {
        float before = scores[period - 1], here = scores[period], after = scores[period + 1];
        if (here < octave_share * best || here <= before || here < after) continue;
        moment->voicing = here;
        float between = 0.5f * (before - after) / (before - 2.0f * here + after);
        if (here >= least_voicing) moment->pitch = work_rate / ((float)period + between);
        return;
    }
}

typedef struct harmonics {
    int count, bins[most_harmonics];
    float levels[most_harmonics], weights[most_harmonics]; /* the weights sum to 1 */
    /* Under those weights, each averages 0 and is at right angles to the other. */
    float trends[trend_count][most_harmonics], trend_squares[trend_count];
} harmonics;

static float weighted_dot(const harmonics *h, const float *a, const float *b)
{
    float sum = 0.0f;
    for (int i = 0; i < h->count; i++) sum += h->weights[i] * a[i] * (b ? b[i] : 1.0f);
    return sum;
}

static void make_trends(harmonics *h)
{
    for (int t = 0; t < trend_count; t++) {
        float *trend = h->trends[t];
        for (int i = 0; i < h->count; i++) {
            float share = (float)h->bins[i] / bin_count;
            trend[i] = t ? share * share : share;
        }
        float mean = weighted_dot(h, trend, NULL);
        float along = t ? weighted_dot(h, trend, h->trends[0]) / h->trend_squares[0] : 0.0f;
        for (int i = 0; i < h->count; i++) trend[i] -= mean + along * h->trends[0][i];
        h->trend_squares[t] = weighted_dot(h, trend, trend);
    }
}

/* The strongest bin within each step of the pitch, with the usual tilt taken out. */
static void find_harmonics(harmonics *h, const analyser *a, const float *frame, float pitch)
{
    float power[bin_count], strongest = -INFINITY, total = 0.0f;
    for (int bin = 0; bin < bin_count; bin++) {
        float real = 0.0f, imaginary = 0.0f;
        for (int i = 0; i < window_size; i++) {
            real += frame[i] * a->window[i] * a->cosines[bin * i % spectrum_size];
            imaginary += frame[i] * a->window[i] * a->sines[bin * i % spectrum_size];
        }
        power[bin] = real * real + imaginary * imaginary;
    }
    *h = (harmonics){0};
    float step = pitch / hertz_a_bin;
    for (int k = 1; ((float)k + 0.5f) * step < bin_count && h->count < most_harmonics; k++) {
        int peak = (int)ceilf(((float)k - 0.5f) * step);
        for (int bin = peak; (float)bin < ((float)k + 0.5f) * step; bin++) {
            if (power[bin] > power[peak]) peak = bin;
        }
        /* The lowest harmonics tell more of the larynx and the microphone than of the vowel. */
        if ((float)peak * hertz_a_bin < 0.8f * lowest_resonance) continue;
        h->bins[h->count] = peak;
        h->levels[h->count] = decibels(power[peak]);
        strongest = mari_max(strongest, h->levels[h->count++]);
    }
    for (int i = 0; i < h->count; i++) {
        float trust = mari_max(1.0f + (h->levels[i] - strongest) / trusted_decibels, 0.05f);
        h->weights[i] = trust * trust;
        h->levels[i] -= usual_tilt * mari_logf((float)h->bins[i]) / mari_logf(2.0f);
        total += h->weights[i];
    }
    for (int i = 0; i < h->count; i++) h->weights[i] /= total;
    make_trends(h);
}

/* What is left of the difference from these resonances, once the best level and trends are taken.
 */
static float misfit(const harmonics *h, const float *first, const float *second, const float *third)
{
    float mean = 0.0f, squares = 0.0f, along[trend_count] = {0};
    for (int i = 0; i < h->count; i++) {
        int bin = h->bins[i];
        float left = h->levels[i] - first[bin] - second[bin] - third[bin];
        float weighted = h->weights[i] * left;
        mean += weighted;
        squares += weighted * left;
        for (int t = 0; t < trend_count; t++) along[t] += weighted * h->trends[t][i];
    }
    squares -= mean * mean;
    for (int t = 0; t < trend_count; t++)
        squares -= along[t] * along[t] / (h->trend_squares[t] + trend_cost);
    return squares;
}

static void find_formants(mari_voice_moment *moment, const analyser *a, const harmonics *h)
{
    enum { least_gap = 3 }; /* places on the grid between two formants */
    float best = INFINITY;
    int chosen[2] = {0, second_start};
    for (int first = 0; first < first_end; first++) {
        for (int second = mari_max_int(a->lowest_second, first + least_gap); second < second_end;
             second++) {
            for (int third = mari_max_int(third_start, second + least_gap); third < grid_size;
                 third += 2) {
                float cost = misfit(h, a->resonances[first], a->resonances[second],
                                    a->upper_formants[third]);
                if (cost >= best) continue;
                best = cost;
                chosen[0] = first;
                chosen[1] = second;
            }
        }
    }
    for (int i = 0; i < 2; i++) moment->formants[i] = resonance_hertz(chosen[i]);
}

static void read_frame(float *frame, const analyser *a, int moment)
{
    for (int i = 0; i < window_size; i++)
        frame[i] = sample_at(a, moment * hop + i - window_size / 2);
}

/* Returns the speaker's usual pitch. `pitches` is scratch for one a moment. */
static float measure_pitches(mari_voice_moment *moments, float *pitches, int count,
                             const analyser *a)
{
    float frame[window_size];
    int voiced = 0;
    for (int i = 0; i < count; i++) {
        read_frame(frame, a, i);
        float power = 0.0f;
        for (int k = (window_size - loudness_size) / 2; k < (window_size + loudness_size) / 2; k++)
            power += frame[k] * frame[k] / loudness_size;
        moments[i].decibels = decibels(power);
        find_pitch(&moments[i], frame, work_rate);
        if (moments[i].voicing > clear_voicing) pitches[voiced++] = moments[i].pitch;
    }
    return voiced ? mari_percentile(pitches, voiced, 0.5f) : unvoiced_pitch;
}

bool mari_voice_measure(mari_voice *voice, mari_arena *arena, const mari_sound *sound)
{
    analyser *a = MARI_NEW(arena, analyser, 1);
    float *samples = a ? resample(&a->count, arena, sound) : NULL;
    if (!samples) return false;
    remove_rumble(samples, a->count);
    a->samples = samples;
    prepare(a);
    int count = a->count / hop + 1;
    mari_voice_moment *moments = MARI_NEW(arena, mari_voice_moment, count);
    float *pitches = MARI_NEW(arena, float, count), frame[window_size];
    if (!moments || !pitches) return false;
    float usual_pitch = measure_pitches(moments, pitches, count, a);
    float scale =
        mari_clamp(mari_powf(usual_pitch / man_pitch, tract_power), 1.0f, most_tract_scale);
    *voice = (mari_voice){count, moments, scale};
    a->lowest_second = second_start + (int)(mari_logf(scale) / mari_logf(grid_ratio) + 0.5f);
    for (int i = 0; i < count; i++) {
        float highest = most_pitch_ratio * usual_pitch;
        read_frame(frame, a, i);
        if (moments[i].pitch > highest) find_pitch(&moments[i], frame, highest);
        harmonics h;
        find_harmonics(&h, a, frame, moments[i].pitch);
        find_formants(&moments[i], a, &h);
    }
    return true;
}
