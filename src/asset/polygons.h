/* From a mesh as modelling programs keep it, to one that can be drawn. They keep polygons over
 * shared points, with weights and blend shapes on the points, and normals and UVs on the corners.
 */
#ifndef MARI_ASSET_POLYGONS_H
#define MARI_ASSET_POLYGONS_H

#include "asset/avatar.h"

typedef struct mari_point_weight {
    int point, bind;
    float weight;
} mari_point_weight;

typedef struct mari_point_shape {
    const char *name; /* not empty; it is copied */
    float default_weight;
    int count;
    const int *points;                /* in any order */
    const mari_vec3 *position_deltas; /* one for each of `points` */
    const mari_vec3 *normal_deltas;   /* may be NULL */
} mari_point_shape;

/* The reader has checked that every index is valid and every number finite. */
typedef struct mari_polygons {
    int point_count;
    const mari_vec3 *points;

    int polygon_count;
    const int *sizes;     /* they add up to `corner_count`; those below 3 are left out */
    const int *materials; /* the avatar's, one a polygon */
    bool clockwise;

    int corner_count;
    const int *corners; /* the point of each */
    /* One for each corner, or NULL. Normals that are missing or zero are computed. */
    const mari_vec3 *normals;
    const mari_vec2 *uvs[2];
    const mari_vec4 *colors;

    int weight_count;
    const mari_point_weight *weights; /* in any order, and of any sum */
    int spare_bind;                   /* which a point without weight follows */

    int shape_count;
    const mari_point_shape *shapes;
} mari_polygons;

/* Fills a mesh whose name, joint and skin are set, from the avatar's arena. Its vertices are added
 * to `avatar->vertex_count`, which the limit applies to. Without a triangle it gets no vertex, and
 * the caller leaves it out. */
bool mari_mesh_from_polygons(mari_mesh *mesh, mari_avatar *avatar, const mari_polygons *polygons,
                             const mari_load_options *options, mari_error *error);

#endif
