/* Measuring the runtime on this machine. A group of rows is one file of this folder, and one line
 * in the table in bench.c. */
#ifndef MARI_CLI_BENCH_BENCH_H
#define MARI_CLI_BENCH_BENCH_H

#include "asset/take.h"
#include "support/json.h"
#include <marionette/pool.h>

#define MARI_BENCH_FRAME_SECONDS (1.0f / 60.0f)

/* What is measured: the given files, with the built-in sample for whatever they lack. */
typedef struct mari_bench_scene {
    const char *avatar_name;
    const mari_avatar *avatar;
    int take_count; /* at least 1 */
    const mari_take **takes;
    double retarget_seconds; /* of the first take; NaN when it is the model's own */

    /* The takes or, when only motions were given, those motions on their own skeleton. */
    const char *clips_name;
    int clip_count; /* at least 1, all on one skeleton */
    mari_clip_desc *descs;
    const mari_clip **clips;
} mari_bench_scene;

/* One figure. It is `value`, or a time when it has `run`, or a quotient of two other rows. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order of a table's columns */
typedef struct mari_bench_row {
    const char *key; /* in JSON */
    const char *label, *unit;
    int decimals;
    double value; /* NaN where the scene or the machine has nothing to measure */

    void (*run)(void *context); /* about a millisecond of work */
    void *context;
    double units;    /* in one run: the figure is nanoseconds over this */
    bool wall_clock; /* for work on several threads */

    const char *numerator, *denominator; /* keys */
} mari_bench_row;

typedef struct mari_bench {
    mari_arena arena;
    mari_bench_scene scene;
    int row_count, row_capacity;
    mari_bench_row *rows;
    struct mari_bench_possession *possessions;
} mari_bench;

/* Loads the files, which may be none, and measures every row for about `seconds` in all. Release
 * the bench whatever happens. */
bool mari_bench_run(mari_bench *bench, const char *const *paths, int path_count, float seconds,
                    const mari_load_options *load, mari_error *error);
void mari_bench_release(mari_bench *bench);

void mari_bench_text(mari_buffer *text, const mari_bench *bench);
json_t *mari_bench_json(const mari_bench *bench);

/* For the files that add rows. A refusal by the arena is noticed after each group, and before
 * anything is run. */

void mari_bench_add(mari_bench *bench, mari_bench_row row);

/* Gives `object` back, to be destroyed with the bench; NULL if it was NULL or cannot be kept. */
void *mari_bench_keep(mari_bench *bench, void *object, void (*destroy)(void *object),
                      mari_error *error);

/* Defines keep_<kind>(bench, object, error) for a type with a mari_<kind>_destroy. */
#define MARI_BENCH_KEEPER(kind)                                                                    \
    static void destroy_##kind(void *object)                                                       \
    {                                                                                              \
        mari_##kind##_destroy(object);                                                             \
    }                                                                                              \
    static mari_##kind *keep_##kind(mari_bench *bench, mari_##kind *object, mari_error *error)     \
    {                                                                                              \
        return mari_bench_keep(bench, object, destroy_##kind, error);                              \
    }

bool mari_bench_load_scene(mari_bench *bench, const char *const *paths, int path_count,
                           const mari_load_options *load, mari_error *error);

/* With the default options; the bench keeps the clip. */
const mari_clip *mari_bench_compress(mari_bench *bench, const mari_clip_desc *desc,
                                     mari_error *error);

/* The avatar's own; the bench keeps them. */
const mari_springs *mari_bench_make_springs(mari_bench *bench, mari_error *error);

/* Two threads, which the bench keeps. NULL on a machine with one core. */
mari_pool *mari_bench_pool(mari_bench *bench);

typedef bool mari_bench_group(mari_bench *bench, mari_error *error);
mari_bench_group mari_bench_pose, mari_bench_skin, mari_bench_springs, mari_bench_crowd,
    mari_bench_assets;

#endif
