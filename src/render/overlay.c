#include "base/arena.h"
#include "render/program.h"
#include "render/renderer.h"

mari_overlay mari_overlay_defaults(void)
{
    return (mari_overlay){.line_width = 2.0f, .point_size = 7.0f, .hidden_alpha = 0.45f};
}

static bool use_program(mari_renderer *renderer, mari_error *error)
{
    static const mari_program_input attributes[] = {
        {"start_position", 0}, {"start_color", 1}, {"end_position", 2}, {"end_color", 3}};
    mari_program_desc desc = {.file = "overlay.glsl",
                              .attribute_count = MARI_COUNT_OF(attributes),
                              .attributes = attributes};
    if (!renderer->overlay_program) renderer->overlay_program = mari_program_create(&desc, error);
    glUseProgram(renderer->overlay_program);
    return renderer->overlay_program != 0;
}

/* A mark is a line of two vertices, or a dot of one. */
static void draw_marks(GLuint program, const mari_overlay_vertex *vertices, int count,
                       int vertices_each, float width, float hidden_alpha)
{
    if (count <= 0) return;
    size_t stride = (size_t)vertices_each * sizeof *vertices;
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)stride * count, vertices, GL_STREAM_DRAW);
    for (int end = 0; end < 2; end++) {
        size_t start = end ? stride - sizeof *vertices : 0;
        mari_gl_float_attribute(2 * end, 3, stride, start, 1);
        mari_gl_float_attribute(2 * end + 1, 4, stride,
                                start + offsetof(mari_overlay_vertex, color), 1);
    }
    mari_uniform_float(program, "width", width);
    for (int hidden = hidden_alpha > 0.0f; hidden >= 0; hidden--) {
        glDepthFunc(hidden ? GL_GREATER : GL_LEQUAL);
        mari_uniform_float(program, "opacity", hidden ? hidden_alpha : 1.0f);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count);
    }
}

bool mari_renderer_draw_overlay(mari_renderer *renderer, const mari_scene *scene,
                                const mari_overlay *overlay, mari_error *error)
{
    mari_scene_block block;
    mari_gl_state state = mari_renderer_begin(&block, renderer, scene);
    bool ready = use_program(renderer, error);
    if (ready) {
        glBindVertexArray(renderer->overlay_array);
        glBindBuffer(GL_ARRAY_BUFFER, renderer->overlay_buffer);
        glDisable(GL_CULL_FACE);
        glDepthMask(GL_FALSE);
        mari_gl_blend_over();
        draw_marks(renderer->overlay_program, overlay->lines, overlay->line_count, 2,
                   overlay->line_width, overlay->hidden_alpha);
        draw_marks(renderer->overlay_program, overlay->points, overlay->point_count, 1,
                   overlay->point_size, overlay->hidden_alpha);
    }
    mari_gl_restore(&state);
    return ready;
}
