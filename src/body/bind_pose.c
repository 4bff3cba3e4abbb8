#include "body/bind_pose.h"

#include "math/geometry.h"

static mari_transform local_of(mari_mat34 model, mari_mat34 above)
{
    return mari_transform_from_mat34(mari_mat34_mul(mari_mat34_inverse(above), model));
}

bool mari_motion_set_bind_pose(mari_motion *motion, mari_bound_joint *joints,
                               const mari_observer *observer, mari_error *error)
{
    const mari_skeleton *skeleton = motion->skeleton;
    mari_transform *local =
        MARI_COPY(&motion->arena, mari_transform, skeleton->rest, skeleton->joint_count);
    if (!local) return mari_arena_fail(&motion->arena, error);
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        int parent = skeleton->parents[joint];
        mari_mat34 above = parent == MARI_NONE ? mari_mat34_identity() : joints[parent].model;
        if (joints[joint].known) local[joint] = local_of(joints[joint].model, above);
        if (!mari_transform_is_finite(local[joint])) {
            mari_warn(observer, "the bind pose is damaged, and was ignored");
            return true;
        }
        joints[joint].model = mari_mat34_mul(above, mari_mat34_from_transform(local[joint]));
    }
    motion->bind_pose = local;
    return true;
}

void mari_rest_as_bound(mari_transform *rest, mari_mat34 model, mari_mat34 above)
{
    mari_transform local = local_of(model, above);
    if (mari_transform_is_finite(local) &&
        mari_vec3_distance(local.scale, rest->scale) <= 0.5f * mari_vec3_length(rest->scale))
        *rest = local;
}
