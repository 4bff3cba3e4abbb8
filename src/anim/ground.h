/* The one way to the caller's ground query. */
#ifndef MARI_ANIM_GROUND_H
#define MARI_ANIM_GROUND_H

#include "math/geometry.h"
#include <marionette/ik.h>

/* A physics engine may stop on a ray that is not finite, so none is cast. A hit that is not finite
 * is a miss, and a miss leaves `hit` alone. */
static inline bool mari_ground_cast(mari_ground_hit *hit, const mari_ground_query *ground,
                                    mari_vec3 from, float distance)
{
    mari_ground_hit found = {0.0f, MARI_AXIS_Y};
    if (!ground->cast || !isfinite(from.x + from.y + from.z + distance) ||
        !ground->cast(ground->context, from, distance, &found) || !isfinite(found.height)) {
        return false;
    }
    if (!isfinite(found.normal.x + found.normal.y + found.normal.z)) found.normal = MARI_AXIS_Y;
    *hit = found;
    return true;
}

#endif
