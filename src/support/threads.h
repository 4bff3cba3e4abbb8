/* Spreading offline work over the processor's cores. */
#ifndef MARI_SUPPORT_THREADS_H
#define MARI_SUPPORT_THREADS_H

enum { MARI_MOST_THREADS = 256 };

/* The cores that this process may use, or what MARIONETTE_THREADS says; at least 1. */
int mari_thread_count(void);

/* Calls `work` once for each index below `count`, in any order, and returns when all are done.
 * `worker` is below `thread_count`, and no two calls run with the same one at once: use it to
 * pick scratch memory. A call made from inside `work` stays on its thread. Never fails: where
 * no thread can be started, the caller's does it all. */
void mari_parallel_for(int count, int thread_count,
                       void (*work)(void *context, int index, int worker), void *context);

#endif
