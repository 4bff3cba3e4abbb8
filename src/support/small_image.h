/* A picture as a small WebP that still looks the same. */
#ifndef MARI_SUPPORT_SMALL_IMAGE_H
#define MARI_SUPPORT_SMALL_IMAGE_H

#include "support/resample.h"

typedef enum mari_alpha_use {
    MARI_ALPHA_IGNORED, /* every pixel shows, and the file is opaque */
    MARI_ALPHA_INSIDE,  /* the file holds it exactly */
    MARI_ALPHA_APART    /* it hides pixels, but the caller stores it and the file is opaque */
} mari_alpha_use;

/* Fills the empty `out`, at the lowest quality whose error is small enough for that kind of
 * picture. `levels` receives the error: a root mean square over the visible pixels, of 255. */
bool mari_image_compress(mari_buffer *out, float *levels, const mari_pixels *pixels,
                         mari_pixel_kind kind, mari_alpha_use alpha, mari_error *error);

/* That error, for the file of any encoder. */
bool mari_image_measure_loss(float *levels, mari_bytes file, const mari_pixels *pixels,
                             mari_alpha_use alpha, mari_error *error);

#endif
