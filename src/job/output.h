/* Writing a job's output, of whichever kind. */
#ifndef MARI_JOB_OUTPUT_H
#define MARI_JOB_OUTPUT_H

#include "job/job.h"

/* Fails with MARI_ERROR_INVALID when the name does not suit that kind of output. */
bool mari_output_check(mari_output output, const char *path, mari_error *error);

/* Runs a job that has begun, and writes its output; the recipe has that kind's table. Appends a few
 * lines on a bake or package to `summary`, which may be NULL. */
bool mari_job_write(mari_buffer *summary, mari_job *job, mari_error *error);

#endif
