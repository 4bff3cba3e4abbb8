/* The fit's terms for the floor. Lengths and speeds are for a person of ordinary size. */
#include "retarget/fit/terms.h"

#include "body/lowest.h"

#define DEGREES MARI_RADIANS_PER_DEGREE

/* Metres that a sole may sink, and other skin, which shows it less. */
static const float sole_depth_tolerance = 0.0002f, body_depth_tolerance = 0.0003f;

/* Metres and m/s for each support. Those of an elbow and the back are wide, so that they give way
 * when the avatar's shape cannot put every part on the floor. */
static const struct {
    float height, speed;
} tolerances[MARI_SUPPORT_COUNT] = {
    [MARI_SUPPORT_FOOT + MARI_LEFT] = {0.001f, 0.01f},
    [MARI_SUPPORT_FOOT + MARI_RIGHT] = {0.001f, 0.01f},
    [MARI_SUPPORT_HAND + MARI_LEFT] = {0.002f, 0.008f},
    [MARI_SUPPORT_HAND + MARI_RIGHT] = {0.002f, 0.008f},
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
static const float sole_tilt_tolerance = 1.5f * DEGREES, palm_tilt_tolerance = 2.0f * DEGREES;

/* Metres. A pivot moves under its joint if that changes its height in the T-pose by less than the
 * first, and not at all past the second, where the foot is tipped onto its edge. */
static const float level_pivot_rise = 0.003f, tipped_pivot_rise = 0.012f;

/* Leg lengths above the floor, at which the source's wrist bears weight, and at which it has left.
 */
static const float low_wrist = 0.08f, raised_wrist = 0.16f;

/* A pin's pull stops growing when its residual passes its tolerance. A palm has to move the whole
 * body above it, so only this share of its residual counts. */
static const float palm_huber_share = 0.3f;

/* A deliberate slide is matched less closely than standing still: to this share of its speed. */
static const float slide_tolerance_share = 0.035f;

/* Metres. An arm this near the floor may be pushed into it when the body is corrected. */
static const float arm_floor_margin = 0.1f;

/* The neck, head and shoulders are no support, but they too are kept above the floor. */
static const mari_bone_range unsupported[] = {{MARI_BONE_NECK, MARI_BONE_LEFT_SHOULDER},
                                              {MARI_BONE_LEFT_EYE, MARI_BONE_RIGHT_SHOULDER},
                                              {MARI_BONE_RIGHT_EYE, MARI_BONE_RIGHT_EYE}};

/* The bones whose skin each support stands on. */
static const mari_bone_range support_bones[MARI_SUPPORT_COUNT] = {
    [MARI_SUPPORT_FOOT + MARI_LEFT] = {MARI_BONE_LEFT_FOOT, MARI_BONE_LEFT_TOES},
    [MARI_SUPPORT_FOOT + MARI_RIGHT] = {MARI_BONE_RIGHT_FOOT, MARI_BONE_RIGHT_TOES},
    [MARI_SUPPORT_HAND + MARI_LEFT] = {MARI_BONE_LEFT_HAND, MARI_BONE_LEFT_LITTLE_DISTAL},
    [MARI_SUPPORT_HAND + MARI_RIGHT] = {MARI_BONE_RIGHT_HAND, MARI_BONE_RIGHT_LITTLE_DISTAL},
    [MARI_SUPPORT_KNEE + MARI_LEFT] = {MARI_BONE_LEFT_UPPER_LEG, MARI_BONE_LEFT_LOWER_LEG},
    [MARI_SUPPORT_KNEE + MARI_RIGHT] = {MARI_BONE_RIGHT_UPPER_LEG, MARI_BONE_RIGHT_LOWER_LEG},
    [MARI_SUPPORT_ELBOW + MARI_LEFT] = {MARI_BONE_LEFT_UPPER_ARM, MARI_BONE_LEFT_LOWER_ARM},
    [MARI_SUPPORT_ELBOW + MARI_RIGHT] = {MARI_BONE_RIGHT_UPPER_ARM, MARI_BONE_RIGHT_LOWER_ARM},
    [MARI_SUPPORT_SEAT] = {MARI_BONE_HIPS, MARI_BONE_HIPS},
    [MARI_SUPPORT_BACK] = {MARI_BONE_SPINE, MARI_BONE_UPPER_CHEST},
};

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

static mari_low_point lowest_of(const mari_fit *fit, int support, const mari_skin_pose *skin)
{
    mari_low_point lowest =
        mari_surface_lowest(fit->surface, support_bones[support], skin, INFINITY);
    /* Legs that end in a point, with nothing weighted to a foot, stand on their shins. */
    return !lowest.point && mari_support_is_foot(support)
               ? lowest_of(fit, support - MARI_SUPPORT_FOOT + MARI_SUPPORT_KNEE, skin)
               : lowest;
}

typedef struct floor_level {
    mari_solver *solver;
    int frame;
    float height, tolerance;
} floor_level;

static void lift_point(void *context, mari_low_point low)
{
    const floor_level *level = context;
    mari_gradient gradient = {0};
    mari_gradient_add_point(&gradient, level->solver, level->frame, low.point, MARI_AXIS_Y);
    mari_solver_add(level->solver, level->frame, &gradient, NULL, low.y - level->height,
                    level->tolerance, 1.0f);
}

/* Asks the lowest point of each patch of some bones to be no lower than `height`. */
static void keep_above(mari_fit *fit, int frame, mari_bone_range bones, float height,
                       float tolerance)
{
    floor_level level = {&fit->solver, frame, height, tolerance * fit->surface->size};
    mari_surface_visit_low(fit->surface, bones, &fit->solver.frames[frame].skin, height, lift_point,
                           &level);
}

static void keep_above_floor(mari_fit *fit, int frame, int support)
{
    if (mari_support_is_foot(support)) {
        float level = mari_min(swing_clearance_share * fit->contacts->of[support][frame].height,
                               most_swing_clearance * fit->surface->size);
        keep_above(fit, frame, support_bones[support], level, sole_depth_tolerance);
    } else {
        keep_above(fit, frame, support_bones[support], 0.0f, body_depth_tolerance);
    }
}

/* An arm's length differs from the source's far more than a leg's, so a hand has further to go. It
 * is guided firmly from as high as its height is followed at all, or it would land with a jolt. */
static float height_weight(const mari_fit *fit, int frame, int support)
{
    float weight = fit->contacts->of[support][frame].height_weight;
    return mari_support_is_hand(support) ? sqrtf(sqrtf(weight)) : weight;
}

static float pin_weight(const mari_fit *fit, int frame, int support)
{
    float weight = fit->contacts->of[support][frame].pin_weight;
    return mari_support_is_hand(support) ? mari_max(weight, height_weight(fit, frame, support))
                                         : weight;
}

/* Brings the part's lowest point to the contact's height. The term pulls on the joint, since
 * pulling on that point would tip the part. */
static void bring_to_height(const mari_fit *fit, mari_solver *solver, int frame, int support)
{
    const mari_contact *contact = &fit->contacts->of[support][frame];
    mari_low_point lowest = lowest_of(fit, support, &solver->frames[frame].skin);
    if (!lowest.point) return;
    mari_bone bone = mari_support_bone((mari_support)support);
    mari_skin_point joint = mari_rigid_point(bone, solver->performance->figure.t_at[bone]);
    mari_gradient gradient = {0};
    mari_gradient_add_point(&gradient, solver, frame, &joint, MARI_AXIS_Y);
    float residual = lowest.y - contact->height, tolerance = tolerances[support].height *
                                                             fit->surface->size *
                                                             tolerance_factor(fit, frame, support);
    mari_solver_add(solver, frame, &gradient, NULL, residual,
                    mari_solver_huber_tolerance(solver, tolerance, height_huber_share * residual),
                    height_weight(fit, frame, support));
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

/* A hand that bears weight turns about its wrist. One that is leaving turns about its fingers. */
static void move_to_wrist(mari_skin_point *pivot, const mari_fit *fit, int frame, int support)
{
    const mari_performance *performance = fit->solver.performance;
    mari_bone wrist = mari_support_bone((mari_support)support);
    const mari_skin_pose *skin = &fit->solver.frames[frame].skin;
    float height = fit->source->poses[frame].at[wrist].y / performance->figure.leg_length;
    mari_vec3 on_hand =
        mari_mat34_point(mari_mat34_inverse(skin->of[wrist]), mari_skin_point_at(pivot, skin));
    *pivot =
        mari_rigid_point(wrist, mari_vec3_lerp(on_hand, performance->figure.t_at[wrist],
                                               mari_smoothstep(raised_wrist, low_wrist, height)));
}

/* Finds the point that must not slide in the step to `frame`. It is at the height of the lowest
 * skin, under the joint on which the source pivots. A rolling part does not move such a point
 * sideways. */
static bool find_pivot(mari_skin_point *pivot, const mari_fit *fit, int frame, int support)
{
    const mari_figure *figure = &fit->solver.performance->figure;
    const mari_skin_pose *now = &fit->solver.frames[frame].skin,
                         *before = &fit->solver.frames[frame - 1].skin;
    mari_skin_pose middle; /* only the rows that give heights */
    for (int i = 0; i < figure->bone_count; i++) {
        mari_bone bone = figure->bones[i];
        for (int k = 0; k < 4; k++)
            middle.of[bone].m[1][k] = 0.5f * (now->of[bone].m[1][k] + before->of[bone].m[1][k]);
    }
    mari_low_point lowest = lowest_of(fit, support, &middle);
    if (!lowest.point) return false;
    *pivot = *lowest.point;
    if (mari_support_is_hand(support)) move_to_wrist(pivot, fit, frame, support);
    if (!mari_support_is_foot(support)) return true;
    mari_bone bone = mari_support_bone((mari_support)support), toes = mari_bone_after(bone);
    middle.of[bone] = mari_mat34_lerp(before->of[bone], now->of[bone], 0.5f);
    for (int i = 0; i < pivot->bone_count; i++) {
        int own = pivot->bones[i];
        middle.of[own] = mari_mat34_lerp(before->of[own], now->of[own], 0.5f);
    }
    mari_vec3 ball = mari_figure_has(figure, toes) ? figure->t_at[toes] : pivot->t_at;
    mari_vec3 joint =
        mari_vec3_lerp(figure->t_at[bone], ball, fit->contacts->of[support][frame].toe_share);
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
            mari_min(mari_vec3_distance(contact->velocity, fit->contacts->floor_velocity),
                     mari_vec3_length(contact->velocity));
    float huber_share = mari_support_is_hand(support) ? palm_huber_share : 1.0f;
    for (int i = 0; i < 2; i++) {
        mari_vec3 along = i ? MARI_AXIS_Z : MARI_AXIS_X;
        mari_gradient now = {0}, before = {0};
        mari_gradient_add_point(&now, solver, frame, &pivot,
                                mari_vec3_scale(along, fit->source->frame_rate));
        mari_gradient_add_point(&before, solver, frame - 1, &pivot,
                                mari_vec3_scale(along, -fit->source->frame_rate));
        mari_solver_add(solver, frame, &now, &before, mari_vec3_dot(residual, along),
                        mari_solver_huber_tolerance(solver, tolerance,
                                                    huber_share * mari_vec3_length(residual)),
                        pin_weight(fit, frame, support));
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
    for (int i = 0; i < MARI_COUNT_OF(unsupported) && (fit->moving & MARI_FREE_BODY); i++)
        keep_above(fit, frame, unsupported[i], 0.0f, body_depth_tolerance);
    for (int support = 0; support < MARI_SUPPORT_COUNT; support++) {
        const mari_contact *contact = &fit->contacts->of[support][frame];
        if (!is_moving(fit, support)) continue;
        keep_above_floor(fit, frame, support);
        if (contact->height_weight > 0.0f) bring_to_height(fit, solver, frame, support);
        if (contact->height_weight > 0.0f && mari_support_lies_flat(support))
            lay_flat(fit, solver, frame, support);
    }
}

static void add_pins(void *data, mari_fit *fit, int frame)
{
    (void)data;
    for (int support = 0; support < MARI_SUPPORT_COUNT && fit->options->pin; support++) {
        if (is_moving(fit, support) && pin_weight(fit, frame, support) > 0.0f)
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
            if (mari_surface_lowest(fit->surface, support_bones[support],
                                    &fit->solver.frames[frame].skin,
                                    arm_floor_margin * fit->surface->size)
                    .point)
                return true;
        }
    }
    return false;
}

static void measure(float *faults, void *data, mari_fit *fit, int slot, int frame)
{
    (void)data, (void)slot;
    const mari_skin_pose *skin = &fit->solver.frames[frame].skin;
    mari_low_point lowest =
        mari_surface_lowest(fit->surface, (mari_bone_range){0, MARI_BONE_COUNT - 1}, skin, 0.0f);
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
    }
    for (int support = MARI_SUPPORT_FOOT; support < MARI_SUPPORT_ELBOW && frame > 0; support++) {
        const mari_contact *contact = &fit->contacts->of[support][frame];
        mari_skin_point pivot;
        if (!contact->planted || contact->pin_weight < 1.0f ||
            !find_pivot(&pivot, fit, frame, support))
            continue;
        float slide =
            mari_vec3_distance(pivot_velocity(fit, frame, &pivot), fit->contacts->floor_velocity);
        float *fault = &faults[mari_support_is_foot(support) ? MARI_FAULT_SKATE : MARI_FAULT_SLIDE];
        *fault = mari_max(*fault, mari_max(slide - contact->slide, 0.0f));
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
              1 << MARI_FAULT_SKATE | 1 << MARI_FAULT_SLIDE,
};
