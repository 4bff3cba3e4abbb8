/* What a job checks before any long work, so that a slip costs no time and loses no file. */
#ifndef MARI_JOB_CHECKS_H
#define MARI_JOB_CHECKS_H

#include "job/job.h"

/* Whether the output and the report can be written, and are two places. It reads no input. */
bool mari_job_check_places(mari_job *job, mari_error *error);

/* Refuses an output that would replace an input, and a name that is no clip's. Warns of a file
 * that gives no clip. */
bool mari_job_check_inputs(mari_job *job, const mari_inputs *inputs, mari_error *error);

/* Fails, saying that no clip has that name, and which there are. */
bool mari_job_refuse_clip(mari_job *job, const mari_inputs *inputs, const char *name,
                          mari_error *error);

/* Checks the options and files of every chosen clip, and sets `planned_count` and `plans_cloth`. */
bool mari_job_check_clips(mari_job *job, mari_error *error);

#endif
