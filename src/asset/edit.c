#include "asset/edit.h"

#include "anim/humanoid.h"
#include "base/arena.h"
#include "base/text.h"
#include "math/geometry.h"

/* Seconds: long enough that an arm's full reach does not look thrown. */
static const float usual_ease = 0.3f;

/* Seconds, and body lengths or radians. Beyond these a number is a slip, and overflows the fit. */
static const float latest_time = 1e6f, longest_vector = 1e4f;

const char *const mari_edit_verbs[] = {"turn", "move", "pin",        "contact",
                                       "look", "hand", "expression", "gaze"};
const char *const mari_hand_shape_names[] = {"fist", "open", "point", "grip", "peace", "relaxed"};

mari_edit mari_edit_defaults(mari_edit_kind kind, mari_bone bone)
{
    return (mari_edit){.kind = kind,
                       .bone = bone,
                       .ease_in = usual_ease,
                       .ease_out = usual_ease,
                       .weight = 1.0f,
                       .planted = true};
}

const char *mari_expression_mirror(const char *name)
{
    static const char *const pairs[] = {"blinkLeft", "blinkRight", "lookLeft", "lookRight"};
    for (int i = 0; i < MARI_COUNT_OF(pairs); i++) {
        if (mari_text_same(name, pairs[i])) return pairs[i ^ 1];
    }
    return name;
}

mari_edit mari_edit_mirror(mari_edit edit)
{
    edit.bone = mari_bone_mirror(edit.bone);
    edit.anchor_bone = mari_bone_mirror(edit.anchor_bone);
    edit.vector = mari_vec3_mirror(edit.vector);
    edit.turn = mari_vec3_negate(mari_vec3_mirror(edit.turn));
    if (edit.name) edit.name = mari_expression_mirror(edit.name);
    return edit;
}

const char *mari_edit_subject(const mari_edit *edit)
{
    if (edit->kind == MARI_EDIT_EXPRESSION) return edit->name;
    bool is_eyes = edit->kind == MARI_EDIT_GAZE ||
                   (edit->kind == MARI_EDIT_LOOK && edit->bone != MARI_BONE_HEAD);
    return is_eyes ? "eyes" : mari_bone_name(edit->bone);
}

bool mari_edit_suits(mari_edit_kind kind, mari_bone bone)
{
    mari_bone left = mari_bone_on_left(bone);
    bool is_end = left == MARI_BONE_LEFT_HAND || left == MARI_BONE_LEFT_FOOT;
    switch (kind) {
    case MARI_EDIT_MOVE:
        return is_end || left == MARI_BONE_LEFT_LOWER_ARM || left == MARI_BONE_LEFT_LOWER_LEG ||
               left == MARI_BONE_HIPS;
    case MARI_EDIT_PIN:
    case MARI_EDIT_CONTACT: return is_end;
    case MARI_EDIT_LOOK: return left == MARI_BONE_HEAD || left == MARI_BONE_LEFT_EYE;
    case MARI_EDIT_HAND: return left == MARI_BONE_LEFT_HAND;
    case MARI_EDIT_TURN: return left != MARI_BONE_LEFT_EYE;
    default: return true;
    }
}

bool mari_edit_same_channel(const mari_edit *a, const mari_edit *b)
{
    if (a->kind != b->kind || !mari_text_same(mari_edit_subject(a), mari_edit_subject(b)))
        return false;
    if (a->kind == MARI_EDIT_CONTACT) return a->planted == b->planted;
    if (a->kind == MARI_EDIT_HAND) return a->shape == b->shape;
    if (!mari_edit_has_anchor(a)) return true;
    return a->anchor == b->anchor && a->in_metres == b->in_metres &&
           (a->anchor != MARI_ANCHOR_BONE || a->anchor_bone == b->anchor_bone) &&
           (a->has_position && !a->has_turn) == (b->has_position && !b->has_turn);
}

static bool check_bone(const mari_edit *edit, mari_error *error)
{
    static const char *const needs[MARI_EDIT_KIND_COUNT] = {
        [MARI_EDIT_TURN] = "any bone except an eye; to turn the eyes, use \"look\" or \"gaze\"",
        [MARI_EDIT_MOVE] = "a hand, a foot, a lower arm, a lower leg or the hips",
        [MARI_EDIT_PIN] = "a hand or a foot",
        [MARI_EDIT_CONTACT] = "a hand or a foot",
        [MARI_EDIT_LOOK] = "the head or the eyes",
        [MARI_EDIT_HAND] = "leftHand or rightHand"};
    return mari_edit_suits(edit->kind, edit->bone) ||
           mari_fail(error, MARI_ERROR_INVALID, "\"%s\" cannot be used on %s; give %s",
                     mari_edit_verbs[edit->kind], mari_bone_name(edit->bone), needs[edit->kind]);
}

static bool check_anchor(const mari_edit *edit, mari_error *error)
{
    if (edit->kind != MARI_EDIT_PIN || edit->anchor != MARI_ANCHOR_BONE) return true;
    mari_bone root = mari_bone_before(mari_bone_before(edit->bone));
    for (int bone = (int)edit->anchor_bone; bone != MARI_NONE;
         bone = mari_bone_parent((mari_bone)bone)) {
        if (bone != (int)root) continue;
        return mari_fail(error, MARI_ERROR_INVALID,
                         "%s cannot be pinned to %s, because both are in the same limb",
                         mari_bone_name(edit->bone), mari_bone_name(edit->anchor_bone));
    }
    return true;
}

static bool is_time(float seconds)
{
    return seconds >= 0.0f && seconds <= latest_time;
}

bool mari_edit_check(const mari_edit *edit, mari_error *error)
{
    if ((unsigned)edit->kind >= MARI_EDIT_KIND_COUNT || (unsigned)edit->bone >= MARI_BONE_COUNT ||
        (unsigned)edit->anchor > MARI_ANCHOR_BONE ||
        (unsigned)edit->anchor_bone >= MARI_BONE_COUNT ||
        (unsigned)edit->shape >= MARI_HAND_SHAPE_COUNT) {
        return mari_fail(error, MARI_ERROR_INVALID, "its kind, bone, anchor or shape is unknown");
    }
    if (edit->kind == MARI_EDIT_EXPRESSION && !(edit->name && *edit->name))
        return mari_fail(error, MARI_ERROR_INVALID, "give the expression's name");
    if (edit->timed && !(is_time(edit->start) && is_time(edit->end) && is_time(edit->ease_in) &&
                         is_time(edit->ease_out))) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "its time and ease must be from 0 to a million seconds");
    }
    if (edit->timed && edit->end < edit->start)
        return mari_fail(error, MARI_ERROR_INVALID, "its end time is before its start time");
    if (!(edit->weight >= 0.0f && edit->weight <= 1.0f))
        return mari_fail(error, MARI_ERROR_INVALID, "its weight must be from 0 to 1");
    if (!(mari_vec3_length(edit->vector) <= longest_vector &&
          mari_vec3_length(edit->turn) <= longest_vector)) {
        return mari_fail(error, MARI_ERROR_INVALID, "its distance or angle is too large");
    }
    return check_bone(edit, error) && check_anchor(edit, error);
}
