/* What each system supplies for OpenGL: EGL on Linux, WGL on Windows, CGL on macOS, and WebGL 2. */
#ifndef MARI_RENDER_CONTEXT_H
#define MARI_RENDER_CONTEXT_H

#include "base/arena.h"
#include "render/headless.h"

typedef struct mari_gl_context mari_gl_context;

/* Makes a context with no window current on this thread, or gives NULL. */
mari_gl_context *mari_gl_context_open(mari_arena *arena, mari_gl_api api);

/* Tells the user what to do when there is no context to be had. */
extern const char mari_gl_context_missing[];

/* The context that was current before becomes current again. */
void mari_gl_context_close(mari_gl_context *context);

/* Finds a function for the current context, whoever made it, or gives NULL. WebGL has no need. */
typedef void (*mari_gl_function)(void);
mari_gl_function mari_gl_context_function(const char *name);

#endif
