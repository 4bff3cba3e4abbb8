#include "clip/generated_clip.h"

#include "anim/skeleton.h"

typedef struct fixture {
    mari_arena arena;
    mari_skeleton *skeleton;
    mari_clip_desc desc;
    mari_transform *locals; /* the description's, to edit */
} fixture;

static fixture begin(int joints, test_motion motion)
{
    mari_random random = {(uint64_t)joints};
    fixture made = {mari_arena_begin(NULL, SIZE_MAX),
                    .skeleton = test_skeleton(&random, joints, 0)};
    made.desc = test_clip_desc(&made.arena, &random, made.skeleton, motion);
    made.locals = (mari_transform *)made.desc.locals;
    return made;
}

static void end(fixture *made)
{
    mari_skeleton_destroy(made->skeleton);
    mari_arena_release(&made->arena);
}

/* Measures what comes back from a file, and gives the clip's size in memory. */
static size_t expect_within(const mari_clip_desc *desc, float tolerance)
{
    mari_clip *made = test_compress(desc, tolerance), *clip = test_reload(made, false);
    mari_clip_info info = *mari_clip_describe(clip);
    double error = test_clip_error(clip, desc);
    assert_at_most(error, tolerance);
    assert_at_most(info.error, tolerance);
    assert_near(info.error, error, 0.2 * tolerance);
    mari_clip_destroy(made);
    mari_clip_destroy(clip);
    return info.memory_bytes;
}

static void a_looser_tolerance_holds_and_is_smaller(void **state)
{
    (void)state;
    fixture made = begin(50, (test_motion){60, 0, 1.5f, 0.1f, 0.0f, false});
    size_t fine = expect_within(&made.desc, 2e-5f), usual = expect_within(&made.desc, 1e-4f);
    size_t coarse = expect_within(&made.desc, 5e-3f);
    assert_true(coarse < usual && usual < fine);
    assert_at_most((double)usual, 0.3 * 50 * 60 * sizeof(mari_transform));
    end(&made);
}

static void uneven_scale_holds(void **state)
{
    (void)state;
    fixture made = begin(30, (test_motion){40, 0, 1.0f, 0.3f, 0.3f, false});
    expect_within(&made.desc, 1e-4f);
    end(&made);
}

static void a_long_clip_that_spins_and_walks_far_holds(void **state)
{
    (void)state;
    enum { joints = 20, frames = 3000 };
    fixture made = begin(joints, (test_motion){frames, 0, 2.0f, 0.0f, 0.0f, false});
    made.desc.frame_rate = 32.0f; /* every frame's time is exact */
    for (int frame = 0; frame < frames; frame++) {
        mari_transform *root = &made.locals[frame * joints];
        root->translation.z += 0.03f * (float)frame;
        mari_quat spin = mari_quat_from_axis_angle(MARI_AXIS_Y, 0.11f * (float)frame);
        root->rotation = mari_quat_mul(spin, root->rotation);
    }
    expect_within(&made.desc, 1e-4f);
    end(&made);
}

static void noise_and_half_turns_between_frames_hold(void **state)
{
    (void)state;
    fixture made = begin(18, (test_motion){.frame_count = 30});
    made.desc.frame_rate = 32.0f;
    mari_random random = {3};
    for (int key = 0; key < 18 * 30; key++) {
        made.locals[key].rotation = test_random_rotation(&random, MARI_PI);
    }
    expect_within(&made.desc, 1e-4f);
    end(&made);
}

static void centimetres_under_a_scaled_root_cost_no_more(void **state)
{
    (void)state;
    enum { joints = 12, frames = 200 };
    fixture made = begin(joints, (test_motion){frames, 0, 1.0f, 0.5f, 0.0f, false});
    size_t in_metres = expect_within(&made.desc, 1e-4f);
    for (int key = 0; key < joints * frames; key++) {
        mari_transform *local = &made.locals[key];
        if (made.skeleton->parents[key % joints] == MARI_NONE) {
            local->scale = (mari_vec3){0.01f, 0.01f, 0.01f};
        } else {
            local->translation = mari_vec3_scale(local->translation, 100.0f);
        }
    }
    mari_skeleton_desc bones = {joints, made.skeleton->parents, made.locals, NULL};
    mari_skeleton *small = mari_skeleton_create(&bones, NULL, NULL);
    made.desc.skeleton = small;
    assert_at_most((double)expect_within(&made.desc, 1e-4f), 1.1 * (double)in_metres);
    mari_skeleton_destroy(small);
    end(&made);
}

static void a_joint_may_vanish_by_its_scale(void **state)
{
    (void)state;
    fixture made = begin(10, (test_motion){.frame_count = 20, .swing = 1.0f});
    for (int frame = 0; frame < 20; frame++) {
        if (frame >= 10) made.locals[frame * 10 + 2].scale = MARI_VEC3_ZERO;
        made.locals[frame * 10 + 7].scale = MARI_VEC3_ZERO;
    }
    mari_clip *clip = test_compress(&made.desc, 1e-4f);
    mari_transform local[10];
    mari_clip_sample(local, NULL, clip, 0.5f);
    assert_vec3_near(local[2].scale, MARI_VEC3_ZERO, 1e-4);
    assert_vec3_near(local[7].scale, MARI_VEC3_ZERO, 1e-4);
    mari_clip_destroy(clip);
    end(&made);
}

static void scalars_hold_and_keep_their_ends_exactly(void **state)
{
    (void)state;
    enum { count = 35, frames = 40 };
    fixture made = begin(1, (test_motion){.frame_count = frames, .scalar_count = count});
    made.desc.frame_rate = 32.0f;
    mari_clip *clip = test_compress(&made.desc, 1e-4f);
    for (int frame = 0; frame < frames; frame++) {
        float got[count];
        mari_clip_sample(NULL, got, clip, (float)frame / 32.0f);
        for (int index = 0; index < count; index++) {
            float wanted = made.desc.scalars[frame * count + index];
            assert_near(got[index], wanted, wanted == 0.0f || wanted == 1.0f ? 0.0 : 1e-3);
        }
    }
    mari_clip_destroy(clip);
    end(&made);
}

static void expect_refusal(const mari_clip_desc *desc, float tolerance, mari_error_code code)
{
    mari_clip_options options = mari_clip_defaults();
    options.tolerance = tolerance;
    mari_error error = {0};
    assert_null(mari_clip_create(desc, &options, &error));
    assert_int_equal(error.code, code);
}

static void what_cannot_be_compressed_is_refused(void **state)
{
    (void)state;
    fixture made = begin(4, (test_motion){.frame_count = 8, .swing = 1.0f});
    expect_refusal(&made.desc, 0.0f, MARI_ERROR_INVALID);
    expect_refusal(&made.desc, NAN, MARI_ERROR_INVALID);
    expect_refusal(&made.desc, 1e-12f, MARI_ERROR_LIMIT);
    mari_clip_desc wrong = made.desc;
    wrong.frame_count = 0;
    expect_refusal(&wrong, 1e-4f, MARI_ERROR_INVALID);
    wrong.frame_count = INT32_MAX;
    expect_refusal(&wrong, 1e-4f, MARI_ERROR_LIMIT);
    wrong = made.desc;
    wrong.event_count = 1;
    wrong.events = &(mari_event){"late", 5.0f};
    expect_refusal(&wrong, 1e-4f, MARI_ERROR_INVALID);
    made.locals[4].translation.x = 3e38f;
    expect_refusal(&made.desc, 1e-4f, MARI_ERROR_LIMIT);
    made.locals[4].translation.x = NAN;
    expect_refusal(&made.desc, 1e-4f, MARI_ERROR_INVALID);
    end(&made);
}

static void one_joint_and_thousands_hold_through_a_file(void **state)
{
    (void)state;
    const int sizes[] = {1, 2000};
    for (int i = 0; i < MARI_COUNT_OF(sizes); i++) {
        mari_random random = {11};
        mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
        mari_skeleton *skeleton = test_skeleton(&random, sizes[i], 0.0f);
        mari_clip_desc desc =
            test_clip_desc(&arena, &random, skeleton, (test_motion){2, .swing = 0.5f});
        mari_clip *clip = test_compress(&desc, 1e-3f), *loaded = test_reload(clip, true);
        assert_at_most(test_clip_error(loaded, &desc), 1e-3);
        mari_clip_destroy(loaded);
        mari_clip_destroy(clip);
        mari_skeleton_destroy(skeleton);
        mari_arena_release(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_looser_tolerance_holds_and_is_smaller),
        cmocka_unit_test(uneven_scale_holds),
        cmocka_unit_test(a_long_clip_that_spins_and_walks_far_holds),
        cmocka_unit_test(noise_and_half_turns_between_frames_hold),
        cmocka_unit_test(centimetres_under_a_scaled_root_cost_no_more),
        cmocka_unit_test(a_joint_may_vanish_by_its_scale),
        cmocka_unit_test(scalars_hold_and_keep_their_ends_exactly),
        cmocka_unit_test(what_cannot_be_compressed_is_refused),
        cmocka_unit_test(one_joint_and_thousands_hold_through_a_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
