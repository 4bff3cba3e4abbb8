#include "cli.h"

#include "job/rig_job.h"

static int run(const mari_recipe *recipe)
{
    mari_error error;
    mari_buffer summary = {0};
    mari_observer observer = cli_observer();
    if (!mari_rig_job_run(&summary, recipe, &observer, &error)) return cli_fail(&error);
    cli_print(&summary);
    return CLI_DONE;
}

static const mari_option_table *const tables[] = {MARI_RIG_TABLES, &mari_load_table, NULL};

const cli_command cli_rig = {
    .name = "rig",
    .arguments = "MESH -o OUT.vrm [--joints FILE.json] [options]",
    .summary = "Add a skeleton and weights to a mesh in a T-pose or A-pose, and write it as a VRM.",
    .example = "rig knight.glb -o knight.vrm --title Knight --performer everyone",
    .tables = tables,
    .least_inputs = 1,
    .most_inputs = 1,
    .needs_output = true,
    .run = run};
