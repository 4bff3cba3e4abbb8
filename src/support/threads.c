#include "support/threads.h"

#include "base/number.h"
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { most_threads = 256 };

typedef struct loop {
    void (*work)(void *context, int index, int worker);
    void *context;
    int count;
    atomic_int next_index, next_worker;
} loop;

static _Thread_local bool inside_loop;

int mari_thread_count(void)
{
    const char *setting = getenv("MARIONETTE_THREADS");
    double count = 0.0;
    if (!setting || !mari_number_from_string(&count, setting) || count < 1.0) {
        cpu_set_t cores;
        count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    }
    return count > most_threads ? most_threads : (int)count;
}

static void *take_work(void *argument)
{
    loop *shared = argument;
    int worker = shared->next_worker++;
    bool was_inside = inside_loop;
    inside_loop = true;
    for (int index = shared->next_index++; index < shared->count; index = shared->next_index++) {
        shared->work(shared->context, index, worker);
    }
    inside_loop = was_inside;
    return NULL;
}

void mari_parallel_for(int count, int thread_count,
                       void (*work)(void *context, int index, int worker), void *context)
{
    loop shared = {work, context, count, 0, 0};
    pthread_t threads[most_threads];
    int started = 0;
    while (!inside_loop && started + 1 < thread_count && started + 1 < count &&
           started < most_threads &&
           pthread_create(&threads[started], NULL, take_work, &shared) == 0) {
        started++;
    }
    take_work(&shared);
    while (started > 0) pthread_join(threads[--started], NULL);
}
