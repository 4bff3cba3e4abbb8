/* The calculus of unit quaternions. */
#include "math/geometry.h"

#include "math/elementary.h"

mari_vec3 mari_quat_log(mari_quat q)
{
    mari_vec3 v = mari_quat_vector(q);
    /* At -1 every axis is as good as another. */
    return mari_vec3_scale(mari_vec3_normalize(v, MARI_AXIS_X),
                           mari_atan2f(mari_vec3_length(v), q.w));
}

mari_quat mari_quat_exp(mari_vec3 v)
{
    return mari_quat_from_rotation_vector(mari_vec3_scale(v, 2.0f));
}

mari_quat mari_quat_power(mari_quat q, float exponent)
{
    return mari_quat_exp(mari_vec3_scale(mari_quat_log(q), exponent));
}

/* The logarithm of the whole way from `a` to `b`, in the frame of `a`. */
static mari_vec3 spun_log(mari_quat a, mari_quat b, int spins)
{
    /* Below this the axis is rounding noise. */
    const float least_half_angle = 1e-6f;
    mari_vec3 v = mari_quat_log(mari_quat_mul(mari_quat_inverse(a), mari_quat_nearest(b, a)));
    float half_angle = mari_vec3_length(v);
    if (half_angle < least_half_angle) return v;
    return mari_vec3_scale(v, 1.0f + (float)spins * MARI_PI / half_angle);
}

mari_quat mari_quat_slerp_spins(mari_quat a, mari_quat b, int spins, float t)
{
    return mari_quat_mul(a, mari_quat_exp(mari_vec3_scale(spun_log(a, b, spins), t)));
}

mari_quat mari_quat_slerp_derivative(mari_quat a, mari_quat b, int spins, float t)
{
    mari_vec3 v = spun_log(a, b, spins);
    return mari_quat_mul(mari_quat_slerp_spins(a, b, spins, t), (mari_quat){v.x, v.y, v.z, 0.0f});
}

/* Choosing the shorter way here would make squad jump where the choice changes. */
static mari_quat along_arc(mari_quat a, mari_quat b, float t)
{
    return mari_quat_mul(a, mari_quat_power(mari_quat_mul(mari_quat_inverse(a), b), t));
}

mari_quat mari_quat_squad(mari_quat a, mari_quat after_a, mari_quat before_b, mari_quat b, float t)
{
    return mari_quat_normalize(
        along_arc(along_arc(a, b, t), along_arc(after_a, before_b, t), 2.0f * t * (1.0f - t)));
}
