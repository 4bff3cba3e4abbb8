/* Keeping a hand on what it rests on in the source: the trunk, the head, a leg or the other arm.
 * The source has no skin, so an ordinary person's is assumed for it. */
#include "retarget/fit/terms.h"

#define DEGREES MARI_RADIANS_PER_DEGREE

/* A hand rests on a part within the first of each pair, and not at all past the second. These are
 * leg lengths from the middle of the palm to the trunk or head, leg lengths from the hand's skin to
 * a limb's, and leg lengths a second over either. */
static const float resting_gap = 0.035f, free_gap = 0.07f;
static const float resting_limb_gap = 0.02f, free_limb_gap = 0.055f;
static const float resting_speed = 0.15f, free_speed = 0.35f;

/* An arm that only hangs beside the hip or thigh is left alone. A hand was brought there on purpose
 * when the elbow is bent, or the thigh raised, by the first angle; and not under the second. */
static const float resting_bend = 60.0f * DEGREES, hanging_bend = 40.0f * DEGREES;
static const float raised_thigh = 45.0f * DEGREES, standing_thigh = 25.0f * DEGREES;

/* Metres on a person of ordinary size: the tolerances of the gap and of the place along a limb, and
 * how far from the skin a hand is still drawn to the trunk or head, and to a limb. */
static const float gap_tolerance = 0.01f, place_tolerance = 0.05f;
static const float longest_pull = 0.12f, longest_limb_pull = 0.25f;

/* The report counts a gap from this weight on, and looks this many metres for the skin. */
static const float sure_weight = 0.9f, widest_measured_gap = 1.0f;

/* The trunk's two volumes and the head, then the sections of the limbs. */
enum { first_limb_part = MARI_VOLUME_HEAD + 1, part_count = first_limb_part + MARI_SECTION_COUNT };

typedef struct resting {
    float (*weights)[2][part_count]; /* for each frame and hand */
} resting;

/* An ordinary person's belly, chest and head as ellipsoids, in leg lengths from a bone. */
typedef struct body_ellipsoid {
    mari_bone bone;
    mari_vec3 centre, radii;
} body_ellipsoid;

/* In leg lengths from a bone's joint, along its axes of the T-pose. */
static mari_vec3 palm_from(const mari_fit *fit, int side, mari_bone bone, int frame)
{
    const mari_performance *source = fit->source;
    const mari_figure_pose *pose = &source->poses[frame];
    mari_vec3 palm = mari_palm_at(source, &fit->source_hands[side], frame);
    return mari_vec3_scale(
        mari_quat_rotate(mari_quat_inverse(pose->turn[bone]), mari_vec3_sub(palm, pose->at[bone])),
        1.0f / source->figure.leg_length);
}

/* How surely a hand moves with a bone. */
static float stillness(const mari_fit *fit, int side, mari_bone bone, int frame)
{
    int before = mari_max_int(frame - 1, 0),
        after = mari_min_int(frame + 1, fit->source->frame_count - 1);
    float step =
        mari_vec3_distance(palm_from(fit, side, bone, after), palm_from(fit, side, bone, before));
    return mari_smoothstep(free_speed, resting_speed,
                           step * fit->source->frame_rate / (float)mari_max_int(after - before, 1));
}

static float elbow_weight(const mari_figure_pose *pose, int side)
{
    mari_limb_bones arm = mari_arm_bones(side);
    return mari_smoothstep(hanging_bend, resting_bend,
                           mari_vec3_angle(mari_pose_segment(pose, arm.upper, arm.lower),
                                           mari_pose_segment(pose, arm.lower, arm.end)));
}

static float weight_on_ellipsoid(const mari_fit *fit, int side, const body_ellipsoid *part,
                                 int frame)
{
    mari_vec3 at = mari_vec3_sub(palm_from(fit, side, part->bone, frame), part->centre);
    float ratio = mari_vec3_length(
        (mari_vec3){at.x / part->radii.x, at.y / part->radii.y, at.z / part->radii.z});
    float gap = mari_vec3_length(at) * (1.0f - 1.0f / mari_max(ratio, 1.0f));
    if (gap >= free_gap) return 0.0f;
    return mari_smoothstep(free_gap, resting_gap, gap) * stillness(fit, side, part->bone, frame) *
           elbow_weight(&fit->source->poses[frame], side);
}

static float weight_on_limb(const mari_fit *fit, int side, int section, int frame)
{
    int kind = section % MARI_SECTIONS_A_SIDE;
    bool is_own_arm = kind < MARI_SECTION_THIGH && section / MARI_SECTIONS_A_SIDE == side;
    if (is_own_arm || kind == MARI_SECTION_HAND) return 0.0f;
    const mari_figure_pose *pose = &fit->source->poses[frame];
    const mari_section *of = fit->source_capsules->of;
    float legs = fit->source->figure.leg_length,
          weight = stillness(fit, side, of[section].bone, frame);
    mari_capsule_gap gap;
    if (weight == 0.0f || !mari_sections_nearest(&gap, fit->source_capsules, pose,
                                                 mari_section_on(MARI_SECTION_HAND, side), section,
                                                 free_limb_gap * legs))
        return 0.0f;
    if (kind == MARI_SECTION_THIGH) {
        mari_bone thigh = of[section].bone;
        float raised =
            mari_vec3_angle(mari_pose_segment(pose, thigh, mari_bone_after(thigh)),
                            mari_vec3_sub(mari_pelvis(pose->at), pose->at[MARI_BONE_HEAD]));
        weight *= mari_max(elbow_weight(pose, side),
                           mari_smoothstep(standing_thigh, raised_thigh, raised));
    }
    /* The floor has the first claim on a hand that lies there, beside a leg. */
    return weight * mari_smoothstep(free_limb_gap, resting_limb_gap, gap.metres / legs) *
           (1.0f - fit->contacts->of[MARI_SUPPORT_HAND + side][frame].height_weight);
}

static bool begin(void **data, mari_fit *fit, mari_arena *arena)
{
    const mari_figure *figure = &fit->source->figure;
    resting *rests = *data = MARI_NEW(arena, resting, 1);
    if (!rests) return false;
    rests->weights =
        mari_arena_alloc(arena, (size_t)fit->source->frame_count, sizeof *rests->weights);
    mari_bone chest = (mari_bone)mari_humanoid_parent(&figure->map, MARI_BONE_NECK);
    float legs = figure->leg_length, shoulders = figure->t_at[MARI_BONE_LEFT_UPPER_ARM].y;
    const body_ellipsoid ellipsoids[first_limb_part] = {
        {MARI_BONE_HIPS,
         {0.0f, (mari_pelvis(figure->t_at).y - figure->t_at[MARI_BONE_HIPS].y) / legs + 0.1f,
          0.01f},
         {0.19f, 0.28f, 0.135f}},
        {chest,
         {0.0f, (shoulders - figure->t_at[chest].y) / legs - 0.12f, 0.03f},
         {0.19f, 0.22f, 0.14f}},
        {MARI_BONE_HEAD, {0.0f, 0.07f, 0.04f}, {0.1f, 0.15f, 0.13f}},
    };
    for (int frame = 0; rests->weights && frame < fit->source->frame_count; frame++) {
        for (int side = 0; side < 2; side++) {
            for (int part = 0; part < part_count; part++) {
                rests->weights[frame][side][part] =
                    part < first_limb_part
                        ? weight_on_ellipsoid(fit, side, &ellipsoids[part], frame)
                        : weight_on_limb(fit, side, part - first_limb_part, frame);
            }
        }
    }
    return rests->weights != NULL;
}

/* A hand's depth in a part, if its gap is under `within`; otherwise -INFINITY. */
static mari_depth depth_in(mari_fit *fit, int slot, int frame, int side, int part, float within)
{
    static const mari_depth far = {-INFINITY, {0.0f, 1.0f, 0.0f}};
    int section = part - first_limb_part;
    if (part < first_limb_part || section % MARI_SECTIONS_A_SIDE == MARI_SECTION_THIGH) {
        int kind =
            part < first_limb_part ? part : MARI_VOLUME_LEFT_THIGH + section / MARI_SECTIONS_A_SIDE;
        mari_proximity found =
            mari_fit_find_proximity(fit, slot, side, (mari_volume_kind)kind, within);
        if (found.point) return found.depth;
        if (part < first_limb_part) return far;
    }
    mari_capsule_gap gap;
    if (!mari_sections_nearest(&gap, fit->capsules, &fit->solver.performance->poses[frame],
                               mari_section_on(MARI_SECTION_HAND, side), section, within))
        return far;
    return (mari_depth){-gap.metres, mari_vec3_normalize(gap.apart, MARI_AXIS_Y)};
}

/* Keeps the palm as far along a limb as the source's is, so that a hand on the knee stays there. */
static void keep_place(mari_fit *fit, int frame, int side, int section, float weight)
{
    mari_solver *solver = &fit->solver;
    const mari_performance *performance = solver->performance;
    mari_bone bone = fit->capsules->of[section].bone;
    if (section % MARI_SECTIONS_A_SIDE == MARI_SECTION_FOOT) return;
    mari_bone next = mari_bone_after(bone);
    const mari_vec3 *source_at = fit->source->poses[frame].at;
    mari_vec3 source_line = mari_vec3_sub(source_at[next], source_at[bone]);
    float share =
        mari_vec3_dot(mari_vec3_sub(mari_palm_at(fit->source, &fit->source_hands[side], frame),
                                    source_at[bone]),
                      source_line) /
        mari_max(mari_vec3_dot(source_line, source_line), MARI_LEAST_DISTANCE);
    const mari_vec3 *t_at = performance->figure.t_at;
    mari_skin_point place = mari_rigid_point(bone, mari_vec3_lerp(t_at[bone], t_at[next], share));
    mari_vec3 along =
        mari_vec3_normalize(mari_pose_segment(&performance->poses[frame], bone, next), MARI_AXIS_Y);
    float residual =
        mari_vec3_dot(mari_vec3_sub(mari_palm_at(performance, &fit->hands[side], frame),
                                    mari_skin_point_at(&place, &solver->frames[frame].skin)),
                      along);
    mari_gradient gradient = {0};
    mari_gradient_add_point(&gradient, solver, frame, &fit->hands[side].palm, along);
    mari_gradient_add_point(&gradient, solver, frame, &place, mari_vec3_negate(along));
    mari_solver_add(
        solver, frame, &gradient, NULL, residual,
        mari_solver_huber_tolerance(solver, place_tolerance * fit->surface->size, residual),
        weight);
}

/* Draws a hand onto the nearest skin of the parts that it rests on. */
static void add_hand(const float *weights, mari_fit *fit, int slot, int frame, int side)
{
    mari_depth nearest = {-INFINITY, MARI_AXIS_Y};
    float weight = 0.0f, size = fit->surface->size;
    for (int part = 0; part < part_count; part++) {
        if (weights[part] == 0.0f) continue;
        float pull = (part < first_limb_part ? longest_pull : longest_limb_pull) * size;
        mari_depth depth = depth_in(fit, slot, frame, side, part, mari_min(pull, -nearest.metres));
        if (depth.metres > nearest.metres) nearest = depth;
        weight = mari_max(weight, weights[part]);
        if (part >= first_limb_part)
            keep_place(fit, frame, side, part - first_limb_part, weights[part]);
    }
    if (!isfinite(nearest.metres) || nearest.metres > 0.0f) return;
    mari_gradient gradient = {0};
    mari_gradient_add_point(&gradient, &fit->solver, frame, &fit->hands[side].palm, nearest.out);
    mari_solver_add(&fit->solver, frame, &gradient, NULL, -nearest.metres, gap_tolerance * size,
                    weight);
}

static void add(void *data, mari_fit *fit, int slot, int frame)
{
    const resting *rests = data;
    for (int side = 0; side < 2; side++)
        add_hand(rests->weights[frame][side], fit, slot, frame, side);
}

static void measure(float *faults, void *data, mari_fit *fit, int slot, int frame)
{
    const resting *rests = data;
    for (int side = 0; side < 2; side++) {
        const float *weights = rests->weights[frame][side];
        bool rests_surely = false;
        for (int part = 0; part < part_count; part++) rests_surely |= weights[part] >= sure_weight;
        float widest = widest_measured_gap * fit->surface->size, gap = widest;
        for (int part = 0; rests_surely && part < part_count; part++) {
            if (weights[part] > 0.0f)
                gap = mari_min(gap, -depth_in(fit, slot, frame, side, part, gap).metres);
        }
        if (gap < widest)
            faults[MARI_FAULT_LOST_TOUCH] =
                mari_max(faults[MARI_FAULT_LOST_TOUCH], mari_max(gap, 0.0f));
    }
}

static bool is_wanted(const mari_fit *fit)
{
    return fit->options->touch;
}

const mari_fit_term mari_resting_term = {
    .solves = MARI_SOLVE_ARMS,
    .is_wanted = is_wanted,
    .begin = begin,
    .add = add,
    .measure = measure,
    .faults = 1 << MARI_FAULT_LOST_TOUCH,
};
