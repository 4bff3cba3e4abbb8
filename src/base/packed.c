/* Each column is predicted from its last one or two rows, and what is left is written in an
 * exponential Golomb code (Teuhola, 1978) whose order is chosen for each block of rows. */
#include "base/packed.h"

#include "base/buffer.h"
#include <math.h>
#include <string.h>

enum { block_rows = 32, grid_bits = 8, order_bits = 5, all_zero = 31 };
enum { fraction_bits = 23, exponent_of_one = 127 };

/* Grids run from 2^-100 to 2^100, as those of meshopt's exponential filter do. */
enum { least_exponent = exponent_of_one - 100, most_exponent = exponent_of_one + 100 };

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static float float_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* ---- Grids ---- */

float mari_grid_below(float step)
{
    uint32_t exponent = bits_of(fabsf(step)) >> fraction_bits;
    if (exponent < least_exponent) exponent = least_exponent;
    if (exponent > most_exponent) exponent = most_exponent;
    return float_of(exponent << fraction_bits);
}

void mari_round_to_grid(void *floats, size_t count, float grid)
{
    float *values = floats;
    for (size_t i = 0; i < count; i++) {
        /* Adding zero turns -0, which no integer stands for, into 0. */
        values[i] = (float)(rint((double)values[i] / grid) * grid) + 0.0f;
    }
}

float mari_find_grid(const void *floats, size_t count, size_t stride)
{
    int lowest = most_exponent, highest = 0; /* the exponents of the bits that are set */
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, (const char *)floats + i * stride, sizeof bits);
        if (bits == 0) continue;
        int exponent = (int)(bits >> fraction_bits & 0xff);
        int low = exponent - fraction_bits + __builtin_ctz(bits | 1u << fraction_bits);
        if (low < lowest) lowest = low;
        if (exponent > highest) highest = exponent;
        if (lowest < least_exponent || highest - lowest >= fraction_bits) return 0.0f;
    }
    return highest ? float_of((uint32_t)lowest << fraction_bits) : 1.0f;
}

/* ---- What both directions share ---- */

typedef struct history {
    uint32_t last, before;
} history;

static uint32_t predict(history past, bool linear)
{
    return linear ? 2 * past.last - past.before : past.last;
}

static uint8_t *word_at(mari_number_table table, size_t row, size_t column)
{
    return (uint8_t *)table.words + (row * table.columns + column) * table.word_size;
}

static int rows_in_block(mari_number_table table, size_t first_row)
{
    return table.rows - first_row < block_rows ? (int)(table.rows - first_row) : block_rows;
}

/* ---- Packing ---- */

typedef struct bit_writer {
    mari_buffer *out;
    uint64_t held;
    int held_count;
} bit_writer;

static void put_bits(bit_writer *writer, uint64_t bits, int count)
{
    writer->held = writer->held << count | bits;
    for (writer->held_count += count; writer->held_count >= 8; writer->held_count -= 8)
        mari_buffer_u8(writer->out, (uint8_t)(writer->held >> (writer->held_count - 8)));
}

/* The difference, wrapped to the word's size, as 0, -1, 1, -2... become 0, 1, 2, 3... */
static uint32_t fold(uint32_t difference, size_t word_size)
{
    uint32_t mask = UINT32_MAX >> (32 - 8 * word_size);
    bool negative = (difference & mask) > mask / 2;
    return (negative ? ~(difference << 1) : difference << 1) & mask;
}

static int code_length(uint32_t residual, int order)
{
    return 64 - __builtin_clzll(residual + (1ull << order));
}

/* Returns the bits that the block takes with the best order. */
static int choose_order(int *order, const uint32_t *residuals, int count)
{
    uint32_t any = 0;
    for (int i = 0; i < count; i++) any |= residuals[i];
    *order = all_zero;
    int least = any ? INT32_MAX : 0;
    for (int tried = 0; any && tried < all_zero && any >> tried; tried++) {
        int bits = 0;
        for (int i = 0; i < count; i++) bits += 2 * code_length(residuals[i], tried) - tried - 1;
        if (bits >= least) continue;
        least = bits;
        *order = tried;
    }
    return least;
}

static void put_block(bit_writer *writer, uint32_t residuals[2][block_rows], int count)
{
    int orders[2];
    int plain_bits = choose_order(&orders[0], residuals[0], count);
    bool linear = choose_order(&orders[1], residuals[1], count) < plain_bits;
    int order = orders[linear];
    put_bits(writer, linear, 1);
    put_bits(writer, (uint64_t)order, order_bits);
    for (int i = 0; order != all_zero && i < count; i++) {
        int length = code_length(residuals[linear][i], order);
        put_bits(writer, 0, length - order - 1);
        put_bits(writer, residuals[linear][i] + (1ull << order), length);
    }
}

static void put_column(bit_writer *writer, mari_number_table table, size_t column)
{
    float grid =
        table.word_size == sizeof(float)
            ? mari_find_grid(word_at(table, 0, column), table.rows, table.columns * table.word_size)
            : 0.0f;
    put_bits(writer, bits_of(grid) >> fraction_bits, grid_bits);
    history past = {0};
    for (size_t first = 0; first < table.rows; first += block_rows) {
        uint32_t residuals[2][block_rows];
        int count = rows_in_block(table, first);
        for (int i = 0; i < count; i++) {
            uint32_t word = 0;
            memcpy(&word, word_at(table, first + (size_t)i, column), table.word_size);
            if (grid > 0.0f) word = (uint32_t)(int32_t)(float_of(word) / grid);
            for (int linear = 0; linear < 2; linear++)
                residuals[linear][i] = fold(word - predict(past, linear), table.word_size);
            past = (history){word, past.last};
        }
        put_block(writer, residuals, count);
    }
}

void mari_numbers_pack(mari_buffer *out, mari_number_table table)
{
    bit_writer writer = {.out = out};
    for (size_t column = 0; table.rows && column < table.columns; column++)
        put_column(&writer, table, column);
    put_bits(&writer, 0, (8 - writer.held_count) % 8);
}

/* ---- Unpacking ---- */

typedef struct bit_reader {
    mari_bytes bytes;
    size_t next;
    uint64_t held;
    int held_count;
    bool failed;
} bit_reader;

/* Up to 32 bits. Past the end they are zeros. */
static uint32_t get_bits(bit_reader *reader, int count)
{
    for (; reader->held_count < count; reader->held_count += 8) {
        reader->failed |= reader->next == reader->bytes.size;
        reader->held =
            reader->held << 8 | (reader->failed ? 0 : reader->bytes.data[reader->next++]);
    }
    reader->held_count -= count;
    return (uint32_t)(reader->held >> reader->held_count & ((1ull << count) - 1));
}

static uint32_t get_difference(bit_reader *reader, int order)
{
    int length = order;
    while (length <= 32 && get_bits(reader, 1) == 0) length++;
    reader->failed |= length > 32;
    if (reader->failed) return 0;
    uint32_t residual = (uint32_t)((1ull << length) + get_bits(reader, length) - (1ull << order));
    return residual & 1 ? ~(residual >> 1) : residual >> 1;
}

static void get_column(bit_reader *reader, mari_number_table table, size_t column)
{
    float grid = float_of(get_bits(reader, grid_bits) << fraction_bits);
    reader->failed |= grid > 0.0f && table.word_size != sizeof(float);
    history past = {0};
    for (size_t first = 0; first < table.rows && !reader->failed; first += block_rows) {
        bool linear = get_bits(reader, 1);
        int order = (int)get_bits(reader, order_bits);
        for (int i = 0, count = rows_in_block(table, first); i < count; i++) {
            uint32_t word = predict(past, linear);
            if (order != all_zero) word += get_difference(reader, order);
            past = (history){word, past.last};
            if (grid > 0.0f) word = bits_of((float)(int32_t)word * grid);
            memcpy(word_at(table, first + (size_t)i, column), &word, table.word_size);
        }
    }
}

bool mari_numbers_unpack(mari_number_table table, mari_bytes packed)
{
    bit_reader reader = {.bytes = packed};
    for (size_t column = 0; table.rows && column < table.columns && !reader.failed; column++)
        get_column(&reader, table, column);
    return !reader.failed && reader.next == packed.size;
}
