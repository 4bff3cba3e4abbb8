/* Time, for progress and benchmarks. Both count from an arbitrary moment. */
#ifndef MARI_SUPPORT_CLOCK_H
#define MARI_SUPPORT_CLOCK_H

double mari_clock_seconds(void);

/* Processor time that the calling thread has used. On Windows it is all time that passes. */
double mari_clock_thread_seconds(void);

#endif
