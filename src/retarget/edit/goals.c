#include "retarget/edit/goals.h"

#include "retarget/edit/posing.h"
#include "retarget/fit/terms.h"

/* Metres on a person of ordinary size. A goal's pull stops growing past this, where it is weaker
 * than those of the floor and the body. */
static const float tolerance = 0.002f;

/* A hand that holds on to the other arm is held more firmly, since both can give way together. */
static const float shared_tolerance = 0.001f;

static const float turn_tolerance = 2.0f * MARI_RADIANS_PER_DEGREE;

static void add_place(mari_solver *solver, int frame, mari_bone end, const mari_goal *goal)
{
    const mari_vec3 axes[3] = {MARI_AXIS_X, MARI_AXIS_Y, MARI_AXIS_Z};
    const mari_skin_pose *skin = &solver->frames[frame].skin;
    bool is_carried = goal->carrier != MARI_NONE;
    mari_skin_point point = mari_rigid_point(end, solver->performance->figure.t_at[end]),
                    place = mari_rigid_point(is_carried ? (mari_bone)goal->carrier : end, goal->at);
    mari_vec3 miss = mari_vec3_sub(mari_skin_point_at(&point, skin),
                                   is_carried ? mari_skin_point_at(&place, skin) : goal->at);
    bool is_shared = is_carried && mari_limb_is_arm(mari_limb_of((mari_bone)goal->carrier));
    float widened = mari_solver_huber_tolerance(
        solver, (is_shared ? shared_tolerance : tolerance) * solver->size, mari_vec3_length(miss));
    for (int i = 0; i < 3; i++) {
        mari_gradient gradient = {.of = {0.0f}};
        mari_gradient_add_point(&gradient, solver, frame, &point, axes[i]);
        if (is_carried)
            mari_gradient_add_point(&gradient, solver, frame, &place, mari_vec3_negate(axes[i]));
        mari_solver_add(solver, frame, &gradient, NULL, mari_vec3_dot(miss, axes[i]), widened,
                        goal->weight);
    }
}

static void add_turn(mari_solver *solver, int frame, mari_bone end, float weight)
{
    const mari_vec3 axes[2] = {MARI_AXIS_X, MARI_AXIS_Y};
    for (int i = 0; i < 2; i++) {
        mari_solver_aim(solver, frame, end, axes[i],
                        mari_quat_rotate(solver->uncorrected[frame].turn[end], axes[i]),
                        turn_tolerance, weight);
    }
}

static void add(void *data, mari_fit *fit, int slot, int frame)
{
    (void)data, (void)slot;
    for (mari_limb limb = 0; limb < MARI_LIMB_COUNT; limb++) {
        const mari_goal *goal = &fit->goals[frame].of[limb];
        if (!(fit->moving & (mari_limb_is_arm((int)limb) ? MARI_FREE_ARMS : MARI_FREE_BODY)))
            continue;
        mari_bone end = mari_limb_bones_of(limb).end;
        if (goal->weight > 0.0f) add_place(&fit->solver, frame, end, goal);
        if (goal->turn_weight > 0.0f) add_turn(&fit->solver, frame, end, goal->turn_weight);
    }
}

static bool is_wanted(const mari_fit *fit)
{
    return fit->goals != NULL;
}

const mari_fit_term mari_goal_term = {
    .solves = MARI_SOLVE_BODY | MARI_SOLVE_ARMS,
    .is_wanted = is_wanted,
    .add = add,
};
