#include "job/output.h"

#include "base/buffer.h"
#include "io/formats.h"
#include "job/bake_job.h"
#include "job/checks.h"
#include "job/export_job.h"
#include "job/package_job.h"

const mari_output_kind mari_outputs[MARI_OUTPUT_KINDS] = {
    [MARI_OUTPUT_FILE] = {"file", &mari_export_table, MARI_FORMAT_EXPORT, mari_job_export},
    [MARI_OUTPUT_BAKE] = {"bake", &mari_bake_table, 0, mari_job_bake},
    [MARI_OUTPUT_PACKAGE] = {"package", &mari_package_table, MARI_FORMAT_PACKAGE, mari_job_package},
};

bool mari_output_check(mari_output output, const char *path, mari_error *error)
{
    mari_export_format format;
    int use = mari_outputs[output].format_use;
    if (!path) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "no output was given; set the option 'output' to the path to write to");
    }
    if (output == MARI_OUTPUT_FILE) return mari_export_format_of(&format, path, error);
    return !use || mari_format_of_path(path, use) ||
           mari_fail(error, MARI_ERROR_INVALID, "%s: a %s's name must end in %s", path,
                     mari_outputs[output].name, mari_format_extensions(use, 0).text);
}

static bool write_report(mari_job *job, mari_error *error)
{
    mari_buffer text = {0};
    /* Only now can a file system that ignores case tell that two names are one. */
    bool done = mari_job_check_places(job, error) && mari_job_report_json(&text, job, error) &&
                mari_storage_write(job->load.storage, job->settings.report_path,
                                   mari_buffer_bytes(&text), error);
    mari_buffer_release(&text);
    return done;
}

bool mari_job_write(mari_job *job, mari_error *error)
{
    mari_buffer_release(&job->written);
    return mari_output_check(job->output, job->settings.output, error) &&
           mari_outputs[job->output].write(job, error) &&
           (!job->settings.report_path || write_report(job, error));
}
