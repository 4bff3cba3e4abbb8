/* What retarget, bake and package share. */
#include "cli.h"

#include "base/buffer.h"
#include "job/output.h"
#include "job/report.h"
#include <stdio.h>

/* Prints the report, saves it where asked, and returns the exit status. */
static int finish(const mari_job *job)
{
    mari_buffer text = {0};
    for (int take = 0; take < job->take_count; take++) mari_report_text(&text, job, take);
    cli_print(&text);
    mari_error error;
    if (job->settings.report_path && !mari_report_save(job->settings.report_path, job, &error)) {
        return cli_fail(&error);
    }
    int missed = mari_report_misses(&text, job);
    if (text.size) fputs((const char *)text.data, stderr);
    mari_buffer_release(&text);
    return missed ? CLI_LIMIT_MISSED : CLI_DONE;
}

int cli_run_job(const mari_recipe *recipe, mari_output output)
{
    mari_error error;
    if (!mari_output_check(output, mari_recipe_get(recipe, "output"), &error)) {
        cli_fail(&error);
        return CLI_USAGE;
    }
    mari_observer observer = cli_observer();
    mari_buffer summary = {0};
    mari_job job;
    bool done = mari_job_begin(&job, recipe, output, &observer, &error) &&
                mari_job_write(&summary, &job, &error);
    int status = done ? finish(&job) : cli_fail(&error);
    cli_print(&summary);
    mari_job_release(&job);
    return status;
}
