/* The bones of the four limbs that options and edits name. */
#ifndef MARI_RETARGET_LIMB_H
#define MARI_RETARGET_LIMB_H

#include "anim/humanoid.h"
#include <marionette/retarget.h>

static inline bool mari_limb_is_arm(int limb)
{
    return limb == MARI_LIMB_LEFT_ARM || limb == MARI_LIMB_RIGHT_ARM;
}

static inline mari_limb_bones mari_limb_bones_of(mari_limb limb)
{
    int side = limb == MARI_LIMB_LEFT_ARM || limb == MARI_LIMB_LEFT_LEG ? MARI_LEFT : MARI_RIGHT;
    return mari_limb_is_arm((int)limb) ? mari_arm_bones(side) : mari_leg_bones(side);
}

/* The limb that a bone is part of, from the shoulder or the hip to the tips; else MARI_NONE. */
static inline int mari_limb_of(mari_bone bone)
{
    mari_bone_region region = mari_bone_region_of(bone);
    if (region == MARI_REGION_TRUNK || region == MARI_REGION_FACE) return MARI_NONE;
    return (region == MARI_REGION_LEG ? MARI_LIMB_LEFT_LEG : MARI_LIMB_LEFT_ARM) +
           mari_bone_side(bone);
}

#endif
