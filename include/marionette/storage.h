/* A storage is where the library reads and writes files: the file system, memory, or your own
 * callbacks. For every `const mari_storage *` in the library, NULL means the file system. */
#ifndef MARIONETTE_STORAGE_H
#define MARIONETTE_STORAGE_H

#include <marionette/base.h>

MARI_BEGIN_C

typedef enum mari_path_kind { MARI_PATH_MISSING, MARI_PATH_FILE, MARI_PATH_FOLDER } mari_path_kind;

typedef void mari_storage_visit(void *visitor, const char *name);

/* The callbacks of a storage. Paths are UTF-8, with "/" as the separator. The library resolves "."
 * and ".." before each call, and the top folder is ".". Callbacks run on the thread that called the
 * library. A callback that fails must fill `error`, which is never NULL. */
typedef struct mari_storage {
    /* Returns whether `path` is a file, a folder or missing. */
    mari_path_kind (*find)(void *context, const char *path);
    /* Reads a file into the empty `bytes`, using mari_buffer_assign. It may refuse a file of more
     * than `limit` bytes without reading it. If it does not, the library refuses the file. */
    bool (*read)(mari_buffer *bytes, void *context, const char *path, size_t limit,
                 mari_error *error);
    /* Stores a whole file, and replaces any earlier one. `bytes` is valid only during the call. If
     * an output has several files, the file that lists the others, such as a bake's manifest, is
     * written last. */
    bool (*write)(void *context, const char *path, mari_bytes bytes, mari_error *error);
    /* Calls `visit` with the name of each file and folder in `folder`, in any order. It may be NULL
     * if `find` never reports a folder. */
    bool (*list)(void *context, const char *folder, mari_storage_visit *visit, void *visitor,
                 mari_error *error);
    void *context;
} mari_storage;

/* Replaces the content of `buffer` with a copy of `bytes`. */
MARI_API bool mari_buffer_assign(mari_buffer *buffer, mari_bytes bytes, mari_error *error);

/* Returns the callbacks of the file system, so that your own storage can forward calls to them. */
MARI_API const mari_storage *mari_file_storage(void);

/* These read and write a file in any storage, as the library does. Reading replaces the content of
 * `bytes`. */
MARI_API bool mari_storage_read(mari_buffer *bytes, const mari_storage *storage, const char *path,
                                size_t limit, mari_error *error);
MARI_API bool mari_storage_write(const mari_storage *storage, const char *path, mari_bytes bytes,
                                 mari_error *error);

/* Creates an empty storage that keeps its files in memory. A folder exists while it contains a
 * file. Any number of threads may read the storage while no thread writes it. */
MARI_API mari_storage *mari_memory_storage_create(mari_error *error);
MARI_API void mari_memory_storage_destroy(mari_storage *storage);

/* These list and return the files of a memory storage, which are sorted by the bytes of their
 * paths. The results are valid until the next write or removal. For a missing file, `data` is
 * NULL. */
MARI_API int mari_memory_storage_count(const mari_storage *storage);
MARI_API const char *mari_memory_storage_path(const mari_storage *storage, int index);
MARI_API mari_bytes mari_memory_storage_get(const mari_storage *storage, const char *path);

/* Removes a file, or a folder with everything in it. */
MARI_API void mari_memory_storage_remove(mari_storage *storage, const char *path);

MARI_END_C

#endif
