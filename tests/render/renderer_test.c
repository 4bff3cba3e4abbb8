/* Crowds, shadows, effects and overlays, and the renderer's manners in a caller's context. */
#include "likeness.h"
#include "stage.h"
#include <stdlib.h>
#include <string.h>

typedef struct fixture {
    mari_avatar *avatar;
    mari_take *take;
    mari_bake *bakes[3]; /* by mode */
    test_stage stage;
    mari_render_model *model; /* of `vat`, which the tests share with its compiled programs */
    test_picture first, second;
} fixture;

static fixture shared;

static fixture *get_fixture(void)
{
    fixture *f = &shared;
    mari_error error;
    mari_instance instance = mari_instance_defaults();
    if (!f->model) {
        f->stage = test_stage_open(MARI_GL_ANY);
        f->avatar = test_generate_avatar(TEST_SMALL_TENTACLES);
        f->take = test_generate_take(f->avatar, "wave", 17, 1);
        mari_bake_options options = mari_bake_defaults();
        for (options.mode = 0; options.mode <= MARI_BAKE_GEOMETRY; options.mode++)
            f->bakes[options.mode] = test_bake(f->take, &options);
        f->model = test_model(f->bakes[MARI_BAKE_VAT], &instance, 1);
    }
    assert_done(mari_render_model_set_instances(f->model, &instance, 1, &error), error);
    return f;
}

static int free_fixture(void **state)
{
    (void)state;
    if (!shared.model) return 0;
    mari_render_model_destroy(shared.model);
    test_stage_close(&shared.stage);
    for (int i = 0; i < 3; i++) mari_bake_destroy(shared.bakes[i]);
    mari_take_destroy(shared.take);
    mari_avatar_destroy(shared.avatar);
    return 0;
}

static mari_scene bare_scene(void)
{
    mari_scene scene = mari_scene_defaults();
    scene.floor.radius = 0;
    return scene;
}

static float difference(const fixture *f, int levels)
{
    return test_differing_share((const uint8_t *)f->first.rgba, (const uint8_t *)f->second.rgba,
                                TEST_SIDE * TEST_SIDE, levels);
}

static void set_instances(mari_render_model *model, const mari_instance *instances, int count)
{
    mari_error error;
    assert_done(mari_render_model_set_instances(model, instances, count, &error), error);
}

/* A line of them, from the origin to 100 m away. */
static void set_queue(mari_render_model *model, int count)
{
    mari_instance *instances = calloc((size_t)count, sizeof *instances);
    require(instances);
    for (int i = 0; i < count; i++) {
        instances[i] = mari_instance_defaults();
        instances[i].position.z = -100.0f * (float)i / (float)count;
        instances[i].clip.phase = 0.137f * (float)i;
    }
    set_instances(model, instances, count);
    free(instances);
}

/* The first frame also draws the cells of impostors. */
static void draw_twice(test_picture *picture, fixture *f, const mari_scene *scene,
                       mari_render_model *model)
{
    for (int frame = 0; frame < 2; frame++) test_draw(picture, &f->stage, scene, model);
}

static void draws_do_not_grow_with_the_crowd(void **state)
{
    (void)state;
    fixture *f = get_fixture();
    mari_scene scene = mari_scene_defaults();
    const mari_bake_mesh *mesh = &f->model->bake->mesh;
    require(mesh->level_count > 1);
    set_queue(f->model, 100);
    draw_twice(&f->first, f, &scene, f->model);
    set_queue(f->model, 400);
    draw_twice(&f->second, f, &scene, f->model);
    assert_int_equal(f->second.stats.visible_instances, 400);
    assert_int_equal(f->second.stats.draw_calls, f->first.stats.draw_calls);
    assert_at_most(f->second.stats.draw_calls, (MARI_PASS_COUNT + 1) * mesh->level_count);

    scene.detail_pixels = 0;
    set_queue(f->model, 100);
    test_draw(&f->second, &f->stage, &scene, f->model);
    assert_int_equal(f->second.stats.draw_calls, MARI_PASS_COUNT + 1);
    assert_at_most((double)f->first.stats.triangles, 0.5 * (double)f->second.stats.triangles);
}

static void every_mode_draws_the_same_crowd(void **state)
{
    (void)state;
    fixture *f = get_fixture();
    mari_scene scene = bare_scene();
    scene.view = mari_view_look_at((mari_vec3){2, 1.5f, 4}, (mari_vec3){0, 0.8f, -2}, 0.7f, 1);
    scene.time = 1.23f;
    set_queue(f->model, 50);
    draw_twice(&f->first, f, &scene, f->model);
    require(test_covered_pixels(&f->first) > 1000);
    for (mari_bake_mode mode = MARI_BAKE_BONES; mode <= MARI_BAKE_GEOMETRY; mode += 2) {
        mari_render_model *model = test_model(f->bakes[mode], NULL, 0);
        set_queue(model, 50);
        draw_twice(&f->second, f, &scene, model);
        assert_at_most(difference(f, 16), 0.01);
        assert_at_most(f->second.stats.draw_calls,
                       f->first.stats.draw_calls * mari_max_int(f->bakes[mode]->span_count, 1));
        mari_render_model_destroy(model);
    }
}

static void culling_drops_only_what_cannot_be_seen(void **state)
{
    (void)state;
    fixture *f = get_fixture();
    mari_scene scene = bare_scene();
    mari_instance instance = mari_instance_defaults();
    for (int step = 0; step < 40; step++) { /* out of the view to the right */
        instance.position.x = 0.1f * (float)step;
        set_instances(f->model, &instance, 1);
        test_draw(&f->first, &f->stage, &scene, f->model);
        if (f->first.stats.visible_instances == 0) break;
        f->second = f->first;
    }
    assert_int_equal(f->first.stats.draw_calls, 0);
    assert_int_equal(test_covered_pixels(&f->second), 0);

    /* Under a low sun on its side, its shadow is still in the picture. */
    scene.floor = mari_scene_defaults().floor;
    scene.floor.color.w = 0;
    scene.light.direction = (mari_vec3){3, 1, 0};
    test_draw(&f->first, &f->stage, &scene, f->model);
    require(test_covered_pixels(&f->first) > 20);
}

static float mean_column(const test_picture *picture)
{
    float sum = 0, total = 0;
    for (int i = 0; i < TEST_SIDE * TEST_SIDE; i++) {
        const uint8_t *pixel = picture->rgba[i / TEST_SIDE][i % TEST_SIDE];
        float alpha = pixel[3];
        sum += alpha * (float)(i % TEST_SIDE);
        total += alpha;
    }
    return sum / total;
}

static void shadows_fall_away_from_the_light_and_move_with_the_clip(void **state)
{
    (void)state;
    fixture *f = get_fixture();
    mari_scene scene = mari_scene_defaults();
    mari_instance instance = mari_instance_defaults();
    instance.position = (mari_vec3){-10.75f, 10, 0}; /* far overhead, so only its shadow shows */
    set_instances(f->model, &instance, 1);
    scene.view = mari_view_look_at((mari_vec3){0, 5, 0.01f}, MARI_VEC3_ZERO, 0.8f, 1);
    scene.light.direction = (mari_vec3){-1, 1, 0};
    scene.floor.color.w = 0;
    test_draw(&f->first, &f->stage, &scene, f->model);
    assert_near(mean_column(&f->first), 0.5 * TEST_SIDE, 0.1 * TEST_SIDE);
    scene.time = 0.25f;
    test_draw(&f->second, &f->stage, &scene, f->model);
    require(difference(f, 16) > 0.01f);
}

static void effects_run_from_untouched_to_complete(void **state)
{
    (void)state;
    fixture *f = get_fixture();
    mari_error error;
    mari_scene scene = bare_scene();
    scene.outlines = false;
    test_draw(&f->first, &f->stage, &scene, f->model);
    for (mari_effect effect = MARI_EFFECT_DISSOLVE; effect <= MARI_EFFECT_HOLOGRAM; effect++) {
        assert_done(mari_render_model_set_effect(f->model, effect, MARI_AXIS_Y, &error), error);
        mari_instance instances[2] = {mari_instance_defaults(), mari_instance_defaults()};
        instances[1].position.z = 100; /* unseen, but it makes the geometry shader run */
        instances[1].effect_progress = 1;
        for (int halves = 0; halves <= 2; halves++) {
            instances[0].effect_progress = 0.5f * (float)halves;
            set_instances(f->model, instances, 2);
            test_draw(&f->second, &f->stage, &scene, f->model);
            require(halves ? difference(f, 16) > 0.03f : difference(f, 2) < 0.002f);
            bool gone = halves == 2 && effect != MARI_EFFECT_HOLOGRAM;
            assert_int_equal(test_covered_pixels(&f->second) == 0, gone);
        }
    }
    assert_done(mari_render_model_set_effect(f->model, MARI_EFFECT_NONE, MARI_AXIS_Y, &error),
                error);
}

static void the_depth_pass_hides_an_overlay_and_draws_no_colour(void **state)
{
    (void)state;
    fixture *f = get_fixture();
    mari_error error;
    mari_scene scene = bare_scene();
    const mari_overlay_vertex ends[] = {{{-9, 0.8f, -3}, {1, 0, 0, 1}},
                                        {{9, 0.8f, -3}, {1, 0, 0, 1}}};
    const mari_overlay_vertex dot = {{0, 1.3f, 3}, {0, 1, 0, 1}};
    mari_overlay overlay = {ends, &dot, 1, 1, .line_width = 3, .point_size = 9};
    test_picture *pictures[] = {&f->first, &f->second};
    for (int behind = 0; behind < 2; behind++) {
        mari_canvas_clear(f->stage.canvas, (mari_vec4){0});
        assert_done(mari_renderer_draw_depth(f->stage.renderer, &scene, &f->model, behind, &error),
                    error);
        assert_done(mari_renderer_draw_overlay(f->stage.renderer, &scene, &overlay, &error), error);
        test_read(pictures[behind], &f->stage);
    }
    /* A smoothed edge adds a pixel to each width. */
    assert_near(test_covered_pixels(&f->first), 4 * TEST_SIDE + MARI_PI * 5 * 5, 10);
    require(test_covered_pixels(&f->second) < test_covered_pixels(&f->first) - 20);
}

static void the_callers_state_survives_a_draw(void **state)
{
    (void)state;
    fixture *f = get_fixture();
    mari_error error;
    mari_scene scene = mari_scene_defaults();
    mari_canvas_clear(f->stage.canvas, (mari_vec4){0});
    glViewport(0, 0, 100, 100);
    glScissor(0, 0, TEST_SIDE / 2, TEST_SIDE);
    glEnable(GL_SCISSOR_TEST);
    glDepthFunc(GL_GREATER);
    glFrontFace(GL_CW);
    glBlendFunc(GL_DST_COLOR, GL_ZERO);
    mari_gl_state before = mari_gl_save();
    assert_done(mari_renderer_draw(NULL, f->stage.renderer, &scene, &f->model, 1, &error), error);
    mari_gl_state after = mari_gl_save();
    assert_memory_equal(&before, &after, sizeof before);
    glDisable(GL_SCISSOR_TEST);
    test_read(&f->first, &f->stage);
    require(f->first.rgba[TEST_SIDE - 5][TEST_SIDE / 2 - 1][3] > 0);
    assert_int_equal(f->first.rgba[TEST_SIDE - 5][TEST_SIDE / 2][3], 0);
}

static void instances_that_cannot_be_drawn_are_refused(void **state)
{
    (void)state;
    fixture *f = get_fixture();
    mari_mat34 palette = mari_mat34_identity();
    mari_instance wrong[5];
    for (int i = 0; i < MARI_COUNT_OF(wrong); i++) wrong[i] = mari_instance_defaults();
    wrong[0].clip.index = 1;
    wrong[1].clip.phase = NAN;
    wrong[2].scale = 0;
    wrong[3].palette = &palette;
    wrong[4].previous.index = MARI_NONE, wrong[4].fade_seconds = 1;
    for (int i = 0; i < MARI_COUNT_OF(wrong); i++) {
        mari_error error = {0};
        assert_false(mari_render_model_set_instances(f->model, &wrong[i], 1, &error));
        assert_int_equal(error.code, MARI_ERROR_INVALID);
    }
    mari_scene scene = bare_scene();
    test_draw(&f->first, &f->stage, &scene, f->model);
    assert_int_equal(f->first.stats.visible_instances, 1); /* the earlier ones stay */
}

/* Antialiasing averages light, not bytes: half of white is 188. */
static void a_canvas_resolves_edges_in_linear_light(void **state)
{
    (void)state;
    get_fixture();
    for (int samples = 4; samples <= 16; samples *= 4) {
        mari_error error;
        mari_canvas *canvas = mari_canvas_create(1, 1, samples, &error);
        assert_done(canvas, error);
        mari_canvas_clear(canvas, (mari_vec4){0, 0, 0, 1});
        glEnable(GL_SCISSOR_TEST);
        glScissor(0, 0, 1, 2);
        mari_canvas_clear(canvas, (mari_vec4){1, 1, 1, 1});
        glDisable(GL_SCISSOR_TEST);
        uint8_t rgba[4];
        mari_canvas_read(&(mari_pixels){1, 1, rgba}, 0, 0, canvas);
        assert_near(rgba[0], 188, 2);
        mari_canvas_destroy(canvas);
    }
}

/* As an importer may: each vertex keeps its attributes, but not its place in the buffer. */
static void a_vat_survives_the_reordering_of_its_vertices(void **state)
{
    (void)state;
    fixture *f = get_fixture();
    mari_scene scene = bare_scene();
    scene.time = 0.21f;
    test_draw(&f->first, &f->stage, &scene, f->model);
    mari_bake turned = *f->bakes[MARI_BAKE_VAT];
    const mari_bake_mesh *from = &f->model->bake->mesh;
    mari_bake_mesh *to = &turned.mesh;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    int last = from->vertex_count - 1;
    uint16_t *indices = to->indices = MARI_NEW(&arena, uint16_t, from->index_count);
    to->ids = MARI_NEW(&arena, mari_bake_ids, last + 1);
    to->uvs = MARI_NEW(&arena, mari_vec4, last + 1);
    require(indices && to->ids && to->uvs);
    for (int i = 0; i < from->index_count; i++)
        indices[i] = (uint16_t)(last - (int)mari_bake_index(from, i));
    for (int i = 0; i <= last; i++)
        to->ids[i] = from->ids[last - i], to->uvs[i] = from->uvs[last - i];
    mari_instance instance = mari_instance_defaults();
    mari_render_model *model = test_model(&turned, &instance, 1);
    test_draw(&f->second, &f->stage, &scene, model);
    require(test_covered_pixels(&f->first) > 1000);
    assert_at_most(difference(f, 0), 0);
    mari_render_model_destroy(model);
    mari_arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draws_do_not_grow_with_the_crowd),
        cmocka_unit_test(every_mode_draws_the_same_crowd),
        cmocka_unit_test(culling_drops_only_what_cannot_be_seen),
        cmocka_unit_test(shadows_fall_away_from_the_light_and_move_with_the_clip),
        cmocka_unit_test(effects_run_from_untouched_to_complete),
        cmocka_unit_test(the_depth_pass_hides_an_overlay_and_draws_no_colour),
        cmocka_unit_test(the_callers_state_survives_a_draw),
        cmocka_unit_test(instances_that_cannot_be_drawn_are_refused),
        cmocka_unit_test(a_canvas_resolves_edges_in_linear_light),
        cmocka_unit_test(a_vat_survives_the_reordering_of_its_vertices),
    };
    return cmocka_run_group_tests(tests, NULL, free_fixture);
}
