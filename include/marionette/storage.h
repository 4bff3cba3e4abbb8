/* Where the library reads and writes files: the file system, memory, or a program's own callbacks.
 * Wherever a `const mari_storage *` is asked for, NULL means the file system. */
#ifndef MARIONETTE_STORAGE_H
#define MARIONETTE_STORAGE_H

#include <marionette/base.h>

MARI_BEGIN_C

typedef enum mari_path_kind { MARI_PATH_MISSING, MARI_PATH_FILE, MARI_PATH_FOLDER } mari_path_kind;

typedef void mari_storage_visit(void *visitor, const char *name);

/* Paths are UTF-8 with "/" between their parts. The library resolves "." and ".." before it calls,
 * and the top folder is ".". Calls come on the thread that called the library. A callback that
 * fails fills `error`, which is never NULL. */
typedef struct mari_storage {
    mari_path_kind (*find)(void *context, const char *path);
    /* Fills the empty `bytes`, with mari_buffer_assign. It may refuse a file of more than `limit`
     * bytes unread; the library refuses it otherwise. */
    bool (*read)(mari_buffer *bytes, void *context, const char *path, size_t limit,
                 mari_error *error);
    /* Stores a whole file, in place of any earlier one. `bytes` lasts only for the call. An output
     * of several files gets the one that names the others last, such as a bake's manifest. */
    bool (*write)(void *context, const char *path, mari_bytes bytes, mari_error *error);
    /* Calls `visit` with the name of each file and folder in `folder`, in any order. It may be NULL
     * when `find` reports no folders. */
    bool (*list)(void *context, const char *folder, mari_storage_visit *visit, void *visitor,
                 mari_error *error);
    void *context;
} mari_storage;

/* Replaces the content of `buffer` with a copy of `bytes`. */
MARI_API bool mari_buffer_assign(mari_buffer *buffer, mari_bytes bytes, mari_error *error);

/* The file system's callbacks, for a storage of your own to pass calls on to. */
MARI_API const mari_storage *mari_file_storage(void);

/* These two call any storage as the library does. The first replaces the content of `bytes`. */
MARI_API bool mari_storage_read(mari_buffer *bytes, const mari_storage *storage, const char *path,
                                size_t limit, mari_error *error);
MARI_API bool mari_storage_write(const mari_storage *storage, const char *path, mari_bytes bytes,
                                 mari_error *error);

/* Makes an empty storage that keeps its files in memory. A folder exists while a file lies in it.
 * Many threads may read it at once, while none writes. */
MARI_API mari_storage *mari_memory_storage_create(mari_error *error);
MARI_API void mari_memory_storage_destroy(mari_storage *storage);

/* Files are numbered in the order of their paths' bytes. What these return lasts until the next
 * write or removal. `data` is NULL for a file that does not exist. */
MARI_API int mari_memory_storage_count(const mari_storage *storage);
MARI_API const char *mari_memory_storage_path(const mari_storage *storage, int index);
MARI_API mari_bytes mari_memory_storage_get(const mari_storage *storage, const char *path);

/* Removes a file, or a folder with all that it holds. */
MARI_API void mari_memory_storage_remove(mari_storage *storage, const char *path);

MARI_END_C

#endif
