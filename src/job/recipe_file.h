/* Recipes as JSON files. Paths in a file are relative to that file. */
#ifndef MARI_JOB_RECIPE_FILE_H
#define MARI_JOB_RECIPE_FILE_H

#include "job/recipe.h"
#include "support/json.h"

/* Every table that a recipe file may draw on, whichever command reads it; ends with NULL. */
extern const mari_option_table *const mari_recipe_tables[];

/* Whether the file is JSON, and no glTF. */
bool mari_recipe_recognise(const mari_storage *storage, const char *path);

/* As mari_recipe_load, for the "options" and "clips" members of an object that lies in `folder`.
 * Options that belong only to another command are passed over. */
bool mari_recipe_read_settings(mari_recipe *recipe, const json_t *object, const char *folder,
                               mari_error *error);

#endif
