/* Changing settings. */
#include "studio/recipe_edit.h"

#include "base/buffer.h"
#include "base/text.h"
#include "io/stored_files.h"
#include "support/file.h"
#include "support/storage.h"
#include <string.h>

bool mari_recipe_same(const mari_recipe *a, const mari_recipe *b)
{
    bool same = a->input_count == b->input_count && a->entry_count == b->entry_count;
    for (int i = 0; same && i < a->input_count; i++) same = strcmp(a->inputs[i], b->inputs[i]) == 0;
    for (int i = 0; same && i < a->entry_count; i++) {
        const mari_recipe_entry *entry = &b->entries[i];
        same = mari_recipe_entry_is(&a->entries[i], entry->option->name, entry->clip) &&
               strcmp(a->entries[i].text, entry->text) == 0;
    }
    return same;
}

void mari_recipe_describe_entry(mari_buffer *text, const mari_recipe_entry *entry)
{
    mari_buffer_format(text, " %s=%zu:%s", entry->option->name, strlen(entry->text), entry->text);
    if (entry->clip) mari_buffer_format(text, "@%zu:%s", strlen(entry->clip), entry->clip);
}

void mari_recipe_remove_entry(mari_recipe *recipe, int index)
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
                mari_warn(observer,
                          "the clip '%s' no longer exists, so its setting '%s' was dropped", clip,
                          entry.option->name);
            mari_recipe_remove_entry(recipe, i);
        } else if (mari_recipe_entry_is(&entry, "expression", entry.clip) && entry.text &&
                   !has_expression(files->avatar, entry.text)) {
            mari_warn(observer, "this avatar lacks the expression %s, so it was dropped",
                      entry.text);
            mari_recipe_remove_entry(recipe, i);
        }
    }
}

void mari_recipe_get_chosen(bool *chosen, const mari_recipe *recipe,
                            const mari_preview_files *files)
{
    mari_job job;
    bool begun = mari_job_begin(&job, recipe, MARI_OUTPUT_FILE, NULL, NULL);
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
    if (earlier != MARI_NONE) mari_recipe_remove_entry(recipe, earlier);
    return true;
}

/* ---- Bone maps ---- */

mari_humanoid mari_recipe_get_bone_map(const mari_recipe *recipe, const mari_preview_clip *clip)
{
    const char *path = mari_recipe_get(recipe, "bone-map", clip->name);
    if (!path) path = mari_recipe_get(recipe, "bone-map", NULL);
    mari_humanoid map;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_load_options load;
    bool loaded = path && mari_recipe_load_options(&load, recipe, NULL, &arena, NULL) &&
                  mari_bone_map_load(&map, path, clip->motion->skeleton, &load, NULL);
    mari_arena_release(&arena);
    return loaded ? map : *mari_preview_clip_map(clip);
}

/* A file's clips may move different skeletons, which cannot share a map. */
static bool use_bone_map(mari_recipe *recipe, const mari_preview_clip *clip, const char *path,
                         mari_error *error)
{
    const mari_motion *motion = clip->motion;
    int hips = mari_preview_clip_map(clip)->joints[MARI_BONE_HIPS];
    for (const mari_motion_clip *other = motion->clips; other < motion->clips + motion->clip_count;
         other++) {
        if (mari_motion_clip_humanoid(motion, other)->joints[MARI_BONE_HIPS] == hips &&
            !mari_recipe_set(recipe, "bone-map", path, other->name, error))
            return false;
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
    for (int number = 1;
         arena.failure == MARI_OK && (!path || mari_storage_has(recipe->storage, path)); number++)
        path = mari_arena_format(&arena, "%s/%s-bones-%d.json", scratch, stem, number);
    bool done = mari_arena_check(&arena, error) &&
                mari_bone_map_save(recipe->storage, path, &map, clip->motion->skeleton, error) &&
                use_bone_map(recipe, clip, path, error);
    mari_arena_release(&arena);
    return done;
}

void mari_recipe_reset_bone_map(mari_recipe *recipe, const mari_preview_clip *clip)
{
    use_bone_map(recipe, clip, NULL, NULL);
}
