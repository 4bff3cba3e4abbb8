/* A gaze as angles, as a direction and as a rotation, all in the axes of the head. */
#ifndef MARI_ASSET_GAZE_ANGLES_H
#define MARI_ASSET_GAZE_ANGLES_H

#include "math/elementary.h"
#include "math/geometry.h"
#include <marionette/gaze.h>

static inline mari_gaze_angles mari_gaze_towards(mari_vec3 way)
{
    return (mari_gaze_angles){mari_atan2f(way.x, way.z),
                              mari_atan2f(-way.y, mari_hypotf(way.x, way.z))};
}

static inline mari_quat mari_gaze_rotation(mari_gaze_angles angles)
{
    return mari_quat_mul(mari_quat_from_axis_angle(MARI_AXIS_Y, angles.yaw),
                         mari_quat_from_axis_angle(MARI_AXIS_X, angles.pitch));
}

#endif
