/* Pictures in memory: PNG, JPEG and WebP in and out, and BMP and TGA in. */
#ifndef MARI_SUPPORT_IMAGE_H
#define MARI_SUPPORT_IMAGE_H

#include "base/arena.h"

/* 8-bit RGBA with straight alpha, top row first, no padding. */
typedef struct mari_pixels {
    int width, height;
    uint8_t *rgba;
} mari_pixels;

typedef enum mari_image_format {
    MARI_IMAGE_UNKNOWN,
    MARI_IMAGE_PNG,
    MARI_IMAGE_JPEG,
    MARI_IMAGE_WEBP,
    MARI_IMAGE_BITMAP, /* BMP or TGA */
    MARI_IMAGE_KTX2    /* recognised so that it can be named; never decoded */
} mari_image_format;

mari_image_format mari_image_format_of(mari_bytes file);

/* Reads only the header. */
bool mari_image_measure(int *width, int *height, mari_bytes file, mari_error *error);

/* A picture with a side above `max_side` is refused before it is decoded. */
bool mari_image_decode(mari_pixels *pixels, mari_arena *arena, mari_bytes file, int max_side,
                       mari_error *error);

/* Into the caller's memory. The size in `pixels` must be what mari_image_measure gives. */
bool mari_image_decode_into(const mari_pixels *pixels, mari_bytes file, mari_error *error);

/* Both append to `out`. A WebP of several frames is an endless loop. `quality` runs from 0 to
 * 100, and 100 is lossless. */
bool mari_image_encode_png(mari_buffer *out, const mari_pixels *pixels, mari_error *error);
bool mari_image_encode_webp(mari_buffer *out, const mari_pixels *frames, int frame_count,
                            float frame_rate, float quality, mari_error *error);

/* Tries no filter but one: three times as fast, for about a twentieth more bytes. */
bool mari_image_encode_quick_png(mari_buffer *out, const mari_pixels *pixels, mari_error *error);

/* These append too. A JPEG has no alpha. A texture is a WebP that keeps the colours of hidden
 * pixels, since filtering reads them; its alpha is exact, or else left out. */
enum { MARI_WEBP_MOST_SIDE = 16383 };
bool mari_image_encode_jpeg(mari_buffer *out, const mari_pixels *pixels, int quality,
                            mari_error *error);
bool mari_image_encode_texture(mari_buffer *out, const mari_pixels *pixels, float quality,
                               bool with_alpha, mari_error *error);

#endif
