/* An avatar's skin as rigid pieces, one for each main bone, for hair and cloth to rest on.
 *
 * A hull is seen from a line through its middle. A map holds, for every direction from that line,
 * how far away the outermost skin is and which way it faces. The maps are drawn once, from the rest
 * pose, and neighbouring hulls overlap at their joint. Lengths are metres at rest. */
#ifndef MARI_BODY_HULLS_H
#define MARI_BODY_HULLS_H

#include "asset/avatar.h"
#include "math/geometry.h"

enum { MARI_MOST_HULLS = 20, MARI_HULL_ROWS = 21, MARI_HULL_COLUMNS = 24, MARI_HULL_CUBES = 24 };

typedef struct mari_hull_node {
    float radius;
    mari_vec3 normal;
} mari_hull_node;

/* The gap at the middle of a cube, in units, and its slope in 127ths. All zeros until it is used.
 */
typedef struct mari_hull_cube {
    int8_t gap, slope[3];
} mari_hull_cube;

/* In a hull's own space, its line runs from the origin along +Y. */
typedef struct mari_hull {
    mari_bone bone;
    int joint;
    mari_mat34 rest_from_hull;
    float length;
    float reach; /* no skin is further from the line */
    float row_reach[MARI_HULL_ROWS];
    mari_hull_node nodes[MARI_HULL_ROWS][MARI_HULL_COLUMNS];

    /* A grid round the hull, for guesses. It reaches `margin` past the skin. */
    mari_vec3 corner, side, cubes_a_metre;
    float margin, unit;
    mari_hull_cube *cubes;
} mari_hull;

typedef struct mari_hulls {
    int count; /* 0 for an avatar that is not humanoid */
    mari_hull *of;
    float size; /* 1 for a person of ordinary height */
} mari_hulls;

/* `positions` and `parts` are those of mari_avatar_rest_positions and mari_avatar_vertex_parts. */
bool mari_hulls_build(mari_hulls *hulls, const mari_avatar *avatar, const mari_vec3 *positions,
                      const uint8_t *parts, mari_arena *arena);

/* The bone must have one. */
static inline const mari_hull *mari_hull_of(const mari_hulls *hulls, mari_bone bone)
{
    const mari_hull *hull = hulls->of;
    while (hull->bone != bone) hull++;
    return hull;
}

/* The distance of a point from the skin, which is negative inside, and the way out. Both the point
 * and `out` are in the hull's space. A point that is further away than `within` may give INFINITY,
 * and then no way out. */
float mari_hull_gap(mari_vec3 *out, const mari_hull *hull, mari_vec3 point, float within);

void mari_hull_fill_cube(const mari_hull *hull, int x, int y, int z);

/* The same gap to within a few millimetres, at a tenth of the cost; far from the skin it is too
 * small. It fills the grid as it goes, so threads cannot share a hull. The result does not depend
 * on earlier calls. */
static inline __attribute__((always_inline)) float mari_hull_guess_gap(const mari_hull *hull,
                                                                       mari_vec3 point)
{
    mari_vec3 at = mari_vec3_mul(mari_vec3_sub(point, hull->corner), hull->cubes_a_metre);
    if (!(mari_min(mari_min(at.x, at.y), at.z) >= 0.0f &&
          mari_max(mari_max(at.x, at.y), at.z) < MARI_HULL_CUBES && at.x + at.y + at.z >= 0.0f)) {
        const float half = 0.5f * MARI_HULL_CUBES;
        return hull->margin + mari_max(mari_max((fabsf(at.x - half) - half) * hull->side.x,
                                                (fabsf(at.y - half) - half) * hull->side.y),
                                       (fabsf(at.z - half) - half) * hull->side.z);
    }
    int x = (int)at.x, y = (int)at.y, z = (int)at.z;
    const mari_hull_cube *cube = &hull->cubes[(y * MARI_HULL_CUBES + z) * MARI_HULL_CUBES + x];
    if (!(cube->slope[0] | cube->slope[1] | cube->slope[2])) mari_hull_fill_cube(hull, x, y, z);
    mari_vec3 off = {at.x - (float)x - 0.5f, at.y - (float)y - 0.5f, at.z - (float)z - 0.5f};
    mari_vec3 slope = {cube->slope[0], cube->slope[1], cube->slope[2]};
    return hull->unit * (float)cube->gap +
           mari_vec3_dot(slope, mari_vec3_mul(off, hull->side)) * (1.0f / 127.0f);
}

/* How far the skin is from the line, at `along` metres up it and towards the level `way`. */
float mari_hull_radius(const mari_hull *hull, float along, mari_vec3 way);

#endif
