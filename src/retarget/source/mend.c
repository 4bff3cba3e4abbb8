/* Mending the glitches of captured motion. */
#include "retarget/source/performance.h"

#include "math/elementary.h"

static float toe_bend(const mari_figure_pose *pose, mari_bone toes)
{
    static const float most_up = -70.0f * MARI_RADIANS_PER_DEGREE,
                       most_down = 40.0f * MARI_RADIANS_PER_DEGREE;
    mari_vec3 along = mari_quat_rotate(mari_pose_relative(pose, toes - 1, toes), MARI_AXIS_Z);
    return mari_clamp(mari_atan2f(-along.y, fabsf(along.z)), most_up, most_down);
}

/* Turned further than any toe can be, so that its bend says nothing either. */
static bool is_flipped(const mari_figure_pose *pose, mari_bone toes)
{
    static const float farthest = 110.0f * MARI_RADIANS_PER_DEGREE,
                       farthest_off_hinge = 45.0f * MARI_RADIANS_PER_DEGREE;
    mari_quat turn = mari_pose_relative(pose, toes - 1, toes);
    return fabsf(turn.w) < mari_cosf(0.5f * farthest) ||
           mari_quat_rotate(turn, MARI_AXIS_X).x < mari_cosf(farthest_off_hinge);
}

/* Capture software flips toes about freely. Real ones only hinge, so far and so fast; over flipped
 * frames they make their way evenly to the next sound one. */
static void mend_toes(mari_performance *performance, mari_bone toes)
{
    mari_figure_pose *poses = performance->poses;
    int count = performance->frame_count;
    float fastest = 720.0f * MARI_RADIANS_PER_DEGREE / performance->frame_rate, bend = 0.0f;
    for (int frame = 0, sound = 0; frame < count; frame++) {
        sound = mari_max_int(sound, frame);
        while (sound < count && is_flipped(&poses[sound], toes)) sound++;
        float goal = sound < count ? toe_bend(&poses[sound], toes) : bend;
        if (frame > 0 && sound > frame)
            goal = mari_lerp(bend, goal, 1.0f / (float)(sound - frame + 1));
        bend = frame > 0 ? mari_clamp(goal, bend - fastest, bend + fastest) : goal;
        poses[frame].turn[toes] = mari_quat_mul(poses[frame].turn[toes - 1],
                                                mari_quat_from_axis_angle(MARI_AXIS_X, bend));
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
        if (fabsf(mari_quat_dot(before, now)) > mari_cosf(0.5f * mari_min(leap, MARI_PI))) continue;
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
