#include "retarget/edit/posing.h"

#include "asset/gaze_angles.h"
#include "math/elementary.h"

#define DEGREES MARI_RADIANS_PER_DEGREE

/* A knee or elbow bends within these angles, or within the pose's own where those are wider. */
static const float straightest = 4.0f * DEGREES, most_folded = 150.0f * DEGREES;

/* A limb bends in the plane that it is bent in already. Its hinge counts as much as a bend of this
 * sine, and so decides for a limb that is nearly straight. */
static const float hinge_say = 0.2f;

/* A limb that is bent by less than this sine has its knee or elbow too near the line of its ends
 * for a direction, so the hinge's direction is added up to this much. */
static const float least_bulge = 0.05f;

/* How far a head turns from the chest, and the neck's share in that. */
static const float most_yaw = 75.0f * DEGREES, most_pitch = 50.0f * DEGREES, neck_share = 0.4f;

/* From this yaw to straight behind, the head gives up, so that it never snaps from side to side. */
static const float giving_up_yaw = 130.0f * DEGREES;

float mari_edit_unit(const mari_edit *edit, const mari_figure *figure)
{
    if (mari_edit_has_anchor(edit)) return edit->in_metres ? 1.0f : figure->leg_length;
    return mari_limb_is_arm(mari_limb_of(edit->bone))
               ? mari_figure_limb_length(figure, mari_arm_bones(mari_bone_side(edit->bone)))
               : figure->leg_length;
}

mari_transform mari_edit_anchor_in(const mari_edit *edit, const mari_figure_pose *pose)
{
    mari_transform anchor = mari_transform_identity();
    if (edit->anchor == MARI_ANCHOR_TRAVEL) {
        anchor.translation = mari_vec3_reject(mari_pelvis(pose->at), MARI_AXIS_Y);
    } else if (edit->anchor == MARI_ANCHOR_BONE) {
        anchor.translation = pose->at[edit->anchor_bone];
        anchor.rotation = pose->turn[edit->anchor_bone];
    }
    return anchor;
}

mari_vec3 mari_edit_point(const mari_edit_value *value, const mari_figure_pose *pose,
                          const mari_figure *figure)
{
    return mari_transform_point(
        mari_edit_anchor_in(value->edit, pose),
        mari_vec3_scale(value->vector, mari_edit_unit(value->edit, figure)));
}

void mari_edit_set_point(mari_edit *edit, const mari_figure_pose *pose, const mari_figure *figure,
                         mari_vec3 point)
{
    point = mari_transform_point(mari_transform_inverse(mari_edit_anchor_in(edit, pose)), point);
    edit->vector = mari_vec3_scale(point, 1.0f / mari_edit_unit(edit, figure));
    edit->has_position = true;
}

void mari_edit_pin_here(mari_edit *pin, const mari_figure_pose *pose, const mari_figure *figure)
{
    mari_edit_set_point(pin, pose, figure, pose->at[pin->bone]);
    if (pin->has_turn) return;
    pin->turn = mari_quat_to_rotation_vector(mari_quat_mul(
        mari_quat_inverse(mari_edit_anchor_in(pin, pose).rotation), pose->turn[pin->bone]));
    pin->has_turn = true;
}

/* ---- Turns ---- */

static void set_turn(mari_figure_pose *pose, const mari_figure *figure, mari_bone bone,
                     mari_quat turn)
{
    mari_figure_turn_to(pose, figure, bone, turn);
    mari_figure_place(pose, figure);
}

mari_quat mari_eased_turn(mari_quat turn, float weight)
{
    return mari_quat_from_rotation_vector(
        mari_vec3_scale(mari_quat_to_rotation_vector(turn), weight));
}

/* The hips turn about the point between the hip joints, wherever a rig has their own joint. */
static void turn_bone(mari_figure_pose *pose, const mari_figure *figure, mari_bone bone,
                      mari_quat by)
{
    mari_vec3 pelvis = mari_pelvis(pose->at);
    set_turn(pose, figure, bone, mari_quat_mul(pose->turn[bone], by));
    if (bone != MARI_BONE_HIPS) return;
    pose->at[bone] = mari_vec3_add(pose->at[bone], mari_vec3_sub(pelvis, mari_pelvis(pose->at)));
    mari_figure_place(pose, figure);
}

/* ---- Limbs ---- */

static mari_vec3 direction(const mari_figure_pose *pose, mari_bone from, mari_bone to)
{
    return mari_vec3_normalize(mari_pose_segment(pose, from, to), MARI_AXIS_Y);
}

/* The axis about which a positive turn folds the knee or elbow. */
static mari_vec3 folding_axis(const mari_figure_pose *pose, mari_limb limb)
{
    static const mari_vec3 hinges[MARI_LIMB_COUNT] = {{0, -1, 0}, {0, 1, 0}, {1, 0, 0}, {1, 0, 0}};
    mari_limb_bones bones = mari_limb_bones_of(limb);
    mari_vec3 upper = direction(pose, bones.upper, bones.lower),
              hinge = mari_quat_rotate(pose->turn[bones.upper], hinges[limb]);
    mari_vec3 bend = mari_vec3_cross(upper, direction(pose, bones.lower, bones.end));
    return mari_vec3_normalize(
        mari_vec3_add_scaled(bend, mari_vec3_reject(hinge, upper), hinge_say), hinge);
}

static float span_at(const mari_figure *figure, mari_limb_bones limb, float bend)
{
    float a = mari_vec3_distance(figure->t_at[limb.upper], figure->t_at[limb.lower]),
          b = mari_vec3_distance(figure->t_at[limb.lower], figure->t_at[limb.end]);
    return sqrtf(a * a + b * b + 2.0f * a * b * mari_cosf(bend));
}

static float farthest(const mari_figure_pose *pose, const mari_figure *figure, mari_limb_bones limb)
{
    return mari_max(span_at(figure, limb, straightest),
                    mari_vec3_distance(pose->at[limb.upper], pose->at[limb.end]));
}

/* The turn of the lower bone that puts the limb's ends `span` apart. With u and l for the two
 * bones, u . l must become `wanted`; turned by t, it is along * cos t + across * sin t, as the axis
 * is at right angles to u. */
static mari_quat fold_to(const mari_figure_pose *pose, mari_limb limb, float span)
{
    mari_limb_bones bones = mari_limb_bones_of(limb);
    mari_vec3 axis = folding_axis(pose, limb),
              u = mari_pose_segment(pose, bones.upper, bones.lower),
              l = mari_pose_segment(pose, bones.lower, bones.end);
    float wanted = 0.5f * (span * span - mari_vec3_dot(u, u) - mari_vec3_dot(l, l));
    float along = mari_vec3_dot(u, l), across = mari_vec3_dot(u, mari_vec3_cross(axis, l));
    float bend = mari_acosf(mari_clamp(wanted / mari_hypotf(along, across), -1.0f, 1.0f));
    float now = mari_atan2f(-across, along);
    /* A joint that is bent backwards stays so, unless it must fold further than it is. */
    return mari_quat_from_axis_angle(axis, (bend <= -now ? -bend : bend) - now);
}

void mari_pose_reach(mari_figure_pose *pose, const mari_figure *figure, mari_limb limb,
                     mari_vec3 goal)
{
    mari_limb_bones bones = mari_limb_bones_of(limb);
    mari_quat end_turn = pose->turn[bones.end];
    mari_vec3 way = mari_vec3_sub(goal, pose->at[bones.upper]);
    float nearest = mari_min(span_at(figure, bones, most_folded),
                             mari_vec3_distance(pose->at[bones.upper], pose->at[bones.end]));
    float span = mari_clamp(mari_vec3_length(way), nearest, farthest(pose, figure, bones));
    mari_vec3 before = direction(pose, bones.upper, bones.end);
    mari_figure_turn(pose, figure, bones.lower, fold_to(pose, limb, span));
    mari_figure_place(pose, figure);
    /* Two swings, the first in the limb's own plane, keep the knee or elbow on its side. */
    mari_quat swing =
        mari_quat_mul(mari_quat_between(before, mari_vec3_normalize(way, before)),
                      mari_quat_between(direction(pose, bones.upper, bones.end), before));
    mari_figure_turn(pose, figure, bones.upper, swing);
    set_turn(pose, figure, bones.end,
             mari_limb_is_arm((int)limb) ? pose->turn[bones.end] : end_turn);
}

/* A hand eases along an arc about its shoulder, as an arm swings, and a foot along a line. */
static void ease_to(mari_figure_pose *pose, const mari_figure *figure, mari_limb limb,
                    mari_vec3 goal, float weight)
{
    mari_limb_bones bones = mari_limb_bones_of(limb);
    mari_vec3 root = pose->at[bones.upper], end = pose->at[bones.end];
    if (!mari_limb_is_arm((int)limb)) {
        mari_pose_reach(pose, figure, limb, mari_vec3_lerp(end, goal, weight));
        return;
    }
    mari_vec3 from = direction(pose, bones.upper, bones.end), way = mari_vec3_sub(goal, root);
    mari_quat swing =
        mari_eased_turn(mari_quat_between(from, mari_vec3_normalize(way, from)), weight);
    float span = mari_lerp(mari_vec3_distance(root, end),
                           mari_min(mari_vec3_length(way), farthest(pose, figure, bones)), weight);
    mari_pose_reach(pose, figure, limb,
                    mari_vec3_add_scaled(root, mari_quat_rotate(swing, from), span));
}

/* Turns a limb about the line of its ends, so that its knee or elbow goes towards `shift`. */
static void swivel(mari_figure_pose *pose, const mari_figure *figure, mari_limb limb,
                   mari_vec3 shift, float weight)
{
    mari_limb_bones bones = mari_limb_bones_of(limb);
    mari_vec3 line = direction(pose, bones.upper, bones.end),
              upper = mari_pose_segment(pose, bones.upper, bones.lower);
    mari_vec3 bulge = mari_vec3_reject(upper, line);
    float lack = mari_max(least_bulge * mari_vec3_length(upper) - mari_vec3_length(bulge), 0.0f);
    bulge = mari_vec3_add_scaled(bulge, mari_vec3_cross(line, folding_axis(pose, limb)), lack);
    mari_vec3 wanted = mari_vec3_add(bulge, mari_vec3_reject(shift, line));
    float angle = mari_atan2f(mari_vec3_dot(mari_vec3_cross(bulge, wanted), line),
                              mari_vec3_dot(bulge, wanted));
    mari_quat end_turn = pose->turn[bones.end];
    mari_figure_turn(pose, figure, bones.upper, mari_quat_from_axis_angle(line, weight * angle));
    set_turn(pose, figure, bones.end, end_turn);
}

void mari_pose_hold_ends(mari_figure_pose *pose, const mari_figure *figure,
                         const mari_figure_pose *before, const float holds[MARI_LIMB_COUNT])
{
    enum { rounds = 8 }; /* of giving way to each limb in turn */
    mari_vec3 goals[MARI_LIMB_COUNT], given = MARI_VEC3_ZERO;
    for (mari_limb limb = 0; limb < MARI_LIMB_COUNT; limb++) {
        mari_bone end = mari_limb_bones_of(limb).end;
        goals[limb] = mari_vec3_lerp(pose->at[end], before->at[end], holds[limb]);
    }
    for (int i = 0; i < rounds * MARI_LIMB_COUNT; i++) {
        mari_limb limb = (mari_limb)(i % MARI_LIMB_COUNT);
        mari_limb_bones bones = mari_limb_bones_of(limb);
        mari_vec3 way = mari_vec3_sub(goals[limb], mari_vec3_add(pose->at[bones.upper], given));
        mari_vec3 excess = mari_vec3_sub(way, mari_vec3_limit(way, farthest(pose, figure, bones)));
        given = mari_vec3_add_scaled(given, excess, holds[limb] * holds[limb]);
    }
    pose->at[MARI_BONE_HIPS] = mari_vec3_add(pose->at[MARI_BONE_HIPS], given);
    mari_figure_place(pose, figure);
    for (mari_limb limb = 0; limb < MARI_LIMB_COUNT; limb++) {
        if (holds[limb] == 0.0f) continue;
        mari_bone end = mari_limb_bones_of(limb).end;
        mari_pose_reach(pose, figure, limb,
                        mari_vec3_add_scaled(goals[limb], given, 1.0f - holds[limb]));
        set_turn(pose, figure, end,
                 mari_quat_slerp(pose->turn[end], before->turn[end], holds[limb]));
    }
}

static void move(mari_figure_pose *pose, const mari_figure *figure, const mari_edit_value *value)
{
    mari_bone bone = value->edit->bone;
    mari_vec3 shift = mari_vec3_scale(value->vector, mari_edit_unit(value->edit, figure));
    if (bone == MARI_BONE_HIPS) {
        pose->at[bone] = mari_vec3_add_scaled(pose->at[bone], shift, value->weight);
        mari_figure_place(pose, figure);
        return;
    }
    mari_limb limb = (mari_limb)mari_limb_of(bone);
    if (bone == mari_limb_bones_of(limb).end) {
        ease_to(pose, figure, limb, mari_vec3_add(pose->at[bone], shift), value->weight);
    } else {
        swivel(pose, figure, limb, shift, value->weight);
    }
}

static void pin(mari_figure_pose *pose, const mari_figure *figure, const mari_edit_value *value)
{
    mari_bone end = value->edit->bone;
    ease_to(pose, figure, (mari_limb)mari_limb_of(end), mari_edit_point(value, pose, figure),
            value->weight);
    if (!value->edit->has_turn) return;
    mari_quat turn = mari_quat_mul(mari_edit_anchor_in(value->edit, pose).rotation, value->turn);
    set_turn(pose, figure, end, mari_quat_slerp(pose->turn[end], turn, value->weight));
}

/* ---- Looks ---- */

static mari_gaze_angles angles_of(mari_quat axes, mari_vec3 way)
{
    return mari_gaze_towards(mari_quat_rotate(mari_quat_inverse(axes), way));
}

mari_vec3 mari_pose_eyes(const mari_figure_pose *pose, const mari_figure *figure)
{
    return mari_figure_has(figure, MARI_BONE_LEFT_EYE) &&
                   mari_figure_has(figure, MARI_BONE_RIGHT_EYE)
               ? mari_vec3_lerp(pose->at[MARI_BONE_LEFT_EYE], pose->at[MARI_BONE_RIGHT_EYE], 0.5f)
               : pose->at[MARI_BONE_HEAD];
}

mari_gaze_angles mari_pose_sees(const mari_figure_pose *pose, const mari_figure *figure,
                                mari_vec3 point)
{
    return angles_of(pose->turn[MARI_BONE_HEAD],
                     mari_vec3_sub(point, mari_pose_eyes(pose, figure)));
}

/* Turns the head, and by its share the neck, in model space. */
static void turn_head(mari_figure_pose *pose, const mari_figure *figure, mari_quat by)
{
    mari_quat head = mari_quat_mul(by, pose->turn[MARI_BONE_HEAD]);
    if (mari_figure_has(figure, MARI_BONE_NECK))
        mari_figure_turn(pose, figure, MARI_BONE_NECK, mari_eased_turn(by, neck_share));
    set_turn(pose, figure, MARI_BONE_HEAD, head);
}

/* The head keeps its own roll. Its turn moves the eyes, so the aim is taken several times. */
static void look(mari_figure_pose *pose, const mari_figure *figure, const mari_edit_value *value)
{
    enum { aims = 3 };
    mari_bone lowest = mari_figure_has(figure, MARI_BONE_NECK) ? MARI_BONE_NECK : MARI_BONE_HEAD;
    mari_quat chest = pose->turn[figure->parents[lowest]], by = mari_quat_identity();
    mari_gaze_angles now =
        angles_of(chest, mari_quat_rotate(pose->turn[MARI_BONE_HEAD], MARI_AXIS_Z));
    mari_quat unturn = mari_quat_inverse(mari_quat_mul(chest, mari_gaze_rotation(now)));
    mari_vec3 point = mari_edit_point(value, pose, figure);
    float yaw = angles_of(chest, mari_vec3_sub(point, pose->at[MARI_BONE_HEAD])).yaw;
    for (int aim = 0; aim < aims; aim++) {
        mari_figure_pose trial = *pose;
        turn_head(&trial, figure, by);
        mari_gaze_angles goal =
            angles_of(chest, mari_vec3_sub(point, mari_pose_eyes(&trial, figure)));
        if (fabsf(yaw) > giving_up_yaw) goal.yaw = yaw;
        goal.yaw = mari_clamp(goal.yaw, -most_yaw, most_yaw);
        goal.pitch = mari_clamp(goal.pitch, -most_pitch, most_pitch);
        by = mari_quat_mul(mari_quat_mul(chest, mari_gaze_rotation(goal)), unturn);
    }
    turn_head(
        pose, figure,
        mari_eased_turn(by, value->weight * mari_smoothstep(MARI_PI, giving_up_yaw, fabsf(yaw))));
}

void mari_pose_edit(mari_figure_pose *pose, const mari_figure *figure, const mari_edit_value *value)
{
    const mari_edit *edit = value->edit;
    switch (edit->kind) {
    case MARI_EDIT_TURN:
        turn_bone(pose, figure, edit->bone, mari_eased_turn(value->turn, value->weight));
        break;
    case MARI_EDIT_MOVE: move(pose, figure, value); break;
    case MARI_EDIT_PIN: pin(pose, figure, value); break;
    case MARI_EDIT_LOOK:
        if (edit->bone == MARI_BONE_HEAD) look(pose, figure, value);
        break;
    case MARI_EDIT_HAND:
        mari_pose_shape_hand(pose, figure, mari_bone_side(edit->bone), edit->shape,
                             value->weight * mari_clamp(value->vector.x, 0.0f, 1.0f));
        break;
    default: break;
    }
}
