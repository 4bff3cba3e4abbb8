/* A job whose output is a runtime package. */
#ifndef MARI_JOB_PACKAGE_JOB_H
#define MARI_JOB_PACKAGE_JOB_H

#include "job/job.h"

/* For the recipe's tables, beside MARI_JOB_TABLES. */
extern const mari_option_table mari_package_table;

/* Makes the takes, and saves them as a package. */
bool mari_job_package(mari_job *job, mari_error *error);

#endif
