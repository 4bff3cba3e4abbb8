/* The studio model in a window: its folder, its log, and who is told of its changes. */
#include "studio.h"

#include "support/clock.h"
#include "support/file.h"

typedef struct watcher {
    mari_studio_change changes;
    studio_update *update;
    void *part;
} watcher;

static void follow_model(void *s, mari_studio_change changes)
{
    if (changes & MARI_CHANGED_WORK) studio_start_tasks(s);
    studio_notify(s, changes);
}

static void print_line(void *unused, const char *line)
{
    (void)unused;
    puts(line);
    fflush(stdout);
}

static void add_import_steps(void *context, int ticket, const mari_error *error)
{
    studio *s = context;
    if (error || ticket != s->import_ticket || !s->import_steps) return;
    g_autoptr(GString) text = g_string_new((const char *)s->model.message.text.data);
    for (int i = 0; s->import_steps[i]; i++)
        g_string_append_printf(text, "\n%d. %s", i + 1, s->import_steps[i]);
    mari_studio_tell(&s->model, MARI_TOPIC_EXPORT, MARI_OK, text->str);
}

bool studio_begin(studio *s, bool logs, mari_error *error)
{
    g_autoptr(GError) failure = NULL;
    char *scratch = g_dir_make_tmp("marionette-XXXXXX", &failure);
    if (!scratch) return mari_fail(error, MARI_ERROR_IO, "%s; check TMPDIR", failure->message);
    *s = (studio){.scratch = scratch,
                  .watchers = g_array_new(FALSE, FALSE, sizeof(watcher)),
                  .running = g_ptr_array_new()};
    mari_studio_begin(&s->model, &(mari_studio_host){.places = {.scratch = scratch},
                                                     .clock = mari_clock_seconds,
                                                     .context = s,
                                                     .changed = follow_model,
                                                     .print = logs ? print_line : NULL,
                                                     .ended = add_import_steps});
    return true;
}

void studio_end(studio *s)
{
    GArray *watchers = g_steal_pointer(&s->watchers);
    s->notifying = true;
    studio_stop_tasks(s);
    gtk_window_destroy(s->window);

    for (guint i = 0; i < watchers->len; i++) g_free(g_array_index(watchers, watcher, i).part);
    g_array_unref(watchers);
    g_ptr_array_unref(s->running);
    mari_studio_release(&s->model);
    mari_folder_remove(s->scratch);
    g_free(s->scratch);
}

void studio_watch(studio *s, mari_studio_change changes, studio_update *update, void *part)
{
    watcher added = {changes, update, part};
    g_array_append_val(s->watchers, added);
}

void studio_notify(studio *s, mari_studio_change changes)
{
    bool was_notifying = s->notifying;
    s->notifying = true;
    for (guint i = 0; s->watchers && i < s->watchers->len; i++) {
        watcher w = g_array_index(s->watchers, watcher, i);
        if (w.changes & changes) w.update(s, w.part, changes);
    }
    s->notifying = was_notifying;
}

void studio_complain(studio *s, const char *text)
{
    mari_studio_tell(&s->model, MARI_TOPIC_EDIT, MARI_ERROR_IO, text);
}

void studio_open(studio *s, const char *const *paths, mari_file_role role)
{
    mari_studio_open(&s->model, paths, paths ? (int)g_strv_length((GStrv)paths) : 0, role);
}
