#include "harness/harness.h"

#include <marionette/pool.h>
#include <stdatomic.h>

enum { most_items = 300, most_threads = 4 };

typedef struct tally {
    int visits[most_items];
    atomic_int inside[most_threads];
    atomic_int faults;
    int batch, thread_count;
} tally;

static void visit(void *context, int first, int count, int worker)
{
    tally *seen = context;
    if (worker >= seen->thread_count || count < 1 || count > seen->batch) {
        seen->faults++;
        return;
    }
    if (seen->inside[worker]++) seen->faults++;
    for (int item = first; item < first + count; item++) seen->visits[item]++;
    seen->inside[worker]--;
}

static void every_run_does_each_item_once(void **state)
{
    (void)state;
    for (int threads = 1; threads <= most_threads; threads++) {
        mari_error error;
        mari_pool *pool = mari_pool_create(threads, &error);
        assert_done(pool, error);
        for (int count = 0; count < most_items; count++) {
            tally seen = {.batch = 1 + count % 17, .thread_count = mari_pool_thread_count(pool)};
            mari_pool_run(pool, count, seen.batch, visit, &seen);
            assert_int_equal(seen.faults, 0);
            for (int item = 0; item < most_items; item++) {
                assert_int_equal(seen.visits[item], item < count);
            }
        }
        mari_pool_destroy(pool);
    }
}

/* Neither item ends until the other has begun. */
static void meet(void *context, int first, int count, int worker)
{
    (void)first, (void)count;
    atomic_int *arrived = context;
    *arrived |= 1 << worker;
    while (*arrived != 3) continue;
}

static void a_sleeping_worker_wakes_for_each_run(void **state)
{
    (void)state;
    mari_pool *pool = mari_pool_create(2, NULL);
    require(pool && mari_pool_thread_count(pool) == 2);
    for (int run = 0; run < 10; run++) {
        atomic_int arrived = 0;
        mari_pool_run(pool, 2, 1, meet, &arrived);
        assert_int_equal(arrived, 3);
    }
    mari_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_run_does_each_item_once),
        cmocka_unit_test(a_sleeping_worker_wakes_for_each_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
