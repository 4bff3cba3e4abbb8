/* A crowd that is posed once an instance, against the same crowd drawn straight from its clip. */
#include "likeness.h"
#include "stage.h"

enum { CROWD = 120, CROWD_WIDTH = 12 };

typedef struct fixture {
    mari_avatar *avatar;
    mari_take *take;
    mari_bake *bake;
    test_stage stage;
    mari_render_model *model;
    mari_scene scene;
    test_picture plain, posed;
} fixture;

static int make_fixture(void **state)
{
    static fixture f;
    static mari_instance instances[CROWD];
    static const float happy = 0.8f;
    f.stage = test_stage_open(MARI_GL_ES);
    f.avatar = test_generate_avatar(TEST_SMALL_TENTACLES);
    f.take = test_generate_take(f.avatar, "wave", 17, 1.5f);
    mari_bake_options options = mari_bake_defaults();
    f.bake = test_bake(f.take, &options);
    for (int i = 0; i < CROWD; i++) {
        int row = i / CROWD_WIDTH;
        instances[i] = mari_instance_defaults();
        instances[i].position = (mari_vec3){(float)(i % CROWD_WIDTH) - 5.5f, 0, -(float)row};
        instances[i].clip.phase = 0.137f * (float)i;
        instances[i].expressions = i % 3 ? NULL : &happy;
    }
    f.model = test_model(f.bake, instances, CROWD);
    f.scene = mari_scene_defaults();
    f.scene.view = mari_view_look_at((mari_vec3){0, 9, 9}, (mari_vec3){0, 0, -3}, 1, 1);
    f.scene.detail_pixels = 0;
    f.scene.time = 0.4f;
    *state = &f;
    return 0;
}

static int free_fixture(void **state)
{
    fixture *f = *state;
    mari_render_model_destroy(f->model);
    test_stage_close(&f->stage);
    mari_bake_destroy(f->bake);
    mari_take_destroy(f->take);
    mari_avatar_destroy(f->avatar);
    return 0;
}

static void draw_with_limit(test_picture *picture, fixture *f, int limit)
{
    f->model->poses.limit = limit;
    test_draw(picture, &f->stage, &f->scene, f->model);
    assert_int_equal(f->model->poses.count, limit);
}

static void expect_same_pictures(const fixture *f)
{
    require(test_covered_pixels(&f->plain) > 1000);
    assert_at_most(test_differing_share((const uint8_t *)f->plain.rgba,
                                        (const uint8_t *)f->posed.rgba, TEST_SIDE * TEST_SIDE, 2),
                   0.001f);
}

static void any_share_of_a_crowd_may_be_posed(void **state)
{
    fixture *f = *state;
    require(CROWD > f->model->poses.a_row); /* so the texture grows, and has several rows */
    draw_with_limit(&f->plain, f, 0);
    const int limits[] = {1, CROWD / 2, CROWD};
    for (int i = 0; i < MARI_COUNT_OF(limits); i++) {
        draw_with_limit(&f->posed, f, limits[i]);
        expect_same_pictures(f);
    }
}

/* A caller that fills its shadow map has these set, and they must not keep the poses out. */
static void poses_are_written_past_the_callers_mask_and_scissor(void **state)
{
    fixture *f = *state;
    mari_error error;
    mari_scene later = f->scene;
    later.time += 0.2f;
    later.floor.radius = 0;
    const mari_overlay_vertex dot = {{0, -1, -3}, {0, 1, 0, 1}};
    const mari_overlay backdrop = {.points = &dot, .point_count = 1, .point_size = 4 * TEST_SIDE};
    test_picture *pictures[] = {&f->plain, &f->posed};
    for (int posed = 0; posed < 2; posed++) {
        f->model->poses.limit = posed * CROWD;
        mari_canvas_clear(f->stage.canvas, (mari_vec4){0});
        glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
        glScissor(8, 8, TEST_SIDE, TEST_SIDE);
        glEnable(GL_SCISSOR_TEST);
        mari_gl_state before = mari_gl_save();
        assert_done(mari_renderer_draw_depth(f->stage.renderer, &later, &f->model, 1, &error),
                    error);
        mari_gl_state after = mari_gl_save();
        assert_memory_equal(&before, &after, sizeof before);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        glDisable(GL_SCISSOR_TEST);
        assert_done(mari_renderer_draw_overlay(f->stage.renderer, &later, &backdrop, &error),
                    error);
        test_read(pictures[posed], &f->stage);
    }
    require(test_covered_pixels(&f->plain) < TEST_SIDE * TEST_SIDE - 200);
    expect_same_pictures(f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_share_of_a_crowd_may_be_posed),
        cmocka_unit_test(poses_are_written_past_the_callers_mask_and_scissor),
    };
    return cmocka_run_group_tests(tests, make_fixture, free_fixture);
}
