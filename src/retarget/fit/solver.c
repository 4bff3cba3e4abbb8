#include "retarget/fit/solver.h"

#include <string.h>

#define DEGREES MARI_RADIANS_PER_DEGREE

enum { ALL_AXES = -1, shift_count = 3 };

/* Frames that two windows share, so that the later one can smooth the end of the earlier. */
enum { window_overlap = 40 };

/* The bones that the solver turns. A turn of `tolerance` radians costs as much as missing any other
 * term by its tolerance. A bone that does not follow keeps its direction when its parent is
 * corrected, so that a foot stays level under a bending knee. */
static const struct {
    mari_bone bone; /* a left one stands for both sides */
    int axis;       /* of a hinge, in the parent's T-pose */
    float tolerance;
    bool follows;
    int group;
    float lever; /* metres that the limb's end moves for a radian, on a person of ordinary size */
} joints[] = {
    {MARI_BONE_HIPS, ALL_AXES, 2.5f * DEGREES, false, MARI_FREE_BODY, 0.8f},
    {MARI_BONE_SPINE, ALL_AXES, 3.0f * DEGREES, true, MARI_FREE_BODY, 0.6f},
    {MARI_BONE_HEAD, ALL_AXES, 5.0f * DEGREES, true, MARI_FREE_BODY, 0.3f},
    {MARI_BONE_LEFT_UPPER_LEG, ALL_AXES, 6.0f * DEGREES, false, MARI_FREE_BODY, 0.8f},
    {MARI_BONE_LEFT_LOWER_LEG, 0, 10.0f * DEGREES, true, MARI_FREE_BODY, 0.4f},
    {MARI_BONE_LEFT_FOOT, ALL_AXES, 3.0f * DEGREES, false, MARI_FREE_BODY, 0.12f},
    {MARI_BONE_LEFT_TOES, 0, 6.0f * DEGREES, true, MARI_FREE_BODY, 0.05f},
    {MARI_BONE_LEFT_SHOULDER, ALL_AXES, 4.0f * DEGREES, true, MARI_FREE_ARMS, 0.2f},
    {MARI_BONE_LEFT_UPPER_ARM, ALL_AXES, 10.0f * DEGREES, false, MARI_FREE_ARMS, 0.5f},
    {MARI_BONE_LEFT_LOWER_ARM, 1, 12.0f * DEGREES, true, MARI_FREE_ARMS, 0.3f},
    {MARI_BONE_LEFT_HAND, ALL_AXES, 6.0f * DEGREES, true, MARI_FREE_ARMS, 0.15f},
};

/* Metres along X, Y and Z. Rising and sinking are cheap, so the body moves before a knee bends. */
static const float shift_tolerance[shift_count] = {0.03f, 0.15f, 0.03f};

/* Fast motion hides a fast correction. So a correction may accelerate a hand or foot by this share
 * of the motion's own acceleration, averaged over this many seconds each way. */
static const float acceleration_share = 0.15f, acceleration_seconds = 0.5f;

/* m/s/s that are always allowed, as they cannot be seen even in an idle. */
static const float min_acceleration = 0.1f;

/* A shift moves the hands and the feet at once, so it gets this share of their tolerance. */
static const float shift_acceleration_share = 0.5f;

/* Metres, on a person of ordinary size. Shorter legs must swing further for the same effect, and
 * have long feet by comparison, so their tolerances are widened by up to this factor. */
static const float usual_leg_length = 0.8f, max_leg_shortness = 4.0f;

/* Radians or metres. Gradients hold only nearby, so a longer step than the first is shortened. The
 * solve has converged once a step is shorter than the second. */
static const float longest_step = 0.3f, settled_step = 2e-3f;

/* A task's tolerances start this many times wider, and are halved step by step. Stiff terms would
 * otherwise hold the first guess in a local minimum. */
static const float first_tolerance_scale = 24.0f;

/* An unknown oscillates when it steps back by more than this share of its last step. Its damping is
 * then multiplied by the growth and raised by the increment; otherwise it decays by this factor. */
static const float oscillation_share = 0.3f;
static const float damping_growth = 4.0f, damping_increment = 2.0f, damping_decay = 0.8f;

/* A solve goes on past the usual steps while `patience` of them lower its cost by this share. */
enum { usual_steps = 24, most_steps = 72, patience = 8 };
static const double worthwhile_gain = 0.1;

static int row_of(mari_bone bone)
{
    mari_bone left = mari_bone_on_left(bone);
    for (int row = 0; row < MARI_COUNT_OF(joints); row++) {
        if (joints[row].bone == left) return row;
    }
    return MARI_NONE;
}

static int distinct_frames(const mari_solver *solver)
{
    return solver->performance->frame_count - solver->performance->loops;
}

/* Any frame number of a loop, or one inside an open clip. */
static int wrapped(const mari_solver *solver, int frame)
{
    int period = distinct_frames(solver);
    return (frame % period + period) % period;
}

static int window_place(const mari_solver *solver, int frame)
{
    int place = wrapped(solver, frame - solver->window_start);
    return place < solver->window_length ? place : MARI_NONE;
}

int mari_solver_slot(const mari_solver *solver, int frame)
{
    return frame < distinct_frames(solver) ? window_place(solver, frame) : MARI_NONE;
}

/* How exp(turn) moves when one part of `turn` does: the left Jacobian of the rotation group. */
static mari_vec3 turning_axis(mari_vec3 turn, mari_vec3 axis)
{
    float angle_sq = mari_vec3_dot(turn, turn);
    mari_vec3 once = mari_vec3_cross(turn, axis), twice = mari_vec3_cross(turn, once);
    return mari_vec3_add_scaled(mari_vec3_add_scaled(axis, once, 0.5f - angle_sq / 24.0f), twice,
                                1.0f / 6.0f - angle_sq / 120.0f);
}

static const mari_vec3 unit_axes[3] = {{1.0f, 0.0f, 0.0f}, {0.0f, 1.0f, 0.0f}, {0.0f, 0.0f, 1.0f}};

/* The correction of one bone, which is stated in the axes `frame`. Sets its unknowns' axes. */
static mari_quat correction(mari_solver_frame *state, const mari_solver *solver, mari_bone bone,
                            mari_quat frame)
{
    int first = solver->first_dof[bone];
    const float *change = state->change + first;
    if (solver->dof_count[bone] == 1) {
        mari_vec3 hinge = unit_axes[joints[row_of(bone)].axis];
        state->axes[first] = mari_quat_rotate(frame, hinge);
        return mari_quat_from_axis_angle(hinge, change[0]);
    }
    mari_vec3 turn = {change[0], change[1], change[2]};
    for (int k = 0; k < 3; k++)
        state->axes[first + k] = mari_quat_rotate(frame, turning_axis(turn, unit_axes[k]));
    return mari_quat_from_rotation_vector(turn);
}

static void pose_frame(mari_solver *solver, int frame)
{
    const mari_performance *performance = solver->performance;
    const mari_figure *figure = &performance->figure;
    const mari_figure_pose *uncorrected = &solver->uncorrected[frame];
    mari_figure_pose *pose = &performance->poses[frame];
    mari_solver_frame *state = &solver->frames[frame];
    /* The axes of the body's shift turn with a turning loop, so that they meet at its seam. */
    float progress = (float)frame / (float)mari_max_int(performance->frame_count - 1, 1);
    mari_quat heading =
        mari_quat_slerp(mari_quat_identity(), performance->cycle.rotation, progress);
    pose->at[MARI_BONE_HIPS] = uncorrected->at[MARI_BONE_HIPS];
    for (int k = 0; k < shift_count; k++) {
        state->axes[k] = mari_quat_rotate(heading, mari_vec3_scale(unit_axes[k], solver->size));
        pose->at[MARI_BONE_HIPS] =
            mari_vec3_add_scaled(pose->at[MARI_BONE_HIPS], state->axes[k], state->change[k]);
    }
    for (int i = 0; i < figure->bone_count; i++) {
        mari_bone bone = figure->bones[i];
        int parent = figure->parents[bone];
        mari_quat uncorrected_parent = parent == MARI_NONE ? heading : uncorrected->turn[parent];
        mari_quat carrier = solver->follows[bone] ? pose->turn[parent] : uncorrected_parent;
        if (solver->dof_count[bone])
            carrier = mari_quat_mul(carrier, correction(state, solver, bone, carrier));
        pose->turn[bone] = mari_quat_normalize(
            mari_quat_mul(carrier, mari_quat_mul(mari_quat_inverse(uncorrected_parent),
                                                 uncorrected->turn[bone])));
    }
    mari_figure_place(pose, figure);
    mari_skin_pose_make(&state->skin, figure, pose);
}

static float acceleration_sq(const mari_performance *performance, int frame, mari_bone left_bone)
{
    if (!performance->loops)
        frame = mari_clamp_int(frame, 1, mari_max_int(performance->frame_count - 2, 0));
    mari_figure_pose before = mari_performance_neighbour(performance, frame, -1),
                     after = mari_performance_neighbour(performance, frame, 1);
    float sum = 0.0f, rate_sq = performance->frame_rate * performance->frame_rate;
    for (int side = 0; side < 2; side++) {
        mari_bone bone = mari_bone_on_side(left_bone, side);
        mari_vec3 bend = mari_vec3_add_scaled(mari_vec3_add(before.at[bone], after.at[bone]),
                                              performance->poses[frame].at[bone], -2.0f);
        sum += 0.5f * mari_vec3_dot(bend, bend) * rate_sq * rate_sq;
    }
    return sum;
}

static void find_acceleration_tolerances(mari_solver *solver)
{
    const mari_performance *performance = solver->performance;
    int count = performance->frame_count,
        reach = (int)(acceleration_seconds * performance->frame_rate) + 1;
    for (int limbs = 0; limbs < 2; limbs++) {
        for (int frame = 0; frame < count; frame++)
            solver->frames[frame].acceleration_tolerance[limbs] = 0.0f;
        for (int frame = 0; frame < distinct_frames(solver); frame++) {
            float share = acceleration_sq(performance, frame,
                                          limbs ? MARI_BONE_LEFT_HAND : MARI_BONE_LEFT_FOOT) /
                          (float)reach;
            for (int step = 1 - reach; step < reach; step++) {
                int at = performance->loops ? wrapped(solver, frame + step) : frame + step;
                if (at >= 0 && at < count)
                    solver->frames[at].acceleration_tolerance[limbs] +=
                        share * (1.0f - fabsf((float)step) / (float)reach);
            }
        }
        for (int frame = 0; frame < count; frame++) {
            float *acceleration_tolerance = &solver->frames[frame].acceleration_tolerance[limbs];
            *acceleration_tolerance =
                acceleration_share * sqrtf(*acceleration_tolerance) / solver->size +
                min_acceleration;
        }
    }
}

void mari_solver_restart(mari_solver *solver)
{
    find_acceleration_tolerances(solver);
    for (int frame = 0; frame < solver->performance->frame_count; frame++) {
        solver->uncorrected[frame] = solver->performance->poses[frame];
        pose_frame(solver, frame);
    }
}

bool mari_solver_begin(mari_solver *solver, mari_performance *performance, float size,
                       mari_arena *arena)
{
    *solver =
        (mari_solver){.performance = performance,
                      .uncorrected = MARI_NEW(arena, mari_figure_pose, performance->frame_count),
                      .frames = MARI_NEW(arena, mari_solver_frame, performance->frame_count),
                      .size = size};
    if (arena->failure) return false;
    int next = shift_count;
    for (int i = 0; i < performance->figure.bone_count; i++) {
        mari_bone bone = performance->figure.bones[i];
        int row = row_of(bone);
        solver->follows[bone] = row == MARI_NONE || joints[row].follows;
        solver->first_dof[bone] = next;
        solver->dof_count[bone] = row == MARI_NONE ? 0 : joints[row].axis == ALL_AXES ? 3 : 1;
        next += solver->dof_count[bone];
    }
    mari_solver_restart(solver);
    return true;
}

static void add_turn_gradient(mari_gradient *gradient, const mari_solver *solver, int frame,
                              int bone, mari_vec3 torque)
{
    for (int k = solver->first_dof[bone]; k < solver->first_dof[bone] + solver->dof_count[bone];
         k++) {
        gradient->of[k] += mari_vec3_dot(solver->frames[frame].axes[k], torque);
    }
}

void mari_gradient_add_point(mari_gradient *gradient, const mari_solver *solver, int frame,
                             const mari_skin_point *point, mari_vec3 along)
{
    const mari_solver_frame *state = &solver->frames[frame];
    const mari_vec3 *at = solver->performance->poses[frame].at;
    for (int k = 0; k < shift_count; k++) gradient->of[k] += mari_vec3_dot(state->axes[k], along);
    for (int i = 0; i < point->bone_count; i++) {
        mari_vec3 end = mari_mat34_point(state->skin.of[point->bones[i]], point->t_at);
        mari_vec3 force = mari_vec3_scale(along, point->weights[i]);
        for (int bone = point->bones[i]; bone != MARI_NONE;
             bone = solver->performance->figure.parents[bone]) {
            add_turn_gradient(gradient, solver, frame, bone,
                              mari_vec3_cross(mari_vec3_sub(end, at[bone]), force));
            if (!solver->follows[bone]) end = at[bone];
        }
    }
}

/* Adds the gradient of dot(direction, along), for a direction that turns with a bone. */
static void add_direction_gradient(mari_gradient *gradient, const mari_solver *solver, int frame,
                                   mari_bone bone, mari_vec3 direction, mari_vec3 along)
{
    for (int next = (int)bone;; next = solver->performance->figure.parents[next]) {
        add_turn_gradient(gradient, solver, frame, next, mari_vec3_cross(direction, along));
        if (!solver->follows[next]) return;
    }
}

typedef struct equation {
    int count;
    int columns[2 * MARI_DOF_COUNT];
    float gradient[2 * MARI_DOF_COUNT];
} equation;

static void gather(equation *eq, const mari_solver *solver, int frame,
                   const mari_gradient *gradient)
{
    int place = window_place(solver, frame);
    for (int k = 0; place != MARI_NONE && k < MARI_DOF_COUNT; k++) {
        if (gradient->of[k] == 0.0f || solver->columns[k] == MARI_NONE) continue;
        eq->columns[eq->count] = place * solver->column_count + solver->columns[k];
        eq->gradient[eq->count++] = gradient->of[k];
    }
}

void mari_solver_add(mari_solver *solver, int frame, const mari_gradient *gradient,
                     const mari_gradient *before, float residual, float tolerance, float weight)
{
    equation eq;
    eq.count = 0;
    gather(&eq, solver, frame, gradient);
    if (before) gather(&eq, solver, frame - 1, before);
    /* Terms are stiff, so even a small weight would enforce one in full. The weight is cubed, which
     * makes a term fade in gradually. */
    float strength = weight * weight * weight / (tolerance * solver->tolerance_scale);
    mari_skyline_add(&solver->system, eq.columns, eq.gradient, eq.count, -residual,
                     strength * strength);
    if (eq.count > 0) solver->cost += (residual * strength) * (residual * strength);
}

void mari_solver_aim(mari_solver *solver, int frame, mari_bone bone, mari_vec3 t_direction,
                     mari_vec3 goal, float tolerance, float weight)
{
    mari_vec3 direction =
        mari_quat_rotate(solver->performance->poses[frame].turn[bone], t_direction);
    mari_vec3 across = mari_vec3_perpendicular(goal);
    for (int i = 0; i < 2; i++, across = mari_vec3_cross(goal, across)) {
        mari_gradient gradient = {{0.0f}};
        add_direction_gradient(&gradient, solver, frame, bone, direction, across);
        mari_solver_add(solver, frame, &gradient, NULL, mari_vec3_dot(direction, across), tolerance,
                        weight);
    }
}

/* Keeps one unknown small in a frame, and its second difference about that frame. */
static void regularise_dof(mari_solver *solver, int frame, int dof, float tolerance,
                           float acceleration_tolerance)
{
    static const float stencil[3] = {1.0f, -2.0f, 1.0f};
    if (solver->columns[dof] == MARI_NONE) return;
    int columns[3], count = 0;
    float gradient[3], bend = 0.0f;
    for (int i = 0; i < 3; i++) {
        int place = window_place(solver, frame + i - 1);
        float change = solver->frames[wrapped(solver, frame + i - 1)].change[dof];
        bend += stencil[i] * change;
        if (place == MARI_NONE) continue;
        columns[count] = place * solver->column_count + solver->columns[dof];
        if (i == 1) {
            float damping = solver->frames[frame].damping[dof];
            mari_skyline_add(&solver->system, &columns[count], stencil, 1,
                             -change / (1.0f + damping),
                             (1.0f + damping) / (tolerance * tolerance));
            solver->cost += (change / tolerance) * (change / tolerance);
        }
        gradient[count++] = stencil[i];
    }
    const mari_performance *performance = solver->performance;
    if (!performance->loops && (frame == 0 || frame == performance->frame_count - 1)) return;
    float strength = performance->frame_rate * performance->frame_rate / acceleration_tolerance;
    mari_skyline_add(&solver->system, columns, gradient, count, -bend, strength * strength);
    solver->cost += (bend * strength) * (bend * strength);
}

/* Keeps a knee or elbow within a person's range, or within the source's where that is wider.
 * `folding` is 1 if a positive turn about the hinge bends the joint, and -1 if it straightens it.
 */
static void add_hinge_limit(mari_solver *solver, int frame, mari_bone bone, float folding)
{
    static const float straightest = 4.0f * DEGREES, most_folded = 145.0f * DEGREES,
                       tolerance = 0.2f * DEGREES;
    const mari_figure_pose *uncorrected = &solver->uncorrected[frame];
    int dof = solver->first_dof[bone];
    float bend = mari_vec3_angle(mari_pose_segment(uncorrected, mari_bone_before(bone), bone),
                                 mari_pose_segment(uncorrected, bone, mari_bone_after(bone)));
    float now = bend + folding * solver->frames[frame].change[dof];
    float residual =
        now - mari_clamp(now, mari_min(bend, straightest), mari_max(bend, most_folded));
    mari_gradient gradient = {{0.0f}};
    gradient.of[dof] = folding;
    if (residual != 0.0f)
        mari_solver_add(solver, frame, &gradient, NULL, residual, tolerance, 1.0f);
}

static void regularise_frame(mari_solver *solver, int frame)
{
    const float *acceleration_tolerance = solver->frames[frame].acceleration_tolerance;
    float leg_shortness =
        mari_clamp(usual_leg_length * solver->size / solver->performance->figure.leg_length, 1.0f,
                   max_leg_shortness);
    for (int k = 0; k < shift_count; k++)
        regularise_dof(solver, frame, k, shift_tolerance[k],
                       shift_acceleration_share *
                           mari_min(acceleration_tolerance[0], acceleration_tolerance[1]));
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        for (int k = 0; k < solver->dof_count[bone]; k++) {
            int row = row_of(bone);
            bool moves_hands = mari_bone_region_of(bone) != MARI_REGION_LEG;
            float shortness = moves_hands ? 1.0f : leg_shortness,
                  tolerance = joints[row].tolerance *
                              (joints[row].bone == MARI_BONE_LEFT_FOOT ? shortness : 1.0f);
            regularise_dof(solver, frame, solver->first_dof[bone] + k, tolerance,
                           acceleration_tolerance[moves_hands] * shortness / joints[row].lever);
        }
    }
    for (int side = 0; side < 2; side++) {
        add_hinge_limit(solver, frame, mari_bone_on_side(MARI_BONE_LEFT_LOWER_LEG, side), 1.0f);
        add_hinge_limit(solver, frame, mari_bone_on_side(MARI_BONE_LEFT_LOWER_ARM, side),
                        side == MARI_LEFT ? -1.0f : 1.0f);
    }
}

static bool is_in_or_next_to_window(const mari_solver *solver, int frame)
{
    return window_place(solver, frame) != MARI_NONE ||
           window_place(solver, frame - 1) != MARI_NONE ||
           window_place(solver, frame + 1) != MARI_NONE;
}

/* Terms appear and vanish as points touch and part, which can make an unknown oscillate for ever.
 * Such an unknown is damped until it settles. Damping does not move the solution. */
static void move_unknown(mari_solver_frame *state, int k, float step)
{
    bool oscillates = step * state->last_step[k] < 0.0f &&
                      fabsf(step) > oscillation_share * fabsf(state->last_step[k]);
    state->damping[k] = oscillates ? damping_growth * state->damping[k] + damping_increment
                                   : damping_decay * state->damping[k];
    state->last_step[k] = step;
    state->change[k] += step;
}

/* Applies the solved step, shortened if need be, and returns its largest part before shortening. */
static float take_step(mari_solver *solver)
{
    const double *step = solver->system.right;
    double largest = 0.0;
    for (int i = 0; i < solver->system.size; i++) {
        if (!isfinite(step[i])) return 0.0f;
        largest = fmax(largest, fabs(step[i]));
    }
    float share = mari_min(1.0f, longest_step / (float)largest);
    for (int frame = 0; frame < solver->performance->frame_count; frame++) {
        int place = window_place(solver, frame);
        if (place == MARI_NONE) continue;
        for (int k = 0; k < MARI_DOF_COUNT; k++) {
            if (solver->columns[k] == MARI_NONE) continue;
            move_unknown(&solver->frames[frame], k,
                         share * (float)step[place * solver->column_count + solver->columns[k]]);
        }
        pose_frame(solver, frame);
    }
    return (float)largest;
}

static void choose_columns(mari_solver *solver, int free)
{
    solver->column_count = 0;
    for (int k = 0; k < MARI_DOF_COUNT; k++) {
        solver->columns[k] =
            k < shift_count && (free & MARI_FREE_BODY) ? solver->column_count++ : MARI_NONE;
    }
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        for (int k = 0; k < solver->dof_count[bone] && (free & joints[row_of(bone)].group); k++) {
            solver->columns[solver->first_dof[bone] + k] = solver->column_count++;
        }
    }
}

static void build_system(mari_solver *solver, const mari_solver_task *task)
{
    if (task->prepare) task->prepare(task->context, solver);
    mari_skyline_clear(&solver->system);
    solver->cost = 0.0;
    for (int frame = 0; frame < solver->performance->frame_count; frame++) {
        if (!is_in_or_next_to_window(solver, frame)) continue;
        if (frame < distinct_frames(solver)) regularise_frame(solver, frame);
        task->add_terms(task->context, solver, frame);
    }
}

static void keep_as_best(mari_solver *solver)
{
    for (int frame = 0; frame < solver->performance->frame_count; frame++) {
        mari_solver_frame *state = &solver->frames[frame];
        if (window_place(solver, frame) == MARI_NONE) continue;
        memcpy(state->best_change, state->change, sizeof state->change);
    }
}

static void return_to_best(mari_solver *solver)
{
    for (int frame = 0; frame < solver->performance->frame_count; frame++) {
        mari_solver_frame *state = &solver->frames[frame];
        if (window_place(solver, frame) == MARI_NONE) continue;
        memcpy(state->change, state->best_change, sizeof state->change);
        pose_frame(solver, frame);
    }
}

/* A point that has left the floor has no term, so the next step may push it back under. A solve
 * that does not settle therefore ends on the best of its steps, which need not be the last. Returns
 * false when the observer cancels. */
static bool solve_window(mari_solver *solver, const mari_solver_task *task, int window,
                         int window_count, const mari_observer *observer, mari_error *error)
{
    for (int frame = 0; frame < solver->performance->frame_count; frame++) {
        for (int k = 0; k < MARI_DOF_COUNT; k++)
            solver->frames[frame].damping[k] = solver->frames[frame].last_step[k] = 0.0f;
    }
    double least_cost = INFINITY, cost_to_beat = INFINITY;
    int last_step = usual_steps;
    solver->tolerance_scale = first_tolerance_scale;
    for (solver->step = 0;; solver->step++) {
        float done = ((float)window + (float)solver->step / most_steps) / (float)window_count;
        if (!mari_progress(observer, task->stage, done, error)) return false;
        build_system(solver, task);
        if (solver->tolerance_scale == 1.0f && solver->cost < least_cost) {
            least_cost = solver->cost;
            keep_as_best(solver);
        }
        if (least_cost < cost_to_beat) {
            cost_to_beat = (1.0 - worthwhile_gain) * least_cost;
            last_step = mari_clamp_int(solver->step + patience, usual_steps, most_steps);
        }
        if (solver->step == last_step) break;
        mari_skyline_solve(&solver->system);
        float largest = take_step(solver);
        if (largest == 0.0f || (solver->tolerance_scale == 1.0f && largest < settled_step))
            return true;
        if (largest < longest_step || solver->step > usual_steps / 4)
            solver->tolerance_scale = mari_max(0.5f * solver->tolerance_scale, 1.0f);
    }
    if (isfinite(least_cost)) return_to_best(solver);
    return true;
}

bool mari_solver_run(mari_solver *solver, const mari_solver_task *task,
                     const mari_observer *observer, const mari_arena *like, mari_error *error)
{
    int frames = distinct_frames(solver);
    bool loops = solver->performance->loops, whole = frames <= MARI_SOLVER_WINDOW;
    int span =
        frames + (loops && !whole ? window_overlap : 0); /* the last window crosses the seam */
    int windows =
        whole ? 1 : (span - window_overlap - 1) / (MARI_SOLVER_WINDOW - window_overlap) + 1;
    solver->window_length =
        whole ? frames : (span - window_overlap - 1) / windows + 1 + window_overlap;
    choose_columns(solver, task->free);
    int band = 2 * solver->column_count;
    mari_arena arena = mari_arena_begin(&like->allocator, like->budget);
    bool done = mari_skyline_create(&solver->system, solver->window_length * solver->column_count,
                                    band, loops && whole ? band : 0, &arena) ||
                mari_arena_fail(&arena, error);
    for (int window = 0; done && window < windows; window++) {
        solver->window_start = mari_min_int(window * (solver->window_length - window_overlap),
                                            span - solver->window_length);
        done = solve_window(solver, task, window, windows, observer, error);
    }
    mari_arena_release(&arena);
    return done;
}
