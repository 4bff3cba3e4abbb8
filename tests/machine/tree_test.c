/* Blend trees: weights, the shared phase, and the travel and events that follow from them. */
#include "base/random.h"
#include "player.h"

#define LEFT "leftFootDown"
#define RIGHT "rightFootDown"

static const mari_clip *held_at(float level)
{
    return test_make_clip((test_clip){1.0f, true, .level = level});
}

static test_player *begin_tree(mari_blend_node tree)
{
    return test_begin_layer(&(mari_machine_state){"tree", .motion = tree}, 1, NULL, 0);
}

static void pose_at(test_player *player, float x, float y)
{
    test_set(player, "x", x);
    test_set(player, "y", y);
    test_play(player, 0.0f, 1);
}

static void a_line_blends_its_two_neighbours_and_holds_beyond_its_ends(void **state)
{
    (void)state;
    const mari_blend_node children[] = {{held_at(4.0f), .position.x = 3.0f},
                                        {held_at(0.0f), .position.x = -1.0f},
                                        {held_at(1.0f), .position.x = 1.0f}};
    test_player *player =
        begin_tree((mari_blend_node){.x = "x", .child_count = 3, .children = children});
    const float cases[][2] = {{-9, 0},       {-1, 0}, {0, 0.5f},     {1, 1},
                              {1.5f, 1.75f}, {3, 4},  {INFINITY, 4}, {NAN, 0.5f}};
    for (int i = 0; i < MARI_COUNT_OF(cases); i++) {
        pose_at(player, cases[i][0], 0.0f);
        assert_near(TEST_X(player), cases[i][1], 1e-4);
        assert_near(player->scalar, cases[i][1], 1e-4);
        assert_true(player->layer_count <= 2);
    }
}

static void blends_nest(void **state)
{
    (void)state;
    const mari_blend_node inner[] = {{.clip = held_at(2.0f)}, {held_at(6.0f), .position.x = 1.0f}};
    const mari_blend_node outer[] = {
        {.clip = held_at(0.0f)},
        {.position.x = 1.0f, .x = "y", .child_count = 2, .children = inner}};
    test_player *player =
        begin_tree((mari_blend_node){.x = "x", .child_count = 2, .children = outer});
    pose_at(player, 0.5f, 0.25f);
    assert_near(TEST_X(player), 0.5f * 3.0f, 1e-4);
}

enum { compass_count = 6 };

/* Standing, four ways at speed 1, and forwards at speed 3. */
static test_player *begin_compass(mari_blend_node *children, bool directional)
{
    const mari_vec2 positions[compass_count] = {{0, 0}, {0, 1}, {1, 0}, {0, -1}, {-1, 0}, {0, 3}};
    for (int i = 0; i < compass_count; i++) {
        children[i] = (mari_blend_node){held_at((float)i), .position = positions[i]};
    }
    return begin_tree((mari_blend_node){.x = "x",
                                        .y = "y",
                                        .directional = directional,
                                        .child_count = compass_count,
                                        .children = children});
}

static void a_plane_is_exact_at_its_children_and_smooth_between(void **state)
{
    (void)state;
    for (int directional = 0; directional < 2; directional++) {
        mari_blend_node children[compass_count];
        test_player *player = begin_compass(children, directional);
        for (int i = 0; i < compass_count; i++) {
            pose_at(player, children[i].position.x, children[i].position.y);
            assert_near(test_layer_of(player, children[i].clip).weight, 1.0, 1e-5);
        }
        pose_at(player, 0.0f, 1.5f);
        assert_near(test_layer_of(player, children[5].clip).weight, 0.25, 1e-5);
        mari_random random = {7};
        for (int trial = 0; trial < 2000; trial++) {
            float x = trial % 8 ? mari_random_between(&random, -3, 3) : -5e-4f;
            float y = mari_random_between(&random, -3, 4), total = 0.0f;
            pose_at(player, x, y);
            float before = TEST_X(player);
            for (int i = 0; i < player->layer_count; i++) total += player->layers[i].weight;
            assert_near(total, 1.0, 1e-5);
            pose_at(player, x + 1e-3f, y);
            assert_near(TEST_X(player), before, 0.03);
        }
    }
}

static void a_directional_plane_keeps_its_speed_on_a_diagonal(void **state)
{
    (void)state;
    mari_blend_node children[compass_count];
    test_player *player = begin_compass(children, true);
    pose_at(player, -sinf(MARI_PI / 6.0f), -cosf(MARI_PI / 6.0f));
    assert_near(test_layer_of(player, children[3].clip).weight, 2.0 / 3.0, 1e-4);
    assert_near(test_layer_of(player, children[4].clip).weight, 1.0 / 3.0, 1e-4);
}

typedef struct gaits {
    const mari_clip *idle, *walk, *run;
    test_player *player;
} gaits;

/* The walk limps, and the run has two strides and starts on the other foot. */
static gaits begin_gaits(float x)
{
    gaits g = {test_make_clip((test_clip){4.0f, true, .events = {{"breath", 1.0f}}}),
               test_make_clip(
                   (test_clip){1.0f, true, .speed = 1.0f, .events = {{LEFT, 0.0f}, {RIGHT, 0.6f}}}),
               .run = test_make_clip((test_clip){
                   1.2f, true, .speed = 3.0f,
                   .events = {{RIGHT, 0.1f}, {LEFT, 0.4f}, {RIGHT, 0.7f}, {LEFT, 1.0f}}})};
    const mari_blend_node children[] = {
        {.clip = g.idle}, {g.walk, .position.x = 1.0f}, {g.run, .position.x = 2.0f}};
    g.player = begin_tree((mari_blend_node){.x = "x", .child_count = 3, .children = children});
    test_set(g.player, "x", x);
    return g;
}

static void feet_land_together_in_clips_of_any_length_and_start(void **state)
{
    (void)state;
    gaits g = begin_gaits(1.5f);
    /* The steps take the means of 0.6 and 0.3 s, and of 0.4 and 0.3 s. */
    const float steps[][3] = {
        {0.45f, 0.6f, 0.7f}, {0.35f + 0.225f, 0.3f, 1.15f}, {0.225f, 0.6f, 0.1f}};
    for (int i = 0; i < MARI_COUNT_OF(steps); i++) {
        test_play(g.player, steps[i][0], 7);
        assert_near(test_layer_of(g.player, g.walk).time, steps[i][1], 1e-5);
        assert_near(test_layer_of(g.player, g.run).time, steps[i][2], 1e-5);
    }
}

static void a_blend_covers_the_mean_stride_whatever_the_time_step(void **state)
{
    (void)state;
    const int updates[] = {1, 3, 4800};
    for (int i = 0; i < MARI_COUNT_OF(updates); i++) {
        gaits g = begin_gaits(1.5f);
        test_play(g.player, 80.2f, updates[i]);
        /* 100 strides of 1.4 m in 0.8 s each, and 0.2 s of a step of 0.75 m in 0.45 s. */
        assert_near(g.player->place.translation.z, 140.0 + 0.75 * 0.2 / 0.45, 0.01);
        assert_int_equal(test_count_events(g.player, LEFT), 101);
        assert_int_equal(test_count_events(g.player, RIGHT), 100);
    }
}

static void an_idle_keeps_its_own_time_and_does_not_slow_the_walk(void **state)
{
    (void)state;
    gaits g = begin_gaits(0.25f);
    test_play(g.player, 2.5f, 150);
    assert_near(test_layer_of(g.player, g.idle).time, 2.5, 1e-5);
    assert_near(test_layer_of(g.player, g.walk).time, 0.5, 1e-5);
    assert_near(g.player->place.translation.z, 0.25 * 2.5, 1e-4);
    assert_int_equal(test_count_events(g.player, "breath"), 1);
    assert_near(g.player->events[0].weight, 0.25, 1e-6);
}

static void footsteps_alternate_however_the_blend_jumps(void **state)
{
    (void)state;
    gaits g = begin_gaits(1.0f);
    mari_random random = {3};
    for (int frame = 0; frame < 1500; frame++) {
        test_set(g.player, "x", mari_random_between(&random, 1.0f, 2.0f));
        test_play(g.player, mari_random_between(&random, 0.0f, frame % 100 ? 0.1f : 2.0f), 1);
    }
    assert_in_range(g.player->event_count, 150, TEST_MOST_EVENTS);
    for (int i = 0; i < g.player->event_count; i++) {
        assert_string_equal(g.player->events[i].name, i % 2 ? RIGHT : LEFT);
    }
}

static void a_turning_loop_closes_its_circle_in_one_update(void **state)
{
    (void)state;
    const mari_clip *arc =
        test_make_clip((test_clip){1.0f, true, .speed = 1.0f, .turn = MARI_PI / 2});
    test_player *player = begin_tree((mari_blend_node){.clip = arc});
    test_play(player, 42.0f, 1);
    assert_vec3_near(player->place.translation, mari_vec3_make(4.0f / MARI_PI, 0, 0), 2e-3);
    assert_quat_near(player->place.rotation, mari_quat_from_axis_angle(MARI_AXIS_Y, MARI_PI), 2e-3);

    /* Half of that turn at the same speed is a circle twice as wide. */
    const mari_blend_node children[] = {
        {.clip = test_make_clip((test_clip){1.0f, true, .speed = 1.0f})},
        {arc, .position.x = 1.0f}};
    player = begin_tree((mari_blend_node){.x = "x", .child_count = 2, .children = children});
    test_set(player, "x", 0.5f);
    test_play(player, 4.0f, 1);
    assert_vec3_near(player->place.translation, mari_vec3_make(8.0f / MARI_PI, 0, 0), 0.01);
}

static void a_speed_parameter_plays_backwards_and_stops(void **state)
{
    (void)state;
    gaits g = begin_gaits(0.0f);
    const mari_blend_node children[] = {{.clip = g.walk}, {g.run, .position.x = 1.0f}};
    mari_machine_state tree = {"tree", {.x = "x", .child_count = 2, .children = children}, "y"};
    test_player *player = test_begin_layer(&tree, 1, NULL, 0);
    pose_at(player, 0.5f, 0.0f);
    test_play(player, 1.0f, 1);
    assert_near(player->place.translation.z, 0.0, 0.0);
    test_set(player, "y", -2.0f);
    test_play(player, 2.0f, 9);
    assert_near(player->place.translation.z, -5 * 1.4, 1e-3);
    assert_int_equal(test_count_events(player, RIGHT), 5);
}

static void a_day_of_play_loses_no_time(void **state)
{
    (void)state;
    gaits g = begin_gaits(1.0f);
    test_play(g.player, 86400.0f, 1);
    test_play(g.player, 0.001f, 10);
    assert_near(test_layer_of(g.player, g.walk).time, 0.001, 1e-6);
    assert_int_equal(g.player->event_count, 2 * 86400 + 1);
}

static void times_that_are_not_finite_count_as_none(void **state)
{
    (void)state;
    gaits g = begin_gaits(1.0f);
    mari_machine_play(g.player->character.memory, g.player->machine, 0, 0, NAN, INFINITY);
    const float steps[] = {0.125f, NAN, -1.0f, INFINITY, 0.125f};
    for (int i = 0; i < MARI_COUNT_OF(steps); i++) test_play(g.player, steps[i], 1);
    assert_int_equal(g.player->layer_count, 1);
    assert_near(test_layer_of(g.player, g.walk).time, 0.25, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        player_test(a_line_blends_its_two_neighbours_and_holds_beyond_its_ends),
        player_test(blends_nest),
        player_test(a_plane_is_exact_at_its_children_and_smooth_between),
        player_test(a_directional_plane_keeps_its_speed_on_a_diagonal),
        player_test(feet_land_together_in_clips_of_any_length_and_start),
        player_test(a_blend_covers_the_mean_stride_whatever_the_time_step),
        player_test(an_idle_keeps_its_own_time_and_does_not_slow_the_walk),
        player_test(footsteps_alternate_however_the_blend_jumps),
        player_test(a_turning_loop_closes_its_circle_in_one_update),
        player_test(a_speed_parameter_plays_backwards_and_stops),
        player_test(a_day_of_play_loses_no_time),
        player_test(times_that_are_not_finite_count_as_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
