#include "base/arena.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct mari_arena_block {
    struct mari_arena_block *next;
    size_t used, size; /* both count this header */
} block;

enum { small_alignment = 16, large_alignment = 64 };

/* Small requests share a block. Under AddressSanitizer each has its own, so that overruns show. */
#if defined(__SANITIZE_ADDRESS__)
#define UNDER_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define UNDER_ADDRESS_SANITIZER
#endif
#endif
#ifdef UNDER_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
static const size_t shared_block_bytes = 0;
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
static const size_t shared_block_bytes = (size_t)16 << 10;
#endif

mari_arena mari_arena_begin(const mari_allocator *allocator, size_t budget)
{
    mari_arena arena = {.budget = budget};
    if (allocator) arena.allocator = *allocator;
    return arena;
}

void mari_arena_release(mari_arena *arena)
{
    mari_arena copy = *arena;
    *arena = mari_arena_begin(&copy.allocator, copy.budget);
    for (block *next = copy.blocks; next;) {
        block *done = next;
        next = done->next;
        if (!copy.allocator.allocate) {
            free(done);
        } else if (copy.allocator.release) {
            copy.allocator.release(copy.allocator.context, done);
        }
    }
}

static void *refuse(mari_arena *arena, mari_error_code cause)
{
    if (arena->failure == MARI_OK) arena->failure = cause;
    return NULL;
}

static void *carve(block *from, size_t bytes)
{
    size_t alignment = bytes >= large_alignment ? large_alignment : small_alignment;
    size_t start = from->used + ((0 - ((uintptr_t)from + from->used)) & (alignment - 1));
    if (start > from->size || bytes > from->size - start) return NULL;
    from->used = start + bytes;
    return (char *)from + start;
}

static block *zeroed_block(const mari_allocator *allocator, size_t size)
{
    if (!allocator->allocate) return calloc(1, size);
    block *fresh = allocator->allocate(allocator->context, size);
    return fresh ? memset(fresh, 0, size) : NULL;
}

void *mari_arena_alloc(mari_arena *arena, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / 2 / size) return refuse(arena, MARI_ERROR_LIMIT);
    size_t bytes = count * size;
    bool shares = bytes < shared_block_bytes / 4;
    void *memory = shares && arena->blocks ? carve(arena->blocks, bytes) : NULL;
    if (memory) return memory;

    size_t block_bytes = shares ? shared_block_bytes : sizeof(block) + large_alignment + bytes;
    if (block_bytes > arena->budget - arena->spent) return refuse(arena, MARI_ERROR_LIMIT);
    block *fresh = zeroed_block(&arena->allocator, block_bytes);
    if (!fresh) return refuse(arena, MARI_ERROR_MEMORY);
    arena->spent += block_bytes;

    /* The first block of the list is the one that small requests fill. */
    block **link = shares || !arena->blocks ? &arena->blocks : &arena->blocks->next;
    *fresh = (block){*link, sizeof(block), block_bytes};
    *link = fresh;
    memory = carve(fresh, bytes);
    if (!arena->allocator.allocate) {
        ASAN_POISON_MEMORY_REGION((char *)fresh + fresh->used, fresh->size - fresh->used);
    }
    return memory;
}

void *mari_arena_copy(mari_arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = mari_arena_alloc(arena, count, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

char *mari_arena_text(mari_arena *arena, const char *text, size_t length)
{
    char *copy = mari_arena_alloc(arena, length + 1, 1);
    return copy && length ? memcpy(copy, text, length) : copy;
}

char *mari_arena_string(mari_arena *arena, const char *text)
{
    return mari_arena_text(arena, text, strlen(text));
}

char *mari_arena_format(mari_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = mari_arena_alloc(arena, size, 1);
    if (!text) return NULL;
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void *mari_arena_grow(mari_arena *arena, void *items, int count, int *capacity, size_t size)
{
    if (count < *capacity) return items;
    if (count > INT_MAX / 2) return refuse(arena, MARI_ERROR_LIMIT);
    int larger = count < 4 ? 8 : 2 * count;
    void *grown = mari_arena_alloc(arena, (size_t)larger, size);
    if (!grown) return NULL;
    *capacity = larger;
    return count ? memcpy(grown, items, (size_t)count * size) : grown;
}

void mari_arena_explain(const mari_arena *arena, mari_error *error)
{
    if (arena->failure == MARI_ERROR_LIMIT && arena->budget != SIZE_MAX) {
        mari_error_set(error, MARI_ERROR_LIMIT,
                       "this needs more than the memory limit of %zu MB; if you trust the file, "
                       "raise the option 'limit-memory'",
                       arena->budget >> 20);
    } else {
        mari_error_set(error, MARI_ERROR_MEMORY,
                       "out of memory; close other programs, or use a smaller input");
    }
}
