/* Floats side by side, for `*_kernel.c` files. Every intrinsic of the library lives here.
 *
 * The build sets MARI_LANE_COUNT to 4, 8 or 16. Operators work lane by lane, round as scalar
 * code does and are never fused, so a kernel gives the same bits at every width unless it calls
 * a function whose name ends in `_fast`. Those are for live playback alone. */
#ifndef MARI_MATH_LANES_H
#define MARI_MATH_LANES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__x86_64__) && MARI_LANE_COUNT == 4
#include <emmintrin.h>
#elif defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#define MARI_KERNEL_JOIN(name, width) name##_##width
#define MARI_KERNEL_WIDTH(name, width) MARI_KERNEL_JOIN(name, width)
#define MARI_KERNEL(name) MARI_KERNEL_WIDTH(name, MARI_LANE_COUNT)

typedef float mari_lanes __attribute__((vector_size(MARI_LANE_COUNT * 4)));

/* Also what a comparison gives: all bits set in a lane where it holds. */
typedef int32_t mari_int_lanes __attribute__((vector_size(MARI_LANE_COUNT * 4)));

static inline mari_lanes mari_lanes_splat(float value)
{
    return value - (mari_lanes){0};
}

/* Neither needs an aligned address. */
static inline mari_lanes mari_lanes_load(const float *values)
{
    mari_lanes lanes;
    memcpy(&lanes, values, sizeof lanes);
    return lanes;
}

static inline void mari_lanes_store(float *values, mari_lanes lanes)
{
    memcpy(values, &lanes, sizeof lanes);
}

static inline mari_lanes mari_lanes_select(mari_int_lanes mask, mari_lanes yes, mari_lanes no)
{
    return (mari_lanes)((mask & (mari_int_lanes)yes) | (~mask & (mari_int_lanes)no));
}

/* Both give `b` where either is NaN, as mari_min and mari_max do. */
static inline mari_lanes mari_lanes_min(mari_lanes a, mari_lanes b)
{
#if MARI_LANE_COUNT == 16
    return _mm512_min_ps(a, b);
#elif MARI_LANE_COUNT == 8
    return _mm256_min_ps(a, b);
#elif defined(__x86_64__)
    return _mm_min_ps(a, b);
#else
    return mari_lanes_select(a < b, a, b);
#endif
}

static inline mari_lanes mari_lanes_max(mari_lanes a, mari_lanes b)
{
#if MARI_LANE_COUNT == 16
    return _mm512_max_ps(a, b);
#elif MARI_LANE_COUNT == 8
    return _mm256_max_ps(a, b);
#elif defined(__x86_64__)
    return _mm_max_ps(a, b);
#else
    return mari_lanes_select(a > b, a, b);
#endif
}

static inline mari_lanes mari_lanes_sqrt(mari_lanes a)
{
#if MARI_LANE_COUNT == 16
    return _mm512_sqrt_ps(a);
#elif MARI_LANE_COUNT == 8
    return _mm256_sqrt_ps(a);
#elif defined(__x86_64__)
    return _mm_sqrt_ps(a);
#elif defined(__aarch64__)
    return vsqrtq_f32(a);
#else
    for (int i = 0; i < MARI_LANE_COUNT; i++) a[i] = __builtin_sqrtf(a[i]);
    return a;
#endif
}

/* Whether a comparison held in any lane. */
static inline bool mari_lanes_any(mari_int_lanes mask)
{
#if MARI_LANE_COUNT == 16
    return _mm512_movepi32_mask((__m512i)mask) != 0;
#elif MARI_LANE_COUNT == 8
    return _mm256_movemask_ps((__m256)mask) != 0;
#elif defined(__x86_64__)
    return _mm_movemask_ps((__m128)mask) != 0;
#else
    return (mask[0] | mask[1] | mask[2] | mask[3]) != 0;
#endif
}

/* a * b + c, fused where the processor can. */
static inline mari_lanes mari_lanes_mul_add_fast(mari_lanes a, mari_lanes b, mari_lanes c)
{
#if MARI_LANE_COUNT == 16
    return _mm512_fmadd_ps(a, b, c);
#elif MARI_LANE_COUNT == 8
    return _mm256_fmadd_ps(a, b, c);
#elif defined(__aarch64__)
    return vfmaq_f32(c, a, b);
#else
    return a * b + c;
#endif
}

#endif
