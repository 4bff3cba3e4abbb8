/* Finding which of an avatar's spring chains are one skirt. */
#ifndef MARI_RETARGET_PASSES_HAIR_WEBS_H
#define MARI_RETARGET_PASSES_HAIR_WEBS_H

#include "asset/avatar.h"

/* From the waist, the hips or a leg of a humanoid. */
bool mari_joint_hangs_low(int joint, const mari_avatar *avatar);
bool mari_chain_hangs_low(const mari_spring_chain *chain, const mari_avatar *avatar);

/* Gives `desc` a web wherever the mesh joins two such chains side by side, so a slit has none. */
bool mari_hair_find_webs(mari_springs_desc *desc, mari_arena *arena, const mari_avatar *avatar,
                         mari_error *error);

bool mari_chain_is_webbed(const mari_springs_desc *desc, int chain);

#endif
