/* What the studio has to say: errors and news, the progress of its work, and its notes. */
#include "studio.h"

static void show_labelled(GtkWidget *label, const char *text)
{
    mari_buffer labelled = {0};
    mari_studio_label_options(&labelled, text);
    gtk_label_set_text(GTK_LABEL(label), labelled.size ? (const char *)labelled.data : text);
    mari_buffer_release(&labelled);
}

/* ---- The banner ---- */

typedef struct banner {
    GtkWidget *box, *text;
    studio *s;
    guint timer;
} banner;

static void dismiss(studio *s)
{
    mari_studio_tell(&s->model, MARI_TOPIC_EDIT, MARI_OK, NULL);
}

static gboolean expire(gpointer data)
{
    banner *b = data;
    b->timer = 0;
    dismiss(b->s);
    return G_SOURCE_REMOVE;
}

/* An error stays until it is dismissed or put right, and so do the steps of an import. */
static void update_banner(studio *s, void *part, mari_studio_change changes)
{
    enum { news_seconds = 8 };
    (void)changes;
    banner *b = part;
    g_clear_handle_id(&b->timer, g_source_remove);
    const mari_studio_message *message = &s->model.message;
    const char *text = (const char *)message->text.data;
    gtk_widget_set_visible(b->box, text != NULL);
    if (!text) return;
    bool is_error = message->code != MARI_OK && message->code != MARI_ERROR_CANCELLED;
    show_labelled(b->text, text);
    studio_set_style(b->box, "failed", is_error);
    if (!is_error && !strchr(text, '\n')) b->timer = g_timeout_add_seconds(news_seconds, expire, b);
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
    studio_watch(s, MARI_CHANGED_MESSAGE, update_banner, b);
    return b->box;
}

/* ---- Progress ---- */

typedef struct progress {
    GtkWidget *box, *text, *bar;
    studio *s;
    guint timer;
} progress;

static void cancel(studio *s)
{
    mari_topic work = mari_studio_foremost_work(&s->model);
    if (work < MARI_WORK_COUNT) mari_studio_cancel(&s->model, work);
}

static gboolean poll_progress(gpointer data)
{
    progress *p = data;
    const mari_studio *model = &p->s->model;
    studio_report_tasks(p->s);
    mari_studio_progress now = mari_studio_progress_of(model, mari_studio_foremost_work(model));
    if (!now.title) return G_SOURCE_CONTINUE;
    g_autofree char *stage = g_utf8_make_valid(now.stage, -1);
    g_autofree char *text = g_strconcat(now.title, *stage ? ": " : "", stage, NULL);
    gtk_label_set_text(GTK_LABEL(p->text), text);
    gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(p->bar), now.done);
    gtk_widget_show(p->box);
    return G_SOURCE_CONTINUE;
}

/* Work that ends before the first look is never shown, so quick changes do not flicker. */
static void update_progress(studio *s, void *part, mari_studio_change changes)
{
    enum { poll_milliseconds = 200 };
    (void)changes;
    progress *p = part;
    if (mari_studio_foremost_work(&s->model) == MARI_WORK_COUNT) {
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
    studio_watch(s, MARI_CHANGED_WORK, update_progress, p);
    return p->box;
}

/* ---- Notes: what was skipped, repaired or guessed ---- */

typedef struct notes {
    GtkWidget *button, *text;
} notes;

static void update_notes(studio *s, void *part, mari_studio_change changes)
{
    (void)changes;
    notes *n = part;
    mari_buffer texts = {0};
    int count = mari_studio_notes(&texts, &s->model);
    g_autoptr(GString) text = g_string_new(NULL);
    const char *note = (const char *)texts.data;
    for (int i = 0; i < count; i++, note += strlen(note) + 1)
        g_string_append_printf(text, "%s%s", i ? "\n\n" : "", note);
    mari_buffer_release(&texts);
    g_autofree char *label = g_strdup_printf("%d note%s", count, count == 1 ? "" : "s");
    g_object_set(n->button, "label", label, "visible", count > 0, NULL);
    show_labelled(n->text, text->str);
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
    studio_watch(s, MARI_CHANGED_WORK, update_notes, n);
    return n->button;
}
