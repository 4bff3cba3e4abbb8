/* A context through CGL, which needs no window. The framework is loaded only when wanted, so the
 * build needs none of its headers. */
#include "render/context.h"

#include "support/library.h"

static const char framework[] = "/System/Library/Frameworks/OpenGL.framework/OpenGL";

/* Attributes of a pixel format. The 3.2 profile gives the newest core version that there is. */
enum { ACCELERATED = 73, ALLOW_OFFLINE_RENDERERS = 96, PROFILE = 99, CORE_3_2 = 0x3200 };

struct mari_gl_context {
    /* Those that return an int return 0 for success. */
    int (*choose_format)(const int *attributes, void **format, int *screen_count);
    int (*destroy_format)(void *format);
    int (*create)(void *format, void *shared, void **context);
    int (*destroy)(void *context);
    int (*set_current)(void *context);
    void *(*get_current)(void);
    void *own, *previous;
};

static bool try_format(mari_gl_context *c, const int *attributes)
{
    void *format = NULL;
    int screen_count = 0;
    if (c->choose_format(attributes, &format, &screen_count) != 0 || !format) return false;
    bool created = c->create(format, NULL, &c->own) == 0;
    c->destroy_format(format);
    if (!created) return false;
    if (c->set_current(c->own) == 0) return true;
    c->destroy(c->own);
    return false;
}

const char mari_gl_context_missing[] =
    "rendering needs OpenGL 3.3, which this Mac did not provide; run it from a session that is "
    "logged in to the desktop, or make the picture in the browser studio";

mari_gl_context *mari_gl_context_open(mari_arena *arena, mari_gl_api api)
{
    static const int graphics_card[] = {PROFILE, CORE_3_2, ALLOW_OFFLINE_RENDERERS, ACCELERATED, 0};
    static const int any[] = {PROFILE, CORE_3_2, 0};
    mari_gl_context *c = MARI_NEW(arena, mari_gl_context, 1);
    if (!c || api == MARI_GL_ES) return NULL;
    const mari_library_function functions[] = {{"CGLChoosePixelFormat", &c->choose_format},
                                               {"CGLDestroyPixelFormat", &c->destroy_format},
                                               {"CGLCreateContext", &c->create},
                                               {"CGLDestroyContext", &c->destroy},
                                               {"CGLSetCurrentContext", &c->set_current},
                                               {"CGLGetCurrentContext", &c->get_current}};
    if (!mari_library_load(framework, functions, MARI_COUNT_OF(functions), NULL)) return NULL;
    c->previous = c->get_current();
    return try_format(c, graphics_card) || try_format(c, any) ? c : NULL;
}

void mari_gl_context_close(mari_gl_context *context)
{
    context->set_current(context->previous);
    context->destroy(context->own);
}

mari_gl_function mari_gl_context_function(const char *name)
{
    mari_gl_function function = NULL;
    mari_library_load(framework, &(mari_library_function){name, &function}, 1, NULL);
    return function;
}
