/* A figure of boxes, with as many fingers as each test gives it. */
#include "harness/harness.h"

#include "anim/humanoid.h"
#include "base/buffer.h"
#include "rig/rig.h"
#include <string.h>

/* Appends a box and its mirror image to an OBJ. Millimetres. */
static void add_boxes(mari_buffer *text, int x0, int x1, int y0, int y1, int z0, int z1)
{
    static const int faces[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    for (int side = 0; side < (x0 < 0 ? 1 : 2); side++) {
        const int x[2] = {side ? -x1 : x0, side ? -x0 : x1};
        for (int i = 0; i < 8; i++)
            mari_buffer_format(text, "v %d %d %d\n", x[i & 1], i & 2 ? y1 : y0, i & 4 ? z1 : z0);
        for (int i = 0; i < 6; i++)
            mari_buffer_format(text, "f %d %d %d %d\n", faces[i][0] - 8, faces[i][1] - 8,
                               faces[i][2] - 8, faces[i][3] - 8);
    }
}

static mari_rig_joints rig_figure(int fingers, bool curls, test_warnings *warnings)
{
    mari_buffer text = {0};
    add_boxes(&text, -160, 160, 800, 1400, -90, 90); /* trunk */
    add_boxes(&text, -90, 90, 1400, 1700, -90, 90);  /* head, with no neck */
    add_boxes(&text, 30, 150, 60, 810, -60, 60);     /* legs */
    add_boxes(&text, 30, 150, 0, 70, -60, 200);      /* feet */
    add_boxes(&text, 150, 690, 1320, 1380, -30, 30); /* arms */
    add_boxes(&text, 680, 780, 1335, 1365, -50, 50); /* palms */
    add_boxes(&text, 730, 750, 1340, 1360, 45, 110); /* thumbs */
    for (int i = 0; i < fingers; i++)
        add_boxes(&text, 775, 865, 1340, 1360, 50 - (i + 1) * 100 / fingers + 4,
                  50 - i * 100 / fingers);
    if (curls) add_boxes(&text, 220, 900, 1520, 1540, -10, 10);
    mari_error error;
    mari_avatar *avatar = mari_avatar_from_bytes(mari_buffer_bytes(&text), NULL, &error);
    assert_done(avatar, error);
    mari_rig_options options = mari_rig_defaults();
    options.observer = test_observer(warnings);
    mari_rig_result found;
    assert_done(mari_rig_avatar(&found, avatar, &options, "joints", &error), error);
    assert_int_equal(avatar->licence.performer, MARI_PERFORMER_AUTHOR);
    mari_avatar_destroy(avatar);
    mari_buffer_release(&text);
    return found.joints;
}

static void a_hand_gets_the_fingers_that_it_has(void **state)
{
    (void)state;
    for (int fingers = 3; fingers <= 4; fingers++) {
        test_warnings warnings = {0};
        mari_rig_joints joints = rig_figure(fingers, false, &warnings);
        for (int i = 0; i < 2 * MARI_FINGER_COUNT; i++) {
            int finger = i / 2;
            mari_bone bone = mari_finger_bone(i % 2, finger, 1);
            assert_int_equal(joints.has[bone], finger <= fingers);
            if (finger != MARI_THUMB && finger <= fingers)
                assert_near(joints.at[bone].z,
                            0.052f - 0.1f * ((float)finger - 0.5f) / (float)fingers, 0.008f);
        }
    }
}

static void a_mitten_gets_none(void **state)
{
    (void)state;
    test_warnings warnings = {0};
    mari_rig_joints joints = rig_figure(1, false, &warnings);
    for (int i = 0; i < 2 * MARI_FINGER_COUNT; i++)
        assert_false(joints.has[mari_finger_bone(i % 2, i / 2, 0)]);
}

static void a_doubtful_joint_is_named(void **state)
{
    (void)state;
    test_warnings warnings = {0};
    rig_figure(4, false, &warnings);
    assert_non_null(strstr(warnings.text, mari_bone_name(MARI_BONE_HEAD)));
}

static void hair_that_stands_out_further_is_no_arm(void **state)
{
    (void)state;
    test_warnings warnings = {0};
    mari_rig_joints joints = rig_figure(4, true, &warnings);
    assert_near(joints.at[MARI_BONE_LEFT_HAND].y, 1.35f, 0.03f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hand_gets_the_fingers_that_it_has),
        cmocka_unit_test(a_mitten_gets_none),
        cmocka_unit_test(a_doubtful_joint_is_named),
        cmocka_unit_test(hair_that_stands_out_further_is_no_arm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
