/* Skeletons and motions made from a seed, and a meter that shares nothing with the compressor's. */
#ifndef MARI_TESTS_CLIP_GENERATED_CLIP_H
#define MARI_TESTS_CLIP_GENERATED_CLIP_H

#include "base/arena.h"
#include "harness/harness.h"
#include "harness/random_maths.h"
#include <marionette/pose.h>

typedef struct test_motion {
    int frame_count;
    int scalar_count;
    float swing;        /* radians from rest, at most */
    float moving_share; /* of joints whose translation moves; the first always does */
    float scaling_share;
    bool loops;
} test_motion;

/* Chains and branches of bones about 10 cm long, with a few extra roots. */
mari_skeleton *test_skeleton(mari_random *random, int joint_count, float unevenness);

/* At 30 frames a second, with its arrays in the arena. Some joints rest or are held. */
mari_clip_desc test_clip_desc(mari_arena *arena, mari_random *random, const mari_skeleton *skeleton,
                              test_motion motion);

/* These stop the test on failure. */
mari_clip *test_compress(const mari_clip_desc *desc, float tolerance);
mari_clip *test_reload(const mari_clip *clip, bool with_skeleton);

/* The furthest that any of 14 points, 3 cm from a joint in model space, moves at any frame. */
double test_clip_error(const mari_clip *clip, const mari_clip_desc *desc);

#endif
