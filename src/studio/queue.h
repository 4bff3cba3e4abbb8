/* What the parts of the studio model share with one another, and not with a front end. */
#ifndef MARI_STUDIO_QUEUE_H
#define MARI_STUDIO_QUEUE_H

#include "studio/model.h"

typedef struct mari_queued_task mari_queued_task;
typedef void mari_queue_step(mari_studio *studio, mari_queued_task *queued);

/* A task, from when it is asked for until it has finished. */
struct mari_queued_task {
    mari_task task; /* first, so that a pointer to it is one to all this */
    mari_queued_task *next;
    mari_topic work;
    int ticket;
    int files_serial;
    bool started, stale;
    char stage[128];
    float done;

    mari_queue_step *prepare; /* just before it starts; may be NULL */
    mari_queue_step *finish;  /* unless it is stale */

    /* A task that needs takes waits while others make them, one each. */
    mari_queued_task *parent;
    int place;   /* in the parent's `fitted` */
    int awaited; /* how many of its own are not there yet */
    mari_buffer earlier_notes;

    const char *key; /* of the preview that it makes, or NULL */
    int edit_count;  /* the studio's, when an opening started */
    bool afresh;     /* an opening starts from an empty recipe */
};

/* ---- queue.c ---- */

/* A task on a copy of the recipe and, unless it opens files, on the studio's files. It is NULL when
 * there is no memory, which has then been told. */
mari_queued_task *mari_queue_add(mari_studio *studio, mari_topic work, mari_task_kind kind,
                                 mari_queue_step *finish);

/* Tells the front end of a task that is ready, or finishes one whose order has failed: its arena
 * has refused, or its error is set. Returns its ticket. `queued` may be NULL. */
int mari_queue_submit(mari_studio *studio, mari_queued_task *queued);

/* The first of that kind of work that is still wanted, and that no other waits for; or NULL. */
mari_queued_task *mari_queue_find(const mari_studio *studio, mari_topic work);

/* Makes every task of that kind of work stale. */
void mari_queue_drop(mari_studio *studio, mari_topic work);

/* Tells why the task failed. */
void mari_queue_tell_failure(mari_studio *studio, const mari_queued_task *queued,
                             const char *if_cancelled);

void mari_queue_set_paths(mari_task *task, const char *const *paths, int count);
void mari_queue_release(mari_studio *studio);

/* ---- previewing.c ---- */

/* Gives the task the takes of one clip, or with MARI_NONE of the chosen ones. Those that are not at
 * hand get a task each, so that they are made side by side. */
void mari_previews_gather(mari_studio *studio, mari_queued_task *queued, int clip,
                          mari_output output);
void mari_previews_forget(mari_studio *studio);

/* ---- history.c ---- */

/* Makes `recipe` the studio's, and empties it. The one that it replaces can be had back by undo. */
void mari_history_replace(mari_studio *studio, mari_recipe *recipe, bool opened_recipe);

/* Undoes the edits that have called for files which then did not load. */
void mari_history_back_to_files(mari_studio *studio);
void mari_history_forget(mari_studio *studio);

#endif
