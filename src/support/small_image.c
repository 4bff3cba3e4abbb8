#include "support/small_image.h"

#include "base/buffer.h"
#include <limits.h>
#include <math.h>

/* Tried in turn. The last is lossless. */
static const float qualities[] = {90.0f, 97.0f, 100.0f};

/* The most error, in levels of 255. 5 is a signal-to-noise ratio of 34 dB, and 4 turns the
 * normals of a map by about 2 degrees. */
static const float most_levels[] = {
    [MARI_RESAMPLE_COLOR] = 5.0f, [MARI_RESAMPLE_PIXEL_ART] = 0.0f, [MARI_RESAMPLE_DATA] = 4.0f};

/* A picture this small is often a palette, in which one pixel colours a whole surface. */
enum { most_palette_pixels = 128 * 128 };

bool mari_image_measure_loss(float *levels, mari_bytes file, const mari_pixels *pixels,
                             mari_alpha_use alpha, mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_pixels decoded;
    bool done = mari_image_decode(&decoded, &arena, file, INT_MAX, error);
    uint64_t squares = 0, weights = 0;
    for (size_t at = 0; done && at < 4 * (size_t)pixels->width * (size_t)pixels->height; at += 4) {
        uint64_t weight = alpha == MARI_ALPHA_IGNORED ? 1 : pixels->rgba[at + 3];
        for (size_t i = at; i < at + 3; i++) {
            int difference = decoded.rgba[i] - pixels->rgba[i];
            squares += weight * (uint64_t)(difference * difference);
            weights += weight;
        }
    }
    *levels = weights ? (float)sqrt((double)squares / (double)weights) : 0.0f;
    mari_arena_release(&arena);
    return done;
}

bool mari_image_compress(mari_buffer *out, float *levels, const mari_pixels *pixels,
                         mari_pixel_kind kind, mari_alpha_use alpha, mari_error *error)
{
    int last = MARI_COUNT_OF(qualities) - 1;
    bool exact = most_levels[kind] == 0.0f || pixels->width * pixels->height <= most_palette_pixels;
    for (int i = exact ? last : 0;; i++) {
        out->size = 0;
        *levels = 0.0f;
        if (!mari_image_encode_texture(out, pixels, qualities[i], alpha == MARI_ALPHA_INSIDE,
                                       error))
            return false;
        if (i == last) return true;
        if (!mari_image_measure_loss(levels, mari_buffer_bytes(out), pixels, alpha, error))
            return false;
        if (*levels <= most_levels[kind]) return true;
    }
}
