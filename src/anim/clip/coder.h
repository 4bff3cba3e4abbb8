/* A binary arithmetic coder that learns its odds as it goes.
 *
 * The same calls write and read: each takes the value to write, which reading ignores, and gives
 * the value that is in the stream. So a format is written down once. */
#ifndef MARI_ANIM_CLIP_CODER_H
#define MARI_ANIM_CLIP_CODER_H

#include "base/buffer.h"
#include "base/cursor.h"

typedef struct mari_coder {
    mari_buffer *output; /* NULL when reading */
    mari_cursor input;   /* overruns when the stream asks for more than was written */
    uint32_t low, high, code;
} mari_coder;

/* What has been seen of one yes-or-no question. All models start from zeros. */
typedef struct mari_bit_model {
    int16_t lean; /* towards 1, in 65,536ths from even */
    uint16_t seen;
} mari_bit_model;

typedef struct mari_byte_model {
    mari_bit_model tree[256];
} mari_byte_model;

typedef struct mari_number_model {
    mari_bit_model length[32];     /* a tree over the count of bits */
    mari_bit_model second_bit[32]; /* for each count */
} mari_number_model;

mari_coder mari_coder_write(mari_buffer *output);
mari_coder mari_coder_read(mari_bytes input);

/* Ends a stream that is being written. */
void mari_coder_finish(mari_coder *coder);

bool mari_code_bit(mari_coder *coder, mari_bit_model *model, bool bit);
uint8_t mari_code_byte(mari_coder *coder, mari_byte_model *model, uint8_t byte);

/* Up to 32 bits at even odds. */
uint32_t mari_code_raw(mari_coder *coder, int bit_count, uint32_t bits);

/* Small numbers are cheap. Neither takes INT32_MIN, and the first takes nothing negative. */
int32_t mari_code_count(mari_coder *coder, mari_number_model *model, int32_t count);
int32_t mari_code_signed(mari_coder *coder, mari_number_model *model, int32_t number);

static inline int mari_bit_length(uint32_t value)
{
    return value ? 32 - __builtin_clz(value) : 0;
}

#endif
