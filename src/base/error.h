/* Reporting failures and warnings. A message names no command-line flag. It writes "the option
 * 'rest-file'", and each front end puts that in its own terms. */
#ifndef MARI_BASE_ERROR_H
#define MARI_BASE_ERROR_H

#include <marionette/base.h>

#if defined(__MINGW32__)
#define MARI_PRINTF(at) __attribute__((format(gnu_printf, at, (at) + 1)))
#elif defined(__GNUC__)
#define MARI_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))
#else
#define MARI_PRINTF(at)
#endif

void mari_error_set(mari_error *error, mari_error_code code, const char *format, ...)
    MARI_PRINTF(3);

/* Puts "<text>: " in front of the message, to say in which file or part it happened. */
void mari_error_prefix(mari_error *error, const char *format, ...) MARI_PRINTF(2);

static inline bool mari_failed(void)
{
    return false;
}

/* Sets the error and is false, in a way that compilers and analysers can see. */
#define mari_fail(...) (mari_error_set(__VA_ARGS__), mari_failed())

/* `observer` may be NULL. */
void mari_warn(const mari_observer *observer, const char *format, ...) MARI_PRINTF(2);

/* A warning for each whole line. Releases them. */
void mari_warn_of_lines(const mari_observer *observer, mari_buffer *lines);

/* Passes everything on to `to`, which may be NULL, with "<prefix>: " in front of each warning. */
typedef struct mari_relay {
    const mari_observer *to;
    const char *prefix;
} mari_relay;

/* Borrows the relay. */
mari_observer mari_relay_observer(mari_relay *relay);

/* False, with MARI_ERROR_CANCELLED, when the observer wants the work stopped. */
bool mari_progress(const mari_observer *observer, const char *stage, float done, mari_error *error);

#endif
