#include "body/figure.h"

/* The nearest bone above in the skeleton. A bone that hangs from outside the body, as a foot from
 * an IK root, is carried by its parent in the humanoid. */
static int carrier_of(const mari_skeleton *skeleton, const mari_humanoid *map, mari_bone bone)
{
    if (bone == MARI_BONE_HIPS) return MARI_NONE;
    int natural = mari_humanoid_parent(map, bone), above = MARI_NONE;
    for (int joint = skeleton->parents[map->joints[bone]]; joint != MARI_NONE && above == MARI_NONE;
         joint = skeleton->parents[joint]) {
        above = mari_humanoid_bone_of(map, joint);
    }
    /* Parents come before their children, so this finds a trunk bone between the two. */
    bool on_trunk = above > natural && above < (int)bone &&
                    mari_bone_region_of((mari_bone)above) == MARI_REGION_TRUNK;
    return on_trunk ? above : natural;
}

mari_figure mari_figure_make(const mari_skeleton *skeleton, const mari_humanoid *map,
                             const mari_mat34 *model)
{
    mari_figure figure = {.map = *map};
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        figure.t_from_rest[bone] = figure.rest.turn[bone] = mari_quat_identity();
        if (!mari_figure_has(&figure, bone)) continue;
        figure.bones[figure.bone_count++] = bone;
        figure.parents[bone] = carrier_of(skeleton, map, bone);
    }
    mari_figure_read_joints(&figure.rest, &figure, model);
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++)
        figure.t_at[bone] = figure.rest.at[bone];
    for (int side = 0; side < 2; side++) {
        mari_limb_bones leg = mari_leg_bones(side);
        const mari_vec3 *at = figure.rest.at;
        figure.leg_length += 0.5f * (mari_vec3_distance(at[leg.upper], at[leg.lower]) +
                                     mari_vec3_distance(at[leg.lower], at[leg.end]));
    }
    return figure;
}

bool mari_figure_lacks_wrist(const mari_figure *figure, const mari_skeleton *skeleton, int side)
{
    mari_limb_bones arm = mari_arm_bones(side);
    int index = figure->map.joints[mari_finger_bone(side, MARI_INDEX_FINGER, 0)];
    return index != MARI_NONE && skeleton->parents[index] == figure->map.joints[arm.lower] &&
           skeleton->parents[figure->map.joints[arm.end]] == figure->map.joints[arm.lower];
}

void mari_figure_read_joints(mari_figure_pose *joints, const mari_figure *figure,
                             const mari_mat34 *model)
{
    for (int i = 0; i < figure->bone_count; i++) {
        mari_bone bone = figure->bones[i];
        mari_transform joint = mari_transform_from_mat34(model[figure->map.joints[bone]]);
        joints->turn[bone] = joint.rotation;
        joints->at[bone] = joint.translation;
    }
}

mari_figure_pose mari_figure_t_pose(const mari_figure *figure)
{
    mari_figure_pose pose;
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        pose.turn[bone] = mari_quat_identity();
        pose.at[bone] = figure->t_at[bone];
    }
    return pose;
}

void mari_figure_place(mari_figure_pose *pose, const mari_figure *figure)
{
    for (int i = 1; i < figure->bone_count; i++) {
        mari_bone bone = figure->bones[i];
        int parent = figure->parents[bone];
        mari_vec3 offset = mari_vec3_sub(figure->t_at[bone], figure->t_at[parent]);
        pose->at[bone] =
            mari_vec3_add(pose->at[parent], mari_quat_rotate(pose->turn[parent], offset));
    }
}

void mari_figure_turn(mari_figure_pose *pose, const mari_figure *figure, mari_bone bone,
                      mari_quat turn)
{
    bool carried[MARI_BONE_COUNT] = {false};
    for (int i = 0; i < figure->bone_count; i++) {
        mari_bone other = figure->bones[i];
        carried[other] = other == bone || (i > 0 && carried[figure->parents[other]]);
        if (carried[other])
            pose->turn[other] = mari_quat_normalize(mari_quat_mul(turn, pose->turn[other]));
    }
}

void mari_figure_move(mari_figure_pose *pose, const mari_figure *figure, mari_transform by)
{
    for (int i = 0; i < figure->bone_count; i++) {
        mari_bone bone = figure->bones[i];
        pose->turn[bone] = mari_quat_mul(by.rotation, pose->turn[bone]);
        pose->at[bone] = mari_transform_point(by, pose->at[bone]);
    }
}

/* The local rotation that gives a joint the model-space rotation `goal`. It goes through matrices
 * so that a mirroring scale above the joint, or on it, comes out right. */
static mari_quat local_rotation(mari_mat34 parent_from_model, mari_mat34 rest_model,
                                mari_quat from_rest, mari_transform local)
{
    mari_transform turn = mari_transform_identity(), unscale = turn;
    turn.rotation = from_rest;
    unscale.scale = (mari_vec3){copysignf(1.0f, local.scale.x), copysignf(1.0f, local.scale.y),
                                copysignf(1.0f, local.scale.z)};
    mari_mat34 goal = mari_mat34_mul(mari_mat34_from_transform(turn), rest_model);
    goal =
        mari_mat34_mul(mari_mat34_mul(parent_from_model, goal), mari_mat34_from_transform(unscale));
    return mari_transform_from_mat34(goal).rotation;
}

void mari_figure_to_local(mari_transform *local, mari_mat34 *model, const mari_figure *figure,
                          const mari_skeleton *skeleton, const mari_figure_pose *pose)
{
    /* For each low byte of a joint's number, a bone that has it, from 1. That spares most searches.
     */
    uint8_t hints[UINT8_MAX + 1] = {0};
    int last = 0;
    for (int i = 0; i < figure->bone_count; i++) {
        int joint = figure->map.joints[figure->bones[i]];
        last = mari_max_int(last, joint);
        if (!hints[joint & UINT8_MAX]) hints[joint & UINT8_MAX] = (uint8_t)(figure->bones[i] + 1);
    }
    for (int joint = 0; joint <= last; joint++) {
        int parent = skeleton->parents[joint], bone = hints[joint & UINT8_MAX] - 1;
        if (bone != MARI_NONE && figure->map.joints[bone] != joint)
            bone = mari_humanoid_bone_of(&figure->map, joint);
        mari_mat34 above = parent == MARI_NONE ? mari_mat34_identity() : model[parent];
        if (bone != MARI_NONE) {
            mari_mat34 parent_from_model = mari_mat34_inverse(above);
            local[joint].rotation = local_rotation(
                parent_from_model, skeleton->rest_model[joint],
                mari_quat_mul(pose->turn[bone], figure->t_from_rest[bone]), local[joint]);
            int carrier = figure->parents[bone];
            if (carrier == MARI_NONE ||
                !mari_skeleton_is_under(skeleton, joint, figure->map.joints[carrier])) {
                local[joint].translation = mari_mat34_point(parent_from_model, pose->at[bone]);
            }
        }
        model[joint] = mari_mat34_mul(above, mari_mat34_from_transform(local[joint]));
    }
}

void mari_figure_from_local(mari_figure_pose *pose, mari_mat34 *model, const mari_figure *figure,
                            const mari_skeleton *skeleton, const mari_transform *local)
{
    mari_skeleton_to_model(model, skeleton, local);
    *pose = mari_figure_t_pose(figure);
    for (int i = 0; i < figure->bone_count; i++) {
        mari_bone bone = figure->bones[i];
        int joint = figure->map.joints[bone];
        mari_mat34 from_rest =
            mari_mat34_mul(model[joint], mari_mat34_inverse(skeleton->rest_model[joint]));
        pose->turn[bone] = mari_quat_mul(mari_transform_from_mat34(from_rest).rotation,
                                         mari_quat_inverse(figure->t_from_rest[bone]));
        pose->at[bone] = mari_mat34_translation(model[joint]);
    }
}
