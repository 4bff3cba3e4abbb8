#include "retarget/source/resample.h"
#include "math/geometry.h"
#include <assert.h>
#include <string.h>

static bool is_replaced(const mari_track *track, const mari_resampling *how)
{
    if (track->kind >= MARI_TRACK_MORPHS && track->kind != MARI_TRACK_GAZE) return false;
    return track->curve.interpolation == MARI_INTERPOLATION_LINEAR ||
           (track->curve.interpolation == MARI_INTERPOLATION_CUBIC && how->replace_cubic);
}

static const float *without_tangents(mari_arena *arena, const mari_curve *curve)
{
    size_t width = (size_t)curve->width, count = (size_t)curve->key_count;
    float *values = mari_arena_alloc(arena, count, width * sizeof *values);
    for (size_t key = 0; values && key < count; key++) {
        memcpy(values + key * width, curve->values + (3 * key + 1) * width, width * sizeof *values);
    }
    return values;
}

static bool ends_as_it_begins(const mari_curve *curve)
{
    const float tolerance = 1e-4f; /* radians, or a share of the value's size */
    float start = curve->times[0], end = curve->times[curve->key_count - 1];
    if (curve->width == 4) {
        return mari_quat_angle_between(mari_curve_sample_rotation(curve, start),
                                       mari_curve_sample_rotation(curve, end)) <= tolerance;
    }
    mari_vec3 first = mari_curve_sample_vec3(curve, start);
    return mari_vec3_distance(first, mari_curve_sample_vec3(curve, end)) <=
           tolerance * mari_vec3_length(first);
}

/* Enough for the longest track; all share them. */
static const mari_key_shape *repeat_shape(mari_arena *arena, const mari_motion_clip *clip,
                                          mari_key_shape shape)
{
    int count = 0;
    for (int i = 0; i < clip->track_count; i++) {
        count = mari_max_int(count, clip->tracks[i].curve.key_count);
    }
    mari_key_shape *shapes = MARI_NEW(arena, mari_key_shape, count);
    for (int i = 0; shapes && i < count; i++) shapes[i] = shape;
    return shapes;
}

bool mari_motion_clip_resample(mari_motion_clip *copy, mari_arena *arena,
                               const mari_motion_clip *clip, const mari_resampling *how,
                               mari_error *error)
{
    assert(how->interpolation != MARI_INTERPOLATION_CUBIC);
    const mari_key_shape *shapes = repeat_shape(arena, clip, how->shape);
    mari_track *tracks = MARI_COPY(arena, mari_track, clip->tracks, clip->track_count);
    for (int i = 0; tracks && i < clip->track_count; i++) {
        if (!is_replaced(&tracks[i], how)) continue;
        mari_curve *curve = &tracks[i].curve;
        curve->closed = ends_as_it_begins(curve);
        if (curve->interpolation == MARI_INTERPOLATION_CUBIC) {
            curve->values = without_tangents(arena, curve);
        }
        curve->interpolation = how->interpolation;
        curve->shapes = shapes;
    }
    if (!mari_arena_check(arena, error)) return false;
    *copy = *clip;
    copy->tracks = tracks;
    return true;
}
