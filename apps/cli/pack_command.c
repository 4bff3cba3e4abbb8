#include "cli.h"

#include "io/formats.h"
#include "job/clip_job.h"

static bool read_settings(mari_pack_settings *settings, mari_load_options *load,
                          const mari_recipe *recipe, mari_arena *arena, mari_error *error)
{
    settings->options.observer = cli_observer();
    return mari_recipe_fill(settings, &mari_pack_table, recipe, NULL, arena, error) &&
           mari_recipe_load_options(load, recipe, &settings->options.observer, arena, error) &&
           (mari_format_of_path(settings->output, MARI_FORMAT_PACKED_CLIP) ||
            mari_fail(error, MARI_ERROR_INVALID, "%s: a packed clip's name must end in .mclip",
                      settings->output));
}

static int run(const mari_recipe *recipe)
{
    mari_error error;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_pack_settings settings = mari_pack_settings_defaults();
    mari_load_options load = mari_load_defaults();
    mari_buffer report = {0};
    bool usable = read_settings(&settings, &load, recipe, &arena, &error);
    bool done = usable && mari_pack_file(&report, recipe->inputs[0], &settings, &load, &error);
    cli_print(&report);
    mari_arena_release(&arena);
    if (done) return CLI_DONE;
    cli_fail(&error);
    return usable ? CLI_FAILED : CLI_USAGE;
}

static const mari_option_table *const tables[] = {&mari_pack_table, &mari_load_table, NULL};

const cli_command cli_pack = {
    .name = "pack",
    .arguments = "MOTION -o OUT.mclip [options]",
    .summary = "Compress a motion for the runtime library, without retargeting it.",
    .example = "pack Walking.fbx -o walking.mclip --tolerance 0.5",
    .tables = tables,
    .least_inputs = 1,
    .most_inputs = 1,
    .needs_output = true,
    .run = run};
