/* An OpenGL context with no window or display. This is the one file of the renderer that a port
 * to another operating system replaces. */
#ifndef MARI_RENDER_HEADLESS_H
#define MARI_RENDER_HEADLESS_H

#include <marionette/base.h>

typedef struct mari_headless mari_headless;

typedef enum mari_gl_api {
    MARI_GL_ANY, /* desktop OpenGL where there is one, unless MARIONETTE_GL is "gles" */
    MARI_GL_DESKTOP,
    MARI_GL_ES
} mari_gl_api;

/* Prefers a graphics card to Mesa's software renderer, and makes the context current on this
 * thread. Fails with MARI_ERROR_GRAPHICS and the names of the packages to install. */
mari_headless *mari_headless_create(mari_gl_api api, mari_error *error);

/* The context that was current before becomes current again. */
void mari_headless_destroy(mari_headless *headless);

/* The driver's name for the device, such as "llvmpipe (LLVM 15.0.6, 256 bits)". */
const char *mari_headless_device(const mari_headless *headless);

#endif
