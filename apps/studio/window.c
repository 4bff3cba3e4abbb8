/* The window: its header, and where each part goes. */
#include "studio.h"

#include "support/file.h"

enum { VIEW_COUNT = 3 };

typedef struct frame {
    GtkWidget *views[VIEW_COUNT], *undo, *redo, *sidebar, *inspector;
} frame;

static void update_views(studio *s, frame *f)
{
    int view = (int)mari_studio_mode(&s->model);
    for (int i = 0; i < VIEW_COUNT; i++)
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(f->views[i]), i == view);
}

static void update_frame(studio *s, void *part, mari_studio_change changes)
{
    frame *f = part;
    update_views(s, f);
    if (changes & MARI_CHANGED_FILES) {
        g_autofree char *name = g_filename_display_basename(s->model.recipe.inputs[0]);
        g_autofree char *title = g_strdup_printf("%s – Marionette Studio", name);
        gtk_window_set_title(s->window, title);
    }
    bool editable = s->model.files != NULL;
    gtk_widget_set_sensitive(f->sidebar, editable);
    gtk_widget_set_sensitive(f->inspector, editable);
    gtk_widget_set_sensitive(f->undo, editable && s->model.undo.count);
    gtk_widget_set_sensitive(f->redo, editable && s->model.redo.count);
}

static void choose_view(GtkToggleButton *button, studio *s)
{
    int view = studio_index(button);
    if (!s->notifying && gtk_toggle_button_get_active(button))
        mari_studio_show(&s->model, (mari_view_mode)view);
}

static GtkWidget *view_switcher(studio *s, frame *f)
{
    static const char *const views[VIEW_COUNT][2] = {
        {"Result", "The avatar as it will be exported (Ctrl+1)"},
        {"Compare", "The source motion, a raw copy of it and the result, side by side (Ctrl+2)"},
        {"Crowd", "The ticked clips, baked and played by the GPU (Ctrl+3)"}};
    GtkWidget *box = studio_box(GTK_ORIENTATION_HORIZONTAL, 0, "linked");
    g_object_set(box, "homogeneous", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
    for (int i = 0; i < VIEW_COUNT; i++) {
        f->views[i] = studio_add(box, gtk_toggle_button_new_with_label(views[i][0]));
        g_object_set(f->views[i], "tooltip-text", views[i][1], "group", i ? f->views[0] : NULL,
                     "focus-on-click", FALSE, NULL);
        studio_set_index(f->views[i], i);
        g_signal_connect(f->views[i], "toggled", G_CALLBACK(choose_view), s);
    }
    return box;
}

static GtkWidget *header(studio *s, frame *f)
{
    GtkHeaderBar *bar = GTK_HEADER_BAR(gtk_header_bar_new());
    gtk_header_bar_set_title_widget(bar, view_switcher(s, f));
    gtk_header_bar_pack_start(
        bar,
        studio_button(
            "Open…", NULL,
            "Open an avatar, motions or a recipe (Ctrl+O). You can also drop them on the window.",
            "studio.open(0)"));
    GtkWidget *history = studio_box(GTK_ORIENTATION_HORIZONTAL, 0, "linked");
    f->undo = studio_add(
        history, studio_button("Undo", "edit-undo-symbolic", "Undo (Ctrl+Z)", "studio.undo(0)"));
    f->redo = studio_add(history, studio_button("Redo", "edit-redo-symbolic", "Redo (Ctrl+Shift+Z)",
                                                "studio.undo(1)"));
    gtk_header_bar_pack_start(bar, history);
    gtk_header_bar_pack_start(bar, studio_notes(s));

    g_autoptr(GMenuModel) formats = studio_export_menu();
    GtkWidget *export =
        g_object_new(GTK_TYPE_MENU_BUTTON, "label", "Export", "menu-model", formats, "tooltip-text",
                     "Export the ticked clips (Ctrl+E)", "valign", GTK_ALIGN_CENTER, NULL);
    gtk_widget_add_css_class(export, "export");
    gtk_header_bar_pack_end(bar, export);
    gtk_header_bar_pack_end(
        bar,
        studio_button(
            "Save recipe", NULL,
            "Save the list of files and the settings, for the studio or the command line (Ctrl+S)",
            "studio.save(0)"));
    return GTK_WIDGET(bar);
}

static GtkWidget *stage(studio *s)
{
    GtkWidget *box = studio_box(GTK_ORIENTATION_VERTICAL, 0, NULL);
    gtk_widget_set_hexpand(box, TRUE);
    studio_add(box, studio_view_bar(s));
    GtkOverlay *viewport = GTK_OVERLAY(studio_add(box, studio_viewport(s)));
    gtk_overlay_add_overlay(viewport, studio_progress(s));
    gtk_overlay_add_overlay(viewport, studio_banner(s));
    studio_add(box, studio_timeline(s));
    return box;
}

/* A pane whose side keeps its width as the window grows. */
static GtkWidget *split(GtkWidget *start, GtkWidget *end, bool start_grows)
{
    return g_object_new(GTK_TYPE_PANED, "start-child", start, "end-child", end,
                        "resize-start-child", start_grows, "resize-end-child", !start_grows,
                        "shrink-start-child", FALSE, "shrink-end-child", FALSE, NULL);
}

void studio_build_window(studio *s, int width, int height)
{
    s->window = g_object_new(GTK_TYPE_WINDOW, "title", "Marionette Studio", "default-width", width,
                             "default-height", height, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(s->window), "studio");
    studio_add_actions(s);
    frame *f = g_new0(frame, 1);
    gtk_window_set_titlebar(s->window, header(s, f));
    f->sidebar = studio_sidebar(s);
    f->inspector = studio_inspector(s);
    int sidebar_width = mari_clamp_int(width * 2 / 11, 228, 300);
    int inspector_width = mari_clamp_int(width / 4, 300, 380);
    GtkWidget *rest = split(stage(s), f->inspector, true), *all = split(f->sidebar, rest, false);
    gtk_paned_set_position(GTK_PANED(all), sidebar_width);
    gtk_paned_set_position(GTK_PANED(rest), width - sidebar_width - inspector_width);
    gtk_window_set_child(s->window, all);
    studio_watch(s, MARI_CHANGED_FILES | MARI_CHANGED_RECIPE | MARI_CHANGED_VIEW, update_frame, f);
    studio_notify(s, MARI_CHANGED_VIEW | MARI_CHANGED_MESSAGE);
}
