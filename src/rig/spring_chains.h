/* Lays chains of joints through the parts that swing, and colliders under them. */
#ifndef MARI_RIG_SPRING_CHAINS_H
#define MARI_RIG_SPRING_CHAINS_H

#include "asset/avatar.h"
#include "rig/swinging.h"

/* How a point is shared among the new joints. What the weights leave of 1 stays as it was. */
typedef struct mari_chain_hold {
    int joints[4]; /* counted from the first new one */
    float weights[4];
    bool leaves_legs; /* the hips take what the legs held, as the chains now see to those */
} mari_chain_hold;

typedef struct mari_spring_rig {
    mari_skeleton *skeleton; /* the avatar's joints and then the new ones; the caller owns it */
    int joint_count;         /* new ones */
    int *holders;            /* of each: the avatar's joint that its chain hangs from */
    mari_springs_desc springs;
    mari_chain_hold *holds; /* one a point */
} mari_spring_rig;

/* The springs are made in the avatar's arena. Nothing else of it changes. */
bool mari_spring_rig_build(mari_spring_rig *rig, mari_avatar *avatar, const mari_swinging *swinging,
                           mari_arena *scratch, mari_error *error);

#endif
