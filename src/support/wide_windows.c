#include "support/wide_windows.h"

#include <errno.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

static const wchar_t long_prefix[] = L"\\\\?\\", share_prefix[] = L"\\\\?\\UNC\\",
                     device_prefix[] = L"\\\\.\\";

static void *refuse(int cause)
{
    errno = cause;
    return NULL;
}

static bool starts_with(const wchar_t *text, const wchar_t *start)
{
    return wcsncmp(text, start, wcslen(start)) == 0;
}

wchar_t *mari_wide_from_utf8(mari_arena *arena, const char *text)
{
    int size = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    if (size == 0) return refuse(EILSEQ);
    wchar_t *wide = MARI_NEW(arena, wchar_t, size);
    if (!wide) return refuse(ENOMEM);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, size);
    return wide;
}

char *mari_wide_to_utf8(mari_arena *arena, const wchar_t *text)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = MARI_NEW(arena, char, size + 1);
    if (!narrow) return refuse(ENOMEM);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

/* The long form is taken literally, so Windows first resolves dots, slashes and the drive. */
static wchar_t *full_path(mari_arena *arena, const char *path)
{
    const wchar_t *given = *path ? mari_wide_from_utf8(arena, path) : refuse(ENOENT);
    if (!given) return NULL;
    DWORD size = GetFullPathNameW(given, 0, NULL, NULL);
    wchar_t *full = mari_arena_alloc(arena, (size_t)size + 1, sizeof *full);
    if (!full) return refuse(ENOMEM);
    DWORD length = GetFullPathNameW(given, size, full, NULL);
    if (length == 0 || length >= size) return refuse(EILSEQ);
    if (length > 2 && full[length - 1] == L'\\' && full[length - 2] != L':') full[length - 1] = 0;
    return full;
}

wchar_t *mari_wide_path(mari_arena *arena, const char *path)
{
    wchar_t *full = full_path(arena, path);
    if (!full || starts_with(full, long_prefix) || starts_with(full, device_prefix)) return full;
    /* A second colon would name a hidden stream of another file. */
    if (wcspbrk(full + 2, L":*?\"<>|")) return refuse(EILSEQ);
    bool is_share = starts_with(full, L"\\\\");
    wchar_t *whole = mari_arena_alloc(arena, wcslen(full) + wcslen(share_prefix), sizeof *whole);
    if (!whole) return refuse(ENOMEM);
    wcscpy(whole, is_share ? share_prefix : long_prefix);
    return wcscat(whole, is_share ? full + 2 : full);
}

char *mari_wide_path_to_utf8(mari_arena *arena, const wchar_t *path)
{
    char *narrow = mari_wide_to_utf8(arena, path);
    if (!narrow) return NULL;
    if (starts_with(path, share_prefix)) {
        narrow += wcslen(share_prefix) - 2;
        narrow[0] = '/';
    } else if (starts_with(path, long_prefix) && path[wcslen(long_prefix) + 1] == L':') {
        narrow += wcslen(long_prefix);
    }
    for (char *slash = narrow; (slash = strchr(slash, '\\'));) *slash = '/';
    return narrow;
}
