#include "sample/rig.h"

#include <assert.h>

/* A left hand of length 1, palm down, from the wrist: thumb to little finger. */
static const struct finger {
    mari_vec3 root, tip;
} fingers[MARI_FINGER_COUNT] = {
    {{0.13f, -0.04f, 0.10f}, {0.55f, -0.06f, 0.52f}},
    {{0.50f, 0.0f, 0.180f}, {0.95f, 0.0f, 0.205f}},
    {{0.52f, 0.0f, 0.058f}, {1.00f, 0.0f, 0.058f}},
    {{0.50f, 0.0f, -0.064f}, {0.95f, 0.0f, -0.085f}},
    {{0.47f, 0.0f, -0.180f}, {0.84f, 0.0f, -0.220f}},
};

/* How far from root to tip each bone of a finger begins. */
static const float knuckles[MARI_FINGER_BONES] = {0.0f, 0.42f, 0.72f};

static int add_joint(mari_rig *rig, const char *name, int parent, mari_vec3 place)
{
    assert(rig->joint_count < MARI_RIG_MAX_JOINTS);
    rig->names[rig->joint_count] = name;
    rig->parents[rig->joint_count] = parent;
    rig->places[rig->joint_count] = place;
    return rig->joint_count++;
}

static void add_role(mari_rig *rig, int role, const char *const names[2], const int parents[2],
                     mari_vec3 place, bool paired)
{
    assert(role < MARI_RIG_MAX_ROLES);
    int left = add_joint(rig, names[MARI_LEFT], parents[MARI_LEFT], place);
    rig->joints[MARI_LEFT][role] = rig->joints[MARI_RIGHT][role] = left;
    if (!paired) return;
    rig->joints[MARI_RIGHT][role] = add_joint(rig, names[MARI_RIGHT], parents[MARI_RIGHT],
                                              mari_point_on_side(place, MARI_RIGHT));
}

void mari_rig_add(mari_rig *rig, int role, const char *name, int parent, mari_vec3 place)
{
    const char *names[2];
    int parents[2];
    bool paired =
        parent >= MARI_BONE_COUNT ? mari_rig_side_count(rig, parent) == 2 : place.x != 0.0f;
    for (int side = MARI_LEFT; side <= MARI_RIGHT; side++) {
        const char *prefix = !paired ? "" : side == MARI_LEFT ? "left" : "right";
        names[side] = mari_arena_format(rig->arena, "%s%s", prefix, name);
        parents[side] = parent == MARI_NONE ? MARI_NONE : rig->joints[side][parent];
    }
    add_role(rig, role, names, parents, place, paired);
}

static void add_bone(mari_rig *rig, mari_bone bone, mari_vec3 place)
{
    const char *names[2] = {mari_bone_name(bone), mari_bone_name(mari_bone_mirror(bone))};
    int above = mari_bone_parent(bone);
    int parents[2] = {0, 0}; /* the root */
    for (int side = MARI_LEFT; above != MARI_NONE && side <= MARI_RIGHT; side++)
        parents[side] = rig->joints[side][above];
    add_role(rig, (int)bone, names, parents, place, mari_bone_side(bone) != MARI_NONE);
}

static void add_fingers(mari_rig *rig, float hand_length)
{
    mari_vec3 wrist = mari_rig_place(rig, MARI_BONE_LEFT_HAND);
    for (int i = 0; i < MARI_FINGER_COUNT; i++) {
        mari_vec3 root = mari_vec3_add_scaled(wrist, fingers[i].root, hand_length);
        rig->fingertips[i] = mari_vec3_add_scaled(wrist, fingers[i].tip, hand_length);
        for (int k = 0; k < MARI_FINGER_BONES; k++) {
            add_bone(rig, mari_finger_bone(MARI_LEFT, i, k),
                     mari_vec3_lerp(root, rig->fingertips[i], knuckles[k]));
        }
    }
}

void mari_rig_begin(mari_rig *rig, mari_arena *arena, const mari_vec3 places[MARI_BONE_COUNT],
                    float hand_length)
{
    *rig = (mari_rig){.arena = arena};
    for (int role = 0; role < MARI_RIG_MAX_ROLES; role++)
        rig->joints[MARI_LEFT][role] = rig->joints[MARI_RIGHT][role] = MARI_NONE;
    add_joint(rig, "root", MARI_NONE, MARI_VEC3_ZERO);
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (mari_bone_side(bone) == MARI_RIGHT) continue;
        if (places[bone].y > 0.0f) add_bone(rig, bone, places[bone]);
        if (bone == MARI_BONE_LEFT_HAND) add_fingers(rig, hand_length);
    }
}

bool mari_rig_finish(mari_avatar *avatar, const mari_rig *rig, mari_error *error)
{
    if (!mari_arena_check(rig->arena, error)) return false;
    mari_transform rest[MARI_RIG_MAX_JOINTS];
    for (int joint = 0; joint < rig->joint_count; joint++) {
        int parent = rig->parents[joint];
        rest[joint] = mari_transform_identity();
        rest[joint].translation = mari_vec3_sub(
            rig->places[joint], parent == MARI_NONE ? MARI_VEC3_ZERO : rig->places[parent]);
    }
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (mari_bone_side(bone) == MARI_RIGHT) continue;
        avatar->humanoid.joints[bone] = rig->joints[MARI_LEFT][bone];
        avatar->humanoid.joints[mari_bone_mirror(bone)] = rig->joints[MARI_RIGHT][bone];
    }
    mari_skeleton_desc desc = {rig->joint_count, rig->parents, rest, rig->names};
    avatar->format = MARI_AVATAR_VRM1;
    avatar->skeleton = mari_skeleton_create(&desc, NULL, error);
    return avatar->skeleton != NULL;
}
