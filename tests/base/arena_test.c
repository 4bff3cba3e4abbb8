#include "harness/harness.h"

#include "base/arena.h"
#include <string.h>

static void memory_is_zeroed_aligned_and_all_given_back(void **state)
{
    (void)state;
    test_memory memory = {1000, 0};
    mari_allocator allocator = test_allocator(&memory);
    mari_arena arena = mari_arena_begin(&allocator, SIZE_MAX);
    for (size_t size = 0; size < 100000; size = size * 2 + 1) {
        uint8_t *bytes = MARI_NEW(&arena, uint8_t, size);
        require(bytes);
        assert_int_equal((uintptr_t)bytes % (size < 64 ? 16 : 64), 0);
        for (size_t i = 0; i < size; i++) require(bytes[i] == 0);
        memset(bytes, 0xff, size);
    }
    mari_arena_release(&arena);
    assert_int_equal(memory.live, 0);
}

static void a_refusal_is_remembered_with_its_cause(void **state)
{
    (void)state;
    mari_error error = {0};
    mari_arena arena = mari_arena_begin(NULL, 1 << 20);
    assert_null(MARI_NEW(&arena, int, -1));
    assert_null(MARI_NEW(&arena, uint8_t, 1 << 20));
    assert_non_null(MARI_NEW(&arena, uint8_t, 1));
    assert_false(mari_arena_check(&arena, &error));
    assert_int_equal(error.code, MARI_ERROR_LIMIT);
    mari_arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_is_zeroed_aligned_and_all_given_back),
        cmocka_unit_test(a_refusal_is_remembered_with_its_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
