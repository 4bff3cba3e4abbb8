/* Laying out a symmetrical skeleton in a T-pose. Only the middle and the left half are described,
 * and every joint rests unrotated. */
#ifndef MARI_SAMPLE_RIG_H
#define MARI_SAMPLE_RIG_H

#include "anim/humanoid.h"
#include "asset/avatar.h"
#include "math/geometry.h"

/* A role names a joint together with its mirror image. The first roles are the humanoid's bones of
 * the middle and the left; a figure numbers its others from MARI_BONE_COUNT. */
enum { MARI_RIG_MAX_JOINTS = 160, MARI_RIG_MAX_ROLES = 128 };

typedef struct mari_rig {
    mari_arena *arena; /* for the names */
    int joint_count;
    const char *names[MARI_RIG_MAX_JOINTS];
    int parents[MARI_RIG_MAX_JOINTS];
    mari_vec3 places[MARI_RIG_MAX_JOINTS]; /* in model space */
    int joints[2][MARI_RIG_MAX_ROLES];     /* by side and role, or MARI_NONE */
    mari_vec3 fingertips[MARI_FINGER_COUNT];
} mari_rig;

static inline mari_vec3 mari_point_on_side(mari_vec3 left, int side)
{
    return side == MARI_RIGHT ? mari_vec3_mirror(left) : left;
}

/* Of a role's left joint. */
static inline mari_vec3 mari_rig_place(const mari_rig *rig, int role)
{
    return rig->places[rig->joints[MARI_LEFT][role]];
}

/* 2 for a pair, and 1 for a single joint. */
static inline int mari_rig_side_count(const mari_rig *rig, int role)
{
    return rig->joints[MARI_LEFT][role] == rig->joints[MARI_RIGHT][role] ? 1 : 2;
}

/* A root and the humanoid. `places` is indexed by bone, and a bone left at zero is left out. The
 * fingers are added for a hand that measures `hand_length` from wrist to fingertip. */
void mari_rig_begin(mari_rig *rig, mari_arena *arena, const mari_vec3 places[MARI_BONE_COUNT],
                    float hand_length);

/* Adds a pair, "left<name>" and "right<name>", or one joint when `place` is on the midline. A joint
 * that hangs from a single one of that kind, other than a humanoid bone, is single too. `parent` is
 * a role, or MARI_NONE. */
void mari_rig_add(mari_rig *rig, int role, const char *name, int parent, mari_vec3 place);

/* Gives the avatar its skeleton and humanoid map. */
bool mari_rig_finish(mari_avatar *avatar, const mari_rig *rig, mari_error *error);

#endif
