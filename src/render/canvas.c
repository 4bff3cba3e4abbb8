#include "render/canvas.h"

#include "math/color.h"
#include "math/geometry.h"
#include "render/program.h"
#include "render/state.h"
#include <assert.h>
#include <string.h>

/* A picture passes through those of these that it needs. */
enum { MULTISAMPLED, ENLARGED, FINISHED, STAGE_COUNT };

struct mari_canvas {
    mari_arena arena;
    int width, height, scale, msaa_samples;
    int first_stage;
    GLuint framebuffers[STAGE_COUNT], colors[STAGE_COUNT], depth;          /* 0 where not needed */
    GLuint shown_texture, shown_framebuffer, present_program, empty_array; /* made on first use */
    uint8_t *rows; /* as OpenGL gives them: bottom first, alpha multiplied in */
};

static int stage_scale(const mari_canvas *canvas, int stage)
{
    return stage == FINISHED ? 1 : canvas->scale;
}

static GLuint attach(const mari_canvas *canvas, int stage, GLenum format, GLenum attachment)
{
    GLuint renderbuffer = 0;
    int scale = stage_scale(canvas, stage);
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER,
                                     stage == MULTISAMPLED ? canvas->msaa_samples : 0, format,
                                     canvas->width * scale, canvas->height * scale);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    return renderbuffer;
}

static void share_samples(mari_canvas *canvas, int samples)
{
    static const int longest_enlarged = 4096;
    if (samples == 0) samples = mari_gl_is_software() ? 4 : 16;
    int longest = mari_min_int(mari_gl_integer(GL_MAX_RENDERBUFFER_SIZE) / 2, longest_enlarged);
    canvas->scale = samples >= 4 && mari_max_int(canvas->width, canvas->height) <= longest ? 2 : 1;
    canvas->msaa_samples =
        mari_min_int(samples / (canvas->scale * canvas->scale), mari_gl_integer(GL_MAX_SAMPLES));
    canvas->first_stage = canvas->msaa_samples > 1 ? MULTISAMPLED
                          : canvas->scale > 1      ? ENLARGED
                                                   : FINISHED;
}

static bool make_framebuffers(mari_canvas *canvas, mari_error *error)
{
    for (int stage = canvas->first_stage; stage < STAGE_COUNT; stage++) {
        if (stage == ENLARGED && canvas->scale == 1) continue;
        glGenFramebuffers(1, &canvas->framebuffers[stage]);
        glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffers[stage]);
        canvas->colors[stage] = attach(canvas, stage, GL_SRGB8_ALPHA8, GL_COLOR_ATTACHMENT0);
        if (stage == canvas->first_stage)
            canvas->depth = attach(canvas, stage, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
        if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
            return mari_fail(
                error, MARI_ERROR_GRAPHICS,
                "this device cannot draw a picture of %dx%d pixels; ask for a smaller size",
                canvas->width, canvas->height);
        }
    }
    return true;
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
    share_samples(canvas, samples);
    if (make_framebuffers(canvas, error)) return canvas;
    mari_canvas_destroy(canvas);
    return NULL;
}

void mari_canvas_destroy(mari_canvas *canvas)
{
    if (!canvas) return;
    glDeleteFramebuffers(STAGE_COUNT, canvas->framebuffers);
    glDeleteRenderbuffers(STAGE_COUNT, canvas->colors);
    glDeleteRenderbuffers(1, &canvas->depth);
    glDeleteTextures(1, &canvas->shown_texture);
    glDeleteFramebuffers(1, &canvas->shown_framebuffer);
    glDeleteProgram(canvas->present_program);
    glDeleteVertexArrays(1, &canvas->empty_array);
    mari_arena_release(&canvas->arena);
}

int mari_canvas_scale(const mari_canvas *canvas)
{
    return canvas->scale;
}

void mari_canvas_clear(mari_canvas *canvas, mari_vec4 color)
{
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffers[canvas->first_stage]);
    if (mari_gl_is_desktop()) glEnable(GL_FRAMEBUFFER_SRGB); /* OpenGL ES has it always on */
    glViewport(0, 0, canvas->width * canvas->scale, canvas->height * canvas->scale);
    glDepthMask(GL_TRUE);
    glClearColor(color.x * color.w, color.y * color.w, color.z * color.w, color.w);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void mari_canvas_resolve(mari_canvas *canvas)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas->framebuffers[canvas->first_stage]);
    for (int stage = canvas->first_stage + 1; stage < STAGE_COUNT; stage++) {
        if (!canvas->framebuffers[stage]) continue;
        int from = canvas->scale, to = stage_scale(canvas, stage);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas->framebuffers[stage]);
        glBlitFramebuffer(0, 0, canvas->width * from, canvas->height * from, 0, 0,
                          canvas->width * to, canvas->height * to, GL_COLOR_BUFFER_BIT,
                          from == to ? GL_NEAREST : GL_LINEAR);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas->framebuffers[stage]);
    }
}

static bool prepare_to_present(mari_canvas *canvas, mari_error *error)
{
    canvas->present_program =
        mari_program_create(&(mari_program_desc){.file = "present.glsl"}, error);
    if (!canvas->present_program) return false;
    glGenVertexArrays(1, &canvas->empty_array);
    canvas->shown_texture = mari_gl_texture(GL_TEXTURE_2D, GL_LINEAR, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, canvas->width, canvas->height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, NULL);
    glGenFramebuffers(1, &canvas->shown_framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas->shown_framebuffer);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           canvas->shown_texture, 0);
    return true;
}

/* A blit alone would undo the sRGB curve, which a page's framebuffer does not put back. */
bool mari_canvas_present(mari_canvas *canvas, unsigned framebuffer, int x, int width, int height,
                         mari_error *error)
{
    if (!canvas->present_program && !prepare_to_present(canvas, error)) return false;
    mari_canvas_resolve(canvas);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas->shown_framebuffer);
    glBlitFramebuffer(0, 0, canvas->width, canvas->height, 0, 0, canvas->width, canvas->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(x, 0, width, height);
    glDisable(GL_BLEND);
    glDisable(GL_CULL_FACE);
    glDisable(GL_DEPTH_TEST);
    glUseProgram(canvas->present_program);
    glBindVertexArray(canvas->empty_array);
    mari_gl_bind_texture(0, GL_TEXTURE_2D, canvas->shown_texture);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    return true;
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
    mari_canvas_resolve(canvas);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, canvas->rows);

    size_t row_size = 4 * (size_t)width;
    for (int row = 0; row < height; row++) {
        uint8_t *to = pixels->rgba + 4 * ((size_t)(y + row) * (size_t)pixels->width + (size_t)x);
        memcpy(to, canvas->rows + (size_t)(height - 1 - row) * row_size, row_size);
        straighten_alpha(to, width);
    }
}
