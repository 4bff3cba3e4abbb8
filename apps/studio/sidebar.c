/* The left side: the avatar and its licence, the clips, and how well the selected one fits. */
#include "studio.h"

#include "base/number.h"
#include "retarget/faults.h"
#include "studio/composing.h"
#include "studio/timeline.h"
#include "support/file.h"

typedef struct sidebar {
    GtkWidget *avatar, *terms, *clips, *quality;
    GtkWidget *faults[MARI_ALL_FAULT_COUNT], *before[MARI_ALL_FAULT_COUNT],
        *after[MARI_ALL_FAULT_COUNT];
} sidebar;

static GtkWidget *heading(GtkWidget *parent, const char *title)
{
    GtkWidget *row = studio_add(parent, studio_box(GTK_ORIENTATION_HORIZONTAL, 2, "section"));
    gtk_widget_set_hexpand(studio_add(row, studio_label(title, "caption")), TRUE);
    return row;
}

/* ---- The avatar ---- */

static void add_term(GtkWidget *terms, const char *name, const char *value, bool restricts)
{
    if (!value || !*value) return;
    GtkWidget *row = studio_add(terms, studio_box(GTK_ORIENTATION_HORIZONTAL, 8, "small"));
    gtk_widget_add_css_class(studio_add(row, gtk_label_new(name)), "quiet");
    GtkWidget *label = studio_add(row, studio_label(value, restricts ? "restricts" : NULL));
    g_object_set(label, "hexpand", TRUE, "xalign", 1.0, "single-line-mode", TRUE, "tooltip-text",
                 value, "selectable", TRUE, "focusable", FALSE, NULL);
}

static void add_permissions(GtkWidget *terms, const mari_licence *l)
{
    static const char *const performers[] = {"The author only", "Licensed people", "Everyone"};
    static const char *const commerce[] = {"Not allowed", "By individuals", "Allowed"};
    static const char *const changes[] = {"Not allowed", "For own use", "Allowed"};
    add_term(terms, "May be worn by", performers[l->performer],
             l->performer != MARI_PERFORMER_EVERYONE);
    add_term(terms, "Commercial use", commerce[l->commercial_use],
             l->commercial_use != MARI_COMMERCIAL_CORPORATION);
    add_term(terms, "Changes", changes[l->modification],
             l->modification != MARI_MODIFICATION_REDISTRIBUTABLE);
    add_term(terms, "Sharing", l->allows_redistribution ? "Allowed" : "Not allowed",
             !l->allows_redistribution);
    add_term(terms, "Credit", l->waives_credit ? "Not needed" : "Required", !l->waives_credit);

    const struct {
        const char *name;
        bool allowed;
    } uses[] = {{"violent", l->allows_violent},
                {"sexual", l->allows_sexual},
                {"political or religious", l->allows_political},
                {"antisocial", l->allows_antisocial}};
    g_autoptr(GString) barred = g_string_new(NULL);
    for (int i = 0; i < MARI_COUNT_OF(uses); i++) {
        if (!uses[i].allowed)
            g_string_append_printf(
                barred, "%s%s", barred->len ? ", " : "Uses that are not allowed: ", uses[i].name);
    }
    if (barred->len)
        gtk_widget_add_css_class(studio_add(terms, studio_paragraph(barred->str, "small")),
                                 "restricts");
}

static void show_avatar(studio *s, sidebar *bar)
{
    const mari_licence *l = &s->model.files->avatar->licence;
    g_autofree char *file = g_filename_display_basename(s->model.recipe.inputs[0]);
    g_object_set(bar->avatar, "label", l->name && *l->name ? l->name : file, "tooltip-text", file,
                 NULL);
    studio_empty(bar->terms);
    g_autoptr(GString) authors = g_string_new(NULL);
    for (int i = 0; i < l->author_count; i++)
        g_string_append_printf(authors, "%s%s", i ? ", " : "", l->authors[i]);
    add_term(bar->terms, "By", authors->str, false);
    add_term(bar->terms, "Licence", l->licence_name ? l->licence_name : l->licence_url, false);
    if (l->has_terms) {
        add_permissions(bar->terms, l);
    } else if (!l->copyright) { /* which may hold them, as a PMX's does */
        studio_add(bar->terms, studio_paragraph("This file states no terms of use.", "small"));
    }
    add_term(bar->terms, "Copyright", l->copyright, false);
    add_term(bar->terms, "More terms", l->other_licence_url, false);
    add_term(bar->terms, "Permissions", l->other_permission_url, false);
    add_term(bar->terms, "Third parties", l->third_party_licences, false);
}

/* ---- The clips ---- */

static void tick_clip(GtkCheckButton *tick, studio *s)
{
    if (!s->notifying)
        mari_studio_choose_clip(&s->model, studio_index(tick), gtk_check_button_get_active(tick));
}

static void select_row(studio *s, GtkListBoxRow *row)
{
    if (row && !s->notifying) mari_studio_select_clip(&s->model, gtk_list_box_row_get_index(row));
}

static void list_clips(studio *s, GtkListBox *list)
{
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(list, 0));)
        gtk_list_box_remove(list, GTK_WIDGET(row));
    for (int i = 0; i < s->model.files->clip_count; i++) {
        const mari_preview_clip *clip = &s->model.files->clips[i];
        GtkWidget *row = studio_box(GTK_ORIENTATION_HORIZONTAL, 6, NULL);
        GtkWidget *tick = studio_add(row, gtk_check_button_new());
        gtk_widget_set_tooltip_text(tick, "Ticked clips are exported, and are played by the crowd");
        studio_set_index(tick, i);
        g_signal_connect(tick, "toggled", G_CALLBACK(tick_clip), s);
        g_autofree char *name = g_utf8_make_valid(clip->name, -1);
        g_autofree char *file = g_filename_display_basename(clip->path);
        g_object_set(studio_add(row, studio_label(name, NULL)), "hexpand", TRUE, "tooltip-text",
                     file, NULL);
        g_autofree char *length = g_strconcat(
            mari_number_fixed(clip->motion->clips[clip->index].duration, 1).text, " s", NULL);
        const char *kind = mari_studio_clip_kind(&s->model, clip->name);
        gtk_widget_add_css_class(studio_add(row, gtk_label_new(kind ? kind : length)), "quiet");
        gtk_list_box_append(list, row);
    }
}

static void mark_clips(studio *s, GtkListBox *list)
{
    g_autofree bool *chosen = g_new0(bool, (gsize)s->model.files->clip_count + 1);
    mari_recipe_get_chosen(chosen, &s->model.recipe, s->model.files);
    for (int i = 0; i < s->model.files->clip_count; i++) {
        GtkListBoxRow *row = gtk_list_box_get_row_at_index(list, i);
        GtkWidget *tick = gtk_widget_get_first_child(gtk_list_box_row_get_child(row));
        gtk_check_button_set_active(GTK_CHECK_BUTTON(tick), chosen[i]);
        if (i == s->model.clip) gtk_list_box_select_row(list, row);
    }
}

static GtkWidget *clip_menu(void)
{
    g_autoptr(GMenu) menu = g_menu_new();
    g_menu_append(menu, "Tick only the selected clip", "studio.tick(0)");
    g_menu_append(menu, "Tick every clip", "studio.tick(1)");
    g_menu_append(menu, "Remove the selected clip's file", "studio.remove(0)");
    g_menu_append(menu, "Read the files again", "studio.reload(0)");
    g_menu_append(menu, "Open the sample move set", "studio.move-set(0)");
    return g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic", "menu-model", menu,
                        "has-frame", FALSE, "tooltip-text", "More", NULL);
}

/* ---- The report ---- */

static void go_to_worst(GtkButton *button, studio *s)
{
    mari_studio_go_to_worst(&s->model, (mari_fault)studio_index(button));
}

static void show_quality(studio *s, sidebar *bar)
{
    const mari_preview *preview = s->model.preview;
    gtk_widget_set_visible(bar->quality, preview->raw != NULL);
    gtk_widget_set_sensitive(bar->quality, preview->kind == MARI_PREVIEW_CLIP);
    for (mari_fault fault = 0; preview->kind == MARI_PREVIEW_CLIP && fault < MARI_ALL_FAULT_COUNT;
         fault++) {
        float before = mari_timeline_worst(preview, fault, false).amount;
        float after = mari_timeline_worst(preview, fault, true).amount;
        studio_set_style(bar->after[fault], "better", after < before - 0.05f);
        gtk_widget_set_visible(bar->faults[fault], mari_timeline_measures(preview, fault));
        gtk_label_set_text(GTK_LABEL(bar->before[fault]), mari_number_fixed(before, 1).text);
        gtk_label_set_text(GTK_LABEL(bar->after[fault]), mari_number_fixed(after, 1).text);
    }
}

static GtkWidget *add_figure(GtkWidget *row, const char *text, const char *style)
{
    GtkWidget *label = studio_add(row, studio_label(text, style));
    g_object_set(label, "xalign", 1.0, "width-request", 38, "ellipsize", PANGO_ELLIPSIZE_NONE,
                 NULL);
    return label;
}

static GtkWidget *quality_table(studio *s, sidebar *bar)
{
    GtkWidget *box = studio_box(GTK_ORIENTATION_VERTICAL, 0, "quality");
    GtkWidget *titles = heading(box, "Worst frame");
    add_figure(titles, "Raw", "caption");
    add_figure(titles, "Now", "caption");
    for (int fault = 0; fault < MARI_ALL_FAULT_COUNT; fault++) {
        GtkWidget *row = studio_box(GTK_ORIENTATION_HORIZONTAL, 2, "small");
        g_autofree char *name =
            g_strdup_printf("%s, %s", mari_fault_names[fault].title, mari_fault_names[fault].unit);
        gtk_widget_set_hexpand(studio_add(row, studio_label(name, NULL)), TRUE);
        bar->before[fault] = add_figure(row, "", "quiet");
        bar->after[fault] = add_figure(row, "", "result");
        bar->faults[fault] = studio_add(
            box, g_object_new(GTK_TYPE_BUTTON, "child", row, "has-frame", FALSE, "focus-on-click",
                              FALSE, "tooltip-text", "Go to that frame", NULL));
        gtk_widget_hide(bar->faults[fault]);
        studio_set_index(bar->faults[fault], fault);
        g_signal_connect(bar->faults[fault], "clicked", G_CALLBACK(go_to_worst), s);
    }
    gtk_widget_hide(box);
    return box;
}

static void update(studio *s, void *part, mari_studio_change changes)
{
    sidebar *bar = part;
    if (changes & MARI_CHANGED_FILES) {
        show_avatar(s, bar);
        list_clips(s, GTK_LIST_BOX(bar->clips));
    }
    if (changes & MARI_CHANGED_RECIPE) mark_clips(s, GTK_LIST_BOX(bar->clips));
    if (changes & MARI_CHANGED_PREVIEW) show_quality(s, bar);
}

static void add_flat_button(GtkWidget *row, const char *label, const char *tip, const char *action)
{
    gtk_widget_add_css_class(studio_add(row, studio_button(label, NULL, tip, action)), "flat");
}

GtkWidget *studio_sidebar(studio *s)
{
    sidebar *bar = g_new0(sidebar, 1);
    GtkWidget *box = studio_box(GTK_ORIENTATION_VERTICAL, 0, "side");
    gtk_widget_set_size_request(box, 210, -1);
    add_flat_button(heading(box, "Avatar"), "Change…", "Open a VRM or GLB", "studio.open(1)");
    GtkWidget *card = studio_add(box, studio_box(GTK_ORIENTATION_VERTICAL, 4, "card"));
    bar->avatar = studio_add(card, studio_paragraph("", "name"));
    g_object_set(bar->avatar, "lines", 2, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    bar->terms = studio_add(card, studio_box(GTK_ORIENTATION_VERTICAL, 1, NULL));

    GtkWidget *row = heading(box, "Clips");
    add_flat_button(row, "Add…", "Add FBX, BVH, VRMA, VMD, GLB, USD or COLLADA motions",
                    "studio.open(2)");
    studio_add(row, clip_menu());
    bar->clips = gtk_list_box_new();
    gtk_list_box_set_selection_mode(GTK_LIST_BOX(bar->clips), GTK_SELECTION_BROWSE);
    gtk_list_box_set_placeholder(GTK_LIST_BOX(bar->clips),
                                 studio_paragraph("Drop motions on the window.", "quiet"));
    g_signal_connect_swapped(bar->clips, "row-selected", G_CALLBACK(select_row), s);
    studio_add(box, studio_scroller(bar->clips));
    bar->quality = studio_add(box, quality_table(s, bar));
    studio_watch(s, MARI_CHANGED_FILES | MARI_CHANGED_RECIPE | MARI_CHANGED_PREVIEW, update, bar);
    return box;
}
