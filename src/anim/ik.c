/* The solvers with a closed form: two bones, and aiming one joint. */
#include "anim/ik.h"
#include "anim/skeleton.h"
#include "math/elementary.h"
#include <assert.h>

void mari_ik_refresh(mari_mat34 *model, const mari_skeleton *skeleton, const mari_transform *local,
                     int joint, const mari_mat34 *placement)
{
    assert(joint >= 0 && joint < skeleton->joint_count);
    for (int i = joint; i < skeleton->joint_count;
         i = mari_skeleton_next_under(skeleton, i, joint)) {
        int parent = skeleton->parents[i];
        const mari_mat34 *above = parent == MARI_NONE ? placement : &model[parent];
        model[i] = mari_mat34_from_transform(local[i]);
        if (above) model[i] = mari_mat34_mul(*above, model[i]);
    }
}

mari_quat mari_ik_frame(const mari_transform *local, const mari_mat34 *model, int joint)
{
    /* The joint's own scale applies before its rotation, so its signs are taken out. What mirror
     * remains reverses every axis of rotation. */
    mari_vec3 scale = local[joint].scale;
    float hand = mari_mat34_determinant(model[joint]) * scale.x * scale.y * scale.z;
    mari_vec3 x = mari_vec3_normalize(mari_mat34_column(model[joint], 0), MARI_AXIS_X);
    mari_vec3 y = mari_vec3_normalize(mari_mat34_column(model[joint], 1), MARI_AXIS_Y);
    x = mari_vec3_scale(x, copysignf(1.0f, scale.x * hand));
    y = mari_vec3_scale(y, copysignf(1.0f, scale.y * hand));
    return mari_quat_from_axes(x, y, mari_vec3_cross(x, y));
}

static void turn_in_frame(mari_transform *local, mari_quat frame, mari_quat turn)
{
    mari_vec3 v = mari_quat_rotate(mari_quat_inverse(frame), mari_quat_vector(turn));
    local->rotation =
        mari_quat_normalize(mari_quat_mul(local->rotation, (mari_quat){v.x, v.y, v.z, turn.w}));
}

void mari_ik_turn(mari_transform *local, const mari_mat34 *model, int joint, mari_quat turn)
{
    turn_in_frame(&local[joint], mari_ik_frame(local, model, joint), turn);
}

float mari_ik_angle_about(mari_vec3 from, mari_vec3 to, mari_vec3 unit_axis)
{
    mari_vec3 a = mari_vec3_reject(from, unit_axis), b = mari_vec3_reject(to, unit_axis);
    const float noise_sq = 1e-10f;
    if (mari_vec3_dot(a, a) <= noise_sq * mari_vec3_dot(from, from) ||
        mari_vec3_dot(b, b) <= noise_sq * mari_vec3_dot(to, to)) {
        return 0.0f;
    }
    return mari_atan2f(mari_vec3_dot(mari_vec3_cross(a, b), unit_axis), mari_vec3_dot(a, b));
}

static mari_quat part_of(mari_quat turn, float share)
{
    return share < 1.0f ? mari_quat_slerp(mari_quat_identity(), turn, share) : turn;
}

/* The shortest turn between two vectors of any length; none when either has no direction. */
static mari_quat swing_between(mari_vec3 from, mari_vec3 to)
{
    from = mari_vec3_normalize(from, mari_vec3_normalize(to, MARI_AXIS_Y));
    return mari_quat_between(from, mari_vec3_normalize(to, from));
}

/* `swing`, then `share` of the roll about `axis` that brings `side`, once swung, to `goal`. */
static mari_quat add_roll(mari_quat swing, mari_vec3 axis, mari_vec3 side, mari_vec3 goal,
                          float share)
{
    axis = mari_vec3_normalize(axis, MARI_AXIS_Y);
    float angle = mari_ik_angle_about(mari_quat_rotate(swing, side), goal, axis);
    return mari_quat_mul(mari_quat_from_axis_angle(axis, angle * share), swing);
}

mari_ik_reach mari_ik_reach_defaults(void)
{
    return (mari_ik_reach){.weight = 1.0f, .end_rotation = mari_quat_identity()};
}

/* Follows `distance` until `ease` short of `length`, then nears `length` with no kink. */
static float soften(float distance, float length, float ease)
{
    float excess = distance - (length - ease);
    return ease > 0.0f && excess > 0.0f ? length - ease * mari_expf(-excess / ease) : distance;
}

/* For a limb with no hinge of its own. A straight one bends towards the pole. */
static mari_vec3 bend_plane(mari_vec3 upper, mari_vec3 lower, mari_vec3 to_pole)
{
    upper = mari_vec3_normalize(upper, MARI_AXIS_Y);
    mari_vec3 normal = mari_vec3_cross(upper, mari_vec3_normalize(lower, upper));
    const float straight_sine = 1e-4f;
    if (mari_vec3_length(normal) < straight_sine) normal = mari_vec3_cross(to_pole, upper);
    return mari_vec3_normalize(normal, mari_vec3_perpendicular(upper));
}

/* The turn of `lower` about the hinge that puts its end `distance` from the start of `upper`: the
 * law of cosines, for bones that need not be at right angles to the hinge. */
static float bend_angle(mari_vec3 upper, mari_vec3 lower, mari_vec3 hinge, float distance)
{
    float along = mari_vec3_dot(mari_vec3_add(upper, lower), hinge);
    float a = mari_vec3_length(mari_vec3_reject(upper, hinge));
    float b = mari_vec3_length(mari_vec3_reject(lower, hinge));
    if (!(a * b > 0.0f)) return 0.0f;
    float cosine = (distance * distance - along * along - a * a - b * b) / (2.0f * a * b);
    return mari_acosf(mari_clamp(cosine, -1.0f, 1.0f)) - mari_ik_angle_about(upper, lower, hinge);
}

mari_quat mari_ik_bend_limb(mari_transform *local, mari_vec3 *end, const mari_mat34 *model,
                            const mari_ik_limb *limb, const mari_ik_reach *reach)
{
    assert(limb->root >= 0 && limb->root < limb->middle && limb->middle < limb->end);
    *end = mari_mat34_translation(model[limb->end]);
    if (!(reach->weight > 0.0f) || !mari_vec3_is_in_reach(reach->target))
        return mari_quat_identity();
    float weight = mari_min(reach->weight, 1.0f);
    mari_vec3 root = mari_mat34_translation(model[limb->root]);
    mari_vec3 middle = mari_mat34_translation(model[limb->middle]);
    mari_vec3 upper = mari_vec3_sub(middle, root), lower = mari_vec3_sub(*end, middle);
    mari_vec3 to_target = mari_vec3_sub(reach->target, root);
    bool has_pole = reach->pole_weight > 0.0f && mari_vec3_is_in_reach(reach->pole);
    mari_vec3 to_pole = has_pole ? mari_vec3_sub(reach->pole, root) : to_target;

    mari_quat middle_frame = mari_ik_frame(local, model, limb->middle);
    mari_vec3 hinge =
        mari_vec3_dot(limb->hinge, limb->hinge) > 0.0f
            ? mari_quat_rotate(middle_frame, mari_vec3_normalize(limb->hinge, MARI_AXIS_X))
            : bend_plane(upper, lower, to_pole);
    float length = mari_vec3_length(upper) + mari_vec3_length(lower);
    float ease = mari_clamp(reach->softness, 0.0f, 1.0f) * length;
    float distance = soften(mari_vec3_length(to_target), length, ease);
    float angle = bend_angle(upper, lower, hinge, distance);
    mari_quat bend = mari_quat_from_axis_angle(hinge, angle);

    mari_vec3 to_end = mari_vec3_add(upper, mari_quat_rotate(bend, lower));
    mari_quat swing = swing_between(to_end, to_target);
    if (has_pole) {
        swing = add_roll(swing, to_target, mari_vec3_cross(to_end, hinge), to_pole,
                         mari_min(reach->pole_weight, 1.0f));
    }
    if (weight < 1.0f) {
        bend = mari_quat_from_axis_angle(hinge, angle * weight);
        to_end = mari_vec3_add(upper, mari_quat_rotate(bend, lower));
        swing = part_of(swing, weight);
    }
    turn_in_frame(&local[limb->middle], middle_frame, bend);
    mari_ik_turn(local, model, limb->root, swing);
    *end = mari_vec3_add(root, mari_quat_rotate(swing, to_end));
    return mari_quat_mul(swing, bend);
}

float mari_ik_solve_two_bone(mari_transform *local, const mari_mat34 *model,
                             const mari_ik_limb *limb, const mari_ik_reach *reach)
{
    mari_vec3 end;
    mari_quat carried = mari_ik_bend_limb(local, &end, model, limb, reach);
    if (reach->end_rotation_weight > 0.0f &&
        isfinite(mari_quat_dot(reach->end_rotation, reach->end_rotation))) {
        mari_quat now = mari_transform_from_mat34(model[limb->end]).rotation;
        mari_quat wanted = mari_quat_mul(reach->end_rotation, mari_quat_inverse(now));
        mari_quat turn = mari_quat_mul(mari_quat_inverse(carried), wanted);
        mari_ik_turn(local, model, limb->end, part_of(turn, reach->end_rotation_weight));
    }
    return mari_vec3_distance(end, reach->target);
}

mari_ik_aiming mari_ik_aiming_defaults(void)
{
    return (mari_ik_aiming){.forward = MARI_AXIS_Z,
                            .up = MARI_AXIS_Y,
                            .upward = MARI_AXIS_Y,
                            .max_angle = MARI_PI,
                            .weight = 1.0f};
}

/* Where a ray leaves a sphere about the origin, or else where it comes nearest. */
static mari_vec3 ray_at_distance(mari_vec3 start, mari_vec3 unit_direction, float radius)
{
    mari_vec3 nearest = mari_vec3_reject(start, unit_direction);
    float beyond = sqrtf(mari_max(radius * radius - mari_vec3_dot(nearest, nearest), 0.0f));
    return mari_vec3_add_scaled(nearest, unit_direction, beyond);
}

void mari_ik_aim(mari_transform *local, const mari_mat34 *model, const mari_ik_aiming *aiming)
{
    assert(aiming->joint >= 0);
    if (!(aiming->weight > 0.0f) || !mari_vec3_is_in_reach(aiming->target)) return;
    mari_mat34 matrix = model[aiming->joint];
    mari_vec3 to_target = mari_vec3_sub(aiming->target, mari_mat34_translation(matrix));
    mari_vec3 forward =
        mari_vec3_normalize(mari_mat34_vector(matrix, aiming->forward), MARI_AXIS_Z);
    mari_vec3 aimed_at = ray_at_distance(mari_mat34_vector(matrix, aiming->origin), forward,
                                         mari_vec3_length(to_target));
    mari_quat turn = swing_between(aimed_at, to_target);
    float angle = mari_vec3_angle(aimed_at, to_target);
    if (angle > aiming->max_angle) turn = part_of(turn, aiming->max_angle / angle);
    if (aiming->upward_weight > 0.0f && mari_vec3_is_in_reach(aiming->upward)) {
        turn =
            add_roll(turn, mari_quat_rotate(turn, aimed_at), mari_mat34_vector(matrix, aiming->up),
                     aiming->upward, mari_min(aiming->upward_weight, 1.0f));
    }
    mari_ik_turn(local, model, aiming->joint, part_of(turn, aiming->weight));
}
