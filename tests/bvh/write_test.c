/* What three.js cannot tell us about the writer. */
#include "base/buffer.h"
#include "formats/bvh/read.h"
#include "formats/bvh/write.h"
#include "harness/motion_reader.h"
#include <string.h>

/* The hips rest turned, under a scaled node, and a joint that is no bone carries the spine. */
static mari_avatar *make_avatar(void)
{
    mari_transform rest[4];
    for (int i = 0; i < 4; i++) rest[i] = mari_transform_identity();
    rest[0].scale = (mari_vec3){0.01f, 0.01f, 0.01f};
    rest[1].translation.y = 100;
    rest[1].rotation = mari_quat_from_axis_angle(MARI_AXIS_Z, MARI_PI / 2);
    rest[2].translation.x = rest[3].translation.x = 10;
    mari_skeleton_desc desc = {4, (const int[]){MARI_NONE, 0, 1, 2}, rest,
                               (const char *[]){"", "}\nMOTION", "", ""}};
    mari_load_options options = mari_load_defaults();
    mari_avatar *avatar = mari_avatar_create(&options, NULL);
    require(avatar && (avatar->skeleton = mari_skeleton_create(&desc, NULL, NULL)));
    avatar->humanoid.joints[MARI_BONE_HIPS] = 1;
    avatar->humanoid.joints[MARI_BONE_SPINE] = 3;
    return avatar;
}

static mari_motion *write_and_read(const mari_avatar *avatar, const mari_take *take,
                                   test_warnings *warnings)
{
    mari_export_options options = mari_export_defaults();
    options.observer = test_observer(warnings);
    mari_buffer file = {0};
    mari_error error;
    assert_done(mari_bvh_write(&file, avatar, &take, take != NULL, &options, &error), error);
    mari_motion *motion = test_read_motion(mari_motion_from_bvh, mari_buffer_bytes(&file), NULL);
    mari_buffer_release(&file);
    return motion;
}

static void with_no_take_it_stands_at_rest_with_no_rotations(void **state)
{
    (void)state;
    mari_avatar *avatar = make_avatar();
    test_warnings warnings = {0};
    mari_motion *motion = write_and_read(avatar, NULL, &warnings);
    assert_int_equal(warnings.count, 0);
    assert_vec3_near(test_joint_position(motion, 0, 0, "spine"), mari_vec3_make(0, 120, 0), 1e-3);
    assert_vec3_near(test_joint_position(motion, MARI_NONE, 0, "spine"), mari_vec3_make(0, 20, 0),
                     1e-3);
    mari_motion_destroy(motion);
    mari_avatar_destroy(avatar);
}

static void what_bvh_cannot_hold_is_said(void **state)
{
    (void)state;
    mari_avatar *avatar = make_avatar();
    mari_take *take = mari_take_create(avatar, "stretch", 2, 30, NULL);
    require(take);
    mari_take_locals(take, 1)[2].translation.x += 3;
    test_warnings warnings = {0};
    mari_motion_destroy(write_and_read(avatar, take, &warnings));
    assert_non_null(strstr(warnings.text, "30.0 mm"));

    mari_buffer file = {0};
    mari_error error;
    assert_false(mari_export_to_bytes(&file, MARI_EXPORT_BVH, avatar,
                                      (const mari_take *[]){take, take}, 2, NULL, &error));
    assert_int_equal(error.code, MARI_ERROR_UNSUPPORTED);
    avatar->humanoid = mari_humanoid_empty();
    assert_false(mari_export_to_bytes(&file, MARI_EXPORT_BVH, avatar, NULL, 0, NULL, &error));
    assert_int_equal(error.code, MARI_ERROR_NOT_HUMANOID);
    mari_take_destroy(take);
    mari_avatar_destroy(avatar);
}

static void no_name_from_a_file_reaches_the_text_and_the_locale_changes_nothing(void **state)
{
    (void)state;
    mari_avatar *avatar = make_avatar();
    mari_take *take = mari_take_create(avatar, "}\n\"MOTION\" {\x1b", 2, 40, NULL);
    require(take);
    mari_take_locals(take, 1)[1].translation.y = 12.5f;
    test_use_decimal_comma();
    test_warnings warnings = {0};
    mari_motion *motion = write_and_read(avatar, take, &warnings);
    assert_int_equal(motion->skeleton->joint_count, 3);
    assert_near(motion->clips[0].duration, 0.025, 1e-7);
    assert_near(test_joint_position(motion, 0, 1, "hips").y, 12.5, 1e-4);
    mari_motion_destroy(motion);
    mari_take_destroy(take);
    mari_avatar_destroy(avatar);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_take_it_stands_at_rest_with_no_rotations),
        cmocka_unit_test(what_bvh_cannot_hold_is_said),
        cmocka_unit_test_teardown(
            no_name_from_a_file_reaches_the_text_and_the_locale_changes_nothing,
            test_use_decimal_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
