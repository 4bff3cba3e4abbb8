/* Tables of numbers in few bytes, with nothing lost. It needs no library, so that the runtime and
 * the web player can unpack them. docs/reference/bake-format.md specifies the bits. */
#ifndef MARI_BASE_PACKED_H
#define MARI_BASE_PACKED_H

#include "base/error.h"

/* Packing pays where a column changes little from row to row. Floats pack well once they are
 * rounded to a grid. */
typedef struct mari_number_table {
    void *words; /* row after row */
    size_t rows, columns;
    size_t word_size; /* 1, 2 or 4 bytes */
} mari_number_table;

/* No byte unpacks to more words than this. */
enum { MARI_PACKED_MOST_GROWTH = 43 };

/* Appends to `out`. */
void mari_numbers_pack(mari_buffer *out, mari_number_table table);

/* False unless `packed` holds exactly such a table. */
bool mari_numbers_unpack(mari_number_table table, mari_bytes packed);

/* The greatest power of two that is not above `step`. */
float mari_grid_below(float step);

/* Rounds each to a multiple of `grid`, which is a power of two. */
void mari_round_to_grid(void *floats, size_t count, float grid);

/* The power of two of which `count` floats, `stride` bytes apart, are all multiples of at most 23
 * bits and a sign; or 0 when there is none. */
float mari_find_grid(const void *floats, size_t count, size_t stride);

#endif
