/* Floats side by side, for `*_kernel.c` files. Every intrinsic of the library lives here.
 *
 * The build sets MARI_LANE_COUNT to 4, 8 or 16. Operators work lane by lane, round as scalar
 * code does and are never fused, so a kernel gives the same bits at every width unless it calls
 * a function whose name ends in `_fast`. Those are for live playback alone. */
#ifndef MARI_MATH_LANES_H
#define MARI_MATH_LANES_H

#include <stdbool.h>
#include <stddef.h>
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

/* a - b * c, fused where the processor can. */
static inline mari_lanes mari_lanes_sub_mul_fast(mari_lanes a, mari_lanes b, mari_lanes c)
{
#if MARI_LANE_COUNT == 16
    return _mm512_fnmadd_ps(b, c, a);
#elif MARI_LANE_COUNT == 8
    return _mm256_fnmadd_ps(b, c, a);
#elif defined(__aarch64__)
    return vfmsq_f32(a, b, c);
#else
    return a - b * c;
#endif
}

/* 1 / sqrt(a) for a normal number, within a few units in the last place. */
static inline mari_lanes mari_lanes_inverse_sqrt_fast(mari_lanes a)
{
#if MARI_LANE_COUNT >= 8
#if MARI_LANE_COUNT == 16
    mari_lanes guess = _mm512_rsqrt14_ps(a);
#else
    mari_lanes guess = _mm256_rsqrt_ps(a);
#endif
    mari_lanes miss = mari_lanes_mul_add_fast(a * guess, guess, mari_lanes_splat(-1.0f));
    return mari_lanes_mul_add_fast(guess * -0.5f, miss, guess);
#else
    return 1.0f / mari_lanes_sqrt(a);
#endif
}

/* Keeps a loaded value in a register, where the compiler would load it again for each use. */
static inline mari_int_lanes mari_lanes_hold(mari_int_lanes lanes)
{
#if MARI_LANE_COUNT >= 8
    __asm__("" : "+v"(lanes));
#endif
    return lanes;
}

/* The same address, but the compiler forgets where it came from and what was stored there. It then
 * keeps the address in a register, and reads the values again instead of spilling them. */
static inline void *mari_lanes_hold_address(const void *address)
{
#if MARI_LANE_COUNT >= 8
    __asm__("" : "+r"(address));
#endif
    return (void *)address;
}

/* Each lane takes the word that the low byte of its index names. That is below 16, and eight lanes
 * take it modulo 8. A whole vector of words may be read. */
static inline mari_int_lanes mari_lanes_pick_words(const int32_t *words, const int32_t *indices)
{
#if MARI_LANE_COUNT == 16
    return (mari_int_lanes)_mm512_permutexvar_epi32(_mm512_loadu_si512(indices),
                                                    _mm512_loadu_si512(words));
#elif MARI_LANE_COUNT == 8
    return (mari_int_lanes)_mm256_permutevar8x32_epi32(
        _mm256_loadu_si256((const __m256i *)words), _mm256_loadu_si256((const __m256i *)indices));
#else
    return (mari_int_lanes){words[indices[0] & 0xff], words[indices[1] & 0xff],
                            words[indices[2] & 0xff], words[indices[3] & 0xff]};
#endif
}

/* A quad is four neighbouring lanes: the whole of a narrow vector, or a part of a wide one. */

/* The same four floats in every quad. */
static inline mari_lanes mari_lanes_repeat_quad(const float *values)
{
#if MARI_LANE_COUNT == 16
    return _mm512_broadcast_f32x4(_mm_loadu_ps(values));
#elif MARI_LANE_COUNT == 8
    return _mm256_broadcast_ps((const __m128 *)values);
#else
    return mari_lanes_load(values);
#endif
}

/* Within each quad: lanes i and j of `a`, then lanes k and l of `b`. All four are constants. */
#if MARI_LANE_COUNT == 16
#define MARI_QUAD_SHUFFLE(a, b, i, j, k, l) _mm512_shuffle_ps(a, b, _MM_SHUFFLE(l, k, j, i))
#elif MARI_LANE_COUNT == 8
#define MARI_QUAD_SHUFFLE(a, b, i, j, k, l) _mm256_shuffle_ps(a, b, _MM_SHUFFLE(l, k, j, i))
#elif defined(__x86_64__)
#define MARI_QUAD_SHUFFLE(a, b, i, j, k, l) _mm_shuffle_ps(a, b, _MM_SHUFFLE(l, k, j, i))
#elif defined(__clang__) || __GNUC__ >= 12
#define MARI_QUAD_SHUFFLE(a, b, i, j, k, l) __builtin_shufflevector(a, b, i, j, 4 + (k), 4 + (l))
#else
#define MARI_QUAD_SHUFFLE(a, b, i, j, k, l) ((mari_lanes){(a)[i], (a)[j], (b)[k], (b)[l]})
#endif

/* Transposes each of the 4 x 4 matrices that the quads of four vectors form. */
static inline void mari_lanes_transpose_quads(mari_lanes out[4], mari_lanes a, mari_lanes b,
                                              mari_lanes c, mari_lanes d)
{
    mari_lanes ab_low = MARI_QUAD_SHUFFLE(a, b, 0, 1, 0, 1);
    mari_lanes ab_high = MARI_QUAD_SHUFFLE(a, b, 2, 3, 2, 3);
    mari_lanes cd_low = MARI_QUAD_SHUFFLE(c, d, 0, 1, 0, 1);
    mari_lanes cd_high = MARI_QUAD_SHUFFLE(c, d, 2, 3, 2, 3);
    out[0] = MARI_QUAD_SHUFFLE(ab_low, cd_low, 0, 2, 0, 2);
    out[1] = MARI_QUAD_SHUFFLE(ab_low, cd_low, 1, 3, 1, 3);
    out[2] = MARI_QUAD_SHUFFLE(ab_high, cd_high, 0, 2, 0, 2);
    out[3] = MARI_QUAD_SHUFFLE(ab_high, cd_high, 1, 3, 1, 3);
}

/* Quad n is the four floats at `values + n * stride`, here and in the next function. Only the
 * first `count` quads are touched; the others load as zeros. */
static inline mari_lanes mari_lanes_load_spaced(const float *values, ptrdiff_t stride, int count)
{
    if (count <= 0) return mari_lanes_splat(0.0f);
#if MARI_LANE_COUNT == 16
    __m512 lanes = _mm512_zextps128_ps512(_mm_loadu_ps(values));
    if (count > 1) lanes = _mm512_insertf32x4(lanes, _mm_loadu_ps(values + stride), 1);
    if (count > 2) lanes = _mm512_insertf32x4(lanes, _mm_loadu_ps(values + 2 * stride), 2);
    return count > 3 ? _mm512_insertf32x4(lanes, _mm_loadu_ps(values + 3 * stride), 3) : lanes;
#elif MARI_LANE_COUNT == 8
    __m256 lanes = _mm256_zextps128_ps256(_mm_loadu_ps(values));
    return count > 1 ? _mm256_insertf128_ps(lanes, _mm_loadu_ps(values + stride), 1) : lanes;
#else
    (void)stride;
    return mari_lanes_load(values);
#endif
}

static inline void mari_lanes_store_spaced(float *values, ptrdiff_t stride, mari_lanes lanes,
                                           int count)
{
    if (count <= 0) return;
#if MARI_LANE_COUNT == 16
    _mm_storeu_ps(values, _mm512_castps512_ps128(lanes));
    if (count > 1) _mm_storeu_ps(values + stride, _mm512_extractf32x4_ps(lanes, 1));
    if (count > 2) _mm_storeu_ps(values + 2 * stride, _mm512_extractf32x4_ps(lanes, 2));
    if (count > 3) _mm_storeu_ps(values + 3 * stride, _mm512_extractf32x4_ps(lanes, 3));
#elif MARI_LANE_COUNT == 8
    _mm_storeu_ps(values, _mm256_castps256_ps128(lanes));
    if (count > 1) _mm_storeu_ps(values + stride, _mm256_extractf128_ps(lanes, 1));
#else
    (void)stride;
    mari_lanes_store(values, lanes);
#endif
}

/* Quad n is the four floats at `starts[4 * n] + offset`, here and in the next function. */
static inline mari_lanes mari_lanes_load_quads(const float *const *starts, size_t offset)
{
#if MARI_LANE_COUNT == 8
    return _mm256_loadu2_m128(starts[4] + offset, starts[0] + offset);
#else
    mari_lanes lanes;
    for (size_t first = 0; first < MARI_LANE_COUNT; first += 4) {
        memcpy((float *)&lanes + first, starts[first] + offset, 4 * sizeof(float));
    }
    return lanes;
#endif
}

static inline void mari_lanes_store_quads_at(float *const *starts, size_t offset, mari_lanes lanes)
{
#if MARI_LANE_COUNT == 8
    _mm256_storeu2_m128(starts[4] + offset, starts[0] + offset, lanes);
#else
    for (size_t first = 0; first < MARI_LANE_COUNT; first += 4) {
        memcpy(starts[first] + offset, (const float *)&lanes + first, 4 * sizeof(float));
    }
#endif
}

/* Stores only the first `count` lanes. */
static inline void mari_lanes_store_first(float *values, mari_lanes lanes, int count)
{
#if MARI_LANE_COUNT == 16
    _mm512_mask_storeu_ps(values, (__mmask16)((1u << count) - 1), lanes);
#else
#if MARI_LANE_COUNT == 8
    if (count == 4) {
        _mm_storeu_ps(values, _mm256_castps256_ps128(lanes));
        return;
    }
#endif
    memcpy(values, &lanes, (size_t)count * sizeof(float));
#endif
}

#endif
