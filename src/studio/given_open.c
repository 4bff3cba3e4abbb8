/* Opening a lot of given files: picking out the avatar, the motions and a recipe. */
#include "studio/given_paths.h"

#include "base/buffer.h"
#include "base/text.h"
#include "io/formats.h"
#include "job/recipe_file.h"
#include "support/file.h"
#include "support/storage.h"
#include <string.h>

typedef struct opening {
    mari_arena arena;
    mari_recipe *recipe;
    mari_places places;
    const mari_observer *observer;
    mari_error *error;
    mari_path_list files;
    mari_path_list known; /* those, their folders, and what was open before */
} opening;

/* Hidden files are left out: macOS puts one beside each real file, with the same extension. */
static bool list_files(opening *o, const char *path)
{
    const mari_storage *storage = o->recipe->storage;
    const char *name = mari_given_name(path, o->places.inbox);
    if (name && strstr(name, "/.")) return true;
    mari_path_list_add(&o->known, &o->arena, path);
    if (!mari_storage_has_folder(storage, path)) {
        mari_path_list_add(&o->files, &o->arena, path);
        mari_path_list_add(&o->known, &o->arena, mari_path_folder(&o->arena, path));
        return mari_arena_check(&o->arena, o->error);
    }
    char **paths;
    int count;
    bool done = mari_storage_list(&paths, &count, &o->arena, storage, path, o->error);
    for (int i = 0; done && i < count; i++) done = list_files(o, paths[i]);
    return done;
}

/* A faulty one counts, so that its fault is told. Other JSON, such as a bone map, does not. */
static bool is_recipe(bool *names_inputs, const opening *o, const char *path)
{
    if (!mari_text_ends_with(path, ".json")) return false;
    mari_recipe trial = mari_recipe_begin(o->recipe->tables);
    trial.storage = o->recipe->storage;
    mari_buffer text = {0};
    bool found = mari_recipe_load(&trial, path, NULL, NULL)
                     ? trial.input_count + trial.entry_count > 0
                     : mari_storage_read(&text, trial.storage, path, SIZE_MAX, NULL) && text.data &&
                           strstr((const char *)text.data, "\"marionette-recipe\"");
    *names_inputs = trial.input_count > 0;
    mari_buffer_release(&text);
    mari_recipe_release(&trial);
    return found;
}

/* How many parts at the ends of two paths are the same. */
static int shared_ending(const char *a, const char *b)
{
    size_t i = strlen(a), k = strlen(b);
    int parts = 0;
    while (i && k && a[i - 1] == b[k - 1]) {
        i--, k--;
        parts += (!i || a[i - 1] == '/') && (!k || b[k - 1] == '/');
    }
    return parts;
}

static bool locate(const char **path, opening *o, const char *recipe_path)
{
    mari_arena *arena = &o->recipe->arena;
    bool is_there = mari_storage_has(o->recipe->storage, *path);
    const char *found = is_there ? *path : NULL;
    for (int i = 0, best = 0; !is_there && i < o->known.count; i++) {
        int shared = shared_ending(*path, o->known.paths[i]);
        if (shared > best) best = shared, found = o->known.paths[i];
    }
    if (!found) {
        return mari_fail(o->error, MARI_ERROR_IO,
                         "%s: this recipe needs the file %s; open the recipe together with its "
                         "files, or open the folder that holds them all",
                         recipe_path, mari_path_name(*path));
    }
    *path = mari_storage_plain_path(arena, found);
    return mari_arena_check(arena, o->error);
}

/* Of a lot, only the files that were read while it was opened are sure to stay. */
static bool touch(const opening *o, const char *path)
{
    mari_buffer bytes = {0};
    bool done = mari_storage_read(&bytes, o->recipe->storage, path, SIZE_MAX, o->error);
    mari_buffer_release(&bytes);
    return done;
}

static bool locate_all(opening *o, const char *recipe_path)
{
    mari_recipe *recipe = o->recipe;
    for (int i = 0; i < recipe->input_count; i++) {
        if (!locate(&recipe->inputs[i], o, recipe_path)) return false;
    }
    int kept = 0;
    for (int i = 0; i < recipe->entry_count; i++) {
        mari_recipe_entry entry = recipe->entries[i];
        const char *path = entry.input;
        if (mari_given_reads_file(&entry) &&
            !(locate(&path, o, recipe_path) && touch(o, path) &&
              mari_recipe_set_input(recipe, &entry, path, o->error)))
            return false;
        if (mari_given_reads_file(&entry) || entry.option->kind != MARI_OPTION_PATH) {
            recipe->entries[kept++] = entry;
        } else {
            mari_warn(o->observer,
                      "%s: the option '%s' was dropped, because it names a folder or an output "
                      "path on a disk",
                      recipe_path, entry.option->name);
        }
    }
    recipe->entry_count = kept;
    return true;
}

static bool open_paths(opening *o, const char *const *paths, int count, mari_file_role role)
{
    mari_recipe *recipe = o->recipe;
    int kept = mari_min_int(recipe->input_count, 1), unwanted;
    for (int i = 1; i < recipe->input_count; i++) {
        bool returns = false;
        for (int k = 0; k < count; k++)
            returns |= mari_given_same_name(recipe->inputs[i], paths[k], o->places.inbox);
        if (!returns) recipe->inputs[kept++] = recipe->inputs[i];
    }
    recipe->input_count = kept;
    return mari_recipe_open(&unwanted, recipe, paths, count, role, o->places.scratch, o->observer,
                            o->error);
}

static bool can_only_be_avatar(const char *path)
{
    return mari_format_of_path(path, MARI_FORMAT_AVATAR) &&
           !mari_format_of_path(path, MARI_FORMAT_MOTION);
}

/* Beside the avatar, a model with no clip is a prop or another copy of it. */
static bool is_spare_model(const opening *o, const char *path)
{
    return can_only_be_avatar(path) || (mari_format_of_path(path, MARI_FORMAT_AVATAR) &&
                                        !mari_recipe_finds_motion(o->recipe, path));
}

static bool may_name_files(const char *path)
{
    return mari_format_of_path(path, MARI_FORMAT_AVATAR) && !mari_text_ends_with(path, ".vrm") &&
           !mari_text_ends_with(path, ".glb");
}

/* Files of other kinds are expected in a folder, and beside a file that may name them. */
static bool open_models(bool *found, opening *o, mari_file_role role, bool expects_others)
{
    int uses = (role != MARI_ROLE_MOTION ? MARI_FORMAT_AVATAR : 0) |
               (role != MARI_ROLE_AVATAR ? MARI_FORMAT_MOTION : 0);
    const char *avatar = NULL;
    for (int i = 0; i < o->files.count; i++) {
        const char *path = o->files.paths[i];
        expects_others |= may_name_files(path);
        if (!avatar && mari_format_of_path(path, uses) &&
            (role == MARI_ROLE_AVATAR || can_only_be_avatar(path)))
            avatar = path;
    }
    mari_path_list others = {0};
    for (int i = 0; i < o->files.count; i++) {
        const char *path = o->files.paths[i], *name = mari_given_name(path, o->places.inbox);
        if (path == avatar) continue;
        if (!mari_format_of_path(path, uses)) {
            if (!expects_others && o->files.count > 1 && name && !strchr(name, '/'))
                mari_warn(o->observer, "%s was skipped, because its name does not end in %s", path,
                          mari_format_extensions(uses, 0).text);
        } else if (avatar && (role == MARI_ROLE_AVATAR || is_spare_model(o, path))) {
            mari_warn(o->observer, "%s was skipped, because %s is already the avatar", path,
                      avatar);
        } else {
            mari_path_list_add(&others, &o->arena, path);
        }
    }
    *found = avatar || others.count;
    return mari_arena_check(&o->arena, o->error) &&
           (!avatar || open_paths(o, &avatar, 1, MARI_ROLE_AVATAR)) &&
           open_paths(o, others.paths, others.count, avatar ? MARI_ROLE_MOTION : role);
}

static bool open_lot(bool *has_recipe, opening *o, mari_file_role role)
{
    const char *recipe = NULL;
    bool names_inputs = false, found = false, its_own;
    for (int i = 0; role == MARI_ROLE_ANY && i < o->files.count; i++) {
        const char *path = o->files.paths[i];
        if (!is_recipe(&its_own, o, path)) continue;
        if (recipe)
            mari_warn(o->observer, "%s was skipped, because the recipe %s was opened instead", path,
                      recipe);
        if (!recipe) recipe = path, names_inputs = its_own;
    }
    *has_recipe = recipe != NULL;
    if (!names_inputs && !open_models(&found, o, role, recipe != NULL)) return false;
    if (recipe) return open_paths(o, &recipe, 1, role) && locate_all(o, recipe);
    /* Its content may be of use whatever its name is; if not, the reader says what it is. */
    if (!found && o->files.count == 1) return open_paths(o, o->files.paths, 1, role);
    return found ||
           mari_fail(o->error, MARI_ERROR_UNSUPPORTED,
                     "none of those files can be opened; give files whose names end in %s",
                     mari_format_extensions(MARI_FORMAT_AVATAR | MARI_FORMAT_MOTION, 0).text);
}

bool mari_given_open(int *recipe_among_paths, mari_recipe *recipe, const char *const *paths,
                     int count, mari_file_role role, mari_places places,
                     const mari_observer *observer, mari_error *error)
{
    opening o = {mari_arena_begin(NULL, SIZE_MAX), recipe, places, observer, .error = error};
    bool has_recipe = false, done = open_paths(&o, NULL, 0, role);
    for (int i = 0; done && i < count; i++) done = list_files(&o, paths[i]);
    mari_path_list_add_named(&o.known, &o.arena, recipe);
    done = done && mari_arena_check(&o.arena, error) && (!count || open_lot(&has_recipe, &o, role));
    *recipe_among_paths = has_recipe ? 0 : MARI_NONE;
    mari_arena_release(&o.arena);
    return done;
}
