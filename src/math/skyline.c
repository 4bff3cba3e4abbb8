#include "math/skyline.h"

#include <assert.h>
#include <math.h>
#include <string.h>

bool mari_skyline_create(mari_skyline *system, int size, int band, int long_rows, mari_arena *arena)
{
    *system = (mari_skyline){size, MARI_NEW(arena, int, size), MARI_NEW(arena, double *, size + 1),
                             MARI_NEW(arena, double, size), 0};
    if (arena->failure) return false;
    for (int i = 0; i < size; i++) {
        system->first[i] = i < band || i >= size - long_rows ? 0 : i - band;
        system->entry_count += (size_t)(i - system->first[i]) + 1;
    }
    system->rows[0] = MARI_NEW(arena, double, system->entry_count);
    if (!system->rows[0]) return false;
    for (int i = 0; i < size; i++)
        system->rows[i + 1] = system->rows[i] + (i - system->first[i] + 1);
    return true;
}

void mari_skyline_clear(mari_skyline *system)
{
    memset(system->rows[0], 0, system->entry_count * sizeof(double));
    memset(system->right, 0, (size_t)system->size * sizeof(double));
}

void mari_skyline_add(mari_skyline *system, const int *columns, const float *slopes, int count,
                      float goal, float weight)
{
    for (int a = 0; a < count; a++) {
        int i = columns[a], first = system->first[i];
        double scaled = (double)weight * slopes[a], *row = system->rows[i];
        system->right[i] += scaled * goal;
        for (int b = 0; b < count; b++) {
            assert(columns[b] >= first);
            if (columns[b] <= i) row[columns[b] - first] += scaled * slopes[b];
        }
    }
}

/* Several sums, in a fixed order, so that the compiler may use lanes and the bits stay the same. */
static inline double dot(const double *a, const double *b, int count)
{
    double sums[8] = {0.0};
    int k = 0;
    for (; k + 8 <= count; k += 8) {
#pragma GCC unroll 8
        for (int lane = 0; lane < 8; lane++) sums[lane] += a[k + lane] * b[k + lane];
    }
    double rest = 0.0;
    for (; k < count; k++) rest += a[k] * b[k];
    return ((sums[0] + sums[2]) + (sums[4] + sums[6])) +
           ((sums[1] + sums[3]) + (sums[5] + sums[7])) + rest;
}

/* Leaves the lower factor, with the reciprocal of each diagonal entry. */
static void factor(mari_skyline *system)
{
    for (int i = 0; i < system->size; i++) {
        int first = system->first[i];
        double *row = system->rows[i];
        for (int j = first; j < i; j++) {
            int other_first = system->first[j], from = first > other_first ? first : other_first;
            const double *other = system->rows[j];
            row[j - first] = (row[j - first] -
                              dot(row + (from - first), other + (from - other_first), j - from)) *
                             other[j - other_first];
        }
        double pivot = row[i - first] - dot(row, row, i - first);
        row[i - first] = pivot > 0.0 ? 1.0 / sqrt(pivot) : 0.0;
    }
}

void mari_skyline_solve(mari_skyline *system)
{
    factor(system);
    double *x = system->right;
    for (int i = 0; i < system->size; i++) {
        int first = system->first[i];
        x[i] = (x[i] - dot(system->rows[i], x + first, i - first)) * system->rows[i][i - first];
    }
    for (int i = system->size - 1; i >= 0; i--) {
        int first = system->first[i];
        x[i] *= system->rows[i][i - first];
        for (int j = first; j < i; j++) x[j] -= system->rows[i][j - first] * x[i];
    }
}
