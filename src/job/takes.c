/* A job's second step: a take of each chosen clip. */
#include "job/job.h"

#include "asset/motion.h"
#include "base/buffer.h"
#include "base/text.h"
#include "formats/json/face_track.h"
#include "io/stored_files.h"
#include "job/own_take.h"
#include "support/sound.h"
#include <assert.h>
#include <stdio.h>
#include <string.h>

bool mari_job_clip_settings(mari_clip_settings *settings, mari_job *job, const char *clip,
                            mari_error *error)
{
    *settings = mari_clip_settings_defaults(job->output);
    settings->options.observer = job->observer;
    settings->options.threads = job->threads;
    settings->options.start = -1.0f; /* which no recipe can set */
    for (const mari_option_table *const *table = mari_clip_tables; *table; table++) {
        if (!mari_recipe_fill(settings, *table, job->recipe, clip, &job->arena, error))
            return false;
    }
    settings->options.source.from_time_zero = settings->options.start == 0.0f;
    if (settings->options.start < 0.0f) settings->options.start = 0.0f;
    /* A clip that the recipe adds is read as its source is, unless it says otherwise. */
    return !settings->source || (mari_recipe_fill(settings, &mari_source_table, job->recipe,
                                                  settings->source, &job->arena, error) &&
                                 mari_recipe_fill_for(settings, &mari_source_table, job->recipe,
                                                      clip, &job->arena, error));
}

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

/* It is checked here, before the work and where its name is known. */
static bool read_face_track(mari_buffer *text, const char *path, const mari_load_options *load,
                            mari_error *error)
{
    if (!mari_stored_file_read(text, path, "face-track", load, error)) return false;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_face_track track;
    bool sound = mari_face_track_read(&track, &arena, mari_buffer_bytes(text), NULL, error);
    mari_arena_release(&arena);
    if (!sound) mari_error_prefix(error, "%s", path);
    return sound;
}

static bool read_speech(mari_clip_setup *setup, const mari_load_options *load, mari_error *error)
{
    const char *path = setup->settings.speech_path;
    if (!mari_storage_read(&setup->speech, load->storage, path, load->limits.file_bytes, error))
        return false;
    mari_bytes file = setup->settings.options.face.speech = mari_buffer_bytes(&setup->speech);
    mari_arena arena = mari_arena_begin(NULL, load->limits.memory_bytes);
    mari_sound sound;
    bool usable = mari_sound_decode(&sound, &arena, file, error);
    mari_arena_release(&arena);
    if (!usable) mari_error_prefix(error, "%s", path);
    return usable;
}

bool mari_clip_setup_begin(mari_clip_setup *setup, mari_job *job, const mari_motion *motion,
                           int clip, mari_error *error)
{
    *setup = (mari_clip_setup){0};
    mari_clip_settings *settings = &setup->settings;
    mari_retarget_options *options = &settings->options;
    if (!mari_job_clip_settings(settings, job, motion->clips[clip].name, error)) return false;
    if (settings->bone_map_path) {
        if (!mari_bone_map_load(&setup->bone_map, settings->bone_map_path, motion->skeleton,
                                &job->load, error))
            return false;
        options->source.bone_map = &setup->bone_map;
    }
    if (settings->rest_path) {
        options->source.rest_motion = setup->rest =
            mari_motion_load(settings->rest_path, &job->load, error);
        if (!setup->rest) return false;
    }
    if (settings->speech_path && !read_speech(setup, &job->load, error)) return false;
    if (settings->face_track_path) {
        if (!read_face_track(&setup->track, settings->face_track_path, &job->load, error))
            return false;
        options->face.track = mari_buffer_bytes(&setup->track);
    }
    return true;
}

void mari_clip_setup_release(mari_clip_setup *setup)
{
    mari_buffer_release(&setup->track);
    mari_buffer_release(&setup->speech);
    mari_motion_destroy(setup->rest);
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
            mari_recipe_get(job->recipe, "root-motion") ||
            mari_recipe_get_for(job->recipe, "root-motion", input.motion->clips[i].name);
        memcpy(clip.limits, settings->limits, sizeof clip.limits);
        const char *name = settings->name ? settings->name : input.motion->clips[i].name;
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
