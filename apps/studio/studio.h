/* What the parts of the studio share. Its state is a recipe; widgets change the state through the
 * functions here, and redraw themselves when told. All of it runs on the interface thread. */
#ifndef STUDIO_H
#define STUDIO_H

#include "studio/recipe_edit.h"
#include "studio/viewer.h"
#include <gtk/gtk.h>

typedef enum studio_change {
    STUDIO_FILES = 1 << 0,
    STUDIO_RECIPE = 1 << 1, /* or the selected clip, or which clips the controls are for */
    STUDIO_PREVIEW = 1 << 2,
    STUDIO_VIEW = 1 << 3, /* the moment, the camera or the overlays */
    STUDIO_WORK = 1 << 4, /* a task began or ended */
    STUDIO_MESSAGE = 1 << 5
} studio_change;

/* One of each may run at a time. */
typedef enum studio_work {
    STUDIO_EXPORTING,
    STUDIO_OPENING,
    STUDIO_PREVIEWING,
    STUDIO_WORK_COUNT
} studio_work;

typedef struct studio_task studio_task;

typedef struct studio {
    GtkWindow *window;
    char *scratch; /* a temporary folder */
    bool logs;

    mari_recipe recipe;
    char *recipe_path; /* where it was last saved, or NULL */
    bool is_saved;
    GQueue undo, redo; /* of mari_recipe */
    char *last_edit;   /* names what was edited last, so that one drag is one step to undo */
    gint64 last_edit_time;

    mari_preview_files *files; /* NULL until the first have loaded */
    int clip;                  /* the selected one, or MARI_NONE */
    bool for_one_clip;
    mari_preview *preview;
    bool preview_is_stale;

    mari_viewing viewing;
    bool shows_crowd, playing, repeats;
    float speed;

    studio_task *tasks[STUDIO_WORK_COUNT];
    int running_count;                      /* those that were replaced included */
    GPtrArray *warnings[STUDIO_WORK_COUNT]; /* of the last task of each kind */
    char *message;
    bool message_is_error, message_is_of_preview;

    GArray *watchers;
    bool notifying; /* widgets are being set to the state, and their signals mean nothing */
} studio;

/* ---- state.c ---- */

bool studio_begin(studio *s, mari_error *error);

/* Waits for the tasks, which it cancels. */
void studio_end(studio *s);

typedef void studio_update(studio *s, void *part, studio_change changes);

/* Calls `update` on each of those changes. `part` is freed with g_free at the end. */
void studio_watch(studio *s, studio_change changes, studio_update *update, void *part);
void studio_notify(studio *s, studio_change changes);

/* With --log, prints a line. */
void studio_log(const studio *s, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Shows a message in the window; NULL takes it away. */
void studio_tell(studio *s, bool is_error, const char *text);

/* NULL when none is selected. */
const mari_preview_clip *studio_clip(const studio *s);

/* The one that is shown; NULL in a crowd. */
const mari_take *studio_take(const studio *s);

/* The clip that the controls are for, or NULL for all. */
const char *studio_scope(const studio *s);

/* Change `s->recipe` between these two. Edits of one `subject` in quick succession are undone
 * together. A failed edit, given with its error, is taken back and shown. */
void studio_begin_edit(studio *s);
void studio_end_edit(studio *s, const char *subject, const mari_error *failure);
void studio_undo(studio *s, bool redo);
void studio_forget_edits(studio *s);

void studio_select_clip(studio *s, int clip);
void studio_show(studio *s, bool compare, bool crowd);

/* Both pause at the frame that is nearest. */
void studio_seek(studio *s, float time);
void studio_step(studio *s, int frames);
void studio_play(studio *s, bool playing);
void studio_advance(studio *s, float seconds);

/* ---- tasks.c ---- */

/* Opens files on top of `recipe`. Nothing changes unless all of them load. */
void studio_open(studio *s, const mari_recipe *recipe, const char *const *paths,
                 mari_file_role role);
void studio_update_preview(studio *s);
void studio_export(studio *s, const char *path, mari_output output);
void studio_cancel(studio *s, studio_work work);

/* What the task is doing, to be freed, and how far its present stage has come. */
char *studio_task_progress(double *fraction, studio_task *task);

/* ---- chooser.c ---- */

/* `patterns` is a list such as "*.vrm *.glb", or NULL. `name` is proposed when saving. */
typedef struct studio_question {
    const char *title;
    GtkFileChooserAction action;
    bool many;
    const char *patterns, *name;
    void (*answer)(studio *s, const char *const *paths, const void *context);
    const void *context;
} studio_question;

void studio_ask_for_files(studio *s, const studio_question *question);

/* Adds the path of a file that was chosen or dropped, or says that it has none. */
void studio_add_path(GPtrArray *paths, studio *s, GFile *file);

/* ---- actions.c ---- */

/* The "studio." actions, their shortcuts, dropping files, and the question on closing. */
void studio_add_actions(studio *s);
GMenuModel *studio_export_menu(void);

/* ---- The parts of the window ---- */

void studio_build_window(studio *s, int width, int height);
GtkWidget *studio_sidebar(studio *s);
GtkWidget *studio_view_bar(studio *s);
GtkWidget *studio_viewport(studio *s);
GtkWidget *studio_timeline(studio *s);
GtkWidget *studio_inspector(studio *s);
GtkWidget *studio_bone_map(studio *s);
GtkWidget *studio_expressions(studio *s);
GtkWidget *studio_banner(studio *s);
GtkWidget *studio_progress(studio *s);
GtkWidget *studio_notes(studio *s);

/* A row for one option. */
GtkWidget *studio_control(studio *s, const mari_option_table *table, const mari_option *option);

/* ---- widgets.c ---- */

/* A style is a class in style.css, and may be NULL where a widget is made. */
void studio_set_style(GtkWidget *widget, const char *style, bool on);

GtkWidget *studio_box(GtkOrientation orientation, int spacing, const char *style);
GtkWidget *studio_add(GtkWidget *box, GtkWidget *child);
void studio_empty(GtkWidget *box);

/* Left-aligned; it gives way with an ellipsis. */
GtkWidget *studio_label(const char *text, const char *style);
GtkWidget *studio_paragraph(const char *text, const char *style);

/* With an icon when `icon` is set, and otherwise with `label`. `action` may be NULL. */
GtkWidget *studio_button(const char *label, const char *icon, const char *tip, const char *action);
GtkWidget *studio_slider(double low, double high);
GtkWidget *studio_scroller(GtkWidget *child);

/* A narrow one that can be searched, for long lists of long names. */
GtkWidget *studio_name_chooser(void);

/* `first`, then the name of each joint. */
GListModel *studio_joint_names(const mari_skeleton *skeleton, const char *first);

/* "left-arm" and "leftArm" both give "Left arm", to be freed. */
char *studio_words(const char *name);

/* The start of a setting's row. The button shows only while the row is marked as changed. */
GtkWidget *studio_row_label(const char *text, bool before_slider);
GtkWidget *studio_reset_button(void);
void studio_mark_changed(GtkWidget *row, GtkWidget *reset, bool changed);

/* For widgets that share a handler. */
void studio_set_index(gpointer widget, int index);
int studio_index(gpointer widget);

#endif
