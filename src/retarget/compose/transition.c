/* The search compares windows of frames, each seen from its own pelvis and heading, as in Kovar,
 * Gleicher and Pighin, "Motion Graphs" (2002). Lengths are in leg lengths. */
#include "retarget/compose/transition.h"

#include "math/elementary.h"

#define DEGREES MARI_RADIANS_PER_DEGREE

/* Seconds of a transition: at least, for each leg length a second of change in velocity, at most,
 * and for a step with each foot. */
static const float least_blend = 0.3f, blend_for_speed = 0.06f, most_blend = 0.6f,
                   stepping_blend = 0.8f;

/* Seconds within which a loop is left, either side of its last cycle's end, and entered. A clip
 * that plays once loses at most `trim_seconds` and `trim_share` of itself at either end. */
static const float leave_seconds = 0.6f, enter_seconds = 2.0f, trim_seconds = 0.4f,
                   trim_share = 0.15f;

/* Costs beside that of a square leg length between two joints: of a foot that is down in one clip
 * only, and of each second by which a loop, or another clip, is not played as it was asked for. */
static const float contact_cost = 0.05f, loop_second_cost = 0.01f, lost_second_cost = 0.15f;

/* Feet take steps between two stances that differ by more than these: in the way from one foot to
 * the other, or in where either points. */
static const float least_stance_change = 0.12f, least_foot_turn = 15.0f * DEGREES;

/* Two clips are one performance, cut in two, if their ends cost less than this. */
static const float same_pose_cost = 2e-4f;

/* Hips that are turned by less than `posed_heading` are only a stance, in a clip that faces +Z.
 * They must turn by `least_turn` to change that. A body that moves faster than `least_speed`, and
 * within `forward_angle` of where its hips face, is heading where it goes. */
static const float posed_heading = 55.0f * DEGREES, least_turn = 25.0f * DEGREES,
                   forward_angle = 30.0f * DEGREES, least_speed = 0.5f;

/* Seconds each way over which a clip that plays once shows its heading and velocity. */
static const float steady_seconds = 0.2f;

static const struct {
    mari_bone bone;
    float weight;
} compared[] = {
    {MARI_BONE_LEFT_FOOT, 1.0f},      {MARI_BONE_RIGHT_FOOT, 1.0f},
    {MARI_BONE_LEFT_LOWER_LEG, 0.5f}, {MARI_BONE_RIGHT_LOWER_LEG, 0.5f},
    {MARI_BONE_LEFT_HAND, 0.15f},     {MARI_BONE_RIGHT_HAND, 0.15f},
    {MARI_BONE_HIPS, 1.0f},           {MARI_BONE_HEAD, 0.5f},
};

typedef struct feature {
    float heading;
    mari_vec3 velocity, at[MARI_COUNT_OF(compared)]; /* as seen along that heading */
    float down[2], foot_heading[2];
} feature;

/* The line of the hips keeps its heading when the body bends or lies down. */
static float hips_heading(const mari_figure_pose *poses, int first, int last)
{
    mari_vec3 left = MARI_VEC3_ZERO;
    for (int frame = first; frame <= last; frame++) {
        left =
            mari_vec3_add(left, mari_quat_rotate(poses[frame].turn[MARI_BONE_HIPS], MARI_AXIS_X));
    }
    return mari_atan2f(-left.z, left.x);
}

/* The heading of the hips and the velocity around a frame, without the sway of the steps. A loop is
 * measured over a whole cycle, which is then turned to where the frame lies in it. */
static float steady_motion(mari_vec3 *velocity, const mari_stretch *stretch, int frame)
{
    const mari_performance *performance = &stretch->reel->performance;
    const mari_figure_pose *poses = performance->poses;
    int end = performance->frame_count - 1, period = stretch->period;
    int reach = (int)(steady_seconds * performance->frame_rate);
    int first = period ? mari_min_int(frame, end - period) : mari_max_int(frame - reach, 0);
    int last = period ? first + period : mari_min_int(frame + reach, end);
    mari_vec3 way = mari_vec3_sub(mari_pelvis(poses[last].at), mari_pelvis(poses[first].at));
    float back = 0.0f;
    if (period) {
        float turn =
            mari_wrap_angle(hips_heading(poses, last, last) - hips_heading(poses, first, first));
        back = turn * ((float)(frame - first) / (float)period - 0.5f);
    }
    *velocity = mari_vec3_scale(mari_quat_rotate(mari_quat_from_axis_angle(MARI_AXIS_Y, back),
                                                 mari_vec3_reject(way, MARI_AXIS_Y)),
                                performance->frame_rate / (performance->figure.leg_length *
                                                           (float)mari_max_int(last - first, 1)));
    return hips_heading(poses, first, last - (period > 0)) + back;
}

static float heading_at(mari_vec3 *velocity, const mari_stretch *stretch, int frame, float at_start)
{
    float hips = steady_motion(velocity, stretch, frame), turned = mari_wrap_angle(hips - at_start);
    float course = mari_atan2f(velocity->x, velocity->z);
    bool goes_forwards = mari_vec3_length(*velocity) > least_speed &&
                         fabsf(mari_wrap_angle(course - hips)) < forward_angle;
    if (goes_forwards && (stretch->period || fabsf(course) > least_turn)) return course;
    return (fabsf(mari_wrap_angle(at_start)) > posed_heading ? at_start : 0.0f) +
           (fabsf(turned) > least_turn ? turned : 0.0f);
}

static void see(feature *seen, const mari_reel *reel, int frame, float heading)
{
    const mari_figure_pose *pose = &reel->performance.poses[frame];
    mari_quat unturn = mari_quat_from_axis_angle(MARI_AXIS_Y, -heading);
    mari_vec3 under = mari_vec3_reject(mari_pelvis(pose->at), MARI_AXIS_Y);
    seen->heading = heading;
    seen->velocity = mari_quat_rotate(unturn, seen->velocity);
    for (int i = 0; i < MARI_COUNT_OF(compared); i++) {
        seen->at[i] = mari_vec3_scale(
            mari_quat_rotate(unturn, mari_vec3_sub(pose->at[compared[i].bone], under)),
            1.0f / reel->performance.figure.leg_length);
    }
    for (int side = 0; side < 2; side++) {
        mari_vec3 left = mari_quat_rotate(pose->turn[mari_leg_bones(side).end], MARI_AXIS_X);
        seen->foot_heading[side] = mari_atan2f(-left.z, left.x) - heading;
        seen->down[side] = reel->contacts.of[MARI_SUPPORT_FOOT + side][frame].pin_weight;
    }
}

/* The frames at which a window may begin, and what is seen from the first of them on. */
typedef struct candidates {
    int first, last, best;
    float second_cost;
    feature *features;
} candidates;

static bool describe(candidates *c, const mari_stretch *stretch, int length, mari_arena *arena)
{
    c->features = MARI_NEW(arena, feature, c->last - c->first + length + 1);
    mari_vec3 ignored;
    float at_start = steady_motion(&ignored, stretch, 0);
    for (int frame = c->first; c->features && frame <= c->last + length; frame++) {
        feature *seen = &c->features[frame - c->first];
        see(seen, stretch->reel, frame, heading_at(&seen->velocity, stretch, frame, at_start));
    }
    c->second_cost = stretch->period ? loop_second_cost : lost_second_cost;
    return c->features != NULL;
}

static float pose_cost(const feature *a, const feature *b)
{
    float cost = 0.0f;
    for (int i = 0; i < MARI_COUNT_OF(compared); i++) {
        mari_vec3 gap = mari_vec3_sub(a->at[i], b->at[i]);
        cost += compared[i].weight * mari_vec3_dot(gap, gap);
    }
    return cost;
}

/* The middle counts most, as both clips show there. */
static float window_cost(const feature *a, const feature *b, int length)
{
    static const float weights[] = {0.1f, 0.25f, 0.3f, 0.25f, 0.1f};
    float cost = 0.0f;
    for (int i = 0; i < MARI_COUNT_OF(weights); i++) {
        int k = (length * (i + 1) + 3) / (MARI_COUNT_OF(weights) + 1);
        float unlike = fabsf(a[k].down[0] - b[k].down[0]) + fabsf(a[k].down[1] - b[k].down[1]);
        cost += weights[i] * (pose_cost(a + k, b + k) + contact_cost * unlike);
    }
    return cost;
}

static int frames_of(float seconds, float frame_rate)
{
    return (int)(seconds * frame_rate + 0.5f);
}

static int trim_of(const mari_reel *reel)
{
    return frames_of(mari_min(trim_seconds, trim_share * mari_reel_seconds(reel)),
                     reel->performance.frame_rate);
}

int mari_stretch_frames(int period, int length, float blend, float frame_rate)
{
    return length + 2 * period + 2 * frames_of(mari_max(blend, stepping_blend), frame_rate) + 2;
}

static candidates ways_out(const mari_stretch *from, int length)
{
    int latest = mari_reel_last(from->reel) - length, best = latest, reach = trim_of(from->reel);
    if (from->period) {
        best = from->entry + from->length - length / 2;
        reach = mari_min_int(from->period / 2,
                             frames_of(leave_seconds, from->reel->performance.frame_rate));
    }
    int first = mari_clamp_int(best - reach, from->free, latest);
    return (candidates){first, mari_clamp_int(best + reach, first, latest), best, 0.0f, NULL};
}

static candidates ways_in(const mari_stretch *to, int length)
{
    int last = to->period ? mari_min_int(to->period - 1,
                                         frames_of(enter_seconds, to->reel->performance.frame_rate))
                          : mari_min_int(trim_of(to->reel), mari_reel_last(to->reel) - length);
    return (candidates){.last = last};
}

static bool changes_stance(const feature *a, const feature *b, int length)
{
    for (int k = 0; k <= length; k++) {
        if (a[k].down[0] * a[k].down[1] * b[k].down[0] * b[k].down[1] < 0.5f) return false;
    }
    a += length / 2;
    b += length / 2;
    for (int side = 0; side < 2; side++) {
        if (fabsf(mari_wrap_angle(a->foot_heading[side] - b->foot_heading[side])) > least_foot_turn)
            return true;
    }
    mari_vec3 change =
        mari_vec3_sub(mari_vec3_sub(a->at[0], a->at[1]), mari_vec3_sub(b->at[0], b->at[1]));
    return mari_hypotf(change.x, change.z) > least_stance_change;
}

/* `speed_change` receives that between the two clips. */
static bool search(mari_crossfade *chosen, float *speed_change, const mari_stretch *from,
                   const mari_stretch *to, float seconds, mari_arena *arena)
{
    float rate = to->reel->performance.frame_rate, least = INFINITY;
    int length = mari_min_int(frames_of(seconds, rate), mari_reel_last(from->reel) - from->free);
    if (!to->period) length = mari_min_int(length, mari_reel_last(to->reel) / 2);
    candidates out = ways_out(from, length), in = ways_in(to, length);
    if (!describe(&out, from, length, arena) || !describe(&in, to, length, arena)) return false;
    *chosen = (mari_crossfade){.leave = out.first, .length = length};
    for (int leave = out.first; leave <= out.last; leave++) {
        for (int enter = 0; enter <= in.last; enter++) {
            float cost =
                window_cost(out.features + leave - out.first, in.features + enter, length) +
                (out.second_cost * fabsf((float)(leave - out.best)) +
                 in.second_cost * (float)enter) /
                    rate;
            if (!(cost < least)) continue;
            least = cost;
            chosen->leave = leave;
            chosen->enter = enter;
        }
    }
    const feature *a = out.features + chosen->leave - out.first, *b = in.features + chosen->enter;
    chosen->turn = mari_wrap_angle(a[length / 2].heading - b[length / 2].heading);
    chosen->steps = changes_stance(a, b, length);
    *speed_change = mari_vec3_distance(a[length / 2].velocity, b[length / 2].velocity);
    return true;
}

/* Whether the second clip goes on where the first ends, as two cuts of one jump do. */
static bool carries_on(mari_crossfade *cut, const mari_stretch *from, const mari_stretch *to)
{
    int end = mari_reel_last(from->reel);
    if (from->period || to->period) return false;
    feature a = {0}, b = {0};
    see(&a, from->reel, end, hips_heading(from->reel->performance.poses, end, end));
    see(&b, to->reel, 0, hips_heading(to->reel->performance.poses, 0, 0));
    *cut = (mari_crossfade){.leave = end, .turn = mari_wrap_angle(a.heading - b.heading)};
    return pose_cost(&a, &b) < same_pose_cost;
}

bool mari_crossfade_choose(mari_crossfade *chosen, const mari_stretch *from, const mari_stretch *to,
                           float blend, mari_arena *arena)
{
    float speed_change;
    if (blend >= 0.0f) return search(chosen, &speed_change, from, to, blend, arena);
    if (carries_on(chosen, from, to)) return true;
    if (!search(chosen, &speed_change, from, to, least_blend, arena)) return false;
    blend = chosen->steps ? stepping_blend
                          : mari_min(least_blend + blend_for_speed * speed_change, most_blend);
    return search(chosen, &speed_change, from, to, blend, arena);
}
