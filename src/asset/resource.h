/* The files that a model names beside itself. */
#ifndef MARI_ASSET_RESOURCE_H
#define MARI_ASSET_RESOURCE_H

#include <marionette/load.h>

/* Turns backslashes into slashes, in place. */
void mari_path_forward_slashes(char *path);

/* Whether a path with forward slashes is absolute, or climbs out of the folder where it starts. */
bool mari_path_leaves_folder(const char *path);

/* Through `options->read_resource`, which must be set. That may fail without filling `error`. */
bool mari_resource_read(mari_buffer *content, const char *path, const mari_load_options *options,
                        mari_error *error);

#endif
