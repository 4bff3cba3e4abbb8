/* A merge sort in place. Runs that are too long for a small buffer are cut, and their middle parts
 * exchanged, until they fit. */
#include "base/sort.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { spare_bytes = 8192 };

typedef struct sorting {
    size_t size;
    int (*compare)(const void *, const void *);
    _Alignas(max_align_t) char spare[spare_bytes];
} sorting;

/* A copy of a known size is one instruction, where any other is a call. */
static inline void copy_item(char *to, const char *from, size_t size)
{
    if (size == sizeof(uint32_t)) {
        memcpy(to, from, sizeof(uint32_t));
    } else if (size == sizeof(uint64_t)) {
        memcpy(to, from, sizeof(uint64_t));
    } else {
        memcpy(to, from, size);
    }
}

static void swap_bytes(sorting *sort, char *a, char *b, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += spare_bytes) {
        size_t part = bytes - at < spare_bytes ? bytes - at : spare_bytes;
        memcpy(sort->spare, a + at, part);
        memcpy(a + at, b + at, part);
        memcpy(b + at, sort->spare, part);
    }
}

/* Exchanges `left` bytes with the `right` bytes after them. */
static void rotate(sorting *sort, char *start, size_t left, size_t right)
{
    while (left > spare_bytes && right > spare_bytes) {
        if (left <= right) {
            swap_bytes(sort, start, start + left, left);
            start += left;
            right -= left;
        } else {
            swap_bytes(sort, start + left - right, start + left, right);
            left -= right;
        }
    }
    if (left <= right) {
        memcpy(sort->spare, start, left);
        memmove(start, start + left, right);
        memcpy(start + right, sort->spare, left);
    } else {
        memcpy(sort->spare, start + left, right);
        memmove(start + right, start, left);
        memcpy(start, sort->spare, right);
    }
}

static size_t count_before(const sorting *sort, const char *run, size_t count, const char *key,
                           bool with_equals)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int order = sort->compare(run + middle * sort->size, key);
        if (order < 0 || (order == 0 && with_equals)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void merge_through_spare(sorting *sort, char *to, size_t left_count, size_t right_count)
{
    size_t size = sort->size;
    const char *left = memcpy(sort->spare, to, left_count * size);
    const char *left_end = left + left_count * size;
    const char *right = to + left_count * size, *right_end = right + right_count * size;
    for (; left < left_end && right < right_end; to += size) {
        bool right_first = sort->compare(left, right) > 0;
        copy_item(to, right_first ? right : left, size);
        left += right_first ? 0 : size;
        right += right_first ? size : 0;
    }
    memcpy(to, left, (size_t)(left_end - left));
}

/* Merges `left` sorted items with the `right` sorted items after them. */
static void merge(sorting *sort, char *start, size_t left, size_t right)
{
    size_t size = sort->size;
    char *middle = start + left * size;
    if (left == 0 || right == 0 || sort->compare(middle - size, middle) <= 0) return;
    if (left * size <= spare_bytes) {
        merge_through_spare(sort, start, left, right);
        return;
    }
    /* The middle item of the longer run goes to its place, between two smaller merges. */
    bool from_left = left >= right;
    size_t low_left = left / 2, low_right = right / 2;
    if (from_left) {
        low_right = count_before(sort, middle, right, start + low_left * size, false);
    } else {
        low_left = count_before(sort, start, left, middle + low_right * size, true);
    }
    rotate(sort, start + low_left * size, (left - low_left) * size,
           (low_right + !from_left) * size);
    merge(sort, start, low_left, low_right);
    merge(sort, start + (low_left + low_right + 1) * size, left - low_left - from_left,
          right - low_right - !from_left);
}

static void sort_run(sorting *sort, char *start, size_t count)
{
    if (count < 2) return;
    size_t half = count / 2;
    sort_run(sort, start, half);
    sort_run(sort, start + half * sort->size, count - half);
    merge(sort, start, half, count - half);
}

void mari_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    sorting sort;
    sort.size = size;
    sort.compare = compare;
    sort_run(&sort, items, count);
}
