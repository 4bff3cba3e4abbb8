/* A ragdoll's life: following the animation, taking over, falling asleep, and posing the joints. */
#include "sim/ragdoll.h"

#include "anim/ground.h"
#include "base/cache.h"
#include "math/geometry.h"
#include <assert.h>
#include <string.h>

static const float most_seconds = 0.1f, least_seconds = 1e-5f;
static const float tone_seconds = 1.2f;

/* A body is slow while no part moves this many lengths of the trunk a second. A slow body is first
 * damped more and more. Loaded contacts would still creep for ever, so then its time runs down,
 * which stops it without a jolt. */
static const float slow_speed = 0.6f;
static const float calm_seconds = 0.5f, rest_seconds = 1.2f;

/* The share of a blow that each joint passes on. */
static const float blow_falloff = 0.6f;

typedef enum phase { PHASE_NEW, PHASE_FOLLOWING, PHASE_FALLING, PHASE_RESTING } phase;

typedef struct ragdoll_state {
    phase phase;
    mari_transform world_from_model; /* at the last update */
    mari_vec3 origin;                /* of the bodies' positions, in the world */
    mari_vec3 hips_pivot;
    float age, slow_for; /* seconds */
    mari_rigid_body bodies[MARI_RAGDOLL_MAX_PARTS];
    mari_vec3 blows[MARI_RAGDOLL_MAX_PARTS];
    struct link_state {
        mari_transform held;   /* local, as at the takeover */
        mari_transform placed; /* scratch: in the space of the bodies */
    } links[];
} ragdoll_state;

size_t mari_ragdoll_state_size(const mari_ragdoll *ragdoll)
{
    size_t size = sizeof(ragdoll_state) + (size_t)ragdoll->link_count * sizeof(struct link_state);
    return mari_whole_cache_lines(size);
}

static float world_scale(const ragdoll_state *state)
{
    return state->world_from_model.scale.y;
}

static mari_vec3 from_world(const ragdoll_state *state, mari_vec3 point)
{
    return mari_vec3_scale(mari_vec3_sub(point, state->origin), 1.0f / world_scale(state));
}

static mari_vec3 to_world(const ragdoll_state *state, mari_vec3 point)
{
    return mari_vec3_add_scaled(state->origin, point, world_scale(state));
}

static mari_transform placed_parent(const ragdoll_state *state, const mari_ragdoll_link *link)
{
    if (link->parent != MARI_NONE) return state->links[link->parent].placed;
    return (mari_transform){from_world(state, state->world_from_model.translation),
                            state->world_from_model.rotation,
                            {1.0f, 1.0f, 1.0f}};
}

/* Puts the bodies on the animated pose. With `per_second` above 0, their velocities come from
 * where they were; otherwise they stay. */
static void follow(ragdoll_state *state, const mari_ragdoll *ragdoll, const mari_transform *local,
                   float per_second)
{
    mari_vec3 shift = from_world(state, state->world_from_model.translation);
    state->origin = state->world_from_model.translation;
    for (int i = 0; i < ragdoll->link_count; i++) {
        const mari_ragdoll_link *link = &ragdoll->links[i];
        state->links[i].held = local[link->joint];
        state->links[i].placed = mari_transform_mul(placed_parent(state, link), local[link->joint]);
    }
    for (int i = 0; i < ragdoll->part_count; i++) {
        const mari_ragdoll_part *part = &ragdoll->parts[i];
        mari_transform joint = state->links[part->link].placed;
        mari_rigid_body *body = &state->bodies[i], before = *body;
        body->rotation = mari_quat_normalize(mari_quat_mul(joint.rotation, part->joint_from_part));
        body->position =
            mari_vec3_sub(joint.translation, mari_quat_rotate(body->rotation, part->pivot));
        if (part->parent != MARI_NONE) {
            const mari_rigid_body *parent = &state->bodies[part->parent];
            body->socket = mari_quat_rotate(mari_quat_inverse(parent->rotation),
                                            mari_vec3_sub(joint.translation, parent->position));
        }
        if (per_second == 0.0f) continue;
        mari_vec3 moved = mari_vec3_add(mari_vec3_sub(body->position, before.position), shift);
        mari_quat turn = mari_quat_mul(body->rotation, mari_quat_inverse(before.rotation));
        body->velocity = mari_vec3_scale(moved, per_second);
        body->spin = mari_vec3_scale(mari_quat_to_rotation_vector(turn), per_second);
    }
    state->hips_pivot = ragdoll->parts[0].pivot;
}

static void wake(ragdoll_state *state)
{
    state->phase = PHASE_FALLING;
    state->slow_for = 0.0f;
}

static void teleport(ragdoll_state *state, const mari_ragdoll *ragdoll,
                     mari_transform world_from_model)
{
    mari_transform before = state->world_from_model;
    mari_quat turn = mari_quat_mul(world_from_model.rotation, mari_quat_inverse(before.rotation));
    state->origin = mari_transform_point(
        world_from_model, mari_transform_point(mari_transform_inverse(before), state->origin));
    for (mari_rigid_body *body = state->bodies; body < state->bodies + ragdoll->part_count;
         body++) {
        body->position = mari_quat_rotate(turn, body->position);
        body->rotation = mari_quat_mul(turn, body->rotation);
        body->velocity = mari_quat_rotate(turn, body->velocity);
        body->spin = mari_quat_rotate(turn, body->spin);
    }
    if (state->phase == PHASE_RESTING) wake(state);
}

static mari_ground_plane find_ground(const ragdoll_state *state, const mari_ragdoll *ragdoll,
                                     const mari_ragdoll_character *character, mari_vec3 centre,
                                     float radius)
{
    const mari_surroundings *around = &character->surroundings;
    mari_vec3 point = to_world(state, centre);
    mari_ground_hit hit = {around->floor_height, MARI_AXIS_Y};
    /* From a little above, so that a limb that has slipped into a step climbs out of it. */
    float rise = (radius + 0.2f * ragdoll->size) * world_scale(state);
    bool exists =
        mari_ground_cast(&hit, &character->ground, mari_vec3_add_scaled(point, MARI_AXIS_Y, rise),
                         2.0f * rise + 2.0f * ragdoll->size * world_scale(state)) ||
        (around->has_floor && isfinite(around->floor_height));
    point.y = hit.height;
    return (mari_ground_plane){exists, hit.normal,
                               mari_vec3_dot(hit.normal, from_world(state, point))};
}

/* By how far the parts really moved: the velocities of a loaded joint never quite die away. */
static bool is_slow(const ragdoll_state *state, const mari_ragdoll *ragdoll,
                    const mari_rigid_body *before, float seconds)
{
    for (int i = 0; i < ragdoll->part_count; i++) {
        const mari_rigid_body *body = &state->bodies[i];
        mari_quat turn = mari_quat_mul(body->rotation, mari_quat_inverse(before[i].rotation));
        float moved = mari_vec3_distance(body->position, before[i].position) / ragdoll->size +
                      0.3f * mari_vec3_length(mari_quat_vector(turn));
        if (moved > slow_speed * seconds) return false;
    }
    return state->age > tone_seconds;
}

static void settle(ragdoll_state *state, bool slow, float seconds)
{
    state->age += seconds;
    state->slow_for = mari_max(state->slow_for + (slow ? seconds : -4.0f * seconds), 0.0f);
    if (state->slow_for < rest_seconds) return;
    state->phase = PHASE_RESTING;
    for (int i = 0; i < MARI_RAGDOLL_MAX_PARTS; i++) {
        state->bodies[i].velocity = state->bodies[i].spin = MARI_VEC3_ZERO;
    }
}

static void fall(ragdoll_state *state, const mari_ragdoll *ragdoll,
                 const mari_ragdoll_character *character, float seconds)
{
    mari_ragdoll_forces forces;
    forces.gravity = ragdoll->gravity / world_scale(state);
    forces.tone = mari_smoothstep(tone_seconds, 0.0f, state->age);
    forces.calm = mari_smoothstep(0.0f, calm_seconds, state->slow_for);
    for (int i = 0; i < ragdoll->capsule_count; i++) {
        const mari_ragdoll_capsule *capsule = &ragdoll->capsules[i];
        for (int end = 0; end < 2; end++) {
            mari_vec3 centre = mari_rigid_point(&state->bodies[capsule->part], capsule->ends[end]);
            forces.ground[i][end] = find_ground(state, ragdoll, character, centre, capsule->radius);
        }
    }
    for (int i = 0; i < ragdoll->part_count; i++) {
        state->bodies[i].velocity = mari_vec3_add_scaled(state->bodies[i].velocity, state->blows[i],
                                                         1.0f / world_scale(state));
        state->blows[i] = MARI_VEC3_ZERO;
    }
    mari_rigid_body before[MARI_RAGDOLL_MAX_PARTS];
    memcpy(before, state->bodies, sizeof before);
    float pace = mari_max(mari_smoothstep(rest_seconds, calm_seconds, state->slow_for), 0.06f);
    mari_ragdoll_solve(state->bodies, ragdoll, &forces, pace * seconds);
    settle(state, is_slow(state, ragdoll, before, pace * seconds), seconds);
}

/* Only the hips take their body's position, so no joint can come apart. */
static void pose_joints(mari_transform *local, ragdoll_state *state, const mari_ragdoll *ragdoll,
                        float weight)
{
    for (int i = 0; i < ragdoll->link_count; i++) {
        const mari_ragdoll_link *link = &ragdoll->links[i];
        bool above_hips = i < ragdoll->parts[0].link;
        mari_transform parent = placed_parent(state, link);
        mari_transform limp = above_hips ? local[link->joint] : state->links[i].held;
        if (link->part != MARI_NONE) {
            const mari_ragdoll_part *part = &ragdoll->parts[link->part];
            const mari_rigid_body *body = &state->bodies[link->part];
            mari_quat joint =
                mari_quat_mul(body->rotation, mari_quat_inverse(part->joint_from_part));
            limp.rotation =
                mari_quat_normalize(mari_quat_mul(mari_quat_inverse(parent.rotation), joint));
            if (part->parent == MARI_NONE) {
                limp.translation = mari_transform_point(mari_transform_inverse(parent),
                                                        mari_rigid_point(body, part->pivot));
            }
        }
        state->links[i].placed = mari_transform_mul(parent, limp);
        local[link->joint] =
            weight < 1.0f ? mari_transform_lerp(local[link->joint], limp, weight) : limp;
    }
}

static bool is_finite(const ragdoll_state *state, const mari_ragdoll *ragdoll)
{
    mari_vec3 sum = MARI_VEC3_ZERO;
    for (int i = 0; i < ragdoll->part_count; i++)
        sum = mari_vec3_add(sum, state->bodies[i].position);
    return mari_vec3_is_finite(sum);
}

static void update(const mari_ragdoll_character *character, const mari_ragdoll *ragdoll,
                   float seconds)
{
    ragdoll_state *state = character->state;
    const mari_surroundings *around = &character->surroundings;
    /* The body waits for a character that is nowhere, or of no size. */
    if (!mari_transform_is_finite(around->world_from_model) ||
        around->world_from_model.scale.y == 0.0f)
        return;
    if (around->teleported && state->phase != PHASE_NEW) {
        teleport(state, ragdoll, around->world_from_model);
    }
    state->world_from_model = around->world_from_model;
    if (!(character->weight > 0.0f)) {
        bool measures = state->phase == PHASE_FOLLOWING && !around->teleported && seconds > 0.0f;
        if (state->phase > PHASE_FOLLOWING) memset(state->bodies, 0, sizeof state->bodies);
        follow(state, ragdoll, character->local, measures ? 1.0f / seconds : 0.0f);
        memset(state->blows, 0, sizeof state->blows);
        state->phase = PHASE_FOLLOWING;
        state->age = 0.0f;
        return;
    }
    if (state->phase == PHASE_NEW) follow(state, ragdoll, character->local, 0.0f);
    if (state->phase <= PHASE_FOLLOWING) wake(state);
    /* Ground and near pairs are found afresh at about 60 Hz, however long the frame. */
    seconds = mari_min(seconds, most_seconds);
    int count = mari_max_int((int)roundf(seconds * 60.0f), 1);
    for (int i = 0; i < count && seconds > 0.0f && state->phase == PHASE_FALLING; i++) {
        fall(state, ragdoll, character, seconds / (float)count);
    }
    if (is_finite(state, ragdoll)) {
        pose_joints(character->local, state, ragdoll, character->weight);
    } else {
        memset(state, 0, sizeof *state); /* to take over afresh from the next pose */
    }
}

void mari_ragdoll_update(const mari_ragdoll_character *characters, int character_count,
                         const mari_ragdoll *ragdoll, float seconds)
{
    seconds = mari_time_step(seconds);
    for (int i = 0; i < character_count; i++) {
        update(&characters[i], ragdoll, seconds < least_seconds ? 0.0f : seconds);
    }
}

void mari_ragdoll_push(void *state, const mari_ragdoll *ragdoll, int bone, mari_vec3 velocity)
{
    assert(bone >= MARI_NONE && bone < MARI_BONE_COUNT);
    if (!mari_vec3_is_in_reach(velocity)) return;
    ragdoll_state *body = state;
    for (int i = 0; i < ragdoll->part_count; i++) {
        float share = 1.0f;
        int from = bone == MARI_NONE ? i : ragdoll->part_of_bone[bone];
        for (int to = i; from != to;) {
            share *= blow_falloff;
            int *later = from > to ? &from : &to;
            *later = ragdoll->parts[*later].parent;
        }
        body->blows[i] = mari_vec3_add_scaled(body->blows[i], velocity, share);
    }
    if (body->phase > PHASE_FOLLOWING) wake(body);
}

bool mari_ragdoll_is_at_rest(const void *state)
{
    return ((const ragdoll_state *)state)->phase == PHASE_RESTING;
}

mari_transform mari_ragdoll_hips(const void *state)
{
    const ragdoll_state *body = state;
    if (body->phase == PHASE_NEW) return mari_transform_identity();
    return (mari_transform){to_world(body, mari_rigid_point(&body->bodies[0], body->hips_pivot)),
                            body->bodies[0].rotation, body->world_from_model.scale};
}
