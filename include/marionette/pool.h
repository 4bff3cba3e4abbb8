/* A few waiting threads, for a program that has no job system of its own to split a crowd.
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

MARI_END_C

#endif
