/* Keeping the corrections from changing the performance: where the hands and feet face, and how
 * suddenly a joint moves. */
#include "retarget/fit/terms.h"

#define DEGREES MARI_RADIANS_PER_DEGREE

/* A hand or foot may be turned freely by this many times the tolerance of its own unknowns: 12
 * degrees for a hand, and 9 for a foot, or more on short legs. Past that it is held back, to within
 * the last angle. The head turns only as far as the floor demands. */
static const float free_hand_turn = 2.0f, free_foot_turn = 3.0f, turn_tolerance = 2.0f * DEGREES;

static const mari_bone watched_ends[] = {MARI_BONE_HEAD, MARI_BONE_LEFT_HAND, MARI_BONE_RIGHT_HAND,
                                         MARI_BONE_LEFT_FOOT, MARI_BONE_RIGHT_FOOT};

static const mari_bone watched_joints[] = {
    MARI_BONE_HIPS,      MARI_BONE_HEAD,       MARI_BONE_LEFT_LOWER_ARM, MARI_BONE_RIGHT_LOWER_ARM,
    MARI_BONE_LEFT_HAND, MARI_BONE_RIGHT_HAND, MARI_BONE_LEFT_LOWER_LEG, MARI_BONE_RIGHT_LOWER_LEG,
    MARI_BONE_LEFT_FOOT, MARI_BONE_RIGHT_FOOT,
};

/* A change of step passes unseen up to this many times the motion's own, within this many frames.
 */
static const float unseen_change = 1.5f;
enum { pop_reach = 2 };

/* In model space, as the shorter of its two forms. */
static mari_quat correction_of(const mari_solver *solver, int frame, mari_bone bone)
{
    return mari_quat_nearest(
        mari_quat_mul(solver->performance->poses[frame].turn[bone],
                      mari_quat_inverse(solver->uncorrected[frame].turn[bone])),
        mari_quat_identity());
}

static void hold_back(mari_solver *solver, int frame, mari_bone bone, float free_turn)
{
    mari_vec3 half_chord = mari_quat_vector(correction_of(solver, frame, bone));
    /* The chord is the angle to within 1% up to 28 degrees. */
    float angle = 2.0f * mari_vec3_length(half_chord),
          excess = angle - free_turn * solver->dofs[solver->bones[bone].first_dof].tolerance;
    if (excess <= 0.0f) return;
    mari_gradient gradient = {0};
    mari_gradient_add_turn(&gradient, solver, frame, bone,
                           mari_vec3_scale(half_chord, 2.0f / angle));
    mari_solver_add(solver, frame, &gradient, NULL, excess, turn_tolerance, 1.0f);
}

static void add(void *data, mari_fit *fit, int slot, int frame)
{
    (void)data, (void)slot;
    for (int side = 0; side < 2; side++) {
        if (fit->moving & MARI_FREE_ARMS)
            hold_back(&fit->solver, frame, mari_arm_bones(side).end, free_hand_turn);
        if (fit->moving & MARI_FREE_BODY)
            hold_back(&fit->solver, frame, mari_leg_bones(side).end, free_foot_turn);
    }
}

/* How much a joint's step changes at a frame; 0 at either end of an open clip. */
static float change_of_step(const mari_performance *performance, const mari_figure_pose *poses,
                            int frame, mari_bone bone)
{
    int last = performance->frame_count - 1;
    if (performance->loops && last > 0) frame = mari_wrap_int(frame, last);
    if (last == 0 || frame < !performance->loops || frame >= last) return 0.0f;
    mari_vec3 before = frame > 0 ? poses[frame - 1].at[bone]
                                 : mari_transform_point(mari_transform_inverse(performance->cycle),
                                                        poses[last - 1].at[bone]);
    return mari_vec3_length(mari_vec3_add_scaled(mari_vec3_add(before, poses[frame + 1].at[bone]),
                                                 poses[frame].at[bone], -2.0f));
}

static void measure(float *faults, void *data, mari_fit *fit, int slot, int frame)
{
    (void)data, (void)slot;
    const mari_solver *solver = &fit->solver;
    const mari_performance *performance = solver->performance;
    faults[MARI_FAULT_TURN] = faults[MARI_FAULT_POP] = 0.0f;
    for (int i = 0; i < MARI_COUNT_OF(watched_ends); i++) {
        float angle = mari_vec3_length(
            mari_quat_to_rotation_vector(correction_of(solver, frame, watched_ends[i])));
        faults[MARI_FAULT_TURN] = mari_max(faults[MARI_FAULT_TURN], angle);
    }
    for (int i = 0; i < MARI_COUNT_OF(watched_joints); i++) {
        float own = 0.0f;
        for (int near = frame - pop_reach; near <= frame + pop_reach; near++)
            own = mari_max(
                own, change_of_step(performance, solver->uncorrected, near, watched_joints[i]));
        faults[MARI_FAULT_POP] =
            mari_max(faults[MARI_FAULT_POP],
                     change_of_step(performance, performance->poses, frame, watched_joints[i]) -
                         unseen_change * own);
    }
}

const mari_fit_term mari_bearing_term = {
    .solves = MARI_SOLVE_BODY | MARI_SOLVE_ARMS,
    .add = add,
    .measure = measure,
    .faults = 1 << MARI_FAULT_TURN | 1 << MARI_FAULT_POP,
};
