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

/* ---- Paths as text ---- */

char *mari_storage_plain_path(mari_arena *arena, const char *path)
{
    char *plain = MARI_NEW(arena, char, strlen(path) + 2);
    if (!plain) return NULL;
    size_t root = *path == '/', size = root, fixed = root; /* ".." cannot remove `fixed` bytes */
    plain[0] = '/';
    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        bool up = length == 2 && path[0] == '.' && path[1] == '.';
        if (!length || (length == 1 && *path == '.') || (up && root && size == root)) continue;
        if (up && size > fixed) {
            while (size > fixed && plain[--size] != '/') continue;
            continue;
        }
        if (size > root) plain[size++] = '/';
        memcpy(plain + size, path, length);
        size += length;
        if (up) fixed = size;
    }
    if (!size) plain[size++] = '.';
    plain[size] = 0;
    return plain;
}

const char *mari_storage_below(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    const char *rest = NULL;
    if (strcmp(folder, ".") == 0) {
        rest = *path == '/' || strcmp(path, ".") == 0 ? NULL : path;
    } else if (strncmp(path, folder, length) == 0) {
        rest = folder[length - 1] == '/' ? path + length
               : path[length] == '/'     ? path + length + 1
                                         : NULL;
    }
    bool leaves = rest && strncmp(rest, "..", 2) == 0 && (!rest[2] || rest[2] == '/');
    return rest && *rest && !leaves ? rest : NULL;
}

static bool compare_plain(const mari_storage *storage, const char *path, const char *other,
                          bool or_below)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    const char *a = mari_storage_plain_path(&arena, path),
               *b = mari_storage_plain_path(&arena, other);
    bool holds = a && b && (strcmp(a, b) == 0 || (or_below && mari_storage_below(a, b))) &&
                 mari_storage_has(storage, a);
    mari_arena_release(&arena);
    return holds;
}

bool mari_storage_same(const mari_storage *storage, const char *a, const char *b)
{
    return mari_storage_is_files(storage) ? mari_path_same(a, b)
                                          : compare_plain(storage, a, b, false);
}

bool mari_storage_is_inside(const mari_storage *storage, const char *path, const char *folder)
{
    return mari_storage_is_files(storage) ? mari_path_is_inside(path, folder)
                                          : compare_plain(storage, path, folder, true);
}

char *mari_storage_relative(mari_arena *arena, const mari_storage *storage, const char *path,
                            const char *folder)
{
    if (mari_storage_is_files(storage)) return mari_path_relative(arena, path, folder);
    char *plain = mari_storage_plain_path(arena, path);
    for (const char *up = ""; plain && up; up = mari_arena_format(arena, "../%s", up)) {
        const char *joined = mari_arena_format(arena, "%s/%s", folder, up);
        const char *above = joined ? mari_storage_plain_path(arena, joined) : NULL;
        if (!above) break;
        const char *rest = mari_storage_below(plain, above);
        if (rest) return mari_arena_format(arena, "%s%s", up, rest);
        if (strcmp(above, "/") == 0) return plain;
        if (strcmp(above, ".") == 0 || strcmp(mari_path_name(above), "..") == 0)
            return *plain == '/' ? plain : mari_arena_format(arena, "%s%s", up, plain);
    }
    return NULL;
}

/* ---- Places that do not exist yet ---- */

/* The longest start of `path` that exists. `rest` receives what follows it, as a plain path. */
static const char *existing_start(const char **rest, mari_arena *arena, const mari_storage *storage,
                                  const char *path)
{
    const char *start = path;
    *rest = "";
    while (start && *rest && !mari_storage_has(storage, start)) {
        const char *above = mari_path_folder(arena, start);
        if (above && strcmp(above, start) == 0) break;
        *rest = mari_arena_format(arena, "./%s/%s", mari_path_name(start), *rest);
        start = above;
    }
    *rest = *rest ? mari_storage_plain_path(arena, *rest) : NULL;
    return *rest ? start : NULL;
}

bool mari_storage_same_place(const mari_storage *storage, const char *a, const char *b)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    const char *rest_a, *rest_b;
    a = existing_start(&rest_a, &arena, storage, a);
    b = existing_start(&rest_b, &arena, storage, b);
    bool same = a && b && strcmp(rest_a, rest_b) == 0 && mari_storage_same(storage, a, b);
    mari_arena_release(&arena);
    return same;
}

static bool try_writing(mari_arena *arena, const mari_storage *storage, const char *path,
                        mari_error *error)
{
    const char *rest, *folder = mari_path_folder(arena, path);
    if (folder) folder = existing_start(&rest, arena, storage, folder);
    if (!folder) return mari_arena_fail(arena, error);
    if (mari_storage_find(storage, folder) == MARI_PATH_FILE) {
        return mari_fail(
            error, MARI_ERROR_IO,
            "%s: this cannot be written, because %s is a file and not a folder; check the path",
            path, folder);
    }
    if (!mari_storage_is_files(storage)) return true;
    const char *inside = mari_path_join(arena, folder, ".marionette-trial");
    if (!inside) return mari_arena_fail(arena, error);
    const char *trial = mari_folder_stage(arena, inside, NULL);
    if (trial) mari_folder_remove(trial);
    return trial || mari_fail(error, MARI_ERROR_IO,
                              "%s: this cannot be written, because no file can be created in %s; "
                              "check that folder's permissions and free space",
                              path, folder);
}

bool mari_storage_check_writable(const mari_storage *storage, const char *path, bool as_folder,
                                 mari_error *error)
{
    if (!as_folder && mari_storage_has_folder(storage, path))
        return mari_fail(error, MARI_ERROR_IO, "%s: this is a folder; give the name of a file",
                         path);
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    bool writable = try_writing(&arena, storage, path, error);
    mari_arena_release(&arena);
    return writable;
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
