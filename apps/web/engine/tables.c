/* The tables from which the page makes its controls. */
#include "engine.h"

#include "anim/humanoid.h"
#include "io/formats.h"
#include "job/output.h"
#include "job/tables_json.h"
#include "retarget/faults.h"
#include "studio/sections.h"
#include "support/names.h"

/* These need geometry shaders, or folders on a disk. */
static const char *const unavailable[] = {"effect", "effect-progress", "web", "three", NULL};

/* The studio decides these for a picture. */
static const char *const decided[] = {"output", "clip",       "count", "hero",
                                      "vary",   "expression", NULL};

/* An option may have a row in the tables of several outputs, and has one control for all. */
static json_t *option_json(const mari_option_table *table, const mari_option *option)
{
    json_t *row = mari_option_json(table, option), *outputs = json_array();
    for (mari_output output = 0; output < MARI_OUTPUT_KINDS; output++) {
        if (mari_option_find(mari_outputs[output].table, option->name))
            json_array_append_new(outputs, json_string(mari_outputs[output].name));
    }
    if (json_array_size(outputs)) json_object_set(row, "outputs", outputs);
    json_decref(outputs);
    json_object_set_new(row, "unavailable",
                        json_boolean(mari_names_find(unavailable, option->name) != MARI_NONE));
    return row;
}

static json_t *sections_json(void)
{
    static const char *const widgets[] = {NULL, "expressions", "bone-map"};
    json_t *sections = json_array();
    for (const mari_section *section = mari_sections; section->page; section++) {
        json_t *options = json_array();
        for (int i = 0; section->table && i < section->table->row_count; i++) {
            const mari_option *option = &section->table->rows[i];
            if (mari_section_lists(section, option))
                json_array_append_new(options, option_json(section->table, option));
        }
        if (json_array_size(options) || section->widget) {
            json_array_append_new(sections,
                                  json_pack("{ss, ss, ss?, sO}", "page", section->page, "title",
                                            section->title, "widget", widgets[section->widget],
                                            "options", options));
        }
        json_decref(options);
    }
    return sections;
}

static json_t *picture_options_json(void)
{
    json_t *options = json_array();
    for (int i = 0; i < mari_picture_table.row_count; i++) {
        const mari_option *option = &mari_picture_table.rows[i];
        if (mari_names_find(decided, option->name) == MARI_NONE)
            json_array_append_new(options, option_json(&mari_picture_table, option));
    }
    return options;
}

static json_t *format_json(const char *label, const char *extension, mari_output output)
{
    return json_pack("{ss, ss, ss}", "label", label, "extension", extension, "output",
                     mari_outputs[output].name);
}

static json_t *formats_json(void)
{
    json_t *formats = json_array();
    for (const mari_format *format = mari_formats; format->extension; format++) {
        for (mari_output output = 0; output < MARI_OUTPUT_KINDS; output++) {
            if (format->uses & mari_outputs[output].format_use)
                json_array_append_new(formats,
                                      format_json(format->label, format->extension, output));
        }
    }
    json_array_append_new(formats, format_json("A baked crowd", "", MARI_OUTPUT_BAKE));
    return formats;
}

static json_t *extensions_json(int use)
{
    json_t *extensions = json_array();
    for (const mari_format *format = mari_formats; format->extension; format++) {
        if (format->uses & use) json_array_append_new(extensions, json_string(format->extension));
    }
    return extensions;
}

static json_t *bones_json(void)
{
    static const char *const groups[MARI_GROUP_COUNT] = {"body", "arms", "legs", "left-fingers",
                                                         "right-fingers"};
    json_t *bones = json_array();
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int side = mari_bone_side(bone);
        const char *side_name = side == MARI_LEFT ? "left" : side == MARI_RIGHT ? "right" : NULL;
        json_array_append_new(bones,
                              json_pack("{ss, ss?, sb, ss}", "name", mari_bone_name(bone), "side",
                                        side_name, "required", mari_bone_is_required(bone), "group",
                                        groups[mari_bone_group_of(bone)]));
    }
    return bones;
}

static json_t *faults_json(void)
{
    json_t *faults = json_array();
    for (int fault = 0; fault < MARI_ALL_FAULT_COUNT; fault++) {
        const mari_fault_name *name = &mari_fault_names[fault];
        json_array_append_new(faults, json_pack("{ss, ss, ss}", "key", name->key, "label",
                                                name->title, "unit", name->unit));
    }
    return faults;
}

json_t *engine_tables(void)
{
    return json_pack("{ss, so, so, so, so, s{so, so}, so, so, s[sss]}", "version", MARI_VERSION,
                     "sections", sections_json(), "pictureOptions", picture_options_json(),
                     "formats", formats_json(), "targets", mari_targets_json(), "extensions",
                     "avatar", extensions_json(MARI_FORMAT_AVATAR), "motion",
                     extensions_json(MARI_FORMAT_MOTION), "bones", bones_json(), "faults",
                     faults_json(), "lacks", "effects", "geometry-bake-view", "collada");
}
