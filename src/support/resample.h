/* Changing the size of a picture. */
#ifndef MARI_SUPPORT_RESAMPLE_H
#define MARI_SUPPORT_RESAMPLE_H

#include "support/image.h"

typedef enum mari_pixel_kind {
    MARI_RESAMPLE_COLOR,     /* averaged as light, and hidden texels count for almost nothing */
    MARI_RESAMPLE_PIXEL_ART, /* likewise, but not blurred when enlarged */
    MARI_RESAMPLE_DATA,      /* averaged as plain numbers */
    MARI_RESAMPLE_MIPMAP     /* averaged as light whatever the alpha, as a GPU does it */
} mari_pixel_kind;

/* Fills `to`, whose rows are `row_pixels` apart, by a box filter. */
void mari_resample(mari_pixels to, int row_pixels, const mari_pixels *from, mari_pixel_kind kind);

#endif
