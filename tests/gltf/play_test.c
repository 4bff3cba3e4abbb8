/* Avatars as they come, taken from the file through retargeting. */
#include "gltf/made_take.h"

#define assert_ends_at(joint, place)                                                               \
    assert_vec3_near(mari_mat34_translation(last_pose_of(joint)), place, 1e-3)

static void one_clip_plays_alike_on_both_versions(void **state)
{
    for (made_kind kind = MADE_VRM0; kind <= MADE_VRM1; kind++, made_take_begin(state)) {
        begin_pointing(kind);
        play_with(plain_copy());
        assert_ends_at(NODE_HIPS, XYZ(0, 1, 1));
        assert_ends_at(NODE_LEFT_HAND, XYZ(0.2f, 1.4f, 1.5f));
    }
}

static void an_avatars_rest_rotations_do_not_show(void **state)
{
    for (made_kind kind = MADE_VRM0; kind <= MADE_VRM1; kind++, made_take_begin(state)) {
        begin_pointing(kind);
        turn_the_arms_axes(kind == MADE_VRM0 ? -1 : 1);
        play_with(plain_copy());
        assert_ends_at(NODE_LEFT_HAND, XYZ(0.2f, 1.4f, 1.5f));
    }
}

static void nor_do_those_of_a_vrma_that_states_no_version(void **state)
{
    (void)state;
    made_body(MADE_VRMA);
    made_set("extensions/VRMC_vrm_animation/specVersion", "null");
    turn_the_arms_axes(1);
    hold(NODE_LEFT_ARM, -0.5f, -0.5f, 0.5f, 0.5f);
    begin_avatar(MADE_VRM1);
    play_with(plain_copy());
    assert_ends_at(NODE_LEFT_HAND, XYZ(0.2f, 1.4f, 1.5f));
    assert_quat_near(mari_take_locals(made_take, 0)[NODE_LEFT_ARM].rotation,
                     mari_quat_make(0, -HALF, 0, HALF), 2e-3);
}

static void a_missing_bones_turn_passes_to_its_children(void **state)
{
    (void)state;
    made_body(MADE_VRMA);
    made_set("nodes/1/children", "[2,15,6]");
    made_set("nodes/+", "{'children':[3],'translation':[0.05,0.3,0]}");
    made_set("nodes/3/translation", "[0.15,0,0]");
    made_set("extensions/VRMC_vrm_animation/humanoid/humanBones/leftShoulder/node", "15");
    hold(15, 0, -HALF, 0, HALF);
    begin_avatar(MADE_VRM1);
    play_with(plain_copy());
    assert_ends_at(NODE_LEFT_HAND, XYZ(0.2f, 1.4f, 1.5f));
}

static void soles_off_the_floor_are_put_on_it_with_a_warning(void **state)
{
    begin_pointing(MADE_VRM1);
    made_avatar();
    require(!strstr(made_warnings.text, "soles"));
    for (int scale = 1; scale <= 2; scale++) {
        made_take_begin(state);
        begin_pointing(MADE_VRM1);
        made_set("nodes/+", "{'children':[0],'translation':[0,%s,0],'scale':[%d,%d,%d]}",
                 scale == 1 ? "-1" : "0.25", scale, scale, scale);
        mari_retarget_options options = plain_copy();
        options.raw = false;
        play_with(options);
        assert_warned(scale == 1 ? "1.000 m below" : "0.250 m above");
        int foot = made_take->avatar->humanoid.joints[MARI_BONE_LEFT_FOOT];
        assert_near(mari_mat34_translation(last_pose_of(foot)).y, 0.1 * scale, 0.005);
    }
}

static void constraints_follow_the_pose_and_springs_follow_them(void **state)
{
    (void)state;
    begin_pointing(MADE_VRM1);
    add_sleeve();
    play_with(plain_copy());
    assert_vec3_near(mari_mat34_vector(last_pose_of(16), MARI_AXIS_X), MARI_AXIS_Z, 1e-3);
    assert_vec3_near(mari_mat34_vector(last_pose_of(17), MARI_AXIS_X), XYZ(0, -HALF, HALF), 0.01);
}

#define play_test(name) cmocka_unit_test_setup_teardown(name, made_take_begin, made_take_begin)

int main(void)
{
    const struct CMUnitTest tests[] = {
        play_test(one_clip_plays_alike_on_both_versions),
        play_test(an_avatars_rest_rotations_do_not_show),
        play_test(nor_do_those_of_a_vrma_that_states_no_version),
        play_test(a_missing_bones_turn_passes_to_its_children),
        play_test(soles_off_the_floor_are_put_on_it_with_a_warning),
        play_test(constraints_follow_the_pose_and_springs_follow_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
