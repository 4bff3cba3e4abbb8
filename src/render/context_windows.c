/* A context through WGL, on a window that is never shown. */
#include "render/context.h"

#include <stdint.h>
#include <windows.h>

/* From WGL_ARB_create_context_profile. */
enum { MAJOR_VERSION = 0x2091, MINOR_VERSION = 0x2092, PROFILE_MASK = 0x9126, CORE_PROFILE = 1 };
typedef HGLRC(WINAPI *create_with_attributes)(HDC device, HGLRC shared, const int *attributes);

struct mari_gl_context {
    HWND window;
    HDC device, previous_device;
    HGLRC own, previous;
};

static bool open_window(mari_gl_context *c)
{
    const PIXELFORMATDESCRIPTOR wanted = {.nSize = sizeof wanted,
                                          .nVersion = 1,
                                          .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL,
                                          .iPixelType = PFD_TYPE_RGBA,
                                          .cColorBits = 32};
    /* After the first time this fails, as the class is there already. */
    const WNDCLASSW kind = {.style = CS_OWNDC,
                            .lpfnWndProc = DefWindowProcW,
                            .hInstance = GetModuleHandleW(NULL),
                            .lpszClassName = L"MarionetteOpenGL"};
    RegisterClassW(&kind);
    c->window = CreateWindowW(kind.lpszClassName, L"", WS_POPUP, 0, 0, 1, 1, NULL, NULL,
                              kind.hInstance, NULL);
    c->device = c->window ? GetDC(c->window) : NULL;
    return c->device && SetPixelFormat(c->device, ChoosePixelFormat(c->device, &wanted), &wanted);
}

/* The function that makes a core context can be found only through an old kind of context. */
static bool make_core_context(mari_gl_context *c)
{
    static const int attributes[] = {MAJOR_VERSION, 3, MINOR_VERSION, 3, PROFILE_MASK,
                                     CORE_PROFILE,  0};
    HGLRC old = wglCreateContext(c->device);
    if (!old) return false;
    if (wglMakeCurrent(c->device, old)) {
        create_with_attributes create =
            (create_with_attributes)mari_gl_context_function("wglCreateContextAttribsARB");
        if (create) c->own = create(c->device, NULL, attributes);
        wglMakeCurrent(NULL, NULL);
    }
    wglDeleteContext(old);
    return c->own && wglMakeCurrent(c->device, c->own);
}

const char mari_gl_context_missing[] =
    "rendering needs OpenGL 3.3, which this computer's graphics driver does not provide; install "
    "the driver from the maker of the graphics card, or make the picture in the browser studio";

mari_gl_context *mari_gl_context_open(mari_arena *arena, mari_gl_api api)
{
    mari_gl_context *c = MARI_NEW(arena, mari_gl_context, 1);
    if (!c || api == MARI_GL_ES) return NULL;
    c->previous_device = wglGetCurrentDC();
    c->previous = wglGetCurrentContext();
    if (open_window(c) && make_core_context(c)) return c;
    mari_gl_context_close(c);
    return NULL;
}

void mari_gl_context_close(mari_gl_context *context)
{
    wglMakeCurrent(context->previous_device, context->previous);
    if (context->own) wglDeleteContext(context->own);
    if (context->window) DestroyWindow(context->window);
}

/* OpenGL 1.1 is in opengl32.dll, and the rest in the driver. For a name that they lack, drivers
 * answer with anything from -1 to 3. */
mari_gl_function mari_gl_context_function(const char *name)
{
    PROC address = wglGetProcAddress(name);
    if ((intptr_t)address >= -1 && (intptr_t)address <= 3)
        address = GetProcAddress(GetModuleHandleW(L"opengl32.dll"), name);
    return (mari_gl_function)address;
}
