/* A task: one piece of a studio's heavy work, as a value. It holds all that the work needs, so a
 * front end may run it on any thread, or send it to a copy of the program and get its outcome back.
 */
#ifndef MARI_STUDIO_TASK_H
#define MARI_STUDIO_TASK_H

#include "picture/orbit.h"
#include "studio/parcel.h"
#include "studio/preview.h"
#include "studio/recipe_edit.h"

typedef enum mari_task_kind {
    MARI_TASK_OPEN,  /* opens `paths` on top of the recipe, and loads its files */
    MARI_TASK_DRAFT, /* the next four make the preview of that kind */
    MARI_TASK_CLIP,
    MARI_TASK_CROWD,
    MARI_TASK_TAKE,
    MARI_TASK_EXPORT, /* the last three write to the only path */
    MARI_TASK_PICTURE,
    MARI_TASK_RECIPE
} mari_task_kind;

/* What a task is asked for, apart from what needs memory of its own. */
typedef struct mari_task_order {
    mari_task_kind kind;
    int clip;
    mari_output output;  /* that a take or an export is for */
    mari_file_role role; /* of the files to open */
    bool with_files;     /* a recipe is saved with copies of its inputs */
    int crowd_count;     /* in a picture; 0 for the clip alone */
    float time;          /* of a still */
    mari_orbit orbit;
} mari_task_order;

typedef struct mari_task {
    mari_arena arena;

    /* The order, which nothing changes once the task has started. */
    mari_task_order order;
    mari_recipe recipe, picture_options;
    mari_places places;
    int path_count;
    const char **paths;
    const char *shown_look;    /* the `look` of files whose bake need not be made again, or NULL */
    mari_preview_files *files; /* NULL to load them */
    mari_fitted fitted;        /* takes that other tasks have made */

    /* The outcome. */
    bool done;
    mari_error error;
    mari_buffer notes; /* warnings, each ending in a zero byte */
    mari_preview *preview;
    mari_preview_files *opened;
    mari_recipe opened_recipe;
    int recipe_among_paths; /* the last recipe file that was opened, or MARI_NONE */

    /* Any thread may set this. The work then stops soon, with MARI_ERROR_CANCELLED. */
    atomic_bool cancelled;
} mari_task;

/* In zeroed memory. The recipes are empty, and lie in `storage`. */
void mari_task_begin(mari_task *task, const mari_storage *storage);
void mari_task_release(mari_task *task);

/* Takes back the outcome, so that the task can run again. */
void mari_task_clear_outcome(mari_task *task);

/* Does the work. `progress`, which may be NULL, is called on this thread. */
typedef void mari_task_progress(void *context, const char *stage, float done);
void mari_task_run(mari_task *task, mari_task_progress *progress, void *context);

/* For running a task elsewhere: the order goes into a task that has just begun, and the outcome
 * comes back into the first. Many tasks have the same files, so those travel by themselves
 * (mari_parcel_files), and `files` is set before an order is unpacked. */
void mari_parcel_task_order(mari_parcel *parcel, mari_task *task);
void mari_parcel_task_outcome(mari_parcel *parcel, mari_task *task);

/* An unpacked result has one holder. It has no bake unless `with_bake` is set. */
void mari_parcel_files(mari_parcel *parcel, mari_preview_files **files, bool with_bake);

#endif
