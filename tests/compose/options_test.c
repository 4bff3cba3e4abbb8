/* Composing through the C API, with what no recipe can say. */
#include "harness/harness.h"

#include <marionette/marionette.h>

static void a_clip_that_contains_itself_is_refused(void **state)
{
    (void)state;
    mari_avatar *avatar = mari_sample_avatar(NULL);
    mari_motion *walk = mari_sample_motion(MARI_SAMPLE_WALK, NULL);
    mari_retarget_options options = mari_retarget_defaults();
    options.hair.enabled = false;
    mari_clip_part part = {.source = {walk, 0, NULL}, .cycles = 3, .blend = -1.0f};
    options.parts = &part;
    options.part_count = 1;
    mari_take *take = mari_retarget(NULL, avatar, walk, 0, &options, NULL);
    require(take);
    assert_int_equal(mari_take_frame_count(take), 3 * 32 + 1);
    assert_true(mari_take_loops(take));

    mari_error error;
    part.source.options = &options;
    assert_null(mari_retarget(NULL, avatar, walk, 0, &options, &error));
    assert_int_equal(error.code, MARI_ERROR_INVALID);
    mari_take_destroy(take);
    mari_motion_destroy(walk);
    mari_avatar_destroy(avatar);
}

static void a_prop_outlives_its_model_and_a_refused_one_changes_nothing(void **state)
{
    (void)state;
    mari_buffer file = {0};
    require(mari_sample_prop_to_bytes(&file, NULL));
    mari_avatar *avatar = mari_sample_avatar(NULL),
                *staff = mari_avatar_from_bytes((mari_bytes){file.data, file.size}, NULL, NULL);
    require(avatar && staff);
    int joints = mari_skeleton_joint_count(mari_avatar_skeleton(avatar));
    mari_prop prop = {.name = "staff", .bone = MARI_BONE_LEFT_HAND, .scale = 0.0f};
    assert_false(mari_avatar_attach(avatar, staff, &prop, NULL));
    assert_int_equal(mari_skeleton_joint_count(mari_avatar_skeleton(avatar)), joints);

    prop.scale = 1.0f;
    assert_true(mari_avatar_attach(avatar, staff, &prop, NULL));
    mari_avatar_destroy(staff);
    assert_int_equal(mari_skeleton_parent(mari_avatar_skeleton(avatar), joints),
                     mari_avatar_humanoid(avatar)->joints[MARI_BONE_LEFT_HAND]);
    assert_true(mari_export_to_bytes(&file, MARI_EXPORT_VRM, avatar, NULL, 0, NULL, NULL));
    mari_buffer_release(&file);
    mari_avatar_destroy(avatar);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clip_that_contains_itself_is_refused),
        cmocka_unit_test(a_prop_outlives_its_model_and_a_refused_one_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
