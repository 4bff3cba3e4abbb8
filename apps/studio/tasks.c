/* Running the model's tasks, each on a thread of its own. */
#include "studio.h"

#include "support/threads.h"

typedef struct runner {
    studio *s; /* not for the thread */
    mari_task *task;
    GMutex lock; /* for the next two */
    char stage[128];
    float done;
} runner;

static void keep_progress(void *context, const char *stage, float done)
{
    runner *r = context;
    g_mutex_lock(&r->lock);
    g_strlcpy(r->stage, stage, sizeof r->stage);
    r->done = done;
    g_mutex_unlock(&r->lock);
}

void studio_report_tasks(studio *s)
{
    for (guint i = 0; i < s->running->len; i++) {
        runner *r = g_ptr_array_index(s->running, i);
        g_mutex_lock(&r->lock);
        mari_studio_report_task(r->task, r->stage, r->done);
        g_mutex_unlock(&r->lock);
    }
}

/* A studio that is ending has no watchers, and wants no outcome. */
static gboolean end_task(gpointer data)
{
    runner *r = data;
    g_ptr_array_remove(r->s->running, r);
    if (r->s->watchers) mari_studio_finish_task(&r->s->model, r->task);
    g_mutex_clear(&r->lock);
    g_free(r);
    return G_SOURCE_REMOVE;
}

static gpointer run_task(gpointer data)
{
    runner *r = data;
    mari_task_run(r->task, keep_progress, r);
    g_idle_add_full(G_PRIORITY_DEFAULT, end_task, r, NULL);
    return NULL;
}

/* Even on one core, a clip and its draft can be made during an export. */
static gboolean start_tasks(gpointer data)
{
    studio *s = data;
    s->starter = 0;
    guint most = (guint)mari_clamp_int(mari_thread_count(), 3, 8);
    for (mari_task *task; s->running->len < most && (task = mari_studio_next_task(&s->model));) {
        runner *r = g_new0(runner, 1);
        r->s = s;
        r->task = task;
        g_mutex_init(&r->lock);
        g_ptr_array_add(s->running, r);
        g_thread_unref(g_thread_new("task", run_task, r));
    }
    return G_SOURCE_REMOVE;
}

void studio_start_tasks(studio *s)
{
    if (!s->starter && s->watchers)
        s->starter = g_idle_add_full(G_PRIORITY_DEFAULT, start_tasks, s, NULL);
}

void studio_stop_tasks(studio *s)
{
    g_clear_handle_id(&s->starter, g_source_remove);
    for (guint i = 0; i < s->running->len; i++)
        ((runner *)g_ptr_array_index(s->running, i))->task->cancelled = true;
    while (s->running->len > 0) g_main_context_iteration(NULL, TRUE);
}
