#include "render/headless.h"

#include "render/context.h"
#include "render/gl.h"
#include <stdlib.h>
#include <string.h>

struct mari_headless {
    mari_arena arena;
    mari_gl_context *context;
    const char *device;
};

mari_headless *mari_headless_create(mari_gl_api api, mari_error *error)
{
    const char *forced = getenv("MARIONETTE_GL");
    if (api == MARI_GL_ANY && forced && strcmp(forced, "gles") == 0) api = MARI_GL_ES;

    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_headless *headless = MARI_NEW(&arena, mari_headless, 1);
    mari_gl_context *context = headless ? mari_gl_context_open(&arena, api) : NULL;
    if (!context) {
        if (mari_arena_check(&arena, error))
            mari_error_set(error, MARI_ERROR_GRAPHICS, "%s", mari_gl_context_missing);
        mari_arena_release(&arena);
        return NULL;
    }
    *headless = (mari_headless){.arena = arena, .context = context};
    if (!mari_gl_load(error)) {
        mari_headless_destroy(headless);
        return NULL;
    }
    headless->device = mari_gl_device();
    return headless;
}

void mari_headless_destroy(mari_headless *headless)
{
    if (!headless) return;
    mari_gl_context_close(headless->context);
    mari_arena_release(&headless->arena);
}

const char *mari_headless_device(const mari_headless *headless)
{
    return headless->device;
}
