/* Edits to a whole performance, and the rotation copy from one figure to another. */
#include "retarget/performance.h"

static float toe_bend(const mari_figure_pose *pose, mari_bone toes)
{
    static const float most_up = -70.0f * MARI_RADIANS_PER_DEGREE,
                       most_down = 40.0f * MARI_RADIANS_PER_DEGREE;
    mari_vec3 along = mari_quat_rotate(mari_pose_relative(pose, toes - 1, toes), MARI_AXIS_Z);
    return mari_clamp(atan2f(-along.y, fabsf(along.z)), most_up, most_down);
}

/* Capture software flips toes about freely. Real ones only hinge, so far and so fast. */
static void mend_toes(mari_performance *performance, mari_bone toes)
{
    float fastest = 720.0f * MARI_RADIANS_PER_DEGREE / performance->frame_rate,
          bend = toe_bend(performance->poses, toes);
    for (int frame = 0; frame < performance->frame_count; frame++) {
        mari_figure_pose *pose = &performance->poses[frame];
        bend = mari_clamp(toe_bend(pose, toes), bend - fastest, bend + fastest);
        pose->turn[toes] =
            mari_quat_mul(pose->turn[toes - 1], mari_quat_from_axis_angle(MARI_AXIS_X, bend));
    }
}

/* A joint that leaps away for one frame and straight back. */
static void mend_spikes(mari_performance *performance, mari_bone bone)
{
    mari_figure_pose *poses = performance->poses;
    float leap = mari_max(60.0f, 1800.0f / performance->frame_rate) * MARI_RADIANS_PER_DEGREE;
    for (int frame = 1; frame + 1 < performance->frame_count; frame++) {
        mari_quat before = poses[frame - 1].turn[bone], after = poses[frame + 1].turn[bone];
        mari_quat now = poses[frame].turn[bone];
        if (fabsf(mari_quat_dot(before, now)) > cosf(0.5f * mari_min(leap, MARI_PI))) continue;
        if (mari_quat_angle_between(now, after) > leap &&
            mari_quat_angle_between(before, after) < 0.5f * leap) {
            poses[frame].turn[bone] = mari_quat_slerp(before, after, 0.5f);
        }
    }
}

void mari_performance_mend(mari_performance *performance)
{
    const mari_figure *figure = &performance->figure;
    for (int i = 0; i < figure->bone_count; i++) {
        mari_bone bone = figure->bones[i];
        mend_spikes(performance, bone);
        if (bone == MARI_BONE_LEFT_TOES || bone == MARI_BONE_RIGHT_TOES)
            mend_toes(performance, bone);
    }
}

static mari_vec3 mirrored(mari_vec3 v)
{
    return (mari_vec3){-v.x, v.y, v.z};
}

static void mirror_pose(mari_figure_pose *pose)
{
    mari_figure_pose before = *pose;
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        mari_quat q = before.turn[mari_bone_mirror(bone)];
        pose->turn[bone] = (mari_quat){q.x, -q.y, -q.z, q.w};
        pose->at[bone] = mirrored(before.at[mari_bone_mirror(bone)]);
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
        figure->t_at[bone] = mirrored(before.t_at[twin]);
        if (mari_figure_has(figure, bone)) figure->bones[figure->bone_count++] = bone;
    }
    mirror_pose(&figure->rest);
    for (int frame = 0; frame < performance->frame_count; frame++)
        mirror_pose(&performance->poses[frame]);
}

void mari_performance_scale(mari_performance *performance, float factor)
{
    mari_figure *figure = &performance->figure;
    mari_transform resize = {.rotation = mari_quat_identity(), .scale = {factor, factor, factor}};
    mari_figure_move(&figure->rest, figure, resize);
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++)
        figure->t_at[bone] = mari_vec3_scale(figure->t_at[bone], factor);
    figure->leg_length *= factor;
    performance->cycle.translation = mari_vec3_scale(performance->cycle.translation, factor);
    for (int frame = 0; frame < performance->frame_count; frame++)
        mari_figure_move(&performance->poses[frame], figure, resize);
}

static bool is_spine(mari_bone bone)
{
    return bone >= MARI_BONE_SPINE && bone <= MARI_BONE_UPPER_CHEST;
}

/* A spine bone that stands in for several of the source's takes their mean turn. */
static mari_quat copied_turn(const mari_figure *target, const mari_figure *source,
                             const mari_figure_pose *from, mari_bone bone)
{
    mari_quat turn = from->turn[bone];
    float count = 1.0f;
    for (mari_bone next = bone + 1;
         is_spine(bone) && is_spine(next) && !mari_figure_has(target, next); next++) {
        if (mari_figure_has(source, next))
            turn = mari_quat_slerp(turn, from->turn[next], 1.0f / ++count);
    }
    return turn;
}

bool mari_performance_copy(mari_performance *target, const mari_performance *source, float lift,
                           mari_arena *arena)
{
    mari_figure figure = target->figure;
    *target = *source;
    target->figure = figure;
    target->poses = MARI_NEW(arena, mari_figure_pose, source->frame_count);
    for (int frame = 0; target->poses && frame < source->frame_count; frame++) {
        const mari_figure_pose *from = &source->poses[frame];
        mari_figure_pose *pose = &target->poses[frame];
        for (int i = 0; i < figure.bone_count; i++) {
            mari_bone bone = figure.bones[i];
            int parent = figure.parents[bone];
            if (mari_figure_has(&source->figure, bone)) {
                pose->turn[bone] = copied_turn(&figure, &source->figure, from, bone);
            } else { /* as it rests on its parent */
                mari_quat parent_turn =
                    mari_quat_mul(pose->turn[parent], figure.t_from_rest[parent]);
                pose->turn[bone] =
                    mari_quat_mul(parent_turn, mari_quat_inverse(figure.t_from_rest[bone]));
            }
        }
        mari_figure_place(pose, &figure);
        pose->at[MARI_BONE_HIPS] = mari_vec3_sub(mari_pelvis(from->at), mari_pelvis(pose->at));
        pose->at[MARI_BONE_HIPS].y += lift;
        mari_figure_place(pose, &figure);
    }
    return target->poses != NULL;
}

/* Turns a bone in model space, and all that it carries. */
static void turn_limb(mari_figure_pose *pose, const mari_figure *figure, mari_bone bone,
                      mari_quat turn)
{
    bool carried[MARI_BONE_COUNT] = {false};
    for (int i = 1; i < figure->bone_count; i++) {
        mari_bone other = figure->bones[i];
        carried[other] = other == bone || carried[figure->parents[other]];
        if (carried[other])
            pose->turn[other] = mari_quat_normalize(mari_quat_mul(turn, pose->turn[other]));
    }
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
        turn_limb(pose, &performance->figure, bone,
                  mari_quat_mul(goal, mari_quat_inverse(pose->turn[bone])));
    }
}

void mari_performance_adjust(mari_performance *performance, const mari_fit_options *options)
{
    static const mari_bone limbs[MARI_LIMB_COUNT] = {
        MARI_BONE_LEFT_UPPER_ARM, MARI_BONE_RIGHT_UPPER_ARM, MARI_BONE_LEFT_UPPER_LEG,
        MARI_BONE_RIGHT_UPPER_LEG};
    const mari_figure *figure = &performance->figure;
    for (int limb = 0; limb < MARI_LIMB_COUNT; limb++) {
        for (mari_bone bone = limbs[limb];
             options->limb_scale[limb] != 1.0f && bone < limbs[limb] + 3; bone++) {
            scale_movement(performance, bone, options->limb_scale[limb]);
        }
    }
    for (int frame = 0; frame < performance->frame_count; frame++) {
        mari_figure_pose *pose = &performance->poses[frame];
        for (int side = 0; options->arm_spread != 0.0f && side < 2; side++) {
            mari_vec3 forward =
                mari_quat_rotate(pose->turn[figure->parents[limbs[side]]], MARI_AXIS_Z);
            float angle = side == MARI_LEFT ? options->arm_spread : -options->arm_spread;
            turn_limb(pose, figure, limbs[side], mari_quat_from_axis_angle(forward, angle));
        }
        mari_figure_place(pose, figure);
    }
}
