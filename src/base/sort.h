#ifndef MARI_BASE_SORT_H
#define MARI_BASE_SORT_H

#include <stddef.h>

/* Sorts as qsort does, but equal items keep their order, which each C library's qsort changes in
 * its own way. Allocates nothing. `items` may be NULL when `count` is 0. */
void mari_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

#endif
