/* An OpenGL context with no window. In a browser it is the WebGL 2 context of `Module.canvas`, or
 * else of a canvas that nobody sees; all who ask in one module share it. */
#ifndef MARI_RENDER_HEADLESS_H
#define MARI_RENDER_HEADLESS_H

#include <marionette/base.h>

typedef struct mari_headless mari_headless;

typedef enum mari_gl_api {
    MARI_GL_ANY, /* desktop OpenGL where there is one, unless MARIONETTE_GL is "gles" */
    MARI_GL_DESKTOP,
    MARI_GL_ES
} mari_gl_api;

/* Prefers a graphics card to a software renderer, and makes the context current on this
 * thread. Fails with MARI_ERROR_GRAPHICS and says what to install. */
mari_headless *mari_headless_create(mari_gl_api api, mari_error *error);

/* The context that was current before becomes current again. */
void mari_headless_destroy(mari_headless *headless);

/* The driver's name for the device, such as "llvmpipe (LLVM 15.0.6, 256 bits)". */
const char *mari_headless_device(const mari_headless *headless);

#endif
