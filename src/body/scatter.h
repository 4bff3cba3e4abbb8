/* Scattering points over triangles, thinning them on a grid, and bounding them in clusters. */
#ifndef MARI_BODY_SCATTER_H
#define MARI_BODY_SCATTER_H

#include "math/geometry.h"
#include <stddef.h>
#include <stdint.h>

static inline float mari_longest_edge(mari_vec3 a, mari_vec3 b, mari_vec3 c)
{
    float longest = mari_max(0.0f, mari_vec3_distance(a, b));
    return mari_max(mari_max(longest, mari_vec3_distance(b, c)), mari_vec3_distance(c, a));
}

/* Of a triangle, 0 to 2, for the point that has these parts of its three corners. */
static inline int mari_nearest_corner(int i, int j, int k)
{
    return i >= j && i >= k ? 0 : j >= k ? 1 : 2;
}

/* A number for the cube of a grid that holds a point, with `group` in its top 8 bits. */
static inline uint64_t mari_grid_key(int group, mari_vec3 point, float spacing)
{
    static const float half_range = 1 << 17;
    float along[3] = {point.x, point.y, point.z};
    uint64_t key = (uint64_t)group << 2;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        key = key << 18 |
              (uint32_t)mari_clamp(along[i] / spacing + half_range, 0.0f, 2.0f * half_range - 1.0f);
    }
    return key;
}

/* Where to start looking for that key in a table of 2 ^ `bits` places. */
static inline size_t mari_grid_hash(uint64_t key, int bits)
{
    return (size_t)(key * 0x9e3779b97f4a7c15u >> (64 - bits));
}

/* Puts the item nearest their middle first, and returns how far the furthest is from it. Each is
 * `size` bytes, with its position at `offset`. */
float mari_cluster_centre(void *items, int count, size_t size, size_t offset);

#define MARI_CLUSTER_CENTRE(type, items, count, position)                                          \
    mari_cluster_centre(items, count, sizeof(type), offsetof(type, position))

#endif
