#include "pipeline/preview_recipe.h"

#include "anim/humanoid.h"
#include "base/buffer.h"
#include "base/text.h"
#include "pipeline/bake_job.h"
#include "pipeline/bone_map.h"
#include "pipeline/export_job.h"
#include "pipeline/package_job.h"
#include "pipeline/recipe_file.h"
#include "pipeline/report.h"
#include "support/file.h"
#include <marionette/export.h>
#include <marionette/sample.h>
#include <string.h>

static bool add_sample_file(mari_recipe *recipe, const char *scratch, const char *name,
                            const mari_buffer *file, mari_error *error)
{
    const char *path = mari_path_join(&recipe->arena, scratch, name);
    return mari_arena_check(&recipe->arena, error) &&
           mari_file_write(path, mari_buffer_bytes(file), error) &&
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

/* ---- Opening files ---- */

static bool has_moving_clip(const char *path)
{
    mari_motion *motion = mari_motion_load(path, NULL, NULL);
    bool moves = false;
    for (int i = 0; motion && i < motion->clip_count; i++)
        moves |= mari_motion_clip_moves(&motion->clips[i]);
    mari_motion_destroy(motion);
    return moves;
}

typedef struct file_kind {
    bool is_avatar, is_humanoid;
} file_kind;

/* A plain glTF humanoid with clips could be either. It is the avatar only when it leads several
 * files. A file that cannot be read goes by its name, and fails with its reason when loaded. */
static file_kind kind_of(const char *path, mari_file_role role, bool leads)
{
    file_kind kind = {role == MARI_ROLE_AVATAR, true};
    if (role == MARI_ROLE_MOTION) return kind;
    mari_avatar *avatar = mari_path_is_folder(path) ? NULL : mari_avatar_load(path, NULL, NULL);
    if (!avatar) {
        kind.is_avatar |= mari_text_ends_with(path, ".vrm");
    } else if (avatar->vertex_count) {
        kind.is_humanoid = mari_humanoid_is_complete(&avatar->humanoid);
        kind.is_avatar |= avatar->format != MARI_AVATAR_GLTF || !kind.is_humanoid || leads ||
                          !has_moving_clip(path);
    }
    mari_avatar_destroy(avatar);
    return kind;
}

static bool open_recipe(mari_recipe *recipe, const char *path, const mari_observer *observer,
                        mari_error *error)
{
    mari_recipe loaded = mari_recipe_begin(recipe->tables);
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
        if (!mari_path_is_inside(motion, scratch) && !mari_path_same(motion, path))
            recipe->inputs[kept++] = motion;
    }
    recipe->input_count = kept;
    return mari_recipe_add_input(recipe, path, error);
}

bool mari_recipe_open(mari_recipe *recipe, const char *const *paths, int count, mari_file_role role,
                      const char *scratch, const mari_observer *observer, mari_error *error)
{
    if (!recipe->input_count && !mari_recipe_open_sample(recipe, scratch, error)) return false;
    for (int i = 0; i < count; i++) {
        const char *path = paths[i];
        if (role == MARI_ROLE_ANY && mari_recipe_recognise(path)) {
            if (!open_recipe(recipe, path, observer, error)) return false;
            continue;
        }
        file_kind kind = kind_of(path, role, i == 0 && count > 1);
        if (kind.is_avatar) {
            recipe->inputs[0] = mari_arena_string(&recipe->arena, path);
            if (!kind.is_humanoid) recipe->input_count = 1;
        } else if (!add_motion(recipe, path, scratch, error)) {
            return false;
        }
    }
    return mari_arena_check(&recipe->arena, error);
}

bool mari_recipe_remove_motion(mari_recipe *recipe, const mari_preview_files *files, int clip,
                               mari_error *error)
{
    recipe->input_count = 1; /* and any folder is replaced by its files */
    for (int i = 0; !files->own_clips && i < files->clip_count; i++) {
        const mari_preview_clip *other = &files->clips[i];
        if (other->index == 0 && other->motion != files->clips[clip].motion &&
            !mari_recipe_add_input(recipe, other->path, error))
            return false;
    }
    return true;
}

/* ---- Settings ---- */

static void remove_entry(mari_recipe *recipe, int index)
{
    recipe->entry_count--;
    memmove(recipe->entries + index, recipe->entries + index + 1,
            (size_t)(recipe->entry_count - index) * sizeof *recipe->entries);
}

/* Of "NAME=WEIGHT" or "NAME": the weight, when the name is this one. */
static const char *expression_weight(const char *text, const char *name)
{
    if (!mari_text_starts_with(text, name)) return NULL;
    const char *rest = text + strlen(name);
    return !*rest ? "1" : rest == strrchr(text, '=') ? rest + 1 : NULL;
}

static bool has_expression(const mari_avatar *avatar, const char *text)
{
    for (int i = 0; i < avatar->expression_count; i++) {
        if (expression_weight(text, avatar->expressions[i].name)) return true;
    }
    return false;
}

void mari_recipe_prune(mari_recipe *recipe, const mari_preview_files *files,
                       const mari_observer *observer)
{
    for (int i = recipe->entry_count - 1; i >= 0; i--) {
        mari_recipe_entry entry = recipe->entries[i];
        const char *clip = mari_recipe_entry_names_clip(&entry);
        if (clip && mari_preview_find_clip(files, clip, NULL) == MARI_NONE) {
            if (entry.clip)
                mari_warn(observer, "there is no clip '%s' now, so its setting '%s' was dropped",
                          clip, entry.setting->name);
            remove_entry(recipe, i);
        } else if (mari_recipe_entry_is(&entry, "expression", entry.clip) && entry.text &&
                   !has_expression(files->avatar, entry.text)) {
            mari_warn(observer, "this avatar lacks the expression %s, so it was dropped",
                      entry.text);
            remove_entry(recipe, i);
        }
    }
}

void mari_recipe_get_chosen(bool *chosen, const mari_recipe *recipe,
                            const mari_preview_files *files)
{
    mari_job job;
    bool begun = mari_job_begin(&job, recipe, MARI_ROOT_MOTION_KEEP, NULL, NULL);
    for (int i = 0; i < files->clip_count; i++)
        chosen[i] = begun && mari_job_chooses(&job, files->clips[i].motion, files->clips[i].index);
    mari_job_release(&job);
}

bool mari_recipe_set_chosen(mari_recipe *recipe, const mari_preview_files *files,
                            const bool *chosen, mari_error *error)
{
    const mari_job unchoosy = {0};
    bool any = false, is_usual = true;
    for (int i = 0; i < files->clip_count; i++) {
        const mari_preview_clip *clip = &files->clips[i];
        any |= chosen[i];
        is_usual &= chosen[i] == mari_job_chooses(&unchoosy, clip->motion, clip->index);
    }
    if (!any) return mari_fail(error, MARI_ERROR_INVALID, "at least one clip must stay ticked");
    bool done = mari_recipe_set(recipe, "clip", NULL, NULL, error);
    for (int i = 0; done && !is_usual && i < files->clip_count; i++)
        done = !chosen[i] || mari_recipe_set(recipe, "clip", files->clips[i].name, NULL, error);
    return done;
}

static int find_expression(const mari_recipe *recipe, const char *name, const char *clip)
{
    for (int i = recipe->entry_count - 1; i >= 0; i--) {
        const mari_recipe_entry *entry = &recipe->entries[i];
        if (mari_recipe_entry_is(entry, "expression", clip) && expression_weight(entry->text, name))
            return i;
    }
    return MARI_NONE;
}

const char *mari_recipe_get_expression(const mari_recipe *recipe, const char *name,
                                       const char *clip)
{
    int found = find_expression(recipe, name, clip);
    return found == MARI_NONE ? NULL : expression_weight(recipe->entries[found].text, name);
}

bool mari_recipe_set_expression(mari_recipe *recipe, const char *name, const char *weight,
                                const char *clip, mari_error *error)
{
    int earlier = find_expression(recipe, name, clip);
    if (weight) {
        const char *text = mari_arena_format(&recipe->arena, "%s=%s", name, weight);
        if (!mari_arena_check(&recipe->arena, error) ||
            !mari_recipe_set(recipe, "expression", text, clip, error))
            return false;
    }
    if (earlier != MARI_NONE) remove_entry(recipe, earlier);
    return true;
}

/* ---- Bone maps ---- */

mari_humanoid mari_recipe_get_bone_map(const mari_recipe *recipe, const mari_preview_clip *clip)
{
    const char *path = mari_recipe_get_for(recipe, "bone-map", clip->name);
    if (!path) path = mari_recipe_get(recipe, "bone-map");
    mari_humanoid map;
    bool loaded = path && mari_bone_map_load(&map, path, clip->motion->skeleton, NULL, NULL);
    return loaded ? map : clip->motion->humanoid;
}

static bool use_bone_map(mari_recipe *recipe, const mari_motion *motion, const char *path,
                         mari_error *error)
{
    for (int i = 0; i < motion->clip_count; i++) {
        if (!mari_recipe_set(recipe, "bone-map", path, motion->clips[i].name, error)) return false;
    }
    return true;
}

bool mari_recipe_map_bone(mari_recipe *recipe, const mari_preview_clip *clip, mari_bone bone,
                          int joint, const char *scratch, mari_error *error)
{
    mari_humanoid map = mari_recipe_get_bone_map(recipe, clip);
    for (mari_bone other = 0; joint != MARI_NONE && other < MARI_BONE_COUNT; other++) {
        if (other != bone && map.joints[other] == joint) map.joints[other] = map.joints[bone];
    }
    map.joints[bone] = joint;

    /* Each edit is a new file, since work under way and earlier recipes still name the last. */
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    const char *stem = mari_path_stem(&arena, clip->path), *path = NULL;
    for (int number = 1; arena.failure == MARI_OK && (!path || mari_path_exists(path)); number++)
        path = mari_arena_format(&arena, "%s/%s-bones-%d.json", scratch, stem, number);
    bool done = mari_arena_check(&arena, error) &&
                mari_bone_map_save(path, &map, clip->motion->skeleton, error) &&
                use_bone_map(recipe, clip->motion, path, error);
    mari_arena_release(&arena);
    return done;
}

void mari_recipe_reset_bone_map(mari_recipe *recipe, const mari_preview_clip *clip)
{
    use_bone_map(recipe, clip->motion, NULL, NULL);
}

/* ---- Saving ---- */

/* Points `*path` at a copy in `folder`, if it lies in `scratch`. A different file of that name,
 * which another recipe may use, is left alone. */
static bool gather(const char **path, mari_arena *arena, const char *folder, const char *scratch,
                   mari_error *error)
{
    if (!mari_path_is_inside(*path, scratch)) return true;
    mari_buffer bytes = {0}, there = {0};
    const char *name = mari_path_name(*path), *copy = mari_path_join(arena, folder, name);
    bool done = mari_file_read(&bytes, *path, SIZE_MAX, error);
    for (int number = 2; done && copy && mari_path_exists(copy); number++) {
        if (mari_file_read(&there, copy, bytes.size, NULL) && there.size == bytes.size &&
            memcmp(there.data, bytes.data, bytes.size) == 0)
            break;
        copy = mari_arena_format(arena, "%s/%d/%s", folder, number, name);
    }
    done = done && mari_arena_check(arena, error) &&
           mari_file_write(copy, mari_buffer_bytes(&bytes), error);
    mari_buffer_release(&bytes);
    mari_buffer_release(&there);
    *path = copy;
    return done;
}

bool mari_recipe_save_whole(const char *path, const mari_recipe *recipe, const char *scratch,
                            mari_error *error)
{
    mari_recipe copy;
    bool done = mari_recipe_copy(&copy, recipe, error);
    mari_arena *arena = &copy.arena;
    int stem_length = (int)(strlen(path) - strlen(mari_path_extension(path)));
    const char *folder = mari_arena_format(arena, "%.*s-files", stem_length, path);
    done = done && mari_arena_check(arena, error);
    for (int i = 0; done && i < copy.input_count; i++) {
        if (mari_path_same(path, copy.inputs[i]))
            done = mari_fail(error, MARI_ERROR_IO, "%s: the recipe would replace this input", path);
        done = done && gather(&copy.inputs[i], arena, folder, scratch, error);
    }
    for (int i = 0; done && i < copy.entry_count; i++) {
        if (copy.entries[i].setting->kind == MARI_SETTING_PATH)
            done = gather(&copy.entries[i].text, arena, folder, scratch, error);
    }
    done = done && mari_recipe_save(path, &copy, error);
    mari_recipe_release(&copy);
    return done;
}

static bool write_output(mari_job *job, mari_output output, mari_error *error)
{
    const char *path = job->settings.output, *report = job->settings.report_path;
    mari_buffer text = {0};
    mari_export_format format;
    bool done = output == MARI_OUTPUT_BAKE ? mari_job_bake(&text, job, error)
                : output == MARI_OUTPUT_PACKAGE
                    ? mari_job_package(&text, job, error)
                    : mari_export_format_of(&format, path, error) && mari_job_run(job, error) &&
                          mari_job_export(job, path, error);
    mari_buffer_release(&text);
    if (done && mari_report_misses(&text, job) && text.size)
        mari_warn(&job->observer, "%.*s", (int)text.size - 1, (const char *)text.data);
    mari_buffer_release(&text);
    return done && (!report || mari_report_save(report, job, error));
}

bool mari_recipe_export(const char *path, mari_output output, const mari_recipe *recipe,
                        const mari_observer *observer, mari_error *error)
{
    mari_root_motion root_motion =
        output == MARI_OUTPUT_FILE ? MARI_ROOT_MOTION_KEEP : MARI_ROOT_MOTION_IN_PLACE;
    mari_recipe copy;
    mari_job job = {0};
    bool done = mari_recipe_copy(&copy, recipe, error) &&
                mari_recipe_set(&copy, "output", path, NULL, error) &&
                mari_job_begin(&job, &copy, root_motion, observer, error) &&
                write_output(&job, output, error);
    mari_job_release(&job);
    mari_recipe_release(&copy);
    return done;
}
