/* An avatar of any size, made in memory: a ring of tentacles that stand on the ground. */
#ifndef MARI_TESTS_GENERATED_AVATAR_H
#define MARI_TESTS_GENERATED_AVATAR_H

#include "asset/take.h"

typedef struct test_tentacles {
    int arms, bones_an_arm;
    int rings, sides; /* an arm has rings * (sides + 1) vertices */
    int influences;   /* 4 or 8 */
} test_tentacles;

#define TEST_SMALL_TENTACLES ((test_tentacles){4, 6, 25, 8, 4})
/* 103,200 vertices and 324 bones. */
#define TEST_HUGE_TENTACLES ((test_tentacles){12, 27, 200, 42, 8})

/* Each arm is a mesh 1.5 m tall with a morph target, "bulge". The arms take four MToon materials
 * in turn: opaque with an outline and a picture that repeats, cut out, blended with depth, and
 * blended. The expression "happy" bulges the first arm and reddens the first material. */
mari_avatar *test_generate_avatar(test_tentacles shape);

/* A loop at 30 frames a second, in which the arms wave and twist by `vigour` (about 1) and
 * "happy" comes and goes. */
mari_take *test_generate_take(const mari_avatar *avatar, const char *name, int frame_count,
                              float vigour);

#endif
