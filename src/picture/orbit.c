#include "picture/orbit.h"

#include "math/elementary.h"
#include "math/geometry.h"
#include "picture/stage.h"

void mari_orbit_turn(mari_orbit *orbit, float across, float down)
{
    static const float radians_a_height = 4.0f;
    orbit->yaw = mari_wrap_angle(orbit->yaw - radians_a_height * across);
    orbit->pitch = mari_clamp(orbit->pitch + radians_a_height * down, -0.6f, 1.1f);
}

void mari_orbit_pan(mari_orbit *orbit, float across, float down)
{
    orbit->pan = mari_vec3_add_scaled(orbit->pan, (mari_vec3){-across, down, 0.0f},
                                      mari_expf(-orbit->nearness));
}

void mari_orbit_zoom(mari_orbit *orbit, float steps)
{
    orbit->nearness = mari_clamp(orbit->nearness + 0.12f * steps, -1.5f, 3.5f);
}

void mari_orbit_apply(mari_framing *framing, const mari_orbit *orbit)
{
    if (orbit->yaw == 0.0f && orbit->pitch == 0.0f && orbit->nearness == 0.0f &&
        mari_vec3_length(orbit->pan) == 0.0f)
        return;
    mari_vec3 back = mari_vec3_sub(framing->eye, framing->target);
    float distance = mari_vec3_length(back);
    float pitch = mari_atan2f(back.y, mari_hypotf(back.x, back.z)) + orbit->pitch;
    framing->yaw += orbit->yaw;
    mari_quat turn = mari_camera_rotation(framing->yaw, pitch);
    float seen_height = 2.0f * distance * mari_tanf(0.5f * framing->fov);
    framing->target =
        mari_vec3_add_scaled(framing->target, mari_quat_rotate(turn, orbit->pan), seen_height);
    framing->eye = mari_vec3_add_scaled(framing->target, mari_quat_rotate(turn, MARI_AXIS_Z),
                                        distance * mari_expf(-orbit->nearness));
}
