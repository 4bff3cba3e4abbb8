#include "math/skyline.h"

#include "base/cache.h"
#include <assert.h>
#include <math.h>
#include <string.h>

enum { side = MARI_TILE_SIDE };

/* Rows of tiles are used nearly in order, so one is fetched this many before its turn. */
enum { rows_ahead = 4 };

static int tile_rows(int size)
{
    return (size + side - 1) / side;
}

/* Sets where each row of tiles starts, and returns the number of tiles. */
static size_t lay_out(mari_skyline *system, int size, int long_rows)
{
    size_t count = 0;
    system->size = size;
    for (int i = 0; i < tile_rows(size); i++) {
        bool is_long = long_rows > 0 && (i + 1) * side > size - long_rows;
        system->first[i] =
            is_long || i * side < system->band ? 0 : (i * side - system->band) / side;
        count += (size_t)(i - system->first[i]) + 1;
    }
    return count;
}

bool mari_skyline_create(mari_skyline *system, int size, int band, int long_rows, mari_arena *arena)
{
    int rows = tile_rows(size);
    *system = (mari_skyline){.band = band,
                             .first = MARI_NEW(arena, int, rows),
                             .rows = MARI_NEW(arena, mari_tile *, rows + 1),
                             .right = MARI_NEW(arena, double, (size_t)rows *side),
                             .simd = mari_simd_choose()};
    if (arena->failure) return false;
    /* The long rows of a smaller system may straddle one more row of tiles. */
    size_t count = lay_out(system, size, long_rows) + (size_t)(long_rows > 0 ? rows : 0);
    system->rows[0] = MARI_NEW(arena, mari_tile, count);
    if (!system->rows[0]) return false;
    mari_skyline_clear(system, size, long_rows);
    return true;
}

void mari_skyline_clear(mari_skyline *system, int size, int long_rows)
{
    lay_out(system, size, long_rows);
    system->cleared = 0;
    memset(system->right, 0, (size_t)tile_rows(size) * side * sizeof(double));
    for (int i = 0; i < tile_rows(size); i++)
        system->rows[i + 1] = system->rows[i] + (i - system->first[i] + 1);
}

static size_t bytes_between(const mari_skyline *system, int first_row, int end)
{
    return (size_t)(system->rows[end] - system->rows[first_row]) * sizeof(mari_tile);
}

void mari_skyline_open_rows(mari_skyline *system, int end)
{
    memset(system->rows[system->cleared], 0, bytes_between(system, system->cleared, end));
    system->cleared = end;
    int soon = end + rows_ahead;
    if (soon < tile_rows(system->size))
        mari_prefetch(system->rows[soon], bytes_between(system, soon, soon + 1));
}

void mari_skyline_add(mari_skyline *system, const int *columns, const float *slopes, int count,
                      float goal, float weight)
{
    assert(count <= MARI_SKYLINE_MOST_TERMS);
    int sorted[MARI_SKYLINE_MOST_TERMS], distinct = 0;
    double values[MARI_SKYLINE_MOST_TERMS];
    for (int k = 0; k < count; k++) {
        int at = distinct;
        while (at > 0 && sorted[at - 1] >= columns[k]) at--;
        if (at < distinct && sorted[at] == columns[k]) {
            values[at] += slopes[k];
            continue;
        }
        for (int later = distinct++; later > at; later--) {
            sorted[later] = sorted[later - 1];
            values[later] = values[later - 1];
        }
        sorted[at] = columns[k];
        values[at] = slopes[k];
    }
    ptrdiff_t offsets[MARI_SKYLINE_MOST_TERMS];
    for (int a = 0; a < distinct; a++) {
        assert(sorted[0] >= system->first[sorted[a] / side] * side);
        /* A row's entries lie `side` apart, within a tile and from one to the next. */
        offsets[a] = (ptrdiff_t)(sorted[a] - sorted[0]) * side;
        double scaled = weight * values[a], *row = mari_skyline_entry(system, sorted[a], sorted[0]);
        system->right[sorted[a]] += scaled * goal;
        for (int b = 0; b <= a; b++) row[offsets[b]] += scaled * values[b];
    }
}

void mari_tile_reduce_scalar(mari_tile *tile, const mari_tile *left, const mari_tile *upper,
                             int count, const mari_tile *pivot)
{
    for (int column = 0; column < side; column++) {
        for (int row = 0; row < side; row++) {
            double sum = tile->of[column][row];
            for (int k = 0; k < count * side; k++)
                sum -= left[k / side].of[k % side][row] * upper[k / side].of[k % side][column];
            for (int k = 0; pivot && k < column; k++)
                sum -= tile->of[k][row] * pivot->of[k][column];
            tile->of[column][row] = pivot ? sum * pivot->of[column][column] : sum;
        }
    }
}

/* Leaves the lower factor, with the reciprocal of each diagonal entry. An unknown that no equation
 * holds, such as one past the system's size, gets 0 there, and so solves to 0. */
static void factor_diagonal(mari_tile *tile)
{
#pragma GCC unroll 8
    for (int column = 0; column < side; column++) {
        double *own = tile->of[column],
               reciprocal = own[column] > 0.0 ? 1.0 / sqrt(own[column]) : 0.0;
        own[column] = reciprocal;
#pragma GCC unroll 8
        for (int row = column + 1; row < side; row++) {
            own[row] *= reciprocal;
#pragma GCC unroll 8
            for (int later = column + 1; later <= row; later++)
                tile->of[later][row] -= own[row] * own[later];
        }
    }
}

static const mari_tile *diagonal_of(const mari_skyline *system, int i)
{
    return system->rows[i + 1] - 1;
}

static void factor_row(mari_skyline *system, int i)
{
    static mari_tile_reducer *const builds[] = MARI_KERNEL_TABLE(mari_tile_reduce);
    int first = system->first[i];
    mari_tile *row = system->rows[i];
    for (int j = first; j <= i; j++) {
        int other_first = system->first[j], from = first > other_first ? first : other_first;
        builds[system->simd](&row[j - first], &row[from - first],
                             &system->rows[j][from - other_first], j - from,
                             j < i ? diagonal_of(system, j) : NULL);
    }
    factor_diagonal(&row[i - first]);
}

void mari_tiles_subtract_scalar(double *sums, const mari_tile *tiles, const double *x, int count)
{
    for (int k = 0; k < count; k++) {
        for (int row = 0; row < side; row++) {
            double own = 0.0;
            for (int column = 0; column < side; column++)
                own += tiles[k].of[column][row] * x[k * side + column];
            sums[row] -= own;
        }
    }
}

static void substitute_forwards(mari_skyline *system, int i)
{
    static mari_tile_subtracter *const builds[] = MARI_KERNEL_TABLE(mari_tiles_subtract);
    double *x = system->right + (ptrdiff_t)i * side;
    builds[system->simd](x, system->rows[i], system->right + (ptrdiff_t)system->first[i] * side,
                         i - system->first[i]);
    const mari_tile *tile = diagonal_of(system, i);
#pragma GCC unroll 8
    for (int column = 0; column < side; column++) {
        x[column] *= tile->of[column][column];
#pragma GCC unroll 8
        for (int row = column + 1; row < side; row++) x[row] -= tile->of[column][row] * x[column];
    }
}

static void substitute_backwards(mari_skyline *system, int i)
{
    double *x = system->right + (ptrdiff_t)i * side, own[side];
    const mari_tile *diagonal = diagonal_of(system, i);
#pragma GCC unroll 8
    for (int column = side - 1; column >= 0; column--) {
        double sum = x[column];
#pragma GCC unroll 8
        for (int row = side - 1; row > column; row--) sum -= diagonal->of[column][row] * own[row];
        x[column] = own[column] = sum * diagonal->of[column][column];
    }
    /* Memory is read from high to low throughout, so that the processor fetches it ahead. */
    for (const mari_tile *tile = diagonal; tile > system->rows[i];) {
        tile--;
        x -= side;
        for (int column = side - 1; column >= 0; column--) {
            const double *c = tile->of[column];
            x[column] -= ((c[0] * own[0] + c[2] * own[2]) + (c[4] * own[4] + c[6] * own[6])) +
                         ((c[1] * own[1] + c[3] * own[3]) + (c[5] * own[5] + c[7] * own[7]));
        }
    }
}

void mari_skyline_solve(mari_skyline *system)
{
    mari_skyline_open_rows(system, tile_rows(system->size));
    for (int i = 0; i < tile_rows(system->size); i++) {
        factor_row(system, i);
        substitute_forwards(system, i);
    }
    for (int i = tile_rows(system->size) - 1; i >= 0; i--) substitute_backwards(system, i);
}
