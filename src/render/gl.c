#include "render/gl.h"

#include "base/error.h"
#include "render/context.h"
#include <stdatomic.h>
#include <string.h>

#ifdef __EMSCRIPTEN__
static const char *find_functions(void)
{
    return NULL;
}
#else
#define DEFINE(result, name, ...) result (*(name))(__VA_ARGS__);
MARI_GL_FUNCTIONS(DEFINE)

#define ROW(result, name, ...) {#name, &(name)},
static const struct {
    const char *name;
    void *pointer;
} functions[] = {MARI_GL_FUNCTIONS(ROW)};

/* Gives the name of a function that is missing, or NULL. All contexts share the addresses, so one
 * that is known is never written again: another thread may be drawing. */
static const char *find_functions(void)
{
    static atomic_flag busy = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&busy)) continue;
    const char *missing = NULL;
    for (int i = 0; i < MARI_COUNT_OF(functions); i++) {
        mari_gl_function address;
        memcpy(&address, functions[i].pointer, sizeof address);
        if (address) continue;
        address = mari_gl_context_function(functions[i].name);
        memcpy(functions[i].pointer, &address, sizeof address);
        if (!address) missing = functions[i].name;
    }
    atomic_flag_clear(&busy);
    return missing;
}
#endif

static const char *describe(GLenum what)
{
    const char *text = (const char *)glGetString(what);
    return text ? text : "";
}

int mari_gl_version(void)
{
    const char *number = strpbrk(describe(GL_VERSION), "123456789");
    return number && number[1] == '.' ? 10 * (number[0] - '0') + number[2] - '0' : 0;
}

bool mari_gl_is_desktop(void)
{
    return !strstr(describe(GL_VERSION), "OpenGL ES");
}

bool mari_gl_load(mari_error *error)
{
    static const char needs[] = "rendering needs OpenGL 3.3 or OpenGL ES 3.0";
    const char *missing = find_functions();
    if (missing) {
        return mari_fail(error, MARI_ERROR_GRAPHICS, "%s, and no current context has %s", needs,
                         missing);
    }
    int version = mari_gl_version();
    if (version == 0)
        return mari_fail(error, MARI_ERROR_GRAPHICS, "%s, and no context is current", needs);
    bool desktop = mari_gl_is_desktop();
    if (version >= (desktop ? 33 : 30)) return true;
    return mari_fail(error, MARI_ERROR_GRAPHICS, "%s, and the current context has OpenGL %s%d.%d",
                     needs, desktop ? "" : "ES ", version / 10, version % 10);
}

bool mari_gl_has_geometry_shaders(void)
{
    return mari_gl_is_desktop() || mari_gl_version() >= 32;
}

const char *mari_gl_device(void)
{
#ifdef __EMSCRIPTEN__
    /* A browser gives the true name only through WEBGL_debug_renderer_info. */
    enum { unmasked_renderer = 0x9246 };
    const char *name = describe(unmasked_renderer);
    if (*name) return name;
#endif
    return describe(GL_RENDERER);
}

bool mari_gl_is_software(void)
{
    static const char *const names[] = {"llvmpipe", "softpipe", "SwiftShader", "Software Renderer",
                                        "Basic Render Driver"};
    const char *device = mari_gl_device();
    for (int i = 0; i < MARI_COUNT_OF(names); i++) {
        if (strstr(device, names[i])) return true;
    }
    return false;
}
