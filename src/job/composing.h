/* What a recipe says of joins, layers, holds and events. */
#ifndef MARI_JOB_COMPOSING_H
#define MARI_JOB_COMPOSING_H

#include "job/recipe.h"

/* The clip that an entry of "source", "join" or "layer" names. NULL for any other entry, and when
 * the arena refuses. */
const char *mari_recipe_entry_uses(mari_arena *arena, const mari_recipe_entry *entry);

/* For the first entry of a clip that the recipe makes: its source, or its first part. Otherwise
 * NULL. Clips are made in that order, which a recipe keeps when it is saved. */
const char *mari_recipe_origin(mari_arena *arena, const mari_recipe *recipe, int entry);

/* Whether the clip, or its source, has parts or layers. With NULL, whether any clip has. */
bool mari_recipe_composes(const mari_recipe *recipe, const char *clip);

#endif
