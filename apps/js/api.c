/* The entry points behind the package's API (src/engine.js). An instance of the module serves one
 * call and is then dropped whole, so there is one recipe here, and nothing is freed at the end.
 * Whatever fails tells the host why, and returns false. */
#include "host.h"

#include "base/buffer.h"
#include "job/option_tables.h"
#include "job/recipe_file.h"
#include "job/rig_job.h"
#include "job/tables_json.h"
#include <marionette/job.h>
#include <string.h>

HOST_FUNCTION(void, warn, (const char *message))
HOST_FUNCTION(void, progress, (const char *stage, float done))
HOST_FUNCTION(void, fail, (int code, const char *message))
HOST_FUNCTION(void, giveText, (const char *name, const void *bytes, size_t size))
HOST_FUNCTION(void, giveFile, (const char *path, const void *bytes, size_t size))

static void warn(void *context, const char *message)
{
    (void)context;
    host_warn(message);
}

static bool progress(void *context, const char *stage, float done)
{
    (void)context;
    host_progress(stage, done);
    return true; /* the caller cancels by stopping the worker */
}

static const mari_observer observer = {warn, progress, NULL};
static mari_storage *storage;
static mari_recipe *recipe;
static mari_error error;

static bool told(bool done)
{
    if (!done) host_fail((int)error.code, error.message);
    return done;
}

static bool give_text(const char *name, mari_buffer *text)
{
    if (!mari_buffer_check(text, &error)) return false;
    host_giveText(name, text->data, text->size);
    mari_buffer_release(text);
    return true;
}

EMSCRIPTEN_KEEPALIVE bool api_tables(void)
{
    mari_buffer text = {0};
    return told(mari_capabilities_json(&text, &error) && give_text("tables", &text));
}

EMSCRIPTEN_KEEPALIVE bool api_begin(void)
{
    storage = mari_memory_storage_create(&error);
    recipe = storage ? mari_recipe_create(storage, &error) : NULL;
    return told(recipe != NULL);
}

/* Makes the recipe take the options of rigging, and gives the host a list of them. */
EMSCRIPTEN_KEEPALIVE bool api_choose_rigging(void)
{
    static const mari_option_table *const tables[] = {MARI_RIG_TABLES, &mari_load_table, NULL};
    recipe->tables = tables;
    json_t *options = json_array();
    for (const mari_option_table *const *table = tables; *table; table++) {
        for (int i = 0; i < (*table)->row_count; i++)
            json_array_append_new(options, mari_option_json(*table, &(*table)->rows[i]));
    }
    mari_buffer text = {0};
    return told(mari_json_write(&text, options, false, &error) && give_text("options", &text));
}

EMSCRIPTEN_KEEPALIVE bool api_add_file(const char *path, const uint8_t *data, size_t size)
{
    return told(mari_storage_write(storage, path, (mari_bytes){data, size}, &error));
}

EMSCRIPTEN_KEEPALIVE bool api_add_input(const char *path)
{
    return told(mari_recipe_add_input(recipe, path, &error));
}

EMSCRIPTEN_KEEPALIVE bool api_set(const char *name, const char *text, const char *clip)
{
    return told(mari_recipe_set(recipe, name, text, clip, &error));
}

EMSCRIPTEN_KEEPALIVE bool api_load_recipe(const char *path)
{
    return told(mari_recipe_load(recipe, path, &observer, &error));
}

EMSCRIPTEN_KEEPALIVE bool api_inspect(const char *path)
{
    mari_load_options load;
    mari_buffer text = {0};
    return told(mari_recipe_load_options(&load, recipe, &observer, &recipe->arena, &error) &&
                mari_inspect_json(&text, path, &load, &error) && give_text("description", &text));
}

/* Gives the host the summary, and the file at `path` under `name`. */
EMSCRIPTEN_KEEPALIVE bool api_rig(const char *path, const char *name)
{
    mari_buffer summary = {0};
    if (!told(mari_rig_job_run(&summary, recipe, &observer, &error))) return false;
    mari_bytes file = mari_memory_storage_get(storage, path);
    host_giveFile(name, file.data, file.size);
    return told(give_text("summary", &summary));
}

/* Gives the host the job's texts, and every file whose path starts with `prefix`. */
EMSCRIPTEN_KEEPALIVE bool api_run(mari_output output, const char *prefix)
{
    mari_job_options options = mari_job_defaults();
    options.observer = observer;
    mari_job *job = mari_job_create(recipe, output, &options, &error);
    mari_buffer report = {0}, summary = {0}, missed = {0};
    if (!told(job && mari_job_write(job, &error) && mari_job_report_json(&report, job, &error)))
        return false;
    mari_job_summary(&summary, job);
    mari_job_missed_limits(&missed, job);
    for (int i = 0; i < mari_memory_storage_count(storage); i++) {
        const char *path = mari_memory_storage_path(storage, i);
        if (strncmp(path, prefix, strlen(prefix)) != 0) continue;
        mari_bytes file = mari_memory_storage_get(storage, path);
        host_giveFile(path + strlen(prefix), file.data, file.size);
    }
    return told(give_text("report", &report) && give_text("summary", &summary) &&
                give_text("missed", &missed));
}
