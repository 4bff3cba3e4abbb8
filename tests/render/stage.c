#include "stage.h"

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
    mari_bake_options options = test_bake_options(mode);
    options.level_count = 1;
    options.measure = avatar->vertex_count < 100000;
    return test_bake_takes(avatar, takes, count, &options);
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
