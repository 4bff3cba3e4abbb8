/* Robust summaries of measured values. */
#ifndef MARI_MATH_STATISTICS_H
#define MARI_MATH_STATISTICS_H

/* The value that `share` of them, 0 to 1, lie below. Sorts `values`, of which there is at least
 * one. */
float mari_percentile(float *values, int count, float share);

#endif
