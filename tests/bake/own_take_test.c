#include "bake/reference.h"

#include "asset/motion.h"
#include "job/own_take.h"

/* A creature that glides 2 m in a second, as a loop. */
static void a_creature_walks_on_the_spot_and_keeps_its_travel(void **state)
{
    (void)state;
    mari_avatar *avatar = test_generate_avatar(TEST_SMALL_TENTACLES);
    mari_track glide = {.kind = MARI_TRACK_TRANSLATION,
                        .curve = {.interpolation = MARI_INTERPOLATION_LINEAR,
                                  .width = 3,
                                  .key_count = 2,
                                  .times = (float[]){0, 1},
                                  .values = (float[]){0, 0, 0, 0, 0, 2}}};
    mari_motion motion = {.skeleton = avatar->skeleton,
                          .clip_count = 1,
                          .clips = &(mari_motion_clip){
                              .name = "glide", .duration = 1, .track_count = 1, .tracks = &glide}};
    mari_retarget_options options = mari_retarget_defaults();
    options.root_motion = MARI_ROOT_MOTION_IN_PLACE;
    options.height = 3;
    mari_error error;
    mari_take *take = mari_own_take(avatar, &motion, 0, &options, &error);
    assert_done(take, error);
    mari_bake *bake = test_bake(take, NULL);
    assert_true(bake->clips[0].loops && !bake->clips[0].moves_root);
    assert_near(bake->bounds.high.y, 3, 0.01);
    assert_near(bake->bounds.high.z, 2 * 0.46, 0.01);
    assert_near(mari_bake_clip_travel(bake, 0, 2.5f).translation.z, 10, 1e-4);
    mari_bake_destroy(bake);
    mari_take_destroy(take);
    mari_avatar_destroy(avatar);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_creature_walks_on_the_spot_and_keeps_its_travel)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
