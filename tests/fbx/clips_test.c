/* Curves, layers and the range of a clip, against closed forms. */
#include "made_scene.h"

static const double exact = 2e-5;

enum {
    stepped = 0x2,
    steps_at_once = 0x102,
    automatic = 0x108,
    tcb = 0x208,
    user = 0x408,
    no_overshoot = 0x6108,
    weighted = 0x3000408
};

/* In the file's units, of a bone that the curve moves along X while another prolongs the clip. */
static float value_at(made_curve curve, float time)
{
    made_scene scene = {.settings = P("UnitScaleFactor", "100")};
    int bone = made_bone(&scene, 0, "bone", "");
    made_animation(&scene, bone, "Lcl Translation", "d|X", curve);
    made_animation(&scene, bone, "Lcl Rotation", "d|X",
                   (made_curve){.key_count = 2, .seconds = {0, 9}, .values = {0, 1}});
    mari_motion *motion = made_motion(&scene, NULL);
    float value = test_joint_position(motion, 0, time, "bone").x;
    mari_motion_destroy(motion);
    return value;
}

static void steps_hold_until_the_next_key_or_jump_at_once(void **state)
{
    (void)state;
    made_curve curve = {
        .key_count = 3, .seconds = {0, 1, 2}, .values = {1, 2, 4}, .flags = stepped};
    assert_near(value_at(curve, 0.9999f), 1, exact);
    assert_near(value_at(curve, 1), 2, exact);
    curve.flags = steps_at_once;
    assert_near(value_at(curve, 1), 2, exact);
    assert_near(value_at(curve, 1.0001f), 4, exact);
}

/* Halfway along a Hermite span of 1 s, the value is the mean plus (first slope - second) / 8. */
static void cubic_keys_follow_their_kind_of_tangent(void **state)
{
    (void)state;
    made_curve curve = {
        .key_count = 4, .seconds = {0, 1, 2, 3}, .values = {0, 1, 4, 4}, .flags = automatic};
    assert_near(value_at(curve, 1.5f), 2.5 + (2 - 1.5) / 8, exact);
    curve.flags = no_overshoot;
    assert_near(value_at(curve, 1.5f), 2.5 + (2 - 0.0) / 8, exact);
    assert_near(value_at(curve, 2.3f), 4, exact);
    curve.flags = tcb;
    curve.data = "0.5,0,0,0";
    assert_near(value_at(curve, 1.5f), 2.5 + (1 - 0.75) / 8, exact);
    curve.flags = user;
    curve.data = "1073741824,-1073741824,0,0"; /* the bits of 2 and -2 */
    assert_near(value_at(curve, 1.5f), 2.5 + (2 + 2.0) / 8, exact);
}

static void weighted_tangents_bend_time_too(void **state)
{
    (void)state;
    made_curve curve = RAMP(0, 1);
    curve.flags = weighted;
    curve.data = "0,0,589833000,0"; /* 9000 in each half: weights of 0.9 */
    for (int i = 1; i < 10; i++) {
        float s = (float)i / 10, r = 1 - s;
        float time = 3 * r * r * s * 0.9f + 3 * r * s * s * 0.1f + s * s * s;
        assert_near(value_at(curve, time), 3 * r * s * s + s * s * s, exact);
    }
}

static void curves_carry_on_outside_their_keys_as_asked(void **state)
{
    (void)state;
    made_curve curve = {.key_count = 2, .seconds = {1, 2}, .values = {0, 1}};
    assert_near(value_at(curve, 0.25f), 0, exact);
    assert_near(value_at(curve, 4.25f), 1, exact);
    curve.extra =
        "Post-Extrapolation: { Type: R\nRepetition: -1 }\nPre-Extrapolation: { Type: K }\n";
    assert_near(value_at(curve, 0.25f), -0.75, exact);
    assert_near(value_at(curve, 4.25f), 0.25, exact);
    curve.extra = "Post-Extrapolation: { Type: M }\n";
    assert_near(value_at(curve, 4.25f), 0.75, exact);
    curve.extra = "Post-Extrapolation: { Type: A\nRepetition: 2 }\n";
    assert_near(value_at(curve, 3.5f), 2.5, exact);
    assert_near(value_at(curve, 8), 3, exact);
}

static void angles_far_apart_turn_all_the_way(void **state)
{
    (void)state;
    made_scene scene = {0};
    int base = made_bone(&scene, 0, "base", "");
    made_bone(&scene, base, "tip", P("Lcl Translation", "100,0,0"));
    made_animation(&scene, base, "Lcl Rotation", "d|Z", RAMP(0, 2880));
    mari_motion *motion = made_motion(&scene, NULL);
    for (int i = 0; i <= 101; i++) {
        float time = (float)i / 101, angle = 16 * MARI_PI * time;
        assert_vec3_near(test_joint_position(motion, 0, time, "tip"),
                         mari_vec3_make(cosf(angle), sinf(angle), 0), exact);
    }
    mari_motion_destroy(motion);
}

static void what_has_no_curve_keeps_its_static_value(void **state)
{
    (void)state;
    made_scene scene = {0};
    int bone =
        made_bone(&scene, 0, "bone", P("Lcl Translation", "1,2,3") P("Lcl Scaling", "2,2,2"));
    made_animation(&scene, bone, "Lcl Translation", "d|Y", RAMP(0, 100));
    made_animation(&scene, bone, "Lcl Rotation", "d|Y", RAMP(0, 0));
    made_animation(&scene, bone, "Lcl Scaling", "d|Y", (made_curve){0});
    mari_motion *motion = made_motion(&scene, NULL);
    assert_vec3_near(test_joint_position(motion, 0, 0.5f, "bone"),
                     mari_vec3_make(0.01f, 0.5f, 0.03f), exact);
    assert_int_equal(motion->clips[0].track_count, 1);
    assert_int_equal(motion->clips[0].tracks[0].curve.key_count, 2);
    mari_motion_destroy(motion);
}

/* The base layer moves a bone 1 m along X and turns it 90 degrees; the second has 0.4 m and 40. */
static void expect_layers(const char *properties, bool fades_in, float metres, float degrees)
{
    made_scene scene = {0};
    int bone = made_bone(&scene, 0, "bone", "");
    made_animation(&scene, bone, "Lcl Translation", "d|X", RAMP(100, 100));
    made_animation(&scene, bone, "Lcl Rotation", "d|Z", RAMP(90, 90));
    made_layer(&scene, properties);
    made_animation(&scene, bone, "Lcl Translation", "d|X", RAMP(40, 40));
    made_animation(&scene, bone, "Lcl Rotation", "d|Z", RAMP(40, 40));
    if (fades_in) made_animation(&scene, scene.layer, "Weight", "d|Weight", RAMP(0, 100));
    mari_motion *motion = made_motion(&scene, NULL);
    mari_transform local;
    mari_motion_sample(&local, motion, 0, 0.25f);
    assert_near(local.translation.x, metres, exact);
    assert_quat_near(local.rotation,
                     mari_quat_from_axis_angle(MARI_AXIS_Z, degrees * MARI_RADIANS_PER_DEGREE),
                     1e-4);
    mari_motion_destroy(motion);
}

static void layers_add_mix_and_replace(void **state)
{
    (void)state;
    expect_layers(P("Weight", "50"), false, 1.2f, 110);
    expect_layers(P("RotationAccumulationMode", "1"), false, 1.4f, 130);
    expect_layers(P("BlendMode", "1"), false, 0.4f, 40);
    expect_layers(P("BlendMode", "2") P("Weight", "50"), false, 0.7f, 65);
    expect_layers(P("Mute", "1"), false, 1, 90);
    expect_layers("", true, 1.1f, 100);
}

static void a_clip_spans_the_keys_of_its_bones(void **state)
{
    (void)state;
    made_scene scene = {.settings = P("TimeMode", "11")};
    int bone = made_bone(&scene, 0, "bone", "");
    made_stack(&scene, "Take 001", "");
    made_stack(&scene, "mixamo.com", P("LocalStop", "461861580000"));
    made_animation(&scene, bone, "Lcl Translation", "d|X",
                   (made_curve){.key_count = 2, .seconds = {0.5, 2}, .values = {0, 150}});
    made_curve long_move = {.key_count = 2, .seconds = {0, 9}, .values = {0, 1}};
    made_animation(&scene, made_object(&scene, 0, "Model", "camera", "Camera", ""),
                   "Lcl Translation", "d|X", long_move);
    made_animation(&scene, made_object(&scene, 0, "Model", "target", "Null", ""), "Lcl Translation",
                   "d|X", long_move);
    mari_motion *motion = made_motion(&scene, NULL);
    require(motion->clip_count == 2);
    assert_false(mari_motion_clip_moves(&motion->clips[0]));
    assert_string_equal(motion->clips[1].name, "mixamo.com");
    assert_near(motion->clips[1].duration, 1.5, 0);
    assert_near(motion->clips[1].frame_rate, 24, 0);
    assert_near(test_joint_position(motion, 1, 0.5f, "bone").x, 0.5, exact);
    mari_motion_destroy(motion);
}

static void expect_moved_to_zero(const char *stack_properties, double start)
{
    made_scene scene = {0};
    made_stack(&scene, "take", stack_properties);
    made_animation(&scene, made_bone(&scene, 0, "bone", ""), "Lcl Translation", "d|X",
                   (made_curve){.key_count = 2, .seconds = {start, start + 2}, .values = {0, 200}});
    test_warnings warnings;
    mari_motion *motion = made_motion(&scene, &warnings);
    assert_int_equal(warnings.count, 1);
    assert_near(motion->clips[0].duration, 2, 1e-6);
    assert_near(test_joint_position(motion, 0, 0.5f, "bone").x, 0.5, exact);
    mari_motion_destroy(motion);
}

static void a_time_code_or_an_early_start_is_moved_to_zero(void **state)
{
    (void)state;
    expect_moved_to_zero("", 3600);
    expect_moved_to_zero(P("LocalStart", "-46186158000"), -1);
}

static void curves_with_their_own_key_counts_are_read_by_time(void **state)
{
    (void)state;
    made_scene scene = {.settings = P("TimeMode", "3") P("UnitScaleFactor", "100")};
    int bone = made_bone(&scene, 0, "bone", "");
    made_animation(&scene, bone, "Lcl Translation", "d|X",
                   (made_curve){.key_count = 1, .values = {7}});
    made_animation(
        &scene, made_bone(&scene, bone, "child", ""), "Lcl Translation", "d|Y",
        (made_curve){.key_count = 4, .seconds = {0, 0.1, 0.11, 0.51}, .values = {0, 1, 2, 6}});
    mari_motion *motion = made_motion(&scene, NULL);
    assert_near(motion->clips[0].frame_rate, 60, 0);
    assert_vec3_near(test_joint_position(motion, 0, 0.105f, "child"), mari_vec3_make(7, 1.5f, 0),
                     exact);
    assert_vec3_near(test_joint_position(motion, 0, 0.31f, "child"), mari_vec3_make(7, 4, 0),
                     exact);
    mari_motion_destroy(motion);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_hold_until_the_next_key_or_jump_at_once),
        cmocka_unit_test(cubic_keys_follow_their_kind_of_tangent),
        cmocka_unit_test(weighted_tangents_bend_time_too),
        cmocka_unit_test(curves_carry_on_outside_their_keys_as_asked),
        cmocka_unit_test(angles_far_apart_turn_all_the_way),
        cmocka_unit_test(what_has_no_curve_keeps_its_static_value),
        cmocka_unit_test(layers_add_mix_and_replace),
        cmocka_unit_test(a_clip_spans_the_keys_of_its_bones),
        cmocka_unit_test(a_time_code_or_an_early_start_is_moved_to_zero),
        cmocka_unit_test(curves_with_their_own_key_counts_are_read_by_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
