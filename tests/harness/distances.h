/* Distances between sets of points, and from a mesh to a line, by trying every pair. */
#ifndef MARI_TESTS_HARNESS_DISTANCES_H
#define MARI_TESTS_HARNESS_DISTANCES_H

#include "math/geometry.h"
#include <stdint.h>

/* From any of the points to the nearest of the others. */
static inline float test_farthest(const mari_vec3 *points, int count, const mari_vec3 *others,
                                  int other_count)
{
    float worst = 0.0f;
    for (int i = 0; i < count; i++) {
        float nearest = INFINITY;
        for (int k = 0; k < other_count; k++)
            nearest = mari_min(nearest, mari_vec3_distance(points[i], others[k]));
        worst = mari_max(worst, nearest);
    }
    return worst;
}

/* From a line segment to the nearest edge of some triangles. */
static inline float test_edges_to_segment(const mari_vec3 *vertices, const uint32_t *indices,
                                          int index_count, mari_vec3 start, mari_vec3 end)
{
    float least = INFINITY;
    for (int i = 0; i < index_count; i++) {
        mari_vec3 a = vertices[indices[i]], b = vertices[indices[i / 3 * 3 + (i + 1) % 3]];
        mari_vec2 at = mari_segments_nearest(a, b, start, end);
        least = mari_min(least, mari_vec3_distance(mari_vec3_lerp(a, b, at.x),
                                                   mari_vec3_lerp(start, end, at.y)));
    }
    return least;
}

#endif
