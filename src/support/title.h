/* Naming things after a file. */
#ifndef MARI_SUPPORT_TITLE_H
#define MARI_SUPPORT_TITLE_H

#include "base/arena.h"

/* The file's name without its folder and extension, as UTF-8, or NULL. Archives from Windows leave
 * names in older encodings, so one that is not UTF-8 is read in `encoding`. When that is NULL, it
 * is guessed, and `observer`, which may be NULL too, is warned. */
char *mari_title_of_path(mari_arena *arena, const char *path, const char *encoding,
                         const mari_observer *observer, mari_error *error);

#endif
