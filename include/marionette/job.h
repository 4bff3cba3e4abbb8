/* Does what the command does: a job turns a recipe into an export, a bake or a package, and a
 * report. The command and the studios run this same code, so they all write the same bytes. If its
 * recipe has a storage (storage.h), a job never uses the file system. See
 * docs/reference/jobs.md. */
#ifndef MARIONETTE_JOB_H
#define MARIONETTE_JOB_H

#include <marionette/pool.h>
#include <marionette/retarget.h>
#include <marionette/storage.h>

MARI_BEGIN_C

/* A recipe holds the input files and the options of a job. */
typedef struct mari_recipe mari_recipe;

/* Creates an empty recipe. All its paths refer to `storage`, which it borrows. */
MARI_API mari_recipe *mari_recipe_create(const mari_storage *storage, mari_error *error);
MARI_API void mari_recipe_destroy(mari_recipe *recipe);

/* Adds an input. The first is the avatar, and each later one is a motion or a folder of motions. If
 * there is no motion, a job uses the avatar's own clips. */
MARI_API bool mari_recipe_add_input(mari_recipe *recipe, const char *path, mari_error *error);

/* Validates and sets an option. `name` and `text` are as on the command line, without the dashes,
 * such as "fps" and "60". `clip` is the name of one clip, or NULL for all clips. The value replaces
 * an earlier one, unless the option may repeat. If `text` is NULL, all earlier values are
 * removed. */
MARI_API bool mari_recipe_set(mari_recipe *recipe, const char *name, const char *text,
                              const char *clip, mari_error *error);

/* Returns the last value that was set with the same `name` and `clip`, or NULL if there is none.
 * The string is valid as long as the recipe. */
MARI_API const char *mari_recipe_get(const mari_recipe *recipe, const char *name, const char *clip);

/* Adds the inputs and options of a recipe file. Values that the recipe already holds take priority.
 * Paths in the file are relative to the file. `observer` may be NULL. */
MARI_API bool mari_recipe_load(mari_recipe *recipe, const char *path, const mari_observer *observer,
                               mari_error *error);
MARI_API bool mari_recipe_save(const char *path, const mari_recipe *recipe, mari_error *error);

/* What a job writes. */
typedef enum mari_output {
    MARI_OUTPUT_FILE,   /* an export in the format of its extension, like `marionette retarget` */
    MARI_OUTPUT_BAKE,   /* a folder for crowds, like `marionette bake` */
    MARI_OUTPUT_PACKAGE /* a file for the runtime, like `marionette package` */
} mari_output;

typedef struct mari_job_options {
    mari_observer observer;
    mari_threads threads;
} mari_job_options;

MARI_API mari_job_options mari_job_defaults(void);

/* A job is one run of a recipe. It has three steps: load, make takes, and write. Each step first
 * runs the earlier ones if needed, so most programs call only mari_job_write. After a failure, a
 * job can only be destroyed. */
typedef struct mari_job mari_job;

/* Creates a job with a copy of the recipe. It reads no file yet. `options` may be NULL. */
MARI_API mari_job *mari_job_create(const mari_recipe *recipe, mari_output output,
                                   const mari_job_options *options, mari_error *error);
MARI_API void mari_job_destroy(mari_job *job);

/* Loads the avatar and every motion, and does all checks that are possible before retargeting. It
 * fails if the output or the report would replace an input. */
MARI_API bool mari_job_load(mari_job *job, mari_error *error);

/* Makes a take from each chosen clip. */
MARI_API bool mari_job_make_takes(mari_job *job, mari_error *error);

/* Writes the takes to the path in the option "output", and the report if "report" is set. */
MARI_API bool mari_job_write(mari_job *job, mari_error *error);

/* These return the avatar and the takes, which the job owns. The avatar is NULL until it is loaded.
 * You may edit a take before it is written, but its report does not change. */
MARI_API const mari_avatar *mari_job_avatar(const mari_job *job);
MARI_API int mari_job_take_count(const mari_job *job);
MARI_API mari_take *mari_job_take(mari_job *job, int index);

/* Returns the report of a take, or NULL for a model's own clip, which is not fitted. */
MARI_API const mari_retarget_report *mari_job_take_report(const mari_job *job, int index);

/* These append to `text`: the report as JSON, and the summary that the command prints. */
MARI_API bool mari_job_report_json(mari_buffer *text, const mari_job *job, mari_error *error);
MARI_API void mari_job_summary(mari_buffer *text, const mari_job *job);

/* Returns how many quality limits, such as "max-skate", the takes missed. It appends one line for
 * each to `text`. A missed limit does not prevent writing. */
MARI_API int mari_job_missed_limits(mari_buffer *text, const mari_job *job);

/* Appends what `marionette inspect --json` prints for an avatar, a motion, a packed clip, a package
 * or the folder of a bake. `options` may be NULL. */
MARI_API bool mari_inspect_json(mari_buffer *text, const char *path,
                                const mari_load_options *options, mari_error *error);

/* Appends JSON that describes every recipe option, file format and target. A program can build its
 * controls and file choosers from it. Later releases may add members. */
MARI_API bool mari_capabilities_json(mari_buffer *text, mari_error *error);

MARI_END_C

#endif
