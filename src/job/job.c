/* A job's life, and its first step: loading, with the checks that come before any long work. */
#include "job/job.h"

#include "asset/motion.h"
#include "asset/names.h"
#include "support/storage.h"
#include <assert.h>
#include <stdlib.h>
#include <string.h>

mari_job_options mari_job_defaults(void)
{
    return (mari_job_options){0};
}

bool mari_job_read_table(void *target, mari_job *job, const mari_option_table *table,
                         mari_error *error)
{
    memset(target, 0, table->size);
    if (table->defaults) table->defaults(target, job->output);
    return mari_recipe_fill(target, table, job->recipe, NULL, &job->arena, error);
}

static bool read_settings(mari_job *job, mari_error *error)
{
    return mari_job_read_table(&job->settings, job, &mari_job_table, error) &&
           mari_recipe_load_options(&job->load, job->recipe, &job->observer, &job->arena, error);
}

bool mari_job_begin(mari_job *job, const mari_recipe *recipe, mari_output output,
                    const mari_observer *observer, mari_error *error)
{
    *job =
        (mari_job){.arena = mari_arena_begin(NULL, SIZE_MAX), .recipe = recipe, .output = output};
    if (observer) job->observer = *observer;
    return read_settings(job, error);
}

void mari_job_release(mari_job *job)
{
    for (int i = 0; i < job->take_count; i++) mari_take_destroy((mari_take *)job->takes[i]);
    mari_inputs_release(&job->own_inputs);
    mari_recipe_release(&job->own_recipe);
    mari_buffer_release(&job->written);
    mari_arena_release(&job->arena);
    *job = (mari_job){0};
}

mari_job *mari_job_create(const mari_recipe *recipe, mari_output output,
                          const mari_job_options *options, mari_error *error)
{
    assert((unsigned)output <= MARI_OUTPUT_PACKAGE);
    mari_job_options chosen = options ? *options : mari_job_defaults();
    mari_job *job = malloc(sizeof *job);
    if (!job) {
        mari_error_set(error, MARI_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *job = (mari_job){.arena = mari_arena_begin(NULL, SIZE_MAX),
                      .recipe = &job->own_recipe,
                      .observer = chosen.observer,
                      .threads = chosen.threads,
                      .output = output};
    if (mari_recipe_copy(&job->own_recipe, recipe, error) && read_settings(job, error)) return job;
    mari_job_destroy(job);
    return NULL;
}

void mari_job_destroy(mari_job *job)
{
    if (job) mari_job_release(job);
    free(job);
}

const mari_avatar *mari_job_avatar(const mari_job *job)
{
    return job->inputs ? job->inputs->avatar : NULL;
}

static bool check_not_output(const mari_job *job, const char *input, mari_error *error)
{
    const char *outputs[] = {job->settings.output, job->settings.report_path};
    for (int i = 0; i < MARI_COUNT_OF(outputs); i++) {
        if (outputs[i] && mari_storage_is_inside(job->load.storage, input, outputs[i])) {
            return mari_fail(error, MARI_ERROR_IO,
                             "%s: writing there would replace the input %s; choose another place",
                             outputs[i], input);
        }
    }
    return true;
}

static bool check_report(const mari_job *job, mari_error *error)
{
    const char *report = job->settings.report_path, *output = job->settings.output;
    if (!report || !output ||
        (strcmp(report, output) != 0 && !mari_storage_same(job->load.storage, report, output)))
        return true;
    return mari_fail(error, MARI_ERROR_IO,
                     "%s: the report would replace the output; give it another name", report);
}

static bool check_inputs_survive(const mari_job *job, const mari_inputs *inputs, mari_error *error)
{
    bool safe = check_not_output(job, inputs->avatar_path, error);
    for (int i = 0; safe && i < inputs->motion_count; i++)
        safe = check_not_output(job, inputs->motions[i].path, error);
    for (int i = 0; safe && i < job->recipe->entry_count; i++) {
        const mari_recipe_entry *entry = &job->recipe->entries[i];
        if (entry->option->kind == MARI_OPTION_PATH && entry->option->path_use != MARI_PATH_WRITES)
            safe = check_not_output(job, entry->text, error);
    }
    return safe;
}

/* A misspelt clip name must not pass in silence, whether it chooses a clip or holds its options. */
static bool check_clip_name(mari_job *job, const mari_inputs *inputs, const char *name,
                            mari_error *error)
{
    for (int i = 0; i < inputs->motion_count; i++) {
        const mari_motion *motion = inputs->motions[i].motion;
        for (int clip = 0; clip < motion->clip_count; clip++) {
            if (strcmp(motion->clips[clip].name, name) == 0) return true;
        }
    }
    const char *known = "none";
    for (int i = 0, count = 0; i < inputs->motion_count; i++) {
        const mari_motion *motion = inputs->motions[i].motion;
        for (int clip = 0; clip < motion->clip_count; clip++) {
            const char *quoted = mari_arena_format(&job->arena, "'%s'", motion->clips[clip].name);
            known = quoted ? mari_names_append(&job->arena, known, count++, quoted) : NULL;
        }
    }
    if (!known) return mari_arena_fail(&job->arena, error);
    return mari_fail(error, MARI_ERROR_INVALID, "%s: no clip is called '%s'; there are %s",
                     job->recipe->inputs[job->recipe->input_count - 1], name, known);
}

bool mari_job_load(mari_job *job, mari_error *error)
{
    if (job->inputs) return true;
    mari_inputs *inputs = &job->own_inputs;
    mari_inputs_release(inputs);
    bool done = check_report(job, error) &&
                mari_inputs_load(inputs, job->recipe, &job->load, error) &&
                check_inputs_survive(job, inputs, error);
    for (int i = 0; done && i < job->recipe->entry_count; i++) {
        const char *name = mari_recipe_entry_names_clip(&job->recipe->entries[i]);
        if (name) done = check_clip_name(job, inputs, name, error);
    }
    if (done) job->inputs = inputs;
    return done;
}
