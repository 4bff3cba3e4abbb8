#include "retarget/fit/fit.h"

#define DEGREES MARI_RADIANS_PER_DEGREE

/* Tolerances, in metres and m/s on a person of ordinary size. An elbow or a back gives way
 * to the other parts when the avatar's shape cannot put them all on the floor. */
static const float sinking_tolerance = 0.0002f;
static const struct {
    float height, speed;
} tolerances[MARI_SUPPORT_COUNT] = {
    {0.001f, 0.01f},  {0.001f, 0.01f}, {0.002f, 0.02f}, {0.002f, 0.02f}, {0.006f, 0.012f},
    {0.006f, 0.012f}, {0.03f, 0.3f},   {0.03f, 0.3f},   {0.002f, 0.05f}, {0.02f, 0.3f},
};

/* A swinging foot keeps half of the source's clearance, up to this, so that it does not scuff. */
static const float most_swing_clearance = 0.015f;

static int support_of(mari_bone bone)
{
    int side = mari_bone_side(bone);
    switch (side == MARI_RIGHT ? mari_bone_mirror(bone) : bone) {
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
    return support / 2 == MARI_SUPPORT_HAND / 2 || support / 2 == MARI_SUPPORT_ELBOW / 2;
}

static bool is_foot(int support)
{
    return support == MARI_SUPPORT_FOOT || support == MARI_SUPPORT_FOOT + 1;
}

/* Arms beside a body that sits or lies bear no weight, and need not reach the floor at its cost. */
static float slackness(const mari_fit *fit, int frame, int support)
{
    return is_arm(support) ? 1.0f + 7.0f * fit->contacts->of[MARI_SUPPORT_SEAT][frame].near : 1.0f;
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
    return !lowest.point && is_foot(support) ? lowest_of(fit, support + MARI_SUPPORT_KNEE, skin)
                                             : lowest;
}

static void keep_above_floor(const mari_fit *fit, mari_solver *solver, int frame, mari_bone bone,
                             int support)
{
    const mari_surface *surface = fit->surface;
    float level = is_foot(support) ? mari_min(0.5f * fit->contacts->of[support][frame].height,
                                              most_swing_clearance * surface->size)
                                   : 0.0f;
    if (solver->performance->poses[frame].at[bone].y - surface->reach[bone] > level) return;
    for (int i = surface->first_patch[bone]; i < surface->first_patch[bone + 1]; i++) {
        low_point lowest = {NULL, level};
        find_lower(&lowest, surface, &surface->patches[i], &solver->frames[frame].skin);
        if (!lowest.point) continue;
        mari_slopes slopes = {{0.0f}};
        mari_slopes_of_point(&slopes, solver, frame, lowest.point, MARI_AXIS_Y);
        float tolerance = sinking_tolerance * surface->size * (is_foot(support) ? 1.0f : 2.0f);
        mari_solver_add(solver, frame, &slopes, NULL, lowest.y - level, tolerance, 1.0f);
    }
}

/* It is the joint that is drawn down: drawing the lowest point would tip the part up on it. */
static void bring_to_height(const mari_fit *fit, mari_solver *solver, int frame, int support)
{
    const mari_contact *contact = &fit->contacts->of[support][frame];
    low_point lowest = lowest_of(fit, support, &solver->frames[frame].skin);
    if (!lowest.point) return;
    mari_bone bone = mari_support_bone((mari_support)support);
    mari_skin_point joint = mari_rigid_point(bone, solver->performance->figure.t_at[bone]);
    mari_slopes slopes = {{0.0f}};
    mari_slopes_of_point(&slopes, solver, frame, &joint, MARI_AXIS_Y);
    float excess = lowest.y - contact->height,
          tolerance =
              tolerances[support].height * fit->surface->size * slackness(fit, frame, support);
    mari_solver_add(solver, frame, &slopes, NULL, excess,
                    mari_solver_yielding(solver, tolerance, 0.3f * excess), contact->near);
}

/* A sole or palm that is nearly flat is laid flat; a palm also keeps its bearing as
 * the arm bends. */
static void lay_flat(const mari_fit *fit, mari_solver *solver, int frame, int support)
{
    const mari_contact *contact = &fit->contacts->of[support][frame];
    mari_bone bone = mari_support_bone((mari_support)support);
    mari_quat plain = solver->uncorrected[frame].turn[bone];
    if (is_foot(support)) {
        if (contact->flat > 0.0f)
            mari_solver_aim(solver, frame, bone, MARI_AXIS_Y, MARI_AXIS_Y, 1.5f * DEGREES,
                            contact->flat);
        return;
    }
    mari_quat level = mari_quat_between(mari_quat_rotate(plain, MARI_AXIS_Y), MARI_AXIS_Y);
    mari_quat goal =
        mari_quat_mul(mari_quat_nlerp(mari_quat_identity(), level, contact->flat), plain);
    mari_solver_aim(solver, frame, bone, MARI_AXIS_Y, mari_quat_rotate(goal, MARI_AXIS_Y),
                    3.0f * DEGREES, contact->near);
    mari_solver_aim(solver, frame, bone, MARI_AXIS_X, mari_quat_rotate(goal, MARI_AXIS_X),
                    3.0f * DEGREES, contact->near);
}

/* The point that must not slide in the step to `frame`: as low as the skin, and under the joint on
 * which the source pivots. A part that rolls moves no point at that height sideways. */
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
    if (support >= MARI_SUPPORT_KNEE) return true;
    mari_bone bone = mari_support_bone((mari_support)support);
    mari_vec3 joint = figure->t_at[bone];
    if (is_foot(support)) {
        mari_vec3 ball = mari_figure_has(figure, bone + 1) ? figure->t_at[bone + 1] : pivot->t_at;
        joint = mari_vec3_lerp(joint, ball, fit->contacts->of[support][frame].toe_share);
    }
    mari_vec3 way =
        mari_vec3_sub(mari_mat34_point(middle.of[bone], joint), mari_skin_point_at(pivot, &middle));
    way.y = 0.0f;
    /* Only as far as the skin stays on the floor: a tipped foot turns on its edge. */
    mari_vec3 t_way = mari_mat34_vector(mari_mat34_inverse(middle.of[pivot->bones[0]]), way);
    pivot->t_at = mari_vec3_add_scaled(
        pivot->t_at, t_way, mari_smoothstep(0.012f, 0.003f, fabsf(t_way.y) / fit->surface->size));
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
    mari_vec3 excess = mari_vec3_sub(pivot_velocity(fit, frame, &pivot), contact->velocity);
    /* A slide that the source means need not be matched as closely as standing still. */
    float tolerance =
        tolerances[support].speed * fit->surface->size * slackness(fit, frame, support) +
        0.035f * mari_vec3_distance(contact->velocity, fit->contacts->floor_velocity);
    for (int i = 0; i < 2; i++) {
        mari_vec3 along = i ? MARI_AXIS_Z : MARI_AXIS_X;
        mari_slopes now = {{0.0f}}, before = {{0.0f}};
        mari_slopes_of_point(&now, solver, frame, &pivot,
                             mari_vec3_scale(along, fit->source->frame_rate));
        mari_slopes_of_point(&before, solver, frame - 1, &pivot,
                             mari_vec3_scale(along, -fit->source->frame_rate));
        mari_solver_add(solver, frame, &now, &before, mari_vec3_dot(excess, along),
                        mari_solver_yielding(solver, tolerance, mari_vec3_length(excess)),
                        contact->held);
    }
}

static bool is_moving(const mari_fit *fit, int support)
{
    return fit->moving & (is_arm(support) ? MARI_FREE_ARMS : MARI_FREE_BODY);
}

void mari_fit_add_ground(const mari_fit *fit, mari_solver *solver, int frame)
{
    const mari_figure *figure = &solver->performance->figure;
    bool own = mari_solver_slot(solver, frame) != MARI_NONE;
    for (int i = 0; own && i < figure->bone_count; i++) {
        int support = support_of(figure->bones[i]);
        if (is_moving(fit, support))
            keep_above_floor(fit, solver, frame, figure->bones[i], support);
    }
    for (int support = 0; support < MARI_SUPPORT_COUNT; support++) {
        const mari_contact *contact = &fit->contacts->of[support][frame];
        if (!is_moving(fit, support)) continue;
        if (own && contact->near > 0.0f) bring_to_height(fit, solver, frame, support);
        if (own && contact->near > 0.0f && support < MARI_SUPPORT_KNEE)
            lay_flat(fit, solver, frame, support);
        if (frame > 0 && contact->held > 0.0f && fit->options->pin)
            pin(fit, solver, frame, support);
    }
}

bool mari_fit_arms_reach_floor(const mari_fit *fit)
{
    static const float near = 0.1f;
    for (int frame = 0; frame < fit->source->frame_count; frame++) {
        for (int support = 0; support < MARI_SUPPORT_COUNT; support++) {
            if (!is_arm(support)) continue;
            if (fit->contacts->of[support][frame].near > 0.0f) return true;
            if (lowest_of(fit, support, &fit->solver.frames[frame].skin).y <
                near * fit->surface->size)
                return true;
        }
    }
    return false;
}

void mari_fit_measure_ground(float *faults, const mari_fit *fit, int frame)
{
    const mari_skin_pose *skin = &fit->solver.frames[frame].skin;
    low_point lowest = {NULL, 0.0f};
    for (int i = 0; i < fit->surface->patch_count; i++)
        find_lower(&lowest, fit->surface, &fit->surface->patches[i], skin);
    faults[MARI_FAULT_BODY_DEPTH] = 0.0f - lowest.y;
    faults[MARI_FAULT_SOLE_DEPTH] = 0.0f;
    faults[MARI_FAULT_HOVER] = faults[MARI_FAULT_SKATE] = -1.0f;
    for (int support = MARI_SUPPORT_FOOT; is_foot(support); support++) {
        const mari_contact *contact = &fit->contacts->of[support][frame];
        lowest = lowest_of(fit, support, skin);
        if (!lowest.point) continue;
        faults[MARI_FAULT_SOLE_DEPTH] = mari_max(faults[MARI_FAULT_SOLE_DEPTH], -lowest.y);
        if (!contact->planted || contact->held < 1.0f) continue;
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
