#include "support/json.h"

#include "base/buffer.h"
#include "base/text.h"
#include "support/c_locale.h"
#include "support/charset.h"
#include <float.h>
#include <limits.h>
#include <math.h>
#include <string.h>

bool mari_json_check_cost(mari_bytes text, int most_depth, size_t most_bytes, mari_error *error)
{
    enum { container_bytes = 240, member_bytes = 120 }; /* what jansson takes, rounded up */
    uint64_t bytes = 0;
    int64_t depth = 0;
    bool quoted = false;
    for (size_t i = 0; i < text.size && bytes <= most_bytes; i++, bytes++) {
        uint8_t c = text.data[i];
        if (c == '"') quoted = !quoted;
        if (quoted) {
            i += c == '\\';
        } else if (c == ',') {
            bytes += member_bytes;
        } else if (c == '}' || c == ']') {
            depth--;
        } else if (c == '{' || c == '[') {
            bytes += container_bytes;
            if (++depth <= most_depth) continue;
            return mari_fail(error, MARI_ERROR_LIMIT,
                             "the JSON is nested deeper than the limit of %d", most_depth);
        }
    }
    return bytes <= most_bytes ||
           mari_fail(error, MARI_ERROR_LIMIT, "the JSON needs more than the memory limit of %zu MB",
                     most_bytes >> 20);
}

/* The slips that people make, told by what jansson stopped at. */
static const char *advice_for(const json_error_t *fault)
{
    static const char *const slips[][2] = {
        {"duplicate object key", "keep one of the two"},
        {"invalid escape", "write a backslash as \\\\, or in a path as /"},
        {"near '/", "JSON does not allow comments, so remove the comment"},
        {"near '#", "JSON does not allow comments, so remove the comment"},
        {"near '}", "remove the comma before this place, or add the missing value"},
        {"near ']", "remove the comma before this place, or add the missing value"},
        {"near '''", "use straight double quotes"},
        {"near '\xe2\x80", "use straight double quotes"},
        {"near end of file", "the text is cut off, or a bracket is not closed"},
        {"string or '}' expected", "quote each name, and write decimals with a point"}};
    for (int i = 0; i < MARI_COUNT_OF(slips); i++) {
        if (strstr(fault->text, slips[i][0])) return slips[i][1];
    }
    return "correct it";
}

static json_t *parse(mari_bytes text, bool by_hand, mari_error *error)
{
    text = mari_text_skip_bom(text);
    json_error_t fault;
    mari_locale before = mari_c_locale_enter();
    json_t *value = json_loadb(text.size ? (const char *)text.data : "", text.size,
                               by_hand ? JSON_REJECT_DUPLICATES : 0, &fault);
    mari_c_locale_leave(before);
    if (value) return value;
    if (mari_charset_is_utf16(text) || json_error_code(&fault) == json_error_invalid_utf8) {
        mari_error_set(error, MARI_ERROR_CORRUPT, "the JSON is not UTF-8; save it as UTF-8");
    } else {
        bool memory = json_error_code(&fault) == json_error_out_of_memory;
        mari_error_set(error, memory ? MARI_ERROR_MEMORY : MARI_ERROR_CORRUPT,
                       "bad JSON at line %d, column %d (%s); %s", fault.line, fault.column,
                       fault.text,
                       by_hand ? advice_for(&fault) : "correct it, or export the file again");
    }
    return NULL;
}

json_t *mari_json_parse(mari_bytes text, mari_error *error)
{
    return parse(text, false, error);
}

json_t *mari_json_parse_typed(mari_bytes text, mari_error *error)
{
    return parse(text, true, error);
}

static bool is_float(const json_t *value)
{
    return json_is_number(value) && fabs(json_number_value(value)) <= FLT_MAX;
}

float mari_json_float(const json_t *object, const char *key, float fallback)
{
    const json_t *value = json_object_get(object, key);
    return is_float(value) ? (float)json_number_value(value) : fallback;
}

int mari_json_int(const json_t *object, const char *key, int fallback)
{
    const json_t *value = json_object_get(object, key);
    double number = json_number_value(value);
    bool whole = json_is_number(value) && fabs(number) <= INT_MAX && number == floor(number);
    return whole ? (int)number : fallback;
}

bool mari_json_bool(const json_t *object, const char *key, bool fallback)
{
    const json_t *value = json_object_get(object, key);
    return json_is_boolean(value) ? json_is_true(value) : fallback;
}

const char *mari_json_string(const json_t *object, const char *key, const char *fallback)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : fallback;
}

bool mari_json_floats(float *values, int count, const json_t *array)
{
    for (size_t i = 0; i < (size_t)count; i++) {
        if (!is_float(json_array_get(array, i))) return false;
    }
    for (size_t i = 0; i < (size_t)count; i++) {
        values[i] = (float)json_number_value(json_array_get(array, i));
    }
    return true;
}

json_t *mari_json_from_floats(const float *values, int count)
{
    json_t *array = json_array();
    for (int i = 0; i < count; i++) json_array_append_new(array, json_real(values[i]));
    return array;
}

json_t *mari_json_rounded(double value, double steps)
{
    return json_real((float)(round(value * steps) / steps) + 0.0f);
}
