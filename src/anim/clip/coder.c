#include "anim/clip/coder.h"

#include "math/geometry.h"

enum {
    even = 1 << 15,
    most_lean = even - 64, /* no answer is free, so a stream's length bounds the work in it */
    most_seen = 126,       /* beyond this, old answers fade */
    code_bytes = 4
};

mari_coder mari_coder_write(mari_buffer *output)
{
    return (mari_coder){.output = output, .high = UINT32_MAX};
}

mari_coder mari_coder_read(mari_bytes input)
{
    mari_coder coder = {.input = mari_cursor_begin(input), .high = UINT32_MAX};
    for (int byte = 0; byte < code_bytes; byte++) {
        coder.code = coder.code << 8 | mari_cursor_u8(&coder.input);
    }
    return coder;
}

void mari_coder_finish(mari_coder *coder)
{
    for (int byte = code_bytes - 1; byte >= 0; byte--) {
        mari_buffer_u8(coder->output, (uint8_t)(coder->low >> 8 * byte));
    }
}

/* `chance` of a 1 is in 65,536ths. */
static bool code_with_chance(mari_coder *coder, int chance, bool bit)
{
    uint32_t split =
        coder->low + (uint32_t)((uint64_t)(coder->high - coder->low) * (uint64_t)chance >> 16);
    if (!coder->output) bit = coder->code <= split;
    coder->high = bit ? split : coder->high;
    coder->low = bit ? coder->low : split + 1;
    while ((coder->low ^ coder->high) >> 24 == 0) {
        if (coder->output) {
            mari_buffer_u8(coder->output, (uint8_t)(coder->low >> 24));
        } else {
            coder->code = coder->code << 8 | mari_cursor_u8(&coder->input);
        }
        coder->low <<= 8;
        coder->high = coder->high << 8 | 0xff;
    }
    return bit;
}

bool mari_code_bit(mari_coder *coder, mari_bit_model *model, bool bit)
{
    bit = code_with_chance(coder, even + model->lean, bit);
    int lean = model->lean + ((bit ? even : -even) - model->lean) / (model->seen + 2);
    model->lean = (int16_t)mari_clamp_int(lean, -most_lean, most_lean);
    if (model->seen < most_seen) model->seen++;
    return bit;
}

static uint32_t code_tree(mari_coder *coder, mari_bit_model *tree, int depth, uint32_t value)
{
    uint32_t node = 1;
    for (int bit = depth - 1; bit >= 0; bit--) {
        node = node * 2 + mari_code_bit(coder, &tree[node], value >> bit & 1);
    }
    return node - (1u << depth);
}

uint8_t mari_code_byte(mari_coder *coder, mari_byte_model *model, uint8_t byte)
{
    return (uint8_t)code_tree(coder, model->tree, 8, byte);
}

uint32_t mari_code_raw(mari_coder *coder, int bit_count, uint32_t bits)
{
    uint32_t value = 0;
    for (int bit = bit_count - 1; bit >= 0; bit--) {
        value = value << 1 | code_with_chance(coder, even, bits >> bit & 1);
    }
    return value;
}

int32_t mari_code_count(mari_coder *coder, mari_number_model *model, int32_t count)
{
    uint32_t bits = (uint32_t)count;
    int length = (int)code_tree(coder, model->length, 5, (uint32_t)mari_bit_length(bits));
    if (length < 2) return length;
    int rest = length - 2;
    uint32_t top = 2u + mari_code_bit(coder, &model->second_bit[length], bits >> rest & 1);
    return (int32_t)(top << rest | mari_code_raw(coder, rest, bits));
}

int32_t mari_code_signed(mari_coder *coder, mari_number_model *model, int32_t number)
{
    int32_t size = mari_code_count(coder, model, number < 0 ? -number : number);
    return size && mari_code_raw(coder, 1, number < 0) ? -size : size;
}
