#include "base/error.h"

#include "base/text.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void mari_error_set(mari_error *error, mari_error_code code, const char *format, ...)
{
    if (!error) return;
    mari_error fresh = {.code = code}; /* an argument may be the message that this replaces */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    mari_text_make_printable(fresh.message);
    *error = fresh;
}

void mari_error_prefix(mari_error *error, const char *format, ...)
{
    if (!error) return;
    char prefix[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    mari_error_set(error, error->code, "%s: %s", prefix, error->message);
}

void mari_warn(const mari_observer *observer, const char *format, ...)
{
    if (!observer || !observer->warn) return;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    mari_text_make_printable(message);
    observer->warn(observer->context, message);
}

void mari_warn_of_lines(const mari_observer *observer, mari_buffer *lines)
{
    const char *line = (const char *)lines->data;
    for (const char *end; lines->size && (end = strchr(line, '\n')); line = end + 1)
        mari_warn(observer, "%.*s", (int)(end - line), line);
    mari_buffer_release(lines);
}

bool mari_progress(const mari_observer *observer, const char *stage, float done, mari_error *error)
{
    if (!observer || !observer->progress) return true;
    if (observer->progress(observer->context, stage, done)) return true;
    return mari_fail(error, MARI_ERROR_CANCELLED, "cancelled");
}

static void relay_warning(void *context, const char *message)
{
    const mari_relay *relay = context;
    mari_warn(relay->to, "%s: %s", relay->prefix, message);
}

static bool relay_progress(void *context, const char *stage, float done)
{
    return mari_progress(((const mari_relay *)context)->to, stage, done, NULL);
}

mari_observer mari_relay_observer(mari_relay *relay)
{
    return (mari_observer){relay_warning, relay_progress, relay};
}
