/* JSON as text. jansson's own writer gives every real the same number of digits, and so cannot
 * write a float as its shortest decimal. */
#include "base/buffer.h"
#include "base/number.h"
#include "base/text.h"
#include "support/c_locale.h"
#include "support/json.h"
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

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
