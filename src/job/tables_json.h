/* The tables of options as JSON, for front ends that are not written in C. */
#ifndef MARI_JOB_TABLES_JSON_H
#define MARI_JOB_TABLES_JSON_H

#include "job/option.h"
#include "support/json.h"

/* One row, as mari_capabilities_json gives it. docs/reference/jobs.md lists the members. */
json_t *mari_option_json(const mari_option_table *table, const mari_option *option);

/* The engines, each with its formats and their steps. NULL when memory runs out. */
json_t *mari_targets_json(void);

#endif
