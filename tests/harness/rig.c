#include "harness/rig.h"

#include "anim/humanoid.h"
#include <string.h>

int test_rig_add(test_rig *rig, int parent, float x, float y, float z)
{
    require(rig->count < TEST_RIG_JOINTS);
    rig->parents[rig->count] = parent;
    rig->local[rig->count] = mari_transform_identity();
    rig->local[rig->count].translation = (mari_vec3){x, y, z};
    return rig->count++;
}

void test_rig_add_person(test_rig *rig)
{
    static const struct {
        mari_bone bone;
        mari_vec3 offset;
    } bones[] = {
        {MARI_BONE_HIPS, {0, 0.95f, 0}},
        {MARI_BONE_SPINE, {0, 0.1f, 0}},
        {MARI_BONE_CHEST, {0, 0.15f, 0}},
        {MARI_BONE_NECK, {0, 0.22f, 0}},
        {MARI_BONE_HEAD, {0, 0.08f, 0}},
        {MARI_BONE_LEFT_UPPER_ARM, {0.18f, 0.17f, 0}},
        {MARI_BONE_LEFT_LOWER_ARM, {0.27f, 0, 0}},
        {MARI_BONE_LEFT_HAND, {0.25f, 0, 0}},
        {MARI_BONE_LEFT_UPPER_LEG, {0.09f, -0.04f, 0}},
        {MARI_BONE_LEFT_LOWER_LEG, {0, -0.42f, 0}},
        {MARI_BONE_LEFT_FOOT, {0, -0.41f, 0}},
    };
    int root = test_rig_add(rig, MARI_NONE, 0, 0, 0);
    rig->humanoid = mari_humanoid_empty();
    for (int i = 0; i < MARI_COUNT_OF(bones); i++) {
        for (int side = 0; side <= (mari_bone_side(bones[i].bone) != MARI_NONE); side++) {
            mari_bone bone = mari_bone_on_side(bones[i].bone, side);
            int above = mari_humanoid_parent(&rig->humanoid, bone);
            mari_vec3 at = bones[i].offset;
            rig->humanoid.joints[bone] =
                test_rig_add(rig, above == MARI_NONE ? root : rig->humanoid.joints[above],
                             side ? -at.x : at.x, at.y, at.z);
        }
    }
}

void test_rig_finish(test_rig *rig)
{
    mari_error error;
    mari_skeleton_desc desc = {rig->count, rig->parents, rig->local, NULL};
    assert_done(rig->skeleton = mari_skeleton_create(&desc, NULL, &error), error);
    test_rig_reset(rig);
}

void test_rig_reset(test_rig *rig)
{
    memcpy(rig->local, rig->skeleton->rest, (size_t)rig->count * sizeof *rig->local);
    rig->around = mari_surroundings_defaults();
    test_rig_pose(rig);
}

void test_rig_pose(test_rig *rig)
{
    mari_skeleton_to_model(rig->model, rig->skeleton, rig->local);
}

mari_vec3 test_rig_position(const test_rig *rig, int joint)
{
    return mari_mat34_translation(rig->model[joint]);
}

void *test_state(size_t size)
{
    static mari_arena arena = {.budget = SIZE_MAX};
    void *state = mari_arena_alloc(&arena, size, 1);
    require(state);
    return state;
}
