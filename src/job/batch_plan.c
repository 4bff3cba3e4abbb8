/* Reading a job file. */
#include "job/batch.h"

#include "asset/names.h"
#include "base/text.h"
#include "io/formats.h"
#include "io/stored_files.h"
#include "job/batch_stamp.h"
#include "job/export_job.h"
#include "job/recipe_file.h"
#include "support/file.h"
#include "support/title.h"
#include <limits.h>
#include <string.h>

static const char *const members[] = {"avatars", "motions", "output", "type",
                                      "recipe",  "options", "clips",  NULL};
static const mari_stored_format format = {"jobs", 1, members};

typedef struct input_list {
    mari_arena *arena;
    const mari_load_options *load;
    const char *encoding, *output_folder;
    mari_batch_input *items;
    int count, capacity;
} input_list;

static bool add_input(input_list *list, const char *path, mari_error *error)
{
    mari_arena *arena = list->arena;
    const char *title = mari_title_of_path(arena, path, list->encoding, NULL, error);
    if (!title) return false;
    char *name = mari_path_safe_name(arena, title);
    for (char *plus = name; plus && (plus = strchr(plus, '+'));) *plus = '_';
    list->items =
        mari_arena_grow(arena, list->items, list->count, &list->capacity, sizeof *list->items);
    if (!mari_arena_check(arena, error)) return false;
    list->items[list->count++] = (mari_batch_input){path, name};
    return true;
}

static bool make_names_unique(const input_list *list, mari_error *error)
{
    const char **names = MARI_NEW(list->arena, const char *, list->count);
    for (int i = 0; names && i < list->count; i++) names[i] = list->items[i].name;
    names = names ? mari_unique_file_names(list->arena, names, list->count) : NULL;
    for (int i = 0; names && i < list->count; i++) list->items[i].name = names[i];
    return mari_arena_check(list->arena, error);
}

static bool is_usually_motion(const char *path)
{
    return mari_format_of_path(path, MARI_FORMAT_AVATAR)->usually_motion;
}

/* Of a format that usually holds motions, a file needs a mesh to be an avatar. One with a clip too
 * is taken only from a folder that has no surer avatar. */
static bool keep_avatars(char **paths, int *count, const input_list *list, mari_error *error)
{
    bool *doubtful = MARI_NEW(list->arena, bool, *count), any_sure = false;
    if (!doubtful) return mari_arena_fail(list->arena, error);
    int models = 0;
    for (int i = 0; i < *count; i++) {
        if (is_usually_motion(paths[i]) && !mari_inputs_has_mesh(paths[i], list->load)) continue;
        doubtful[models] =
            is_usually_motion(paths[i]) && mari_inputs_has_moving_clip(paths[i], list->load);
        any_sure |= !doubtful[models];
        paths[models++] = paths[i];
    }
    *count = 0;
    for (int i = 0; i < models; i++) {
        if (!doubtful[i] || !any_sure) {
            paths[(*count)++] = paths[i];
            continue;
        }
        mari_warn(
            &list->load->observer,
            "%s has a clip, so it was treated as a motion; to use it as an avatar, list it by name",
            paths[i]);
    }
    return true;
}

static bool add_path(input_list *list, const char *path, bool avatars, mari_error *error)
{
    if (!mari_path_is_folder(path)) return add_input(list, path, error);
    char **paths;
    int count;
    if (!mari_inputs_list_folder(&paths, &count, list->arena, NULL, path,
                                 avatars ? MARI_FORMAT_AVATAR : MARI_FORMAT_MOTION, error))
        return false;
    /* What an earlier run wrote beside the inputs is no input. */
    bool holds_outputs = mari_path_same(path, list->output_folder);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (!holds_outputs || !mari_stamp_exists(paths[i])) paths[kept++] = paths[i];
    count = kept;
    if (avatars && !keep_avatars(paths, &count, list, error)) return false;
    if (kept && !count)
        return mari_fail(error, MARI_ERROR_INVALID,
                         "%s: this folder has only motions, and no avatar", path);
    for (int i = 0; i < count; i++) {
        if (!add_input(list, paths[i], error)) return false;
    }
    return true;
}

static bool read_inputs(mari_batch_input **items, int *count, mari_batch_plan *plan,
                        const json_t *root, const char *key, const char *folder,
                        const mari_observer *observer, mari_error *error)
{
    const json_t *paths = json_object_get(root, key);
    bool is_list = json_array_size(paths) > 0;
    if (!is_list && !json_is_string(paths))
        return mari_fail(error, MARI_ERROR_CORRUPT, "\"%s\" must be a list of files or folders",
                         key);
    mari_arena *arena = &plan->recipe.arena;
    mari_load_options load;
    if (!mari_recipe_load_options(&load, &plan->recipe, observer, arena, error)) return false;
    input_list list = {.arena = arena,
                       .load = &load,
                       .encoding = mari_recipe_get(&plan->recipe, "encoding", NULL),
                       .output_folder = plan->folder};
    for (size_t i = 0; i < (is_list ? json_array_size(paths) : 1); i++) {
        const char *path = mari_stored_file_path(
            arena, NULL, folder, is_list ? json_array_get(paths, i) : paths, key, error);
        if (!path || !add_path(&list, path, strcmp(key, "avatars") == 0, error)) return false;
    }
    if (!list.count)
        return mari_fail(error, MARI_ERROR_INVALID,
                         "\"%s\" contains only files that an earlier run wrote", key);
    *items = list.items;
    *count = list.count;
    return make_names_unique(&list, error);
}

static bool read_type(mari_batch_plan *plan, const json_t *root, mari_error *error)
{
    const mari_format *usual = mari_recipe_target_format(&plan->recipe);
    const char *type = json_object_get(root, "type") ? mari_json_string(root, "type", "")
                       : usual                       ? usual->extension + 1
                                                     : "glb";
    plan->extension = mari_text_same(type, "bake") ? "" : NULL;
    for (const mari_format *row = mari_formats; row->extension; row++) {
        if (row->write && mari_text_same(type, row->extension + 1))
            plan->extension = row->extension;
    }
    return plan->extension ||
           mari_fail(error, MARI_ERROR_CORRUPT,
                     "\"type\" must be bake, or one of these without its dot: %s",
                     mari_format_extensions(MARI_FORMAT_EXPORT, 0).text);
}

static bool read_settings(mari_recipe *recipe, const json_t *root, const char *folder,
                          const mari_observer *observer, mari_error *error)
{
    static const char *const own_files[] = {"output", "report"};
    if (!mari_recipe_read_settings(recipe, root, folder, error)) return false;
    for (int i = 0; i < MARI_COUNT_OF(own_files); i++) {
        if (!mari_recipe_get(recipe, own_files[i], NULL)) continue;
        return mari_fail(
            error, MARI_ERROR_CORRUPT,
            "the option \"%s\" names one file, which the pairs of a batch cannot share; remove it",
            own_files[i]);
    }
    const json_t *beneath = json_object_get(root, "recipe");
    if (!beneath) return true;
    const char *path =
        mari_stored_file_path(&recipe->arena, NULL, folder, beneath, "recipe", error);
    if (!path || !mari_recipe_load(recipe, path, observer, error)) return false;
    recipe->input_count = 0; /* a recipe's own files stand aside */
    for (int i = 0; i < MARI_COUNT_OF(own_files); i++)
        mari_recipe_set(recipe, own_files[i], NULL, NULL, NULL);
    return true;
}

static bool read_plan(mari_batch_plan *plan, const json_t *root, const char *folder,
                      const mari_observer *observer, mari_error *error)
{
    mari_arena *arena = &plan->recipe.arena;
    plan->folder = mari_stored_file_path(arena, NULL, folder, json_object_get(root, "output"),
                                         "output", error);
    if (!plan->folder || !read_settings(&plan->recipe, root, folder, observer, error) ||
        !read_type(plan, root, error) ||
        !read_inputs(&plan->avatars, &plan->avatar_count, plan, root, "avatars", folder, observer,
                     error) ||
        !read_inputs(&plan->motions, &plan->motion_count, plan, root, "motions", folder, observer,
                     error)) {
        return false;
    }
    if ((double)plan->avatar_count * plan->motion_count > INT_MAX / 2) {
        return mari_fail(
            error, MARI_ERROR_LIMIT,
            "there are more than a billion pairs of an avatar and a motion; split the job file");
    }
    return true;
}

bool mari_batch_plan_load(mari_batch_plan *plan, const char *path, const char *encoding,
                          const mari_observer *observer, mari_error *error)
{
    *plan = (mari_batch_plan){.recipe = mari_recipe_begin(mari_recipe_tables)};
    mari_load_options load;
    if (!mari_recipe_set(&plan->recipe, "encoding", encoding, NULL, error) ||
        !mari_recipe_load_options(&load, &plan->recipe, observer, &plan->recipe.arena, error))
        return false;
    json_t *root = mari_stored_file_load(path, &format, &load, error);
    if (!root) return false;
    const char *folder = mari_path_folder(&plan->recipe.arena, path);
    bool done = folder ? read_plan(plan, root, folder, observer, error)
                       : mari_arena_fail(&plan->recipe.arena, error);
    json_decref(root);
    if (!done) mari_error_prefix(error, "%s", path);
    return done;
}

char *mari_batch_output(mari_arena *arena, const mari_batch_plan *plan, int pair)
{
    const char *name =
        mari_arena_format(arena, "%s+%s%s", plan->avatars[pair / plan->motion_count].name,
                          plan->motions[pair % plan->motion_count].name, plan->extension);
    return name ? mari_path_join(arena, plan->folder, name) : NULL;
}
