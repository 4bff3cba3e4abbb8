/* The solid body that arms must stay out of. Avatar meshes are open, layered and double-sided, so
 * inside cannot be told from their faces. Instead each part is seen from a line through its middle:
 * a map holds, for every direction from the line, how far away the outermost posed skin is. */
#ifndef MARI_BODY_VOLUMES_H
#define MARI_BODY_VOLUMES_H

#include "body/surface.h"

typedef enum mari_volume_kind {
    MARI_VOLUME_BELLY,
    MARI_VOLUME_CHEST,
    MARI_VOLUME_HEAD,
    MARI_VOLUME_LEFT_THIGH,
    MARI_VOLUME_RIGHT_THIGH,
    MARI_VOLUME_COUNT
} mari_volume_kind;

enum { MARI_MAP_ROWS = 32, MARI_MAP_COLUMNS = 48 };

typedef struct mari_volume {
    mari_skin_point ends[2]; /* of its line */
    float radius;            /* a typical one, by which the map's rows are shared out */
    float length, reach;     /* in the T-pose; no skin is further from the line than `reach` */
    int sample_count, sample_capacity;
    mari_skin_point *samples; /* evenly over its triangles */
} mari_volume;

/* One volume in one pose. */
typedef struct mari_volume_map {
    const mari_volume *volume;
    const mari_skin_pose *skin;
    float spacing;
    mari_vec3 start, along, side, front;
    float length, shrink, rows_a_metre; /* `shrink` takes a posed length to the T-pose's */
    /* The skin lies between these. A part is open where it joins the next. */
    float first_row, last_row;
    bool drawn; /* the map is drawn when a point first comes near */
    float radii[MARI_MAP_ROWS][MARI_MAP_COLUMNS]; /* 0 where there is no skin */
} mari_volume_map;

typedef struct mari_volumes {
    mari_volume of[MARI_VOLUME_COUNT];
    float spacing;     /* of the samples */
    float *rest_depth; /* for each point of the surface: how deep it already is in the T-pose */
    int slot_count;
    mari_volume_map (*maps)[MARI_VOLUME_COUNT];
} mari_volumes;

typedef struct mari_depth {
    float metres;  /* below 0 outside */
    mari_vec3 out; /* the way out, of unit length */
} mari_depth;

/* With maps for `slot_count` poses at once. */
bool mari_volumes_build(mari_volumes *volumes, const mari_avatar *avatar, const mari_figure *figure,
                        const mari_surface *surface, int slot_count, mari_arena *arena);

/* Gives a slot's maps a pose, which they borrow. */
void mari_volumes_pose(mari_volumes *volumes, int slot, const mari_skin_pose *skin);

/* Metres that a point is under the skin, straight out from the line; below 0 outside. It may be
 * -INFINITY for a point that is further out than `within`, and is NaN at a hole in the skin. Beyond
 * an open end of the part, it is minus the distance to that end. */
float mari_volume_penetration(mari_volume_map *map, mari_vec3 point, float within);

/* A point's depth and the way out, from the slope of the skin. Call mari_volume_penetration for the
 * point first, as that draws the map. */
mari_depth mari_volume_depth(const mari_volume_map *map, mari_vec3 point);

#endif
