#include "support/threads.h"

#include "base/number.h"
#include <marionette/pool.h>
#include <sched.h>
#include <stdlib.h>

typedef struct loop {
    void (*work)(void *context, int index, int worker);
    void *context;
} loop;

static _Thread_local bool inside_loop;

int mari_thread_count(void)
{
    const char *option = getenv("MARIONETTE_THREADS");
    double count = 0.0;
    if (!option || !mari_number_from_string(&count, option) || count < 1.0) {
        cpu_set_t cores;
        count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    }
    return count > MARI_MOST_THREADS ? MARI_MOST_THREADS : (int)count;
}

static void take_work(void *context, int first, int count, int worker)
{
    const loop *shared = context;
    bool was_inside = inside_loop;
    inside_loop = true;
    for (int index = first; index < first + count; index++) {
        shared->work(shared->context, index, worker);
    }
    inside_loop = was_inside;
}

void mari_parallel_for(int count, int thread_count,
                       void (*work)(void *context, int index, int worker), void *context)
{
    loop shared = {work, context};
    if (thread_count > count) thread_count = count;
    mari_pool *pool =
        thread_count > 1 && !inside_loop ? mari_pool_create(thread_count, NULL) : NULL;
    if (pool) {
        mari_pool_run(pool, count, 1, take_work, &shared);
    } else {
        take_work(&shared, 0, count, 0);
    }
    mari_pool_destroy(pool);
}
