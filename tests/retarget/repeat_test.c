/* Which closed clips are marked for repeating. */
#include "harness/harness.h"

#include "asset/motion.h"
#include "retarget/passes/repeat.h"
#include <marionette/sample.h>
#include <string.h>

static mari_error error;

static float sway(float t)
{
    return 0.03f * sinf(2.0f * MARI_PI * t);
}

static float stride(float t)
{
    return 0.6f * sinf(2.0f * MARI_PI * t);
}

static float strike(float t)
{
    return 1.2f * powf(sinf(MARI_PI * t), 6.0f);
}

/* Of a closed take of one second, in which every bone turns by `angle`. */
static bool is_marked(const char *name, float (*angle)(float), mari_loop loop, mari_loop repeat)
{
    mari_avatar *avatar = mari_sample_avatar(&error);
    assert_done(avatar, error);
    mari_take *take = mari_take_create(avatar, name, 31, 30.0f, &error);
    assert_done(take, error);
    for (int frame = 0; frame < take->frame_count; frame++) {
        for (int joint = 0; joint < avatar->skeleton->joint_count; joint++) {
            mari_take_locals(take, frame)[joint].rotation =
                mari_quat_from_axis_angle(MARI_AXIS_X, angle((float)frame / 30.0f));
        }
    }
    take->loops = true;
    mari_take_mark_repeat(take, &(mari_retarget_options){.loop = loop, .repeat = repeat});
    bool marked = take->loops;
    mari_take_destroy(take);
    mari_avatar_destroy(avatar);
    return marked;
}

static void the_user_decides_then_the_name_then_the_motion(void **state)
{
    (void)state;
    const mari_loop automatic = MARI_LOOP_AUTO;
    assert_true(is_marked("a", sway, automatic, automatic));
    assert_true(is_marked("a", stride, automatic, automatic));
    assert_false(is_marked("a", strike, automatic, automatic));
    assert_false(is_marked("Crunch", strike, automatic, automatic));
    assert_true(is_marked("swordLoop", strike, automatic, automatic));
    assert_false(is_marked("Running Jump", stride, automatic, automatic));
    assert_true(is_marked("Jump", strike, MARI_LOOP_ON, automatic));
    assert_true(is_marked("Jump", strike, automatic, MARI_LOOP_ON));
    assert_false(is_marked("Walk", stride, MARI_LOOP_ON, MARI_LOOP_OFF));
}

/* With the names hidden, so that the motion alone decides. */
static void real_clips_are_marked_as_their_authors_meant(void **state)
{
    (void)state;
    static const struct {
        const char *file, *clip;
        bool repeats;
    } cases[] = {{"mixamo/jump.fbx", "jump", false},
                 {"mixamo/run.fbx", "run", true},
                 {"motions/mesh2motion_human_base.glb", "Sword_Attack", false},
                 {"motions/mesh2motion_human_base.glb", "Sitting_Idle_Loop", true}};
    mari_avatar *avatar = mari_sample_avatar(&error);
    mari_retarget_options options = mari_retarget_defaults();
    options.raw = true;
    options.hair.enabled = false;
    for (int i = 0; i < MARI_COUNT_OF(cases); i++) {
        mari_motion *motion = mari_motion_load(test_corpus_path(cases[i].file), NULL, &error);
        assert_done(motion, error);
        int clip = 0;
        while (clip < motion->clip_count && strcmp(motion->clips[clip].name, cases[i].clip) != 0)
            clip++;
        require(clip < motion->clip_count);
        motion->clips[clip].name = "a";
        mari_retarget_report report;
        mari_take *take = mari_retarget(&report, avatar, motion, clip, &options, &error);
        assert_done(take, error);
        assert_int_equal(take->loops, cases[i].repeats);
        assert_int_not_equal(report.after[MARI_FAULT_SEAM].worst_frame, MARI_NONE);
        mari_take_destroy(take);
        mari_motion_destroy(motion);
    }
    mari_avatar_destroy(avatar);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_user_decides_then_the_name_then_the_motion),
        cmocka_unit_test(real_clips_are_marked_as_their_authors_meant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
