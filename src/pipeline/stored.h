/* Our own JSON files, each of which starts {"format": "marionette-<kind>", "version": N}. */
#ifndef MARI_PIPELINE_STORED_H
#define MARI_PIPELINE_STORED_H

#include "support/json.h"

/* An object with those two members. */
json_t *mari_stored_begin(const char *kind, int version);

/* Writes the object, whole or not at all, and releases it. */
bool mari_stored_save(const char *path, json_t *object, mari_error *error);

/* Refuses another kind, and a version above `newest`. A file written by hand may leave both
 * members out, and is then of version 1. `members` lists the others that it may have, and ends
 * with NULL: a misspelt one must not pass in silence. */
json_t *mari_stored_load(const char *path, const char *kind, int newest, const char *const *members,
                         mari_error *error);

/* The same from memory, for a caller that checks the members itself. */
json_t *mari_stored_parse(mari_bytes text, const char *kind, int newest, mari_error *error);

#endif
