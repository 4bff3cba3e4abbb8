/* Exporting what a recipe asks for. */
#ifndef MARI_PIPELINE_EXPORT_JOB_H
#define MARI_PIPELINE_EXPORT_JOB_H

#include "pipeline/job.h"

extern const mari_setting_table mari_export_settings;

/* Writes the job's avatar and takes to `path`. The job's recipe has the table above. */
bool mari_job_export(mari_job *job, const char *path, mari_error *error);

#endif
