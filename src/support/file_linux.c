/* What Linux adds to POSIX's files. */
#include "support/file_posix.h"
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* The file gets its name only once it is whole, so a kill leaves nothing behind. Not every file
 * system can do this. */
static bool write_nameless_file(const char *path, const char *folder, mari_bytes bytes)
{
    int file = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
    if (file < 0) return false;
    char name[32];
    snprintf(name, sizeof name, "/proc/self/fd/%d", file);
    bool done = mari_posix_write_all(file, bytes) &&
                linkat(AT_FDCWD, name, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
    close(file);
    return done;
}

bool mari_system_write_new(const char *path, const char *folder, mari_bytes bytes)
{
    return write_nameless_file(path, folder, bytes) || mari_posix_write_new(path, bytes);
}

bool mari_system_exchange(const char *a, const char *b)
{
    return renameat2(AT_FDCWD, a, AT_FDCWD, b, RENAME_EXCHANGE) == 0;
}
