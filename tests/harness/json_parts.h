/* Small parts of JSON. */
#ifndef MARI_TESTS_HARNESS_JSON_PARTS_H
#define MARI_TESTS_HARNESS_JSON_PARTS_H

#include "support/json.h"
#include <marionette/math.h>

static inline json_t *test_json_item(const json_t *object, const char *array, int index)
{
    return json_array_get(json_object_get(object, array), (size_t)index);
}

static inline json_t *test_json_point(mari_vec3 point)
{
    return mari_json_from_floats((float[]){point.x, point.y, point.z}, 3);
}

#endif
