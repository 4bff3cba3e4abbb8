/* Saving a recipe that uses given files, with those files beside it. */
#include "studio/given_paths.h"

#include "base/buffer.h"
#include "support/file.h"
#include "support/storage.h"
#include <string.h>

typedef struct saving {
    mari_recipe recipe;
    const char *inbox, *folder;
    mari_path_list needed;
} saving;

static size_t lot_length(const char *path, const char *inbox)
{
    const char *name = mari_given_name(path, inbox);
    return name ? (size_t)(name - path) : 0;
}

/* Whether a file of that lot has the name of one that is needed before it. */
static bool lot_clashes(const saving *s, const char *path)
{
    size_t length = lot_length(path, s->inbox);
    const char **needed = s->needed.paths;
    for (int i = 0; i < s->needed.count; i++) {
        for (int k = 0; strncmp(needed[i], path, length) == 0 && k < i; k++) {
            if (strncmp(needed[k], path, length) != 0 &&
                mari_given_same_name(needed[i], needed[k], s->inbox))
                return true;
        }
    }
    return false;
}

/* A lot whose names are taken keeps its numbered folder. NULL when the arena refuses. */
static const char *place_of(saving *s, const char *path)
{
    const char *name = mari_given_name(path, s->inbox);
    if (!name) return path;
    if (lot_clashes(s, path)) name = mari_storage_below(path, s->inbox);
    return mari_path_join(&s->recipe.arena, s->folder, name);
}

static bool copy_needed(saving *s, mari_error *error)
{
    const mari_storage *storage = s->recipe.storage;
    mari_buffer bytes = {0};
    bool done = true;
    for (int i = 0; done && i < s->needed.count; i++) {
        const char *path = s->needed.paths[i], *place = place_of(s, path);
        done = mari_arena_check(&s->recipe.arena, error);
        if (!done || place == path || mari_storage_has(storage, place) ||
            mari_storage_has_folder(storage, path))
            continue;
        done = mari_storage_read(&bytes, storage, path, SIZE_MAX, error) &&
               mari_storage_write(storage, place, mari_buffer_bytes(&bytes), error);
    }
    mari_buffer_release(&bytes);
    return done;
}

bool mari_given_save(const char *path, const mari_recipe *recipe, const mari_preview_files *files,
                     mari_places places, bool with_files, mari_error *error)
{
    saving s = {.inbox = places.inbox};
    mari_arena *arena = &s.recipe.arena;
    bool done = mari_recipe_copy(&s.recipe, recipe, error);
    s.folder = mari_path_folder(arena, path);
    mari_path_list_add_named(&s.needed, arena, recipe);
    for (int i = 0; i < files->source_count; i++)
        mari_path_list_add(&s.needed, arena, files->sources[i]);
    done = done && mari_arena_check(arena, error) && (!with_files || copy_needed(&s, error));
    for (int i = 0; done && i < recipe->input_count; i++)
        s.recipe.inputs[i] = place_of(&s, recipe->inputs[i]);
    for (int i = 0; done && i < recipe->entry_count; i++) {
        mari_recipe_entry *entry = &s.recipe.entries[i];
        if (mari_given_reads_file(entry))
            done = mari_recipe_set_input(&s.recipe, entry, place_of(&s, entry->input), error);
    }
    done = done && mari_arena_check(arena, error) &&
           mari_recipe_save_whole(path, &s.recipe, places.scratch, error);
    mari_recipe_release(&s.recipe);
    return done;
}
