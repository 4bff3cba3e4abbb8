#include <marionette/pool.h>

#include "base/error.h"
#include "support/threads.h"
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Some tens of microseconds. Waking a thread takes as long, and runs often follow one another. */
enum { spins_before_sleep = 50000 };

/* Each thread starts on its own share, so that from frame to frame a character stays with one
 * core's cache. Then it helps with the shares of the others. */
typedef struct share {
    atomic_llong next;
    long long end;
    char rest_of_cache_lines[112];
} share;

struct mari_pool {
    pthread_mutex_t lock;
    pthread_cond_t run_opened, helpers_left;
    atomic_uint run_number;
    atomic_int helpers_inside, next_worker;
    bool run_is_open, ending; /* under the lock */

    mari_pool_work *work;
    void *context;
    int batch;

    int thread_count;
    pthread_t threads[MARI_MOST_THREADS];
    share shares[];
};

static void take_work(mari_pool *pool, int worker)
{
    for (int turn = 0; turn < pool->thread_count; turn++) {
        share *from = &pool->shares[(worker + turn) % pool->thread_count];
        for (long long first; (first = atomic_fetch_add(&from->next, pool->batch)) < from->end;) {
            int count = from->end - first < pool->batch ? (int)(from->end - first) : pool->batch;
            pool->work(pool->context, (int)first, count, worker);
        }
    }
}

/* Waits for a run after `*seen`, and enters it. False when the pool ends. A helper that comes too
 * late finds the run closed, so the caller never waits for one that is not running. */
static bool enter_run(mari_pool *pool, unsigned *seen)
{
    for (int spin = 0; spin < spins_before_sleep && pool->run_number == *seen; spin++) continue;
    pthread_mutex_lock(&pool->lock);
    while (!pool->ending && (!pool->run_is_open || pool->run_number == *seen)) {
        pthread_cond_wait(&pool->run_opened, &pool->lock);
    }
    *seen = pool->run_number;
    bool enters = !pool->ending;
    pool->helpers_inside += enters;
    pthread_mutex_unlock(&pool->lock);
    return enters;
}

static void *help(void *argument)
{
    mari_pool *pool = argument;
    int worker = ++pool->next_worker;
    for (unsigned seen = 0; enter_run(pool, &seen);) {
        take_work(pool, worker);
        pthread_mutex_lock(&pool->lock);
        if (--pool->helpers_inside == 0) pthread_cond_signal(&pool->helpers_left);
        pthread_mutex_unlock(&pool->lock);
    }
    return NULL;
}

mari_pool *mari_pool_create(int thread_count, mari_error *error)
{
    if (thread_count <= 0) thread_count = mari_thread_count();
    if (thread_count > MARI_MOST_THREADS) thread_count = MARI_MOST_THREADS;
    mari_pool *pool = calloc(1, sizeof *pool + (size_t)thread_count * sizeof(share));
    if (!pool) {
        mari_error_set(error, MARI_ERROR_MEMORY,
                       "there is not enough memory for a pool of threads");
        return NULL;
    }
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->run_opened, NULL);
    pthread_cond_init(&pool->helpers_left, NULL);
    int started = 1;
    while (started < thread_count &&
           pthread_create(&pool->threads[started], NULL, help, pool) == 0) {
        started++;
    }
    pool->thread_count = started;
    return pool;
}

static void wake_helpers(mari_pool *pool, bool *reason)
{
    pthread_mutex_lock(&pool->lock);
    *reason = true;
    pool->run_number++;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->run_opened);
}

void mari_pool_destroy(mari_pool *pool)
{
    if (!pool) return;
    wake_helpers(pool, &pool->ending);
    for (int thread = 1; thread < pool->thread_count; thread++) {
        pthread_join(pool->threads[thread], NULL);
    }
    pthread_cond_destroy(&pool->helpers_left);
    pthread_cond_destroy(&pool->run_opened);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

int mari_pool_thread_count(const mari_pool *pool)
{
    return pool->thread_count;
}

void mari_pool_run(mari_pool *pool, int count, int batch, mari_pool_work *work, void *context)
{
    assert(count >= 0 && batch > 0);
    pool->work = work;
    pool->context = context;
    pool->batch = batch;
    for (long long thread = 0; thread < pool->thread_count; thread++) {
        pool->shares[thread].next = count * thread / pool->thread_count;
        pool->shares[thread].end = count * (thread + 1) / pool->thread_count;
    }
    wake_helpers(pool, &pool->run_is_open);
    take_work(pool, 0);
    for (int spin = 0; spin < spins_before_sleep && pool->helpers_inside > 0; spin++) continue;
    pthread_mutex_lock(&pool->lock);
    pool->run_is_open = false;
    while (pool->helpers_inside > 0) pthread_cond_wait(&pool->helpers_left, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

typedef struct lent_run {
    mari_threads_task *task;
    void *context;
} lent_run;

static void do_tasks(void *context, int first, int count, int worker)
{
    (void)worker;
    const lent_run *run = context;
    for (int index = first; index < first + count; index++) run->task(run->context, index);
}

static void run_tasks(void *pool, int task_count, mari_threads_task *task, void *task_context)
{
    mari_pool_run(pool, task_count, 1, do_tasks, &(lent_run){task, task_context});
}

mari_threads mari_pool_threads(mari_pool *pool)
{
    return (mari_threads){pool->thread_count, run_tasks, pool};
}
