/* The studio model: all that a studio is, but for its widgets. Its state is a recipe, the files
 * that this has loaded, and a preview of them. A front end reads the struct, changes it only
 * through these functions, redraws when it is told, and runs the tasks that it is handed (task.h).
 *
 * One thread calls all of this, and none of it takes long. A failure becomes the message. */
#ifndef MARI_STUDIO_MODEL_H
#define MARI_STUDIO_MODEL_H

#include "studio/editor.h"
#include "studio/rigger.h"
#include "studio/task.h"
#include "studio/viewer.h"

typedef enum mari_studio_change {
    MARI_CHANGED_FILES = 1 << 0,
    MARI_CHANGED_RECIPE = 1 << 1, /* or the selected clip, or which clips the controls are for */
    MARI_CHANGED_PREVIEW = 1 << 2,
    MARI_CHANGED_VIEW = 1 << 3, /* the moment, the camera or the overlays */
    MARI_CHANGED_WORK = 1 << 4, /* a task was added, cancelled or finished */
    MARI_CHANGED_MESSAGE = 1 << 5,
    MARI_CHANGED_EDITOR = 1 << 6 /* whether it or a rigging tool is on, or what is selected */
} mari_studio_change;

/* The first three are the kinds of work, the most important first. */
typedef enum mari_topic {
    MARI_TOPIC_EXPORT,
    MARI_TOPIC_OPEN,
    MARI_TOPIC_PREVIEW,
    MARI_TOPIC_EDIT,
    MARI_TOPIC_STORAGE,
    MARI_TOPIC_GRAPHICS,
    MARI_WORK_COUNT = MARI_TOPIC_EDIT
} mari_topic;

/* What the front end supplies. Everything is borrowed. */
typedef struct mari_studio_host {
    const mari_storage *storage;
    mari_places places;
    double (*clock)(void); /* seconds */
    void *context;

    /* Any of these may be NULL. `print` takes the log. `changed` may read the state, but must leave
     * it as it is. */
    void (*changed)(void *context, mari_studio_change changes);
    void (*print)(void *context, const char *line);
    /* The work with that ticket is over. `error` is NULL when it went well. */
    void (*ended)(void *context, int ticket, const mari_error *error);
} mari_studio_host;

typedef struct mari_studio_message {
    int serial;
    mari_error_code code; /* MARI_OK for news */
    mari_topic topic;
    mari_buffer text; /* empty when there is no message */
} mari_studio_message;

enum { MARI_MOST_UNDO_STEPS = 200 };

typedef struct mari_studio_history {
    int count;
    struct mari_studio_step {
        mari_recipe recipe;
        bool opened_recipe;        /* a recipe file took its place */
    } steps[MARI_MOST_UNDO_STEPS]; /* the latest last */
} mari_studio_history;

typedef struct mari_studio {
    mari_studio_host host;

    mari_recipe recipe;
    mari_buffer recipe_path; /* where it was last saved or opened; empty for nowhere */
    bool is_saved;
    mari_studio_history undo, redo;

    mari_preview_files *files; /* NULL until the first have loaded */
    int clip;                  /* the selected one, or MARI_NONE */
    bool for_one_clip;
    mari_preview *preview; /* for a moment, it may be of earlier files */

    /* A front end may set these three itself, and then calls mari_studio_notify. */
    mari_viewing viewing;
    bool repeats;
    float speed;
    bool shows_crowd, playing;

    mari_editor editor;
    mari_rigger rigger;
    mari_studio_message message;

    /* The rest is the model's own. */
    mari_buffer notes[MARI_WORK_COUNT]; /* of the last work of each kind that went well */
    mari_recipe edited;
    int edit_count, files_serial, last_ticket;
    char last_subject[64];
    double last_edit_time;
    struct mari_queued_task *queue;
    struct mari_kept_preview *kept;
} mari_studio;

/* ---- model.c and messages.c ---- */

/* It has no files until mari_studio_open is called, and must not be moved. */
void mari_studio_begin(mari_studio *studio, const mari_studio_host *host);

/* No task may still be running. */
void mari_studio_release(mari_studio *studio);

void mari_studio_notify(mari_studio *studio, mari_studio_change changes);
void mari_studio_log(const mari_studio *studio, const char *format, ...) MARI_PRINTF(2);

/* Shows a message, with the studio's own folders taken out of its paths. NULL takes it away. */
void mari_studio_tell(mari_studio *studio, mari_topic topic, mari_error_code code,
                      const char *text);

/* Appends each different warning of the latest work, ending in a zero byte. Returns their count. */
int mari_studio_notes(mari_buffer *notes, const mari_studio *studio);

/* Appends a message or note with each option's label in the place of its name. */
void mari_studio_label_options(mari_buffer *labelled, const char *text);

/* NULL when none is selected. */
const mari_preview_clip *mari_studio_clip(const mari_studio *studio);

/* The clip that the controls are for, or NULL for all. */
const char *mari_studio_scope(const mari_studio *studio);

/* ---- history.c and edits.c: each can be undone, and does nothing before there are files ---- */

/* Change the recipe that the first returns, then call the second, with the error if that failed.
 * Edits of one `subject` in quick succession are undone together. It is false for a failure. */
mari_recipe *mari_studio_begin_edit(mari_studio *studio);
bool mari_studio_end_edit(mari_studio *studio, const char *subject, const mari_error *failure);

/* The next edit is undone by itself, whatever its subject. */
static inline void mari_studio_end_step(mari_studio *studio)
{
    studio->last_subject[0] = '\0';
}

void mari_studio_undo(mari_studio *studio, bool redo);

/* What an option's control shows. */
typedef struct mari_studio_value {
    const char *own;        /* set in the present scope, or NULL */
    const char *shared;     /* set for all clips, while the scope is one; or NULL */
    mari_option_text usual; /* the default, which may be empty */
} mari_studio_value;

mari_studio_value mari_studio_get(const mari_studio *studio, const mari_option *option);

static inline const char *mari_studio_inherited(const mari_studio_value *value)
{
    return value->shared ? value->shared : value->usual.text;
}

/* In the present scope. NULL, or a value that would apply anyway, takes the option out. */
bool mari_studio_set(mari_studio *studio, const char *name, const char *text);
void mari_studio_set_scope(mari_studio *studio, bool for_one_clip);

/* A held expression's weight in the present scope; NAN stands for none. */
float mari_studio_get_expression(const mari_studio *studio, const char *name);
bool mari_studio_set_expression(mari_studio *studio, const char *name, float weight);

/* Whether a clip is exported. A recipe chooses by name, so clips that share one go together. */
bool mari_studio_choose_clip(mari_studio *studio, int clip, bool chosen);
bool mari_studio_choose_all(mari_studio *studio, bool all_or_selected);

/* Takes out the motion that has this clip. */
bool mari_studio_remove_clip(mari_studio *studio, int clip);

/* The selected clip, when it is retargeted and so has a bone map; or NULL. */
const mari_preview_clip *mari_studio_mapped_clip(const mari_studio *studio);
bool mari_studio_map_bone(mari_studio *studio, mari_bone bone, int joint);
void mari_studio_reset_bone_map(mari_studio *studio);

/* ---- playback.c ---- */

typedef enum mari_view_mode { MARI_MODE_RESULT, MARI_MODE_COMPARE, MARI_MODE_CROWD } mari_view_mode;

mari_view_mode mari_studio_mode(const mari_studio *studio);
void mari_studio_show(mari_studio *studio, mari_view_mode mode);
void mari_studio_select_clip(mari_studio *studio, int clip);

/* The one that is shown; NULL in a crowd. */
const mari_take *mari_studio_take(const mari_studio *studio);

/* These three pause at a whole frame. */
void mari_studio_seek(mari_studio *studio, float time);
void mari_studio_step(mari_studio *studio, int frames);
void mari_studio_go_to_worst(mari_studio *studio, mari_fault fault);

void mari_studio_play(mari_studio *studio, bool playing);
void mari_studio_advance(mari_studio *studio, float seconds);

/* ---- opening.c, previewing.c and exporting.c: work, each piece of which returns a ticket ---- */

/* Opens files on top of the recipe, after any that are being opened. Nothing changes unless all of
 * them load. With no paths it reads the files again, or at first the sample. */
int mari_studio_open(mari_studio *studio, const char *const *paths, int count, mari_file_role role);

/* Goes back to the sample, with no settings and nothing to undo. */
int mari_studio_start_afresh(mari_studio *studio);

/* Makes the preview that the state calls for, unless it is there or under way. */
void mari_studio_update_preview(mari_studio *studio);

/* A package or a file, by the extension of its name. */
mari_output mari_studio_output_of(const char *path);

/* `options` holds names and values in turn, for this work alone, and ends with NULL; or is NULL. */
int mari_studio_export(mari_studio *studio, const char *path, mari_output output,
                       const char *const *options);

/* Of the selected clip, or of the crowd. The options are those of mari_picture_table. */
int mari_studio_save_picture(mari_studio *studio, const char *path, const char *const *options);

/* See mari_given_save. */
int mari_studio_save_recipe(mari_studio *studio, const char *path, bool with_files);

/* The avatar's name with an ending; NULL when the arena refuses. */
char *mari_studio_proposed_name(mari_arena *arena, const mari_studio *studio, const char *ending);

/* ---- queue.c ---- */

/* The most urgent task that can start, or NULL. Run it, and give it to mari_studio_finish_task,
 * even when it is cancelled. Ask again after each MARI_CHANGED_WORK, while there is room. */
mari_task *mari_studio_next_task(mari_studio *studio);
void mari_studio_report_task(mari_task *task, const char *stage, float done);
void mari_studio_finish_task(mari_studio *studio, mari_task *task);

/* Whether it was cancelled because other work has taken its place, and not by the user. */
bool mari_studio_task_is_stale(const mari_task *task);

/* A number that is the same for tasks with the same files; 0 for one with none. */
int mari_studio_task_files(const mari_task *task);

void mari_studio_cancel(mari_studio *studio, mari_topic work);

typedef struct mari_studio_progress {
    const char *title; /* NULL when no work of that kind is under way */
    const char *stage; /* lasts until the model next changes */
    float done;
} mari_studio_progress;

mari_studio_progress mari_studio_progress_of(const mari_studio *studio, mari_topic work);

static inline bool mari_studio_is_busy(const mari_studio *studio, mari_topic work)
{
    return mari_studio_progress_of(studio, work).title != NULL;
}

/* The most important kind of work that is under way, or MARI_WORK_COUNT. */
mari_topic mari_studio_foremost_work(const mari_studio *studio);

#endif
