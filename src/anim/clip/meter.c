#include "anim/clip/meter.h"

#include "math/geometry.h"

/* A joint that shrinks below this share of its largest size takes its shell with it. Otherwise
 * one that is hidden by a scale of 0 would need infinite precision. */
static const float least_shell_scale = 0.0625f;

static void widen_extent(mari_joint_extent *extent, const mari_mat34 *model, int joint, int parent)
{
    if (parent != MARI_NONE) {
        extent->length =
            mari_max(extent->length, mari_vec3_distance(mari_mat34_translation(model[joint]),
                                                        mari_mat34_translation(model[parent])));
    }
    for (int axis = 0; axis < 3; axis++) {
        float scale = mari_vec3_length(mari_mat34_column(model[joint], axis));
        extent->axis_scale[axis] = mari_max(extent->axis_scale[axis], scale);
        extent->model_scale = mari_max(extent->model_scale, scale);
    }
}

static float least_local_scale(const mari_clip_desc *desc, int joint)
{
    mari_vec3 most = MARI_VEC3_ZERO;
    for (ptrdiff_t frame = 0; frame < desc->frame_count; frame++) {
        mari_vec3 scale = desc->locals[frame * desc->skeleton->joint_count + joint].scale;
        most = mari_vec3_max(most, mari_vec3_max(scale, mari_vec3_negate(scale)));
    }
    return mari_min(most.x, mari_min(most.y, most.z));
}

bool mari_clip_meter_begin(mari_clip_meter *meter, mari_arena *arena, const mari_clip_desc *desc,
                           float shell)
{
    int count = desc->skeleton->joint_count;
    *meter = (mari_clip_meter){desc,
                               shell,
                               MARI_NEW(arena, mari_mat34, count * desc->frame_count),
                               MARI_NEW(arena, mari_joint_extent, count),
                               MARI_NEW(arena, mari_transform, count),
                               MARI_NEW(arena, mari_mat34, count)};
    if (!meter->source || !meter->extents || !meter->local || !meter->model) return false;
    for (int frame = 0; frame < desc->frame_count; frame++) {
        mari_mat34 *model = meter->source + frame * count;
        for (int joint = 0; joint < count; joint++) {
            meter->local[joint] = desc->locals[frame * count + joint];
            meter->local[joint].rotation = mari_quat_normalize(meter->local[joint].rotation);
        }
        mari_skeleton_to_model(model, desc->skeleton, meter->local);
        for (int joint = 0; joint < count; joint++) {
            widen_extent(&meter->extents[joint], model, joint, desc->skeleton->parents[joint]);
        }
    }
    for (int joint = 0; joint < count; joint++) {
        meter->extents[joint].least_local_scale = least_local_scale(desc, joint);
    }
    return true;
}

/* The change of the axes splits into a small turn and a stretch. The turn moves the shell at right
 * angles to its own axis, so only that part of the joint's shift adds to it in full. */
static float shell_error(const mari_mat34 *source, const mari_mat34 *played,
                         const mari_joint_extent *extent, float shell)
{
    float change[3][3] = {0};
    for (int axis = 0; axis < 3; axis++) {
        float least = least_shell_scale * extent->axis_scale[axis];
        mari_vec3 was = mari_mat34_column(*source, axis);
        float weight = shell / mari_max(mari_vec3_dot(was, was), mari_max(least * least, 1e-30f));
        for (int row = 0; row < 3; row++) {
            float moved = (played->m[row][axis] - source->m[row][axis]) * weight;
            change[row][0] += moved * was.x;
            change[row][1] += moved * was.y;
            change[row][2] += moved * was.z;
        }
    }
    mari_vec3 upper = {change[2][1], change[0][2], change[1][0]};
    mari_vec3 lower = {change[1][2], change[2][0], change[0][1]};
    mari_vec3 turn = mari_vec3_scale(mari_vec3_sub(upper, lower), 0.5f);
    mari_vec3 shear = mari_vec3_add(upper, lower);
    mari_vec3 growth = {change[0][0], change[1][1], change[2][2]};
    float stretch = sqrtf(mari_vec3_dot(growth, growth) + 0.5f * mari_vec3_dot(shear, shear));
    mari_vec3 shift =
        mari_vec3_sub(mari_mat34_translation(*played), mari_mat34_translation(*source));
    return stretch + sqrtf(mari_vec3_dot(shift, shift) + mari_vec3_dot(turn, turn) +
                           2.0f * mari_vec3_length(mari_vec3_cross(shift, turn)));
}

float mari_clip_meter_read(float *errors, const mari_clip_meter *meter, const mari_clip *clip)
{
    int count = clip->skeleton->joint_count;
    float worst = 0.0f;
    for (int joint = 0; joint < count; joint++) errors[joint] = 0.0f;
    for (int frame = 0; frame < meter->desc->frame_count; frame++) {
        mari_clip_pose(meter->local, clip, mari_clip_at_position(clip, (float)frame));
        mari_skeleton_to_model(meter->model, clip->skeleton, meter->local);
        for (int joint = 0; joint < count; joint++) {
            float error = shell_error(&meter->source[frame * count + joint], &meter->model[joint],
                                      &meter->extents[joint], meter->shell);
            errors[joint] = mari_max(errors[joint], mari_min(error, INFINITY));
            worst = mari_max(worst, errors[joint]);
        }
    }
    return worst;
}
