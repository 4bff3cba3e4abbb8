/* The inside of a job. <marionette/job.h> has its steps. */
#ifndef MARI_JOB_JOB_H
#define MARI_JOB_JOB_H

#include "asset/take.h"
#include "job/inputs.h"
#include "job/option_tables.h"
#include <marionette/shrink.h>

typedef struct mari_job_clip {
    const char *source;    /* the motion's path */
    bool retargeted;       /* false for a model's own clip, which has no report */
    bool travel_is_chosen; /* by the recipe, so that an export leaves it where it is */
    mari_retarget_report report;
    float limits[MARI_ALL_FAULT_COUNT];
} mari_job_clip;

struct mari_job {
    mari_arena arena;
    const mari_recipe *recipe;
    mari_recipe own_recipe;
    mari_observer observer;
    mari_threads threads;
    mari_output output;
    mari_job_settings settings;
    mari_load_options load; /* with the recipe's storage */

    /* A caller that has loaded the inputs sets this, and mari_job_load then checks only the clips.
     */
    const mari_inputs *inputs;
    mari_inputs own_inputs;
    const mari_inputs *library; /* more motions, which give only parts and layers; or NULL */

    bool is_loaded, has_takes;
    int planned_count; /* once it is loaded: the takes that it will make */
    int planned_capacity;
    const char **planned_names; /* of those takes, before they are made unique */
    bool plans_cloth;           /* one of them has simulated cloth */

    /* When this is set, it is asked for each take first. It gives one that was made elsewhere,
     * which the job copies, or NULL to have the job make it. */
    const mari_take *(*find_take)(mari_retarget_report *report, void *context,
                                  const mari_motion *motion, int clip);
    void *finder;

    int take_count, take_capacity, clip_capacity;
    const mari_take **takes; /* with unique names */
    mari_job_clip *clips;    /* one a take */

    mari_buffer written;            /* a few lines on a bake or a package, once it is written */
    mari_shrink_report compression; /* zeros until a compressed file is written */
};

/* As mari_job_create, in the caller's memory and with the recipe borrowed. Its tables include
 * MARI_JOB_TABLES. Release the job whatever happens. */
bool mari_job_begin(mari_job *job, const mari_recipe *recipe, mari_output output,
                    const mari_observer *observer, mari_error *error);
void mari_job_release(mari_job *job);

/* Fills a table's struct with its defaults, and then with the recipe's values for all clips. */
bool mari_job_read_table(void *target, mari_job *job, const mari_option_table *table,
                         mari_error *error);

/* Whether the job takes that clip: by its name, or else because it moves or none of them does. */
bool mari_job_chooses(const mari_job *job, const mari_motion *motion, int clip);

/* Puts the file, and the clip where the file has several, in front of the message. */
void mari_job_name_clip_in(mari_error *error, mari_input_motion input, int clip);

/* The options for the clip with that name, or with NULL for every clip. */
bool mari_job_clip_settings(mari_clip_settings *settings, mari_job *job, const char *clip,
                            mari_error *error);

/* One clip's settings, with the files that they name read in. It points into itself. */
typedef struct mari_clip_setup {
    mari_clip_settings settings;
    mari_humanoid bone_map;
    mari_motion *rest;
    mari_buffer track, speech;
    int source_clip_count;
    struct mari_clip_setup *source_clips; /* of its parts, then of its layers */
} mari_clip_setup;

/* Parts and layers are looked for in the job's `inputs`. Release the setup whatever happens. */
bool mari_clip_setup_begin(mari_clip_setup *setup, mari_job *job, const mari_motion *motion,
                           int clip, mari_error *error);
void mari_clip_setup_release(mari_clip_setup *setup);

/* The name for the clip's take. It outlives the setup. */
const char *mari_clip_setup_name(const mari_clip_setup *setup, const mari_motion *motion, int clip);

#endif
