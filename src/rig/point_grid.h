/* Finds points by place. */
#ifndef MARI_RIG_POINT_GRID_H
#define MARI_RIG_POINT_GRID_H

#include "base/arena.h"
#include "math/geometry.h"

typedef struct mari_point_grid {
    float cell;
    uint32_t mask;
    int *heads, *next; /* lists that end with MARI_NONE */
} mari_point_grid;

bool mari_point_grid_begin(mari_point_grid *grid, mari_arena *arena, int point_count, float cell);
void mari_point_grid_add(mari_point_grid *grid, int point, mari_vec3 place);

/* The start of the list for one of the 8 cells that together hold all within half a cell of
 * `place`. It may hold far points too. */
int mari_point_grid_first(const mari_point_grid *grid, mari_vec3 place, int corner);

#endif
