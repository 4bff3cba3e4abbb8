/* Moves each value a share of the way to its goal, with the same bits on every instruction set. */
#ifndef MARI_CHARACTER_APPROACH_H
#define MARI_CHARACTER_APPROACH_H

#include "math/simd.h"
#include <stdbool.h>
#include <stddef.h>

/* A value that is not finite would stay so for good. With `mends` it jumps to its goal. */
typedef void mari_approach_function(float *values, const float *goals, size_t count, float share,
                                    bool mends);

mari_approach_function MARI_KERNEL_LIST(mari_approach);

#endif
