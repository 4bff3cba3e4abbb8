/* Sorts the points of a surface into the parts that branch from the trunk. */
#ifndef MARI_RIG_LIMBS_H
#define MARI_RIG_LIMBS_H

#include "anim/humanoid.h"
#include "rig/rig.h"
#include "rig/shells.h"

/* A part on the right follows its twin on the left. The two hands share the fingers' numbers. */
enum {
    MARI_LIMB_TRUNK,
    MARI_LIMB_NECK,
    MARI_LIMB_HEAD,
    MARI_LIMB_SHOULDER,
    MARI_LIMB_ARM = MARI_LIMB_SHOULDER + 2,
    MARI_LIMB_LEG = MARI_LIMB_ARM + 2,
    MARI_LIMB_FINGER = MARI_LIMB_LEG + 2,
    MARI_LIMB_COUNT = MARI_LIMB_FINGER + MARI_FINGER_COUNT
};

typedef struct mari_limbs {
    float radii[MARI_BONE_COUNT]; /* of the flesh round each bone */
    uint8_t *of_point;
    float *depths; /* from each point to its bone */
    float *trusts; /* 1 for skin on its bone, near 0 for what hangs in the air */
    bool *hair;    /* for each shell: it hangs from the head, whatever it lies on further down */
} mari_limbs;

/* False when the arena refuses. */
bool mari_limbs_find(mari_limbs *limbs, mari_arena *arena, const mari_shells *shells,
                     const mari_rig_joints *joints);

#endif
