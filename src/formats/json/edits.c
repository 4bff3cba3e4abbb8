#include "formats/json/edits.h"

#include "base/text.h"
#include "formats/json/members.h"
#include "math/geometry.h"
#include "support/names.h"
#include <string.h>

/* Beside its verb and these, an edit may have only the members of its kind. */
static const char *const common_members[] = {"time", "ease", "muted", "mirror"};

enum { most_own_members = 4 };

static const struct {
    const char *names[most_own_members];
    bool first_is_needed;
} own_members[MARI_EDIT_KIND_COUNT] = {
    [MARI_EDIT_TURN] = {{"by"}, true},
    [MARI_EDIT_MOVE] = {{"by"}, true},
    [MARI_EDIT_PIN] = {{"at", "on", "turned", "metres"}, false},
    [MARI_EDIT_CONTACT] = {{"planted"}, true},
    [MARI_EDIT_LOOK] = {{"at", "on", "metres"}, true},
    [MARI_EDIT_HAND] = {{"shape", "weight"}, true},
    [MARI_EDIT_EXPRESSION] = {{"weight"}, false},
    [MARI_EDIT_GAZE] = {{NULL}, false},
};

static const char *const anchors[] = {
    [MARI_ANCHOR_WORLD] = "world", [MARI_ANCHOR_TRAVEL] = "travel"};

/* ---- Reading ---- */

static bool check_members(const json_t *object, mari_edit_kind kind, mari_error *error)
{
    const char *const *own = own_members[kind].names, *verb = mari_edit_verbs[kind], *name;
    json_t *value;
    json_object_foreach ((json_t *)object, name, value) {
        if (strcmp(name, verb) == 0 ||
            mari_names_find_within(own, most_own_members, name) != MARI_NONE ||
            mari_names_find_within(common_members, MARI_COUNT_OF(common_members), name) !=
                MARI_NONE)
            continue;
        return mari_fail(
            error, MARI_ERROR_INVALID,
            "\"%s\" cannot be used with \"%s\"; correct it, or put it in a separate edit", name,
            verb);
    }
    return !own_members[kind].first_is_needed || json_object_get(object, own[0]) ||
           mari_fail(error, MARI_ERROR_INVALID, "\"%s\" needs \"%s\" too", verb, own[0]);
}

static bool read_anchor(mari_edit *edit, const json_t *object, mari_error *error)
{
    if (!json_object_get(object, "on")) return true;
    int named =
        mari_names_find_within(anchors, MARI_COUNT_OF(anchors), mari_json_string(object, "on", ""));
    edit->anchor = named == MARI_NONE ? MARI_ANCHOR_BONE : (mari_edit_anchor)named;
    return named != MARI_NONE || mari_member_bone(&edit->anchor_bone, object, "on", error);
}

static bool read_shape(mari_edit *edit, const json_t *object, mari_error *error)
{
    const char *name = mari_json_string(object, "shape", "");
    int shape = mari_names_find_within(mari_hand_shape_names, MARI_HAND_SHAPE_COUNT, name);
    edit->shape = (mari_hand_shape)shape;
    return shape != MARI_NONE || mari_fail(error, MARI_ERROR_INVALID,
                                           "there is no hand shape called \"%s\"; give fist, open, "
                                           "point, grip, peace or relaxed",
                                           name);
}

static bool read_subject(mari_edit *edit, const json_t *object, mari_arena *arena,
                         mari_error *error)
{
    const char *verb = mari_edit_verbs[edit->kind], *name = mari_json_string(object, verb, "");
    if (edit->kind == MARI_EDIT_GAZE)
        return mari_member_vector(&edit->vector, 2, MARI_RADIANS_PER_DEGREE, object, verb, error);
    if (edit->kind == MARI_EDIT_EXPRESSION) {
        edit->name = mari_arena_string(arena, name);
        return mari_arena_check(arena, error);
    }
    edit->bone = MARI_BONE_LEFT_EYE;
    return (edit->kind == MARI_EDIT_LOOK && strcmp(name, "eyes") == 0) ||
           mari_member_bone(&edit->bone, object, verb, error);
}

static bool read_values(mari_edit *edit, const json_t *object, mari_error *error)
{
    bool turns = edit->kind == MARI_EDIT_TURN;
    edit->timed = json_object_get(object, "time") != NULL;
    edit->has_position = json_object_get(object, "at") != NULL;
    edit->has_turn = json_object_get(object, "turned") != NULL;
    if (json_object_get(object, "weight")) edit->weight = mari_json_float(object, "weight", NAN);
    if (!edit->timed && json_object_get(object, "ease"))
        return mari_fail(error, MARI_ERROR_INVALID, "\"ease\" needs \"time\" too");
    return mari_member_seconds(&edit->start, &edit->end, object, "time", error) &&
           mari_member_seconds(&edit->ease_in, &edit->ease_out, object, "ease", error) &&
           mari_member_vector(&edit->vector, 3, 1.0f, object,
                              edit->kind == MARI_EDIT_MOVE ? "by" : "at", error) &&
           mari_member_vector(&edit->turn, 3, MARI_RADIANS_PER_DEGREE, object,
                              turns ? "by" : "turned", error) &&
           mari_member_flag(&edit->muted, object, "muted", error) &&
           mari_member_flag(&edit->planted, object, "planted", error) &&
           mari_member_flag(&edit->in_metres, object, "metres", error) &&
           read_anchor(edit, object, error) &&
           (edit->kind != MARI_EDIT_HAND || read_shape(edit, object, error));
}

bool mari_edit_from_json(mari_edit *edit, const json_t *object, mari_arena *arena,
                         mari_error *error)
{
    int kind = 0;
    while (kind < MARI_EDIT_KIND_COUNT && !json_object_get(object, mari_edit_verbs[kind])) kind++;
    if (kind == MARI_EDIT_KIND_COUNT) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "an edit needs one of \"turn\", \"move\", \"pin\", \"contact\", \"look\", "
                         "\"hand\", \"expression\" or \"gaze\"");
    }
    *edit = mari_edit_defaults((mari_edit_kind)kind, MARI_BONE_HEAD);
    bool mirrors = false;
    if (!check_members(object, edit->kind, error) || !read_subject(edit, object, arena, error) ||
        !read_values(edit, object, error) || !mari_member_flag(&mirrors, object, "mirror", error) ||
        !mari_edit_check(edit, error))
        return false;
    if (mirrors) *edit = mari_edit_mirror(*edit);
    return true;
}

/* ---- Writing ---- */

/* A tenth of a millimetre, or of a millisecond; and a hundredth of a degree. */
static const double fine_steps = 1e4, degree_steps = 1e2;

static json_t *vector_json(mari_vec3 v, double steps)
{
    return json_pack("[o, o, o]", mari_json_rounded(v.x, steps), mari_json_rounded(v.y, steps),
                     mari_json_rounded(v.z, steps));
}

static json_t *degrees_json(mari_vec3 radians)
{
    return vector_json(mari_vec3_scale(radians, 1.0f / MARI_RADIANS_PER_DEGREE), degree_steps);
}

static json_t *seconds_json(float first, float second)
{
    if (round(first * fine_steps) == round(second * fine_steps))
        return mari_json_rounded(first, fine_steps);
    return json_pack("[o, o]", mari_json_rounded(first, fine_steps),
                     mari_json_rounded(second, fine_steps));
}

static json_t *anchored_json(const mari_edit *edit, const char *verb)
{
    const char *on = edit->anchor == MARI_ANCHOR_BONE     ? mari_bone_name(edit->anchor_bone)
                     : edit->anchor == MARI_ANCHOR_TRAVEL ? anchors[edit->anchor]
                                                          : NULL;
    bool is_pin = edit->kind == MARI_EDIT_PIN;
    return json_pack("{s:s, s:s*, s:o*, s:o*, s:o*}", verb, mari_edit_subject(edit), "on", on, "at",
                     edit->has_position || !is_pin ? vector_json(edit->vector, fine_steps) : NULL,
                     "turned", edit->has_turn && is_pin ? degrees_json(edit->turn) : NULL, "metres",
                     edit->in_metres ? json_true() : NULL);
}

static json_t *value_json(const mari_edit *edit)
{
    const char *verb = mari_edit_verbs[edit->kind], *subject = mari_edit_subject(edit);
    switch (edit->kind) {
    case MARI_EDIT_TURN:
        return json_pack("{s:s, s:o}", verb, subject, "by", degrees_json(edit->turn));
    case MARI_EDIT_MOVE:
        return json_pack("{s:s, s:o}", verb, subject, "by", vector_json(edit->vector, fine_steps));
    case MARI_EDIT_CONTACT: return json_pack("{s:s, s:b}", verb, subject, "planted", edit->planted);
    case MARI_EDIT_HAND:
        return json_pack("{s:s, s:s, s:o}", verb, subject, "shape",
                         mari_hand_shape_names[edit->shape], "weight",
                         mari_json_rounded(edit->weight, fine_steps));
    case MARI_EDIT_EXPRESSION:
        return json_pack("{s:s, s:o}", verb, subject, "weight",
                         mari_json_rounded(edit->weight, fine_steps));
    case MARI_EDIT_GAZE:
        return json_pack("{s:[o, o]}", verb,
                         mari_json_rounded(edit->vector.x / MARI_RADIANS_PER_DEGREE, degree_steps),
                         mari_json_rounded(edit->vector.y / MARI_RADIANS_PER_DEGREE, degree_steps));
    default: return anchored_json(edit, verb);
    }
}

json_t *mari_edit_to_json(const mari_edit *edit)
{
    json_t *object = value_json(edit);
    int failures = 0;
    if (edit->timed) {
        failures |= json_object_set_new(object, "time", seconds_json(edit->start, edit->end));
        failures |=
            json_object_set_new(object, "ease", seconds_json(edit->ease_in, edit->ease_out));
    }
    if (edit->muted) failures |= json_object_set_new(object, "muted", json_true());
    if (!failures) return object;
    json_decref(object);
    return NULL;
}
