/* Makes a ragdoll's parts, masses and limits from a humanoid and its capsules. */
#include "anim/humanoid.h"
#include "math/elementary.h"
#include "math/geometry.h"
#include "sim/ragdoll.h"

/* No part is lighter, or easier to turn, than these shares of the heaviest: the solver would need
 * far more steps to hold a big head on a thin trunk. */
static const float least_mass_share = 0.06f, least_inertia_share = 0.02f;

typedef struct part_rule {
    mari_bone bone;      /* the left one of a pair */
    int end;             /* the bone that a limb points at, or MARI_NONE */
    mari_vec3 direction; /* of the bone in a T-pose */
    mari_vec3 low, high; /* degrees about X (nodding forward), Y (turning left) and Z */
    mari_vec3 relaxed;
    float length, radius; /* of a stand-in capsule, over the distance from hips to head */
} part_rule;

/* clang-format off */
static const part_rule rules[] = {
    {MARI_BONE_HIPS, MARI_NONE, {0, 1, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, 0.0f, 0.24f},
    {MARI_BONE_SPINE, MARI_NONE, {0, 1, 0}, {-15, -20, -15}, {30, 20, 15}, {10, 0, 0}, 0.15f, 0.2f},
    {MARI_BONE_CHEST, MARI_NONE, {0, 1, 0}, {-12, -20, -12}, {25, 20, 12}, {8, 0, 0}, 0.3f, 0.22f},
    {MARI_BONE_HEAD, MARI_NONE, {0, 1, 0}, {-30, -55, -25}, {35, 55, 25}, {10, 0, 0}, 0.2f, 0.18f},
    {MARI_BONE_LEFT_UPPER_ARM, MARI_BONE_LEFT_LOWER_ARM, {1, 0, 0},
     {-55, -95, -90}, {55, 35, 55}, {0, -15, -45}, 0.0f, 0.08f},
    {MARI_BONE_LEFT_LOWER_ARM, MARI_BONE_LEFT_HAND, {1, 0, 0},
     {-15, -135, -5}, {15, 0, 5}, {0, -45, 0}, 0.0f, 0.065f},
    {MARI_BONE_LEFT_HAND, MARI_NONE, {1, 0, 0}, {-60, -20, -50}, {60, 20, 45}, {0, 0, -10},
     0.22f, 0.05f},
    {MARI_BONE_LEFT_UPPER_LEG, MARI_BONE_LEFT_LOWER_LEG, {0, -1, 0},
     {-100, -25, -15}, {15, 35, 40}, {-25, 5, 6}, 0.0f, 0.13f},
    {MARI_BONE_LEFT_LOWER_LEG, MARI_BONE_LEFT_FOOT, {0, -1, 0},
     {0, -5, -2}, {125, 5, 2}, {35, 0, 0}, 0.0f, 0.09f},
    {MARI_BONE_LEFT_FOOT, MARI_NONE, {0, -0.3f, 1}, {-20, -15, -15}, {50, 15, 15}, {15, 0, 0},
     0.22f, 0.07f},
};
/* clang-format on */

typedef struct builder {
    mari_ragdoll *ragdoll;
    const mari_ragdoll_desc *desc;
    const mari_skeleton *skeleton;
    mari_transform model_from_part[MARI_RAGDOLL_MAX_PARTS]; /* at rest, from the joint */
    mari_placed_collider stand_ins[MARI_RAGDOLL_MAX_PARTS];
    mari_placed_collider placed[MARI_RAGDOLL_MAX_CAPSULES]; /* at rest */
} builder;

mari_ragdoll_desc mari_ragdoll_desc_defaults(void)
{
    return (mari_ragdoll_desc){.humanoid = mari_humanoid_empty(),
                               .gravity = 9.81f,
                               .friction = 0.7f,
                               .damping = 20.0f,
                               .flexibility = 1.0f,
                               .self_collision = true};
}

static bool check_humanoid(const mari_humanoid *humanoid, const mari_skeleton *skeleton,
                           mari_error *error)
{
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int joint = humanoid->joints[bone];
        if (joint == MARI_NONE && !mari_bone_is_required(bone)) continue;
        if (joint < 0 || joint >= skeleton->joint_count) {
            return mari_fail(error, MARI_ERROR_NOT_HUMANOID, "a ragdoll needs a joint for %s",
                             mari_bone_name(bone));
        }
    }
    return true;
}

static bool check_desc(const mari_ragdoll_desc *desc, const mari_skeleton *skeleton,
                       mari_error *error)
{
    enum { most_solid = MARI_RAGDOLL_MAX_CAPSULES - MARI_RAGDOLL_MAX_PARTS };
    bool fits = desc->collider_count >= 0 && desc->collider_count <= MARI_RAGDOLL_MAX_COLLIDERS;
    for (int i = 0, solid = 0; fits && i < desc->collider_count; i++) {
        solid += desc->colliders[i].radius > 0.0f;
        fits = solid <= most_solid;
    }
    if (!fits) {
        return mari_fail(
            error, MARI_ERROR_LIMIT,
            "a ragdoll can have at most %d colliders, of which at most %d can have a radius",
            MARI_RAGDOLL_MAX_COLLIDERS, most_solid);
    }
    if (!(desc->friction >= 0.0f && desc->damping >= 0.0f && desc->flexibility >= 0.0f) ||
        !isfinite(desc->gravity + desc->friction + desc->damping + desc->flexibility)) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "a ragdoll's friction, damping and flexibility must be finite and at "
                         "least 0, and its gravity finite");
    }
    return check_humanoid(&desc->humanoid, skeleton, error) &&
           mari_colliders_check(desc->colliders, desc->collider_count, skeleton, error);
}

static mari_vec3 rest_position(const builder *build, mari_bone bone)
{
    return mari_skeleton_rest_place(build->skeleton, build->desc->humanoid.joints[bone]);
}

/* The nearest part at or above a joint, or MARI_NONE. */
static int part_above(const builder *build, int joint)
{
    const mari_ragdoll *ragdoll = build->ragdoll;
    for (; joint != MARI_NONE; joint = build->skeleton->parents[joint]) {
        for (int i = 0; i < ragdoll->part_count; i++) {
            if (build->desc->humanoid.joints[ragdoll->parts[i].bone] == joint) return i;
        }
    }
    return MARI_NONE;
}

static float half_sine(float degrees, float flexibility)
{
    return mari_sinf(0.5f * mari_clamp(degrees * flexibility, -170.0f, 170.0f) *
                     MARI_RADIANS_PER_DEGREE);
}

/* The vector part of a rotation by these degrees; mirrored for the right side. */
static mari_vec3 half_sines(mari_vec3 degrees, float flexibility, int side)
{
    float mirror = side == MARI_RIGHT ? -1.0f : 1.0f;
    return (mari_vec3){half_sine(degrees.x, flexibility),
                       mirror * half_sine(degrees.y, flexibility),
                       mirror * half_sine(degrees.z, flexibility)};
}

static void set_limits(mari_ragdoll_part *part, const part_rule *rule, int side, float flexibility)
{
    mari_vec3 low = half_sines(rule->low, flexibility, side);
    mari_vec3 high = half_sines(rule->high, flexibility, side);
    part->low = mari_vec3_min(low, high);
    part->high = mari_vec3_max(low, high);
    mari_vec3 v = half_sines(rule->relaxed, mari_min(flexibility, 1.0f), side);
    part->relaxed = (mari_quat){v.x, v.y, v.z, sqrtf(1.0f - mari_vec3_dot(v, v))};
}

static bool add_part(builder *build, const part_rule *rule, int side, mari_bone bone,
                     mari_error *error)
{
    mari_ragdoll *ragdoll = build->ragdoll;
    int joint = build->desc->humanoid.joints[bone], index = ragdoll->part_count;
    int parent = part_above(build, joint);
    if (index > 0 && (parent == MARI_NONE ||
                      build->desc->humanoid.joints[ragdoll->parts[parent].bone] == joint)) {
        return mari_fail(error, MARI_ERROR_NOT_HUMANOID,
                         "a ragdoll needs %s on a joint of its own, below the hips",
                         mari_bone_name(bone));
    }
    mari_vec3 direction = mari_vec3_normalize(rule->direction, MARI_AXIS_Y);
    if (side == MARI_RIGHT) direction.x = -direction.x;
    mari_transform *frame = &build->model_from_part[index];
    *frame = mari_transform_identity();
    frame->translation = rest_position(build, bone);
    /* In an A-pose a hand has turned with its arm, but a foot stays flat on the floor. */
    if (rule->bone == MARI_BONE_LEFT_HAND)
        frame->rotation = build->model_from_part[parent].rotation;
    mari_vec3 along =
        mari_vec3_scale(mari_quat_rotate(frame->rotation, direction), rule->length * ragdoll->size);
    if (rule->end != MARI_NONE) {
        mari_bone end = mari_bone_on_side((mari_bone)rule->end, side);
        along = mari_vec3_sub(rest_position(build, end), frame->translation);
        frame->rotation = mari_quat_between(direction, mari_vec3_normalize(along, direction));
    }
    build->stand_ins[index] = (mari_placed_collider){
        .start = frame->translation, .radius = rule->radius * ragdoll->size, .along = along};

    mari_quat rest = mari_transform_from_mat34(build->skeleton->rest_model[joint]).rotation;
    mari_ragdoll_part *part = &ragdoll->parts[ragdoll->part_count++];
    *part = (mari_ragdoll_part){.bone = bone,
                                .parent = parent,
                                .joint_from_part =
                                    mari_quat_mul(mari_quat_inverse(rest), frame->rotation)};
    set_limits(part, rule, side, build->desc->flexibility);
    return true;
}

static bool add_parts(builder *build, mari_error *error)
{
    const mari_humanoid *humanoid = &build->desc->humanoid;
    for (const part_rule *rule = rules; rule < rules + MARI_COUNT_OF(rules); rule++) {
        int last_side = mari_bone_side(rule->bone) == MARI_NONE ? MARI_LEFT : MARI_RIGHT;
        for (int side = MARI_LEFT; side <= last_side; side++) {
            mari_bone bone = mari_bone_on_side(rule->bone, side);
            if (humanoid->joints[bone] == MARI_NONE) continue;
            if (!add_part(build, rule, side, bone, error)) return false;
        }
    }
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int part = part_above(build, humanoid->joints[bone]);
        if (part == MARI_NONE) part = build->ragdoll->part_of_bone[mari_bone_parent(bone)];
        build->ragdoll->part_of_bone[bone] = part;
    }
    return true;
}

static bool link_parts(const builder *build, mari_error *error)
{
    mari_ragdoll *ragdoll = build->ragdoll;
    const mari_skeleton *skeleton = build->skeleton;
    const int *joints = build->desc->humanoid.joints;
    int capacity = 0;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        mari_ragdoll_link link = {joint, MARI_NONE, MARI_NONE};
        bool needed = false;
        for (int i = 0; i < ragdoll->part_count; i++) {
            needed |= mari_skeleton_is_under(skeleton, joints[ragdoll->parts[i].bone], joint);
            if (joints[ragdoll->parts[i].bone] == joint) link.part = i;
        }
        if (!needed) continue;
        ragdoll->links = mari_arena_grow(&ragdoll->arena, ragdoll->links, ragdoll->link_count,
                                         &capacity, sizeof link);
        if (!ragdoll->links) return mari_arena_fail(&ragdoll->arena, error);
        for (int i = 0; i < ragdoll->link_count; i++) {
            if (ragdoll->links[i].joint == skeleton->parents[joint]) link.parent = i;
        }
        if (link.part != MARI_NONE) ragdoll->parts[link.part].link = ragdoll->link_count;
        ragdoll->links[ragdoll->link_count++] = link;
    }
    return true;
}

static void add_capsule(builder *build, int part, mari_placed_collider placed)
{
    mari_transform part_from_model = mari_transform_inverse(build->model_from_part[part]);
    build->placed[build->ragdoll->capsule_count] = placed;
    build->ragdoll->capsules[build->ragdoll->capsule_count++] = (mari_ragdoll_capsule){
        part,
        {mari_transform_point(part_from_model, placed.start),
         mari_transform_point(part_from_model, mari_vec3_add(placed.start, placed.along))},
        placed.radius};
}

static void add_capsules(builder *build)
{
    bool covered[MARI_RAGDOLL_MAX_PARTS] = {false};
    for (int i = 0; i < build->desc->collider_count; i++) {
        const mari_collider *collider = &build->desc->colliders[i];
        int part = part_above(build, collider->joint);
        mari_placed_collider placed = mari_collider_place(collider, build->skeleton->rest_model);
        if (part == MARI_NONE || collider->shape == MARI_COLLIDER_PLANE || collider->inside ||
            !(placed.radius > 1e-4f * build->ragdoll->size)) {
            continue;
        }
        add_capsule(build, part, placed);
        covered[part] = true;
    }
    for (int part = 0; part < build->ragdoll->part_count; part++) {
        if (!covered[part]) add_capsule(build, part, build->stand_ins[part]);
    }
}

/* Moves the part's origin to its centre of mass. Inertia is one number for all axes: the roll of a
 * limb comes out slower than it is, which only steadies it. */
static void weigh_part(mari_ragdoll *ragdoll, int index, float *mass, float *inertia)
{
    mari_vec3 moment = MARI_VEC3_ZERO;
    *mass = *inertia = 0.0f;
    for (int i = 0; i < ragdoll->capsule_count; i++) {
        const mari_ragdoll_capsule *capsule = &ragdoll->capsules[i];
        if (capsule->part != index) continue;
        float r = capsule->radius, length = mari_vec3_distance(capsule->ends[0], capsule->ends[1]);
        float volume = MARI_PI * r * r * (length + r);
        mari_vec3 middle = mari_vec3_lerp(capsule->ends[0], capsule->ends[1], 0.5f);
        *mass += volume;
        *inertia +=
            volume * (0.4f * r * r + length * length / 12.0f + mari_vec3_dot(middle, middle));
        moment = mari_vec3_add_scaled(moment, middle, volume);
    }
    mari_vec3 centre = mari_vec3_scale(moment, 1.0f / *mass);
    *inertia -= *mass * mari_vec3_dot(centre, centre);
    ragdoll->parts[index].pivot = mari_vec3_negate(centre);
    for (int i = 0; i < ragdoll->capsule_count; i++) {
        mari_ragdoll_capsule *capsule = &ragdoll->capsules[i];
        for (int end = 0; end < 2 && capsule->part == index; end++) {
            capsule->ends[end] = mari_vec3_sub(capsule->ends[end], centre);
        }
    }
}

static void weigh_parts(mari_ragdoll *ragdoll)
{
    float masses[MARI_RAGDOLL_MAX_PARTS], inertias[MARI_RAGDOLL_MAX_PARTS];
    float most_mass = 0.0f, most_inertia = 0.0f;
    for (int i = 0; i < ragdoll->part_count; i++) {
        weigh_part(ragdoll, i, &masses[i], &inertias[i]);
        most_mass = mari_max(masses[i], most_mass);
        most_inertia = mari_max(inertias[i], most_inertia);
    }
    for (int i = 0; i < ragdoll->part_count; i++) {
        float mass = mari_max(masses[i], least_mass_share * most_mass);
        float inertia =
            mari_max(inertias[i] * mass / masses[i], least_inertia_share * most_inertia);
        ragdoll->parts[i].inverse_mass = most_mass / mass;
        ragdoll->parts[i].inverse_inertia = most_mass / inertia;
    }
}

static void add_corner(const builder *build, int part, mari_vec3 in_model)
{
    mari_ragdoll *ragdoll = build->ragdoll;
    mari_ragdoll_corner *corner = &ragdoll->corners[ragdoll->corner_count++];
    corner->point = mari_vec3_add(
        mari_transform_point(mari_transform_inverse(build->model_from_part[part]), in_model),
        ragdoll->parts[part].pivot);
    float nearest = INFINITY;
    for (int i = 0; i < 2 * ragdoll->capsule_count; i++) {
        float distance = mari_vec3_distance(ragdoll->capsules[i / 2].ends[i % 2], corner->point);
        if (ragdoll->capsules[i / 2].part != part || !(distance < nearest)) continue;
        nearest = distance;
        corner->capsule = i / 2;
        corner->end = i % 2;
    }
}

static void add_corners(const builder *build)
{
    for (int i = 0; i < build->desc->collider_count; i++) {
        const mari_collider *collider = &build->desc->colliders[i];
        int part = part_above(build, collider->joint);
        if (part == MARI_NONE || collider->shape != MARI_COLLIDER_SPHERE ||
            collider->radius != 0.0f)
            continue;
        add_corner(build, part, mari_collider_place(collider, build->skeleton->rest_model).start);
    }
}

static bool is_torso(mari_bone bone)
{
    return mari_bone_region_of(bone) == MARI_REGION_TRUNK && bone != MARI_BONE_HEAD;
}

/* Parts that share a joint are held apart by its limits, as is the trunk from itself and from the
 * top of each limb. */
static bool may_collide(const mari_ragdoll *ragdoll, int a, int b)
{
    const mari_ragdoll_part *parts = ragdoll->parts;
    int lower = mari_max_int(a, b), upper = mari_min_int(a, b), parent = parts[lower].parent;
    if (a == b || parent == upper) return false;
    return !is_torso(parts[upper].bone) || !is_torso(parts[parent].bone);
}

static bool pair_capsules(const builder *build, mari_error *error)
{
    mari_ragdoll *ragdoll = build->ragdoll;
    int count = build->desc->self_collision ? ragdoll->capsule_count : 0;
    ragdoll->pairs = MARI_NEW(&ragdoll->arena, mari_ragdoll_pair, count * (count - 1) / 2);
    if (!ragdoll->pairs) return mari_arena_fail(&ragdoll->arena, error);
    for (int i = 0; i < count; i++) {
        for (int k = i + 1; k < count; k++) {
            if (!may_collide(ragdoll, ragdoll->capsules[i].part, ragdoll->capsules[k].part))
                continue;
            const mari_placed_collider *a = &build->placed[i], *b = &build->placed[k];
            mari_vec2 at = mari_segments_nearest(a->start, mari_vec3_add(a->start, a->along),
                                                 b->start, mari_vec3_add(b->start, b->along));
            float at_rest = mari_vec3_distance(mari_vec3_add_scaled(a->start, a->along, at.x),
                                               mari_vec3_add_scaled(b->start, b->along, at.y));
            ragdoll->pairs[ragdoll->pair_count++] =
                (mari_ragdoll_pair){{i, k}, mari_min(a->radius + b->radius, 0.8f * at_rest)};
        }
    }
    return true;
}

static bool build_ragdoll(builder *build, mari_error *error)
{
    build->ragdoll->size = mari_vec3_distance(rest_position(build, MARI_BONE_HIPS),
                                              rest_position(build, MARI_BONE_HEAD));
    if (!(build->ragdoll->size > 1e-4f && build->ragdoll->size < 1e4f)) {
        return mari_fail(error, MARI_ERROR_NOT_HUMANOID,
                         "the head of a ragdoll must be from 0.1 mm to 10 km away from its hips");
    }
    if (!add_parts(build, error) || !link_parts(build, error)) return false;
    add_capsules(build);
    weigh_parts(build->ragdoll);
    add_corners(build);
    return pair_capsules(build, error);
}

mari_ragdoll *mari_ragdoll_create(const mari_ragdoll_desc *desc, const mari_skeleton *skeleton,
                                  const mari_allocator *allocator, mari_error *error)
{
    if (!check_desc(desc, skeleton, error)) return NULL;
    mari_arena arena = mari_arena_begin(allocator, SIZE_MAX);
    mari_ragdoll *ragdoll = MARI_NEW(&arena, mari_ragdoll, 1);
    if (!ragdoll) {
        mari_arena_explain(&arena, error);
        return NULL;
    }
    ragdoll->arena = arena;
    ragdoll->joint_count = skeleton->joint_count;
    ragdoll->gravity = desc->gravity;
    ragdoll->friction = desc->friction;
    ragdoll->damping = desc->damping;
    builder build = {.ragdoll = ragdoll, .desc = desc, .skeleton = skeleton};
    if (build_ragdoll(&build, error)) return ragdoll;
    mari_ragdoll_destroy(ragdoll);
    return NULL;
}

void mari_ragdoll_destroy(mari_ragdoll *ragdoll)
{
    if (ragdoll) mari_arena_release(&ragdoll->arena);
}
