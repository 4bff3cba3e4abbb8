/* What every C test includes. */
#ifndef MARI_TESTS_HARNESS_H
#define MARI_TESTS_HARNESS_H

#include "base/error.h"
#include "math/geometry.h"
#include "math/simd.h"
#include <marionette/load.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#ifndef __wasi__
#include <setjmp.h>
#endif

#include <cmocka.h>

/* As assert_true, but the analyser knows that a failure does not return. */
#define require(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) test_stop(__FILE__, __LINE__, "%s", #condition);                         \
    } while (0)

/* For a call that returns true or an object, and otherwise fills `error`. */
#define assert_done(call, error)                                                                   \
    do {                                                                                           \
        if (!(call)) test_stop(__FILE__, __LINE__, "%s: %s", #call, (error).message);              \
    } while (0)

/* All of these fail on NaN. */
#define assert_at_most(value, most) test_at_most(__FILE__, __LINE__, #value, value, most)
#define assert_near(value, expected, tolerance)                                                    \
    assert_at_most(fabs((double)(value) - (double)(expected)), tolerance)
#define assert_vec3_near(a, b, metres) assert_at_most(mari_vec3_distance(a, b), metres)
#define assert_quat_near(a, b, radians) assert_at_most(mari_quat_angle_between(a, b), radians)

_Noreturn void test_stop(const char *file, int line, const char *format, ...) MARI_PRINTF(3);
void test_at_most(const char *file, int line, const char *what, double value, double most);

/* Skips the test and says why, or fails it under MARIONETTE_REQUIRE_ALL=1. */
_Noreturn void test_skip(const char *reason);

/* Paths and bytes from the next three functions last until the program ends. */

/* The path of a file or folder in ../shared/corpus. Skips the test when there is no corpus. */
const char *test_corpus_path(const char *name);
mari_bytes test_corpus_bytes(const char *name);

/* A path in a folder that is removed when the program ends. */
const char *test_scratch_path(const char *name);

/* Without the zero at its end. */
mari_bytes test_text(const char *text);

/* Objects made after this use that instruction set. False when the processor lacks it. */
bool test_use_simd(mari_simd simd);

/* Grants `grants_left` requests and refuses the rest; `live` counts blocks not yet released. */
typedef struct test_memory {
    int grants_left;
    int live;
} test_memory;

mari_allocator test_allocator(test_memory *memory);

/* Counts warnings and keeps their text. */
typedef struct test_warnings {
    int count;
    char text[4096];
} test_warnings;

mari_observer test_observer(test_warnings *warnings);

#endif
