/* Which threads do the library's long work, and a pool for a program that has no job system.
 * Part of the full library: the runtime never starts a thread. */
#ifndef MARIONETTE_POOL_H
#define MARIONETTE_POOL_H

#include <marionette/base.h>

MARI_BEGIN_C

typedef struct mari_pool mari_pool;

/* Does `count` items from `first`. `worker` is below the pool's thread count, and no two calls run
 * with the same one at once: use it to pick scratch memory. */
typedef void mari_pool_work(void *context, int first, int count, int worker);

/* `thread_count` includes the caller's; 0 means one a core, or what MARIONETTE_THREADS says. Where
 * the system refuses a thread, the pool has fewer. */
MARI_API mari_pool *mari_pool_create(int thread_count, mari_error *error);
MARI_API void mari_pool_destroy(mari_pool *pool);

MARI_API int mari_pool_thread_count(const mari_pool *pool);

/* Shares out the items below `count`, at most `batch` at a time, and returns when all are done.
 * The calling thread works too. Allocates nothing. A pool does one run at a time, so `work` must
 * not start another on it. */
MARI_API void mari_pool_run(mari_pool *pool, int count, int batch, mari_pool_work *work,
                            void *context);

typedef void mari_threads_task(void *task_context, int index);

/* Says which threads do a long piece of work, such as a bake. No result depends on it.
 * With all fields zero, the call starts one thread a core, or what MARIONETTE_THREADS says, and
 * ends them before it returns. With a `count` of 1, or with `run`, it starts none. */
typedef struct mari_threads {
    int count; /* the most that work at once, the caller's included; 0 for the default */
    /* Lends your own job system, or is NULL. It must call `task(task_context, index)` once for each
     * index below `task_count`, and return when all are done. The tasks may run in any order and on
     * any threads, together or in turn: none waits for another, and none calls `run` again. There
     * are at most `count` of them. */
    void (*run)(void *context, int task_count, mari_threads_task *task, void *task_context);
    void *context;
} mari_threads;

/* Lends a pool, which must outlive the calls that get the result, and serve one at a time. */
MARI_API mari_threads mari_pool_threads(mari_pool *pool);

MARI_END_C

#endif
