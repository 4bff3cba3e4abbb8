/* Which threads a bake uses. The linker sends every pthread_create through this file. */
#include "bake/reference.h"

#include "base/hash.h"
#include "support/file.h"
#include "support/threads.h"
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int threads_asked;
static bool threads_refused;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int __real_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument)
{
    threads_asked++;
    return threads_refused ? EAGAIN : __real_pthread_create(thread, attributes, start, argument);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

typedef struct lender {
    int count, runs;
    bool running;
} lender;

/* A job system with one thread, which takes the last task first. */
static void run_backwards(void *context, int task_count, mari_threads_task *task,
                          void *task_context)
{
    lender *lent = context;
    assert_false(lent->running);
    assert_in_range(task_count, 1, lent->count);
    lent->running = true;
    lent->runs++;
    while (task_count > 0) task(task_context, --task_count);
    lent->running = false;
}

enum { item_count = 200, most_workers = 3 };

typedef struct tally {
    mari_threads threads;
    atomic_int visits[item_count], inside[most_workers], faults;
} tally;

static void visit_inner(void *context, int index, int worker)
{
    (void)index, (void)worker;
    ++*(atomic_int *)context;
}

static void visit(void *context, int index, int worker)
{
    tally *seen = context;
    if (worker >= most_workers || seen->inside[worker]++) {
        seen->faults++;
        return;
    }
    mari_threads_for(seen->threads, 5, visit_inner, &seen->visits[index]);
    seen->inside[worker]--;
}

static void check_loops(mari_threads threads, int expected_threads)
{
    threads_asked = 0;
    mari_workers workers = mari_workers_begin(threads);
    for (int count = 0; count < item_count; count++) {
        if (count <= 2) assert_int_equal(threads_asked, 0);
        tally seen = {.threads = threads};
        mari_workers_for_at_most(&workers, most_workers, count, visit, &seen);
        assert_int_equal(seen.faults, 0);
        for (int i = 0; i < item_count; i++) assert_int_equal(seen.visits[i], i < count ? 5 : 0);
    }
    mari_workers_end(&workers);
    assert_int_equal(threads_asked, expected_threads);
}

static void many_loops_start_their_threads_once(void **state)
{
    (void)state;
    check_loops((mari_threads){.count = 1}, 0);
    check_loops((mari_threads){.count = 5}, 4);
    check_loops((mari_threads){6, run_backwards, &(lender){.count = 6}}, 0);
}

typedef struct outcome {
    uint32_t digest;
    int threads_to_bake, threads_to_save;
} outcome;

static uint32_t digest_of_folder(const char *folder)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_error error;
    char **paths = NULL;
    int count = 0;
    assert_done(mari_folder_list(&paths, &count, &arena, folder, &error), error);
    assert_true(count > 5);
    uint32_t digest = MARI_EMPTY_HASH;
    mari_buffer file = {0};
    for (int i = 0; i < count; i++) {
        assert_done(mari_file_read(&file, paths[i], SIZE_MAX, &error), error);
        digest = mari_hash_bytes(digest, file.data, file.size);
    }
    mari_buffer_release(&file);
    mari_arena_release(&arena);
    return digest;
}

static outcome bake_and_save(const mari_take *take, mari_threads threads)
{
    mari_bake_options options = test_bake_options(MARI_BAKE_VAT);
    mari_bake_save_options saving = mari_bake_save_defaults();
    options.threads = saving.threads = threads;
    saving.udim = true;
    threads_asked = 0;
    mari_bake *bake = test_bake(take, &options);
    outcome made = {.threads_to_bake = atomic_exchange(&threads_asked, 0)};
    mari_error error;
    const char *folder = test_scratch_path("bake");
    assert_done(mari_bake_save(bake, folder, &saving, &error), error);
    mari_bake_destroy(bake);
    made.threads_to_save = threads_asked;
    made.digest = digest_of_folder(folder);
    return made;
}

static void any_threads_bake_the_same_files(void **state)
{
    (void)state;
    mari_avatar *avatar = test_generate_avatar(TEST_SMALL_TENTACLES);
    mari_take *take = test_generate_take(avatar, "wave", 31, 1);
    outcome alone = bake_and_save(take, (mari_threads){.count = 1});
    assert_int_equal(alone.threads_to_bake + alone.threads_to_save, 0);

    outcome own = bake_and_save(take, (mari_threads){.count = 4});
    assert_int_equal(own.digest, alone.digest);
    assert_int_equal(own.threads_to_bake, 3);
    assert_true(own.threads_to_save > 0);

    lender lent = {.count = 7};
    mari_pool *pool = mari_pool_create(3, NULL);
    require(pool);
    const mari_threads lendings[] = {{lent.count, run_backwards, &lent}, mari_pool_threads(pool)};
    for (int i = 0; i < 2; i++) {
        outcome borrowed = bake_and_save(take, lendings[i]);
        assert_int_equal(borrowed.digest, alone.digest);
        assert_int_equal(borrowed.threads_to_bake + borrowed.threads_to_save, 0);
    }
    assert_true(lent.runs > 0);
    mari_pool_destroy(pool);

    threads_refused = true;
    outcome refused = bake_and_save(take, (mari_threads){.count = 4});
    threads_refused = false;
    assert_int_equal(refused.digest, alone.digest);
    assert_int_equal(refused.threads_to_bake, 1);
    mari_take_destroy(take);
    mari_avatar_destroy(avatar);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_loops_start_their_threads_once),
        cmocka_unit_test(any_threads_bake_the_same_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
