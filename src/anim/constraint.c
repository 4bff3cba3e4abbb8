/* The rules are those of VRMC_node_constraint 1.0. */
#include "anim/skeleton.h"
#include "math/geometry.h"
#include <marionette/constraint.h>

static mari_quat roll_goal(mari_quat rest, mari_quat source_rest, mari_quat source, mari_vec3 axis)
{
    mari_quat change_in_parent = mari_quat_mul(source, mari_quat_inverse(source_rest));
    mari_quat change =
        mari_quat_mul(mari_quat_mul(mari_quat_inverse(rest), change_in_parent), rest);
    return mari_quat_mul(rest, mari_quat_twist(change, axis));
}

/* Climbs only to the common ancestor, which for a sleeve is a joint or two away. */
static mari_vec3 position_in_joint(const mari_skeleton *skeleton, const mari_transform *local,
                                   int joint, int space)
{
    mari_vec3 position = MARI_VEC3_ZERO;
    mari_transform ancestor_from_space = mari_transform_identity();
    while (joint != space) {
        if (joint > space) {
            position = mari_transform_point(local[joint], position);
            joint = skeleton->parents[joint];
        } else {
            ancestor_from_space = mari_transform_mul(local[space], ancestor_from_space);
            space = skeleton->parents[space];
        }
    }
    return mari_mat34_point(mari_mat34_inverse(mari_mat34_from_transform(ancestor_from_space)),
                            position);
}

static mari_quat aim_goal(const mari_skeleton *skeleton, const mari_transform *local,
                          const mari_constraint *constraint)
{
    int joint = constraint->joint;
    mari_quat rest = skeleton->rest[joint].rotation;
    mari_vec3 from = mari_quat_rotate(rest, constraint->axis);
    mari_vec3 source =
        position_in_joint(skeleton, local, constraint->source_joint, skeleton->parents[joint]);
    mari_vec3 to = mari_vec3_normalize(mari_vec3_sub(source, local[joint].translation), from);
    return mari_quat_mul(mari_quat_between(from, to), rest);
}

static mari_quat find_goal(const mari_skeleton *skeleton, const mari_transform *local,
                           const mari_constraint *constraint)
{
    if (constraint->kind == MARI_CONSTRAINT_AIM) return aim_goal(skeleton, local, constraint);
    mari_quat rest = skeleton->rest[constraint->joint].rotation;
    mari_quat source_rest = skeleton->rest[constraint->source_joint].rotation;
    mari_quat source = local[constraint->source_joint].rotation;
    if (constraint->kind == MARI_CONSTRAINT_ROLL) {
        return roll_goal(rest, source_rest, source, constraint->axis);
    }
    return mari_quat_mul(rest, mari_quat_mul(mari_quat_inverse(source_rest), source));
}

void mari_constraints_apply(mari_transform *local, const mari_skeleton *skeleton,
                            const mari_constraint *constraints, int constraint_count,
                            int character_count)
{
    for (int character = 0; character < character_count; character++) {
        for (int i = 0; i < constraint_count; i++) {
            const mari_constraint *constraint = &constraints[i];
            mari_quat rest = skeleton->rest[constraint->joint].rotation;
            local[constraint->joint].rotation =
                mari_quat_slerp(rest, find_goal(skeleton, local, constraint), constraint->weight);
        }
        local += skeleton->joint_count;
    }
}
