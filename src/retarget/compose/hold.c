/* A hand on a prop. It becomes a pin and a grip among the clip's edits, so the fit keeps the arm
 * out of the body. What is left to do here depends on the avatar: to choose how the hand turns
 * about the handle, and to bring the prop within its reach. */
#include "body/t_pose.h"
#include "math/elementary.h"
#include "retarget/compose/passes.h"
#include "retarget/compose/prop.h"
#include "retarget/edit/posing.h"

/* A hand holds a prop with its arm stretched to at most this share of its length. The prop starts
 * to come nearer at the second, so that the elbow never snaps straight. */
static const float farthest_share = 0.95f, easy_share = 0.85f;

/* The humanoid bone that carries a joint, or MARI_NONE. */
static int carrier_of(const mari_skeleton *skeleton, const mari_humanoid *map, int joint)
{
    for (; joint != MARI_NONE; joint = skeleton->parents[joint]) {
        int bone = mari_humanoid_bone_of(map, joint);
        if (bone != MARI_NONE) return bone;
    }
    return MARI_NONE;
}

static bool check_hold(const mari_avatar *avatar, const mari_hold *hold, float seconds,
                       float frame_rate, mari_error *error)
{
    if (!hold->prop || (hold->hand != MARI_BONE_LEFT_HAND && hold->hand != MARI_BONE_RIGHT_HAND) ||
        !mari_vec3_is_finite(hold->position) ||
        (hold->timed && !(hold->start <= hold->end && hold->ease >= 0.0f))) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "it needs a prop, leftHand or rightHand, and a start before its end");
    }
    mari_figure figure = mari_avatar_figure(avatar);
    int carrier =
        carrier_of(avatar->skeleton, &figure.map, mari_skeleton_find(avatar->skeleton, hold->prop));
    if (carrier == MARI_NONE) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "there is no prop called '%s'; attach one with the option 'prop'",
                         hold->prop);
    }
    if (carrier != (int)hold->hand &&
        mari_limb_of((mari_bone)carrier) == mari_limb_of(hold->hand)) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "'%s' is attached to the same arm as that hand; name the other hand",
                         hold->prop);
    }
    return !hold->timed || (mari_time_check(hold->start, seconds, frame_rate, error) &&
                            mari_time_check(hold->end, seconds, frame_rate, error));
}

bool mari_holds_check(const mari_avatar *avatar, const mari_retarget_options *options,
                      float seconds, mari_error *error)
{
    for (int i = 0; i < options->hold_count; i++) {
        if (check_hold(avatar, &options->holds[i], seconds, options->frame_rate, error)) continue;
        mari_error_prefix(error, "hold %d", i + 1);
        return false;
    }
    return true;
}

/* In a loop, the eases wrap round the seam. */
static float weight_at(const mari_hold *hold, const mari_performance *performance, int frame)
{
    if (!hold->timed) return 1.0f;
    float seconds = (float)(performance->frame_count - 1) / performance->frame_rate, weight = 0.0f;
    for (int cycle = -performance->loops; cycle <= performance->loops; cycle++) {
        float time = (float)frame / performance->frame_rate + (float)cycle * seconds;
        float outside = mari_max(hold->start - time, time - hold->end);
        if (outside <= 0.0f) return 1.0f;
        if (outside < hold->ease)
            weight = mari_max(weight, mari_smoothstep(hold->ease, 0.0f, outside));
    }
    return weight;
}

/* Where the hand holds the prop, from the carrier's joint in the T-pose. */
static mari_transform find_handle(mari_pass_state *state, int joint, mari_bone carrier,
                                  mari_vec3 at)
{
    const mari_skeleton *skeleton = state->avatar->skeleton;
    mari_transform *local = MARI_NEW(&state->arena, mari_transform, skeleton->joint_count);
    mari_mat34 *model = MARI_NEW(&state->arena, mari_mat34, skeleton->joint_count);
    if (!local || !model) return mari_transform_identity();
    mari_avatar_t_pose(local, model, state->avatar);
    mari_skeleton_to_model(model, skeleton, local);
    return (mari_transform){
        mari_vec3_sub(mari_mat34_point(model[joint], at),
                      mari_mat34_translation(model[state->target.figure.map.joints[carrier]])),
        mari_transform_from_mat34(model[joint]).rotation,
        {1.0f, 1.0f, 1.0f}};
}

/* The hand turns about the handle so that, on the whole, it points away from its elbow. */
static float choose_roll(const mari_performance *performance, const mari_hold *hold,
                         const mari_edit *pin, mari_transform handle)
{
    mari_limb_bones arm = mari_arm_bones(mari_bone_side(hold->hand));
    mari_vec3 sum = MARI_VEC3_ZERO;
    for (int frame = 0; frame < performance->frame_count; frame++) {
        mari_figure_pose pose = performance->poses[frame];
        mari_transform in_world = mari_transform_mul(mari_edit_anchor_in(pin, &pose), handle);
        mari_pose_reach(&pose, &performance->figure, (mari_limb)mari_limb_of(hold->hand),
                        in_world.translation);
        mari_vec3 forearm = mari_quat_rotate(mari_quat_inverse(in_world.rotation),
                                             mari_pose_segment(&pose, arm.lower, arm.end));
        sum = mari_vec3_add_scaled(sum, forearm, weight_at(hold, performance, frame));
    }
    return mari_atan2f(sum.x, sum.z);
}

/* Moves the hand that carries the prop towards the other shoulder, and keeps its turn. */
static void bring_near(mari_figure_pose *pose, const mari_figure *figure, const mari_edit *pin,
                       float weight)
{
    mari_bone carrier = pin->anchor_bone;
    mari_limb_bones arm = mari_arm_bones(mari_bone_side(pin->bone));
    float length = mari_figure_limb_length(figure, arm);
    mari_vec3 way = mari_vec3_sub(mari_transform_point(mari_edit_anchor_in(pin, pose), pin->vector),
                                  pose->at[arm.upper]);
    float distance = mari_vec3_length(way), over = distance - easy_share * length,
          slack = (farthest_share - easy_share) * length;
    if (over <= 0.0f || weight == 0.0f) return;
    float excess = over - slack * (1.0f - mari_expf(-over / slack));
    mari_quat turn = pose->turn[carrier];
    mari_pose_reach(pose, figure, (mari_limb)mari_limb_of(carrier),
                    mari_vec3_add_scaled(pose->at[carrier], way, -weight * excess / distance));
    mari_figure_turn_to(pose, figure, carrier, turn);
    mari_figure_place(pose, figure);
}

static mari_edit edit_for(const mari_hold *hold, mari_edit_kind kind)
{
    mari_edit edit = mari_edit_defaults(kind, hold->hand);
    edit.timed = hold->timed;
    edit.start = hold->start;
    edit.end = hold->end;
    edit.ease_in = edit.ease_out = hold->ease;
    edit.shape = MARI_HAND_GRIP;
    return edit;
}

static mari_edit pin_to_prop(mari_pass_state *state, const mari_hold *hold, int joint,
                             mari_bone carrier)
{
    mari_performance *target = &state->target;
    mari_edit pin = edit_for(hold, MARI_EDIT_PIN);
    pin.anchor = MARI_ANCHOR_BONE;
    pin.anchor_bone = carrier;
    pin.in_metres = pin.has_position = pin.has_turn = true;
    mari_transform handle = find_handle(state, joint, carrier, hold->position);
    handle.rotation = mari_quat_mul(
        handle.rotation,
        mari_quat_from_axis_angle(MARI_AXIS_Y, choose_roll(target, hold, &pin, handle)));
    mari_transform wrist = mari_transform_mul(
        handle, mari_transform_inverse(mari_prop_socket(&target->figure, hold->hand)));
    pin.vector = wrist.translation;
    pin.turn = mari_quat_to_rotation_vector(wrist.rotation);
    for (int frame = 0; carrier == mari_bone_mirror(hold->hand) && frame < target->frame_count;
         frame++)
        bring_near(&target->poses[frame], &target->figure, &pin, weight_at(hold, target, frame));
    return pin;
}

static bool has_fingers(const mari_figure *figure, mari_bone hand)
{
    return mari_figure_has(figure, mari_finger_bone(mari_bone_side(hand), MARI_INDEX_FINGER, 0)) ||
           mari_figure_has(figure, mari_finger_bone(mari_bone_side(hand), MARI_MIDDLE_FINGER, 0));
}

bool mari_pass_hold_props(mari_pass_state *state, mari_error *error)
{
    const mari_retarget_options *given = state->options;
    mari_retarget_options *options = mari_pass_extend_options(state, 2 * given->hold_count);
    if (!options) return mari_arena_fail(&state->garment_arena, error);
    mari_edit *edits = (mari_edit *)options->edits;
    const mari_skeleton *skeleton = state->avatar->skeleton;
    const mari_figure *figure = &state->target.figure;
    for (const mari_hold *hold = given->holds; hold < given->holds + given->hold_count; hold++) {
        int joint = mari_skeleton_find(skeleton, hold->prop);
        mari_bone carrier = (mari_bone)carrier_of(skeleton, &figure->map, joint);
        if (has_fingers(figure, hold->hand))
            edits[options->edit_count++] = edit_for(hold, MARI_EDIT_HAND);
        if (carrier != hold->hand)
            edits[options->edit_count++] = pin_to_prop(state, hold, joint, carrier);
    }
    return mari_arena_check(&state->arena, error);
}
