/* Which humanoid bone each vertex belongs to, with hair and loose cloth told apart. */
#ifndef MARI_BODY_PARTS_H
#define MARI_BODY_PARTS_H

#include "asset/avatar.h"

/* Hair, skirts, capes, and whatever hangs from no humanoid bone. */
enum { MARI_PART_LOOSE = MARI_BONE_COUNT };

/* A mari_bone or MARI_PART_LOOSE for each joint: its nearest humanoid ancestor, itself included.
 * NULL when the arena refuses. */
uint8_t *mari_avatar_joint_parts(mari_arena *arena, const mari_avatar *avatar);

/* The same for each vertex, counted across all meshes, by the bone that weighs most on it. */
uint8_t *mari_avatar_vertex_parts(mari_arena *arena, const mari_avatar *avatar);

#endif
