/* Files that are handed over with no place of their own, as a browser is given them. Each lot lies
 * in a numbered folder of the inbox, under the names that the user knows: <inbox>/3/girl/girl.vrm.
 */
#ifndef MARI_STUDIO_GIVEN_H
#define MARI_STUDIO_GIVEN_H

#include "studio/recipe_edit.h"

/* The name that the user knows, or NULL for a path that is not in the inbox. */
const char *mari_given_name(const char *path, const char *inbox);

/* As mari_recipe_open, for a lot that may hold anything, in folders too. It picks out the avatar,
 * the motions and a recipe. A file that the recipe names is looked for by its name, in the lot and
 * among the files that are open. A motion replaces an earlier one of the same name. */
bool mari_given_open(int *recipe_among_paths, mari_recipe *recipe, const char *const *paths,
                     int count, mari_file_role role, mari_places places,
                     const mari_observer *observer, mari_error *error);

/* As mari_recipe_save_whole, with the given files named as if they lay beside `path`. With
 * `with_files` they are copied there. */
bool mari_given_save(const char *path, const mari_recipe *recipe, const mari_preview_files *files,
                     mari_places places, bool with_files, mari_error *error);

#endif
