#include "retarget/edit/passes.h"

#include "asset/edit.h"
#include "base/number.h"
#include "retarget/choices.h"
#include "retarget/passes/face.h"

static bool check_bone(const mari_avatar *avatar, mari_bone bone, mari_error *error)
{
    return avatar->humanoid.joints[bone] != MARI_NONE ||
           mari_fail(error, MARI_ERROR_INVALID,
                     "the avatar has no bone %s; choose another bone, or mute the edit",
                     mari_bone_name(bone));
}

static bool check_expression(const mari_avatar *avatar, const char *name, mari_error *error)
{
    mari_expression_weight held = {name, 1.0f};
    mari_face_options face = {.expression_count = 1, .expressions = &held};
    mari_arena arena = mari_arena_begin(&avatar->arena.allocator, avatar->arena.budget);
    bool known = mari_face_check(avatar, &face, &arena, error);
    mari_arena_release(&arena);
    return known;
}

static bool check_edit(const mari_avatar *avatar, const mari_edit *edit, float seconds,
                       float frame_rate, mari_error *error)
{
    if (edit->timed && edit->end > mari_latest_mark(seconds, frame_rate)) {
        return mari_fail(
            error, MARI_ERROR_INVALID,
            "its time, %s s, is after the end of the clip, at %s s; move it, or mute it",
            mari_number_shortest(edit->end).text, mari_number_fixed(seconds, 2).text);
    }
    if (edit->kind == MARI_EDIT_EXPRESSION) return check_expression(avatar, edit->name, error);
    if (edit->kind == MARI_EDIT_TURN) return check_bone(avatar, edit->bone, error);
    return !mari_edit_has_anchor(edit) || edit->anchor != MARI_ANCHOR_BONE ||
           check_bone(avatar, edit->anchor_bone, error);
}

bool mari_edits_check(const mari_avatar *avatar, const mari_retarget_options *options,
                      float seconds, mari_error *error)
{
    for (int i = 0; i < options->edit_count; i++) {
        const mari_edit *edit = &options->edits[i];
        if (!mari_edit_check(edit, error)) {
            mari_error_prefix(error, "edit %d", i + 1);
            return false;
        }
        if (edit->muted || check_edit(avatar, edit, seconds, options->frame_rate, error)) continue;
        mari_error_prefix(error, "edit %d (%s %s)", i + 1, mari_edit_verbs[edit->kind],
                          mari_edit_subject(edit));
        return false;
    }
    return true;
}

bool mari_wants_edits(const mari_pass_state *state)
{
    for (int i = 0; i < state->options->edit_count; i++) {
        if (!state->options->edits[i].muted) return true;
    }
    return false;
}
