#include "math/geometry.h"

#include "math/elementary.h"
#include "math/slerp.h"

mari_vec3 mari_vec3_perpendicular(mari_vec3 unit)
{
    mari_vec3 other = fabsf(unit.x) < 0.7f ? MARI_AXIS_X : MARI_AXIS_Y;
    return mari_vec3_normalize(mari_vec3_cross(unit, other), MARI_AXIS_Z);
}

float mari_vec3_angle(mari_vec3 a, mari_vec3 b)
{
    return mari_atan2f(mari_vec3_length(mari_vec3_cross(a, b)), mari_vec3_dot(a, b));
}

mari_quat mari_quat_from_axis_angle(mari_vec3 unit_axis, float angle)
{
    mari_vec3 v = mari_vec3_scale(unit_axis, mari_sinf(0.5f * angle));
    return (mari_quat){v.x, v.y, v.z, mari_cosf(0.5f * angle)};
}

mari_quat mari_quat_between(mari_vec3 unit_from, mari_vec3 unit_to)
{
    /* Through the half-way vector, which stays accurate where 1 + cosine would cancel. */
    mari_vec3 half = mari_vec3_add(unit_from, unit_to);
    float length_sq = mari_vec3_dot(half, half);
    if (length_sq < 1e-11f) {
        mari_vec3 axis = mari_vec3_perpendicular(unit_from);
        return (mari_quat){axis.x, axis.y, axis.z, 0.0f};
    }
    mari_vec3 axis = mari_vec3_cross(unit_from, half);
    return mari_quat_normalize((mari_quat){axis.x, axis.y, axis.z, 0.5f * length_sq});
}

float mari_quat_angle_between(mari_quat a, mari_quat b)
{
    mari_quat turn = mari_quat_mul(mari_quat_inverse(a), b);
    return 2.0f * mari_atan2f(mari_vec3_length(mari_quat_vector(turn)), fabsf(turn.w));
}

mari_quat mari_quat_nlerp(mari_quat a, mari_quat b, float t)
{
    b = mari_quat_nearest(b, a);
    return mari_quat_normalize((mari_quat){mari_lerp(a.x, b.x, t), mari_lerp(a.y, b.y, t),
                                           mari_lerp(a.z, b.z, t), mari_lerp(a.w, b.w, t)});
}

mari_quat mari_quat_slerp(mari_quat a, mari_quat b, float t)
{
    return mari_quat_slerp_inline(a, b, t);
}

/* Below this an angle equals its sine to the precision of a float. */
static const float tiny_angle = 1e-4f;

mari_quat mari_quat_from_rotation_vector(mari_vec3 vector)
{
    float angle = mari_vec3_length(vector);
    mari_vec3 v =
        mari_vec3_scale(vector, angle < tiny_angle ? 0.5f : mari_sinf(0.5f * angle) / angle);
    return (mari_quat){v.x, v.y, v.z, mari_cosf(0.5f * angle)};
}

mari_vec3 mari_quat_to_rotation_vector(mari_quat q)
{
    q = mari_quat_nearest(q, mari_quat_identity());
    float sine = mari_vec3_length(mari_quat_vector(q));
    float factor = sine < tiny_angle ? 2.0f : 2.0f * mari_atan2f(sine, q.w) / sine;
    return mari_vec3_scale(mari_quat_vector(q), factor);
}

mari_quat mari_quat_from_axes(mari_vec3 x, mari_vec3 y, mari_vec3 z)
{
    /* Each row is the quaternion times four times one of its own parts; the largest is safest. */
    mari_quat q;
    if (x.x + y.y + z.z > 0.0f) {
        q = (mari_quat){y.z - z.y, z.x - x.z, x.y - y.x, 1.0f + x.x + y.y + z.z};
    } else if (x.x >= y.y && x.x >= z.z) {
        q = (mari_quat){1.0f + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y};
    } else if (y.y >= z.z) {
        q = (mari_quat){x.y + y.x, 1.0f - x.x + y.y - z.z, y.z + z.y, z.x - x.z};
    } else {
        q = (mari_quat){z.x + x.z, y.z + z.y, 1.0f - x.x - y.y + z.z, x.y - y.x};
    }
    return mari_quat_normalize(q);
}

mari_quat mari_quat_twist(mari_quat rotation, mari_vec3 unit_axis)
{
    mari_vec3 v = mari_vec3_scale(unit_axis, mari_vec3_dot(mari_quat_vector(rotation), unit_axis));
    return mari_quat_normalize((mari_quat){v.x, v.y, v.z, rotation.w});
}

float mari_quat_twist_angle(mari_quat rotation, mari_vec3 unit_axis)
{
    rotation = mari_quat_nearest(rotation, mari_quat_identity());
    return 2.0f *
           mari_atan2f(mari_vec3_dot(mari_quat_vector(rotation), unit_axis), fabsf(rotation.w));
}
