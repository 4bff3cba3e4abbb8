/* The right side: every setting, on pages. A new row in the library's tables shows up by itself. */
#include "studio.h"

#include "job/bake_job.h"
#include "job/export_job.h"
#include "job/package_job.h"

/* A setting goes to the first section of its table that names a start of its name, or names none.
 */
static const struct section {
    const char *page, *title;
    const mari_option_table *table;
    const char *starts[7];
    GtkWidget *(*build)(studio *s);
} sections[] = {
    {"Fit", "Corrections", &mari_fit_table,
     .starts = {"ground", "pin", "clearance", "touch", "twist"}},
    {"Fit", "Size of each limb's movement", &mari_fit_table, .starts = {"left-", "right-"}},
    {"Fit", "Stance", &mari_fit_table, .starts = {"arm-spread", "floor-offset"}},
    {"Fit", "Skin", &mari_export_table, .starts = {"skinning"}},
    {"Fit", "More", .table = &mari_fit_table},
    {"Clip", "Timing", .table = &mari_timing_table},
    {"Clip", "Size and place", .table = &mari_placement_table},
    {"Face", "Eyes and timed faces", .table = &mari_face_table},
    {"Face", "Held expressions", .build = studio_expressions},
    {"Physics", "Hair, skirts and tails", .table = &mari_hair_table},
    {"Physics", "Cloth", .table = &mari_cloth_table},
    {"Physics", "Ragdoll", .table = &mari_ragdoll_table},
    {"Rig", "Bone map", .build = studio_bone_map},
    {"Rig", "How the motion is read", .table = &mari_source_table},
    {"Output", "Exported files", .table = &mari_export_table},
    {"Output", "Baked crowds", .table = &mari_bake_table},
    {"Output", "Runtime packages", .table = &mari_package_table},
    {"Output", "Warn when the worst frame passes", .table = &mari_quality_table},
};

typedef struct scope_bar {
    GtkWidget *all, *one;
} scope_bar;

static bool belongs(const mari_option *option, const struct section *section)
{
    for (const char *const *start = section->starts; *start; start++) {
        if (g_str_has_prefix(option->name, *start)) return true;
    }
    return !section->starts[0];
}

/* `placed` holds the names that have a control. Those that repeat need one of their own. */
static void add_section(studio *s, GtkWidget *page, const struct section *section,
                        GHashTable *placed)
{
    GtkWidget *title = studio_add(page, studio_box(GTK_ORIENTATION_HORIZONTAL, 0, "section"));
    studio_add(title, studio_label(section->title, "caption"));
    GtkWidget *card = studio_add(page, studio_box(GTK_ORIENTATION_VERTICAL, 0, "card"));
    if (section->build) studio_add(card, section->build(s));
    for (int i = 0; section->table && i < section->table->row_count; i++) {
        const mari_option *option = &section->table->rows[i];
        if (option->repeats || !belongs(option, section) ||
            !g_hash_table_add(placed, (gpointer)option->name))
            continue;
        studio_add(card, studio_control(s, section->table, option));
    }
    bool has_rows = gtk_widget_get_first_child(card) != NULL;
    gtk_widget_set_visible(title, has_rows);
    gtk_widget_set_visible(card, has_rows);
}

static void choose_scope(GtkToggleButton *one, studio *s)
{
    if (s->notifying) return;
    gtk_window_set_focus(s->window, NULL); /* half-typed text goes to the scope it was meant for */
    s->for_one_clip = gtk_toggle_button_get_active(one);
    studio_notify(s, STUDIO_RECIPE);
}

static void update_scope(studio *s, void *part, studio_change changes)
{
    (void)changes;
    scope_bar *bar = part;
    const mari_preview_clip *clip = studio_clip(s);
    g_autofree char *name = g_utf8_make_valid(clip ? clip->name : "one clip", -1);
    g_autofree char *text = g_strconcat("Only ", name, NULL);
    gtk_label_set_text(GTK_LABEL(gtk_button_get_child(GTK_BUTTON(bar->one))), text);
    gtk_widget_set_sensitive(bar->one, clip != NULL);
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(studio_scope(s) ? bar->one : bar->all), TRUE);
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
    studio_watch(s, STUDIO_RECIPE, update_scope, bar);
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
    g_autoptr(GHashTable) placed = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < MARI_COUNT_OF(sections); i++) {
        const char *name = sections[i].page;
        if (i == 0 || !g_str_equal(name, sections[i - 1].page)) {
            page = studio_box(GTK_ORIENTATION_VERTICAL, 0, "page");
            gtk_stack_add_titled(GTK_STACK(pages), studio_scroller(page), name, name);
        }
        add_section(s, page, &sections[i], placed);
    }
    return box;
}
