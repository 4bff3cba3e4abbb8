/* Writing vectors that lie across lanes as an ordinary array, for `*_kernel.c` files. */
#ifndef MARI_MATH_LANES_STORE_H
#define MARI_MATH_LANES_STORE_H

#include "math/lanes.h"

/* `f(k, lane)` for each lane. */
#define MARI_FOUR_LANES(f, k, i) f(k, i), f(k, (i) + 1), f(k, (i) + 2), f(k, (i) + 3)
#define MARI_EIGHT_LANES(f, k, i) MARI_FOUR_LANES(f, k, i), MARI_FOUR_LANES(f, k, (i) + 4)
#if MARI_LANE_COUNT == 16
#define MARI_EACH_LANE(f, k) MARI_EIGHT_LANES(f, k, 0), MARI_EIGHT_LANES(f, k, 8)
#elif MARI_LANE_COUNT == 8
#define MARI_EACH_LANE(f, k) MARI_EIGHT_LANES(f, k, 0)
#else
#define MARI_EACH_LANE(f, k) MARI_FOUR_LANES(f, k, 0)
#endif

/* A shuffle of two operands, whose lanes `f` numbers from 0 to twice the lane count. */
#define MARI_SHUFFLE(a, b, f, k) __builtin_shufflevector(a, b, MARI_EACH_LANE(f, k))

/* Lane `i` of the `k`th store of triples holds this axis of this vector. */
#define MARI_TRIPLE_AXIS(k, i) (((k)*MARI_LANE_COUNT + (i)) % 3)
#define MARI_TRIPLE_ITEM(k, i) (((k)*MARI_LANE_COUNT + (i)) / 3)
#define MARI_TRIPLE_XY(k, i) (MARI_TRIPLE_ITEM(k, i) + MARI_TRIPLE_AXIS(k, i) % 2 * MARI_LANE_COUNT)
#define MARI_TRIPLE_Z(k, i)                                                                        \
    (MARI_TRIPLE_AXIS(k, i) == 2 ? MARI_TRIPLE_ITEM(k, i) + MARI_LANE_COUNT : (i))
#define MARI_TRIPLES(x, y, z, k)                                                                   \
    MARI_SHUFFLE(MARI_SHUFFLE(x, y, MARI_TRIPLE_XY, k), z, MARI_TRIPLE_Z, k)

/* Writes x0 y0 z0 x1 y1 z1 and so on. */
static inline void mari_lanes_store_triples(float *values, mari_lanes x, mari_lanes y, mari_lanes z)
{
#if MARI_LANE_COUNT == 8
    /* As 3 and 8 share no factor, one permutation puts every item of an axis in its final lane. */
    x = __builtin_shufflevector(x, x, 0, 3, 6, 1, 4, 7, 2, 5);
    y = __builtin_shufflevector(y, y, 5, 0, 3, 6, 1, 4, 7, 2);
    z = __builtin_shufflevector(z, z, 2, 5, 0, 3, 6, 1, 4, 7);
    mari_lanes_store(values, _mm256_blend_ps(_mm256_blend_ps(x, y, 0x92), z, 0x24));
    mari_lanes_store(values + 8, _mm256_blend_ps(_mm256_blend_ps(x, y, 0x24), z, 0x49));
    mari_lanes_store(values + 16, _mm256_blend_ps(_mm256_blend_ps(x, y, 0x49), z, 0x92));
#elif MARI_LANE_COUNT == 4 && defined(__x86_64__)
    __m128 xy = _mm_shuffle_ps(x, y, 0x88), yz = _mm_shuffle_ps(y, z, 0xdd);
    __m128 zx = _mm_shuffle_ps(z, x, 0xd8);
    mari_lanes_store(values, _mm_shuffle_ps(xy, zx, 0x88));
    mari_lanes_store(values + 4, _mm_shuffle_ps(yz, xy, 0xd8));
    mari_lanes_store(values + 8, _mm_shuffle_ps(zx, yz, 0xdd));
#elif defined(__aarch64__)
    vst3q_f32(values, ((float32x4x3_t){{x, y, z}}));
#else
    mari_lanes_store(values, MARI_TRIPLES(x, y, z, 0));
    mari_lanes_store(values + MARI_LANE_COUNT, MARI_TRIPLES(x, y, z, 1));
    mari_lanes_store(values + 2 * MARI_LANE_COUNT, MARI_TRIPLES(x, y, z, 2));
#endif
}

/* Takes turns between the lower (k = 0) or upper (k = 1) halves of two operands. */
#define MARI_ZIP(k, i) ((k)*MARI_LANE_COUNT / 2 + (i) / 2 + (i) % 2 * MARI_LANE_COUNT)

/* Writes x0 y0 z0 w0 x1 and so on. */
static inline void mari_lanes_store_quads(float *values, mari_lanes x, mari_lanes y, mari_lanes z,
                                          mari_lanes w)
{
    mari_lanes xz = MARI_SHUFFLE(x, z, MARI_ZIP, 0), yw = MARI_SHUFFLE(y, w, MARI_ZIP, 0);
    mari_lanes_store(values, MARI_SHUFFLE(xz, yw, MARI_ZIP, 0));
    mari_lanes_store(values + MARI_LANE_COUNT, MARI_SHUFFLE(xz, yw, MARI_ZIP, 1));
    xz = MARI_SHUFFLE(x, z, MARI_ZIP, 1);
    yw = MARI_SHUFFLE(y, w, MARI_ZIP, 1);
    mari_lanes_store(values + 2 * MARI_LANE_COUNT, MARI_SHUFFLE(xz, yw, MARI_ZIP, 0));
    mari_lanes_store(values + 3 * MARI_LANE_COUNT, MARI_SHUFFLE(xz, yw, MARI_ZIP, 1));
}

#endif
