#include "anim/humanoid.h"

#include <assert.h>
#include <string.h>

/* A paired bone has one row, that of its left side. */
typedef struct bone_facts {
    const char *names[2]; /* by side */
    mari_bone_region region;
    int parent, child;
    bool required;
} bone_facts;

/* clang-format off */
#define MARI_BONE_NONE MARI_NONE
#define ROW(bone, left, right, region, parent, child, required) \
    [MARI_BONE_##bone] = {{left, right}, MARI_REGION_##region, MARI_BONE_##parent, \
                          MARI_BONE_##child, required}
#define MIDLINE(bone, name, ...) ROW(bone, name, name, __VA_ARGS__)
#define PAIRED(bone, name, ...) ROW(LEFT_##bone, "left" name, "right" name, __VA_ARGS__)
#define FINGER(bone, name) \
    PAIRED(bone##_PROXIMAL, name "Proximal", FINGERS, LEFT_HAND, LEFT_##bone##_INTERMEDIATE, \
           false), \
    PAIRED(bone##_INTERMEDIATE, name "Intermediate", FINGERS, LEFT_##bone##_PROXIMAL, \
           LEFT_##bone##_DISTAL, false), \
    PAIRED(bone##_DISTAL, name "Distal", FINGERS, LEFT_##bone##_INTERMEDIATE, NONE, false)

static const bone_facts facts[MARI_BONE_RIGHT_SHOULDER] = {
    MIDLINE(HIPS, "hips", TRUNK, NONE, SPINE, true),
    MIDLINE(SPINE, "spine", TRUNK, HIPS, CHEST, true),
    MIDLINE(CHEST, "chest", TRUNK, SPINE, UPPER_CHEST, false),
    MIDLINE(UPPER_CHEST, "upperChest", TRUNK, CHEST, NECK, false),
    MIDLINE(NECK, "neck", TRUNK, UPPER_CHEST, HEAD, false),
    MIDLINE(HEAD, "head", TRUNK, NECK, NONE, true),
    MIDLINE(JAW, "jaw", FACE, HEAD, NONE, false),
    PAIRED(SHOULDER, "Shoulder", SHOULDER, UPPER_CHEST, LEFT_UPPER_ARM, false),
    PAIRED(UPPER_ARM, "UpperArm", ARM, LEFT_SHOULDER, LEFT_LOWER_ARM, true),
    PAIRED(LOWER_ARM, "LowerArm", ARM, LEFT_UPPER_ARM, LEFT_HAND, true),
    PAIRED(HAND, "Hand", ARM, LEFT_LOWER_ARM, NONE, true),
    PAIRED(THUMB_METACARPAL, "ThumbMetacarpal", FINGERS, LEFT_HAND, LEFT_THUMB_PROXIMAL, false),
    PAIRED(THUMB_PROXIMAL, "ThumbProximal", FINGERS, LEFT_THUMB_METACARPAL, LEFT_THUMB_DISTAL,
           false),
    PAIRED(THUMB_DISTAL, "ThumbDistal", FINGERS, LEFT_THUMB_PROXIMAL, NONE, false),
    FINGER(INDEX, "Index"),
    FINGER(MIDDLE, "Middle"),
    FINGER(RING, "Ring"),
    FINGER(LITTLE, "Little"),
    PAIRED(UPPER_LEG, "UpperLeg", LEG, HIPS, LEFT_LOWER_LEG, true),
    PAIRED(LOWER_LEG, "LowerLeg", LEG, LEFT_UPPER_LEG, LEFT_FOOT, true),
    PAIRED(FOOT, "Foot", LEG, LEFT_LOWER_LEG, LEFT_TOES, true),
    PAIRED(TOES, "Toes", LEG, LEFT_FOOT, NONE, false),
    PAIRED(EYE, "Eye", FACE, HEAD, NONE, false),
};
/* clang-format on */

mari_limb_bones mari_arm_bones(int side)
{
    return (mari_limb_bones){mari_bone_on_side(MARI_BONE_LEFT_UPPER_ARM, side),
                             mari_bone_on_side(MARI_BONE_LEFT_LOWER_ARM, side),
                             mari_bone_on_side(MARI_BONE_LEFT_HAND, side)};
}

mari_limb_bones mari_leg_bones(int side)
{
    return (mari_limb_bones){mari_bone_on_side(MARI_BONE_LEFT_UPPER_LEG, side),
                             mari_bone_on_side(MARI_BONE_LEFT_LOWER_LEG, side),
                             mari_bone_on_side(MARI_BONE_LEFT_FOOT, side)};
}

mari_bone mari_finger_bone(int side, int finger, int link)
{
    static const mari_bone at_palm[MARI_FINGER_COUNT] = {
        MARI_BONE_LEFT_THUMB_METACARPAL, MARI_BONE_LEFT_INDEX_PROXIMAL,
        MARI_BONE_LEFT_MIDDLE_PROXIMAL, MARI_BONE_LEFT_RING_PROXIMAL,
        MARI_BONE_LEFT_LITTLE_PROXIMAL};
    assert(finger >= 0 && finger < MARI_FINGER_COUNT);
    mari_bone bone = mari_bone_on_side(at_palm[finger], side);
    for (int i = 0; i < link; i++) bone = mari_bone_after(bone);
    return bone;
}

int mari_bone_side(mari_bone bone)
{
    if (bone < MARI_BONE_LEFT_SHOULDER) return MARI_NONE;
    return bone < MARI_BONE_RIGHT_SHOULDER ? MARI_LEFT : MARI_RIGHT;
}

mari_bone mari_bone_mirror(mari_bone bone)
{
    int side = mari_bone_side(bone);
    return side == MARI_NONE ? bone : mari_bone_on_side(bone, side == MARI_LEFT ? 1 : -1);
}

mari_bone mari_bone_on_left(mari_bone bone)
{
    return mari_bone_side(bone) == MARI_RIGHT ? mari_bone_mirror(bone) : bone;
}

static const bone_facts *facts_of(mari_bone bone)
{
    return &facts[mari_bone_on_left(bone)];
}

const char *mari_bone_name(mari_bone bone)
{
    return facts_of(bone)->names[mari_bone_side(bone) == MARI_RIGHT];
}

int mari_bone_find(const char *name)
{
    for (int bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (strcmp(name, mari_bone_name((mari_bone)bone)) == 0) return bone;
    }
    return MARI_NONE;
}

/* A relative from the table, moved to the side of `bone`. */
static int on_side_of(mari_bone bone, int relative)
{
    if (relative == MARI_NONE || mari_bone_side(bone) != MARI_RIGHT) return relative;
    return (int)mari_bone_mirror((mari_bone)relative);
}

int mari_bone_parent(mari_bone bone)
{
    return on_side_of(bone, facts_of(bone)->parent);
}

int mari_bone_child(mari_bone bone)
{
    return on_side_of(bone, facts_of(bone)->child);
}

mari_bone mari_bone_before(mari_bone bone)
{
    int parent = mari_bone_parent(bone);
    assert(parent != MARI_NONE);
    return (mari_bone)parent;
}

mari_bone mari_bone_after(mari_bone bone)
{
    int child = mari_bone_child(bone);
    assert(child != MARI_NONE);
    return (mari_bone)child;
}

mari_bone_region mari_bone_region_of(mari_bone bone)
{
    return facts_of(bone)->region;
}

bool mari_bone_is_required(mari_bone bone)
{
    return facts_of(bone)->required;
}

mari_humanoid mari_humanoid_empty(void)
{
    mari_humanoid humanoid;
    for (int bone = 0; bone < MARI_BONE_COUNT; bone++) humanoid.joints[bone] = MARI_NONE;
    return humanoid;
}

int mari_humanoid_parent(const mari_humanoid *humanoid, mari_bone bone)
{
    int parent = mari_bone_parent(bone);
    while (parent != MARI_NONE && humanoid->joints[parent] == MARI_NONE) {
        parent = mari_bone_parent((mari_bone)parent);
    }
    return parent;
}

bool mari_humanoid_is_complete(const mari_humanoid *humanoid)
{
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (mari_bone_is_required(bone) && humanoid->joints[bone] == MARI_NONE) return false;
    }
    return true;
}
