#include "retarget/passes/hair_colliders.h"

#include "anim/humanoid.h"
#include "body/parts.h"
#include "body/shape.h"
#include "math/geometry.h"
#include "retarget/passes/hair_webs.h"
#include "sim/spring.h"

/* A capsule that must shrink below this share of its radius to clear a chain at rest is where the
 * chain grows from, and is left out. */
static const float least_radius_share = 0.4f;

/* A chain that has colliders of its own also gets the capsules that rest within this many of its
 * lengths of its root. */
static const float reach_factor = 1.25f;

/* A skirt gets at least this drag, without which its hem whips, and is this much stiffer, so that
 * the drag does not make it trail. */
static const float least_skirt_drag = 0.2f, skirt_stiffening = 1.6f;

/* A tail's radius covers up to this share of the way to the next chain of its skirt. */
static const float tail_cover = 0.2f;

/* In the radii of a thigh. */
static const float shield_width = 3.0f;

typedef struct body_colliders {
    const mari_avatar *avatar;
    mari_hair_colliders choice;
    mari_body_shape shape;
    const uint8_t *joint_parts;
    mari_collider *colliders; /* the avatar's own, the body's, then shrunken copies of those */
    int count;
} body_colliders;

static float distance_from_capsule(const mari_collider *capsule, mari_vec3 point,
                                   const mari_skeleton *skeleton)
{
    mari_placed_collider placed = mari_collider_place(capsule, skeleton->rest_model);
    mari_vec3 end = mari_vec3_add(placed.start, placed.along);
    mari_vec3 nearest =
        mari_vec3_lerp(placed.start, end, mari_segment_nearest(placed.start, end, point));
    return mari_vec3_distance(point, nearest) - placed.radius;
}

/* The share of its radius at which a capsule touches no tail of the resting chain, up to 1. */
static float clear_share(const mari_collider *capsule, const mari_spring_chain *chain,
                         const mari_skeleton *skeleton)
{
    float radius = mari_collider_place(capsule, skeleton->rest_model).radius, share = 1.0f;
    for (const mari_spring_bone *bone = chain->bones; bone < chain->bones + chain->bone_count;
         bone++) {
        float gap =
            distance_from_capsule(capsule, mari_spring_bone_rest_tail(bone, skeleton), skeleton);
        share = mari_min(1.0f + (gap - bone->radius) / radius, share);
    }
    return share;
}

static bool is_in_reach(const mari_collider *capsule, const mari_spring_chain *chain,
                        const mari_skeleton *skeleton)
{
    mari_vec3 root = mari_skeleton_rest_place(skeleton, chain->bones[0].joint);
    mari_vec3 tip = mari_spring_bone_rest_tail(&chain->bones[chain->bone_count - 1], skeleton);
    return distance_from_capsule(capsule, root, skeleton) <
           reach_factor * mari_vec3_distance(root, tip);
}

/* The side of the leg that a chain hangs from, or MARI_NONE. */
static int leg_of(const mari_spring_chain *chain, const mari_avatar *avatar)
{
    for (int side = 0; side < 2; side++) {
        int thigh = avatar->humanoid.joints[mari_leg_bones(side).upper];
        if (mari_skeleton_is_under(avatar->skeleton, chain->bones[0].joint, thigh)) return side;
    }
    return MARI_NONE;
}

/* A raised thigh carries the chains on it into the belly. A capsule there would throw them about.
 */
static bool suits(const mari_spring_chain *chain, bool is_skirt, const body_colliders *body,
                  int capsule)
{
    mari_bone_region region = mari_bone_region_of(body->shape.bones[capsule]);
    if (region == MARI_REGION_ARM && mari_chain_hangs_low(chain, body->avatar)) return false;
    const mari_skeleton *skeleton = body->avatar->skeleton;
    if (is_skirt && region == MARI_REGION_TRUNK && leg_of(chain, body->avatar) != MARI_NONE)
        return false;
    return body->choice == MARI_HAIR_COLLIDERS_BODY || chain->collider_count == 0 ||
           (is_skirt && region == MARI_REGION_LEG) ||
           is_in_reach(&body->shape.capsules[capsule], chain, skeleton);
}

/* `indices` has room for the chain's own colliders and the body's. */
static void add_body(mari_spring_chain *chain, bool is_skirt, int *indices, body_colliders *body)
{
    int count = chain->collider_count;
    for (int i = 0; i < count; i++) indices[i] = chain->colliders[i];
    for (int i = 0; i < body->shape.count; i++) {
        const mari_collider *capsule = &body->shape.capsules[i];
        float share = clear_share(capsule, chain, body->avatar->skeleton);
        if (share < least_radius_share || !suits(chain, is_skirt, body, i)) continue;
        int index = body->avatar->springs.collider_count + i;
        if (share < 1.0f) {
            index = body->count++;
            body->colliders[index] = *capsule;
            body->colliders[index].radius *= share;
        }
        indices[count++] = index;
    }
    chain->colliders = indices;
    chain->collider_count = count;
}

/* Without webs, a chain slides off a round thigh. So it gets a much wider capsule of its own, whose
 * side lies along the thigh's where that faces the chain: nearly a plane, which VRM lacks. */
static void add_shield(mari_spring_chain *chain, int *indices, body_colliders *body, int side)
{
    const mari_avatar *avatar = body->avatar;
    const mari_mat34 *rest = avatar->skeleton->rest_model;
    int first = 0;
    while (body->shape.bones[first] != mari_leg_bones(side).upper) first++;
    const mari_collider *upper = &body->shape.capsules[first], *lower = upper + 1;
    mari_vec3 tail =
        mari_spring_bone_rest_tail(&chain->bones[chain->bone_count / 2], avatar->skeleton);
    mari_vec3 axis = mari_vec3_normalize(mari_vec3_sub(lower->tail, upper->offset), MARI_AXIS_Y);
    mari_vec3 way = mari_vec3_reject(
        mari_vec3_sub(mari_mat34_point(mari_mat34_inverse(rest[upper->joint]), tail),
                      upper->offset),
        axis);
    float added = (shield_width - 1.0f) * upper->radius;
    way = mari_vec3_scale(mari_vec3_normalize(way, MARI_AXIS_Z), -added);
    mari_collider shield = *upper;
    shield.offset = mari_vec3_add(upper->offset, way);
    shield.tail = mari_vec3_add(lower->tail, way);
    shield.radius += added;
    shield.radius *= clear_share(&shield, chain, avatar->skeleton);
    if (!(shield.radius > added)) return;
    indices[chain->collider_count++] = body->count;
    body->colliders[body->count++] = shield;
}

/* The side of the body on which a chain hangs. */
static int side_of(const mari_spring_chain *chain, const mari_avatar *avatar)
{
    const mari_mat34 *rest = avatar->skeleton->rest_model;
    float middle = mari_mat34_translation(rest[avatar->humanoid.joints[MARI_BONE_HIPS]]).x;
    return mari_mat34_translation(rest[chain->bones[0].joint]).x >= middle ? MARI_LEFT : MARI_RIGHT;
}

/* From a tail to the nearest tail of each chain that it shares cloth with, at most. */
static float width_of_cloth(const mari_springs_desc *desc, int chain, mari_vec3 tail,
                            const mari_skeleton *skeleton)
{
    float width = 0.0f;
    for (const mari_spring_web *web = desc->webs; web < desc->webs + desc->web_count; web++) {
        if (web->chains[0] != chain && web->chains[1] != chain) continue;
        const mari_spring_chain *other = &desc->chains[web->chains[web->chains[0] == chain]];
        float least = INFINITY;
        for (int i = 0; i < other->bone_count; i++) {
            least = mari_min(
                mari_vec3_distance(mari_spring_bone_rest_tail(&other->bones[i], skeleton), tail),
                least);
        }
        width = mari_max(least, width);
    }
    return width;
}

/* Widens a skirt's tails, as far as they stay clear of their colliders at rest, and calms them. */
static void fit_skirt(const mari_springs_desc *desc, int index, const body_colliders *body,
                      const mari_hair_options *options)
{
    const mari_skeleton *skeleton = body->avatar->skeleton;
    const mari_spring_chain *chain = &desc->chains[index];
    mari_spring_bone *bones = (mari_spring_bone *)chain->bones;
    for (mari_spring_bone *bone = bones; bone < bones + chain->bone_count; bone++) {
        mari_vec3 tail = mari_spring_bone_rest_tail(bone, skeleton);
        float radius = tail_cover * width_of_cloth(desc, index, tail, skeleton);
        for (int i = 0; i < chain->collider_count; i++) {
            const mari_collider *collider = &body->colliders[chain->colliders[i]];
            mari_placed_collider placed = mari_collider_place(collider, skeleton->rest_model);
            radius = mari_collider_room(tail, radius, collider, &placed);
        }
        bone->radius = mari_max(radius, bone->radius);
        bone->drag = mari_max(bone->drag, mari_min(least_skirt_drag * options->drag, 1.0f));
        bone->stiffness *= skirt_stiffening;
    }
}

static bool wants_body(const mari_spring_chain *chain, const body_colliders *body)
{
    return chain->bone_count > 0 && body->joint_parts[chain->bones[0].joint] == MARI_PART_LOOSE;
}

bool mari_hair_add_body_colliders(mari_springs_desc *desc, mari_spring_chain *chains,
                                  mari_arena *arena, const mari_avatar *avatar,
                                  const mari_hair_options *options, bool has_webs,
                                  mari_error *error)
{
    body_colliders body = {.avatar = avatar,
                           .choice = options->colliders,
                           .joint_parts = mari_avatar_joint_parts(arena, avatar)};
    if (!body.joint_parts) return mari_arena_fail(arena, error);
    int wanting = 0;
    for (int i = 0; i < desc->chain_count; i++) wanting += wants_body(&chains[i], &body);
    if (wanting == 0) return true;
    if (!mari_body_shape_fit(&body.shape, avatar, NULL, error)) return false;
    body.colliders = MARI_NEW(arena, mari_collider,
                              desc->collider_count + (1 + wanting) * (body.shape.count + 1));
    if (!body.colliders) return mari_arena_fail(arena, error);
    for (int i = 0; i < desc->collider_count; i++)
        body.colliders[body.count++] = desc->colliders[i];
    for (int i = 0; i < body.shape.count; i++)
        body.colliders[body.count++] = body.shape.capsules[i];
    for (int i = 0; i < desc->chain_count; i++) {
        if (!wants_body(&chains[i], &body)) continue;
        int *indices = MARI_NEW(arena, int, chains[i].collider_count + body.shape.count + 1);
        if (!indices) return mari_arena_fail(arena, error);
        add_body(&chains[i], mari_chain_is_webbed(desc, i), indices, &body);
        if (!mari_chain_is_webbed(desc, i)) continue;
        if (!has_webs) add_shield(&chains[i], indices, &body, side_of(&chains[i], avatar));
        fit_skirt(desc, i, &body, options);
    }
    desc->colliders = body.colliders;
    desc->collider_count = body.count;
    return true;
}
