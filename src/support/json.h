/* JSON through jansson, free of the locale, with forgiving lookups. */
#ifndef MARI_SUPPORT_JSON_H
#define MARI_SUPPORT_JSON_H

#include "base/error.h"
#include <jansson.h>

/* Takes a byte order mark. The error gives the line and column. Free with json_decref. */
json_t *mari_json_parse(mari_bytes text, mari_error *error);

/* The same for text that a person may have typed: a repeated key is refused, and the error names
 * the usual slips. */
json_t *mari_json_parse_typed(mari_bytes text, mari_error *error);

/* jansson knows no limits, so this counts its needs before it starts. The error gives no advice. */
bool mari_json_check_cost(mari_bytes text, int most_depth, size_t most_bytes, mari_error *error);

/* Appends the text, keys in the order of insertion. A real that is exactly a float is written
 * as the shortest decimal that reads back as that float. */
bool mari_json_write(mari_buffer *out, const json_t *value, bool indent, mari_error *error);

/* Each gives `fallback` when `object` is NULL or the member is absent or of another type. */
float mari_json_float(const json_t *object, const char *key, float fallback);
int mari_json_int(const json_t *object, const char *key, int fallback);
bool mari_json_bool(const json_t *object, const char *key, bool fallback);
const char *mari_json_string(const json_t *object, const char *key, const char *fallback);

/* Fills `values` from an array of at least `count` finite numbers; otherwise leaves them alone. */
bool mari_json_floats(float *values, int count, const json_t *array);
json_t *mari_json_from_floats(const float *values, int count);

/* The nearest multiple of 1 / `steps`, as a float, and never -0. */
json_t *mari_json_rounded(double value, double steps);

#endif
