/* Twist bones that no constraint drives. A rig gives them to spread a wrist's roll
 * over the skin. */
#include "retarget/passes/secondary.h"

#include "anim/humanoid.h"
#include "base/text.h"
#include "math/geometry.h"

/* A twist bone within this share of the forearm from the elbow stands for its middle. */
static const float on_elbow_share = 0.1f;

static bool is_free_twist_bone(const mari_avatar *avatar, int joint)
{
    const char *name = avatar->skeleton->names[joint];
    for (int i = 0; i < avatar->constraint_count; i++) {
        if (avatar->constraints[i].joint == joint) return false;
    }
    return mari_text_contains(name, "twist") || mari_text_contains(name, "roll") ||
           mari_text_contains(name, "捩");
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
                                       mari_mat34_translation(skeleton->rest_model[hand]));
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

void mari_take_spread_twist(mari_take *take)
{
    const mari_skeleton *skeleton = take->avatar->skeleton;
    for (int side = 0; side < 2; side++) {
        int forearm =
            take->avatar->humanoid.joints[mari_bone_on_side(MARI_BONE_LEFT_LOWER_ARM, side)];
        int hand = take->avatar->humanoid.joints[mari_bone_on_side(MARI_BONE_LEFT_HAND, side)];
        if (!mari_skeleton_is_under(skeleton, hand, forearm)) continue;
        mari_vec3 elbow = mari_mat34_translation(skeleton->rest_model[forearm]),
                  wrist = mari_mat34_translation(skeleton->rest_model[hand]);
        mari_vec3 axis = mari_vec3_normalize(mari_vec3_sub(wrist, elbow), MARI_AXIS_X);
        for (int joint = forearm + 1; joint < skeleton->joint_count; joint++) {
            if (!is_free_twist_bone(take->avatar, joint) ||
                !mari_skeleton_is_under(skeleton, joint, forearm) ||
                mari_skeleton_is_under(skeleton, joint, hand)) {
                continue;
            }
            float share = mari_segment_nearest(elbow, wrist,
                                               mari_mat34_translation(skeleton->rest_model[joint]));
            if (share < on_elbow_share) share = 0.5f;
            for (int frame = 0; frame < take->frame_count; frame++) {
                mari_transform *local = mari_take_locals(take, frame);
                roll_joint(local, skeleton, joint, axis,
                           share * wrist_roll(skeleton, local, forearm, hand));
            }
        }
    }
}
