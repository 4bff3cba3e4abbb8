#include "base/packed.h"

#include "base/arena.h"
#include "base/buffer.h"
#include "harness/harness.h"
#include <string.h>

enum { rows = 100, columns = 3 };

/* Returns the packed size. Every shorter run of the bytes must be refused. */
static size_t assert_comes_back(void *words, size_t word_size)
{
    mari_buffer packed = {0};
    mari_numbers_pack(&packed, (mari_number_table){words, rows, columns, word_size});
    uint32_t read[rows * columns];
    mari_number_table table = {read, rows, columns, word_size};
    assert_true(mari_numbers_unpack(table, mari_buffer_bytes(&packed)));
    assert_memory_equal(read, words, word_size * rows * columns);
    size_t size = packed.size;
    assert_at_most(rows * columns, (double)(size * MARI_PACKED_MOST_GROWTH));
    for (size_t cut = 0; cut < size; cut++)
        assert_false(mari_numbers_unpack(table, (mari_bytes){packed.data, cut}));
    mari_buffer_u8(&packed, 0);
    assert_false(mari_numbers_unpack(table, mari_buffer_bytes(&packed)));
    mari_buffer_release(&packed);
    return size;
}

/* Worked out from docs/reference/bake-format.md: the grid 2^-1, the last value as the prediction,
 * order 1, and the differences 2, -1 and 0 as 0110, 11 and 10. */
static void the_bits_are_as_specified(void **state)
{
    (void)state;
    const uint8_t packed[] = {0x7e, 0x05, 0xb8};
    float read[3];
    assert_true(mari_numbers_unpack((mari_number_table){read, 3, 1, 4}, (mari_bytes){packed, 3}));
    assert_memory_equal(read, ((float[]){1.0f, 0.5f, 0.5f}), sizeof read);
}

static void any_bits_come_back(void **state)
{
    (void)state;
    uint32_t words[rows * columns] = {0}, seed = 1;
    assert_at_most((double)assert_comes_back(words, 4), 12);
    for (int i = 0; i < rows * columns; i++) words[i] = seed = seed * 1664525u + 1013904223u;
    for (size_t size = 1; size <= 4; size *= 2) assert_comes_back(words, size);
    const uint32_t extremes[] = {0, 0x80000000u, 0, 0x7fffffffu, 0xffffffffu, 0x7f800000u, 1};
    for (int i = 0; i < rows * columns; i++) words[i] = extremes[i % MARI_COUNT_OF(extremes)];
    assert_comes_back(words, 4);
}

static void a_smooth_curve_on_a_grid_takes_under_a_byte_a_value(void **state)
{
    (void)state;
    float values[rows * columns], exact[rows * columns], grid = mari_grid_below(1e-3f);
    assert_true(grid == 1.0f / 1024.0f);
    for (int i = 0; i < rows * columns; i++) values[i] = exact[i] = -sinf(0.02f * (float)i);
    assert_true(mari_find_grid(values, rows * columns, sizeof(float)) == 0.0f);
    mari_round_to_grid(values, rows * columns, grid);
    for (int i = 0; i < rows * columns; i++) assert_near(values[i], exact[i], grid / 2);
    assert_true(mari_find_grid(values, rows * columns, sizeof(float)) == grid);
    assert_at_most((double)assert_comes_back(values, 4), rows * columns);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bits_are_as_specified), cmocka_unit_test(any_bits_come_back),
        cmocka_unit_test(a_smooth_curve_on_a_grid_takes_under_a_byte_a_value)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
