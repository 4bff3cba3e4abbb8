/* Real files against the joint positions that another FBX library computed for them. */
#include "base/number.h"
#include "formats/fbx/read.h"
#include "harness/harness.h"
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

static float number(const char *text)
{
    double value;
    require(mari_number_from_string(&value, text));
    return (float)value;
}

static mari_motion *load(const char *name)
{
    mari_load_options options = mari_load_defaults();
    mari_error error;
    mari_bytes file = test_corpus_bytes(name);
    assert_true(mari_fbx_recognise(file));
    mari_motion *motion = mari_motion_from_fbx(file, &options, &error);
    assert_done(motion, error);
    return motion;
}

/* From the row's position to the nearest joint of that name. */
static float miss_in_metres(const mari_motion *motion, char *const columns[column_count],
                            float delay)
{
    enum { most_joints = 256 };
    mari_transform local[most_joints];
    mari_mat34 model[most_joints];
    const mari_skeleton *skeleton = motion->skeleton;
    require(skeleton->joint_count <= most_joints);
    bool rests = strcmp(columns[time_column], "rest") == 0;
    if (!rests) {
        int clip = 0;
        while (strcmp(mari_motion_clip_name(motion, clip), columns[stack_column]) != 0) clip++;
        mari_motion_sample(local, motion, clip, number(columns[time_column]) + delay);
    }
    mari_skeleton_to_model(model, skeleton, rests ? skeleton->rest : local);
    mari_vec3 in_file = {number(columns[x_column]), number(columns[x_column + 1]),
                         number(columns[x_column + 2])};
    mari_vec3 expected = mari_quat_rotate(motion->model_from_file, in_file);
    float miss = INFINITY;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        if (strcmp(skeleton->names[joint], columns[node_column]) != 0) continue;
        miss = fminf(miss, mari_vec3_distance(mari_mat34_translation(model[joint]), expected));
    }
    return miss;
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
            motion = load(loaded = columns[file_column]);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_matches_within_a_tenth_of_a_millimetre)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
