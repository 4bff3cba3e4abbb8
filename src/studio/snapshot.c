#include "studio/snapshot.h"

#include "base/text.h"

static bool read_options(mari_picture_options *options, const mari_task *task, mari_arena *arena,
                         const mari_observer *observer, mari_error *error)
{
    const mari_recipe *given = &task->picture_options;
    *options = mari_picture_defaults();
    options->output = task->paths[0];
    options->storage = given->storage;
    options->observer = *observer;
    options->count = mari_max_int(task->order.crowd_count, 1);
    options->orbit = task->order.orbit;
    if (mari_recipe_get(given, "yaw", NULL)) options->orbit.yaw = 0.0f;
    if (mari_recipe_get(given, "pitch", NULL)) options->orbit.pitch = 0.0f;
    if (mari_recipe_get(given, "zoom", NULL)) options->orbit.nearness = 0.0f;
    if (mari_recipe_get(given, "focus", NULL)) options->orbit.pan = MARI_VEC3_ZERO;
    if (!mari_recipe_get(given, "sheet", NULL) && !mari_text_ends_with(options->output, ".webp"))
        options->time = task->order.time;
    return mari_recipe_fill(options, &mari_picture_table, given, NULL, arena, error) &&
           mari_picture_check(options, error);
}

static mari_bake *bake_clip(const mari_task *task, const mari_observer *observer, mari_error *error)
{
    mari_preview *preview = task->fitted.count
                                ? mari_preview_hold(task->fitted.previews[0])
                                : mari_preview_of_take(task->files, &task->recipe, task->order.clip,
                                                       MARI_OUTPUT_FILE, observer, error);
    if (!preview) return NULL;
    const mari_take *take = preview->take;
    mari_bake_options options = mari_preview_bake_options(task->files, observer);
    options.mode = take->cloth.vertex_count ? MARI_BAKE_VAT : MARI_BAKE_BONES;
    mari_bake *bake = mari_bake_create(take->avatar, &take, 1, &options, error);
    mari_preview_release(preview);
    return bake;
}

bool mari_snapshot_save(const mari_task *task, const mari_observer *observer, mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_picture_options options;
    mari_preview *crowd = NULL;
    mari_bake *own = NULL;
    if (read_options(&options, task, &arena, observer, error)) {
        if (task->order.crowd_count) {
            crowd =
                mari_preview_of_crowd(task->files, &task->recipe, &task->fitted, observer, error);
        } else {
            own = bake_clip(task, observer, error);
        }
    }
    const mari_bake *bake = crowd ? crowd->bake : own;
    bool done = bake && mari_picture_from_bakes(&bake, 1, &options, error);
    mari_preview_release(crowd);
    mari_bake_destroy(own);
    mari_arena_release(&arena);
    return done;
}
