/* A job whose output is a bake folder. */
#ifndef MARI_JOB_BAKE_JOB_H
#define MARI_JOB_BAKE_JOB_H

#include "job/job.h"
#include <marionette/bake.h>

/* For the recipe's tables, beside MARI_JOB_TABLES. */
extern const mari_option_table mari_bake_table;

/* Runs a job that has begun, bakes its takes, saves them at its output, and appends to `summary`
 * what mari_bake_summary does. */
bool mari_job_bake(mari_buffer *summary, mari_job *job, mari_error *error);

/* As mari_job_bake, but the bake is returned and nothing is saved. */
mari_bake *mari_job_make_bake(mari_job *job, mari_error *error);

/* A few lines on the bake's contents, memory and error. */
void mari_bake_summary(mari_buffer *text, const mari_bake *bake, const char *folder);

#endif
