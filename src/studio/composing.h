/* Making clips from others in a studio, and giving them props and events. */
#ifndef MARI_STUDIO_COMPOSING_H
#define MARI_STUDIO_COMPOSING_H

#include "studio/model.h"

/* All the values that an option is to have, for one clip or with NULL for all. With no `option`,
 * the clip loses every setting, and so ceases to be if the recipe made it. */
typedef struct mari_studio_values {
    const char *option, *clip;
    const char *const *texts; /* ends with NULL */
} mari_studio_values;

/* Makes the changes as one edit. A clip that they bring into being is among those exported. */
bool mari_studio_set_values(mari_studio *studio, const mari_studio_values *changes, int count);

/* What the recipe has made of a clip: "joined", "layered", "derived", or NULL for nothing. Such a
 * clip has no length until it is made. */
const char *mari_studio_clip_kind(const mari_studio *studio, const char *clip);

/* Opens the sample's move set, on the user's avatar if there is one. Returns a ticket. */
int mari_studio_open_move_set(mari_studio *studio);

/* The work of that. */
bool mari_recipe_open_move_set(mari_recipe *recipe, const char *scratch,
                               const mari_observer *observer, mari_error *error);

#endif
