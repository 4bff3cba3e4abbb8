/* The linker sends every call of the C allocator here (--wrap, in tests/CMakeLists.txt), so this
 * sees allocation that bypasses the caller's allocator too. */
#include "walker.h"

static volatile int calls;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
#define COUNTED(name, parameters, arguments)                                                       \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        calls++;                                                                                   \
        return __real_##name arguments;                                                            \
    }
COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, (void *block, size_t size), (block, size))
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void whole_frames_allocate_nothing(void **state)
{
    const test_walker *w = *state;
    enum { count = 10 };
    const mari_detail levels[] = {
        {.interval = 0.0f}, {.no_springs = true}, {0.1f, .body_only = true}};
    mari_crowd_options options = mari_crowd_defaults();
    options.ground.cast = test_cast_on_slope;
    options.level_count = MARI_COUNT_OF(levels);
    options.levels = levels;
    calls = 0;
    mari_crowd *crowd = mari_crowd_create(&w->desc, count, &options, NULL);
    require(crowd && calls > 0);

    calls = 0;
    int events = 0;
    for (int frame = 0; frame < 100; frame++) {
        mari_character *all = mari_crowd_characters(crowd);
        for (int i = 0; i < count; i++) test_direct(&all[i], &w->desc, i, frame);
        mari_crowd_update(crowd, frame % 40 == 39 ? 3.0f : TEST_TICK);
        for (int i = 0; i < count; i++) {
            mari_vec3 positions[TEST_VERTICES], normals[TEST_VERTICES];
            mari_crowd_skin((mari_vertices){positions, normals, NULL}, crowd, i, 0);
            events += all[i].event_count;
        }
        if (frame == 50) mari_crowd_reset(crowd, 3);
    }
    require(calls == 0 && events > 0);
    mari_crowd_destroy(crowd);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(whole_frames_allocate_nothing)};
    return cmocka_run_group_tests(tests, test_walker_begin, test_walker_end);
}
