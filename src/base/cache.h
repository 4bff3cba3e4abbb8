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

#endif
