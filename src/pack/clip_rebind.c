/* From a motion's frames on its own skeleton to frames on a shared one. */
#include "base/number.h"
#include "math/geometry.h"
#include "math/statistics.h"
#include "pack/clips.h"
#include <string.h>

/* A clip that is resized to a shared skeleton by more than this share gets a warning. */
static const float notable_resize = 0.01f;

/* Prefers the same place, since names may repeat or be empty. */
static int matching_joint(const mari_skeleton *in, const mari_skeleton *of, int joint)
{
    bool in_place = joint < in->joint_count && strcmp(in->names[joint], of->names[joint]) == 0;
    return in_place ? joint : mari_skeleton_find(in, of->names[joint]);
}

/* `sources` receives the joint of `from` for each of `to`. */
static bool match_joints(int *sources, const mari_skeleton *to, const mari_skeleton *from,
                         const mari_observer *observer, mari_error *error)
{
    int found = 0;
    for (int joint = 0; joint < to->joint_count; joint++) {
        int source = sources[joint] = matching_joint(from, to, joint), parent = to->parents[joint];
        if (source == MARI_NONE) continue;
        found++;
        if (from->parents[source] == (parent == MARI_NONE ? MARI_NONE : sources[parent])) continue;
        return mari_fail(error, MARI_ERROR_INVALID,
                         "joint '%s' has a different parent in the shared skeleton; retarget both "
                         "motions onto one avatar instead",
                         to->names[joint]);
    }
    if (2 * found < to->joint_count) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "it has only %d of the shared skeleton's %d joints; retarget both motions "
                         "onto one avatar instead",
                         found, to->joint_count);
    }
    if (found < to->joint_count || found < from->joint_count) {
        mari_warn(
            observer,
            "only %d of the motion's %d joints match the shared skeleton, which has %d joints",
            found, from->joint_count, to->joint_count);
    }
    return true;
}

/* How many times longer the bones of `to` are than those of `from`. It is the median, since the
 * offset of the hips often holds a position. `ratios` is scratch for one float a joint of `to`. */
static float size_ratio(float *ratios, const mari_skeleton *to, const mari_skeleton *from,
                        const int *sources)
{
    int count = 0;
    for (int joint = 0; joint < to->joint_count; joint++) {
        if (sources[joint] == MARI_NONE || to->parents[joint] == MARI_NONE) continue;
        float ratio = mari_vec3_length(to->rest[joint].translation) /
                      mari_vec3_length(from->rest[sources[joint]].translation);
        if (ratio > 0.0f && isfinite(ratio)) ratios[count++] = ratio;
    }
    return count ? mari_percentile(ratios, count, 0.5f) : 1.0f;
}

bool mari_motion_frames_rebind(mari_motion_frames *frames, const mari_skeleton *skeleton,
                               const mari_observer *observer, mari_error *error)
{
    mari_clip_desc *desc = &frames->desc;
    size_t joints = (size_t)skeleton->joint_count, count = (size_t)desc->frame_count;
    int *sources = MARI_NEW(&frames->arena, int, joints);
    float *ratios = MARI_NEW(&frames->arena, float, joints);
    mari_transform *locals = MARI_NEW(&frames->arena, mari_transform, count * joints);
    if (!mari_arena_check(&frames->arena, error) ||
        !match_joints(sources, skeleton, desc->skeleton, observer, error)) {
        return false;
    }
    float factor =
        frames->size_is_guess ? size_ratio(ratios, skeleton, desc->skeleton, sources) : 1.0f;
    if (fabsf(factor - 1.0f) > notable_resize) {
        mari_warn(observer, "the motion was scaled by %s, to match the size of the shared skeleton",
                  mari_number_fixed(factor, 3).text);
    }
    for (size_t frame = 0; frame < count; frame++) {
        const mari_transform *pose = desc->locals + frame * (size_t)desc->skeleton->joint_count;
        for (size_t joint = 0; joint < joints; joint++) {
            mari_transform *local = &locals[frame * joints + joint];
            *local = sources[joint] == MARI_NONE ? skeleton->rest[joint] : pose[sources[joint]];
            if (sources[joint] != MARI_NONE)
                local->translation = mari_vec3_scale(local->translation, factor);
        }
    }
    desc->skeleton = skeleton;
    desc->locals = locals;
    return true;
}
