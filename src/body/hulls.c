#include "body/hulls.h"

#include "anim/humanoid.h"
#include "body/hull_members.h"
#include "body/parts.h"
#include "body/proportions.h"
#include "body/scatter.h"
#include "math/elementary.h"
#include "math/geometry.h"
#include <string.h>

/* A map's rows run from pole to pole: over a round cap, along the line, and over a second cap. */
enum { cap_rows = 6, line_rows = MARI_HULL_ROWS - 1 - 2 * cap_rows, columns = MARI_HULL_COLUMNS };

/* Metres on an ordinary person: the distance between samples of the skin, and the margin and unit
 * of a grid. */
static const float sample_spacing = 0.014f;
static const float grid_margin = 0.025f, grid_unit = 0.001f;
enum { most_cuts = 32 };

/* Where a hull is open, as the trunk is between two bones, each row towards the pole has this share
 * of the radius of the row before. A knee or a shoulder is closed with a ball instead. */
static const float flat_cap = 0.8f;

/* The cosine of the largest angle between a normal and the way from the line. A steeper slope is
 * the edge of something that sticks out, and no guide to the way out. */
static const float least_facing = 0.6f;

typedef enum hull_kind { HULL_TRUNK, HULL_LUMP, HULL_LIMB } hull_kind;

static const struct hull_rule {
    mari_bone bone; /* a left one stands for both sides */
    hull_kind kind;
    float cap;
} rules[] = {
    {MARI_BONE_HIPS, HULL_TRUNK, flat_cap},          {MARI_BONE_SPINE, HULL_TRUNK, flat_cap},
    {MARI_BONE_CHEST, HULL_TRUNK, flat_cap},         {MARI_BONE_UPPER_CHEST, HULL_TRUNK, flat_cap},
    {MARI_BONE_NECK, HULL_TRUNK, flat_cap},          {MARI_BONE_HEAD, HULL_LUMP, 1.0f},
    {MARI_BONE_LEFT_SHOULDER, HULL_LUMP, flat_cap},  {MARI_BONE_LEFT_UPPER_ARM, HULL_LIMB, 1.0f},
    {MARI_BONE_LEFT_LOWER_ARM, HULL_LIMB, flat_cap}, {MARI_BONE_LEFT_HAND, HULL_LUMP, flat_cap},
    {MARI_BONE_LEFT_UPPER_LEG, HULL_LIMB, 1.0f},     {MARI_BONE_LEFT_LOWER_LEG, HULL_LIMB, 1.0f},
    {MARI_BONE_LEFT_FOOT, HULL_LUMP, flat_cap},
};

typedef struct builder {
    const mari_avatar *avatar;
    const mari_vec3 *positions;
    mari_hulls *hulls;
    const struct hull_rule *rules[MARI_MOST_HULLS];
    mari_mat34 hull_from_rest[MARI_MOST_HULLS];
    mari_hull_members members;
} builder;

/* atan2 in quarter turns, to within 0.003: far less than a cell, at a fifth of the cost. */
static inline float quarter_turns(float y, float x)
{
    float across = fabsf(y), along = fabsf(x);
    float t = mari_min(across, along) / mari_max(mari_max(across, along), 1e-20f);
    float angle = t * (0.5f + 0.1738f * (1.0f - t));
    if (across > along) angle = 1.0f - angle;
    return copysignf(x < 0.0f ? 2.0f - angle : angle, y);
}

/* `way` leads to a point from the nearest place on the line, which is `along` metres up it. */
static inline float row_of(const mari_hull *hull, float along, mari_vec3 way)
{
    float row = cap_rows + line_rows * along / hull->length;
    if (way.y != 0.0f) row += cap_rows * quarter_turns(way.y, sqrtf(way.x * way.x + way.z * way.z));
    return mari_clamp(row, 0.0f, MARI_HULL_ROWS - 1.001f);
}

static inline float column_of(mari_vec3 way)
{
    return mari_clamp((quarter_turns(way.z, way.x) + 2.0f) * (0.25f * columns), 0.0f,
                      columns - 0.001f);
}

static inline mari_hull_node node_at(const mari_hull *hull, float row, float column)
{
    int top = (int)row, left = (int)column, right = left + 1 == columns ? 0 : left + 1;
    float down = row - (float)top, round = column - (float)left;
    const mari_hull_node *a = hull->nodes[top], *b = hull->nodes[top + 1];
    return (mari_hull_node){mari_lerp(mari_lerp(a[left].radius, a[right].radius, round),
                                      mari_lerp(b[left].radius, b[right].radius, round), down),
                            mari_vec3_lerp(mari_vec3_lerp(a[left].normal, a[right].normal, round),
                                           mari_vec3_lerp(b[left].normal, b[right].normal, round),
                                           down)};
}

float mari_hull_gap(mari_vec3 *out, const mari_hull *hull, mari_vec3 point, float within)
{
    float along = mari_clamp(point.y, 0.0f, hull->length), beyond = within / least_facing;
    mari_vec3 way = {point.x, point.y - along, point.z};
    float distance = mari_vec3_length(way) + 1e-9f;
    if (!(distance < hull->reach + beyond)) return INFINITY;
    float row = row_of(hull, along, way);
    if (distance > hull->row_reach[(int)row] + beyond) return INFINITY;
    mari_hull_node node = node_at(hull, row, column_of(way));
    *out = mari_vec3_normalize(node.normal, MARI_AXIS_Z);
    return (distance - node.radius) * mari_max(mari_vec3_dot(*out, way) / distance, least_facing);
}

void mari_hull_fill_cube(const mari_hull *hull, int x, int y, int z)
{
    mari_vec3 middle = {(float)x + 0.5f, (float)y + 0.5f, (float)z + 0.5f}, out = MARI_AXIS_Z;
    float gap = mari_hull_gap(
        &out, hull, mari_vec3_add(hull->corner, mari_vec3_mul(middle, hull->side)), INFINITY);
    hull->cubes[(y * MARI_HULL_CUBES + z) * MARI_HULL_CUBES + x] = (mari_hull_cube){
        (int8_t)floorf(mari_clamp(gap / hull->unit, -127.0f, 127.0f)),
        {(int8_t)(127.0f * out.x), (int8_t)(127.0f * out.y), (int8_t)(127.0f * out.z)}};
}

float mari_hull_radius(const mari_hull *hull, float along, mari_vec3 way)
{
    way.y = 0.0f;
    return node_at(hull, row_of(hull, mari_clamp(along, 0.0f, hull->length), way), column_of(way))
        .radius;
}

static void list_hulls(builder *build)
{
    for (const struct hull_rule *rule = rules; rule < rules + MARI_COUNT_OF(rules); rule++) {
        int last_side = mari_bone_side(rule->bone) == MARI_NONE ? MARI_LEFT : MARI_RIGHT;
        for (int side = MARI_LEFT; side <= last_side; side++) {
            mari_bone bone = mari_bone_on_side(rule->bone, side);
            int joint = build->avatar->humanoid.joints[bone];
            if (joint == MARI_NONE) continue;
            build->rules[build->hulls->count] = rule;
            build->hulls->of[build->hulls->count].bone = bone;
            build->hulls->of[build->hulls->count++].joint = joint;
        }
    }
}

/* A limb's line runs from joint to joint. Any other runs through the middle of the skin's box:
 * upright in the trunk, and elsewhere along the longest side. */
static void place_line(builder *build, int index, mari_box bounds)
{
    mari_hull *hull = &build->hulls->of[index];
    mari_vec3 start = mari_avatar_rest_place(build->avatar, hull->bone), end = start,
              axis = MARI_AXIS_Y;
    if (build->rules[index]->kind == HULL_LIMB) {
        end = mari_avatar_rest_place(build->avatar, mari_bone_after(hull->bone));
    } else if (bounds.low.x <= bounds.high.x) {
        mari_vec3 middle = mari_vec3_lerp(bounds.low, bounds.high, 0.5f);
        mari_vec3 half = mari_vec3_sub(bounds.high, middle);
        float longest = half.y, inset = mari_min(half.x, half.z);
        if (build->rules[index]->kind == HULL_TRUNK) {
            inset *= 0.5f;
        } else if (half.x > half.y && half.x > half.z) {
            axis = MARI_AXIS_X, longest = half.x, inset = mari_min(half.y, half.z);
        } else if (half.z > half.y) {
            axis = MARI_AXIS_Z, longest = half.z, inset = mari_min(half.x, half.y);
        }
        float reach = mari_max(longest - inset, 0.1f * longest);
        start = mari_vec3_add_scaled(middle, axis, -reach);
        end = mari_vec3_add_scaled(middle, axis, reach);
    }
    axis = mari_vec3_normalize(mari_vec3_sub(end, start), axis);
    hull->length = mari_max(mari_vec3_distance(start, end), 1e-3f * build->hulls->size);
    hull->rest_from_hull = mari_mat34_from_transform(
        (mari_transform){start, mari_quat_between(MARI_AXIS_Y, axis), {1.0f, 1.0f, 1.0f}});
    build->hull_from_rest[index] = mari_mat34_inverse(hull->rest_from_hull);
}

static void draw_point(mari_hull *hull, mari_vec3 point)
{
    float along = mari_clamp(point.y, 0.0f, hull->length);
    mari_vec3 way = {point.x, point.y - along, point.z};
    int row = (int)(row_of(hull, along, way) + 0.5f), column = (int)(column_of(way) + 0.5f);
    float *radius = &hull->nodes[row][column % columns].radius;
    *radius = mari_max(mari_vec3_length(way), *radius);
}

/* Draws the samples that are nearest to a corner which is part of the hull. A small triangle has
 * none but its corners. */
static void draw_triangle(const builder *build, int index, const int *corners)
{
    const mari_vec3 *positions = build->positions;
    float longest =
        mari_longest_edge(positions[corners[0]], positions[corners[1]], positions[corners[2]]);
    int cuts = (int)mari_min(longest / (sample_spacing * build->hulls->size) + 1.0f, most_cuts);
    if (cuts < 2) return;
    mari_vec3 at[3];
    for (int k = 0; k < 3; k++) {
        at[k] = mari_vec3_scale(
            mari_mat34_point(build->hull_from_rest[index], build->positions[corners[k]]),
            1.0f / (float)cuts);
    }
    for (int i = 0; i < cuts; i++) {
        for (int j = i == 0; j < cuts && i + j <= cuts; j++) {
            int k = cuts - i - j, nearest = mari_nearest_corner(i, j, k);
            if (!(build->members.of_vertex[corners[nearest]] >> index & 1)) continue;
            mari_vec3 sum = mari_vec3_add_scaled(mari_vec3_scale(at[0], (float)i), at[1], (float)j);
            draw_point(&build->hulls->of[index], mari_vec3_add_scaled(sum, at[2], (float)k));
        }
    }
}

static void draw_skin(const builder *build)
{
    const mari_avatar *avatar = build->avatar;
    for (int v = 0; v < avatar->vertex_count; v++) {
        for (int i = 0; build->members.of_vertex[v] >> i; i++) {
            if (!(build->members.of_vertex[v] >> i & 1)) continue;
            draw_point(&build->hulls->of[i],
                       mari_mat34_point(build->hull_from_rest[i], build->positions[v]));
        }
    }
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        for (int first = 0; first < mesh->index_count; first += 3) {
            int corners[3];
            uint32_t any = 0;
            bool all = true;
            for (int k = 0; k < 3; k++) {
                corners[k] = mesh->first_vertex + (int)mesh->indices[first + k];
                any |= build->members.of_vertex[corners[k]];
                all = all && build->members.of_vertex[corners[k]];
            }
            for (int i = 0; all && any >> i; i++) {
                if (any >> i & 1) draw_triangle(build, i, corners);
            }
        }
    }
}

/* A cell that the samples of the outer layer missed may hold an inner layer, or nothing. */
static void close_pits(mari_hull *hull)
{
    for (int row = 1; row < MARI_HULL_ROWS - 1; row++) {
        for (int column = 0; column < columns; column++) {
            mari_hull_node *ring = hull->nodes[row];
            float beside = mari_min(ring[(column + 1) % columns].radius,
                                    ring[(column + columns - 1) % columns].radius);
            float above =
                mari_min(hull->nodes[row - 1][column].radius, hull->nodes[row + 1][column].radius);
            ring[column].radius = mari_max(ring[column].radius, mari_max(beside, above));
        }
    }
}

/* One round of giving each empty cell the mean of its drawn neighbours. False if none got one. */
static bool spread(mari_hull *hull, float cap)
{
    static const int steps[4][2] = {{0, 1}, {0, columns - 1}, {1, 0}, {-1, 0}};
    float next[MARI_HULL_ROWS][columns];
    bool grew = false;
    for (int row = 0; row < MARI_HULL_ROWS; row++) {
        int to_pole = row < cap_rows ? -1 : row > cap_rows + line_rows ? 1 : 0;
        for (int column = 0; column < columns; column++) {
            float sum = 0.0f, count = 0.0f;
            next[row][column] = hull->nodes[row][column].radius;
            for (int k = 0; k < 4 && next[row][column] == 0.0f; k++) {
                int other = row + steps[k][0];
                if (other < 0 || other >= MARI_HULL_ROWS) continue;
                float radius = hull->nodes[other][(column + steps[k][1]) % columns].radius;
                sum += to_pole && steps[k][0] == -to_pole ? cap * radius : radius;
                count += radius > 0.0f ? 1.0f : 0.0f;
            }
            if (count == 0.0f) continue;
            next[row][column] = sum / count;
            grew = grew || next[row][column] > 0.0f;
        }
    }
    for (int row = 0; row < MARI_HULL_ROWS; row++) {
        for (int column = 0; column < columns; column++)
            hull->nodes[row][column].radius = next[row][column];
    }
    return grew;
}

/* All the cells of a pole are one point. */
static void join_pole(mari_hull_node *ring)
{
    float sum = 0.0f;
    for (int column = 0; column < columns; column++) sum += ring[column].radius;
    for (int column = 0; column < columns; column++) ring[column].radius = sum / columns;
}

static void find_normals(mari_hull *hull)
{
    mari_vec3 ways[MARI_HULL_ROWS][columns], at[MARI_HULL_ROWS][columns];
    for (int row = 0; row < MARI_HULL_ROWS; row++) {
        int on_line = mari_clamp_int(row - cap_rows, 0, line_rows);
        float rise = 0.5f * MARI_PI * (float)(row - cap_rows - on_line) / cap_rows;
        float level = mari_cosf(rise), up = mari_sinf(rise);
        for (int column = 0; column < columns; column++) {
            float turn = 2.0f * MARI_PI * (float)column / columns - MARI_PI;
            ways[row][column] = (mari_vec3){level * mari_cosf(turn), up, level * mari_sinf(turn)};
            at[row][column] = mari_vec3_scale(ways[row][column], hull->nodes[row][column].radius);
            at[row][column].y += hull->length * (float)on_line / line_rows;
        }
    }
    for (int row = 0; row < MARI_HULL_ROWS; row++) {
        for (int column = 0; column < columns; column++) {
            mari_vec3 way = ways[row][column], normal = way;
            if (row > 0 && row < MARI_HULL_ROWS - 1) {
                mari_vec3 up = mari_vec3_sub(at[row + 1][column], at[row - 1][column]);
                mari_vec3 round = mari_vec3_sub(at[row][(column + 1) % columns],
                                                at[row][(column + columns - 1) % columns]);
                normal = mari_vec3_normalize(
                    mari_vec3_cross(mari_vec3_normalize(up, way), mari_vec3_normalize(round, way)),
                    way);
            }
            mari_vec3 lean = mari_vec3_limit(mari_vec3_reject(normal, way),
                                             sqrtf(1.0f - least_facing * least_facing));
            hull->nodes[row][column].normal =
                mari_vec3_add_scaled(lean, way, sqrtf(1.0f - mari_vec3_dot(lean, lean)));
        }
    }
}

static void place_grid(mari_hull *hull, float size)
{
    hull->margin = grid_margin * size;
    hull->unit = grid_unit * size;
    float half = hull->reach + hull->margin;
    hull->corner = (mari_vec3){-half, -half, -half};
    hull->side = mari_vec3_scale((mari_vec3){2.0f * half, 2.0f * half + hull->length, 2.0f * half},
                                 1.0f / MARI_HULL_CUBES);
    hull->cubes_a_metre =
        (mari_vec3){1.0f / hull->side.x, 1.0f / hull->side.y, 1.0f / hull->side.z};
}

/* False for a hull that has no skin and is no limb. */
static bool finish_hull(mari_hull *hull, const struct hull_rule *rule)
{
    close_pits(hull);
    while (spread(hull, rule->cap)) continue;
    if (hull->nodes[0][0].radius == 0.0f) {
        if (rule->kind != HULL_LIMB) return false;
        hull->nodes[cap_rows][0].radius = MARI_USUAL_SLIMNESS * hull->length;
        while (spread(hull, 1.0f)) continue;
    }
    join_pole(hull->nodes[0]);
    join_pole(hull->nodes[MARI_HULL_ROWS - 1]);
    find_normals(hull);
    for (int row = 0; row < MARI_HULL_ROWS - 1; row++) {
        for (int column = 0; column < columns; column++) {
            float radius =
                mari_max(hull->nodes[row][column].radius, hull->nodes[row + 1][column].radius);
            hull->row_reach[row] = mari_max(hull->row_reach[row], radius);
        }
        hull->reach = mari_max(hull->reach, hull->row_reach[row]);
    }
    return true;
}

bool mari_hulls_build(mari_hulls *hulls, const mari_avatar *avatar, const mari_vec3 *positions,
                      const uint8_t *parts, mari_arena *arena)
{
    *hulls = (mari_hulls){.size = 1.0f};
    if (!mari_humanoid_is_complete(&avatar->humanoid)) return true;
    builder build = {.avatar = avatar, .positions = positions, .hulls = hulls};
    hulls->of = MARI_NEW(arena, mari_hull, MARI_MOST_HULLS);
    if (!hulls->of) return false;
    list_hulls(&build);
    if (!mari_hull_members_find(&build.members, hulls, avatar, positions, parts, arena))
        return false;
    hulls->size = mari_max(build.members.height, 1e-4f) / MARI_ORDINARY_HEIGHT;
    for (int i = 0; i < hulls->count; i++) place_line(&build, i, build.members.boxes[i]);
    draw_skin(&build);
    int kept = 0;
    for (int i = 0; i < hulls->count; i++) {
        if (!finish_hull(&hulls->of[i], build.rules[i])) continue;
        place_grid(&hulls->of[i], hulls->size);
        hulls->of[i].cubes =
            MARI_NEW(arena, mari_hull_cube, MARI_HULL_CUBES * MARI_HULL_CUBES * MARI_HULL_CUBES);
        memmove(&hulls->of[kept++], &hulls->of[i], sizeof(mari_hull));
    }
    hulls->count = kept;
    return !arena->failure;
}
