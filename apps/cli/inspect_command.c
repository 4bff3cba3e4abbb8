#include "cli.h"

#include "job/inspect.h"

typedef struct inspect_settings {
    bool json;
    const char *bone_map_path;
} inspect_settings;

static const mari_option rows[] = {
    {"json", "JSON", MARI_OPTION_FLAG, offsetof(inspect_settings, json),
     .help = "Print the description as JSON, which includes the name of every joint."},
    {"write-bone-map", "Bone map", MARI_OPTION_PATH, offsetof(inspect_settings, bone_map_path),
     "Write the bone map to this file. You can edit it and give it to --bone-map.", "FILE.json",
     .path_use = MARI_PATH_WRITES},
};

static const mari_option_table table = MARI_OPTION_TABLE("Options", rows, inspect_settings, NULL);

static int run(const mari_recipe *recipe)
{
    mari_error error;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    inspect_settings settings = {0};
    mari_load_options load;
    mari_observer observer = cli_observer();
    json_t *description = NULL;
    if (mari_recipe_fill(&settings, &table, recipe, NULL, &arena, &error) &&
        mari_recipe_load_options(&load, recipe, &observer, &arena, &error)) {
        description = mari_inspect(recipe->inputs[0], settings.bone_map_path, &load, &error);
    }
    mari_buffer text = {0};
    bool done =
        description && (!settings.json || mari_json_write(&text, description, true, &error));
    if (done && !settings.json) mari_inspect_text(&text, description);
    cli_print(&text);
    json_decref(description);
    mari_arena_release(&arena);
    return done ? CLI_DONE : cli_fail(&error);
}

static const mari_option_table *const tables[] = {&table, &mari_load_table, NULL};

const cli_command cli_inspect = {
    .name = "inspect",
    .arguments = "FILE [--json] [--write-bone-map FILE.json]",
    .summary = "Show what a file contains, how its bones are mapped, and its licence terms.",
    .example = "inspect girl.vrm",
    .tables = tables,
    .least_inputs = 1,
    .most_inputs = 1,
    .run = run};
