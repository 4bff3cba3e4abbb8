#include "asset/polygons.h"

#include "asset/influences.h"
#include "asset/load_faults.h"
#include "base/sort.h"
#include "math/geometry.h"
#include <limits.h>
#include <string.h>

/* A polygon with more corners than `most_clipped` becomes a fan, as clipping takes cubic time. */
enum { few_weights = 4, most_weights = 8, most_clipped = 128 };

/* Corners that agree in all of this share a vertex. */
typedef struct corner_key {
    int material, point;
    struct {
        mari_vec3 normal;
        mari_vec2 uvs[2];
        mari_vec4 color;
    } look;
    int corner;
} corner_key;

typedef struct builder {
    mari_mesh *mesh;
    const mari_polygons *from;
    mari_arena *kept, scratch;
    int key_count;
    corner_key *keys;
    int *vertex_of_corner, *part_of_corner;
    int *point_of_vertex;
} builder;

/* Twice the area, along the normal of a counter-clockwise polygon (Newell's method). */
static mari_vec3 area_vector(const mari_polygons *from, int first, int size)
{
    mari_vec3 sum = MARI_VEC3_ZERO, origin = from->points[from->corners[first]];
    for (int i = first + 2; i < first + size; i++) {
        sum = mari_vec3_add(
            sum, mari_vec3_cross(mari_vec3_sub(from->points[from->corners[i - 1]], origin),
                                 mari_vec3_sub(from->points[from->corners[i]], origin)));
    }
    return sum;
}

static mari_vec3 *smooth_normals(builder *b)
{
    const mari_polygons *from = b->from;
    mari_vec3 *sums = MARI_NEW(&b->scratch, mari_vec3, from->point_count);
    for (int p = 0, first = 0; sums && p < from->polygon_count; first += from->sizes[p++]) {
        if (from->sizes[p] < 3) continue;
        mari_vec3 area = area_vector(from, first, from->sizes[p]);
        for (const int *at = from->corners + first; at < from->corners + first + from->sizes[p];
             at++)
            sums[*at] = mari_vec3_add_scaled(sums[*at], area, from->clockwise ? -1.0f : 1.0f);
    }
    for (int i = 0; sums && i < from->point_count; i++) {
        float size = fabsf(sums[i].x) + fabsf(sums[i].y) + fabsf(sums[i].z);
        sums[i] = size > 1e-30f && size < INFINITY
                      ? mari_vec3_normalize(mari_vec3_scale(sums[i], 1.0f / size), MARI_AXIS_Y)
                      : MARI_AXIS_Y;
    }
    return sums;
}

static int compare_looks(const corner_key *a, const corner_key *b)
{
    if (a->material != b->material) return a->material < b->material ? -1 : 1;
    if (a->point != b->point) return a->point < b->point ? -1 : 1;
    float first[sizeof a->look / sizeof(float)], second[MARI_COUNT_OF(first)];
    memcpy(first, &a->look, sizeof first);
    memcpy(second, &b->look, sizeof second);
    for (int i = 0; i < MARI_COUNT_OF(first); i++) {
        if (first[i] != second[i]) return first[i] < second[i] ? -1 : 1;
    }
    return 0;
}

static int compare_keys(const void *left, const void *right)
{
    const corner_key *a = left, *b = right;
    int order = compare_looks(a, b);
    return order ? order : (a->corner > b->corner) - (a->corner < b->corner);
}

/* Sorts the corners so that those of one vertex, and of one part, lie together, and counts both. */
static bool sort_corners(builder *b)
{
    const mari_polygons *from = b->from;
    const mari_vec3 *smooth = smooth_normals(b);
    b->keys = MARI_NEW(&b->scratch, corner_key, from->corner_count);
    if (!smooth || !b->keys) return false;
    for (int p = 0, first = 0; p < from->polygon_count; first += from->sizes[p++]) {
        if (from->sizes[p] < 3) continue;
        b->mesh->index_count += 3 * (from->sizes[p] - 2);
        for (int c = first; c < first + from->sizes[p]; c++) {
            corner_key *key = &b->keys[b->key_count++];
            *key = (corner_key){from->materials[p], from->corners[c], .corner = c};
            key->look.normal = smooth[key->point];
            if (from->normals)
                key->look.normal = mari_vec3_normalize(from->normals[c], key->look.normal);
            for (int set = 0; set < 2; set++)
                if (from->uvs[set]) key->look.uvs[set] = from->uvs[set][c];
            if (from->colors) key->look.color = from->colors[c];
        }
    }
    mari_sort(b->keys, (size_t)b->key_count, sizeof *b->keys, compare_keys);
    for (int i = 0; i < b->key_count; i++) {
        b->mesh->vertex_count += i == 0 || compare_looks(&b->keys[i - 1], &b->keys[i]) != 0;
        b->mesh->part_count += i == 0 || b->keys[i - 1].material != b->keys[i].material;
    }
    return true;
}

static bool has_memory(const builder *b)
{
    return b->kept->failure == MARI_OK && b->scratch.failure == MARI_OK;
}

static bool make_vertices(builder *b)
{
    mari_mesh *mesh = b->mesh;
    int count = mesh->vertex_count;
    mesh->positions = MARI_NEW(b->kept, mari_vec3, count);
    mesh->normals = MARI_NEW(b->kept, mari_vec3, count);
    for (int set = 0; set < 2; set++)
        if (b->from->uvs[set]) mesh->uvs[set] = MARI_NEW(b->kept, mari_vec2, count);
    if (b->from->colors) mesh->colors = MARI_NEW(b->kept, mari_vec4, count);
    mesh->parts = MARI_NEW(b->kept, mari_mesh_part, mesh->part_count);
    b->vertex_of_corner = MARI_NEW(&b->scratch, int, b->from->corner_count);
    b->part_of_corner = MARI_NEW(&b->scratch, int, b->from->corner_count);
    b->point_of_vertex = MARI_NEW(&b->scratch, int, count);
    if (!has_memory(b)) return false;

    for (int i = 0, vertex = -1, part = -1; i < b->key_count; i++) {
        const corner_key *key = &b->keys[i];
        if (i == 0 || key[-1].material != key->material)
            mesh->parts[++part] = (mari_mesh_part){key->material, .first_vertex = vertex + 1};
        if (i == 0 || compare_looks(key - 1, key) != 0) {
            b->point_of_vertex[++vertex] = key->point;
            mesh->parts[part].vertex_count++;
            mesh->positions[vertex] = b->from->points[key->point];
            mesh->normals[vertex] = key->look.normal;
            for (int set = 0; set < 2; set++)
                if (mesh->uvs[set]) mesh->uvs[set][vertex] = key->look.uvs[set];
            if (mesh->colors) mesh->colors[vertex] = key->look.color;
        }
        b->vertex_of_corner[key->corner] = vertex;
        b->part_of_corner[key->corner] = part;
    }
    return true;
}

/* Positive when the way from corner `a` through `b` to `c` turns counter-clockwise about `normal`.
 */
static float turn(const mari_polygons *from, mari_vec3 normal, int a, int b, int c)
{
    mari_vec3 origin = from->points[from->corners[a]];
    return mari_vec3_dot(normal,
                         mari_vec3_cross(mari_vec3_sub(from->points[from->corners[b]], origin),
                                         mari_vec3_sub(from->points[from->corners[c]], origin)));
}

/* Whether the corner at `at` of the ring is convex, with no other corner in its triangle. */
static bool is_ear(const mari_polygons *from, mari_vec3 normal, const int *ring, int size, int at)
{
    int a = ring[(at + size - 1) % size], b = ring[at], c = ring[(at + 1) % size];
    if (!(turn(from, normal, a, b, c) > 0.0f)) return false;
    for (int i = 2; i < size - 1; i++) {
        int other = ring[(at + i) % size];
        if (turn(from, normal, a, b, other) > 0.0f && turn(from, normal, b, c, other) > 0.0f &&
            turn(from, normal, c, a, other) >= 0.0f)
            return false;
    }
    return true;
}

static void add_triangle(const builder *b, int first, int second, int third)
{
    mari_mesh_part *part = &b->mesh->parts[b->part_of_corner[first]];
    const int corners[] = {first, second, third};
    for (int i = 0; i < 3; i++) {
        int corner = corners[mari_triangle_corner(i, b->from->clockwise)];
        b->mesh->indices[part->first_index + part->index_count++] =
            (uint32_t)b->vertex_of_corner[corner];
    }
}

/* By ear clipping, which gives a convex polygon a fan from its first corner. */
static void add_polygon(const builder *b, int first, int size)
{
    if (size == 3 || size > most_clipped) {
        for (int i = 2; i < size; i++) add_triangle(b, first, first + i - 1, first + i);
        return;
    }
    int ring[most_clipped];
    for (int i = 0; i < size; i++) ring[i] = first + i;
    mari_vec3 normal = area_vector(b->from, first, size);
    for (; size >= 3; size--) {
        int tried = 1;
        while (tried <= size && !is_ear(b->from, normal, ring, size, tried % size)) tried++;
        int at = tried % size;
        add_triangle(b, ring[(at + size - 1) % size], ring[at], ring[(at + 1) % size]);
        memmove(ring + at, ring + at + 1, (size_t)(size - at - 1) * sizeof *ring);
    }
}

static bool make_triangles(builder *b)
{
    const mari_polygons *from = b->from;
    mari_mesh *mesh = b->mesh;
    mesh->indices = MARI_NEW(b->kept, uint32_t, mesh->index_count);
    if (!mesh->indices) return false;
    for (int p = 0, first = 0; p < from->polygon_count; first += from->sizes[p++]) {
        if (from->sizes[p] >= 3)
            mesh->parts[b->part_of_corner[first]].index_count += 3 * (from->sizes[p] - 2);
    }
    for (int i = 0, next = 0; i < mesh->part_count; i++) {
        mesh->parts[i].first_index = next;
        next += mesh->parts[i].index_count;
        mesh->parts[i].index_count = 0;
    }
    for (int p = 0, first = 0; p < from->polygon_count; first += from->sizes[p++]) {
        if (from->sizes[p] >= 3) add_polygon(b, first, from->sizes[p]);
    }
    return true;
}

/* The last place takes what is about to be dropped. */
typedef struct influences {
    int count;
    bool crowded;
    mari_influence list[most_weights + 1];
} influences;

static void add_weight(influences *point, int bind, float weight)
{
    int count = mari_influences_add(point->list, point->count, (mari_influence){bind, weight});
    point->crowded |= count > most_weights;
    point->count = mari_min_int(count, most_weights);
}

static bool make_weights(builder *b, const mari_observer *observer)
{
    const mari_polygons *from = b->from;
    mari_mesh *mesh = b->mesh;
    influences *points = MARI_NEW(&b->scratch, influences, from->point_count);
    if (!points) return false;
    mesh->influence_count = few_weights;
    for (int i = 0; i < from->weight_count; i++) {
        influences *point = &points[from->weights[i].point];
        if (from->weights[i].weight > 1e-20f)
            add_weight(point, from->weights[i].bind, from->weights[i].weight);
        if (point->count > few_weights) mesh->influence_count = most_weights;
    }
    size_t slots = (size_t)mesh->vertex_count * (size_t)mesh->influence_count;
    mesh->binds = MARI_NEW(b->kept, uint16_t, slots);
    mesh->weights = MARI_NEW(b->kept, float, slots);
    if (!has_memory(b)) return false;

    int crowded = 0;
    for (int vertex = 0; vertex < mesh->vertex_count; vertex++) {
        influences *point = &points[b->point_of_vertex[vertex]];
        if (!point->count) add_weight(point, from->spare_bind, 1.0f);
        crowded += point->crowded;
        mari_influences_store(mesh, vertex, point->list, point->count);
    }
    if (crowded) mari_warn_of_weights(observer, mesh->name, crowded, most_weights);
    return true;
}

/* A vertex that a shape moves, and the entry of the shape that moves it. */
typedef struct moved_vertex {
    int vertex, entry;
} moved_vertex;

static int compare_moved(const void *left, const void *right)
{
    const moved_vertex *a = left, *b = right;
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

static bool store_morph(mari_morph_target *morph, const builder *b, const mari_point_shape *shape,
                        moved_vertex *moved, int count)
{
    mari_sort(moved, (size_t)count, sizeof *moved, compare_moved);
    bool turns = false;
    for (int i = 0; shape->normal_deltas && i < count; i++)
        turns |= !mari_vec3_equal(shape->normal_deltas[moved[i].entry], MARI_VEC3_ZERO);
    *morph = (mari_morph_target){mari_arena_string(b->kept, shape->name),
                                 shape->default_weight,
                                 count,
                                 MARI_NEW(b->kept, uint32_t, count),
                                 MARI_NEW(b->kept, mari_vec3, count),
                                 turns ? MARI_NEW(b->kept, mari_vec3, count) : NULL};
    if (!has_memory(b)) return false;
    for (int i = 0; i < count; i++) {
        morph->vertices[i] = (uint32_t)moved[i].vertex;
        morph->position_deltas[i] = shape->position_deltas[moved[i].entry];
        if (turns) morph->normal_deltas[i] = shape->normal_deltas[moved[i].entry];
    }
    return true;
}

static bool make_morphs(builder *b)
{
    const mari_polygons *from = b->from;
    mari_mesh *mesh = b->mesh;
    mesh->morph_count = from->shape_count;
    mesh->morphs = MARI_NEW(b->kept, mari_morph_target, from->shape_count);
    /* These chain the vertices of each point, and mark its latest shape. All count from 1. */
    int *first = MARI_NEW(&b->scratch, int, from->point_count);
    int *next = MARI_NEW(&b->scratch, int, mesh->vertex_count);
    int *seen_in = MARI_NEW(&b->scratch, int, from->point_count);
    moved_vertex *moved = MARI_NEW(&b->scratch, moved_vertex, mesh->vertex_count);
    if (!has_memory(b)) return false;
    for (int vertex = mesh->vertex_count - 1; vertex >= 0; vertex--) {
        next[vertex] = first[b->point_of_vertex[vertex]];
        first[b->point_of_vertex[vertex]] = vertex + 1;
    }
    for (int s = 0; s < from->shape_count; s++) {
        const mari_point_shape *shape = &from->shapes[s];
        int count = 0;
        for (int entry = 0; entry < shape->count; entry++) {
            int point = shape->points[entry];
            bool still = mari_vec3_equal(shape->position_deltas[entry], MARI_VEC3_ZERO) &&
                         (!shape->normal_deltas ||
                          mari_vec3_equal(shape->normal_deltas[entry], MARI_VEC3_ZERO));
            if (still || seen_in[point] == s + 1) continue;
            seen_in[point] = s + 1;
            for (int at = first[point]; at; at = next[at - 1])
                moved[count++] = (moved_vertex){at - 1, entry};
        }
        if (!store_morph(&mesh->morphs[s], b, shape, moved, count)) return false;
    }
    return true;
}

bool mari_mesh_from_polygons(mari_mesh *mesh, mari_avatar *avatar, const mari_polygons *polygons,
                             const mari_load_options *options, mari_error *error)
{
    int limit = options->limits.vertices;
    if (polygons->corner_count > INT_MAX / 3 ||
        polygons->corner_count / MARI_MOST_CORNERS_A_VERTEX > limit)
        return mari_refuse_vertices(&options->limits, error);
    builder b = {mesh, polygons, &avatar->arena,
                 .scratch = mari_arena_begin(&options->allocator, options->limits.memory_bytes)};
    mesh->vertex_count = mesh->index_count = mesh->part_count = 0;
    bool sorted = sort_corners(&b), fits = mesh->vertex_count <= limit - avatar->vertex_count;
    if (sorted && fits && make_vertices(&b) && make_triangles(&b) &&
        make_weights(&b, &options->observer) && make_morphs(&b))
        avatar->vertex_count += mesh->vertex_count;
    bool done = mari_arena_check(&b.scratch, error) && mari_arena_check(b.kept, error) &&
                (fits || mari_refuse_vertices(&options->limits, error));
    mari_arena_release(&b.scratch);
    return done;
}
