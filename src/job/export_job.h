/* Exporting what a recipe asks for. */
#ifndef MARI_JOB_EXPORT_JOB_H
#define MARI_JOB_EXPORT_JOB_H

#include "io/formats.h"
#include "job/job.h"

extern const mari_option_table mari_export_table;

/* The format that the recipe's target usually gets; NULL when it names no target. */
const mari_format *mari_recipe_target_format(const mari_recipe *recipe);

/* Gives an output that has no extension the one of that format. */
bool mari_job_complete_output(mari_job *job, mari_error *error);

/* Checks that the format can hold the takes, then makes and exports them. */
bool mari_job_export(mari_job *job, mari_error *error);

#endif
