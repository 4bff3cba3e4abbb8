#include "cli.h"

#include "job/package_job.h"
#include <limits.h>

static int run(const mari_recipe *recipe)
{
    return cli_run_job(recipe, MARI_OUTPUT_PACKAGE);
}

static const mari_option_table *const tables[] = {&mari_package_table, MARI_JOB_TABLES,
                                                  &cli_recipe_table, NULL};

const cli_command cli_package = {
    .name = "package",
    .arguments = "AVATAR [MOTION...] -o OUT.mpack [--machine FILE.json] [options]",
    .summary = "Write an avatar and its motions as one package for the runtime library.",
    .example = "package girl.vrm Idle.fbx Walking.fbx -o girl.mpack --machine moves.json",
    .tables = tables,
    .least_inputs = 1,
    .most_inputs = INT_MAX,
    .needs_output = true,
    .run = run};
