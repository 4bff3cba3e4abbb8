/* What retarget, bake and package share. */
#include "cli.h"

#include "base/buffer.h"
#include "job/output.h"
#include <stdio.h>

static const mari_option rows[] = {
    {"recipe", "Recipe", MARI_OPTION_PATH, 0,
     "Read inputs and options from this recipe. Options on the command line override the recipe.",
     .value = "FILE.json"},
};

const mari_option_table cli_recipe_table = MARI_OPTION_TABLE("Recipes", rows, const char *, NULL);

/* Prints what was made, and returns the exit status. */
static int finish(const mari_job *job)
{
    mari_buffer text = {0};
    mari_job_summary(&text, job);
    cli_print(&text);
    int missed = mari_job_missed_limits(&text, job);
    if (text.size) fputs((const char *)text.data, stderr);
    mari_buffer_release(&text);
    return missed ? CLI_LIMIT_MISSED : CLI_DONE;
}

int cli_run_job(const mari_recipe *recipe, mari_output output)
{
    mari_error error;
    mari_job_options options = mari_job_defaults();
    options.observer = cli_observer();
    mari_job *job = mari_job_create(recipe, output, &options, &error);
    if (job && !mari_output_check(output, job->settings.output, &error)) {
        cli_fail(&error);
        mari_job_destroy(job);
        return CLI_USAGE;
    }
    int status = job && mari_job_write(job, &error) ? finish(job) : cli_fail(&error);
    mari_job_destroy(job);
    return status;
}
