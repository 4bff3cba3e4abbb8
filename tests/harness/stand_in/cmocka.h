/* The part of cmocka's interface that the runtime's tests use, on libc alone, for the targets that
 * cmocka is not packaged for. WebAssembly has no longjmp, so the first failure ends the program. */
#ifndef MARI_TESTS_STAND_IN_CMOCKA_H
#define MARI_TESTS_STAND_IN_CMOCKA_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int stand_in_fixture(void **state);

struct CMUnitTest {
    const char *name;
    void (*test_func)(void **state);
    stand_in_fixture *setup_func, *teardown_func;
    void *initial_state;
};

/* clang-format off */
#define cmocka_unit_test(f) {#f, f, NULL, NULL, NULL}
#define cmocka_unit_test_prestate(f, state) {#f, f, NULL, NULL, state}
#define cmocka_unit_test_setup(f, setup) {#f, f, setup, NULL, NULL}
#define cmocka_unit_test_teardown(f, teardown) {#f, f, NULL, teardown, NULL}
#define cmocka_unit_test_setup_teardown(f, setup, teardown) {#f, f, setup, teardown, NULL}
/* clang-format on */
#define cmocka_run_group_tests(tests, setup, teardown)                                             \
    stand_in_run(tests, sizeof(tests) / sizeof(tests)[0], setup, teardown)

#define print_message(...) printf(__VA_ARGS__)
#define print_error(...) fprintf(stderr, __VA_ARGS__)
#define vprint_error(format, arguments) vfprintf(stderr, format, arguments)
#define _fail(file, line) stand_in_fail(file, line, "failed")
#define fail() _fail(__FILE__, __LINE__)
#define fail_msg(...) (print_error(__VA_ARGS__), fail())
#define skip() stand_in_fail(__FILE__, __LINE__, "a test of the runtime has nothing to skip for")

#define STAND_IN_CHECK(holds, text) ((holds) ? (void)0 : stand_in_fail(__FILE__, __LINE__, text))
#define assert_true(c) STAND_IN_CHECK(c, #c " is false")
#define assert_false(c) STAND_IN_CHECK(!(c), #c " is true")
#define assert_null(p) STAND_IN_CHECK(!(p), #p " is not NULL")
#define assert_non_null(p) STAND_IN_CHECK(p, #p " is NULL")
#define assert_ptr_equal(a, b) STAND_IN_CHECK((const void *)(a) == (const void *)(b), #a " != " #b)
#define assert_int_equal(a, b) STAND_IN_CHECK((uintmax_t)(a) == (uintmax_t)(b), #a " != " #b)
#define assert_int_not_equal(a, b) STAND_IN_CHECK((uintmax_t)(a) != (uintmax_t)(b), #a " == " #b)
#define assert_string_equal(a, b) STAND_IN_CHECK(strcmp(a, b) == 0, #a " differs from " #b)
#define assert_memory_equal(a, b, size) STAND_IN_CHECK(!memcmp(a, b, size), #a " differs from " #b)
#define assert_memory_not_equal(a, b, size) STAND_IN_CHECK(memcmp(a, b, size), #a " equals " #b)
#define assert_in_range(value, least, most)                                                        \
    STAND_IN_CHECK(stand_in_within((uintmax_t)(value), (uintmax_t)(least), (uintmax_t)(most)),     \
                   #value " is out of range")

static inline int stand_in_within(uintmax_t value, uintmax_t least, uintmax_t most)
{
    return value >= least && value <= most;
}

_Noreturn static inline void stand_in_fail(const char *file, int line, const char *text)
{
    fflush(stdout);
    fprintf(stderr, "%s:%d: %s\n", file, line, text);
    exit(EXIT_FAILURE);
}

/* As in cmocka, the group's state wins over a test's own. */
static inline int stand_in_run(const struct CMUnitTest *tests, size_t count,
                               stand_in_fixture *setup, stand_in_fixture *teardown)
{
    void *group_state = NULL;
    assert_true(!setup || setup(&group_state) == 0);
    for (const struct CMUnitTest *test = tests; test < tests + count; test++) {
        printf("%s\n", test->name);
        fflush(stdout);
        void *state = group_state ? group_state : test->initial_state;
        assert_true(!test->setup_func || test->setup_func(&state) == 0);
        test->test_func(&state);
        assert_true(!test->teardown_func || test->teardown_func(&state) == 0);
    }
    assert_true(!teardown || teardown(&group_state) == 0);
    return 0;
}

#endif
