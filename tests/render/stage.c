#include "stage.h"

#include "base/buffer.h"
#include "base/number.h"
#include "render/renderer.h"
#include "support/file.h"
#include <stdlib.h>

test_stage test_stage_open(mari_gl_api api)
{
    mari_error error;
    test_stage stage = {.headless = mari_headless_create(api, &error)};
    if (!stage.headless) test_skip(error.message);
    assert_done(stage.renderer = mari_renderer_create(&error), error);
    assert_done(stage.canvas = mari_canvas_create(TEST_SIDE, TEST_SIDE, 1, &error), error);
    return stage;
}

void test_stage_close(test_stage *stage)
{
    mari_canvas_destroy(stage->canvas);
    mari_renderer_destroy(stage->renderer);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    mari_headless_destroy(stage->headless);
}

mari_bake *test_quick_bake(const mari_avatar *avatar, const mari_take *const *takes, int count,
                           mari_bake_mode mode)
{
    mari_error error;
    mari_bake_options options = mari_bake_defaults();
    options.mode = mode;
    options.level_count = 1;
    options.measure = avatar->vertex_count < 100000;
    mari_bake *bake = mari_bake_create(avatar, takes, count, &options, &error);
    assert_done(bake, error);
    return bake;
}

mari_render_model *test_model(const mari_bake *bake, const mari_instance *instances, int count)
{
    mari_error error;
    mari_render_model *model = mari_render_model_create(bake, &error);
    assert_done(model, error);
    assert_done(mari_render_model_set_instances(model, instances, count, &error), error);
    return model;
}

void test_read(test_picture *picture, test_stage *stage)
{
    mari_pixels pixels = {TEST_SIDE, TEST_SIDE, (uint8_t *)picture->rgba};
    mari_canvas_read(&pixels, 0, 0, stage->canvas);
}

void test_draw(test_picture *picture, test_stage *stage, const mari_scene *scene,
               mari_render_model *model)
{
    mari_error error;
    mari_canvas_clear(stage->canvas, (mari_vec4){0});
    assert_done(mari_renderer_draw(&picture->stats, stage->renderer, scene, &model, 1, &error),
                error);
    test_read(picture, stage);
}

int test_covered_pixels(const test_picture *picture)
{
    int count = 0;
    for (int i = 0; i < TEST_SIDE * TEST_SIDE; i++)
        count += picture->rgba[i / TEST_SIDE][i % TEST_SIDE][3] > 0;
    return count;
}

float test_differing_share(const uint8_t *a, const uint8_t *b, int pixel_count, int levels)
{
    int count = 0;
    for (int i = 0; i < pixel_count; i++, a += 4, b += 4) {
        bool differs = false;
        for (int c = 0; c < 4; c++) differs |= abs(a[c] - b[c]) > levels;
        count += differs;
    }
    return (float)count / (float)pixel_count;
}

mari_pixels test_read_picture(mari_arena *arena, const char *path)
{
    mari_error error;
    mari_buffer file = {0};
    mari_pixels pixels;
    assert_done(mari_file_read(&file, path, SIZE_MAX, &error) &&
                    mari_image_decode(&pixels, arena, mari_buffer_bytes(&file), 4096, &error),
                error);
    mari_buffer_release(&file);
    return pixels;
}

void test_same_picture(const char *name, mari_pixels found, mari_pixels expected)
{
    require(found.width == expected.width && found.height == expected.height);
    int count = found.width * found.height;
    float share = test_differing_share(found.rgba, expected.rgba, count, 8);
    float shifted = test_differing_share(expected.rgba + 4, expected.rgba, count - 1, 8);
    print_message("%s: %s%% of the pixels differ by over 8 of 255; shifted by one, %s%% would\n",
                  name, mari_number_fixed(100 * share, 2).text,
                  mari_number_fixed(100 * shifted, 1).text);
    assert_at_most(share, 0.002);
    require(shifted > 0.03f); /* so there is something in it */
}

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
    assert_done(mari_model_prepare(model, &view, &error), error);
    assert_done(mari_model_use_program(model, MARI_PROGRAM_CAPTURE, &error), error);

    mari_render_stats stats = {0};
    mari_model_pass pass = {MARI_PROGRAM_CAPTURE, MARI_PASS_OPAQUE, MARI_PASS_BLEND, 0};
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
