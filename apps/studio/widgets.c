/* Small widgets that several parts use. */
#include "studio.h"

static GtkWidget *styled(GtkWidget *widget, const char *style)
{
    if (style) gtk_widget_add_css_class(widget, style);
    return widget;
}

void studio_set_style(GtkWidget *widget, const char *style, bool on)
{
    (on ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(widget, style);
}

GtkWidget *studio_box(GtkOrientation orientation, int spacing, const char *style)
{
    return styled(gtk_box_new(orientation, spacing), style);
}

GtkWidget *studio_add(GtkWidget *box, GtkWidget *child)
{
    gtk_box_append(GTK_BOX(box), child);
    return child;
}

void studio_empty(GtkWidget *box)
{
    for (GtkWidget *child; (child = gtk_widget_get_first_child(box));)
        gtk_box_remove(GTK_BOX(box), child);
}

GtkWidget *studio_label(const char *text, const char *style)
{
    return styled(g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                               PANGO_ELLIPSIZE_END, NULL),
                  style);
}

GtkWidget *studio_paragraph(const char *text, const char *style)
{
    return styled(g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE,
                               "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL),
                  style);
}

GtkWidget *studio_button(const char *label, const char *icon, const char *tip, const char *action)
{
    GtkWidget *button =
        icon ? gtk_button_new_from_icon_name(icon) : gtk_button_new_with_label(label);
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                   -1);
    g_object_set(button, "tooltip-text", tip, "valign", GTK_ALIGN_CENTER, "focus-on-click", FALSE,
                 NULL);
    if (action) gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(button), action);
    return button;
}

/* The wheel is left to the list that the slider is in: scrolling past one must not change it. */
GtkWidget *studio_slider(double low, double high)
{
    GtkWidget *slider =
        gtk_scale_new_with_range(GTK_ORIENTATION_HORIZONTAL, low, high, (high - low) / 50.0);
    gtk_range_set_round_digits(GTK_RANGE(slider), -1);
    g_object_set(slider, "hexpand", TRUE, "focus-on-click", FALSE, NULL);
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(slider);
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
        if (GTK_IS_EVENT_CONTROLLER_SCROLL(controller))
            g_object_set(controller, "propagation-phase", GTK_PHASE_NONE, NULL);
    }
    return slider;
}

GtkWidget *studio_scroller(GtkWidget *child)
{
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", child, "hscrollbar-policy",
                        GTK_POLICY_NEVER, "vexpand", TRUE, NULL);
}

enum { NARROW = 6, WIDE = 28 }; /* characters */

/* Joint names differ at their ends, so that is the part to keep. */
static void set_up_name(GtkListItemFactory *factory, GtkListItem *item, gpointer least_width)
{
    (void)factory;
    GtkWidget *label = studio_label("", NULL);
    g_object_set(label, "ellipsize", PANGO_ELLIPSIZE_START, "width-chars",
                 GPOINTER_TO_INT(least_width), NULL);
    gtk_list_item_set_child(item, label);
}

/* Without a prefix such as "mixamorig:", which takes up room and defeats a search. */
static char *short_name(GtkStringObject *item)
{
    const char *name = gtk_string_object_get_string(item), *colon = strrchr(name, ':');
    return g_strdup(colon ? colon + 1 : name);
}

static void bind_name(GtkListItemFactory *factory, GtkListItem *item, gpointer least_width)
{
    (void)factory;
    GtkStringObject *name = gtk_list_item_get_item(item);
    g_autofree char *brief = GPOINTER_TO_INT(least_width) == NARROW ? short_name(name) : NULL;
    gtk_label_set_text(GTK_LABEL(gtk_list_item_get_child(item)),
                       brief ? brief : gtk_string_object_get_string(name));
}

static GtkListItemFactory *name_factory(gpointer least_width)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_signal_connect(factory, "setup", G_CALLBACK(set_up_name), least_width);
    g_signal_connect(factory, "bind", G_CALLBACK(bind_name), least_width);
    return factory;
}

GtkWidget *studio_name_chooser(void)
{
    GtkWidget *chooser =
        gtk_drop_down_new(NULL, gtk_cclosure_expression_new(G_TYPE_STRING, NULL, 0, NULL,
                                                            G_CALLBACK(short_name), NULL, NULL));
    g_autoptr(GtkListItemFactory) narrow = name_factory(GINT_TO_POINTER(NARROW));
    g_autoptr(GtkListItemFactory) wide = name_factory(GINT_TO_POINTER(WIDE));
    g_object_set(chooser, "factory", narrow, "list-factory", wide, "enable-search", TRUE, "hexpand",
                 TRUE, NULL);
    return chooser;
}

GListModel *studio_joint_names(const mari_skeleton *skeleton, const char *first)
{
    GtkStringList *names = gtk_string_list_new((const char *[]){first, NULL});
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        const char *name = skeleton->names[joint];
        gtk_string_list_take(names, *name ? g_utf8_make_valid(name, -1)
                                          : g_strdup_printf("joint %d", joint));
    }
    return G_LIST_MODEL(names);
}

char *studio_words(const char *name)
{
    GString *words = g_string_new(NULL);
    for (const char *c = name; *c; c++) {
        bool begins_word = c > name && g_ascii_isupper(*c) && g_ascii_islower(c[-1]);
        if (begins_word) g_string_append_c(words, ' ');
        g_string_append_c(words, (char)(*c == '-' ? ' ' : begins_word ? g_ascii_tolower(*c) : *c));
    }
    words->str[0] = g_ascii_toupper(words->str[0]);
    return g_string_free(words, FALSE);
}

void studio_set_index(gpointer widget, int index)
{
    g_object_set_data(widget, "studio-index", GINT_TO_POINTER(index));
}

int studio_index(gpointer widget)
{
    return GPOINTER_TO_INT(g_object_get_data(widget, "studio-index"));
}

GtkWidget *studio_row_label(const char *text, bool before_slider)
{
    GtkWidget *label = studio_label(text, "title");
    g_object_set(label, "hexpand", !before_slider, "width-request", before_slider ? 100 : -1,
                 "max-width-chars", 1, NULL);
    return label;
}

GtkWidget *studio_reset_button(void)
{
    GtkWidget *button = studio_button("Reset", "edit-undo-symbolic", "Reset", NULL);
    gtk_button_set_has_frame(GTK_BUTTON(button), FALSE);
    return styled(button, "reset");
}

void studio_mark_changed(GtkWidget *row, GtkWidget *reset, bool changed)
{
    studio_set_style(row, "changed", changed);
    gtk_widget_set_sensitive(reset, changed);
}
