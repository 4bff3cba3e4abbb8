/* Files and folders on Linux, macOS and Emscripten. */
#include "support/file_posix.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* macOS refuses to move 2 GB in one call. */
static size_t at_most_one_call(size_t size)
{
    const size_t most = (size_t)1 << 30;
    return size < most ? size : most;
}

bool mari_system_has_drives(void)
{
    return false;
}

mari_entry_kind mari_system_entry(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) return MARI_ENTRY_MISSING;
    if (S_ISDIR(status.st_mode)) return MARI_ENTRY_FOLDER;
    return S_ISREG(status.st_mode) ? MARI_ENTRY_FILE : MARI_ENTRY_DEVICE;
}

bool mari_system_same_entry(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

char *mari_system_real_path(mari_arena *arena, const char *path)
{
    char room[PATH_MAX];
    return realpath(path, room) ? mari_arena_string(arena, room) : NULL;
}

int mari_system_open(uint64_t *size, const char *path)
{
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool known = file >= 0 && fstat(file, &status) == 0 && S_ISREG(status.st_mode);
    *size = known ? (uint64_t)status.st_size : 0;
    return file;
}

ptrdiff_t mari_system_read(uint8_t *bytes, size_t room, int file)
{
    for (;;) {
        ssize_t got = read(file, bytes, at_most_one_call(room));
        if (got >= 0 || errno != EINTR) return got;
    }
}

void mari_system_close(int file)
{
    close(file);
}

bool mari_posix_write_all(int file, mari_bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t wrote = write(file, bytes.data + done, at_most_one_call(bytes.size - done));
        if (wrote < 0 && errno != EINTR) return false;
        if (wrote > 0) done += (size_t)wrote;
    }
    return true;
}

bool mari_posix_write_new(const char *path, mari_bytes bytes)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) return false;
    bool done = mari_posix_write_all(file, bytes);
    return close(file) == 0 && done;
}

bool mari_system_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool mari_system_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0;
}

bool mari_system_list(const char *folder, mari_entry_visitor *visit, void *context)
{
    DIR *listing = opendir(folder);
    if (!listing) return false;
    for (struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        const char *name = entry->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) visit(context, name, name[0] == '.');
    }
    closedir(listing);
    return true;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)walk;
    (kind == FTW_DP || kind == FTW_DNR ? rmdir : unlink)(path);
    return 0;
}

void mari_system_remove(const char *path)
{
    enum { open_folders = 16 };
    nftw(path, remove_entry, open_folders, FTW_DEPTH | FTW_PHYS);
}
