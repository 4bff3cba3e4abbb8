#include "rig/weights.h"

#include "math/geometry.h"

bool mari_rig_weigh(mari_rig_influence *influences, const mari_rig_surface *surface,
                    const mari_rig_joints *joints, mari_arena *scratch, mari_error *error)
{
    for (int v = 0; v < surface->vertex_count; v++) {
        float least = INFINITY;
        for (int b = 0; b < MARI_BONE_COUNT; b++) {
            mari_vec3 p = surface->positions[v], from = joints->at[b], to = joints->end[b];
            float d = mari_vec3_distance(p, mari_vec3_lerp(from, to, mari_segment_nearest(from, to, p)));
            if (!joints->has[b] || d >= least) continue;
            least = d;
            influences[v] = (mari_rig_influence){{(uint16_t)b}, {1.0f}};
        }
    }
    return mari_arena_check(scratch, error);
}
