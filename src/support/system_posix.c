/* Clocks, locales, libraries and the process on Linux, macOS and Emscripten. */
#include "support/c_locale.h"
#include "support/clock.h"
#include "support/file.h"
#include "support/system.h"
#include <dlfcn.h>
#include <locale.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

static double read_clock(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double mari_clock_seconds(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

double mari_clock_thread_seconds(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

mari_locale mari_c_locale_enter(void)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : plain;
}

void mari_c_locale_leave(mari_locale before)
{
    if (before) freelocale(uselocale(before));
}

bool mari_errors_go_to_terminal(void)
{
    return isatty(STDERR_FILENO);
}

const char *mari_system_cause(char *room, size_t size, int cause)
{
#ifdef __GLIBC__
    return strerror_r(cause, room, size);
#else
    return strerror_r(cause, room, size) == 0 ? room : "unknown cause";
#endif
}

long mari_system_process_id(void)
{
    return (long)getpid();
}

void *mari_system_library(const char *file, mari_error *error)
{
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    if (library) return library;
    const char *cause = dlerror();
    mari_error_set(error, MARI_ERROR_UNSUPPORTED, "%s", cause ? cause : file);
    return NULL;
}

void *mari_system_symbol(void *library, const char *name)
{
    return dlsym(library, name);
}
