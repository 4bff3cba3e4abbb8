/* Turns swinging bones until their skin is clear of its contacts.
 *
 * Each contact, and each link that is stretched too far, is a row: a soft inequality that is linear
 * in the bones' turns. The least turns that meet them are found by projected Gauss-Seidel, as in
 * XPBD (Macklin et al., 2016). A bone's turn carries the bones below it along without turning them,
 * and is counted in the metres that it moves its skin. */
#include "retarget/garments/garments.h"

/* How a row's value changes with one bone's step. */
typedef struct mari_garment_term {
    int bone;
    mari_vec3 slope;
} term;

typedef struct mari_garment_row {
    int first, count; /* of its terms */
    float lack;
    float softness, response; /* the latter is 1 / (its slopes squared + its softness) */
    float push, most_push;
} row;

typedef struct firmness {
    float softness;  /* a row whose slopes, squared, come to this is half met */
    float most_push; /* metres on a person of ordinary size; this decides who wins a pinch */
} firmness;

static const firmness contact_firmness[] = {
    [MARI_OBSTACLE_BODY] = {0.02f, 0.06f},
    [MARI_OBSTACLE_LEG] = {0.02f, 0.06f},
    [MARI_OBSTACLE_HAND] = {0.03f, 0.06f},
    [MARI_OBSTACLE_SLEEVE] = {0.1f, 0.015f}, /* cloth itself, so a leg wins against it */
    [MARI_OBSTACLE_FLOOR] = {0.05f, 0.03f},
};
static const firmness link_firmness = {3.0f, 0.04f};

/* Cloth that is buried in the trunk or the floor, or a root of hair, would throw the rest about in
 * vain if its bones hardly move it. So its row, if the slope is weak, fades as the step that would
 * meet it grows between these lengths. */
static const float weak_slope = 0.3f, strong_slope = 0.55f;
static const float hopeful_step = 0.02f, hopeless_step = 0.08f;
static const float hair_doubt = 0.7f; /* the share of such a row that fades, in hair */

/* Metres on a person of ordinary size. Probes of a skirt that are this near to a contact are
 * watched, as the round may push them into it. A round that moves no skin further than the second
 * is the last. */
static const float watched_band = 0.004f, settled_step = 0.012f;

/* Radians. The rows hold only for small turns. */
static const float longest_turn = 0.5f;

/* A skirt's bones roll this readily about their own length, which wraps cloth round a thigh. Hair
 * does not roll. */
static const float skirt_roll = 0.6f;

enum { sweeps = 6, terms_a_row = 12, most_terms_in_row = 32, contacts_a_probe = 2 };

typedef struct system {
    mari_garment_pose *pose;
    int row_count, term_count, term_capacity;
} system_of_rows;

static int row_capacity(const mari_garment_pose *pose)
{
    return pose->contact_capacity + pose->garments->link_count;
}

bool mari_garment_pose_begin(mari_garment_pose *pose, const mari_garments *garments,
                             mari_arena *arena)
{
    int capacity = contacts_a_probe * garments->probe_count + 2 * MARI_MOST_ARM_BALLS;
    *pose = (mari_garment_pose){.garments = garments,
                                .turns = MARI_NEW(arena, mari_quat, garments->slot_count),
                                .skin = MARI_NEW(arena, mari_mat34, garments->slot_count),
                                .points = MARI_NEW(arena, mari_vec3, garments->skirt_probe_count),
                                .normals = MARI_NEW(arena, mari_vec3, garments->skirt_probe_count),
                                .contact_capacity = capacity,
                                .contacts = MARI_NEW(arena, mari_garment_contact, capacity),
                                .had_contact = MARI_NEW(arena, bool, garments->cluster_count),
                                .heights = MARI_NEW(arena, float, garments->bone_count),
                                .burials = MARI_NEW(arena, float, garments->bone_count),
                                .steps = MARI_NEW(arena, mari_vec3, garments->bone_count)};
    pose->rows = MARI_NEW(arena, row, row_capacity(pose));
    pose->terms = MARI_NEW(arena, term, terms_a_row * row_capacity(pose));
    return !arena->failure;
}

/* From a torque to a slope, and equally from a step to a turn. */
static mari_vec3 mobilise(const mari_garment_pose *pose, int index, mari_vec3 v)
{
    const mari_garment_bone *bone = &pose->garments->bones[index];
    mari_vec3 axis = mari_mat34_vector(pose->skin[index], bone->axis);
    float held = bone->is_skirt ? 1.0f - skirt_roll : 1.0f;
    return mari_vec3_scale(mari_vec3_add_scaled(v, axis, -held * mari_vec3_dot(v, axis)),
                           bone->mobility);
}

static void add_torque(const system_of_rows *system, row *to, int bone, mari_vec3 torque)
{
    term *terms = system->pose->terms + to->first;
    int i = 0;
    while (i < to->count && terms[i].bone != bone) i++;
    if (i == most_terms_in_row) return;
    if (i == to->count) terms[to->count++] = (term){bone, MARI_VEC3_ZERO};
    terms[i].slope = mari_vec3_add(terms[i].slope, torque);
}

/* A force on a point that moves with a bone. */
static void add_force(const system_of_rows *system, row *to, int bone, mari_vec3 point,
                      mari_vec3 force)
{
    const mari_garments *garments = system->pose->garments;
    for (; bone < garments->bone_count; bone = garments->bones[bone].parent) {
        mari_vec3 head = mari_garment_pose_head(system->pose, bone);
        add_torque(system, to, bone, mari_vec3_cross(mari_vec3_sub(point, head), force));
        point = head;
    }
}

static bool has_room(const system_of_rows *system)
{
    return system->term_count + most_terms_in_row <= system->term_capacity;
}

static void finish_row(system_of_rows *system, row added, firmness firm, float sureness,
                       float doubt)
{
    if (added.count == 0) return;
    float sum = 0.0f;
    for (term *t = system->pose->terms + added.first;
         t < system->pose->terms + added.first + added.count; t++) {
        t->slope = mobilise(system->pose, t->bone, t->slope);
        sum += mari_vec3_dot(t->slope, t->slope);
    }
    float size = system->pose->garments->hulls.size, slope = sqrtf(sum) + 1e-9f;
    float hope = mari_max(mari_smoothstep(hopeless_step, hopeful_step, added.lack / (slope * size)),
                          mari_smoothstep(weak_slope, strong_slope, slope));
    sureness *= mari_lerp(1.0f, hope, doubt);
    if (sureness == 0.0f) return;
    added.softness = firm.softness;
    added.response = 1.0f / (sum + firm.softness);
    added.most_push = sureness * firm.most_push * size;
    system->term_count += added.count;
    system->pose->rows[system->row_count++] = added;
}

static void add_contact_row(system_of_rows *system, const mari_garment_contact *contact)
{
    const mari_garment_pose *pose = system->pose;
    const mari_probe *probe = &pose->garments->probes[contact->probe];
    bool is_skirt = contact->probe < pose->garments->skirt_probe_count;
    float doubt = is_skirt ? mari_garment_pose_burial(pose, probe) : hair_doubt;
    if (contact->obstacle == MARI_OBSTACLE_FLOOR) doubt = 1.0f;
    row added = {.first = system->term_count, .lack = contact->lack};
    for (int k = 0; k < probe->slot_count; k++) {
        if (probe->slots[k] >= pose->garments->bone_count) continue;
        add_force(system, &added, probe->slots[k],
                  mari_vec3_scale(mari_probe_share(probe, k, pose->skin), 1.0f / probe->weights[k]),
                  mari_vec3_scale(contact->out, probe->weights[k]));
    }
    finish_row(system, added, contact_firmness[contact->obstacle], contact->sureness, doubt);
}

static void add_link_row(system_of_rows *system, const mari_garment_link *link)
{
    mari_vec3 from = mari_garment_pose_tail(system->pose, link->bones[0]);
    mari_vec3 to = mari_garment_pose_tail(system->pose, link->bones[1]);
    float length = mari_vec3_distance(from, to);
    if (!(length > link->length)) return;
    mari_vec3 way = mari_vec3_scale(mari_vec3_sub(to, from), 1.0f / length);
    row added = {.first = system->term_count, .lack = length - link->length};
    add_force(system, &added, link->bones[0], from, way);
    add_force(system, &added, link->bones[1], to, mari_vec3_negate(way));
    finish_row(system, added, link_firmness, 1.0f, 0.0f);
}

static void relax(const mari_garment_pose *pose, row *r)
{
    const term *terms = pose->terms + r->first;
    float met = r->softness * r->push;
    for (int i = 0; i < r->count; i++)
        met += mari_vec3_dot(terms[i].slope, pose->steps[terms[i].bone]);
    float push = mari_clamp(r->push + (r->lack - met) * r->response, 0.0f, r->most_push);
    if (push == r->push) return;
    for (int i = 0; i < r->count; i++) {
        mari_vec3 *step = &pose->steps[terms[i].bone];
        *step = mari_vec3_add_scaled(*step, terms[i].slope, push - r->push);
    }
    r->push = push;
}

/* Returns the longest step. */
static float take_steps(mari_garment_pose *pose)
{
    float longest_sq = 0.0f;
    for (int i = 0; i < pose->garments->bone_count; i++) {
        float length_sq = mari_vec3_dot(pose->steps[i], pose->steps[i]);
        if (!(length_sq > 0.0f && length_sq < INFINITY)) continue;
        longest_sq = mari_max(length_sq, longest_sq);
        mari_vec3 turn = mari_vec3_limit(mobilise(pose, i, pose->steps[i]), longest_turn);
        mari_quat change = {0.5f * turn.x, 0.5f * turn.y, 0.5f * turn.z, 1.0f};
        pose->turns[i] = mari_quat_normalize(mari_quat_mul(change, pose->turns[i]));
    }
    if (longest_sq > 0.0f) mari_garment_pose_place(pose);
    return sqrtf(longest_sq);
}

static float resolve_once(mari_garment_pose *pose, int meeting)
{
    const mari_garments *garments = pose->garments;
    system_of_rows system = {.pose = pose, .term_capacity = terms_a_row * row_capacity(pose)};
    for (int i = 0; (meeting & MARI_MEET_LINKS) && i < garments->link_count && has_room(&system);
         i++) {
        add_link_row(&system, &garments->links[i]);
    }
    mari_garments_find_contacts(pose, meeting, watched_band * garments->hulls.size);
    for (int i = 0; i < pose->contact_count && has_room(&system); i++)
        add_contact_row(&system, &pose->contacts[i]);
    if (system.row_count == 0) return 0.0f;
    for (int i = 0; i < garments->bone_count; i++) pose->steps[i] = MARI_VEC3_ZERO;
    for (int sweep = 0; sweep < sweeps; sweep++) {
        for (int i = 0; i < system.row_count; i++)
            relax(pose, &pose->rows[sweep % 2 ? i : system.row_count - 1 - i]);
    }
    return take_steps(pose);
}

float mari_garments_resolve(mari_garment_pose *pose, int meeting, int most_rounds)
{
    float settled = settled_step * pose->garments->hulls.size, total = 0.0f, step = INFINITY;
    for (int round = 0; round < most_rounds && step > settled; round++) {
        step = resolve_once(pose, round == 0 ? meeting : meeting & ~MARI_MEET_LINKS);
        total += step;
    }
    return total;
}
