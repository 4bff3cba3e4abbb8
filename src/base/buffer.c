#include "base/buffer.h"

#include "base/number.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void mari_buffer_release(mari_buffer *buffer)
{
    free(buffer->data);
    *buffer = (mari_buffer){0};
}

/* As mari_buffer_extend, but leaves the new bytes unset. */
static uint8_t *lengthen(mari_buffer *buffer, size_t size)
{
    if (size >= SIZE_MAX / 2 - buffer->size) buffer->out_of_memory = true;
    if (buffer->out_of_memory) return NULL;
    size_t needed = buffer->size + size + 1;
    if (!buffer->data || needed > buffer->capacity) {
        size_t capacity = needed < 2 * buffer->size ? 2 * buffer->size : needed + 256;
        uint8_t *data = realloc(buffer->data, capacity);
        buffer->out_of_memory = !data;
        if (!data) return NULL;
        buffer->data = data;
        buffer->capacity = capacity;
    }
    buffer->size += size;
    buffer->data[buffer->size] = 0;
    return buffer->data + buffer->size - size;
}

uint8_t *mari_buffer_extend(mari_buffer *buffer, size_t size)
{
    uint8_t *added = lengthen(buffer, size);
    return added ? memset(added, 0, size) : NULL;
}

void mari_buffer_append(mari_buffer *buffer, const void *data, size_t size)
{
    uint8_t *added = lengthen(buffer, size);
    if (added && size) memcpy(added, data, size);
}

void mari_buffer_pad(mari_buffer *buffer, size_t alignment, uint8_t filler)
{
    size_t size = (alignment - buffer->size % alignment) % alignment;
    uint8_t *added = lengthen(buffer, size);
    if (added) memset(added, filler, size);
}

void mari_buffer_u8(mari_buffer *buffer, uint8_t value)
{
    mari_buffer_append(buffer, &value, sizeof value);
}

void mari_buffer_u16(mari_buffer *buffer, uint16_t value)
{
    mari_buffer_append(buffer, &value, sizeof value);
}

void mari_buffer_u32(mari_buffer *buffer, uint32_t value)
{
    mari_buffer_append(buffer, &value, sizeof value);
}

void mari_buffer_f32(mari_buffer *buffer, float value)
{
    mari_buffer_append(buffer, &value, sizeof value);
}

void mari_buffer_text(mari_buffer *buffer, const char *text)
{
    mari_buffer_append(buffer, text, strlen(text));
}

void mari_buffer_format(mari_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    uint8_t *added = lengthen(buffer, length);
    if (!added) return;
    va_start(arguments, format);
    vsnprintf((char *)added, length + 1, format, arguments);
    va_end(arguments);
}

void mari_buffer_number(mari_buffer *buffer, float value)
{
    mari_buffer_text(buffer, mari_number_shortest(value).text);
}

void mari_buffer_fixed(mari_buffer *buffer, double value, int decimals)
{
    mari_buffer_text(buffer, mari_number_fixed(value, decimals).text);
}

bool mari_buffer_check(const mari_buffer *buffer, mari_error *error)
{
    if (!buffer->out_of_memory) return true;
    return mari_fail(error, MARI_ERROR_MEMORY, "out of memory after %zu MB of output",
                     buffer->size >> 20);
}
