/* Spherical interpolation, for the loops that do little else. Passing quaternions to a function
 * costs more than blending two that are near each other. */
#ifndef MARI_MATH_SLERP_H
#define MARI_MATH_SLERP_H

#include "math/geometry.h"

/* sin(t * angle) / sin(angle), from the angle's cosine less 1. David Eberly, "A Fast and Accurate
 * Algorithm for Computing SLERP", 2011. */
static inline float mari_slerp_weight(float t, float less_one)
{
    float t_sq = t * t;
    float third = 1.0f + (t_sq - 9.0f) * (1.0f / 21.0f) * less_one;
    float second = 1.0f + (t_sq - 4.0f) * (1.0f / 10.0f) * less_one * third;
    return t + t * (t_sq - 1.0f) * (1.0f / 3.0f) * less_one * second;
}

/* The body of mari_quat_slerp. */
static inline __attribute__((always_inline)) mari_quat mari_quat_slerp_inline(mari_quat a,
                                                                              mari_quat b, float t)
{
    /* Past this cosine of half the angle between two rotations, the series is exact to a float. */
    const float near_cosine = 0.99f;
    b = mari_quat_nearest(b, a);
    float cosine = mari_quat_dot(a, b);
    if (cosine > near_cosine && cosine < 2.0f - near_cosine && t >= 0.0f &&
        t <= 1.0f) { /* as between two frames */
        float from = mari_slerp_weight(1.0f - t, cosine - 1.0f),
              to = mari_slerp_weight(t, cosine - 1.0f);
        return (mari_quat){from * a.x + to * b.x, from * a.y + to * b.y, from * a.z + to * b.z,
                           from * a.w + to * b.w};
    }
    mari_vec3 turn = mari_quat_to_rotation_vector(mari_quat_mul(mari_quat_inverse(a), b));
    return mari_quat_mul(a, mari_quat_from_rotation_vector(mari_vec3_scale(turn, t)));
}

#endif
