/* Doing what the command does: a recipe goes in, and an export, a bake or a package comes out, with
 * a report. The command and the studios run this same code, so all get the same bytes. With a
 * storage of its own (storage.h), a job never touches the file system. docs/reference/jobs.md is
 * the guide.
 */
#ifndef MARIONETTE_JOB_H
#define MARIONETTE_JOB_H

#include <marionette/pool.h>
#include <marionette/retarget.h>
#include <marionette/storage.h>

MARI_BEGIN_C

/* All that a user has decided: the input files and the options. */
typedef struct mari_recipe mari_recipe;

/* Makes an empty recipe, whose paths all lie in `storage`. It borrows the storage. */
MARI_API mari_recipe *mari_recipe_create(const mari_storage *storage, mari_error *error);
MARI_API void mari_recipe_destroy(mari_recipe *recipe);

/* The first input is the avatar. Each later one is a motion, or a folder of motions. With no
 * motion, a job takes the avatar's own clips. */
MARI_API bool mari_recipe_add_input(mari_recipe *recipe, const char *path, mari_error *error);

/* Checks and sets an option, by the name and in the form that the command takes: "fps" and "60".
 * `clip` names the only clip that it is for, or is NULL for all. The value replaces an earlier one,
 * unless the option may repeat. A NULL `text` removes every earlier one. */
MARI_API bool mari_recipe_set(mari_recipe *recipe, const char *name, const char *text,
                              const char *clip, mari_error *error);

/* The last value that was set for exactly this clip, or with NULL for all clips. It is NULL when
 * there is none, and lasts as long as the recipe. */
MARI_API const char *mari_recipe_get_for(const mari_recipe *recipe, const char *name,
                                         const char *clip);

/* Adds a recipe file's inputs and options beneath those that the recipe holds, which win. Paths in
 * a file are relative to that file. `observer` may be NULL. */
MARI_API bool mari_recipe_load(mari_recipe *recipe, const char *path, const mari_observer *observer,
                               mari_error *error);
MARI_API bool mari_recipe_save(const char *path, const mari_recipe *recipe, mari_error *error);

typedef enum mari_output {
    MARI_OUTPUT_FILE,   /* an export, in the format that its name says: `marionette retarget` */
    MARI_OUTPUT_BAKE,   /* a folder for crowds: `marionette bake` */
    MARI_OUTPUT_PACKAGE /* a file for the runtime: `marionette package` */
} mari_output;

typedef struct mari_job_options {
    mari_observer observer;
    mari_threads threads;
} mari_job_options;

MARI_API mari_job_options mari_job_defaults(void);

/* One run of a recipe. It has three steps, and each does the earlier ones if they are not done, so
 * most programs call only mari_job_write. After a failure, a job can only be destroyed. */
typedef struct mari_job mari_job;

/* Copies the recipe, and reads nothing yet. `options` may be NULL. */
MARI_API mari_job *mari_job_create(const mari_recipe *recipe, mari_output output,
                                   const mari_job_options *options, mari_error *error);
MARI_API void mari_job_destroy(mari_job *job);

/* Loads the avatar and every motion. Refuses an output or report that would replace an input. */
MARI_API bool mari_job_load(mari_job *job, mari_error *error);

/* Makes a take of each chosen clip. */
MARI_API bool mari_job_make_takes(mari_job *job, mari_error *error);

/* Writes the takes to the path in the option "output", and the report if "report" is set. */
MARI_API bool mari_job_write(mari_job *job, mari_error *error);

/* The job owns what these return. The avatar is NULL until it is loaded. A take may be edited
 * before it is written, but its report stays that of the fit. */
MARI_API const mari_avatar *mari_job_avatar(const mari_job *job);
MARI_API int mari_job_take_count(const mari_job *job);
MARI_API mari_take *mari_job_take(mari_job *job, int index);

/* NULL for a model's own clip, which is not fitted. */
MARI_API const mari_retarget_report *mari_job_take_report(const mari_job *job, int index);

/* Each appends to `text`: the report as JSON, and the lines that the command prints for people. */
MARI_API bool mari_job_report_json(mari_buffer *text, const mari_job *job, mari_error *error);
MARI_API void mari_job_summary(mari_buffer *text, const mari_job *job);

/* Counts the quality limits, such as "max-skate", that the takes missed, and appends a line on each
 * to `text`. A missed limit does not stop the writing. */
MARI_API int mari_job_missed_limits(mari_buffer *text, const mari_job *job);

/* Appends what `marionette inspect --json` prints of an avatar, a motion, a packed clip, a package
 * or a bake's folder. `options` may be NULL. */
MARI_API bool mari_inspect_json(mari_buffer *text, const char *path,
                                const mari_load_options *options, mari_error *error);

/* Appends JSON that describes every option of a recipe and every file format, so that a program can
 * make its controls and file choosers from them. Later releases may add members. */
MARI_API bool mari_tables_json(mari_buffer *text, mari_error *error);

MARI_END_C

#endif
