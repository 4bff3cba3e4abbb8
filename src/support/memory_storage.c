/* The storage that keeps its files in memory, as an array sorted by path. */
#include "support/storage.h"

#include "base/buffer.h"
#include "base/text.h"
#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef struct stored_file {
    mari_buffer path, bytes;
} stored_file;

typedef struct memory {
    mari_storage storage;
    mari_buffer files; /* of stored_file */
} memory;

static int count_files(const memory *m)
{
    return (int)(m->files.size / sizeof(stored_file));
}

static stored_file *file_at(const memory *m, int index)
{
    return (stored_file *)m->files.data + index;
}

static const char *path_at(const memory *m, int index)
{
    return (const char *)file_at(m, index)->path.data;
}

/* The first file whose path does not come before this one. */
static int place_of(const memory *m, const char *path)
{
    int low = 0, high = count_files(m);
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (strcmp(path_at(m, middle), path) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static stored_file *file_called(const memory *m, const char *path)
{
    int at = place_of(m, path);
    return at < count_files(m) && strcmp(path_at(m, at), path) == 0 ? file_at(m, at) : NULL;
}

static mari_path_kind find(void *context, const char *path)
{
    const memory *m = context;
    if (file_called(m, path)) return MARI_PATH_FILE;
    for (int i = 0; i < count_files(m); i++) {
        if (mari_storage_below(path_at(m, i), path)) return MARI_PATH_FOLDER;
    }
    return strcmp(path, ".") == 0 ? MARI_PATH_FOLDER : MARI_PATH_MISSING;
}

static bool read_file(mari_buffer *bytes, void *context, const char *path, size_t limit,
                      mari_error *error)
{
    (void)limit;
    const stored_file *file = file_called(context, path);
    if (file) return mari_buffer_assign(bytes, mari_buffer_bytes(&file->bytes), error);
    return mari_fail(error, MARI_ERROR_IO,
                     "%s: this file is not among the files that were given; add it", path);
}

static bool write_file(void *context, const char *path, mari_bytes bytes, mari_error *error)
{
    memory *m = context;
    stored_file *earlier = file_called(m, path), file = {0};
    if (earlier) return mari_buffer_assign(&earlier->bytes, bytes, error);
    if (find(m, path) == MARI_PATH_FOLDER)
        return mari_fail(error, MARI_ERROR_IO, "%s: this is a folder; give the name of a file",
                         path);
    int at = place_of(m, path), after = count_files(m) - at;
    if (mari_buffer_assign(&file.path, mari_bytes_of_text(path), error) &&
        mari_buffer_assign(&file.bytes, bytes, error) &&
        (mari_buffer_extend(&m->files, sizeof file) || mari_buffer_check(&m->files, error))) {
        memmove(file_at(m, at + 1), file_at(m, at), (size_t)after * sizeof file);
        *file_at(m, at) = file;
        return true;
    }
    m->files.out_of_memory = false; /* a later write may find room */
    mari_buffer_release(&file.path);
    mari_buffer_release(&file.bytes);
    return false;
}

static bool list(void *context, const char *folder, mari_storage_visit *visit, void *visitor,
                 mari_error *error)
{
    const memory *m = context;
    if (find(context, folder) != MARI_PATH_FOLDER)
        return mari_fail(error, MARI_ERROR_IO, "%s: this is not a folder; check the path", folder);
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    const char *last = "";
    for (int i = 0; last && i < count_files(m); i++) {
        const char *rest = mari_storage_below(path_at(m, i), folder);
        if (!rest) continue;
        const char *name = mari_arena_text(&arena, rest, strcspn(rest, "/"));
        if (name && strcmp(name, last) != 0) visit(visitor, name);
        last = name;
    }
    bool done = mari_arena_check(&arena, error);
    mari_arena_release(&arena);
    return done;
}

static memory *memory_of(const mari_storage *storage)
{
    assert(storage->find == find);
    return storage->context;
}

mari_storage *mari_memory_storage_create(mari_error *error)
{
    memory *m = malloc(sizeof *m);
    if (!m) {
        mari_error_set(error, MARI_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *m = (memory){.storage = {find, read_file, write_file, list, m}};
    return &m->storage;
}

/* With NULL, all of them. */
static void remove_files(memory *m, const char *path)
{
    int kept = 0;
    for (int i = 0; i < count_files(m); i++) {
        stored_file *file = file_at(m, i);
        if (path && strcmp(path_at(m, i), path) != 0 && !mari_storage_below(path_at(m, i), path)) {
            *file_at(m, kept++) = *file;
        } else {
            mari_buffer_release(&file->path);
            mari_buffer_release(&file->bytes);
        }
    }
    m->files.size = (size_t)kept * sizeof(stored_file);
}

void mari_memory_storage_destroy(mari_storage *storage)
{
    if (!storage) return;
    memory *m = memory_of(storage);
    remove_files(m, NULL);
    mari_buffer_release(&m->files);
    free(m);
}

int mari_memory_storage_count(const mari_storage *storage)
{
    return count_files(memory_of(storage));
}

const char *mari_memory_storage_path(const mari_storage *storage, int index)
{
    assert(index >= 0 && index < mari_memory_storage_count(storage));
    return path_at(memory_of(storage), index);
}

mari_bytes mari_memory_storage_get(const mari_storage *storage, const char *path)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    path = mari_storage_plain_path(&arena, path);
    const stored_file *file = path ? file_called(memory_of(storage), path) : NULL;
    mari_arena_release(&arena);
    return file ? mari_buffer_bytes(&file->bytes) : (mari_bytes){0};
}

void mari_memory_storage_remove(mari_storage *storage, const char *path)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    path = mari_storage_plain_path(&arena, path);
    if (path) remove_files(memory_of(storage), path);
    mari_arena_release(&arena);
}
