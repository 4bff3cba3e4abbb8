/* Keeping the limbs out of each other. Lengths are metres on a person of ordinary size. */
#include "retarget/fit/terms.h"

/* Flesh gives, and so do sleeves and trousers. This is how far each section may be pressed in. */
static const float softness[MARI_SECTIONS_A_SIDE] = {
    [MARI_SECTION_UPPER_ARM] = 0.002f, [MARI_SECTION_FOREARM] = 0.001f,
    [MARI_SECTION_HAND] = 0.003f,      [MARI_SECTION_THIGH] = 0.012f,
    [MARI_SECTION_SHIN] = 0.006f,      [MARI_SECTION_FOOT] = 0.003f,
};

/* The overlap that the solver accepts. A term's pull stops growing when this share of its overlap
 * passes the tolerance, since some limbs are too thick to get clear. */
static const float arm_tolerance = 0.0015f, leg_tolerance = 0.005f, huber_share = 0.2f;

/* Limbs that only graze part by the shortest way. For each metre that they overlap, their axes
 * count as lying this many metres further towards the side that they have in the source. So the arm
 * that is in front there ends in front. */
static const float source_bias = 2.0f;

/* That side is clear when the axes there are this share of their two radii apart. Where they are
 * nearer, one limb is passing through the other, and the term fades so that it can. */
static const float clear_side_share = 0.5f;

enum { most_overlaps = 6 }; /* of two sections */

/* Each section from the first to the last of one limb, against each of another. */
typedef struct limb_pair {
    struct {
        int side;
        mari_section_kind first, last;
    } limbs[2];
    int moved;        /* MARI_FREE_ARMS or MARI_FREE_BODY */
    mari_fault fault; /* that it counts towards */
} limb_pair;

/* The thighs are volumes, which the arms keep out of as they do the trunk. */
#define ARM(side)                                                                                  \
    {                                                                                              \
        side, MARI_SECTION_UPPER_ARM, MARI_SECTION_HAND                                            \
    }
#define LEG(side)                                                                                  \
    {                                                                                              \
        side, MARI_SECTION_THIGH, MARI_SECTION_FOOT                                                \
    }
#define LOWER_ARM(side)                                                                            \
    {                                                                                              \
        side, MARI_SECTION_FOREARM, MARI_SECTION_HAND                                              \
    }
#define LOWER_LEG(side)                                                                            \
    {                                                                                              \
        side, MARI_SECTION_SHIN, MARI_SECTION_FOOT                                                 \
    }

static const limb_pair pairs[] = {
    {{LEG(MARI_LEFT), LEG(MARI_RIGHT)}, MARI_FREE_BODY, MARI_FAULT_LEG_IN_LEG},
    {{ARM(MARI_LEFT), ARM(MARI_RIGHT)}, MARI_FREE_ARMS, MARI_FAULT_ARM_IN_ARM},
    {{LOWER_ARM(MARI_LEFT), LOWER_LEG(MARI_LEFT)}, MARI_FREE_ARMS, MARI_FAULT_PENETRATION},
    {{LOWER_ARM(MARI_LEFT), LOWER_LEG(MARI_RIGHT)}, MARI_FREE_ARMS, MARI_FAULT_PENETRATION},
    {{LOWER_ARM(MARI_RIGHT), LOWER_LEG(MARI_LEFT)}, MARI_FREE_ARMS, MARI_FAULT_PENETRATION},
    {{LOWER_ARM(MARI_RIGHT), LOWER_LEG(MARI_RIGHT)}, MARI_FREE_ARMS, MARI_FAULT_PENETRATION},
};

/* Finds where two sections overlap by more than `allowed`, beyond what they do in the T-pose, and
 * takes both from the gaps. Fingers lie between each other too often to count. */
static int find_overlaps(mari_capsule_gap *gaps, const mari_fit *fit, mari_posed_limbs *limbs,
                         const int *sections, float allowed)
{
    const mari_performance *performance = fit->solver.performance;
    int found = mari_sections_near(gaps, most_overlaps, limbs, sections[0], sections[1], -allowed,
                                   false),
        count = 0;
    for (int i = 0; i < found; i++) {
        gaps[i].metres +=
            allowed - mari_min(mari_capsule_rest_gap(&gaps[i], &performance->figure), 0.0f);
        if (gaps[i].metres < 0.0f) gaps[count++] = gaps[i];
    }
    return count;
}

/* From the second section towards the first, and shorter the less clear the source is about it. In
 * a clap, its palms often pass right through each other, and only the way that they face tells. */
static mari_vec3 side_in_source(const mari_capsule_gap *gap, mari_vec3 facing)
{
    float radii = mari_vec3_length(gap->apart) - gap->metres;
    mari_vec3 side =
        mari_vec3_limit(mari_vec3_scale(gap->apart, 1.0f / (clear_side_share * radii)), 1.0f);
    return mari_vec3_add_scaled(facing, side, 1.0f - mari_vec3_length(facing));
}

static void part_sections(mari_fit *fit, int frame, mari_posed_limbs *limbs,
                          mari_posed_limbs *source, const int *sections, bool are_legs)
{
    mari_solver *solver = &fit->solver;
    float size = fit->surface->size;
    float allowed = size * (softness[sections[0] % MARI_SECTIONS_A_SIDE] +
                            softness[sections[1] % MARI_SECTIONS_A_SIDE]);
    mari_capsule_gap gaps[most_overlaps], in_source;
    int count = find_overlaps(gaps, fit, limbs, sections, allowed);
    if (count == 0 ||
        !mari_sections_near(&in_source, 1, source, sections[0], sections[1], INFINITY, false))
        return;
    bool are_hands = sections[0] == mari_section_on(MARI_SECTION_HAND, MARI_LEFT) &&
                     sections[1] == mari_section_on(MARI_SECTION_HAND, MARI_RIGHT);
    mari_vec3 facing = are_hands ? mari_palms_facing(&fit->source->poses[frame]) : MARI_VEC3_ZERO;
    mari_vec3 side = side_in_source(&in_source, facing);
    for (const mari_capsule_gap *gap = gaps; gap < gaps + count; gap++) {
        /* Legs that press into each other in the source were meant to. */
        float overlap = -gap->metres + (are_legs ? mari_min(in_source.metres, 0.0f) : 0.0f);
        if (overlap <= 0.0f) continue;
        /* Fingers keep the source's pose. They may lie on either side of the other hand. */
        bool has_finger = gap->capsules[0]->is_finger || gap->capsules[1]->is_finger;
        float bias = has_finger && are_hands ? 0.0f : source_bias;
        mari_vec3 out = mari_vec3_normalize(mari_vec3_add_scaled(gap->apart, side, bias * overlap),
                                            MARI_AXIS_X);
        overlap += mari_vec3_length(gap->apart) - mari_vec3_dot(gap->apart, out);
        mari_gradient gradient = {0};
        for (int which = 0; which < 2; which++) {
            mari_skin_point point =
                mari_capsule_gap_point(gap, which, &solver->performance->figure);
            mari_gradient_add_point(&gradient, solver, frame, &point,
                                    which ? mari_vec3_negate(out) : out);
        }
        float tolerance = (are_legs ? leg_tolerance : arm_tolerance) * size;
        mari_solver_add(solver, frame, &gradient, NULL, -overlap,
                        mari_solver_huber_tolerance(solver, tolerance, huber_share * overlap),
                        mari_min(mari_vec3_length(side), 1.0f));
    }
}

/* Steps through a pair's sections, from `sections[0]` at MARI_NONE. False after the last. */
static bool next_sections(int *sections, const limb_pair *pair)
{
    int first[2], last[2];
    for (int i = 0; i < 2; i++) {
        first[i] = mari_section_on(pair->limbs[i].first, pair->limbs[i].side);
        last[i] = mari_section_on(pair->limbs[i].last, pair->limbs[i].side);
    }
    if (sections[0] != MARI_NONE && sections[1]++ < last[1]) return true;
    sections[0] = sections[0] == MARI_NONE ? first[0] : sections[0] + 1;
    sections[1] = first[1];
    return sections[0] <= last[0];
}

static void add(void *data, mari_fit *fit, int slot, int frame)
{
    (void)data, (void)slot;
    mari_posed_limbs limbs, source;
    mari_limbs_pose(&limbs, fit->capsules, &fit->solver.performance->poses[frame]);
    mari_limbs_pose(&source, fit->source_capsules, &fit->source->poses[frame]);
    int moved = fit->solve == MARI_SOLVE_BODY ? MARI_FREE_BODY : MARI_FREE_ARMS;
    for (const limb_pair *pair = pairs; pair < pairs + MARI_COUNT_OF(pairs); pair++) {
        for (int sections[2] = {MARI_NONE}; pair->moved == moved && next_sections(sections, pair);)
            part_sections(fit, frame, &limbs, &source, sections, moved == MARI_FREE_BODY);
    }
}

static void measure(float *faults, void *data, mari_fit *fit, int slot, int frame)
{
    (void)data, (void)slot;
    mari_posed_limbs limbs;
    mari_limbs_pose(&limbs, fit->capsules, &fit->solver.performance->poses[frame]);
    for (const limb_pair *pair = pairs; pair < pairs + MARI_COUNT_OF(pairs); pair++) {
        float *fault = &faults[pair->fault];
        *fault = mari_max(*fault, 0.0f);
        for (int sections[2] = {MARI_NONE}; next_sections(sections, pair);) {
            mari_capsule_gap gaps[most_overlaps];
            int count = find_overlaps(gaps, fit, &limbs, sections, 0.0f);
            for (int i = 0; i < count; i++) *fault = mari_max(*fault, -gaps[i].metres);
        }
    }
}

static bool is_wanted(const mari_fit *fit)
{
    return fit->options->clearance;
}

const mari_fit_term mari_limbs_term = {
    .solves = MARI_SOLVE_BODY | MARI_SOLVE_ARMS,
    .is_wanted = is_wanted,
    .add = add,
    .measure = measure,
    .faults = 1 << MARI_FAULT_LEG_IN_LEG | 1 << MARI_FAULT_ARM_IN_ARM | 1 << MARI_FAULT_PENETRATION,
};
