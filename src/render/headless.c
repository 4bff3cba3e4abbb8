#include "render/headless.h"

#include "base/arena.h"
#include <dlfcn.h>
#include <epoxy/egl.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICES = 16 };

typedef struct binding {
    EGLenum api;
    EGLDisplay display;
    EGLSurface draw, read;
    EGLContext context;
} binding;

struct mari_headless {
    binding own, previous;
    const char *device;
};

typedef struct api_recipe {
    mari_gl_api api;
    EGLenum egl_api;
    EGLint renderable_bit;
    const char *libraries[2]; /* either will do */
    EGLint attributes[7];
} api_recipe;

/* Drivers answer with their newest version that is compatible with the one asked for. */
static const api_recipe recipes[] = {
    {MARI_GL_DESKTOP,
     EGL_OPENGL_API,
     EGL_OPENGL_BIT,
     {"libOpenGL.so.0", "libGL.so.1"},
     {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
      EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE}},
    {MARI_GL_ES,
     EGL_OPENGL_ES_API,
     EGL_OPENGL_ES3_BIT,
     {"libGLESv2.so.2", "libGLESv2.so"},
     {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE}},
};

/* libepoxy aborts when a library that it wants is missing, so look first. */
static bool has_library(const api_recipe *recipe)
{
    return dlopen(recipe->libraries[0], RTLD_LAZY) || dlopen(recipe->libraries[1], RTLD_LAZY);
}

static bool lists(const char *extensions, const char *name)
{
    return extensions && epoxy_extension_in_string(extensions, name);
}

static bool make_current(const binding *b)
{
    return eglBindAPI(b->api) && eglMakeCurrent(b->display, b->draw, b->read, b->context);
}

static bool try_recipe(binding *own, EGLDisplay display, const api_recipe *recipe)
{
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                             recipe->renderable_bit, EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    if (!has_library(recipe) || !eglBindAPI(recipe->egl_api)) return false;
    if (!eglChooseConfig(display, wanted, &config, 1, &count) || count == 0) return false;

    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, recipe->attributes);
    if (context == EGL_NO_CONTEXT) return false;
    *own = (binding){recipe->egl_api, display, EGL_NO_SURFACE, EGL_NO_SURFACE, context};
    if (make_current(own)) return true;
    eglDestroyContext(display, context);
    return false;
}

/* A display is never terminated: EGL gives every user in the process the same one. */
static bool try_display(binding *own, EGLDisplay display, mari_gl_api api)
{
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL)) return false;
    for (int i = 0; i < MARI_COUNT_OF(recipes); i++) {
        bool allowed = api == MARI_GL_ANY || api == recipes[i].api;
        if (allowed && try_recipe(own, display, &recipes[i])) return true;
    }
    return false;
}

static bool try_graphics_cards(binding *own, const char *extensions, mari_gl_api api)
{
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    bool enumerates =
        lists(extensions, "EGL_EXT_device_enumeration") || lists(extensions, "EGL_EXT_device_base");
    if (!enumerates || !lists(extensions, "EGL_EXT_platform_device")) return false;
    if (!eglQueryDevicesEXT(MAX_DEVICES, devices, &count)) return false;
    for (int i = 0; i < count; i++) {
        const char *features = eglQueryDeviceStringEXT(devices[i], EGL_EXTENSIONS);
        if (lists(features, "EGL_MESA_device_software")) continue;
        EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
        if (try_display(own, display, api)) return true;
    }
    return false;
}

static bool open_context(mari_headless *headless, mari_gl_api api)
{
    if (!epoxy_has_egl()) return false;
    const char *extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    if (!lists(extensions, "EGL_EXT_platform_base")) return false;
    headless->previous =
        (binding){eglQueryAPI(), eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW),
                  eglGetCurrentSurface(EGL_READ), eglGetCurrentContext()};

    if (!getenv("LIBGL_ALWAYS_SOFTWARE") && try_graphics_cards(&headless->own, extensions, api))
        return true;
    return lists(extensions, "EGL_MESA_platform_surfaceless") &&
           try_display(&headless->own,
                       eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL), api);
}

mari_headless *mari_headless_create(mari_gl_api api, mari_error *error)
{
    const char *forced = getenv("MARIONETTE_GL");
    if (api == MARI_GL_ANY && forced && strcmp(forced, "gles") == 0) api = MARI_GL_ES;

    mari_headless *headless = calloc(1, sizeof *headless);
    if (!headless) {
        mari_error_set(error, MARI_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    if (!open_context(headless, api)) {
        free(headless);
        mari_error_set(error, MARI_ERROR_GRAPHICS,
                       "rendering needs OpenGL 3.3 or OpenGL ES 3.0 through EGL, and found "
                       "neither. No display or graphics card is needed: on Debian or Ubuntu, "
                       "install libegl1 libegl-mesa0 libgl1-mesa-dri libopengl0 libgles2");
        return NULL;
    }
    headless->device = (const char *)glGetString(GL_RENDERER);
    return headless;
}

void mari_headless_destroy(mari_headless *headless)
{
    if (!headless) return;
    eglMakeCurrent(headless->own.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(headless->own.display, headless->own.context);
    if (headless->previous.context != EGL_NO_CONTEXT) make_current(&headless->previous);
    free(headless);
}

const char *mari_headless_device(const mari_headless *headless)
{
    return headless->device;
}
