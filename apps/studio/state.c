/* The studio's state, and every change to it but those that need a task. */
#include "studio.h"

#include "base/text.h"
#include "job/recipe_file.h"
#include "support/file.h"

typedef struct watcher {
    studio_change changes;
    studio_update *update;
    void *part;
} watcher;

bool studio_begin(studio *s, mari_error *error)
{
    g_autoptr(GError) failure = NULL;
    char *scratch = g_dir_make_tmp("marionette-XXXXXX", &failure);
    if (!scratch) return mari_fail(error, MARI_ERROR_IO, "%s; check TMPDIR", failure->message);
    *s = (studio){.scratch = scratch,
                  .recipe = mari_recipe_begin(mari_recipe_tables),
                  .is_saved = true,
                  .clip = MARI_NONE,
                  .viewing = mari_viewing_defaults(),
                  .playing = true,
                  .repeats = true,
                  .speed = 1.0f,
                  .watchers = g_array_new(FALSE, FALSE, sizeof(watcher))};
    for (int work = 0; work < STUDIO_WORK_COUNT; work++)
        s->warnings[work] = g_ptr_array_new_with_free_func(g_free);
    return true;
}

static void free_recipe(gpointer recipe)
{
    if (recipe) mari_recipe_release(recipe);
    g_free(recipe);
}

void studio_end(studio *s)
{
    GArray *watchers = g_steal_pointer(&s->watchers);
    s->notifying = true;
    for (studio_work work = 0; work < STUDIO_WORK_COUNT; work++) studio_cancel(s, work);
    while (s->running_count > 0) g_main_context_iteration(NULL, TRUE);
    gtk_window_destroy(s->window);

    for (guint i = 0; i < watchers->len; i++) g_free(g_array_index(watchers, watcher, i).part);
    g_array_unref(watchers);
    for (int work = 0; work < STUDIO_WORK_COUNT; work++) g_ptr_array_unref(s->warnings[work]);
    g_queue_clear_full(&s->undo, free_recipe);
    g_queue_clear_full(&s->redo, free_recipe);
    mari_preview_release(s->preview);
    mari_preview_files_release(s->files);
    mari_recipe_release(&s->recipe);
    mari_folder_remove(s->scratch);
    g_free(s->scratch);
    g_free(s->recipe_path);
    g_free(s->last_edit);
    g_free(s->message);
}

void studio_watch(studio *s, studio_change changes, studio_update *update, void *part)
{
    watcher added = {changes, update, part};
    g_array_append_val(s->watchers, added);
}

void studio_notify(studio *s, studio_change changes)
{
    bool was_notifying = s->notifying;
    s->notifying = true;
    for (guint i = 0; s->watchers && i < s->watchers->len; i++) {
        watcher w = g_array_index(s->watchers, watcher, i);
        if (w.changes & changes) w.update(s, w.part, changes);
    }
    s->notifying = was_notifying;
}

void studio_log(const studio *s, const char *format, ...)
{
    if (!s->logs) return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    mari_text_make_printable(line);
    puts(line);
    fflush(stdout);
}

void studio_tell(studio *s, bool is_error, const char *text)
{
    g_free(s->message);
    s->message = NULL;
    if (text) { /* where the sample's files lie is of no interest */
        g_autofree char *folder = g_strconcat(s->scratch, "/", NULL);
        g_autoptr(GString) plain = g_string_new(text);
        g_string_replace(plain, folder, "", 0);
        s->message = g_utf8_make_valid(plain->str, -1);
    }
    s->message_is_error = is_error;
    s->message_is_of_preview = false;
    if (text) studio_log(s, "%s%s", is_error ? "error: " : "", s->message);
    studio_notify(s, STUDIO_MESSAGE);
}

const mari_preview_clip *studio_clip(const studio *s)
{
    return s->clip == MARI_NONE ? NULL : &s->files->clips[s->clip];
}

const char *studio_scope(const studio *s)
{
    return s->for_one_clip && s->clip != MARI_NONE ? studio_clip(s)->name : NULL;
}

/* ---- Edits ---- */

/* The recipe as it is goes on `to`; a compact copy of it stays. */
static void remember(studio *s, GQueue *to)
{
    mari_recipe *kept = g_new(mari_recipe, 1);
    *kept = s->recipe;
    if (!mari_recipe_copy(&s->recipe, kept, NULL)) g_error("out of memory");
    g_queue_push_head(to, kept);
}

static void recall(studio *s, GQueue *from)
{
    mari_recipe *kept = g_queue_pop_head(from);
    mari_recipe_release(&s->recipe);
    s->recipe = *kept;
    g_free(kept);
}

static void follow_recipe(studio *s)
{
    s->is_saved = false;
    if (mari_preview_files_suit(s->files, &s->recipe)) {
        studio_update_preview(s);
    } else {
        studio_open(s, &s->recipe, NULL, MARI_ROLE_ANY);
    }
    studio_notify(s, STUDIO_RECIPE);
}

void studio_begin_edit(studio *s)
{
    remember(s, &s->undo);
}

void studio_end_edit(studio *s, const char *subject, const mari_error *failure)
{
    enum { most_steps = 200, one_gesture_microseconds = 700000 };
    if (failure) {
        recall(s, &s->undo);
        studio_tell(s, true, failure->message);
        studio_notify(s, STUDIO_RECIPE);
        return;
    }
    gint64 now = g_get_monotonic_time();
    if (g_strcmp0(subject, s->last_edit) == 0 && now - s->last_edit_time < one_gesture_microseconds)
        free_recipe(g_queue_pop_head(&s->undo));
    if (s->undo.length > most_steps) free_recipe(g_queue_pop_tail(&s->undo));
    g_queue_clear_full(&s->redo, free_recipe);
    g_free(s->last_edit);
    s->last_edit = g_strdup(subject);
    s->last_edit_time = now;
    studio_log(s, "changed %s", subject);
    if (!s->message_is_of_preview) studio_tell(s, false, NULL);
    follow_recipe(s);
}

void studio_undo(studio *s, bool redo)
{
    GQueue *from = redo ? &s->redo : &s->undo;
    if (g_queue_is_empty(from) || s->tasks[STUDIO_OPENING]) return;
    remember(s, redo ? &s->undo : &s->redo);
    recall(s, from);
    s->last_edit_time = 0;
    studio_log(s, redo ? "redone" : "undone");
    follow_recipe(s);
}

void studio_forget_edits(studio *s)
{
    g_queue_clear_full(&s->undo, free_recipe);
    g_queue_clear_full(&s->redo, free_recipe);
    s->last_edit_time = 0;
}

/* ---- What is shown ---- */

void studio_select_clip(studio *s, int clip)
{
    if (clip == s->clip) return;
    s->clip = clip;
    if (!s->shows_crowd) {
        s->viewing.time = 0.0f;
        s->viewing.laps = 0;
        studio_update_preview(s);
    }
    studio_notify(s, STUDIO_RECIPE | STUDIO_VIEW);
}

void studio_show(studio *s, bool compare, bool crowd)
{
    s->viewing.compare = compare;
    if (crowd != s->shows_crowd) {
        s->shows_crowd = crowd;
        studio_update_preview(s);
    }
    studio_notify(s, STUDIO_VIEW);
}

const mari_take *studio_take(const studio *s)
{
    return s->preview ? s->preview->take : NULL;
}

void studio_seek(studio *s, float time)
{
    const mari_take *take = studio_take(s);
    if (!take) return;
    s->playing = false;
    s->viewing.time = mari_clamp(roundf(time * take->frame_rate) / take->frame_rate, 0.0f,
                                 mari_take_duration(take));
    studio_notify(s, STUDIO_VIEW);
}

void studio_step(studio *s, int frames)
{
    const mari_take *take = studio_take(s);
    if (take) studio_seek(s, s->viewing.time + (float)frames / take->frame_rate);
}

void studio_play(studio *s, bool playing)
{
    const mari_take *take = studio_take(s);
    if (!playing) studio_step(s, 0);
    if (playing && take && s->viewing.time >= mari_take_duration(take)) s->viewing.time = 0.0f;
    s->playing = playing;
    studio_notify(s, STUDIO_VIEW);
}

void studio_advance(studio *s, float seconds)
{
    /* Both start again long before a float grows coarse. */
    static const int most_laps = 200;
    static const float longest_crowd_seconds = 3600.0f;
    const mari_take *take = studio_take(s);
    float duration = take ? mari_take_duration(take) : longest_crowd_seconds;
    if (!s->preview || duration <= 0.0f) return;
    mari_viewing *viewing = &s->viewing;
    viewing->time += seconds * s->speed;
    if (viewing->time >= duration && take && !s->repeats) {
        studio_seek(s, duration);
        return;
    }
    viewing->laps = (viewing->laps + (int)(viewing->time / duration)) % most_laps;
    viewing->time = fmodf(viewing->time, duration);
    studio_notify(s, STUDIO_VIEW);
}
