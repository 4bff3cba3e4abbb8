/* What help, reports and the studio show of an option. */
#include "job/option_units.h"
#include "math/color.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Six digits hide the rounding of a change of units. */
static mari_number_text number_text(float stored, mari_unit unit)
{
    double value = (double)stored / mari_option_units[unit].scale, scale = 1.0;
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
        snprintf(out.text, room, "%d", (int)(*(const size_t *)field >> MARI_MEGABYTE_BITS));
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
    default: return option->value ? option->value : mari_option_units[option->unit].placeholder;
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
