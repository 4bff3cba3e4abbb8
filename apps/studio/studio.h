/* What the parts of the GTK studio share. Widgets change the studio model through its functions,
 * and redraw themselves when told. All of it runs on the interface thread. */
#ifndef STUDIO_H
#define STUDIO_H

#include "studio/model.h"
#include <gtk/gtk.h>

typedef struct studio {
    mari_studio model;
    GtkWindow *window;
    char *scratch; /* a temporary folder */

    GArray *watchers;
    bool notifying; /* widgets are being set to the state, and their signals mean nothing */

    GPtrArray *running; /* the tasks that have a thread */
    guint starter;      /* the source that will start more */

    const char *const *import_steps; /* to show when the export with that ticket has gone well */
    int import_ticket;
} studio;

/* ---- state.c ---- */

/* With `logs`, a line is printed for each thing done. */
bool studio_begin(studio *s, bool logs, mari_error *error);

/* Waits for the tasks, which it cancels. */
void studio_end(studio *s);

typedef void studio_update(studio *s, void *part, mari_studio_change changes);

/* Calls `update` on each of those changes. `part` is freed with g_free at the end. */
void studio_watch(studio *s, mari_studio_change changes, studio_update *update, void *part);
void studio_notify(studio *s, mari_studio_change changes);

/* Shows an error of the window's own. */
void studio_complain(studio *s, const char *text);

/* `paths` ends with NULL, or is NULL. */
void studio_open(studio *s, const char *const *paths, mari_file_role role);

/* ---- tasks.c ---- */

/* Has the model's tasks started, once it is out of the call that made them. */
void studio_start_tasks(studio *s);

/* Tells the model how far each has come. */
void studio_report_tasks(studio *s);

/* Cancels them, and waits. */
void studio_stop_tasks(studio *s);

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
GtkWidget *studio_control(studio *s, const mari_option *option);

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
