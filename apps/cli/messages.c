/* What the commands print: results to standard output, all else to standard error. */
#include "cli.h"

#include "base/buffer.h"
#include "base/number.h"
#include "base/text.h"
#include "support/clock.h"
#include "support/file.h"
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A batch reports its progress from many threads. */
static atomic_bool progress_shows;

static void clear_progress(void)
{
    if (progress_shows) fputs("\r\033[K", stderr);
    fflush(stderr); /* it has a buffer on Windows */
    progress_shows = false;
}

/* The library writes "the option 'fps'" where the command's user would type --fps. */
static void append_with_flags(mari_buffer *out, const char *text)
{
    static const char lead[] = "the option '";
    for (const char *at; (at = strstr(text, lead));) {
        const char *name = at + strlen(lead);
        int length = (int)strcspn(name, "'");
        mari_buffer_format(out, "%.*s--%.*s", (int)(at - text), text, length, name);
        text = name + length + (name[length] != 0);
    }
    mari_buffer_text(out, text);
}

/* One write, so that the lines of programs that share a log stay whole. */
static void print_message(const char *lead, const char *message)
{
    clear_progress();
    mari_buffer line = {0};
    append_with_flags(&line, message);
    fprintf(stderr, "%s: %s\n", lead,
            line.out_of_memory || !line.size ? message : (char *)line.data);
    fflush(stderr);
    mari_buffer_release(&line);
}

static void print_warning(void *context, const char *message)
{
    (void)context;
    print_message("warning", message);
}

static bool print_progress(void *context, const char *stage, float done)
{
    static const double pause_seconds = 0.1;
    static _Atomic double last_time;
    static const char bar[] = "####################";
    int width = (int)sizeof bar - 1;
    (void)context;
    double now = mari_clock_seconds();
    if (done >= 1.0f) {
        clear_progress();
    } else if (now - last_time > pause_seconds) {
        fprintf(stderr, "\r\033[K%s [%-*.*s] %d%%", stage, width, (int)(done * (float)width), bar,
                (int)(100.0f * done));
        fflush(stderr);
        progress_shows = true;
        last_time = now;
    }
    return true;
}

/* A log gets a plain line now and then. Work that ends sooner prints none. */
static bool log_progress(void *context, const char *stage, float done)
{
    static const double usual_pause_seconds = 10.0;
    static _Atomic double start_time, last_time;
    (void)context;
    const char *given = getenv("MARIONETTE_LOG_SECONDS");
    double now = mari_clock_seconds(), pause, last = last_time;
    if (!given || !mari_number_from_string(&pause, given)) pause = usual_pause_seconds;
    if (last == 0.0) {
        start_time = last_time = now;
    } else if (now - last >= pause && atomic_compare_exchange_strong(&last_time, &last, now)) {
        fprintf(stderr, "after %d s: %s, %d%%\n", (int)(now - start_time), stage,
                (int)(100.0f * done));
        fflush(stderr);
    }
    return true;
}

mari_observer cli_observer(void)
{
    return (mari_observer){print_warning,
                           mari_errors_go_to_terminal() ? print_progress : log_progress, NULL};
}

int cli_fail(const mari_error *error)
{
    print_message("marionette", error->message);
    return CLI_FAILED;
}

void cli_print(mari_buffer *text)
{
    clear_progress();
    for (char *line = text->size ? (char *)text->data : NULL, *end; line;
         line = end ? end + 1 : NULL) {
        if ((end = strchr(line, '\n'))) *end = 0;
        mari_text_make_printable(line);
        printf(end ? "%s\n" : "%s", line);
    }
    fflush(stdout);
    mari_buffer_release(text);
}
