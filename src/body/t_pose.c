/* Each bone first moves with the bone that carries it, is then swung onto its direction in the
 * T-pose, and last is rolled by what else is known: a hinge's axis, the knuckles, the sole. */
#include "body/t_pose.h"

#include "math/elementary.h"

#define DEGREES MARI_RADIANS_PER_DEGREE

/* A rest pose is designed if its legs, its spine, and the lines between its hips and between its
 * shoulders are within these angles of the axes. The first allows for a wide stance. */
static const float max_leg_lean = 50.0f * DEGREES, max_spine_lean = 15.0f * DEGREES,
                   max_sideways_tilt = 5.0f * DEGREES;

/* Leg lengths. A shorter segment has no direction, and a foot shorter than the second no heading.
 */
static const float min_segment = 1e-3f, min_foot_length = 0.05f;

/* A trunk bone's own axis is trusted within this angle of where the joints point. The head's limit
 * is wider, since it has no joint above it. */
static const float trunk_axis_limit = 25.0f * DEGREES, head_axis_limit = 40.0f * DEGREES;

/* Sines of a limb's greatest bend in the clip. Its hinge's axis is unknown below the first, and is
 * trusted fully from the second, or from the third where a designed rest pose is evidence too. */
static const float min_hinge_bend = 0.1f, sure_hinge_bend = 0.2f, sure_designed_hinge_bend = 0.35f;

/* The frames agree on a hinge's axis if their weighted mean axis is at least this long. */
static const float min_hinge_agreement = 0.7f;

/* A mean twist from the parent past this comes from the rig's axes, and not from the motion. */
static const float max_natural_twist = 75.0f * DEGREES;

/* Two bones lie along the same local axis to within this. */
static const float same_axis_limit = 10.0f * DEGREES;

/* A clip may hold the shoulders back by this much on average. */
static const float usual_collar_sweep = 10.0f * DEGREES;

/* An arm within the first angle of level rests in a T-pose, and past the second in an A-pose. */
static const float t_pose_slope = 8.0f * DEGREES, a_pose_slope = 16.0f * DEGREES;

/* A foot may lie flat within the first of each pair, and does not past the second: the lean of the
 * shin, and leg lengths above the foot's lowest place. A frame needs this weight to show the sole.
 */
static const float flat_shin_lean = 20.0f * DEGREES, max_shin_lean = 40.0f * DEGREES;
static const float flat_foot_height = 0.01f, max_foot_height = 0.03f, min_flatness = 0.01f;

/* A leg that rests within the first angle of upright has a level sole. Up to the second, its sole
 * is taken as level unless the clip shows otherwise. */
static const float level_sole_splay = 6.0f * DEGREES, max_level_sole_splay = 12.0f * DEGREES;

typedef struct calibration {
    mari_figure *figure;
    const mari_skeleton *skeleton;
    const mari_mat34 *model;
    const mari_figure_pose *joints;
    int frame_count;
    bool is_avatar;
    bool designed; /* the rest pose was made as one, and is not a frame or all zeros */
    mari_quat stance;
    mari_vec3 collar;
} calibration;

static mari_vec3 unit(mari_vec3 v)
{
    return mari_vec3_normalize(v, MARI_AXIS_Y);
}

static mari_vec3 outwards(int side)
{
    return (mari_vec3){mari_side_sign(side), 0.0f, 0.0f};
}

static mari_vec3 across(const mari_figure_pose *pose, mari_bone left_bone)
{
    return mari_pose_segment(pose, mari_bone_mirror(left_bone), left_bone);
}

/* The axis of `frame`, either way along it, that is nearest to `direction`. */
static mari_vec3 nearest_axis(mari_quat frame, mari_vec3 direction)
{
    mari_vec3 v = mari_quat_rotate(mari_quat_inverse(frame), direction), axis = MARI_VEC3_ZERO;
    if (fabsf(v.x) > fabsf(v.y) && fabsf(v.x) > fabsf(v.z)) {
        axis.x = copysignf(1.0f, v.x);
    } else if (fabsf(v.z) > fabsf(v.y)) {
        axis.z = copysignf(1.0f, v.z);
    } else {
        axis.y = copysignf(1.0f, v.y);
    }
    return mari_quat_rotate(frame, axis);
}

/* The turn that takes `up` exactly to +Y, and `left` as near as it can to +X. */
static mari_quat stand_up(mari_vec3 up, mari_vec3 left)
{
    mari_vec3 y = unit(up);
    mari_vec3 x = mari_vec3_normalize(mari_vec3_reject(left, y), mari_vec3_perpendicular(y));
    return mari_quat_inverse(mari_quat_from_axes(x, y, mari_vec3_cross(x, y)));
}

bool mari_figure_find_stance(mari_quat *turn, const mari_figure *figure)
{
    const mari_figure_pose *rest = &figure->rest;
    mari_vec3 spine = mari_vec3_sub(rest->at[MARI_BONE_HEAD], mari_pelvis(rest->at));
    mari_vec3 hips = across(rest, MARI_BONE_LEFT_UPPER_LEG);
    mari_vec3 up = nearest_axis(mari_quat_identity(), spine);
    mari_vec3 left = nearest_axis(mari_quat_identity(), mari_vec3_reject(hips, up));
    *turn = stand_up(up, left);
    for (int side = 0; side < 2; side++) {
        mari_vec3 leg = mari_pose_segment(rest, mari_bone_on_side(MARI_BONE_LEFT_FOOT, side),
                                          mari_bone_on_side(MARI_BONE_LEFT_UPPER_LEG, side));
        if (mari_vec3_angle(leg, up) > max_leg_lean) return false;
    }
    return mari_vec3_angle(spine, up) < max_spine_lean &&
           mari_vec3_angle(hips, left) < max_sideways_tilt &&
           mari_vec3_angle(across(rest, MARI_BONE_LEFT_UPPER_ARM), left) < max_sideways_tilt;
}

/* A direction that moves with a bone, seen in one frame, as it lies in the rest pose. */
static mari_vec3 at_rest(const calibration *c, mari_bone bone, int frame, mari_vec3 direction)
{
    mari_vec3 local = mari_quat_rotate(mari_quat_inverse(c->joints[frame].turn[bone]), direction);
    return mari_quat_rotate(c->figure->rest.turn[bone], local);
}

/* From a bone to the farthest joint that hangs directly from it, or zero. */
static mari_vec3 to_tip(const calibration *c, mari_bone bone)
{
    int joint = c->figure->map.joints[bone];
    mari_vec3 farthest = MARI_VEC3_ZERO;
    for (int child = joint + 1; child < c->skeleton->joint_count; child++) {
        if (c->skeleton->parents[child] != joint) continue;
        mari_vec3 way =
            mari_vec3_sub(mari_mat34_translation(c->model[child]), c->figure->rest.at[bone]);
        if (mari_vec3_length(way) > mari_vec3_length(farthest)) farthest = way;
    }
    return farthest;
}

static bool has_length(const calibration *c, mari_vec3 v)
{
    return mari_vec3_length(v) > min_segment * c->figure->leg_length;
}

static mari_vec3 in_t_pose(const calibration *c, mari_bone bone, mari_vec3 rest_direction)
{
    return mari_quat_rotate(c->figure->t_from_rest[bone], rest_direction);
}

static void turn_by(calibration *c, mari_bone bone, mari_quat turn)
{
    c->figure->t_from_rest[bone] =
        mari_quat_normalize(mari_quat_mul(turn, c->figure->t_from_rest[bone]));
}

static void carry(calibration *c, mari_bone bone)
{
    c->figure->t_from_rest[bone] = c->figure->t_from_rest[c->figure->parents[bone]];
}

static void swing(calibration *c, mari_bone bone, mari_vec3 rest_direction, mari_vec3 goal)
{
    if (!has_length(c, rest_direction)) return;
    turn_by(c, bone, mari_quat_between(unit(in_t_pose(c, bone, rest_direction)), goal));
}

/* The angle about `axis` from `from` to `to`. */
static float angle_about(mari_vec3 axis, mari_vec3 from, mari_vec3 to)
{
    from = mari_vec3_reject(from, axis);
    return mari_atan2f(mari_vec3_dot(mari_vec3_cross(from, to), axis), mari_vec3_dot(from, to));
}

static void roll(calibration *c, mari_bone bone, mari_vec3 axis, mari_vec3 rest_direction,
                 mari_vec3 goal, float share)
{
    float angle = angle_about(axis, in_t_pose(c, bone, rest_direction), goal);
    turn_by(c, bone, mari_quat_from_axis_angle(axis, share * angle));
}

/* An avatar's legs and fingers keep this much of their own splay: it is the body's shape. */
static mari_vec3 with_splay(const calibration *c, mari_vec3 goal, mari_vec3 axis,
                            mari_vec3 direction)
{
    static const float most = 8.0f * DEGREES;
    if (!c->is_avatar) return goal;
    float splay = mari_clamp(-angle_about(axis, direction, goal), -most, most);
    return mari_quat_rotate(mari_quat_from_axis_angle(axis, splay), goal);
}

/* Stands up a trunk bone whose rest pose was not designed. Its own axes are used where they lie
 * near the body's. The joints' places mislead, as a spine is curved and a head's tip leans
 * forwards. */
static void stand_trunk_bone(calibration *c, mari_bone bone)
{
    const mari_figure *figure = c->figure;
    mari_bone next = bone == MARI_BONE_HEAD ? bone : mari_bone_after(bone);
    while (next != MARI_BONE_HEAD && !mari_figure_has(figure, next)) next = mari_bone_after(next);
    float high = bone == MARI_BONE_HIPS ? 0.0f : bone == MARI_BONE_SPINE ? 0.5f : 1.0f;
    mari_vec3 left = MARI_VEC3_ZERO, up = MARI_VEC3_ZERO;
    for (int frame = 0; frame < c->frame_count; frame++) {
        const mari_figure_pose *pose = &c->joints[frame];
        mari_vec3 line = mari_vec3_lerp(unit(across(pose, MARI_BONE_LEFT_UPPER_LEG)),
                                        unit(across(pose, MARI_BONE_LEFT_UPPER_ARM)), high);
        mari_vec3 top = pose->at[next];
        mari_vec3 foot = bone == MARI_BONE_HIPS ? mari_pelvis(pose->at) : pose->at[bone];
        if (!has_length(c, mari_vec3_sub(top, foot))) {
            top = pose->at[MARI_BONE_HEAD];
            foot = pose->at[MARI_BONE_SPINE];
        }
        left = mari_vec3_add(left, at_rest(c, bone, frame, line));
        up = mari_vec3_add(up, at_rest(c, bone, frame, mari_vec3_sub(top, foot)));
    }
    float trust = bone == MARI_BONE_HEAD ? head_axis_limit : trunk_axis_limit;
    mari_vec3 own_up = nearest_axis(figure->rest.turn[bone], up);
    mari_vec3 own_left = nearest_axis(figure->rest.turn[bone], left);
    c->figure->t_from_rest[bone] =
        stand_up(mari_vec3_angle(own_up, up) < trust ? own_up : up,
                 mari_vec3_angle(own_left, left) < trust ? own_left : left);
}

/* Swings a limb's upper bone onto `goal`, and rolls it so that the joint below
 * bends about `hinge`. */
static void set_upper_bone(calibration *c, mari_limb_bones limb, mari_vec3 goal, mari_vec3 hinge)
{
    swing(c, limb.upper, mari_pose_segment(&c->figure->rest, limb.upper, limb.lower), goal);
    mari_vec3 sum = MARI_VEC3_ZERO;
    float most_bend = 0.0f, total = 0.0f;
    for (int frame = 0; frame < c->frame_count; frame++) {
        mari_vec3 axis =
            mari_vec3_cross(unit(mari_pose_segment(&c->joints[frame], limb.upper, limb.lower)),
                            unit(mari_pose_segment(&c->joints[frame], limb.lower, limb.end)));
        float bend = mari_vec3_length(axis); /* a nearly straight limb shows no axis */
        sum = mari_vec3_add_scaled(sum, at_rest(c, limb.upper, frame, axis), bend * bend);
        total += bend * bend * bend;
        most_bend = mari_max(most_bend, bend);
    }
    float evidence = mari_smoothstep(
        min_hinge_bend, c->designed ? sure_designed_hinge_bend : sure_hinge_bend, most_bend);
    if (mari_vec3_length(sum) > min_hinge_agreement * total)
        roll(c, limb.upper, goal, sum, hinge, evidence);
}

/* A bone's turn away from the T-pose, in one frame. */
static mari_quat turn_in(const calibration *c, mari_bone bone, int frame)
{
    mari_quat in_t = mari_quat_mul(c->figure->t_from_rest[bone], c->figure->rest.turn[bone]);
    return mari_quat_mul(c->joints[frame].turn[bone], mari_quat_inverse(in_t));
}

/* In a rest pose that was not designed, a bone's axes may lie a quarter or half turn from its
 * parent's. The roll taken is that which leaves the joint least twisted over the whole clip. The
 * bend is taken out of each frame first, or an elbow bent past a right angle would seem twisted. */
static void undo_quarter_turns(calibration *c, mari_bone bone, mari_vec3 axis)
{
    if (c->designed) return;
    mari_bone parent = (mari_bone)c->figure->parents[bone];
    mari_vec3 mark = mari_vec3_perpendicular(axis), sum = MARI_VEC3_ZERO;
    for (int frame = 0; frame < c->frame_count; frame++) {
        mari_quat joint =
            mari_quat_mul(mari_quat_inverse(turn_in(c, parent, frame)), turn_in(c, bone, frame));
        sum = mari_vec3_add(sum, mari_quat_rotate(mari_quat_twist(joint, axis), mark));
    }
    float twist = -angle_about(axis, sum, mark);
    if (fabsf(twist) < max_natural_twist) return;
    turn_by(c, bone,
            mari_quat_from_axis_angle(axis, 0.5f * MARI_PI * roundf(twist / (0.5f * MARI_PI))));
}

/* For a hand with no joint beyond it: that of its own axes which the forearm points along most. */
static mari_vec3 along_forearm(const calibration *c, mari_limb_bones arm)
{
    mari_vec3 sum = MARI_VEC3_ZERO;
    for (int frame = 0; frame < c->frame_count; frame++) {
        mari_vec3 forearm = mari_pose_segment(&c->joints[frame], arm.lower, arm.end);
        sum = mari_vec3_add(sum, at_rest(c, arm.end, frame, forearm));
    }
    return mari_vec3_scale(nearest_axis(c->figure->rest.turn[arm.end], sum), c->figure->leg_length);
}

static void set_hand(calibration *c, int side)
{
    const mari_figure *figure = c->figure;
    const mari_figure_pose *rest = &figure->rest;
    mari_limb_bones bones = mari_arm_bones(side);
    mari_bone hand = bones.end;
    mari_vec3 arm = mari_quat_rotate(c->stance, mari_pose_segment(rest, bones.upper, hand));
    mari_vec3 along = MARI_VEC3_ZERO, first = along, last = along;
    int knuckles = 0;
    for (int finger = MARI_INDEX_FINGER; finger <= MARI_LITTLE_FINGER; finger++) {
        mari_bone knuckle = mari_finger_bone(side, finger, 0);
        if (!mari_figure_has(figure, knuckle)) continue;
        last = mari_pose_segment(rest, hand, knuckle);
        along = mari_vec3_add(along, last);
        if (knuckles++ == 0) first = last;
    }
    carry(c, hand);
    if (!c->is_avatar && mari_figure_lacks_wrist(figure, c->skeleton, side)) return;
    if (knuckles >= 3 && !c->is_avatar) {
        swing(c, hand, along, outwards(side));
        roll(c, hand, outwards(side), mari_vec3_sub(first, last), MARI_AXIS_Z, 1.0f);
    } else if (c->designed) { /* level with the arm as a whole, whatever the elbow's axis */
        float slope = mari_vec3_angle(arm, outwards(side));
        mari_vec3 forearm = mari_quat_rotate(c->stance, mari_pose_segment(rest, bones.lower, hand));
        mari_quat lift =
            mari_quat_nlerp(mari_quat_identity(), mari_quat_between(unit(forearm), outwards(side)),
                            mari_smoothstep(t_pose_slope, a_pose_slope, slope));
        c->figure->t_from_rest[hand] = mari_quat_mul(lift, c->stance);
    } else {
        if (!knuckles) along = to_tip(c, hand);
        swing(c, hand, has_length(c, along) ? along : along_forearm(c, bones), outwards(side));
        undo_quarter_turns(c, hand, outwards(side));
    }
}

static void set_finger(calibration *c, int side, int finger)
{
    bool is_thumb = finger == MARI_THUMB;
    const mari_figure *figure = c->figure;
    mari_vec3 goal = is_thumb ? unit(mari_vec3_add(outwards(side), MARI_AXIS_Z)) : outwards(side);
    mari_vec3 along = MARI_VEC3_ZERO;
    for (int link = 0; link < MARI_FINGER_BONES; link++) {
        mari_bone bone = mari_finger_bone(side, finger, link);
        if (!mari_figure_has(figure, bone)) continue;
        carry(c, bone);
        int next = mari_bone_child(bone);
        if (next != MARI_NONE && mari_figure_has(figure, (mari_bone)next)) {
            along = mari_pose_segment(&figure->rest, bone, (mari_bone)next);
        } else if (c->is_avatar) {
            continue;
        } else if (has_length(c, to_tip(c, bone))) {
            along = to_tip(c, bone);
        } else if (!c->designed && link > 0) { /* along the same local axis as the last bone */
            along = mari_quat_rotate(mari_quat_inverse(figure->rest.turn[mari_bone_before(bone)]),
                                     along);
            along = mari_quat_rotate(figure->rest.turn[bone], along);
        }
        if (link == 0 && !is_thumb)
            goal = with_splay(c, goal, MARI_AXIS_Y, in_t_pose(c, bone, along));
        swing(c, bone, along, goal);
    }
}

/* The direction of a collarbone in the T-pose. Where the rig's is not known it is level, and sweeps
 * back by what the clip shows beyond a person's usual movement. */
static mari_vec3 collar_of(const calibration *c, int side)
{
    mari_vec3 collar = c->collar, sum = MARI_VEC3_ZERO;
    if (mari_vec3_length(collar) == 0.0f) {
        for (int i = 0; i < 2 * c->frame_count; i++) {
            mari_bone shoulder = mari_bone_on_side(MARI_BONE_LEFT_SHOULDER, i % 2);
            if (!mari_figure_has(c->figure, shoulder)) continue;
            mari_bone chest = (mari_bone)c->figure->parents[shoulder];
            mari_vec3 way =
                mari_pose_segment(&c->joints[i / 2], shoulder, mari_bone_after(shoulder));
            way = in_t_pose(c, chest, at_rest(c, chest, i / 2, way));
            sum = mari_vec3_add(sum, i % 2 ? mari_vec3_mirror(way) : way);
        }
        float sweep = mari_max(mari_atan2f(-sum.z, fabsf(sum.x)) - usual_collar_sweep, 0.0f);
        collar = mari_quat_rotate(mari_quat_from_axis_angle(MARI_AXIS_Y, sweep), MARI_AXIS_X);
    }
    return unit(side == MARI_LEFT ? collar : mari_vec3_mirror(collar));
}

/* A frame holds whatever twist the forearm had then. Where both bones of the arm lie along the same
 * one of their axes, the rig has none, or a number of quarter turns. */
static void undo_resting_twist(calibration *c, mari_limb_bones arm, mari_vec3 out)
{
    const mari_figure *figure = c->figure;
    mari_quat upper = mari_quat_mul(figure->t_from_rest[arm.upper], figure->rest.turn[arm.upper]),
              lower = mari_quat_mul(figure->t_from_rest[arm.lower], figure->rest.turn[arm.lower]);
    mari_quat match = mari_quat_mul(upper, mari_quat_inverse(lower));
    if (mari_vec3_angle(mari_quat_rotate(match, out), out) < same_axis_limit)
        turn_by(c, arm.lower, mari_quat_twist(match, out));
}

static void set_arm(calibration *c, int side)
{
    const mari_figure_pose *rest = &c->figure->rest;
    mari_limb_bones arm = mari_arm_bones(side);
    mari_bone shoulder = mari_bone_on_side(MARI_BONE_LEFT_SHOULDER, side);
    mari_vec3 out = outwards(side);
    if (mari_figure_has(c->figure, shoulder)) {
        carry(c, shoulder);
        if (!c->designed) {
            mari_vec3 collar = collar_of(c, side);
            swing(c, shoulder, mari_pose_segment(rest, shoulder, arm.upper), collar);
            undo_quarter_turns(c, shoulder, collar);
        }
    }
    carry(c, arm.upper);
    set_upper_bone(c, arm, out, mari_vec3_cross(out, MARI_AXIS_Z));
    carry(c, arm.lower);
    swing(c, arm.lower, mari_pose_segment(rest, arm.lower, arm.end), out);
    if (!c->designed) undo_resting_twist(c, arm, out);
    undo_quarter_turns(c, arm.lower, out);
    set_hand(c, side);
    for (int finger = 0; finger < MARI_FINGER_COUNT; finger++) set_finger(c, side, finger);
}

/* How likely a foot is to lie flat in a frame: still, under an upright shin, and at its lowest. */
static float flatness(const calibration *c, mari_bone foot, int frame, float lowest)
{
    const mari_figure_pose *pose = &c->joints[frame];
    const mari_figure_pose *next =
        &c->joints[frame + 1 < c->frame_count ? frame + 1 : mari_max_int(frame - 1, 0)];
    float lean =
        mari_vec3_angle(mari_pose_segment(pose, foot, mari_bone_before(foot)), MARI_AXIS_Y);
    float turning = mari_quat_angle_between(pose->turn[foot], next->turn[foot]) / DEGREES;
    return mari_smoothstep(max_shin_lean, flat_shin_lean, lean) *
           mari_smoothstep(max_foot_height, flat_foot_height,
                           (pose->at[foot].y - lowest) / c->figure->leg_length) /
           (1.0f + turning * turning);
}

/* The sole's normal in the rest pose, and the frame that shows it best; MARI_NONE
 * when none does. */
static int find_sole(mari_vec3 *normal, const calibration *c, mari_bone foot)
{
    float lowest = INFINITY, most = min_flatness;
    for (int frame = 0; frame < c->frame_count; frame++) {
        if (flatness(c, foot, frame, INFINITY) > most)
            lowest = mari_min(lowest, c->joints[frame].at[foot].y);
    }
    int best = MARI_NONE;
    *normal = MARI_VEC3_ZERO;
    for (int frame = 0; frame < c->frame_count; frame++) {
        float weight = flatness(c, foot, frame, lowest);
        *normal =
            mari_vec3_add_scaled(*normal, at_rest(c, foot, frame, MARI_AXIS_Y), weight * weight);
        if (weight > most) best = frame;
        most = mari_max(most, weight);
    }
    return best;
}

static void set_foot(calibration *c, mari_limb_bones bones)
{
    mari_figure *figure = c->figure;
    mari_bone foot = bones.end, toes = mari_bone_after(foot);
    mari_vec3 leg =
                  mari_quat_rotate(c->stance, mari_pose_segment(&figure->rest, foot, bones.upper)),
              normal;
    float splay = c->designed ? mari_vec3_angle(leg, MARI_AXIS_Y) : MARI_PI;
    int flat_frame = splay > level_sole_splay ? find_sole(&normal, c, foot) : MARI_NONE;
    carry(c, foot);
    if (flat_frame != MARI_NONE) {
        swing(c, foot, mari_vec3_scale(unit(normal), figure->leg_length), MARI_AXIS_Y);
    } else if (splay < max_level_sole_splay || c->is_avatar) {
        figure->t_from_rest[foot] = c->stance;
    }
    mari_vec3 ahead = mari_figure_has(figure, toes) ? mari_pose_segment(&figure->rest, foot, toes)
                                                    : to_tip(c, foot);
    bool points = mari_vec3_length(mari_vec3_reject(in_t_pose(c, foot, ahead), MARI_AXIS_Y)) >
                  min_foot_length * figure->leg_length;
    if (points && !c->is_avatar) roll(c, foot, MARI_AXIS_Y, ahead, MARI_AXIS_Z, 1.0f);
    if (!mari_figure_has(figure, toes)) return;
    carry(c, toes);
    if (flat_frame == MARI_NONE) return;
    /* Under a flat foot the toes are flat too. */
    mari_quat toes_in_t =
        mari_quat_mul(mari_quat_mul(figure->t_from_rest[foot], figure->rest.turn[foot]),
                      mari_pose_relative(&c->joints[flat_frame], foot, toes));
    figure->t_from_rest[toes] =
        mari_quat_mul(toes_in_t, mari_quat_inverse(figure->rest.turn[toes]));
}

static void set_leg(calibration *c, int side)
{
    const mari_figure_pose *rest = &c->figure->rest;
    mari_limb_bones leg = mari_leg_bones(side);
    mari_vec3 down = {0.0f, -1.0f, 0.0f};
    carry(c, leg.upper);
    mari_vec3 thigh = in_t_pose(c, leg.upper, mari_pose_segment(rest, leg.upper, leg.lower));
    set_upper_bone(c, leg, with_splay(c, down, MARI_AXIS_Z, thigh), MARI_AXIS_X);
    carry(c, leg.lower);
    mari_vec3 shin = mari_pose_segment(rest, leg.lower, leg.end);
    swing(c, leg.lower, shin, with_splay(c, down, MARI_AXIS_Z, in_t_pose(c, leg.lower, shin)));
    set_foot(c, leg);
}

static void calibrate(calibration *c)
{
    mari_figure *figure = c->figure;
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (mari_bone_region_of(bone) != MARI_REGION_TRUNK) continue;
        figure->t_from_rest[bone] = c->stance;
        if (!c->designed && mari_figure_has(figure, bone)) stand_trunk_bone(c, bone);
    }
    figure->t_from_rest[MARI_BONE_JAW] = figure->t_from_rest[MARI_BONE_HEAD];
    for (int side = 0; side < 2; side++) {
        figure->t_from_rest[mari_bone_on_side(MARI_BONE_LEFT_EYE, side)] =
            figure->t_from_rest[MARI_BONE_HEAD];
        set_arm(c, side);
        set_leg(c, side);
    }
    figure->t_at[MARI_BONE_HIPS] = mari_quat_rotate(c->stance, figure->rest.at[MARI_BONE_HIPS]);
    for (int i = 1; i < figure->bone_count; i++) {
        mari_bone bone = figure->bones[i], parent = (mari_bone)figure->parents[bone];
        mari_vec3 offset = in_t_pose(c, parent, mari_pose_segment(&figure->rest, parent, bone));
        figure->t_at[bone] = mari_vec3_add(figure->t_at[parent], offset);
    }
}

void mari_calibrate_source(mari_figure *figure, const mari_skeleton *skeleton,
                           const mari_mat34 *model, const mari_figure_pose *joints, int frame_count,
                           mari_vec3 collar)
{
    calibration c = {figure, skeleton, model, joints, frame_count, .collar = collar};
    c.designed = mari_figure_find_stance(&c.stance, figure);
    calibrate(&c);
}

mari_figure mari_avatar_figure(const mari_avatar *avatar)
{
    const mari_skeleton *skeleton = avatar->skeleton;
    mari_humanoid map = avatar->humanoid;
    int hips = map.joints[MARI_BONE_HIPS];
    if (hips != MARI_NONE && mari_mat34_determinant(skeleton->rest_model[hips]) < 0.0f) {
        for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++)
            map.joints[bone] = avatar->humanoid.joints[mari_bone_mirror(bone)];
    }
    mari_figure figure = mari_figure_make(skeleton, &map, skeleton->rest_model);
    calibration c = {&figure, skeleton, skeleton->rest_model, .is_avatar = true, .designed = true};
    mari_figure_find_stance(&c.stance, &figure);
    calibrate(&c);
    return figure;
}

void mari_avatar_t_pose(mari_transform *local, mari_mat34 *model, const mari_avatar *avatar)
{
    const mari_skeleton *skeleton = avatar->skeleton;
    mari_figure figure = mari_avatar_figure(avatar);
    mari_figure_pose pose = mari_figure_t_pose(&figure);
    for (int joint = 0; joint < skeleton->joint_count; joint++)
        local[joint] = skeleton->rest[joint];
    mari_figure_to_local(local, model, &figure, skeleton, &pose);
}
