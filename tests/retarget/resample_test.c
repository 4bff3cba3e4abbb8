#include "harness/harness.h"
#include "retarget/source/resample.h"

static const float times[] = {0.0f, 1.0f, 2.0f};
static const float there_and_back[] = {0, 0, 0, 8, 0, 0, 0, 0, 0};
static const float with_tangents[27] = {[6] = 50, [12] = 8};

enum { LINEAR, STEPPED, WEIGHTS, CUBIC, track_count };

/* Each track's first number at a quarter of a second. */
static void assert_values(mari_resampling how, const float expected[track_count])
{
    mari_track tracks[track_count];
    for (int i = 0; i < track_count; i++) {
        tracks[i] =
            (mari_track){MARI_TRACK_TRANSLATION, .curve = {MARI_INTERPOLATION_LINEAR, 3, 3, times,
                                                           .values = there_and_back}};
    }
    tracks[STEPPED].curve.interpolation = MARI_INTERPOLATION_STEP;
    tracks[WEIGHTS].kind = MARI_TRACK_MORPHS;
    tracks[CUBIC].curve.interpolation = MARI_INTERPOLATION_CUBIC;
    tracks[CUBIC].curve.values = with_tangents;
    mari_motion_clip clip = {"", 2.0f, 1.0f, track_count, .tracks = tracks}, copy;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_error error;
    assert_done(mari_motion_clip_resample(&copy, &arena, &clip, &how, &error), error);
    for (int i = 0; i < track_count; i++) {
        assert_near(mari_curve_sample_vec3(&copy.tracks[i].curve, 0.25f).x, expected[i], 1e-6);
    }
    assert_int_equal(tracks[LINEAR].curve.interpolation, MARI_INTERPOLATION_LINEAR);
    mari_arena_release(&arena);
}

/* Closed, the spline stops at each end: 8 * smoothstep(0.25) is 1.25. */
static void linear_joint_tracks_take_the_chosen_curve(void **state)
{
    (void)state;
    const float authored = 1.25f + 50.0f * 9.0f / 64.0f;
    assert_values((mari_resampling){.interpolation = MARI_INTERPOLATION_SPLINE},
                  (float[]){1.25f, 0, 2, authored});
    assert_values((mari_resampling){.interpolation = MARI_INTERPOLATION_STEP},
                  (float[]){0, 0, 2, authored});
}

static void cubic_tracks_and_key_shapes_change_on_request(void **state)
{
    (void)state;
    assert_values((mari_resampling){MARI_INTERPOLATION_SPLINE, .replace_cubic = true},
                  (float[]){1.25f, 0, 2, 1.25f});
    assert_values((mari_resampling){MARI_INTERPOLATION_SPLINE, {.continuity = -1.0f}, true},
                  (float[]){2, 0, 2, 2});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linear_joint_tracks_take_the_chosen_curve),
        cmocka_unit_test(cubic_tracks_and_key_shapes_change_on_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
