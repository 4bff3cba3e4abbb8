/* A tile's rows lie across the lanes, and its eight columns stay in registers. */
#include "math/lanes.h"
#include "math/skyline.h"

enum { side = MARI_TILE_SIDE, width = MARI_LANE_COUNT / 2 };

typedef double double_lanes __attribute__((vector_size(MARI_LANE_COUNT * 4)));

static inline double_lanes load(const double *values)
{
    double_lanes lanes;
    memcpy(&lanes, values, sizeof lanes);
    return lanes;
}

void MARI_KERNEL(mari_tile_reduce)(mari_tile *tile, const mari_tile *left, const mari_tile *upper,
                                   int count, const mari_tile *pivot)
{
    for (int row = 0; row < side; row += width) {
        double_lanes sums[side];
#pragma GCC unroll 8
        for (int column = 0; column < side; column++) sums[column] = load(&tile->of[column][row]);
        for (int k = 0; k < count; k++) {
            for (int inner = 0; inner < side; inner++) {
                double_lanes factor = load(&left[k].of[inner][row]);
#pragma GCC unroll 8
                for (int column = 0; column < side; column++)
                    sums[column] -= factor * upper[k].of[inner][column];
            }
        }
        if (pivot) {
#pragma GCC unroll 8
            for (int column = 0; column < side; column++) {
                sums[column] *= pivot->of[column][column];
#pragma GCC unroll 8
                for (int later = column + 1; later < side; later++)
                    sums[later] -= sums[column] * pivot->of[column][later];
            }
        }
#pragma GCC unroll 8
        for (int column = 0; column < side; column++) {
            double_lanes sum = sums[column];
            memcpy(&tile->of[column][row], &sum, sizeof sum);
        }
    }
}

void MARI_KERNEL(mari_tiles_subtract)(double *sums, const mari_tile *tiles, const double *x,
                                      int count)
{
    for (int row = 0; row < side; row += width) {
        double_lanes sum = load(sums + row);
        for (int k = 0; k < count; k++) {
            double_lanes own = {0};
#pragma GCC unroll 8
            for (int column = 0; column < side; column++)
                own += load(&tiles[k].of[column][row]) * x[k * side + column];
            sum -= own;
        }
        memcpy(sums + row, &sum, sizeof sum);
    }
}
