/* Exporting what a recipe asks for. */
#ifndef MARI_JOB_EXPORT_JOB_H
#define MARI_JOB_EXPORT_JOB_H

#include "job/job.h"

extern const mari_option_table mari_export_table;

/* Runs a job that has begun, and exports its takes. Its recipe has the table above. */
bool mari_job_export(mari_job *job, mari_error *error);

#endif
