#include "studio/task.h"

#include "base/buffer.h"
#include "job/recipe_file.h"
#include "studio/composing.h"
#include "studio/given.h"
#include "studio/snapshot.h"
#include <string.h>

void mari_task_begin(mari_task *task, const mari_storage *storage)
{
    static const mari_option_table *const picture_tables[] = {&mari_picture_table, NULL};
    task->arena = mari_arena_begin(NULL, SIZE_MAX);
    task->recipe = mari_recipe_begin(mari_recipe_tables);
    task->recipe.storage = storage;
    task->opened_recipe = task->picture_options = task->recipe;
    task->picture_options.tables = picture_tables;
    task->order.clip = task->recipe_among_paths = MARI_NONE;
}

void mari_task_clear_outcome(mari_task *task)
{
    mari_buffer_release(&task->notes);
    mari_preview_release(task->preview);
    mari_preview_files_release(task->opened);
    mari_recipe_release(&task->opened_recipe);
    task->preview = NULL;
    task->opened = NULL;
    task->recipe_among_paths = MARI_NONE;
    task->done = false;
}

void mari_task_release(mari_task *task)
{
    mari_task_clear_outcome(task);
    for (int i = 0; i < task->fitted.count; i++) mari_preview_release(task->fitted.previews[i]);
    mari_preview_files_release(task->files);
    mari_recipe_release(&task->recipe);
    mari_recipe_release(&task->picture_options);
    mari_arena_release(&task->arena);
}

static bool open_files(mari_task *task, const mari_observer *observer, mari_error *error)
{
    mari_recipe *recipe = &task->opened_recipe;
    mari_file_role role = task->order.role;
    if (!mari_recipe_copy(recipe, &task->recipe, error)) return false;
    bool opened =
        role == MARI_ROLE_MOVE_SET
            ? mari_recipe_open_move_set(recipe, task->places.scratch, observer, error)
        : task->places.inbox
            ? mari_given_open(&task->recipe_among_paths, recipe, task->paths, task->path_count,
                              role, task->places, observer, error)
            : mari_recipe_open(&task->recipe_among_paths, recipe, task->paths, task->path_count,
                               role, task->places.scratch, observer, error);
    if (opened) task->opened = mari_preview_files_load(recipe, task->shown_look, observer, error);
    return task->opened && mari_progress(observer, "", 1.0f, error);
}

static bool work(mari_task *task, const mari_observer *observer, mari_error *error)
{
    const mari_task_order *order = &task->order;
    const mari_recipe *recipe = &task->recipe;
    mari_preview_files *files = task->files;
    switch (order->kind) {
    case MARI_TASK_OPEN: return open_files(task, observer, error);
    case MARI_TASK_DRAFT:
        task->preview = mari_preview_of_draft(files, recipe, order->clip, error);
        break;
    case MARI_TASK_CLIP:
        task->preview = mari_preview_of_clip(files, recipe, order->clip, observer, error);
        break;
    case MARI_TASK_CROWD:
        task->preview = mari_preview_of_crowd(files, recipe, &task->fitted, observer, error);
        break;
    case MARI_TASK_TAKE:
        task->preview =
            mari_preview_of_take(files, recipe, order->clip, order->output, observer, error);
        break;
    case MARI_TASK_EXPORT:
        return mari_recipe_export(task->paths[0], order->output, recipe, files, &task->fitted,
                                  observer, error);
    case MARI_TASK_PICTURE: return mari_snapshot_save(task, observer, error);
    case MARI_TASK_RECIPE:
        return mari_given_save(task->paths[0], recipe, files, task->places, order->with_files,
                               error);
    }
    return task->preview != NULL;
}

typedef struct listener {
    mari_task *task;
    mari_task_progress *progress;
    void *context;
} listener;

static void keep_warning(void *context, const char *message)
{
    mari_buffer_append(&((listener *)context)->task->notes, message, strlen(message) + 1);
}

static bool pass_on_progress(void *context, const char *stage, float done)
{
    listener *l = context;
    if (l->progress) l->progress(l->context, stage, done);
    return !l->task->cancelled;
}

void mari_task_run(mari_task *task, mari_task_progress *progress, void *context)
{
    listener l = {task, progress, context};
    mari_observer observer = {keep_warning, pass_on_progress, &l};
    task->done =
        mari_progress(&observer, "", 0.0f, &task->error) && work(task, &observer, &task->error);
}
