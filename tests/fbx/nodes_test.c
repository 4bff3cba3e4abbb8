/* Transforms, units and axes, against positions worked out from the formulas. */
#include "made_scene.h"

#define AT(motion, time, name) test_joint_position(motion, 0, time, name)
#define AT_REST(motion, name) test_joint_position(motion, MARI_NONE, 0, name)

static const double exact = 2e-5;

/* Where a point 100 units along X ends up under a bone with these properties. */
static void expect_tip(const char *settings, const char *properties, mari_vec3 expected)
{
    made_scene scene = {.settings = settings};
    made_bone(&scene, made_bone(&scene, 0, "base", properties), "tip",
              P("Lcl Translation", "100,0,0"));
    mari_motion *motion = made_motion(&scene, NULL);
    assert_vec3_near(AT_REST(motion, "tip"), expected, exact);
    assert_vec3_near(motion->skeleton->rest[0].scale, mari_vec3_make(1, 1, 1), 0);
    mari_motion_destroy(motion);
}

static void units_go_into_translations_and_up_becomes_y(void **state)
{
    (void)state;
    expect_tip(NULL, P("Lcl Translation", "0,104,0"), (mari_vec3){1, 1.04f, 0});
    expect_tip(P("UnitScaleFactor", "2.54"), "", (mari_vec3){2.54f, 0, 0});
    expect_tip(P("UpAxis", "2") P("FrontAxis", "1") P("FrontAxisSign", "-1"),
               P("Lcl Translation", "0,-30,200"), (mari_vec3){1, 2, 0.3f});
    const char *left_handed = P("FrontAxisSign", "-1");
    expect_tip(left_handed, P("Lcl Translation", "10,20,30") P("Lcl Rotation", "0,90,0"),
               (mari_vec3){0.1f, 0.2f, 0.7f});
}

static void the_order_turns_only_the_main_rotation(void **state)
{
    (void)state;
    expect_tip(NULL, P("Lcl Rotation", "90,0,90"), MARI_AXIS_Y);
    expect_tip(NULL, P("Lcl Rotation", "90,0,90") P("RotationOrder", "5"), MARI_AXIS_Z);
    expect_tip(NULL, P("PreRotation", "90,0,90") P("RotationOrder", "5"), MARI_AXIS_Y);
    expect_tip(NULL, P("PreRotation", "90,0,0") P("Lcl Rotation", "0,0,90"), MARI_AXIS_Z);
    expect_tip(NULL, P("PostRotation", "0,0,90") P("Lcl Rotation", "-90,0,0"), MARI_AXIS_Z);
    expect_tip(NULL, P("PreRotation", "0,0,90") P("RotationActive", "0"), MARI_AXIS_X);
}

static void keys_turn_about_the_pivot_after_the_pre_rotation(void **state)
{
    (void)state;
    made_scene scene = {0};
    int base = made_bone(&scene, 0, "base",
                         P("RotationPivot", "100,0,0") P("RotationOffset", "0,0,50")
                             P("PreRotation", "0,0,90"));
    made_animation(&scene, base, "Lcl Rotation", "d|Z", RAMP(0, 180));
    mari_motion *motion = made_motion(&scene, NULL);
    assert_int_equal(motion->skeleton->joint_count, 1);
    for (int i = 0; i <= 37; i++) {
        float time = (float)i / 37, angle = MARI_PI * (0.5f + time);
        assert_vec3_near(AT(motion, time, "base"),
                         mari_vec3_make(1 - cosf(angle), -sinf(angle), 0.5f), exact);
    }
    mari_motion_destroy(motion);
}

/* The base stretches along X, and its child is turned a quarter and has a tip along its own X. */
static void expect_inherited(const char *child_properties, float tip_length)
{
    made_scene scene = {0};
    int base = made_bone(&scene, 0, "base", "");
    made_bone(&scene, made_bone(&scene, base, "child", child_properties), "tip",
              P("Lcl Translation", "100,0,0"));
    made_animation(&scene, base, "Lcl Scaling", "d|X", RAMP(1, 3));
    mari_motion *motion = made_motion(&scene, NULL);
    assert_vec3_near(AT(motion, 0.5f, "tip"), mari_vec3_make(2, tip_length, 0), exact);
    mari_motion_destroy(motion);
}

static void each_way_of_inheriting_scale(void **state)
{
    (void)state;
#define TURNED P("Lcl Translation", "100,0,0") P("Lcl Rotation", "0,0,90")
    expect_inherited(TURNED P("InheritType", "0"), 2);
    expect_inherited(TURNED P("InheritType", "1"), 1);
    expect_inherited(TURNED P("InheritType", "2") P("Lcl Scaling", "0.5,1,1"), 0.5f);
}

static void a_blender_armature_keeps_its_world_size(void **state)
{
    (void)state;
    made_scene scene = {0};
    int armature = made_object(&scene, 0, "Model", "Armature", "Null",
                               P("Lcl Rotation", "-90,0,0") P("Lcl Scaling", "100,100,100"));
    made_animation(&scene, made_bone(&scene, armature, "Hips", ""), "Lcl Translation", "d|Z",
                   RAMP(1, 2));
    mari_motion *motion = made_motion(&scene, NULL);
    assert_vec3_near(AT(motion, 0.5f, "Hips"), mari_vec3_make(0, 1.5f, 0), exact);
    mari_motion_destroy(motion);
}

static void the_rest_is_the_static_pose_and_the_bind_pose_is_kept_apart(void **state)
{
    (void)state;
    made_scene scene = {0};
    int hips = made_bone(&scene, 0, "mixamorig:Hips", P("Lcl Translation", "0,100,0"));
    made_animation(&scene, hips, "Lcl Translation", "d|Y", RAMP(40, 50));
    mari_buffer_format(&scene.objects,
                       "Pose: 99, \"Pose::\", \"BindPose\" { PoseNode: { Node: %d\nMatrix: *16 { "
                       "a: 0,1,0,0,-1,0,0,0,0,0,1,0,0,90,0,1 } } }\n",
                       hips);
    mari_motion *motion = made_motion(&scene, NULL);
    assert_vec3_near(AT_REST(motion, "mixamorig:Hips"), MARI_AXIS_Y, exact);
    require(motion->bind_pose);
    assert_vec3_near(mari_transform_point(motion->bind_pose[0], MARI_AXIS_X),
                     mari_vec3_make(0, 1.9f, 0), exact);
    mari_motion_destroy(motion);
}

/* The origin is 1 m from the pivot, so doubling takes it to -1, and then the offset is added. */
static void scale_acts_about_its_own_pivot(void **state)
{
    (void)state;
    made_scene scene = {0};
    int base = made_bone(&scene, 0, "base",
                         P("ScalingPivot", "100,0,0") P("ScalingOffset", "0,0,50")
                             P("Lcl Rotation", "0,0,90"));
    made_animation(&scene, base, "Lcl Scaling", "d|X", RAMP(1, 2));
    mari_motion *motion = made_motion(&scene, NULL);
    assert_vec3_near(AT_REST(motion, "base"), mari_vec3_make(0, 0, 0.5f), exact);
    assert_vec3_near(AT(motion, 1, "base"), mari_vec3_make(0, -1, 0.5f), exact);
    mari_motion_destroy(motion);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(units_go_into_translations_and_up_becomes_y),
        cmocka_unit_test(the_order_turns_only_the_main_rotation),
        cmocka_unit_test(keys_turn_about_the_pivot_after_the_pre_rotation),
        cmocka_unit_test(each_way_of_inheriting_scale),
        cmocka_unit_test(a_blender_armature_keeps_its_world_size),
        cmocka_unit_test(the_rest_is_the_static_pose_and_the_bind_pose_is_kept_apart),
        cmocka_unit_test(scale_acts_about_its_own_pivot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
