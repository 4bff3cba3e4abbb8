#include "capture.h"

#include "render/renderer.h"
#include <stdlib.h>

static void draw_captured(test_stage *stage, mari_render_model *model, float time)
{
    mari_error error;
    mari_scene scene = mari_scene_defaults();
    scene.view = mari_view_look_at((mari_vec3){0, 0, 1000}, MARI_VEC3_ZERO, 1, 1);
    scene.time = time;
    scene.detail_pixels = 0;
    mari_scene_block block;
    mari_canvas_clear(stage->canvas, (mari_vec4){0});
    mari_gl_state state = mari_renderer_begin(&block, stage->renderer, &scene);
    mari_selection_view view = mari_selection_view_of(&scene, &block, false);
    assert_done(mari_model_prepare(&(mari_render_stats){0}, model, &view, &error), error);
    assert_done(mari_model_pose(model, &state, &error), error);
    bool posed = model->poses.count > 0;
    assert_done(mari_model_use_program(model, MARI_PROGRAM_CAPTURE, posed, &error), error);

    mari_render_stats stats = {0};
    mari_model_pass pass = {MARI_PROGRAM_CAPTURE, MARI_PASS_OPAQUE, .last = MARI_PASS_BLEND};
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_TRIANGLES);
    assert_done(mari_model_draw(&stats, model, &pass, &error), error);
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);
    mari_gl_restore(&state);
}

test_corner *test_capture(int *count, test_stage *stage, mari_render_model *model, float time)
{
    const mari_bake_range *passes = model->bake->mesh.levels[0].passes;
    *count = 0;
    for (int pass = 0; pass <= MARI_PASS_BLEND; pass++) *count += passes[pass].index_count;
    GLsizeiptr size = *count * (GLsizeiptr)sizeof(test_corner);
    GLuint buffer, query, written = 0;
    glGenBuffers(1, &buffer);
    glGenQueries(1, &query);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, size, NULL, GL_STREAM_READ);
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
    draw_captured(stage, model, time);
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &written);
    assert_int_equal(3 * written, *count);

    const test_corner *mapped =
        glMapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, size, GL_MAP_READ_BIT);
    test_corner *corners = malloc((size_t)size);
    require(mapped && corners);
    for (int i = 0; i < *count; i++) corners[i] = mapped[i];
    glUnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
    glDeleteBuffers(1, &buffer);
    glDeleteQueries(1, &query);
    return corners;
}
