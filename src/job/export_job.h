/* Exporting what a recipe asks for. */
#ifndef MARI_JOB_EXPORT_JOB_H
#define MARI_JOB_EXPORT_JOB_H

#include "job/job.h"

extern const mari_option_table mari_export_table;

/* Makes the takes, and exports them. */
bool mari_job_export(mari_job *job, mari_error *error);

#endif
