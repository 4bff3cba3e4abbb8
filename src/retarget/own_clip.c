/* A take from a clip that a model carries itself. */
#include "asset/motion.h"
#include "asset/take.h"
#include "retarget/source/loop.h"

static void sample_morphs(float *weights, const mari_avatar *avatar, const mari_motion_clip *clip,
                          float time)
{
    for (int i = 0; i < clip->track_count; i++) {
        const mari_track *track = &clip->tracks[i];
        for (int m = 0; track->kind == MARI_TRACK_MORPHS && m < avatar->mesh_count; m++) {
            const mari_mesh *mesh = &avatar->meshes[m];
            if (mesh->joint == track->joint && mesh->morph_count == track->curve.width) {
                mari_curve_sample(weights + mesh->first_morph, &track->curve, clip->start + time);
            }
        }
    }
}

mari_take *mari_take_from_own_clip(const mari_avatar *avatar, const mari_motion *motion, int clip,
                                   float frame_rate, mari_error *error)
{
    int frame_count = 1;
    float duration = clip == MARI_NONE ? 0.0f : mari_motion_clip_duration(motion, clip);
    if (!mari_take_count_frames(&frame_count, duration, frame_rate, error)) return NULL;
    if (clip == MARI_NONE) return mari_take_create(avatar, "rest", 1, frame_rate, error);
    int own_joints = avatar->prop_mesh_count
                         ? avatar->meshes[avatar->mesh_count - avatar->prop_mesh_count].joint
                         : avatar->skeleton->joint_count;
    if (motion->skeleton->joint_count != own_joints) {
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
    if (!take) return NULL;
    mari_frame_arrays frames = {avatar->skeleton, frame_count, take->locals, avatar->morph_count,
                                mari_take_morphs(take, 0)};
    take->loops = mari_frames_loop(&take->cycle.translation, &frames);
    return take;
}
