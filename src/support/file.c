/* Reading and writing whole files and folders. */
#include "support/file.h"

#include "base/buffer.h"
#include "base/sort.h"
#include "support/system.h"
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const char *advice_for(int cause)
{
    switch (cause) {
    case ENOENT:
    case ENOTDIR: return "check the path";
    case EISDIR: return "give the name of a file";
    case ENOSPC:
#ifdef EDQUOT
    case EDQUOT:
#endif
    case EFBIG: return "free some space and try again";
    case EBUSY: return "close any program that has it open, and try again";
    case EILSEQ: return "choose another name";
    default: return "check the path and its permissions";
    }
}

static bool fail_from_errno(mari_error *error, const char *path, const char *action)
{
    int cause = errno;
    char text[128];
    return mari_fail(error, MARI_ERROR_IO, "%s: cannot %s (%s); %s", path, action,
                     mari_system_cause(text, sizeof text, cause), advice_for(cause));
}

bool mari_file_refuse_size(const char *path, size_t limit, mari_error *error)
{
    return mari_fail(error, MARI_ERROR_LIMIT,
                     "%s: the file is larger than the file size limit of %zu MB; if you trust the "
                     "file, raise the option 'limit-file'",
                     path, limit >> 20);
}

static bool read_all(mari_buffer *bytes, int file, uint64_t expected, const char *path,
                     size_t limit, mari_error *error)
{
    enum { pipe_chunk = 1 << 16 };
    while (expected <= limit && bytes->size <= limit) {
        size_t room =
            bytes->size <= expected && expected ? (size_t)expected - bytes->size + 1 : pipe_chunk;
        uint8_t *space = mari_buffer_extend(bytes, room);
        if (!space) return mari_fail(error, MARI_ERROR_MEMORY, "%s: out of memory", path);
        ptrdiff_t got = mari_system_read(space, room, file);
        bytes->size -= room - (got > 0 ? (size_t)got : 0);
        if (got == 0) return true;
        if (got < 0) return fail_from_errno(error, path, "read");
    }
    return mari_file_refuse_size(path, limit, error);
}

bool mari_file_read(mari_buffer *bytes, const char *path, size_t limit, mari_error *error)
{
    mari_buffer_release(bytes);
    uint64_t size = 0;
    int file = mari_system_open(&size, path);
    if (file < 0) return fail_from_errno(error, path, "open");
    bool done = read_all(bytes, file, size, path, limit, error);
    mari_system_close(file);
    if (!done) mari_buffer_release(bytes);
    return done;
}

bool mari_folder_create(const char *path, mari_error *error)
{
    if (mari_path_is_folder(path)) return true;
    size_t size = strlen(path) + 1;
    char *partial = calloc(size, 1);
    if (!partial) return mari_fail(error, MARI_ERROR_MEMORY, "out of memory");
    for (size_t i = 0, root = mari_path_root_length(path); path[i]; i++) {
        if (i > root && mari_path_is_separator(path[i])) mari_system_make_folder(partial);
        partial[i] = path[i];
    }
    free(partial);
    if (mari_system_make_folder(path) || (errno == EEXIST && mari_path_is_folder(path)))
        return true;
    return fail_from_errno(error, path, "make the folder");
}

/* An unused hidden name in the folder of `path`, which this makes when it is missing. */
static char *hidden_beside(mari_arena *arena, const char *path, mari_error *error)
{
    static atomic_uint serial;
    size_t length = strlen(path);
    while (length > 1 && mari_path_is_separator(path[length - 1])) length--;
    char *bare = mari_arena_text(arena, path, length);
    char *folder = bare ? mari_path_folder(arena, bare) : NULL;
    char *hidden = NULL;
    while (folder && (!hidden || mari_path_exists(hidden))) {
        char *name =
            mari_arena_format(arena, ".marionette-%ld-%u", mari_system_process_id(), serial++);
        hidden = name ? mari_path_join(arena, folder, name) : NULL;
        if (!hidden) break;
    }
    if (!hidden) mari_arena_explain(arena, error);
    return hidden && mari_folder_create(folder, error) ? hidden : NULL;
}

bool mari_file_write(const char *path, mari_bytes bytes, mari_error *error)
{
    mari_entry_kind kind = mari_system_entry(path);
    if (kind != MARI_ENTRY_MISSING && kind != MARI_ENTRY_FILE) {
        return mari_fail(error, MARI_ERROR_IO,
                         "%s: this is a folder or a device; give the name of a file", path);
    }
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    char *hidden = hidden_beside(&arena, path, error);
    char *folder = hidden ? mari_path_folder(&arena, hidden) : NULL;
    bool done =
        folder && mari_system_write_new(hidden, folder, bytes) && mari_system_rename(hidden, path);
    if (hidden && !done) {
        fail_from_errno(error, path, "write");
        mari_system_remove(hidden);
    }
    mari_arena_release(&arena);
    return done;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

typedef struct listing {
    mari_arena *arena;
    const char *folder;
    bool with_hidden;
    char **paths;
    int count, capacity;
} listing;

static void add_entry(void *context, const char *name, bool hidden)
{
    listing *list = context;
    if (hidden && !list->with_hidden) return;
    char **paths =
        mari_arena_grow(list->arena, list->paths, list->count, &list->capacity, sizeof *paths);
    if (!paths) return;
    list->paths = paths;
    paths[list->count++] = mari_path_join(list->arena, list->folder, name);
}

static bool list_folder(char ***paths, int *count, mari_arena *arena, const char *folder,
                        bool with_hidden, mari_error *error)
{
    listing list = {.arena = arena, .folder = folder, .with_hidden = with_hidden};
    if (!mari_system_list(folder, add_entry, &list)) return fail_from_errno(error, folder, "list");
    if (!mari_arena_check(arena, error)) return false;
    if (list.paths) mari_sort(list.paths, (size_t)list.count, sizeof *list.paths, compare_paths);
    *paths = list.paths;
    *count = list.count;
    return true;
}

bool mari_folder_list(char ***paths, int *count, mari_arena *arena, const char *folder,
                      mari_error *error)
{
    return list_folder(paths, count, arena, folder, false, error);
}

bool mari_folder_list_all(char ***paths, int *count, mari_arena *arena, const char *folder,
                          mari_error *error)
{
    return list_folder(paths, count, arena, folder, true, error);
}

void mari_folder_remove(const char *path)
{
    mari_system_remove(path);
}

/* A link to a folder stays, and that folder is the one replaced. */
static const char *follow_links(mari_arena *arena, const char *path)
{
    const char *real = mari_system_real_path(arena, path);
    return real ? real : path;
}

char *mari_folder_stage(mari_arena *arena, const char *path, mari_error *error)
{
    if (mari_path_same(path, ".")) {
        mari_error_set(
            error, MARI_ERROR_IO,
            "%s: this is the current folder, which cannot be replaced; name a new folder inside it",
            path);
        return NULL;
    }
    char *staged = hidden_beside(arena, follow_links(arena, path), error);
    if (!staged || mari_system_make_folder(staged)) return staged;
    fail_from_errno(error, path, "write");
    return NULL;
}

/* For file systems that cannot exchange two names in one step. */
static bool swap_in_two_steps(mari_arena *arena, const char *staged, const char *path)
{
    char *earlier = hidden_beside(arena, path, NULL);
    if (!earlier || !mari_system_rename(path, earlier)) return false;
    if (mari_system_rename(staged, path)) {
        mari_system_remove(earlier);
        return true;
    }
    int cause = errno;
    mari_system_rename(earlier, path);
    errno = cause;
    return false;
}

static bool put_in_place(mari_arena *arena, const char *staged, const char *path)
{
    if (mari_system_rename(staged, path)) return true;
    if (errno != ENOTEMPTY && errno != EEXIST) return false;
    if (!mari_system_exchange(staged, path)) return swap_in_two_steps(arena, staged, path);
    mari_system_remove(staged);
    return true;
}

bool mari_folder_commit(const char *staged, const char *path, mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    bool done = put_in_place(&arena, staged, follow_links(&arena, path)) ||
                fail_from_errno(error, path, "replace");
    mari_arena_release(&arena);
    return done;
}
