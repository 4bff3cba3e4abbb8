/* Mending the glitches of captured motion. */
#include "retarget/source/performance.h"

#include "math/elementary.h"

/* No toe bends faster than this many degrees a second. */
static const float max_toe_degrees_a_second = 720.0f;

/* A spike is a turn in one frame of over this many degrees, and faster than this many a second. */
static const float min_spike_degrees = 60.0f, min_spike_degrees_a_second = 1800.0f;

static float toe_bend(const mari_figure_pose *pose, mari_bone toes)
{
    static const float most_up = -70.0f * MARI_RADIANS_PER_DEGREE,
                       most_down = 40.0f * MARI_RADIANS_PER_DEGREE;
    mari_vec3 along =
        mari_quat_rotate(mari_pose_relative(pose, mari_bone_before(toes), toes), MARI_AXIS_Z);
    return mari_clamp(mari_atan2f(-along.y, fabsf(along.z)), most_up, most_down);
}

/* Whether the toes are turned further than real ones can be. Their bend is then unreliable too. */
static bool is_flipped(const mari_figure_pose *pose, mari_bone toes)
{
    static const float farthest = 110.0f * MARI_RADIANS_PER_DEGREE,
                       farthest_off_hinge = 45.0f * MARI_RADIANS_PER_DEGREE;
    mari_quat turn = mari_pose_relative(pose, mari_bone_before(toes), toes);
    return fabsf(turn.w) < mari_cosf(0.5f * farthest) ||
           mari_quat_rotate(turn, MARI_AXIS_X).x < mari_cosf(farthest_off_hinge);
}

/* Capture software often flips toes. This keeps only their bend about the hinge, limits its range
 * and speed, and interpolates it over flipped frames. */
static void mend_toes(mari_performance *performance, mari_bone toes)
{
    mari_figure_pose *poses = performance->poses;
    int count = performance->frame_count;
    float fastest = max_toe_degrees_a_second * MARI_RADIANS_PER_DEGREE / performance->frame_rate,
          bend = 0.0f;
    for (int frame = 0, valid = 0; frame < count; frame++) {
        valid = mari_max_int(valid, frame);
        while (valid < count && is_flipped(&poses[valid], toes)) valid++;
        float goal = valid < count ? toe_bend(&poses[valid], toes) : bend;
        if (frame > 0 && valid > frame)
            goal = mari_lerp(bend, goal, 1.0f / (float)(valid - frame + 1));
        bend = frame > 0 ? mari_clamp(goal, bend - fastest, bend + fastest) : goal;
        poses[frame].turn[toes] = mari_quat_mul(poses[frame].turn[mari_bone_before(toes)],
                                                mari_quat_from_axis_angle(MARI_AXIS_X, bend));
    }
}

/* A joint that leaps away for one frame and straight back. */
static void mend_spikes(mari_performance *performance, mari_bone bone)
{
    mari_figure_pose *poses = performance->poses;
    float leap = mari_max(min_spike_degrees, min_spike_degrees_a_second / performance->frame_rate) *
                 MARI_RADIANS_PER_DEGREE;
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
