/* Refusing each allocation of a call in turn, until the call succeeds:
 *
 *     for (test_refusals turn = {0}; test_refuse_next(&turn);) {
 *         mari_thing *thing = mari_thing_create(&turn.allocator, &turn.error);
 *         turn.done = thing != NULL;
 *         mari_thing_destroy(thing);
 *     }
 */
#ifndef MARI_TESTS_HARNESS_REFUSALS_H
#define MARI_TESTS_HARNESS_REFUSALS_H

#include "harness/harness.h"

typedef struct test_refusals {
    mari_allocator allocator;
    mari_error error;
    bool done; /* the test sets it when the call succeeds */
    int turns;
    test_memory memory;
} test_refusals;

/* Checks the last turn: it leaked nothing, and it failed for lack of memory or succeeded with some.
 * Then grants one more allocation. False once a turn is done. */
bool test_refuse_next(test_refusals *turn);

#endif
