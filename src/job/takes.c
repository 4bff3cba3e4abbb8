/* A job's second step: a take of each chosen clip. */
#include "job/job.h"

#include "asset/motion.h"
#include "base/text.h"
#include "job/own_take.h"
#include <assert.h>
#include <stdio.h>
#include <string.h>

static bool make_names_unique(mari_job *job, mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    const char **names = mari_take_unique_names(&arena, job->takes, job->take_count);
    for (int i = 0; names && i < job->take_count; i++) {
        mari_take *take = (mari_take *)job->takes[i];
        if (names[i] != take->name) take->name = mari_arena_string(&job->arena, names[i]);
    }
    bool done = mari_arena_check(&arena, error) && mari_arena_check(&job->arena, error);
    mari_arena_release(&arena);
    return done;
}

/* Owns the take from here on, even when it fails. */
static bool keep_take(mari_job *job, mari_take *take, const char *name, mari_job_clip clip,
                      mari_error *error)
{
    name = mari_arena_string(&job->arena, name);
    const mari_take **takes = mari_arena_grow(&job->arena, job->takes, job->take_count,
                                              &job->take_capacity, sizeof(void *));
    mari_job_clip *clips =
        mari_arena_grow(&job->arena, job->clips, job->take_count, &job->clip_capacity, sizeof clip);
    if (!name || !takes || !clips) {
        mari_take_destroy(take);
        return mari_arena_fail(&job->arena, error);
    }
    take->name = name;
    job->takes = takes;
    job->clips = clips;
    takes[job->take_count] = take;
    clips[job->take_count++] = clip;
    return true;
}

bool mari_job_chooses(const mari_job *job, const mari_motion *motion, int clip)
{
    for (int i = 0; i < job->settings.clip_count; i++) {
        if (strcmp(job->settings.clips[i], motion->clips[clip].name) == 0) return true;
    }
    if (job->settings.clip_count) return false;
    if (mari_motion_clip_moves(&motion->clips[clip])) return true;
    for (int i = 0; i < motion->clip_count; i++) {
        if (mari_motion_clip_moves(&motion->clips[i])) return false;
    }
    return true;
}

void mari_job_name_clip_in(mari_error *error, mari_input_motion input, int clip)
{
    mari_error_prefix(error, input.motion->clip_count > 1 ? "%s, clip '%s'" : "%s", input.path,
                      input.motion->clips[clip].name);
}

/* Passes progress on, and says in it which clip is being made. */
typedef struct clip_relay {
    const mari_job *job;
    const char *name;
} clip_relay;

static void relay_warning(void *context, const char *message)
{
    mari_warn(&((const clip_relay *)context)->job->observer, "%s", message);
}

static bool relay_progress(void *context, const char *stage, float done)
{
    const clip_relay *relay = context;
    const mari_job *job = relay->job;
    char text[160];
    snprintf(text, sizeof text, "clip %d of %d, '%.80s': %s", job->take_count + 1,
             job->planned_count, relay->name, stage);
    mari_text_make_printable(text);
    return mari_progress(&job->observer, text, done, NULL);
}

static mari_take *make_take(mari_retarget_report *report, const mari_job *job,
                            const mari_motion *motion, int clip, mari_retarget_options options,
                            mari_error *error)
{
    const mari_take *made =
        job->find_take ? job->find_take(report, job->finder, motion, clip) : NULL;
    if (made) return mari_take_copy(made, error);
    clip_relay relay = {job, motion->clips[clip].name};
    if (job->planned_count > 1)
        options.observer = (mari_observer){relay_warning, relay_progress, &relay};
    const mari_avatar *avatar = job->inputs->avatar;
    return job->inputs->own_clips ? mari_own_take(avatar, motion, clip, &options, error)
                                  : mari_retarget(report, avatar, motion, clip, &options, error);
}

static bool add_clips(mari_job *job, mari_input_motion input, mari_error *error)
{
    for (int i = 0; i < input.motion->clip_count; i++) {
        if (!mari_job_chooses(job, input.motion, i)) continue;
        mari_job_clip clip = {.source = input.path, .retargeted = !job->inputs->own_clips};
        mari_clip_setup setup;
        const mari_clip_settings *settings = &setup.settings;
        mari_take *take = NULL;
        if (mari_clip_setup_begin(&setup, job, input.motion, i, error))
            take = make_take(&clip.report, job, input.motion, i, settings->options, error);
        mari_clip_setup_release(&setup);
        if (!take) {
            mari_job_name_clip_in(error, input, i);
            return false;
        }
        clip.travel_is_chosen =
            mari_recipe_get(job->recipe, "root-motion", NULL) ||
            mari_recipe_get(job->recipe, "root-motion", input.motion->clips[i].name);
        memcpy(clip.limits, settings->limits, sizeof clip.limits);
        const char *name = mari_clip_setup_name(&setup, input.motion, i);
        if (!keep_take(job, take, name, clip, error)) return false;
    }
    return true;
}

bool mari_job_make_takes(mari_job *job, mari_error *error)
{
    if (job->has_takes) return true;
    if (!mari_job_load(job, error)) return false;
    for (int i = 0; i < job->inputs->motion_count; i++) {
        if (!add_clips(job, job->inputs->motions[i], error)) return false;
    }
    job->has_takes = make_names_unique(job, error);
    return job->has_takes;
}

int mari_job_take_count(const mari_job *job)
{
    return job->take_count;
}

mari_take *mari_job_take(mari_job *job, int index)
{
    assert(index >= 0 && index < job->take_count);
    return (mari_take *)job->takes[index];
}

const mari_retarget_report *mari_job_take_report(const mari_job *job, int index)
{
    assert(index >= 0 && index < job->take_count);
    return job->clips[index].retargeted ? &job->clips[index].report : NULL;
}
