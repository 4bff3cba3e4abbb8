#include "job/option.h"

#include "base/number.h"
#include "base/text.h"
#include <float.h>
#include <string.h>

const mari_setting *mari_setting_find(const mari_setting_table *table, const char *name)
{
    for (int i = 0; i < table->row_count; i++) {
        if (strcmp(table->rows[i].name, name) == 0) return &table->rows[i];
    }
    return NULL;
}

const mari_setting_table *mari_setting_table_with(const mari_setting_table *const *tables,
                                                  const char *name)
{
    while (*tables && !mari_setting_find(*tables, name)) tables++;
    return *tables;
}

bool mari_setting_numbers(float *values, int count, char separator, const char *text)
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

static bool parse_numbers(void *field, const mari_setting *setting, const char *text,
                          mari_error *error)
{
    float values[3] = {0};
    int count = setting->kind == MARI_SETTING_VECTOR ? 3 : 1;
    bool whole = setting->kind == MARI_SETTING_INT;
    bool valid = mari_setting_numbers(values, count, ',', text);
    for (int i = 0; valid && i < count; i++) {
        valid = values[i] >= setting->low && values[i] <= setting->high &&
                (!whole || values[i] == floorf(values[i]));
        if (setting->unit != 0.0f) values[i] *= setting->unit;
    }
    if (!valid) {
        return mari_fail(error, MARI_ERROR_INVALID, "give %s from %s to %s%s",
                         count > 1 ? "three numbers, as X,Y,Z,"
                         : whole   ? "a whole number"
                                   : "a number",
                         mari_number_shortest(setting->low).text,
                         mari_number_shortest(setting->high).text,
                         !whole && strchr(text, ',') ? ", with a point before any decimals" : "");
    }
    if (whole) {
        *(int *)field = (int)values[0];
    } else {
        memcpy(field, values, (size_t)count * sizeof *values);
    }
    return true;
}

static bool parse_value(void *field, const mari_setting *setting, const char *text,
                        mari_arena *arena, mari_error *error)
{
    int choice;
    switch (setting->kind) {
    case MARI_SETTING_FLAG:
    case MARI_SETTING_SWITCH:
        choice = find_choice("off|on|false|true|no|yes", text);
        *(bool *)field = choice % 2 == 1;
        return choice != MARI_NONE || mari_fail(error, MARI_ERROR_INVALID, "give on or off");
    case MARI_SETTING_CHOICE:
        choice = find_choice(setting->value, text);
        if (choice != MARI_NONE) memcpy(field, &choice, sizeof choice);
        return choice != MARI_NONE ||
               mari_fail(error, MARI_ERROR_INVALID, "give one of %s", setting->value);
    case MARI_SETTING_TEXT:
        *(const char **)field = text;
        return mari_utf8_is_valid(text, strlen(text)) ||
               mari_fail(error, MARI_ERROR_INVALID, "give the text in UTF-8");
    case MARI_SETTING_PATH: *(const char **)field = text; return true;
    case MARI_SETTING_CUSTOM: return setting->parse(field, text, arena, error);
    default: return parse_numbers(field, setting, text, error);
    }
}

bool mari_setting_apply(void *target, const mari_setting *setting, const char *text,
                        mari_arena *arena, mari_error *error)
{
    if (parse_value((char *)target + setting->offset, setting, text, arena, error)) return true;
    mari_error_prefix(error, "--%s %s", setting->name, text);
    return false;
}
