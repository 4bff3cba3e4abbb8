/* What other programs cannot tell us about the writer; the scripts here have those read it back. */
#include "formats/fbx/write.h"
#include "harness/generated_avatar.h"
#include "harness/refusals.h"
#include "made_scene.h"
#include <string.h>

typedef struct fixture {
    mari_avatar *avatar;
    mari_take *takes[2];
    mari_buffer file;
} fixture;

static bool write_file(mari_buffer *file, const fixture *f, mari_error *error)
{
    mari_export_options options = mari_export_defaults();
    return mari_fbx_write(file, f->avatar, (const mari_take *const *)f->takes, 2, &options, error);
}

static fixture make_fixture(test_tentacles shape, int frames)
{
    fixture f = {.avatar = test_generate_avatar(shape)};
    for (int i = 0; i < 2; i++)
        f.takes[i] = test_generate_take(f.avatar, "wave", frames + i, 1.0f + (float)i);
    mari_error error;
    assert_done(write_file(&f.file, &f, &error), error);
    return f;
}

static void release(fixture *f)
{
    mari_buffer_release(&f->file);
    for (int i = 0; i < 2; i++) mari_take_destroy(f->takes[i]);
    mari_avatar_destroy(f->avatar);
}

static void each_take_is_a_stack_with_a_name_of_its_own(void **state)
{
    (void)state;
    fixture f = make_fixture(TEST_SMALL_TENTACLES, 20);
    mari_motion *motion = test_read_motion(mari_motion_from_fbx, mari_buffer_bytes(&f.file), NULL);
    require(motion->clip_count == 2 && motion->bind_pose);
    assert_string_equal(motion->clips[1].name, "wave_2");
    assert_near(motion->clips[1].duration, 20 / 30.0, 1e-6);
    assert_near(motion->clips[1].frame_rate, 30, 0);

    const mari_skeleton *skeleton = f.avatar->skeleton;
    int added = strcmp(motion->skeleton->names[0], "RootMotion") == 0;
    mari_mat34 model[64];
    require(skeleton->joint_count <= MARI_COUNT_OF(model));
    for (int clip = 0; clip < 2; clip++) {
        mari_skeleton_to_model(model, skeleton, mari_take_locals(f.takes[clip], 7));
        for (int i = 0; i < f.avatar->bind_count; i++) {
            int joint = f.avatar->binds[i].joint;
            assert_vec3_near(test_joint_position(motion, clip, 7 / 30.0f,
                                                 motion->skeleton->names[joint + added]),
                             mari_mat34_translation(model[joint]), 1e-5);
        }
    }
    mari_motion_destroy(motion);
    release(&f);
}

static void without_memory_it_fails_and_with_it_gives_the_same_bytes(void **state)
{
    (void)state;
    fixture f = make_fixture(TEST_SMALL_TENTACLES, 5);
    mari_allocator own = f.avatar->arena.allocator;
    for (test_refusals turn = {0}; test_refuse_next(&turn);) {
        f.avatar->arena.allocator = turn.allocator;
        mari_buffer file = {0};
        turn.done = write_file(&file, &f, &turn.error);
        require(!turn.done ||
                (file.size == f.file.size && memcmp(file.data, f.file.data, file.size) == 0));
        mari_buffer_release(&file);
    }
    f.avatar->arena.allocator = own;
    release(&f);
}

static void a_binary_file_that_is_cut_off_is_a_clean_error(void **state)
{
    (void)state;
    enum { footer_bytes = 180 };
    fixture f = make_fixture((test_tentacles){1, 2, 3, 3, 4}, 20);
    size_t shortest = test_mistreat_reader(mari_motion_from_fbx, mari_buffer_bytes(&f.file), 13);
    assert_at_most((double)(f.file.size - shortest), footer_bytes);
    release(&f);
}

static void names_stay_text(void **state)
{
    (void)state;
    static const char name[] = "a \"b\" {c}; d::e\n\t\1\x1b[0m &quot; 腕";
    fixture f = {.avatar = test_generate_avatar(TEST_SMALL_TENTACLES)};
    f.avatar->skeleton->names[f.avatar->binds[0].joint] = name;
    for (int i = 0; i < 2; i++) f.takes[i] = test_generate_take(f.avatar, name, 3, 1.0f);
    mari_error error;
    assert_done(write_file(&f.file, &f, &error), error);
    mari_motion *motion = test_read_motion(mari_motion_from_fbx, mari_buffer_bytes(&f.file), NULL);
    assert_int_not_equal(mari_skeleton_find(motion->skeleton, name), MARI_NONE);
    require(motion->clip_count == 2);
    assert_string_equal(motion->clips[0].name, name);
    mari_motion_destroy(motion);
    release(&f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_take_is_a_stack_with_a_name_of_its_own),
        cmocka_unit_test(without_memory_it_fails_and_with_it_gives_the_same_bytes),
        cmocka_unit_test(a_binary_file_that_is_cut_off_is_a_clean_error),
        cmocka_unit_test(names_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
