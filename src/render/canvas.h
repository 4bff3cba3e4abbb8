/* An off-screen sRGB framebuffer with depth and antialiasing, and the way back to pixels. */
#ifndef MARI_RENDER_CANVAS_H
#define MARI_RENDER_CANVAS_H

#include "support/image.h"
#include <marionette/math.h>

typedef struct mari_canvas mari_canvas;

/* In the current context. `samples` counts those of a pixel: 1 turns antialiasing off, and 0
 * takes what suits the device. The first four come from drawing at twice the size, which unlike
 * MSAA also smooths cut-outs, and takes llvmpipe half as long; the rest are MSAA. */
mari_canvas *mari_canvas_create(int width, int height, int samples, mari_error *error);
void mari_canvas_destroy(mari_canvas *canvas);

/* Drawn pixels across one of the picture's: 1 or 2. Multiply sizes in pixels by it. */
int mari_canvas_scale(const mari_canvas *canvas);

/* Binds the canvas, sets the viewport to all of it and clears it to a linear colour. */
void mari_canvas_clear(mari_canvas *canvas, mari_vec4 color);

/* Finishes the picture, in sRGB bytes, and binds it as the read framebuffer. */
void mari_canvas_resolve(mari_canvas *canvas);

/* Resolves the picture and stretches it to that size, `x` pixels from the left of a framebuffer
 * that does not convert to sRGB. A page's canvas is 0. Alpha is multiplied in, as a page expects.
 */
bool mari_canvas_present(mari_canvas *canvas, unsigned framebuffer, int x, int width, int height,
                         mari_error *error);

/* Resolves and copies the picture into `pixels`, with its top left corner at `x`, `y`.
 * It must fit. */
void mari_canvas_read(mari_pixels *pixels, int x, int y, mari_canvas *canvas);

#endif
