/* Far characters as impostors, against the whole meshes that they stand for. */
#include "render/context.h"
#include "stage.h"
#include <marionette/retarget.h>
#include <marionette/sample.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 5, COUNT = COLUMNS * 4, BLOCK = 4 };

typedef struct fixture {
    mari_bake *bakes[2]; /* `bones` and `vat` */
    test_stage stage;
    mari_render_model *model;
    mari_instance instances[COUNT];
    test_picture cards, meshes;
} fixture;

static fixture shared;

static int bake_the_walk(void **state)
{
    (void)state;
    mari_error error;
    mari_avatar *avatar = mari_sample_avatar(&error);
    mari_motion *walk = mari_sample_motion(MARI_SAMPLE_WALK, &error);
    mari_retarget_options in_place = mari_retarget_defaults();
    in_place.root_motion = MARI_ROOT_MOTION_IN_PLACE;
    mari_take *take =
        avatar && walk ? mari_retarget(NULL, avatar, walk, 0, &in_place, &error) : NULL;
    assert_done(take, error);
    for (mari_bake_mode mode = MARI_BAKE_BONES; mode <= MARI_BAKE_VAT; mode++) {
        mari_bake_options options = test_bake_options(mode);
        options.measure = false;
        shared.bakes[mode] = test_bake(take, &options);
    }
    mari_take_destroy(take);
    mari_motion_destroy(walk);
    mari_avatar_destroy(avatar);
    return 0;
}

static int free_bakes(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) mari_bake_destroy(shared.bakes[i]);
    return 0;
}

static void set_instances(fixture *f)
{
    mari_error error;
    assert_done(mari_render_model_set_instances(f->model, f->instances, COUNT, &error), error);
}

/* A block of walkers, each at its own phase. */
static fixture *open_crowd(mari_gl_api api, mari_bake_mode mode)
{
    fixture *f = &shared;
    f->stage = test_stage_open(api);
    for (int i = 0; i < COUNT; i++) {
        int row = i / COLUMNS;
        f->instances[i] = mari_instance_defaults();
        f->instances[i].position =
            (mari_vec3){(float)(i % COLUMNS - 2), 0, 2.0f * (1.5f - (float)row)};
        f->instances[i].clip = (mari_instance_clip){0, 0.137f * (float)i, 1, true};
    }
    f->model = test_model(f->bakes[mode], f->instances, COUNT);
    return f;
}

static void close_crowd(fixture *f)
{
    mari_render_model_destroy(f->model);
    test_stage_close(&f->stage);
}

/* From so far away that all are seen from one direction. The picture is `metres` wide. */
static mari_scene far_scene(mari_vec3 direction, float metres)
{
    const float distance = 300;
    mari_scene scene = mari_scene_defaults();
    mari_vec3 middle = {0, 0.6f, 0};
    direction = mari_vec3_normalize(direction, MARI_AXIS_Z);
    scene.view = mari_view_look_at(mari_vec3_add_scaled(middle, direction, distance), middle,
                                   metres / distance, 1);
    scene.floor.radius = 20;
    scene.floor.color.w = 0;
    scene.time = 0.3f;
    return scene;
}

/* The mean difference, of 255, between the colours of small blocks with their alpha multiplied in,
 * over the blocks that show something. Blocks forgive a sample that falls the other way. */
static float block_difference(const test_picture *a, const test_picture *b)
{
    float total = 0, count = 0;
    for (int block = 0; block < TEST_SIDE * TEST_SIDE / BLOCK / BLOCK; block++) {
        int left = block * BLOCK % TEST_SIDE, top = block * BLOCK / TEST_SIDE * BLOCK, shown = 0;
        float sums[4] = {0};
        for (int i = 0; i < BLOCK * BLOCK; i++) {
            const uint8_t *p = a->rgba[top + i / BLOCK][left + i % BLOCK];
            const uint8_t *q = b->rgba[top + i / BLOCK][left + i % BLOCK];
            for (int c = 0; c < 3; c++) sums[c] += (float)(p[c] * p[3] - q[c] * q[3]) / 255;
            sums[3] += (float)(p[3] - q[3]);
            shown |= p[3] | q[3];
        }
        for (int c = 0; c < 4; c++) total += fabsf(sums[c]) / (4 * BLOCK * BLOCK);
        if (shown) count++;
    }
    return total / count;
}

static bool all_are_impostors(const fixture *f)
{
    return f->cards.stats.triangles == 2 * 2 * (int64_t)COUNT; /* in the picture and the shadow */
}

/* Leaves the second frame of impostors in `cards`, and gives its difference from whole meshes. */
static float compare(fixture *f, mari_scene scene)
{
    for (int frame = 0; frame < 2; frame++) test_draw(&f->cards, &f->stage, &scene, f->model);
    require(all_are_impostors(f));
    assert_int_equal(f->cards.stats.visible_instances, COUNT);
    scene.detail_pixels = 0;
    test_draw(&f->meshes, &f->stage, &scene, f->model);
    return block_difference(&f->cards, &f->meshes);
}

/* What a detail of one pixel allows: the difference that moving the meshes by a pixel makes. */
static float one_pixel(const fixture *f)
{
    test_picture *moved = calloc(1, sizeof *moved);
    require(moved);
    memcpy(moved->rgba, (const uint8_t *)f->meshes.rgba + 4, sizeof moved->rgba - 4);
    float difference = block_difference(moved, &f->meshes);
    free(moved);
    return difference;
}

static void they_look_like_the_meshes_from_any_side(void **state)
{
    (void)state;
    const mari_vec3 directions[] = {{0.3f, 0.5f, 1}, {-1, 0.5f, -0.6f}, {0.05f, 1, 0.2f}};
    for (int i = 0; i < MARI_COUNT_OF(directions); i++) {
        fixture *f =
            open_crowd(i == 1 ? MARI_GL_ES : MARI_GL_ANY, i == 2 ? MARI_BAKE_VAT : MARI_BAKE_BONES);
        for (int j = 0; j < COUNT; j++)
            f->instances[j].rotation = mari_quat_from_axis_angle(MARI_AXIS_Y, (float)i);
        set_instances(f);
        float difference = compare(f, far_scene(directions[i], 8));
        assert_at_most(difference, one_pixel(f));
        close_crowd(f);
    }
}

static void time_light_and_colours_need_no_new_cells(void **state)
{
    (void)state;
    fixture *f = open_crowd(MARI_GL_ANY, MARI_BAKE_BONES);
    mari_scene scene = far_scene((mari_vec3){0.3f, 0.5f, 1}, 8);
    test_draw(&f->cards, &f->stage, &scene, f->model);
    test_picture *before = malloc(sizeof *before);
    mari_vec4 *dyes = calloc((size_t)f->model->bake->material_count, sizeof *dyes);
    require(before && dyes);
    for (int change = 0; change < 3; change++) {
        *before = f->cards;
        if (change == 0) scene.time += 0.25f;
        if (change == 1) scene.light.color = (mari_vec3){0.1f, 0.2f, 0.9f};
        for (int i = 0; change == 2 && i < f->model->bake->material_count; i++)
            dyes[i] = i % 2 ? (mari_vec4){1, 1, 1, 0} : (mari_vec4){4, 0, 0, 1};
        for (int i = 0; change == 2 && i < COUNT; i++) {
            f->instances[i].material_colors = i % 2 ? dyes : NULL;
            f->instances[i].tint = i % 2 ? (mari_vec3){1, 1, 1} : (mari_vec3){0, 1, 0};
        }
        set_instances(f);
        test_draw(&f->cards, &f->stage, &scene, f->model);
        require(all_are_impostors(f));
        float difference = compare(f, scene);
        assert_at_most(difference, one_pixel(f));
        require(block_difference(before, &f->meshes) > difference);
    }
    free(before);
    free(dyes);
    close_crowd(f);
}

static void multisampling_smooths_their_edges(void **state)
{
    (void)state;
    mari_error error;
    fixture *f = open_crowd(MARI_GL_DESKTOP, MARI_BAKE_BONES);
    mari_scene scene = far_scene((mari_vec3){0.3f, 0.5f, 1}, 8);
    float aliased = compare(f, scene);
    mari_canvas_destroy(f->stage.canvas);
    assert_done(f->stage.canvas = mari_canvas_create(TEST_SIDE, TEST_SIDE, 16, &error), error);
    scene.detail_pixels = (float)mari_canvas_scale(f->stage.canvas);
    assert_at_most(compare(f, scene), aliased);
    require(!glIsEnabled(GL_SAMPLE_ALPHA_TO_COVERAGE));
    close_crowd(f);
}

/* The picture stands still while the allowed error rises, as it would for a crowd that recedes. */
static void a_mesh_gives_way_by_degrees(void **state)
{
    (void)state;
    fixture *f = open_crowd(MARI_GL_ANY, MARI_BAKE_BONES);
    mari_scene scene = far_scene((mari_vec3){0.3f, 0.5f, 1}, 8);
    scene.floor.radius = 0;
    scene.detail_pixels = 0.2f;
    int mixed_frames = 0;
    float largest_step = 0, all_steps = 0;
    while (f->model->impostors.whole_count < COUNT) {
        f->meshes = f->cards;
        scene.detail_pixels *= 1.01f;
        require(scene.detail_pixels < 1);
        test_draw(&f->cards, &f->stage, &scene, f->model);
        if (f->model->impostors.count == 0) continue;
        float step = block_difference(&f->cards, &f->meshes);
        largest_step = mari_max(largest_step, step);
        all_steps += step;
        mixed_frames++;
    }
    require(mixed_frames >= 10);
    assert_at_most(largest_step, 0.25f * all_steps);
    close_crowd(f);
}

static void a_cross_fade_and_the_followed_character_stay_meshes(void **state)
{
    (void)state;
    fixture *f = open_crowd(MARI_GL_ANY, MARI_BAKE_BONES);
    mari_scene scene = far_scene((mari_vec3){0.3f, 0.5f, 1}, 8);
    f->instances[0].full_detail = true;
    f->instances[1].fade_seconds = 1;
    set_instances(f);
    test_draw(&f->cards, &f->stage, &scene, f->model);
    assert_int_equal(f->model->impostors.count, COUNT - 2);
    scene.time = 1.5f;
    test_draw(&f->cards, &f->stage, &scene, f->model);
    assert_int_equal(f->model->impostors.count, COUNT - 1);
    assert_int_equal(f->cards.stats.visible_instances, COUNT);
    close_crowd(f);
}

/* The first view's pages are given away, and must be drawn again. */
static void a_view_comes_back_the_same_after_many_others(void **state)
{
    (void)state;
    fixture *f = open_crowd(MARI_GL_ANY, MARI_BAKE_BONES);
    mari_scene first = far_scene((mari_vec3){0, 0.5f, 1}, 8);
    test_draw(&f->meshes, &f->stage, &first, f->model);
    int pages = f->model->impostors.page_count;
    for (int i = 1; i <= 4; i++) {
        mari_scene other = far_scene((mari_vec3){1, 0.5f, 1.5f - (float)i}, 8);
        test_draw(&f->cards, &f->stage, &other, f->model);
    }
    assert_at_most(f->model->impostors.page_count, 2 * pages);
    test_draw(&f->cards, &f->stage, &first, f->model);
    require(!all_are_impostors(f));
    assert_memory_equal(f->cards.rgba, f->meshes.rgba, sizeof f->cards.rgba);
    close_crowd(f);
}

/* Neither poses nor cells can be drawn with lines. The `vat` mode has no poses to spoil. */
static void a_wireframe_shows_the_meshes(void **state)
{
    (void)state;
    fixture *f = open_crowd(MARI_GL_DESKTOP, MARI_BAKE_BONES);
    ((void (*)(GLenum, GLenum))mari_gl_context_function("glPolygonMode"))(GL_FRONT_AND_BACK,
                                                                          GL_LINE);
    mari_scene scene = far_scene((mari_vec3){0.3f, 0.5f, 1}, 8);
    scene.floor.radius = 0;
    f->instances[0].full_detail = true;
    set_instances(f);
    test_draw(&f->cards, &f->stage, &scene, f->model);
    mari_render_model *vat = test_model(f->bakes[MARI_BAKE_VAT], f->instances, COUNT);
    test_draw(&f->meshes, &f->stage, &scene, vat);
    assert_int_equal(f->model->impostors.count, 0);
    assert_at_most(block_difference(&f->cards, &f->meshes), 1);
    mari_render_model_destroy(vat);
    close_crowd(f);
}

static void an_effect_that_is_chosen_between_frames_shows(void **state)
{
    (void)state;
    mari_error error;
    fixture *f = open_crowd(MARI_GL_DESKTOP, MARI_BAKE_BONES);
    mari_scene scene = far_scene((mari_vec3){0.3f, 0.5f, 1}, 8);
    scene.floor.radius = 0;
    for (int i = 0; i < COUNT; i++) f->instances[i].effect_progress = 1;
    set_instances(f);
    test_draw(&f->cards, &f->stage, &scene, f->model);
    assert_int_equal(f->model->impostors.whole_count, COUNT);
    assert_done(
        mari_render_model_set_effect(f->model, MARI_EFFECT_DISSOLVE, MARI_VEC3_ZERO, &error),
        error);
    test_draw(&f->meshes, &f->stage, &scene, f->model);
    assert_int_equal(test_covered_pixels(&f->meshes), 0);
    close_crowd(f);
}

static void a_depth_pre_pass_keeps_the_meshes_and_a_shadow_map_does_not(void **state)
{
    (void)state;
    mari_error error;
    fixture *f = open_crowd(MARI_GL_ANY, MARI_BAKE_BONES);
    mari_scene scene = far_scene((mari_vec3){0.3f, 0.5f, 1}, 8),
               sun = far_scene((mari_vec3){1, 1, 0}, 8);
    for (int pre_pass = 1; pre_pass >= 0; pre_pass--) {
        mari_canvas_clear(f->stage.canvas, (mari_vec4){0});
        if (pre_pass)
            assert_done(mari_renderer_draw_depth(f->stage.renderer, &scene, &f->model, 1, &error),
                        error);
        assert_done(mari_renderer_draw_depth(f->stage.renderer, &sun, &f->model, 1, &error), error);
        test_draw(&f->cards, &f->stage, &scene, f->model);
        assert_int_equal(f->model->impostors.count, pre_pass ? 0 : COUNT);
    }
    close_crowd(f);
}

static void pages_go_to_the_most_used_views(void **state)
{
    (void)state;
    mari_error error;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_impostors impostors = {0};
    assert_done(mari_impostors_begin(&impostors, &arena, shared.bakes[0], &error), error);
    int room = MARI_MOST_PAGES / mari_impostors_timing(&impostors, shared.bakes[0], 0)->page_count;
    for (int view = 0; view < MARI_VIEW_COUNT; view++)
        for (int user = 0; user < view; user++) mari_impostors_demand(&impostors, view);
    mari_impostors_assign_pages(&impostors, shared.bakes[0]);
    for (int view = 0; view < MARI_VIEW_COUNT; view++)
        assert_int_equal(impostors.strips[view].first_page != MARI_NONE,
                         view >= MARI_VIEW_COUNT - room);
    mari_arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_look_like_the_meshes_from_any_side),
        cmocka_unit_test(time_light_and_colours_need_no_new_cells),
        cmocka_unit_test(multisampling_smooths_their_edges),
        cmocka_unit_test(a_mesh_gives_way_by_degrees),
        cmocka_unit_test(a_cross_fade_and_the_followed_character_stay_meshes),
        cmocka_unit_test(a_view_comes_back_the_same_after_many_others),
        cmocka_unit_test(a_wireframe_shows_the_meshes),
        cmocka_unit_test(an_effect_that_is_chosen_between_frames_shows),
        cmocka_unit_test(a_depth_pre_pass_keeps_the_meshes_and_a_shadow_map_does_not),
        cmocka_unit_test(pages_go_to_the_most_used_views),
    };
    return cmocka_run_group_tests(tests, bake_the_walk, free_bakes);
}
