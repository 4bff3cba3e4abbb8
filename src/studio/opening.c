/* Opening files, and what then changes in the studio. */
#include "studio/queue.h"

#include "base/buffer.h"
#include "support/file.h"
#include "support/storage.h"
#include <string.h>

/* It takes the recipe as it is when its turn comes. A file on a disk may have changed since it was
 * baked, but one in another storage has not. */
static void prepare(mari_studio *studio, mari_queued_task *queued)
{
    mari_task *task = &queued->task;
    queued->edit_count = studio->edit_count;
    mari_recipe_release(&task->recipe);
    if (!queued->afresh) mari_recipe_copy(&task->recipe, &studio->recipe, &task->error);
    if (studio->files && !mari_storage_is_files(studio->host.storage))
        task->shown_look = mari_arena_string(&task->arena, studio->files->look);
}

/* The first clip of the last motion that was opened; else the one that was selected, or any. */
static int clip_to_select(const mari_studio *studio, const mari_task *task)
{
    const mari_preview_files *files = task->opened;
    for (int p = task->path_count - 1; p >= 0; p--) {
        for (int i = 0; i < files->clip_count; i++) {
            if (mari_storage_is_inside(studio->host.storage, files->clips[i].path, task->paths[p]))
                return i;
        }
    }
    const mari_preview_clip *clip = mari_studio_clip(studio);
    int same = clip ? mari_preview_find_clip(files, clip->name, clip->path) : MARI_NONE;
    if (clip && same == MARI_NONE) same = mari_preview_find_clip(files, clip->name, NULL);
    const char *chosen = mari_recipe_get(&studio->recipe, "clip", NULL);
    if (chosen && task->order.role == MARI_ROLE_MOVE_SET)
        same = mari_preview_find_clip(files, chosen, NULL);
    return same != MARI_NONE || files->clip_count == 0 ? same : 0;
}

/* Saving goes to the recipe that was opened last, never to one that it replaced. */
static void take_recipe(mari_studio *studio, mari_queued_task *queued)
{
    mari_task *task = &queued->task;
    int among_paths = task->recipe_among_paths;
    if (studio->files && task->path_count) {
        mari_history_replace(studio, &task->opened_recipe, among_paths != MARI_NONE);
    } else {
        mari_recipe earlier = studio->recipe;
        studio->recipe = task->opened_recipe;
        task->opened_recipe = earlier;
    }
    if (task->path_count) studio->is_saved &= !studio->recipe_path.size;
    if (among_paths != MARI_NONE || queued->afresh) {
        mari_buffer_release(&studio->recipe_path);
        if (!queued->afresh) mari_buffer_text(&studio->recipe_path, task->paths[among_paths]);
        studio->is_saved = task->path_count <= 1 || task->places.inbox;
    }
    if (queued->afresh) mari_history_forget(studio);
}

/* A mesh that is rigged again may number its joints differently. */
static int same_joint(const mari_preview_files *files, const mari_preview_files *earlier, int joint)
{
    if (!earlier || joint < 0 || joint >= earlier->avatar->skeleton->joint_count ||
        strcmp(earlier->inputs.avatar_path, files->inputs.avatar_path) != 0)
        return MARI_NONE;
    const mari_skeleton *now = files->avatar->skeleton;
    const char *name = earlier->avatar->skeleton->names[joint];
    bool stays = joint < now->joint_count && strcmp(now->names[joint], name) == 0;
    return stays ? joint : mari_skeleton_find(now, name);
}

static void take_files(mari_studio *studio, mari_task *task)
{
    mari_preview_files *earlier = studio->files, *files = task->opened;
    mari_viewing *viewing = &studio->viewing;
    if (!files->bake) mari_preview_files_share_bake(files, earlier);
    if (earlier && strcmp(earlier->inputs.avatar_path, files->inputs.avatar_path) != 0) {
        viewing->orbit = (mari_orbit){0};
        mari_buffer_release(&studio->notes[MARI_TOPIC_EXPORT]); /* they were of the other avatar */
    }
    viewing->weight_joint = same_joint(files, earlier, viewing->weight_joint);
    if (task->path_count) viewing->time = 0.0f, viewing->laps = 0;
    studio->clip = clip_to_select(studio, task);
    studio->files = files;
    studio->files_serial++;
    task->opened = earlier;
    mari_queue_drop(studio, MARI_TOPIC_PREVIEW);
    mari_previews_forget(studio);
}

static void finish(mari_studio *studio, mari_queued_task *queued)
{
    mari_task *task = &queued->task;
    if (!task->done) {
        mari_queue_tell_failure(studio, queued, "Cancelled: nothing was opened.");
        if (mari_queue_find(studio, MARI_TOPIC_OPEN)) return;
        if (studio->files) mari_history_back_to_files(studio);
        if (!studio->files && task->path_count) mari_studio_open(studio, NULL, 0, MARI_ROLE_ANY);
        return;
    }
    if ((task->path_count || queued->afresh) && studio->message.topic < MARI_TOPIC_STORAGE)
        mari_studio_tell(studio, MARI_TOPIC_OPEN, MARI_OK, NULL);
    take_recipe(studio, queued);
    take_files(studio, task);
    mari_studio_log(studio, "opened %s, clips: %d", mari_path_name(studio->recipe.inputs[0]),
                    studio->files->clip_count);
    mari_studio_notify(studio, MARI_CHANGED_FILES | MARI_CHANGED_RECIPE | MARI_CHANGED_VIEW);
    mari_studio_update_preview(studio);
}

static mari_queued_task *add(mari_studio *studio)
{
    mari_queued_task *queued = mari_queue_add(studio, MARI_TOPIC_OPEN, MARI_TASK_OPEN, finish);
    if (queued) queued->prepare = prepare;
    return queued;
}

int mari_studio_open(mari_studio *studio, const char *const *paths, int count, mari_file_role role)
{
    mari_queued_task *queued = add(studio);
    if (queued) {
        queued->task.order.role = role;
        mari_queue_set_paths(&queued->task, paths, count);
    }
    return mari_queue_submit(studio, queued);
}

int mari_studio_start_afresh(mari_studio *studio)
{
    mari_studio_cancel(studio, MARI_TOPIC_EXPORT);
    mari_studio_cancel(studio, MARI_TOPIC_OPEN);
    mari_buffer_release(&studio->notes[MARI_TOPIC_EXPORT]);
    mari_queued_task *queued = add(studio);
    if (queued) queued->afresh = true;
    return mari_queue_submit(studio, queued);
}
