/* A model's bones as a skeleton that is a humanoid in VRM's sense.
 *
 * In MMD the two halves of the body are siblings that turn about the waist, twist bones lie within
 * the arms' chains, and copies of the leg bones may carry the skin. Here a new joint, "hips", holds
 * both halves, twist bones are leaves, and what hung from a copy hangs from the leg itself. */
#ifndef MARI_FORMATS_MMD_RIG_H
#define MARI_FORMATS_MMD_RIG_H

#include "formats/mmd/model.h"
#include <marionette/constraint.h>

/* A bone that takes a share of the roll of a forearm or hand, or that aims at another. Its rest
 * rotation lays its X axis along the limb, or the aim. */
typedef struct mmd_follower {
    mari_constraint_kind kind;
    int source_bone; /* or MARI_NONE */
    float share;
} mmd_follower;

typedef struct mmd_rig {
    mari_skeleton *skeleton; /* the caller destroys it; joint 0 is a root for all the others */
    mari_humanoid humanoid;  /* complete, or else empty */
    int *bone_of_joint; /* MARI_NONE for the root; for an added joint, the one that it moves with */
    mari_transform *rest; /* of each joint, in model space */

    /* One a bone. */
    int *joint_of_bone;
    int *carrier_of_bone; /* the joint that takes its weights */
    mmd_follower *followers;
} mmd_rig;

bool mari_mmd_build_rig(mmd_rig *rig, mari_arena *arena, const mmd_model *model,
                        const mari_load_options *options, mari_error *error);

#endif
