/* Memory with one owner and one free, under a byte budget. Not for use by two threads at once. */
#ifndef MARI_BASE_ARENA_H
#define MARI_BASE_ARENA_H

#include "base/error.h"

typedef struct mari_arena {
    mari_allocator allocator;
    struct mari_arena_block *blocks;
    size_t budget, spent;
    mari_error_code failure; /* stays set after the first refusal, so one check can follow many */
} mari_arena;

/* Allocates nothing yet. `allocator` may be NULL; a `budget` of SIZE_MAX sets no limit. */
mari_arena mari_arena_begin(const mari_allocator *allocator, size_t budget);

/* Frees everything. The arena may itself live in memory that it handed out. */
void mari_arena_release(mari_arena *arena);

/* Zeroed memory, aligned to 16 bytes, or 64 from 64 bytes up. NULL only on failure, even for a
 * count of 0; an overflowing or negative count fails. */
void *mari_arena_alloc(mari_arena *arena, size_t count, size_t size);
void *mari_arena_copy(mari_arena *arena, const void *items, size_t count, size_t size);

/* A terminated copy of `length` bytes. */
char *mari_arena_text(mari_arena *arena, const char *text, size_t length);
char *mari_arena_string(mari_arena *arena, const char *text);
char *mari_arena_format(mari_arena *arena, const char *format, ...) MARI_PRINTF(2);

/* Returns an array with room for `count + 1` items: `items`, or a copy of twice the capacity. */
void *mari_arena_grow(mari_arena *arena, void *items, int count, int *capacity, size_t size);

void mari_arena_explain(const mari_arena *arena, mari_error *error);

/* Describes the refusal in `error`, and is false. */
static inline bool mari_arena_fail(const mari_arena *arena, mari_error *error)
{
    mari_arena_explain(arena, error);
    return false;
}

/* True while nothing has been refused; otherwise as mari_arena_fail. */
static inline bool mari_arena_check(const mari_arena *arena, mari_error *error)
{
    return arena->failure == MARI_OK || mari_arena_fail(arena, error);
}

#define MARI_NEW(arena, type, count)                                                               \
    ((type *)mari_arena_alloc(arena, (size_t)(count), sizeof(type)))
#define MARI_COPY(arena, type, items, count)                                                       \
    ((type *)mari_arena_copy(arena, items, (size_t)(count), sizeof(type)))
#define MARI_COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

#endif
