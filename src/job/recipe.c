#include "job/recipe.h"

#include "base/text.h"
#include "job/option_tables.h"
#include "support/charset.h"
#include "support/unicode.h"
#include <string.h>

mari_recipe mari_recipe_begin(const mari_option_table *const *tables)
{
    return (mari_recipe){.arena = mari_arena_begin(NULL, SIZE_MAX), .tables = tables};
}

static mari_recipe empty_like(const mari_recipe *recipe)
{
    mari_recipe empty = mari_recipe_begin(recipe->tables);
    empty.storage = recipe->storage;
    return empty;
}

void mari_recipe_release(mari_recipe *recipe)
{
    mari_arena_release(&recipe->arena);
    *recipe = empty_like(recipe);
}

bool mari_recipe_add_input(mari_recipe *recipe, const char *path, mari_error *error)
{
    path = mari_storage_spelling(&recipe->arena, recipe->storage, path);
    const char *copy = path ? mari_arena_string(&recipe->arena, path) : NULL;
    const char **inputs = mari_arena_grow(&recipe->arena, recipe->inputs, recipe->input_count,
                                          &recipe->input_capacity, sizeof *inputs);
    if (!copy || !inputs) return mari_arena_fail(&recipe->arena, error);
    recipe->inputs = inputs;
    inputs[recipe->input_count++] = copy;
    return true;
}

const mari_option *mari_recipe_find(const mari_recipe *recipe, const char *name, mari_error *error)
{
    const mari_option_table *owner = mari_option_table_with(recipe->tables, name);
    if (owner) return mari_option_find(owner, name);
    mari_suggestion nearest = {0};
    for (const mari_option_table *const *table = recipe->tables; *table; table++) {
        for (int i = 0; i < (*table)->row_count; i++) {
            mari_text_suggest(&nearest, name, (*table)->rows[i].name);
        }
    }
    if (nearest.text) {
        mari_error_set(error, MARI_ERROR_INVALID,
                       "the option '%s' does not exist; did you mean the option '%s'?", name,
                       nearest.text);
    } else {
        mari_error_set(error, MARI_ERROR_INVALID,
                       "the option '%s' does not exist; the help lists them all", name);
    }
    return NULL;
}

static bool same_clip(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool mari_recipe_entry_is(const mari_recipe_entry *entry, const char *name, const char *clip)
{
    return same_clip(entry->clip, clip) && strcmp(entry->option->name, name) == 0;
}

/* Of the first `count`. */
static void remove_entries(mari_recipe *recipe, int count, const char *name, const char *clip)
{
    int kept = 0;
    for (int i = 0; i < recipe->entry_count; i++) {
        mari_recipe_entry entry = recipe->entries[i];
        if (i >= count || !mari_recipe_entry_is(&entry, name, clip))
            recipe->entries[kept++] = entry;
    }
    recipe->entry_count = kept;
}

static bool check_value(const mari_option_table *table, const mari_option *option, const char *text,
                        mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    void *trial = mari_arena_alloc(&arena, 1, table->size);
    bool valid = trial ? mari_option_apply(trial, option, text, &arena, error)
                       : mari_arena_fail(&arena, error);
    mari_arena_release(&arena);
    return valid;
}

/* Loaded clips have composed names. */
static const char *copy_clip_name(mari_arena *arena, const char *name)
{
    name = mari_text_composed(arena, name);
    return name ? mari_arena_string(arena, name) : NULL;
}

static bool names_clip(const mari_option *option)
{
    return strcmp(option->name, "clip") == 0 || strcmp(option->name, "source") == 0 ||
           strcmp(option->name, "hero") == 0;
}

static const char *copy_value(mari_recipe *recipe, const mari_option *option, const char *text)
{
    mari_arena *arena = &recipe->arena;
    if (names_clip(option)) return copy_clip_name(arena, text);
    return mari_arena_string(arena, text);
}

bool mari_recipe_set_input(mari_recipe *recipe, mari_recipe_entry *entry, const char *path,
                           mari_error *error)
{
    mari_arena *arena = &recipe->arena;
    const char *text = mari_option_with_input(arena, entry->option, entry->text, path),
               *input = text ? mari_arena_string(arena, path) : NULL;
    if (!mari_arena_check(arena, error)) return false;
    if (!input) {
        return mari_fail(error, MARI_ERROR_INVALID, "the path in the option '%s' must be UTF-8",
                         entry->option->name);
    }
    entry->text = text;
    entry->input = input;
    return true;
}

bool mari_recipe_add(mari_recipe *recipe, const char *name, const char *text, const char *clip,
                     mari_error *error)
{
    const mari_option *option = mari_recipe_find(recipe, name, error);
    if (option && clip && !mari_clip_table_with(name)) {
        return mari_fail(error, MARI_ERROR_INVALID, "the option '%s' cannot be set for one clip",
                         name);
    }
    if (option && !clip && option->needs_clip) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the option '%s' applies to one clip; give it under \"clips\" in a recipe",
                         name);
    }
    if (!option || !check_value(mari_option_table_with(recipe->tables, name), option, text, error))
        return false;
    mari_arena *arena = &recipe->arena;
    mari_recipe_entry entry = {option, copy_value(recipe, option, text),
                               clip ? copy_clip_name(arena, clip) : NULL, NULL};
    const char *input = mari_option_input(arena, option, text);
    if (input && !mari_recipe_set_input(
                     recipe, &entry, mari_storage_spelling(arena, recipe->storage, input), error))
        return false;
    mari_recipe_entry *entries = mari_arena_grow(arena, recipe->entries, recipe->entry_count,
                                                 &recipe->entry_capacity, sizeof entry);
    if (!mari_arena_check(arena, error)) return false;
    recipe->entries = entries;
    entries[recipe->entry_count++] = entry;
    return true;
}

bool mari_recipe_set(mari_recipe *recipe, const char *name, const char *text, const char *clip,
                     mari_error *error)
{
    int earlier = recipe->entry_count;
    const mari_option *option = mari_recipe_find(recipe, name, error);
    if (!option || (text && !mari_recipe_add(recipe, name, text, clip, error))) return false;
    if (clip) clip = mari_text_composed(&recipe->arena, clip);
    if (!mari_arena_check(&recipe->arena, error)) return false;
    if (!text || !option->repeats) remove_entries(recipe, earlier, name, clip);
    return true;
}

bool mari_recipe_copy(mari_recipe *copy, const mari_recipe *recipe, mari_error *error)
{
    *copy = empty_like(recipe);
    for (int i = 0; i < recipe->input_count; i++) {
        if (!mari_recipe_add_input(copy, recipe->inputs[i], error)) return false;
    }
    for (int i = 0; i < recipe->entry_count; i++) {
        const mari_recipe_entry *entry = &recipe->entries[i];
        if (!mari_recipe_add(copy, entry->option->name, entry->text, entry->clip, error))
            return false;
    }
    return true;
}

const char *mari_recipe_get(const mari_recipe *recipe, const char *name, const char *clip)
{
    for (int i = recipe->entry_count - 1; i >= 0; i--) {
        if (mari_recipe_entry_is(&recipe->entries[i], name, clip)) return recipe->entries[i].text;
    }
    return NULL;
}

const char *mari_recipe_entry_names_clip(const mari_recipe_entry *entry)
{
    return mari_recipe_entry_is(entry, "clip", NULL) ? entry->text : entry->clip;
}

bool mari_recipe_fill_for(void *target, const mari_option_table *table, const mari_recipe *recipe,
                          const char *clip, mari_arena *arena, mari_error *error)
{
    for (int i = 0; i < recipe->entry_count; i++) {
        const mari_recipe_entry *entry = &recipe->entries[i];
        if (!same_clip(entry->clip, clip)) continue;
        const mari_option *option = mari_option_find(table, entry->option->name);
        if (option && !mari_option_apply(target, option, entry->text, arena, error)) return false;
    }
    return true;
}

bool mari_recipe_fill(void *target, const mari_option_table *table, const mari_recipe *recipe,
                      const char *clip, mari_arena *arena, mari_error *error)
{
    return mari_recipe_fill_for(target, table, recipe, NULL, arena, error) &&
           (!clip || mari_recipe_fill_for(target, table, recipe, clip, arena, error));
}

bool mari_recipe_load_options(mari_load_options *load, const mari_recipe *recipe,
                              const mari_observer *observer, mari_arena *arena, mari_error *error)
{
    *load = mari_load_defaults();
    load->storage = recipe->storage;
    if (observer) load->observer = *observer;
    return mari_recipe_fill(load, &mari_load_table, recipe, NULL, arena, error) &&
           mari_charset_check(load->encoding, error);
}
