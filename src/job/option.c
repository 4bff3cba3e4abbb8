#include "job/option.h"

#include "base/buffer.h"
#include "base/text.h"
#include "math/color.h"
#include "math/geometry.h"
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *symbol, *name, *placeholder;
    float scale; /* to the library's own unit */
} units[] = {
    [MARI_UNIT_NONE] = {NULL, NULL, "N", 1.0f},
    [MARI_UNIT_FACTOR] = {NULL, NULL, "FACTOR", 1.0f},
    [MARI_UNIT_SHARE] = {NULL, NULL, "FRACTION", 1.0f},
    [MARI_UNIT_METRES] = {"m", "metres", "METRES", 1.0f},
    [MARI_UNIT_MILLIMETRES] = {"mm", "millimetres", "MM", 0.001f},
    [MARI_UNIT_SECONDS] = {"s", "seconds", "SECONDS", 1.0f},
    [MARI_UNIT_DEGREES] = {"°", "degrees", "DEGREES", MARI_RADIANS_PER_DEGREE},
    [MARI_UNIT_METRES_A_SECOND] = {"m/s", "metres per second", "M/S", 1.0f},
    [MARI_UNIT_CENTIMETRES_A_SECOND] = {"cm/s", "centimetres per second", "CM/S", 0.01f},
    [MARI_UNIT_PER_SECOND] = {"1/s", "per second", "RATE", 1.0f},
    [MARI_UNIT_HERTZ] = {"Hz", "hertz", "HERTZ", 1.0f},
    [MARI_UNIT_PIXELS] = {"px", "pixels", "PIXELS", 1.0f},
    [MARI_UNIT_MEGABYTES] = {"MB", "megabytes", "MB", 1.0f},
};

enum { megabyte_bits = 20 };

const char *mari_unit_symbol(mari_unit unit)
{
    return units[unit].symbol;
}

const char *mari_unit_name(mari_unit unit)
{
    return units[unit].name;
}

const mari_option *mari_option_find(const mari_option_table *table, const char *name)
{
    for (int i = 0; i < table->row_count; i++) {
        if (strcmp(table->rows[i].name, name) == 0) return &table->rows[i];
    }
    return NULL;
}

const mari_option_table *mari_option_table_with(const mari_option_table *const *tables,
                                                const char *name)
{
    while (*tables && !mari_option_find(*tables, name)) tables++;
    return *tables;
}

bool mari_option_numbers(float *values, int count, char separator, const char *text)
{
    for (int i = 0; i < count; i++) {
        double value = 0.0;
        text += strspn(text, " ");
        size_t used = mari_number_parse(&value, text, strlen(text));
        text += used + strspn(text + used, " ");
        if (!used || fabs(value) > FLT_MAX) return false;
        if (mari_ascii_lower(*text) != (i == count - 1 ? 0 : separator)) return false;
        values[i] = (float)value;
        text++;
    }
    return true;
}

static int find_choice(const char *choices, const char *text)
{
    for (int index = 0;; index++) {
        size_t length = strcspn(choices, "|");
        if (length == strlen(text) && mari_text_starts_with(choices, text)) return index;
        if (!choices[length]) return MARI_NONE;
        choices += length + 1;
    }
}

static bool parse_numbers(void *field, const mari_option *option, const char *text,
                          mari_error *error)
{
    float values[3] = {0};
    int count = option->kind == MARI_OPTION_VECTOR ? 3 : 1;
    bool whole = option->kind == MARI_OPTION_INT;
    bool valid = mari_option_numbers(values, count, ',', text);
    for (int i = 0; valid && i < count; i++) {
        valid = values[i] >= option->low && values[i] <= option->high &&
                (!whole || values[i] == floorf(values[i]));
        values[i] *= units[option->unit].scale;
    }
    if (!valid) {
        return mari_fail(
            error, MARI_ERROR_INVALID, "give %s from %s to %s%s",
            count > 1 ? "three numbers, as X,Y,Z,"
            : whole   ? "a whole number"
                      : "a number",
            mari_number_shortest(option->low).text, mari_number_shortest(option->high).text,
            !whole && strchr(text, ',') ? ", and use a point as the decimal separator" : "");
    }
    if (whole) {
        *(int *)field = (int)values[0];
    } else if (option->kind == MARI_OPTION_MEGABYTES) {
        /* More than the machine can address means no limit. */
        *(size_t *)field = values[0] < (float)(SIZE_MAX >> megabyte_bits)
                               ? (size_t)values[0] << megabyte_bits
                               : SIZE_MAX;
    } else {
        memcpy(field, values, (size_t)count * sizeof *values);
    }
    return true;
}

static bool parse_color(mari_vec3 *color, const char *text, mari_error *error)
{
    text += *text == '#';
    if (strlen(text) != 6 || strspn(text, "0123456789abcdefABCDEF") != 6)
        return mari_fail(error, MARI_ERROR_INVALID, "give six hexadecimal digits, such as 20242c");
    unsigned long bytes = strtoul(text, NULL, 16);
    *color = mari_color_to_linear((mari_vec3){(float)(bytes >> 16) / 255.0f,
                                              (float)(bytes >> 8 & 255) / 255.0f,
                                              (float)(bytes & 255) / 255.0f});
    return true;
}

static json_t *parse_json(const char *text, mari_error *error)
{
    return mari_json_parse_typed(mari_bytes_of_text(text), error);
}

static bool parse_object(void *field, const mari_option *option, const char *text,
                         mari_arena *arena, mari_error *error)
{
    if (text[strspn(text, " \t\r\n")] != '{')
        return mari_fail(error, MARI_ERROR_INVALID, "give a JSON object, in braces");
    json_t *object = parse_json(text, error);
    bool done = object && option->read(field, object, arena, error);
    json_decref(object);
    return done;
}

static bool parse_value(void *field, const mari_option *option, const char *text, mari_arena *arena,
                        mari_error *error)
{
    int choice;
    switch (option->kind) {
    case MARI_OPTION_FLAG:
    case MARI_OPTION_SWITCH:
        choice = find_choice("off|on|false|true|no|yes", text);
        *(bool *)field = choice % 2 == 1;
        return choice != MARI_NONE || mari_fail(error, MARI_ERROR_INVALID, "give on or off");
    case MARI_OPTION_CHOICE:
        choice = find_choice(option->value, text);
        if (choice != MARI_NONE) memcpy(field, &choice, sizeof choice);
        return choice != MARI_NONE ||
               mari_fail(error, MARI_ERROR_INVALID, "give one of %s", option->value);
    case MARI_OPTION_COLOR: return parse_color(field, text, error);
    case MARI_OPTION_TEXT:
        *(const char **)field = text;
        return mari_utf8_is_valid(text, strlen(text)) ||
               mari_fail(error, MARI_ERROR_INVALID, "give the text in UTF-8");
    case MARI_OPTION_PATH: *(const char **)field = text; return true;
    case MARI_OPTION_CUSTOM: return option->parse(field, text, arena, error);
    case MARI_OPTION_OBJECT: return parse_object(field, option, text, arena, error);
    default: return parse_numbers(field, option, text, error);
    }
}

bool mari_option_apply(void *target, const mari_option *option, const char *text, mari_arena *arena,
                       mari_error *error)
{
    if (parse_value((char *)target + option->offset, option, text, arena, error)) return true;
    mari_error_prefix(error, "the option '%s' %s", option->name, text);
    return false;
}

void *mari_option_grow(mari_arena *arena, const void *items, int count, size_t size)
{
    int capacity = count ? 8 : 0; /* so it is always a power of two */
    while (capacity < count) capacity *= 2;
    return mari_arena_grow(arena, (void *)items, count, &capacity, size);
}

/* ---- Objects, and the files that values name ---- */

const char *mari_option_object_text(mari_arena *arena, const json_t *object)
{
    mari_buffer out = {0};
    const char *text = mari_json_write(&out, object, false, NULL)
                           ? mari_arena_text(arena, (const char *)out.data, out.size)
                           : NULL;
    mari_buffer_release(&out);
    return text;
}

const char *mari_option_input(mari_arena *arena, const mari_option *option, const char *text)
{
    if (option->kind == MARI_OPTION_PATH) return option->path_use == MARI_PATH_WRITES ? NULL : text;
    if (!option->path_member) return NULL;
    json_t *object = parse_json(text, NULL);
    const char *path = mari_json_string(object, option->path_member, NULL);
    if (path) path = mari_arena_string(arena, path);
    json_decref(object);
    return path;
}

const char *mari_option_with_input(mari_arena *arena, const mari_option *option, const char *text,
                                   const char *path)
{
    if (!path) return NULL;
    if (!option->path_member) return mari_arena_string(arena, path);
    json_t *object = parse_json(text, NULL);
    bool is_set = json_object_set_new(object, option->path_member, json_string(path)) == 0;
    text = is_set ? mari_option_object_text(arena, object) : NULL;
    json_decref(object);
    return text;
}

/* ---- Describing an option ---- */

/* Six digits hide the rounding of a change of units. */
static mari_number_text number_text(float stored, mari_unit unit)
{
    double value = (double)stored / units[unit].scale, scale = 1.0;
    while (value != 0.0 && fabs(value) * scale < 1e5) scale *= 10.0;
    return mari_number_shortest((float)(round(value * scale) / scale));
}

static unsigned color_byte(float linear)
{
    return (unsigned)lroundf(255.0f * mari_linear_to_srgb(linear));
}

static mari_option_text value_text(const mari_option *option, const void *field)
{
    mari_option_text out = {""};
    const size_t room = sizeof out.text;
    const float *numbers = field;
    const char *choice = option->value;
    switch (option->kind) {
    case MARI_OPTION_FLAG:
    case MARI_OPTION_SWITCH: snprintf(out.text, room, *(const bool *)field ? "on" : "off"); break;
    case MARI_OPTION_INT: snprintf(out.text, room, "%d", *(const int *)field); break;
    case MARI_OPTION_FLOAT:
        snprintf(out.text, room, "%s", number_text(*numbers, option->unit).text);
        break;
    case MARI_OPTION_MEGABYTES:
        snprintf(out.text, room, "%d", (int)(*(const size_t *)field >> megabyte_bits));
        break;
    case MARI_OPTION_VECTOR:
        snprintf(out.text, room, "%s,%s,%s", number_text(numbers[0], option->unit).text,
                 number_text(numbers[1], option->unit).text,
                 number_text(numbers[2], option->unit).text);
        break;
    case MARI_OPTION_COLOR:
        snprintf(out.text, room, "%02x%02x%02x", color_byte(numbers[0]), color_byte(numbers[1]),
                 color_byte(numbers[2]));
        break;
    case MARI_OPTION_CHOICE:
        for (int left = *(const int *)field; left > 0; left--) choice += strcspn(choice, "|") + 1;
        snprintf(out.text, room, "%.*s", (int)strcspn(choice, "|"), choice);
        break;
    default: break;
    }
    return out;
}

mari_option_text mari_option_default(const mari_option_table *table, const mari_option *option,
                                     mari_output output)
{
    mari_option_text text = {""};
    char *target = option->unset ? NULL : calloc(1, table->size);
    if (!target) return text;
    if (table->defaults) table->defaults(target, output);
    text = value_text(option, target + option->offset);
    free(target);
    return text;
}

bool mari_option_default_varies(const mari_option_table *table, const mari_option *option)
{
    mari_option_text usual = mari_option_default(table, option, MARI_OUTPUT_FILE);
    return strcmp(usual.text, mari_option_default(table, option, MARI_OUTPUT_BAKE).text) != 0 ||
           strcmp(usual.text, mari_option_default(table, option, MARI_OUTPUT_PACKAGE).text) != 0;
}

const char *mari_option_placeholder(const mari_option *option)
{
    switch (option->kind) {
    case MARI_OPTION_FLAG: return NULL;
    case MARI_OPTION_SWITCH: return "on|off";
    case MARI_OPTION_VECTOR: return "X,Y,Z";
    case MARI_OPTION_COLOR: return "RRGGBB";
    case MARI_OPTION_OBJECT: return "JSON";
    default: return option->value ? option->value : units[option->unit].placeholder;
    }
}

bool mari_option_slider(float *low, float *high, const mari_option *option)
{
    static const float small_range = 10.0f;
    bool given = option->slider_low < option->slider_high;
    *low = given ? option->slider_low : option->low;
    *high = given ? option->slider_high : option->high;
    bool is_number = option->kind == MARI_OPTION_INT || option->kind == MARI_OPTION_FLOAT;
    return is_number && (given || (!option->unset && *high - *low <= small_range));
}
