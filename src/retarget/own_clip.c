/* A take from a clip that a model carries itself. */
#include "asset/motion.h"
#include "asset/take.h"
#include "math/geometry.h"

static void sample_morphs(float *weights, const mari_avatar *avatar, const mari_motion_clip *clip,
                          float time)
{
    for (int i = 0; i < clip->track_count; i++) {
        const mari_track *track = &clip->tracks[i];
        for (int m = 0; track->kind == MARI_TRACK_MORPHS && m < avatar->mesh_count; m++) {
            const mari_mesh *mesh = &avatar->meshes[m];
            if (mesh->joint == track->joint && mesh->morph_count == track->curve.width) {
                mari_curve_sample(weights + mesh->first_morph, &track->curve, time);
            }
        }
    }
}

/* Whether the last frame repeats the first, but for one joint's travel over the ground, which
 * becomes the take's cycle. */
static bool find_cycle(mari_take *take)
{
    static const float same_angle = 0.5f * MARI_RADIANS_PER_DEGREE, same_place = 1e-3f;
    const mari_skeleton *skeleton = take->avatar->skeleton;
    int last = take->frame_count - 1;
    const mari_transform *start = mari_take_locals(take, 0), *end = mari_take_locals(take, last);
    mari_vec3 travel = MARI_VEC3_ZERO;
    bool travels = false;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        if (mari_quat_angle_between(start[joint].rotation, end[joint].rotation) > same_angle ||
            mari_vec3_distance(start[joint].scale, end[joint].scale) > same_place) {
            return false;
        }
        mari_vec3 shift = mari_vec3_sub(end[joint].translation, start[joint].translation);
        int parent = skeleton->parents[joint];
        if (parent != MARI_NONE) shift = mari_mat34_vector(skeleton->rest_model[parent], shift);
        if (mari_vec3_length(shift) <= same_place) continue;
        if (travels || fabsf(shift.y) > same_place) return false;
        travels = true;
        travel = (mari_vec3){shift.x, 0.0f, shift.z};
    }
    for (int morph = 0; morph < take->avatar->morph_count; morph++) {
        float change = mari_take_morphs(take, last)[morph] - mari_take_morphs(take, 0)[morph];
        if (fabsf(change) > 0.01f) return false;
    }
    take->cycle.translation = travel;
    return last > 0;
}

mari_take *mari_take_from_own_clip(const mari_avatar *avatar, const mari_motion *motion, int clip,
                                   float frame_rate, mari_error *error)
{
    int frame_count = 1;
    float duration = clip == MARI_NONE ? 0.0f : mari_motion_clip_duration(motion, clip);
    if (!mari_take_count_frames(&frame_count, duration, frame_rate, error)) return NULL;
    if (clip == MARI_NONE) return mari_take_create(avatar, "rest", 1, frame_rate, error);
    if (motion->skeleton->joint_count != avatar->skeleton->joint_count) {
        mari_error_set(error, MARI_ERROR_INVALID,
                       "the clip belongs to another model; retarget it instead");
        return NULL;
    }
    mari_take *take =
        mari_take_create(avatar, motion->clips[clip].name, frame_count, frame_rate, error);
    for (int frame = 0; take && frame < frame_count; frame++) {
        float time = frame == frame_count - 1 ? duration : (float)frame / frame_rate;
        mari_motion_sample(mari_take_locals(take, frame), motion, clip, time);
        sample_morphs(mari_take_morphs(take, frame), avatar, &motion->clips[clip], time);
    }
    if (take) take->loops = find_cycle(take);
    return take;
}
