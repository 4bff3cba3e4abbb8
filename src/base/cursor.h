/* Bounded little-endian reading. Past the end every read gives zero and sets `overrun`. */
#ifndef MARI_BASE_CURSOR_H
#define MARI_BASE_CURSOR_H

#include <marionette/base.h>
#include <string.h>

typedef struct mari_cursor {
    mari_bytes bytes;
    size_t offset;
    bool overrun;
} mari_cursor;

static inline mari_cursor mari_cursor_begin(mari_bytes bytes)
{
    return (mari_cursor){bytes, 0, false};
}

static inline size_t mari_cursor_left(const mari_cursor *cursor)
{
    return cursor->bytes.size - cursor->offset;
}

/* The next `size` bytes, or an empty view when there are not that many. */
static inline mari_bytes mari_cursor_take(mari_cursor *cursor, size_t size)
{
    if (cursor->overrun || size > mari_cursor_left(cursor)) {
        cursor->overrun = true;
        return (mari_bytes){NULL, 0};
    }
    if (size == 0) return (mari_bytes){cursor->bytes.data, 0};
    cursor->offset += size;
    return (mari_bytes){cursor->bytes.data + cursor->offset - size, size};
}

#define MARI_CURSOR_READER(name, type)                                                             \
    static inline type mari_cursor_##name(mari_cursor *cursor)                                     \
    {                                                                                              \
        type value = 0;                                                                            \
        mari_bytes field = mari_cursor_take(cursor, sizeof value);                                 \
        if (field.size) memcpy(&value, field.data, sizeof value);                                  \
        return value;                                                                              \
    }

MARI_CURSOR_READER(u8, uint8_t)
MARI_CURSOR_READER(u16, uint16_t)
MARI_CURSOR_READER(u32, uint32_t)
MARI_CURSOR_READER(u64, uint64_t)
MARI_CURSOR_READER(i32, int32_t)
MARI_CURSOR_READER(f32, float)
MARI_CURSOR_READER(f64, double)

#endif
