/* Which task runs next, what waits for what, and what becomes of those that nobody wants. */
#include "studio/queue.h"

#include "base/buffer.h"
#include <stdio.h>
#include <stdlib.h>

mari_queued_task *mari_queue_add(mari_studio *studio, mari_topic work, mari_task_kind kind,
                                 mari_queue_step *finish)
{
    mari_queued_task *queued = calloc(1, sizeof *queued), **end = &studio->queue;
    if (!queued) {
        mari_studio_tell(studio, work, MARI_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    while (*end) end = &(*end)->next;
    *end = queued;
    queued->work = work;
    queued->finish = finish;
    queued->ticket = ++studio->last_ticket;

    mari_task *task = &queued->task;
    mari_task_begin(task, studio->host.storage);
    task->order.kind = kind;
    task->places = studio->host.places;
    if (kind == MARI_TASK_OPEN) return queued;
    task->files = mari_preview_files_hold(studio->files);
    queued->files_serial = studio->files_serial;
    mari_recipe_copy(&task->recipe, &studio->recipe, &task->error);
    return queued;
}

void mari_queue_set_paths(mari_task *task, const char *const *paths, int count)
{
    task->paths = MARI_NEW(&task->arena, const char *, count);
    task->path_count = task->paths ? count : 0;
    for (int i = 0; i < task->path_count; i++)
        task->paths[i] = mari_arena_string(&task->arena, paths[i]);
}

static bool has_sound_order(mari_task *task)
{
    return task->error.code == MARI_OK && mari_arena_check(&task->arena, &task->error);
}

int mari_queue_submit(mari_studio *studio, mari_queued_task *queued)
{
    if (!queued) {
        mari_error error = {MARI_ERROR_MEMORY, "out of memory"};
        int ticket = ++studio->last_ticket;
        if (studio->host.ended) studio->host.ended(studio->host.context, ticket, &error);
        return ticket;
    }
    int ticket = queued->ticket;
    if (has_sound_order(&queued->task)) {
        mari_studio_notify(studio, MARI_CHANGED_WORK);
    } else {
        mari_studio_finish_task(studio, &queued->task);
    }
    return ticket;
}

static void take_out(mari_studio *studio, const mari_queued_task *queued)
{
    mari_queued_task **link = &studio->queue;
    while (*link != queued) link = &(*link)->next;
    *link = queued->next;
}

static void destroy(mari_queued_task *queued)
{
    mari_task_release(&queued->task);
    mari_buffer_release(&queued->earlier_notes);
    free(queued);
}

void mari_queue_release(mari_studio *studio)
{
    for (mari_queued_task *queued; (queued = studio->queue);) {
        studio->queue = queued->next;
        destroy(queued);
    }
}

/* Those of that work, and with that parent unless it is NULL. One that is running stays in the
 * queue until the front end gives it back. */
static void drop(mari_studio *studio, mari_topic work, const mari_queued_task *parent)
{
    for (mari_queued_task *queued = studio->queue, *next; queued; queued = next) {
        next = queued->next;
        if (queued->work != work || (parent && queued->parent != parent)) continue;
        queued->stale = true;
        queued->task.cancelled = true;
        queued->parent = NULL;
        if (queued->started) continue;
        take_out(studio, queued);
        destroy(queued);
    }
}

void mari_queue_drop(mari_studio *studio, mari_topic work)
{
    drop(studio, work, NULL);
}

static bool is_main(const mari_queued_task *queued, mari_topic work)
{
    return queued->work == work && !queued->stale && !queued->parent &&
           queued->task.order.kind != MARI_TASK_DRAFT;
}

mari_queued_task *mari_queue_find(const mari_studio *studio, mari_topic work)
{
    mari_queued_task *queued = studio->queue;
    while (queued && !is_main(queued, work)) queued = queued->next;
    return queued;
}

/* Openings go in turn, since each builds on the last. A preview waits for a stale one to stop, so
 * that a dragged slider does not fill every thread. */
static bool can_start(const mari_studio *studio, const mari_queued_task *queued)
{
    if (queued->started || queued->awaited) return false;
    for (const mari_queued_task *earlier = studio->queue; earlier != queued;
         earlier = earlier->next) {
        if (earlier->work == queued->work && earlier->task.order.kind == queued->task.order.kind &&
            (queued->work == MARI_TOPIC_OPEN || earlier->stale))
            return false;
    }
    return true;
}

/* What the user is looking at comes before an export. */
static int urgency(const mari_queued_task *queued)
{
    return queued->work == MARI_TOPIC_OPEN ? 2 : queued->work == MARI_TOPIC_PREVIEW;
}

mari_task *mari_studio_next_task(mari_studio *studio)
{
    for (;;) {
        mari_queued_task *best = NULL;
        for (mari_queued_task *queued = studio->queue; queued; queued = queued->next) {
            if ((!best || urgency(queued) > urgency(best)) && can_start(studio, queued))
                best = queued;
        }
        if (!best) return NULL;
        best->started = true;
        if (best->prepare) best->prepare(studio, best);
        if (has_sound_order(&best->task)) return &best->task;
        mari_studio_finish_task(studio, &best->task);
    }
}

void mari_studio_report_task(mari_task *task, const char *stage, float done)
{
    mari_queued_task *queued = (mari_queued_task *)task;
    snprintf(queued->stage, sizeof queued->stage, "%s", stage);
    queued->done = done;
}

bool mari_studio_task_is_stale(const mari_task *task)
{
    return ((const mari_queued_task *)task)->stale;
}

int mari_studio_task_files(const mari_task *task)
{
    return task->files ? ((const mari_queued_task *)task)->files_serial : 0;
}

static void keep_notes(mari_studio *studio, const mari_queued_task *queued)
{
    mari_buffer *notes = &studio->notes[queued->work];
    mari_buffer_release(notes);
    mari_buffer_append(notes, queued->earlier_notes.data, queued->earlier_notes.size);
    mari_buffer_append(notes, queued->task.notes.data, queued->task.notes.size);
}

/* An opening ends in a recipe of its own, so one that an edit has overtaken runs again. */
static bool is_overtaken(const mari_studio *studio, const mari_queued_task *queued)
{
    return queued->work == MARI_TOPIC_OPEN && queued->started && !queued->task.cancelled &&
           queued->edit_count != studio->edit_count;
}

void mari_studio_finish_task(mari_studio *studio, mari_task *task)
{
    mari_queued_task *queued = (mari_queued_task *)task;
    if (is_overtaken(studio, queued)) {
        mari_task_clear_outcome(task);
        task->error.code = MARI_OK;
        queued->started = false;
        mari_studio_notify(studio, MARI_CHANGED_WORK);
        return;
    }
    bool ends_work = is_main(queued, queued->work);
    take_out(studio, queued);
    drop(studio, queued->work, queued);
    if (ends_work && task->done) keep_notes(studio, queued);
    if (!queued->stale) queued->finish(studio, queued);
    if (ends_work && studio->host.ended)
        studio->host.ended(studio->host.context, queued->ticket, task->done ? NULL : &task->error);
    destroy(queued);
    mari_studio_notify(studio, MARI_CHANGED_WORK);
}

static mari_queued_task *find_uncancelled(const mari_studio *studio, mari_topic work)
{
    mari_queued_task *queued = studio->queue;
    while (queued && (!is_main(queued, work) || queued->task.cancelled)) queued = queued->next;
    return queued;
}

/* One that is running may yet finish its work, so its outcome is waited for. Cancelling may add
 * work, as when the sample opens in place of the first files, and that goes on. */
void mari_studio_cancel(mari_studio *studio, mari_topic work)
{
    int last_ticket = studio->last_ticket;
    for (mari_queued_task *queued;
         (queued = find_uncancelled(studio, work)) && queued->ticket <= last_ticket;) {
        queued->task.cancelled = true;
        if (queued->started) continue;
        mari_error_set(&queued->task.error, MARI_ERROR_CANCELLED, "cancelled");
        mari_studio_finish_task(studio, &queued->task);
    }
    mari_studio_notify(studio, MARI_CHANGED_WORK);
}

void mari_queue_tell_failure(mari_studio *studio, const mari_queued_task *queued,
                             const char *if_cancelled)
{
    const mari_error *error = &queued->task.error;
    mari_studio_tell(studio, queued->work, error->code,
                     error->code == MARI_ERROR_CANCELLED ? if_cancelled : error->message);
}

mari_studio_progress mari_studio_progress_of(const mari_studio *studio, mari_topic work)
{
    const mari_queued_task *queued = mari_queue_find(studio, work);
    if (!queued) return (mari_studio_progress){0};
    const char *title = work == MARI_TOPIC_EXPORT                    ? "Exporting"
                        : work == MARI_TOPIC_OPEN                    ? "Opening"
                        : queued->task.order.kind == MARI_TASK_CROWD ? "Baking"
                                                                     : "Fitting";
    if (!queued->awaited) return (mari_studio_progress){title, queued->stage, queued->done};
    float count = (float)queued->task.fitted.count;
    return (mari_studio_progress){title, "clips", (count - (float)queued->awaited) / count};
}

mari_topic mari_studio_foremost_work(const mari_studio *studio)
{
    mari_topic work = 0;
    while (work < MARI_WORK_COUNT && !mari_queue_find(studio, work)) work++;
    return work;
}
