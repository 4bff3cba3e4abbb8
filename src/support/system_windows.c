/* Clocks, locales, libraries and the process on Windows. */
#include "support/c_locale.h"
#include "support/clock.h"
#include "support/file.h"
#include "support/system.h"
#include "support/wide_windows.h"
#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

double mari_clock_seconds(void)
{
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart;
}

/* Windows counts a thread's time in steps of 16 ms, which is longer than what we measure. */
double mari_clock_thread_seconds(void)
{
    return mari_clock_seconds();
}

typedef struct earlier_locale {
    int sharing; /* whether the thread had a locale of its own */
    char name[];
} earlier_locale;

mari_locale mari_c_locale_enter(void)
{
    const char *name = setlocale(LC_NUMERIC, NULL);
    if (!name || strcmp(name, "C") == 0) return NULL;
    earlier_locale *earlier = malloc(sizeof *earlier + strlen(name) + 1);
    if (!earlier) return NULL;
    strcpy(earlier->name, name);
    earlier->sharing = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    setlocale(LC_NUMERIC, "C");
    return earlier;
}

void mari_c_locale_leave(mari_locale before)
{
    earlier_locale *earlier = before;
    if (!earlier) return;
    setlocale(LC_NUMERIC, earlier->name);
    if (earlier->sharing > 0) _configthreadlocale(earlier->sharing);
    free(earlier);
}

/* A console that does not know escape sequences cannot redraw a line. */
bool mari_errors_go_to_terminal(void)
{
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) &&
           mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING;
}

const char *mari_system_cause(char *room, size_t size, int cause)
{
    if (cause == EBUSY) return "It is in use, or protected";
    if (cause == EILSEQ) return "Windows does not allow this name";
    return strerror_s(room, size, cause) == 0 ? room : "unknown cause";
}

long mari_system_process_id(void)
{
    return (long)GetCurrentProcessId();
}

int mari_system_core_count(void)
{
    DWORD_PTR own = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
    /* There is no mask when the process spans several groups of 64. */
    DWORD count =
        own ? (DWORD)__builtin_popcountll(own) : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return count > 1 ? (int)count : 1;
}

/* Beside the program or in the system's folder, and never in the current one. */
void *mari_system_library(const char *file, mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    const wchar_t *wide = mari_wide_from_utf8(&arena, file);
    HMODULE library = wide ? LoadLibraryExW(wide, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS) : NULL;
    if (!library)
        mari_error_set(error, MARI_ERROR_UNSUPPORTED, "%s: this library cannot be loaded", file);
    mari_arena_release(&arena);
    return library;
}

void *mari_system_symbol(void *library, const char *name)
{
    return (void *)GetProcAddress(library, name);
}
