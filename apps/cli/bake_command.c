#include "cli.h"

#include "pipeline/bake_job.h"
#include <limits.h>

static int run(const mari_recipe *recipe)
{
    mari_observer observer = cli_observer();
    mari_buffer summary = {0};
    mari_error error;
    mari_job job;
    bool done = mari_job_begin(&job, recipe, MARI_ROOT_MOTION_IN_PLACE, &observer, &error) &&
                mari_job_bake(&summary, &job, &error);
    int status = done ? cli_finish_job(&job) : cli_fail(&error);
    cli_print(&summary);
    mari_job_release(&job);
    return status;
}

static const mari_setting_table *const tables[] = {&mari_bake_settings_table, MARI_JOB_TABLES,
                                                   NULL};

const cli_command cli_bake = {
    .name = "bake",
    .arguments = "AVATAR [MOTION...] -o DIR [--mode bones|vat|geometry] [options]",
    .summary = "Bake motions, or a model's own clips, for crowds that the GPU plays.",
    .example = "bake girl.vrm Idle.fbx Walking.fbx -o crowd --blink --web",
    .tables = tables,
    .least_inputs = 1,
    .most_inputs = INT_MAX,
    .needs_output = true,
    .run = run};
