#include "render/canvas.h"

#include "math/color.h"
#include "math/geometry.h"
#include "render/state.h"
#include <assert.h>
#include <string.h>

enum { DRAWN, RESOLVED, FRAMEBUFFER_COUNT };
enum { DRAWN_COLOR, DRAWN_DEPTH, RESOLVED_COLOR, RENDERBUFFER_COUNT };

struct mari_canvas {
    mari_arena arena;
    int width, height, samples;
    GLuint framebuffers[FRAMEBUFFER_COUNT];
    GLuint renderbuffers[RENDERBUFFER_COUNT];
    uint8_t *rows; /* as OpenGL gives them: bottom first, alpha multiplied in */
};

static void attach(const mari_canvas *canvas, int renderbuffer, int samples)
{
    bool depth = renderbuffer == DRAWN_DEPTH;
    glBindRenderbuffer(GL_RENDERBUFFER, canvas->renderbuffers[renderbuffer]);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0,
                                     depth ? GL_DEPTH_COMPONENT24 : GL_SRGB8_ALPHA8, canvas->width,
                                     canvas->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                              GL_RENDERBUFFER, canvas->renderbuffers[renderbuffer]);
}

static bool make_framebuffers(mari_canvas *canvas, mari_error *error)
{
    glGenFramebuffers(FRAMEBUFFER_COUNT, canvas->framebuffers);
    glGenRenderbuffers(RENDERBUFFER_COUNT, canvas->renderbuffers);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffers[RESOLVED]);
    attach(canvas, RESOLVED_COLOR, 1);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffers[DRAWN]);
    attach(canvas, DRAWN_COLOR, canvas->samples);
    attach(canvas, DRAWN_DEPTH, canvas->samples);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return true;
    return mari_fail(error, MARI_ERROR_GRAPHICS,
                     "this device cannot draw a picture of %dx%d; ask for a smaller one",
                     canvas->width, canvas->height);
}

mari_canvas *mari_canvas_create(int width, int height, int samples, mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_canvas *canvas = MARI_NEW(&arena, mari_canvas, 1);
    uint8_t *rows = mari_arena_alloc(&arena, (size_t)width * (size_t)height, 4);
    if (!mari_arena_check(&arena, error)) {
        mari_arena_release(&arena);
        return NULL;
    }
    *canvas = (mari_canvas){.arena = arena, .width = width, .height = height, .rows = rows};
    canvas->samples = mari_min_int(samples, mari_gl_integer(GL_MAX_SAMPLES));
    if (make_framebuffers(canvas, error)) return canvas;
    mari_canvas_destroy(canvas);
    return NULL;
}

void mari_canvas_destroy(mari_canvas *canvas)
{
    if (!canvas) return;
    glDeleteFramebuffers(FRAMEBUFFER_COUNT, canvas->framebuffers);
    glDeleteRenderbuffers(RENDERBUFFER_COUNT, canvas->renderbuffers);
    mari_arena_release(&canvas->arena);
}

void mari_canvas_clear(mari_canvas *canvas, mari_vec4 color)
{
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffers[DRAWN]);
    if (epoxy_is_desktop_gl()) glEnable(GL_FRAMEBUFFER_SRGB); /* OpenGL ES has it always on */
    glViewport(0, 0, canvas->width, canvas->height);
    glDepthMask(GL_TRUE);
    glClearColor(color.x * color.w, color.y * color.w, color.z * color.w, color.w);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

/* Alpha was multiplied in before the sRGB curve, so that is where it has to come out. */
static void straighten_alpha(uint8_t *row, int width)
{
    for (uint8_t *pixel = row; pixel < row + 4 * width; pixel += 4) {
        if (pixel[3] == 255 || pixel[3] == 0) continue;
        for (int c = 0; c < 3; c++) {
            float linear = mari_srgb_to_linear((float)pixel[c] / 255.0f) * 255.0f / (float)pixel[3];
            pixel[c] = (uint8_t)(mari_linear_to_srgb(mari_min(linear, 1.0f)) * 255.0f + 0.5f);
        }
    }
}

void mari_canvas_read(mari_pixels *pixels, int x, int y, mari_canvas *canvas)
{
    int width = canvas->width, height = canvas->height;
    assert(x + width <= pixels->width && y + height <= pixels->height);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas->framebuffers[DRAWN]);
    if (canvas->samples > 1) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas->framebuffers[RESOLVED]);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas->framebuffers[RESOLVED]);
    }
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, canvas->rows);

    size_t row_size = 4 * (size_t)width;
    for (int row = 0; row < height; row++) {
        uint8_t *to = pixels->rgba + 4 * ((size_t)(y + row) * (size_t)pixels->width + (size_t)x);
        memcpy(to, canvas->rows + (size_t)(height - 1 - row) * row_size, row_size);
        straighten_alpha(to, width);
    }
}
