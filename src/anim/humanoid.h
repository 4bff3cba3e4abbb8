/* How the humanoid bones relate to each other. */
#ifndef MARI_ANIM_HUMANOID_H
#define MARI_ANIM_HUMANOID_H

#include <marionette/humanoid.h>

enum { MARI_LEFT, MARI_RIGHT };
enum { MARI_BONES_PER_SIDE = MARI_BONE_RIGHT_SHOULDER - MARI_BONE_LEFT_SHOULDER };

/* The fingers of a hand, and the bones of each from the palm to the tip. */
enum { MARI_THUMB, MARI_INDEX_FINGER, MARI_MIDDLE_FINGER, MARI_RING_FINGER, MARI_LITTLE_FINGER };
enum { MARI_FINGER_COUNT = 5, MARI_FINGER_BONES = 3 };

/* An arm or a leg: the bones that start at the shoulder, elbow and wrist, or at the hip, knee and
 * ankle. */
typedef struct mari_limb_bones {
    mari_bone upper, lower, end;
} mari_limb_bones;

/* The given left bone, or its twin on the right. */
static inline mari_bone mari_bone_on_side(mari_bone left_bone, int side)
{
    return (mari_bone)((int)left_bone + side * MARI_BONES_PER_SIDE);
}

/* The sign of X on that side of a body in the T-pose. */
static inline float mari_side_sign(int side)
{
    return side == MARI_LEFT ? 1.0f : -1.0f;
}

/* One of the three between the hips and the neck. */
static inline bool mari_bone_is_spine(mari_bone bone)
{
    return bone == MARI_BONE_SPINE || bone == MARI_BONE_CHEST || bone == MARI_BONE_UPPER_CHEST;
}

/* A foot or its toes. `bone` need not be a bone. */
static inline bool mari_bone_is_foot(int bone)
{
    return bone == MARI_BONE_LEFT_FOOT || bone == MARI_BONE_LEFT_TOES ||
           bone == MARI_BONE_RIGHT_FOOT || bone == MARI_BONE_RIGHT_TOES;
}

mari_limb_bones mari_arm_bones(int side);
mari_limb_bones mari_leg_bones(int side);

/* `link` counts from 0 at the palm to 2 at the tip. */
mari_bone mari_finger_bone(int side, int finger, int link);

/* MARI_LEFT, MARI_RIGHT, or MARI_NONE on the midline. */
int mari_bone_side(mari_bone bone);

/* The twin on the other side; a midline bone is its own. */
mari_bone mari_bone_mirror(mari_bone bone);

/* The twin on the left of a right bone; any other bone is its own. */
mari_bone mari_bone_on_left(mari_bone bone);

/* In the full humanoid; MARI_NONE for the hips. */
int mari_bone_parent(mari_bone bone);

/* The child that carries on the bone's own chain: up the trunk to the head, along an arm to the
 * hand, along a finger, or down a leg to the toes. MARI_NONE where the chain ends. */
int mari_bone_child(mari_bone bone);

/* The same two for a bone that is known to have a parent, or a child. */
mari_bone mari_bone_before(mari_bone bone);
mari_bone mari_bone_after(mari_bone bone);

/* Each bone is in one region. */
typedef enum mari_bone_region {
    MARI_REGION_TRUNK, /* from the hips to the head */
    MARI_REGION_FACE,  /* the jaw and the eyes */
    MARI_REGION_SHOULDER,
    MARI_REGION_ARM, /* the upper arm, lower arm and hand */
    MARI_REGION_FINGERS,
    MARI_REGION_LEG /* from the upper leg to the toes */
} mari_bone_region;

mari_bone_region mari_bone_region_of(mari_bone bone);

/* One of the 15 that VRM 1.0 demands. */
bool mari_bone_is_required(mari_bone bone);

/* The nearest bone above `bone` that the map has, or MARI_NONE. */
int mari_humanoid_parent(const mari_humanoid *humanoid, mari_bone bone);

/* `bone` if the map has it, or else the nearest above it. The map must have the hips. */
static inline mari_bone mari_humanoid_nearest(const mari_humanoid *humanoid, mari_bone bone)
{
    return humanoid->joints[bone] != MARI_NONE ? bone
                                               : (mari_bone)mari_humanoid_parent(humanoid, bone);
}

/* The bone that a joint plays, or MARI_NONE. */
static inline int mari_humanoid_bone_of(const mari_humanoid *humanoid, int joint)
{
    for (int bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (humanoid->joints[bone] == joint) return bone;
    }
    return MARI_NONE;
}

/* Whether every required bone is set. */
bool mari_humanoid_is_complete(const mari_humanoid *humanoid);

#endif
