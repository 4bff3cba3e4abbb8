/* The part of a file's time that a clip plays, and keys that hold no number. */
#include "motion_in.h"

#include "pack/clips.h"
#include <stdio.h>
#include <string.h>

static const long long ticks = 46186158000;

/* A person, and a second stack in which the hips go 1 m along X between two times. */
static mari_motion *slide(double first_key, double last_key, double start, double stop)
{
    made_scene scene = {0};
    int hips = person_fbx(&scene, person_make(1, false), 0, false);
    char range[200];
    snprintf(range, sizeof range, P("LocalStart", "%lld") P("LocalStop", "%lld"),
             (long long)(start * (double)ticks), (long long)(stop * (double)ticks));
    made_stack(&scene, "slide", range);
    made_animation(&scene, hips, "Lcl Translation", "d|X",
                   (made_curve){2, .seconds = {first_key, last_key}, .values = {0, 100}});
    mari_motion *motion = motion_from(made_file(&scene));
    made_release(&scene);
    return motion;
}

/* The take must last `seconds`, and cover the slide from one share of it to another. */
static void assert_plays(const mari_motion *motion, mari_retarget_options options, float seconds,
                         float from, float to)
{
    options.raw = true;
    const mari_avatar *avatar = bare_adult();
    const mari_take *take = take_of(avatar, motion, &options);
    mari_vec3 knee = bone_at(take, 0, MARI_BONE_LEFT_LOWER_LEG);
    float whole = (mari_vec3_distance(bone_at(take, 0, MARI_BONE_LEFT_UPPER_LEG), knee) +
                   mari_vec3_distance(knee, bone_at(take, 0, MARI_BONE_LEFT_FOOT))) *
                  100.0f / PERSON_LEG;
    assert_near(mari_take_duration(take), seconds, 1e-3);
    assert_near(bone_at(take, 0, MARI_BONE_HIPS).x / whole, from, 1e-3);
    assert_near(bone_at(take, take->frame_count - 1, MARI_BONE_HIPS).x / whole, to, 1e-3);
}

static void a_clip_is_its_take_where_that_holds_keys(void **state)
{
    (void)state;
    mari_retarget_options options = options_warning(NULL);
    assert_plays(slide(5, 7, 5, 7), options, 2, 0, 1);
    assert_plays(slide(5, 7, 0, 10), options, 2, 0, 1);
    assert_plays(slide(0, 4, 1, 2), options, 1, 0.25f, 0.5f);
    assert_plays(slide(5, 7, 0, 1), options, 2, 0, 1);
    assert_plays(slide(-1, 1, 0, 0), options, 2, 0, 1);
    assert_plays(slide(3600, 3604, 3601, 3602), options, 1, 0.25f, 0.5f);
}

static void start_and_end_are_times_in_the_file(void **state)
{
    (void)state;
    const mari_motion *motion = slide(0, 4, 1, 2);
    static const float rows[][5] = {/* start, end, seconds, from, to */
                                    {1.5f, 0, 0.5f, 0.375f, 0.5f},
                                    {0.4f, 3, 2.6f, 0.1f, 0.75f},
                                    {3, 0, 1, 0.75f, 1},
                                    {0, 0.4f, 0.4f, 0, 0.1f}};
    mari_retarget_options options = options_warning(NULL);
    for (int i = 0; i < MARI_COUNT_OF(rows); i++) {
        options.start = rows[i][0];
        options.end = rows[i][1];
        assert_plays(motion, options, rows[i][2], rows[i][3], rows[i][4]);
    }
    options = options_warning(NULL);
    options.source.from_time_zero = true;
    assert_plays(motion, options, 2, 0, 0.5f);
}

static void a_packed_clip_and_a_model_s_own_clip_have_the_range_too(void **state)
{
    (void)state;
    const mari_motion *motion = slide(0, 4, 1, 2);
    assert_near(mari_motion_clip_start(motion, 1), 1.0, 1e-6);
    mari_motion_frames frames;
    require(mari_motion_frames_sample(&frames, motion, 1, &(mari_frames_options){.frame_rate = 30},
                                      NULL));
    assert_int_equal(frames.desc.frame_count, 31);
    assert_near(frames.desc.locals[0].translation.x, 0.25, 1e-4);
    mari_motion_frames_release(&frames);

    mari_avatar model = {.arena = mari_arena_begin(NULL, SIZE_MAX), .skeleton = motion->skeleton};
    mari_take *take = mari_take_from_own_clip(&model, motion, 1, 30.0f, NULL);
    require(take && take->frame_count == 31);
    assert_near(mari_take_locals(take, 30)[0].translation.x, 0.5, 1e-4);
    mari_take_destroy(take);
}

static void assert_bridged(const char *file, const char *joint, float seconds, float x)
{
    test_warnings warnings = {0};
    mari_motion *motion = test_read_motion(mari_motion_from_bytes, test_text(file), &warnings);
    assert_near(test_joint_position(motion, 0, seconds, joint).x, x, 1e-4);
    assert_int_equal(warnings.count, 1);
    assert_non_null(strstr(warnings.text, joint));
    mari_motion_destroy(motion);
}

static void a_key_that_is_no_number_is_bridged(void **state)
{
    (void)state;
    static const char *const spellings[] = {"nan", "-nan(ind)", "1.#QNAN", "inf"};
    for (int i = 0; i < MARI_COUNT_OF(spellings); i++) {
        char file[4096];
        snprintf(file, sizeof file,
                 "HIERARCHY ROOT Wrist\n{ OFFSET 0 0 0 CHANNELS 2 Xposition Zrotation }\nMOTION\n"
                 "Frames: 3\nFrame Time: 1\n2 0\n%s 0\n6 0\n",
                 spellings[i]);
        assert_bridged(file, "Wrist", 1, 4);

        made_scene scene = {0};
        made_animation(&scene, made_bone(&scene, 0, "Wrist", ""), "Lcl Translation", "d|X",
                       (made_curve){3, .seconds = {0, 1, 4}, .values = {100, 777, 500}});
        const char *text = (const char *)made_file(&scene).data, *mark = strstr(text, "777");
        snprintf(file, sizeof file, "%.*s%s%s", (int)(mark - text), text, spellings[i],
                 mark + strcspn(mark, ","));
        made_release(&scene);
        assert_bridged(file, "Wrist", 1, 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clip_is_its_take_where_that_holds_keys),
        cmocka_unit_test(start_and_end_are_times_in_the_file),
        cmocka_unit_test(a_packed_clip_and_a_model_s_own_clip_have_the_range_too),
        cmocka_unit_test(a_key_that_is_no_number_is_bridged),
    };
    return cmocka_run_group_tests(tests, NULL, release_all);
}
