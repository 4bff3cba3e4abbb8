/* A job's life, and its first step: loading. */
#include "job/job.h"

#include "job/checks.h"
#include "job/export_job.h"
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
           mari_job_complete_output(job, error) &&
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

bool mari_job_load(mari_job *job, mari_error *error)
{
    if (job->is_loaded) return true;
    if (!job->inputs) {
        mari_inputs *inputs = &job->own_inputs;
        mari_inputs_release(inputs);
        if (!mari_job_check_places(job, error) ||
            !mari_inputs_load(inputs, job->recipe, &job->load, error) ||
            !mari_job_check_inputs(job, inputs, error))
            return false;
        job->inputs = inputs;
    }
    job->is_loaded = mari_job_check_clips(job, error);
    return job->is_loaded;
}
