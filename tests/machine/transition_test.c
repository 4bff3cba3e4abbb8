/* Transitions, parameters and layers. */
#include "player.h"

#include <string.h>

static const mari_condition go = {.parameter = "go"}, stop = {.parameter = "stop"};

/* Loops of a second called "a" to "e", held at 0 to 4 and travelling at as many m/s. */
static test_player *begin_levels(const mari_transition *transitions, int count)
{
    static const char *const names[] = {"a", "b", "c", "d", "e"};
    mari_machine_state states[MARI_COUNT_OF(names)];
    for (int i = 0; i < MARI_COUNT_OF(names); i++) {
        test_clip recipe = {1.0f, true, .level = (float)i, .speed = (float)i};
        states[i] = (mari_machine_state){names[i], .motion.clip = test_make_clip(recipe)};
    }
    return test_begin_layer(TEST_LIST(states), transitions, count);
}

static void fire(test_player *player, const char *trigger, float seconds)
{
    test_set(player, trigger, 1.0f);
    test_play(player, seconds, 1);
}

static void a_cross_fade_follows_a_smooth_step_in_pose_and_travel(void **state)
{
    (void)state;
    const mari_transition fade = {"a", "b", 1, &go, .seconds = 2.0f};
    for (int updates = 1; updates < 100; updates *= 7) {
        test_player *player = begin_levels(&fade, 1);
        test_set(player, "go", 1.0f);
        test_play(player, 0.5f, updates);
        assert_near(TEST_X(player), 0.15625, 1e-4);
        assert_near(player->scalar, 0.15625, 1e-4);
        assert_near(mari_machine_describe(player->character.memory, player->machine, 0).arrival,
                    0.25, 1e-5);
        test_play(player, 2.5f, updates);
        assert_int_equal(player->layer_count, 1);
        assert_near(player->place.translation.z, 2.0, 1e-4);
    }
}

static void exit_times_fall_at_their_moments_within_one_update(void **state)
{
    (void)state;
    const mari_transition round[] = {{"a", "b", .exit_time = 0.5f},
                                     {"b", "c", .exit_time = 2.25f, .offset = 0.5f},
                                     {"c", "a", .exit_time = 1.0f}};
    for (int updates = 1; updates < 1000; updates *= 9) {
        test_player *player = begin_levels(TEST_LIST(round));
        /* Each round takes 3.25 s and covers 3.25 m. */
        test_play(player, 33.5f, updates);
        assert_string_equal(test_state_name(player), "b");
        assert_near(player->layers[0].time, 0.5, 1e-4);
        assert_near(player->place.translation.z, 33.0, 1e-3);
    }
}

static void a_missed_exit_comes_round_again_on_a_loop(void **state)
{
    (void)state;
    const mari_transition late = {"a", "b", 1, &go, .exit_time = 0.25f};
    test_player *player = begin_levels(&late, 1);
    test_play(player, 0.5f, 1);
    fire(player, "go", 0.7f);
    assert_string_equal(test_state_name(player), "a");
    test_play(player, 0.1f, 1);
    assert_string_equal(test_state_name(player), "b");
    assert_near(player->layers[0].time, 0.05, 1e-5);
}

static void a_one_shot_reports_its_first_and_last_events_once(void **state)
{
    (void)state;
    test_clip shot = {0.5f, .events = {{"start", 0.0f}, {"hit", 0.45f}, {"end", 0.5f}}};
    const mari_machine_state states[] = {{.name = "rest"},
                                         {"shot", .motion.clip = test_make_clip(shot)}};
    for (int early = 0; early < 2; early++) {
        const mari_transition transitions[] = {
            {NULL, "shot", 1, .conditions = &go},
            {"shot", "rest", .exit_time = early ? 0.8f : 1.0f, .seconds = 0.3f}};
        test_player *player = test_begin_layer(TEST_LIST(states), TEST_LIST(transitions));
        test_set(player, "go", 1.0f);
        test_play(player, 3.0f, early ? 180 : 1);
        assert_int_equal(player->event_count, 3);
        assert_string_equal(player->events[2].name, "end");
        assert_int_equal(player->layer_count, 0);
    }
}

static void each_comparison_holds_on_its_own_side(void **state)
{
    (void)state;
    /* For values below, at and above 0. */
    static const char *const answers[] = {"bab", "aba", "aab", "baa", "abb", "bba", "aba", "bab"};
    mari_machine_state states[] = {{.name = "a"}, {.name = "b"}};
    for (mari_comparison comparison = 0; comparison <= MARI_IS_UNEQUAL; comparison++) {
        for (int side = 0; side < 3; side++) {
            mari_transition test = {"a", "b", 1,
                                    .conditions = &(mari_condition){"x", comparison, 0.0f}};
            test_player *player = test_begin_layer(TEST_LIST(states), &test, 1);
            test_set(player, "x", (float)(side - 1));
            test_play(player, 0.0f, 1);
            assert_int_equal(*test_state_name(player), answers[comparison][side]);
        }
    }
}

static void a_trigger_waits_and_is_used_once(void **state)
{
    (void)state;
    const mari_transition chain[] = {{"a", "b", .exit_time = 1.0f},
                                     {"b", "c", 1, .conditions = &go},
                                     {"c", "d", 1, .conditions = &go}};
    test_player *player = begin_levels(TEST_LIST(chain));
    fire(player, "go", 0.5f);
    test_play(player, 5.0f, 4);
    assert_string_equal(test_state_name(player), "c");
    assert_near(mari_machine_get(player->character.memory, player->machine, 2), 0.0, 0.0);
}

static void numbers_ease_and_triggers_lapse(void **state)
{
    (void)state;
    const mari_parameter parameters[] = {{"x", 1.0f, .seconds = 0.5f}, {"go", 0.0f, true, 0.2f}};
    mari_machine_layer layer = {.state_count = 1, .states = &(mari_machine_state){.name = "a"}};
    test_player *player = test_begin((mari_machine_desc){
        .parameter_count = 2, .parameters = parameters, .layer_count = 1, .layers = &layer});
    const void *memory = player->character.memory;
    assert_near(mari_machine_get(memory, player->machine, 0), 1.0, 0.0);
    fire(player, "go", 0.15f);
    assert_near(mari_machine_get(memory, player->machine, 1), 1.0, 0.0);
    test_set(player, "x", 2.0f);
    test_play(player, 1.0f, 13);
    assert_near(mari_machine_get(memory, player->machine, 0), 1.99, 1e-5);
    assert_near(mari_machine_get(memory, player->machine, 1), 0.0, 0.0);
}

static void an_interruption_starts_from_the_pose_that_shows(void **state)
{
    (void)state;
    const mari_transition fades[] = {{"a", "b", 1, &go, .seconds = 1.0f},
                                     {NULL, "e", 1, &stop, .seconds = 1.0f}};
    test_player *player = begin_levels(TEST_LIST(fades));
    fire(player, "go", 0.5f);
    fire(player, "stop", 0.0f);
    assert_near(TEST_X(player), 0.5, 1e-4);
    test_play(player, 0.5f, 1);
    assert_near(TEST_X(player), 0.5 * 0.5 + 0.5 * 4.0, 1e-4);
    for (int i = 0; i < 200; i++) {
        float before = TEST_X(player);
        mari_machine_play(player->character.memory, player->machine, 0, i % 5, 0.0f, 0.5f);
        test_play(player, 0.01f, 1);
        assert_near(TEST_X(player), before, 0.02);
    }
}

static void a_transition_admits_only_the_rivals_that_it_names(void **state)
{
    (void)state;
    static const char *const outcomes[][2] = {{"c", "c"}, {"c", "b"}, {"b", "b"}};
    for (mari_interruption rule = 0; rule <= MARI_INTERRUPTED_BY_NONE; rule++) {
        for (int later = 0; later < 2; later++) {
            mari_transition both[2];
            both[later] = (mari_transition){"b", "c", 1, .conditions = &stop};
            both[!later] =
                (mari_transition){"a", "b", 1, &go, .seconds = 1.0f, .interruption = rule};
            test_player *player = begin_levels(TEST_LIST(both));
            fire(player, "go", 0.25f);
            fire(player, "stop", 0.25f);
            assert_string_equal(test_state_name(player), outcomes[rule][later]);
            test_play(player, 0.75f, 1);
            assert_string_equal(test_state_name(player), "c");
            if (*outcomes[rule][later] == 'b') assert_near(player->layers[0].time, 0.25, 1e-5);
        }
    }
}

static void transitions_that_chase_each_other_end(void **state)
{
    (void)state;
    const mari_condition always = {"x", .comparison = MARI_IS_CLEAR};
    const mari_transition chase[] = {{"a", "b", 1, .conditions = &always},
                                     {"b", "c", 1, .conditions = &always},
                                     {"c", "a", .exit_time = 1e-30f}};
    test_player *player = begin_levels(TEST_LIST(chase));
    test_play(player, 1e9f, 1);
    assert_true(mari_transform_is_finite(player->place));
}

static void a_fade_that_keeps_phase_stays_in_step(void **state)
{
    (void)state;
    const mari_clip *walk = test_make_clip(
        (test_clip){1.0f, true, .events = {{"leftFootDown", 0.0f}, {"rightFootDown", 0.5f}}});
    const mari_clip *run = test_make_clip(
        (test_clip){0.5f, true, .events = {{"rightFootDown", 0.1f}, {"leftFootDown", 0.35f}}});
    const mari_machine_state states[] = {{"walk", .motion.clip = walk},
                                         {"run", .motion.clip = run}};
    const mari_transition faster = {"walk", "run", 1, &go, .seconds = 2.0f, .keep_phase = true};
    test_player *player = test_begin_layer(TEST_LIST(states), &faster, 1);
    test_play(player, 3.3f, 10);
    test_set(player, "go", 1.0f);
    for (int frame = 0; frame < 19; frame++) {
        test_play(player, 0.1f, 3);
        float lag =
            (test_layer_of(player, run).time - 0.35f) / 0.5f - test_layer_of(player, walk).time;
        assert_near(lag, roundf(lag), 1e-5);
    }
    test_play(player, 1.0f, 3);
    for (int i = 0; i < player->event_count; i++)
        assert_int_equal(*player->events[i].name, "lr"[i % 2]);
}

static void inertia_carries_pose_and_velocity_and_dies_on_a_cubic(void **state)
{
    (void)state;
    const mari_machine_state states[] = {
        {"a", .motion.clip =
                  test_make_clip((test_clip){4.0f, .slope = 2.0f, .angle = 1.0f, .speed = 3.0f})},
        {"b", .motion.clip =
                  test_make_clip((test_clip){4.0f, .level = -1.0f, .slope = 0.5f, .speed = 1.0f})}};
    const mari_transition jump = {"a", "b", .exit_time = 0.25f, .seconds = 1.0f, .inertial = true};
    for (int updates = 1; updates < 100; updates *= 7) {
        test_player *player = test_begin_layer(TEST_LIST(states), &jump, 1);
        test_play(player, 1.5f, updates);
        /* It began 3 m and 1.5 m/s ahead. Half way, a half of one is left and an eighth of the
         * other. */
        assert_near(TEST_X(player), -0.75 + 3.0 / 2 + 1.5 / 8, 2e-3);
        assert_near(player->scalar, -0.75 + 3.0 / 2, 1e-3);
        assert_quat_near(player->local[1].rotation, mari_quat_from_axis_angle(MARI_AXIS_Z, 0.5f),
                         1e-3);
        assert_null(test_layer_of(player, states[0].motion.clip).clip);
        test_play(player, 1.0f, updates);
        assert_int_equal(player->layer_count, 1);
        assert_near(player->place.translation.z, 3.0 + 1.5 + 2.0 / 2, 5e-3);
    }
}

static void inertia_upon_inertia_has_no_jump_in_velocity(void **state)
{
    (void)state;
    const mari_transition both[] = {{"a", "c", 1, &go, .seconds = 1.0f, .inertial = true},
                                    {"c", "b", 1, &stop, .seconds = 0.5f, .inertial = true}};
    test_player *player = begin_levels(TEST_LIST(both));
    fire(player, "go", 0.5f);
    assert_near(TEST_X(player), 1.0, 1e-4);
    fire(player, "stop", 0.002f);
    assert_near((TEST_X(player) - 1.0f) / 0.002f, 3.0, 0.05);
    assert_near(player->character.travel.translation.z / 0.002f, 1.0, 0.02);
}

static void layers_override_by_mask_and_weight_and_add(void **state)
{
    (void)state;
    const float child_only[] = {0.0f, 1.0f};
    const mari_machine_state low = {
        "low", .motion.clip = test_make_clip((test_clip){1.0f, true, 1.0f, .speed = 1.0f})};
    const mari_machine_state high[] = {
        {.name = "empty"},
        {"high", .motion.clip = test_make_clip((test_clip){1.0f, true, 5.0f, .speed = 5.0f})}};
    const mari_machine_state rising = {
        "rising", .motion.clip = test_make_clip((test_clip){4.0f, false, 9.0f, .slope = 1.0f})};
    const mari_transition show = {"empty", "high", 1, .conditions = &go};
    const mari_parameter parameters[] = {{"go", .is_trigger = true}, {"x", .initial = 0.5f}};
    const mari_machine_layer layers[] = {
        {"base", 1, .states = &low},
        {"over", 2, high, 1, &show, 0.5f, "x", child_only, .joints_only = true, .travels = true},
        {"add", 1, &rising, .weight = 0.5f, .additive = true}};
    test_player *player = test_begin((mari_machine_desc){
        .parameter_count = 2, .parameters = parameters, .layer_count = 3, .layers = layers});
    test_play(player, 1.0f, 1);
    assert_near(player->local[1].translation.x, 1.5, 1e-4);
    assert_near(player->place.translation.z, 1.0, 1e-4);
    fire(player, "go", 1.0f);
    assert_near(TEST_X(player), 2.0, 1e-4);
    assert_near(player->scalar, 2.0, 1e-4);
    assert_near(player->local[1].translation.x, 3.0, 1e-4);
    assert_near(player->place.translation.z, 1.0 + 2.0, 1e-4);
    assert_int_equal(mari_machine_find_state(
                         player->machine, mari_machine_find_layer(player->machine, "over"), "high"),
                     1);
}

static void expect_refusal(mari_machine_state first, mari_transition transition, const char *word)
{
    const mari_machine_state states[] = {first, {.name = "walk"}};
    const mari_parameter parameters[] = {{.name = "speed"}, {"go", .is_trigger = true}};
    mari_machine_layer layer = {"only", 2, states, 1, .transitions = &transition};
    mari_machine_desc desc = {test_pair(), 0, 2, parameters, 1, .layers = &layer};
    mari_error error;
    assert_null(mari_machine_create(&desc, NULL, &error));
    assert_int_equal(error.code, MARI_ERROR_INVALID);
    assert_non_null(strstr(error.message, word));
}

static void a_faulty_description_is_refused_with_its_place(void **state)
{
    (void)state;
    const mari_machine_state idle = {.name = "idle"};
    const mari_transition sound = {"idle", "walk", .exit_time = 1.0f};
    const mari_blend_node twins[2] = {{0}};
    expect_refusal((mari_machine_state){.name = "walk"}, sound, "state 1");
    expect_refusal((mari_machine_state){"idle", .speed_parameter = "sped"}, sound, "speed");
    expect_refusal((mari_machine_state){"idle", .motion.speed = -1.0f}, sound, "idle");
    expect_refusal(
        (mari_machine_state){"idle", .motion = {.child_count = 2, .children = twins, .x = "speed"}},
        sound, "position");
    expect_refusal(idle, (mari_transition){"idle", "wlak", .exit_time = 1.0f}, "wlak");
    expect_refusal(idle, (mari_transition){"idle", .to = "walk"}, "transition 0");
    expect_refusal(idle, (mari_transition){"idle", "walk", 1, &go, .seconds = NAN}, "transition 0");
    expect_refusal(idle,
                   (mari_transition){"idle", "walk", 1,
                                     .conditions = &(mari_condition){"go", MARI_IS_ABOVE, 0}},
                   "trigger");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        player_test(a_cross_fade_follows_a_smooth_step_in_pose_and_travel),
        player_test(exit_times_fall_at_their_moments_within_one_update),
        player_test(a_missed_exit_comes_round_again_on_a_loop),
        player_test(a_one_shot_reports_its_first_and_last_events_once),
        player_test(each_comparison_holds_on_its_own_side),
        player_test(a_trigger_waits_and_is_used_once),
        player_test(numbers_ease_and_triggers_lapse),
        player_test(an_interruption_starts_from_the_pose_that_shows),
        player_test(a_transition_admits_only_the_rivals_that_it_names),
        player_test(transitions_that_chase_each_other_end),
        player_test(a_fade_that_keeps_phase_stays_in_step),
        player_test(inertia_carries_pose_and_velocity_and_dies_on_a_cubic),
        player_test(inertia_upon_inertia_has_no_jump_in_velocity),
        player_test(layers_override_by_mask_and_weight_and_add),
        player_test(a_faulty_description_is_refused_with_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
