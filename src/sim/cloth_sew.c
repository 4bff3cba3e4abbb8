/* From triangles to particles: seams are sewn, pins chosen, and the rest ordered from the pins. */
#include "base/sort.h"
#include "math/geometry.h"
#include "sim/cloth.h"
#include <string.h>

/* Vertices in one cell of a grid this many times finer than the cloth's size are one particle. */
static const float weld_cells = 50000.0f;

/* Three numbers to sort by, and what they belong to. */
typedef struct sort_key {
    int parts[3];
    int item;
} sort_key;

/* A particle before it has its final number. */
typedef struct knot {
    mari_cloth_particle particle;
    int piece; /* another knot of the same piece, or itself for the one that stands for it */
    float top, bottom;
    bool on_moving_triangle, used;
    int number;
} knot;

typedef struct sewing {
    const mari_cloth_desc *desc;
    mari_cloth_sheet *sheet;
    sort_key *keys; /* one an index */
    int *knot_of_vertex;
    int knot_count;
    knot *knots;
    int triangle_count;
    mari_cloth_triangle *triangles;
} sewing;

static int compare_parts(const sort_key *a, const sort_key *b, int count)
{
    for (int i = 0; i < count; i++) {
        if (a->parts[i] != b->parts[i]) return a->parts[i] < b->parts[i] ? -1 : 1;
    }
    return 0;
}

static int compare_keys(const void *left, const void *right)
{
    const sort_key *a = left, *b = right;
    int order = compare_parts(a, b, 3);
    return order != 0 ? order : a->item - b->item;
}

static void sort_keys(const sewing *sew, int count)
{
    mari_sort(sew->keys, (size_t)count, sizeof *sew->keys, compare_keys);
}

static mari_vec3 knot_position(const sewing *sew, int index)
{
    return sew->desc->positions[sew->knots[index].particle.vertex];
}

static void weld(sewing *sew)
{
    const mari_cloth_desc *desc = sew->desc;
    mari_box box = MARI_BOX_EMPTY;
    for (int i = 0; i < desc->index_count; i++)
        mari_box_grow(&box, desc->positions[desc->indices[i]]);
    float per_cell = weld_cells / mari_max(mari_vec3_distance(box.low, box.high), 1e-6f);
    for (int i = 0; i < desc->index_count; i++) {
        int vertex = (int)desc->indices[i];
        mari_vec3 cell = mari_vec3_scale(mari_vec3_sub(desc->positions[vertex], box.low), per_cell);
        sew->keys[i] = (sort_key){{(int)cell.x, (int)cell.y, (int)cell.z}, vertex};
    }
    sort_keys(sew, desc->index_count);
    for (int vertex = 0; vertex < desc->vertex_count; vertex++) {
        sew->knot_of_vertex[vertex] = MARI_NONE;
    }
    for (int i = 0; i < desc->index_count; i++) {
        int vertex = sew->keys[i].item;
        if (i == 0 || compare_parts(&sew->keys[i], &sew->keys[i - 1], 3) != 0) {
            float y = desc->positions[vertex].y;
            sew->knots[sew->knot_count] =
                (knot){.particle = {vertex, INFINITY, MARI_NONE, INFINITY},
                       .piece = sew->knot_count,
                       .top = y,
                       .bottom = y};
            sew->knot_count++;
        }
        sew->knot_of_vertex[vertex] = sew->knot_count - 1;
        float *freedom = &sew->knots[sew->knot_count - 1].particle.freedom;
        if (desc->freedom) *freedom = mari_clamp(desc->freedom[vertex], 0.0f, *freedom);
    }
}

/* Without those that have no area, or that only repeat another for its back. */
static void list_triangles(sewing *sew)
{
    int count = 0;
    for (int i = 0; i < sew->desc->index_count; i += 3) {
        const uint32_t *corners = sew->desc->indices + i;
        int a = sew->knot_of_vertex[corners[0]], b = sew->knot_of_vertex[corners[1]];
        int c = sew->knot_of_vertex[corners[2]];
        if (a == b || b == c || a == c) continue;
        int low = mari_min_int(a, mari_min_int(b, c)), high = mari_max_int(a, mari_max_int(b, c));
        sew->keys[count++] = (sort_key){{low, a ^ b ^ c ^ low ^ high, high}, i};
    }
    sort_keys(sew, count);
    for (int i = 0; i < count; i++) {
        if (i > 0 && compare_parts(&sew->keys[i], &sew->keys[i - 1], 3) == 0) continue;
        const int *parts = sew->keys[i].parts;
        sew->triangles[sew->triangle_count++] =
            (mari_cloth_triangle){{parts[0], parts[1], parts[2]}};
    }
}

static knot *piece_of(const sewing *sew, int index)
{
    knot *knots = sew->knots;
    while (knots[index].piece != index) {
        knots[index].piece = knots[knots[index].piece].piece;
        index = knots[index].piece;
    }
    return &knots[index];
}

static void pin_tops(const sewing *sew)
{
    for (int i = 0; i < sew->triangle_count; i++) {
        for (int k = 1; k < 3; k++) {
            knot *piece = piece_of(sew, sew->triangles[i].corners[0]);
            knot *other = piece_of(sew, sew->triangles[i].corners[k]);
            other->piece = piece->piece;
            piece->top = mari_max(piece->top, other->top);
            piece->bottom = mari_min(piece->bottom, other->bottom);
        }
    }
    float share = sew->desc->fabric.pinned_share;
    for (int i = 0; i < sew->knot_count; i++) {
        const knot *piece = piece_of(sew, i);
        mari_cloth_particle *particle = &sew->knots[i].particle;
        float depth = piece->top - knot_position(sew, i).y;
        if (share > 0.0f && depth <= share * (piece->top - piece->bottom)) particle->freedom = 0.0f;
        if (particle->freedom == 0.0f) *particle = (mari_cloth_particle){particle->vertex, 0, i, 0};
    }
}

/* Keeps those that move, and their neighbours, from which the cloth takes its direction. */
static void drop_pinned_triangles(sewing *sew)
{
    for (int i = 0; i < sew->triangle_count; i++) {
        const int *corners = sew->triangles[i].corners;
        bool moves = false;
        for (int k = 0; k < 3; k++) moves |= sew->knots[corners[k]].particle.freedom > 0.0f;
        for (int k = 0; k < 3; k++) sew->knots[corners[k]].on_moving_triangle |= moves;
    }
    int kept = 0;
    for (int i = 0; i < sew->triangle_count; i++) {
        const int *corners = sew->triangles[i].corners;
        int touching = 0;
        for (int k = 0; k < 3; k++) touching += sew->knots[corners[k]].on_moving_triangle;
        if (touching < 2) continue;
        for (int k = 0; k < 3; k++) sew->knots[corners[k]].used = true;
        sew->triangles[kept++] = sew->triangles[i];
    }
    sew->triangle_count = kept;
}

static bool shorten_way(const sewing *sew, int from, int to)
{
    const mari_cloth_particle *start = &sew->knots[from].particle;
    mari_cloth_particle *end = &sew->knots[to].particle;
    if (start->pin_distance >= end->pin_distance) return false;
    float distance =
        start->pin_distance + mari_vec3_distance(knot_position(sew, from), knot_position(sew, to));
    if (distance >= end->pin_distance) return false;
    end->pin = start->pin;
    end->pin_distance = distance;
    return true;
}

/* Triangles lie in order of place, so sweeps to and fro settle in a few rounds. Stopping early
 * would only leave some tethers slack. */
static void measure_from_pins(const sewing *sew)
{
    bool changed = true;
    for (int sweep = 0; changed && sweep < 256; sweep++) {
        changed = false;
        for (int i = 0; i < sew->triangle_count; i++) {
            const int *corners =
                sew->triangles[sweep % 2 ? sew->triangle_count - 1 - i : i].corners;
            for (int k = 0; k < 3; k++) {
                changed |= shorten_way(sew, corners[k], corners[(k + 1) % 3]);
                changed |= shorten_way(sew, corners[(k + 1) % 3], corners[k]);
            }
        }
    }
}

static void number_knots(const sewing *sew)
{
    mari_cloth_sheet *sheet = sew->sheet;
    for (int i = 0; i < sew->knot_count; i++) {
        const mari_cloth_particle *particle = &sew->knots[i].particle;
        if (!sew->knots[i].used) continue;
        int tenths_of_mm = (int)mari_min(particle->pin_distance * 1e4f, 1e9f);
        sew->keys[sheet->particle_count++] =
            (sort_key){{particle->freedom > 0.0f, tenths_of_mm}, i};
        sheet->pin_count += particle->freedom == 0.0f;
    }
    sort_keys(sew, sheet->particle_count);
    for (int i = 0; i < sheet->particle_count; i++) sew->knots[sew->keys[i].item].number = i;
}

static bool moves(const sewing *sew, int vertex)
{
    int index = sew->knot_of_vertex[vertex];
    return index != MARI_NONE && sew->knots[index].used &&
           sew->knots[index].particle.freedom > 0.0f;
}

static bool keep_particles(const sewing *sew, mari_arena *arena)
{
    mari_cloth_sheet *sheet = sew->sheet;
    for (int vertex = 0; vertex < sew->desc->vertex_count; vertex++) {
        sheet->moved_count += moves(sew, vertex);
    }
    sheet->particles = MARI_NEW(arena, mari_cloth_particle, sheet->particle_count);
    sheet->triangles = MARI_NEW(arena, mari_cloth_triangle, sew->triangle_count);
    sheet->moved_vertices = MARI_NEW(arena, int, sheet->moved_count);
    sheet->moved_particles = MARI_NEW(arena, int, sheet->moved_count);
    if (arena->failure != MARI_OK) return false;
    for (const knot *each = sew->knots; each < sew->knots + sew->knot_count; each++) {
        if (!each->used) continue;
        mari_cloth_particle *particle = &sheet->particles[each->number];
        *particle = each->particle;
        if (particle->pin != MARI_NONE) particle->pin = sew->knots[particle->pin].number;
    }
    sheet->triangle_count = sew->triangle_count;
    for (int i = 0; i < 3 * sew->triangle_count; i++) {
        sheet->triangles[i / 3].corners[i % 3] =
            sew->knots[sew->triangles[i / 3].corners[i % 3]].number;
    }
    for (int vertex = 0, i = 0; vertex < sew->desc->vertex_count; vertex++) {
        if (!moves(sew, vertex)) continue;
        sheet->moved_vertices[i] = vertex;
        sheet->moved_particles[i++] = sew->knots[sew->knot_of_vertex[vertex]].number;
    }
    return true;
}

/* An edge of three or more triangles gets a hinge between each and the next. */
static bool keep_edges(const sewing *sew, mari_arena *arena)
{
    mari_cloth_sheet *sheet = sew->sheet;
    int count = 3 * sheet->triangle_count, repeats = 0;
    for (int i = 0; i < count; i++) {
        const int *corners = sheet->triangles[i / 3].corners;
        int a = corners[i % 3], b = corners[(i + 1) % 3];
        sew->keys[i] =
            (sort_key){{mari_max_int(a, b), mari_min_int(a, b), corners[(i + 2) % 3]}, i};
    }
    sort_keys(sew, count);
    for (int i = 1; i < count; i++)
        repeats += compare_parts(&sew->keys[i], &sew->keys[i - 1], 2) == 0;
    sheet->edges = MARI_NEW(arena, mari_cloth_edge, count - repeats);
    sheet->hinges = MARI_NEW(arena, mari_cloth_hinge, repeats);
    if (!sheet->edges || !sheet->hinges) return false;
    for (int i = 0; i < count; i++) {
        const int *parts = sew->keys[i].parts;
        if (i > 0 && compare_parts(&sew->keys[i], &sew->keys[i - 1], 2) == 0) {
            sheet->hinges[sheet->hinge_count++] = (mari_cloth_hinge){
                .corners = {parts[0], parts[1], parts[2], sew->keys[i - 1].parts[2]}};
        } else if (parts[0] >= sheet->pin_count) {
            const mari_vec3 *positions = sew->desc->positions;
            sheet->edges[sheet->edge_count++] =
                (mari_cloth_edge){{parts[1], parts[0]},
                                  mari_vec3_distance(positions[sheet->particles[parts[0]].vertex],
                                                     positions[sheet->particles[parts[1]].vertex])};
        }
    }
    return true;
}

/* Neighbours in a list share particles, so each would wait for the one before. Taking turns among
 * several stretches of the list lets the processor overlap them. */
static bool interleave(void *items, int count, size_t size, mari_arena *scratch)
{
    enum { stretches = 6 };
    const char *copy = mari_arena_copy(scratch, items, (size_t)count, size);
    int length = count / stretches;
    for (int i = 0; copy && i < length * stretches; i++) {
        size_t from = (size_t)(i % stretches) * (size_t)length + (size_t)(i / stretches);
        memcpy((char *)items + (size_t)i * size, copy + from * size, size);
    }
    return copy != NULL;
}

bool mari_cloth_sew(mari_cloth_sheet *sheet, mari_arena *arena, const mari_cloth_desc *desc,
                    mari_error *error)
{
    *sheet = (mari_cloth_sheet){0};
    mari_arena scratch = mari_arena_begin(&arena->allocator, SIZE_MAX);
    sewing sew = {.desc = desc,
                  .sheet = sheet,
                  .keys = MARI_NEW(&scratch, sort_key, desc->index_count),
                  .knot_of_vertex = MARI_NEW(&scratch, int, desc->vertex_count),
                  .knots =
                      MARI_NEW(&scratch, knot, mari_min_int(desc->index_count, desc->vertex_count)),
                  .triangles = MARI_NEW(&scratch, mari_cloth_triangle, desc->index_count / 3)};
    bool done = mari_arena_check(&scratch, error);
    if (done) {
        weld(&sew);
        list_triangles(&sew);
        pin_tops(&sew);
        drop_pinned_triangles(&sew);
        measure_from_pins(&sew);
        number_knots(&sew);
        done = (keep_particles(&sew, arena) && keep_edges(&sew, arena)) ||
               mari_arena_fail(arena, error);
    }
    if (done) {
        done = (interleave(sheet->edges, sheet->edge_count, sizeof *sheet->edges, &scratch) &&
                interleave(sheet->hinges, sheet->hinge_count, sizeof *sheet->hinges, &scratch)) ||
               mari_arena_fail(&scratch, error);
    }
    mari_arena_release(&scratch);
    return done;
}
