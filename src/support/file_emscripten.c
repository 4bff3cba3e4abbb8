/* Emscripten has POSIX's files and no more. */
#include "support/file_posix.h"
#include <errno.h>

bool mari_system_write_new(const char *path, const char *folder, mari_bytes bytes)
{
    (void)folder;
    return mari_posix_write_new(path, bytes);
}

bool mari_system_exchange(const char *a, const char *b)
{
    (void)a, (void)b;
    errno = ENOSYS;
    return false;
}
