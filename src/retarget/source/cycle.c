/* Finding the cycle in a performance, and closing it into a loop. */
#include "retarget/source/performance.h"

/* Travel in leg lengths, and radians of turn, over one cycle. Less is drift, and is removed. More
 * is deliberate, and repeats. */
static const float drift_in_legs = 0.08f, drift_angle = 20.0f * MARI_RADIANS_PER_DEGREE;

/* A gap is closed over this long on each side of the seam, so a long clip keeps its middle. */
static const float closing_seconds = 1.0f, easing_seconds = 0.2f;

/* A performance is a cycle if its ends differ by less than these: the mean radians of a bone, that
 * as a share of the clip's whole range, the tilt of the hips, and their rise in leg lengths. */
static const float max_cycle_gap = 2.5f * MARI_RADIANS_PER_DEGREE, max_gap_share = 0.15f;
static const float max_cycle_tilt = 5.0f * MARI_RADIANS_PER_DEGREE, max_cycle_rise = 0.03f;

/* An idle hardly moves, so its gap is large beside its range. It is a cycle if it lasts this many
 * seconds, its bones stay within these mean radians, and none ends further than this from its
 * start. */
static const float min_idle_seconds = 1.0f, max_idle_range = 8.0f * MARI_RADIANS_PER_DEGREE,
                   max_idle_gap = 5.0f * MARI_RADIANS_PER_DEGREE;

/* A clip that ends at its farthest from its start is on its way somewhere, however slowly. */
static const float max_idle_gap_share = 0.9f;

/* A cycle is one frame short if its gap covers this share of one more step, and is under three
 * steps long. A step of fewer square radians than the last has no direction. */
static const float min_gap_in_steps = 0.5f, max_gap_in_steps_sq = 9.0f, min_step_sq = 1e-5f;

/* The bones that VRM requires, less the hips. */
static const float compared_bone_count = 14.0f;

static float pose_gap(const mari_figure *figure, const mari_figure_pose *a,
                      const mari_figure_pose *b, float *largest)
{
    float sum = 0.0f;
    *largest = 0.0f;
    for (int i = 1; i < figure->bone_count; i++) {
        mari_bone bone = figure->bones[i], parent = (mari_bone)figure->parents[bone];
        float angle = mari_quat_angle_between(mari_pose_relative(a, parent, bone),
                                              mari_pose_relative(b, parent, bone));
        *largest = mari_max(*largest, angle);
        if (mari_bone_is_required(bone)) sum += angle;
    }
    return sum / compared_bone_count;
}

float mari_performance_seam(const mari_performance *performance)
{
    float largest;
    pose_gap(&performance->figure, performance->poses,
             &performance->poses[performance->frame_count - 1], &largest);
    return largest;
}

mari_figure_pose mari_performance_neighbour(const mari_performance *performance, int frame,
                                            int step)
{
    int last = performance->frame_count - 1, wanted = frame + step;
    if (!performance->loops || (wanted >= 0 && wanted <= last))
        return performance->poses[mari_clamp_int(wanted, 0, last)];
    mari_figure_pose pose = performance->poses[wanted < 0 ? wanted + last : wanted - last];
    mari_figure_move(&pose, &performance->figure,
                     wanted < 0 ? mari_transform_inverse(performance->cycle) : performance->cycle);
    return pose;
}

static mari_vec3 turn_between(mari_quat from, mari_quat to)
{
    return mari_quat_to_rotation_vector(mari_quat_mul(to, mari_quat_inverse(from)));
}

/* Where the motion would be one frame after its last, on its way into its first. */
static mari_figure_pose extrapolated(const mari_performance *performance)
{
    const mari_figure_pose *last = &performance->poses[performance->frame_count - 1],
                           *before = last - 1, *first = performance->poses;
    mari_figure_pose next = *last;
    for (int i = 0; i < performance->figure.bone_count; i++) {
        mari_bone bone = performance->figure.bones[i];
        mari_vec3 turn =
            mari_vec3_lerp(turn_between(before->turn[bone], last->turn[bone]),
                           turn_between(first[0].turn[bone], first[1].turn[bone]), 0.5f);
        mari_vec3 move = mari_vec3_lerp(mari_vec3_sub(last->at[bone], before->at[bone]),
                                        mari_vec3_sub(first[1].at[bone], first[0].at[bone]), 0.5f);
        next.turn[bone] = mari_quat_mul(mari_quat_from_rotation_vector(turn), last->turn[bone]);
        next.at[bone] = mari_vec3_add(last->at[bone], move);
    }
    return next;
}

/* Whether the way from the last pose to the first is most of one more step of the motion. */
static bool stops_a_frame_short(const mari_performance *performance)
{
    const mari_figure *figure = &performance->figure;
    const mari_figure_pose *first = performance->poses,
                           *last = first + performance->frame_count - 1;
    mari_figure_pose next = extrapolated(performance);
    float along = 0.0f, step_sq = 0.0f, gap_sq = 0.0f;
    for (int i = 1; i < figure->bone_count; i++) {
        mari_bone bone = figure->bones[i], parent = (mari_bone)figure->parents[bone];
        if (!mari_bone_is_required(bone)) continue;
        mari_quat from = mari_pose_relative(last, parent, bone);
        mari_vec3 step = turn_between(from, mari_pose_relative(&next, parent, bone));
        mari_vec3 gap = turn_between(from, mari_pose_relative(first, parent, bone));
        along += mari_vec3_dot(step, gap);
        step_sq += mari_vec3_dot(step, step);
        gap_sq += mari_vec3_dot(gap, gap);
    }
    return step_sq > min_step_sq && along > min_gap_in_steps * step_sq &&
           gap_sq < max_gap_in_steps_sq * step_sq;
}

bool mari_performance_is_cycle(const mari_performance *performance)
{
    if (performance->frame_count < 4) return false;
    const mari_figure *figure = &performance->figure;
    const mari_figure_pose *first = performance->poses;
    mari_figure_pose last = stops_a_frame_short(performance) ? extrapolated(performance)
                                                             : first[performance->frame_count - 1];
    float largest, range = 0.0f;
    for (int frame = 1; frame < performance->frame_count; frame++) {
        range = mari_max(range, pose_gap(figure, first, first + frame, &largest));
    }
    float gap = pose_gap(figure, first, &last, &largest);
    mari_vec3 first_up =
        mari_quat_rotate(mari_quat_inverse(first->turn[MARI_BONE_HIPS]), MARI_AXIS_Y);
    float tilt =
        mari_vec3_angle(mari_quat_rotate(last.turn[MARI_BONE_HIPS], first_up), MARI_AXIS_Y);
    float rise =
        fabsf(last.at[MARI_BONE_HIPS].y - first->at[MARI_BONE_HIPS].y) / figure->leg_length;
    bool idles = (float)performance->frame_count > min_idle_seconds * performance->frame_rate &&
                 range < max_idle_range && largest < max_idle_gap &&
                 gap < range * max_idle_gap_share;
    return gap <= max_cycle_gap && (idles || gap <= max_gap_share * range) &&
           tilt < max_cycle_tilt && rise < max_cycle_rise;
}

static mari_transform find_cycle(const mari_performance *performance)
{
    const mari_figure_pose *first = performance->poses,
                           *last = first + performance->frame_count - 1;
    mari_transform cycle = mari_transform_identity();
    mari_quat heading = mari_quat_twist(
        mari_quat_mul(last->turn[MARI_BONE_HIPS], mari_quat_inverse(first->turn[MARI_BONE_HIPS])),
        MARI_AXIS_Y);
    if (mari_quat_angle_between(heading, cycle.rotation) > drift_angle) cycle.rotation = heading;
    mari_vec3 start = mari_pelvis(first->at), end = mari_pelvis(last->at);
    end.y = start.y;
    if (mari_vec3_distance(start, end) < drift_in_legs * performance->figure.leg_length)
        end = start;
    cycle.translation = mari_vec3_sub(end, mari_quat_rotate(cycle.rotation, start));
    cycle.translation.y = 0.0f;
    return cycle;
}

/* A change to every bone's turn and place, in the axes of the first frame. */
typedef struct change {
    mari_vec3 turn[MARI_BONE_COUNT], at[MARI_BONE_COUNT];
} change;

static void apply(mari_performance *performance, int frame, const change *by, float share,
                  bool at_end)
{
    mari_quat axes = at_end ? performance->cycle.rotation : mari_quat_identity();
    mari_figure_pose *pose = &performance->poses[frame];
    for (int i = 0; i < performance->figure.bone_count; i++) {
        mari_bone bone = performance->figure.bones[i];
        mari_vec3 turn = mari_quat_rotate(axes, mari_vec3_scale(by->turn[bone], share));
        pose->turn[bone] = mari_quat_normalize(
            mari_quat_mul(mari_quat_from_rotation_vector(turn), pose->turn[bone]));
        pose->at[bone] =
            mari_vec3_add_scaled(pose->at[bone], mari_quat_rotate(axes, by->at[bone]), share);
    }
}

static int frames_in(const mari_performance *performance, float seconds)
{
    return mari_clamp_int((int)(seconds * performance->frame_rate), 1,
                          (performance->frame_count - 1) / 2);
}

/* Both ends move half way to meet. */
static void close_gap(mari_performance *performance)
{
    int last = performance->frame_count - 1, span = frames_in(performance, closing_seconds);
    mari_figure_pose end = performance->poses[last];
    mari_figure_move(&end, &performance->figure, mari_transform_inverse(performance->cycle));
    change gap;
    for (int i = 0; i < performance->figure.bone_count; i++) {
        mari_bone bone = performance->figure.bones[i];
        gap.turn[bone] = turn_between(performance->poses[0].turn[bone], end.turn[bone]);
        gap.at[bone] = mari_vec3_sub(end.at[bone], performance->poses[0].at[bone]);
    }
    for (int frame = 0; frame < span; frame++) {
        float share = 0.5f * mari_smoothstep((float)span, 0.0f, (float)frame);
        apply(performance, frame, &gap, share, false);
        apply(performance, last - frame, &gap, -share, true);
    }
}

/* How far the seam's acceleration stands out from that of the frames on either side. */
static mari_vec3 kink(const mari_vec3 *steps)
{
    mari_vec3 around =
        mari_vec3_add(mari_vec3_sub(steps[1], steps[0]), mari_vec3_sub(steps[3], steps[2]));
    return mari_vec3_add_scaled(mari_vec3_sub(steps[2], steps[1]), around, -0.5f);
}

/* Adds an opposite kink, which fades to nothing on each side and leaves the seam's pose alone. */
static void ease_velocity(mari_performance *performance)
{
    int last = performance->frame_count - 1, span = frames_in(performance, easing_seconds);
    if (span < 3) return;
    mari_figure_pose around[5];
    for (int i = 0; i < 5; i++) around[i] = mari_performance_neighbour(performance, 0, i - 2);
    change excess;
    for (int i = 0; i < performance->figure.bone_count; i++) {
        mari_bone bone = performance->figure.bones[i];
        mari_vec3 turns[4], moves[4];
        for (int k = 0; k < 4; k++) {
            turns[k] = turn_between(around[k].turn[bone], around[k + 1].turn[bone]);
            moves[k] = mari_vec3_sub(around[k + 1].at[bone], around[k].at[bone]);
        }
        excess.turn[bone] = kink(turns);
        excess.at[bone] = kink(moves);
    }
    float fade_1 = 1.0f - 1.0f / (float)span, fade_2 = 1.0f - 2.0f / (float)span;
    float own_kink = 4.0f * fade_1 * fade_1 - 2.0f * fade_2 * fade_2; /* that of the curve below */
    for (int frame = 1; frame < span; frame++) {
        float fade = 1.0f - (float)frame / (float)span,
              share = -(float)frame * fade * fade / own_kink;
        apply(performance, frame, &excess, share, false);
        apply(performance, last - frame, &excess, share, true);
    }
}

void mari_performance_close_loop(mari_performance *performance, bool may_lengthen)
{
    if (performance->frame_count < 2) return;
    if (may_lengthen && performance->frame_count >= 3 && stops_a_frame_short(performance)) {
        performance->poses[performance->frame_count] = extrapolated(performance);
        performance->frame_count++;
    }
    performance->loops = true;
    performance->cycle = find_cycle(performance);
    if (performance->frame_count >= 3) {
        close_gap(performance);
        ease_velocity(performance);
    }
    mari_performance_repeat_first(performance);
}
