/* The inside of a recipe: input files and options, as text. Whoever does the work fills its own
 * structs from it, so every front end gets the same bytes. */
#ifndef MARI_JOB_RECIPE_H
#define MARI_JOB_RECIPE_H

#include "job/option.h"

typedef struct mari_recipe_entry {
    const mari_option *option;
    const char *text;
    const char *clip;  /* the only clip that it is for, or NULL */
    const char *input; /* the file or folder that it reads, or NULL */
} mari_recipe_entry;

struct mari_recipe {
    mari_arena arena;
    const mari_option_table *const *tables; /* the options that it may hold; ends with NULL */
    const mari_storage *storage;
    int input_count, input_capacity;
    const char **inputs; /* the avatar, then motions */
    int entry_count, entry_capacity;
    mari_recipe_entry *entries;
};

/* On the file system, until `storage` is set. A release empties it, and keeps its storage. */
mari_recipe mari_recipe_begin(const mari_option_table *const *tables);
void mari_recipe_release(mari_recipe *recipe);

/* Whatever happens, release the copy. */
bool mari_recipe_copy(mari_recipe *copy, const mari_recipe *recipe, mari_error *error);

/* The error suggests the nearest name. */
const mari_option *mari_recipe_find(const mari_recipe *recipe, const char *name, mari_error *error);

/* As mari_recipe_set, for a caller that knows that there is no earlier value to replace. */
bool mari_recipe_add(mari_recipe *recipe, const char *name, const char *text, const char *clip,
                     mari_error *error);

/* Makes one of the recipe's entries read another path. A NULL `path` fails as the arena has. */
bool mari_recipe_set_input(mari_recipe *recipe, mari_recipe_entry *entry, const char *path,
                           mari_error *error);

bool mari_recipe_entry_is(const mari_recipe_entry *entry, const char *name, const char *clip);

/* The clip that the entry chooses or is for, or NULL. */
const char *mari_recipe_entry_names_clip(const mari_recipe_entry *entry);

/* Stores the recipe's values for one table in `target`, which already holds the defaults: those
 * for all clips, then those for `clip`, which may be NULL. `target` borrows from the recipe and
 * from `arena`. Threads with arenas of their own may share a recipe. */
bool mari_recipe_fill(void *target, const mari_option_table *table, const mari_recipe *recipe,
                      const char *clip, mari_arena *arena, mari_error *error);

/* The same with only the values that are for exactly this clip. */
bool mari_recipe_fill_for(void *target, const mari_option_table *table, const mari_recipe *recipe,
                          const char *clip, mari_arena *arena, mari_error *error);

/* The options with which the recipe's files are read. `observer` may be NULL. */
bool mari_recipe_load_options(mari_load_options *load, const mari_recipe *recipe,
                              const mari_observer *observer, mari_arena *arena, mari_error *error);

#endif
