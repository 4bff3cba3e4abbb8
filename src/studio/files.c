#include "studio/files.h"

#include "base/text.h"
#include <string.h>

static bool wants_dual_quaternion(const mari_recipe *recipe)
{
    const char *skinning = mari_recipe_get(recipe, "skinning");
    return skinning && mari_text_same(skinning, "dual-quaternion");
}

static bool keep_motion(void *keeper, mari_motion *motion, const char *path, mari_error *error)
{
    mari_preview_files *files = keeper;
    mari_arena *arena = &files->arena;
    mari_motion **motions = mari_arena_grow(arena, files->motions, files->motion_count,
                                            &files->motion_capacity, sizeof(void *));
    path = mari_arena_string(arena, path);
    if (!motions || !path) {
        mari_motion_destroy(motion);
        return mari_arena_fail(arena, error);
    }
    files->motions = motions;
    motions[files->motion_count++] = motion;
    for (int i = 0; i < motion->clip_count; i++) {
        mari_preview_clip *clips = mari_arena_grow(arena, files->clips, files->clip_count,
                                                   &files->clip_capacity, sizeof *clips);
        if (!clips) return mari_arena_fail(arena, error);
        files->clips = clips;
        clips[files->clip_count++] = (mari_preview_clip){motion->clips[i].name, path, motion, i};
    }
    return true;
}

/* The job gets the inputs alone: settings for clips that have gone must not stop the loading. */
static bool load_inputs(mari_preview_files *files, const mari_recipe *recipe,
                        const mari_observer *observer, mari_error *error)
{
    mari_recipe inputs = *recipe;
    inputs.entry_count = 0;
    mari_job job;
    bool done = mari_job_begin(&job, &inputs, MARI_OUTPUT_FILE, observer, error) &&
                mari_recipe_fill(&job.load, &mari_load_table, recipe, NULL, &job.arena, error);
    job.keep_motion = keep_motion;
    job.keeper = files;
    done = done && mari_job_run(&job, error);
    files->avatar = job.loaded_avatar;
    job.loaded_avatar = NULL;
    mari_job_release(&job);
    return done;
}

mari_preview_files *mari_preview_files_load(const mari_recipe *recipe,
                                            const mari_observer *observer, mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_preview_files *files = MARI_NEW(&arena, mari_preview_files, 1);
    if (!files) {
        mari_arena_explain(&arena, error);
        return NULL;
    }
    *files = (mari_preview_files){.arena = arena,
                                  .holders = 1,
                                  .dual_quaternion = wants_dual_quaternion(recipe),
                                  .own_clips = recipe->input_count == 1};
    if (load_inputs(files, recipe, observer, error)) {
        mari_bake_options options = mari_bake_defaults();
        options.dual_quaternion = files->dual_quaternion;
        options.all_morphs = true;
        options.measure = false;
        options.level_count = 1;
        if (observer) options.observer = *observer;
        files->bake = mari_bake_create(files->avatar, NULL, 0, &options, error);
        if (files->bake) return files;
        mari_error_prefix(error, "%s", recipe->inputs[0]);
    }
    mari_preview_files_release(files);
    return NULL;
}

mari_preview_files *mari_preview_files_hold(mari_preview_files *files)
{
    if (files) atomic_fetch_add(&files->holders, 1);
    return files;
}

void mari_preview_files_release(mari_preview_files *files)
{
    if (!files || atomic_fetch_sub(&files->holders, 1) > 1) return;
    for (int i = 0; i < files->motion_count; i++) mari_motion_destroy(files->motions[i]);
    mari_bake_destroy(files->bake);
    mari_avatar_destroy(files->avatar);
    mari_arena_release(&files->arena);
}

bool mari_preview_files_suit(const mari_preview_files *files, const mari_recipe *recipe)
{
    return files->dual_quaternion == wants_dual_quaternion(recipe);
}

int mari_preview_find_clip(const mari_preview_files *files, const char *name, const char *path)
{
    for (int i = 0; i < files->clip_count; i++) {
        const mari_preview_clip *clip = &files->clips[i];
        if (strcmp(clip->name, name) == 0 && (!path || strcmp(clip->path, path) == 0)) return i;
    }
    return MARI_NONE;
}
