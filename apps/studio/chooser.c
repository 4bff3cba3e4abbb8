/* Asking for files. */
#include "studio.h"

void studio_add_path(GPtrArray *paths, studio *s, GFile *file)
{
    char *path = g_file_get_path(file);
    if (path) g_ptr_array_add(paths, path);
    if (!path) studio_complain(s, "That file is not on this computer. Save a copy here first.");
}

static void take_answer(GtkNativeDialog *dialog, int response, studio *s)
{
    const studio_question *question = g_object_get_data(G_OBJECT(dialog), "question");
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (response == GTK_RESPONSE_ACCEPT) {
        g_autoptr(GListModel) files = gtk_file_chooser_get_files(GTK_FILE_CHOOSER(dialog));
        for (guint i = 0; i < g_list_model_get_n_items(files); i++) {
            g_autoptr(GFile) file = g_list_model_get_item(files, i);
            studio_add_path(paths, s, file);
        }
    }
    g_ptr_array_add(paths, NULL);
    if (paths->len > 1) question->answer(s, (const char *const *)paths->pdata, question->context);
    g_object_unref(dialog);
}

static void add_filter(GtkFileChooser *chooser, const char *name, const char *patterns)
{
    g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
    gtk_file_filter_set_name(filter, name);
    g_auto(GStrv) list = g_strsplit(patterns, " ", -1);
    for (GStrv pattern = list; *pattern; pattern++) {
        if (g_str_has_prefix(*pattern, "*.")) {
            gtk_file_filter_add_suffix(filter, *pattern + 2); /* in either case */
        } else {
            gtk_file_filter_add_pattern(filter, *pattern);
        }
    }
    gtk_file_chooser_add_filter(chooser, filter);
}

void studio_ask_for_files(studio *s, const studio_question *question)
{
    GtkFileChooserNative *dialog =
        gtk_file_chooser_native_new(question->title, s->window, question->action, NULL, NULL);
    GtkFileChooser *chooser = GTK_FILE_CHOOSER(dialog);
    gtk_file_chooser_set_select_multiple(chooser, question->many);
    if (question->name) gtk_file_chooser_set_current_name(chooser, question->name);
    if (question->patterns) {
        add_filter(chooser, question->patterns, question->patterns);
        add_filter(chooser, "All files", "*");
    }
    g_object_set_data_full(G_OBJECT(dialog), "question", g_memdup2(question, sizeof *question),
                           g_free);
    g_signal_connect(dialog, "response", G_CALLBACK(take_answer), s);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}
