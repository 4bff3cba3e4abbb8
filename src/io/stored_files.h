/* Our own JSON files in a storage. Each function that reads takes its storage, the encoding and the
 * observer from `load`. Every error and warning names the file. */
#ifndef MARI_IO_STORED_FILES_H
#define MARI_IO_STORED_FILES_H

#include "support/stored.h"
#include <marionette/load.h>

/* Replaces `text` with the file's content as UTF-8. `kind` is that of its mari_stored_format. */
bool mari_stored_file_read(mari_buffer *text, const char *path, const char *kind,
                           const mari_load_options *load, mari_error *error);

/* As mari_stored_parse. */
json_t *mari_stored_file_load(const char *path, const mari_stored_format *format,
                              const mari_load_options *load, mari_error *error);

/* Writes the object, and releases it. */
bool mari_stored_file_save(const mari_storage *storage, const char *path, json_t *object,
                           mari_error *error);

/* The path that the member `name` of a file in `folder` gives, or NULL. A backslash separates
 * folders, unless a file has it in its name. */
const char *mari_stored_file_path(mari_arena *arena, const mari_storage *storage,
                                  const char *folder, const json_t *value, const char *name,
                                  mari_error *error);

bool mari_bone_map_load(mari_humanoid *humanoid, const char *path, const mari_skeleton *skeleton,
                        const mari_load_options *load, mari_error *error);
bool mari_bone_map_save(const mari_storage *storage, const char *path,
                        const mari_humanoid *humanoid, const mari_skeleton *skeleton,
                        mari_error *error);

#endif
