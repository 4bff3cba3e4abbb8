/* What a character does in the frames between its poses. */
#include "character/approach.h"
#include "math/lanes_vector.h"
#include <math.h>

/* `mends` is a constant, so that the common loop does not pay for it. */
MARI_LANES_INLINE void approach(float *values, const float *goals, size_t count, float share,
                                bool mends)
{
    size_t whole = count - count % MARI_LANE_COUNT;
    for (size_t at = 0; at < whole; at += MARI_LANE_COUNT) {
        mari_lanes value = mari_lanes_load(values + at), goal = mari_lanes_load(goals + at);
        value += (goal - value) * share;
        if (mends) value = mari_lanes_select(value <= INFINITY, value, goal);
        mari_lanes_store(values + at, value);
    }
    mari_approach_scalar(values + whole, goals + whole, count - whole, share, mends);
}

void MARI_KERNEL(mari_approach)(float *values, const float *goals, size_t count, float share,
                                bool mends)
{
    if (mends) {
        approach(values, goals, count, share, true);
    } else {
        approach(values, goals, count, share, false);
    }
}
