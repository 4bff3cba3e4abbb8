/* The before and after of a job's takes, for people and for programs. */
#ifndef MARI_JOB_REPORT_H
#define MARI_JOB_REPORT_H

#include "job/job.h"
#include "support/json.h"

typedef struct mari_fault_name {
    const char *label, *key, *unit;
    float per_si_unit;
} mari_fault_name;

extern const mari_fault_name mari_fault_names[MARI_FAULT_COUNT];

/* Whether a fault is large enough to point at its frame. */
bool mari_fault_shows(mari_measure measure, int fault);

/* What was inferred about a source. */
json_t *mari_report_source(float metres_per_unit, mari_up_axis up, mari_rest_pose rest);

#endif
