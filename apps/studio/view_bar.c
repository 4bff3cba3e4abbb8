/* The bar above the picture: overlays, effects and the size of the crowd. None of
 * it is exported. */
#include "studio.h"

static const struct {
    const char *label, *tip;
    size_t offset;
} overlays[] = {
    {"Bones", "The skeleton: left in blue, right in orange, swinging bones in pink",
     offsetof(mari_viewing, bones)},
    {"Colliders", "The shapes that hair and skirts stay out of", offsetof(mari_viewing, colliders)},
    {"Contacts", "Rings under planted feet, hands and knees", offsetof(mari_viewing, contacts)},
    {"Weights", "Which bones move each part of the skin", offsetof(mari_viewing, weights)},
};

typedef struct view_bar {
    GtkWidget *overlays, *crowd, *count, *details, *joint, *progress;
} view_bar;

static bool *overlay_flag(studio *s, int overlay)
{
    return (bool *)((char *)&s->model.viewing + overlays[overlay].offset);
}

static void toggle_overlay(GtkToggleButton *button, studio *s)
{
    *overlay_flag(s, studio_index(button)) = gtk_toggle_button_get_active(button);
    studio_notify(s, MARI_CHANGED_VIEW);
}

static void choose_effect(GtkDropDown *chooser, GParamSpec *property, studio *s)
{
    (void)property;
    s->model.viewing.effect = (mari_effect)gtk_drop_down_get_selected(chooser);
    studio_notify(s, MARI_CHANGED_VIEW);
}

static void choose_joint(GtkDropDown *chooser, GParamSpec *property, studio *s)
{
    (void)property;
    if (s->notifying) return;
    s->model.viewing.weight_joint = (int)gtk_drop_down_get_selected(chooser) - 1;
    studio_notify(s, MARI_CHANGED_VIEW);
}

static void slide_progress(GtkRange *slider, studio *s)
{
    s->model.viewing.effect_progress = (float)gtk_range_get_value(slider);
    studio_notify(s, MARI_CHANGED_VIEW);
}

/* The slider is in powers of ten, and the count has two significant digits. */
static void slide_count(GtkRange *slider, studio *s)
{
    double power = gtk_range_get_value(slider), step = pow(10.0, fmax(floor(power) - 1.0, 0.0));
    s->model.viewing.crowd_count = (int)(round(pow(10.0, power) / step) * step);
    studio_notify(s, MARI_CHANGED_VIEW);
}

static void list_joints(studio *s, GtkDropDown *chooser)
{
    g_autoptr(GListModel) names =
        studio_joint_names(s->model.files->avatar->skeleton, "Every bone");
    if (s->model.viewing.weight_joint >= s->model.files->avatar->skeleton->joint_count)
        s->model.viewing.weight_joint = MARI_NONE;
    gtk_drop_down_set_model(chooser, names);
    gtk_drop_down_set_selected(chooser, (guint)(s->model.viewing.weight_joint + 1));
}

static void update(studio *s, void *part, mari_studio_change changes)
{
    view_bar *bar = part;
    if (changes & MARI_CHANGED_FILES)
        list_joints(s, GTK_DROP_DOWN(gtk_widget_get_last_child(bar->joint)));
    bool weights = s->model.viewing.weights && !s->model.shows_crowd,
         effect = s->model.viewing.effect;
    gtk_widget_set_visible(bar->overlays, !s->model.shows_crowd);
    gtk_widget_set_visible(bar->crowd, s->model.shows_crowd);
    gtk_widget_set_visible(bar->details, weights || effect);
    gtk_widget_set_visible(bar->joint, weights);
    gtk_widget_set_visible(bar->progress, effect);
    g_autofree char *count = g_strdup_printf("%d", s->model.viewing.crowd_count);
    gtk_label_set_label(GTK_LABEL(bar->count), count);
}

static GtkWidget *labelled(GtkWidget *parent, const char *label, GtkWidget *control)
{
    GtkWidget *box = studio_add(parent, studio_box(GTK_ORIENTATION_HORIZONTAL, 8, NULL));
    gtk_widget_add_css_class(studio_add(box, gtk_label_new(label)), "quiet");
    studio_add(box, control);
    return box;
}

static GtkWidget *slider(studio *s, double low, double high, double value, GCallback slide)
{
    GtkWidget *made = studio_slider(low, high);
    gtk_range_set_value(GTK_RANGE(made), value);
    g_signal_connect(made, "value-changed", slide, s);
    return made;
}

static GtkWidget *overlay_buttons(studio *s)
{
    GtkWidget *box = studio_box(GTK_ORIENTATION_HORIZONTAL, 2, NULL);
    gtk_widget_set_hexpand(box, TRUE);
    for (int i = 0; i < MARI_COUNT_OF(overlays); i++) {
        GtkWidget *button = studio_add(box, gtk_toggle_button_new_with_label(overlays[i].label));
        g_object_set(button, "tooltip-text", overlays[i].tip, "active", *overlay_flag(s, i),
                     "has-frame", FALSE, "focus-on-click", FALSE, NULL);
        studio_set_index(button, i);
        g_signal_connect(button, "toggled", G_CALLBACK(toggle_overlay), s);
    }
    return box;
}

GtkWidget *studio_view_bar(studio *s)
{
    view_bar *bar = g_new0(view_bar, 1);
    GtkWidget *box = studio_box(GTK_ORIENTATION_VERTICAL, 4, "bar");
    GtkWidget *row = studio_add(box, studio_box(GTK_ORIENTATION_HORIZONTAL, 8, NULL));
    bar->overlays = studio_add(row, overlay_buttons(s));
    bar->crowd = labelled(
        row, "Characters",
        slider(s, log10(2.0), 4.0, log10(s->model.viewing.crowd_count), G_CALLBACK(slide_count)));
    bar->count = studio_add(bar->crowd, g_object_new(GTK_TYPE_LABEL, "width-chars", 5, NULL));
    GtkWidget *effects =
        studio_add(row, gtk_drop_down_new_from_strings((const char *[]){
                            "No effect", "Dissolve", "Shatter", "Hologram", NULL}));
    gtk_widget_set_tooltip_text(effects,
                                "Preview an effect that the renderer can draw in your game");
    g_signal_connect(effects, "notify::selected", G_CALLBACK(choose_effect), s);

    bar->details = studio_add(box, studio_box(GTK_ORIENTATION_HORIZONTAL, 16, NULL));
    GtkWidget *joints = studio_name_chooser();
    g_signal_connect(joints, "notify::selected", G_CALLBACK(choose_joint), s);
    bar->joint = labelled(bar->details, "Weights of", joints);
    bar->progress =
        labelled(bar->details, "Effect",
                 slider(s, 0.0, 1.0, s->model.viewing.effect_progress, G_CALLBACK(slide_progress)));
    studio_watch(s, MARI_CHANGED_FILES | MARI_CHANGED_VIEW, update, bar);
    return box;
}
