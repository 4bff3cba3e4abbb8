/* The before and after of a job's takes, for people and for programs. */
#ifndef MARI_JOB_REPORT_H
#define MARI_JOB_REPORT_H

#include "job/job.h"
#include "retarget/faults.h"
#include "support/json.h"

/* What was inferred about a source. */
json_t *mari_report_source(float metres_per_unit, mari_up_axis up, mari_rest_pose rest);

#endif
