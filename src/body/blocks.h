/* Points of skin packed side by side, for the kernels that pose many at once. A block holds the
 * same number of points at every lane width, and every width gives the same bits. */
#ifndef MARI_BODY_BLOCKS_H
#define MARI_BODY_BLOCKS_H

#include "body/surface.h"
#include "math/simd.h"

enum { MARI_BLOCK_POINTS = 16 };

/* A bit for each point. A table, unlike a shift, lets the compiler test many points at once. */
static const unsigned mari_block_bits[MARI_BLOCK_POINTS] = {
    1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};

typedef struct mari_block_influence {
    float weights[MARI_BLOCK_POINTS];
    mari_bone bone;
} mari_block_influence;

/* Places past `count` repeat the first point. */
typedef struct mari_block {
    float x[MARI_BLOCK_POINTS], y[MARI_BLOCK_POINTS], z[MARI_BLOCK_POINTS]; /* in the T-pose */
    int count, influence_count;
    const mari_block_influence *influences;
} mari_block;

static inline int mari_block_count(int point_count)
{
    return (point_count + MARI_BLOCK_POINTS - 1) / MARI_BLOCK_POINTS;
}

/* Packs points in their order. NULL when the arena refuses. */
mari_block *mari_blocks_pack(const mari_skin_point *points, int count, mari_arena *arena);

typedef struct mari_block_points {
    float x[MARI_BLOCK_POINTS], y[MARI_BLOCK_POINTS], z[MARI_BLOCK_POINTS];
} mari_block_points;

/* Where each point is in a pose. */
typedef void mari_block_poser(mari_block_points *points, const mari_block *block,
                              const mari_skin_pose *skin);
mari_block_poser MARI_KERNEL_LIST(mari_block_pose);

/* Their heights alone. */
typedef void mari_height_finder(float *heights, const mari_block *block,
                                const mari_skin_pose *skin);
mari_height_finder MARI_KERNEL_LIST(mari_block_heights);

typedef struct mari_lowest {
    int point; /* counted from the first block's first; MARI_NONE when none is low enough */
    float y;
} mari_lowest;

/* The first of the lowest points, if it is under the height `below`. Of `skin`, only the rows that
 * give heights are used. */
typedef mari_lowest mari_lowest_finder(const mari_block *blocks, int count,
                                       const mari_skin_pose *skin, float below);
mari_lowest_finder MARI_KERNEL_LIST(mari_blocks_lowest);

enum { MARI_MAP_ROWS = 32, MARI_MAP_COLUMNS = 48 };

/* A map of the directions from a line segment. Its rows run from pole to pole over a capsule of
 * `radius`, and its columns run round it. */
typedef struct mari_projection {
    mari_vec3 start, along, side, front;
    float length, radius;
    float shrink;       /* takes a posed length to the T-pose's */
    float rows_a_metre; /* on that capsule */
} mari_projection;

/* Where a point is on a map, and the map's scale there. */
typedef struct mari_map_place {
    float distance; /* from the segment */
    float row, column, rows_a_metre, columns_a_metre;
} mari_map_place;

typedef struct mari_map_places {
    float distance[MARI_BLOCK_POINTS], row[MARI_BLOCK_POINTS], column[MARI_BLOCK_POINTS];
    float rows_a_metre[MARI_BLOCK_POINTS], columns_a_metre[MARI_BLOCK_POINTS];
} mari_map_places;

mari_map_place mari_project(const mari_projection *projection, mari_vec3 point);

/* Gives every point's distance, and the rest of the place of each that is nearer than `reach` plus
 * its `within`; when that is NULL, of all. Returns whether there is such a point. */
typedef bool mari_block_projector(mari_map_places *places, const mari_block_points *points,
                                  const mari_projection *projection, float reach,
                                  const float *within);
mari_block_projector MARI_KERNEL_LIST(mari_block_project);

/* The kernels of one instruction set. */
typedef struct mari_block_kernels {
    mari_block_poser *pose;
    mari_height_finder *heights;
    mari_lowest_finder *lowest;
    mari_block_projector *project;
} mari_block_kernels;

mari_block_kernels mari_block_kernels_for(mari_simd simd);

/* Metres that are added to a distance, so that it can be divided by. */
#define MARI_LEAST_DISTANCE 1e-9f

/* atan(t) is t * (pi / 4 + MARI_ATAN_BULGE * (1 - t)) to within 0.005, far below a cell. */
#define MARI_ATAN_BULGE 0.273f

#endif
