#include "job/tables_json.h"

#include "io/targets.h"
#include "job/output.h"
#include "job/recipe_file.h"
#include <string.h>

static const char *type_of(const mari_option *option)
{
    switch (option->kind) {
    case MARI_OPTION_FLAG:
    case MARI_OPTION_SWITCH: return "flag";
    case MARI_OPTION_INT: return "integer";
    case MARI_OPTION_FLOAT:
    case MARI_OPTION_MEGABYTES: return "number";
    case MARI_OPTION_VECTOR: return "vector";
    case MARI_OPTION_COLOR: return "color";
    case MARI_OPTION_CHOICE: return "choice";
    case MARI_OPTION_OBJECT: return "object";
    case MARI_OPTION_PATH: return option->path_use == MARI_PATH_READS_FOLDER ? "folder" : "file";
    default: return "text";
    }
}

static json_t *choices_json(const mari_option *option)
{
    if (option->kind != MARI_OPTION_CHOICE) return NULL;
    json_t *list = json_array();
    for (const char *at = option->value; *at; at += *at == '|') {
        size_t length = strcspn(at, "|");
        json_array_append_new(list, json_stringn(at, length));
        at += length;
    }
    return list;
}

/* NULL unless it depends on the output. */
static json_t *defaults_json(const mari_option_table *table, const mari_option *option)
{
    if (!mari_option_default_varies(table, option)) return NULL;
    json_t *defaults = json_object();
    for (mari_output output = 0; output < MARI_OUTPUT_KINDS; output++) {
        json_object_set_new(defaults, mari_outputs[output].name,
                            json_string(mari_option_default(table, option, output).text));
    }
    return defaults;
}

/* A table that belongs to no output in particular serves them all. */
static json_t *outputs_json(const mari_option_table *table)
{
    json_t *all = json_array();
    for (mari_output output = 0; output < MARI_OUTPUT_KINDS; output++) {
        if (mari_outputs[output].table == table) {
            json_decref(all);
            return json_pack("[s]", mari_outputs[output].name);
        }
        json_array_append_new(all, json_string(mari_outputs[output].name));
    }
    return all;
}

json_t *mari_option_json(const mari_option_table *table, const mari_option *option)
{
    mari_option_text usual = mari_option_default(table, option, MARI_OUTPUT_FILE);
    float range[2] = {option->low, option->high}, slider[2];
    bool slides = mari_option_slider(&slider[0], &slider[1], option);
    return json_pack(
        "{s:s, s:s, s:s, s:s, s:s?, s:s?, s:o?, s:s?, s:o?, s:o?, s:o?, s:b, s:b, s:o}", "name",
        option->name, "label", option->label, "help", option->help, "type", type_of(option), "unit",
        mari_unit_symbol(option->unit), "default", *usual.text ? usual.text : NULL, "defaults",
        defaults_json(table, option), "unset", option->unset, "range",
        range[0] < range[1] ? mari_json_from_floats(range, 2) : NULL, "slider",
        slides ? mari_json_from_floats(slider, 2) : NULL, "choices", choices_json(option),
        "repeats", option->repeats, "perClip", mari_clip_table_with(option->name) == table,
        "outputs", outputs_json(table));
}

static json_t *table_json(const mari_option_table *table)
{
    json_t *options = json_array();
    for (int i = 0; i < table->row_count; i++)
        json_array_append_new(options, mari_option_json(table, &table->rows[i]));
    return json_pack("{s:s, s:o}", "title", table->title, "options", options);
}

static json_t *format_json(const mari_format *format)
{
    const char *output = NULL;
    for (mari_output kind = 0; kind < MARI_OUTPUT_KINDS; kind++) {
        if (format->uses & mari_outputs[kind].format_use) output = mari_outputs[kind].name;
    }
    return json_pack("{s:s, s:s, s:b, s:b, s:s?, s:s?}", "extension", format->extension, "name",
                     format->name, "avatar", (format->uses & MARI_FORMAT_AVATAR) != 0, "motion",
                     (format->uses & MARI_FORMAT_MOTION) != 0, "output", output, "label",
                     format->label);
}

static json_t *target_json(const mari_target *target)
{
    json_t *formats = json_array();
    for (const mari_target_format *own = target->formats; own->extension; own++) {
        json_t *steps = json_array();
        for (int i = 0; own->steps[i]; i++)
            json_array_append_new(steps, json_string(own->steps[i]));
        json_array_append_new(formats,
                              json_pack("{s:s, s:o}", "extension", own->extension, "steps", steps));
    }
    return json_pack("{s:s, s:s, s:o}", "name", target->name, "label", target->label, "formats",
                     formats);
}

json_t *mari_targets_json(void)
{
    json_t *targets = json_array();
    for (const mari_target *target = &mari_targets[MARI_TARGET_NONE + 1]; target->name; target++)
        json_array_append_new(targets, target_json(target));
    return targets;
}

bool mari_capabilities_json(mari_buffer *text, mari_error *error)
{
    json_t *tables = json_array(), *formats = json_array();
    for (const mari_option_table *const *table = mari_recipe_tables; *table; table++)
        json_array_append_new(tables, table_json(*table));
    for (const mari_format *format = mari_formats; format->extension; format++)
        json_array_append_new(formats, format_json(format));
    json_t *root = json_pack("{s:s, s:o, s:o, s:o}", "version", MARI_VERSION, "tables", tables,
                             "formats", formats, "targets", mari_targets_json());
    bool done = root ? mari_json_write(text, root, true, error)
                     : mari_fail(error, MARI_ERROR_MEMORY, "out of memory");
    json_decref(root);
    return done;
}
