#include "cli.h"

#include "pipeline/export_job.h"
#include <limits.h>
#include <marionette/export.h>

static int run(const mari_recipe *recipe)
{
    mari_error error;
    mari_export_format format;
    if (!mari_export_format_of(&format, mari_recipe_get(recipe, "output"), &error)) {
        cli_fail(&error);
        return CLI_USAGE;
    }
    mari_observer observer = cli_observer();
    mari_job job;
    bool done = mari_job_begin(&job, recipe, MARI_ROOT_MOTION_KEEP, &observer, &error) &&
                mari_job_run(&job, &error) && mari_job_export(&job, job.settings.output, &error);
    int status = done ? cli_finish_job(&job) : cli_fail(&error);
    mari_job_release(&job);
    return status;
}

static const mari_setting_table *const tables[] = {MARI_JOB_TABLES, &mari_export_settings, NULL};

const cli_command cli_retarget = {
    .name = "retarget",
    .arguments = "AVATAR MOTION... -o OUT.glb|.vrm|.vrma|.bvh|.fbx|.usda|.usdz [options]",
    .summary = "Put motions on an avatar, with fingers, hair and face, and write the result.",
    .example = "retarget girl.vrm Walking.fbx -o walking.glb --loop on --expression happy=0.6",
    .tables = tables,
    .least_inputs = 2,
    .most_inputs = INT_MAX,
    .needs_output = true,
    .run = run};
