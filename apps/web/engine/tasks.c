/* Tasks on their way from the page's instance to a worker's, and back. */
#include "engine.h"
#include "host.h"

static mari_parcel packing(void)
{
    return (mari_parcel){.move = host_move};
}

static mari_parcel unpacking(void)
{
    return (mari_parcel){.unpacking = true, .move = host_move};
}

/* ---- In the page ---- */

ENGINE_EXPORT mari_task *engine_next_task(void)
{
    return mari_studio_next_task(&engine_studio);
}

ENGINE_EXPORT bool engine_task_is_cancelled(const mari_task *task)
{
    return task->cancelled;
}

ENGINE_EXPORT bool engine_task_is_stale(const mari_task *task)
{
    return mari_studio_task_is_stale(task);
}

ENGINE_EXPORT int engine_task_files(const mari_task *task)
{
    return mari_studio_task_files(task);
}

ENGINE_EXPORT void engine_pack_files(mari_task *task)
{
    mari_parcel parcel = packing();
    mari_parcel_files(&parcel, &task->files, false);
}

ENGINE_EXPORT void engine_pack_order(mari_task *task)
{
    mari_parcel parcel = packing();
    mari_parcel_task_order(&parcel, task);
}

ENGINE_EXPORT void engine_finish_task(mari_task *task)
{
    mari_parcel parcel = unpacking();
    if (!mari_studio_task_is_stale(task)) mari_parcel_task_outcome(&parcel, task);
    mari_studio_finish_task(&engine_studio, task);
}

/* ---- In a worker, which is ended when one of the first two is false ---- */

static mari_preview_files *held_files;
static mari_task held_task;

ENGINE_EXPORT bool engine_take_files(void)
{
    mari_parcel parcel = unpacking();
    mari_preview_files_release(held_files);
    mari_parcel_files(&parcel, &held_files, false);
    return !parcel.out_of_memory;
}

ENGINE_EXPORT bool engine_run_order(bool with_files)
{
    mari_parcel parcel = unpacking();
    held_task = (mari_task){.files = with_files ? mari_preview_files_hold(held_files) : NULL};
    mari_task_begin(&held_task, &host_storage);
    mari_parcel_task_order(&parcel, &held_task);
    if (!parcel.out_of_memory) mari_task_run(&held_task, host_progress, NULL);
    return !parcel.out_of_memory;
}

ENGINE_EXPORT bool engine_order_went_well(void)
{
    return held_task.done;
}

ENGINE_EXPORT void engine_pack_outcome(void)
{
    mari_parcel parcel = packing();
    mari_parcel_task_outcome(&parcel, &held_task);
    mari_task_release(&held_task);
}
