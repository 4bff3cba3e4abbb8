#include "asset/take.h"
#include "formats/mmd/read.h"
#include "harness/checked.h"
#include "harness/motion_reader.h"
#include "mmd/files.h"
#include <marionette/retarget.h>
#include <marionette/sample.h>
#include <string.h>

static const float unit = 0.08f;

#define MOVED(x, y, z) .values = {x, y, z, 0, 0, 0, 1}

static const test_key squat[] = {
    {"センター", 30, MOVED(0, -2, 0)}, {"センター", 0, MOVED(0, 0, 0)}, {0}};

static mari_motion *read_keys(const test_key *bones, const test_key *morphs,
                              const test_key *switches)
{
    mari_buffer file = test_vmd(bones, morphs, switches);
    mari_motion *motion = test_read_motion(mari_motion_from_mmd, mari_buffer_bytes(&file), NULL);
    mari_buffer_release(&file);
    return motion;
}

static mari_vec3 travel(const mari_motion *motion, float time, const char *joint)
{
    return mari_vec3_sub(test_joint_position(motion, 0, time, joint),
                         test_joint_position(motion, MARI_NONE, 0.0f, joint));
}

static void feet_keep_to_their_goals_until_ik_is_switched_off(void **state)
{
    (void)state;
    const test_key switches[] = {{"右足ＩＫ", 20, .values = {0}}, {0}};
    mari_motion *motion = read_keys(squat, NULL, switches);
    for (int frame = 0; frame <= 30; frame++)
        assert_vec3_near(travel(motion, (float)frame / 30, "左足首"), MARI_VEC3_ZERO, 1e-4);
    assert_true(travel(motion, 1.0f, "左ひざ").z > 2.0f * unit);
    assert_vec3_near(travel(motion, 0.5f, "右足首"), MARI_VEC3_ZERO, 1e-4);
    assert_near(travel(motion, 1.0f, "右足首").y, -2.0f * unit, 1e-4);
    mari_motion_destroy(motion);
}

/* With x1 = 127 / 3 and x2 = 2 * 127 / 3, time is even; y1 = y2 = 0 then gives its cube. */
static void the_later_key_shapes_the_span(void **state)
{
    (void)state;
    const test_key keys[] = {{"全ての親", 0, MOVED(0, 0, 0), {0, 127, 0, 127}},
                             {"全ての親", 30, MOVED(5, 0, 0)},
                             {"全ての親", 30, MOVED(0, 0, 8), {42, 0, 85, 0}},
                             {0}};
    mari_motion *motion = read_keys(keys, NULL, NULL);
    assert_vec3_near(travel(motion, 0.5f, "頭"), mari_vec3_make(0, 0, -unit), 1e-4);
    mari_motion_destroy(motion);
}

static void a_dance_is_solved_on_its_own_model(void **state)
{
    (void)state;
    mari_error error;
    mari_buffer file = test_pmx();
    mari_motion *model = test_read_motion(mari_motion_from_pmx, mari_buffer_bytes(&file), NULL);
    const test_key held[] = {{"センター", 30, MOVED(0, -2, 0)}, {0}};
    mari_motion *keyed = read_keys(held, NULL, NULL);
    mari_motion *solved = mari_mmd_solve_on(keyed, model, NULL, &error);
    assert_done(solved, error);
    mari_vec3 knee = mari_vec3_scale(mari_vec3_make(1, 4, sqrtf(4 * 4 - 3 * 3)), unit);
    assert_vec3_near(test_joint_position(solved, 0, 1.0f, "左ひざ"), knee, 1e-3);

    /* Its legs are shorter than the standard's, so the same squat is deeper. */
    mari_avatar *avatar = mari_sample_avatar(&error);
    assert_done(avatar, error);
    mari_retarget_options options = mari_retarget_defaults();
    options.fit.ground = options.fit.pin = false;
    float bends[2];
    for (int i = 0; i < 2; i++, options.source.rest_motion = model) {
        mari_take *take = mari_retarget(NULL, avatar, keyed, 0, &options, &error);
        assert_done(take, error);
        int knee_joint = avatar->humanoid.joints[MARI_BONE_LEFT_LOWER_LEG];
        bends[i] = mari_quat_angle_between(take->locals[knee_joint].rotation,
                                           avatar->skeleton->rest[knee_joint].rotation);
        mari_take_destroy(take);
    }
    assert_near(bends[0], 2.0 * acos(7.41 / 9.41), 0.03);
    assert_near(bends[1], 2.0 * acos(6.0 / 8.0), 0.03);
    mari_avatar_destroy(avatar);
    mari_motion_destroy(solved);
    mari_motion_destroy(keyed);
    mari_motion_destroy(model);
    mari_buffer_release(&file);
}

static void morphs_and_eyes_become_expressions_and_gaze(void **state)
{
    (void)state;
    /* Five degrees about MMD's Y, which is towards the model's right. */
    const test_key eyes[] = {{"両目", 0, .values = {0, 0, 0, 0, 0.043619f, 0, 0.999048f}}, {0}};
    const test_key morphs[] = {{"あ", 0, .values = {0}},
                               {"あ", 10, .values = {1}},
                               {"まばたき", 0, .values = {0.25f}},
                               {"笑い", 0, .values = {0.5f}},
                               {"ｳｨﾝｸ２右", 0, .values = {0.125f}},
                               {0}};
    mari_error error;
    mari_motion *motion = read_keys(eyes, morphs, NULL);
    mari_avatar *avatar = mari_sample_avatar(&error);
    assert_done(avatar, error);
    mari_take *take = mari_retarget(NULL, avatar, motion, 0, NULL, &error);
    assert_done(take, error);
    const float *weights = mari_take_expressions(take, 4);
    assert_near(weights[mari_avatar_find_expression(avatar, "aa")], 0.4, 1e-4);
    assert_near(weights[mari_avatar_find_expression(avatar, "blink")], 0.75, 1e-4);
    assert_near(weights[mari_avatar_find_expression(avatar, "blinkRight")], 0.125, 1e-4);
    assert_near(take->gaze[4].yaw / MARI_RADIANS_PER_DEGREE, -15.0, 0.01);
    mari_take_destroy(take);
    mari_avatar_destroy(avatar);
    mari_motion_destroy(motion);
}

/* The second byte of "ボ" in Shift-JIS is a brace. */
static const char pose[] = "Vocaloid Pose Data file\r\n\r\na.osm;\t// 親\r\n2;\r\n\r\n"
                           "Bone0{ボーン\r\n0,0,0;\r\n0,0,0,1;\r\n}\r\n"
                           "Bone1{左足ＩＫ\r\n  0.0,2.5,-1.0;\t// trans\r\n  0,0,0,1;\r\n}";

static void a_pose_has_its_legs_solved(void **state)
{
    (void)state;
    mari_motion *motion = test_read_motion(mari_motion_from_mmd, test_encode(pose, "CP932"), NULL);
    assert_vec3_near(travel(motion, 0.0f, "左足首"), mari_vec3_make(0, 2.5f * unit, unit), 1e-4);
    mari_motion_destroy(motion);
}

static void bad_files_are_refused(void **state)
{
    (void)state;
    const test_key switches[] = {{"右足ＩＫ", 20, .values = {0}}, {0}};
    mari_buffer file = test_vmd(squat, NULL, switches);
    mari_bytes bytes = mari_buffer_bytes(&file);
    assert_int_equal(test_mistreat_reader(mari_motion_from_mmd, bytes, 1), 54 + 2 * 111);
    mari_limits limits = mari_load_defaults().limits;
    limits.frames = 30;
    assert_int_equal(test_refuse_motion(mari_motion_from_mmd, bytes, &limits)->code,
                     MARI_ERROR_LIMIT);
    mari_buffer_release(&file);

    bytes = test_encode(pose, "CP932");
    assert_true(test_mistreat_reader(mari_motion_from_mmd, bytes, 1) >= bytes.size);

    uint8_t camera[50 + 3 * 4 + 61] = "Vocaloid Motion Data 0002";
    camera[58] = 1;
    const mari_error *error =
        test_refuse_motion(mari_motion_from_mmd, (mari_bytes){camera, sizeof camera}, NULL);
    assert_non_null(strstr(error->message, "camera"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(feet_keep_to_their_goals_until_ik_is_switched_off),
        cmocka_unit_test(the_later_key_shapes_the_span),
        cmocka_unit_test(a_dance_is_solved_on_its_own_model),
        cmocka_unit_test(morphs_and_eyes_become_expressions_and_gaze),
        cmocka_unit_test(a_pose_has_its_legs_solved),
        cmocka_unit_test(bad_files_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
