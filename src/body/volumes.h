/* The solid body that arms must stay out of. Avatar meshes are open, layered and double-sided, so
 * inside cannot be told from their faces. Instead each part is seen from a line through its middle:
 * a map holds, for every direction from the line, how far away the outermost posed skin is. */
#ifndef MARI_BODY_VOLUMES_H
#define MARI_BODY_VOLUMES_H

#include "body/blocks.h"

typedef enum mari_volume_kind {
    MARI_VOLUME_BELLY,
    MARI_VOLUME_CHEST,
    MARI_VOLUME_HEAD,
    MARI_VOLUME_LEFT_THIGH,
    MARI_VOLUME_RIGHT_THIGH,
    MARI_VOLUME_COUNT
} mari_volume_kind;

/* A map is drawn a tile at a time, when a point first comes near. It has this many each way. */
enum { MARI_MAP_TILES = 8 };

typedef struct mari_volume {
    mari_skin_point ends[2]; /* of its line */
    float radius;            /* a typical one, by which the map's rows are shared out */
    float length;            /* in the T-pose */
    float spacing;           /* of its samples, which lie evenly over its triangles */
    int sample_count, sample_capacity;
    mari_skin_point *samples;
    mari_block *blocks;  /* of samples that lie together */
    mari_block *centres; /* one point for each block */
    float *block_radii;
    /* In no pose is skin further from the line than these: anywhere, and in each tile. */
    float reach, tile_reach[MARI_MAP_TILES * MARI_MAP_TILES];
    float first_row, last_row; /* the skin lies between; a part is open where it joins the next */
    const mari_block_kernels *kernels;
} mari_volume;

/* One volume in one pose. */
typedef struct mari_volume_map {
    const mari_volume *volume;
    const mari_skin_pose *skin;
    mari_projection projection;
    uint64_t drawn;        /* one bit for each tile */
    uint64_t *block_tiles; /* those that each block may mark; set when the first is drawn */
    float (*radii)[MARI_MAP_COLUMNS]; /* 0 where there is no skin */
} mari_volume_map;

typedef struct mari_volumes {
    mari_volume of[MARI_VOLUME_COUNT];
    float *rest_depth; /* for each point of an arm: how deep it already is in the T-pose */
    mari_volume_map (*maps)[MARI_VOLUME_COUNT]; /* for each slot */
} mari_volumes;

typedef struct mari_depth {
    float metres;  /* below 0 outside */
    mari_vec3 out; /* the way out, of unit length */
} mari_depth;

/* With maps for `slot_count` poses at once. */
bool mari_volumes_build(mari_volumes *volumes, const mari_avatar *avatar, const mari_figure *figure,
                        const mari_surface *surface, int slot_count, mari_arena *arena);

/* The functions below are in volume_map.c. */

/* Gives a map a pose, which it borrows. */
void mari_volume_pose(mari_volume_map *map, const mari_skin_pose *skin);

/* Draws all of a map, as the volume's first, and sets the volume's reaches and rows from it. */
void mari_volume_survey(mari_volume *volume, mari_volume_map *map);

/* For many points, metres that each is under the skin, straight out from the line; below 0 outside.
 * A point that is further out than its `within` may be given as nearer than it is, but not within
 * that. It is NaN at a hole in the skin. Beyond an open end of the part, it is minus the distance
 * to that end. Returns one bit for each point that is not surely further out than its `within`. */
unsigned mari_volume_penetrations(float *metres, mari_volume_map *map,
                                  const mari_block_points *points, const float *within);

/* The same for each point of a block in the map's pose, but -INFINITY wherever there is no skin. */
void mari_volume_block_penetrations(float *metres, mari_volume_map *map, const mari_block *block);

/* A point's depth and the way out, from the slope of the skin. */
mari_depth mari_volume_depth(mari_volume_map *map, mari_vec3 point);

#endif
