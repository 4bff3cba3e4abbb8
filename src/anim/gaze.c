/* The rules are those of VRMC_vrm 1.0, "lookAt". */
#include "anim/expression.h"
#include "anim/humanoid.h"
#include "anim/skeleton.h"
#include "math/elementary.h"
#include "math/geometry.h"
#include <marionette/gaze.h>

/* A range may be empty, to make the eyes snap to its end. */
static const float min_input_range = 0.001f * MARI_RADIANS_PER_DEGREE;

static mari_quat joint_from_model_at_rest(const mari_skeleton *skeleton, int joint)
{
    if (joint == MARI_NONE) return mari_quat_identity();
    return mari_quat_inverse(mari_transform_from_mat34(skeleton->rest_model[joint]).rotation);
}

mari_gaze mari_gaze_bind(const mari_gaze_desc *desc, const mari_skeleton *skeleton,
                         const mari_humanoid *humanoid, const mari_expression *expressions,
                         int expression_count)
{
    mari_gaze gaze = {
        .desc = *desc,
        .joint_count = skeleton->joint_count,
        .expression_count = expression_count,
        .head = humanoid->joints[MARI_BONE_HEAD],
        .head_from_gaze = joint_from_model_at_rest(skeleton, humanoid->joints[MARI_BONE_HEAD]),
        .look_left = mari_expressions_find(expressions, expression_count, "lookLeft"),
        .look_right = mari_expressions_find(expressions, expression_count, "lookRight"),
        .look_down = mari_expressions_find(expressions, expression_count, "lookDown"),
        .look_up = mari_expressions_find(expressions, expression_count, "lookUp"),
    };
    if (gaze.head == MARI_NONE) gaze.desc.kind = MARI_GAZE_NONE;
    for (int side = MARI_LEFT; side <= MARI_RIGHT; side++) {
        int eye = humanoid->joints[mari_bone_on_side(MARI_BONE_LEFT_EYE, side)];
        gaze.eyes[side].joint = eye;
        if (eye == MARI_NONE) continue;
        gaze.eyes[side].rest = skeleton->rest[eye].rotation;
        gaze.eyes[side].parent_from_model =
            joint_from_model_at_rest(skeleton, skeleton->parents[eye]);
    }
    return gaze;
}

void mari_gaze_find_angles(mari_gaze_angles *angles, const mari_gaze *gaze, const mari_mat34 *model,
                           const mari_vec3 *targets, int character_count)
{
    for (int i = 0; i < character_count; i++, model += gaze->joint_count) {
        angles[i] = (mari_gaze_angles){0.0f, 0.0f};
        if (gaze->head == MARI_NONE || !mari_vec3_is_in_reach(targets[i])) continue;
        mari_vec3 in_head = mari_mat34_point(mari_mat34_inverse(model[gaze->head]), targets[i]);
        mari_vec3 seen = mari_quat_rotate(mari_quat_inverse(gaze->head_from_gaze),
                                          mari_vec3_sub(in_head, gaze->desc.origin_in_head));
        angles[i].yaw = mari_atan2f(seen.x, seen.z);
        angles[i].pitch = mari_atan2f(-seen.y, sqrtf(seen.x * seen.x + seen.z * seen.z));
    }
}

/* 0 for an angle on the other side. */
static float map_range(mari_gaze_range range, float angle)
{
    float share = angle / mari_max(range.input_max, min_input_range);
    return mari_clamp(share, 0.0f, 1.0f) * range.output_max;
}

static void turn_eyes(mari_transform *local, const mari_gaze *gaze, mari_gaze_angles angles)
{
    const mari_gaze_desc *desc = &gaze->desc;
    float pitch = map_range(desc->down, angles.pitch) - map_range(desc->up, -angles.pitch);
    mari_quat nod = mari_quat_from_axis_angle(MARI_AXIS_X, pitch);
    for (int side = MARI_LEFT; side <= MARI_RIGHT; side++) {
        if (gaze->eyes[side].joint == MARI_NONE) continue;
        float yaw = map_range(side == MARI_LEFT ? desc->outer : desc->inner, angles.yaw) -
                    map_range(side == MARI_LEFT ? desc->inner : desc->outer, -angles.yaw);
        mari_quat in_model = mari_quat_mul(mari_quat_from_axis_angle(MARI_AXIS_Y, yaw), nod);
        mari_vec3 axis =
            mari_quat_rotate(gaze->eyes[side].parent_from_model, mari_quat_vector(in_model));
        local[gaze->eyes[side].joint].rotation =
            mari_quat_mul((mari_quat){axis.x, axis.y, axis.z, in_model.w}, gaze->eyes[side].rest);
    }
}

static void set_weight(float *weights, int expression, float weight)
{
    if (expression != MARI_NONE) weights[expression] = weight;
}

static void weigh_looks(float *weights, const mari_gaze *gaze, mari_gaze_angles angles)
{
    set_weight(weights, gaze->look_left, map_range(gaze->desc.outer, angles.yaw));
    set_weight(weights, gaze->look_right, map_range(gaze->desc.outer, -angles.yaw));
    set_weight(weights, gaze->look_down, map_range(gaze->desc.down, angles.pitch));
    set_weight(weights, gaze->look_up, map_range(gaze->desc.up, -angles.pitch));
}

void mari_gaze_apply(mari_transform *local, float *weights, const mari_gaze *gaze,
                     const mari_gaze_angles *angles, int character_count)
{
    for (size_t i = 0; i < (size_t)character_count; i++) {
        if (gaze->desc.kind == MARI_GAZE_BONES && local) {
            turn_eyes(local + i * (size_t)gaze->joint_count, gaze, angles[i]);
        } else if (gaze->desc.kind == MARI_GAZE_EXPRESSIONS && weights) {
            weigh_looks(weights + i * (size_t)gaze->expression_count, gaze, angles[i]);
        }
    }
}
