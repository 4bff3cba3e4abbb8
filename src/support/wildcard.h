/* Wildcards in paths, for shells that pass them on as they were typed, as those of Windows do. */
#ifndef MARI_SUPPORT_WILDCARD_H
#define MARI_SUPPORT_WILDCARD_H

#include "base/arena.h"

/* `*` stands for any run of characters and `?` for one. The case of ASCII letters is ignored. */
bool mari_wildcard_matches(const char *pattern, const char *name);

/* The paths that match, sorted by their bytes within each folder. Any part of the pattern may have
 * wildcards, which pass over hidden entries. A path that exists as it is written, or has no
 * wildcard, gives itself. Fails with MARI_ERROR_IO when nothing matches. */
bool mari_wildcard_expand(char ***paths, int *count, mari_arena *arena, const char *pattern,
                          mari_error *error);

#endif
