/* Spreading offline work over the processor's cores. */
#ifndef MARI_SUPPORT_THREADS_H
#define MARI_SUPPORT_THREADS_H

#include <marionette/pool.h>

enum { MARI_MOST_THREADS = 256 };

/* The cores that this process may use, or what MARIONETTE_THREADS says; at least 1. */
int mari_thread_count(void);

/* The threads of one piece of work, for any number of loops. They start with the first loop that
 * can use them, unless they are lent. */
typedef struct mari_workers {
    int count; /* at least 1 */
    mari_threads threads;
    mari_pool *pool;
} mari_workers;

/* No two calls run with the same `worker` at once: use it to pick scratch memory. */
typedef void mari_workers_step(void *context, int index, int worker);

/* Inside a loop, the result has a count of 1. */
mari_workers mari_workers_begin(mari_threads threads);
void mari_workers_end(mari_workers *workers);

/* Calls `step` once for each index below `count`, in any order, and returns when all are done.
 * `worker` is below both `count` and the count of the workers. A loop inside another stays on its
 * thread. Never fails: where no thread can be started, the caller's does it all. */
void mari_workers_for(mari_workers *workers, int count, mari_workers_step *step, void *context);

/* The same, with `worker` below `most_workers` too. */
void mari_workers_for_at_most(mari_workers *workers, int most_workers, int count,
                              mari_workers_step *step, void *context);

/* For work that has only one loop. */
void mari_threads_for(mari_threads threads, int count, mari_workers_step *step, void *context);

#endif
