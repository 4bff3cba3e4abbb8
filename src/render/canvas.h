/* An off-screen sRGB framebuffer with depth and antialiasing, and the way back to pixels. */
#ifndef MARI_RENDER_CANVAS_H
#define MARI_RENDER_CANVAS_H

#include "support/image.h"
#include <marionette/math.h>

typedef struct mari_canvas mari_canvas;

/* In the current context. `samples` is cut down to what the device has; 1 turns MSAA off. */
mari_canvas *mari_canvas_create(int width, int height, int samples, mari_error *error);
void mari_canvas_destroy(mari_canvas *canvas);

/* Binds the canvas, sets the viewport to all of it and clears it to a linear colour. */
void mari_canvas_clear(mari_canvas *canvas, mari_vec4 color);

/* Copies the picture into `pixels`, with its top left corner at `x`, `y`. It must fit. */
void mari_canvas_read(mari_pixels *pixels, int x, int y, mari_canvas *canvas);

#endif
