/* What the studio has to say: errors and news, the progress of its work, and its notes. */
#include "studio.h"

/* ---- The banner ---- */

typedef struct banner {
    GtkWidget *box, *text;
    studio *s;
    guint timer;
} banner;

static void dismiss(studio *s)
{
    studio_tell(s, false, NULL);
}

static gboolean expire(gpointer data)
{
    banner *b = data;
    b->timer = 0;
    dismiss(b->s);
    return G_SOURCE_REMOVE;
}

/* An error stays until it is dismissed or put right. */
static void update_banner(studio *s, void *part, studio_change changes)
{
    enum { news_seconds = 8 };
    (void)changes;
    banner *b = part;
    g_clear_handle_id(&b->timer, g_source_remove);
    gtk_widget_set_visible(b->box, s->message != NULL);
    if (!s->message) return;
    gtk_label_set_text(GTK_LABEL(b->text), s->message);
    studio_set_style(b->box, "failed", s->message_is_error);
    if (!s->message_is_error) b->timer = g_timeout_add_seconds(news_seconds, expire, b);
}

static GtkWidget *floating_box(GtkAlign down)
{
    GtkWidget *box = studio_box(GTK_ORIENTATION_HORIZONTAL, 10, "floating");
    g_object_set(box, "halign", GTK_ALIGN_CENTER, "valign", down, "visible", FALSE, NULL);
    return box;
}

GtkWidget *studio_banner(studio *s)
{
    banner *b = g_new(banner, 1);
    *b = (banner){floating_box(GTK_ALIGN_START), studio_paragraph("", NULL), .s = s};
    g_object_set(studio_add(b->box, b->text), "selectable", TRUE, "focusable", FALSE, "hexpand",
                 TRUE, "max-width-chars", 80, NULL);
    GtkWidget *close =
        studio_add(b->box, studio_button("Dismiss", "window-close-symbolic", "Dismiss", NULL));
    gtk_button_set_has_frame(GTK_BUTTON(close), FALSE);
    g_signal_connect_swapped(close, "clicked", G_CALLBACK(dismiss), s);
    studio_watch(s, STUDIO_MESSAGE, update_banner, b);
    return b->box;
}

/* ---- Progress ---- */

typedef struct progress {
    GtkWidget *box, *text, *bar;
    studio *s;
    guint timer;
} progress;

/* The kind that matters most among those under way, or STUDIO_WORK_COUNT. */
static studio_work foremost_work(const studio *s)
{
    studio_work work = 0;
    while (work < STUDIO_WORK_COUNT && !s->tasks[work]) work++;
    return work;
}

static void cancel(studio *s)
{
    studio_work work = foremost_work(s);
    if (work == STUDIO_PREVIEWING) s->preview_is_stale = false;
    if (work < STUDIO_WORK_COUNT) studio_cancel(s, work);
}

static gboolean poll_progress(gpointer data)
{
    progress *p = data;
    studio_work work = foremost_work(p->s);
    if (work == STUDIO_WORK_COUNT) return G_SOURCE_CONTINUE;
    double fraction;
    g_autofree char *text = studio_task_progress(&fraction, p->s->tasks[work]);
    gtk_label_set_text(GTK_LABEL(p->text), text);
    gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(p->bar), fraction);
    gtk_widget_show(p->box);
    return G_SOURCE_CONTINUE;
}

/* Work that ends before the first look is never shown, so quick changes do not flicker. */
static void update_progress(studio *s, void *part, studio_change changes)
{
    enum { poll_milliseconds = 200 };
    (void)changes;
    progress *p = part;
    if (foremost_work(s) == STUDIO_WORK_COUNT) {
        g_clear_handle_id(&p->timer, g_source_remove);
        gtk_widget_hide(p->box);
    } else if (!p->timer) {
        p->timer = g_timeout_add(poll_milliseconds, poll_progress, p);
    }
}

GtkWidget *studio_progress(studio *s)
{
    progress *p = g_new(progress, 1);
    *p = (progress){floating_box(GTK_ALIGN_END), studio_label("", NULL), gtk_progress_bar_new(),
                    .s = s};
    g_object_set(studio_add(p->box, p->text), "width-chars", 16, "max-width-chars", 16, NULL);
    gtk_widget_set_valign(studio_add(p->box, p->bar), GTK_ALIGN_CENTER);
    g_signal_connect_swapped(studio_add(p->box, studio_button("Cancel", NULL, NULL, NULL)),
                             "clicked", G_CALLBACK(cancel), s);
    studio_watch(s, STUDIO_WORK, update_progress, p);
    return p->box;
}

/* ---- Notes: what was skipped, repaired or guessed ---- */

typedef struct notes {
    GtkWidget *button, *text;
} notes;

static void update_notes(studio *s, void *part, studio_change changes)
{
    (void)changes;
    notes *n = part;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int work = 0; work < STUDIO_WORK_COUNT; work++) {
        for (guint i = 0; i < s->warnings[work]->len; i++) {
            char *warning = g_ptr_array_index(s->warnings[work], i);
            if (g_hash_table_add(seen, warning))
                g_string_append_printf(text, "%s%s", text->len ? "\n\n" : "", warning);
        }
    }
    guint count = g_hash_table_size(seen);
    g_autofree char *label = g_strdup_printf("%u note%s", count, count == 1 ? "" : "s");
    g_object_set(n->button, "label", label, "visible", count > 0, NULL);
    gtk_label_set_text(GTK_LABEL(n->text), text->str);
}

GtkWidget *studio_notes(studio *s)
{
    notes *n = g_new(notes, 1);
    n->text = studio_paragraph("", NULL);
    g_object_set(n->text, "width-chars", 50, "max-width-chars", 50, NULL);
    GtkWidget *list = studio_scroller(n->text);
    g_object_set(list, "propagate-natural-height", TRUE, "max-content-height", 360, NULL);
    n->button = g_object_new(GTK_TYPE_MENU_BUTTON, "popover",
                             g_object_new(GTK_TYPE_POPOVER, "child", list, NULL), "has-frame",
                             FALSE, "visible", FALSE, "valign", GTK_ALIGN_CENTER, "tooltip-text",
                             "What was skipped, repaired or guessed", NULL);
    gtk_widget_add_css_class(n->button, "notes");
    studio_watch(s, STUDIO_WORK, update_notes, n);
    return n->button;
}
