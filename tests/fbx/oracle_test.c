/* Real files against the joint positions that another FBX library computed for them. */
#include "formats/fbx/read.h"
#include "harness/checked.h"
#include "harness/motion_reader.h"
#include <stdlib.h>
#include <string.h>

enum { file_column, stack_column, time_column, node_column, x_column, column_count = 7 };

/* Cuts the next line of the table into its columns. */
static bool next_row(char *columns[column_count], char **text)
{
    if (!**text) return false;
    for (int i = 0; i < column_count; i++) {
        columns[i] = *text;
        *text += strcspn(*text, "\t\n");
        if (**text) *(*text)++ = 0;
    }
    return true;
}

static float miss_in_metres(const mari_motion *motion, char *const columns[column_count],
                            float delay)
{
    int clip = MARI_NONE;
    float time = 0.0f;
    if (strcmp(columns[time_column], "rest") != 0) {
        clip = 0;
        while (strcmp(mari_motion_clip_name(motion, clip), columns[stack_column]) != 0) clip++;
        time = test_number(columns[time_column]) + delay - mari_motion_clip_start(motion, clip);
    }
    mari_vec3 in_file = {test_number(columns[x_column]), test_number(columns[x_column + 1]),
                         test_number(columns[x_column + 2])};
    return mari_vec3_distance(test_joint_position(motion, clip, time, columns[node_column]),
                              mari_quat_rotate(motion->model_from_file, in_file));
}

static void every_row_matches_within_a_tenth_of_a_millimetre(void **state)
{
    (void)state;
    mari_bytes table = test_corpus_bytes("fbx_joints.tsv");
    char *copy = calloc(table.size + 1, 1), *text = copy, *columns[column_count];
    require(copy);
    memcpy(copy, table.data, table.size);
    next_row(columns, &text);

    mari_motion *motion = NULL;
    const char *loaded = "";
    int rows = 0, on_steps = 0;
    float worst = 0.0f;
    for (; next_row(columns, &text); rows++) {
        if (!motion || strcmp(loaded, columns[file_column]) != 0) {
            mari_motion_destroy(motion);
            loaded = columns[file_column];
            motion = test_read_motion(mari_motion_from_fbx, test_corpus_bytes(loaded), NULL);
        }
        float miss = miss_in_metres(motion, columns, 0.0f);
        if (miss > 1e-4f) {
            /* One row falls on a step, and the table has the value from just before it. */
            miss = miss_in_metres(motion, columns, -3e-6f);
            on_steps++;
        }
        if (miss > 1e-4f)
            print_message("%s at %s: %s is %g m off\n", loaded, columns[time_column],
                          columns[node_column], (double)miss);
        worst = fmaxf(worst, miss);
    }
    mari_motion_destroy(motion);
    free(copy);
    print_message("%d rows, the worst %.4f mm off\n", rows, worst * 1000.0);
    assert_true(rows > 6000);
    assert_at_most(on_steps, 1);
    assert_at_most(worst, 1e-4);
}

static void mixamo_clips_need_about_a_key_a_frame(void **state)
{
    (void)state;
    mari_motion *motion =
        test_read_motion(mari_motion_from_fbx, test_corpus_bytes("mixamo/gangnam.fbx"), NULL);
    const mari_motion_clip *clip = motion->clips;
    int keys = 0;
    for (int i = 0; i < clip->track_count; i++) keys += clip->tracks[i].curve.key_count;
    assert_int_equal(clip->track_count, 53);
    assert_at_most(keys, 1.5 * 53 * clip->duration * clip->frame_rate);
    mari_motion_destroy(motion);
}

static void a_skinned_mixamo_file_was_bound_in_its_static_pose(void **state)
{
    (void)state;
    mari_motion *motion =
        test_read_motion(mari_motion_from_fbx, test_corpus_bytes("mixamo/flair_skin.fbx"), NULL);
    require(motion->bind_pose && motion->clip_count == 2);
    assert_false(mari_motion_clip_moves(&motion->clips[0]));
    assert_true(mari_motion_clip_moves(&motion->clips[1]));
    for (int joint = 0; joint < motion->skeleton->joint_count; joint++) {
        assert_vec3_near(motion->bind_pose[joint].translation,
                         motion->skeleton->rest[joint].translation, 1e-4);
        assert_quat_near(motion->bind_pose[joint].rotation, motion->skeleton->rest[joint].rotation,
                         1e-3);
    }
    mari_motion_destroy(motion);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_matches_within_a_tenth_of_a_millimetre),
        cmocka_unit_test(mixamo_clips_need_about_a_key_a_frame),
        cmocka_unit_test(a_skinned_mixamo_file_was_bound_in_its_static_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
