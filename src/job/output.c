#include "job/output.h"

#include "base/text.h"
#include "job/bake_job.h"
#include "job/export_job.h"
#include "job/package_job.h"
#include <marionette/export.h>

bool mari_output_check(mari_output output, const char *path, mari_error *error)
{
    mari_export_format format;
    if (output == MARI_OUTPUT_FILE) return mari_export_format_of(&format, path, error);
    return output == MARI_OUTPUT_BAKE || mari_text_ends_with(path, ".mpack") ||
           mari_fail(error, MARI_ERROR_INVALID, "%s: a package's name must end in .mpack", path);
}

bool mari_job_write(mari_buffer *summary, mari_job *job, mari_error *error)
{
    if (!mari_output_check(job->output, job->settings.output, error)) return false;
    if (job->output == MARI_OUTPUT_FILE) return mari_job_export(job, error);
    mari_buffer unwanted = {0};
    if (!summary) summary = &unwanted;
    bool done = job->output == MARI_OUTPUT_BAKE ? mari_job_bake(summary, job, error)
                                                : mari_job_package(summary, job, error);
    mari_buffer_release(&unwanted);
    return done;
}
