#include "cli.h"

#include "job/bake_job.h"
#include <limits.h>

static int run(const mari_recipe *recipe)
{
    return cli_run_job(recipe, MARI_OUTPUT_BAKE);
}

static const mari_option_table *const tables[] = {&mari_bake_table, MARI_JOB_TABLES,
                                                  &cli_recipe_table, NULL};

const cli_command cli_bake = {
    .name = "bake",
    .arguments = "AVATAR [MOTION...] -o DIR [--mode bones|vat|geometry] [options]",
    .summary = "Bake motions, or a model's own clips, so that a GPU can play them on a crowd.",
    .example = "bake girl.vrm Idle.fbx Walking.fbx -o crowd --web",
    .tables = tables,
    .least_inputs = 1,
    .most_inputs = INT_MAX,
    .needs_output = true,
    .run = run};
