/* Files that load, but make no sense as a motion. Each gives a finite take or a named error. */
#include "person.h"

#include <string.h>

/* NULL, with the cause in `error`, or a take that has been checked. */
static mari_take *attempt(const mari_avatar *avatar, const mari_motion *motion, mari_error *error)
{
    mari_retarget_options options = mari_retarget_defaults();
    options.loop = MARI_LOOP_ON;
    options.root_motion = MARI_ROOT_MOTION_EXTRACT;
    options.hair.enabled = false;
    mari_retarget_report report;
    mari_take *take = mari_retarget(&report, avatar, motion, 0, &options, error);
    if (!take) return NULL;
    for (int i = 0; i < take->frame_count * avatar->skeleton->joint_count; i++) {
        require(mari_transform_is_finite(take->locals[i]));
        assert_near(mari_quat_dot(take->locals[i].rotation, take->locals[i].rotation), 1, 1e-4);
    }
    for (int frame = 0; frame < take->frame_count; frame++)
        require(mari_transform_is_finite(take->travel[frame]));
    for (int fault = 0; fault < MARI_FAULT_COUNT; fault++) {
        require(
            isfinite(report.before[fault].mean + report.after[fault].mean + report.stride_speed));
    }
    return take;
}

static void expect_standing(const mari_avatar *avatar, const mari_motion *motion)
{
    mari_error error;
    mari_take *take = attempt(avatar, motion, &error);
    assert_done(take, error);
    int hips = avatar->humanoid.joints[MARI_BONE_HIPS];
    assert_near(bone_at(take, 0, MARI_BONE_HIPS).y,
                mari_mat34_translation(avatar->skeleton->rest_model[hips]).y, 0.01);
    mari_take_destroy(take);
}

static void expect_refusal(const mari_motion *motion, const char *cause)
{
    mari_error error;
    assert_null(attempt(bare_adult(), motion, &error));
    if (!strstr(error.message, cause)) fail_msg("%s", error.message);
}

static void one_frame_no_time_and_no_arms_still_stand(void **state)
{
    (void)state;
    const mari_avatar *avatar = avatar_named(NULL);
    expect_standing(avatar, person_motion(person_make(1, true)));

    made_scene scene = {0};
    made_stack(&scene, "no curves", "");
    person_fbx(&scene, person_make(1, false), 0, false);
    expect_standing(avatar, motion_from(made_file(&scene)));
    made_release(&scene);

    person *who = person_make(2, true);
    for (person_joint *joint = person_find(who, "Spine"); joint < person_find(who, "LeftUpLeg");
         joint++) {
        if (joint > person_find(who, "HeadTop_End")) joint->offset = MARI_VEC3_ZERO;
    }
    expect_standing(avatar, person_motion(who));
}

static void a_body_at_one_point_is_refused(void **state)
{
    (void)state;
    person *who = person_make(2, false);
    for (int i = 0; i < who->joint_count; i++) who->joints[i].offset = MARI_VEC3_ZERO;
    expect_refusal(person_motion(who), "length of the legs");
}

static void huge_values_never_reach_the_solver(void **state)
{
    (void)state;
    const mari_vec3 far = {1e14f, 0, 0};
    person *who = person_make(3, false);
    person_shift(who, 2, "Hips", far);
    expect_refusal(person_motion(who), "position of hips at frame");

    who = person_make(3, false); /* in the rest pose alone */
    person_find(who, "LeftHand")->offset = far;
    person_shift(who, PERSON_EVERY_FRAME, "LeftHand", mari_vec3_negate(far));
    expect_refusal(person_motion(who), "leftHand");

    made_scene scene = {0}; /* a scale that overflows, and moves no joint */
    who = person_make(2, false);
    int hand =
        person_fbx(&scene, who, 0, false) + (int)(person_find(who, "LeftHand") - who->joints);
    made_animation(&scene, hand, "Lcl Scaling", "d|Y", RAMP(1e15, 1e15));
    made_animation(&scene, hand - 1, "Lcl Scaling", "d|Y", RAMP(1e15, 1e15));
    made_animation(&scene, hand - 2, "Lcl Scaling", "d|Y", RAMP(1e15, 1e15));
    mari_error error;
    mari_take *take = attempt(bare_adult(), motion_from(made_file(&scene)), &error);
    assert_true(take || error.code == MARI_ERROR_CORRUPT);
    mari_take_destroy(take);
    made_release(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_frame_no_time_and_no_arms_still_stand),
        cmocka_unit_test(a_body_at_one_point_is_refused),
        cmocka_unit_test(huge_values_never_reach_the_solver),
    };
    return cmocka_run_group_tests(tests, NULL, release_all);
}
