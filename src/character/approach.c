/* The specification of approach_kernel.c. */
#include "character/approach.h"

#include "math/geometry.h"

void mari_approach_scalar(float *values, const float *goals, size_t count, float share, bool mends)
{
    for (size_t at = 0; at < count; at++) {
        float value = mari_lerp(values[at], goals[at], share);
        values[at] = mends && isnan(value) ? goals[at] : value;
    }
}
