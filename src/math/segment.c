#include "math/geometry.h"

float mari_segment_nearest(mari_vec3 a, mari_vec3 b, mari_vec3 point)
{
    mari_vec3 along = mari_vec3_sub(b, a);
    float reach = mari_vec3_dot(mari_vec3_sub(point, a), along);
    return mari_clamp(reach / mari_max(mari_vec3_dot(along, along), 1e-30f), 0.0f, 1.0f);
}

mari_vec2 mari_segments_nearest(mari_vec3 a, mari_vec3 b, mari_vec3 c, mari_vec3 d)
{
    mari_vec3 first = mari_vec3_sub(b, a), second = mari_vec3_sub(d, c);
    mari_vec3 across = mari_vec3_cross(first, second);
    float across_sq = mari_vec3_dot(across, across), along = 0.5f;
    if (across_sq > 1e-8f * mari_vec3_dot(first, first) * mari_vec3_dot(second, second)) {
        along = mari_vec3_dot(mari_vec3_cross(mari_vec3_sub(c, a), second), across) / across_sq;
    }
    mari_vec3 guess = mari_vec3_lerp(a, b, mari_clamp(along, 0.0f, 1.0f));
    float y = mari_segment_nearest(c, d, guess);
    return (mari_vec2){mari_segment_nearest(a, b, mari_vec3_lerp(c, d, y)), y};
}
