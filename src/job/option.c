#include "job/option.h"

#include "base/number.h"
#include "base/text.h"
#include <float.h>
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
        if (option->unit != 0.0f) values[i] *= option->unit;
    }
    if (!valid) {
        return mari_fail(error, MARI_ERROR_INVALID, "give %s from %s to %s%s",
                         count > 1 ? "three numbers, as X,Y,Z,"
                         : whole   ? "a whole number"
                                   : "a number",
                         mari_number_shortest(option->low).text,
                         mari_number_shortest(option->high).text,
                         !whole && strchr(text, ',') ? ", with a point before any decimals" : "");
    }
    if (whole) {
        *(int *)field = (int)values[0];
    } else {
        memcpy(field, values, (size_t)count * sizeof *values);
    }
    return true;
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
    case MARI_OPTION_TEXT:
        *(const char **)field = text;
        return mari_utf8_is_valid(text, strlen(text)) ||
               mari_fail(error, MARI_ERROR_INVALID, "give the text in UTF-8");
    case MARI_OPTION_PATH: *(const char **)field = text; return true;
    case MARI_OPTION_CUSTOM: return option->parse(field, text, arena, error);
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
