/* Looking at a point. The turn is shared out as yaw and pitch about the body's axes: shares of the
 * shortest rotation would roll the head whenever it looks both aside and up. */
#include "anim/ik.h"
#include "anim/skeleton.h"
#include "math/elementary.h"
#include <assert.h>

/* The eye moves as the joints turn. Each pass shrinks the miss by about the ratio of that lever to
 * the target's distance. */
enum { passes = 4 };

typedef struct body_axes {
    mari_vec3 forward, up, left;
} body_axes;

typedef struct bearing {
    float yaw, pitch; /* to the left, and up */
} bearing;

mari_ik_look mari_ik_look_defaults(const mari_skeleton *skeleton, const mari_humanoid *humanoid)
{
    static const struct {
        mari_bone bone;
        float share;
    } column[] = {{MARI_BONE_CHEST, 0.1f},
                  {MARI_BONE_UPPER_CHEST, 0.1f},
                  {MARI_BONE_NECK, 0.3f},
                  {MARI_BONE_HEAD, 0.5f}};
    mari_ik_look look = {.forward = MARI_AXIS_Z,
                         .up = MARI_AXIS_Y,
                         .max_yaw = 80.0f * MARI_RADIANS_PER_DEGREE,
                         .max_pitch_up = 45.0f * MARI_RADIANS_PER_DEGREE,
                         .max_pitch_down = 50.0f * MARI_RADIANS_PER_DEGREE};
    if (!humanoid || humanoid->joints[MARI_BONE_HEAD] == MARI_NONE) return look;
    for (int i = 0; i < MARI_COUNT_OF(column); i++) {
        if (humanoid->joints[column[i].bone] == MARI_NONE) continue;
        look.joints[look.joint_count] = humanoid->joints[column[i].bone];
        look.shares[look.joint_count++] = column[i].share;
    }
    int left = humanoid->joints[MARI_BONE_LEFT_EYE], right = humanoid->joints[MARI_BONE_RIGHT_EYE];
    if (left != MARI_NONE && right != MARI_NONE) {
        const mari_mat34 *rest = skeleton->rest_model;
        mari_vec3 between = mari_vec3_lerp(mari_mat34_translation(rest[left]),
                                           mari_mat34_translation(rest[right]), 0.5f);
        look.eye =
            mari_vec3_sub(between, mari_mat34_translation(rest[humanoid->joints[MARI_BONE_HEAD]]));
    }
    return look;
}

/* Where the body faces, whatever the animation does to the joints that look. */
static body_axes find_axes(const mari_transform *local, const mari_skeleton *skeleton,
                           const mari_mat34 *model, const mari_ik_look *look)
{
    int first = look->joints[0], parent = skeleton->parents[first];
    mari_mat34 from_rest =
        mari_mat34_mul(model[first], mari_mat34_inverse(mari_mat34_from_transform(local[first])));
    if (parent != MARI_NONE) {
        from_rest = mari_mat34_mul(from_rest, mari_mat34_inverse(skeleton->rest_model[parent]));
    }
    body_axes axes;
    axes.up = mari_vec3_normalize(mari_mat34_vector(from_rest, look->up), MARI_AXIS_Y);
    axes.forward =
        mari_vec3_normalize(mari_vec3_reject(mari_mat34_vector(from_rest, look->forward), axes.up),
                            mari_vec3_perpendicular(axes.up));
    axes.left = mari_vec3_cross(axes.up, axes.forward);
    return axes;
}

static bearing bearing_of(const body_axes *axes, mari_vec3 v)
{
    float ahead = mari_vec3_dot(v, axes->forward), aside = mari_vec3_dot(v, axes->left);
    return (bearing){mari_atan2f(aside, ahead),
                     mari_atan2f(mari_vec3_dot(v, axes->up), sqrtf(ahead * ahead + aside * aside))};
}

static mari_quat turn_to(const body_axes *axes, float yaw, float pitch)
{
    return mari_quat_mul(mari_quat_from_axis_angle(axes->up, yaw),
                         mari_quat_from_axis_angle(axes->left, -pitch));
}

/* 1 until half way from the limit to `extreme`, where yaw would flip, and 0 there. */
static float interest(float angle, float limit, float extreme)
{
    return limit < extreme ? mari_smoothstep(extreme, 0.5f * (limit + extreme), angle) : 1.0f;
}

static float interest_in(const mari_ik_look *look, bearing target)
{
    float pitch_limit = target.pitch > 0.0f ? look->max_pitch_up : look->max_pitch_down;
    return interest(fabsf(target.yaw), look->max_yaw, MARI_PI) *
           interest(fabsf(target.pitch), pitch_limit, 0.5f * MARI_PI);
}

/* `turns` receives what each joint gets in all, its ancestors' part included. */
static void share_out(mari_quat *turns, const mari_ik_look *look, const body_axes *axes,
                      bearing from, bearing to, float weight)
{
    float total = 0.0f, sum = 0.0f;
    for (int i = 0; i < look->joint_count; i++) total += look->shares[i];
    float yaw = mari_clamp(to.yaw, -look->max_yaw, look->max_yaw);
    float pitch = mari_clamp(to.pitch, -look->max_pitch_down, look->max_pitch_up);
    mari_quat back = mari_quat_inverse(turn_to(axes, from.yaw, from.pitch));
    for (int i = 0; i < look->joint_count; i++) {
        sum += look->shares[i];
        float t = total > 0.0f ? weight * sum / total : 0.0f;
        turns[i] = mari_quat_mul(
            turn_to(axes, mari_lerp(from.yaw, yaw, t), mari_lerp(from.pitch, pitch, t)), back);
    }
}

static mari_vec3 moved_eye(const mari_quat *turns, const mari_mat34 *model,
                           const mari_ik_look *look, mari_vec3 eye)
{
    mari_vec3 moved = mari_mat34_translation(model[look->joints[0]]), pivot = moved;
    for (int i = 0; i < look->joint_count; i++) {
        mari_vec3 next =
            i + 1 < look->joint_count ? mari_mat34_translation(model[look->joints[i + 1]]) : eye;
        moved = mari_vec3_add(moved, mari_quat_rotate(turns[i], mari_vec3_sub(next, pivot)));
        pivot = next;
    }
    return moved;
}

void mari_ik_look_at(mari_transform *local, const mari_skeleton *skeleton, const mari_mat34 *model,
                     const mari_ik_look *look, mari_vec3 target, float weight)
{
    assert(look->joint_count <= MARI_IK_MAX_LOOK_JOINTS);
    if (look->joint_count < 1 || !(weight > 0.0f) || !mari_vec3_is_in_reach(target)) return;
    int head = look->joints[look->joint_count - 1];
    mari_mat34 from_rest =
        mari_mat34_mul(model[head], mari_mat34_inverse(skeleton->rest_model[head]));
    mari_vec3 eye =
        mari_vec3_add(mari_mat34_translation(model[head]), mari_mat34_vector(from_rest, look->eye));
    body_axes axes = find_axes(local, skeleton, model, look);
    bearing from = bearing_of(&axes, mari_mat34_vector(from_rest, look->forward));
    bearing to = bearing_of(&axes, mari_vec3_sub(target, eye));
    weight = mari_min(weight, 1.0f) * interest_in(look, to);

    mari_quat turns[MARI_IK_MAX_LOOK_JOINTS];
    for (int pass = 0; pass < passes; pass++) {
        share_out(turns, look, &axes, from, to, weight);
        to = bearing_of(&axes, mari_vec3_sub(target, moved_eye(turns, model, look, eye)));
    }
    mari_quat above = mari_quat_identity();
    for (int i = 0; i < look->joint_count; i++) {
        mari_ik_turn(local, model, look->joints[i],
                     mari_quat_mul(mari_quat_inverse(above), turns[i]));
        above = turns[i];
    }
}
