#include "studio/given.h"

#include "base/buffer.h"
#include "base/text.h"
#include "io/formats.h"
#include "job/recipe_file.h"
#include "support/file.h"
#include "support/storage.h"
#include <string.h>

typedef struct path_list {
    int count, capacity;
    const char **paths;
} path_list;

/* The arena notes a failure. */
static void add_path(path_list *list, mari_arena *arena, const char *path)
{
    path = path ? mari_arena_string(arena, path) : NULL;
    const char **paths =
        mari_arena_grow(arena, (void *)list->paths, list->count, &list->capacity, sizeof *paths);
    if (!paths || !path) return;
    list->paths = paths;
    paths[list->count++] = path;
}

/* A lot has no place for what is written, and keeps no folder but those of motions. */
static bool reads_file(const mari_recipe_entry *entry)
{
    return entry->input && entry->option->path_use == MARI_PATH_READS_FILE;
}

static void add_named_paths(path_list *list, mari_arena *arena, const mari_recipe *recipe)
{
    for (int i = 0; i < recipe->input_count; i++) add_path(list, arena, recipe->inputs[i]);
    for (int i = 0; i < recipe->entry_count; i++) {
        if (reads_file(&recipe->entries[i])) add_path(list, arena, recipe->entries[i].input);
    }
}

const char *mari_given_name(const char *path, const char *inbox)
{
    const char *lot = inbox ? mari_storage_below(path, inbox) : NULL;
    const char *slash = lot ? strchr(lot, '/') : NULL;
    return slash ? slash + 1 : NULL;
}

static bool have_same_name(const char *a, const char *b, const char *inbox)
{
    a = mari_given_name(a, inbox);
    b = mari_given_name(b, inbox);
    return a && b && strcmp(a, b) == 0;
}

/* ---- Opening ---- */

typedef struct opening {
    mari_arena arena;
    mari_recipe *recipe;
    mari_places places;
    const mari_observer *observer;
    mari_error *error;
    path_list files;
    path_list known; /* those, their folders, and what was open before */
} opening;

/* Hidden files are left out: macOS puts one beside each real file, with the same extension. */
static bool list_files(opening *o, const char *path)
{
    const mari_storage *storage = o->recipe->storage;
    const char *name = mari_given_name(path, o->places.inbox);
    if (name && strstr(name, "/.")) return true;
    add_path(&o->known, &o->arena, path);
    if (!mari_storage_has_folder(storage, path)) {
        add_path(&o->files, &o->arena, path);
        add_path(&o->known, &o->arena, mari_path_folder(&o->arena, path));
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
        if (reads_file(&entry) && !(locate(&path, o, recipe_path) && touch(o, path) &&
                                    mari_recipe_set_input(recipe, &entry, path, o->error)))
            return false;
        if (reads_file(&entry) || entry.option->kind != MARI_OPTION_PATH) {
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
            returns |= have_same_name(recipe->inputs[i], paths[k], o->places.inbox);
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
    path_list others = {0};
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
            add_path(&others, &o->arena, path);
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
    add_named_paths(&o.known, &o.arena, recipe);
    done = done && mari_arena_check(&o.arena, error) && (!count || open_lot(&has_recipe, &o, role));
    *recipe_among_paths = has_recipe ? 0 : MARI_NONE;
    mari_arena_release(&o.arena);
    return done;
}

/* ---- Saving ---- */

typedef struct saving {
    mari_recipe recipe;
    const char *inbox, *folder;
    path_list needed;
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
                have_same_name(needed[i], needed[k], s->inbox))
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
    add_named_paths(&s.needed, arena, recipe);
    for (int i = 0; i < files->source_count; i++) add_path(&s.needed, arena, files->sources[i]);
    done = done && mari_arena_check(arena, error) && (!with_files || copy_needed(&s, error));
    for (int i = 0; done && i < recipe->input_count; i++)
        s.recipe.inputs[i] = place_of(&s, recipe->inputs[i]);
    for (int i = 0; done && i < recipe->entry_count; i++) {
        mari_recipe_entry *entry = &s.recipe.entries[i];
        if (reads_file(entry))
            done = mari_recipe_set_input(&s.recipe, entry, place_of(&s, entry->input), error);
    }
    done = done && mari_arena_check(arena, error) &&
           mari_recipe_save_whole(path, &s.recipe, places.scratch, error);
    mari_recipe_release(&s.recipe);
    return done;
}
