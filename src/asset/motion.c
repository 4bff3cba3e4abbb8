#include "asset/motion.h"

#include "asset/curve_keys.h"
#include "math/geometry.h"
#include <assert.h>
#include <string.h>

mari_motion *mari_motion_create(const mari_load_options *options, mari_error *error)
{
    mari_arena arena = mari_arena_begin(&options->allocator, options->limits.memory_bytes);
    mari_motion *motion = MARI_NEW(&arena, mari_motion, 1);
    if (!motion) {
        mari_arena_explain(&arena, error);
        return NULL;
    }
    *motion = (mari_motion){.arena = arena,
                            .humanoid = mari_humanoid_empty(),
                            .states_units = true,
                            .metres_per_unit = 1.0f,
                            .model_from_file = mari_quat_identity()};
    return motion;
}

mari_motion *mari_motion_read_with(mari_motion_filler *fill, mari_bytes file,
                                   const mari_load_options *options, mari_error *error)
{
    mari_motion *motion = mari_motion_create(options, error);
    mari_arena scratch = mari_arena_begin(&options->allocator, options->limits.memory_bytes);
    bool done = motion && fill(motion, file, &scratch, options, error);
    mari_arena_release(&scratch);
    if (done) return motion;
    mari_motion_destroy(motion);
    return NULL;
}

void mari_motion_destroy(mari_motion *motion)
{
    if (!motion) return;
    mari_skeleton_destroy(motion->skeleton);
    mari_arena_release(&motion->arena);
}

const mari_skeleton *mari_motion_skeleton(const mari_motion *motion)
{
    return motion->skeleton;
}

const mari_humanoid *mari_motion_humanoid(const mari_motion *motion)
{
    return &motion->humanoid;
}

int mari_motion_clip_count(const mari_motion *motion)
{
    return motion->clip_count;
}

int mari_motion_find_clip(const mari_motion *motion, const char *name)
{
    for (int i = 0; i < motion->clip_count; i++) {
        if (strcmp(motion->clips[i].name, name) == 0) return i;
    }
    return MARI_NONE;
}

static const mari_motion_clip *clip_at(const mari_motion *motion, int clip)
{
    assert(clip >= 0 && clip < motion->clip_count);
    return &motion->clips[clip];
}

const char *mari_motion_clip_name(const mari_motion *motion, int clip)
{
    return clip_at(motion, clip)->name;
}

float mari_motion_clip_duration(const mari_motion *motion, int clip)
{
    return clip_at(motion, clip)->duration;
}

float mari_motion_clip_start(const mari_motion *motion, int clip)
{
    return clip_at(motion, clip)->start;
}

void mari_motion_clip_sample(mari_transform *local, const mari_skeleton *skeleton,
                             const mari_motion_clip *clip, float time)
{
    memcpy(local, skeleton->rest, (size_t)skeleton->joint_count * sizeof *local);
    for (int i = 0; i < clip->track_count; i++) {
        const mari_track *track = &clip->tracks[i];
        if (track->kind == MARI_TRACK_TRANSLATION) {
            local[track->joint].translation = mari_curve_sample_vec3(&track->curve, time);
        } else if (track->kind == MARI_TRACK_ROTATION) {
            local[track->joint].rotation = mari_curve_sample_rotation(&track->curve, time);
        } else if (track->kind == MARI_TRACK_SCALE) {
            local[track->joint].scale = mari_curve_sample_vec3(&track->curve, time);
        }
    }
}

void mari_motion_sample(mari_transform *local, const mari_motion *motion, int clip, float time)
{
    const mari_motion_clip *curves = clip_at(motion, clip);
    mari_motion_clip_sample(local, motion->skeleton, curves, curves->start + time);
}

bool mari_track_moves(const mari_track *track)
{
    static const float noise = 1e-6f;
    const mari_curve *curve = &track->curve;
    size_t stride = (size_t)curve->width * (size_t)mari_curve_values_a_key(curve);
    for (size_t i = stride; i < stride * (size_t)curve->key_count; i++) {
        if (fabsf(curve->values[i] - curve->values[i % stride]) > noise) return true;
    }
    return false;
}

bool mari_motion_clip_moves(const mari_motion_clip *clip)
{
    for (int i = 0; i < clip->track_count; i++) {
        if (mari_track_moves(&clip->tracks[i])) return true;
    }
    return false;
}

void mari_motion_clip_span_keys(mari_motion_clip *clip)
{
    float first = INFINITY, last = -INFINITY;
    for (int i = 0; i < clip->track_count; i++) {
        const mari_curve *curve = &clip->tracks[i].curve;
        if (curve->key_count > 1) first = mari_min(first, curve->times[0]);
        last = mari_max(last, curve->times[curve->key_count - 1]);
    }
    clip->start = clip->track_count ? mari_min(first, last) : 0.0f;
    clip->duration = clip->track_count ? last - clip->start : 0.0f;
}

void mari_motion_clip_narrow(mari_motion_clip *clip, float start, float end)
{
    float last_key = clip->start + clip->duration;
    start = mari_max(start, clip->start);
    end = mari_min(end, last_key);
    if (!(end > start)) return;
    clip->keyed_before = start - clip->start;
    clip->keyed_after = last_key - end;
    clip->start = start;
    clip->duration = end - start;
}
