/* Recipes as JSON files. Paths in a file are relative to that file. */
#ifndef MARI_JOB_RECIPE_FILE_H
#define MARI_JOB_RECIPE_FILE_H

#include "job/recipe.h"
#include "support/json.h"

/* Every table that a recipe file may draw on, whichever command reads it; ends with NULL. */
extern const mari_option_table *const mari_recipe_tables[];

/* Whether the file is JSON, and no glTF. */
bool mari_recipe_recognise(const char *path);

/* Adds the file's inputs and settings beneath those that the recipe already holds, which win.
 * Settings that belong only to another command are passed over. */
bool mari_recipe_load(mari_recipe *recipe, const char *path, const mari_observer *observer,
                      mari_error *error);

/* The same for the "options" and "clips" members of an object that lies in `folder`. */
bool mari_recipe_read_settings(mari_recipe *recipe, const json_t *object, const char *folder,
                               mari_error *error);

bool mari_recipe_save(const char *path, const mari_recipe *recipe, mari_error *error);

#endif
