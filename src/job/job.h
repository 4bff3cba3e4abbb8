/* A job: the takes that a recipe asks for, made from its avatar and motions. */
#ifndef MARI_JOB_JOB_H
#define MARI_JOB_JOB_H

#include "asset/take.h"
#include "job/option_tables.h"
#include "job/recipe.h"

typedef enum mari_output {
    MARI_OUTPUT_FILE,   /* as `marionette retarget` writes it */
    MARI_OUTPUT_BAKE,   /* `marionette bake` */
    MARI_OUTPUT_PACKAGE /* `marionette package` */
} mari_output;

typedef struct mari_job_clip {
    const char *source; /* the motion's path */
    bool retargeted;    /* false for a model's own clip, which has no report */
    mari_retarget_report report;
    float limits[MARI_FAULT_COUNT];
} mari_job_clip;

typedef struct mari_job {
    mari_arena arena;
    const mari_recipe *recipe;
    mari_observer observer;
    mari_output output; /* a file keeps its travel and the others do not, unless the recipe says */
    mari_job_settings settings;
    mari_load_options load;

    const mari_avatar *avatar; /* set by mari_job_run, or by a caller that has loaded it */
    mari_avatar *loaded_avatar;
    int take_count, take_capacity, clip_capacity;
    const mari_take **takes; /* with unique names */
    mari_job_clip *clips;    /* one a take */

    /* When this is set, mari_job_run makes no takes, and hands over each motion that it loads. */
    bool (*keep_motion)(void *keeper, mari_motion *motion, const char *path, mari_error *error);
    void *keeper;
} mari_job;

/* Borrows the recipe, whose tables include MARI_JOB_TABLES. Release the job whatever happens. */
bool mari_job_begin(mari_job *job, const mari_recipe *recipe, mari_output output,
                    const mari_observer *observer, mari_error *error);
void mari_job_release(mari_job *job);

/* Loads the recipe's inputs and makes every take. With no motion among them, the takes are the
 * model's own clips, if it has any. Refuses an output or report that would replace an input. A job
 * that already has takes is left as it is. */
bool mari_job_run(mari_job *job, mari_error *error);

/* Refuses a file with no mesh, and for retargeting one that is no humanoid. */
mari_avatar *mari_job_load_avatar(const char *path, bool for_retargeting,
                                  const mari_load_options *options, mari_error *error);

/* The files in a folder whose extensions are those of avatars, or of motions; at least one. */
bool mari_job_list_folder(char ***paths, int *count, mari_arena *arena, const char *folder,
                          bool avatars, mari_error *error);

/* For callers that load files themselves: retargets the chosen clips of one motion, named by
 * `path` in messages, onto `job->avatar`. */
bool mari_job_add_motion(mari_job *job, const mari_motion *motion, const char *path,
                         mari_error *error);

/* Whether the job takes that clip: by its name, or else because it moves or none of them does. */
bool mari_job_chooses(const mari_job *job, const mari_motion *motion, int clip);

/* One clip's settings, with the files that they name read in. It points into itself. */
typedef struct mari_clip_setup {
    mari_clip_settings settings;
    mari_humanoid bone_map;
    mari_motion *rest;
    mari_buffer track;
} mari_clip_setup;

/* Release the setup whatever happens. */
bool mari_clip_setup_begin(mari_clip_setup *setup, mari_job *job, const mari_motion *motion,
                           int clip, mari_error *error);
void mari_clip_setup_release(mari_clip_setup *setup);

#endif
