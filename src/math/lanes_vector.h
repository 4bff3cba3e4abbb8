/* Vectors, rotations and matrices with one in each lane, for `*_kernel.c` files. Each function
 * rounds exactly as its namesake in marionette/math.h does. */
#ifndef MARI_MATH_LANES_VECTOR_H
#define MARI_MATH_LANES_VECTOR_H

#include "math/lanes_store.h"
#include <marionette/math.h>

/* Left to itself, the compiler passes the larger of these through memory. With a sanitizer's
 * checks in every copy, though, a kernel would take minutes to compile. */
#ifdef MARI_SANITIZED
#define MARI_LANES_INLINE static inline
#else
#define MARI_LANES_INLINE static inline __attribute__((always_inline))
#endif

typedef struct mari_lanes3 {
    mari_lanes x, y, z;
} mari_lanes3;

typedef struct mari_lanes4 {
    mari_lanes x, y, z, w;
} mari_lanes4;

/* The rows of a mari_mat34. */
typedef struct mari_lanes34 {
    mari_lanes4 x, y, z;
} mari_lanes34;

MARI_LANES_INLINE mari_lanes3 mari_lanes3_splat(mari_vec3 v)
{
    return (mari_lanes3){mari_lanes_splat(v.x), mari_lanes_splat(v.y), mari_lanes_splat(v.z)};
}

MARI_LANES_INLINE mari_lanes3 mari_lanes3_add(mari_lanes3 a, mari_lanes3 b)
{
    return (mari_lanes3){a.x + b.x, a.y + b.y, a.z + b.z};
}

MARI_LANES_INLINE mari_lanes3 mari_lanes3_sub(mari_lanes3 a, mari_lanes3 b)
{
    return (mari_lanes3){a.x - b.x, a.y - b.y, a.z - b.z};
}

MARI_LANES_INLINE mari_lanes3 mari_lanes3_scale(mari_lanes3 v, mari_lanes factor)
{
    return (mari_lanes3){v.x * factor, v.y * factor, v.z * factor};
}

MARI_LANES_INLINE mari_lanes3 mari_lanes3_add_scaled(mari_lanes3 a, mari_lanes3 b,
                                                     mari_lanes factor)
{
    return mari_lanes3_add(a, mari_lanes3_scale(b, factor));
}

MARI_LANES_INLINE mari_lanes mari_lanes3_dot(mari_lanes3 a, mari_lanes3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

MARI_LANES_INLINE mari_lanes3 mari_lanes3_cross(mari_lanes3 a, mari_lanes3 b)
{
    return (mari_lanes3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

MARI_LANES_INLINE mari_lanes3 mari_lanes3_select(mari_int_lanes mask, mari_lanes3 yes,
                                                 mari_lanes3 no)
{
    return (mari_lanes3){mari_lanes_select(mask, yes.x, no.x), mari_lanes_select(mask, yes.y, no.y),
                         mari_lanes_select(mask, yes.z, no.z)};
}

MARI_LANES_INLINE mari_lanes3 mari_lanes4_xyz(mari_lanes4 v)
{
    return (mari_lanes3){v.x, v.y, v.z};
}

MARI_LANES_INLINE mari_lanes4 mari_lanes4_quat_mul(mari_lanes4 a, mari_lanes4 b)
{
    return (mari_lanes4){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                         a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                         a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                         a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

MARI_LANES_INLINE mari_lanes4 mari_lanes4_splat(const float *four)
{
    return (mari_lanes4){mari_lanes_splat(four[0]), mari_lanes_splat(four[1]),
                         mari_lanes_splat(four[2]), mari_lanes_splat(four[3])};
}

MARI_LANES_INLINE mari_lanes34 mari_lanes34_splat(const mari_mat34 *a)
{
    return (mari_lanes34){mari_lanes4_splat(a->m[0]), mari_lanes4_splat(a->m[1]),
                          mari_lanes4_splat(a->m[2])};
}

MARI_LANES_INLINE mari_lanes3 mari_lanes34_vector(mari_lanes34 a, mari_lanes3 v)
{
    return (mari_lanes3){mari_lanes3_dot(mari_lanes4_xyz(a.x), v),
                         mari_lanes3_dot(mari_lanes4_xyz(a.y), v),
                         mari_lanes3_dot(mari_lanes4_xyz(a.z), v)};
}

MARI_LANES_INLINE mari_lanes3 mari_lanes34_point(mari_lanes34 a, mari_lanes3 p)
{
    return mari_lanes3_add(mari_lanes34_vector(a, p), (mari_lanes3){a.x.w, a.y.w, a.z.w});
}

/* `parent` times the matrix of a transform whose translation it takes to `origin`. */
MARI_LANES_INLINE mari_lanes34 mari_lanes34_child(mari_lanes34 parent, mari_lanes3 origin,
                                                  mari_lanes4 rotation, mari_lanes3 scale)
{
    mari_lanes x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
    mari_lanes3 a = {1.0f - 2.0f * (y * y + z * z), 2.0f * (x * y + z * w), 2.0f * (x * z - y * w)};
    mari_lanes3 b = {2.0f * (x * y - z * w), 1.0f - 2.0f * (x * x + z * z), 2.0f * (y * z + x * w)};
    mari_lanes3 c = {2.0f * (x * z + y * w), 2.0f * (y * z - x * w), 1.0f - 2.0f * (x * x + y * y)};
    a = mari_lanes34_vector(parent, mari_lanes3_scale(a, scale.x));
    b = mari_lanes34_vector(parent, mari_lanes3_scale(b, scale.y));
    c = mari_lanes34_vector(parent, mari_lanes3_scale(c, scale.z));
    return (mari_lanes34){
        {a.x, b.x, c.x, origin.x}, {a.y, b.y, c.y, origin.y}, {a.z, b.z, c.z, origin.z}};
}

MARI_LANES_INLINE mari_lanes4 mari_lanes4_transpose(mari_lanes4 v)
{
    mari_lanes rows[4];
    mari_lanes_transpose_quads(rows, v.x, v.y, v.z, v.w);
    return (mari_lanes4){rows[0], rows[1], rows[2], rows[3]};
}

/* Four floats at `base` plus each of the bytes `offsets[0]`, `offsets[4]` and so on. */
MARI_LANES_INLINE mari_lanes mari_lanes_load_apart(const char *base, const int *offsets)
{
#if MARI_LANE_COUNT == 16
    __m512 v = _mm512_castps128_ps512(_mm_loadu_ps((const float *)(base + offsets[0])));
    v = _mm512_insertf32x4(v, _mm_loadu_ps((const float *)(base + offsets[4])), 1);
    v = _mm512_insertf32x4(v, _mm_loadu_ps((const float *)(base + offsets[8])), 2);
    return _mm512_insertf32x4(v, _mm_loadu_ps((const float *)(base + offsets[12])), 3);
#elif MARI_LANE_COUNT == 8
    return _mm256_loadu2_m128((const float *)(base + offsets[4]),
                              (const float *)(base + offsets[0]));
#else
    return mari_lanes_load((const float *)(base + offsets[0]));
#endif
}

MARI_LANES_INLINE void mari_lanes_store_apart(char *base, const int *offsets, mari_lanes v)
{
#if MARI_LANE_COUNT == 16
    _mm_storeu_ps((float *)(base + offsets[0]), _mm512_castps512_ps128(v));
    _mm_storeu_ps((float *)(base + offsets[4]), _mm512_extractf32x4_ps(v, 1));
    _mm_storeu_ps((float *)(base + offsets[8]), _mm512_extractf32x4_ps(v, 2));
    _mm_storeu_ps((float *)(base + offsets[12]), _mm512_extractf32x4_ps(v, 3));
#elif MARI_LANE_COUNT == 8
    _mm256_storeu2_m128((float *)(base + offsets[4]), (float *)(base + offsets[0]), v);
#else
    mari_lanes_store((float *)(base + offsets[0]), v);
#endif
}

/* Lane `i` takes the four floats that lie `offsets[i]` bytes after `base`. */
MARI_LANES_INLINE mari_lanes4 mari_lanes4_gather(const void *base, const int *offsets)
{
    return mari_lanes4_transpose((mari_lanes4){
        mari_lanes_load_apart(base, offsets), mari_lanes_load_apart(base, offsets + 1),
        mari_lanes_load_apart(base, offsets + 2), mari_lanes_load_apart(base, offsets + 3)});
}

MARI_LANES_INLINE void mari_lanes4_scatter(void *base, const int *offsets, mari_lanes4 v)
{
    v = mari_lanes4_transpose(v);
    mari_lanes_store_apart(base, offsets, v.x);
    mari_lanes_store_apart(base, offsets + 1, v.y);
    mari_lanes_store_apart(base, offsets + 2, v.z);
    mari_lanes_store_apart(base, offsets + 3, v.w);
}

MARI_LANES_INLINE mari_lanes34 mari_lanes34_gather(const mari_mat34 *base, const int *offsets)
{
    return (mari_lanes34){mari_lanes4_gather(base->m[0], offsets),
                          mari_lanes4_gather(base->m[1], offsets),
                          mari_lanes4_gather(base->m[2], offsets)};
}

MARI_LANES_INLINE void mari_lanes34_scatter(mari_mat34 *base, const int *offsets, mari_lanes34 a)
{
    mari_lanes4_scatter(base->m[0], offsets, a.x);
    mari_lanes4_scatter(base->m[1], offsets, a.y);
    mari_lanes4_scatter(base->m[2], offsets, a.z);
}

#endif
