#include "cli.h"

#include "job/export_job.h"
#include <limits.h>

static int run(const mari_recipe *recipe)
{
    return cli_run_job(recipe, MARI_OUTPUT_FILE);
}

static const mari_option_table *const tables[] = {MARI_JOB_TABLES, &mari_export_table,
                                                  &cli_recipe_table, NULL};

const cli_command cli_retarget = {
    .name = "retarget",
    .arguments = "AVATAR MOTION... -o OUT.glb|.vrm|.vrma|.bvh|.fbx|.usda|.usdz|.abc [options]",
    .summary = "Put motions on an avatar, with fingers, hair and face, and write the result.",
    .example = "retarget girl.vrm Walking.fbx -o walking.glb --loop on --expression happy=0.6",
    .tables = tables,
    .least_inputs = 2,
    .most_inputs = INT_MAX,
    .needs_output = true,
    .run = run};
