/* A chain of any length, by damped least squares with the limits as an active set.
 *
 * Each step is the smallest change of all the joints that would bring the tip to the target, so
 * the bend spreads along the chain, where coordinate descent curls its tip. With one target the
 * system is 3 by 3 however long the chain is. */
#include "anim/ik.h"
#include "anim/skeleton.h"
#include <assert.h>

typedef struct problem {
    const mari_ik_chain *chain;
    int count;
    mari_vec3 target; /* like every position here, from the first joint */
    float length;
    mari_quat rests[MARI_IK_MAX_LINKS];
    mari_quat parents[MARI_IK_MAX_LINKS]; /* the frame of each joint, less its local rotation */
    mari_quat undo[MARI_IK_MAX_LINKS];    /* the inverse of its frame as it was given */
    mari_vec3 bones[MARI_IK_MAX_LINKS];   /* to the next joint or the tip, as given */
} problem;

typedef struct posture {
    mari_quat rotations[MARI_IK_MAX_LINKS]; /* local */
    mari_quat frames[MARI_IK_MAX_LINKS];
    mari_vec3 pivots[MARI_IK_MAX_LINKS];
    mari_vec3 tip;
    float miss;
} posture;

mari_ik_chain mari_ik_chain_defaults(void)
{
    return (mari_ik_chain){.max_iterations = 32, .tolerance = 1e-4f};
}

/* An angle outside the range goes to the end that is nearer round the circle. */
static float clamp_angle(float angle, float low, float high)
{
    float middle = 0.5f * (low + high);
    return mari_clamp(middle + mari_wrap_angle(angle - middle), low, high);
}

static mari_quat within_limits(const problem *p, int index, mari_quat rotation)
{
    const mari_ik_link *link = &p->chain->links[index];
    if (link->limit == MARI_IK_FREE) return mari_quat_normalize(rotation);
    mari_quat from_rest = mari_quat_mul(mari_quat_inverse(p->rests[index]), rotation);
    float twist =
        clamp_angle(mari_quat_twist_angle(from_rest, link->axis), link->min_angle, link->max_angle);
    mari_quat limited = mari_quat_from_axis_angle(link->axis, twist);
    if (link->limit == MARI_IK_CONE) {
        mari_vec3 swing = mari_quat_to_rotation_vector(
            mari_quat_mul(from_rest, mari_quat_inverse(mari_quat_twist(from_rest, link->axis))));
        float angle = mari_vec3_length(swing);
        if (angle > link->max_swing) swing = mari_vec3_scale(swing, link->max_swing / angle);
        limited = mari_quat_mul(mari_quat_from_rotation_vector(swing), limited);
    }
    return mari_quat_normalize(mari_quat_mul(p->rests[index], limited));
}

/* Derives the rest of a posture from its rotations. */
static void pose_chain(posture *at, const problem *p)
{
    mari_quat carried = mari_quat_identity();
    at->tip = MARI_VEC3_ZERO;
    for (int i = 0; i < p->count; i++) {
        at->frames[i] = mari_quat_mul(mari_quat_mul(carried, p->parents[i]), at->rotations[i]);
        carried = mari_quat_normalize(mari_quat_mul(at->frames[i], p->undo[i]));
        at->pivots[i] = at->tip;
        at->tip = mari_vec3_add(at->tip, mari_quat_rotate(carried, p->bones[i]));
    }
    at->miss = mari_vec3_distance(at->tip, p->target);
}

/* The turn, as a rotation vector, with which a link answers a pull on the tip. */
static mari_vec3 response(const problem *p, const posture *at, int index, mari_vec3 pull)
{
    const mari_ik_link *link = &p->chain->links[index];
    mari_vec3 torque = mari_vec3_cross(mari_vec3_sub(at->tip, at->pivots[index]), pull);
    if (link->limit == MARI_IK_HINGE) {
        mari_vec3 axis = mari_quat_rotate(at->frames[index], link->axis);
        torque = mari_vec3_scale(axis, mari_vec3_dot(axis, torque));
    }
    return mari_vec3_scale(torque, 1.0f - mari_clamp(link->stiffness, 0.0f, 1.0f));
}

static mari_vec3 tip_motion(const posture *at, int index, mari_vec3 turn)
{
    return mari_vec3_cross(turn, mari_vec3_sub(at->tip, at->pivots[index]));
}

/* The pull that moves the tip by `wanted` through the links that are not held. It is solved in
 * units of the chain's length, so that the determinant stays within a float's range. */
static mari_vec3 find_pull(const problem *p, const posture *at, const bool *held, mari_vec3 wanted,
                           float damping)
{
    const mari_vec3 axes[] = {MARI_AXIS_X, MARI_AXIS_Y, MARI_AXIS_Z};
    float unit = 1.0f / (p->length * p->length);
    mari_mat34 compliance = {0};
    for (int k = 0; k < 3; k++) {
        mari_vec3 sum = mari_vec3_scale(axes[k], damping);
        for (int i = 0; i < p->count; i++) {
            if (held[i]) continue;
            sum = mari_vec3_add_scaled(sum, tip_motion(at, i, response(p, at, i, axes[k])), unit);
        }
        compliance.m[0][k] = sum.x;
        compliance.m[1][k] = sum.y;
        compliance.m[2][k] = sum.z;
    }
    return mari_vec3_scale(mari_mat34_vector(mari_mat34_inverse(compliance), wanted), unit);
}

/* Turns a link as far as its limits allow, and returns the part of `turn` that it made. */
static mari_vec3 turn_link(posture *next, const problem *p, const posture *at, int index,
                           mari_vec3 turn)
{
    mari_vec3 own = mari_quat_rotate(mari_quat_inverse(at->frames[index]), turn);
    mari_quat before = at->rotations[index];
    next->rotations[index] =
        within_limits(p, index, mari_quat_mul(before, mari_quat_from_rotation_vector(own)));
    if (p->chain->links[index].limit == MARI_IK_FREE) return turn;
    mari_quat made = mari_quat_mul(mari_quat_inverse(before), next->rotations[index]);
    return mari_quat_rotate(at->frames[index], mari_quat_to_rotation_vector(made));
}

/* Links that meet a limit stay there, and the others make up for them in a further round. */
static void take_step(posture *next, const problem *p, const posture *at, float damping)
{
    enum { rounds = 3 };
    const float blocked_share = 0.1f;
    bool held[MARI_IK_MAX_LINKS] = {0}, blocked = true;
    mari_vec3 wanted = mari_vec3_sub(p->target, at->tip);
    for (int round = 0; blocked && round < rounds; round++) {
        mari_vec3 pull = find_pull(p, at, held, wanted, damping);
        blocked = false;
        for (int i = 0; i < p->count; i++) {
            if (held[i]) continue;
            mari_vec3 turn = response(p, at, i, pull), made = turn_link(next, p, at, i, turn);
            if (mari_vec3_distance(made, turn) <= blocked_share * mari_vec3_length(turn) + 1e-6f) {
                continue;
            }
            held[i] = blocked = true;
            wanted = mari_vec3_sub(wanted, tip_motion(at, i, made));
        }
    }
    pose_chain(next, p);
}

/* A straight chain cannot shorten by a small step, since no turn moves its tip along it. */
static bool must_buckle(const problem *p, const posture *at)
{
    const float straight = 0.999f;
    float reach = mari_vec3_length(at->tip);
    return reach > straight * p->length && mari_vec3_length(p->target) < straight * reach;
}

/* Bows the chain slightly: hinges towards the middle of their range, the rest to the target. */
static void buckle(posture *at, const problem *p)
{
    mari_vec3 along = mari_vec3_normalize(at->tip, MARI_AXIS_Y);
    mari_vec3 across =
        mari_vec3_normalize(mari_vec3_cross(along, p->target), mari_vec3_perpendicular(along));
    float angle = 0.5f / (float)p->count;
    for (int i = 1; i < p->count; i++) {
        const mari_ik_link *link = &p->chain->links[i];
        mari_vec3 axis = across;
        if (link->limit == MARI_IK_HINGE) {
            axis = mari_quat_rotate(at->frames[i], link->axis);
            if (link->min_angle + link->max_angle < 0.0f) axis = mari_vec3_negate(axis);
        }
        if (link->stiffness < 1.0f) turn_link(at, p, at, i, mari_vec3_scale(axis, angle));
    }
    pose_chain(at, p);
}

/* Damping in proportion to the miss keeps far steps short and near ones exact. It rises while
 * steps fail, as Levenberg and Marquardt's does. Returns whichever posture holds the result. */
static const posture *descend(posture *at, posture *next, const problem *p)
{
    const float least_caution = 0.05f, most_caution = 1e4f, least_damping = 1e-5f;
    float caution = 1.0f;
    for (int i = 0; i < p->chain->max_iterations; i++) {
        if (at->miss <= p->chain->tolerance || caution > most_caution) break;
        take_step(next, p, at, caution * at->miss / p->length + least_damping);
        if (next->miss < at->miss) {
            posture *spare = at;
            at = next;
            next = spare;
            caution = mari_max(0.5f * caution, least_caution);
        } else {
            caution *= 4.0f;
        }
    }
    return at;
}

static void describe(problem *p, const mari_transform *local, const mari_skeleton *skeleton,
                     const mari_mat34 *model)
{
    const mari_ik_chain *chain = p->chain;
    mari_vec3 next = mari_mat34_point(model[chain->end], chain->tip);
    p->length = 0.0f;
    for (int i = p->count - 1; i >= 0; i--) {
        int joint = chain->links[i].joint;
        assert(joint >= 0 && joint < skeleton->joint_count);
        mari_quat frame = mari_ik_frame(local, model, joint);
        mari_vec3 pivot = mari_mat34_translation(model[joint]);
        p->rests[i] = skeleton->rest[joint].rotation;
        p->parents[i] = mari_quat_mul(frame, mari_quat_inverse(local[joint].rotation));
        p->undo[i] = mari_quat_inverse(frame);
        p->bones[i] = mari_vec3_sub(next, pivot);
        p->length += mari_vec3_length(p->bones[i]);
        next = pivot;
    }
    p->target = mari_vec3_sub(p->target, next);
}

float mari_ik_solve_chain(mari_transform *local, const mari_skeleton *skeleton,
                          const mari_mat34 *model, const mari_ik_chain *chain, mari_vec3 target,
                          float weight)
{
    assert(chain->link_count >= 0 && chain->link_count <= MARI_IK_MAX_LINKS);
    assert(chain->end >= 0 && chain->end < skeleton->joint_count);
    problem p = {.chain = chain, .count = chain->link_count, .target = target};
    describe(&p, local, skeleton, model);
    if (!(p.length > 0.0f) || !mari_vec3_is_in_reach(target)) {
        return mari_vec3_distance(mari_mat34_point(model[chain->end], chain->tip), target);
    }
    posture first, second;
    for (int i = 0; i < p.count; i++) {
        first.rotations[i] = within_limits(&p, i, local[chain->links[i].joint].rotation);
    }
    pose_chain(&first, &p);
    if (first.miss > chain->tolerance && must_buckle(&p, &first)) buckle(&first, &p);
    const posture *solved = descend(&first, &second, &p);
    for (int i = 0; weight > 0.0f && i < p.count; i++) {
        mari_quat *rotation = &local[chain->links[i].joint].rotation;
        *rotation = weight < 1.0f ? mari_quat_slerp(*rotation, solved->rotations[i], weight)
                                  : solved->rotations[i];
    }
    return solved->miss;
}
