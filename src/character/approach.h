/* Moves each value a share of the way to its goal, with the same bits on every instruction set. */
#ifndef MARI_CHARACTER_APPROACH_H
#define MARI_CHARACTER_APPROACH_H

#include "math/simd.h"
#include <stddef.h>

typedef void mari_approach_function(float *values, const float *goals, size_t count, float share);

mari_approach_function MARI_KERNEL_LIST(mari_approach);

#endif
