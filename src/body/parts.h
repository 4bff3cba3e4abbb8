/* Which humanoid bone each vertex belongs to, with hair and loose cloth told apart. */
#ifndef MARI_BODY_PARTS_H
#define MARI_BODY_PARTS_H

#include "asset/avatar.h"

/* Hair, skirts, capes, and whatever hangs from no humanoid bone. */
enum { MARI_PART_LOOSE = MARI_BONE_COUNT };

/* Where a bone that the avatar has is at rest, in model space. */
static inline mari_vec3 mari_avatar_rest_place(const mari_avatar *avatar, mari_bone bone)
{
    return mari_skeleton_rest_place(avatar->skeleton, avatar->humanoid.joints[bone]);
}

/* Whether a joint is a bone that the motion moves, so that a spring on it must be ignored. The eyes
 * and the jaw are not: Unity often maps them to locks of hair, whose springs then win. */
bool mari_joint_is_body(int joint, const mari_humanoid *humanoid);

/* A mari_bone or MARI_PART_LOOSE for each joint: its nearest humanoid ancestor, itself included.
 * NULL when the arena refuses. */
uint8_t *mari_avatar_joint_parts(mari_arena *arena, const mari_avatar *avatar);

/* The same for each vertex, counted across all meshes, by the bone that weighs most on it. */
uint8_t *mari_avatar_vertex_parts(mari_arena *arena, const mari_avatar *avatar);

#endif
