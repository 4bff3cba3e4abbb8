/* One clip's options, with the files and the other clips that they name. */
#include "job/job.h"

#include "asset/motion.h"
#include "base/buffer.h"
#include "formats/json/face_track.h"
#include "io/stored_files.h"
#include "job/checks.h"
#include "job/composing.h"
#include "support/sound.h"
#include <string.h>

/* A clip whose source is composed has that as its only part. The timing for all clips has been
 * applied to each part, so a sequence keeps only its own. */
static bool make_sequence(mari_clip_settings *settings, mari_job *job, const char *clip,
                          mari_error *error)
{
    mari_retarget_options *options = &settings->options;
    if (settings->source && options->part_count) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "it has both the option 'source' and the option 'join'; keep one");
    }
    if (settings->source && mari_recipe_composes(job->recipe, settings->source)) {
        options->parts = MARI_NEW(&job->arena, mari_clip_part, 1);
        settings->part_clips = MARI_COPY(&job->arena, const char *, &settings->source, 1);
        if (!mari_arena_check(&job->arena, error)) return false;
        options->part_count = 1;
    }
    if (!options->part_count) return true;
    options->start = -1.0f;
    options->end = 0.0f;
    options->speed = 1.0f;
    options->mirror = false;
    return mari_recipe_fill_for(settings, &mari_timing_table, job->recipe, clip, &job->arena,
                                error);
}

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
    if (!make_sequence(settings, job, clip, error)) return false;
    settings->options.source.whole_floor = settings->source != NULL;
    settings->options.source.from_time_zero = settings->options.start == 0.0f;
    if (settings->options.start < 0.0f) settings->options.start = 0.0f;
    /* A clip that the recipe adds is read as its source is, unless it says otherwise. */
    return !settings->source || (mari_recipe_fill(settings, &mari_source_table, job->recipe,
                                                  settings->source, &job->arena, error) &&
                                 mari_recipe_fill_for(settings, &mari_source_table, job->recipe,
                                                      clip, &job->arena, error));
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

static bool read_files(mari_clip_setup *setup, mari_job *job, const mari_motion *motion,
                       mari_error *error)
{
    mari_clip_settings *settings = &setup->settings;
    mari_retarget_options *options = &settings->options;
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

/* The clips that contain the one being set up, the nearest first. */
typedef struct container {
    const char *name;
    const struct container *outer;
    int *room; /* for more source clips, which nesting multiplies */
} container;

static bool begin(mari_clip_setup *setup, mari_job *job, const mari_motion *motion, int clip,
                  const container *within, mari_error *error);

/* What is for all clips reaches the whole, so a source clip must not bring it a second time. */
static bool keep_own_marks(mari_clip_settings *settings, mari_job *job, const char *clip,
                           mari_error *error)
{
    mari_clip_settings own = {0};
    if (!mari_recipe_fill_for(&own, &mari_timing_table, job->recipe, clip, &job->arena, error) ||
        !mari_recipe_fill_for(&own, &mari_edit_table, job->recipe, clip, &job->arena, error) ||
        !mari_recipe_fill_for(&own, &mari_compose_table, job->recipe, clip, &job->arena, error))
        return false;
    mari_retarget_options *options = &settings->options;
    options->cycles = own.options.cycles;
    options->edits = own.options.edits;
    options->edit_count = own.options.edit_count;
    options->holds = own.options.holds;
    options->hold_count = own.options.hold_count;
    options->events = own.options.events;
    options->event_count = own.options.event_count;
    return true;
}

static bool find_source_clip(mari_source_clip *found, mari_clip_setup *setup, mari_job *job,
                             const char *name, const container *within, mari_error *error)
{
    for (const container *outer = within; outer; outer = outer->outer) {
        if (strcmp(outer->name, name) == 0)
            return mari_fail(
                error, MARI_ERROR_INVALID,
                "the clip '%s' is made from itself; check its source, parts and layers", name);
    }
    if (--*within->room < 0)
        return mari_fail(error, MARI_ERROR_LIMIT, "it is made from more than 1000 clips; split it");
    found->options = &setup->settings.options;
    container inner = {name, within, within->room};
    return (mari_inputs_find_clip(&found->motion, &found->clip, job->inputs, name) ||
            (job->library &&
             mari_inputs_find_clip(&found->motion, &found->clip, job->library, name)) ||
            mari_job_refuse_clip(job, job->inputs, name, error)) &&
           begin(setup, job, found->motion, found->clip, &inner, error) &&
           keep_own_marks(&setup->settings, job, name, error);
}

static bool find_source_clips(mari_clip_setup *setup, mari_job *job, const container *within,
                              mari_error *error)
{
    const mari_clip_settings *settings = &setup->settings;
    int parts = settings->options.part_count, count = parts + settings->options.layer_count;
    if (count && job->inputs->own_clips) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "only retargeted clips can be joined or layered; give the avatar's file "
                         "as a motion too");
    }
    setup->source_clips = MARI_NEW(&job->arena, mari_clip_setup, count);
    if (!setup->source_clips) return mari_arena_fail(&job->arena, error);
    setup->source_clip_count = count;
    for (int i = 0; i < count; i++) {
        const mari_source_clip *source_clip = i < parts
                                                  ? &settings->options.parts[i].source
                                                  : &settings->options.layers[i - parts].source;
        const char *name = i < parts ? settings->part_clips[i] : settings->layer_clips[i - parts];
        if (!find_source_clip((mari_source_clip *)source_clip, &setup->source_clips[i], job, name,
                              within, error))
            return false;
    }
    return true;
}

static bool begin(mari_clip_setup *setup, mari_job *job, const mari_motion *motion, int clip,
                  const container *within, mari_error *error)
{
    *setup = (mari_clip_setup){0};
    return mari_job_clip_settings(&setup->settings, job, motion->clips[clip].name, error) &&
           read_files(setup, job, motion, error) && find_source_clips(setup, job, within, error);
}

bool mari_clip_setup_begin(mari_clip_setup *setup, mari_job *job, const mari_motion *motion,
                           int clip, mari_error *error)
{
    int room = 1000;
    return begin(setup, job, motion, clip, &(container){motion->clips[clip].name, NULL, &room},
                 error);
}

void mari_clip_setup_release(mari_clip_setup *setup)
{
    for (int i = 0; i < setup->source_clip_count; i++)
        mari_clip_setup_release(&setup->source_clips[i]);
    mari_buffer_release(&setup->track);
    mari_buffer_release(&setup->speech);
    mari_motion_destroy(setup->rest);
}

const char *mari_clip_setup_name(const mari_clip_setup *setup, const mari_motion *motion, int clip)
{
    return setup->settings.name ? setup->settings.name : motion->clips[clip].name;
}
