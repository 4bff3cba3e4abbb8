/* Symmetric positive definite systems whose rows start near the diagonal, but for a few long ones:
 * what a curve over time gives, with its ends joined for a loop. The lower half is kept in square
 * tiles, so that a kernel can work on whole ones. */
#ifndef MARI_MATH_SKYLINE_H
#define MARI_MATH_SKYLINE_H

#include "base/arena.h"
#include "math/simd.h"

enum { MARI_TILE_SIDE = 8, MARI_SKYLINE_MOST_TERMS = 128 };

typedef struct mari_tile {
    double of[MARI_TILE_SIDE][MARI_TILE_SIDE]; /* [column][row] */
} mari_tile;

typedef struct mari_skyline {
    int size, band;
    int *first;       /* for each row of tiles, its first column of tiles */
    mari_tile **rows; /* rows[i][j - first[i]] for first[i] <= j <= i */
    double *right;    /* the right-hand side, and after solving the solution */
    int cleared;      /* rows of tiles zeroed so far; each waits until it is first used */
    mari_simd simd;
} mari_skyline;

/* Row i reaches back `band` columns, and each of the last `long_rows` to column 0. */
bool mari_skyline_create(mari_skyline *system, int size, int band, int long_rows,
                         mari_arena *arena);

/* Starts an empty system, with no more rows or long rows than it was created with. */
void mari_skyline_clear(mari_skyline *system, int size, int long_rows);

/* Zeroes the rows of tiles below `end` that have not been yet. */
void mari_skyline_open_rows(mari_skyline *system, int end);

/* The matrix's entry for two unknowns, in either order. They must be within each other's reach. */
static inline double *mari_skyline_entry(mari_skyline *system, int a, int b)
{
    unsigned row = (unsigned)(a > b ? a : b), column = (unsigned)(a > b ? b : a);
    unsigned tile_row = row / MARI_TILE_SIDE;
    if ((int)tile_row >= system->cleared) mari_skyline_open_rows(system, (int)tile_row + 1);
    return &system->rows[tile_row][(int)(column / MARI_TILE_SIDE) - system->first[tile_row]]
                .of[column % MARI_TILE_SIDE][row % MARI_TILE_SIDE];
}

/* Adds the equation sum(slopes[k] * x[columns[k]]) = goal to a least-squares problem. It has at
 * most MARI_SKYLINE_MOST_TERMS terms, and is added fastest when their columns rise. */
void mari_skyline_add(mari_skyline *system, const int *columns, const float *slopes, int count,
                      float goal, float weight);

/* By Cholesky's method, which spoils the matrix. */
void mari_skyline_solve(mari_skyline *system);

/* The kernel: takes left[k] * transpose(upper[k]) from `tile` for each k below `count`. Then,
 * unless `pivot` is NULL, divides it by the transpose of that lower triangle, whose diagonal holds
 * reciprocals. */
typedef void mari_tile_reducer(mari_tile *tile, const mari_tile *left, const mari_tile *upper,
                               int count, const mari_tile *pivot);
mari_tile_reducer MARI_KERNEL_LIST(mari_tile_reduce);

/* Another: takes the sum of tiles[k] * x[k] from `sums`, where each is MARI_TILE_SIDE long. */
typedef void mari_tile_subtracter(double *sums, const mari_tile *tiles, const double *x, int count);
mari_tile_subtracter MARI_KERNEL_LIST(mari_tiles_subtract);

#endif
