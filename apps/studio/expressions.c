/* A slider for each of the avatar's expressions. */
#include "studio.h"

typedef struct expressions {
    GtkWidget *rows;
} expressions;

static void set_weight(studio *s, GtkWidget *within_row, float weight)
{
    if (s->notifying) return;
    int index = studio_index(gtk_widget_get_parent(within_row));
    mari_studio_set_expression(&s->model, s->model.files->avatar->expressions[index].name, weight);
}

static void slide(GtkWidget *slider, studio *s)
{
    float weight = (float)(round(gtk_range_get_value(GTK_RANGE(slider)) * 100.0) / 100.0);
    set_weight(s, slider, weight);
}

static void reset(GtkWidget *button, studio *s)
{
    set_weight(s, button, NAN);
}

static void list_expressions(studio *s, GtkWidget *rows)
{
    const mari_avatar *avatar = s->model.files->avatar;
    studio_empty(rows);
    for (int i = 0; i < avatar->expression_count; i++) {
        const mari_expression *expression = &avatar->expressions[i];
        GtkWidget *row = studio_add(rows, studio_box(GTK_ORIENTATION_HORIZONTAL, 2, "setting"));
        studio_set_index(row, i);
        g_autofree char *words = studio_words(expression->name);
        gtk_widget_set_tooltip_text(studio_add(row, studio_row_label(words, true)),
                                    expression->name);
        g_signal_connect(studio_add(row, studio_reset_button()), "clicked", G_CALLBACK(reset), s);
        g_signal_connect(studio_add(row, studio_slider(0.0, 1.0)), "value-changed",
                         G_CALLBACK(slide), s);
    }
    if (!avatar->expression_count)
        studio_add(rows, studio_paragraph("This avatar has no expressions.", "quiet"));
}

static void update(studio *s, void *part, mari_studio_change changes)
{
    GtkWidget *rows = ((expressions *)part)->rows;
    if (changes & MARI_CHANGED_FILES) list_expressions(s, rows);
    const mari_avatar *avatar = s->model.files->avatar;
    GtkWidget *row = gtk_widget_get_first_child(rows);
    for (int i = 0; i < avatar->expression_count; i++, row = gtk_widget_get_next_sibling(row)) {
        float weight = mari_studio_get_expression(&s->model, avatar->expressions[i].name);
        GtkWidget *slider = gtk_widget_get_last_child(row);
        gtk_range_set_value(GTK_RANGE(slider), isnan(weight) ? 0.0 : weight);
        studio_mark_changed(row, gtk_widget_get_prev_sibling(slider), !isnan(weight));
    }
}

GtkWidget *studio_expressions(studio *s)
{
    expressions *part = g_new(expressions, 1);
    part->rows = studio_box(GTK_ORIENTATION_VERTICAL, 0, NULL);
    studio_watch(s, MARI_CHANGED_FILES | MARI_CHANGED_RECIPE, update, part);
    return part->rows;
}
