/* Which threads a retarget uses, and that its result does not depend on them. */
#include "fixture.h"

#include <dirent.h>
#include <stdlib.h>

enum { max_ids = 64 };

/* Every thread that the process has had when it was looked at, by the system's own list. */
typedef struct thread_census {
    int count;
    long ids[max_ids];
} thread_census;

static bool count_threads(void *context, const char *stage, float done)
{
    (void)stage;
    (void)done;
    thread_census *census = context;
    DIR *folder = opendir("/proc/self/task");
    if (!folder) return true;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        long id = strtol(entry->d_name, NULL, 10);
        int at = 0;
        while (at < census->count && census->ids[at] != id) at++;
        if (id > 0 && at == census->count && at < max_ids) census->ids[census->count++] = id;
    }
    closedir(folder);
    return true;
}

static int threads_started(mari_threads threads)
{
    thread_census census = {0};
    count_threads(&census, "", 0.0f);
    int before = census.count;
    if (before == 0) skip(); /* only Linux has the list */
    mari_retarget_options options = mari_retarget_defaults();
    options.threads = threads;
    options.observer = (mari_observer){.progress = count_threads, .context = &census};
    mari_retarget_report report;
    take_and_report(&report, avatar_named(NULL), sample_motion(MARI_SAMPLE_RUN), &options);
    return census.count - before;
}

/* A job system that runs its tasks last to first, and counts its calls. */
static void run_backwards(void *context, int task_count, mari_threads_task *task,
                          void *task_context)
{
    ++*(int *)context;
    for (int index = task_count - 1; index >= 0; index--) task(task_context, index);
}

/* The observer looks between the solver's steps. A pool for each step would show it no new thread,
 * and a pool for each pass too many. */
static void one_pool_serves_the_whole_call(void **state)
{
    (void)state;
    /* A sanitizer may start a thread of its own along with the program's first. */
    mari_pool_destroy(mari_pool_create(2, NULL));
    assert_int_equal(threads_started((mari_threads){.count = 4}), 3);
    assert_int_equal(threads_started((mari_threads){.count = 1}), 0);
    int calls = 0;
    assert_int_equal(threads_started((mari_threads){4, run_backwards, &calls}), 0);
    assert_true(calls > 2);
}

static void the_threads_change_no_result(void **state)
{
    (void)state;
    const mari_avatar *avatar = avatar_named(NULL);
    int calls = 0;
    const mari_threads choices[] = {{.count = 1}, {.count = 5}, {200, run_backwards, &calls}};
    const mari_take *takes[MARI_COUNT_OF(choices)];
    mari_retarget_report reports[MARI_COUNT_OF(choices)];
    for (int i = 0; i < MARI_COUNT_OF(choices); i++) {
        mari_retarget_options options = mari_retarget_defaults();
        options.threads = choices[i];
        takes[i] = take_and_report(&reports[i], avatar, sample_motion(MARI_SAMPLE_RUN), &options);
        assert_memory_equal(takes[0]->locals, takes[i]->locals,
                            (size_t)(takes[0]->frame_count * avatar->skeleton->joint_count) *
                                sizeof(mari_transform));
        for (mari_fault fault = 0; fault < MARI_ALL_FAULT_COUNT; fault++) {
            mari_fault_measures first = mari_retarget_fault(&reports[0], fault),
                                own = mari_retarget_fault(&reports[i], fault);
            assert_memory_equal(&first.before, &own.before, sizeof own.before);
            assert_memory_equal(&first.after, &own.after, sizeof own.after);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_pool_serves_the_whole_call),
        cmocka_unit_test(the_threads_change_no_result),
    };
    return cmocka_run_group_tests(tests, NULL, release_all);
}
