/* Expressions and gaze, against the worked rules of VRM. */
#include "harness/rig.h"
#include <marionette/gaze.h>

enum { happy, angry, blink, aa, look_left, look_right, look_down, look_up, expression_count };

static const mari_morph_bind smile[] = {{0, 1.0f}, {1, 0.5f}}, lids[] = {{1, 1.0f}};
static const mari_material_bind blush[] = {{2, MARI_MATERIAL_BASE_COLOR, {1, 0, 0, 1}}};

#define OVERRIDES(group, how)                                                                      \
    .overrides[MARI_EXPRESSION_GROUP_##group] = MARI_EXPRESSION_OVERRIDE_##how

static const mari_expression expressions[] = {
    {"happy", false, MARI_EXPRESSION_GROUP_NONE, OVERRIDES(BLINK, BLEND), OVERRIDES(MOUTH, BLEND),
     .morph_bind_count = 2, smile, 1, blush},
    {"angry", true, MARI_EXPRESSION_GROUP_NONE, OVERRIDES(BLINK, BLOCK)},
    {"blink", false, MARI_EXPRESSION_GROUP_BLINK, OVERRIDES(BLINK, BLOCK), .morph_bind_count = 1,
     lids},
    {"aa", true, .group = MARI_EXPRESSION_GROUP_MOUTH},
    {"lookLeft", .group = MARI_EXPRESSION_GROUP_GAZE},
    {"lookRight", .group = MARI_EXPRESSION_GROUP_GAZE},
    {"lookDown", .group = MARI_EXPRESSION_GROUP_GAZE},
    {"lookUp", .group = MARI_EXPRESSION_GROUP_GAZE},
};

static void weights_are_clamped_snapped_and_overridden(void **unused)
{
    (void)unused;
    enum { cases = 4 };
    float weights[cases][expression_count] = {{0.0f, 0.5f, 7.0f, 0.6f},
                                              {0.25f, 0.0f, 0.8f, 1.0f},
                                              {0.0f, 0.6f, 1.0f, 1.0f},
                                              {NAN, 0, -1, 0}};
    const float shown[cases][expression_count] = {
        {0.0f, 0.0f, 1.0f, 1.0f}, {0.25f, 0.0f, 0.6f, 0.0f}, {0.0f, 1.0f, 0.0f, 1.0f}, {0}};
    mari_expressions_resolve((float *)weights, expressions, expression_count, (float *)weights,
                             cases);
    for (int i = 0; i < cases; i++) {
        for (int k = 0; k < expression_count; k++) assert_near(weights[i][k], shown[i][k], 1e-6);
    }
}

static void binds_add_up_and_leave_other_values_alone(void **unused)
{
    (void)unused;
    const float weights[expression_count] = {[happy] = 0.25f, [blink] = 0.8f};
    float morphs[] = {9.0f, 9.0f, 0.3f};
    mari_expressions_to_morphs(morphs, 3, expressions, expression_count, weights, 1);
    assert_near(morphs[0], 0.25f, 1e-6);
    assert_near(morphs[1], 0.125f + 0.6f, 1e-6);
    assert_near(morphs[2], 0.3f, 0.0);
    for (int material = 1; material <= 2; material++) {
        mari_vec4 color = mari_expressions_material_value(expressions, expression_count, weights,
                                                          material, MARI_MATERIAL_BASE_COLOR,
                                                          (mari_vec4){0.2f, 0.4f, 0, 1});
        assert_near(color.x, material == 2 ? 0.4f : 0.2f, 1e-6);
        assert_near(color.y, material == 2 ? 0.3f : 0.4f, 1e-6);
    }
}

/* The head and the eyes rest with their axes turned, which must not show. */
static mari_gaze make_gaze(test_rig *rig, mari_gaze_kind kind)
{
    *rig = (test_rig){.humanoid = mari_humanoid_empty()};
    int *joints = rig->humanoid.joints;
    joints[MARI_BONE_HEAD] = test_rig_add(rig, MARI_NONE, 0, 1.5f, 0);
    joints[MARI_BONE_LEFT_EYE] = test_rig_add(rig, 0, 0, 0, 0);
    joints[MARI_BONE_RIGHT_EYE] = test_rig_add(rig, 0, 0, 0, 0);
    rig->local[0].rotation = mari_quat_from_axis_angle(MARI_AXIS_Y, 2.0f);
    rig->local[1].rotation = mari_quat_from_axis_angle(MARI_AXIS_X, 1.0f);
    test_rig_finish(rig);
    mari_gaze_desc desc = {kind, {0, 0.1f, 0}, {1, 0.1f}, {1, 0.2f}, {1, 0.3f}, {0.1f, 0.4f}};
    return mari_gaze_bind(&desc, rig->skeleton, &rig->humanoid, expressions, expression_count);
}

static mari_vec3 forward(float yaw, float pitch)
{
    return (mari_vec3){sinf(yaw) * cosf(pitch), -sinf(pitch), cosf(yaw) * cosf(pitch)};
}

static void eyes_turn_to_a_target_through_their_own_ranges(void **unused)
{
    (void)unused;
    test_rig rig;
    mari_gaze gaze = make_gaze(&rig, MARI_GAZE_BONES);
    mari_vec3 target = mari_vec3_add((mari_vec3){0, 1.6f, 0}, forward(0.5f, 0.25f));
    mari_gaze_angles angles;
    mari_gaze_find_angles(&angles, &gaze, rig.model, &target, 1);
    assert_near(angles.yaw, 0.5f, 1e-5);
    assert_near(angles.pitch, 0.25f, 1e-5);
    mari_gaze_angles ahead;
    mari_gaze_find_angles(&ahead, &gaze, rig.model, &(mari_vec3){NAN, 0, 0}, 1);
    assert_true(ahead.yaw == 0.0f && ahead.pitch == 0.0f);
    mari_gaze_apply(rig.local, NULL, &gaze, &angles, 1);
    test_rig_pose(&rig);
    for (int eye = 1; eye <= 2; eye++) {
        mari_mat34 turn =
            mari_mat34_mul(rig.model[eye], mari_mat34_inverse(rig.skeleton->rest_model[eye]));
        assert_vec3_near(mari_mat34_column(turn, 2), forward(eye == 1 ? 0.1f : 0.05f, 0.075f),
                         1e-5);
    }
    mari_skeleton_destroy(rig.skeleton);
}

static void look_expressions_stop_at_the_end_of_their_range(void **unused)
{
    (void)unused;
    test_rig rig;
    mari_gaze gaze = make_gaze(&rig, MARI_GAZE_EXPRESSIONS);
    float weights[expression_count] = {[look_left] = 1.0f, [look_down] = 1.0f};
    mari_gaze_apply(rig.local, weights, &gaze, &(mari_gaze_angles){-0.5f, -0.5f}, 1);
    assert_near(weights[look_left] + weights[look_down], 0.0f, 0.0);
    assert_near(weights[look_right], 0.1f, 1e-6);
    assert_near(weights[look_up], 0.4f, 1e-6);
    assert_quat_near(rig.local[1].rotation, rig.skeleton->rest[1].rotation, 1e-6);
    mari_skeleton_destroy(rig.skeleton);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_are_clamped_snapped_and_overridden),
        cmocka_unit_test(binds_add_up_and_leave_other_values_alone),
        cmocka_unit_test(eyes_turn_to_a_target_through_their_own_ranges),
        cmocka_unit_test(look_expressions_stop_at_the_end_of_their_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
