#include "studio/files.h"

#include "base/text.h"
#include <string.h>

static bool wants_dual_quaternion(const mari_recipe *recipe)
{
    const char *skinning = mari_recipe_get(recipe, "skinning");
    return skinning && mari_text_same(skinning, "dual-quaternion");
}

/* No job's checks are made: options for clips that have gone must not stop the loading. */
static bool load_inputs(mari_preview_files *files, const mari_recipe *recipe,
                        const mari_observer *observer, mari_error *error)
{
    mari_load_options load;
    mari_inputs *inputs = &files->inputs;
    if (!mari_recipe_load_options(&load, recipe, observer, &files->arena, error) ||
        !mari_inputs_load(inputs, recipe, &load, error))
        return false;
    files->avatar = inputs->avatar;
    int count = 0;
    for (int i = 0; i < inputs->motion_count; i++) count += inputs->motions[i].motion->clip_count;
    files->clips = MARI_NEW(&files->arena, mari_preview_clip, count);
    for (int i = 0; files->clips && i < inputs->motion_count; i++) {
        mari_input_motion input = inputs->motions[i];
        for (int clip = 0; clip < input.motion->clip_count; clip++) {
            files->clips[files->clip_count++] =
                (mari_preview_clip){input.motion->clips[clip].name, input.path, input.motion, clip};
        }
    }
    return mari_arena_check(&files->arena, error);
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
    mari_bake_destroy(files->bake);
    mari_inputs_release(&files->inputs);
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
