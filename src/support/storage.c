#include "support/storage.h"

#include "base/buffer.h"
#include "support/file.h"
#include <string.h>

bool mari_buffer_assign(mari_buffer *buffer, mari_bytes bytes, mari_error *error)
{
    mari_buffer copy = {0}; /* `bytes` may lie in the buffer */
    uint8_t *room = mari_buffer_extend(&copy, bytes.size);
    if (room && bytes.size) memcpy(room, bytes.data, bytes.size);
    if (!mari_buffer_check(&copy, error)) return false;
    mari_buffer_release(buffer);
    *buffer = copy;
    return true;
}

/* ---- The file system ---- */

static mari_path_kind find_file(void *context, const char *path)
{
    (void)context;
    return mari_path_is_folder(path) ? MARI_PATH_FOLDER
           : mari_path_exists(path)  ? MARI_PATH_FILE
                                     : MARI_PATH_MISSING;
}

static bool read_file(mari_buffer *bytes, void *context, const char *path, size_t limit,
                      mari_error *error)
{
    (void)context;
    return mari_file_read(bytes, path, limit, error);
}

static bool write_file(void *context, const char *path, mari_bytes bytes, mari_error *error)
{
    (void)context;
    return mari_file_write(path, bytes, error);
}

static bool list_files(void *context, const char *folder, mari_storage_visit *visit, void *visitor,
                       mari_error *error)
{
    (void)context;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    char **paths;
    int count;
    bool listed = mari_folder_list(&paths, &count, &arena, folder, error);
    for (int i = 0; listed && i < count; i++) visit(visitor, mari_path_name(paths[i]));
    mari_arena_release(&arena);
    return listed;
}

static const mari_storage files = {find_file, read_file, write_file, list_files, NULL};

const mari_storage *mari_file_storage(void)
{
    return &files;
}

bool mari_storage_is_files(const mari_storage *storage)
{
    return !storage || storage == &files;
}

/* ---- Calling any storage ---- */

typedef struct call {
    const mari_storage *storage;
    mari_arena arena;
    const char *path; /* NULL when memory ran out */
    mari_error error;
} call;

static void begin_call(call *c, const mari_storage *storage, const char *path, const char *verb)
{
    c->storage = storage ? storage : &files;
    c->arena = mari_arena_begin(NULL, SIZE_MAX);
    /* On the file system, ".." after a link does not lead back. */
    c->path = c->storage == &files ? path : mari_storage_plain_path(&c->arena, path);
    /* This stands if a callback fails and gives no reason. */
    mari_error_set(&c->error, MARI_ERROR_IO, "%s: cannot %s; check the path", path, verb);
    mari_arena_check(&c->arena, &c->error);
}

static bool end_call(call *c, bool done, mari_error *error)
{
    if (!done && error) *error = c->error;
    mari_arena_release(&c->arena);
    return done;
}

mari_path_kind mari_storage_find(const mari_storage *storage, const char *path)
{
    call c;
    begin_call(&c, storage, path, "find");
    mari_path_kind kind = c.path ? c.storage->find(c.storage->context, c.path) : MARI_PATH_MISSING;
    end_call(&c, true, NULL);
    return kind;
}

bool mari_storage_read(mari_buffer *bytes, const mari_storage *storage, const char *path,
                       size_t limit, mari_error *error)
{
    call c;
    begin_call(&c, storage, path, "read");
    mari_buffer_release(bytes);
    bool done = c.path && c.storage->read(bytes, c.storage->context, c.path, limit, &c.error);
    if (done && bytes->size > limit) done = mari_file_refuse_size(path, limit, &c.error);
    if (!done) mari_buffer_release(bytes);
    return end_call(&c, done, error);
}

bool mari_storage_write(const mari_storage *storage, const char *path, mari_bytes bytes,
                        mari_error *error)
{
    call c;
    begin_call(&c, storage, path, "write");
    bool done = c.path && c.storage->write(c.storage->context, c.path, bytes, &c.error);
    return end_call(&c, done, error);
}

typedef struct listing {
    mari_arena *arena;
    const char *folder;
    char **paths;
    int count, capacity;
} listing;

/* Keeps the paths sorted. Names mostly come in order, so this seldom moves any. */
static void add_name(void *visitor, const char *name)
{
    listing *list = visitor;
    if (*name == '.') return;
    char *path = mari_path_join(list->arena, list->folder, name);
    char **paths =
        mari_arena_grow(list->arena, list->paths, list->count, &list->capacity, sizeof *paths);
    if (!path || !paths) return;
    int at = list->count++;
    for (; at > 0 && strcmp(paths[at - 1], path) > 0; at--) paths[at] = paths[at - 1];
    paths[at] = path;
    list->paths = paths;
}

bool mari_storage_list(char ***paths, int *count, mari_arena *arena, const mari_storage *storage,
                       const char *folder, mari_error *error)
{
    call c;
    begin_call(&c, storage, folder, "list");
    listing list = {arena, folder, NULL, 0, 0};
    bool done = c.path && c.storage->list &&
                c.storage->list(c.storage->context, c.path, add_name, &list, &c.error) &&
                mari_arena_check(arena, &c.error);
    *paths = list.paths;
    *count = list.count;
    return end_call(&c, done, error);
}
