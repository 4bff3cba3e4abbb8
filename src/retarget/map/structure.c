/* Mapping bones when their names say nothing: two pairs of limbs, a spine between them, a head. */
#include "retarget/map/mapping.h"

#include "math/geometry.h"

enum { longest_chain = 12, most_siblings = 64 };

/* Shares by which lengths may differ: the two halves of a segment, and a left and a right limb. */
static const float half_tolerance = 0.25f, twin_tolerance = 0.15f;

/* A spine within the first angle of +Y is upright, and its legs may then be bent from its line by
 * the second. A rest pose may stand along any axis, if its legs are within the third. */
static const float max_upright_degrees = 45.0f, max_upright_bend_degrees = 55.0f,
                   max_rest_bend_degrees = 15.0f;

/* A metacarpal is over the first of these times as long as the bone after it. A bone starts at the
 * wrist if it is over the second times as long as the way there. */
static const float metacarpal_ratio = 1.4f, at_wrist_ratio = 4.0f;

/* A joint with this many children is no neck. A left and a right joint of a face are equally far
 * from the head, to within this share. */
enum { fewest_face_joints = 4 };
static const float face_twin_tolerance = 0.01f;

/* The joint above the fork of the legs is the pelvis if it lies this much better between them. */
static const float pelvis_share = 0.25f;

/* An elbow that never opens to within this of straight may be a wrist, and its forearm a weapon. */
static const float max_straightest_elbow_degrees = 75.0f;

/* A chain with two long segments in a row: thigh and shin, or upper arm and forearm. */
typedef struct limb {
    int base, upper, lower, end;
    float size; /* of the shorter segment; 0 for a chain that is no limb */
} limb;

typedef struct limb_pair {
    int fork;
    limb limbs[2];
    float size;
} limb_pair;

static mari_vec3 between(const mari_mat34 *pose, int from, int to)
{
    return mari_vec3_sub(mari_mat34_translation(pose[to]), mari_mat34_translation(pose[from]));
}

static float length_of(const mari_joint_tree *tree, int from, int to)
{
    return mari_vec3_length(between(tree->skeleton->rest_model, from, to));
}

static bool alike(float a, float b, float share)
{
    return fabsf(a - b) <= share * mari_max(a, b);
}

static int follow(int *chain, const mari_joint_tree *tree, int base)
{
    int count = 0;
    for (int joint = base; joint != MARI_NONE && count < longest_chain; joint = tree->heir[joint]) {
        chain[count++] = joint;
    }
    return count;
}

static bool is_halved(const mari_joint_tree *tree, const int *chain)
{
    return alike(length_of(tree, chain[0], chain[1]), length_of(tree, chain[1], chain[2]),
                 half_tolerance);
}

/* Rigs with twist bones in line have each segment in two halves. */
static limb find_limb(const mari_joint_tree *tree, int base)
{
    int chain[longest_chain], count = follow(chain, tree, base);
    limb best = {0};
    for (int step = 1; step <= 2; step++) {
        for (int i = 0; i < 3 && i + 2 * step < count; i++) {
            const int *at = chain + i;
            if (step == 2 && !(is_halved(tree, at) && is_halved(tree, at + 2))) continue;
            float upper = length_of(tree, at[0], at[step]);
            float lower = length_of(tree, at[step], at[2 * step]);
            float size = mari_min(upper, lower);
            bool ends_soon = tree->reach[at[2 * step]] < upper + lower; /* unlike a pigtail */
            if (size > best.size && ends_soon && alike(upper, lower, 0.5f)) {
                best = (limb){base, at[0], at[step], at[2 * step], size};
            }
        }
    }
    return best;
}

static bool is_within(const mari_skeleton *skeleton, int joint, const limb_pair *pair)
{
    return mari_skeleton_is_under(skeleton, joint, pair->limbs[0].base) ||
           mari_skeleton_is_under(skeleton, joint, pair->limbs[1].base);
}

static void find_pair_at(limb_pair *best, const mari_joint_tree *tree, int fork,
                         const limb_pair *taken)
{
    limb limbs[most_siblings];
    int count = 0;
    for (int child = tree->first_child[fork]; child != MARI_NONE && count < most_siblings;
         child = tree->next_sibling[child]) {
        limb found = find_limb(tree, child);
        if (found.size <= best->size) continue;
        if (taken && (is_within(tree->skeleton, child, taken) ||
                      mari_skeleton_is_under(tree->skeleton, taken->fork, child))) {
            continue;
        }
        for (int i = 0; i < count; i++) {
            float size = mari_min(found.size, limbs[i].size);
            if (size > best->size && alike(found.size, limbs[i].size, twin_tolerance) &&
                alike(tree->reach[child], tree->reach[limbs[i].base], twin_tolerance)) {
                *best = (limb_pair){fork, {limbs[i], found}, size};
            }
        }
        limbs[count++] = found;
    }
}

/* The largest pair that is not, and does not carry, the pair already taken. */
static limb_pair find_pair(const mari_joint_tree *tree, const limb_pair *taken)
{
    limb_pair best = {0};
    for (int fork = 0; fork < tree->skeleton->joint_count; fork++)
        find_pair_at(&best, tree, fork, taken);
    return best;
}

static mari_vec3 mean_between(const mari_mat34 *pose, int from, const limb_pair *pair)
{
    return mari_vec3_lerp(between(pose, from, pair->limbs[0].end),
                          between(pose, from, pair->limbs[1].end), 0.5f);
}

/* A pose in which the legs continue the spine, or MARI_NONE: that is a four-legged animal. */
static int find_standing_pose(const mari_posed_rig *rig, const limb_pair *legs,
                              const limb_pair *arms)
{
    bool knows_up = !rig->motion || rig->motion->states_units;
    for (int i = 0; i < rig->pose_count; i++) {
        mari_vec3 up = between(rig->poses[i], legs->fork, arms->fork);
        mari_vec3 down = mean_between(rig->poses[i], legs->fork, legs);
        float bend = mari_vec3_angle(up, mari_vec3_negate(down));
        bool upright = !knows_up || mari_vec3_angle(up, MARI_AXIS_Y) <
                                        max_upright_degrees * MARI_RADIANS_PER_DEGREE;
        /* A frame that is not upright never counts, as an animal's legs are straight in a leap. */
        if (bend < (upright  ? max_upright_bend_degrees
                    : i == 0 ? max_rest_bend_degrees
                             : 0.0f) *
                       MARI_RADIANS_PER_DEGREE)
            return i;
    }
    return MARI_NONE;
}

/* Positive when the first limb of the pair is on the left. Toes and bent knees point forwards. */
static float leftness(const mari_posed_rig *rig, const limb_pair *pair, const limb_pair *legs,
                      int top)
{
    float sum = 0.0f;
    for (int i = 0; i < rig->pose_count; i++) {
        const mari_mat34 *pose = rig->poses[i];
        mari_vec3 up = mari_vec3_normalize(between(pose, legs->fork, top), MARI_AXIS_Y);
        mari_vec3 forward = mari_vec3_scale(MARI_AXIS_Z, 1e-3f * legs->size);
        for (int k = 0; k < 2; k++) {
            const limb *leg = &legs->limbs[k];
            mari_vec3 along = mari_vec3_normalize(between(pose, leg->upper, leg->end), up);
            forward = mari_vec3_add(forward,
                                    mari_vec3_reject(between(pose, leg->upper, leg->lower), along));
            int toe = rig->tree->heir[leg->end];
            if (toe != MARI_NONE) forward = mari_vec3_add(forward, between(pose, leg->end, toe));
        }
        sum += mari_vec3_dot(between(pose, pair->limbs[1].upper, pair->limbs[0].upper),
                             mari_vec3_cross(up, forward));
    }
    return sum * mari_rig_handedness(rig, legs->fork);
}

static int count_under(const mari_skeleton *skeleton, int ancestor)
{
    int count = 0;
    for (int joint = ancestor; joint < skeleton->joint_count;
         joint = mari_skeleton_next_under(skeleton, joint, ancestor))
        count++;
    return count;
}

/* A neck leads on to one joint, which has no twin and carries most of what lies beyond. */
static bool carries_face(const mari_joint_tree *tree, int joint)
{
    int heir = tree->heir[joint], children = 0;
    for (int child = tree->first_child[joint]; child != MARI_NONE;
         child = tree->next_sibling[child], children++) {
        if (child != heir &&
            tree->reach[child] >= (1.0f - face_twin_tolerance) * tree->reach[heir] &&
            alike(length_of(tree, joint, child), length_of(tree, joint, heir), face_twin_tolerance))
            return true;
    }
    return children >= fewest_face_joints &&
           2 * count_under(tree->skeleton, heir) < count_under(tree->skeleton, joint);
}

static void map_head(mari_humanoid *map, const mari_posed_rig *rig, const limb_pair *arms, int hips,
                     int standing)
{
    const mari_joint_tree *tree = rig->tree;
    const mari_mat34 *pose = rig->poses[standing];
    int chain[longest_chain], base = MARI_NONE;
    float highest = -INFINITY;
    for (int child = tree->first_child[arms->fork]; child != MARI_NONE;
         child = tree->next_sibling[child]) {
        int next = chain[mari_min_int(follow(chain, tree, child), 2) - 1];
        float height =
            mari_vec3_dot(between(pose, arms->fork, next), between(pose, hips, arms->fork));
        if (height > highest && !is_within(tree->skeleton, child, arms)) {
            highest = height;
            base = child;
        }
    }
    if (base == MARI_NONE) return;
    int count = follow(chain, tree, base), head = 0;
    while (head + 1 < count &&
           (head == 0 ? !carries_face(tree, base)
                      : tree->next_sibling[tree->first_child[chain[head]]] == MARI_NONE))
        head++;
    /* A rig that marks the tips of its toes marks the top of its head too. */
    int toes = map->joints[MARI_BONE_LEFT_TOES];
    bool has_tips = (toes != MARI_NONE && tree->heir[toes] != MARI_NONE) ||
                    (rig->motion && rig->motion->format == MARI_MOTION_BVH);
    if (has_tips && head > 0 && head == count - 1) head--;
    map->joints[MARI_BONE_HEAD] = chain[head];
    if (head > 0) {
        map->joints[MARI_BONE_NECK] = chain[0];
    } else if (map->joints[MARI_BONE_UPPER_CHEST] !=
               MARI_NONE) { /* Biped's clavicles hang from its neck */
        map->joints[MARI_BONE_NECK] = arms->fork;
        mari_map_spine(map, tree->skeleton, tree->skeleton->parents[arms->fork]);
    }
}

bool mari_is_metacarpal(const mari_joint_tree *tree, int hand, int base)
{
    int chain[longest_chain], count = follow(chain, tree, base);
    if (count < MARI_FINGER_BONES) return false;
    float length = length_of(tree, base, chain[1]), way = length_of(tree, hand, base);
    /* A mitten's knuckles are near its wrist too, but it has no joint to spare besides a tip. */
    return length > (count > MARI_FINGER_BONES + 1 ? 1.0f : at_wrist_ratio) * way;
}

typedef struct finger {
    int joints[longest_chain], count;
    int first;         /* 1 when a metacarpal comes before the knuckle */
    mari_vec3 knuckle; /* from the wrist */
} finger;

/* Adds the chains that hang from `palm`, or from a bone of the palm that several fingers share. */
static int find_fingers(finger *fingers, int count, const mari_joint_tree *tree, int palm,
                        bool is_hand)
{
    for (int child = tree->first_child[palm]; child != MARI_NONE && count < MARI_FINGER_COUNT;
         child = tree->next_sibling[child]) {
        int shared = is_hand ? find_fingers(fingers, count, tree, child, false) : count;
        if (shared >= count + 2) {
            count = shared;
            continue;
        }
        fingers[count].count = follow(fingers[count].joints, tree, child);
        count += fingers[count].count >= MARI_FINGER_BONES;
    }
    return count;
}

/* A thumb starts near the wrist too. It has a joint fewer than a finger with a metacarpal. */
static void find_knuckles(finger *fingers, int count, const mari_joint_tree *tree, int hand)
{
    int fewest = longest_chain, near_wrist = 0, shortest_count = 0;
    for (int i = 0; i < count; i++) fewest = mari_min_int(fewest, fingers[i].count);
    for (int i = 0; i < count; i++) shortest_count += fingers[i].count == fewest;
    for (finger *f = fingers; f < fingers + count; f++) {
        const int *at = f->joints;
        float length = length_of(tree, at[0], at[1]);
        bool stands_out =
            f->count > fewest || length > metacarpal_ratio * length_of(tree, at[1], at[2]);
        f->first =
            f->count > MARI_FINGER_BONES && (mari_is_metacarpal(tree, hand, at[0]) ||
                                             (stands_out && length > length_of(tree, hand, at[0])));
        near_wrist += f->first;
    }
    for (finger *f = fingers; f < fingers + count; f++) {
        if (f->count == fewest && (shortest_count < count || near_wrist < 2)) f->first = 0;
        f->knuckle = between(tree->skeleton->rest_model, hand, f->joints[f->first]);
    }
}

static void take_nearest(finger *fingers, int count, mari_vec3 point)
{
    for (int i = 1; i < count; i++) {
        if (mari_vec3_distance(fingers[i].knuckle, point) >=
            mari_vec3_distance(fingers[0].knuckle, point))
            continue;
        finger nearer = fingers[i];
        fingers[i] = fingers[0];
        fingers[0] = nearer;
    }
}

void mari_map_fingers_by_structure(mari_humanoid *humanoid, const mari_joint_tree *tree, int side)
{
    int hand = humanoid->joints[mari_bone_on_side(MARI_BONE_LEFT_HAND, side)];
    finger fingers[MARI_FINGER_COUNT];
    int count = find_fingers(fingers, 0, tree, hand, true);
    if (count < 2) return;
    find_knuckles(fingers, count, tree, hand);
    /* The thumb starts nearest the wrist, the index nearest the thumb, and so on across. */
    take_nearest(fingers, count, MARI_VEC3_ZERO);
    mari_vec3 thumb_side = between(tree->skeleton->rest_model, hand, fingers[0].joints[1]);
    for (int i = 0; i < count; i++) {
        if (i > 0)
            take_nearest(fingers + i, count - i, i == 1 ? thumb_side : fingers[i - 1].knuckle);
        for (int k = 0; k < MARI_FINGER_BONES; k++)
            humanoid->joints[mari_finger_bone(side, i, k)] =
                fingers[i].joints[k + (i > 0 ? fingers[i].first : 0)];
    }
}

static void map_limb(mari_humanoid *map, mari_limb_bones bones, const limb *joints)
{
    map->joints[bones.upper] = joints->upper;
    map->joints[bones.lower] = joints->lower;
    map->joints[bones.end] = joints->end;
}

static void map_limbs(mari_humanoid *map, const mari_posed_rig *rig, const limb_pair *legs,
                      const limb_pair *arms)
{
    bool legs_swapped = leftness(rig, legs, legs, arms->fork) < 0.0f;
    bool arms_swapped = leftness(rig, arms, legs, arms->fork) < 0.0f;
    for (int side = 0; side < 2; side++) {
        const limb *leg = &legs->limbs[side ^ legs_swapped],
                   *arm = &arms->limbs[side ^ arms_swapped];
        map_limb(map, mari_leg_bones(side), leg);
        map->joints[mari_bone_on_side(MARI_BONE_LEFT_TOES, side)] = rig->tree->heir[leg->end];
        map_limb(map, mari_arm_bones(side), arm);
        map->joints[mari_bone_on_side(MARI_BONE_LEFT_SHOULDER, side)] =
            arm->base == arm->upper ? MARI_NONE : arm->base;
        mari_map_fingers_by_structure(map, rig->tree, side);
    }
}

/* Whether the supposed forearm is a thing that the hand holds: it ends in a bare tip, and always
 * stands across the arm. */
static bool ends_in_held_thing(const mari_posed_rig *rig, const limb *arm)
{
    if (rig->tree->heir[arm->end] != MARI_NONE) return false;
    for (int i = 0; i < rig->pose_count; i++) {
        float bend = mari_vec3_angle(between(rig->poses[i], arm->upper, arm->lower),
                                     between(rig->poses[i], arm->lower, arm->end));
        if (bend < max_straightest_elbow_degrees * MARI_RADIANS_PER_DEGREE) return false;
    }
    return true;
}

static float off_pelvis(const mari_joint_tree *tree, int joint, const limb_pair *legs)
{
    const mari_mat34 *rest = tree->skeleton->rest_model;
    return mari_vec3_length(mari_vec3_add(between(rest, joint, legs->limbs[0].upper),
                                          between(rest, joint, legs->limbs[1].upper)));
}

bool mari_map_by_structure(mari_humanoid *humanoid, const mari_posed_rig *rig)
{
    const mari_joint_tree *tree = rig->tree;
    const mari_skeleton *skeleton = tree->skeleton;
    limb_pair first = find_pair(tree, NULL);
    limb_pair second = first.size > 0.0f ? find_pair(tree, &first) : first;
    int hips = mari_common_ancestor(skeleton, first.fork, second.fork);
    if (second.size <= 0.0f || hips == MARI_NONE) return false;
    bool legs_first =
        mari_steps_up(skeleton, first.fork, hips) < mari_steps_up(skeleton, second.fork, hips);
    const limb_pair *legs = legs_first ? &first : &second, *arms = legs_first ? &second : &first;
    int standing = find_standing_pose(rig, legs, arms);
    if (standing == MARI_NONE ||
        (ends_in_held_thing(rig, &arms->limbs[0]) && ends_in_held_thing(rig, &arms->limbs[1])))
        return false;

    /* Biped hangs the thighs from the first spine joint, above a pelvis that lies between them. */
    int above = skeleton->parents[hips];
    if (above != MARI_NONE &&
        off_pelvis(tree, above, legs) < pelvis_share * off_pelvis(tree, hips, legs))
        hips = above;
    *humanoid = mari_humanoid_empty();
    humanoid->joints[MARI_BONE_HIPS] = hips;
    mari_map_spine(humanoid, skeleton, arms->fork);
    map_limbs(humanoid, rig, legs, arms);
    map_head(humanoid, rig, arms, hips, standing);
    return mari_humanoid_is_complete(humanoid);
}
