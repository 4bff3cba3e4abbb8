/* Names for formats that find things by name, and for messages. */
#ifndef MARI_ASSET_NAMES_H
#define MARI_ASSET_NAMES_H

#include "base/arena.h"

/* Returns `count` names, none empty and no two alike. The first holder of a name keeps it; later
 * ones get "_2", "_3" and so on, and an empty or NULL one is called `fallback`. The result may
 * point at the given text. NULL when the arena refuses. */
const char **mari_unique_names(mari_arena *arena, const char *const *names, int count,
                               const char *fallback);

/* The same for the names of files, which some file systems compare without regard to case. None
 * may be empty. */
const char **mari_unique_file_names(mari_arena *arena, const char *const *names, int count);

/* For a message that lists the choices: `list` with its entry number `index` added, after a comma.
 * It grows no further after 40. NULL when the arena refuses, or has refused. */
const char *mari_names_append(mari_arena *arena, const char *list, int index, const char *name);

#endif
