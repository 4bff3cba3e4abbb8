/* Robust summaries of measured values. */
#ifndef MARI_MATH_STATISTICS_H
#define MARI_MATH_STATISTICS_H

void mari_sort_floats(float *values, int count);

/* The value that `share` of them, 0 to 1, lie below. Sorts `values`, of which there is at least
 * one. */
float mari_percentile(float *values, int count, float share);

/* As above, but half way between the two middle values of an even count, so that negated values
 * give the negated result. */
float mari_median(float *values, int count);

#endif
