/* Rolling the long bones about their own length. That moves no joint, and leaves the hands and feet
 * facing as they were, so it needs no solve. */
#include "retarget/fit/terms.h"

#include "math/elementary.h"
#include "retarget/passes/twist.h"

#define DEGREES MARI_RADIANS_PER_DEGREE

/* A real elbow or knee gives sideways by about this much. */
static const float sideways_play = 8.0f * DEGREES;

/* The plane of a bend cannot be told under the first angle, and is sure past the second. */
static const float unsure_bend = 10.0f * DEGREES, sure_bend = 35.0f * DEGREES;

/* A joint that would need a roll past these angles is bent backwards, and no roll mends that. */
static const float usual_roll = 80.0f * DEGREES, hopeless_roll = 130.0f * DEGREES;

/* A hinge's roll is averaged over this many seconds each way. */
static const float smoothing_seconds = 0.15f;

/* A wrist keeps a twist of up to the first angle. From the second on, it shares the lower arm's
 * whole twist evenly with the elbow, up to the third. An elbow hides the rest better, in its fold.
 */
static const float harmless_twist = 20.0f * DEGREES, pinching_twist = 90.0f * DEGREES,
                   most_wrist_twist = 80.0f * DEGREES;

/* No arm twists past this. A hand that spins on is let go by the time that it has come round. */
static const float most_twist = 200.0f * DEGREES, full_turn = 360.0f * DEGREES;

static mari_vec3 t_direction(const mari_figure *figure, mari_bone bone)
{
    return mari_vec3_normalize(
        mari_vec3_sub(figure->t_at[mari_bone_after(bone)], figure->t_at[bone]), MARI_AXIS_X);
}

static void roll(mari_figure_pose *pose, mari_bone bone, mari_vec3 t_axis, float angle)
{
    if (angle != 0.0f)
        pose->turn[bone] =
            mari_quat_mul(pose->turn[bone], mari_quat_from_axis_angle(t_axis, angle));
}

/* The roll of a limb's upper bone after which its middle joint bends about `hinge` alone. */
static float roll_to_hinge(const mari_figure *figure, const mari_figure_pose *pose,
                           mari_limb_bones limb, mari_vec3 hinge)
{
    mari_vec3 upper = t_direction(figure, limb.upper), folding = mari_vec3_cross(hinge, upper);
    mari_vec3 lower = mari_quat_rotate(mari_pose_relative(pose, limb.upper, limb.lower),
                                       t_direction(figure, limb.lower));
    float forwards = mari_vec3_dot(lower, folding),
          sideways = mari_vec3_dot(lower, mari_vec3_cross(upper, folding));
    if (fabsf(sideways) <= sideways_play) return 0.0f;
    float bend = mari_hypotf(forwards, sideways), whole = mari_atan2f(fabsf(sideways), forwards);
    return copysignf(whole - (0.5f * MARI_PI - mari_acosf(sideways_play / bend)), sideways) *
           mari_smoothstep(unsure_bend, sure_bend, bend) *
           mari_smoothstep(hopeless_roll, usual_roll, whole);
}

static void make_hinge(mari_solver *solver, mari_limb_bones limb, mari_vec3 hinge, float *angles)
{
    mari_performance *performance = solver->performance;
    int count = performance->frame_count;
    int reach = (int)mari_min(smoothing_seconds * performance->frame_rate, (float)count) + 1;
    for (int frame = 0; frame < count; frame++)
        angles[frame] =
            roll_to_hinge(&performance->figure, &performance->poses[frame], limb, hinge);
    for (int frame = 0; frame < count; frame++) {
        float sum = 0.0f;
        for (int step = 1 - reach; step < reach; step++) {
            int at = performance->loops ? mari_solver_wrap(solver, frame + step)
                                        : mari_clamp_int(frame + step, 0, count - 1);
            sum += angles[at] * ((float)reach - fabsf((float)step));
        }
        roll(&performance->poses[frame], limb.upper, t_direction(&performance->figure, limb.upper),
             sum / ((float)reach * (float)reach));
    }
}

static float twist_between(const mari_figure_pose *pose, mari_bone carrier, mari_bone bone,
                           mari_vec3 t_axis)
{
    return mari_quat_twist_angle(mari_pose_relative(pose, carrier, bone), t_axis);
}

/* The same angle, within half a turn of `near`. */
static float angle_near(float angle, float near)
{
    return angle + full_turn * roundf((near - angle) / full_turn);
}

/* The same angle, following on from `last`, but within a full turn of 0. */
static float continued(float angle, float last)
{
    angle = angle_near(angle, last);
    return fabsf(angle) < full_turn ? angle : angle - copysignf(full_turn, angle);
}

static float forearm_roll(float wrist, float whole)
{
    float most = mari_min(fabsf(wrist), most_wrist_twist),
          even = 0.5f * whole * mari_smoothstep(full_turn, most_twist, fabsf(whole));
    return mari_smoothstep(harmless_twist, pinching_twist, fabsf(wrist)) *
           (wrist - mari_clamp(even, -most, most));
}

static void spread_twist(mari_performance *performance, mari_limb_bones arm, float *angles)
{
    mari_vec3 axis = t_direction(&performance->figure, arm.lower);
    int last = performance->frame_count - 1, calmest = 0;
    for (int frame = 0; frame <= last; frame++) {
        const mari_figure_pose *pose = &performance->poses[frame];
        angles[frame] = angle_near(twist_between(pose, arm.upper, arm.lower, axis) +
                                       twist_between(pose, arm.lower, arm.end, axis),
                                   0.0f);
        if (fabsf(angles[frame]) < fabsf(angles[calmest])) calmest = frame;
    }
    /* A twist of about half a turn may be either way round. It is the way by which it came there.
     */
    for (int frame = calmest + 1; frame <= last; frame++)
        angles[frame] = continued(angles[frame], angles[frame - 1]);
    for (int frame = calmest - 1; frame >= 0; frame--)
        angles[frame] = continued(angles[frame], angles[frame + 1]);
    for (int frame = 0; frame <= last; frame++) {
        angles[frame] = forearm_roll(
            twist_between(&performance->poses[frame], arm.lower, arm.end, axis), angles[frame]);
    }
    float drift = performance->loops && last > 0
                      ? angle_near(angles[last] - angles[0], 0.0f) / (float)last
                      : 0.0f;
    for (int frame = 0; frame <= last; frame++)
        roll(&performance->poses[frame], arm.lower, axis, angles[frame] - drift * (float)frame);
}

bool mari_fit_roll_limbs(mari_fit *fit, mari_arena *arena)
{
    mari_solver *solver = &fit->solver;
    float *angles = MARI_NEW(arena, float, solver->performance->frame_count);
    if (!angles) return false;
    for (int side = 0; side < 2; side++) {
        make_hinge(solver, mari_leg_bones(side), MARI_AXIS_X, angles);
        make_hinge(solver, mari_arm_bones(side),
                   side == MARI_LEFT ? mari_vec3_negate(MARI_AXIS_Y) : MARI_AXIS_Y, angles);
        fit->twist_bone_shares[side] = mari_twist_bone_share(fit->avatar, side, true);
        if (fit->twist_bone_shares[side] == 0.0f)
            spread_twist(solver->performance, mari_arm_bones(side), angles);
    }
    return true;
}

static bool begin(void **data, mari_fit *fit, mari_arena *arena)
{
    (void)data, (void)arena;
    for (int side = 0; side < 2; side++)
        fit->twist_bone_shares[side] = mari_twist_bone_share(fit->avatar, side, false);
    return true;
}

static void measure(float *faults, void *data, mari_fit *fit, int slot, int frame)
{
    (void)data, (void)slot;
    const mari_performance *performance = fit->solver.performance;
    for (int side = 0; side < 2; side++) {
        mari_limb_bones arm = mari_arm_bones(side);
        float twist = twist_between(&performance->poses[frame], arm.lower, arm.end,
                                    t_direction(&performance->figure, arm.lower));
        faults[MARI_FAULT_WRIST_TWIST] = mari_max(
            faults[MARI_FAULT_WRIST_TWIST], fabsf(twist) * (1.0f - fit->twist_bone_shares[side]));
    }
}

const mari_fit_term mari_rolls_term = {
    .begin = begin, .measure = measure, .faults = 1 << MARI_FAULT_WRIST_TWIST};
