#include "body/scatter.h"

#include <string.h>

static mari_vec3 position_at(const char *bytes)
{
    mari_vec3 position;
    memcpy(&position, bytes, sizeof position);
    return position;
}

static void swap(char *a, char *b, size_t size)
{
    for (size_t at = 0; at < size; at++) {
        char kept = a[at];
        a[at] = b[at];
        b[at] = kept;
    }
}

float mari_cluster_centre(void *items, int count, size_t size, size_t offset)
{
    char *first = items, *end = first + (size_t)count * size;
    mari_vec3 middle = MARI_VEC3_ZERO;
    float radius = 0.0f;
    for (char *item = first; item < end; item += size)
        middle = mari_vec3_add_scaled(middle, position_at(item + offset), 1.0f / (float)count);
    for (char *item = first; item < end; item += size) {
        if (mari_vec3_distance(position_at(item + offset), middle) <
            mari_vec3_distance(position_at(first + offset), middle))
            swap(item, first, size);
    }
    for (char *item = first; item < end; item += size)
        radius = mari_max(
            radius, mari_vec3_distance(position_at(item + offset), position_at(first + offset)));
    return radius;
}
