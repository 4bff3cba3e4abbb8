/* How finely compressed files hold a mesh. Each grid is rounded down to a power of two. */
#ifndef MARI_ASSET_PRECISION_H
#define MARI_ASSET_PRECISION_H

#include "base/packed.h"
#include "math/geometry.h"

/* For a model of that longest side: 0.06 mm for a person. */
static inline float mari_position_grid(float size)
{
    return mari_grid_below(size / 16384.0f);
}

/* For a texture that repeats that often: an eighth of a texel at 2048 pixels. */
static inline float mari_uv_grid(mari_vec2 scale)
{
    return mari_grid_below(1.0f / 16384.0f /
                           mari_max(mari_max(fabsf(scale.x), fabsf(scale.y)), 1.0f));
}

static inline float mari_longest_side(mari_vec3 least, mari_vec3 most)
{
    mari_vec3 size = mari_vec3_sub(most, least);
    return mari_max(size.x, mari_max(size.y, size.z));
}

/* In radians. Neither need be of unit length, and they point nearly the same way. */
static inline float mari_small_angle(mari_vec3 a, mari_vec3 b)
{
    return mari_vec3_distance(mari_vec3_normalize(a, MARI_AXIS_Y),
                              mari_vec3_normalize(b, MARI_AXIS_Y));
}

#endif
