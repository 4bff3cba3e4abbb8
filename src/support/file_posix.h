/* What the files of Linux, macOS and Emscripten share. */
#ifndef MARI_SUPPORT_FILE_POSIX_H
#define MARI_SUPPORT_FILE_POSIX_H

#include "support/system.h"

bool mari_posix_write_all(int file, mari_bytes bytes);

/* A file that has its name from the start. */
bool mari_posix_write_new(const char *path, mari_bytes bytes);

#endif
