/* Symmetric positive definite systems whose rows start near the diagonal, but for a few long ones:
 * what a curve over time gives, with its ends joined for a loop. */
#ifndef MARI_MATH_SKYLINE_H
#define MARI_MATH_SKYLINE_H

#include "base/arena.h"

typedef struct mari_skyline {
    int size;
    int *first;    /* each row's first column */
    double **rows; /* rows[i][j - first[i]] for first[i] <= j <= i */
    double *right; /* the right-hand side, and after solving the solution */
    size_t entry_count;
} mari_skyline;

/* Row i reaches back `band` columns, and each of the last `long_rows` to column 0. */
bool mari_skyline_create(mari_skyline *system, int size, int band, int long_rows,
                         mari_arena *arena);
void mari_skyline_clear(mari_skyline *system);

/* Adds the equation sum(slopes[k] * x[columns[k]]) = goal to a least-squares problem. */
void mari_skyline_add(mari_skyline *system, const int *columns, const float *slopes, int count,
                      float goal, float weight);

/* By Cholesky's method, which spoils the matrix. */
void mari_skyline_solve(mari_skyline *system);

#endif
