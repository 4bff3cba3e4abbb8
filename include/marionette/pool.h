/* A thread pool for programs that have no job system, and the choice of threads for the library's
 * long operations. These need the full library, because the runtime never starts a thread. */
#ifndef MARIONETTE_POOL_H
#define MARIONETTE_POOL_H

#include <marionette/base.h>

MARI_BEGIN_C

typedef struct mari_pool mari_pool;

/* A callback that processes `count` items, starting at `first`. `worker` is below the pool's thread
 * count. Two calls never run at the same time with the same `worker`, so you can use it to choose
 * scratch memory. */
typedef void mari_pool_work(void *context, int first, int count, int worker);

/* Creates a pool. `thread_count` includes the calling thread. 0 means one thread per core, or the
 * number in the environment variable MARIONETTE_THREADS. If the system refuses to start a thread,
 * the pool has fewer. */
MARI_API mari_pool *mari_pool_create(int thread_count, mari_error *error);
MARI_API void mari_pool_destroy(mari_pool *pool);

MARI_API int mari_pool_thread_count(const mari_pool *pool);

/* Calls `work` for the items from 0 to `count` - 1, in ranges of at most `batch`, and returns when
 * all are done. The calling thread works too, and nothing is allocated. A pool does one run at a
 * time, so `work` must not start another run on the same pool. */
MARI_API void mari_pool_run(mari_pool *pool, int count, int batch, mari_pool_work *work,
                            void *context);

typedef void mari_threads_task(void *task_context, int index);

/* Chooses the threads for a long operation, such as a bake. The result never depends on it.
 *
 * If `run` is NULL, the operation starts its own threads, and ends them before it returns. With a
 * `count` of 1, it starts none. */
typedef struct mari_threads {
    /* The most threads that work at once, including the caller. 0 is as for mari_pool_create. */
    int count;
    /* Your own job system, or NULL. It must call `task(task_context, index)` once for each index
     * below `task_count`, and return when all are done. There are at most `count` tasks. They may
     * run in any order and on any threads, because no task waits for another or calls `run`. */
    void (*run)(void *context, int task_count, mari_threads_task *task, void *task_context);
    void *context;
} mari_threads;

/* Returns a mari_threads that runs on `pool`. The pool must outlive the operations that use it, and
 * can serve only one of them at a time. */
MARI_API mari_threads mari_pool_threads(mari_pool *pool);

MARI_END_C

#endif
