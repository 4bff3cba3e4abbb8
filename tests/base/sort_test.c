#include "harness/harness.h"

#include "base/random.h"
#include "base/sort.h"
#include <stdlib.h>
#include <string.h>

/* An item is a key, the place where it began, and that place's low byte up to its size. */
typedef struct head {
    uint16_t key, place;
} head;

static head head_of(const void *item)
{
    head read;
    memcpy(&read, item, sizeof read);
    return read;
}

static int by_key(const void *a, const void *b)
{
    return head_of(a).key - head_of(b).key;
}

static int by_key_then_place(const void *a, const void *b)
{
    return by_key(a, b) ? by_key(a, b) : head_of(a).place - head_of(b).place;
}

/* With `key_count` 0, the keys descend. */
static void check_sort(size_t count, size_t size, unsigned key_count)
{
    mari_random random = {count};
    char *items = malloc(2 * count * size);
    require(items);
    char *expected = items + count * size;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = key_count ? mari_random_bits(&random) % key_count : count - i;
        memset(items + i * size, (int)(i & 0x7f), size);
        memcpy(items + i * size, &(head){(uint16_t)key, (uint16_t)i}, sizeof(head));
    }
    memcpy(expected, items, count * size);
    qsort(expected, count, size, by_key_then_place);
    mari_sort(items, count, size, by_key);
    assert_true(memcmp(items, expected, count * size) == 0);
    free(items);
}

static void equal_items_keep_their_order(void **state)
{
    (void)state;
    static const unsigned key_counts[] = {0, 1, 3, 100, 60000};
    mari_sort(NULL, 0, sizeof(head), by_key);
    for (size_t i = 0; i < sizeof key_counts / sizeof *key_counts; i++) {
        for (size_t count = 1; count < 40; count++) check_sort(count, 7, key_counts[i]);
        check_sort(30001, 4, key_counts[i]);
        check_sort(9000, 8, key_counts[i]);
        check_sort(3000, 100, key_counts[i]);
        check_sort(50, 9001, key_counts[i]); /* each larger than the sort's buffer */
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(equal_items_keep_their_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
