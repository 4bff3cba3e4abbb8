/* OpenGL's functions under their usual names, and what the current context can do. */
#ifndef MARI_RENDER_GL_H
#define MARI_RENDER_GL_H

#include "render/gl_api.h"
#include <marionette/base.h>

/* Emscripten links the functions themselves. Elsewhere each is a pointer, whose symbol has a prefix
 * so that it does not meet the function that a program's own OpenGL library exports. */
#ifdef __EMSCRIPTEN__
#define MARI_GL_DECLARE(result, name, ...) result name(__VA_ARGS__);
#else
#define MARI_GL_DECLARE(result, name, ...)                                                         \
    extern result (*(name))(__VA_ARGS__) __asm__("mari_" #name);
#endif
MARI_GL_FUNCTIONS(MARI_GL_DECLARE)

/* Call this before any other function. It fails with MARI_ERROR_GRAPHICS unless the thread has a
 * current context of OpenGL 3.3 or OpenGL ES 3.0 at least. */
bool mari_gl_load(mari_error *error);

/* 33 for version 3.3. WebGL 2 is OpenGL ES 3.0. */
int mari_gl_version(void);
bool mari_gl_is_desktop(void);

bool mari_gl_has_geometry_shaders(void);

/* The driver's name for the device. */
const char *mari_gl_device(void);
bool mari_gl_is_software(void);

#endif
