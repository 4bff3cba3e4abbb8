#include "sample/clay.h"

#include "math/elementary.h"
#include <assert.h>
#include <marionette/curve.h>

/* Lighter weights are not worth an influence. */
static const float least_share = 0.004f;

void mari_clay_point(mari_clay *clay, int material, mari_vec3 position, int role)
{
    mari_clay_vertex *vertices = mari_arena_grow(clay->arena, clay->vertices, clay->vertex_count,
                                                 &clay->vertex_capacity, sizeof *vertices);
    if (!vertices) return;
    clay->vertices = vertices;
    vertices[clay->vertex_count++] =
        (mari_clay_vertex){.position = mari_point_on_side(position, clay->side),
                           .material = material,
                           .joints = {clay->rig->joints[clay->side][role]},
                           .weights = {1.0f}};
}

static void swap_influences(mari_clay_vertex *vertex, int a, int b)
{
    mari_clay_vertex before = *vertex;
    vertex->joints[a] = before.joints[b];
    vertex->joints[b] = before.joints[a];
    vertex->weights[a] = before.weights[b];
    vertex->weights[b] = before.weights[a];
}

/* Keeps the influences heaviest first. */
static void share_vertex(mari_clay_vertex *vertex, int joint, float share)
{
    if (share < least_share) return;
    if (share > 1.0f - least_share) share = 1.0f;
    int at = 0;
    while (at < MARI_CLAY_INFLUENCES && vertex->weights[at] > 0.0f && vertex->joints[at] != joint)
        at++;
    assert(at < MARI_CLAY_INFLUENCES);
    for (int i = 0; i < MARI_CLAY_INFLUENCES; i++) vertex->weights[i] *= 1.0f - share;
    vertex->joints[at] = joint;
    vertex->weights[at] += share;
    for (; at > 0 && vertex->weights[at] > vertex->weights[at - 1]; at--)
        swap_influences(vertex, at, at - 1);
}

void mari_clay_share(mari_clay *clay, int role, float share)
{
    if (clay->arena->failure) return;
    share_vertex(&clay->vertices[clay->vertex_count - 1], clay->rig->joints[clay->side][role],
                 share);
}

void mari_clay_share_forward(mari_clay *clay, int first, int role, float from, float to)
{
    for (int i = first; i < clay->vertex_count; i++) {
        mari_clay_vertex *vertex = &clay->vertices[i];
        share_vertex(vertex, clay->rig->joints[clay->side][role],
                     mari_smoothstep(from, to, vertex->position.z));
    }
}

static void add_triangle(mari_clay *clay, int a, int b, int c)
{
    if (a == b || b == c || c == a) return;
    const int corners[] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        int *indices = mari_arena_grow(clay->arena, clay->indices, clay->index_count,
                                       &clay->index_capacity, sizeof *indices);
        if (!indices) return;
        clay->indices = indices;
        indices[clay->index_count++] = corners[i];
    }
}

/* Normals are gathered by the quad, so that they do not lean with its diagonal. */
static void add_quad(mari_clay *clay, int a, int b, int c, int d)
{
    mari_clay_vertex *v = clay->vertices;
    mari_vec3 normal = mari_vec3_cross(mari_vec3_sub(v[c].position, v[a].position),
                                       mari_vec3_sub(v[d].position, v[b].position));
    normal = mari_vec3_normalize(normal, MARI_VEC3_ZERO);
    const int corners[] = {a, b, c, d};
    for (int i = 0; i < 4; i++) v[corners[i]].normal = mari_vec3_add(v[corners[i]].normal, normal);
    add_triangle(clay, a, b, c);
    add_triangle(clay, a, c, d);
}

static int vertex_in_row(const mari_clay *clay, int row_start, int column, int columns, bool closed)
{
    const mari_clay_vertex *row = clay->vertices + row_start;
    bool is_point =
        closed && mari_vec3_distance(row[0].position, row[columns / 2].position) < 1e-5f;
    return is_point ? row_start : row_start + column % columns;
}

void mari_clay_stitch(mari_clay *clay, int rows, int columns, bool closed)
{
    if (clay->arena->failure) return;
    for (int row = 0; row + 1 < rows; row++) {
        int low = clay->vertex_count - (rows - row) * columns, high = low + columns;
        for (int column = 0; column < (closed ? columns : columns - 1); column++) {
            int a = vertex_in_row(clay, low, column, columns, closed);
            int b = vertex_in_row(clay, low, column + 1, columns, closed);
            int c = vertex_in_row(clay, high, column + 1, columns, closed);
            int d = vertex_in_row(clay, high, column, columns, closed);
            if (clay->side == MARI_RIGHT) {
                add_quad(clay, a, d, c, b);
            } else {
                add_quad(clay, a, b, c, d);
            }
        }
    }
}

/* A sweep's rings as a spline of centre and radii, timed by the distance along its outline. */
enum { ring_floats = 5 };
typedef struct outline {
    int count;
    float times[MARI_SWEEP_MAX_RINGS];
    float values[MARI_SWEEP_MAX_RINGS][ring_floats];
} outline;

static outline trace_outline(const mari_ring *rings)
{
    outline line = {0};
    for (int i = 0; i < MARI_SWEEP_MAX_RINGS && mari_vec3_length(rings[i].centre) > 0.0f; i++) {
        const mari_ring *ring = &rings[i];
        const float values[] = {ring->centre.x, ring->centre.y, ring->centre.z, ring->width,
                                ring->depth};
        float step_sq = 0.0f;
        for (int k = 0; k < ring_floats; k++) {
            float change = i ? values[k] - line.values[i - 1][k] : 0.0f;
            step_sq += change * change;
            line.values[i][k] = values[k];
        }
        line.times[i] = i ? line.times[i - 1] + sqrtf(step_sq) : 0.0f;
        line.count++;
    }
    return line;
}

static mari_ring ring_at(const outline *line, float time)
{
    mari_curve curve = {.interpolation = MARI_INTERPOLATION_SPLINE,
                        .width = ring_floats,
                        .key_count = line->count,
                        .times = line->times,
                        .values = line->values[0]};
    float v[ring_floats];
    mari_curve_sample(v, &curve, time);
    return (mari_ring){{v[0], v[1], v[2]}, mari_max(v[3], 0.0f), mari_max(v[4], 0.0f), MARI_NONE};
}

static void add_ring(mari_clay *clay, const mari_sweep *sweep, const outline *line, int span,
                     float t)
{
    const float nudge = 0.004f; /* metres either way, to find the tube's direction */
    float time = mari_lerp(line->times[span], line->times[span + 1], t);
    mari_ring ring = ring_at(line, time);
    mari_vec3 path =
        mari_vec3_sub(ring_at(line, time + nudge).centre, ring_at(line, time - nudge).centre);
    mari_vec3 along = mari_vec3_normalize(sweep->axis, mari_vec3_normalize(path, MARI_AXIS_Y));
    mari_vec3 across = mari_vec3_normalize(mari_vec3_reject(sweep->across, along), MARI_AXIS_X);
    mari_vec3 deep = mari_vec3_cross(along, across);
    for (int i = 0; i < sweep->sides; i++) {
        float angle = 2.0f * MARI_PI * (float)i / (float)sweep->sides;
        mari_vec3 point = mari_vec3_add_scaled(ring.centre, across, ring.width * mari_cosf(angle));
        point = mari_vec3_add_scaled(point, deep, ring.depth * mari_sinf(angle));
        mari_clay_point(clay, sweep->material, point, sweep->rings[span].role);
        mari_clay_share(clay, sweep->rings[span + 1].role, t);
    }
}

void mari_clay_sweep(mari_clay *clay, const mari_sweep *sweep)
{
    outline line = trace_outline(sweep->rings);
    assert(line.count >= 2);
    for (int span = 0; span + 1 < line.count; span++) {
        for (int step = 0; step < sweep->steps; step++)
            add_ring(clay, sweep, &line, span, (float)step / (float)sweep->steps);
    }
    add_ring(clay, sweep, &line, line.count - 2, 1.0f);
    mari_clay_stitch(clay, (line.count - 1) * sweep->steps + 1, sweep->sides, true);
}

void mari_clay_ellipsoid(mari_clay *clay, const mari_ellipsoid *ellipsoid)
{
    int columns = ellipsoid->sides, rows = columns / 2 + 2;
    for (int row = 0; row < rows; row++) {
        float rise = MARI_PI * (float)row / (float)(rows - 1);
        for (int column = 0; column < columns; column++) {
            float turn = 2.0f * MARI_PI * (float)column / (float)columns;
            mari_vec3 unit = {mari_sinf(rise) * mari_sinf(turn), -mari_cosf(rise),
                              mari_sinf(rise) * mari_cosf(turn)};
            mari_clay_point(clay, ellipsoid->material,
                            mari_vec3_add(ellipsoid->centre, mari_vec3_mul(unit, ellipsoid->radii)),
                            ellipsoid->role);
        }
    }
    mari_clay_stitch(clay, rows, columns, true);
}

static void copy_vertex(mari_mesh *mesh, const mari_clay_vertex *vertex)
{
    int at = mesh->vertex_count++;
    mesh->positions[at] = vertex->position;
    mesh->normals[at] = mari_vec3_normalize(vertex->normal, MARI_AXIS_Z);
    for (int i = 0; i < MARI_CLAY_INFLUENCES; i++) {
        bool used = vertex->weights[i] > 0.0f;
        mesh->binds[at * MARI_CLAY_INFLUENCES + i] = (uint16_t)(used ? vertex->joints[i] : 0);
        mesh->weights[at * MARI_CLAY_INFLUENCES + i] = vertex->weights[i];
    }
}

/* `numbers` holds one more than each clay vertex's index in the mesh, or 0 while it has none. */
static void gather_part(mari_mesh *mesh, int *sources, int *numbers, const mari_clay *clay,
                        int material)
{
    mari_mesh_part part = {
        .material = material, .first_vertex = mesh->vertex_count, .first_index = mesh->index_count};
    for (int i = 0; i < clay->index_count; i++) {
        int source = clay->indices[i];
        if (clay->vertices[source].material != material) continue;
        if (!numbers[source]) {
            sources[mesh->vertex_count] = source;
            copy_vertex(mesh, &clay->vertices[source]);
            numbers[source] = mesh->vertex_count;
        }
        mesh->indices[mesh->index_count++] = (uint32_t)(numbers[source] - 1);
    }
    part.vertex_count = mesh->vertex_count - part.first_vertex;
    part.index_count = mesh->index_count - part.first_index;
    if (part.index_count) mesh->parts[mesh->part_count++] = part;
}

const int *mari_clay_to_mesh(mari_mesh *mesh, mari_arena *arena, const mari_clay *clay,
                             int material_count)
{
    int most = clay->vertex_count;
    int *sources = MARI_NEW(clay->arena, int, most), *numbers = MARI_NEW(clay->arena, int, most);
    mesh->positions = MARI_NEW(arena, mari_vec3, most);
    mesh->normals = MARI_NEW(arena, mari_vec3, most);
    mesh->influence_count = MARI_CLAY_INFLUENCES;
    mesh->binds = MARI_NEW(arena, uint16_t, MARI_CLAY_INFLUENCES * most);
    mesh->weights = MARI_NEW(arena, float, MARI_CLAY_INFLUENCES *most);
    mesh->indices = MARI_NEW(arena, uint32_t, clay->index_count);
    mesh->parts = MARI_NEW(arena, mari_mesh_part, material_count);
    if (arena->failure || clay->arena->failure) return NULL;
    for (int material = 0; material < material_count; material++)
        gather_part(mesh, sources, numbers, clay, material);
    return sources;
}
