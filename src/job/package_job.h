/* A job whose output is a runtime package. */
#ifndef MARI_JOB_PACKAGE_JOB_H
#define MARI_JOB_PACKAGE_JOB_H

#include "job/job.h"

/* For the recipe's tables, beside MARI_JOB_TABLES. */
extern const mari_option_table mari_package_table;

/* Runs a job that has begun, saves its takes as a package at its output, and appends to `summary`
 * what the runtime finds in it. */
bool mari_job_package(mari_buffer *summary, mari_job *job, mari_error *error);

#endif
