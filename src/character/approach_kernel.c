/* What a character does in the frames between its poses. */
#include "character/approach.h"
#include "math/lanes.h"

void MARI_KERNEL(mari_approach)(float *values, const float *goals, size_t count, float share)
{
    size_t at = 0;
    for (; at + MARI_LANE_COUNT <= count; at += MARI_LANE_COUNT) {
        mari_lanes value = mari_lanes_load(values + at);
        mari_lanes_store(values + at, value + (mari_lanes_load(goals + at) - value) * share);
    }
    mari_approach_scalar(values + at, goals + at, count - at, share);
}
