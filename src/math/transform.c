#include "math/geometry.h"

mari_transform mari_transform_lerp(mari_transform a, mari_transform b, float t)
{
    return (mari_transform){mari_vec3_lerp(a.translation, b.translation, t),
                            mari_quat_slerp(a.rotation, b.rotation, t),
                            mari_vec3_lerp(a.scale, b.scale, t)};
}

mari_transform mari_transform_mul(mari_transform parent, mari_transform child)
{
    return (mari_transform){mari_transform_point(parent, child.translation),
                            mari_quat_mul(parent.rotation, child.rotation),
                            mari_vec3_mul(parent.scale, child.scale)};
}

mari_transform mari_transform_inverse(mari_transform t)
{
    mari_quat rotation = mari_quat_inverse(t.rotation);
    mari_vec3 scale = {1.0f / t.scale.x, 1.0f / t.scale.y, 1.0f / t.scale.z};
    mari_vec3 back = mari_quat_rotate(rotation, mari_vec3_negate(t.translation));
    return (mari_transform){mari_vec3_mul(scale, back), rotation, scale};
}

bool mari_transform_is_finite(mari_transform t)
{
    return mari_vec3_is_finite(t.translation) && mari_vec3_is_finite(t.scale) &&
           isfinite(mari_quat_dot(t.rotation, t.rotation));
}

float mari_mat34_determinant(mari_mat34 a)
{
    return mari_vec3_dot(mari_mat34_column(a, 0),
                         mari_vec3_cross(mari_mat34_column(a, 1), mari_mat34_column(a, 2)));
}

mari_transform mari_transform_from_mat34(mari_mat34 matrix)
{
    mari_vec3 x = mari_mat34_column(matrix, 0), y = mari_mat34_column(matrix, 1),
              z = mari_mat34_column(matrix, 2);
    mari_vec3 scale = {mari_vec3_length(x), mari_vec3_length(y), mari_vec3_length(z)};
    if (mari_mat34_determinant(matrix) < 0.0f) {
        scale.x = -scale.x;
        x = mari_vec3_negate(x);
    }
    /* An axis scaled to nothing takes its direction from the other two. */
    x = mari_vec3_normalize(x, MARI_VEC3_ZERO);
    if (mari_vec3_equal(x, MARI_VEC3_ZERO))
        x = mari_vec3_normalize(mari_vec3_cross(y, z), MARI_AXIS_X);
    y = mari_vec3_normalize(mari_vec3_reject(y, x), MARI_VEC3_ZERO);
    if (mari_vec3_equal(y, MARI_VEC3_ZERO))
        y = mari_vec3_normalize(mari_vec3_cross(z, x), mari_vec3_perpendicular(x));
    return (mari_transform){mari_mat34_translation(matrix),
                            mari_quat_from_axes(x, y, mari_vec3_cross(x, y)), scale};
}

mari_mat34 mari_mat34_inverse(mari_mat34 matrix)
{
    float factor = 1.0f / mari_mat34_determinant(matrix);
    if (!isfinite(factor)) return mari_mat34_identity();
    mari_mat34 inverse;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        mari_vec3 row = mari_vec3_scale(mari_vec3_cross(mari_mat34_column(matrix, (i + 1) % 3),
                                                        mari_mat34_column(matrix, (i + 2) % 3)),
                                        factor);
        inverse.m[i][0] = row.x;
        inverse.m[i][1] = row.y;
        inverse.m[i][2] = row.z;
        inverse.m[i][3] = -mari_vec3_dot(row, mari_mat34_translation(matrix));
    }
    return inverse;
}
