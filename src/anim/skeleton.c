#include "anim/skeleton.h"

#include "math/geometry.h"
#include <assert.h>
#include <string.h>

static bool check_desc(const mari_skeleton_desc *desc, mari_error *error)
{
    if (desc->joint_count < 0)
        return mari_fail(error, MARI_ERROR_INVALID, "the joint count is negative");
    for (int joint = 0; joint < desc->joint_count; joint++) {
        if (desc->parents[joint] < MARI_NONE || desc->parents[joint] >= joint) {
            return mari_fail(error, MARI_ERROR_INVALID,
                             "joint %d has parent %d; list parents before their children", joint,
                             desc->parents[joint]);
        }
        if (!mari_transform_is_finite(desc->rest[joint])) {
            return mari_fail(error, MARI_ERROR_INVALID, "the rest pose of joint %d is not finite",
                             joint);
        }
    }
    return true;
}

mari_skeleton *mari_skeleton_create(const mari_skeleton_desc *desc, const mari_allocator *allocator,
                                    mari_error *error)
{
    if (!check_desc(desc, error)) return NULL;
    int count = desc->joint_count;
    mari_arena arena = mari_arena_begin(allocator, SIZE_MAX);
    mari_skeleton *skeleton = MARI_NEW(&arena, mari_skeleton, 1);
    int *parents = MARI_COPY(&arena, int, desc->parents, count);
    mari_transform *rest = MARI_COPY(&arena, mari_transform, desc->rest, count);
    mari_mat34 *rest_model = MARI_NEW(&arena, mari_mat34, count);
    const char **names = MARI_NEW(&arena, const char *, count);
    for (int joint = 0; names && joint < count; joint++) {
        const char *name = desc->names ? desc->names[joint] : NULL;
        names[joint] = mari_arena_string(&arena, name ? name : "");
    }
    if (!mari_arena_check(&arena, error)) {
        mari_arena_release(&arena);
        return NULL;
    }
    *skeleton = (mari_skeleton){arena, count, parents, names, rest, rest_model};
    mari_skeleton_to_model(rest_model, skeleton, rest);
    return skeleton;
}

void mari_skeleton_destroy(mari_skeleton *skeleton)
{
    if (skeleton) mari_arena_release(&skeleton->arena);
}

int mari_skeleton_joint_count(const mari_skeleton *skeleton)
{
    return skeleton->joint_count;
}

int mari_skeleton_parent(const mari_skeleton *skeleton, int joint)
{
    assert(joint >= 0 && joint < skeleton->joint_count);
    return skeleton->parents[joint];
}

const char *mari_skeleton_name(const mari_skeleton *skeleton, int joint)
{
    assert(joint >= 0 && joint < skeleton->joint_count);
    return skeleton->names[joint];
}

const mari_transform *mari_skeleton_rest(const mari_skeleton *skeleton)
{
    return skeleton->rest;
}

int mari_skeleton_find(const mari_skeleton *skeleton, const char *name)
{
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        if (strcmp(skeleton->names[joint], name) == 0) return joint;
    }
    return MARI_NONE;
}

void mari_skeleton_to_model(mari_mat34 *model, const mari_skeleton *skeleton,
                            const mari_transform *local)
{
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        mari_mat34 matrix = mari_mat34_from_transform(local[joint]);
        int parent = skeleton->parents[joint];
        model[joint] = parent == MARI_NONE ? matrix : mari_mat34_mul(model[parent], matrix);
    }
}

bool mari_skeleton_is_under(const mari_skeleton *skeleton, int joint, int ancestor)
{
    while (joint > ancestor) joint = skeleton->parents[joint];
    return joint == ancestor;
}

int mari_skeleton_next_under(const mari_skeleton *skeleton, int joint, int ancestor)
{
    int next = joint + 1;
    for (; next < skeleton->joint_count; next++) {
        int parent = skeleton->parents[next];
        if (parent == joint) break;
        if (parent < joint && mari_skeleton_is_under(skeleton, parent, ancestor)) break;
    }
    return next;
}
