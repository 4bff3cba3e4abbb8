/* Rigging a recipe's first input, and saving it as a VRM. */
#ifndef MARI_JOB_RIG_JOB_H
#define MARI_JOB_RIG_JOB_H

#include "job/recipe.h"

extern const mari_option_table mari_rig_file_table, mari_rig_table, mari_licence_table;

/* For the recipe's tables, beside mari_load_table. */
#define MARI_RIG_TABLES &mari_rig_file_table, &mari_rig_table, &mari_licence_table

/* `summary` receives a line on what was written. `observer` may be NULL. */
bool mari_rig_job_run(mari_buffer *summary, const mari_recipe *recipe,
                      const mari_observer *observer, mari_error *error);

#endif
