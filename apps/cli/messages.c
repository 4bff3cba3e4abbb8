/* What the commands print: results to standard output, all else to standard error. */
#include "cli.h"

#include "base/buffer.h"
#include "pipeline/report.h"
#include "support/clock.h"
#include "support/file.h"
#include <stdatomic.h>
#include <stdio.h>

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
    if (text->size) fwrite(text->data, 1, text->size, stdout);
    mari_buffer_release(text);
}

int cli_finish_job(const mari_job *job)
{
    mari_buffer text = {0};
    for (int take = 0; take < job->take_count; take++) mari_report_text(&text, job, take);
    cli_print(&text);
    mari_error error;
    if (job->settings.report_path && !mari_report_save(job->settings.report_path, job, &error)) {
        return cli_fail(&error);
    }
    int missed = mari_report_misses(&text, job);
    if (text.size) fputs((const char *)text.data, stderr);
    mari_buffer_release(&text);
    return missed ? CLI_LIMIT_MISSED : CLI_DONE;
}

int cli_run_in_place(const mari_recipe *recipe, cli_job_work *work)
{
    mari_observer observer = cli_observer();
    mari_buffer summary = {0};
    mari_error error;
    mari_job job;
    bool done = mari_job_begin(&job, recipe, MARI_ROOT_MOTION_IN_PLACE, &observer, &error) &&
                work(&summary, &job, &error);
    int status = done ? cli_finish_job(&job) : cli_fail(&error);
    cli_print(&summary);
    mari_job_release(&job);
    return status;
}
