/* Edits to a whole performance. */
#include "retarget/source/performance.h"

#include "retarget/limb.h"

static void mirror_pose(mari_figure_pose *pose)
{
    mari_figure_pose before = *pose;
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        pose->turn[bone] = mari_quat_mirror(before.turn[mari_bone_mirror(bone)]);
        pose->at[bone] = mari_vec3_mirror(before.at[mari_bone_mirror(bone)]);
    }
}

void mari_performance_mirror(mari_performance *performance)
{
    mari_figure *figure = &performance->figure, before = *figure;
    figure->bone_count = 0;
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        mari_bone twin = mari_bone_mirror(bone);
        int parent = before.parents[twin];
        figure->map.joints[bone] = before.map.joints[twin];
        figure->parents[bone] =
            parent == MARI_NONE ? parent : (int)mari_bone_mirror((mari_bone)parent);
        figure->t_at[bone] = mari_vec3_mirror(before.t_at[twin]);
        if (mari_figure_has(figure, bone)) figure->bones[figure->bone_count++] = bone;
    }
    mirror_pose(&figure->rest);
    for (int frame = 0; frame < performance->frame_count; frame++)
        mirror_pose(&performance->poses[frame]);
}

void mari_performance_move(mari_performance *performance, mari_transform by)
{
    for (int frame = 0; frame < performance->frame_count; frame++)
        mari_figure_move(&performance->poses[frame], &performance->figure, by);
}

void mari_performance_repeat_first(mari_performance *performance)
{
    mari_figure_pose *last = &performance->poses[performance->frame_count - 1];
    *last = performance->poses[0];
    mari_figure_move(last, &performance->figure, performance->cycle);
}

void mari_performance_scale(mari_performance *performance, float factor)
{
    mari_figure *figure = &performance->figure;
    mari_transform resize = {.rotation = mari_quat_identity(), .scale = {factor, factor, factor}};
    mari_figure_move(&figure->rest, figure, resize);
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++)
        figure->t_at[bone] = mari_vec3_scale(figure->t_at[bone], factor);
    figure->leg_length *= factor;
    for (int i = 0; i < 4; i++) performance->standing[i / 2][i % 2] *= factor;
    performance->cycle.translation = mari_vec3_scale(performance->cycle.translation, factor);
    mari_performance_move(performance, resize);
}

static void scale_movement(mari_performance *performance, mari_bone bone, float factor)
{
    mari_bone parent = (mari_bone)performance->figure.parents[bone];
    int distinct = performance->frame_count - performance->loops;
    mari_quat mean = mari_pose_relative(&performance->poses[0], parent, bone);
    for (int frame = 1; frame < distinct; frame++) {
        mean = mari_quat_slerp(mean, mari_pose_relative(&performance->poses[frame], parent, bone),
                               1.0f / (float)(frame + 1));
    }
    for (int frame = 0; frame < performance->frame_count; frame++) {
        mari_figure_pose *pose = &performance->poses[frame];
        mari_quat goal =
            mari_quat_mul(pose->turn[parent],
                          mari_quat_slerp(mean, mari_pose_relative(pose, parent, bone), factor));
        mari_figure_turn_to(pose, &performance->figure, bone, goal);
    }
}

void mari_performance_adjust(mari_performance *performance, const mari_fit_options *options)
{
    const mari_figure *figure = &performance->figure;
    for (int limb = 0; limb < MARI_LIMB_COUNT; limb++) {
        float factor = options->limb_scale[limb];
        if (factor == 1.0f) continue;
        mari_limb_bones bones = mari_limb_bones_of((mari_limb)limb);
        scale_movement(performance, bones.upper, factor);
        scale_movement(performance, bones.lower, factor);
        scale_movement(performance, bones.end, factor);
    }
    for (int frame = 0; frame < performance->frame_count; frame++) {
        mari_figure_pose *pose = &performance->poses[frame];
        for (int side = 0; options->arm_spread != 0.0f && side < 2; side++) {
            mari_bone upper_arm = mari_arm_bones(side).upper;
            mari_vec3 forward =
                mari_quat_rotate(pose->turn[figure->parents[upper_arm]], MARI_AXIS_Z);
            float angle = side == MARI_LEFT ? options->arm_spread : -options->arm_spread;
            mari_figure_turn(pose, figure, upper_arm, mari_quat_from_axis_angle(forward, angle));
        }
        mari_figure_place(pose, figure);
    }
}
