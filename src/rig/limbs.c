#include "rig/limbs.h"

#include "math/elementary.h"
#include "rig/enclosure.h"

/* A thick bone reaches further than a thin one, by this power of their radii. */
static const float reach_power = 0.75f;

/* A way through the air counts this many times more than one through flesh. */
static const float air_cost = 4.0f;

/* Skin faces away from its bone; a bone that it faces squarely seems this much further. */
static const float facing_cost = 0.6f;

/* Skin that faces its bone, such as a lining, is trusted this much less. */
static const float distrust_of_facing = 0.8f;

/* The width of a palm at the wrist, as a share of that at the knuckles. */
static const float palm_width = 0.4f;

/* Of its length: no arm is thicker. */
static const float most_arm_radius = 0.3f;

enum { most_cores = MARI_BONE_COUNT + 2 * MARI_FINGER_COUNT, radius_bins = 512 };

/* A line that flesh lies round: a bone, or a ray of the palm. */
typedef struct core {
    mari_vec3 from, to;
    int bone, limb;
    float reach;
} core;

typedef struct finder {
    const mari_shells *shells;
    const mari_rig_joints *joints;
    mari_enclosure enclosure;
    core cores[most_cores];
    int core_count;
    float ears; /* above this level nothing belongs to the trunk or the neck */
} finder;

static int limb_of(mari_bone bone)
{
    int side = mari_bone_side(bone);
    switch (mari_bone_region_of(bone)) {
    case MARI_REGION_SHOULDER: return MARI_LIMB_SHOULDER + side;
    case MARI_REGION_ARM: return MARI_LIMB_ARM + side;
    case MARI_REGION_LEG: return MARI_LIMB_LEG + side;
    case MARI_REGION_FINGERS:
        return MARI_LIMB_FINGER +
               (int)(mari_bone_on_left(bone) - MARI_BONE_LEFT_THUMB_METACARPAL) / MARI_FINGER_BONES;
    case MARI_REGION_FACE: return MARI_NONE;
    default:
        return bone == MARI_BONE_HEAD   ? MARI_LIMB_HEAD
               : bone == MARI_BONE_NECK ? MARI_LIMB_NECK
                                        : MARI_LIMB_TRUNK;
    }
}

/* The hand's bone gives way to a ray towards each knuckle. False for a mitten. */
static bool add_palm(finder *f, mari_bone hand)
{
    const mari_rig_joints *j = f->joints;
    int side = mari_bone_side(hand), before = f->core_count;
    for (int finger = MARI_INDEX_FINGER; finger < MARI_FINGER_COUNT; finger++) {
        mari_bone knuckle = mari_finger_bone(side, finger, 0);
        if (!j->has[knuckle]) continue;
        mari_vec3 wrist = mari_vec3_add_scaled(
            j->at[hand], mari_vec3_sub(j->at[knuckle], j->end[hand]), palm_width);
        f->cores[f->core_count++] = (core){wrist, j->at[knuckle], (int)hand, limb_of(hand), 1.0f};
    }
    return f->core_count > before;
}

static void list_cores(finder *f)
{
    const mari_rig_joints *j = f->joints;
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        core c = {j->at[bone], j->end[bone], (int)bone, limb_of(bone), 1.0f};
        if (!j->has[bone] || c.limb == MARI_NONE) continue;
        if (mari_bone_on_left(bone) == MARI_BONE_LEFT_HAND && add_palm(f, bone)) continue;
        /* The head is a ball above its joint. */
        if (bone == MARI_BONE_HEAD) {
            c.from = mari_vec3_lerp(j->at[bone], j->end[bone], 0.05f);
            c.to = mari_vec3_lerp(j->at[bone], j->end[bone], 0.6f);
        }
        /* The neck keeps clear of the jaw and of the chest. */
        if (bone == MARI_BONE_NECK) {
            c.from = mari_vec3_lerp(j->at[bone], j->end[bone], 0.3f);
            c.to = mari_vec3_lerp(j->at[bone], j->end[bone], 0.5f);
        }
        f->cores[f->core_count++] = c;
    }
}

typedef struct choice {
    const core *core;
    float cost, depth, trust;
} choice;

/* Beside the head, only a large hand or a shoulder pad belongs to anything else. */
static bool may_hold(const finder *f, const core *c, mari_vec3 place, mari_vec3 foot)
{
    const mari_vec3 *at = f->joints->at;
    if (c->limb == MARI_LIMB_HEAD || place.y < at[MARI_BONE_HEAD].y) return true;
    if (c->limb < MARI_LIMB_ARM) return place.y < f->ears;
    float arm = mari_vec3_distance(at[MARI_BONE_LEFT_UPPER_ARM], at[MARI_BONE_LEFT_HAND]);
    return place.y - foot.y < most_arm_radius * arm;
}

static choice choose(const finder *f, int point)
{
    mari_vec3 place = f->shells->points[point], feet[most_cores];
    float costs[most_cores];
    int count = f->core_count;
    for (int i = 0; i < count; i++) {
        const core *c = &f->cores[i];
        feet[i] = mari_vec3_lerp(c->from, c->to, mari_segment_nearest(c->from, c->to, place));
        /* However large the head, it reaches no further down the body than the trunk does. */
        bool is_low = c->limb == MARI_LIMB_HEAD && place.y < f->joints->at[MARI_BONE_NECK].y;
        float reach = is_low ? mari_min(c->reach, f->cores[0].reach) : c->reach;
        costs[i] =
            may_hold(f, c, place, feet[i]) ? mari_vec3_distance(place, feet[i]) / reach : INFINITY;
    }
    /* The nearest first, until none can win: to look for air is what takes the time. */
    choice best = {f->cores, INFINITY, f->shells->height, 0.0f};
    for (;;) {
        int i = MARI_NONE;
        for (int k = 0; k < count; k++)
            i = costs[k] < (i == MARI_NONE ? best.cost : costs[i]) ? k : i;
        if (i == MARI_NONE) return best;
        mari_vec3 out = mari_vec3_sub(place, feet[i]);
        float depth = mari_max(mari_vec3_length(out), 1e-4f * f->shells->height);
        float air = mari_enclosure_air(&f->enclosure, feet[i], place) / depth;
        float facing = mari_max(-mari_vec3_dot(out, f->shells->normals[point]) / depth, 0.0f);
        float cost = costs[i] * (1.0f + air_cost * air + facing_cost * facing);
        float trust = mari_smoothstep(0.25f, 0.0f, air) *
                      (1.0f - distrust_of_facing * mari_min(2.0f * facing, 1.0f));
        if (cost < best.cost) best = (choice){&f->cores[i], cost, depth, trust};
        costs[i] = INFINITY;
    }
}

/* The median depth of the surface that each bone wins. */
static bool measure_radii(float *radii, const finder *f, mari_arena *arena)
{
    enum { most_samples = 40000 };
    const mari_shells *s = f->shells;
    float *areas = MARI_NEW(arena, float, MARI_BONE_COUNT *radius_bins);
    float totals[MARI_BONE_COUNT] = {0.0f}, bin = 0.5f * s->height / radius_bins;
    if (!areas) return false;
    for (int p = 0; p < s->point_count; p += 1 + s->point_count / most_samples) {
        choice c = choose(f, p);
        int twin = (int)mari_bone_on_left((mari_bone)c.core->bone);
        areas[twin * radius_bins + (int)mari_min(c.depth / bin, radius_bins - 1)] +=
            s->areas[p] * c.trust;
        totals[twin] += s->areas[p] * c.trust;
    }
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int twin = (int)mari_bone_on_left(bone), i = 0;
        float sum = areas[twin * radius_bins];
        /* The neck wins much of the jaw and the chest at first, which are further off. */
        float rank = bone == MARI_BONE_NECK ? 0.15f : 0.5f;
        while (sum < rank * totals[twin] && i + 1 < radius_bins)
            sum += areas[twin * radius_bins + ++i];
        radii[bone] = totals[twin] > 0.0f      ? ((float)i + 0.5f) * bin
                      : bone == MARI_BONE_HIPS ? 0.05f * s->height
                                               : radii[mari_bone_before(bone)];
    }
    return true;
}

/* Bones that lie side by side share one reach, so that the border runs midway between them. */
static void set_reaches(finder *f, const float *radii)
{
    float trunk = mari_max(radii[MARI_BONE_HIPS], radii[MARI_BONE_SPINE]);
    for (core *c = f->cores; c < f->cores + f->core_count; c++) {
        mari_bone bone = mari_bone_on_left((mari_bone)c->bone);
        float radius = radii[bone];
        if (c->limb == MARI_LIMB_TRUNK) radius = trunk;
        if (c->limb == MARI_LIMB_NECK) radius = mari_min(radius, radii[MARI_BONE_HEAD]);
        if (bone == MARI_BONE_LEFT_SHOULDER) radius = radii[MARI_BONE_LEFT_UPPER_ARM];
        if (c->limb >= MARI_LIMB_FINGER || bone == MARI_BONE_LEFT_HAND)
            radius = radii[MARI_BONE_LEFT_LOWER_ARM];
        c->reach = mari_powf(radius / f->shells->height, reach_power);
    }
}

static int limb_chosen(const finder *f, choice c, mari_vec3 place)
{
    const float most_finger_depth = 0.4f; /* of the finger's length */
    const mari_rig_joints *j = f->joints;
    /* What is in the air beside the head is no arm's, however near the arm is. */
    if (c.core->limb >= MARI_LIMB_ARM && c.trust < 0.1f && place.y > f->ears) return MARI_LIMB_HEAD;
    if (c.core->limb < MARI_LIMB_FINGER) return c.core->limb;
    /* A wide cuff is nearest to the fingers, but must not curl with them. */
    int side = mari_bone_side((mari_bone)c.core->bone);
    float length = 0.0f;
    for (int link = 0; link < MARI_FINGER_BONES; link++) {
        mari_bone bone = mari_finger_bone(side, c.core->limb - MARI_LIMB_FINGER, link);
        if (j->has[bone]) length += mari_vec3_distance(j->at[bone], j->end[bone]);
    }
    return c.depth > most_finger_depth * length ? MARI_LIMB_ARM + side : c.core->limb;
}

typedef struct shell_facts {
    float area, sleeve_area, head_area;
    float root_depth;      /* of its nearest point to the head above the ears, or 0 */
    float body_depth;      /* of its nearest point to the trunk */
    bool in_front, behind; /* it crosses the midline there, below the head */
} shell_facts;

/* Hair starts on the head, and neither goes round the body nor is more sleeve than hood. */
static bool find_hair(mari_limbs *limbs, const finder *f, mari_arena *arena)
{
    const mari_shells *s = f->shells;
    mari_vec3 head = f->joints->at[MARI_BONE_HEAD];
    shell_facts *facts = MARI_NEW(arena, shell_facts, s->shell_count);
    if (!facts) return false;
    for (int p = 0; p < s->point_count; p++) {
        shell_facts *shell = &facts[s->shell_of_point[p]];
        int limb = limbs->of_point[p];
        if (shell->area == 0.0f) shell->body_depth = INFINITY;
        if (limb == MARI_LIMB_TRUNK)
            shell->body_depth = mari_min(shell->body_depth, limbs->depths[p]);
        if (limb == MARI_LIMB_HEAD && s->points[p].y > f->ears &&
            (shell->root_depth == 0.0f || limbs->depths[p] < shell->root_depth))
            shell->root_depth = limbs->depths[p];
        shell->area += s->areas[p];
        if (limb == MARI_LIMB_HEAD) shell->head_area += s->areas[p];
        if (limb == MARI_LIMB_ARM || limb == MARI_LIMB_ARM + 1)
            shell->sleeve_area += s->areas[p] * limbs->trusts[p];
    }
    for (int e = 0; e < s->edge_count; e++) {
        mari_vec3 place;
        if (!mari_shells_crossing(&place, s, e, head.x) || place.y > head.y) continue;
        shell_facts *shell = &facts[s->shell_of_point[s->edges[e].a]];
        *(place.z > head.z ? &shell->in_front : &shell->behind) = true;
    }
    /* Wings may rise as high, but stand further from the skull than from the back. */
    float slack = 1.5f * limbs->radii[MARI_BONE_HEAD] - limbs->radii[MARI_BONE_SPINE];
    for (int i = 0; i < s->shell_count; i++) {
        const shell_facts *shell = &facts[i];
        limbs->hair[i] = shell->root_depth <= shell->body_depth + slack &&
                         shell->root_depth > 0.0f && !(shell->in_front && shell->behind) &&
                         shell->sleeve_area < shell->head_area;
    }
    for (int p = 0; p < s->point_count; p++) {
        if (limbs->hair[s->shell_of_point[p]]) limbs->of_point[p] = MARI_LIMB_HEAD;
    }
    return true;
}

bool mari_limbs_find(mari_limbs *limbs, mari_arena *arena, const mari_shells *shells,
                     const mari_rig_joints *joints)
{
    finder f = {.shells = shells,
                .joints = joints,
                .ears =
                    mari_lerp(joints->at[MARI_BONE_HEAD].y, joints->end[MARI_BONE_HEAD].y, 0.15f)};
    *limbs = (mari_limbs){.of_point = MARI_NEW(arena, uint8_t, shells->point_count),
                          .depths = MARI_NEW(arena, float, shells->point_count),
                          .trusts = MARI_NEW(arena, float, shells->point_count),
                          .hair = MARI_NEW(arena, bool, shells->shell_count)};
    if (arena->failure || !mari_enclosure_build(&f.enclosure, arena, shells)) return false;
    list_cores(&f);
    if (!measure_radii(limbs->radii, &f, arena)) return false;
    set_reaches(&f, limbs->radii);
    for (int p = 0; p < shells->point_count; p++) {
        choice c = choose(&f, p);
        limbs->of_point[p] = (uint8_t)limb_chosen(&f, c, shells->points[p]);
        limbs->depths[p] = c.depth;
        limbs->trusts[p] = c.trust;
    }
    return find_hair(limbs, &f, arena);
}
