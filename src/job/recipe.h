/* A recipe: input files and settings, as text, from a command line, a file or the studio. Whoever
 * does the work fills its own options from it, so all three give the same bytes. */
#ifndef MARI_JOB_RECIPE_H
#define MARI_JOB_RECIPE_H

#include "job/option.h"

typedef struct mari_recipe_entry {
    const mari_option *option;
    const char *text;
    const char *clip; /* the only clip that it is for, or NULL */
} mari_recipe_entry;

typedef struct mari_recipe {
    mari_arena arena;
    const mari_option_table *const *tables; /* the settings that it may hold; ends with NULL */
    int input_count, input_capacity;
    const char **inputs; /* the avatar, then motions */
    int entry_count, entry_capacity;
    mari_recipe_entry *entries;
} mari_recipe;

mari_recipe mari_recipe_begin(const mari_option_table *const *tables);
void mari_recipe_release(mari_recipe *recipe);

/* Whatever happens, release the copy. */
bool mari_recipe_copy(mari_recipe *copy, const mari_recipe *recipe, mari_error *error);

bool mari_recipe_add_input(mari_recipe *recipe, const char *path, mari_error *error);

/* The error suggests the nearest name. */
const mari_option *mari_recipe_find(const mari_recipe *recipe, const char *name, mari_error *error);

/* Checks and copies the value. It replaces an earlier one unless the setting repeats; a NULL
 * `text` removes every earlier one. */
bool mari_recipe_set(mari_recipe *recipe, const char *name, const char *text, const char *clip,
                     mari_error *error);

/* The same for a caller that knows that there is no earlier value to replace. */
bool mari_recipe_add(mari_recipe *recipe, const char *name, const char *text, const char *clip,
                     mari_error *error);

/* The last value for all clips, or for exactly this one; NULL when there is none. */
const char *mari_recipe_get(const mari_recipe *recipe, const char *name);
const char *mari_recipe_get_for(const mari_recipe *recipe, const char *name, const char *clip);

bool mari_recipe_entry_is(const mari_recipe_entry *entry, const char *name, const char *clip);

/* The clip that the entry chooses or is for, or NULL. */
const char *mari_recipe_entry_names_clip(const mari_recipe_entry *entry);

/* Stores the recipe's values for one table in `target`, which already holds the defaults: those
 * for all clips, then those for `clip`, which may be NULL. `target` borrows from the recipe and
 * from `arena`. Threads with arenas of their own may share a recipe. */
bool mari_recipe_fill(void *target, const mari_option_table *table, const mari_recipe *recipe,
                      const char *clip, mari_arena *arena, mari_error *error);

#endif
