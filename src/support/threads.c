#include "support/threads.h"

#include "base/number.h"
#include "support/system.h"
#include <stdatomic.h>
#include <stdlib.h>

typedef struct loop {
    mari_workers_step *step;
    void *context;
    int count;
    atomic_llong next;
} loop;

static _Thread_local bool inside_loop;

int mari_thread_count(void)
{
    const char *option = getenv("MARIONETTE_THREADS");
    double count = 0.0;
    if (!option || !mari_number_from_string(&count, option) || count < 1.0) {
        count = mari_system_core_count();
    }
    return count > MARI_MOST_THREADS ? MARI_MOST_THREADS : (int)count;
}

mari_workers mari_workers_begin(mari_threads threads)
{
    int count = threads.count > 0 ? threads.count : mari_thread_count();
    if (count > MARI_MOST_THREADS) count = MARI_MOST_THREADS;
    return (mari_workers){.count = inside_loop ? 1 : count, .threads = threads};
}

void mari_workers_end(mari_workers *workers)
{
    mari_pool_destroy(workers->pool);
    *workers = (mari_workers){.count = 1};
}

/* A worker is a task that takes steps until none is left. So a job system need not say which of
 * its threads runs a task. */
static void take_steps(void *context, int worker)
{
    loop *shared = context;
    bool was_inside = inside_loop;
    inside_loop = true;
    for (long long index; (index = shared->next++) < shared->count;) {
        shared->step(shared->context, (int)index, worker);
    }
    inside_loop = was_inside;
}

static bool have_threads(mari_workers *workers)
{
    if (!workers->threads.run) {
        workers->pool = mari_pool_create(workers->count, NULL);
        if (workers->pool) workers->threads = mari_pool_threads(workers->pool);
    }
    return workers->threads.run;
}

void mari_workers_for_at_most(mari_workers *workers, int most_workers, int count,
                              mari_workers_step *step, void *context)
{
    loop shared = {step, context, count, 0};
    int tasks = workers->count < most_workers ? workers->count : most_workers;
    if (tasks > count) tasks = count;
    if (tasks > 1 && !inside_loop && have_threads(workers)) {
        workers->threads.run(workers->threads.context, tasks, take_steps, &shared);
    } else {
        take_steps(&shared, 0);
    }
}

void mari_workers_for(mari_workers *workers, int count, mari_workers_step *step, void *context)
{
    mari_workers_for_at_most(workers, workers->count, count, step, context);
}

void mari_threads_for(mari_threads threads, int count, mari_workers_step *step, void *context)
{
    mari_workers workers = mari_workers_begin(threads);
    if (workers.count > count) workers.count = count;
    mari_workers_for(&workers, count, step, context);
    mari_workers_end(&workers);
}
