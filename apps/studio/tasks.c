/* Work that runs off the interface thread, each task on its own copy of the recipe. */
#include "studio.h"

#include "job/recipe_file.h"
#include "support/file.h"

struct studio_task {
    studio *s; /* not for the worker */
    studio_work kind;
    bool (*work)(studio_task *task);
    void (*finish)(studio *s, studio_task *task);
    const char *title;
    mari_recipe recipe;
    mari_observer observer;
    GPtrArray *warnings;
    bool done;
    mari_error error;

    atomic_bool cancelled;
    GMutex lock; /* for the next two */
    char stage[64];
    float fraction;

    /* What one kind or another takes and gives. */
    const char *scratch;
    GStrv paths;
    const char *recipe_path; /* the last recipe among them */
    mari_file_role role;
    mari_preview_files *files;
    int clip;
    bool crowd;
    mari_output output;
    mari_preview *preview;
};

static void keep_warning(void *context, const char *message)
{
    studio_task *task = context;
    g_ptr_array_add(task->warnings, g_utf8_make_valid(message, -1));
}

static bool keep_progress(void *context, const char *stage, float done)
{
    studio_task *task = context;
    g_mutex_lock(&task->lock);
    g_strlcpy(task->stage, stage, sizeof task->stage);
    task->fraction = done;
    g_mutex_unlock(&task->lock);
    return !task->cancelled;
}

char *studio_task_progress(double *fraction, studio_task *task)
{
    g_mutex_lock(&task->lock);
    *fraction = task->fraction;
    char *text = g_strconcat(task->title, *task->stage ? ": " : "", task->stage, NULL);
    g_mutex_unlock(&task->lock);
    return text;
}

static studio_task *new_task(studio *s, studio_work kind, const char *title,
                             const mari_recipe *recipe)
{
    studio_task *task = g_new(studio_task, 1);
    *task = (studio_task){.s = s,
                          .kind = kind,
                          .title = title,
                          .observer = {keep_warning, keep_progress, task},
                          .warnings = g_ptr_array_new_with_free_func(g_free),
                          .scratch = s->scratch};
    g_mutex_init(&task->lock);
    if (!mari_recipe_copy(&task->recipe, recipe, NULL)) g_error("out of memory");
    return task;
}

static gboolean end_task(gpointer data)
{
    studio_task *task = data;
    studio *s = task->s;
    s->running_count--;
    if (s->tasks[task->kind] == task && s->watchers) {
        s->tasks[task->kind] = NULL;
        if (task->done) {
            GPtrArray *earlier = s->warnings[task->kind];
            s->warnings[task->kind] = task->warnings;
            task->warnings = earlier;
        }
        task->finish(s, task);
        studio_notify(s, STUDIO_WORK);
    }
    mari_preview_release(task->preview);
    mari_preview_files_release(task->files);
    mari_recipe_release(&task->recipe);
    g_ptr_array_unref(task->warnings);
    g_strfreev(task->paths);
    g_mutex_clear(&task->lock);
    g_free(task);
    return G_SOURCE_REMOVE;
}

static gpointer run_task(gpointer data)
{
    studio_task *task = data;
    task->done = task->work(task);
    g_idle_add_full(G_PRIORITY_DEFAULT, end_task, task, NULL);
    return NULL;
}

static void start_task(studio_task *task, bool (*work)(studio_task *),
                       void (*finish)(studio *, studio_task *))
{
    studio *s = task->s;
    task->work = work;
    task->finish = finish;
    studio_cancel(s, task->kind);
    s->tasks[task->kind] = task;
    s->running_count++;
    g_thread_unref(g_thread_new("task", run_task, task));
    studio_notify(s, STUDIO_WORK);
}

void studio_cancel(studio *s, studio_work work)
{
    if (s->tasks[work]) s->tasks[work]->cancelled = true;
}

static void tell_failure(studio *s, const studio_task *task, const char *if_cancelled)
{
    bool cancelled = task->error.code == MARI_ERROR_CANCELLED;
    studio_tell(s, !cancelled, cancelled ? if_cancelled : task->error.message);
}

/* ---- Opening ---- */

static bool open_files(studio_task *task)
{
    int count = task->paths ? (int)g_strv_length(task->paths) : 0;
    if (!mari_recipe_open(&task->recipe, (const char *const *)task->paths, count, task->role,
                          task->scratch, &task->observer, &task->error))
        return false;
    for (int i = 0; task->role == MARI_ROLE_ANY && i < count; i++) {
        if (mari_recipe_recognise(NULL, task->paths[i])) task->recipe_path = task->paths[i];
    }
    task->files = mari_preview_files_load(&task->recipe, &task->observer, &task->error);
    if (!task->files) return false;
    mari_recipe_prune(&task->recipe, task->files, &task->observer);
    return mari_progress(&task->observer, "", 1.0f, &task->error);
}

/* The first clip of the last motion that was opened; else the one that was selected, or any. */
static int clip_to_select(const studio *s, const studio_task *task)
{
    const mari_preview_files *files = task->files;
    for (int p = task->paths ? (int)g_strv_length(task->paths) - 1 : -1; p >= 0; p--) {
        for (int i = 0; i < files->clip_count; i++) {
            if (mari_path_is_inside(files->clips[i].path, task->paths[p])) return i;
        }
    }
    const mari_preview_clip *clip = studio_clip(s);
    int same = clip ? mari_preview_find_clip(files, clip->name, clip->path) : MARI_NONE;
    return same != MARI_NONE || files->clip_count == 0 ? same : 0;
}

static bool has_same_inputs(const mari_recipe *a, const mari_recipe *b)
{
    bool same = a->input_count == b->input_count;
    for (int i = 0; same && i < a->input_count; i++) same = g_str_equal(a->inputs[i], b->inputs[i]);
    return same;
}

/* Saving goes to the recipe that was opened last, never to one that it replaced. */
static void note_opened_paths(studio *s, const studio_task *task)
{
    s->is_saved &= !s->recipe_path;
    if (!task->recipe_path) return;
    g_free(s->recipe_path);
    s->recipe_path = g_strdup(task->recipe_path);
    s->is_saved = g_strv_length(task->paths) == 1;
}

static void finish_opening(studio *s, studio_task *task)
{
    if (!task->done) {
        tell_failure(s, task, "Cancelled: nothing was opened.");
        if (!s->files && task->paths) studio_open(s, &s->recipe, NULL, MARI_ROLE_ANY);
        return;
    }
    if (task->paths || !has_same_inputs(&s->recipe, &task->recipe)) {
        studio_forget_edits(s);
        note_opened_paths(s, task);
        s->viewing.time = 0.0f;
        s->viewing.laps = 0;
        s->viewing.weight_joint = MARI_NONE;
    }
    if (task->paths) studio_tell(s, false, NULL);
    if (s->files && !g_str_equal(s->recipe.inputs[0], task->recipe.inputs[0]))
        s->viewing.orbit = (mari_orbit){0};
    s->clip = clip_to_select(s, task);
    mari_recipe earlier = s->recipe;
    s->recipe = task->recipe;
    task->recipe = earlier;
    mari_preview_files *files = s->files;
    s->files = task->files;
    task->files = files;
    studio_log(s, "opened %s, clips: %d", mari_path_name(s->recipe.inputs[0]),
               s->files->clip_count);
    studio_update_preview(s);
    studio_notify(s, STUDIO_FILES | STUDIO_RECIPE);
}

void studio_open(studio *s, const mari_recipe *recipe, const char *const *paths,
                 mari_file_role role)
{
    studio_task *task = new_task(s, STUDIO_OPENING, "Opening", recipe);
    task->paths = paths && *paths ? g_strdupv((GStrv)paths) : NULL;
    task->role = role;
    start_task(task, open_files, finish_opening);
}

/* ---- Previews ---- */

/* What fails leaves the avatar at rest, so that no stale result passes for the new one. */
static bool make_preview(studio_task *task)
{
    task->preview = task->crowd ? mari_preview_of_crowd(task->files, &task->recipe, &task->observer,
                                                        &task->error)
                                : mari_preview_of_clip(task->files, &task->recipe, task->clip,
                                                       &task->observer, &task->error);
    if (task->preview) return true;
    task->preview = mari_preview_of_clip(task->files, &task->recipe, MARI_NONE, NULL, NULL);
    return false;
}

static void show_preview(studio *s, mari_preview *preview)
{
    if (!s->preview || !preview->take != !s->preview->take) {
        s->viewing.orbit = (mari_orbit){0};
        s->viewing.time = 0.0f;
    }
    if (preview->take && preview->take->frame_count > 1)
        s->viewing.time = mari_min(s->viewing.time, mari_take_duration(preview->take));
    mari_preview_release(s->preview);
    s->preview = mari_preview_hold(preview);
    studio_notify(s, STUDIO_PREVIEW | STUDIO_VIEW);
}

/* The library's advice is for the command line. */
static void advise_on_bone_map(mari_error *error, const studio_task *task)
{
    if (error->code != MARI_ERROR_NOT_HUMANOID || task->crowd || task->clip == MARI_NONE) return;
    const mari_preview_clip *clip = &task->files->clips[task->clip];
    mari_humanoid map = mari_recipe_get_bone_map(&task->recipe, clip);
    if (mari_humanoid_is_complete(&map)) return;
    mari_error_set(error, error->code,
                   "%s: some bones that a humanoid needs have no joint. Choose them on the Rig "
                   "page, where they are in red.",
                   mari_path_name(clip->path));
}

static void finish_preview(studio *s, studio_task *task)
{
    if (s->preview_is_stale) {
        studio_update_preview(s);
        return;
    }
    if (task->preview) show_preview(s, task->preview);
    if (!task->done) {
        advise_on_bone_map(&task->error, task);
        tell_failure(s, task, "Cancelled. Change a setting or press F5 to try again.");
        s->message_is_of_preview = true;
        return;
    }
    if (s->message_is_of_preview) studio_tell(s, false, NULL);
    studio_log(s, "showing %s",
               task->preview && !task->crowd ? task->preview->take->name : "the crowd");
}

void studio_update_preview(studio *s)
{
    s->preview_is_stale = s->tasks[STUDIO_PREVIEWING] != NULL;
    studio_cancel(s, STUDIO_PREVIEWING);
    if (s->preview_is_stale || !s->files) return;
    studio_task *task =
        new_task(s, STUDIO_PREVIEWING, s->shows_crowd ? "Baking" : "Fitting", &s->recipe);
    task->files = mari_preview_files_hold(s->files);
    task->clip = s->clip;
    task->crowd = s->shows_crowd;
    start_task(task, make_preview, finish_preview);
}

/* ---- Exporting ---- */

static bool export_recipe(studio_task *task)
{
    return mari_recipe_export(task->paths[0], task->output, &task->recipe, &task->observer,
                              &task->error);
}

static void finish_export(studio *s, studio_task *task)
{
    if (!task->done) {
        tell_failure(s, task, "Cancelled: nothing was written.");
        return;
    }
    bool warned = s->warnings[STUDIO_EXPORTING]->len > 0;
    g_autofree char *text =
        g_strdup_printf("Exported %s%s", task->paths[0], warned ? " (see the notes)" : "");
    studio_tell(s, false, text);
}

void studio_export(studio *s, const char *path, mari_output output)
{
    if (s->tasks[STUDIO_EXPORTING]) {
        studio_tell(s, true, "An export is under way. Wait for it, or cancel it.");
        return;
    }
    studio_task *task = new_task(s, STUDIO_EXPORTING, "Exporting", &s->recipe);
    task->paths = g_strdupv((char *[]){(char *)path, NULL});
    task->output = output;
    start_task(task, export_recipe, finish_export);
}
