#include "body/volumes.h"

#include "body/parts.h"
#include "math/statistics.h"
#include <string.h>

/* Metres between samples on a person of ordinary size: about one cell of a map. */
static const float sample_spacing = 0.013f;

/* Posed skin may bulge this far past its reach in the T-pose. */
static const float bulge = 1.25f;

/* A triangle is cut this many times finer than the spacing, so that no cube of the grid is missed.
 */
static const float oversampling = 1.3f;

/* A volume's box holds the samples between these percentiles on each axis. */
static const float low_percentile = 0.04f, high_percentile = 0.96f;

/* A volume's radius is at least this share of the leg, and half of its line at least this share of
 * its radius, so that both can be divided by. */
static const float min_radius_in_legs = 1e-3f, min_half_line_in_radii = 0.05f;

/* A sample covers this many spacings each way on a map, so that neighbours overlap, but at most
 * this many rows. */
static const float splat_radius = 0.8f, max_splat_rows = 3.0f;

/* A place on a map is a hole when cells with skin have less than this share of its weight. */
static const float min_cover = 0.25f;

static int volume_of(int part)
{
    switch (part) {
    case MARI_BONE_HIPS:
    case MARI_BONE_SPINE: return MARI_VOLUME_BELLY;
    case MARI_BONE_CHEST:
    case MARI_BONE_UPPER_CHEST:
    case MARI_BONE_NECK:
    case MARI_BONE_LEFT_SHOULDER:
    case MARI_BONE_RIGHT_SHOULDER: return MARI_VOLUME_CHEST;
    case MARI_BONE_HEAD:
    case MARI_BONE_JAW:
    case MARI_BONE_LEFT_EYE:
    case MARI_BONE_RIGHT_EYE: return MARI_VOLUME_HEAD;
    case MARI_BONE_LEFT_UPPER_LEG: return MARI_VOLUME_LEFT_THIGH;
    case MARI_BONE_RIGHT_UPPER_LEG: return MARI_VOLUME_RIGHT_THIGH;
    default: return MARI_NONE;
    }
}

/* Keeps one sample in each cube of a grid. */
typedef struct sampler {
    mari_volumes *volumes;
    const mari_surface *surface;
    mari_arena *arena;
    uint64_t *keys; /* an open hash table, in which 0 is free */
    int count;
} sampler;

enum { table_bits = 17, most_samples = 1 << (table_bits - 1), most_cuts = 64 };

static bool claim_cube(sampler *s, int kind, mari_vec3 at)
{
    uint64_t key = mari_grid_key(kind + 1, at, s->volumes->spacing);
    size_t place = (size_t)(key * 0x9e3779b97f4a7c15u >> (64 - table_bits));
    while (s->keys[place] && s->keys[place] != key) place = (place + 1) % (1u << table_bits);
    if (s->keys[place] || s->count == most_samples) return false;
    s->keys[place] = key;
    s->count++;
    return true;
}

static void add_sample(sampler *s, int kind, const mari_skin_point *const *corners,
                       const float *shares)
{
    mari_vec3 at = MARI_VEC3_ZERO;
    for (int k = 0; k < 3; k++) at = mari_vec3_add_scaled(at, corners[k]->t_at, shares[k]);
    if (kind == MARI_NONE || !claim_cube(s, kind, at)) return;
    mari_volume *volume = &s->volumes->of[kind];
    mari_skin_point *samples = mari_arena_grow(s->arena, volume->samples, volume->sample_count,
                                               &volume->sample_capacity, sizeof *samples);
    if (!samples) return;
    volume->samples = samples;
    samples[volume->sample_count++] = mari_skin_point_mix(corners, shares, 3);
}

/* Each sample goes to the volume of its nearest corner. */
static void sample_triangle(sampler *s, const uint32_t *indices, int first_vertex)
{
    const mari_skin_point *corners[3];
    int kinds[3];
    for (int k = 0; k < 3; k++) {
        int vertex = first_vertex + (int)indices[k], part = s->surface->parts[vertex];
        if (part == MARI_PART_LOOSE || mari_bone_lower_arm_side((mari_bone)part) != MARI_NONE)
            return;
        corners[k] = &s->surface->vertices[vertex];
        kinds[k] = volume_of(part);
    }
    if (kinds[0] == MARI_NONE && kinds[1] == MARI_NONE && kinds[2] == MARI_NONE) return;
    float longest = 0.0f;
    for (int k = 0; k < 3; k++)
        longest =
            mari_max(longest, mari_vec3_distance(corners[k]->t_at, corners[(k + 1) % 3]->t_at));
    int cuts = (int)mari_min(oversampling * longest / s->volumes->spacing + 1.0f, most_cuts);
    for (int i = 0; i <= cuts; i++) {
        for (int j = 0; i + j <= cuts; j++) {
            int k = cuts - i - j, nearest = i >= j && i >= k ? 0 : j >= k ? 1 : 2;
            float shares[3] = {(float)i / (float)cuts, (float)j / (float)cuts,
                               (float)k / (float)cuts};
            add_sample(s, kinds[nearest], corners, shares);
        }
    }
}

/* The box around a volume's samples, less the outermost: ears, a tail, a backpack's straps. */
static void find_bounds(mari_vec3 *bounds, const mari_volume *volume, float *values)
{
    float found[2][3];
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < volume->sample_count; i++) {
            mari_vec3 at = volume->samples[i].t_at;
            values[i] = axis == 0 ? at.x : axis == 1 ? at.y : at.z;
        }
        found[0][axis] = mari_percentile(values, volume->sample_count, low_percentile);
        found[1][axis] = values[(int)(high_percentile * (float)(volume->sample_count - 1))];
    }
    for (int end = 0; end < 2; end++)
        bounds[end] = (mari_vec3){found[end][0], found[end][1], found[end][2]};
}

static mari_bone highest_of(const mari_figure *figure, mari_bone bone)
{
    return mari_figure_has(figure, bone) ? bone
                                         : (mari_bone)mari_humanoid_parent(&figure->map, bone);
}

/* The line runs upright through the box. It stops short of an end that the skin closes over. */
static void place_line(mari_volume *volume, mari_volume_kind kind, const mari_figure *figure,
                       float *values)
{
    static const struct {
        mari_bone bones[2];
        float insets[2]; /* in radii */
    } lines[MARI_VOLUME_COUNT] = {
        {{MARI_BONE_HIPS, MARI_BONE_SPINE}, {0.3f, 0.0f}},
        {{MARI_BONE_CHEST, MARI_BONE_UPPER_CHEST}, {0.0f, 0.6f}},
        {{MARI_BONE_HEAD, MARI_BONE_HEAD}, {0.9f, 0.9f}},
        {{MARI_BONE_LEFT_UPPER_LEG, MARI_BONE_LEFT_UPPER_LEG}, {0.0f, 0.0f}},
        {{MARI_BONE_RIGHT_UPPER_LEG, MARI_BONE_RIGHT_UPPER_LEG}, {0.0f, 0.0f}},
    };
    mari_vec3 bounds[2];
    find_bounds(bounds, volume, values);
    mari_vec3 middle = mari_vec3_lerp(bounds[0], bounds[1], 0.5f),
              half = mari_vec3_sub(bounds[1], middle);
    volume->radius = mari_max(0.5f * (half.x + half.z), min_radius_in_legs * figure->leg_length);
    for (int end = 0; end < 2; end++) {
        mari_vec3 at = middle;
        at.y += (end ? 1.0f : -1.0f) * mari_max(half.y - lines[kind].insets[end] * volume->radius,
                                                min_half_line_in_radii * volume->radius);
        volume->ends[end] = mari_rigid_point(highest_of(figure, lines[kind].bones[end]), at);
    }
    mari_vec3 a = volume->ends[0].t_at, b = volume->ends[1].t_at;
    volume->length = b.y - a.y;
    for (int i = 0; i < volume->sample_count; i++) {
        mari_vec3 at = volume->samples[i].t_at;
        volume->reach =
            mari_max(volume->reach,
                     mari_vec3_distance(at, mari_vec3_lerp(a, b, mari_segment_nearest(a, b, at))));
    }
}

/* An arm that is inside the body in the T-pose was modelled so. That depth is not a fault. */
static void find_rest_depths(mari_volumes *volumes, const mari_figure *figure,
                             const mari_surface *surface)
{
    mari_figure_pose pose = mari_figure_t_pose(figure);
    mari_skin_pose skin;
    mari_skin_pose_make(&skin, figure, &pose);
    mari_volumes_pose(volumes, 0, &skin);
    for (const mari_patch *patch = surface->patches;
         patch < surface->patches + surface->patch_count; patch++) {
        if (mari_bone_lower_arm_side(patch->bone) == MARI_NONE) continue;
        for (int i = patch->first_point; i < patch->first_point + patch->point_count; i++) {
            for (int kind = 0; kind < MARI_VOLUME_COUNT; kind++) {
                float depth =
                    mari_volume_penetration(&volumes->maps[0][kind], surface->points[i].t_at, 0.0f);
                volumes->rest_depth[i] = mari_max(depth, volumes->rest_depth[i]);
            }
        }
    }
}

bool mari_volumes_build(mari_volumes *volumes, const mari_avatar *avatar, const mari_figure *figure,
                        const mari_surface *surface, int slot_count, mari_arena *arena)
{
    *volumes =
        (mari_volumes){.spacing = sample_spacing * surface->size,
                       .rest_depth = MARI_NEW(arena, float, surface->point_count),
                       .slot_count = slot_count,
                       .maps = mari_arena_alloc(arena, (size_t)slot_count, sizeof *volumes->maps)};
    sampler s = {volumes, surface, arena, MARI_NEW(arena, uint64_t, 1 << table_bits), 0};
    for (const mari_mesh *mesh = avatar->meshes;
         !arena->failure && mesh < avatar->meshes + avatar->mesh_count; mesh++) {
        for (int i = 0; i < mesh->index_count && s.count < most_samples; i += 3)
            sample_triangle(&s, mesh->indices + i, mesh->first_vertex);
    }
    float *values = MARI_NEW(arena, float, s.count);
    if (arena->failure) return false;
    for (mari_volume_kind kind = 0; kind < MARI_VOLUME_COUNT; kind++) {
        if (volumes->of[kind].sample_count) place_line(&volumes->of[kind], kind, figure, values);
    }
    find_rest_depths(volumes, figure, surface);
    return true;
}

void mari_volumes_pose(mari_volumes *volumes, int slot, const mari_skin_pose *skin)
{
    for (int kind = 0; kind < MARI_VOLUME_COUNT; kind++) {
        mari_volume_map *map = &volumes->maps[slot][kind];
        const mari_volume *volume = map->volume = &volumes->of[kind];
        if (!volume->sample_count) continue;
        map->skin = skin;
        map->spacing = volumes->spacing;
        map->drawn = false;
        map->start = mari_skin_point_at(&volume->ends[0], skin);
        mari_vec3 line = mari_vec3_sub(mari_skin_point_at(&volume->ends[1], skin), map->start);
        map->length = mari_max(mari_vec3_length(line), 1e-9f);
        map->shrink = volume->length / map->length;
        map->rows_a_metre = MARI_MAP_ROWS / (MARI_PI * volume->radius + volume->length);
        map->along = mari_vec3_normalize(line, MARI_AXIS_Y);
        mari_vec3 side = mari_mat34_column(skin->of[volume->ends[0].bones[0]], 0);
        map->side = mari_vec3_normalize(mari_vec3_reject(side, map->along),
                                        mari_vec3_perpendicular(map->along));
        map->front = mari_vec3_cross(map->side, map->along);
    }
}

/* atan2 to within 0.005, which is far below a cell, at a fifth of the cost. */
static inline float rough_angle(float y, float x)
{
    float across = fabsf(y), along = fabsf(x);
    float t = mari_min(across, along) / mari_max(mari_max(across, along), 1e-20f);
    float angle = t * (0.25f * MARI_PI + 0.273f * (1.0f - t));
    if (across > along) angle = 0.5f * MARI_PI - angle;
    return copysignf(x < 0.0f ? MARI_PI - angle : angle, y);
}

/* A point's place on a map. Rows run from pole to pole over a capsule of the volume's radius. */
typedef struct map_point {
    float x, z, beyond;       /* the way from the segment: sideways, forwards, and past an end */
    float on_line;            /* how far along the segment that way starts */
    float distance, off_line; /* from the segment, and from the endless line */
    float row, column;
} map_point;

static inline map_point map_point_of(const mari_volume_map *map, mari_vec3 point)
{
    mari_vec3 way = mari_vec3_sub(point, map->start);
    float along = mari_vec3_dot(way, map->along);
    map_point b = {.x = mari_vec3_dot(way, map->side),
                   .z = mari_vec3_dot(way, map->front),
                   .on_line = mari_clamp(along, 0.0f, map->length)};
    b.beyond = along - b.on_line;
    b.distance = sqrtf(b.x * b.x + b.z * b.z + b.beyond * b.beyond) + 1e-9f;
    return b;
}

static inline void find_cell(map_point *b, const mari_volume_map *map)
{
    float arc = 0.5f * MARI_PI * map->volume->radius + b->on_line * map->shrink;
    b->off_line = b->distance;
    if (b->beyond != 0.0f) {
        b->off_line = sqrtf(b->x * b->x + b->z * b->z) + 1e-9f;
        arc += map->volume->radius * rough_angle(b->beyond, b->off_line);
    }
    b->row = arc * map->rows_a_metre;
    b->column = (rough_angle(b->z, b->x) + MARI_PI) * (MARI_MAP_COLUMNS / (2.0f * MARI_PI));
}

static inline float rows_a_metre(const map_point *b, const mari_volume_map *map)
{
    return b->beyond == 0.0f ? map->rows_a_metre
                             : map->rows_a_metre * map->volume->radius / b->distance;
}

static inline float columns_a_metre(const map_point *b)
{
    return MARI_MAP_COLUMNS / (2.0f * MARI_PI) / b->off_line;
}

/* Each sample marks the cells whose centres it covers, and at least its own. */
static void draw_map(mari_volume_map *map)
{
    memset(map->radii, 0, sizeof map->radii);
    map->first_row = MARI_MAP_ROWS;
    map->last_row = 0.0f;
    for (int i = 0; i < map->volume->sample_count; i++) {
        map_point b = map_point_of(map, mari_skin_point_at(&map->volume->samples[i], map->skin));
        find_cell(&b, map);
        map->first_row = mari_min(map->first_row, b.row);
        map->last_row = mari_max(map->last_row, b.row);
        float half = splat_radius * map->spacing;
        float rows = mari_clamp(half * rows_a_metre(&b, map) - 0.5f, 0.0f, max_splat_rows);
        float columns =
            mari_clamp(half * columns_a_metre(&b) - 0.5f, 0.0f, 0.5f * MARI_MAP_COLUMNS);
        int first_column = (int)(b.column - columns + MARI_MAP_COLUMNS),
            last_column = (int)(b.column + columns + MARI_MAP_COLUMNS);
        int last_row = mari_min_int((int)(b.row + rows), MARI_MAP_ROWS - 1);
        for (int row = mari_clamp_int((int)(b.row - rows), 0, MARI_MAP_ROWS - 1); row <= last_row;
             row++) {
            for (int column = first_column; column <= last_column; column++) {
                float *cell = &map->radii[row][(unsigned)column % MARI_MAP_COLUMNS];
                *cell = mari_max(*cell, b.distance);
            }
        }
    }
    map->drawn = true;
}

/* The four cells around a point of a map, and where it lies among them. */
typedef struct cells {
    float radii[4];
    float down, round;
    float radius; /* between those that hold skin; 0 when too few do */
} cells;

static inline cells cells_around(const mari_volume_map *map, const map_point *b)
{
    float row = mari_clamp(b->row - 0.5f, 0.0f, MARI_MAP_ROWS - 1.001f),
          column = b->column + (MARI_MAP_COLUMNS - 0.5f);
    unsigned top = (unsigned)row, left = (unsigned)column;
    cells c = {.down = row - (float)top, .round = column - (float)left};
    float sum = 0.0f, cover = 0.0f;
#pragma GCC unroll 4
    for (unsigned k = 0; k < 4; k++) {
        c.radii[k] = map->radii[top + k / 2][(left + k % 2) % MARI_MAP_COLUMNS];
        float weight = (k / 2 ? c.down : 1.0f - c.down) * (k % 2 ? c.round : 1.0f - c.round);
        sum += weight * c.radii[k];
        cover += c.radii[k] > 0.0f ? weight : 0.0f;
    }
    c.radius = cover < min_cover ? 0.0f : sum / cover;
    return c;
}

float mari_volume_penetration(mari_volume_map *map, mari_vec3 point, float within)
{
    if (!map->volume->sample_count) return -INFINITY;
    map_point b = map_point_of(map, point);
    if (!(b.distance < bulge * map->volume->reach + within)) return -INFINITY;
    if (!map->drawn) draw_map(map);
    find_cell(&b, map);
    float radius = cells_around(map, &b).radius;
    if (radius > 0.0f) return radius - b.distance;
    float past_rim = mari_max(map->first_row - b.row, b.row - map->last_row) - 1.0f;
    return past_rim > 0.0f ? -past_rim / rows_a_metre(&b, map) : NAN;
}

mari_depth mari_volume_depth(const mari_volume_map *map, mari_vec3 point)
{
    /* A steeper slope is the edge of something that sticks out, and no guide to the way out. */
    static const float steepest = 0.8f;
    map_point b = map_point_of(map, point);
    find_cell(&b, map);
    cells c = cells_around(map, &b);
    if (c.radius == 0.0f) return (mari_depth){-INFINITY, MARI_AXIS_Y};
    float *radii = c.radii;
    for (int k = 0; k < 4; k++) radii[k] = radii[k] > 0.0f ? radii[k] : c.radius;
    float row_slope =
        mari_lerp(radii[2] - radii[0], radii[3] - radii[1], c.round) * rows_a_metre(&b, map);
    float column_slope =
        mari_lerp(radii[1] - radii[0], radii[3] - radii[2], c.down) * columns_a_metre(&b);

    mari_vec3 flat = mari_vec3_add_scaled(mari_vec3_scale(map->side, b.x / b.off_line), map->front,
                                          b.z / b.off_line);
    mari_vec3 radial = mari_vec3_add_scaled(mari_vec3_scale(flat, b.off_line / b.distance),
                                            map->along, b.beyond / b.distance);
    mari_vec3 around = mari_vec3_cross(flat, map->along);
    float nearness =
        mari_min(b.distance / c.radius, 1.0f); /* deep down, the skin's slope says little */
    nearness *= nearness;
    mari_vec3 out = mari_vec3_add_scaled(radial, around,
                                         -nearness * mari_clamp(column_slope, -steepest, steepest));
    out = mari_vec3_add_scaled(out, mari_vec3_cross(around, radial),
                               -nearness * mari_clamp(row_slope, -steepest, steepest));
    float shortening = 1.0f / mari_max(mari_vec3_length(out), 1e-6f);
    return (mari_depth){(c.radius - b.distance) * shortening, mari_vec3_scale(out, shortening)};
}
