/* Reading the members of an object that a person wrote. Each error says only the cause. */
#ifndef MARI_FORMATS_JSON_MEMBERS_H
#define MARI_FORMATS_JSON_MEMBERS_H

#include "base/arena.h"
#include "support/json.h"
#include <marionette/humanoid.h>
#include <marionette/math.h>

/* Refuses a member that is not in `known`, which ends with NULL. */
bool mari_members_check(const json_t *object, const char *const *known, mari_error *error);

/* The name of the bone that was probably meant, or else `fallback`. */
const char *mari_bone_suggest(const char *typed, const char *fallback);

/* These two must be there. */
bool mari_member_bone(mari_bone *bone, const json_t *object, const char *member, mari_error *error);
bool mari_member_name(const char **name, const json_t *object, const char *member,
                      mari_arena *arena, mari_error *error);

/* The rest leave their results alone when the member is absent. */
bool mari_member_flag(bool *flag, const json_t *object, const char *member, mari_error *error);
bool mari_member_number(float *number, float low, float high, const json_t *object,
                        const char *member, mari_error *error);

/* Three numbers, or with a `count` of 2 a yaw and a pitch; each times `scale`. */
bool mari_member_vector(mari_vec3 *vector, int count, float scale, const json_t *object,
                        const char *member, mari_error *error);

/* One number, which is then both, or a list of two. */
bool mari_member_seconds(float *first, float *second, const json_t *object, const char *member,
                         mari_error *error);

#endif
