/* An allocator with a budget, for readers whose output may be far larger than their input. */
#ifndef MARI_FUZZ_LITTLE_MEMORY_H
#define MARI_FUZZ_LITTLE_MEMORY_H

#include <marionette/base.h>
#include <stdlib.h>

static inline void *allocate_little(void *context, size_t size)
{
    size_t *left = context;
    if (size > *left) return NULL;
    *left -= size;
    return malloc(size);
}

static inline void release(void *context, void *block)
{
    (void)context;
    free(block);
}

static inline mari_allocator little_memory(size_t *bytes_left)
{
    return (mari_allocator){allocate_little, release, bytes_left};
}

#endif
