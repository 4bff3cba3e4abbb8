/* A context through EGL, which needs no display. Its library is loaded only when wanted. */
#include "render/context.h"

#include "support/library.h"
#define EGL_EGL_PROTOTYPES 0
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICES = 16 };

static const char egl_file[] = "libEGL.so.1";

/* clang-format off */
#define EGL_FUNCTIONS(X) \
    X(PFNEGLBINDAPIPROC, BindAPI) \
    X(PFNEGLCHOOSECONFIGPROC, ChooseConfig) \
    X(PFNEGLCREATECONTEXTPROC, CreateContext) \
    X(PFNEGLDESTROYCONTEXTPROC, DestroyContext) \
    X(PFNEGLGETCURRENTCONTEXTPROC, GetCurrentContext) \
    X(PFNEGLGETCURRENTDISPLAYPROC, GetCurrentDisplay) \
    X(PFNEGLGETCURRENTSURFACEPROC, GetCurrentSurface) \
    X(PFNEGLGETPROCADDRESSPROC, GetProcAddress) \
    X(PFNEGLINITIALIZEPROC, Initialize) \
    X(PFNEGLMAKECURRENTPROC, MakeCurrent) \
    X(PFNEGLQUERYAPIPROC, QueryAPI) \
    X(PFNEGLQUERYSTRINGPROC, QueryString) \
    /* end of the list */
/* clang-format on */

#define FIELD(type, name) type name;
typedef struct egl_functions {
    EGL_FUNCTIONS(FIELD)
} egl_functions;

typedef struct binding {
    EGLenum api;
    EGLDisplay display;
    EGLSurface draw, read;
    EGLContext context;
} binding;

struct mari_gl_context {
    egl_functions egl;
    binding own, previous;
};

typedef struct api_recipe {
    mari_gl_api api;
    EGLenum egl_api;
    EGLint renderable_bit;
    EGLint attributes[7];
} api_recipe;

/* Drivers answer with their newest version that is compatible with the one asked for. */
static const api_recipe recipes[] = {
    {MARI_GL_DESKTOP,
     EGL_OPENGL_API,
     EGL_OPENGL_BIT,
     {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
      EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE}},
    {MARI_GL_ES, EGL_OPENGL_ES_API, EGL_OPENGL_ES3_BIT, {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE}},
};

static bool lists(const char *extensions, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = extensions; at && (at = strstr(at, name)); at += length) {
        if (at[length] == ' ' || at[length] == 0) return true;
    }
    return false;
}

static bool make_current(const egl_functions *egl, const binding *b)
{
    return egl->BindAPI(b->api) && egl->MakeCurrent(b->display, b->draw, b->read, b->context);
}

static bool try_recipe(mari_gl_context *c, EGLDisplay display, const api_recipe *recipe)
{
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                             recipe->renderable_bit, EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    if (!c->egl.BindAPI(recipe->egl_api)) return false;
    if (!c->egl.ChooseConfig(display, wanted, &config, 1, &count) || count == 0) return false;

    EGLContext context = c->egl.CreateContext(display, config, EGL_NO_CONTEXT, recipe->attributes);
    if (context == EGL_NO_CONTEXT) return false;
    c->own = (binding){recipe->egl_api, display, EGL_NO_SURFACE, EGL_NO_SURFACE, context};
    if (make_current(&c->egl, &c->own)) return true;
    c->egl.DestroyContext(display, context);
    return false;
}

/* A display is never terminated: EGL gives every user in the process the same one. */
static bool try_display(mari_gl_context *c, EGLenum platform, void *device, mari_gl_api api)
{
    PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
        (PFNEGLGETPLATFORMDISPLAYEXTPROC)c->egl.GetProcAddress("eglGetPlatformDisplayEXT");
    EGLDisplay display = get_display(platform, device, NULL);
    if (display == EGL_NO_DISPLAY || !c->egl.Initialize(display, NULL, NULL)) return false;
    for (int i = 0; i < MARI_COUNT_OF(recipes); i++) {
        bool allowed = api == MARI_GL_ANY || api == recipes[i].api;
        if (allowed && try_recipe(c, display, &recipes[i])) return true;
    }
    return false;
}

static bool try_graphics_cards(mari_gl_context *c, const char *extensions, mari_gl_api api)
{
    bool enumerates =
        lists(extensions, "EGL_EXT_device_enumeration") || lists(extensions, "EGL_EXT_device_base");
    if (!enumerates || !lists(extensions, "EGL_EXT_platform_device")) return false;
    PFNEGLQUERYDEVICESEXTPROC list_devices =
        (PFNEGLQUERYDEVICESEXTPROC)c->egl.GetProcAddress("eglQueryDevicesEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC describe =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)c->egl.GetProcAddress("eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!list_devices(MAX_DEVICES, devices, &count)) return false;
    for (int i = 0; i < count; i++) {
        if (lists(describe(devices[i], EGL_EXTENSIONS), "EGL_MESA_device_software")) continue;
        if (try_display(c, EGL_PLATFORM_DEVICE_EXT, devices[i], api)) return true;
    }
    return false;
}

static bool open_context(mari_gl_context *c, mari_gl_api api)
{
    egl_functions *egl = &c->egl;
#define ROW(type, name) {"egl" #name, &egl->name},
    const mari_library_function functions[] = {EGL_FUNCTIONS(ROW)};
    if (!mari_library_load(egl_file, functions, MARI_COUNT_OF(functions), NULL)) return false;
    const char *extensions = egl->QueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    if (!lists(extensions, "EGL_EXT_platform_base")) return false;
    c->previous =
        (binding){egl->QueryAPI(), egl->GetCurrentDisplay(), egl->GetCurrentSurface(EGL_DRAW),
                  egl->GetCurrentSurface(EGL_READ), egl->GetCurrentContext()};

    if (!getenv("LIBGL_ALWAYS_SOFTWARE") && try_graphics_cards(c, extensions, api)) return true;
    return lists(extensions, "EGL_MESA_platform_surfaceless") &&
           try_display(c, EGL_PLATFORM_SURFACELESS_MESA, NULL, api);
}

const char mari_gl_context_missing[] =
    "rendering needs OpenGL 3.3 or OpenGL ES 3.0 through EGL, and neither was found. No display or "
    "graphics card is needed: on Debian or Ubuntu, install libegl1 libegl-mesa0 libgl1-mesa-dri";

mari_gl_context *mari_gl_context_open(mari_arena *arena, mari_gl_api api)
{
    mari_gl_context *context = MARI_NEW(arena, mari_gl_context, 1);
    return context && open_context(context, api) ? context : NULL;
}

void mari_gl_context_close(mari_gl_context *context)
{
    const egl_functions *egl = &context->egl;
    egl->MakeCurrent(context->own.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    egl->DestroyContext(context->own.display, context->own.context);
    if (context->previous.context != EGL_NO_CONTEXT) make_current(egl, &context->previous);
}

/* The program's own context may be of EGL or of GLX. Either library gives addresses that lead to
 * whichever context is current. */
mari_gl_function mari_gl_context_function(const char *name)
{
    mari_gl_function (*find)(const char *) = NULL;
    const mari_library_function egl = {"eglGetProcAddress", &find},
                                glx = {"glXGetProcAddressARB", &find};
    bool found = mari_library_load(egl_file, &egl, 1, NULL) ||
                 mari_library_load("libGL.so.1", &glx, 1, NULL);
    return found ? find(name) : NULL;
}
