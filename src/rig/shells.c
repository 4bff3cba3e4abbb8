#include "rig/shells.h"

#include "rig/rig.h"

/* Of the height: vertices this close are at one place. */
static const float weld_distance = 2e-5f;

/* Slivers and obtuse corners would give weights that are huge or negative. */
static const float least_cotangent = 0.05f, most_cotangent = 10.0f;

int mari_shells_point_at(const mari_shells *shells, mari_vec3 place)
{
    int best = MARI_NONE;
    float nearest = 0.5f * shells->grid.cell;
    for (int corner = 0; corner < 8; corner++) {
        for (int p = mari_point_grid_first(&shells->grid, place, corner); p != MARI_NONE;
             p = shells->grid.next[p]) {
            float distance = mari_vec3_distance(shells->points[p], place);
            if (distance < nearest) nearest = distance, best = p;
        }
    }
    return best;
}

int mari_shells_pieces(int *piece_of_point, const mari_shells *shells, const bool *chosen)
{
    int *parents = piece_of_point, count = 0;
    for (int p = 0; p < shells->point_count; p++) parents[p] = !chosen || chosen[p] ? p : MARI_NONE;
    for (int e = 0; e < shells->edge_count; e++) {
        int a = shells->edges[e].a, b = shells->edges[e].b;
        if (parents[a] == MARI_NONE || parents[b] == MARI_NONE) continue;
        a = mari_rig_root(parents, a), b = mari_rig_root(parents, b);
        parents[mari_max_int(a, b)] = mari_min_int(a, b);
    }
    /* A parent comes before its children, so it has its number by then. */
    for (int p = 0; p < shells->point_count; p++) {
        if (parents[p] != MARI_NONE) parents[p] = parents[p] == p ? count++ : parents[parents[p]];
    }
    return count;
}

bool mari_shells_crossing(mari_vec3 *place, const mari_shells *shells, int edge, float x)
{
    mari_vec3 a = shells->points[shells->edges[edge].a], b = shells->points[shells->edges[edge].b];
    if ((a.x < x) == (b.x < x)) return false;
    *place = mari_vec3_lerp(a, b, (x - a.x) / (b.x - a.x));
    return true;
}

static void add_triangle(mari_shells *s, const uint32_t *vertices)
{
    int p[3];
    for (int k = 0; k < 3; k++) p[k] = s->point_of_vertex[vertices[k]];
    mari_vec3 normal = mari_vec3_cross(mari_vec3_sub(s->points[p[1]], s->points[p[0]]),
                                       mari_vec3_sub(s->points[p[2]], s->points[p[0]]));
    float twice_area = mari_vec3_length(normal);
    for (int k = 0; k < 3; k++) {
        int a = p[k], b = p[(k + 1) % 3];
        mari_vec3 apex = s->points[p[(k + 2) % 3]];
        float dot =
            mari_vec3_dot(mari_vec3_sub(s->points[a], apex), mari_vec3_sub(s->points[b], apex));
        float cotangent = twice_area > 0.0f ? dot / twice_area : 0.0f;
        s->edges[s->edge_count++] =
            (mari_shell_edge){a, b, 0.5f * mari_clamp(cotangent, least_cotangent, most_cotangent)};
        s->areas[a] += twice_area / 6.0f;
        s->normals[a] = mari_vec3_add_scaled(s->normals[a], normal, 1.0f / 6.0f);
    }
}

bool mari_shells_build(mari_shells *shells, mari_arena *arena, const mari_vec3 *positions,
                       int vertex_count, const uint32_t *indices, int index_count)
{
    mari_shells *s = shells;
    *s = (mari_shells){.point_of_vertex = MARI_NEW(arena, int, vertex_count),
                       .points = MARI_NEW(arena, mari_vec3, vertex_count),
                       .edges = MARI_NEW(arena, mari_shell_edge, index_count)};
    mari_box box = mari_box_around(positions, vertex_count);
    s->low = box.low;
    s->high = box.high;
    s->height = mari_max(s->high.y - s->low.y, 1e-6f);
    float weld = weld_distance * s->height;
    if (!mari_point_grid_begin(&s->grid, arena, vertex_count, 2.0f * weld) || arena->failure)
        return false;
    for (int v = 0; v < vertex_count; v++) {
        int point = mari_shells_point_at(s, positions[v]);
        if (point == MARI_NONE) {
            point = s->point_count++;
            s->points[point] = positions[v];
            mari_point_grid_add(&s->grid, point, positions[v]);
        }
        s->point_of_vertex[v] = point;
    }
    s->normals = MARI_NEW(arena, mari_vec3, s->point_count);
    s->areas = MARI_NEW(arena, float, s->point_count);
    s->shell_of_point = MARI_NEW(arena, int, s->point_count);
    if (arena->failure) return false;
    for (int i = 0; i + 2 < index_count; i += 3) add_triangle(s, indices + i);
    for (int p = 0; p < s->point_count; p++) {
        s->areas[p] += weld * weld;
        s->normals[p] = mari_vec3_scale(s->normals[p], 1.0f / s->areas[p]);
    }
    s->shell_count = mari_shells_pieces(s->shell_of_point, s, NULL);
    return true;
}
