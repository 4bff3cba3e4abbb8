/* What macOS adds to POSIX's files. */
#include "support/file_posix.h"
#include <stdio.h>

bool mari_system_write_new(const char *path, const char *folder, mari_bytes bytes)
{
    (void)folder;
    return mari_posix_write_new(path, bytes);
}

bool mari_system_exchange(const char *a, const char *b)
{
    return renamex_np(a, b, RENAME_SWAP) == 0;
}
