/* An avatar's skin as rigid pieces, one for each main bone, for hair and cloth to rest on.
 *
 * A hull is seen from a line through its middle. A map holds, for every direction from that line,
 * how far away the outermost skin is and which way it faces. The maps are drawn once, from the rest
 * pose, and neighbouring hulls overlap at their joint. Lengths are metres at rest. */
#ifndef MARI_BODY_HULLS_H
#define MARI_BODY_HULLS_H

#include "asset/avatar.h"

enum { MARI_MOST_HULLS = 20, MARI_HULL_ROWS = 21, MARI_HULL_COLUMNS = 24 };

typedef struct mari_hull_node {
    float radius;
    mari_vec3 normal;
} mari_hull_node;

/* In a hull's own space, its line runs from the origin along +Y. */
typedef struct mari_hull {
    mari_bone bone;
    int joint;
    mari_mat34 rest_from_hull;
    float length;
    float reach; /* no skin is further from the line */
    float row_reach[MARI_HULL_ROWS];
    mari_hull_node nodes[MARI_HULL_ROWS][MARI_HULL_COLUMNS];
} mari_hull;

typedef struct mari_hulls {
    int count; /* 0 for an avatar that is not humanoid */
    mari_hull *of;
    float size; /* 1 for a person of ordinary height */
} mari_hulls;

/* `positions` and `parts` are those of mari_avatar_rest_positions and mari_avatar_vertex_parts. */
bool mari_hulls_build(mari_hulls *hulls, const mari_avatar *avatar, const mari_vec3 *positions,
                      const uint8_t *parts, mari_arena *arena);

/* The distance of a point from the skin, which is negative inside, and the way out. Both the point
 * and `out` are in the hull's space. A point that is further away than `within` may give INFINITY,
 * and then no way out. */
float mari_hull_gap(mari_vec3 *out, const mari_hull *hull, mari_vec3 point, float within);

/* How far the skin is from the line, at `along` metres up it and towards the level `way`. */
float mari_hull_radius(const mari_hull *hull, float along, mari_vec3 way);

#endif
