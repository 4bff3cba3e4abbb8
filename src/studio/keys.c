/* The keys of the selected clip, which are entries of the recipe. */
#include "studio/model.h"

#include "base/text.h"
#include "formats/json/edits.h"
#include <stdio.h>

/* Leg lengths before the eyes, for the point of a new look. */
static const float look_distance = 0.8f;

static bool is_key(const mari_recipe_entry *entry, const mari_preview_clip *clip)
{
    return clip && (mari_recipe_entry_is(entry, "edit", NULL) ||
                    mari_recipe_entry_is(entry, "edit", clip->name));
}

/* NULL for a key that the clip lacks. */
static mari_recipe_entry *entry_of(const mari_recipe *recipe, const mari_preview_clip *clip,
                                   int key)
{
    for (int i = 0; key >= 0 && i < recipe->entry_count; i++) {
        if (is_key(&recipe->entries[i], clip) && key-- == 0) return &recipe->entries[i];
    }
    return NULL;
}

static int count_keys(const mari_studio *studio)
{
    int count = 0;
    for (int i = 0; i < studio->recipe.entry_count; i++)
        count += is_key(&studio->recipe.entries[i], mari_studio_mapped_clip(studio));
    return count;
}

static bool read_entry(mari_edit *edit, const mari_recipe_entry *entry, mari_arena *arena)
{
    json_t *object = mari_json_parse(mari_bytes_of_text(entry->text), NULL);
    bool read = object && mari_edit_from_json(edit, object, arena, NULL);
    json_decref(object);
    return read;
}

int mari_studio_keys(mari_edit **keys, const mari_studio *studio, mari_arena *arena)
{
    int count = 0;
    *keys = MARI_NEW(arena, mari_edit, count_keys(studio) + 1);
    for (int i = 0; *keys && i < studio->recipe.entry_count; i++) {
        const mari_recipe_entry *entry = &studio->recipe.entries[i];
        if (is_key(entry, mari_studio_mapped_clip(studio)) &&
            !read_entry(&(*keys)[count++], entry, arena))
            *keys = NULL;
    }
    return *keys ? count : 0;
}

bool mari_studio_read_key(mari_edit *edit, const mari_studio *studio, int key, mari_arena *arena)
{
    const mari_recipe_entry *entry =
        entry_of(&studio->recipe, mari_studio_mapped_clip(studio), key);
    return entry && read_entry(edit, entry, arena);
}

bool mari_editor_holds(const mari_edit *key, const mari_performance *edited, int frame)
{
    int first = mari_edit_frame(edited, key->start), last = mari_edit_frame(edited, key->end);
    return !key->timed || (frame >= first && frame <= last) ||
           (edited->loops && frame == 0 && last == edited->frame_count - 1);
}

void mari_studio_select(mari_studio *studio, int bone, int key)
{
    mari_editor *editor = &studio->editor;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_edit edit;
    editor->key = mari_studio_read_key(&edit, studio, key, &arena) ? key : MARI_NONE;
    if (editor->key != MARI_NONE) {
        bool is_face = edit.kind == MARI_EDIT_EXPRESSION || edit.kind == MARI_EDIT_GAZE ||
                       edit.kind == MARI_EDIT_LOOK;
        bone = is_face ? MARI_NONE : (int)edit.bone;
    }
    mari_arena_release(&arena);
    bool exists = studio->files && bone >= 0 && bone < MARI_BONE_COUNT &&
                  mari_edit_suits(MARI_EDIT_TURN, (mari_bone)bone) &&
                  studio->files->avatar->humanoid.joints[bone] != MARI_NONE;
    editor->bone = exists ? bone : MARI_NONE;
    mari_studio_notify(studio, MARI_CHANGED_EDITOR);
}

/* A changed key keeps its place among the entries, and so its number. */
static bool write_key(mari_recipe *recipe, const mari_preview_clip *clip, int key,
                      const mari_edit *edit, mari_error *error)
{
    if (edit) {
        if (!mari_edit_check(edit, error)) return false;
        json_t *object = mari_edit_to_json(edit);
        const char *text = mari_option_object_text(&recipe->arena, object);
        json_decref(object);
        if (!text) return mari_fail(error, MARI_ERROR_MEMORY, "out of memory");
        if (key == MARI_NONE) return mari_recipe_add(recipe, "edit", text, clip->name, error);
        entry_of(recipe, clip, key)->text = text;
        return true;
    }
    mari_recipe_remove_entry(recipe, (int)(entry_of(recipe, clip, key) - recipe->entries));
    return true;
}

bool mari_editor_put_key(mari_studio *studio, int key, const mari_edit *edit, bool goes_on)
{
    const mari_preview_clip *clip = mari_studio_mapped_clip(studio);
    if (!clip) return false;
    int written = key == MARI_NONE ? count_keys(studio) : key;
    char subject[32];
    snprintf(subject, sizeof subject, "key %d", written + 1);
    if (!goes_on) mari_studio_end_step(studio);
    mari_error error;
    mari_recipe *recipe = mari_studio_begin_edit(studio);
    bool done =
        mari_arena_check(&recipe->arena, &error) && write_key(recipe, clip, key, edit, &error);
    if (!mari_studio_end_edit(studio, subject, done ? NULL : &error)) return false;
    if (!goes_on) mari_studio_end_step(studio);
    mari_studio_select(studio, studio->editor.bone, edit ? written : MARI_NONE);
    return true;
}

bool mari_studio_set_key(mari_studio *studio, int key, const mari_edit *edit, bool goes_on)
{
    return key >= 0 && key < count_keys(studio) && mari_editor_put_key(studio, key, edit, goes_on);
}

/* In the place of a key of the same thing at the same time, since the two would add up. */
static bool put_once(mari_studio *studio, const mari_edit *edit)
{
    static const float same_seconds = 1e-3f;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_edit *keys;
    int key = mari_studio_keys(&keys, studio, &arena) - 1;
    for (; key >= 0; key--) {
        mari_edit other = keys[key];
        other.shape = edit->shape;
        other.planted = edit->planted;
        if (mari_edit_same_channel(&other, edit) && other.timed == edit->timed &&
            (!edit->timed || fabsf(other.start - edit->start) < same_seconds))
            break;
    }
    mari_arena_release(&arena);
    return mari_editor_put_key(studio, key < 0 ? MARI_NONE : key, edit, false);
}

bool mari_studio_add_key(mari_studio *studio, mari_edit edit)
{
    mari_stance stance;
    mari_studio_step(studio, 0);
    if (!mari_editor_stance(&stance, studio)) return false;
    const mari_performance *edited = &studio->preview->trace.edited;
    int held = edit.timed ? mari_edit_frame(edited, edit.end - edit.start) : 0;
    edit.timed = true;
    edit.start = (float)stance.frame / edited->frame_rate;
    edit.end =
        (float)mari_min_int(stance.frame + held, edited->frame_count - 1) / edited->frame_rate;
    return put_once(studio, &edit);
}

/* The studio's camera goes along with the character, and so does the point. */
bool mari_studio_add_look(mari_studio *studio, bool at_camera)
{
    mari_stance stance;
    mari_studio_step(studio, 0);
    if (!mari_editor_stance(&stance, studio)) return false;
    const mari_performance *edited = &studio->preview->trace.edited;
    const mari_figure_pose *pose = &stance.pose;
    mari_edit look = mari_edit_defaults(MARI_EDIT_LOOK, MARI_BONE_HEAD);
    look.anchor = MARI_ANCHOR_TRAVEL;
    look.ease_in = look.ease_out = mari_editor_usual_ease(edited);
    mari_vec3 ahead = mari_quat_rotate(pose->turn[MARI_BONE_HEAD], MARI_AXIS_Z);
    mari_vec3 point = at_camera ? mari_editor_camera_of(studio, &stance).eye.translation
                                : mari_vec3_add_scaled(mari_pose_eyes(pose, &edited->figure), ahead,
                                                       look_distance * edited->figure.leg_length);
    mari_edit_set_point(&look, pose, &edited->figure, point);
    return mari_studio_add_key(studio, look);
}

bool mari_studio_copy_key(mari_studio *studio, int key, bool to_other_side)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_edit edit;
    bool done = mari_studio_read_key(&edit, studio, key, &arena);
    if (done && to_other_side) {
        edit = mari_edit_mirror(edit);
        done = put_once(studio, &edit);
    } else {
        done = done && mari_studio_add_key(studio, edit);
    }
    mari_arena_release(&arena);
    return done;
}

bool mari_studio_mirror_key(mari_studio *studio, int key)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_edit edit;
    bool done = mari_studio_read_key(&edit, studio, key, &arena);
    if (done) {
        edit = mari_edit_mirror(edit);
        done = mari_editor_put_key(studio, key, &edit, false);
    }
    mari_arena_release(&arena);
    return done;
}
