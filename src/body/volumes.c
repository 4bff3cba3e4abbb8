/* Sampling the skin of each volume, and placing its line. */
#include "body/volumes.h"

#include "body/parts.h"
#include "body/scatter.h"

/* Metres between samples on a person of ordinary size: about one cell of a map. */
static const float sample_spacing = 0.013f;

/* A triangle is cut this many times finer than the spacing, so that no cube of the grid is missed.
 */
static const float oversampling = 1.3f;

/* A volume's box holds the samples between these percentiles on each axis. */
static const float low_percentile = 0.04f, high_percentile = 0.96f;

/* A volume's radius is at least this share of the leg, and half of its line at least this share of
 * its radius, so that both can be divided by. */
static const float min_radius_in_legs = 1e-3f, min_half_line_in_radii = 0.05f;

/* The most by which the skin of a block is taken to stretch. */
static const float stretch = 1.2f;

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
    uint64_t *keys; /* an open hash table, in which 0 is free; at most half full */
    int table_bits;
    bool *sampled; /* for each vertex, which many triangles share */
    float spacing;
    int count;
} sampler;

enum { first_table_bits = 14, most_samples = 1 << 16, most_cuts = 64 };

/* Where a key is, or would go. */
static inline uint64_t *place_of(const sampler *s, uint64_t key)
{
    size_t place = mari_grid_hash(key, s->table_bits), mask = ((size_t)1 << s->table_bits) - 1;
    while (s->keys[place] && s->keys[place] != key) place = (place + 1) & mask;
    return &s->keys[place];
}

static bool double_table(sampler *s)
{
    const uint64_t *old = s->keys;
    int old_size = 1 << s->table_bits;
    uint64_t *keys = MARI_NEW(s->arena, uint64_t, 2 * old_size);
    if (!keys) return false;
    s->keys = keys;
    s->table_bits++;
    for (int i = 0; i < old_size; i++) {
        if (old[i]) *place_of(s, old[i]) = old[i];
    }
    return true;
}

static bool claim_cube(sampler *s, int kind, mari_vec3 at)
{
    uint64_t key = mari_grid_key(kind + 1, at, s->spacing);
    if (*place_of(s, key) || s->count == most_samples) return false;
    if (2 * s->count == 1 << s->table_bits && !double_table(s)) return false;
    *place_of(s, key) = key;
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
    float longest = mari_longest_edge(corners[0]->t_at, corners[1]->t_at, corners[2]->t_at);
    int cuts = (int)mari_min(oversampling * longest / s->spacing + 1.0f, most_cuts);
    for (int i = 0; i <= cuts; i++) {
        for (int j = 0; i + j <= cuts; j++) {
            int k = cuts - i - j, nearest = mari_nearest_corner(i, j, k);
            if (i == cuts || j == cuts || k == cuts) {
                bool *sampled = &s->sampled[first_vertex + (int)indices[nearest]];
                if (*sampled) continue;
                *sampled = true;
            }
            float shares[3] = {(float)i / (float)cuts, (float)j / (float)cuts,
                               (float)k / (float)cuts};
            add_sample(s, kinds[nearest], corners, shares);
        }
    }
}

static float along_axis(const mari_skin_point *point, int axis)
{
    return mari_vec3_part(point->t_at, axis);
}

/* Moves the `wanted` points that are least along an axis to the front, by Hoare's selection. */
static void select_least(mari_skin_point *points, int count, int wanted, int axis)
{
    for (int low = 0, high = count - 1; low < high;) {
        float pivot = along_axis(&points[wanted], axis);
        int i = low, j = high;
        while (i <= j) {
            while (along_axis(&points[i], axis) < pivot) i++;
            while (along_axis(&points[j], axis) > pivot) j--;
            if (i > j) break;
            mari_skin_point swapped = points[i];
            points[i++] = points[j];
            points[j--] = swapped;
        }
        if (j < wanted) low = i;
        if (wanted < i) high = j;
    }
}

/* The box around a volume's samples, less the outermost: ears, a tail, a backpack's straps. */
static void find_bounds(mari_vec3 *bounds, mari_volume *volume)
{
    float found[2][3];
    for (int axis = 0; axis < 3; axis++) {
        for (int end = 0; end < 2; end++) {
            int wanted =
                (int)((end ? high_percentile : low_percentile) * (float)(volume->sample_count - 1) +
                      0.5f);
            select_least(volume->samples, volume->sample_count, wanted, axis);
            found[end][axis] = along_axis(&volume->samples[wanted], axis);
        }
    }
    for (int end = 0; end < 2; end++)
        bounds[end] = (mari_vec3){found[end][0], found[end][1], found[end][2]};
}

/* The line runs upright through the box. It stops short of an end that the skin closes over. */
static void place_line(mari_volume *volume, mari_volume_kind kind, const mari_figure *figure)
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
    find_bounds(bounds, volume);
    mari_vec3 middle = mari_vec3_lerp(bounds[0], bounds[1], 0.5f),
              half = mari_vec3_sub(bounds[1], middle);
    volume->radius = mari_max(0.5f * (half.x + half.z), min_radius_in_legs * figure->leg_length);
    for (int end = 0; end < 2; end++) {
        mari_vec3 at = middle;
        at.y += (end ? 1.0f : -1.0f) * mari_max(half.y - lines[kind].insets[end] * volume->radius,
                                                min_half_line_in_radii * volume->radius);
        volume->ends[end] =
            mari_rigid_point(mari_humanoid_nearest(&figure->map, lines[kind].bones[end]), at);
    }
    volume->length = volume->ends[1].t_at.y - volume->ends[0].t_at.y;
}

/* Orders points so that those of each block lie together, by halving them along their longest
 * side. */
static void cluster(mari_skin_point *points, int count)
{
    if (count <= MARI_BLOCK_POINTS) return;
    mari_box box = MARI_BOX_EMPTY;
    for (int i = 0; i < count; i++) mari_box_grow(&box, points[i].t_at);
    mari_vec3 size = mari_box_size(box);
    int half = mari_block_count(count) / 2 * MARI_BLOCK_POINTS;
    select_least(points, count, half,
                 size.x >= size.y && size.x >= size.z ? 0
                 : size.y >= size.z                   ? 1
                                                      : 2);
    cluster(points, half);
    cluster(points + half, count - half);
}

static bool pack_samples(mari_volume *volume, mari_arena *arena)
{
    int count = mari_block_count(volume->sample_count);
    mari_skin_point *centres = MARI_NEW(arena, mari_skin_point, count);
    volume->block_radii = MARI_NEW(arena, float, count);
    if (arena->failure) return false;
    cluster(volume->samples, volume->sample_count);
    for (int block = 0; block < count; block++) {
        int first = block * MARI_BLOCK_POINTS;
        mari_skin_point *points = volume->samples + first;
        volume->block_radii[block] =
            stretch * MARI_CLUSTER_CENTRE(
                          mari_skin_point, points,
                          mari_min_int(volume->sample_count - first, MARI_BLOCK_POINTS), t_at);
        centres[block] = points[0];
    }
    volume->blocks = mari_blocks_pack(volume->samples, volume->sample_count, arena);
    volume->centres = mari_blocks_pack(centres, count, arena);
    return !arena->failure;
}

/* An arm that is inside the body in the T-pose was modelled so. That depth is not a fault. */
static void find_rest_depths(float *rest_depth, mari_volume_map *map, const mari_surface *surface,
                             bool with_upper_arms)
{
    for (const mari_patch *patch = surface->patches;
         patch < surface->patches + surface->patch_count; patch++) {
        bool is_upper_arm = mari_bone_on_left(patch->bone) == MARI_BONE_LEFT_UPPER_ARM;
        if (is_upper_arm ? !with_upper_arms : mari_bone_lower_arm_side(patch->bone) == MARI_NONE)
            continue;
        for (int block = 0; block < mari_block_count(patch->point_count); block++) {
            float depths[MARI_BLOCK_POINTS];
            mari_volume_block_penetrations(depths, map, &patch->blocks[block]);
            for (int i = 0; i < patch->blocks[block].count; i++) {
                float *deepest = &rest_depth[patch->first_point + block * MARI_BLOCK_POINTS + i];
                *deepest = mari_max(depths[i], *deepest);
            }
        }
    }
}

static bool make_maps(mari_volumes *volumes, mari_volume_kind kind, int slot_count,
                      mari_arena *arena)
{
    size_t count = (size_t)mari_block_count(volumes->of[kind].sample_count);
    uint64_t *tiles = mari_arena_alloc(arena, (size_t)slot_count * count, sizeof *tiles);
    /* Most maps are never drawn, and their cells then cost no memory. */
    float(*radii)[MARI_MAP_COLUMNS] =
        mari_arena_alloc(arena, (size_t)slot_count * MARI_MAP_ROWS, sizeof *radii);
    for (int slot = 0; !arena->failure && slot < slot_count; slot++) {
        volumes->maps[slot][kind].volume = &volumes->of[kind];
        volumes->maps[slot][kind].block_tiles = tiles + (size_t)slot * count;
        volumes->maps[slot][kind].radii = radii + (ptrdiff_t)slot * MARI_MAP_ROWS;
    }
    return !arena->failure;
}

bool mari_volumes_build(mari_volumes *volumes, const mari_avatar *avatar, const mari_figure *figure,
                        const mari_surface *surface, int slot_count, mari_arena *arena)
{
    *volumes =
        (mari_volumes){.rest_depth = MARI_NEW(arena, float, surface->point_count),
                       .maps = mari_arena_alloc(arena, (size_t)slot_count, sizeof *volumes->maps)};
    sampler s = {volumes,
                 surface,
                 arena,
                 MARI_NEW(arena, uint64_t, 1 << first_table_bits),
                 first_table_bits,
                 MARI_NEW(arena, bool, avatar->vertex_count),
                 sample_spacing * surface->size,
                 0};
    for (const mari_mesh *mesh = avatar->meshes;
         !arena->failure && mesh < avatar->meshes + avatar->mesh_count; mesh++) {
        for (int i = 0; i < mesh->index_count && s.count < most_samples; i += 3)
            sample_triangle(&s, mesh->indices + i, mesh->first_vertex);
    }
    if (arena->failure) return false;
    mari_figure_pose pose = mari_figure_t_pose(figure);
    mari_skin_pose skin;
    mari_skin_pose_make(&skin, figure, &pose);
    for (mari_volume_kind kind = 0; kind < MARI_VOLUME_COUNT; kind++) {
        mari_volume *volume = &volumes->of[kind];
        if (!make_maps(volumes, kind, slot_count, arena)) return false;
        if (!volume->sample_count) continue;
        volume->spacing = s.spacing;
        volume->kernels = surface->kernels;
        place_line(volume, kind, figure);
        if (!pack_samples(volume, arena)) return false;
        mari_volume_map *map = &volumes->maps[0][kind];
        mari_volume_pose(map, &skin);
        mari_volume_survey(volume, map);
        find_rest_depths(volumes->rest_depth, map, surface, kind == MARI_VOLUME_HEAD);
    }
    return true;
}
