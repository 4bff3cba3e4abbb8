/* A dance keeps its own model wherever its source is read, and not only when it is retargeted. */
#include "asset/take.h"
#include "formats/mmd/read.h"
#include "harness/checked.h"
#include "harness/motion_reader.h"
#include "mmd/files.h"
#include <marionette/retarget.h>
#include <marionette/sample.h>

static mari_motion *motion_of(test_motion_reader *read, mari_buffer file)
{
    mari_motion *motion = test_read_motion(read, mari_buffer_bytes(&file), NULL);
    mari_buffer_release(&file);
    return motion;
}

/* The model's legs are 8 units long, and the dance lowers its hips by 2. */
static void a_part_of_a_join_is_solved_on_its_model(void **state)
{
    (void)state;
    const test_key squat[] = {{"センター", 30, .values = {0, -2, 0, 0, 0, 0, 1}}, {0}};
    mari_motion *model = motion_of(mari_motion_from_pmx, test_pmx());
    mari_motion *dance = motion_of(mari_motion_from_mmd, test_vmd(squat, NULL, NULL));
    mari_error error;
    mari_avatar *avatar = mari_sample_avatar(&error);
    assert_done(avatar, error);

    mari_retarget_options own = mari_retarget_defaults(), joined = own;
    own.source.rest_motion = model;
    const mari_clip_part parts[] = {{.source = {dance, 0, &own}}, {.source = {dance, 0, &own}}};
    joined.parts = parts;
    joined.part_count = 2;
    joined.fit.ground = joined.fit.pin = false;
    mari_take *take = mari_retarget(NULL, avatar, dance, 0, &joined, &error);
    assert_done(take, error);
    int knee = avatar->humanoid.joints[MARI_BONE_LEFT_LOWER_LEG];
    assert_near(
        mari_quat_angle_between(take->locals[knee].rotation, avatar->skeleton->rest[knee].rotation),
        2.0 * acos(6.0 / 8.0), 0.03);

    mari_take_destroy(take);
    mari_avatar_destroy(avatar);
    mari_motion_destroy(dance);
    mari_motion_destroy(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_part_of_a_join_is_solved_on_its_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
