#include "retarget/source/loop.h"

#include "math/geometry.h"

/* A last frame repeats the first when it is within these: radians, metres (or a share, for a
 * scale), and a weight from 0 to 1. Such a difference is an exporter's rounding, and cannot be
 * seen. */
static const float same_angle = 0.5f * MARI_RADIANS_PER_DEGREE, same_place = 1e-3f,
                   same_weight = 0.01f;

bool mari_frames_loop(mari_vec3 *travel, const mari_frame_arrays *frames)
{
    const mari_skeleton *skeleton = frames->skeleton;
    ptrdiff_t last = frames->frame_count - 1;
    if (last < 1) return false;
    const mari_transform *start = frames->locals, *end = start + last * skeleton->joint_count;
    mari_vec3 moved = MARI_VEC3_ZERO;
    bool may_travel = travel != NULL;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        if (mari_quat_angle_between(start[joint].rotation, end[joint].rotation) > same_angle ||
            mari_vec3_distance(start[joint].scale, end[joint].scale) > same_place) {
            return false;
        }
        mari_vec3 shift = mari_vec3_sub(end[joint].translation, start[joint].translation);
        int parent = skeleton->parents[joint];
        if (parent != MARI_NONE) shift = mari_mat34_vector(skeleton->rest_model[parent], shift);
        if (mari_vec3_length(shift) <= same_place) continue;
        if (!may_travel || fabsf(shift.y) > same_place) return false;
        may_travel = false;
        moved = (mari_vec3){shift.x, 0.0f, shift.z};
    }
    for (int i = 0; i < frames->weight_count; i++) {
        float change = frames->weights[last * frames->weight_count + i] - frames->weights[i];
        if (fabsf(change) > same_weight) return false;
    }
    if (travel) *travel = moved;
    return true;
}
