/* An avatar's springs with the user's overrides, and with colliders from its body. */
#include "body/parts.h"
#include "body/shape.h"
#include "math/geometry.h"
#include "retarget/passes/hair_webs.h"
#include "retarget/passes/secondary.h"
#include "sim/spring.h"

/* A capsule that must shrink below this share of its radius to clear a chain at rest is where the
 * chain grows from, and is left out. */
static const float least_radius_share = 0.4f;

typedef struct body_colliders {
    const mari_avatar *avatar;
    mari_body_shape shape;
    const uint8_t *joint_parts;
    mari_collider *colliders; /* the avatar's own, the body's, then shrunken copies of those */
    int count;
} body_colliders;

mari_hair_options mari_hair_defaults(void)
{
    return (mari_hair_options){.enabled = true,
                               .stiffness = 1.0f,
                               .drag = 1.0f,
                               .radius = 1.0f,
                               .trail_speed = 1.5f,
                               .gusts = 0.5f,
                               .floor = true,
                               .colliders = MARI_HAIR_COLLIDERS_AUTO};
}

/* The share of its radius at which a capsule touches no tail of the resting chain, up to 1. */
static float clear_share(const mari_collider *capsule, const mari_spring_chain *chain,
                         const mari_skeleton *skeleton)
{
    mari_placed_collider placed = mari_collider_place(capsule, skeleton->rest_model);
    mari_vec3 end = mari_vec3_add(placed.start, placed.along);
    float share = 1.0f;
    for (const mari_spring_bone *bone = chain->bones; bone < chain->bones + chain->bone_count;
         bone++) {
        mari_vec3 tail = mari_spring_bone_rest_tail(bone, skeleton);
        mari_vec3 nearest =
            mari_vec3_lerp(placed.start, end, mari_segment_nearest(placed.start, end, tail));
        share = mari_min((mari_vec3_distance(tail, nearest) - bone->radius) / placed.radius, share);
    }
    return share;
}

/* `indices` has room for the chain's own colliders and the body's. */
static void add_body(mari_spring_chain *chain, int *indices, body_colliders *body)
{
    for (int i = 0; i < chain->collider_count; i++) indices[i] = chain->colliders[i];
    chain->colliders = indices;
    bool is_skirt = mari_chain_hangs_low(chain, body->avatar);
    for (int i = 0; i < body->shape.count; i++) {
        const mari_collider *capsule = &body->shape.capsules[i];
        float share = clear_share(capsule, chain, body->avatar->skeleton);
        if (share < least_radius_share || (is_skirt && mari_body_shape_is_arm(&body->shape, i)))
            continue;
        int index = body->avatar->springs.collider_count + i;
        if (share < 1.0f) {
            index = body->count++;
            body->colliders[index] = *capsule;
            body->colliders[index].radius *= share;
        }
        indices[chain->collider_count++] = index;
    }
}

/* A skirt's own colliders are seldom more than a few spheres down each thigh. */
static bool wants_body(const mari_springs_desc *desc, int index, const body_colliders *body,
                       mari_hair_colliders choice)
{
    const mari_spring_chain *chain = &desc->chains[index];
    if (chain->bone_count == 0 || body->joint_parts[chain->bones[0].joint] != MARI_PART_LOOSE) {
        return false;
    }
    for (int i = 0; i < desc->web_count; i++) {
        if (desc->webs[i].chains[0] == index || desc->webs[i].chains[1] == index) return true;
    }
    return choice == MARI_HAIR_COLLIDERS_BODY || chain->collider_count == 0;
}

static bool add_body_colliders(mari_springs_desc *desc, mari_spring_chain *chains,
                               mari_arena *arena, const mari_avatar *avatar,
                               mari_hair_colliders choice, mari_error *error)
{
    body_colliders body = {.avatar = avatar, .joint_parts = mari_avatar_joint_parts(arena, avatar)};
    if (!body.joint_parts) return mari_arena_fail(arena, error);
    int wanting = 0;
    for (int i = 0; i < desc->chain_count; i++) wanting += wants_body(desc, i, &body, choice);
    if (wanting == 0) return true;
    if (!mari_body_shape_fit(&body.shape, avatar, NULL, error)) return false;
    body.colliders =
        MARI_NEW(arena, mari_collider, desc->collider_count + (1 + wanting) * body.shape.count);
    if (!body.colliders) return mari_arena_fail(arena, error);
    for (int i = 0; i < desc->collider_count; i++)
        body.colliders[body.count++] = desc->colliders[i];
    for (int i = 0; i < body.shape.count; i++)
        body.colliders[body.count++] = body.shape.capsules[i];
    for (int i = 0; i < desc->chain_count; i++) {
        if (!wants_body(desc, i, &body, choice)) continue;
        int *indices = MARI_NEW(arena, int, chains[i].collider_count + body.shape.count);
        if (!indices) return mari_arena_fail(arena, error);
        add_body(&chains[i], indices, &body);
    }
    desc->colliders = body.colliders;
    desc->collider_count = body.count;
    return true;
}

static void override_bone(mari_spring_bone *bone, const mari_hair_options *options)
{
    bone->stiffness *= options->stiffness;
    bone->drag = mari_clamp(bone->drag * options->drag, 0.0f, 1.0f);
    bone->radius *= options->radius;
    if (options->gravity == 0.0f) return;
    mari_vec3 gravity = mari_vec3_scale(bone->gravity_direction, bone->gravity_power);
    gravity.y -= options->gravity;
    bone->gravity_power = mari_vec3_length(gravity);
    bone->gravity_direction = mari_vec3_normalize(gravity, mari_vec3_negate(MARI_AXIS_Y));
}

/* A file may put springs on the body's own bones. The motion wins, or it would be lost. */
static bool is_body_bone(int joint, const mari_humanoid *humanoid)
{
    for (int bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (humanoid->joints[bone] == joint) return true;
    }
    return false;
}

bool mari_hair_describe(mari_springs_desc *desc, mari_arena *arena, const mari_avatar *avatar,
                        const mari_hair_options *options, mari_error *error)
{
    if (!(options->stiffness >= 0.0f && options->drag >= 0.0f && options->radius >= 0.0f) ||
        !isfinite(options->stiffness + options->drag + options->radius + options->gravity +
                  options->gusts + options->trail_speed) ||
        !mari_vec3_is_finite(options->wind)) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "hair settings must be finite, and stiffness, drag and radius at least 0");
    }
    *desc = avatar->springs;
    mari_spring_chain *chains =
        MARI_COPY(arena, mari_spring_chain, desc->chains, desc->chain_count);
    if (!chains) return mari_arena_fail(arena, error);
    desc->chains = chains;
    for (mari_spring_chain *chain = chains; chain < chains + desc->chain_count; chain++) {
        mari_spring_bone *bones = MARI_NEW(arena, mari_spring_bone, chain->bone_count);
        if (!bones) return mari_arena_fail(arena, error);
        int kept = 0;
        for (int i = 0; i < chain->bone_count; i++) {
            if (is_body_bone(chain->bones[i].joint, &avatar->humanoid)) continue;
            bones[kept] = chain->bones[i];
            override_bone(&bones[kept++], options);
        }
        chain->bone_count = kept;
        chain->bones = bones;
        if (options->colliders == MARI_HAIR_COLLIDERS_NONE) chain->collider_count = 0;
    }
    if (options->colliders == MARI_HAIR_COLLIDERS_OWN ||
        options->colliders == MARI_HAIR_COLLIDERS_NONE)
        return true;
    return mari_hair_find_webs(desc, arena, avatar, error) &&
           add_body_colliders(desc, chains, arena, avatar, options->colliders, error);
}
