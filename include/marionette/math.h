/* Vectors, rotations and transforms. A product `a * b` applies `b` first. */
#ifndef MARIONETTE_MATH_H
#define MARIONETTE_MATH_H

#include <marionette/base.h>
#include <math.h>

MARI_BEGIN_C

#define MARI_PI 3.14159265358979323846f

typedef struct mari_vec2 {
    float x, y;
} mari_vec2;

typedef struct mari_vec3 {
    float x, y, z;
} mari_vec3;

typedef struct mari_vec4 {
    float x, y, z, w;
} mari_vec4;

typedef struct mari_quat {
    float x, y, z, w;
} mari_quat;

/* A transform scales first, then rotates, and then translates. */
typedef struct mari_transform {
    mari_vec3 translation;
    mari_quat rotation;
    mari_vec3 scale;
} mari_transform;

/* The top three rows of an affine matrix, as m[row][column]. Column 3 is the translation. */
typedef struct mari_mat34 {
    float m[3][4];
} mari_mat34;

static inline mari_vec3 mari_vec3_make(float x, float y, float z)
{
    mari_vec3 v = {x, y, z};
    return v;
}

static inline mari_vec3 mari_vec3_add(mari_vec3 a, mari_vec3 b)
{
    return mari_vec3_make(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline mari_vec3 mari_vec3_sub(mari_vec3 a, mari_vec3 b)
{
    return mari_vec3_make(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline mari_vec3 mari_vec3_scale(mari_vec3 v, float factor)
{
    return mari_vec3_make(v.x * factor, v.y * factor, v.z * factor);
}

/* Returns a + b * factor. */
static inline mari_vec3 mari_vec3_add_scaled(mari_vec3 a, mari_vec3 b, float factor)
{
    return mari_vec3_add(a, mari_vec3_scale(b, factor));
}

static inline float mari_vec3_dot(mari_vec3 a, mari_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline mari_vec3 mari_vec3_cross(mari_vec3 a, mari_vec3 b)
{
    return mari_vec3_make(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline float mari_vec3_length(mari_vec3 v)
{
    return sqrtf(mari_vec3_dot(v, v));
}

static inline float mari_vec3_distance(mari_vec3 a, mari_vec3 b)
{
    return mari_vec3_length(mari_vec3_sub(a, b));
}

static inline mari_vec3 mari_vec3_lerp(mari_vec3 a, mari_vec3 b, float t)
{
    return mari_vec3_add_scaled(a, mari_vec3_sub(b, a), t);
}

/* Returns `fallback` if the vector is too short to have a direction. */
static inline mari_vec3 mari_vec3_normalize(mari_vec3 v, mari_vec3 fallback)
{
    float length_sq = mari_vec3_dot(v, v);
    return length_sq > 1e-24f ? mari_vec3_scale(v, 1.0f / sqrtf(length_sq)) : fallback;
}

static inline mari_quat mari_quat_make(float x, float y, float z, float w)
{
    mari_quat q = {x, y, z, w};
    return q;
}

static inline mari_quat mari_quat_identity(void)
{
    return mari_quat_make(0.0f, 0.0f, 0.0f, 1.0f);
}

/* `q` must have unit length. */
static inline mari_quat mari_quat_inverse(mari_quat q)
{
    return mari_quat_make(-q.x, -q.y, -q.z, q.w);
}

static inline float mari_quat_dot(mari_quat a, mari_quat b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline mari_quat mari_quat_mul(mari_quat a, mari_quat b)
{
    return mari_quat_make(a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                          a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                          a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                          a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);
}

/* Returns the identity if the quaternion is too short to normalise. */
static inline mari_quat mari_quat_normalize(mari_quat q)
{
    float length_sq = mari_quat_dot(q, q);
    if (!(length_sq > 1e-24f)) return mari_quat_identity();
    float factor = 1.0f / sqrtf(length_sq);
    return mari_quat_make(q.x * factor, q.y * factor, q.z * factor, q.w * factor);
}

static inline mari_vec3 mari_quat_rotate(mari_quat q, mari_vec3 v)
{
    mari_vec3 axis = mari_vec3_make(q.x, q.y, q.z);
    mari_vec3 twice = mari_vec3_scale(mari_vec3_cross(axis, v), 2.0f);
    return mari_vec3_add(mari_vec3_add_scaled(v, twice, q.w), mari_vec3_cross(axis, twice));
}

MARI_API mari_quat mari_quat_from_axis_angle(mari_vec3 unit_axis, float angle);

/* Returns the shortest rotation from one unit vector to another. Opposite vectors give a half
 * turn. */
MARI_API mari_quat mari_quat_between(mari_vec3 unit_from, mari_vec3 unit_to);

/* Returns the angle of the shortest rotation from `a` to `b`, from 0 to pi. */
MARI_API float mari_quat_angle_between(mari_quat a, mari_quat b);

/* These interpolate along the shorter arc. Only slerp has a constant angular speed. */
MARI_API mari_quat mari_quat_nlerp(mari_quat a, mari_quat b, float t);
MARI_API mari_quat mari_quat_slerp(mari_quat a, mari_quat b, float t);

/* Like slerp, but adds `spins` whole turns about the same axis; -1 takes the longer arc. Equal
 * rotations have no axis between them, so they do not spin. */
MARI_API mari_quat mari_quat_slerp_spins(mari_quat a, mari_quat b, int spins, float t);

/* Returns the derivative of mari_quat_slerp_spins with respect to `t`. The angular velocity is the
 * vector part of 2 * derivative * inverse(value). */
MARI_API mari_quat mari_quat_slerp_derivative(mari_quat a, mari_quat b, int spins, float t);

/* The logarithm of a unit quaternion is its axis times half its angle, and has a length from 0 to
 * pi. Unlike slerp, these three functions and squad treat q and -q as rotations in opposite
 * directions. */
MARI_API mari_vec3 mari_quat_log(mari_quat q);
MARI_API mari_quat mari_quat_exp(mari_vec3 v);
MARI_API mari_quat mari_quat_power(mari_quat q, float exponent);

/* Evaluates Shoemake's spherical cubic from `a` to `b`, with two inner control points. A spline
 * curve (curve.h) computes those points for you. */
MARI_API mari_quat mari_quat_squad(mari_quat a, mari_quat after_a, mari_quat before_b, mari_quat b,
                                   float t);

static inline mari_transform mari_transform_identity(void)
{
    mari_transform t = {{0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f, 1.0f}, {1.0f, 1.0f, 1.0f}};
    return t;
}

/* Interpolates the translation and the scale linearly, and the rotation with slerp. */
MARI_API mari_transform mari_transform_lerp(mari_transform a, mari_transform b, float t);

/* Decomposes a matrix, and drops any shear. A mirroring matrix gives a negative X scale. */
MARI_API mari_transform mari_transform_from_mat34(mari_mat34 matrix);

static inline mari_mat34 mari_mat34_identity(void)
{
    mari_mat34 a = {{{1.0f, 0.0f, 0.0f, 0.0f}, {0.0f, 1.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 1.0f, 0.0f}}};
    return a;
}

static inline mari_mat34 mari_mat34_from_transform(mari_transform t)
{
    float x = t.rotation.x, y = t.rotation.y, z = t.rotation.z, w = t.rotation.w;
    mari_vec3 s = t.scale;
    mari_mat34 a = {{{(1.0f - 2.0f * (y * y + z * z)) * s.x, 2.0f * (x * y - z * w) * s.y,
                      2.0f * (x * z + y * w) * s.z, t.translation.x},
                     {2.0f * (x * y + z * w) * s.x, (1.0f - 2.0f * (x * x + z * z)) * s.y,
                      2.0f * (y * z - x * w) * s.z, t.translation.y},
                     {2.0f * (x * z - y * w) * s.x, 2.0f * (y * z + x * w) * s.y,
                      (1.0f - 2.0f * (x * x + y * y)) * s.z, t.translation.z}}};
    return a;
}

static inline mari_mat34 mari_mat34_mul(mari_mat34 a, mari_mat34 b)
{
    mari_mat34 c;
#if defined(__GNUC__) /* gives the same bits as the loops below, and is twice as fast */
    typedef float row4 __attribute__((vector_size(16), aligned(4), may_alias));
    const row4 *b_rows = (const row4 *)b.m;
#pragma GCC unroll 3
    for (int row = 0; row < 3; row++) {
        const row4 shift = {-0.0f, -0.0f, -0.0f, a.m[row][3]};
        *(row4 *)c.m[row] =
            a.m[row][0] * b_rows[0] + a.m[row][1] * b_rows[1] + a.m[row][2] * b_rows[2] + shift;
    }
#else
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            c.m[row][column] = a.m[row][0] * b.m[0][column] + a.m[row][1] * b.m[1][column] +
                               a.m[row][2] * b.m[2][column];
        }
        c.m[row][3] += a.m[row][3];
    }
#endif
    return c;
}

static inline mari_vec3 mari_mat34_translation(mari_mat34 a)
{
    return mari_vec3_make(a.m[0][3], a.m[1][3], a.m[2][3]);
}

/* Transforms a direction, and ignores the translation. */
static inline mari_vec3 mari_mat34_vector(mari_mat34 a, mari_vec3 v)
{
    return mari_vec3_make(a.m[0][0] * v.x + a.m[0][1] * v.y + a.m[0][2] * v.z,
                          a.m[1][0] * v.x + a.m[1][1] * v.y + a.m[1][2] * v.z,
                          a.m[2][0] * v.x + a.m[2][1] * v.y + a.m[2][2] * v.z);
}

static inline mari_vec3 mari_mat34_point(mari_mat34 a, mari_vec3 p)
{
    return mari_vec3_add(mari_mat34_vector(a, p), mari_mat34_translation(a));
}

/* Returns the inverse, or the identity if the matrix is singular. */
MARI_API mari_mat34 mari_mat34_inverse(mari_mat34 matrix);

MARI_END_C

#endif
