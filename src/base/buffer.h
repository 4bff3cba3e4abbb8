/* Appending to a mari_buffer. Failure is sticky, so a writer checks once, at its end.
 * Binary values are little-endian, as is every machine that the library supports. */
#ifndef MARI_BASE_BUFFER_H
#define MARI_BASE_BUFFER_H

#include "base/error.h"

/* Adds `size` zero bytes and returns them, valid until the next append; NULL on failure.
 * A zero byte always follows the content, so text in a buffer is a C string. */
uint8_t *mari_buffer_extend(mari_buffer *buffer, size_t size);

void mari_buffer_append(mari_buffer *buffer, const void *data, size_t size);
void mari_buffer_pad(mari_buffer *buffer, size_t alignment, uint8_t filler);
void mari_buffer_u8(mari_buffer *buffer, uint8_t value);
void mari_buffer_u16(mari_buffer *buffer, uint16_t value);
void mari_buffer_u32(mari_buffer *buffer, uint32_t value);
void mari_buffer_f32(mari_buffer *buffer, float value);
void mari_buffer_text(mari_buffer *buffer, const char *text);

/* Not for real numbers, whose form would follow the locale: use the two functions after it. */
void mari_buffer_format(mari_buffer *buffer, const char *format, ...) MARI_PRINTF(2);

/* The shortest decimal that reads back as the same float. */
void mari_buffer_number(mari_buffer *buffer, float value);
void mari_buffer_fixed(mari_buffer *buffer, double value, int decimals);

bool mari_buffer_check(const mari_buffer *buffer, mari_error *error);

static inline mari_bytes mari_buffer_bytes(const mari_buffer *buffer)
{
    return (mari_bytes){buffer->data, buffer->size};
}

#endif
