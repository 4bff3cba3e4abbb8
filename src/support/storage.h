/* Asking any storage about its paths. On the file system these follow links; in another storage a
 * path is only text. `storage` may be NULL throughout. */
#ifndef MARI_SUPPORT_STORAGE_H
#define MARI_SUPPORT_STORAGE_H

#include "base/arena.h"
#include <marionette/storage.h>

/* Whether it is the file system itself, where a folder of outputs can be swapped in whole. */
bool mari_storage_is_files(const mari_storage *storage);

mari_path_kind mari_storage_find(const mari_storage *storage, const char *path);

static inline bool mari_storage_has(const mari_storage *storage, const char *path)
{
    return mari_storage_find(storage, path) != MARI_PATH_MISSING;
}

static inline bool mari_storage_has_folder(const mari_storage *storage, const char *path)
{
    return mari_storage_find(storage, path) == MARI_PATH_FOLDER;
}

/* As mari_folder_list, mari_path_same, mari_path_is_inside and mari_path_relative. */
bool mari_storage_list(char ***paths, int *count, mari_arena *arena, const mari_storage *storage,
                       const char *folder, mari_error *error);
bool mari_storage_same(const mari_storage *storage, const char *a, const char *b);
bool mari_storage_is_inside(const mari_storage *storage, const char *path, const char *folder);
char *mari_storage_relative(mari_arena *arena, const mari_storage *storage, const char *path,
                            const char *folder);

/* Whether writing to one would replace the other. Neither need exist. */
bool mari_storage_same_place(const mari_storage *storage, const char *a, const char *b);

/* Tries whether a file, or a folder, could be written there, and leaves nothing behind. */
bool mari_storage_check_writable(const mari_storage *storage, const char *path, bool as_folder,
                                 mari_error *error);

/* The path as callbacks get it: without "." or empty parts, and with ".." only at its start. NULL
 * when the arena refuses. */
char *mari_storage_plain_path(mari_arena *arena, const char *path);

/* What follows `folder` and a slash in `path`, or NULL when it is not below. Both are plain. */
const char *mari_storage_below(const char *path, const char *folder);

#endif
