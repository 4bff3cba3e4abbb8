/* Whole files and folders. This also runs on Windows and macOS: see tests/ports. */
#include "harness/harness.h"

#include "base/buffer.h"
#include "support/file.h"
#include "support/system.h"
#include <string.h>

static mari_arena arena = {.budget = SIZE_MAX};
static mari_error error;

static void put(const char *path, const char *text)
{
    mari_bytes bytes = test_text(text);
    assert_done(mari_file_write(path, bytes, &error), error);
}

static void expect_content(const char *path, const char *text)
{
    mari_buffer bytes = {0};
    assert_done(mari_file_read(&bytes, path, SIZE_MAX, &error), error);
    assert_int_equal(bytes.size, strlen(text));
    if (bytes.size) assert_memory_equal(bytes.data, text, bytes.size);
    mari_buffer_release(&bytes);
}

/* `names` holds each entry, hidden ones too, with a space after it. */
static void expect_entries(const char *folder, const char *names)
{
    char **paths;
    int count;
    assert_done(mari_folder_list_all(&paths, &count, &arena, folder, &error), error);
    const char *found = "";
    for (int i = 0; i < count; i++)
        found = mari_arena_format(&arena, "%s%s ", found, mari_path_name(paths[i]));
    assert_string_equal(found, names);
}

static void bytes_come_back_as_they_went(void **state)
{
    (void)state;
    const char *path = test_scratch_path("bytes/아바타 😀/歩く.bin");
    put(path, "an earlier, longer content");
    put(path, "\n\r\n\032end"); /* what a Windows text stream would change or stop at */
    expect_content(path, "\n\r\n\032end");
    put(path, "");
    expect_content(path, "");
    expect_entries(test_scratch_path("bytes"), "아바타 😀 ");
    expect_entries(test_scratch_path("bytes/아바타 😀"), "歩く.bin ");
}

static void paths_may_be_longer_than_260_characters(void **state)
{
    (void)state;
    const char *top = test_scratch_path("long"), *folder = top;
    for (int i = 0; i < 12; i++)
        folder = mari_path_join(&arena, folder, "a folder with a name of forty characters");
    const char *path = mari_path_join(&arena, folder, "file");
    put(path, "deep");
    expect_content(path, "deep");
    expect_entries(folder, "file ");
    assert_true(mari_path_is_inside(path, top));
    mari_folder_remove(top);
    assert_false(mari_path_exists(top));
}

static void failures_name_the_path_and_change_nothing(void **state)
{
    (void)state;
    const char *folder = test_scratch_path("failures"), *file = test_scratch_path("failures/file");
    put(file, "12345");
    mari_buffer bytes = {0};
    assert_false(mari_file_read(&bytes, file, 4, &error));
    assert_int_equal(error.code, MARI_ERROR_LIMIT);
    const char *unreadable[] = {folder, test_scratch_path("failures/none")};
    for (int i = 0; i < MARI_COUNT_OF(unreadable); i++) {
        assert_false(mari_file_read(&bytes, unreadable[i], SIZE_MAX, &error));
        assert_int_equal(error.code, MARI_ERROR_IO);
        assert_non_null(strstr(error.message, unreadable[i]));
    }
    const char *unwritable[] = {folder, test_scratch_path("failures/file/below"),
                                mari_system_has_drives() ? "NUL" : "/dev/null"};
    for (int i = 0; i < MARI_COUNT_OF(unwritable); i++) {
        assert_false(mari_file_write(unwritable[i], (mari_bytes){0}, &error));
        assert_int_equal(error.code, MARI_ERROR_IO);
    }
    if (mari_system_has_drives()) {
        assert_false(
            mari_file_write(test_scratch_path("failures/file:part"), (mari_bytes){0}, &error));
        assert_false(mari_file_write(test_scratch_path("failures/why?"), (mari_bytes){0}, &error));
    }
    expect_content(file, "12345");
    expect_entries(folder, "file ");
}

static void a_listing_is_sorted_and_passes_over_hidden_entries(void **state)
{
    (void)state;
    put(test_scratch_path("list/b"), "");
    put(test_scratch_path("list/.a"), "");
    put(test_scratch_path("list/C/d"), "");
    expect_entries(test_scratch_path("list"), ".a C b ");
    char **paths;
    int count;
    assert_done(mari_folder_list(&paths, &count, &arena, test_scratch_path("list"), &error), error);
    assert_int_equal(count, 2);
    assert_false(mari_folder_list(&paths, &count, &arena, test_scratch_path("list/b"), &error));
}

static bool write_folder(const char *path, const char *name)
{
    const char *staged = mari_folder_stage(&arena, path, &error);
    assert_done(staged, error);
    put(mari_path_join(&arena, staged, name), name);
    bool done = mari_folder_commit(staged, path, &error);
    if (!done) mari_folder_remove(staged);
    return done;
}

static void a_folder_is_replaced_whole(void **state)
{
    (void)state;
    const char *path = test_scratch_path("whole/bake"), *file = test_scratch_path("whole/file");
    assert_done(write_folder(path, "first/deep"), error);
    assert_done(write_folder(mari_path_join(&arena, path, ""), "second"), error);
    expect_entries(path, "second ");

    put(file, "kept");
    assert_false(write_folder(file, "third"));
    expect_content(file, "kept");
    expect_entries(test_scratch_path("whole"), "bake file ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_come_back_as_they_went),
        cmocka_unit_test(paths_may_be_longer_than_260_characters),
        cmocka_unit_test(failures_name_the_path_and_change_nothing),
        cmocka_unit_test(a_listing_is_sorted_and_passes_over_hidden_entries),
        cmocka_unit_test(a_folder_is_replaced_whole),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    mari_arena_release(&arena);
    return failed;
}
