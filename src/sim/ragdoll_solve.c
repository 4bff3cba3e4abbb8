/* The steps of a ragdoll: each moves the parts freely, then corrects them once for every joint,
 * limit and contact. A correction changes a part's velocity by as much as it moves it. */
#include "math/geometry.h"
#include "sim/ragdoll.h"

static const float steps_per_second = 960.0f;

/* What is wrong from the start, such as a pose past a limit or a foot in the floor, is put right
 * no faster than this. Putting it right at once would throw the body into the air. */
static const float recovery_speed = 0.4f, recovery_spin = 2.0f;

/* A weak spring to a slightly bent pose. Without it an upright body topples like a plank. */
static const float tone_radians_per_second = 14.0f;

static const float calm_damping = 12.0f;    /* per second */
static const float rolling_friction = 0.1f; /* of a capsule's radius: flesh is not a wheel */
static const float most_speed = 100.0f, most_spin = 60.0f;
enum { most_near_pairs = 256 };

typedef struct solver {
    mari_rigid_body *bodies;
    const mari_ragdoll *ragdoll;
    const mari_ragdoll_forces *forces;
    float seconds, per_second; /* of one step */
    int near_count;
    int near_pairs[most_near_pairs];
    int low_count;
    int low_corners[MARI_RAGDOLL_MAX_COLLIDERS];
} solver;

/* By a small rotation vector. */
static mari_quat turned(mari_quat q, mari_vec3 turn)
{
    mari_quat half = {0.5f * turn.x, 0.5f * turn.y, 0.5f * turn.z, 1.0f};
    return mari_quat_normalize(mari_quat_mul(half, q));
}

static void twist_part(const solver *solve, int part, mari_vec3 torque)
{
    mari_rigid_body *body = &solve->bodies[part];
    mari_vec3 turn = mari_vec3_scale(torque, solve->ragdoll->parts[part].inverse_inertia);
    body->rotation = turned(body->rotation, turn);
    body->spin = mari_vec3_add_scaled(body->spin, turn, solve->per_second);
}

/* A point of a part, by its offset from the centre of mass. MARI_NONE is the ground. */
typedef struct grip {
    int part;
    mari_vec3 arm;
} grip;

static void shove(const solver *solve, grip at, mari_vec3 impulse)
{
    if (at.part == MARI_NONE) return;
    mari_rigid_body *body = &solve->bodies[at.part];
    mari_vec3 move = mari_vec3_scale(impulse, solve->ragdoll->parts[at.part].inverse_mass);
    body->position = mari_vec3_add(body->position, move);
    body->velocity = mari_vec3_add_scaled(body->velocity, move, solve->per_second);
    twist_part(solve, at.part, mari_vec3_cross(at.arm, impulse));
}

static void shove_apart(const solver *solve, grip a, grip b, mari_vec3 impulse_on_a)
{
    shove(solve, a, impulse_on_a);
    shove(solve, b, mari_vec3_negate(impulse_on_a));
}

/* How far a unit impulse along `unit` moves the point that way. */
static float yielding(const solver *solve, grip at, mari_vec3 unit)
{
    if (at.part == MARI_NONE) return 0.0f;
    const mari_ragdoll_part *part = &solve->ragdoll->parts[at.part];
    mari_vec3 lever = mari_vec3_cross(at.arm, unit);
    return part->inverse_mass + part->inverse_inertia * mari_vec3_dot(lever, lever);
}

static mari_vec3 grip_velocity(const solver *solve, grip at)
{
    if (at.part == MARI_NONE) return MARI_VEC3_ZERO;
    const mari_rigid_body *body = &solve->bodies[at.part];
    return mari_vec3_add(body->velocity, mari_vec3_cross(body->spin, at.arm));
}

static void move_freely(const solver *solve)
{
    float keep = 1.0f / (1.0f + solve->forces->calm * calm_damping * solve->seconds);
    for (int i = 0; i < solve->ragdoll->part_count; i++) {
        mari_rigid_body *body = &solve->bodies[i];
        body->velocity.y -= solve->forces->gravity * solve->seconds;
        body->velocity = mari_vec3_limit(mari_vec3_scale(body->velocity, keep), most_speed);
        body->spin = mari_vec3_limit(mari_vec3_scale(body->spin, keep), most_spin);
        body->position = mari_vec3_add_scaled(body->position, body->velocity, solve->seconds);
        body->rotation = turned(body->rotation, mari_vec3_scale(body->spin, solve->seconds));
    }
}

/* Nearly the rotation vector from `from` to `to`, in the space that both lead into. */
static mari_vec3 turn_between(mari_quat from, mari_quat to)
{
    mari_quat turn = mari_quat_mul(to, mari_quat_inverse(from));
    return mari_vec3_scale(mari_quat_vector(turn), turn.w < 0.0f ? -2.0f : 2.0f);
}

/* The turn, in the parent's axes, that brings a part back within its limits. */
static mari_vec3 limit_turn(const mari_ragdoll_part *part, mari_quat relative)
{
    mari_vec3 v = mari_quat_vector(relative);
    mari_vec3 allowed = mari_vec3_min(mari_vec3_max(v, part->low), part->high);
    if (allowed.x == v.x && allowed.y == v.y && allowed.z == v.z) return MARI_VEC3_ZERO;
    float w = sqrtf(mari_max(1.0f - mari_vec3_dot(allowed, allowed), 0.0f));
    return turn_between(relative, (mari_quat){allowed.x, allowed.y, allowed.z, w});
}

static void solve_angles(const solver *solve, int index)
{
    const mari_ragdoll_part *part = &solve->ragdoll->parts[index];
    const mari_rigid_body *body = &solve->bodies[index], *parent = &solve->bodies[part->parent];
    mari_quat relative = mari_quat_nearest(
        mari_quat_mul(mari_quat_inverse(parent->rotation), body->rotation), mari_quat_identity());
    mari_vec3 turning = mari_vec3_scale(mari_vec3_sub(body->spin, parent->spin), solve->seconds);

    float drag = solve->ragdoll->damping * solve->seconds;
    float pull = tone_radians_per_second * solve->seconds;
    mari_vec3 relax = mari_quat_rotate(parent->rotation, turn_between(relative, part->relaxed));
    mari_vec3 turn = mari_vec3_add_scaled(mari_vec3_scale(turning, -drag / (1.0f + drag)), relax,
                                          solve->forces->tone * pull * pull);

    mari_vec3 back = mari_quat_rotate(parent->rotation, limit_turn(part, relative));
    float excess = mari_vec3_length(back);
    if (excess > 0.0f) {
        float gained = mari_max(-mari_vec3_dot(turning, back) / excess, 0.0f);
        turn = mari_vec3_add(turn, mari_vec3_limit(back, gained + recovery_spin * solve->seconds));
    }
    float share =
        1.0f / (part->inverse_inertia + solve->ragdoll->parts[part->parent].inverse_inertia);
    twist_part(solve, index, mari_vec3_scale(turn, share));
    twist_part(solve, part->parent, mari_vec3_scale(turn, -share));
}

static void solve_socket(const solver *solve, int index)
{
    const mari_ragdoll_part *part = &solve->ragdoll->parts[index];
    const mari_rigid_body *body = &solve->bodies[index], *parent = &solve->bodies[part->parent];
    grip ball = {index, mari_quat_rotate(body->rotation, part->pivot)};
    grip socket = {part->parent, mari_quat_rotate(parent->rotation, body->socket)};
    mari_vec3 gap = mari_vec3_add(mari_vec3_sub(parent->position, body->position),
                                  mari_vec3_sub(socket.arm, ball.arm));
    mari_vec3 unit = mari_vec3_normalize(gap, MARI_AXIS_Y);
    float share = 1.0f / (yielding(solve, ball, unit) + yielding(solve, socket, unit));
    shove_apart(solve, ball, socket, mari_vec3_scale(gap, share));
}

/* `normal` points from `b` to `a`. Returns the impulse along it. */
static float solve_contact(const solver *solve, grip a, grip b, mari_vec3 normal, float depth,
                           float friction)
{
    mari_vec3 moved = mari_vec3_scale(
        mari_vec3_sub(grip_velocity(solve, a), grip_velocity(solve, b)), solve->seconds);
    depth = mari_min(depth, recovery_speed * solve->seconds - mari_vec3_dot(moved, normal));
    if (depth <= 0.0f) return 0.0f;
    float push = depth / (yielding(solve, a, normal) + yielding(solve, b, normal));
    shove_apart(solve, a, b, mari_vec3_scale(normal, push));

    moved = mari_vec3_sub(grip_velocity(solve, b), grip_velocity(solve, a));
    mari_vec3 back = mari_vec3_scale(mari_vec3_reject(moved, normal), solve->seconds);
    mari_vec3 unit = mari_vec3_normalize(back, normal);
    float share = 1.0f / (yielding(solve, a, unit) + yielding(solve, b, unit));
    shove_apart(solve, a, b, mari_vec3_limit(mari_vec3_scale(back, share), friction * push));
    return push;
}

/* For a ball on the part of capsule `index`, over the ground that was found under its `end`. */
static void solve_ground(const solver *solve, int index, int end, mari_vec3 centre, float radius)
{
    const mari_ragdoll_capsule *capsule = &solve->ragdoll->capsules[index];
    const mari_ground_plane *ground = &solve->forces->ground[index][end];
    const mari_rigid_body *body = &solve->bodies[capsule->part];
    if (!ground->exists) return;
    mari_vec3 arm =
        mari_vec3_add_scaled(mari_quat_rotate(body->rotation, centre), ground->normal, -radius);
    float depth = ground->level - mari_vec3_dot(mari_vec3_add(body->position, arm), ground->normal);
    if (depth <= 0.0f) return;
    float friction = solve->ragdoll->friction;
    float push = solve_contact(solve, (grip){capsule->part, arm}, (grip){MARI_NONE, MARI_VEC3_ZERO},
                               ground->normal, depth, friction);
    mari_vec3 stop = mari_vec3_scale(
        body->spin, -solve->seconds / solve->ragdoll->parts[capsule->part].inverse_inertia);
    twist_part(solve, capsule->part,
               mari_vec3_limit(stop, rolling_friction * friction * capsule->radius * push));
}

/* The nearest points of the two axes; returns the vector from the second to the first. */
static mari_vec3 find_nearest(grip *grips, const solver *solve, const mari_ragdoll_pair *pair)
{
    mari_vec3 ends[2][2];
    for (int k = 0; k < 2; k++) {
        const mari_ragdoll_capsule *capsule = &solve->ragdoll->capsules[pair->capsules[k]];
        grips[k].part = capsule->part;
        for (int end = 0; end < 2; end++) {
            ends[k][end] = mari_rigid_point(&solve->bodies[capsule->part], capsule->ends[end]);
        }
    }
    mari_vec2 at = mari_segments_nearest(ends[0][0], ends[0][1], ends[1][0], ends[1][1]);
    mari_vec3 first = mari_vec3_lerp(ends[0][0], ends[0][1], at.x);
    mari_vec3 second = mari_vec3_lerp(ends[1][0], ends[1][1], at.y);
    grips[0].arm = mari_vec3_sub(first, solve->bodies[grips[0].part].position);
    grips[1].arm = mari_vec3_sub(second, solve->bodies[grips[1].part].position);
    return mari_vec3_sub(first, second);
}

static void solve_pair(const solver *solve, const mari_ragdoll_pair *pair)
{
    grip grips[2];
    mari_vec3 apart = find_nearest(grips, solve, pair);
    float depth = pair->distance - mari_vec3_length(apart);
    if (depth <= 0.0f) return;
    mari_vec3 normal = mari_vec3_normalize(apart, MARI_AXIS_Y);
    grips[0].arm = mari_vec3_add_scaled(grips[0].arm, normal, -0.5f * pair->distance);
    grips[1].arm = mari_vec3_add_scaled(grips[1].arm, normal, 0.5f * pair->distance);
    solve_contact(solve, grips[0], grips[1], normal, depth, 0.3f * solve->ragdoll->friction);
}

/* The pairs that could touch within `seconds`. */
static void find_near_pairs(solver *solve, float seconds)
{
    const mari_ragdoll *ragdoll = solve->ragdoll;
    mari_vec3 middles[MARI_RAGDOLL_MAX_CAPSULES];
    float reaches[MARI_RAGDOLL_MAX_CAPSULES], margins[MARI_RAGDOLL_MAX_CAPSULES];
    for (int i = 0; i < ragdoll->capsule_count; i++) {
        const mari_ragdoll_capsule *capsule = &ragdoll->capsules[i];
        const mari_rigid_body *body = &solve->bodies[capsule->part];
        middles[i] =
            mari_rigid_point(body, mari_vec3_lerp(capsule->ends[0], capsule->ends[1], 0.5f));
        reaches[i] = 0.5f * mari_vec3_distance(capsule->ends[0], capsule->ends[1]);
        float speed = mari_vec3_distance(body->velocity, solve->bodies[0].velocity) +
                      mari_vec3_length(body->spin) * 0.5f * ragdoll->size;
        margins[i] = speed * seconds + 0.01f * ragdoll->size;
    }
    solve->near_count = 0;
    for (int i = 0; i < ragdoll->pair_count && solve->near_count < most_near_pairs; i++) {
        const mari_ragdoll_pair *pair = &ragdoll->pairs[i];
        int a = pair->capsules[0], b = pair->capsules[1];
        float near = pair->distance + margins[a] + margins[b];
        grip grips[2];
        if (mari_vec3_distance(middles[a], middles[b]) < near + reaches[a] + reaches[b] &&
            mari_vec3_length(find_nearest(grips, solve, pair)) < near) {
            solve->near_pairs[solve->near_count++] = i;
        }
    }
}

/* The corners that could reach the ground within `seconds`. */
static void find_low_corners(solver *solve, float seconds)
{
    const mari_ragdoll *ragdoll = solve->ragdoll;
    for (int i = 0; i < ragdoll->corner_count; i++) {
        const mari_ragdoll_corner *corner = &ragdoll->corners[i];
        const mari_ground_plane *ground = &solve->forces->ground[corner->capsule][corner->end];
        const mari_rigid_body *body = &solve->bodies[ragdoll->capsules[corner->capsule].part];
        float speed = mari_vec3_length(body->velocity) +
                      mari_vec3_length(body->spin) * mari_vec3_length(corner->point);
        float height =
            mari_vec3_dot(mari_rigid_point(body, corner->point), ground->normal) - ground->level;
        if (height < 2.0f * speed * seconds + 0.03f * ragdoll->size)
            solve->low_corners[solve->low_count++] = i;
    }
}

static void meet_ground(const solver *solve)
{
    const mari_ragdoll *ragdoll = solve->ragdoll;
    for (int i = 0; i < 2 * ragdoll->capsule_count; i++) {
        const mari_ragdoll_capsule *capsule = &ragdoll->capsules[i / 2];
        solve_ground(solve, i / 2, i % 2, capsule->ends[i % 2], capsule->radius);
    }
    for (int i = 0; i < solve->low_count; i++) {
        const mari_ragdoll_corner *corner = &ragdoll->corners[solve->low_corners[i]];
        solve_ground(solve, corner->capsule, corner->end, corner->point, 0.0f);
    }
}

void mari_ragdoll_solve(mari_rigid_body *bodies, const mari_ragdoll *ragdoll,
                        const mari_ragdoll_forces *forces, float seconds)
{
    int step_count = mari_max_int((int)roundf(seconds * steps_per_second), 1);
    solver solve = {.bodies = bodies,
                    .ragdoll = ragdoll,
                    .forces = forces,
                    .seconds = seconds / (float)step_count,
                    .per_second = (float)step_count / seconds};
    find_near_pairs(&solve, seconds);
    find_low_corners(&solve, seconds);
    for (int step = 0; step < step_count; step++) {
        move_freely(&solve);
        for (int i = 1; i < ragdoll->part_count; i++) {
            solve_angles(&solve, i);
            solve_socket(&solve, i);
        }
        for (int i = 0; i < solve.near_count; i++) {
            solve_pair(&solve, &ragdoll->pairs[solve.near_pairs[i]]);
        }
        meet_ground(&solve);
    }
}
