/* The WebGL 2 context of the canvas that the page gave as `Module.canvas`, or else of one that
 * nobody sees. A canvas has one context for life, so it is shared and never closed. */
#include "render/context.h"

#include <emscripten/em_js.h>

EM_JS_DEPS(mari_webgl, "$GL")

/* A lost context comes back without its extensions, so each call asks for them again. */
/* clang-format off */
EM_JS(int, mari_webgl_make_current, (void), {
    const canvas = Module["canvas"] ||
        (GL.unseenCanvas ||= globalThis.OffscreenCanvas && new OffscreenCanvas(1, 1));
    if (!canvas) return 0;
    const handle = canvas.GLctxObject ? canvas.GLctxObject.handle : GL.createContext(canvas, {
        majorVersion: 2, "antialias": false, "depth": false, "powerPreference": "high-performance"
    });
    if (!handle || !GL.makeContextCurrent(handle) || GLctx.isContextLost()) return 0;
    GLctx.getExtension("WEBGL_debug_renderer_info");
    GLctx.getExtension("WEBGL_compressed_texture_s3tc_srgb");
    GLctx.getExtension("WEBGL_compressed_texture_etc");
    return handle;
})
/* clang-format on */

struct mari_gl_context {
    int handle;
};

const char mari_gl_context_missing[] =
    "drawing needs WebGL 2, which is not available here; turn on the browser's graphics "
    "acceleration, or use a current Chrome, Edge, Firefox or Safari";

mari_gl_context *mari_gl_context_open(mari_arena *arena, mari_gl_api api)
{
    mari_gl_context *context = MARI_NEW(arena, mari_gl_context, 1);
    if (!context || api == MARI_GL_DESKTOP) return NULL;
    context->handle = mari_webgl_make_current();
    return context->handle ? context : NULL;
}

void mari_gl_context_close(mari_gl_context *context)
{
    (void)context;
}
