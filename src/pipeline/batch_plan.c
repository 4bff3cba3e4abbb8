/* Reading a job file. */
#include "pipeline/batch.h"

#include "base/text.h"
#include "pipeline/job.h"
#include "pipeline/recipe_file.h"
#include "pipeline/stored.h"
#include "support/file.h"
#include <limits.h>
#include <string.h>

enum { version = 1 };

static const char *const extensions[] = {".glb", ".vrm", ".vrma", ".bvh", ".fbx", ".usdz", ""};
static const mari_setting type_setting = {"type", MARI_SETTING_CHOICE,
                                          offsetof(mari_batch_plan, type),
                                          .value = "glb|vrm|vrma|bvh|fbx|usdz|bake"};

typedef struct input_list {
    mari_arena *arena;
    mari_batch_input *items;
    int count, capacity;
    json_t *taken; /* names in lower case, as some file systems compare them */
} input_list;

static bool claim_name(input_list *list, const char *name)
{
    char *lower = mari_arena_string(list->arena, name);
    for (char *next = lower; next && *next; next++) *next = mari_ascii_lower(*next);
    return !lower || (!json_object_get(list->taken, lower) &&
                      json_object_set_new_nocheck(list->taken, lower, json_null()) <= 0);
}

static bool add_input(input_list *list, const char *path, mari_error *error)
{
    mari_arena *arena = list->arena;
    const char *stem = mari_path_stem(arena, path);
    char *safe = stem ? mari_path_safe_name(arena, stem) : NULL, *name = safe;
    for (char *plus = safe ? strchr(safe, '+') : NULL; plus; plus = strchr(plus, '+')) *plus = '_';
    for (int number = 2; name && !claim_name(list, name); number++)
        name = mari_arena_format(arena, "%s_%d", safe, number);
    list->items =
        mari_arena_grow(arena, list->items, list->count, &list->capacity, sizeof *list->items);
    if (!mari_arena_check(arena, error)) return false;
    list->items[list->count++] = (mari_batch_input){path, name};
    return true;
}

static bool add_path(input_list *list, const char *path, bool avatars, mari_error *error)
{
    if (!mari_path_is_folder(path)) return add_input(list, path, error);
    char **paths;
    int count;
    if (!mari_job_list_folder(&paths, &count, list->arena, path, avatars, error)) return false;
    for (int i = 0; i < count; i++) {
        if (!add_input(list, paths[i], error)) return false;
    }
    return true;
}

static bool read_inputs(mari_batch_input **items, int *count, mari_arena *arena, const json_t *root,
                        const char *key, const char *folder, mari_error *error)
{
    const json_t *paths = json_object_get(root, key);
    input_list list = {.arena = arena, .taken = json_object()};
    bool listed = json_array_size(paths) > 0, done = true;
    for (size_t i = 0; done && listed && i < json_array_size(paths); i++) {
        const char *text = json_string_value(json_array_get(paths, i));
        listed = text && *text;
        const char *path = listed ? mari_path_resolve(arena, folder, text) : NULL;
        done = mari_arena_check(arena, error) &&
               (!path || add_path(&list, path, strcmp(key, "avatars") == 0, error));
    }
    json_decref(list.taken);
    *items = list.items;
    *count = list.count;
    return done && (listed || mari_fail(error, MARI_ERROR_CORRUPT,
                                        "\"%s\" must be a list of files or folders", key));
}

static bool read_plan(mari_batch_plan *plan, const json_t *root, const char *folder,
                      mari_error *error)
{
    mari_recipe *recipe = &plan->recipe;
    mari_arena *arena = &recipe->arena;
    const char *output = mari_json_string(root, "output", ""),
               *recipe_path = mari_json_string(root, "recipe", NULL);
    if (!*output) return mari_fail(error, MARI_ERROR_CORRUPT, "\"output\" must name a folder");
    plan->folder = mari_path_resolve(arena, folder, output);
    if (recipe_path) recipe_path = mari_path_resolve(arena, folder, recipe_path);
    if (!mari_arena_check(arena, error) ||
        !mari_setting_apply(plan, &type_setting, mari_json_string(root, "type", "glb"), arena,
                            error) ||
        !read_inputs(&plan->avatars, &plan->avatar_count, arena, root, "avatars", folder, error) ||
        !read_inputs(&plan->motions, &plan->motion_count, arena, root, "motions", folder, error) ||
        !mari_recipe_read_settings(recipe, root, folder, error) ||
        (recipe_path && !mari_recipe_load(recipe, recipe_path, error))) {
        return false;
    }
    if ((double)plan->avatar_count * plan->motion_count > INT_MAX / 2) {
        return mari_fail(error, MARI_ERROR_LIMIT, "more than a billion pairs; split the file");
    }
    /* A recipe's own files stand aside. */
    recipe->input_count = 0;
    return mari_recipe_set(recipe, "output", NULL, NULL, error) &&
           mari_recipe_set(recipe, "report", NULL, NULL, error);
}

bool mari_batch_plan_load(mari_batch_plan *plan, const char *path, mari_error *error)
{
    static const char *const members[] = {"avatars", "motions", "output", "type",
                                          "recipe",  "options", "clips",  NULL};
    *plan = (mari_batch_plan){.recipe = mari_recipe_begin(mari_recipe_tables)};
    json_t *root = mari_stored_load(path, "jobs", version, members, error);
    if (!root) return false;
    const char *folder = mari_path_folder(&plan->recipe.arena, path);
    bool done =
        folder ? read_plan(plan, root, folder, error) : mari_arena_fail(&plan->recipe.arena, error);
    json_decref(root);
    if (!done) mari_error_prefix(error, "%s", path);
    return done;
}

char *mari_batch_output(mari_arena *arena, const mari_batch_plan *plan, int pair)
{
    const char *name =
        mari_arena_format(arena, "%s+%s%s", plan->avatars[pair / plan->motion_count].name,
                          plan->motions[pair % plan->motion_count].name, extensions[plan->type]);
    return name ? mari_path_join(arena, plan->folder, name) : NULL;
}
