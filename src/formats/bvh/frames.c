/* The MOTION half of a BVH file: a row of numbers for each frame. */
#include "asset/track_bridge.h"
#include "base/number.h"
#include "formats/bvh/reader.h"
#include "math/euler.h"
#include "math/geometry.h"
#include <string.h>

/* The keys of one joint. An array is NULL when the joint has no channel of its kind. */
typedef struct joint_keys {
    mari_vec3 *translations, *scales;
    mari_quat *rotations;
} joint_keys;

static bool read_header(double *stated_frames, double *frame_seconds, bvh_reader *reader)
{
    if (!mari_bvh_accept(reader, "frames")) return mari_bvh_expected(reader, "Frames:");
    mari_bvh_accept(reader, ":");
    if (!mari_bvh_number(stated_frames, reader))
        return mari_bvh_expected(reader, "the frame count");
    if (!mari_bvh_accept(reader, "frame") || !mari_bvh_accept(reader, "time")) {
        return mari_bvh_expected(reader, "Frame Time:");
    }
    mari_bvh_accept(reader, ":");
    return mari_bvh_number(frame_seconds, reader) || mari_bvh_expected(reader, "the frame time");
}

/* One in the last decimal place that the number uses, but no finer than a float's rounding. */
static double last_place(double seconds)
{
    double place = 1e-3;
    while (place > 5e-8 && fabs(remainder(seconds, place)) > 1e-12) place /= 10.0;
    return place;
}

/* Files round the frame time, as 0.0333 or 0.008333; left so, a long clip would drift. Where the
 * digits fit several whole rates, a multiple of 6 is the likely one. */
static double frame_rate_from(double seconds, const bvh_reader *reader)
{
    if (!(seconds >= 1e-4 && seconds <= 4.0)) { /* some tools give milliseconds, or the rate */
        mari_warn(&reader->options->observer,
                  "the Frame Time, %s, is not a likely length of a frame in seconds, so 30 frames "
                  "per second was used",
                  mari_number_shortest((float)seconds).text);
        return 30.0;
    }
    double rate = 1.0 / seconds, whole = round(rate), usual = 6.0 * round(rate / 6.0);
    if (fabs(rate - whole) < 1e-9) return whole;
    if (usual > 0 && fabs(1.0 / usual - seconds) < last_place(seconds)) return usual;
    return whole > 0 && fabs(1.0 / whole - seconds) < last_place(seconds) ? whole : rate;
}

/* A file can end in the middle of a number, as in "-" or "1e"; that word is then dropped. */
static void drop_broken_ending(bvh_reader *reader)
{
    const char *word = reader->end;
    while (word > reader->at && !bvh_is_blank(word[-1])) word--;
    bvh_reader last = *reader;
    last.at = word;
    double value;
    if (!mari_bvh_number(&value, &last) &&
        !mari_number_skip_unreal(word, (size_t)(reader->end - word)) &&
        !memchr(word, ',', (size_t)(reader->end - word)))
        reader->end = word;
}

typedef struct word_census {
    size_t words, lines;
    size_t full_lines; /* with exactly one row on them */
    size_t first_line_words, last_line_words;
    const char *with_comma; /* the first such word, or NULL */
} word_census;

static word_census count_words(bvh_reader reader, size_t row_size)
{
    word_census census = {0};
    while (mari_bvh_skip(&reader)) {
        size_t words = 0;
        bool blank = true;
        const char *word = reader.at;
        for (; reader.at < reader.end && !mari_is_line_end(*reader.at) &&
               !(blank && *reader.at == '#');
             reader.at++) {
            if (blank) word = reader.at;
            if (*reader.at == ',' && !census.with_comma) census.with_comma = word;
            words += blank && !bvh_is_blank(*reader.at);
            blank = bvh_is_blank(*reader.at);
        }
        if (!census.lines++) census.first_line_words = words;
        census.last_line_words = words;
        census.words += words;
        census.full_lines += words == row_size;
    }
    return census;
}

/* Rows may be wrapped over lines in any way when the totals agree. Otherwise the lines must be the
 * rows, or a missing number would shift every later one into the wrong channel. */
static bool count_frames(int *frames, bvh_reader *reader, double stated)
{
    size_t row_size = 0;
    for (int joint = 0; joint < reader->joint_count; joint++)
        row_size += (size_t)reader->joints[joint].channel_count;
    word_census census = count_words(*reader, row_size);
    if (census.with_comma) {
        reader->at = census.with_comma;
        return mari_bvh_expected(reader, "a number");
    }
    size_t rows = row_size ? census.words / row_size : 0;
    bool cut_off = rows * row_size < census.words;
    bool lines_are_rows = census.full_lines + (census.last_line_words < row_size) >= census.lines;
    if (!lines_are_rows && (cut_off || (double)rows != stated)) {
        return mari_fail(reader->error, MARI_ERROR_CORRUPT,
                         "the joints have %zu channels, but %zu of the %zu rows have a different "
                         "number of values (the first row has %zu); export the file again",
                         row_size, census.lines - census.full_lines, census.lines,
                         census.first_line_words);
    }
    if (rows > (size_t)reader->options->limits.frames) {
        return mari_fail(reader->error, MARI_ERROR_LIMIT,
                         "the file has %zu frames, which exceeds the limit of %d; if you trust the "
                         "file, raise the option 'limit-frames'",
                         rows, reader->options->limits.frames);
    }
    if (cut_off || (double)rows != stated) {
        mari_warn(&reader->options->observer,
                  "the file states %lld frames but holds %zu%s; only the complete frames were used",
                  (long long)stated, rows,
                  cut_off ? " complete frames and one row that is cut off" : "");
    }
    *frames = (int)rows;
    return true;
}

static void *add_track(mari_motion *motion, int joint, mari_track_kind kind, mari_curve curve)
{
    curve.width = kind == MARI_TRACK_ROTATION ? 4 : 3;
    float *values = mari_arena_alloc(&motion->arena, (size_t)curve.key_count,
                                     (size_t)curve.width * sizeof *values);
    curve.values = values;
    motion->clips->tracks[motion->clips->track_count++] = (mari_track){kind, joint, NULL, curve};
    return values;
}

static joint_keys add_tracks(mari_motion *motion, const bvh_reader *reader, int index,
                             mari_curve timing)
{
    const bvh_joint *joint = &reader->joints[index];
    bool has[3] = {false};
    for (int i = 0; i < joint->channel_count; i++) has[joint->channels[i] / 3] = true;
    joint_keys keys = {0};
    if (has[BVH_POSITION / 3])
        keys.translations = add_track(motion, index, MARI_TRACK_TRANSLATION, timing);
    if (has[BVH_ROTATION / 3])
        keys.rotations = add_track(motion, index, MARI_TRACK_ROTATION, timing);
    if (has[BVH_SCALE / 3]) keys.scales = add_track(motion, index, MARI_TRACK_SCALE, timing);
    return keys;
}

/* Capture software prints a NaN where it loses a joint. */
static bool read_value(double *value, bvh_reader *reader)
{
    if (mari_bvh_number(value, reader)) return true;
    size_t length = mari_number_skip_unreal(reader->at, (size_t)(reader->end - reader->at));
    reader->at += length;
    *value = NAN;
    return length > 0;
}

static void bridge_lost_keys(mari_motion *motion, const mari_observer *observer)
{
    mari_motion_clip *clip = motion->clips;
    int kept = 0;
    for (int i = 0; i < clip->track_count; i++) {
        int bridged = mari_track_bridge(&clip->tracks[i]);
        mari_warn_bridged(observer, motion->skeleton->names[clip->tracks[i].joint], bridged);
        if (bridged != MARI_NONE) clip->tracks[kept++] = clip->tracks[i];
    }
    clip->track_count = kept;
}

/* A position channel replaces its part of the offset. Rotations multiply in the listed order. */
static bool read_key(const joint_keys *keys, int frame, const bvh_joint *joint, bvh_reader *reader)
{
    float parts[BVH_MOST_CHANNELS] = {
        joint->offset.x, joint->offset.y, joint->offset.z, 0, 0, 0, 1, 1, 1};
    mari_quat rotation = mari_quat_identity();
    for (int i = 0; i < joint->channel_count; i++) {
        int channel = joint->channels[i];
        double value;
        if (!read_value(&value, reader)) return mari_bvh_expected(reader, "a number");
        parts[channel] = (float)value;
        if (channel / 3 == BVH_ROTATION / 3 && isnan(value)) {
            rotation.w = NAN;
        } else if (channel / 3 == BVH_ROTATION / 3) {
            rotation = mari_quat_mul(rotation, mari_quat_about_axis(channel % 3, value));
        }
    }
    if (keys->translations) keys->translations[frame] = (mari_vec3){parts[0], parts[1], parts[2]};
    if (keys->scales) keys->scales[frame] = (mari_vec3){parts[6], parts[7], parts[8]};
    if (keys->rotations) {
        keys->rotations[frame] =
            frame ? mari_quat_nearest(rotation, keys->rotations[frame - 1]) : rotation;
    }
    return true;
}

static bool read_clip(mari_motion *motion, bvh_reader *reader, int frames, double rate)
{
    int columns = reader->column_count;
    float *times = MARI_NEW(&motion->arena, float, frames);
    mari_track *tracks = MARI_NEW(&motion->arena, mari_track, 3 * (size_t)columns);
    joint_keys *keys = MARI_NEW(reader->arena, joint_keys, columns);
    motion->clips = MARI_NEW(&motion->arena, mari_motion_clip, 1);
    if (!keys) return mari_arena_fail(reader->arena, reader->error);
    if (!mari_arena_check(&motion->arena, reader->error)) return false;

    for (int frame = 0; frame < frames; frame++) times[frame] = (float)(frame / rate);
    motion->clips[motion->clip_count++] = (mari_motion_clip){
        .name = "", .duration = times[frames - 1], .frame_rate = (float)rate, .tracks = tracks};
    mari_curve timing = {
        .interpolation = MARI_INTERPOLATION_LINEAR, .key_count = frames, .times = times};
    for (int i = 0; i < columns; i++)
        keys[i] = add_tracks(motion, reader, reader->columns[i], timing);
    if (!mari_arena_check(&motion->arena, reader->error)) return false;

    for (int frame = 0; frame < frames; frame++) {
        for (int i = 0; i < columns; i++) {
            if (!read_key(&keys[i], frame, &reader->joints[reader->columns[i]], reader))
                return false;
        }
    }
    bridge_lost_keys(motion, &reader->options->observer);
    return true;
}

bool mari_bvh_read_frames(mari_motion *motion, bvh_reader *reader)
{
    if (!mari_bvh_skip(reader)) {
        mari_warn(&reader->options->observer,
                  "the file has a skeleton but no frames; export it again with its animation");
        return true;
    }
    double stated_frames = 0, frame_seconds = 0;
    int frames = 0;
    if (!read_header(&stated_frames, &frame_seconds, reader)) return false;
    drop_broken_ending(reader);
    if (!count_frames(&frames, reader, stated_frames)) return false;
    return !frames || read_clip(motion, reader, frames, frame_rate_from(frame_seconds, reader));
}
