/* Modelling a skinned mesh from a few kinds of shape. Shapes are described on the left, in model
 * space, and name their joints by role. Running out of memory shows in the arena, at the end. */
#ifndef MARI_SAMPLE_CLAY_H
#define MARI_SAMPLE_CLAY_H

#include "sample/rig.h"

enum { MARI_CLAY_INFLUENCES = 4 };

typedef struct mari_clay_vertex {
    mari_vec3 position, normal;
    int material;
    int joints[MARI_CLAY_INFLUENCES];
    float weights[MARI_CLAY_INFLUENCES];
} mari_clay_vertex;

typedef struct mari_clay {
    mari_arena *arena;
    const mari_rig *rig;
    int side; /* MARI_RIGHT mirrors what is added */
    int vertex_count, vertex_capacity;
    mari_clay_vertex *vertices;
    int index_count, index_capacity;
    int *indices;
} mari_clay;

/* Adds a vertex that follows one role. */
void mari_clay_point(mari_clay *clay, int material, mari_vec3 position, int role);

/* Hands a share of the last vertex over to another role. */
void mari_clay_share(mari_clay *clay, int role, float share);

/* Hands the vertices from `first` on over to a role, gradually between two depths along Z. */
void mari_clay_share_forward(mari_clay *clay, int first, int role, float from, float to);

/* Makes a surface of the last `rows` times `columns` vertices. It faces a viewer who sees columns
 * run to the right and rows upwards. In a closed one each row is a ring, or else a single point. */
void mari_clay_stitch(mari_clay *clay, int rows, int columns, bool closed);

/* An elliptical cross-section. Radii of 0 close the shape. */
typedef struct mari_ring {
    mari_vec3 centre;
    float width, depth; /* radii: along the shape's `across`, and at right angles to that */
    int role;           /* the skin passes from one ring's to the next's */
} mari_ring;

enum { MARI_SWEEP_MAX_RINGS = 12 };

/* A surface through rings: a tube that follows their centres or, given an axis, a lathed shape. */
typedef struct mari_sweep {
    int material;
    int sides;
    int steps; /* from each ring to the next; above 1 they follow a spline */
    mari_vec3 across;
    mari_vec3 axis;                        /* the way the rings advance, or zero for a tube */
    mari_ring rings[MARI_SWEEP_MAX_RINGS]; /* up to the first whose centre is zero */
} mari_sweep;

void mari_clay_sweep(mari_clay *clay, const mari_sweep *sweep);

typedef struct mari_ellipsoid {
    int material;
    int sides;
    mari_vec3 centre, radii;
    int role;
} mari_ellipsoid;

void mari_clay_ellipsoid(mari_clay *clay, const mari_ellipsoid *ellipsoid);

/* Fills a mesh's vertices, triangles and parts, with one bind a joint and no UVs. The result, in
 * the clay's arena, tells which of the clay's vertices each of the mesh's is; NULL on failure. */
const int *mari_clay_to_mesh(mari_mesh *mesh, mari_arena *arena, const mari_clay *clay,
                             int material_count);

#endif
