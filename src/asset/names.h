/* Names for formats that find things by name. */
#ifndef MARI_ASSET_NAMES_H
#define MARI_ASSET_NAMES_H

#include "base/arena.h"

/* Returns `count` names, none empty and no two alike. The first holder of a name keeps it; later
 * ones get "_2", "_3" and so on, and an empty or NULL one is called `fallback`. The result may
 * point at the given text. NULL when the arena refuses. */
const char **mari_unique_names(mari_arena *arena, const char *const *names, int count,
                               const char *fallback);

#endif
