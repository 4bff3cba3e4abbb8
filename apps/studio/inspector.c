/* The right side: every setting, on the model's pages. */
#include "studio.h"

#include "studio/sections.h"

typedef struct scope_bar {
    GtkWidget *all, *one;
} scope_bar;

static void add_section(studio *s, GtkWidget *page, const mari_section *section)
{
    GtkWidget *title = studio_add(page, studio_box(GTK_ORIENTATION_HORIZONTAL, 0, "section"));
    studio_add(title, studio_label(section->title, "caption"));
    GtkWidget *card = studio_add(page, studio_box(GTK_ORIENTATION_VERTICAL, 0, "card"));
    if (section->widget == MARI_WIDGET_EXPRESSIONS) studio_add(card, studio_expressions(s));
    if (section->widget == MARI_WIDGET_BONE_MAP) studio_add(card, studio_bone_map(s));
    for (int i = 0; section->table && i < section->table->row_count; i++) {
        const mari_option *option = &section->table->rows[i];
        if (mari_section_lists(section, option)) studio_add(card, studio_control(s, option));
    }
    bool has_rows = gtk_widget_get_first_child(card) != NULL;
    gtk_widget_set_visible(title, has_rows);
    gtk_widget_set_visible(card, has_rows);
}

static void choose_scope(GtkToggleButton *one, studio *s)
{
    if (s->notifying) return;
    gtk_window_set_focus(s->window, NULL); /* half-typed text goes to the scope it was meant for */
    mari_studio_set_scope(&s->model, gtk_toggle_button_get_active(one));
}

static void update_scope(studio *s, void *part, mari_studio_change changes)
{
    (void)changes;
    scope_bar *bar = part;
    const mari_preview_clip *clip = mari_studio_clip(&s->model);
    g_autofree char *name = g_utf8_make_valid(clip ? clip->name : "one clip", -1);
    g_autofree char *text = g_strconcat("Only ", name, NULL);
    gtk_label_set_text(GTK_LABEL(gtk_button_get_child(GTK_BUTTON(bar->one))), text);
    gtk_widget_set_sensitive(bar->one, clip != NULL);
    gtk_toggle_button_set_active(
        GTK_TOGGLE_BUTTON(mari_studio_scope(&s->model) ? bar->one : bar->all), TRUE);
}

static GtkWidget *scope_buttons(studio *s)
{
    scope_bar *bar = g_new0(scope_bar, 1);
    GtkWidget *row = studio_box(GTK_ORIENTATION_HORIZONTAL, 10, "scope");
    gtk_widget_add_css_class(studio_add(row, gtk_label_new("Change")), "quiet");
    GtkWidget *pair = studio_add(row, studio_box(GTK_ORIENTATION_HORIZONTAL, 0, "linked"));
    g_object_set(pair, "homogeneous", TRUE, "hexpand", TRUE, NULL);
    bar->all = studio_add(pair, g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", "All clips", "active",
                                             TRUE, "focus-on-click", FALSE, NULL));
    GtkWidget *name = studio_label("", NULL);
    g_object_set(name, "xalign", 0.5, "max-width-chars", 1, NULL);
    bar->one = studio_add(pair, g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", name, "group",
                                             bar->all, "focus-on-click", FALSE, NULL));
    g_signal_connect(bar->one, "toggled", G_CALLBACK(choose_scope), s);
    studio_watch(s, MARI_CHANGED_RECIPE, update_scope, bar);
    return row;
}

GtkWidget *studio_inspector(studio *s)
{
    GtkWidget *box = studio_box(GTK_ORIENTATION_VERTICAL, 0, "side"), *page = NULL;
    GtkWidget *pages = gtk_stack_new();
    gtk_widget_set_size_request(box, 290, -1);
    studio_add(box, g_object_new(GTK_TYPE_STACK_SWITCHER, "stack", pages, NULL));
    studio_add(box, pages);
    studio_add(box, scope_buttons(s));
    for (const mari_section *section = mari_sections; section->page; section++) {
        const char *name = section->page;
        if (!page || !g_str_equal(name, section[-1].page)) {
            page = studio_box(GTK_ORIENTATION_VERTICAL, 0, "page");
            gtk_stack_add_titled(GTK_STACK(pages), studio_scroller(page), name, name);
        }
        add_section(s, page, section);
    }
    return box;
}
