/* From a motion to frames on its own skeleton. */
#include "pack/clips.h"

#include "base/number.h"
#include "body/figure.h"
#include "math/geometry.h"
#include "retarget/source/loop.h"
#include "retarget/source/units.h"

#include <string.h>

static const float usual_frame_rate = 30.0f, least_frame_rate = 23.0f;

static mari_unit choose_unit(const mari_motion *motion, const mari_frames_options *options)
{
    if (options->metres_per_unit > 0.0f) return (mari_unit){options->metres_per_unit, false};
    const mari_skeleton *skeleton = motion->skeleton;
    float leg_length = 0.0f;
    if (mari_humanoid_is_complete(&motion->humanoid))
        leg_length = mari_figure_make(skeleton, &motion->humanoid, skeleton->rest_model).leg_length;
    mari_unit unit = mari_motion_unit(motion, leg_length);
    if (unit.is_guess) {
        mari_warn(&options->observer,
                  "the file states no units, so one unit was taken as %s m, which gives the size "
                  "of a person; to change this, set the option 'units'",
                  mari_number_fixed(unit.metres, 4).text);
    }
    return unit;
}

static void scale_lengths(mari_transform *transforms, size_t count, float factor)
{
    for (size_t at = 0; at < count; at++) {
        transforms[at].translation = mari_vec3_scale(transforms[at].translation, factor);
    }
}

static bool is_scalar_track(const mari_track *track)
{
    return track->kind == MARI_TRACK_MORPHS || track->kind == MARI_TRACK_EXPRESSION;
}

static int count_scalars(const mari_motion_clip *clip, const mari_observer *observer)
{
    int count = 0;
    for (int track = 0; track < clip->track_count; track++) {
        if (is_scalar_track(&clip->tracks[track])) count += clip->tracks[track].curve.width;
        if (clip->tracks[track].kind == MARI_TRACK_GAZE) {
            mari_warn(observer, "the gaze is left out, because only an avatar can play it");
        }
    }
    return count;
}

static void sample_scalars(float *scalars, const mari_motion_clip *clip, float time)
{
    for (int track = 0; track < clip->track_count; track++) {
        if (!is_scalar_track(&clip->tracks[track])) continue;
        mari_curve_sample(scalars, &clip->tracks[track].curve, clip->start + time);
        scalars += clip->tracks[track].curve.width;
    }
}

/* Sparse keys get frames between them, since a clip interpolates only in straight lines. */
static float own_frame_rate(const mari_motion_clip *clip)
{
    float rate = clip->frame_rate;
    if (!(rate >= 1.0f)) return usual_frame_rate;
    return rate >= least_frame_rate ? rate : rate * roundf(usual_frame_rate / rate + 0.49f);
}

static bool choose_timing(mari_clip_desc *desc, const mari_motion_clip *clip, float rate,
                          mari_error *error)
{
    if (rate == 0.0f) rate = own_frame_rate(clip);
    if (!mari_take_count_frames(&desc->frame_count, clip->duration, rate, error)) return false;
    float intervals = (float)(desc->frame_count - 1);
    bool spans = intervals == 0.0f || fabsf(intervals / rate / clip->duration - 1.0f) < 1e-5f;
    desc->frame_rate = spans ? rate : intervals / clip->duration;
    return true;
}

bool mari_motion_frames_sample(mari_motion_frames *frames, const mari_motion *motion, int clip,
                               const mari_frames_options *options, mari_error *error)
{
    const mari_skeleton *source = motion->skeleton;
    const mari_motion_clip *curves = &motion->clips[clip];
    *frames = (mari_motion_frames){
        .arena = mari_arena_begin(&motion->arena.allocator, motion->arena.budget)};
    mari_clip_desc *desc = &frames->desc;
    if (!choose_timing(desc, curves, options->frame_rate, error)) return false;
    desc->name = mari_arena_string(&frames->arena, curves->name);
    desc->scalar_count = count_scalars(curves, &options->observer);
    size_t joints = (size_t)source->joint_count, count = (size_t)desc->frame_count;
    mari_transform *rest = MARI_COPY(&frames->arena, mari_transform, source->rest, joints);
    mari_transform *locals = MARI_NEW(&frames->arena, mari_transform, count * joints);
    float *scalars = MARI_NEW(&frames->arena, float, (size_t)desc->scalar_count *count);
    if (!mari_arena_check(&frames->arena, error)) return false;
    for (size_t frame = 0; frame < count; frame++) {
        float time = (float)frame / desc->frame_rate;
        mari_motion_sample(locals + frame * joints, motion, clip, time);
        sample_scalars(scalars + frame * (size_t)desc->scalar_count, curves, time);
    }
    mari_unit unit = choose_unit(motion, options);
    frames->size_is_guess = unit.is_guess;
    float factor = unit.metres / motion->metres_per_unit;
    scale_lengths(rest, joints, factor);
    scale_lengths(locals, count * joints, factor);
    mari_skeleton_desc bones = {source->joint_count, source->parents, rest, source->names};
    frames->skeleton = mari_skeleton_create(&bones, &frames->arena.allocator, error);
    if (!frames->skeleton) return false;
    desc->skeleton = frames->skeleton;
    desc->locals = locals;
    desc->scalars = scalars;
    /* Such a clip has no root motion, so one that travels would jump back as it repeats. */
    mari_frame_arrays sampled = {desc->skeleton, desc->frame_count, locals, desc->scalar_count,
                                 scalars};
    desc->loops = mari_frames_loop(NULL, &sampled);
    return true;
}

void mari_motion_frames_release(mari_motion_frames *frames)
{
    mari_skeleton_destroy(frames->skeleton);
    mari_arena_release(&frames->arena);
    frames->skeleton = NULL;
}

bool mari_motion_pick_clip(int *clip, const mari_motion *motion, const char *name,
                           const mari_observer *observer, mari_error *error)
{
    if (motion->clip_count == 0) return mari_fail(error, MARI_ERROR_INVALID, "it has no animation");
    int matches = 0;
    *clip = 0;
    for (int at = motion->clip_count - 1; at >= 0; at--) {
        const mari_motion_clip *candidate = &motion->clips[at];
        if (name ? strcmp(candidate->name, name) != 0 : !mari_motion_clip_moves(candidate))
            continue;
        *clip = at;
        matches++;
    }
    if (name && !matches) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "it has no clip called '%s'; 'marionette inspect' lists them", name);
    }
    if (!name && matches > 1) {
        mari_warn(
            observer,
            "%d clips have movement, and '%s' was used; to choose another, set the option 'clip'",
            matches, motion->clips[*clip].name);
    }
    return true;
}
