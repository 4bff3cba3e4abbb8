#include "anim/humanoid.h"

#include <string.h>

typedef struct bone_facts {
    const char *names[2]; /* by side */
    int parent;           /* on the left, for a bone of either side */
    bool required;
} bone_facts;

/* clang-format off */
#define MIDLINE(bone, name, parent, required) [MARI_BONE_##bone] = {{name, name}, parent, required}
#define PAIRED(bone, name, parent, required) \
    [MARI_BONE_LEFT_##bone] = {{"left" name, "right" name}, MARI_BONE_##parent, required}
#define FINGER(bone, name) \
    PAIRED(bone##_PROXIMAL, name "Proximal", LEFT_HAND, false), \
    PAIRED(bone##_INTERMEDIATE, name "Intermediate", LEFT_##bone##_PROXIMAL, false), \
    PAIRED(bone##_DISTAL, name "Distal", LEFT_##bone##_INTERMEDIATE, false)
/* clang-format on */

static const bone_facts facts[MARI_BONE_RIGHT_SHOULDER] = {
    MIDLINE(HIPS, "hips", MARI_NONE, true),
    MIDLINE(SPINE, "spine", MARI_BONE_HIPS, true),
    MIDLINE(CHEST, "chest", MARI_BONE_SPINE, false),
    MIDLINE(UPPER_CHEST, "upperChest", MARI_BONE_CHEST, false),
    MIDLINE(NECK, "neck", MARI_BONE_UPPER_CHEST, false),
    MIDLINE(HEAD, "head", MARI_BONE_NECK, true),
    MIDLINE(JAW, "jaw", MARI_BONE_HEAD, false),
    PAIRED(SHOULDER, "Shoulder", UPPER_CHEST, false),
    PAIRED(UPPER_ARM, "UpperArm", LEFT_SHOULDER, true),
    PAIRED(LOWER_ARM, "LowerArm", LEFT_UPPER_ARM, true),
    PAIRED(HAND, "Hand", LEFT_LOWER_ARM, true),
    PAIRED(THUMB_METACARPAL, "ThumbMetacarpal", LEFT_HAND, false),
    PAIRED(THUMB_PROXIMAL, "ThumbProximal", LEFT_THUMB_METACARPAL, false),
    PAIRED(THUMB_DISTAL, "ThumbDistal", LEFT_THUMB_PROXIMAL, false),
    FINGER(INDEX, "Index"),
    FINGER(MIDDLE, "Middle"),
    FINGER(RING, "Ring"),
    FINGER(LITTLE, "Little"),
    PAIRED(UPPER_LEG, "UpperLeg", HIPS, true),
    PAIRED(LOWER_LEG, "LowerLeg", LEFT_UPPER_LEG, true),
    PAIRED(FOOT, "Foot", LEFT_LOWER_LEG, true),
    PAIRED(TOES, "Toes", LEFT_FOOT, false),
    PAIRED(EYE, "Eye", HEAD, false),
};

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

static const bone_facts *facts_of(mari_bone bone)
{
    return &facts[mari_bone_side(bone) == MARI_RIGHT ? mari_bone_mirror(bone) : bone];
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

int mari_bone_parent(mari_bone bone)
{
    int parent = facts_of(bone)->parent;
    return mari_bone_side(bone) == MARI_RIGHT ? (int)mari_bone_mirror((mari_bone)parent) : parent;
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
