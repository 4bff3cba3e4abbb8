#include "formats/json/members.h"

#include "base/number.h"
#include "base/text.h"
#include "support/known_member.h"

const char *mari_bone_suggest(const char *typed, const char *fallback)
{
    mari_suggestion nearest = {0};
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++)
        mari_text_suggest(&nearest, typed, mari_bone_name(bone));
    return nearest.text ? nearest.text : fallback;
}

bool mari_member_bone(mari_bone *bone, const json_t *object, const char *member, mari_error *error)
{
    const char *name = mari_json_string(object, member, "");
    int found = mari_bone_find(name);
    if (found != MARI_NONE) {
        *bone = (mari_bone)found;
        return true;
    }
    return mari_fail(
        error, MARI_ERROR_INVALID,
        "there is no bone called \"%s\"; set \"%s\" to a VRM bone name, such as \"%s\"", name,
        member, mari_bone_suggest(name, "leftHand"));
}

bool mari_member_flag(bool *flag, const json_t *object, const char *member, mari_error *error)
{
    const json_t *value = json_object_get(object, member);
    *flag = mari_json_bool(object, member, *flag);
    return !value || json_is_boolean(value) ||
           mari_fail(error, MARI_ERROR_INVALID, "\"%s\" must be true or false", member);
}

bool mari_member_vector(mari_vec3 *vector, int count, float scale, const json_t *object,
                        const char *member, mari_error *error)
{
    const json_t *value = json_object_get(object, member);
    float numbers[3] = {0.0f};
    if (!value) return true;
    if (json_array_size(value) != (size_t)count || !mari_json_floats(numbers, count, value)) {
        return mari_fail(error, MARI_ERROR_INVALID, "\"%s\" must be %s", member,
                         count == 3 ? "three numbers, as [x, y, z]" : "[yaw, pitch] in degrees");
    }
    *vector = mari_vec3_scale((mari_vec3){numbers[0], numbers[1], numbers[2]}, scale);
    return true;
}

bool mari_member_seconds(float *first, float *second, const json_t *object, const char *member,
                         mari_error *error)
{
    const json_t *value = json_object_get(object, member);
    float numbers[2];
    if (!value) return true;
    numbers[0] = numbers[1] = mari_json_float(object, member, NAN);
    if (json_array_size(value) == 2) mari_json_floats(numbers, 2, value);
    *first = numbers[0];
    *second = numbers[1];
    return !isnan(*first) ||
           mari_fail(error, MARI_ERROR_INVALID,
                     "\"%s\" must be a time in seconds, or a list of two times", member);
}

bool mari_member_number(float *number, float low, float high, const json_t *object,
                        const char *member, mari_error *error)
{
    if (!json_object_get(object, member)) return true;
    *number = mari_json_float(object, member, NAN);
    return (*number >= low && *number <= high) ||
           mari_fail(error, MARI_ERROR_INVALID, "\"%s\" must be a number from %s to %s", member,
                     mari_number_shortest(low).text, mari_number_shortest(high).text);
}

bool mari_member_name(const char **name, const json_t *object, const char *member,
                      mari_arena *arena, mari_error *error)
{
    const char *text = mari_json_string(object, member, "");
    if (!*text) return mari_fail(error, MARI_ERROR_INVALID, "\"%s\" must be a name", member);
    *name = mari_arena_string(arena, text);
    return mari_arena_check(arena, error);
}

bool mari_members_check(const json_t *object, const char *const *known, mari_error *error)
{
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)object, name, value) {
        if (mari_known_member(name, known, sizeof *known, MARI_ERROR_INVALID, error) == MARI_NONE)
            return false;
    }
    return true;
}
