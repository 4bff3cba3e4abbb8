/* Drawing a volume's map for one pose, and reading depths from it. */
#include "body/volumes.h"

#include <string.h>

enum {
    tile_rows = MARI_MAP_ROWS / MARI_MAP_TILES,
    tile_columns = MARI_MAP_COLUMNS / MARI_MAP_TILES
};

/* Posed skin may bulge this far past its reach in the T-pose, and move by this many cells. */
static const float bulge = 1.25f, drift = 2.0f;

/* A sample covers this many spacings each way on a map, so that neighbours overlap, but at most
 * this many rows. */
static const float splat_radius = 0.8f, max_splat_rows = 3.0f;

/* A block that spans more than this many radians each way may lie all round the line. */
static const float widest_block_angle = 0.9f;

/* A place on a map is a hole when cells with skin have less than this share of its weight. */
static const float min_cover = 0.25f;

void mari_volume_pose(mari_volume_map *map, const mari_skin_pose *skin)
{
    const mari_volume *volume = map->volume;
    map->skin = skin;
    if (!volume->sample_count) return;
    map->drawn = 0;
    mari_projection *p = &map->projection;
    p->start = mari_skin_point_at(&volume->ends[0], skin);
    mari_vec3 line = mari_vec3_sub(mari_skin_point_at(&volume->ends[1], skin), p->start);
    p->length = mari_max(mari_vec3_length(line), MARI_LEAST_DISTANCE);
    p->radius = volume->radius;
    p->shrink = volume->length / p->length;
    p->rows_a_metre = MARI_MAP_ROWS / (MARI_PI * volume->radius + volume->length);
    p->along = mari_vec3_normalize(line, MARI_AXIS_Y);
    mari_vec3 side = mari_mat34_column(skin->of[volume->ends[0].bones[0]], 0);
    p->side =
        mari_vec3_normalize(mari_vec3_reject(side, p->along), mari_vec3_perpendicular(p->along));
    p->front = mari_vec3_cross(p->side, p->along);
}

/* These two keep a place that is not a number on the map. */
static inline float on_rows(float row)
{
    return mari_clamp(row, 0.0f, MARI_MAP_ROWS - 1.0f);
}

static inline float on_columns(float column)
{
    return mari_clamp(column, 0.0f, MARI_MAP_COLUMNS);
}

/* The tiles that hold any cell within so many rows and columns of a place. */
static uint64_t tiles_around(float row, float column, float rows, float columns)
{
    static const uint64_t one_in_each_row = 0x0101010101010101u;
    unsigned top = (unsigned)on_rows(row - rows) / tile_rows,
             bottom = (unsigned)on_rows(row + rows) / tile_rows;
    float middle = on_columns(column) + MARI_MAP_COLUMNS;
    columns = mari_clamp(columns, 0.0f, 0.5f * MARI_MAP_COLUMNS);
    unsigned left = (unsigned)(middle - columns) / tile_columns,
             right = (unsigned)(middle + columns) / tile_columns;
    unsigned across = ((2u << (right - left)) - 1u) << left % MARI_MAP_TILES;
    across = (across | across >> MARI_MAP_TILES) & 0xffu;
    return (one_in_each_row >> (MARI_MAP_TILES - 1 - (bottom - top)) * MARI_MAP_TILES
                                   << top * MARI_MAP_TILES) *
           across;
}

static void project_block(mari_map_places *places, const mari_volume_map *map,
                          const mari_block *block)
{
    mari_block_points points;
    map->volume->kernels->pose(&points, block, map->skin);
    map->volume->kernels->project(places, &points, &map->projection, 0.0f, NULL);
}

/* A tile counts as drawn when the cells that border it are too. */
static void find_block_tiles(mari_volume_map *map)
{
    const mari_volume *volume = map->volume;
    int count = mari_block_count(volume->sample_count);
    mari_map_places places;
    for (int block = 0; block < count; block++) {
        int i = block % MARI_BLOCK_POINTS;
        if (i == 0) {
            project_block(&places, map, &volume->centres[block / MARI_BLOCK_POINTS]);
        }
        float radius = volume->block_radii[block] + splat_radius * volume->spacing;
        float columns = radius * places.columns_a_metre[i];
        float rows = radius * map->projection.rows_a_metre *
                     mari_max(volume->radius / places.distance[i], 1.0f);
        if (columns > widest_block_angle * MARI_MAP_COLUMNS / (2.0f * MARI_PI))
            columns = MARI_MAP_COLUMNS;
        map->block_tiles[block] =
            tiles_around(places.row[i], places.column[i], rows + 0.5f, columns + 0.5f);
    }
}

static inline void mark(float *cell, float distance)
{
    *cell = mari_max(*cell, distance);
}

/* Takes off one turn, if there is one. */
static inline int wrap_column(int column)
{
    return column < MARI_MAP_COLUMNS ? column : column - MARI_MAP_COLUMNS;
}

/* Each sample marks the cells whose centres it covers, and at least its own. */
static void draw_block(mari_volume_map *map, const mari_block *block)
{
    mari_map_places places;
    project_block(&places, map, block);
    float half = splat_radius * map->volume->spacing;
    int tops[MARI_BLOCK_POINTS], bottoms[MARI_BLOCK_POINTS], lefts[MARI_BLOCK_POINTS],
        spans[MARI_BLOCK_POINTS], middles[MARI_BLOCK_POINTS], rights[MARI_BLOCK_POINTS];
    for (int i = 0; i < MARI_BLOCK_POINTS; i++) {
        float rows = mari_clamp(half * places.rows_a_metre[i] - 0.5f, 0.0f, max_splat_rows);
        float columns =
            mari_clamp(half * places.columns_a_metre[i] - 0.5f, 0.0f, 0.5f * MARI_MAP_COLUMNS);
        float middle = on_columns(places.column[i]) + MARI_MAP_COLUMNS;
        tops[i] = (int)on_rows(places.row[i] - rows);
        bottoms[i] = (int)on_rows(places.row[i] + rows);
        int left = (int)(middle - columns);
        spans[i] = (int)(middle + columns) - left;
        lefts[i] = wrap_column(wrap_column(left));
        middles[i] = wrap_column(lefts[i] + (spans[i] >> 1));
        rights[i] = wrap_column(lefts[i] + spans[i]);
    }
    for (int i = 0; i < block->count; i++) {
        int left = lefts[i], middle = middles[i], right = rights[i];
        float distance = places.distance[i], *top = map->radii[tops[i]],
              *bottom = map->radii[bottoms[i]];
        if (bottoms[i] - tops[i] < 2 && spans[i] < 3) { /* the usual size, with no loop */
            float marks[6] = {top[left],    top[middle],    top[right],
                              bottom[left], bottom[middle], bottom[right]};
            top[left] = mari_max(marks[0], distance);
            top[middle] = mari_max(marks[1], distance);
            top[right] = mari_max(marks[2], distance);
            bottom[left] = mari_max(marks[3], distance);
            bottom[middle] = mari_max(marks[4], distance);
            bottom[right] = mari_max(marks[5], distance);
            continue;
        }
        for (int row = tops[i]; row <= bottoms[i]; row++) {
            for (int step = 0; step <= spans[i]; step++)
                mark(&map->radii[row][wrap_column(left + step)], distance);
        }
    }
}

static void draw_tiles(mari_volume_map *map, uint64_t tiles)
{
    if (!map->drawn) {
        memset(map->radii, 0, MARI_MAP_ROWS * sizeof *map->radii);
        find_block_tiles(map);
    }
    for (int block = 0; block < mari_block_count(map->volume->sample_count); block++) {
        if (!(map->block_tiles[block] & tiles)) continue;
        map->block_tiles[block] = 0;
        draw_block(map, &map->volume->blocks[block]);
    }
    map->drawn |= tiles;
}

void mari_volume_survey(mari_volume *volume, mari_volume_map *map)
{
    draw_tiles(map, UINT64_MAX);
    volume->first_row = MARI_MAP_ROWS;
    for (int cell = 0; cell < MARI_MAP_ROWS * MARI_MAP_COLUMNS; cell++) {
        int row = cell / MARI_MAP_COLUMNS, column = cell % MARI_MAP_COLUMNS;
        float reach = bulge * map->radii[row][column];
        if (reach == 0.0f) continue;
        volume->reach = mari_max(volume->reach, reach);
        volume->first_row = mari_min(volume->first_row, (float)row - drift);
        volume->last_row = (float)row + 1.0f + drift;
        uint64_t tiles = tiles_around((float)row + 0.5f, (float)column + 0.5f, drift, drift);
        for (int tile = 0; tiles; tile++, tiles >>= 1) {
            if (tiles & 1) mark(&volume->tile_reach[tile], reach);
        }
    }
    for (int tile = 0; tile < MARI_COUNT_OF(volume->tile_reach); tile++) {
        if (volume->tile_reach[tile] == 0.0f) volume->tile_reach[tile] = volume->reach;
    }
}

static inline unsigned tile_at(float row, float column)
{
    return (unsigned)on_rows(row) / tile_rows * MARI_MAP_TILES +
           (unsigned)on_columns(column) / tile_columns % MARI_MAP_TILES;
}

/* The four cells around a place on a map, and where it lies among them. */
typedef struct cells {
    float radii[4];
    float down, round;
    float radius; /* between those that hold skin; 0 when too few do */
} cells;

/* These two give a place in the cells' centres. The column is one turn on, to keep it above 0. */
static inline float row_of_cells(float row)
{
    return mari_clamp(row - 0.5f, 0.0f, MARI_MAP_ROWS - 1.001f);
}

static inline float column_of_cells(float column)
{
    return on_columns(column) + (MARI_MAP_COLUMNS - 0.5f);
}

/* Makes sure of a cell, and of those below it and to its right. */
static inline void draw_cells(mari_volume_map *map, unsigned row, unsigned column)
{
    uint64_t tile = (uint64_t)1 << (row / tile_rows * MARI_MAP_TILES + column / tile_columns);
    if (!(map->drawn & tile)) draw_tiles(map, tile);
}

static inline float radius_among(const cells *c)
{
    float sum = 0.0f, cover = 0.0f;
#pragma GCC unroll 4
    for (unsigned k = 0; k < 4; k++) {
        float weight = (k / 2 ? c->down : 1.0f - c->down) * (k % 2 ? c->round : 1.0f - c->round);
        sum += weight * c->radii[k];
        cover += weight * (float)(c->radii[k] > 0.0f);
    }
    return sum / mari_max(cover, min_cover) * (float)(cover >= min_cover);
}

static inline cells cells_around(mari_volume_map *map, float row, float column)
{
    row = row_of_cells(row);
    column = column_of_cells(column);
    unsigned top = (unsigned)row, left = (unsigned)column;
    cells c = {.down = row - (float)top, .round = column - (float)left};
    draw_cells(map, top, left % MARI_MAP_COLUMNS);
#pragma GCC unroll 4
    for (unsigned k = 0; k < 4; k++)
        c.radii[k] = map->radii[top + k / 2][(left + k % 2) % MARI_MAP_COLUMNS];
    c.radius = radius_among(&c);
    return c;
}

static inline float penetration_at(mari_volume_map *map, const mari_map_places *places, int i,
                                   float within)
{
    const mari_volume *volume = map->volume;
    float row = places->row[i], column = places->column[i];
    float bound = volume->tile_reach[tile_at(row, column)] - places->distance[i];
    if (bound < -within) return bound;
    float past_rim =
        mari_max(volume->first_row - row, row - volume->last_row) / places->rows_a_metre[i];
    if (past_rim > mari_max(within, 0.0f)) return -past_rim;
    float radius = cells_around(map, row, column).radius;
    if (radius > 0.0f) return radius - places->distance[i];
    return past_rim > 0.0f ? -past_rim : NAN;
}

unsigned mari_volume_penetrations(float *metres, mari_volume_map *map,
                                  const mari_block_points *points, const float *within)
{
    const mari_volume *volume = map->volume;
    if (!volume->sample_count) {
        for (int i = 0; i < MARI_BLOCK_POINTS; i++) metres[i] = -INFINITY;
        return 0;
    }
    mari_map_places places;
    bool any_near =
        volume->kernels->project(&places, points, &map->projection, volume->reach, within);
    float bounds[MARI_BLOCK_POINTS];
    for (int i = 0; i < MARI_BLOCK_POINTS; i++) bounds[i] = volume->reach - places.distance[i];
    memcpy(metres, bounds, sizeof bounds);
    if (!any_near) return 0;
    unsigned near = 0;
    for (int i = 0; i < MARI_BLOCK_POINTS; i++)
        near |= places.distance[i] < volume->reach + within[i] ? mari_block_bits[i] : 0u;
    for (unsigned left = near; left; left &= left - 1) {
        int i = __builtin_ctz(left);
        metres[i] = penetration_at(map, &places, i, within[i]);
        near ^= metres[i] < -within[i] ? mari_block_bits[i] : 0u;
    }
    return near;
}

void mari_volume_block_penetrations(float *metres, mari_volume_map *map, const mari_block *block)
{
    mari_map_places places;
    project_block(&places, map, block);
    /* This is cells_around, in loops that the compiler can run many points at a time. */
    int tops[MARI_BLOCK_POINTS], lefts[MARI_BLOCK_POINTS];
    float downs[MARI_BLOCK_POINTS], rounds[MARI_BLOCK_POINTS],
        radii[4][MARI_BLOCK_POINTS] = {{0.0f}};
    for (int i = 0; i < MARI_BLOCK_POINTS; i++) {
        float row = row_of_cells(places.row[i]), column = column_of_cells(places.column[i]);
        tops[i] = (int)row;
        lefts[i] = (int)column;
        downs[i] = row - (float)tops[i];
        rounds[i] = column - (float)lefts[i];
    }
    for (int i = 0; i < block->count; i++) {
        unsigned left = (unsigned)lefts[i] % MARI_MAP_COLUMNS,
                 right = left + 1 < MARI_MAP_COLUMNS ? left + 1 : 0;
        draw_cells(map, (unsigned)tops[i], left);
        const float *top = map->radii[tops[i]], *bottom = map->radii[tops[i] + 1];
        radii[0][i] = top[left];
        radii[1][i] = top[right];
        radii[2][i] = bottom[left];
        radii[3][i] = bottom[right];
    }
    float depths[MARI_BLOCK_POINTS];
    for (int i = 0; i < MARI_BLOCK_POINTS; i++) {
        cells c = {{radii[0][i], radii[1][i], radii[2][i], radii[3][i]}, downs[i], rounds[i], 0.0f};
        float radius = radius_among(&c);
        depths[i] = (radius > 0.0f ? radius : -INFINITY) - places.distance[i];
    }
    memcpy(metres, depths, sizeof depths);
}

mari_depth mari_volume_depth(mari_volume_map *map, mari_vec3 point)
{
    /* A steeper slope is the edge of something that sticks out, and no guide to the way out. */
    static const float steepest = 0.8f;
    const mari_projection *p = &map->projection;
    mari_map_place place = mari_project(p, point);
    cells c = cells_around(map, place.row, place.column);
    if (c.radius == 0.0f) return (mari_depth){-INFINITY, MARI_AXIS_Y};
    float *radii = c.radii;
    for (int k = 0; k < 4; k++) radii[k] = radii[k] > 0.0f ? radii[k] : c.radius;
    float row_slope =
        mari_lerp(radii[2] - radii[0], radii[3] - radii[1], c.round) * place.rows_a_metre;
    float column_slope =
        mari_lerp(radii[1] - radii[0], radii[3] - radii[2], c.down) * place.columns_a_metre;

    mari_vec3 way = mari_vec3_sub(point, p->start);
    float on_line = mari_clamp(mari_vec3_dot(way, p->along), 0.0f, p->length);
    mari_vec3 flat = mari_vec3_normalize(mari_vec3_reject(way, p->along), p->front);
    mari_vec3 radial = mari_vec3_normalize(mari_vec3_add_scaled(way, p->along, -on_line), flat);
    mari_vec3 around = mari_vec3_cross(flat, p->along);
    /* Deep down, the skin's slope says little. */
    float nearness = mari_min(place.distance / c.radius, 1.0f);
    nearness *= nearness;
    mari_vec3 out = mari_vec3_add_scaled(radial, around,
                                         -nearness * mari_clamp(column_slope, -steepest, steepest));
    out = mari_vec3_add_scaled(out, mari_vec3_cross(around, radial),
                               -nearness * mari_clamp(row_slope, -steepest, steepest));
    float shortening = 1.0f / mari_max(mari_vec3_length(out), 1e-6f);
    return (mari_depth){(c.radius - place.distance) * shortening, mari_vec3_scale(out, shortening)};
}
