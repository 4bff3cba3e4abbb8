/* A take from a clip that a model carries itself. */
#include "asset/motion.h"
#include "asset/shape_names.h"
#include "asset/take.h"
#include "retarget/source/loop.h"
#include <string.h>

static float time_of(const mari_take *take, int frame, const mari_motion_clip *clip)
{
    return frame == take->frame_count - 1 ? clip->duration : (float)frame / take->frame_rate;
}

static void sample_weights(mari_take *take, int first_morph, const mari_track *track,
                           const mari_motion_clip *clip)
{
    for (int frame = 0; frame < take->frame_count; frame++) {
        mari_curve_sample(mari_take_morphs(take, frame) + first_morph, &track->curve,
                          clip->start + time_of(take, frame, clip));
    }
}

static void sample_morphs(mari_take *take, const mari_mesh *mesh, const mari_motion_clip *clip)
{
    for (int i = 0; i < clip->track_count; i++) {
        const mari_track *track = &clip->tracks[i];
        if (track->kind == MARI_TRACK_MORPHS && mesh->joint == track->joint &&
            mesh->morph_count == track->curve.width)
            sample_weights(take, mesh->first_morph, track, clip);
        for (int k = 0; track->kind == MARI_TRACK_BLEND_SHAPE && k < mesh->morph_count; k++) {
            if (strcmp(mari_shape_bare_name(mesh->morphs[k].name), track->name) == 0)
                sample_weights(take, mesh->first_morph + k, track, clip);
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
    if (!take) return NULL;
    const mari_motion_clip *played = &motion->clips[clip];
    for (int frame = 0; frame < frame_count; frame++)
        mari_motion_sample(mari_take_locals(take, frame), motion, clip,
                           time_of(take, frame, played));
    for (int m = 0; m < avatar->mesh_count; m++) sample_morphs(take, &avatar->meshes[m], played);
    mari_frame_arrays frames = {avatar->skeleton, frame_count, take->locals, avatar->morph_count,
                                mari_take_morphs(take, 0)};
    take->loops = mari_frames_loop(&take->cycle.translation, &frames);
    return take;
}
