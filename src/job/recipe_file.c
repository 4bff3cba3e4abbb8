#include "job/recipe_file.h"

#include "base/buffer.h"
#include "base/number.h"
#include "base/text.h"
#include "io/formats.h"
#include "io/stored_files.h"
#include "job/bake_job.h"
#include "job/export_job.h"
#include "job/package_job.h"
#include "support/file.h"
#include "support/storage.h"
#include <stdlib.h>
#include <string.h>

static const char *const members[] = {"avatar", "motions", "options", "clips", NULL};
static const mari_stored_format format = {"recipe", 1, members};

const mari_option_table *const mari_recipe_tables[] = {MARI_JOB_TABLES, &mari_export_table,
                                                       &mari_bake_table, &mari_package_table, NULL};

mari_recipe *mari_recipe_create(const mari_storage *storage, mari_error *error)
{
    mari_recipe *recipe = malloc(sizeof *recipe);
    if (!recipe) {
        mari_error_set(error, MARI_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *recipe = mari_recipe_begin(mari_recipe_tables);
    recipe->storage = storage;
    return recipe;
}

void mari_recipe_destroy(mari_recipe *recipe)
{
    if (recipe) mari_recipe_release(recipe);
    free(recipe);
}

static bool read_object(mari_recipe *recipe, const mari_option *option, const json_t *object,
                        const char *clip, const char *folder, mari_error *error)
{
    if (!json_is_object(object)) {
        return mari_fail(error, MARI_ERROR_INVALID, "\"%s\" needs an object, in braces%s",
                         option->name, option->repeats ? ", or a list of them" : "");
    }
    const char *text = mari_option_object_text(&recipe->arena, object);
    if (!text) return mari_fail(error, MARI_ERROR_MEMORY, "out of memory");
    if (!mari_recipe_add(recipe, option->name, text, clip, error)) return false;
    mari_recipe_entry *entry = &recipe->entries[recipe->entry_count - 1];
    if (!entry->input) return true;
    const char *path =
        mari_stored_file_path(&recipe->arena, recipe->storage, folder,
                              json_object_get(object, option->path_member), option->name, error);
    return path && mari_recipe_set_input(recipe, entry, path, error);
}

static bool read_value(mari_recipe *recipe, const mari_option *option, const json_t *value,
                       const char *clip, const char *folder, mari_error *error)
{
    mari_arena *arena = &recipe->arena;
    const char *text = json_string_value(value);
    float vector[3];
    if (option->kind == MARI_OPTION_OBJECT)
        return read_object(recipe, option, value, clip, folder, error);
    if (option->kind == MARI_OPTION_PATH) {
        text = mari_stored_file_path(arena, recipe->storage, folder, value, option->name, error);
        if (!text) return false;
    } else if (json_is_boolean(value)) {
        text = json_is_true(value) ? "on" : "off";
    } else if (json_is_number(value)) {
        text = mari_arena_string(arena, mari_number_shortest((float)json_number_value(value)).text);
    } else if (json_array_size(value) == 3 && mari_json_floats(vector, 3, value)) {
        text = mari_arena_format(arena, "%s,%s,%s", mari_number_shortest(vector[0]).text,
                                 mari_number_shortest(vector[1]).text,
                                 mari_number_shortest(vector[2]).text);
    } else if (!text || !*text) {
        return mari_fail(error, MARI_ERROR_INVALID, "\"%s\" needs %s", option->name,
                         option->kind == MARI_OPTION_VECTOR
                             ? "three numbers, with a point as the decimal separator"
                             : "a text, a number, true or false");
    }
    return mari_arena_check(arena, error) &&
           mari_recipe_add(recipe, option->name, text, clip, error);
}

/* What is set for all clips also outweighs a later file's value for one. */
static bool is_set(const mari_recipe *recipe, int entry_count, const char *name, const char *clip)
{
    for (const mari_recipe_entry *entry = recipe->entries; entry_count-- > 0; entry++) {
        if (mari_recipe_entry_is(entry, name, NULL) || mari_recipe_entry_is(entry, name, clip))
            return true;
    }
    return false;
}

/* The first `given` entries were there before the file was read. */
static bool read_options(mari_recipe *recipe, int given, const json_t *options, const char *clip,
                         const char *folder, mari_error *error)
{
    if (options && !json_is_object(options)) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "options must be an object, such as {\"fps\": 30}");
    }
    mari_recipe any = mari_recipe_begin(mari_recipe_tables);
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)options, name, value) {
        const mari_option *option = mari_recipe_find(recipe, name, NULL);
        bool nests = strcmp(name, "recipe") == 0;
        if (!option && !nests && !mari_recipe_find(&any, name, error)) return false;
        if (nests || (clip && !mari_clip_table_with(name))) {
            return mari_fail(error, MARI_ERROR_INVALID, "\"%s\" cannot be set %s", name,
                             clip ? "for one clip" : "in a recipe");
        }
        if (!option || is_set(recipe, given, name, clip)) continue;
        bool list = option->repeats && json_is_array(value);
        for (size_t i = 0; i < (list ? json_array_size(value) : 1); i++) {
            if (!read_value(recipe, option, list ? json_array_get(value, i) : value, clip, folder,
                            error))
                return false;
        }
    }
    return true;
}

bool mari_recipe_read_settings(mari_recipe *recipe, const json_t *object, const char *folder,
                               mari_error *error)
{
    int given = recipe->entry_count;
    json_t *clips = json_object_get(object, "clips"), *options;
    if (clips && !json_is_object(clips)) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "\"clips\" must be an object, such as {\"walk\": {\"loop\": \"on\"}}");
    }
    if (!read_options(recipe, given, json_object_get(object, "options"), NULL, folder, error))
        return false;
    const char *clip;
    json_object_foreach (clips, clip, options) {
        if (!read_options(recipe, given, options, clip, folder, error)) return false;
    }
    return true;
}

static bool read_input(mari_recipe *recipe, const json_t *value, const char *folder,
                       mari_error *error)
{
    const char *name = recipe->input_count ? "motions" : "avatar";
    const char *path =
        mari_stored_file_path(&recipe->arena, recipe->storage, folder, value, name, error);
    return path && mari_recipe_add_input(recipe, path, error);
}

static bool read_inputs(mari_recipe *recipe, const json_t *root, const char *folder,
                        mari_error *error)
{
    const json_t *avatar = json_object_get(root, "avatar"),
                 *motions = json_object_get(root, "motions");
    if (!recipe->input_count && avatar && !read_input(recipe, avatar, folder, error)) return false;
    if (recipe->input_count != 1 || !motions) return true;
    if (!json_is_array(motions)) return read_input(recipe, motions, folder, error);
    for (size_t i = 0; i < json_array_size(motions); i++) {
        if (!read_input(recipe, json_array_get(motions, i), folder, error)) return false;
    }
    return true;
}

bool mari_recipe_recognise(const mari_storage *storage, const char *path)
{
    mari_buffer text = {0};
    bool is_json =
        mari_storage_read(&text, storage, path, mari_load_defaults().limits.file_bytes, NULL) &&
        mari_stored_recognise(mari_buffer_bytes(&text));
    bool is_recipe = is_json && (!mari_bytes_may_hold_avatar(mari_buffer_bytes(&text)) ||
                                 strstr((const char *)text.data, "\"marionette-recipe\""));
    mari_buffer_release(&text);
    return is_recipe;
}

bool mari_recipe_load(mari_recipe *recipe, const char *path, const mari_observer *observer,
                      mari_error *error)
{
    mari_load_options load;
    if (!mari_recipe_load_options(&load, recipe, observer, &recipe->arena, error)) return false;
    json_t *root = mari_stored_file_load(path, &format, &load, error);
    if (!root) return false;
    const char *folder = mari_path_folder(&recipe->arena, path);
    bool done = mari_arena_check(&recipe->arena, error) &&
                read_inputs(recipe, root, folder, error) &&
                mari_recipe_read_settings(recipe, root, folder, error);
    json_decref(root);
    if (!done) mari_error_prefix(error, "%s", path);
    return done;
}

static json_t *member(json_t *object, const char *key, json_t *(*make)(void))
{
    if (!json_object_get(object, key)) json_object_set_new(object, key, make());
    return json_object_get(object, key);
}

/* Gives NULL for text that is not UTF-8. */
static json_t *text_json(mari_arena *arena, const mari_storage *storage, const char *text,
                         bool is_path, const char *folder)
{
    return json_string(is_path ? mari_storage_relative(arena, storage, text, folder) : text);
}

static json_t *value_json(mari_arena *arena, const mari_storage *storage,
                          const mari_recipe_entry *entry, const char *folder)
{
    const mari_option *option = entry->option;
    if (option->kind != MARI_OPTION_OBJECT)
        return text_json(arena, storage, entry->text, option->kind == MARI_OPTION_PATH, folder);
    json_t *object = mari_json_parse(mari_bytes_of_text(entry->text), NULL);
    if (!entry->input ||
        json_object_set_new(object, option->path_member,
                            text_json(arena, storage, entry->input, true, folder)) == 0)
        return object;
    json_decref(object);
    return NULL;
}

bool mari_recipe_save(const char *path, const mari_recipe *recipe, mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    const char *folder = mari_path_folder(&arena, path);
    if (!folder) return mari_arena_fail(&arena, error);
    json_t *root = mari_stored_begin(&format);
    /* Paths are made relative to the folder through any links, so it must exist. */
    int failures = mari_storage_is_files(recipe->storage) && !mari_folder_create(folder, NULL);
    for (int i = 0; i < recipe->input_count; i++) {
        json_t *input = text_json(&arena, recipe->storage, recipe->inputs[i], true, folder);
        failures |= i ? json_array_append_new(member(root, "motions", json_array), input)
                      : json_object_set_new(root, "avatar", input);
    }
    for (const mari_recipe_entry *entry = recipe->entries;
         entry < recipe->entries + recipe->entry_count; entry++) {
        const mari_option *option = entry->option;
        if (strcmp(option->name, "recipe") == 0) continue;
        json_t *options = entry->clip
                              ? member(member(root, "clips", json_object), entry->clip, json_object)
                              : member(root, "options", json_object);
        json_t *value = value_json(&arena, recipe->storage, entry, folder);
        failures |= option->repeats
                        ? json_array_append_new(member(options, option->name, json_array), value)
                        : json_object_set_new(options, option->name, value);
    }
    mari_arena_release(&arena);
    if (!failures) return mari_stored_file_save(recipe->storage, path, root, error);
    json_decref(root);
    return mari_fail(error, MARI_ERROR_IO,
                     "%s: the recipe cannot be written; check its folder, and check that every "
                     "path in the recipe is UTF-8",
                     path);
}
