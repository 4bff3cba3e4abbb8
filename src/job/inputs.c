#include "job/inputs.h"

#include "asset/avatar.h"
#include "base/buffer.h"
#include "io/formats.h"
#include "job/composing.h"
#include "job/props.h"
#include "job/rigging.h"
#include "retarget/map/mapping.h"
#include "support/storage.h"
#include "support/title.h"
#include <string.h>

mari_avatar *mari_inputs_load_avatar(const char *path, bool for_retargeting,
                                     const mari_recipe *recipe, const mari_load_options *load,
                                     mari_error *error)
{
    mari_avatar *avatar = mari_avatar_load(path, load, error);
    if (!avatar) return NULL;
    mari_relay relay = {&load->observer, path};
    mari_observer observer = mari_relay_observer(&relay);
    if (!avatar->vertex_count) {
        mari_error_set(error, MARI_ERROR_INVALID,
                       "this file has no mesh, so it cannot be the avatar. The avatar must come "
                       "first. Are the arguments swapped?");
    } else if (mari_recipe_rig(avatar, for_retargeting, recipe, &observer, error) &&
               (!for_retargeting || mari_humanoid_check(&avatar->humanoid, error))) {
        if (mari_recipe_attach_props(avatar, recipe, load, error)) return avatar;
        mari_avatar_destroy(avatar);
        return NULL;
    }
    mari_error_prefix(error, "%s", path);
    mari_avatar_destroy(avatar);
    return NULL;
}

/* A clip may be made from one that a later entry makes, so they are gone over until none is new. */
static bool add_recipe_clips(mari_motion *motion, const mari_recipe *recipe, mari_error *error)
{
    int capacity = motion->clip_count, own_count = motion->clip_count;
    const char **origins = MARI_NEW(&motion->arena, const char *, recipe->entry_count);
    for (int i = 0; origins && i < recipe->entry_count; i++)
        origins[i] = mari_recipe_origin(&motion->arena, recipe, i);
    for (int i = 0; origins && i < recipe->entry_count; i++) {
        const char *name = recipe->entries[i].clip;
        int source = origins[i] ? mari_motion_find_clip(motion, origins[i]) : MARI_NONE;
        int taken = source == MARI_NONE ? MARI_NONE : mari_motion_find_clip(motion, name);
        if (source == MARI_NONE || taken >= own_count) continue;
        if (taken != MARI_NONE) {
            return mari_fail(error, MARI_ERROR_INVALID,
                             "this motion already has a clip called '%s'; give another name to the "
                             "clip that is made from '%s'",
                             name, origins[i]);
        }
        mari_motion_clip copy = motion->clips[source];
        copy.name = mari_arena_string(&motion->arena, name);
        mari_motion_clip *clips = mari_arena_grow(&motion->arena, motion->clips, motion->clip_count,
                                                  &capacity, sizeof copy);
        if (!copy.name || !clips) break;
        motion->clips = clips;
        clips[motion->clip_count++] = copy;
        origins[i] = NULL;
        i = -1;
    }
    return mari_arena_check(&motion->arena, error);
}

bool mari_inputs_find_clip(const mari_motion **motion, int *clip, const mari_inputs *inputs,
                           const char *name)
{
    for (int i = 0; i < inputs->motion_count; i++) {
        *motion = inputs->motions[i].motion;
        *clip = mari_motion_find_clip(*motion, name);
        if (*clip != MARI_NONE) return true;
    }
    return false;
}

static mari_motion *load_with_recipe_clips(const char *path, const mari_recipe *recipe,
                                           const mari_load_options *load, mari_error *error)
{
    mari_motion *motion = mari_motion_load(path, load, error);
    if (!motion || add_recipe_clips(motion, recipe, error)) return motion;
    mari_error_prefix(error, "%s", path);
    mari_motion_destroy(motion);
    return NULL;
}

mari_motion *mari_inputs_load_motion(const char *path, const mari_recipe *recipe,
                                     const mari_load_options *load, mari_error *error)
{
    mari_motion *motion = load_with_recipe_clips(path, recipe, load, error);
    if (!motion || motion->clip_count) return motion;
    mari_motion_destroy(motion);
    mari_error_set(error, MARI_ERROR_INVALID,
                   "%s: this file holds no animation. Export it again with its clip. If it is the "
                   "avatar, the arguments are swapped: the avatar must come first",
                   path);
    return NULL;
}

const mari_format *mari_inputs_format(const char *path, const mari_load_options *load)
{
    static const mari_format unknown = {0};
    mari_buffer file = {0};
    const mari_format *format =
        mari_storage_read(&file, load->storage, path, load->limits.file_bytes, NULL)
            ? mari_format_of_bytes(mari_buffer_bytes(&file))
            : NULL;
    mari_buffer_release(&file);
    return format ? format : &unknown;
}

bool mari_inputs_has_mesh(const char *path, const mari_load_options *load)
{
    mari_load_options quiet = *load;
    quiet.observer.warn = NULL;
    mari_avatar *avatar = mari_avatar_load(path, &quiet, NULL);
    bool has_mesh = avatar && avatar->vertex_count;
    mari_avatar_destroy(avatar);
    return has_mesh;
}

bool mari_inputs_has_moving_clip(const char *path, const mari_load_options *load)
{
    mari_load_options quiet = *load;
    quiet.observer.warn = NULL;
    mari_motion *motion = mari_motion_load(path, &quiet, NULL);
    bool moves = false;
    for (int i = 0; motion && i < motion->clip_count; i++)
        moves |= mari_motion_clip_moves(&motion->clips[i]);
    mari_motion_destroy(motion);
    return moves;
}

bool mari_inputs_list_folder(char ***paths, int *count, mari_arena *arena,
                             const mari_storage *storage, const char *folder, int use,
                             mari_error *error)
{
    int listed;
    if (!mari_storage_list(paths, &listed, arena, storage, folder, error)) return false;
    *count = 0;
    for (int i = 0; i < listed; i++) {
        if (mari_format_of_path((*paths)[i], use)) (*paths)[(*count)++] = (*paths)[i];
    }
    return *count || mari_fail(error, MARI_ERROR_INVALID,
                               "%s: this folder holds no file that ends in %s; check the path",
                               folder, mari_format_extensions(use, 0).text);
}

/* Owns the motion from here on, even when it fails. `motion` is NULL when it did not load. */
static bool keep_motion(mari_inputs *inputs, mari_motion *motion, const char *path,
                        mari_error *error)
{
    if (!motion) return false;
    mari_input_motion kept = {mari_arena_string(&inputs->arena, path), motion};
    mari_input_motion *motions =
        mari_arena_grow(&inputs->arena, inputs->motions, inputs->motion_count,
                        &inputs->motion_capacity, sizeof kept);
    if (!kept.path || !motions) {
        mari_motion_destroy(motion);
        return mari_arena_fail(&inputs->arena, error);
    }
    inputs->motions = motions;
    motions[inputs->motion_count++] = kept;
    return true;
}

static bool add_file(mari_inputs *inputs, const mari_recipe *recipe, const char *path,
                     const mari_load_options *load, mari_error *error)
{
    return keep_motion(inputs, mari_inputs_load_motion(path, recipe, load, error), path, error);
}

static bool add_folder(mari_inputs *inputs, const mari_recipe *recipe, const char *folder,
                       const mari_load_options *load, mari_error *error)
{
    char **paths;
    int count;
    if (!mari_inputs_list_folder(&paths, &count, &inputs->arena, load->storage, folder,
                                 MARI_FORMAT_MOTION, error))
        return false;
    for (int i = 0; i < count; i++) {
        if (mari_storage_same(load->storage, paths[i], inputs->avatar_path)) continue;
        if (!add_file(inputs, recipe, paths[i], load, error)) return false;
    }
    return inputs->motion_count ||
           mari_fail(error, MARI_ERROR_INVALID, "%s: this folder holds no motion, only the avatar",
                     folder);
}

/* With a spoken line and no clip to say it in, the rest pose is the clip. It is named after the
 * line. */
static bool add_line_alone(mari_motion *motion, const mari_recipe *recipe,
                           const mari_load_options *load, mari_error *error)
{
    const char *line = mari_recipe_get(recipe, "speech", NULL);
    if (!line || motion->clip_count) return true;
    motion->clips = MARI_NEW(&motion->arena, mari_motion_clip, 1);
    if (!motion->clips) return mari_arena_fail(&motion->arena, error);
    motion->clips->name = mari_title_of_path(&motion->arena, line, load->encoding, NULL, error);
    motion->clip_count = motion->clips->name != NULL;
    return motion->clip_count;
}

static bool add_own_clips(mari_inputs *inputs, const mari_recipe *recipe,
                          const mari_load_options *load, mari_error *error)
{
    mari_load_options quiet = *load;
    quiet.observer.warn = NULL; /* they were given when it was read as the avatar */
    const char *path = inputs->avatar_path;
    return keep_motion(inputs, load_with_recipe_clips(path, recipe, &quiet, error), path, error) &&
           add_line_alone(inputs->motions[0].motion, recipe, load, error);
}

bool mari_inputs_load(mari_inputs *inputs, const mari_recipe *recipe, const mari_load_options *load,
                      mari_error *error)
{
    *inputs = (mari_inputs){.arena = mari_arena_begin(NULL, SIZE_MAX),
                            .own_clips = recipe->input_count == 1};
    if (!recipe->input_count) return mari_fail(error, MARI_ERROR_INVALID, "no avatar was given");
    inputs->avatar_path = mari_arena_string(&inputs->arena, recipe->inputs[0]);
    if (!inputs->avatar_path) return mari_arena_fail(&inputs->arena, error);
    inputs->avatar =
        mari_inputs_load_avatar(inputs->avatar_path, !inputs->own_clips, recipe, load, error);
    bool done =
        inputs->avatar && (!inputs->own_clips || add_own_clips(inputs, recipe, load, error));
    for (int i = 1; done && i < recipe->input_count; i++) {
        const char *path = recipe->inputs[i];
        done = mari_storage_has_folder(load->storage, path)
                   ? add_folder(inputs, recipe, path, load, error)
                   : add_file(inputs, recipe, path, load, error);
    }
    return done;
}

void mari_inputs_release(mari_inputs *inputs)
{
    for (int i = 0; i < inputs->motion_count; i++) mari_motion_destroy(inputs->motions[i].motion);
    mari_avatar_destroy(inputs->avatar);
    mari_arena_release(&inputs->arena);
    *inputs = (mari_inputs){0};
}
