/* A row of widgets for any setting, made from its row in the library's tables. */
#include "studio.h"

#include "base/number.h"
#include "base/text.h"

/* The labels of the options that Alt and a letter reach. */
static const char *const mnemonics[][2] = {
    {"ground", "floor"}, {"pin", "Pin"}, {"clearance", "body"}, {"touch", "touches"},
    {"twist", "wrists"}, {"raw", "no "}, {"arm-spread", "Arm"}};

typedef struct control {
    studio *s;
    const mari_option *option;
    GtkWidget *row, *input, *slider, *reset;
} control;

static bool is_flag(const mari_option *option)
{
    return option->kind == MARI_OPTION_FLAG || option->kind == MARI_OPTION_SWITCH;
}

static void set_value(control *c, const char *text)
{
    if (!c->s->notifying) mari_studio_set(&c->s->model, c->option->name, text);
}

static void reset(control *c)
{
    set_value(c, NULL);
}

static void flip(control *c)
{
    set_value(c, gtk_switch_get_active(GTK_SWITCH(c->input)) ? "on" : "off");
}

static void choose(control *c)
{
    g_auto(GStrv) choices = g_strsplit(c->option->value, "|", -1);
    set_value(c, choices[gtk_drop_down_get_selected(GTK_DROP_DOWN(c->input))]);
}

static void enter_text(control *c)
{
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(c->input))));
    if (c->option->kind == MARI_OPTION_FLOAT) g_strdelimit(text, ",", '.');
    set_value(c, text);
}

static void slide(control *c)
{
    GtkAdjustment *range = gtk_range_get_adjustment(GTK_RANGE(c->slider));
    double width = gtk_adjustment_get_upper(range) - gtk_adjustment_get_lower(range);
    double steps = c->option->kind == MARI_OPTION_INT || width > 30.0 ? 1.0
                   : width > 1.5                                      ? 20.0
                                                                      : 100.0;
    float value = (float)(round(gtk_adjustment_get_value(range) * steps) / steps);
    set_value(c, mari_number_shortest(value + 0.0f).text);
}

static void take_path(studio *s, const char *const *paths, const void *c)
{
    (void)s;
    set_value((control *)c, paths[0]);
}

static void ask_for_path(control *c)
{
    bool folder = c->option->path_use == MARI_PATH_READS_FOLDER;
    studio_ask_for_files(c->s, &(studio_question){folder ? "Choose a folder" : "Choose a file",
                                                  folder ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER
                                                         : GTK_FILE_CHOOSER_ACTION_OPEN,
                                                  .answer = take_path, .context = c});
}

static void show_choice(const control *c, const char *text)
{
    g_auto(GStrv) choices = g_strsplit(c->option->value, "|", -1);
    for (guint i = 0; choices[i]; i++) {
        if (mari_text_same(choices[i], text))
            gtk_drop_down_set_selected(GTK_DROP_DOWN(c->input), i);
    }
}

static void show_text(const control *c, const char *own, const char *inherited)
{
    if (!g_str_equal(gtk_editable_get_text(GTK_EDITABLE(c->input)), own ? own : ""))
        gtk_editable_set_text(GTK_EDITABLE(c->input), own ? own : "");
    const char *unset = c->option->unset ? c->option->unset : "–";
    gtk_entry_set_placeholder_text(GTK_ENTRY(c->input), *inherited ? inherited : unset);
    double value;
    if (c->slider && mari_number_from_string(&value, own ? own : inherited))
        gtk_range_set_value(GTK_RANGE(c->slider), value);
}

static void hint_at_materials(GtkWidget *entry, const mari_avatar *avatar)
{
    g_autoptr(GString) tip =
        g_string_new("Type names or parts of names, with commas between them:");
    for (int i = 0; i < avatar->material_count; i++)
        g_string_append_printf(tip, "%s%s", i ? ", " : "\n", avatar->materials[i].name);
    gtk_widget_set_tooltip_text(entry, tip->str);
}

static void update(studio *s, void *part, mari_studio_change changes)
{
    control *c = part;
    if (changes & MARI_CHANGED_FILES && g_str_equal(c->option->name, "cloth"))
        hint_at_materials(c->input, s->model.files->avatar);
    mari_studio_value value = mari_studio_get(&s->model, c->option);
    const char *own = value.own, *inherited = mari_studio_inherited(&value);
    const char *text = own ? own : inherited;
    studio_mark_changed(c->row, c->reset, own != NULL);
    if (is_flag(c->option)) {
        bool is_on = false;
        mari_option_apply(&is_on, &(mari_option){.name = "", .kind = MARI_OPTION_FLAG}, text, NULL,
                          NULL);
        gtk_switch_set_active(GTK_SWITCH(c->input), is_on);
    } else if (c->option->kind == MARI_OPTION_CHOICE) {
        show_choice(c, text);
    } else if (c->option->kind == MARI_OPTION_PATH) {
        g_autofree char *name = *text ? g_filename_display_basename(text) : NULL;
        gtk_label_set_text(GTK_LABEL(gtk_button_get_child(GTK_BUTTON(c->input))),
                           name ? name : "Choose…");
    } else {
        show_text(c, own, inherited);
    }
}

static GtkWidget *make_chooser(const mari_option *option)
{
    g_auto(GStrv) choices = g_strsplit(option->value, "|", -1);
    GtkStringList *labels = gtk_string_list_new(NULL);
    for (GStrv choice = choices; *choice; choice++) {
        gtk_string_list_take(labels,
                             **choice == '-' ? g_ascii_strup(*choice, -1) : studio_words(*choice));
    }
    return gtk_drop_down_new(G_LIST_MODEL(labels), NULL);
}

static GtkWidget *make_entry(control *c)
{
    bool is_number = c->option->kind == MARI_OPTION_INT || c->option->kind == MARI_OPTION_FLOAT;
    int width = c->slider ? 4 : is_number ? 7 : 13;
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "width-chars", width, "max-width-chars", width,
                                    "xalign", 1.0, NULL);
    g_signal_connect_swapped(entry, "activate", G_CALLBACK(enter_text), c);
    GtkEventController *focus = gtk_event_controller_focus_new();
    g_signal_connect_swapped(focus, "leave", G_CALLBACK(enter_text), c);
    gtk_widget_add_controller(entry, focus);
    return entry;
}

static GtkWidget *make_input(control *c)
{
    GtkWidget *input;
    if (is_flag(c->option)) {
        input = gtk_switch_new();
        g_signal_connect_swapped(input, "notify::active", G_CALLBACK(flip), c);
    } else if (c->option->kind == MARI_OPTION_CHOICE) {
        input = make_chooser(c->option);
        g_signal_connect_swapped(input, "notify::selected", G_CALLBACK(choose), c);
    } else if (c->option->kind == MARI_OPTION_PATH) {
        GtkWidget *name = studio_label("Choose…", NULL);
        gtk_label_set_max_width_chars(GTK_LABEL(name), 14);
        input = g_object_new(GTK_TYPE_BUTTON, "child", name, NULL);
        g_signal_connect_swapped(input, "clicked", G_CALLBACK(ask_for_path), c);
    } else {
        input = make_entry(c);
    }
    gtk_widget_set_valign(input, GTK_ALIGN_CENTER);
    return input;
}

static char *label_of(const mari_option *option)
{
    GString *label = g_string_new(option->label);
    for (int i = 0; i < MARI_COUNT_OF(mnemonics); i++) {
        const char *word = strstr(option->label, mnemonics[i][1]);
        if (word && g_str_equal(mnemonics[i][0], option->name))
            g_string_insert_c(label, word - option->label, '_');
    }
    const char *unit = mari_unit_symbol(option->unit);
    if (unit) g_string_append_printf(label, ", %s", unit);
    return g_string_free(label, FALSE);
}

GtkWidget *studio_control(studio *s, const mari_option *option)
{
    control *c = g_new(control, 1);
    *c = (control){s, option, .row = studio_box(GTK_ORIENTATION_HORIZONTAL, 2, "setting")};
    g_autofree char *tip = g_strdup_printf("%s\n--%s", option->help, option->name);
    g_autofree char *text = label_of(option);
    float low, high;
    bool slides = mari_option_slider(&low, &high, option);
    GtkWidget *label = studio_add(c->row, studio_row_label(text, slides));
    gtk_widget_set_tooltip_text(c->row, tip);
    c->reset = studio_add(c->row, studio_reset_button());
    g_signal_connect_swapped(c->reset, "clicked", G_CALLBACK(reset), c);
    if (slides) {
        c->slider = studio_add(c->row, studio_slider(low, high));
        g_signal_connect_swapped(c->slider, "value-changed", G_CALLBACK(slide), c);
    }
    c->input = studio_add(c->row, make_input(c));
    g_object_set(label, "use-underline", TRUE, "mnemonic-widget", c->input, NULL);
    studio_watch(s, MARI_CHANGED_FILES | MARI_CHANGED_RECIPE, update, c);
    return c->row;
}
