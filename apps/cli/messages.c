/* What the commands print: results to standard output, all else to standard error. */
#include "cli.h"

#include "base/buffer.h"
#include "base/text.h"
#include "support/clock.h"
#include "support/file.h"
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

/* A batch reports its progress from many threads. */
static atomic_bool progress_shows;

static void clear_progress(void)
{
    if (progress_shows) fputs("\r\033[K", stderr);
    progress_shows = false;
}

static void print_warning(void *context, const char *message)
{
    (void)context;
    clear_progress();
    fprintf(stderr, "warning: %s\n", message);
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
        progress_shows = true;
        last_time = now;
    }
    return true;
}

mari_observer cli_observer(void)
{
    return (mari_observer){print_warning, mari_errors_go_to_terminal() ? print_progress : NULL,
                           NULL};
}

int cli_fail(const mari_error *error)
{
    clear_progress();
    fprintf(stderr, "marionette: %s\n", error->message);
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
    mari_buffer_release(text);
}
