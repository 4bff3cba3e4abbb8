/* The actions behind buttons and keys. */
#include "studio.h"

#include "base/text.h"
#include "io/targets.h"
#include "job/output.h"
#include "studio/composing.h"
#include "support/file.h"

/* ---- Opening ---- */

static const struct opening {
    const char *title;
    int uses; /* of mari_format_use */
    mari_file_role role;
} openings[] = {
    {"Open an avatar, motions or a recipe", MARI_FORMAT_AVATAR | MARI_FORMAT_MOTION, MARI_ROLE_ANY},
    {"Open an avatar", MARI_FORMAT_AVATAR, MARI_ROLE_AVATAR},
    {"Add motions", MARI_FORMAT_MOTION, MARI_ROLE_MOTION},
};

static void open_paths(studio *s, const char *const *paths, const void *opening)
{
    studio_open(s, paths, ((const struct opening *)opening)->role);
}

static void ask_to_open(studio *s, int role)
{
    const struct opening *opening = &openings[role];
    g_autoptr(GString) patterns = g_string_new(role == MARI_ROLE_ANY ? "*.json" : "");
    for (const mari_format *format = mari_formats; format->extension; format++) {
        if (format->uses & opening->uses)
            g_string_append_printf(patterns, "%s*%s", patterns->len ? " " : "", format->extension);
    }
    studio_ask_for_files(s, &(studio_question){opening->title, GTK_FILE_CHOOSER_ACTION_OPEN,
                                               role != MARI_ROLE_AVATAR, patterns->str,
                                               .answer = open_paths, .context = opening});
}

static gboolean take_drop(GtkDropTarget *target, const GValue *value, double x, double y, studio *s)
{
    (void)target, (void)x, (void)y;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const GSList *file = g_value_get_boxed(value); file; file = file->next)
        studio_add_path(paths, s, file->data);
    g_ptr_array_add(paths, NULL);
    if (paths->len > 1) open_paths(s, (const char *const *)paths->pdata, &openings[MARI_ROLE_ANY]);
    return paths->len > 1;
}

static void remove_motion(studio *s, int unused)
{
    (void)unused;
    mari_studio_remove_clip(&s->model, s->model.clip);
}

/* ---- Saving ---- */

static void ask_for_name(studio *s, studio_question question, const char *ending)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    question.action = GTK_FILE_CHOOSER_ACTION_SAVE;
    question.name = mari_studio_proposed_name(&arena, &s->model, ending);
    studio_ask_for_files(s, &question);
    mari_arena_release(&arena);
}

/* The dialog has asked before replacing `path`, but knows nothing of a name that is made here. */
static char *with_extension(studio *s, const char *path, bool has_one, const char *extension)
{
    char *whole = g_strconcat(path, has_one ? "" : extension, NULL);
    if (has_one || !mari_path_exists(whole)) return whole;
    g_autofree char *text = g_strdup_printf(
        "%s already exists. To replace it, type its full name with the extension.", whole);
    studio_complain(s, text);
    g_free(whole);
    return NULL;
}

static void save_recipe(studio *s, const char *const *paths, const void *unused)
{
    (void)unused;
    g_autofree char *path =
        with_extension(s, paths[0], mari_text_ends_with(paths[0], ".json"), ".json");
    if (path) mari_studio_save_recipe(&s->model, path, false);
}

static void ask_to_save(studio *s, int always_ask)
{
    if (s->model.recipe_path.size && !always_ask) {
        mari_studio_save_recipe(&s->model, (const char *)s->model.recipe_path.data, false);
    } else {
        ask_for_name(s, (studio_question){"Save the recipe", .answer = save_recipe},
                     ".recipe.json");
    }
}

static void export_to(studio *s, const char *const *paths, const void *extension)
{
    mari_output output = extension ? mari_studio_output_of(paths[0]) : MARI_OUTPUT_BAKE;
    g_autofree char *path =
        with_extension(s, paths[0], mari_output_check(output, paths[0], NULL), extension);
    if (path)
        mari_studio_export(&s->model, path, extension ? mari_studio_output_of(path) : output, NULL);
}

static void ask_to_export(studio *s, int format)
{
    if (format == MARI_NONE) {
        studio_ask_for_files(s, &(studio_question){"Bake into an empty folder",
                                                   GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                                                   .answer = export_to});
        return;
    }
    const char *extension = mari_formats[format].extension;
    g_autofree char *ending = g_strconcat("-animated", extension, NULL);
    ask_for_name(s, (studio_question){"Export", .answer = export_to, .context = extension}, ending);
}

static void export_for_engine(studio *s, const char *const *paths, const void *context)
{
    const mari_target *target = context;
    bool has_extension = mari_output_check(MARI_OUTPUT_FILE, paths[0], NULL);
    g_autofree char *path = with_extension(s, paths[0], has_extension, target->formats->extension);
    if (!path) return;
    s->import_steps =
        mari_export_steps((mari_export_target)(target - mari_targets),
                          mari_format_of_path(path, MARI_FORMAT_EXPORT)->export_format);
    s->import_ticket = mari_studio_export(&s->model, path, MARI_OUTPUT_FILE,
                                          (const char *[]){"target", target->name, NULL});
}

static void ask_for_engine(studio *s, int index)
{
    const mari_target *target = &mari_targets[index];
    g_autofree char *ending = g_strconcat("-animated", target->formats->extension, NULL);
    ask_for_name(s, (studio_question){"Export", .answer = export_for_engine, .context = target},
                 ending);
}

GMenuModel *studio_export_menu(void)
{
    GMenu *menu = g_menu_new();
    g_autoptr(GMenu) engines = g_menu_new(), files = g_menu_new(), others = g_menu_new();
    for (int i = MARI_TARGET_NONE + 1; mari_targets[i].name; i++) {
        g_autofree char *label = g_strconcat("For ", mari_targets[i].label, NULL);
        g_autofree char *action = g_strdup_printf("studio.engine(%d)", i);
        g_menu_append(engines, label, action);
    }
    for (int i = 0; mari_formats[i].extension; i++) {
        if (!mari_formats[i].label) continue;
        g_autofree char *action = g_strdup_printf("studio.export(%d)", i);
        g_menu_append(files, mari_formats[i].label, action);
    }
    g_menu_append(others, "A baked crowd, in a folder", "studio.export(-1)");
    g_menu_append(others, "The recipe, under a new name", "studio.save(1)");
    g_menu_append_section(menu, NULL, G_MENU_MODEL(engines));
    g_menu_append_section(menu, NULL, G_MENU_MODEL(files));
    g_menu_append_section(menu, NULL, G_MENU_MODEL(others));
    return G_MENU_MODEL(menu);
}

/* ---- Closing ---- */

static void take_closing_answer(GtkWindow *dialog, int response, studio *s)
{
    gtk_window_destroy(dialog);
    if (response == GTK_RESPONSE_CLOSE) gtk_widget_hide(GTK_WIDGET(s->window));
    if (response == GTK_RESPONSE_ACCEPT) ask_to_save(s, false);
}

/* The program ends when its window is hidden. */
static gboolean ask_to_close(studio *s)
{
    if (s->model.is_saved && !mari_studio_is_busy(&s->model, MARI_TOPIC_EXPORT)) {
        gtk_widget_hide(GTK_WIDGET(s->window));
        return TRUE;
    }
    GtkWidget *dialog = gtk_message_dialog_new(
        s->window, GTK_DIALOG_MODAL, GTK_MESSAGE_QUESTION, GTK_BUTTONS_NONE, "%s",
        s->model.is_saved ? "An export is still running."
                          : "Your settings are not saved in a recipe.");
    gtk_window_set_title(GTK_WINDOW(dialog), "Close the studio?");
    gtk_dialog_add_buttons(GTK_DIALOG(dialog), "_Close anyway", GTK_RESPONSE_CLOSE, "_Go back",
                           GTK_RESPONSE_CANCEL, s->model.is_saved ? NULL : "_Save recipe",
                           GTK_RESPONSE_ACCEPT, NULL);
    g_signal_connect(dialog, "response", G_CALLBACK(take_closing_answer), s);
    gtk_window_present(GTK_WINDOW(dialog));
    return TRUE;
}

/* ---- The table of actions ---- */

static void quit(studio *s, int unused)
{
    (void)unused;
    ask_to_close(s);
}

static void reload(studio *s, int unused)
{
    (void)unused;
    studio_open(s, NULL, MARI_ROLE_ANY);
}

static void open_move_set(studio *s, int unused)
{
    (void)unused;
    mari_studio_open_move_set(&s->model);
}

static void undo(studio *s, int redo)
{
    mari_studio_undo(&s->model, redo);
}

static void show(studio *s, int view)
{
    mari_studio_show(&s->model, (mari_view_mode)view);
}

static void tick_clips(studio *s, int all)
{
    mari_studio_choose_all(&s->model, all);
}

/* Each takes a number. */
static const struct {
    const char *name;
    void (*run)(studio *s, int number);
} actions[] = {
    {"open", ask_to_open},
    {"remove", remove_motion},
    {"reload", reload},
    {"move-set", open_move_set},
    {"save", ask_to_save},
    {"export", ask_to_export},
    {"undo", undo},
    {"show", show},
    {"tick", tick_clips},
    {"quit", quit},
    {"engine", ask_for_engine},
};

static const struct {
    const char *keys, *action;
    int number;
} shortcuts[] = {
    {"<Control>o", "studio.open", MARI_ROLE_ANY},
    {"<Control>s", "studio.save", false},
    {"<Control><Shift>s", "studio.save", true},
    {"<Control>e", "studio.export", 0},
    {"<Control>b", "studio.export", MARI_NONE},
    {"<Control>z", "studio.undo", false},
    {"<Control><Shift>z", "studio.undo", true},
    {"<Control>1", "studio.show", 0},
    {"<Control>2", "studio.show", 1},
    {"<Control>3", "studio.show", 2},
    {"<Control>q", "studio.quit", 0},
    {"F5", "studio.reload", 0},
};

static void run_action(GSimpleAction *action, GVariant *number, studio *s)
{
    void (*run)(studio *, int) = actions[studio_index(action)].run;
    if (run != undo) gtk_window_set_focus(s->window, NULL); /* which enters half-typed text */
    if (s->model.files || run == quit || run == ask_to_open) run(s, g_variant_get_int32(number));
}

void studio_add_actions(studio *s)
{
    GtkWidget *window = GTK_WIDGET(s->window);
    g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
    for (int i = 0; i < MARI_COUNT_OF(actions); i++) {
        g_autoptr(GSimpleAction) action =
            g_simple_action_new(actions[i].name, G_VARIANT_TYPE_INT32);
        studio_set_index(action, i);
        g_signal_connect(action, "activate", G_CALLBACK(run_action), s);
        g_action_map_add_action(G_ACTION_MAP(group), G_ACTION(action));
    }
    gtk_widget_insert_action_group(window, "studio", G_ACTION_GROUP(group));

    GtkEventController *keys = gtk_shortcut_controller_new();
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    for (int i = 0; i < MARI_COUNT_OF(shortcuts); i++) {
        gtk_shortcut_controller_add_shortcut(
            GTK_SHORTCUT_CONTROLLER(keys),
            gtk_shortcut_new_with_arguments(gtk_shortcut_trigger_parse_string(shortcuts[i].keys),
                                            gtk_named_action_new(shortcuts[i].action), "i",
                                            shortcuts[i].number));
    }
    gtk_widget_add_controller(window, keys);

    GtkDropTarget *drop = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect(drop, "drop", G_CALLBACK(take_drop), s);
    gtk_widget_add_controller(window, GTK_EVENT_CONTROLLER(drop));
    g_signal_connect_swapped(window, "close-request", G_CALLBACK(ask_to_close), s);
}
