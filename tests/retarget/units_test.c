/* What is inferred about a motion that is packed on its own skeleton: its unit, and its loop. */
#include "fixture.h"

#include "pack/clips.h"
#include "retarget/source/loop.h"
#include "retarget/source/units.h"

static void legs_choose_the_common_unit_or_else_their_own(void **state)
{
    (void)state;
    static const struct {
        float leg_length, metres;
    } cases[] = {{0.7f, 1.0f},     {78.0f, 0.01f},     {35.0f, 0.0254f},
                 {900.0f, 0.001f}, {14.5f, 0.056444f}, {4.0f, 0.85f / 4.0f}};
    const mari_motion unstated = {.metres_per_unit = 1.0f},
                      stated = {.states_units = true, .metres_per_unit = 0.3f};
    for (int i = 0; i < MARI_COUNT_OF(cases); i++) {
        mari_unit unit = mari_motion_unit(&unstated, cases[i].leg_length);
        assert_true(unit.is_guess && unit.metres == cases[i].metres);
        unit = mari_motion_unit(&stated, cases[i].leg_length);
        assert_true(!unit.is_guess && unit.metres == 0.3f);
    }
}

static mari_motion_frames packed(const mari_motion *motion, float metres_per_unit)
{
    mari_motion_frames frames;
    mari_frames_options options = {.frame_rate = 2.0f, .metres_per_unit = metres_per_unit};
    mari_error error;
    assert_done(mari_motion_frames_sample(&frames, motion, 0, &options, &error), error);
    return frames;
}

static float shin_ratio(const mari_motion_frames *frames, const mari_motion *motion)
{
    int foot = motion->humanoid.joints[MARI_BONE_LEFT_FOOT];
    return mari_vec3_length(frames->desc.locals[foot].translation) /
           mari_vec3_length(motion->skeleton->rest[foot].translation);
}

static void captures_are_packed_at_their_true_size(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        float metres;
    } files[] = {{"motions/bandai_walk.bvh", 0.01f},
                 {"motions/mocopi_jump.bvh", 0.01f},
                 {"motions/cmu_01_01.bvh", 0.0254f / 0.45f}};
    for (int i = 0; i < MARI_COUNT_OF(files); i++) {
        const mari_motion *motion = motion_named(files[i].name);
        mari_motion_frames frames = packed(motion, 0.0f);
        assert_near(shin_ratio(&frames, motion) / files[i].metres, 1.0, 1e-3);
        mari_motion_frames_release(&frames);
    }
}

static void only_a_guessed_size_gives_way_to_a_shared_skeleton(void **state)
{
    (void)state;
    const mari_motion *motion = motion_named("motions/bandai_walk.bvh");
    mari_motion_frames shared = packed(motion, 0.013f), guessed = packed(motion, 0.0f),
                       given = packed(motion, 0.02f);
    assert_true(mari_motion_frames_rebind(&guessed, shared.skeleton, NULL, NULL));
    assert_true(mari_motion_frames_rebind(&given, shared.skeleton, NULL, NULL));
    assert_near(shin_ratio(&guessed, motion), 0.013, 1e-5);
    assert_near(shin_ratio(&given, motion), 0.02, 1e-5);
    mari_motion_frames_release(&shared);
    mari_motion_frames_release(&guessed);
    mari_motion_frames_release(&given);
}

static void frames_loop_when_joints_and_weights_repeat(void **state)
{
    (void)state;
    mari_transform locals[2] = {mari_transform_identity(), mari_transform_identity()};
    mari_skeleton_desc bones = {1, (const int[]){MARI_NONE}, locals, (const char *const[]){"root"}};
    mari_skeleton *skeleton = mari_skeleton_create(&bones, NULL, NULL);
    float weights[2] = {0.0f, 0.5f};
    const mari_frame_arrays frames = {skeleton, 2, locals, 1, weights};
    assert_false(mari_frames_loop(NULL, &frames));
    weights[1] = 0.0f;
    assert_true(mari_frames_loop(NULL, &frames));
    mari_vec3 travel = MARI_VEC3_ZERO;
    locals[1].translation.z = 2.0f;
    assert_false(mari_frames_loop(NULL, &frames));
    assert_true(mari_frames_loop(&travel, &frames));
    assert_vec3_near(travel, locals[1].translation, 0.0);
    locals[1].translation.y = 0.1f;
    assert_false(mari_frames_loop(&travel, &frames));
    mari_skeleton_destroy(skeleton);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(legs_choose_the_common_unit_or_else_their_own),
        cmocka_unit_test(captures_are_packed_at_their_true_size),
        cmocka_unit_test(only_a_guessed_size_gives_way_to_a_shared_skeleton),
        cmocka_unit_test(frames_loop_when_joints_and_weights_repeat),
    };
    return cmocka_run_group_tests(tests, NULL, release_all);
}
