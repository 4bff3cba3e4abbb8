/* The option 'prop'. */
#ifndef MARI_JOB_PROPS_H
#define MARI_JOB_PROPS_H

#include "job/recipe.h"

/* Loads the file of each "prop", and attaches it. The error names that file. */
bool mari_recipe_attach_props(mari_avatar *avatar, const mari_recipe *recipe,
                              const mari_load_options *load, mari_error *error);

#endif
