/* A job whose output is a bake folder. */
#ifndef MARI_JOB_BAKE_JOB_H
#define MARI_JOB_BAKE_JOB_H

#include "job/job.h"
#include <marionette/bake.h>

/* For the recipe's tables, beside MARI_JOB_TABLES. */
extern const mari_option_table mari_bake_table;

/* Makes the takes, bakes them and saves the bake. */
bool mari_job_bake(mari_job *job, mari_error *error);

/* The same, but the bake is returned and nothing is saved. */
mari_bake *mari_job_make_bake(mari_job *job, mari_error *error);

/* A few lines on the bake's contents, memory and error. */
void mari_bake_summary(mari_buffer *text, const mari_bake *bake, const char *folder);

#endif
