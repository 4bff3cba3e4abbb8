/* Tasks, and the files and previews in them, as parcels. */
#include "studio/task.h"

#define VALUE(value) MARI_PARCEL_VALUE(p, value)
#define ITEMS(items, count) MARI_PARCEL_ITEMS(p, items, count)

/* An unpacked recipe is added to. */
static void move_recipe(mari_parcel *p, mari_recipe *recipe)
{
    mari_arena texts = mari_arena_begin(NULL, SIZE_MAX);
    mari_recipe given = *recipe;
    p->arena = &texts;
    VALUE(given.input_count);
    VALUE(given.entry_count);
    for (int i = 0; i < given.input_count && !p->out_of_memory; i++) {
        const char *path = p->unpacking ? NULL : given.inputs[i];
        mari_parcel_text(p, &path);
        if (p->unpacking && path) p->out_of_memory |= !mari_recipe_add_input(recipe, path, NULL);
    }
    for (int i = 0; i < given.entry_count && !p->out_of_memory; i++) {
        mari_recipe_entry entry = p->unpacking ? (mari_recipe_entry){0} : given.entries[i];
        const char *name = p->unpacking ? NULL : entry.option->name;
        mari_parcel_text(p, &name);
        mari_parcel_text(p, &entry.text);
        mari_parcel_text(p, &entry.clip);
        if (p->unpacking && !p->out_of_memory)
            p->out_of_memory = !mari_recipe_add(recipe, name, entry.text, entry.clip, NULL);
    }
    p->arena = NULL;
    mari_arena_release(&texts);
}

void mari_parcel_files(mari_parcel *p, mari_preview_files **files, bool with_bake)
{
    bool present = !p->unpacking && *files;
    VALUE(present);
    if (p->unpacking) *files = present ? mari_preview_files_create(NULL) : NULL;
    mari_preview_files *f = *files;
    p->out_of_memory |= present && !f;
    if (!f) return;

    mari_inputs *inputs = &f->inputs;
    int motion_count = inputs->motion_count;
    p->arena = &f->arena;
    VALUE(f->dual_quaternion);
    VALUE(f->source_count);
    VALUE(inputs->own_clips);
    VALUE(motion_count);
    mari_parcel_text(p, &f->key);
    mari_parcel_text(p, &f->look);
    mari_parcel_texts(p, &f->sources, f->source_count);
    mari_parcel_text(p, &inputs->avatar_path);
    motion_count = ITEMS(inputs->motions, motion_count);
    if (p->unpacking) inputs->motion_count = motion_count;
    for (int i = 0; i < motion_count; i++) {
        p->arena = &f->arena;
        mari_parcel_text(p, &inputs->motions[i].path);
        mari_parcel_motion(p, &inputs->motions[i].motion);
    }
    mari_parcel_avatar(p, &inputs->avatar);
    if (with_bake) mari_parcel_bake(p, &f->bake);
    if (p->unpacking && !p->out_of_memory) p->out_of_memory = !mari_preview_files_index(f, NULL);
}

static void move_preview(mari_parcel *p, mari_preview **preview, mari_preview_files *files,
                         bool take_alone)
{
    mari_preview_kind kind = p->unpacking || !*preview ? MARI_PREVIEW_REST : (*preview)->kind;
    bool present = !p->unpacking && *preview;
    if (take_alone) kind = MARI_PREVIEW_TAKE;
    VALUE(present);
    VALUE(kind);
    if (p->unpacking) *preview = present ? mari_preview_create(files, kind, NULL) : NULL;
    mari_preview *v = *preview;
    p->out_of_memory |= present && !v;
    if (!v) return;

    VALUE(v->clip);
    VALUE(v->report);
    mari_parcel_take(p, &v->take, files->avatar);
    if (kind == MARI_PREVIEW_TAKE) return;
    mari_parcel_bake(p, &v->bake);
    if (kind != MARI_PREVIEW_DRAFT) mari_parcel_take(p, &v->raw, files->avatar);
    if (kind == MARI_PREVIEW_DRAFT && p->unpacking) v->raw = v->take;
    if (!v->take) return;

    p->arena = &v->arena;
    VALUE(v->hair);
    mari_parcel_springs(p, &v->hair);
    VALUE(v->subject);
    VALUE(v->source);
    VALUE(v->source_point_count);
    ITEMS(v->subject.track, v->subject.track_count);
    ITEMS(v->subject.points, v->subject.point_count + v->source_point_count);
    ITEMS(v->source_poses, v->take->frame_count);
    ITEMS(v->planted, v->take->frame_count);
    VALUE(v->trace);
    ITEMS(v->trace.edited.poses, v->trace.edited.frame_count);
    ITEMS(v->trace.frames, v->trace.edited.frame_count);
}

void mari_parcel_task_order(mari_parcel *p, mari_task *task)
{
    VALUE(task->order);
    move_recipe(p, &task->recipe);
    move_recipe(p, &task->picture_options);
    p->arena = &task->arena;
    mari_parcel_text(p, &task->places.scratch);
    mari_parcel_text(p, &task->places.inbox);
    mari_parcel_text(p, &task->places.outbox);
    mari_parcel_text(p, &task->shown_look);
    VALUE(task->path_count);
    mari_parcel_texts(p, &task->paths, task->path_count);

    int count = task->fitted.count;
    VALUE(count);
    count = mari_parcel_items(p, (const void *)&task->fitted.previews, (size_t)count,
                              sizeof(mari_preview *));
    if (p->unpacking) task->fitted.count = count;
    for (int i = 0; i < count; i++) move_preview(p, &task->fitted.previews[i], task->files, true);
}

void mari_parcel_task_outcome(mari_parcel *p, mari_task *task)
{
    VALUE(task->done);
    VALUE(task->error);
    VALUE(task->recipe_among_paths);
    mari_parcel_buffer(p, &task->notes);
    move_recipe(p, &task->opened_recipe);
    mari_parcel_files(p, &task->opened, true);
    move_preview(p, &task->preview, task->files, false);
    if (!p->out_of_memory) return;
    mari_task_clear_outcome(task);
    mari_error_set(&task->error, MARI_ERROR_MEMORY,
                   "there is no memory left for the result; use fewer or smaller files");
}
