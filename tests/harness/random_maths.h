/* Seeded random vectors and rotations, for tests of properties. */
#ifndef MARI_TESTS_RANDOM_MATHS_H
#define MARI_TESTS_RANDOM_MATHS_H

#include "base/random.h"
#include "math/geometry.h"

/* Each part lies within `size` of 0. */
static inline mari_vec3 test_random_vec3(mari_random *random, float size)
{
    mari_vec3 v;
    v.x = mari_random_between(random, -size, size);
    v.y = mari_random_between(random, -size, size);
    v.z = mari_random_between(random, -size, size);
    return v;
}

static inline mari_vec3 test_random_axis(mari_random *random)
{
    return mari_vec3_normalize(test_random_vec3(random, 1.0f), MARI_AXIS_X);
}

/* By at most `angle`, and with either sign. */
static inline mari_quat test_random_rotation(mari_random *random, float angle)
{
    mari_vec3 axis = test_random_axis(random);
    float extra_turn = mari_random_bits(random) % 2 ? 2.0f * MARI_PI : 0.0f;
    return mari_quat_from_axis_angle(axis, mari_random_between(random, 0.0f, angle) + extra_turn);
}

/* Each part of the scale lies within `unevenness` of 1. */
static inline mari_transform test_random_transform(mari_random *random, float angle,
                                                   float unevenness)
{
    mari_transform t;
    t.translation = test_random_vec3(random, 1.0f);
    t.rotation = test_random_rotation(random, angle);
    t.scale = mari_vec3_add((mari_vec3){1.0f, 1.0f, 1.0f}, test_random_vec3(random, unevenness));
    return t;
}

#endif
