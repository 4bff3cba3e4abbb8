/* A studio model with a front end like the browser's: its files lie in memory, and each task
 * travels as parcels to a copy that is freed before its outcome is used. */
#ifndef MARI_TESTS_STUDIO_DESK_H
#define MARI_TESTS_STUDIO_DESK_H

#include "harness/harness.h"

#include "studio/model.h"

/* The sample's clips. */
enum { WALK, RUN, WAVE, IDLE };

extern mari_studio studio;
extern mari_storage *desk_storage;
extern double seconds_now; /* the model's clock */
extern mari_error last_ending;

/* Fixtures. The first leaves the sample open, with its hair off, and nothing to do or undo. */
int desk_begin(void **state);
int desk_end(void **state);

/* Runs a task that the model has handed out, without giving it back. */
void desk_run(mari_task *task);

/* Takes the next task, which must be of that kind. */
mari_task *desk_take(mari_task_kind kind);

void desk_finish(mari_task *task);

/* Runs tasks until there are none. Returns how many there were. */
int desk_settle(void);

/* After a pause, so that it is a step of its own to undo. */
void desk_set(const char *name, const char *text);

/* Puts a file in the storage: a text, or a copy of another. */
void desk_write(const char *path, const char *text);
void desk_copy(const char *path, const char *from);

/* Opens paths, which end with NULL, and settles. */
void desk_open(const char *const *paths);

const char *desk_message(void);

/* Whether any note holds the text. */
bool desk_notes_mention(const char *text);

/* A parcel in a buffer. Unpacking runs out of memory after `moves_left` moves. */
typedef struct desk_parcel {
    mari_parcel parcel;
    mari_buffer bytes;
    size_t read;
    int moves_left;
} desk_parcel;

mari_parcel *desk_pack(desk_parcel *p);
mari_parcel *desk_unpack(desk_parcel *p, int moves_left);

/* Has a job of its own, as the command's is, write the recipe to `path`. Then every file at or
 * below `path` must equal its twin at or below `twin`. */
void assert_job_writes_the_same(const mari_recipe *recipe, mari_output output, const char *path,
                                const char *twin);

#endif
