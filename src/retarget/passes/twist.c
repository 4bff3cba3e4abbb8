/* Twist bones that no constraint drives. A rig gives them to spread a wrist's roll
 * over the skin. */
#include "retarget/passes/twist.h"

#include "anim/humanoid.h"
#include "base/text.h"
#include "math/geometry.h"
#include "retarget/passes/secondary.h"

/* A twist bone within this share of the forearm from the elbow stands for its middle. */
static const float on_elbow_share = 0.1f;

static bool is_free_twist_bone(const mari_avatar *avatar, int joint)
{
    const char *name = avatar->skeleton->names[joint];
    if (mari_avatar_constrains(avatar, joint)) return false;
    return mari_text_contains(name, "twist") || mari_text_contains(name, "roll") ||
           (mari_text_contains(name, "捩") &&
            !mari_text_ends_with(name, "先")); /* not MMD's tips */
}

static mari_quat rotation_of(mari_mat34 model)
{
    return mari_transform_from_mat34(model).rotation;
}

/* The hand's roll about the forearm since the rest pose. */
static float wrist_roll(const mari_skeleton *skeleton, const mari_transform *local, int forearm,
                        int hand)
{
    mari_quat now = mari_quat_identity(), rest = now;
    for (int joint = hand; joint != forearm; joint = skeleton->parents[joint]) {
        now = mari_quat_mul(local[joint].rotation, now);
        rest = mari_quat_mul(skeleton->rest[joint].rotation, rest);
    }
    mari_vec3 wrist = mari_mat34_point(mari_mat34_inverse(skeleton->rest_model[forearm]),
                                       mari_skeleton_rest_place(skeleton, hand));
    return mari_quat_twist_angle(mari_quat_mul(now, mari_quat_inverse(rest)),
                                 mari_vec3_normalize(wrist, MARI_AXIS_X));
}

/* Rolls one joint about the forearm's line, and leaves its children where they were. */
static void roll_joint(mari_transform *local, const mari_skeleton *skeleton, int joint,
                       mari_vec3 rest_axis, float angle)
{
    mari_vec3 axis =
        mari_quat_rotate(mari_quat_inverse(rotation_of(skeleton->rest_model[joint])), rest_axis);
    mari_transform undo = mari_transform_identity();
    undo.rotation = mari_quat_from_axis_angle(axis, -angle);
    local[joint].rotation = mari_quat_mul(local[joint].rotation, mari_quat_inverse(undo.rotation));
    for (int child = joint + 1; child < skeleton->joint_count; child++) {
        if (skeleton->parents[child] == joint)
            local[child] = mari_transform_mul(undo, local[child]);
    }
}

/* One forearm in the rest pose. */
typedef struct forearm {
    int joint, hand;
    mari_vec3 elbow, wrist;
} forearm;

static forearm forearm_of(const mari_avatar *avatar, int side)
{
    mari_limb_bones arm = mari_arm_bones(side);
    int joint = avatar->humanoid.joints[arm.lower], hand = avatar->humanoid.joints[arm.end];
    const mari_mat34 *rest = avatar->skeleton->rest_model;
    return (forearm){joint, hand, mari_mat34_translation(rest[joint]),
                     mari_mat34_translation(rest[hand])};
}

static bool is_in_forearm(const mari_skeleton *skeleton, const forearm *arm, int joint)
{
    return joint != arm->joint && mari_skeleton_is_under(skeleton, joint, arm->joint) &&
           !mari_skeleton_is_under(skeleton, joint, arm->hand);
}

/* The share of the wrist's roll that is given to a joint: 0 for any but a free twist bone. */
static float free_share(const mari_avatar *avatar, const forearm *arm, int joint)
{
    const mari_skeleton *skeleton = avatar->skeleton;
    if (!is_in_forearm(skeleton, arm, joint) || !is_free_twist_bone(avatar, joint) ||
        !mari_skeleton_is_under(skeleton, arm->hand, arm->joint))
        return 0.0f;
    float share =
        mari_segment_nearest(arm->elbow, arm->wrist, mari_skeleton_rest_place(skeleton, joint));
    return share < on_elbow_share ? 0.5f : share;
}

float mari_twist_bone_share(const mari_avatar *avatar, int side, bool with_free_bones)
{
    forearm arm = forearm_of(avatar, side);
    float share = 0.0f;
    for (int i = 0; i < avatar->constraint_count; i++) {
        const mari_constraint *constraint = &avatar->constraints[i];
        if (constraint->source_joint == arm.hand && constraint->kind != MARI_CONSTRAINT_AIM &&
            is_in_forearm(avatar->skeleton, &arm, constraint->joint))
            share = mari_max(share, constraint->weight);
    }
    for (int joint = 0; with_free_bones && joint < avatar->skeleton->joint_count; joint++)
        share = mari_max(share, free_share(avatar, &arm, joint));
    return share;
}

void mari_take_spread_twist(mari_take *take)
{
    const mari_skeleton *skeleton = take->avatar->skeleton;
    for (int side = 0; side < 2; side++) {
        forearm arm = forearm_of(take->avatar, side);
        mari_vec3 axis = mari_vec3_normalize(mari_vec3_sub(arm.wrist, arm.elbow), MARI_AXIS_X);
        for (int joint = 0; joint < skeleton->joint_count; joint++) {
            float share = free_share(take->avatar, &arm, joint);
            for (int frame = 0; share > 0.0f && frame < take->frame_count; frame++) {
                mari_transform *local = mari_take_locals(take, frame);
                roll_joint(local, skeleton, joint, axis,
                           share * wrist_roll(skeleton, local, arm.joint, arm.hand));
            }
        }
    }
}
