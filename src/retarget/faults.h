/* The one table of the faults that a report measures, and the way to fill a report in. */
#ifndef MARI_RETARGET_FAULTS_H
#define MARI_RETARGET_FAULTS_H

#include <marionette/retarget.h>
#include <stddef.h>

typedef struct mari_fault_name {
    const char *label; /* in the command's table and in messages */
    const char *title; /* in the studios */
    const char *key;   /* in JSON */
    const char *unit;
    float per_si_unit;
    size_t field; /* its place in a report, from MARI_FAULT_COUNT on */
} mari_fault_name;

extern const mari_fault_name mari_fault_names[MARI_ALL_FAULT_COUNT];

/* A report in which no fault shows, and none from MARI_FAULT_COUNT on has been measured. */
mari_retarget_report mari_report_empty(void);

/* Sets a fault, before its correction or after it, from its value in each frame. The values are
 * `stride` floats apart, and one below 0 marks a frame in which the fault cannot occur. */
void mari_report_set(mari_retarget_report *report, mari_fault fault, bool after,
                     const float *values, int stride, int frame_count);

/* Whether a fault is large enough to point at its frame. */
bool mari_fault_shows(mari_measure measure, int fault);

/* Whether a table for people gives the fault a row. The first five always have one, the seam has
 * one in a loop, and the rest have one when they show before or after correction. */
bool mari_fault_is_listed(const mari_retarget_report *report, int fault, bool loops);

#endif
