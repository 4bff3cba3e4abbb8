/* Keeping the preview true to the recipe. Those that have been made are kept for a while, so that
 * going back to a clip, undoing and exporting need not fit it again. */
#include "studio/queue.h"

#include "anim/humanoid.h"
#include "base/buffer.h"
#include "job/composing.h"
#include "support/file.h"
#include <stdlib.h>
#include <string.h>

static const size_t most_kept_bytes = (size_t)128 << 20;

/* The list holds previews of the studio's present files, the latest first. */
typedef struct mari_kept_preview {
    struct mari_kept_preview *next;
    mari_preview *preview;
    mari_buffer notes;
    char key[];
} kept_preview;

/* All that a take of the present files depends on, as text; NULL when the arena refuses. */
static const char *key_of(mari_arena *arena, const mari_recipe *recipe,
                          const mari_preview_files *files, int clip, mari_output output)
{
    const char *name = files->clips[clip].name;
    const char *source = mari_recipe_get(recipe, "source", name);
    bool uses_others = mari_recipe_composes(recipe, name);
    mari_buffer text = {0};
    mari_buffer_format(&text, "%d %d", clip, output == MARI_OUTPUT_FILE);
    for (int i = 0; i < recipe->entry_count; i++) {
        const mari_recipe_entry *entry = &recipe->entries[i];
        if (mari_clip_table_with(entry->option->name) &&
            (uses_others || !entry->clip || strcmp(entry->clip, name) == 0 ||
             (source && strcmp(entry->clip, source) == 0)))
            mari_recipe_describe_entry(&text, entry);
    }
    const char *key = text.out_of_memory ? NULL : mari_arena_string(arena, (char *)text.data);
    if (!key) arena->failure = MARI_ERROR_MEMORY;
    mari_buffer_release(&text);
    return key;
}

static void forget_from(kept_preview **link)
{
    for (kept_preview *kept; (kept = *link);) {
        *link = kept->next;
        mari_preview_release(kept->preview);
        mari_buffer_release(&kept->notes);
        free(kept);
    }
}

void mari_previews_forget(mari_studio *studio)
{
    forget_from(&studio->kept);
}

static void keep(mari_studio *studio, const mari_queued_task *queued)
{
    const mari_task *task = &queued->task;
    size_t key_size = strlen(queued->key) + 1;
    kept_preview *kept = task->files == studio->files ? malloc(sizeof *kept + key_size) : NULL;
    if (!kept) return;
    *kept = (kept_preview){studio->kept, .preview = mari_preview_hold(task->preview)};
    memcpy(kept->key, queued->key, key_size);
    mari_buffer_append(&kept->notes, task->notes.data, task->notes.size);
    studio->kept = kept;
    size_t bytes = mari_preview_bytes(kept->preview);
    while (kept->next && (bytes += mari_preview_bytes(kept->next->preview)) <= most_kept_bytes)
        kept = kept->next;
    forget_from(&kept->next);
}

static const kept_preview *find_kept(const mari_studio *studio, const char *key, bool to_show)
{
    const kept_preview *kept = key ? studio->kept : NULL;
    while (kept &&
           (strcmp(kept->key, key) != 0 || (to_show && kept->preview->kind == MARI_PREVIEW_TAKE)))
        kept = kept->next;
    return kept;
}

/* ---- Takes for other work ---- */

static void give(mari_queued_task *to, int place, mari_preview *preview, const mari_buffer *notes)
{
    to->task.fitted.previews[place] = mari_preview_hold(preview);
    mari_buffer_append(&to->earlier_notes, notes->data, notes->size);
}

static void finish_take(mari_studio *studio, mari_queued_task *queued)
{
    mari_queued_task *parent = queued->parent;
    if (!queued->task.done) {
        parent->task.error = queued->task.error;
        mari_studio_finish_task(studio, &parent->task);
        return;
    }
    keep(studio, queued);
    give(parent, queued->place, queued->task.preview, &queued->task.notes);
    parent->awaited--;
}

static void gather_one(mari_studio *studio, mari_queued_task *parent, int clip, mari_output output)
{
    mari_task *task = &parent->task;
    int place = task->fitted.count++;
    const char *key = key_of(&task->arena, &task->recipe, task->files, clip, output);
    const kept_preview *kept = find_kept(studio, key, false);
    if (kept) {
        give(parent, place, kept->preview, &kept->notes);
        return;
    }
    mari_queued_task *child = mari_queue_add(studio, parent->work, MARI_TASK_TAKE, finish_take);
    if (!child) {
        task->arena.failure = MARI_ERROR_MEMORY;
        return;
    }
    mari_recipe_release(&child->task.recipe); /* the parent's may have options of its own */
    mari_recipe_copy(&child->task.recipe, &task->recipe, &child->task.error);
    child->task.order.clip = clip;
    child->task.order.output = output;
    child->key = key;
    child->parent = parent;
    child->place = place;
    parent->awaited++;
}

/* A model's own clips are only sampled, which is not worth a task. */
void mari_previews_gather(mari_studio *studio, mari_queued_task *queued, int clip,
                          mari_output output)
{
    mari_task *task = &queued->task;
    const mari_preview_files *files = task->files;
    if (files->own_clips) return;
    bool *chosen = MARI_NEW(&task->arena, bool, files->clip_count);
    task->fitted.previews = MARI_NEW(&task->arena, mari_preview *, files->clip_count);
    if (!chosen || !task->fitted.previews) return;
    if (clip == MARI_NONE) mari_recipe_get_chosen(chosen, &task->recipe, files);
    for (int i = 0; i < files->clip_count; i++) {
        if (chosen[i] || i == clip) gather_one(studio, queued, i, output);
    }
}

/* ---- The preview ---- */

static void show(mari_studio *studio, mari_preview *preview)
{
    mari_viewing *viewing = &studio->viewing;
    if (!studio->preview || !preview->take != !studio->preview->take) {
        viewing->orbit = (mari_orbit){0};
        viewing->time = 0.0f;
    }
    if (preview->take && preview->take->frame_count > 1)
        viewing->time = mari_min(viewing->time, mari_take_duration(preview->take));
    mari_preview_hold(preview);
    mari_preview_release(studio->preview);
    studio->preview = preview;
    mari_editor_follow_preview(studio);
    mari_rigger_follow_preview(studio);
    mari_studio_notify(studio, MARI_CHANGED_PREVIEW | MARI_CHANGED_VIEW);
}

static void show_finished(mari_studio *studio, mari_preview *preview)
{
    show(studio, preview);
    if (studio->message.topic == MARI_TOPIC_PREVIEW)
        mari_studio_tell(studio, MARI_TOPIC_PREVIEW, MARI_OK, NULL);
    mari_studio_log(studio, "showing %s", preview->take ? preview->take->name : "the crowd");
}

/* The library's advice is for the command line. */
static void advise_on_bone_map(mari_task *task)
{
    if (task->error.code != MARI_ERROR_NOT_HUMANOID || task->order.clip == MARI_NONE) return;
    const mari_preview_clip *clip = &task->files->clips[task->order.clip];
    mari_humanoid map = mari_recipe_get_bone_map(&task->recipe, clip);
    if (mari_humanoid_is_complete(&map)) return;
    mari_error_set(&task->error, MARI_ERROR_NOT_HUMANOID,
                   "%s: some required humanoid bones have no joint. Choose their joints on the Rig "
                   "page, where they are shown in red.",
                   mari_path_name(clip->path));
}

/* What fails leaves the avatar at rest, so that no stale result passes for the new one. */
static void finish_preview(mari_studio *studio, mari_queued_task *queued)
{
    mari_task *task = &queued->task;
    mari_queue_drop(studio, MARI_TOPIC_PREVIEW); /* its draft */
    if (task->done) {
        if (queued->key) keep(studio, queued);
        show_finished(studio, task->preview);
        return;
    }
    task->preview = mari_preview_of_clip(task->files, &task->recipe, MARI_NONE, NULL, NULL);
    if (task->preview) show(studio, task->preview);
    advise_on_bone_map(task);
    mari_queue_tell_failure(studio, queued, "Cancelled. Change a setting to try again.");
}

static void finish_draft(mari_studio *studio, mari_queued_task *queued)
{
    if (queued->task.done) show(studio, queued->task.preview);
}

/* While a setting changes, the last result of the same clip is a better likeness than a draft. */
static bool needs_draft(const mari_studio *studio)
{
    const mari_preview *shown = studio->preview;
    return mari_studio_mapped_clip(studio) &&
           (!shown || shown->files != studio->files || shown->clip != studio->clip);
}

static void make_clip(mari_studio *studio, const char *key)
{
    mari_queued_task *draft = needs_draft(studio) ? mari_queue_add(studio, MARI_TOPIC_PREVIEW,
                                                                   MARI_TASK_DRAFT, finish_draft)
                                                  : NULL;
    if (draft) draft->task.order.clip = studio->clip;
    mari_queued_task *queued =
        mari_queue_add(studio, MARI_TOPIC_PREVIEW, MARI_TASK_CLIP, finish_preview);
    if (queued) {
        queued->task.order.clip = studio->clip;
        queued->key = key ? mari_arena_string(&queued->task.arena, key) : NULL;
    }
    mari_queue_submit(studio, queued);
}

static void update_clip(mari_studio *studio, const char *key)
{
    const mari_queued_task *running = mari_queue_find(studio, MARI_TOPIC_PREVIEW);
    if (key && running && running->key && !running->task.cancelled &&
        strcmp(running->key, key) == 0)
        return;
    mari_queue_drop(studio, MARI_TOPIC_PREVIEW);
    const kept_preview *kept = find_kept(studio, key, true);
    if (!kept) {
        make_clip(studio, key);
        return;
    }
    mari_buffer *notes = &studio->notes[MARI_TOPIC_PREVIEW];
    mari_buffer_release(notes);
    mari_buffer_append(notes, kept->notes.data, kept->notes.size);
    show_finished(studio, kept->preview);
    mari_studio_notify(studio, MARI_CHANGED_WORK);
}

void mari_studio_update_preview(mari_studio *studio)
{
    if (!studio->files || !mari_preview_files_suit(studio->files, &studio->recipe)) return;
    if (studio->shows_crowd) {
        mari_queue_drop(studio, MARI_TOPIC_PREVIEW);
        mari_queued_task *queued =
            mari_queue_add(studio, MARI_TOPIC_PREVIEW, MARI_TASK_CROWD, finish_preview);
        if (queued) mari_previews_gather(studio, queued, MARI_NONE, MARI_OUTPUT_BAKE);
        mari_queue_submit(studio, queued);
        return;
    }
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    update_clip(studio, studio->clip == MARI_NONE ? NULL
                                                  : key_of(&arena, &studio->recipe, studio->files,
                                                           studio->clip, MARI_OUTPUT_FILE));
    mari_arena_release(&arena);
}
