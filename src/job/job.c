#include "job/job.h"

#include "asset/motion.h"
#include "asset/names.h"
#include "base/buffer.h"
#include "base/text.h"
#include "formats/json/bone_map.h"
#include "formats/json/face_track.h"
#include "job/own_take.h"
#include "retarget/map/mapping.h"
#include "support/file.h"
#include "support/stored.h"
#include <string.h>

bool mari_job_begin(mari_job *job, const mari_recipe *recipe, mari_output output,
                    const mari_observer *observer, mari_error *error)
{
    *job = (mari_job){.arena = mari_arena_begin(NULL, SIZE_MAX),
                      .recipe = recipe,
                      .output = output,
                      .load = mari_load_defaults()};
    if (observer) job->observer = job->load.observer = *observer;
    return mari_recipe_fill(&job->settings, &mari_job_table, recipe, NULL, &job->arena, error) &&
           mari_recipe_fill(&job->load, &mari_load_table, recipe, NULL, &job->arena, error);
}

void mari_job_release(mari_job *job)
{
    for (int i = 0; i < job->take_count; i++) mari_take_destroy((mari_take *)job->takes[i]);
    mari_avatar_destroy(job->loaded_avatar);
    mari_arena_release(&job->arena);
    *job = (mari_job){0};
}

static bool read_settings(mari_clip_settings *settings, mari_job *job, const char *clip,
                          mari_error *error)
{
    static const mari_option_table *const tables[] = {MARI_CLIP_TABLES};
    *settings = mari_clip_settings_defaults();
    if (job->output != MARI_OUTPUT_FILE) settings->options.root_motion = MARI_ROOT_MOTION_IN_PLACE;
    settings->options.observer = job->observer;
    for (int i = 0; i < MARI_COUNT_OF(tables); i++) {
        if (!mari_recipe_fill(settings, tables[i], job->recipe, clip, &job->arena, error)) {
            return false;
        }
    }
    return true;
}

static bool make_names_unique(mari_job *job, mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    const char **names = MARI_NEW(&arena, const char *, job->take_count);
    for (int i = 0; names && i < job->take_count; i++) names[i] = job->takes[i]->name;
    if (names) names = mari_unique_names(&arena, names, job->take_count, "clip");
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
    clip.source = mari_arena_string(&job->arena, clip.source);
    if (!name || !takes || !clips || !clip.source) {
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
static bool read_face_track(mari_buffer *text, const char *path, mari_error *error)
{
    if (!mari_stored_read(text, path, error)) return false;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_face_track track;
    bool sound = mari_face_track_read(&track, &arena, mari_buffer_bytes(text), NULL, error);
    mari_arena_release(&arena);
    if (!sound) mari_error_prefix(error, "%s", path);
    return sound;
}

bool mari_clip_setup_begin(mari_clip_setup *setup, mari_job *job, const mari_motion *motion,
                           int clip, mari_error *error)
{
    *setup = (mari_clip_setup){0};
    mari_clip_settings *settings = &setup->settings;
    mari_retarget_options *options = &settings->options;
    if (!read_settings(settings, job, motion->clips[clip].name, error)) return false;
    if (settings->bone_map_path) {
        if (!mari_bone_map_load(&setup->bone_map, settings->bone_map_path, motion->skeleton,
                                &job->observer, error))
            return false;
        options->source.bone_map = &setup->bone_map;
    }
    if (settings->rest_path) {
        options->source.rest_motion = setup->rest =
            mari_motion_load(settings->rest_path, &job->load, error);
        if (!setup->rest) return false;
    }
    if (settings->face_track_path) {
        if (!read_face_track(&setup->track, settings->face_track_path, error)) return false;
        options->face.track = mari_buffer_bytes(&setup->track);
    }
    return true;
}

void mari_clip_setup_release(mari_clip_setup *setup)
{
    mari_buffer_release(&setup->track);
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

static bool add_clips(mari_job *job, const mari_motion *motion, const char *path, bool own,
                      mari_error *error)
{
    for (int i = 0; i < motion->clip_count; i++) {
        if (!mari_job_chooses(job, motion, i)) continue;
        const char *name = motion->clips[i].name;
        mari_job_clip clip = {.source = path, .retargeted = !own};
        mari_clip_setup setup;
        const mari_clip_settings *settings = &setup.settings;
        mari_take *take = NULL;
        if (mari_clip_setup_begin(&setup, job, motion, i, error)) {
            take = own ? mari_own_take(job->avatar, motion, i, &settings->options, error)
                       : mari_retarget(&clip.report, job->avatar, motion, i, &settings->options,
                                       error);
        }
        mari_clip_setup_release(&setup);
        if (!take) {
            mari_error_prefix(error, motion->clip_count > 1 ? "%s, clip '%s'" : "%s", path, name);
            return false;
        }
        memcpy(clip.limits, settings->limits, sizeof clip.limits);
        if (!keep_take(job, take, settings->name ? settings->name : name, clip, error))
            return false;
    }
    return make_names_unique(job, error);
}

bool mari_job_add_motion(mari_job *job, const mari_motion *motion, const char *path,
                         mari_error *error)
{
    if (motion->clip_count) return add_clips(job, motion, path, false, error);
    return mari_fail(error, MARI_ERROR_INVALID,
                     "%s: holds no animation. Export it with its clip; or, if this is the avatar, "
                     "the arguments are swapped: the avatar comes first",
                     path);
}

static bool check_not_output(const mari_job *job, const char *input, mari_error *error)
{
    const char *outputs[] = {job->settings.output, job->settings.report_path};
    for (int i = 0; i < MARI_COUNT_OF(outputs); i++) {
        if (outputs[i] && mari_path_is_inside(input, outputs[i])) {
            return mari_fail(error, MARI_ERROR_IO,
                             "%s: writing there would replace the input %s; choose another place",
                             outputs[i], input);
        }
    }
    return true;
}

static bool check_report(const mari_job_settings *settings, mari_error *error)
{
    const char *report = settings->report_path, *output = settings->output;
    if (!report || !output || (strcmp(report, output) != 0 && !mari_path_same(report, output)))
        return true;
    return mari_fail(error, MARI_ERROR_IO,
                     "%s: the report would replace the output; give it another name", report);
}

/* `names` collects the clips seen, for the message when a chosen one is not among them. */
static bool add_file(mari_job *job, const char *path, bool own, mari_buffer *names,
                     mari_error *error)
{
    mari_load_options load = job->load;
    if (own) load.observer.warn = NULL; /* they were given when it was read as the avatar */
    if (!check_not_output(job, path, error)) return false;
    mari_motion *motion = mari_motion_load(path, &load, error);
    if (!motion) return false;
    for (int i = 0; i < motion->clip_count; i++)
        mari_buffer_format(names, " '%s'", motion->clips[i].name);
    if (job->keep_motion && (own || motion->clip_count))
        return job->keep_motion(job->keeper, motion, path, error);
    bool done = own ? add_clips(job, motion, path, true, error)
                    : mari_job_add_motion(job, motion, path, error);
    mari_motion_destroy(motion);
    return done;
}

bool mari_job_list_folder(char ***paths, int *count, mari_arena *arena, const char *folder,
                          bool avatars, mari_error *error)
{
    const char *extensions = avatars ? ".vrm .glb .gltf " : ".fbx .bvh .glb .gltf .vrma .dae ";
    int listed;
    if (!mari_folder_list(paths, &listed, arena, folder, error)) return false;
    *count = 0;
    for (int i = 0; i < listed; i++) {
        const char *extension = mari_arena_format(arena, "%s ", mari_path_extension((*paths)[i]));
        if (!extension) return mari_arena_fail(arena, error);
        if (*extension == '.' && mari_text_contains(extensions, extension))
            (*paths)[(*count)++] = (*paths)[i];
    }
    return *count || mari_fail(error, MARI_ERROR_INVALID,
                               "%s: holds no file that ends in one of %s- check the folder", folder,
                               extensions);
}

static bool add_folder(mari_job *job, const char *folder, mari_buffer *names, mari_error *error)
{
    char **paths;
    int count;
    if (!mari_job_list_folder(&paths, &count, &job->arena, folder, false, error)) return false;
    for (int i = 0; i < count; i++) {
        if (!mari_path_same(paths[i], job->recipe->inputs[0]) &&
            !add_file(job, paths[i], false, names, error))
            return false;
    }
    return job->take_count || job->settings.clip_count ||
           mari_fail(error, MARI_ERROR_INVALID, "%s: holds no motion, only the avatar", folder);
}

/* A misspelt clip name must not pass in silence, whether it chooses a clip or holds its options. */
static bool check_clip_name(const mari_job *job, const char *name, mari_buffer *names,
                            mari_arena *arena, mari_error *error)
{
    const char *quoted = mari_arena_format(arena, " '%s'", name);
    if (!quoted) return mari_arena_fail(arena, error);
    if (names->size && strstr((const char *)names->data, quoted)) return true;
    return mari_fail(error, MARI_ERROR_INVALID, "%s: no clip is called '%s'; there are%s",
                     job->recipe->inputs[job->recipe->input_count - 1], name,
                     names->size ? (const char *)names->data : " none");
}

mari_avatar *mari_job_load_avatar(const char *path, bool for_retargeting,
                                  const mari_load_options *options, mari_error *error)
{
    mari_avatar *avatar = mari_avatar_load(path, options, error);
    if (!avatar) return NULL;
    if (!avatar->vertex_count) {
        mari_error_set(
            error, MARI_ERROR_INVALID,
            "has no mesh, so it is no avatar. The avatar comes first: are the arguments swapped?");
    } else if (!for_retargeting || mari_humanoid_check(&avatar->humanoid, error)) {
        return avatar;
    }
    mari_error_prefix(error, "%s", path);
    mari_avatar_destroy(avatar);
    return NULL;
}

static bool load_avatar(mari_job *job, mari_error *error)
{
    const char *path = job->recipe->inputs[0];
    if (!check_not_output(job, path, error)) return false;
    if (!job->avatar)
        job->avatar = job->loaded_avatar =
            mari_job_load_avatar(path, job->recipe->input_count > 1, &job->load, error);
    return job->avatar != NULL;
}

bool mari_job_run(mari_job *job, mari_error *error)
{
    const mari_recipe *recipe = job->recipe;
    if (job->take_count) return true;
    if (!recipe->input_count) return mari_fail(error, MARI_ERROR_INVALID, "no avatar was given");
    mari_buffer names = {0};
    bool done = check_report(&job->settings, error) && load_avatar(job, error);
    for (int i = 0; done && i < recipe->entry_count; i++) {
        const mari_recipe_entry *entry = &recipe->entries[i];
        bool written = strcmp(entry->option->name, "output") == 0 ||
                       strcmp(entry->option->name, "report") == 0;
        if (entry->option->kind == MARI_OPTION_PATH && !written) {
            done = check_not_output(job, entry->text, error);
        }
    }
    if (done && recipe->input_count == 1)
        done = add_file(job, recipe->inputs[0], true, &names, error);
    for (int i = 1; done && i < recipe->input_count; i++) {
        const char *path = recipe->inputs[i];
        done = mari_path_is_folder(path) ? add_folder(job, path, &names, error)
                                         : add_file(job, path, false, &names, error);
    }
    for (int i = 0; done && i < recipe->entry_count; i++) {
        const char *name = mari_recipe_entry_names_clip(&recipe->entries[i]);
        if (name) done = check_clip_name(job, name, &names, &job->arena, error);
    }
    mari_buffer_release(&names);
    return done;
}
