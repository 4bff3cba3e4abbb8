/* A figure's outline from the front, with its depth. */
#include "rig/finder.h"

bool mari_silhouette_create(mari_silhouette *view, mari_arena *arena)
{
    size_t count = (size_t)2 * MARI_SILHOUETTE_MOST * MARI_SILHOUETTE_MOST;
    *view = (mari_silhouette){.front = MARI_NEW(arena, float, count),
                              .back = MARI_NEW(arena, float, count)};
    return view->front && view->back;
}

static int pixel_at(const mari_silhouette *view, int side, int column, int row)
{
    return row * 2 * view->size + view->size + (side == MARI_LEFT ? column : -1 - column);
}

bool mari_silhouette_has(const mari_silhouette *view, int side, int column, int row)
{
    if (row < 0 || row >= view->size || column < -view->size || column >= view->size) return false;
    int pixel = pixel_at(view, side, column, row);
    return view->front[pixel] > view->behind;
}

mari_vec2 mari_silhouette_depths(const mari_silhouette *view, int side, int column, int row)
{
    int pixel = pixel_at(view, side, column, row);
    return (mari_vec2){view->back[pixel], view->front[pixel]};
}

static void plot(mari_silhouette *view, int column, int row, float z)
{
    int pixel = pixel_at(view, MARI_LEFT, column, row);
    view->front[pixel] = mari_max(view->front[pixel], z);
    view->back[pixel] = mari_min(view->back[pixel], z);
}

/* X and Y are in pixels. A pixel is filled when the triangle covers its centre. */
static void draw_triangle(mari_silhouette *view, mari_vec3 a, mari_vec3 b, mari_vec3 c)
{
    mari_vec3 low = mari_vec3_min(a, mari_vec3_min(b, c)),
              high = mari_vec3_max(a, mari_vec3_max(b, c));
    float area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    if (area == 0.0f) return;
    const float slack = -1e-4f; /* closes the crack between two triangles */
    int left = mari_max_int((int)ceilf(low.x - 0.5f), -view->size),
        right = mari_min_int((int)floorf(high.x - 0.5f), view->size - 1),
        top = mari_min_int((int)floorf(high.y - 0.5f), view->size - 1);
    for (int row = mari_max_int((int)ceilf(low.y - 0.5f), 0); row <= top; row++) {
        for (int column = left; column <= right; column++) {
            float x = (float)column + 0.5f - a.x, y = (float)row + 0.5f - a.y;
            float u = (x * (c.y - a.y) - y * (c.x - a.x)) / area,
                  v = (y * (b.x - a.x) - x * (b.y - a.y)) / area;
            if (u >= slack && v >= slack && 1.0f - u - v >= slack)
                plot(view, column, row, a.z + u * (b.z - a.z) + v * (c.z - a.z));
        }
    }
}

void mari_silhouette_draw(mari_silhouette *view, const mari_rig_surface *surface, mari_mat34 move,
                          int size)
{
    float top = 0.0f, reach = 1e-12f;
    for (int v = 0; v < surface->vertex_count; v++) {
        mari_vec3 at = mari_mat34_point(move, surface->positions[v]);
        top = mari_max(top, at.y);
        reach = mari_max(reach, fabsf(at.x));
    }
    view->size = size;
    view->behind = -INFINITY;
    view->cell = mari_max(top, reach) / (float)(size - 1);
    view->rows = mari_min_int((int)(top / view->cell) + 1, size);
    for (int i = 0; i < 2 * size * size; i++) {
        view->front[i] = -INFINITY;
        view->back[i] = INFINITY;
    }
    mari_vec3 to_pixels = {1.0f / view->cell, 1.0f / view->cell, 1.0f}, at[3];
    for (size_t i = 0; i < 3 * (size_t)surface->triangle_count; i++) {
        at[i % 3] = mari_vec3_mul(mari_mat34_point(move, surface->positions[surface->indices[i]]),
                                  to_pixels);
        if (i % 3 == 2) draw_triangle(view, at[0], at[1], at[2]);
    }
}

float mari_silhouette_symmetry(const mari_silhouette *view, int shift)
{
    int filled = 0, matched = 0;
    for (int row = 0; row < view->rows; row++) {
        for (int column = -view->size; column < view->size; column++) {
            if (!mari_silhouette_has(view, MARI_LEFT, column, row)) continue;
            filled++;
            matched += mari_silhouette_has(view, MARI_RIGHT, column - shift, row);
        }
    }
    return filled ? (float)matched / (float)filled : 0.0f;
}

float mari_silhouette_heel(const mari_silhouette *view, int side)
{
    float heel = INFINITY;
    for (int column = 0; column < view->size; column++)
        heel = mari_min(heel, mari_silhouette_depths(view, side, column, view->rows / 40).x);
    return isfinite(heel) ? heel : -INFINITY;
}
