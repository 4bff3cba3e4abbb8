#include "harness/harness.h"

#include "support/storage.h"
#include <string.h>

static mari_error error;

static void put(const mari_storage *storage, const char *path, const char *text)
{
    mari_bytes bytes = test_text(text);
    assert_done(mari_storage_write(storage, path, bytes, &error), error);
}

/* The answers are those of Python's posixpath.normpath and relpath. */
static void paths_are_resolved_as_text(void **state)
{
    (void)state;
    static const char *const plain[][2] = {{"", "."},
                                           {"a/..", "."},
                                           {"./a//b/", "a/b"},
                                           {"a/b/../../../c", "../c"},
                                           {"../../a/..", "../.."},
                                           {"/../a", "/a"},
                                           {"/a/..", "/"},
                                           {"a/..b/../c", "a/c"}};
    static const char *const relative[][3] = {
        {"a/b.vrm", "a", "b.vrm"},        {"a/b.vrm", ".", "a/b.vrm"},
        {"b.vrm", "a/c", "../../b.vrm"},  {"ab/b.vrm", "a", "../ab/b.vrm"},
        {"../b.vrm", "a", "../../b.vrm"}, {"/a/b.vrm", "/c/d", "../../a/b.vrm"}};
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_storage *memory = mari_memory_storage_create(&error);
    for (int i = 0; i < MARI_COUNT_OF(plain); i++)
        assert_string_equal(mari_storage_plain_path(&arena, plain[i][0]), plain[i][1]);
    for (int i = 0; i < MARI_COUNT_OF(relative); i++) {
        assert_string_equal(mari_storage_relative(&arena, memory, relative[i][0], relative[i][1]),
                            relative[i][2]);
    }
    mari_memory_storage_destroy(memory);
    mari_arena_release(&arena);
}

static void check_behaviour(const mari_storage *storage, const char *top)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
#define AT(name) mari_arena_format(&arena, "%s/%s", top, name)
    put(storage, AT("b/deep/x"), "old");
    put(storage, AT("b/./deep/x"), "newer");
    put(storage, AT("b/deep.txt"), "");
    put(storage, AT("b/.hidden"), "1");
    put(storage, AT("b/a"), "2");
    put(storage, AT("bb"), "3");
    assert_int_equal(mari_storage_find(storage, AT("b/deep")), MARI_PATH_FOLDER);
    assert_int_equal(mari_storage_find(storage, AT("b/deep.txt")), MARI_PATH_FILE);
    assert_int_equal(mari_storage_find(storage, AT("b/dee")), MARI_PATH_MISSING);
    assert_true(mari_storage_same(storage, AT("b/deep/../a"), AT("b/a")));
    assert_true(mari_storage_is_inside(storage, AT("b/a"), AT("b")));
    assert_false(mari_storage_is_inside(storage, AT("bb"), AT("b")));
    assert_false(mari_storage_is_inside(storage, AT("b/../bb"), AT("b")));

    char **paths;
    int count;
    assert_done(mari_storage_list(&paths, &count, &arena, storage, AT("b"), &error), error);
    require(count == 3);
    assert_string_equal(paths[0], AT("b/a"));
    assert_string_equal(paths[1], AT("b/deep"));
    assert_string_equal(paths[2], AT("b/deep.txt"));

    mari_buffer bytes = {0};
    assert_done(mari_storage_read(&bytes, storage, AT("b/deep/x"), 5, &error), error);
    assert_string_equal((const char *)bytes.data, "newer");
    assert_false(mari_storage_read(&bytes, storage, AT("b/deep/x"), 4, &error));
    assert_int_equal(error.code, MARI_ERROR_LIMIT);
    assert_false(mari_storage_read(&bytes, storage, AT("missing"), 5, &error));
    assert_non_null(strstr(error.message, "missing"));
    assert_false(mari_storage_write(storage, AT("b"), (mari_bytes){0}, &error));
    assert_int_equal(error.code, MARI_ERROR_IO);
#undef AT
    mari_arena_release(&arena);
}

static void memory_behaves_as_the_file_system_does(void **state)
{
    (void)state;
    check_behaviour(NULL, test_scratch_path("top"));
    mari_storage *memory = mari_memory_storage_create(&error);
    check_behaviour(memory, "top");
    assert_int_equal(mari_memory_storage_count(memory), 5);
    assert_non_null(mari_memory_storage_get(memory, "top/b/deep.txt").data);
    mari_memory_storage_remove(memory, "top/b/");
    assert_int_equal(mari_memory_storage_count(memory), 1);
    assert_string_equal(mari_memory_storage_path(memory, 0), "top/bb");
    assert_null(mari_memory_storage_get(memory, "top/b/a").data);
    mari_memory_storage_destroy(memory);
}

static bool refuse(void *context, const char *path, mari_bytes bytes, mari_error *unused)
{
    (void)context, (void)path, (void)bytes, (void)unused;
    return false;
}

static void a_callback_that_gives_no_reason_still_names_the_file(void **state)
{
    (void)state;
    mari_storage storage = {.write = refuse};
    assert_false(mari_storage_write(&storage, "out.glb", (mari_bytes){0}, &error));
    assert_int_equal(error.code, MARI_ERROR_IO);
    assert_non_null(strstr(error.message, "out.glb"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_are_resolved_as_text),
        cmocka_unit_test(memory_behaves_as_the_file_system_does),
        cmocka_unit_test(a_callback_that_gives_no_reason_still_names_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
