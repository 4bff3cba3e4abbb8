/* On Windows a file that a program has open cannot be replaced, and a file can be marked hidden. */
#include "harness/checked.h"
#include "harness/harness.h"

#include "support/file.h"
#include "support/wide_windows.h"
#include <string.h>
#include <windows.h>

static mari_arena arena = {.budget = SIZE_MAX};
static mari_error error;

static bool put(const char *path, const char *text)
{
    return mari_file_write(path, (mari_bytes){(const uint8_t *)text, strlen(text)}, &error);
}

static int count_entries(const char *folder, bool with_hidden)
{
    char **paths;
    int count;
    assert_done((with_hidden ? mari_folder_list_all : mari_folder_list)(&paths, &count, &arena,
                                                                        folder, &error),
                error);
    return count;
}

static void an_output_that_is_in_use_survives(void **state)
{
    (void)state;
    const char *path = test_scratch_path("held/walk.glb");
    assert_done(put(path, "old"), error);
    HANDLE viewer = CreateFileW(mari_wide_path(&arena, path), GENERIC_READ, FILE_SHARE_READ, NULL,
                                OPEN_EXISTING, 0, NULL);
    require(viewer != INVALID_HANDLE_VALUE);
    assert_false(put(path, "newer"));
    assert_non_null(strstr(error.message, "close any program"));
    assert_int_equal(test_read_file(path).size, strlen("old"));
    assert_int_equal(count_entries(test_scratch_path("held"), true), 1);
    CloseHandle(viewer);
    assert_done(put(path, "newer"), error);
}

static void a_read_only_output_survives(void **state)
{
    (void)state;
    const char *path = test_scratch_path("protected/walk.glb");
    assert_done(put(path, "old"), error);
    require(SetFileAttributesW(mari_wide_path(&arena, path), FILE_ATTRIBUTE_READONLY));
    assert_false(put(path, "newer"));
    assert_int_equal(test_read_file(path).size, strlen("old"));
}

static void shares_take_the_long_form_and_come_back(void **state)
{
    (void)state;
    const wchar_t *wide = mari_wide_path(&arena, "//server/share/a/../춤.fbx");
    require(wide);
    assert_true(wcscmp(wide, L"\\\\?\\UNC\\server\\share\\춤.fbx") == 0);
    assert_string_equal(mari_wide_path_to_utf8(&arena, wide), "//server/share/춤.fbx");
}

static void a_listing_passes_over_what_explorer_hides(void **state)
{
    (void)state;
    const char *path = test_scratch_path("hiding/desktop.ini");
    assert_done(put(path, ""), error);
    require(SetFileAttributesW(mari_wide_path(&arena, path), FILE_ATTRIBUTE_HIDDEN));
    /* Wine keeps the mark only on some file systems. */
    bool marked = GetFileAttributesW(mari_wide_path(&arena, path)) & FILE_ATTRIBUTE_HIDDEN;
    assert_int_equal(count_entries(test_scratch_path("hiding"), false), marked ? 0 : 1);
    assert_int_equal(count_entries(test_scratch_path("hiding"), true), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_output_that_is_in_use_survives),
        cmocka_unit_test(a_read_only_output_survives),
        cmocka_unit_test(shares_take_the_long_form_and_come_back),
        cmocka_unit_test(a_listing_passes_over_what_explorer_hides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
