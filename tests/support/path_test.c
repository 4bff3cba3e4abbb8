/* Paths and wildcards. This also runs on Windows and macOS: see tests/ports. */
#include "harness/harness.h"

#include "support/file.h"
#include "support/storage.h"
#include "support/system.h"
#include "support/wildcard.h"
#include <string.h>

static mari_arena arena = {.budget = SIZE_MAX};
static mari_error error;

static const char *made(const char *name)
{
    const char *path = test_scratch_path(name);
    assert_done(mari_file_write(path, (mari_bytes){0}, &error), error);
    return path;
}

typedef struct split {
    const char *path, *folder, *name;
    bool absolute;
} split;

static void expect_splits(const split *cases, int count)
{
    for (const split *one = cases; one < cases + count; one++) {
        assert_string_equal(mari_path_folder(&arena, one->path), one->folder);
        assert_string_equal(mari_path_name(one->path), one->name);
        assert_int_equal(mari_path_is_absolute(one->path), one->absolute);
        if (strcmp(one->folder, ".") != 0)
            assert_string_equal(mari_path_join(&arena, one->folder, one->name), one->path);
    }
}

static void a_path_splits_into_folder_and_name(void **state)
{
    (void)state;
    static const split everywhere[] = {{"a.fbx", ".", "a.fbx", false},
                                       {"x/y/a", "x/y", "a", false},
                                       {"/a", "/", "a", true},
                                       {"/", "/", "", true}};
    static const split windows[] = {{"C:\\a", "C:\\", "a", true},
                                    {"C:/x/a", "C:/x", "a", true},
                                    {"C:a", "C:", "a", true},
                                    {"x\\y\\a", "x\\y", "a", false},
                                    {"\\a", "\\", "a", true},
                                    {"\\\\server\\share\\a", "\\\\server\\share\\", "a", true},
                                    {"//server/share/x/a", "//server/share/x", "a", true},
                                    {"\\\\?\\C:\\a", "\\\\?\\C:\\", "a", true},
                                    {"\\\\?\\UNC\\s\\t\\a", "\\\\?\\UNC\\s\\t\\", "a", true}};
    static const split elsewhere[] = {{"C:\\a", ".", "C:\\a", false}};
    expect_splits(everywhere, MARI_COUNT_OF(everywhere));
    if (mari_system_has_drives())
        expect_splits(windows, MARI_COUNT_OF(windows));
    else
        expect_splits(elsewhere, MARI_COUNT_OF(elsewhere));
}

static void two_spellings_of_a_path_are_one(void **state)
{
    (void)state;
    const char *file = made("same/Été/a"), *folder = test_scratch_path("same/Été");
    assert_true(mari_path_same(file, test_scratch_path("same/Été/../Été/./a")));
    assert_false(mari_path_same(file, made("same/Été/b")));
    assert_true(mari_path_is_inside(file, folder) && mari_path_is_inside(folder, folder));
    assert_false(mari_path_is_inside(folder, file));
    assert_false(mari_path_is_inside(made("same/Été 2/a"), folder));
    if (!mari_system_has_drives()) return;
    assert_true(mari_path_same(file, test_scratch_path("SAME\\éTÉ\\A")));
    assert_true(mari_path_is_inside(file, test_scratch_path("SAME\\éTÉ\\")));
}

static void outputs_that_do_not_exist_yet_can_collide(void **state)
{
    (void)state;
    made("place/old");
    const char *output = test_scratch_path("place/new/walk.glb");
    assert_true(mari_storage_same_place(NULL, output, test_scratch_path("place/./new/walk.glb")));
    assert_false(mari_storage_same_place(NULL, output, test_scratch_path("place/new/walk.json")));
    assert_false(mari_storage_same_place(NULL, output, test_scratch_path("place/walk.glb")));
    assert_true(mari_storage_same_place(NULL, "no such file", "./no such file"));
}

static void a_relative_path_has_forward_slashes(void **state)
{
    (void)state;
    const char *file = made("way/clips/walk.fbx");
    made("way/clips 2/deep/x");
    static const char *const cases[][2] = {{"way/clips", "walk.fbx"},
                                           {"way", "clips/walk.fbx"},
                                           {"way/clips 2/deep", "../../clips/walk.fbx"}};
    for (int i = 0; i < MARI_COUNT_OF(cases); i++) {
        const char *folder = test_scratch_path(cases[i][0]);
        assert_string_equal(mari_path_relative(&arena, file, folder), cases[i][1]);
    }
    /* From the root, and on Windows perhaps from another drive. */
    const char *way = mari_path_relative(&arena, file, "/");
    assert_true(mari_path_same(mari_path_resolve(&arena, "/", way), file));
}

static void wildcards_match_characters_in_any_case(void **state)
{
    (void)state;
    static const char *const matching[][2] = {{"*.fbx", "Walk.FBX"},
                                              {"??.vrm", "춤😀.vrm"},
                                              {"*a*b", "aabab"},
                                              {"a**", "a"},
                                              {"*?", "춤"}};
    static const char *const others[][2] = {
        {"*.vrm", "wave.vrma"}, {"???", "춤"}, {"*??", "춤"}, {"a*b", "ab c"}, {"", "a"}};
    for (int i = 0; i < MARI_COUNT_OF(matching); i++)
        assert_true(mari_wildcard_matches(matching[i][0], matching[i][1]));
    for (int i = 0; i < MARI_COUNT_OF(others); i++)
        assert_false(mari_wildcard_matches(others[i][0], others[i][1]));
}

static void wildcards_expand_in_any_part_of_a_path(void **state)
{
    (void)state;
    const char *second = made("wild/b/clips/x.bvh"), *first = made("wild/a/clips/y.bvh");
    made("wild/a/clips/.hidden.bvh");
    made("wild/a/clips/y.fbx");
    made("wild/c");
    char **paths;
    int count;
    const char *pattern = test_scratch_path("wild/?/clips/*.bvh");
    assert_done(mari_wildcard_expand(&paths, &count, &arena, pattern, &error), error);
    require(count == 2);
    assert_true(mari_path_same(paths[0], first) && mari_path_same(paths[1], second));

    assert_done(mari_wildcard_expand(&paths, &count, &arena, "no/such/file", &error), error);
    require(count == 1);
    assert_string_equal(paths[0], "no/such/file");
    assert_false(
        mari_wildcard_expand(&paths, &count, &arena, test_scratch_path("wild/*.x"), &error));
    assert_int_equal(error.code, MARI_ERROR_IO);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_splits_into_folder_and_name),
        cmocka_unit_test(two_spellings_of_a_path_are_one),
        cmocka_unit_test(outputs_that_do_not_exist_yet_can_collide),
        cmocka_unit_test(a_relative_path_has_forward_slashes),
        cmocka_unit_test(wildcards_match_characters_in_any_case),
        cmocka_unit_test(wildcards_expand_in_any_part_of_a_path),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    mari_arena_release(&arena);
    return failed;
}
