#include "rig/enclosure.h"

enum { cells_along_longest_side = 224 };

/* A cell counts the axes that enclose it in its low bits. */
enum { SURFACE = 4, AXES_THAT_ENCLOSE = 2 };

static size_t cell_at(const mari_enclosure *e, mari_vec3 place)
{
    mari_vec3 at = mari_vec3_scale(mari_vec3_sub(place, e->origin), 1.0f / e->cell);
    size_t x = (size_t)mari_clamp(at.x, 0.0f, (float)(e->size[0] - 1));
    size_t y = (size_t)mari_clamp(at.y, 0.0f, (float)(e->size[1] - 1));
    size_t z = (size_t)mari_clamp(at.z, 0.0f, (float)(e->size[2] - 1));
    return (z * (size_t)e->size[1] + y) * (size_t)e->size[0] + x;
}

static int steps_along(const mari_enclosure *e, mari_vec3 a, mari_vec3 b)
{
    return 1 + (int)mari_min(2.0f * mari_vec3_distance(a, b) / e->cell,
                             4.0f * cells_along_longest_side);
}

static void mark_triangle(mari_enclosure *e, mari_vec3 a, mari_vec3 b, mari_vec3 c)
{
    int rows = mari_max_int(steps_along(e, a, b), steps_along(e, a, c));
    for (int row = 0; row <= rows; row++) {
        float down = (float)row / (float)rows;
        mari_vec3 from = mari_vec3_lerp(a, b, down), to = mari_vec3_lerp(a, c, down);
        int steps = steps_along(e, from, to);
        for (int i = 0; i <= steps; i++)
            e->cells[cell_at(e, mari_vec3_lerp(from, to, (float)i / (float)steps))] = SURFACE;
    }
}

static void count_line(uint8_t *line, size_t stride, size_t count)
{
    size_t first = 0;
    while (first < count && !(line[first * stride] & SURFACE)) first++;
    while (count > first && !(line[(count - 1) * stride] & SURFACE)) count--;
    for (size_t i = first; i < count; i++) line[i * stride]++;
}

bool mari_enclosure_build(mari_enclosure *enclosure, mari_arena *arena, const mari_shells *shells)
{
    mari_enclosure *e = enclosure;
    mari_vec3 extent = mari_vec3_sub(shells->high, shells->low);
    e->cell = mari_max(shells->height, mari_max(extent.x, extent.z)) / cells_along_longest_side;
    const float sides[3] = {extent.x, extent.y, extent.z};
    for (int axis = 0; axis < 3; axis++)
        e->size[axis] = 3 + (int)mari_clamp(sides[axis] / e->cell, 0.0f, cells_along_longest_side);
    /* Centred, so that a symmetric surface fills it symmetrically. */
    mari_vec3 span = {(float)e->size[0], (float)e->size[1], (float)e->size[2]};
    e->origin = mari_vec3_add_scaled(mari_vec3_lerp(shells->low, shells->high, 0.5f), span,
                                     -0.5f * e->cell);
    const size_t sizes[3] = {(size_t)e->size[0], (size_t)e->size[1], (size_t)e->size[2]};
    const size_t strides[3] = {1, sizes[0], sizes[0] * sizes[1]};
    e->cells = MARI_NEW(arena, uint8_t, strides[2] * sizes[2]);
    if (!e->cells) return false;
    for (int i = 0; i < shells->edge_count; i += 3) {
        mark_triangle(e, shells->points[shells->edges[i].a], shells->points[shells->edges[i + 1].a],
                      shells->points[shells->edges[i + 2].a]);
    }
    for (int axis = 0; axis < 3; axis++) {
        int u = axis == 0 ? 1 : 0, v = axis == 2 ? 1 : 2;
        for (size_t j = 0; j < sizes[v]; j++) {
            for (size_t i = 0; i < sizes[u]; i++)
                count_line(e->cells + i * strides[u] + j * strides[v], strides[axis], sizes[axis]);
        }
    }
    return true;
}

float mari_enclosure_air(const mari_enclosure *enclosure, mari_vec3 from, mari_vec3 to)
{
    int steps = steps_along(enclosure, from, to) / 2 + 1, in_air = 0;
    for (int i = 0; i < steps; i++) {
        mari_vec3 place = mari_vec3_lerp(from, to, ((float)i + 0.5f) / (float)steps);
        in_air += enclosure->cells[cell_at(enclosure, place)] < AXES_THAT_ENCLOSE;
    }
    return mari_vec3_distance(from, to) * (float)in_air / (float)steps;
}
