#include "base/buffer.h"
#include "base/text.h"
#include "formats/bvh/read.h"
#include "harness/motion_reader.h"
#include <string.h>

#define AT(motion, time, name) test_joint_position(motion, 0, time, name)

/* Each joint has another order, and the root lists its positions last. */
/* clang-format off */
#define SKELETON(root, child) \
    "HIERARCHY\nROOT " root "\n{\nOFFSET 5 90 0\n" \
    "CHANNELS 6 Zrotation Xrotation Yrotation Xposition Yposition Zposition\n" \
    "JOINT " child "\n{\nOFFSET 0 10 0\nCHANNELS 3 Xrotation Zrotation Yrotation\n" \
    "End Site\n{\nOFFSET 20 0 0\n}\n}\n}\nMOTION\n"
/* clang-format on */
#define TWO_FRAMES "Frames: 2\nFrame Time: 0.0333\n"
#define FIRST_ROW "0 0 0 0 100 0 90 90 0\n"
#define SECOND_ROW "90 90 0 1 2 3 0 0 0\n"
#define PLAIN SKELETON("Hips", "Spine") TWO_FRAMES FIRST_ROW SECOND_ROW

static const double exact = 1e-4;

static mari_motion *load(const char *text, test_warnings *warnings)
{
    assert_true(mari_bvh_recognise(test_text(text)));
    return test_read_motion(mari_motion_from_bvh, test_text(text), warnings);
}

static void expect_the_two_frames(mari_motion *motion, const char *end)
{
    require(motion->clip_count == 1);
    assert_near(motion->clips[0].duration, 1 / 30.0, 1e-7);
    assert_vec3_near(AT(motion, 0, end), mari_vec3_make(0, 110, 20), exact);
    assert_vec3_near(AT(motion, 1, end), mari_vec3_make(1, 22, 13), exact);
    mari_motion_destroy(motion);
}

static void rotations_multiply_as_listed_and_positions_replace_the_offset(void **state)
{
    (void)state;
    test_warnings warnings;
    mari_motion *motion = load(PLAIN, &warnings);
    assert_int_equal(warnings.count, 0);
    assert_false(motion->states_units);
    assert_vec3_near(test_joint_position(motion, MARI_NONE, 0, "Spine_End"),
                     mari_vec3_make(25, 100, 0), exact);
    expect_the_two_frames(motion, "Spine_End");
}

static void a_joint_may_be_called_end_have_no_length_or_lack_channels(void **state)
{
    (void)state;
    mari_motion *motion = load(
        "HIERARCHY ROOT still { OFFSET 0 0 0 CHANNELS 0\n"
        "JOINT End Site {OFFSET 0 7 0 CHANNELS 1 Xposition\n"
        "JOINT HeadEnd { OFFSET 0 0 0 CHANNELS 2 Zrotation Xscale End Site { OFFSET 1 0 0}}}}\n"
        "ROOT prop { OFFSET 0 0 0 CHANNELS 1 Zposition }\n"
        "MOTION Frames: 1 Frame Time: 0.01\n3 90 2 4",
        NULL);
    assert_int_equal(motion->skeleton->joint_count, 5);
    assert_vec3_near(AT(motion, 0, "End Site"), mari_vec3_make(3, 7, 0), exact);
    assert_vec3_near(AT(motion, 0, "HeadEnd_End"), mari_vec3_make(3, 9, 0), exact);
    assert_vec3_near(AT(motion, 0, "prop"), mari_vec3_make(0, 0, 4), exact);
    mari_motion_destroy(motion);
}

static void expect_the_named_spine(mari_motion *motion)
{
    expect_the_two_frames(motion, "Bip01 背骨_End");
}

static void the_way_a_file_was_saved_changes_nothing(void **state)
{
    (void)state;
    expect_the_named_spine(load(
        SKELETON("\u00a0Hips", "Bip01\u00a0背骨") TWO_FRAMES "\u00a0" FIRST_ROW SECOND_ROW, NULL));
    test_read_as_saved(
        "# a note\n" SKELETON("the hips ",
                              "Bip01 背骨") "frames :\t2\nFrame Time:3.333333E-2\n0 0 0\t+0 1e2 "
                                            "-0.\n90 .9e+2 0\n" SECOND_ROW,
        expect_the_named_spine);
}

static void legacy_names_become_utf8(void **state)
{
    (void)state;
    /* The second byte of the last Japanese character is a brace. */
    expect_the_two_frames(
        load(SKELETON("\x8d\x98", "\x93\xaa\x83\x7b") TWO_FRAMES FIRST_ROW SECOND_ROW, NULL),
        "頭ボ_End");
    expect_the_two_frames(load(SKELETON("\xc7\xe3\xb8\xae", "\xb8\xd3\xb8\xae")
                                   TWO_FRAMES FIRST_ROW SECOND_ROW,
                               NULL),
                          "머리_End");
    expect_the_two_frames(
        load(SKELETON("H\374fte", "T\xeate") TWO_FRAMES FIRST_ROW SECOND_ROW, NULL), "Tête_End");
    mari_motion *motion =
        load(SKELETON("\x81\x81\xff\x81", "\x8d") TWO_FRAMES FIRST_ROW SECOND_ROW, NULL);
    assert_true(mari_utf8_is_valid(motion->skeleton->names[0], strlen(motion->skeleton->names[0])));
    mari_motion_destroy(motion);
}

static void a_wrong_count_or_a_cut_off_row_gives_the_whole_rows_and_a_warning(void **state)
{
    (void)state;
    const char *texts[] = {
        SKELETON("Hips", "Spine") "Frames: 2000000000\nFrame Time: 0.033\n" FIRST_ROW SECOND_ROW,
        SKELETON("Hips", "Spine") "Frames: 1\nFrame Time: 0.033333\n" FIRST_ROW SECOND_ROW,
        SKELETON("Hips", "Spine") "Frames: 2\nFrame Time: 0\n" FIRST_ROW SECOND_ROW,
        SKELETON("Hips", "Spine") "Frames: 2\nFrame Time: 33.3\n" FIRST_ROW SECOND_ROW,
        PLAIN "1 2 3 -",
        PLAIN "1 2 3 4 5 6 7 8 -"};
    for (int i = 0; i < MARI_COUNT_OF(texts); i++) {
        test_warnings warnings;
        expect_the_two_frames(load(texts[i], &warnings), "Spine_End");
        assert_int_equal(warnings.count, 1);
    }
}

static float rate_for(const char *frame_time)
{
    mari_buffer text = {0};
    mari_buffer_format(&text, "%sFrames: 1\nFrame Time: %s\n" FIRST_ROW, SKELETON("a", "b"),
                       frame_time);
    mari_motion *motion = load((const char *)text.data, NULL);
    float rate = motion->clips[0].frame_rate;
    mari_motion_destroy(motion);
    mari_buffer_release(&text);
    return rate;
}

static void a_rounded_frame_time_gives_the_rate_that_was_meant(void **state)
{
    (void)state;
    assert_near(rate_for(".0083333"), 120, 0);
    assert_near(rate_for("0.0083"), 120, 0);
    assert_near(rate_for("0.017"), 60, 0);
    assert_near(rate_for("0.016666"), 60, 0);
    assert_near(rate_for("0.03333333507180214"), 30, 0);
    assert_near(rate_for("0.008"), 125, 0);
    assert_near(rate_for("0.033367"), 29.97, 1e-3);
}

static void expect_corrupt(const char *text, const char *cause)
{
    const mari_error *error = test_refuse_motion(mari_motion_from_bvh, test_text(text), NULL);
    assert_int_equal(error->code, MARI_ERROR_CORRUPT);
    if (!strstr(error->message, cause)) test_stop(__FILE__, __LINE__, "%s", error->message);
}

static void an_ambiguous_file_is_refused_with_its_cause(void **state)
{
    (void)state;
    expect_corrupt(SKELETON("a", "b") TWO_FRAMES "0 0 0 0 100 0 90 90\n" SECOND_ROW, "9 channels");
    expect_corrupt(SKELETON("a", "b") "Frames: 2\nFrame Time: 0,04\n" FIRST_ROW SECOND_ROW,
                   "commas");
    expect_corrupt(SKELETON("a", "b") TWO_FRAMES FIRST_ROW "90,90,0,1,2,3,0,0,0", "commas");
    expect_corrupt(SKELETON("a", "b") TWO_FRAMES FIRST_ROW "90 90 0 1,5 2 3 0 0 0\n",
                   "line 20: found \"1,5\"");
    expect_corrupt(SKELETON("a", "b") TWO_FRAMES "0 0 none 0 100 0 90 90 0\n" SECOND_ROW,
                   "line 19");
    expect_corrupt(SKELETON("a", "b") TWO_FRAMES "0 0 1e99 0 100 0 90 90 0\n" SECOND_ROW, "1e99");
    expect_corrupt("HIERARCHY\nROOT a\n{\nCHANNELS 1 Wrotation\n}", "Wrotation");
    assert_false(mari_bvh_recognise(test_text("{\"HIERARCHY\": 1}")));
}

static void limits_are_kept(void **state)
{
    (void)state;
    for (int i = 0; i < 4; i++) {
        mari_limits limits = mari_load_defaults().limits;
        if (i == 0) limits.joints = 2;
        if (i == 1) limits.depth = 2;
        if (i == 2) limits.frames = 1;
        if (i == 3) limits.memory_bytes = 500;
        assert_int_equal(test_refuse_motion(mari_motion_from_bvh, test_text(PLAIN), &limits)->code,
                         MARI_ERROR_LIMIT);
    }
}

static void a_cut_off_file_or_no_memory_is_handled_cleanly(void **state)
{
    (void)state;
    size_t shortest = test_mistreat_reader(mari_motion_from_bvh, test_text(PLAIN), 1);
    assert_true(shortest >= strlen(SKELETON("Hips", "Spine")) - strlen("\nMOTION\n"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rotations_multiply_as_listed_and_positions_replace_the_offset),
        cmocka_unit_test(a_joint_may_be_called_end_have_no_length_or_lack_channels),
        cmocka_unit_test_teardown(the_way_a_file_was_saved_changes_nothing, test_use_decimal_point),
        cmocka_unit_test(legacy_names_become_utf8),
        cmocka_unit_test(a_wrong_count_or_a_cut_off_row_gives_the_whole_rows_and_a_warning),
        cmocka_unit_test(a_rounded_frame_time_gives_the_rate_that_was_meant),
        cmocka_unit_test(an_ambiguous_file_is_refused_with_its_cause),
        cmocka_unit_test(limits_are_kept),
        cmocka_unit_test(a_cut_off_file_or_no_memory_is_handled_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
