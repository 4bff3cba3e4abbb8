/* glTF animations as clips of keyed curves. */
#include "asset/curve_keys.h"
#include "asset/track_bridge.h"
#include "formats/gltf/read_motion.h"
#include <string.h>

enum { path_count = MARI_TRACK_MORPHS + 1 };

/* Keys further apart than this are an animator's poses, which say nothing of a frame rate. */
static const float lowest_frame_rate = 8.0f, highest_frame_rate = 1000.0f;

/* An accessor of key times, which many curves share. */
typedef struct timeline {
    int stored_count, count;
    float *times; /* strictly rising; NULL until read */
    int *keys;    /* where each is in the accessor */
    float frame_rate;
} timeline;

typedef struct animation_reader {
    mari_gltf_file *file;
    mari_motion *motion;
    timeline *timelines; /* one an accessor */
    int *last_clip;      /* for each path of each joint, 1 + the last clip to animate it */
    int *morph_counts;   /* one a glTF mesh */
    int most_keys;       /* in a track of the clip being read */
} animation_reader;

/* The rate of the grid that the keys lie on, which they need not fill; otherwise 0. */
static float infer_frame_rate(const float *times, int count)
{
    if (count < 3) return 0.0f;
    double step = INFINITY, frames = 0.0;
    for (int i = 1; i < count; i++) step = fmin(step, (double)times[i] - times[i - 1]);
    for (int i = 1; i < count; i++) frames += round(((double)times[i] - times[i - 1]) / step);
    double rate = frames / ((double)times[count - 1] - times[0]);
    if (rate < lowest_frame_rate || rate > highest_frame_rate) return 0.0f;
    for (int i = 1; i < count; i++) {
        double frame = ((double)times[i] - times[0]) * rate;
        if (fabs(frame - round(frame)) > 0.05) return 0.0f;
    }
    return (float)(fabs(rate - round(rate)) < 0.01 ? round(rate) : rate);
}

/* Two keys at one time mean a jump, so the second is moved just after. Earlier ones are dropped. */
static void keep_rising_times(timeline *line, const mari_gltf_floats *stored)
{
    for (int key = 0; key < stored->count; key++) {
        float time = stored->values[key];
        if (line->count > 0) {
            float last = line->times[line->count - 1];
            if (time < stored->values[line->keys[line->count - 1]]) continue;
            time = mari_max(time, mari_max(last + 1e-6f, nextafterf(last, INFINITY)));
        }
        line->times[line->count] = time;
        line->keys[line->count++] = key;
    }
}

static const timeline *read_timeline(animation_reader *reader, int accessor)
{
    mari_gltf_file *file = reader->file;
    mari_gltf_floats stored;
    if (!mari_gltf_read_floats(&stored, file, accessor)) return NULL;
    timeline *line = &reader->timelines[accessor];
    if (line->times) return line;
    line->stored_count = stored.count;
    line->times = MARI_NEW(&reader->motion->arena, float, stored.count);
    line->keys = MARI_NEW(&file->scratch, int, stored.count);
    if (!mari_arena_check(&reader->motion->arena, file->error) ||
        !mari_arena_check(&file->scratch, file->error))
        return NULL;
    if (stored.width != 1 || stored.damaged || stored.count == 0) return line;

    keep_rising_times(line, &stored);
    int limit = file->options->limits.frames;
    if (line->count > limit || line->times[line->count - 1] > (float)limit ||
        line->times[0] < -(float)limit) {
        mari_error_set(file->error, MARI_ERROR_LIMIT,
                       "an animation is longer than the limit of %d frames; shorten it, or raise "
                       "the option 'limit-frames'",
                       limit);
        return NULL;
    }
    if (line->count < stored.count)
        mari_gltf_warn(file, "%d keys of accessor %d are not in time order, so they were left out",
                       stored.count - line->count, accessor);
    line->frame_rate = infer_frame_rate(line->times, line->count);
    return line;
}

static int track_width(const animation_reader *reader, const mari_track *track)
{
    if (track->kind != MARI_TRACK_MORPHS) return track->kind == MARI_TRACK_ROTATION ? 4 : 3;
    int mesh = mari_json_int(mari_gltf_node(reader->file, track->joint), "mesh", MARI_NONE);
    return mari_gltf_item(reader->file->root, "meshes", mesh) ? reader->morph_counts[mesh] : 0;
}

static void convert_values(float *values, const mari_gltf_file *file, const mari_track *track)
{
    const mari_curve *curve = &track->curve;
    bool is_rotation = track->kind == MARI_TRACK_ROTATION;
    if (file->vrm0 && (is_rotation || track->kind == MARI_TRACK_TRANSLATION)) {
        size_t count = (size_t)curve->key_count * (size_t)mari_curve_values_a_key(curve);
        for (size_t i = 0; i < count; i++, values += curve->width) {
            mari_vec3 turned = mari_gltf_turn(file, (mari_vec3){values[0], values[1], values[2]});
            memcpy(values, &turned, sizeof turned);
        }
    }
    for (int key = 0; is_rotation && key < curve->key_count; key++) {
        float *q = mari_curve_key_value(curve, key);
        mari_quat unit = mari_quat_normalize((mari_quat){q[0], q[1], q[2], q[3]});
        memcpy(q, &unit, sizeof unit);
    }
}

/* Leaves the curve without keys when none is sound. */
static void bridge_lost_keys(mari_track *track, const animation_reader *reader,
                             const timeline *line, const mari_gltf_floats *stored)
{
    size_t elements = (size_t)(stored->count / line->stored_count);
    for (int key = 0; key < line->count; key++) {
        if (memchr(stored->lost + (size_t)line->keys[key] * elements, true, elements))
            *mari_curve_key_value(&track->curve, key) = NAN;
    }
    int bridged = mari_track_bridge(track);
    if (bridged == MARI_NONE) track->curve.key_count = 0;
    mari_warn_bridged(mari_gltf_observer(reader->file),
                      reader->motion->skeleton->names[track->joint], bridged);
}

/* Leaves the curve without keys when the sampler does not suit the track. */
static bool read_curve(mari_track *track, float *frame_rate, animation_reader *reader,
                       const json_t *sampler)
{
    mari_gltf_file *file = reader->file;
    const timeline *line = read_timeline(reader, mari_json_int(sampler, "input", MARI_NONE));
    mari_gltf_floats stored;
    if (!line || !mari_gltf_read_floats(&stored, file, mari_json_int(sampler, "output", MARI_NONE)))
        return false;
    mari_curve *curve = &track->curve;
    curve->interpolation = (mari_interpolation)mari_gltf_choice(
        sampler, "interpolation", mari_gltf_interpolations, MARI_INTERPOLATION_LINEAR);
    curve->width = track_width(reader, track);
    size_t key_floats = (size_t)curve->width * (size_t)mari_curve_values_a_key(curve);
    bool fits = (track->kind == MARI_TRACK_MORPHS || stored.width == curve->width) &&
                (uint64_t)stored.count * (uint64_t)stored.width ==
                    (uint64_t)line->stored_count * key_floats;
    if (!fits || key_floats == 0 || line->count == 0) return true;

    float *values =
        mari_arena_alloc(&reader->motion->arena, (size_t)line->count, key_floats * sizeof *values);
    if (!values) return mari_arena_fail(&reader->motion->arena, file->error);
    for (size_t i = 0; i < (size_t)line->count; i++)
        memcpy(values + i * key_floats, stored.values + (size_t)line->keys[i] * key_floats,
               key_floats * sizeof *values);
    curve->key_count = line->count;
    curve->times = line->times;
    curve->values = values;
    if (stored.damaged) bridge_lost_keys(track, reader, line, &stored);
    convert_values(values, file, track);
    *frame_rate = line->frame_rate;
    return true;
}

static bool read_channel(mari_motion_clip *clip, animation_reader *reader, const json_t *animation,
                         int index)
{
    mari_gltf_file *file = reader->file;
    const json_t *channel = mari_gltf_item(animation, "channels", index);
    const json_t *target = json_object_get(channel, "target");
    const json_t *sampler =
        mari_gltf_item(animation, "samplers", mari_json_int(channel, "sampler", MARI_NONE));
    int joint = mari_gltf_joint(file, json_object_get(target, "node"));
    int path = mari_gltf_choice(target, "path", mari_gltf_paths, MARI_NONE);
    int stamp = 1 + (int)(clip - reader->motion->clips);
    if (joint == MARI_NONE || path == MARI_NONE || !sampler ||
        reader->last_clip[joint * path_count + path] == stamp) {
        mari_gltf_warn(file,
                       "channel %d of the animation \"%s\" has a missing, unknown or repeated "
                       "target, and was skipped",
                       index, clip->name);
        return true;
    }
    mari_track track = {.kind = (mari_track_kind)path, .joint = joint};
    float frame_rate = 0.0f;
    if (!read_curve(&track, &frame_rate, reader, sampler)) return false;
    if (track.curve.key_count == 0) {
        mari_gltf_warn(file,
                       "channel %d of the animation \"%s\" has unusable keys, and was skipped",
                       index, clip->name);
        return true;
    }
    reader->last_clip[joint * path_count + path] = stamp;
    clip->tracks[clip->track_count++] = track;
    if (track.curve.key_count > reader->most_keys) {
        reader->most_keys = track.curve.key_count;
        clip->frame_rate = frame_rate;
    }
    return true;
}

static bool read_clip(animation_reader *reader, const json_t *animation)
{
    mari_motion *motion = reader->motion;
    int count = mari_gltf_count(animation, "channels");
    mari_motion_clip *clip = &motion->clips[motion->clip_count++];
    clip->name = mari_gltf_copy_text(&motion->arena, animation, "name", "");
    clip->tracks = MARI_NEW(&motion->arena, mari_track, count);
    if (!mari_arena_check(&motion->arena, reader->file->error)) return false;
    reader->most_keys = 0;
    for (int i = 0; i < count; i++) {
        if (!read_channel(clip, reader, animation, i)) return false;
    }
    mari_motion_clip_span_keys(clip);
    return true;
}

static float last_key(const mari_motion_clip *clip)
{
    float last = -INFINITY;
    for (int i = 0; i < clip->track_count; i++) {
        const mari_curve *curve = &clip->tracks[i].curve;
        last = mari_max(last, curve->times[curve->key_count - 1]);
    }
    return last;
}

/* Early exporters wrote one unnamed animation for each joint, all of one length. */
static bool is_one_clip_in_pieces(const animation_reader *reader)
{
    const mari_motion *motion = reader->motion;
    for (int i = 0; i < motion->clip_count; i++) {
        const mari_motion_clip *clip = &motion->clips[i];
        if (clip->name[0] || clip->track_count == 0 || last_key(clip) != last_key(motion->clips))
            return false;
        int joint = clip->tracks[0].joint;
        for (int k = 0; k < clip->track_count; k++) {
            if (clip->tracks[k].joint != joint) return false;
        }
        for (int path = 0; path < path_count; path++) {
            int last = reader->last_clip[joint * path_count + path];
            if (last != 0 && last != i + 1) return false;
        }
    }
    return motion->clip_count > 1;
}

static bool join_clips(mari_motion *motion, mari_gltf_file *file)
{
    mari_motion_clip whole = motion->clips[0];
    whole.tracks = MARI_NEW(&motion->arena, mari_track, (size_t)motion->clip_count * path_count);
    if (!whole.tracks) return mari_arena_fail(&motion->arena, file->error);
    whole.track_count = 0;
    for (int i = 0; i < motion->clip_count; i++) {
        for (int k = 0; k < motion->clips[i].track_count; k++)
            whole.tracks[whole.track_count++] = motion->clips[i].tracks[k];
    }
    mari_gltf_warn(file, "%d unnamed animations, one for each joint, were joined into one clip",
                   motion->clip_count);
    mari_motion_clip_span_keys(&whole);
    motion->clips[0] = whole;
    motion->clip_count = 1;
    return true;
}

bool mari_gltf_read_clips(mari_motion *motion, mari_gltf_file *file)
{
    int count = mari_gltf_count(file->root, "animations"),
        mesh_count = mari_gltf_count(file->root, "meshes");
    animation_reader reader = {
        .file = file,
        .motion = motion,
        .timelines = MARI_NEW(&file->scratch, timeline, mari_gltf_count(file->root, "accessors")),
        .last_clip = MARI_NEW(&file->scratch, int, (size_t)file->node_count *path_count),
        .morph_counts = MARI_NEW(&file->scratch, int, mesh_count)};
    motion->clips = MARI_NEW(&motion->arena, mari_motion_clip, count);
    if (!mari_arena_check(&motion->arena, file->error) ||
        !mari_arena_check(&file->scratch, file->error))
        return false;
    for (int i = 0; i < mesh_count; i++)
        reader.morph_counts[i] = mari_gltf_morph_count(mari_gltf_item(file->root, "meshes", i));
    for (int i = 0; i < count; i++) {
        if (!read_clip(&reader, mari_gltf_item(file->root, "animations", i))) return false;
    }
    return !is_one_clip_in_pieces(&reader) || join_clips(motion, file);
}
