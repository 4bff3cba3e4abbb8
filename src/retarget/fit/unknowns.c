/* What the solver may change, how that poses a frame, and what keeps the change small and smooth.
 */
#include "retarget/fit/solver.h"

#include "math/elementary.h"
#include <string.h>

#define DEGREES MARI_RADIANS_PER_DEGREE

enum { ALL_AXES = -1 };

/* The bones that the solver turns. A turn of `tolerance` radians costs as much as missing any other
 * term by its tolerance. A bone that does not follow keeps its direction when its parent is
 * corrected, so that a foot stays level under a bending knee, and the head looks where it did. */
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
    {MARI_BONE_HEAD, ALL_AXES, 10.0f * DEGREES, false, MARI_FREE_BODY, 0.3f},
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
static const float shift_tolerance[MARI_SHIFT_COUNT] = {0.03f, 0.15f, 0.03f};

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

static int row_of(mari_bone bone)
{
    mari_bone left = mari_bone_on_left(bone);
    for (int row = 0; row < MARI_COUNT_OF(joints); row++) {
        if (joints[row].bone == left) return row;
    }
    return MARI_NONE;
}

/* How exp(turn) moves when one part of `turn` does: the left Jacobian of the rotation group. */
static inline mari_vec3 turning_axis(mari_vec3 turn, mari_vec3 axis)
{
    float angle_sq = mari_vec3_dot(turn, turn);
    mari_vec3 once = mari_vec3_cross(turn, axis), twice = mari_vec3_cross(turn, once);
    return mari_vec3_add_scaled(mari_vec3_add_scaled(axis, once, 0.5f - angle_sq / 24.0f), twice,
                                1.0f / 6.0f - angle_sq / 120.0f);
}

static const mari_vec3 unit_axes[3] = {{1.0f, 0.0f, 0.0f}, {0.0f, 1.0f, 0.0f}, {0.0f, 0.0f, 1.0f}};

/* By the series of the sine and cosine, which is exact to 1e-5 for turns of up to a right angle. */
static inline mari_quat small_turn(mari_vec3 turn)
{
    float half_sq = 0.25f * mari_vec3_dot(turn, turn);
    float sine =
        0.5f *
        (1.0f - half_sq * (1.0f / 6.0f - half_sq * (1.0f / 120.0f - half_sq * (1.0f / 5040.0f))));
    float cosine = 1.0f - half_sq * (0.5f - half_sq * (1.0f / 24.0f - half_sq * (1.0f / 720.0f)));
    return (mari_quat){turn.x * sine, turn.y * sine, turn.z * sine, cosine};
}

/* The correction of one bone, which is stated in the axes `frame`. Sets its unknowns' axes. */
static mari_quat correction(mari_solver_frame *state, const mari_solver_bone *bone, mari_quat frame)
{
    int first = bone->first_dof;
    const float *change = state->change + first;
    if (bone->dof_count == 1) {
        state->axes[first] = mari_quat_rotate(frame, bone->hinge);
        return small_turn(mari_vec3_scale(bone->hinge, change[0]));
    }
    mari_vec3 turn = {change[0], change[1], change[2]};
    mari_mat34 axes =
        mari_mat34_from_transform((mari_transform){MARI_VEC3_ZERO, frame, {1.0f, 1.0f, 1.0f}});
    mari_vec3 turn_in_model = mari_mat34_vector(axes, turn);
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++)
        state->axes[first + k] = turning_axis(turn_in_model, mari_mat34_column(axes, k));
    return small_turn(turn);
}

void mari_solver_pose(mari_solver *solver, int frame)
{
    const mari_figure *figure = &solver->performance->figure;
    const mari_figure_pose *uncorrected = &solver->uncorrected[frame];
    mari_figure_pose *pose = &solver->performance->poses[frame];
    mari_solver_frame *state = &solver->frames[frame];
    mari_vec3 hips = uncorrected->at[MARI_BONE_HIPS];
    for (int k = 0; k < MARI_SHIFT_COUNT; k++)
        hips = mari_vec3_add_scaled(hips, state->axes[k], state->change[k]);
    mari_quat corrections[MARI_BONE_COUNT]; /* in model space */
    mari_bone moved[MARI_BONE_COUNT];
    int moved_count = 0;
    for (int i = 0; i < figure->bone_count; i++) {
        mari_bone bone = figure->bones[i];
        const mari_solver_bone *own = &solver->bones[bone];
        int parent = figure->parents[bone];
        if (!own->moves) continue;
        if (own->dof_count) {
            mari_quat base = parent == MARI_NONE ? state->heading : uncorrected->turn[parent];
            mari_quat carrier = own->follows ? pose->turn[parent] : base;
            corrections[bone] = mari_quat_normalize(mari_quat_mul(
                mari_quat_mul(carrier, correction(state, own, carrier)), mari_quat_inverse(base)));
        } else {
            corrections[bone] = corrections[parent];
        }
        pose->turn[bone] = mari_quat_mul(corrections[bone], uncorrected->turn[bone]);
        moved[moved_count++] = bone;
    }
    /* Short loops let the processor work on several bones at once. */
    for (int i = 0; i < moved_count; i++) {
        state->skin.of[moved[i]] = mari_mat34_from_transform(
            (mari_transform){MARI_VEC3_ZERO, pose->turn[moved[i]], {1.0f, 1.0f, 1.0f}});
    }
    for (int i = 0; i < moved_count; i++) {
        mari_bone bone = moved[i];
        int parent = figure->parents[bone];
        mari_mat34 *skin = &state->skin.of[bone];
        mari_vec3 at = parent == MARI_NONE
                           ? hips
                           : mari_mat34_point(state->skin.of[parent], figure->t_at[bone]);
        mari_vec3 shift = mari_vec3_sub(at, mari_mat34_vector(*skin, figure->t_at[bone]));
        skin->m[0][3] = shift.x;
        skin->m[1][3] = shift.y;
        skin->m[2][3] = shift.z;
        pose->at[bone] = at;
    }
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
    for (int limbs = MARI_MOVES_FEET; limbs <= MARI_MOVES_HANDS; limbs++) {
        for (int frame = 0; frame < count; frame++)
            solver->frames[frame].acceleration_tolerance[limbs] = 0.0f;
        for (int frame = 0; frame < mari_performance_period(solver->performance); frame++) {
            float share = acceleration_sq(performance, frame,
                                          limbs == MARI_MOVES_HANDS ? MARI_BONE_LEFT_HAND
                                                                    : MARI_BONE_LEFT_FOOT) /
                          (float)reach;
            for (int step = 1 - reach; step < reach; step++) {
                int at = performance->loops ? mari_solver_wrap(solver, frame + step) : frame + step;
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
    for (int frame = 0; frame < count; frame++) {
        float *tolerances = solver->frames[frame].acceleration_tolerance;
        tolerances[MARI_MOVES_BOTH] =
            mari_min(tolerances[MARI_MOVES_FEET], tolerances[MARI_MOVES_HANDS]);
    }
}

/* The joints that bend about one axis, and the sign of a turn about it that folds them. */
static const struct {
    mari_bone bone;
    float folding;
} hinges[MARI_HINGE_COUNT] = {{MARI_BONE_LEFT_LOWER_LEG, 1.0f},
                              {MARI_BONE_RIGHT_LOWER_LEG, 1.0f},
                              {MARI_BONE_LEFT_LOWER_ARM, -1.0f},
                              {MARI_BONE_RIGHT_LOWER_ARM, 1.0f}};

/* Radians by which a hinge is folded; below 0 when it is bent backwards. */
static float bend_of(const mari_solver *solver, const mari_figure_pose *pose, int hinge)
{
    mari_bone bone = hinges[hinge].bone, upper = mari_bone_before(bone);
    mari_vec3 axis = mari_quat_rotate(pose->turn[upper], solver->bones[bone].hinge);
    mari_vec3 above = mari_vec3_reject(mari_pose_segment(pose, upper, bone), axis),
              below = mari_pose_segment(pose, bone, mari_bone_after(bone));
    return hinges[hinge].folding * mari_atan2f(mari_vec3_dot(mari_vec3_cross(above, below), axis),
                                               mari_vec3_dot(above, below));
}

void mari_solver_free(mari_solver *solver, int free)
{
    const mari_figure *figure = &solver->performance->figure;
    solver->column_count = 0;
    for (int k = 0; k < MARI_DOF_COUNT; k++) {
        solver->columns[k] = solver->dofs[k].group & free ? solver->column_count++ : MARI_NONE;
    }
    for (int i = 0; i < figure->bone_count; i++) {
        mari_bone bone = figure->bones[i];
        mari_solver_bone *own = &solver->bones[bone];
        own->moves = own->dof_count && solver->columns[own->first_dof] != MARI_NONE;
        if (i > 0) own->moves |= solver->bones[figure->parents[bone]].moves;
        if (!(free & MARI_FREE_ARMS) && mari_bone_lower_arm_side(bone) != MARI_NONE)
            own->moves = false;
    }
}

void mari_solver_restart(mari_solver *solver)
{
    const mari_performance *performance = solver->performance;
    find_acceleration_tolerances(solver);
    mari_solver_free(solver, MARI_FREE_BODY | MARI_FREE_ARMS);
    for (int frame = 0; frame < performance->frame_count; frame++) {
        mari_solver_frame *state = &solver->frames[frame];
        solver->uncorrected[frame] = performance->poses[frame];
        memset(state->change, 0, sizeof state->change);
        /* The axes of the body's shift turn with a turning loop, so that they meet at its seam. */
        float progress = (float)frame / (float)mari_max_int(performance->frame_count - 1, 1);
        state->heading =
            mari_quat_slerp(mari_quat_identity(), performance->cycle.rotation, progress);
        for (int k = 0; k < MARI_SHIFT_COUNT; k++)
            state->axes[k] =
                mari_quat_rotate(state->heading, mari_vec3_scale(unit_axes[k], solver->size));
        for (int hinge = 0; hinge < MARI_HINGE_COUNT; hinge++)
            state->bends[hinge] = bend_of(solver, &solver->uncorrected[frame], hinge);
        mari_solver_pose(solver, frame);
    }
}

/* Gives a bone the unknowns of its row of the table, from `first_dof` on. */
static void give_unknowns(mari_solver *solver, mari_bone bone, int row, int first_dof)
{
    bool is_hinge = joints[row].axis != ALL_AXES,
         is_leg = mari_bone_region_of(bone) == MARI_REGION_LEG;
    float shortness =
        !is_leg
            ? 1.0f
            : mari_clamp(usual_leg_length * solver->size / solver->performance->figure.leg_length,
                         1.0f, max_leg_shortness);
    solver->bones[bone] = (mari_solver_bone){.first_dof = first_dof,
                                             .dof_count = is_hinge ? 1 : 3,
                                             .follows = joints[row].follows,
                                             .driver = (int)bone,
                                             .hinge = unit_axes[is_hinge ? joints[row].axis : 0]};
    for (int k = 0; k < solver->bones[bone].dof_count; k++) {
        solver->dofs[first_dof + k] = (mari_solver_dof){
            joints[row].group,
            joints[row].tolerance * (joints[row].bone == MARI_BONE_LEFT_FOOT ? shortness : 1.0f),
            is_leg ? MARI_MOVES_FEET : MARI_MOVES_HANDS, shortness / joints[row].lever};
    }
}

bool mari_solver_begin(mari_solver *solver, mari_performance *performance, float size,
                       mari_arena *arena)
{
    const mari_figure *figure = &performance->figure;
    *solver =
        (mari_solver){.performance = performance,
                      .uncorrected = MARI_NEW(arena, mari_figure_pose, performance->frame_count),
                      .frames = MARI_NEW(arena, mari_solver_frame, performance->frame_count),
                      .size = size};
    if (arena->failure) return false;
    int next = 0;
    for (; next < MARI_SHIFT_COUNT; next++) {
        solver->dofs[next] = (mari_solver_dof){MARI_FREE_BODY, shift_tolerance[next],
                                               MARI_MOVES_BOTH, shift_acceleration_share};
    }
    for (int i = 0; i < figure->bone_count; i++) {
        mari_bone bone = figure->bones[i];
        int row = row_of(bone);
        if (row == MARI_NONE) {
            solver->bones[bone].driver = solver->bones[figure->parents[bone]].driver;
        } else {
            give_unknowns(solver, bone, row, next);
            next += solver->bones[bone].dof_count;
        }
    }
    mari_solver_restart(solver);
    return true;
}

static inline void add_turn_gradient(mari_gradient *gradient, const mari_solver_frame *state,
                                     const mari_solver_bone *bone, mari_vec3 torque)
{
    for (int k = bone->first_dof; k < bone->first_dof + bone->dof_count; k++) {
        gradient->of[k] += mari_vec3_dot(state->axes[k], torque);
        gradient->used |= (uint64_t)1 << k;
    }
}

/* The next bone up that has unknowns, or MARI_NONE. */
static int driver_above(const mari_solver *solver, int bone)
{
    int parent = solver->performance->figure.parents[bone];
    return parent == MARI_NONE ? MARI_NONE : solver->bones[parent].driver;
}

void mari_gradient_add_point(mari_gradient *gradient, const mari_solver *solver, int frame,
                             const mari_skin_point *point, mari_vec3 along)
{
    const mari_solver_frame *state = &solver->frames[frame];
    const mari_vec3 *at = solver->performance->poses[frame].at;
    for (int k = 0; k < MARI_SHIFT_COUNT; k++)
        gradient->of[k] += mari_vec3_dot(state->axes[k], along);
    gradient->used |= (1u << MARI_SHIFT_COUNT) - 1;
    for (int i = 0; i < point->bone_count; i++) {
        mari_vec3 end = mari_mat34_point(state->skin.of[point->bones[i]], point->t_at);
        mari_vec3 force = mari_vec3_scale(along, point->weights[i]);
        for (int bone = solver->bones[point->bones[i]].driver;
             bone != MARI_NONE && solver->bones[bone].moves; bone = driver_above(solver, bone)) {
            add_turn_gradient(gradient, state, &solver->bones[bone],
                              mari_vec3_cross(mari_vec3_sub(end, at[bone]), force));
            if (!solver->bones[bone].follows) end = at[bone];
        }
    }
}

void mari_gradient_add_turn(mari_gradient *gradient, const mari_solver *solver, int frame,
                            mari_bone bone, mari_vec3 axis)
{
    for (int next = solver->bones[bone].driver;; next = driver_above(solver, next)) {
        add_turn_gradient(gradient, &solver->frames[frame], &solver->bones[next], axis);
        if (!solver->bones[next].follows) return;
    }
}

void mari_solver_aim(mari_solver *solver, int frame, mari_bone bone, mari_vec3 t_direction,
                     mari_vec3 goal, float tolerance, float weight)
{
    mari_vec3 direction =
        mari_quat_rotate(solver->performance->poses[frame].turn[bone], t_direction);
    mari_vec3 across = mari_vec3_perpendicular(goal);
    for (int i = 0; i < 2; i++, across = mari_vec3_cross(goal, across)) {
        mari_gradient gradient = {0};
        mari_gradient_add_turn(&gradient, solver, frame, bone, mari_vec3_cross(direction, across));
        mari_solver_add(solver, frame, &gradient, NULL, mari_vec3_dot(direction, across), tolerance,
                        weight);
    }
}

/* Keeps a knee or elbow within a person's range, or within the source's where that is wider. */
static void add_hinge_limit(mari_solver *solver, int frame, int hinge)
{
    static const float straightest = 4.0f * DEGREES, most_folded = 145.0f * DEGREES,
                       tolerance = 0.2f * DEGREES;
    int dof = solver->bones[hinges[hinge].bone].first_dof;
    float bend = solver->frames[frame].bends[hinge];
    float now = bend + hinges[hinge].folding * solver->frames[frame].change[dof];
    float residual =
        now - mari_clamp(now, mari_min(bend, straightest), mari_max(bend, most_folded));
    if (residual == 0.0f || solver->columns[dof] == MARI_NONE) return;
    mari_gradient gradient = {.used = (uint64_t)1 << dof};
    gradient.of[dof] = hinges[hinge].folding;
    mari_solver_add(solver, frame, &gradient, NULL, residual, tolerance, 1.0f);
}

void mari_solver_keep_small(mari_solver *solver, int frame)
{
    const mari_solver_frame *state = &solver->frames[frame];
    for (int k = 0; k < MARI_DOF_COUNT; k++) {
        if (solver->columns[k] == MARI_NONE) continue;
        int column = state->place * solver->column_count + solver->columns[k];
        float weight = 1.0f / (solver->dofs[k].tolerance * solver->dofs[k].tolerance);
        *mari_skyline_entry(&solver->system, column, column) += weight * (1.0f + state->damping[k]);
        solver->system.right[column] -= weight * state->change[k];
        solver->cost += weight * state->change[k] * state->change[k];
    }
    for (int hinge = 0; hinge < MARI_HINGE_COUNT; hinge++) add_hinge_limit(solver, frame, hinge);
}

void mari_solver_keep_smooth(mari_solver *solver, int frame)
{
    static const float stencil[3] = {1.0f, -2.0f, 1.0f};
    const mari_performance *performance = solver->performance;
    if (!performance->loops && (frame == 0 || frame == performance->frame_count - 1)) return;
    const mari_solver_frame *three[3];
    for (int i = 0; i < 3; i++) three[i] = &solver->frames[mari_solver_wrap(solver, frame + i - 1)];
    /* In a loop of one or two frames, some of the three are the same. */
    float slopes[3];
    int places[3], count = 0;
    for (int i = 0; i < 3; i++) {
        int at = 0;
        while (at < count && places[at] != three[i]->place) at++;
        if (at < count) slopes[at] += stencil[i];
        if (at < count || three[i]->place == MARI_NONE) continue;
        places[count] = three[i]->place;
        slopes[count++] = stencil[i];
    }
    float rate_sq = performance->frame_rate * performance->frame_rate;
    for (int k = 0; k < MARI_DOF_COUNT; k++) {
        if (solver->columns[k] == MARI_NONE) continue;
        const mari_solver_dof *dof = &solver->dofs[k];
        float strength =
            rate_sq / (three[1]->acceleration_tolerance[dof->moves] * dof->acceleration_share);
        double weight = strength * strength,
               bend = three[0]->change[k] - 2.0f * three[1]->change[k] + three[2]->change[k];
        solver->cost += weight * bend * bend;
        for (int a = 0; a < count; a++) {
            int column = places[a] * solver->column_count + solver->columns[k];
            solver->system.right[column] -= weight * slopes[a] * bend;
            for (int b = 0; b <= a; b++) {
                *mari_skyline_entry(&solver->system, column,
                                    places[b] * solver->column_count + solver->columns[k]) +=
                    weight * slopes[a] * slopes[b];
            }
        }
    }
}
