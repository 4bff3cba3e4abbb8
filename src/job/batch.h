/* Many avatars against many motions, from a job file. */
#ifndef MARI_JOB_BATCH_H
#define MARI_JOB_BATCH_H

#include "job/recipe.h"

typedef struct mari_batch_input {
    const char *path;
    const char *name; /* its part of an output's name: safe, and unique whatever the case */
} mari_batch_input;

/* Pair number `i` is avatar `i / motion_count` with motion `i % motion_count`. */
typedef struct mari_batch_plan {
    mari_recipe recipe; /* the settings of every pair; its arena holds the rest */
    int avatar_count, motion_count;
    mari_batch_input *avatars, *motions;
    const char *folder;
    const char *extension; /* of every output, with its dot; empty for bakes */
} mari_batch_plan;

/* `encoding`, which may be NULL, is that of the job file and of the inputs. Release `plan->recipe`
 * whatever happens. */
bool mari_batch_plan_load(mari_batch_plan *plan, const char *path, const char *encoding,
                          const mari_observer *observer, mari_error *error);

/* Where a pair is written. */
char *mari_batch_output(mari_arena *arena, const mari_batch_plan *plan, int pair);

typedef struct mari_batch_options {
    int shard, shard_count; /* `shard` counts from 1 */
    int thread_count;
    /* Warnings, and the causes of failures, come on the calling thread. Progress comes on any. */
    mari_observer observer;
} mari_batch_options;

typedef enum mari_batch_outcome {
    MARI_BATCH_WRITTEN,
    MARI_BATCH_UP_TO_DATE,
    MARI_BATCH_LIMIT_MISSED, /* but written */
    MARI_BATCH_FAILED,
    MARI_BATCH_OUTCOME_COUNT
} mari_batch_outcome;

/* Runs the shard's pairs, counts their outcomes in `totals`, and appends a table to `summary`. It
 * fails only when none can be tried. */
bool mari_batch_run(int *totals, mari_buffer *summary, const mari_batch_plan *plan,
                    const mari_batch_options *options, mari_error *error);

#endif
