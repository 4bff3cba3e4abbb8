/* What a studio writes: exports, pictures and its recipe. */
#include "studio/queue.h"

#include "base/buffer.h"
#include "job/output.h"
#include "support/file.h"
#include "support/storage.h"
#include <stdio.h>

static void finish(mari_studio *studio, mari_queued_task *queued)
{
    const mari_task *task = &queued->task;
    if (!task->done) {
        mari_queue_tell_failure(studio, queued, "Cancelled: nothing was written.");
        return;
    }
    bool is_recipe = task->order.kind == MARI_TASK_RECIPE;
    if (is_recipe) {
        mari_buffer_release(&studio->recipe_path);
        mari_buffer_text(&studio->recipe_path, task->paths[0]);
        studio->is_saved = mari_recipe_same(&task->recipe, &studio->recipe);
        mari_studio_notify(studio, MARI_CHANGED_RECIPE);
    }
    char text[sizeof(mari_error)];
    snprintf(text, sizeof text, "%s %s%s", is_recipe ? "Saved" : "Exported", task->paths[0],
             studio->notes[MARI_TOPIC_EXPORT].size ? " (see the notes)" : "");
    mari_studio_tell(studio, MARI_TOPIC_EXPORT, MARI_OK, text);
}

/* The task has its error set when it cannot be done. A recipe is saved at once, even during an
 * export. */
static mari_queued_task *add(mari_studio *studio, mari_task_kind kind, const char *path,
                             const char *const *options)
{
    bool is_busy = kind != MARI_TASK_RECIPE && mari_studio_is_busy(studio, MARI_TOPIC_EXPORT);
    mari_queued_task *queued = mari_queue_add(studio, MARI_TOPIC_EXPORT, kind, finish);
    if (!queued) return NULL;
    mari_task *task = &queued->task;
    mari_queue_set_paths(task, &path, 1);
    mari_recipe *recipe = kind == MARI_TASK_PICTURE ? &task->picture_options : &task->recipe;
    for (; options && *options && task->error.code == MARI_OK; options += 2)
        mari_recipe_set(recipe, options[0], options[1], NULL, &task->error);
    if (is_busy) {
        mari_error_set(&task->error, MARI_ERROR_INVALID,
                       "An export is still running. Wait for it, or cancel it.");
    } else if (!task->files ||
               (kind != MARI_TASK_EXPORT && !mari_preview_files_suit(task->files, &task->recipe))) {
        mari_error_set(&task->error, MARI_ERROR_INVALID,
                       "The files are still opening. Try again when they are open.");
    }
    return queued;
}

mari_output mari_studio_output_of(const char *path)
{
    return mari_output_check(MARI_OUTPUT_PACKAGE, path, NULL) ? MARI_OUTPUT_PACKAGE
                                                              : MARI_OUTPUT_FILE;
}

/* Files on a disk may have changed since they were opened, so they are read again, as the command
 * would read them. */
int mari_studio_export(mari_studio *studio, const char *path, mari_output output,
                       const char *const *options)
{
    mari_queued_task *queued = add(studio, MARI_TASK_EXPORT, path, options);
    if (queued && queued->task.error.code == MARI_OK) {
        mari_task *task = &queued->task;
        task->order.output = output;
        if (mari_storage_is_files(studio->host.storage) ||
            !mari_preview_files_suit(task->files, &task->recipe)) {
            mari_preview_files_release(task->files);
            task->files = NULL;
        } else {
            mari_previews_gather(studio, queued, MARI_NONE, output);
        }
    }
    return mari_queue_submit(studio, queued);
}

int mari_studio_save_picture(mari_studio *studio, const char *path, const char *const *options)
{
    mari_queued_task *queued = add(studio, MARI_TASK_PICTURE, path, options);
    if (queued && queued->task.error.code == MARI_OK) {
        mari_task_order *order = &queued->task.order;
        bool crowd = studio->shows_crowd;
        order->clip = crowd ? MARI_NONE : studio->clip;
        order->crowd_count = crowd ? studio->viewing.crowd_count : 0;
        order->time = studio->viewing.time;
        order->orbit = studio->viewing.orbit;
        mari_previews_gather(studio, queued, order->clip,
                             crowd ? MARI_OUTPUT_BAKE : MARI_OUTPUT_FILE);
    }
    return mari_queue_submit(studio, queued);
}

int mari_studio_save_recipe(mari_studio *studio, const char *path, bool with_files)
{
    mari_queued_task *queued = add(studio, MARI_TASK_RECIPE, path, NULL);
    if (queued) queued->task.order.with_files = with_files;
    return mari_queue_submit(studio, queued);
}

char *mari_studio_proposed_name(mari_arena *arena, const mari_studio *studio, const char *ending)
{
    const char *stem = mari_path_stem(arena, studio->files ? studio->recipe.inputs[0] : "avatar");
    return stem ? mari_arena_format(arena, "%s%s", stem, ending) : NULL;
}
