/* Between our UTF-8 and the UTF-16 of Windows. Each gives NULL and sets errno on failure. */
#ifndef MARI_SUPPORT_WIDE_WINDOWS_H
#define MARI_SUPPORT_WIDE_WINDOWS_H

#include "base/arena.h"

wchar_t *mari_wide_from_utf8(mari_arena *arena, const char *text);
char *mari_wide_to_utf8(mari_arena *arena, const wchar_t *text);

/* Absolute, and in the form that has no limit of 260 characters: \\?\C:\a or \\?\UNC\server\a.
 * A device comes back as \\.\NUL. */
wchar_t *mari_wide_path(mari_arena *arena, const char *path);

/* The way back, with forward slashes: C:/a or //server/a. */
char *mari_wide_path_to_utf8(mari_arena *arena, const wchar_t *path);

#endif
