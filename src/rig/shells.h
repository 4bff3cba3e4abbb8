/* A surface as a graph. Vertices at one place are one point, so that whatever is worked out for
 * points is equal across seams. A shell is a set of points that edges join. */
#ifndef MARI_RIG_SHELLS_H
#define MARI_RIG_SHELLS_H

#include "base/arena.h"
#include "math/geometry.h"
#include "rig/point_grid.h"

typedef struct mari_shell_edge {
    int a, b;
    float conductance; /* its triangle's share of the cotangent weight; always positive */
} mari_shell_edge;

typedef struct mari_shells {
    mari_vec3 low, high;
    float height;
    int *point_of_vertex;

    int point_count;
    mari_vec3 *points;
    mari_vec3 *normals; /* shorter than 1 where the faces disagree; zero on two-sided cloth */
    float *areas;       /* positive */
    int *shell_of_point;
    int shell_count;

    int edge_count; /* three for each triangle, in its order */
    mari_shell_edge *edges;
    mari_point_grid grid;
} mari_shells;

/* False when the arena refuses. */
bool mari_shells_build(mari_shells *shells, mari_arena *arena, const mari_vec3 *positions,
                       int vertex_count, const uint32_t *indices, int index_count);

/* The point at `place`, give or take rounding, or MARI_NONE. */
int mari_shells_point_at(const mari_shells *shells, mari_vec3 place);

/* Numbers from 0 the pieces that the chosen points fall into, and returns how many there are.
 * Other points get MARI_NONE. `chosen` may be NULL for all. */
int mari_shells_pieces(int *piece_of_point, const mari_shells *shells, const bool *chosen);

/* Whether the edge crosses the plane at `x`, and where. */
bool mari_shells_crossing(mari_vec3 *place, const mari_shells *shells, int edge, float x);

#endif
