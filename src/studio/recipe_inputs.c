/* Which files are the inputs. */
#include "studio/recipe_edit.h"

#include "anim/humanoid.h"
#include "base/buffer.h"
#include "job/inputs.h"
#include "job/recipe_file.h"
#include "job/rigging.h"
#include "support/file.h"
#include "support/storage.h"
#include <marionette/sample.h>
#include <string.h>

static bool add_sample_file(mari_recipe *recipe, const char *scratch, const char *name,
                            const mari_buffer *file, mari_error *error)
{
    const char *path = mari_path_join(&recipe->arena, scratch, name);
    return mari_arena_check(&recipe->arena, error) &&
           mari_storage_write(recipe->storage, path, mari_buffer_bytes(file), error) &&
           mari_recipe_add_input(recipe, path, error);
}

bool mari_recipe_open_sample(mari_recipe *recipe, const char *scratch, mari_error *error)
{
    static const mari_sample_clip clips[] = {MARI_SAMPLE_WALK, MARI_SAMPLE_RUN, MARI_SAMPLE_WAVE,
                                             MARI_SAMPLE_IDLE};
    mari_buffer file = {0};
    recipe->input_count = 0;
    bool done = mari_sample_avatar_to_bytes(&file, error) &&
                add_sample_file(recipe, scratch, "puppet.vrm", &file, error);
    for (int i = 0; done && i < MARI_COUNT_OF(clips); i++) {
        done =
            mari_sample_motion_to_bytes(&file, clips[i], error) &&
            add_sample_file(recipe, scratch, mari_sample_motion_file_name(clips[i]), &file, error);
    }
    mari_buffer_release(&file);
    return done;
}

static bool is_usually_motion(const char *path)
{
    const mari_format *format = mari_format_of_path(path, MARI_FORMAT_MOTION);
    return format && format->usually_motion;
}

bool mari_recipe_finds_motion(mari_recipe *recipe, const char *path)
{
    mari_load_options load;
    return mari_recipe_load_options(&load, recipe, NULL, &recipe->arena, NULL) &&
           (mari_inputs_has_moving_clip(path, &load) ||
            (is_usually_motion(path) && !mari_inputs_has_mesh(path, &load)));
}

/* Whether the first of several files leads the others. Among motions that each came with a skin,
 * none does. */
static bool first_leads(const char *const *paths, int count, const mari_load_options *load)
{
    return count > 1 && !(is_usually_motion(paths[0]) && mari_inputs_has_mesh(paths[1], load));
}

typedef struct file_kind {
    bool is_avatar, is_humanoid, is_bare;
} file_kind;

/* One that cannot be rigged is still shown, as the model that it is. */
static bool can_be_rigged(const mari_avatar *avatar, const char *path,
                          const mari_observer *observer)
{
    mari_error error;
    if (mari_avatar_can_be_rigged(avatar, &error)) return true;
    mari_warn(observer, "%s: the mesh was not rigged: %s", path, error.message);
    return false;
}

/* A humanoid with clips that is no VRM could be either. It is the avatar only when it leads several
 * files. A file that cannot be read goes by its name, and fails with its reason when loaded. */
static file_kind kind_of(mari_recipe *recipe, const char *path, const mari_load_options *load,
                         mari_file_role role, bool leads, const mari_observer *observer)
{
    file_kind kind = {role == MARI_ROLE_AVATAR, true, false};
    if (role == MARI_ROLE_MOTION) return kind;
    mari_avatar *avatar =
        mari_storage_has_folder(load->storage, path) ? NULL : mari_avatar_load(path, load, NULL);
    if (!avatar) {
        kind.is_avatar |= mari_format_of_path(path, MARI_FORMAT_AVATAR) &&
                          !mari_format_of_path(path, MARI_FORMAT_MOTION);
    } else if (avatar->vertex_count) {
        kind.is_humanoid = mari_humanoid_is_complete(&avatar->humanoid);
        kind.is_avatar |= avatar->format != MARI_AVATAR_OTHER || !kind.is_humanoid || leads ||
                          !mari_recipe_finds_motion(recipe, path);
        kind.is_bare = mari_avatar_is_bare(avatar) && !mari_inputs_has_moving_clip(path, load) &&
                       can_be_rigged(avatar, path, observer);
    }
    mari_avatar_destroy(avatar);
    return kind;
}

static bool open_recipe(mari_recipe *recipe, const char *path, const mari_observer *observer,
                        mari_error *error)
{
    mari_recipe loaded = mari_recipe_begin(recipe->tables);
    loaded.storage = recipe->storage;
    bool done = mari_recipe_load(&loaded, path, observer, error);
    for (int i = loaded.input_count ? recipe->input_count : 0; done && i < recipe->input_count; i++)
        done = mari_recipe_add_input(&loaded, recipe->inputs[i], error);
    mari_recipe_release(recipe);
    *recipe = loaded;
    return done;
}

static bool add_motion(mari_recipe *recipe, const char *path, const char *scratch,
                       mari_error *error)
{
    int kept = 1;
    for (int i = 1; i < recipe->input_count; i++) {
        const char *motion = recipe->inputs[i];
        if (!mari_storage_is_inside(recipe->storage, motion, scratch) &&
            !mari_storage_same(recipe->storage, motion, path))
            recipe->inputs[kept++] = motion;
    }
    recipe->input_count = kept;
    return mari_recipe_add_input(recipe, path, error);
}

/* Joints and strokes are of one mesh. A bare one needs a motion to be rigged for. */
static bool set_avatar(mari_recipe *recipe, const char *path, file_kind kind, const char *scratch,
                       mari_error *error)
{
    if (!mari_storage_same(recipe->storage, recipe->inputs[0], path) &&
        !(mari_recipe_set(recipe, "joint", NULL, NULL, error) &&
          mari_recipe_set(recipe, "stroke", NULL, NULL, error)))
        return false;
    if (kind.is_bare && recipe->input_count == 1 &&
        !mari_recipe_open_sample(recipe, scratch, error))
        return false;
    recipe->inputs[0] = mari_arena_string(&recipe->arena, path);
    if (!kind.is_humanoid && !kind.is_bare) recipe->input_count = 1;
    return mari_arena_check(&recipe->arena, error);
}

bool mari_recipe_open(int *recipe_among_paths, mari_recipe *recipe, const char *const *paths,
                      int count, mari_file_role role, const char *scratch,
                      const mari_observer *observer, mari_error *error)
{
    *recipe_among_paths = MARI_NONE;
    if (!recipe->input_count && !mari_recipe_open_sample(recipe, scratch, error)) return false;
    for (int i = 0; i < count; i++) {
        const char *path = paths[i];
        if (role == MARI_ROLE_ANY && mari_recipe_recognise(recipe->storage, path)) {
            if (!open_recipe(recipe, path, observer, error)) return false;
            *recipe_among_paths = i;
            continue;
        }
        mari_load_options load;
        if (!mari_recipe_load_options(&load, recipe, NULL, &recipe->arena, error)) return false;
        file_kind kind =
            kind_of(recipe, path, &load, role,
                    i == 0 && role == MARI_ROLE_ANY && first_leads(paths, count, &load), observer);
        if (kind.is_avatar) {
            if (!set_avatar(recipe, path, kind, scratch, error)) return false;
        } else if (!add_motion(recipe, path, scratch, error)) {
            return false;
        }
    }
    return mari_arena_check(&recipe->arena, error);
}

static bool takes_motion(const mari_recipe *recipe, const char *path)
{
    for (int i = 1; i < recipe->input_count; i++) {
        const char *input = recipe->inputs[i];
        if (strcmp(path, input) == 0 || mari_storage_is_inside(recipe->storage, path, input))
            return true;
    }
    return false;
}

/* Any folder is replaced by its files. The recipe may have lost others since they were loaded. */
bool mari_recipe_remove_motion(mari_recipe *recipe, const mari_preview_files *files, int clip,
                               mari_error *error)
{
    mari_recipe before = *recipe;
    before.inputs = MARI_COPY(&recipe->arena, const char *, recipe->inputs, recipe->input_count);
    if (!before.inputs) return mari_arena_fail(&recipe->arena, error);
    recipe->input_count = 1;
    for (int i = 0; !files->own_clips && i < files->inputs.motion_count; i++) {
        mari_input_motion other = files->inputs.motions[i];
        if (other.motion != files->clips[clip].motion && takes_motion(&before, other.path) &&
            !mari_recipe_add_input(recipe, other.path, error))
            return false;
    }
    return true;
}
