#include "studio/composing.h"

#include "io/move_set.h"
#include "job/recipe_file.h"
#include "support/file.h"
#include "support/storage.h"
#include <string.h>

static void forget_clip(mari_recipe *recipe, const char *clip)
{
    for (int i = recipe->entry_count - 1; i >= 0; i--) {
        const char *named = mari_recipe_entry_names_clip(&recipe->entries[i]);
        if (named && strcmp(named, clip) == 0) mari_recipe_remove_entry(recipe, i);
    }
}

static bool set_values(mari_recipe *recipe, mari_studio_values change, mari_error *error)
{
    if (!change.option) {
        if (change.clip) forget_clip(recipe, change.clip);
        return true;
    }
    bool done = mari_recipe_set(recipe, change.option, NULL, change.clip, error);
    for (const char *const *text = change.texts; done && *text; text++)
        done = mari_recipe_set(recipe, change.option, *text, change.clip, error);
    return done;
}

bool mari_studio_set_values(mari_studio *studio, const mari_studio_values *changes, int count)
{
    if (!studio->files || count < 1) return false;
    mari_error error;
    mari_recipe *recipe = mari_studio_begin_edit(studio);
    bool done = true;
    for (int i = 0; done && i < count; i++) {
        const char *option = changes[i].option, *clip = changes[i].clip;
        bool is_new = option && clip &&
                      (strcmp(option, "source") == 0 || strcmp(option, "join") == 0) &&
                      mari_preview_find_clip(studio->files, clip, NULL) == MARI_NONE;
        done = set_values(recipe, changes[i], &error) &&
               (!is_new || !mari_recipe_get(recipe, "clip", NULL) ||
                mari_recipe_set(recipe, "clip", clip, NULL, &error));
    }
    mari_studio_end_step(studio);
    return mari_studio_end_edit(studio, changes->option ? changes->option : "the clips",
                                done ? NULL : &error);
}

const char *mari_studio_clip_kind(const mari_studio *studio, const char *clip)
{
    const mari_recipe *recipe = &studio->recipe;
    if (mari_recipe_get(recipe, "join", clip)) return "joined";
    if (mari_recipe_get(recipe, "layer", clip)) return "layered";
    return mari_recipe_get(recipe, "source", clip) ? "derived" : NULL;
}

static const char *recipe_path(mari_arena *arena, const char *scratch)
{
    return mari_path_join(arena, scratch, mari_move_set_file_name(MARI_MOVE_SET_RECIPE));
}

int mari_studio_open_move_set(mari_studio *studio)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    const char *path = recipe_path(&arena, studio->host.places.scratch);
    int ticket = mari_studio_open(studio, &path, path != NULL, MARI_ROLE_MOVE_SET);
    mari_arena_release(&arena);
    return ticket;
}

bool mari_recipe_open_move_set(mari_recipe *recipe, const char *scratch,
                               const mari_observer *observer, mari_error *error)
{
    mari_recipe moves = mari_recipe_begin(recipe->tables);
    moves.storage = recipe->storage;
    const char *path = recipe_path(&recipe->arena, scratch);
    bool done = mari_arena_check(&recipe->arena, error) &&
                mari_move_set_write(recipe->storage, scratch, error) &&
                mari_recipe_load(&moves, path, observer, error);
    if (done && recipe->input_count > 1) /* a model that is alone may be no humanoid */
        moves.inputs[0] = mari_arena_string(&moves.arena, recipe->inputs[0]);
    mari_recipe_release(recipe);
    *recipe = moves;
    return done && mari_arena_check(&recipe->arena, error);
}
