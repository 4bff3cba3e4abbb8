/* The maths that the library uses inside, on top of the public marionette/math.h. */
#ifndef MARI_MATH_GEOMETRY_H
#define MARI_MATH_GEOMETRY_H

#include <marionette/math.h>

#define MARI_RADIANS_PER_DEGREE (MARI_PI / 180.0f)
#define MARI_VEC3_ZERO ((mari_vec3){0.0f, 0.0f, 0.0f})
#define MARI_AXIS_X ((mari_vec3){1.0f, 0.0f, 0.0f})
#define MARI_AXIS_Y ((mari_vec3){0.0f, 1.0f, 0.0f})
#define MARI_AXIS_Z ((mari_vec3){0.0f, 0.0f, 1.0f})

/* Unlike fminf and fmaxf these compile to one instruction; they give `b` when either is NaN. */
static inline float mari_min(float a, float b)
{
    return a < b ? a : b;
}

static inline float mari_max(float a, float b)
{
    return a > b ? a : b;
}

/* NaN gives `low`. */
static inline float mari_clamp(float value, float low, float high)
{
    return mari_min(mari_max(value, low), high);
}

/* A caller's time step. One that is negative or not finite counts as no time. */
static inline float mari_time_step(float seconds)
{
    return seconds > 0.0f && seconds < INFINITY ? seconds : 0.0f;
}

static inline int mari_min_int(int a, int b)
{
    return a < b ? a : b;
}

static inline int mari_max_int(int a, int b)
{
    return a > b ? a : b;
}

static inline int mari_clamp_int(int value, int low, int high)
{
    return mari_min_int(mari_max_int(value, low), high);
}

/* From 0 to `period` - 1, also for a negative value. */
static inline int mari_wrap_int(int value, int period)
{
    return (value % period + period) % period;
}

/* From -pi to pi. */
static inline float mari_wrap_angle(float angle)
{
    return remainderf(angle, 2.0f * MARI_PI);
}

static inline float mari_lerp(float a, float b, float t)
{
    return a + (b - a) * t;
}

/* 0 at `from` and 1 at `to`, with level ends. `to` may be the smaller. */
static inline float mari_smoothstep(float from, float to, float value)
{
    float t = mari_clamp((value - from) / (to - from), 0.0f, 1.0f);
    return t * t * (3.0f - 2.0f * t);
}

static inline mari_vec3 mari_vec3_negate(mari_vec3 v)
{
    return (mari_vec3){-v.x, -v.y, -v.z};
}

/* From left to right: through the plane X = 0. */
static inline mari_vec3 mari_vec3_mirror(mari_vec3 v)
{
    return (mari_vec3){-v.x, v.y, v.z};
}

static inline mari_quat mari_quat_mirror(mari_quat q)
{
    return (mari_quat){q.x, -q.y, -q.z, q.w};
}

static inline mari_vec3 mari_vec3_mul(mari_vec3 a, mari_vec3 b)
{
    return (mari_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline mari_vec3 mari_vec3_min(mari_vec3 a, mari_vec3 b)
{
    return (mari_vec3){mari_min(a.x, b.x), mari_min(a.y, b.y), mari_min(a.z, b.z)};
}

static inline mari_vec3 mari_vec3_max(mari_vec3 a, mari_vec3 b)
{
    return (mari_vec3){mari_max(a.x, b.x), mari_max(a.y, b.y), mari_max(a.z, b.z)};
}

static inline bool mari_vec3_equal(mari_vec3 a, mari_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* `axis` is 0 for X, 1 for Y and 2 for Z. */
static inline float mari_vec3_part(mari_vec3 v, int axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

/* Empty while `low` is above `high`. */
typedef struct mari_box {
    mari_vec3 low, high;
} mari_box;

#define MARI_BOX_EMPTY                                                                             \
    ((mari_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline void mari_box_grow(mari_box *box, mari_vec3 point)
{
    *box = (mari_box){mari_vec3_min(box->low, point), mari_vec3_max(box->high, point)};
}

static inline mari_box mari_box_around(const mari_vec3 *points, int count)
{
    mari_box box = MARI_BOX_EMPTY;
    for (int i = 0; i < count; i++) mari_box_grow(&box, points[i]);
    return box;
}

static inline mari_vec3 mari_box_size(mari_box box)
{
    return mari_vec3_sub(box.high, box.low);
}

static inline mari_vec3 mari_box_centre(mari_box box)
{
    return mari_vec3_lerp(box.low, box.high, 0.5f);
}

static inline bool mari_vec3_is_finite(mari_vec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

/* Finite, and near enough that products of its square are too: FLT_MAX is no target. */
static inline bool mari_vec3_is_in_reach(mari_vec3 v)
{
    return mari_vec3_dot(v, v) < 1e18f;
}

static inline mari_vec4 mari_vec4_make(mari_vec3 xyz, float w)
{
    return (mari_vec4){xyz.x, xyz.y, xyz.z, w};
}

static inline mari_vec3 mari_vec4_xyz(mari_vec4 v)
{
    return (mari_vec3){v.x, v.y, v.z};
}

/* Shortened, if need be, to a length of `most`. */
static inline mari_vec3 mari_vec3_limit(mari_vec3 v, float most)
{
    float length_sq = mari_vec3_dot(v, v);
    return length_sq > most * most ? mari_vec3_scale(v, most / sqrtf(length_sq)) : v;
}

/* The part of `v` at right angles to the axis. */
static inline mari_vec3 mari_vec3_reject(mari_vec3 v, mari_vec3 unit_axis)
{
    return mari_vec3_add_scaled(v, unit_axis, -mari_vec3_dot(v, unit_axis));
}

/* Some unit vector at right angles to `unit`. */
mari_vec3 mari_vec3_perpendicular(mari_vec3 unit);

/* 0 to pi, for vectors of any length. */
float mari_vec3_angle(mari_vec3 a, mari_vec3 b);

/* How far from `a` to `b`, 0 to 1, the segment comes nearest to `point`. */
float mari_segment_nearest(mari_vec3 a, mari_vec3 b, mari_vec3 point);

/* The same for the nearest points of two segments: `x` from `a` to `b`, `y` from `c` to `d`. */
mari_vec2 mari_segments_nearest(mari_vec3 a, mari_vec3 b, mari_vec3 c, mari_vec3 d);

static inline mari_vec3 mari_quat_vector(mari_quat q)
{
    return (mari_vec3){q.x, q.y, q.z};
}

/* `q` or its negation, the same rotation, whichever is nearer to `reference`. */
static inline mari_quat mari_quat_nearest(mari_quat q, mari_quat reference)
{
    return mari_quat_dot(q, reference) < 0.0f ? (mari_quat){-q.x, -q.y, -q.z, -q.w} : q;
}

/* `turn`, followed by the shortest rotation that takes its turned `unit_axis` to `unit_goal`. */
static inline mari_quat mari_quat_aim(mari_quat turn, mari_vec3 unit_axis, mari_vec3 unit_goal)
{
    return mari_quat_mul(mari_quat_between(mari_quat_rotate(turn, unit_axis), unit_goal), turn);
}

/* A rotation vector is the axis times the angle. The way back gives an angle of at most pi. */
mari_quat mari_quat_from_rotation_vector(mari_vec3 vector);
mari_vec3 mari_quat_to_rotation_vector(mari_quat q);

/* The rotation that takes +X, +Y and +Z to a right-handed set of unit axes. */
mari_quat mari_quat_from_axes(mari_vec3 x, mari_vec3 y, mari_vec3 z);

/* The twist in `rotation = swing * twist`. */
mari_quat mari_quat_twist(mari_quat rotation, mari_vec3 unit_axis);

/* Its signed angle, -pi to pi. */
float mari_quat_twist_angle(mari_quat rotation, mari_vec3 unit_axis);

/* Exact when `parent` has a uniform scale. */
mari_transform mari_transform_mul(mari_transform parent, mari_transform child);

/* Exact for a uniform scale, which must not be zero. */
mari_transform mari_transform_inverse(mari_transform t);

static inline mari_vec3 mari_transform_point(mari_transform t, mari_vec3 point)
{
    return mari_vec3_add(t.translation,
                         mari_quat_rotate(t.rotation, mari_vec3_mul(t.scale, point)));
}

/* A turn about +Y, and then the level part of `shift`. */
static inline mari_transform mari_floor_move(float heading, mari_vec3 shift)
{
    return (mari_transform){{shift.x, 0.0f, shift.z},
                            mari_quat_from_axis_angle(MARI_AXIS_Y, heading),
                            {1.0f, 1.0f, 1.0f}};
}

bool mari_transform_is_finite(mari_transform t);

static inline mari_vec3 mari_mat34_column(mari_mat34 a, int column)
{
    return (mari_vec3){a.m[0][column], a.m[1][column], a.m[2][column]};
}

/* By the transpose: the way back through a rotation, or the way of a normal when `a` is the
 * inverse of what moves its surface. */
static inline mari_vec3 mari_mat34_vector_transposed(mari_mat34 a, mari_vec3 v)
{
    return (mari_vec3){mari_vec3_dot(mari_mat34_column(a, 0), v),
                       mari_vec3_dot(mari_mat34_column(a, 1), v),
                       mari_vec3_dot(mari_mat34_column(a, 2), v)};
}

/* A normal under a matrix that may shear or mirror. It is not made of unit length. */
static inline mari_vec3 mari_mat34_normal(mari_mat34 a, mari_vec3 normal)
{
    return mari_mat34_vector_transposed(mari_mat34_inverse(a), normal);
}

float mari_mat34_determinant(mari_mat34 a);

/* Entry by entry, which shrinks what lies between two very different rotations. */
static inline mari_mat34 mari_mat34_lerp(mari_mat34 a, mari_mat34 b, float t)
{
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            a.m[row][column] = mari_lerp(a.m[row][column], b.m[row][column], t);
        }
    }
    return a;
}

#endif
