/* Comparing the paths of a storage, and trying a place before writing to it. */
#include "support/file.h"
#include "support/storage.h"
#include <string.h>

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
