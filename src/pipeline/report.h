/* The before and after of a job's takes, for people and for programs. */
#ifndef MARI_PIPELINE_REPORT_H
#define MARI_PIPELINE_REPORT_H

#include "pipeline/job.h"
#include "support/json.h"

/* What was inferred about a source. */
json_t *mari_report_source(float metres_per_unit, mari_up_axis up, mari_rest_pose rest);

/* Appends a short table for one take. */
void mari_report_text(mari_buffer *text, const mari_job *job, int take);

/* Appends a line for each quality limit that a take missed, and returns how many there are. */
int mari_report_misses(mari_buffer *text, const mari_job *job);

bool mari_report_save(const char *path, const mari_job *job, mari_error *error);

#endif
