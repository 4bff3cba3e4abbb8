#include "cli.h"

#include "base/buffer.h"
#include "picture/picture.h"

static int draw(const mari_recipe *recipe, mari_arena *arena)
{
    mari_error error;
    mari_picture_options options = mari_picture_defaults();
    mari_load_options load;
    options.observer = cli_observer();
    if (!mari_recipe_fill(&options, &mari_picture_table, recipe, NULL, arena, &error) ||
        !mari_recipe_load_options(&load, recipe, &options.observer, arena, &error) ||
        !mari_picture_check(&options, &error)) {
        cli_fail(&error);
        return CLI_USAGE;
    }
    if (!mari_picture_from_files(recipe->inputs, recipe->input_count, &options, &load, &error))
        return cli_fail(&error);
    mari_buffer text = {0};
    mari_buffer_format(&text, "Wrote %s\n", options.output);
    cli_print(&text);
    return CLI_DONE;
}

static int run(const mari_recipe *recipe)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    int status = draw(recipe, &arena);
    mari_arena_release(&arena);
    return status;
}

static const mari_option_table *const tables[] = {&mari_picture_table, &mari_load_table, NULL};

const cli_command cli_render = {
    .name = "render",
    .arguments = "MODEL|DIR... -o PICTURE.png|.webp [options]",
    .summary =
        "Draw a model or a bake, alone or as a crowd. Several inputs are drawn side by side.",
    .example = "render crowd -o crowd.webp --count 200",
    .tables = tables,
    .least_inputs = 1,
    .most_inputs = 16,
    .needs_output = true,
    .run = run};
