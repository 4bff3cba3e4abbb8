/* Telling what a file holds. */
#ifndef MARI_JOB_INSPECT_H
#define MARI_JOB_INSPECT_H

#include "support/json.h"
#include <marionette/load.h>

/* Describes an avatar, a motion, a packed clip, a package or a bake folder. With `bone_map_path`,
 * which may be NULL, it also writes the file's bone map there. */
json_t *mari_inspect(const char *path, const char *bone_map_path, const mari_load_options *options,
                     mari_error *error);

/* The same for a package in memory. */
json_t *mari_inspect_package(mari_bytes bytes, mari_error *error);

/* Appends such a description for people to read. */
void mari_inspect_text(mari_buffer *text, const json_t *description);

/* The "licence" member of an avatar's description. */
json_t *mari_inspect_licence(const mari_avatar *avatar);

#endif
