#include "asset/take_materials.h"
#include "harness/generated_avatar.h"
#include "puppet.h"
#include <string.h>

static mari_face_options with_track(const char *json)
{
    mari_face_options options = mari_face_defaults();
    options.track = test_text(json);
    return options;
}

static mari_take *make_face(const mari_avatar *avatar, int frame_count, bool loops,
                            const mari_face_options *options)
{
    mari_take *take = test_stand_still(avatar, frame_count);
    take->loops = loops;
    mari_error error;
    assert_done(mari_take_apply_face(take, options, NULL, &error), error);
    return take;
}

static float weight(const mari_take *take, int frame, const char *name)
{
    int index = mari_avatar_find_expression(take->avatar, name);
    require(index != MARI_NONE);
    return mari_take_expressions(take, frame)[index];
}

static void held_and_timed_expressions_add_up_and_reach_morphs_and_materials(void **state)
{
    (void)state;
    mari_avatar *avatar = test_generate_avatar(TEST_SMALL_TENTACLES);
    static const struct {
        const char *track;
        float at_a_quarter;
    } cases[] = {
        {"{\"expressions\": {\"happy\": [[0, 0], [2, 0.8]]}}", 0.8f * 0.15625f},
        {"{\"interpolation\": \"linear\", \"expressions\": {\"happy\": [[0, 0], [2, 0.8]]}}", 0.2f},
        {"{\"interpolation\": \"step\", \"expressions\": {\"happy\": [[0, 0], [2, 0.8]]}}", 0.0f},
    };
    for (int i = 0; i < MARI_COUNT_OF(cases); i++) {
        mari_face_options options = with_track(cases[i].track);
        options.expression_count = 1;
        options.expressions = &(mari_expression_weight){"HAPPY", 0.3f};
        mari_take *take = make_face(avatar, 91, false, &options);
        assert_near(mari_take_morphs(take, 15)[0], 0.3f + cases[i].at_a_quarter, 1e-6);
        assert_near(mari_take_morphs(take, 90)[0], 1.0f, 0.0);
        const mari_material_bind *bind = avatar->expressions[0].material_binds;
        assert_near(mari_take_material_value(take, 90, bind->material, bind->value).y,
                    bind->target.y, 1e-6);
        assert_true(mari_take_drives_material(take, bind->material, bind->value));
        assert_false(mari_take_drives_material(take, bind->material + 1, bind->value));
        mari_take_destroy(take);
    }
    mari_avatar_destroy(avatar);
}

static void a_loop_returns_to_its_first_face_without_a_jump(void **state)
{
    mari_face_options options = with_track(
        "{\"expressions\": {\"happy\": [[0, 0.1], [1, 1]]}, \"gaze\": [[0, 0, 0], [1, 40, 0]]}");
    mari_take *take = make_face(*state, 61, true, &options);
    const mari_avatar *avatar = take->avatar;
    assert_memory_equal(mari_take_morphs(take, 60), take->morphs,
                        (size_t)avatar->morph_count * sizeof(float));
    for (int frame = 0; frame < 60; frame++) {
        assert_near(weight(take, frame + 1, "happy"), weight(take, frame, "happy"), 0.2);
    }
    assert_near(weight(take, 45, "happy"), 1.0f, 0.0);
    require(avatar->gaze.kind == MARI_GAZE_BONES);
    int eye = avatar->humanoid.joints[MARI_BONE_LEFT_EYE];
    mari_gaze_range range = avatar->gaze.outer;
    assert_near(
        mari_quat_angle_between(mari_take_locals(take, 45)[eye].rotation,
                                take->locals[eye].rotation),
        mari_min(40.0f * MARI_RADIANS_PER_DEGREE / range.input_max, 1.0f) * range.output_max, 1e-5);
    assert_quat_near(mari_take_locals(take, 60)[eye].rotation, take->locals[eye].rotation, 1e-6);
    mari_take_destroy(take);
}

static void blinks_shut_the_eyes_briefly_at_moments_that_the_seed_picks(void **state)
{
    int moments[3] = {0};
    for (int run = 0; run < 3; run++) {
        mari_face_options options = mari_face_defaults();
        options.blink = true;
        options.seed = run / 2;
        mari_take *take = make_face(*state, 35 * 30 + 1, true, &options);
        int blinks = 0, open = 0;
        for (int frame = 0; frame < take->frame_count; frame++) {
            blinks += weight(take, frame, "blink") == 1.0f;
            open += weight(take, frame, "blink") == 0.0f;
            if (weight(take, frame, "blink") == 1.0f) moments[run] += frame;
        }
        assert_int_equal(blinks, 10);
        require(open > 0.9 * take->frame_count);
        assert_near(weight(take, take->frame_count - 1, "blink"), weight(take, 0, "blink"), 0.0);
        mari_take_destroy(take);
    }
    assert_int_equal(moments[0], moments[1]);
    assert_int_not_equal(moments[0], moments[2]);
}

static void what_an_avatar_cannot_do_is_a_warning(void **state)
{
    (void)state;
    mari_avatar *avatar = test_generate_avatar(TEST_SMALL_TENTACLES);
    test_warnings warnings = {0};
    mari_face_options options = with_track("{\"gaze\": [[0, 10, 0]]}");
    options.blink = true;
    mari_observer observer = test_observer(&warnings);
    mari_take *take = test_stand_still(avatar, 30);
    require(mari_take_apply_face(take, &options, &observer, NULL));
    mari_take_destroy(take);
    assert_int_equal(warnings.count, 2);
    mari_avatar_destroy(avatar);
}

static void a_bad_track_is_refused_and_changes_nothing(void **state)
{
    static const struct {
        const char *track;
        mari_error_code code;
    } cases[] = {
        {"{\"expressions\": {\"happy\": [[0, 1]], \"hapy\": [[0, 1]]}}", MARI_ERROR_INVALID},
        {"{\"version\": 2, \"visemes\": []}", MARI_ERROR_VERSION},
        {"{\"happy\": [[0, 1]]}", MARI_ERROR_CORRUPT},
        {"{\"expressions\": {\"happy\": []}}", MARI_ERROR_CORRUPT},
        {"{\"expressions\": {\"happy\": [[1, 1], [1, 0]]}}", MARI_ERROR_CORRUPT},
        {"{\"expressions\": {\"happy\": [[0, 1e99]]}}", MARI_ERROR_CORRUPT},
        {"{\"gaze\": [[0, 1]]}", MARI_ERROR_CORRUPT},
        {"{\"interpolation\": 3}", MARI_ERROR_CORRUPT},
        {"[]", MARI_ERROR_CORRUPT},
        {"{", MARI_ERROR_CORRUPT},
    };
    mari_take *take = test_stand_still(*state, 2);
    for (int i = 0; i < MARI_COUNT_OF(cases); i++) {
        mari_face_options options = with_track(cases[i].track);
        mari_error error = {0};
        assert_false(mari_take_apply_face(take, &options, NULL, &error));
        assert_int_equal(error.code, cases[i].code);
        assert_near(weight(take, 0, "happy"), 0.0f, 0.0);
        if (i == 0) require(strstr(error.message, "\"hapy\"") && strstr(error.message, "blink"));
    }
    mari_take_destroy(take);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(held_and_timed_expressions_add_up_and_reach_morphs_and_materials),
        cmocka_unit_test(a_loop_returns_to_its_first_face_without_a_jump),
        cmocka_unit_test(blinks_shut_the_eyes_briefly_at_moments_that_the_seed_picks),
        cmocka_unit_test(what_an_avatar_cannot_do_is_a_warning),
        cmocka_unit_test(a_bad_track_is_refused_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, test_load_puppet, test_free_puppet);
}
