#include "job/option.h"

#include "base/buffer.h"
#include "base/text.h"
#include "job/option_units.h"
#include "math/color.h"
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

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
        values[i] *= mari_option_units[option->unit].scale;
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
        *(size_t *)field = values[0] < (float)(SIZE_MAX >> MARI_MEGABYTE_BITS)
                               ? (size_t)values[0] << MARI_MEGABYTE_BITS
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
