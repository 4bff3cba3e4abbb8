#include "cli.h"

#include "demo.h"

static int run(const mari_recipe *recipe)
{
    const char *folder = mari_recipe_get(recipe, "output", NULL);
    mari_observer observer = cli_observer();
    mari_buffer summary = {0};
    mari_error error;
    if (!mari_demo_write(&summary, folder ? folder : "marionette-demo", &observer, &error)) {
        mari_buffer_release(&summary);
        return cli_fail(&error);
    }
    cli_print(&summary);
    return CLI_DONE;
}

static const mari_option rows[] = {
    {"output", "Output", MARI_OPTION_PATH, 0, "The folder to write the files into.", "DIR",
     .unset = "marionette-demo", .path_use = MARI_PATH_WRITES},
};
static const mari_option_table settings = MARI_OPTION_TABLE("Files", rows, const char *, NULL);
static const mari_option_table *const tables[] = {&settings, NULL};

const cli_command cli_demo = {
    .name = "demo",
    .arguments = "[-o DIR]",
    .summary = "Write a sample avatar and motions, then retarget, bake and draw them.",
    .example = "demo -o first-try",
    .tables = tables,
    .run = run};
