/* The processor's cache lines. */
#ifndef MARI_BASE_CACHE_H
#define MARI_BASE_CACHE_H

#include <stddef.h>

enum { MARI_CACHE_LINE = 64 }; /* bytes */

/* Rounds a size up, so that states which lie in one array share no line between threads. */
static inline size_t mari_whole_cache_lines(size_t size)
{
    return (size + MARI_CACHE_LINE - 1) / MARI_CACHE_LINE * MARI_CACHE_LINE;
}

/* Starts to load memory that will soon be used. A compiler may drop a call to a function that does
 * nothing else, so this one is always inlined. */
static inline __attribute__((always_inline)) void mari_prefetch(const void *start, size_t size)
{
    for (size_t at = 0; at < size; at += MARI_CACHE_LINE)
        __builtin_prefetch((const char *)start + at, 1);
}

#endif
