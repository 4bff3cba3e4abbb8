/* Making an edit the studio's recipe, and undoing that. */
#include "studio/queue.h"

#include "base/buffer.h"
#include "job/recipe_file.h"
#include <stdio.h>
#include <string.h>

/* ---- History ---- */

static void clear(mari_studio_history *history)
{
    while (history->count) mari_recipe_release(&history->steps[--history->count].recipe);
}

static void push(mari_studio_history *history, struct mari_studio_step step)
{
    if (history->count == MARI_MOST_UNDO_STEPS) {
        mari_recipe_release(&history->steps[0].recipe);
        memmove(history->steps, history->steps + 1, (size_t)--history->count * sizeof step);
    }
    history->steps[history->count++] = step;
}

void mari_history_forget(mari_studio *studio)
{
    clear(&studio->undo);
    clear(&studio->redo);
    mari_studio_end_step(studio);
}

void mari_history_replace(mari_studio *studio, mari_recipe *recipe, bool opened_recipe)
{
    clear(&studio->redo);
    push(&studio->undo, (struct mari_studio_step){studio->recipe, opened_recipe});
    studio->recipe = *recipe;
    *recipe = mari_recipe_begin(recipe->tables);
    mari_studio_end_step(studio);
}

/* Saving must not put earlier work in the place of a recipe that was opened after it. */
static void travel(mari_studio *studio, mari_studio_history *from, mari_studio_history *to)
{
    struct mari_studio_step step = from->steps[--from->count];
    push(to, (struct mari_studio_step){studio->recipe, step.opened_recipe});
    studio->recipe = step.recipe;
    mari_rigger_drop(studio);
    if (step.opened_recipe) mari_buffer_release(&studio->recipe_path);
    mari_studio_end_step(studio);
}

static void follow_recipe(mari_studio *studio)
{
    studio->is_saved = false;
    studio->edit_count++;
    if (mari_preview_files_suit(studio->files, &studio->recipe)) {
        mari_studio_update_preview(studio);
    } else if (!mari_queue_find(studio, MARI_TOPIC_OPEN)) {
        mari_studio_open(studio, NULL, 0, MARI_ROLE_ANY);
    }
    mari_studio_notify(studio, MARI_CHANGED_RECIPE);
}

void mari_studio_undo(mari_studio *studio, bool redo)
{
    mari_studio_history *from = redo ? &studio->redo : &studio->undo;
    if (!from->count) return;
    travel(studio, from, redo ? &studio->undo : &studio->redo);
    mari_studio_log(studio, redo ? "redone" : "undone");
    follow_recipe(studio);
}

/* How many steps back lies a recipe that the files suit, or 0. */
static int steps_to_files(const mari_studio_history *history, const mari_preview_files *files)
{
    for (int i = history->count - 1; i >= 0; i--) {
        if (mari_preview_files_suit(files, &history->steps[i].recipe)) return history->count - i;
    }
    return 0;
}

/* When it was an undo that called for the files, the way back is by redo. */
void mari_history_back_to_files(mari_studio *studio)
{
    if (mari_preview_files_suit(studio->files, &studio->recipe)) return;
    int ahead = steps_to_files(&studio->redo, studio->files);
    int behind = steps_to_files(&studio->undo, studio->files);
    if (ahead && (!behind || ahead <= behind)) {
        while (ahead--) travel(studio, &studio->redo, &studio->undo);
    } else {
        while (behind--) travel(studio, &studio->undo, &studio->redo);
    }
    mari_studio_update_preview(studio);
    mari_studio_notify(studio, MARI_CHANGED_RECIPE);
}

/* ---- Any edit ---- */

mari_recipe *mari_studio_begin_edit(mari_studio *studio)
{
    if (!mari_recipe_copy(&studio->edited, &studio->recipe, NULL))
        studio->edited.arena.failure = MARI_ERROR_MEMORY;
    return &studio->edited;
}

static void keep_edit(mari_studio *studio, const char *subject)
{
    static const double one_gesture_seconds = 0.7;
    double now = studio->host.clock();
    bool goes_on = *studio->last_subject && now - studio->last_edit_time < one_gesture_seconds &&
                   strcmp(subject, studio->last_subject) == 0;
    if (goes_on) {
        mari_recipe between = studio->recipe;
        studio->recipe = studio->edited;
        studio->edited = between;
    } else {
        mari_history_replace(studio, &studio->edited, false);
    }
    snprintf(studio->last_subject, sizeof studio->last_subject, "%s", subject);
    studio->last_edit_time = now;
    mari_studio_log(studio, "changed %s", subject);
    if (studio->message.topic < MARI_TOPIC_STORAGE && studio->message.topic != MARI_TOPIC_PREVIEW)
        mari_studio_tell(studio, MARI_TOPIC_EDIT, MARI_OK, NULL);
    follow_recipe(studio);
}

bool mari_studio_end_edit(mari_studio *studio, const char *subject, const mari_error *failure)
{
    mari_error no_memory;
    if (!failure && !mari_arena_check(&studio->edited.arena, &no_memory)) failure = &no_memory;
    if (failure) {
        mari_studio_tell(studio, MARI_TOPIC_EDIT, failure->code, failure->message);
        mari_studio_notify(studio, MARI_CHANGED_RECIPE); /* so that its control goes back */
    } else if (studio->files && !mari_recipe_same(&studio->edited, &studio->recipe)) {
        keep_edit(studio, subject);
    }
    mari_recipe_release(&studio->edited);
    return !failure && studio->files;
}
