/* Reading and writing whole files and folders. */
#include "support/file.h"

#include "base/buffer.h"
#include "base/sort.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *advice_for(int cause)
{
    switch (cause) {
    case ENOENT:
    case ENOTDIR: return "check the path";
    case EISDIR: return "give a file's name";
    case ENOSPC:
    case EDQUOT:
    case EFBIG: return "free some space and try again";
    default: return "check the path and its permissions";
    }
}

static bool fail_from_errno(mari_error *error, const char *path, const char *action)
{
    int cause = errno;
    char text[128];
    return mari_fail(error, MARI_ERROR_IO, "%s: cannot %s (%s); %s", path, action,
                     strerror_r(cause, text, sizeof text), advice_for(cause));
}

static bool read_all(mari_buffer *bytes, int file, const char *path, size_t limit,
                     mari_error *error)
{
    enum { pipe_chunk = 1 << 16 };
    struct stat status;
    if (fstat(file, &status) != 0) return fail_from_errno(error, path, "read");
    size_t expected = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    while (expected <= limit && bytes->size <= limit) {
        size_t room = bytes->size <= expected && expected ? expected - bytes->size + 1 : pipe_chunk;
        uint8_t *space = mari_buffer_extend(bytes, room);
        if (!space) return mari_fail(error, MARI_ERROR_MEMORY, "%s: out of memory", path);
        ssize_t got = read(file, space, room);
        bytes->size -= room - (got > 0 ? (size_t)got : 0);
        if (got == 0) return true;
        if (got < 0 && errno != EINTR) return fail_from_errno(error, path, "read");
    }
    return mari_fail(error, MARI_ERROR_LIMIT,
                     "%s: larger than the file size limit of %zu MB; raise the limit if the file "
                     "is sound",
                     path, limit >> 20);
}

bool mari_file_read(mari_buffer *bytes, const char *path, size_t limit, mari_error *error)
{
    mari_buffer_release(bytes);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return fail_from_errno(error, path, "open");
    bool done = read_all(bytes, file, path, limit, error);
    close(file);
    if (!done) mari_buffer_release(bytes);
    return done;
}

bool mari_errors_go_to_terminal(void)
{
    return isatty(STDERR_FILENO);
}

bool mari_folder_create(const char *path, mari_error *error)
{
    if (mari_path_is_folder(path)) return true;
    char *partial = strdup(path);
    if (!partial) return mari_fail(error, MARI_ERROR_MEMORY, "out of memory");
    for (char *slash = strchr(partial, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(partial, 0777);
        *slash = '/';
    }
    free(partial);
    if (mkdir(path, 0777) == 0 || (errno == EEXIST && mari_path_is_folder(path))) return true;
    return fail_from_errno(error, path, "make the folder");
}

/* An unused hidden name in the folder of `path`, which this makes when it is missing. */
static char *hidden_beside(mari_arena *arena, const char *path, mari_error *error)
{
    static atomic_uint serial;
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/') length--;
    char *bare = mari_arena_text(arena, path, length);
    char *folder = bare ? mari_path_folder(arena, bare) : NULL;
    char *hidden = NULL;
    while (folder && (!hidden || mari_path_exists(hidden))) {
        hidden =
            mari_arena_format(arena, "%s/.marionette-%ld-%u", folder, (long)getpid(), serial++);
        if (!hidden) break;
    }
    if (!hidden) mari_arena_explain(arena, error);
    return hidden && mari_folder_create(folder, error) ? hidden : NULL;
}

static bool write_all(int file, mari_bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t wrote = write(file, bytes.data + done, bytes.size - done);
        if (wrote < 0 && errno != EINTR) return false;
        if (wrote > 0) done += (size_t)wrote;
    }
    return true;
}

/* The file gets its name only once it is whole, so a kill leaves nothing behind. Not every file
 * system can do this. */
static bool write_nameless_file(const char *folder, const char *path, mari_bytes bytes)
{
    int file = folder ? open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666) : -1;
    if (file < 0) return false;
    char name[32];
    snprintf(name, sizeof name, "/proc/self/fd/%d", file);
    bool done =
        write_all(file, bytes) && linkat(AT_FDCWD, name, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
    close(file);
    return done;
}

static bool write_new_file(mari_arena *arena, const char *path, mari_bytes bytes)
{
    if (write_nameless_file(mari_path_folder(arena, path), path, bytes)) return true;
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) return false;
    bool done = write_all(file, bytes);
    return close(file) == 0 && done;
}

bool mari_file_write(const char *path, mari_bytes bytes, mari_error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        return mari_fail(error, MARI_ERROR_IO, "%s: is a folder or a device; give a file's name",
                         path);
    }
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    char *hidden = hidden_beside(&arena, path, error);
    bool done = hidden && write_new_file(&arena, hidden, bytes) && rename(hidden, path) == 0;
    if (hidden && !done) {
        fail_from_errno(error, path, "write");
        unlink(hidden);
    }
    mari_arena_release(&arena);
    return done;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool list_folder(char ***paths, int *count, mari_arena *arena, const char *folder,
                        bool with_hidden, mari_error *error)
{
    DIR *listing = opendir(folder);
    if (!listing) return fail_from_errno(error, folder, "list");
    int capacity = 0;
    *paths = NULL;
    *count = 0;
    for (struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
        if (entry->d_name[0] == '.' && !with_hidden) continue;
        *paths = mari_arena_grow(arena, *paths, *count, &capacity, sizeof **paths);
        if (!*paths) break;
        (*paths)[(*count)++] = mari_path_join(arena, folder, entry->d_name);
    }
    closedir(listing);
    if (!mari_arena_check(arena, error)) return false;
    if (*paths) mari_sort(*paths, (size_t)*count, sizeof **paths, compare_paths);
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

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void mari_folder_remove(const char *path)
{
    enum { open_folders = 16 };
    nftw(path, remove_entry, open_folders, FTW_DEPTH | FTW_PHYS);
}

/* A link to a folder stays, and that folder is the one replaced. */
static const char *follow_links(char *room, const char *path)
{
    return realpath(path, room) ? room : path;
}

char *mari_folder_stage(mari_arena *arena, const char *path, mari_error *error)
{
    if (mari_path_same(path, ".")) {
        mari_error_set(error, MARI_ERROR_IO,
                       "%s: is the current folder, which cannot be replaced; name a new one in it",
                       path);
        return NULL;
    }
    char room[PATH_MAX];
    char *staged = hidden_beside(arena, follow_links(room, path), error);
    if (!staged || mkdir(staged, 0777) == 0) return staged;
    fail_from_errno(error, path, "write");
    return NULL;
}

/* For file systems that cannot exchange two names in one step. */
static bool swap_in_two_steps(const char *staged, const char *path)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    char *earlier = hidden_beside(&arena, path, NULL);
    bool moved = earlier && rename(path, earlier) == 0;
    bool done = moved && rename(staged, path) == 0;
    if (moved) rename(earlier, done ? staged : path);
    mari_arena_release(&arena);
    return done;
}

bool mari_folder_commit(const char *staged, const char *path, mari_error *error)
{
    char room[PATH_MAX];
    path = follow_links(room, path);
    if (rename(staged, path) == 0) return true;
    bool occupied = errno == ENOTEMPTY || errno == EEXIST;
    if (!occupied || (renameat2(AT_FDCWD, staged, AT_FDCWD, path, RENAME_EXCHANGE) != 0 &&
                      !swap_in_two_steps(staged, path))) {
        return fail_from_errno(error, path, "replace");
    }
    mari_folder_remove(staged);
    return true;
}
