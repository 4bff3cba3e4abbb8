#include "support/json.h"

#include "base/buffer.h"
#include "base/number.h"
#include "base/text.h"
#include "support/c_locale.h"
#include "support/charset.h"
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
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

typedef struct json_writer {
    mari_buffer *out;
    bool indent;
} json_writer;

static void write_string(mari_buffer *out, const char *text)
{
    mari_buffer_u8(out, '"');
    for (size_t left = strlen(text), step; left; text += step, left -= step) {
        uint32_t code;
        step = mari_utf8_decode(&code, text, left);
        if (step && !mari_is_control(code)) {
            if (code == '"' || code == '\\') mari_buffer_u8(out, '\\');
            mari_buffer_append(out, text, step);
        } else {
            mari_buffer_format(out, "\\u%04x", step ? (unsigned)code : 0xfffdu);
            step += !step;
        }
    }
    mari_buffer_u8(out, '"');
}

static void write_real(mari_buffer *out, double value)
{
    if (fabs(value) <= FLT_MAX && (double)(float)value == value) {
        mari_buffer_number(out, (float)value);
        return;
    }
    char text[32];
    double read = 0.0;
    snprintf(text, sizeof text, "%.15g", value);
    if (!mari_number_from_string(&read, text) || read != value) {
        snprintf(text, sizeof text, "%.17g", value);
    }
    mari_buffer_text(out, text);
}

static void write_break(const json_writer *writer, int depth)
{
    if (writer->indent) mari_buffer_format(writer->out, "\n%*s", 2 * depth, "");
}

static void write_value(const json_writer *writer, const json_t *value, int depth);

static void write_array(const json_writer *writer, const json_t *array, int depth)
{
    size_t count = json_array_size(array);
    bool one_line = count == 0 || json_is_number(json_array_get(array, 0));
    mari_buffer_u8(writer->out, '[');
    for (size_t i = 0; i < count; i++) {
        if (i) mari_buffer_text(writer->out, one_line && writer->indent ? ", " : ",");
        if (!one_line) write_break(writer, depth + 1);
        write_value(writer, json_array_get(array, i), depth + 1);
    }
    if (!one_line) write_break(writer, depth);
    mari_buffer_u8(writer->out, ']');
}

static void write_object(const json_writer *writer, const json_t *object, int depth)
{
    const char *key;
    json_t *member;
    bool first = true;
    mari_buffer_u8(writer->out, '{');
    json_object_foreach ((json_t *)object, key, member) {
        if (!first) mari_buffer_u8(writer->out, ',');
        first = false;
        write_break(writer, depth + 1);
        write_string(writer->out, key);
        mari_buffer_text(writer->out, writer->indent ? ": " : ":");
        write_value(writer, member, depth + 1);
    }
    if (!first) write_break(writer, depth);
    mari_buffer_u8(writer->out, '}');
}

static void write_value(const json_writer *writer, const json_t *value, int depth)
{
    mari_buffer *out = writer->out;
    switch (json_typeof(value)) {
    case JSON_OBJECT: write_object(writer, value, depth); break;
    case JSON_ARRAY: write_array(writer, value, depth); break;
    case JSON_STRING: write_string(out, json_string_value(value)); break;
    case JSON_INTEGER: mari_buffer_format(out, "%lld", (long long)json_integer_value(value)); break;
    case JSON_REAL: write_real(out, json_real_value(value)); break;
    case JSON_TRUE: mari_buffer_text(out, "true"); break;
    case JSON_FALSE: mari_buffer_text(out, "false"); break;
    case JSON_NULL: mari_buffer_text(out, "null"); break;
    }
}

bool mari_json_write(mari_buffer *out, const json_t *value, bool indent, mari_error *error)
{
    if (!value) return mari_fail(error, MARI_ERROR_MEMORY, "out of memory while making JSON");
    mari_locale before = mari_c_locale_enter();
    write_value(&(json_writer){out, indent}, value, 0);
    mari_c_locale_leave(before);
    if (indent) mari_buffer_u8(out, '\n');
    return mari_buffer_check(out, error);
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
