/* The fit's terms for the floor. Lengths and speeds are for a person of ordinary size. */
#include "retarget/fit/terms.h"

#define DEGREES MARI_RADIANS_PER_DEGREE

/* Metres that a sole may sink. Other skin shows it less, and may sink this many times as far. */
static const float sole_depth_tolerance = 0.0002f, body_depth_factor = 2.0f;

/* Metres and m/s for each support. Those of an elbow and the back are wide, so that they give way
 * when the avatar's shape cannot put every part on the floor. */
static const struct {
    float height, speed;
} tolerances[MARI_SUPPORT_COUNT] = {
    [MARI_SUPPORT_FOOT + MARI_LEFT] = {0.001f, 0.01f},
    [MARI_SUPPORT_FOOT + MARI_RIGHT] = {0.001f, 0.01f},
    [MARI_SUPPORT_HAND + MARI_LEFT] = {0.002f, 0.02f},
    [MARI_SUPPORT_HAND + MARI_RIGHT] = {0.002f, 0.02f},
    [MARI_SUPPORT_KNEE + MARI_LEFT] = {0.006f, 0.012f},
    [MARI_SUPPORT_KNEE + MARI_RIGHT] = {0.006f, 0.012f},
    [MARI_SUPPORT_ELBOW + MARI_LEFT] = {0.03f, 0.3f},
    [MARI_SUPPORT_ELBOW + MARI_RIGHT] = {0.03f, 0.3f},
    [MARI_SUPPORT_SEAT] = {0.002f, 0.05f},
    [MARI_SUPPORT_BACK] = {0.02f, 0.3f},
};

/* A swinging foot keeps this share of the source's clearance, up to this many metres, so that it
 * does not scuff. */
static const float swing_clearance_share = 0.5f, most_swing_clearance = 0.015f;

/* Arms beside a body that sits or lies bear no weight. Their tolerances grow by this many times, so
 * that the body is not bent to bring them to the floor. */
static const float seated_arm_slack = 7.0f;

/* A height term's pull stops growing when this share of its residual passes its tolerance. */
static const float height_huber_share = 0.3f;

/* Radians by which a flat sole, and a resting palm, may tilt. */
static const float sole_tilt_tolerance = 1.5f * DEGREES, palm_tilt_tolerance = 3.0f * DEGREES;

/* Metres. A pivot moves under its joint if that changes its height in the T-pose by less than the
 * first, and not at all past the second, where the foot is tipped onto its edge. */
static const float level_pivot_rise = 0.003f, tipped_pivot_rise = 0.012f;

/* A deliberate slide is matched less closely than standing still: to this share of its speed. */
static const float slide_tolerance_share = 0.035f;

/* Metres. An arm this near the floor may be pushed into it when the body is corrected. */
static const float arm_floor_margin = 0.1f;

static int support_of(mari_bone bone)
{
    int side = mari_bone_side(bone);
    switch (mari_bone_on_left(bone)) {
    case MARI_BONE_HIPS: return MARI_SUPPORT_SEAT;
    case MARI_BONE_SPINE:
    case MARI_BONE_CHEST:
    case MARI_BONE_UPPER_CHEST: return MARI_SUPPORT_BACK;
    case MARI_BONE_LEFT_UPPER_ARM:
    case MARI_BONE_LEFT_LOWER_ARM: return MARI_SUPPORT_ELBOW + side;
    case MARI_BONE_LEFT_UPPER_LEG:
    case MARI_BONE_LEFT_LOWER_LEG: return MARI_SUPPORT_KNEE + side;
    case MARI_BONE_LEFT_FOOT:
    case MARI_BONE_LEFT_TOES: return MARI_SUPPORT_FOOT + side;
    default:
        return mari_bone_lower_arm_side(bone) == MARI_NONE ? MARI_NONE : MARI_SUPPORT_HAND + side;
    }
}

static bool is_arm(int support)
{
    return mari_support_is_hand(support) || support == MARI_SUPPORT_ELBOW + MARI_LEFT ||
           support == MARI_SUPPORT_ELBOW + MARI_RIGHT;
}

static float tolerance_factor(const mari_fit *fit, int frame, int support)
{
    return is_arm(support)
               ? 1.0f + seated_arm_slack * fit->contacts->of[MARI_SUPPORT_SEAT][frame].height_weight
               : 1.0f;
}

static float height_of(const mari_skin_point *point, const mari_skin_pose *skin)
{
    float y = 0.0f;
    for (int i = 0; i < point->bone_count; i++) {
        const float *row = skin->of[point->bones[i]].m[1];
        y += point->weights[i] *
             (row[0] * point->t_at.x + row[1] * point->t_at.y + row[2] * point->t_at.z + row[3]);
    }
    return y;
}

typedef struct low_point {
    const mari_skin_point *point; /* NULL while none is below `y` */
    float y;
} low_point;

static void find_lower(low_point *lowest, const mari_surface *surface, const mari_patch *patch,
                       const mari_skin_pose *skin)
{
    const mari_skin_point *points = surface->points + patch->first_point;
    if (height_of(points, skin) - patch->radius >= lowest->y) return;
    for (int i = 0; i < patch->point_count; i++) {
        float y = height_of(&points[i], skin);
        if (y < lowest->y) *lowest = (low_point){&points[i], y};
    }
}

static low_point lowest_of(const mari_fit *fit, int support, const mari_skin_pose *skin)
{
    const mari_surface *surface = fit->surface;
    low_point lowest = {NULL, INFINITY};
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (support_of(bone) != support) continue;
        for (int i = surface->first_patch[bone]; i < surface->first_patch[bone + 1]; i++)
            find_lower(&lowest, surface, &surface->patches[i], skin);
    }
    /* Legs that end in a point, with nothing weighted to a foot, stand on their shins. */
    return !lowest.point && mari_support_is_foot(support)
               ? lowest_of(fit, support - MARI_SUPPORT_FOOT + MARI_SUPPORT_KNEE, skin)
               : lowest;
}

static void keep_above_floor(const mari_fit *fit, mari_solver *solver, int frame, mari_bone bone,
                             int support)
{
    const mari_surface *surface = fit->surface;
    float level = mari_support_is_foot(support)
                      ? mari_min(swing_clearance_share * fit->contacts->of[support][frame].height,
                                 most_swing_clearance * surface->size)
                      : 0.0f;
    if (solver->performance->poses[frame].at[bone].y - surface->reach[bone] > level) return;
    for (int i = surface->first_patch[bone]; i < surface->first_patch[bone + 1]; i++) {
        low_point lowest = {NULL, level};
        find_lower(&lowest, surface, &surface->patches[i], &solver->frames[frame].skin);
        if (!lowest.point) continue;
        mari_gradient gradient = {{0.0f}};
        mari_gradient_add_point(&gradient, solver, frame, lowest.point, MARI_AXIS_Y);
        float tolerance = sole_depth_tolerance * surface->size *
                          (mari_support_is_foot(support) ? 1.0f : body_depth_factor);
        mari_solver_add(solver, frame, &gradient, NULL, lowest.y - level, tolerance, 1.0f);
    }
}

/* Brings the part's lowest point to the contact's height. The term pulls on the joint, since
 * pulling on that point would tip the part. */
static void bring_to_height(const mari_fit *fit, mari_solver *solver, int frame, int support)
{
    const mari_contact *contact = &fit->contacts->of[support][frame];
    low_point lowest = lowest_of(fit, support, &solver->frames[frame].skin);
    if (!lowest.point) return;
    mari_bone bone = mari_support_bone((mari_support)support);
    mari_skin_point joint = mari_rigid_point(bone, solver->performance->figure.t_at[bone]);
    mari_gradient gradient = {{0.0f}};
    mari_gradient_add_point(&gradient, solver, frame, &joint, MARI_AXIS_Y);
    float residual = lowest.y - contact->height, tolerance = tolerances[support].height *
                                                             fit->surface->size *
                                                             tolerance_factor(fit, frame, support);
    mari_solver_add(solver, frame, &gradient, NULL, residual,
                    mari_solver_huber_tolerance(solver, tolerance, height_huber_share * residual),
                    contact->height_weight);
}

/* A sole or palm that is nearly flat is laid flat; a palm also keeps its orientation as the arm
 * bends. */
static void lay_flat(const mari_fit *fit, mari_solver *solver, int frame, int support)
{
    const mari_contact *contact = &fit->contacts->of[support][frame];
    mari_bone bone = mari_support_bone((mari_support)support);
    mari_quat uncorrected = solver->uncorrected[frame].turn[bone];
    if (mari_support_is_foot(support)) {
        if (contact->flat_weight > 0.0f)
            mari_solver_aim(solver, frame, bone, MARI_AXIS_Y, MARI_AXIS_Y, sole_tilt_tolerance,
                            contact->flat_weight);
        return;
    }
    mari_quat level = mari_quat_between(mari_quat_rotate(uncorrected, MARI_AXIS_Y), MARI_AXIS_Y);
    mari_quat goal = mari_quat_mul(
        mari_quat_nlerp(mari_quat_identity(), level, contact->flat_weight), uncorrected);
    mari_solver_aim(solver, frame, bone, MARI_AXIS_Y, mari_quat_rotate(goal, MARI_AXIS_Y),
                    palm_tilt_tolerance, contact->height_weight);
    mari_solver_aim(solver, frame, bone, MARI_AXIS_X, mari_quat_rotate(goal, MARI_AXIS_X),
                    palm_tilt_tolerance, contact->height_weight);
}

/* Finds the point that must not slide in the step to `frame`. It is at the height of the lowest
 * skin, under the joint on which the source pivots. A rolling part does not move such a point
 * sideways. */
static bool find_pivot(mari_skin_point *pivot, const mari_fit *fit, int frame, int support)
{
    const mari_figure *figure = &fit->solver.performance->figure;
    const mari_skin_pose *now = &fit->solver.frames[frame].skin,
                         *before = &fit->solver.frames[frame - 1].skin;
    mari_skin_pose middle;
    for (int i = 0; i < figure->bone_count; i++) {
        mari_bone bone = figure->bones[i];
        for (int k = 0; k < 12; k++)
            middle.of[bone].m[k / 4][k % 4] =
                0.5f * (now->of[bone].m[k / 4][k % 4] + before->of[bone].m[k / 4][k % 4]);
    }
    low_point lowest = lowest_of(fit, support, &middle);
    if (!lowest.point) return false;
    *pivot = *lowest.point;
    if (!mari_support_lies_flat(support)) return true;
    mari_bone bone = mari_support_bone((mari_support)support);
    mari_vec3 joint = figure->t_at[bone];
    if (mari_support_is_foot(support)) {
        mari_bone toes = mari_bone_after(bone);
        mari_vec3 ball = mari_figure_has(figure, toes) ? figure->t_at[toes] : pivot->t_at;
        joint = mari_vec3_lerp(joint, ball, fit->contacts->of[support][frame].toe_share);
    }
    mari_vec3 way =
        mari_vec3_sub(mari_mat34_point(middle.of[bone], joint), mari_skin_point_at(pivot, &middle));
    way.y = 0.0f;
    /* The pivot moves only as far as the skin stays on the floor. */
    mari_vec3 t_way = mari_mat34_vector(mari_mat34_inverse(middle.of[pivot->bones[0]]), way);
    pivot->t_at = mari_vec3_add_scaled(
        pivot->t_at, t_way,
        mari_smoothstep(tipped_pivot_rise, level_pivot_rise, fabsf(t_way.y) / fit->surface->size));
    return true;
}

static mari_vec3 pivot_velocity(const mari_fit *fit, int frame, const mari_skin_point *pivot)
{
    const mari_solver_frame *frames = fit->solver.frames;
    mari_vec3 step = mari_vec3_sub(mari_skin_point_at(pivot, &frames[frame].skin),
                                   mari_skin_point_at(pivot, &frames[frame - 1].skin));
    step.y = 0.0f;
    return mari_vec3_scale(step, fit->source->frame_rate);
}

static void pin(const mari_fit *fit, mari_solver *solver, int frame, int support)
{
    const mari_contact *contact = &fit->contacts->of[support][frame];
    mari_skin_point pivot;
    if (!find_pivot(&pivot, fit, frame, support)) return;
    mari_vec3 residual = mari_vec3_sub(pivot_velocity(fit, frame, &pivot), contact->velocity);
    float tolerance =
        tolerances[support].speed * fit->surface->size * tolerance_factor(fit, frame, support) +
        slide_tolerance_share *
            mari_vec3_distance(contact->velocity, fit->contacts->floor_velocity);
    for (int i = 0; i < 2; i++) {
        mari_vec3 along = i ? MARI_AXIS_Z : MARI_AXIS_X;
        mari_gradient now = {{0.0f}}, before = {{0.0f}};
        mari_gradient_add_point(&now, solver, frame, &pivot,
                                mari_vec3_scale(along, fit->source->frame_rate));
        mari_gradient_add_point(&before, solver, frame - 1, &pivot,
                                mari_vec3_scale(along, -fit->source->frame_rate));
        mari_solver_add(solver, frame, &now, &before, mari_vec3_dot(residual, along),
                        mari_solver_huber_tolerance(solver, tolerance, mari_vec3_length(residual)),
                        contact->pin_weight);
    }
}

static bool is_moving(const mari_fit *fit, int support)
{
    return fit->moving & (is_arm(support) ? MARI_FREE_ARMS : MARI_FREE_BODY);
}

static void add(void *data, mari_fit *fit, int slot, int frame)
{
    (void)data, (void)slot;
    mari_solver *solver = &fit->solver;
    const mari_figure *figure = &solver->performance->figure;
    for (int i = 0; i < figure->bone_count; i++) {
        int support = support_of(figure->bones[i]);
        if (is_moving(fit, support))
            keep_above_floor(fit, solver, frame, figure->bones[i], support);
    }
    for (int support = 0; support < MARI_SUPPORT_COUNT; support++) {
        const mari_contact *contact = &fit->contacts->of[support][frame];
        if (!is_moving(fit, support)) continue;
        if (contact->height_weight > 0.0f) bring_to_height(fit, solver, frame, support);
        if (contact->height_weight > 0.0f && mari_support_lies_flat(support))
            lay_flat(fit, solver, frame, support);
    }
}

static void add_pins(void *data, mari_fit *fit, int frame)
{
    (void)data;
    for (int support = 0; support < MARI_SUPPORT_COUNT && fit->options->pin; support++) {
        if (is_moving(fit, support) && fit->contacts->of[support][frame].pin_weight > 0.0f)
            pin(fit, &fit->solver, frame, support);
    }
}

static bool arms_reach_floor(const void *data, const mari_fit *fit)
{
    (void)data;
    for (int frame = 0; frame < fit->source->frame_count; frame++) {
        for (int support = 0; support < MARI_SUPPORT_COUNT; support++) {
            if (!is_arm(support)) continue;
            if (fit->contacts->of[support][frame].height_weight > 0.0f) return true;
            if (lowest_of(fit, support, &fit->solver.frames[frame].skin).y <
                arm_floor_margin * fit->surface->size)
                return true;
        }
    }
    return false;
}

static void measure(float *faults, void *data, mari_fit *fit, int slot, int frame)
{
    (void)data, (void)slot;
    const mari_skin_pose *skin = &fit->solver.frames[frame].skin;
    low_point lowest = {NULL, 0.0f};
    for (int i = 0; i < fit->surface->patch_count; i++)
        find_lower(&lowest, fit->surface, &fit->surface->patches[i], skin);
    faults[MARI_FAULT_BODY_DEPTH] = 0.0f - lowest.y;
    faults[MARI_FAULT_SOLE_DEPTH] = 0.0f;
    for (int support = MARI_SUPPORT_FOOT; mari_support_is_foot(support); support++) {
        const mari_contact *contact = &fit->contacts->of[support][frame];
        lowest = lowest_of(fit, support, skin);
        if (!lowest.point) continue;
        faults[MARI_FAULT_SOLE_DEPTH] = mari_max(faults[MARI_FAULT_SOLE_DEPTH], -lowest.y);
        if (!contact->planted || contact->pin_weight < 1.0f) continue;
        faults[MARI_FAULT_HOVER] =
            mari_max(faults[MARI_FAULT_HOVER],
                     mari_max(lowest.y - mari_max(contact->clearance, 0.0f), 0.0f));
        mari_skin_point pivot;
        if (frame == 0 || !find_pivot(&pivot, fit, frame, support)) continue;
        float slide =
            mari_vec3_distance(pivot_velocity(fit, frame, &pivot), fit->contacts->floor_velocity);
        faults[MARI_FAULT_SKATE] =
            mari_max(faults[MARI_FAULT_SKATE], mari_max(slide - contact->slide, 0.0f));
    }
}

static bool is_wanted(const mari_fit *fit)
{
    return fit->options->ground;
}

const mari_fit_term mari_ground_term = {
    .solves = MARI_SOLVE_BODY | MARI_SOLVE_ARMS,
    .is_wanted = is_wanted,
    .needs_arms = arms_reach_floor,
    .add = add,
    .add_step = add_pins,
    .measure = measure,
    .faults = 1 << MARI_FAULT_SOLE_DEPTH | 1 << MARI_FAULT_BODY_DEPTH | 1 << MARI_FAULT_HOVER |
              1 << MARI_FAULT_SKATE,
};
