/* Expressions, blinks and gaze over a take. */
#include "retarget/passes/face.h"

#include "asset/names.h"
#include "base/number.h"
#include "base/random.h"
#include "formats/json/face_track.h"
#include "math/geometry.h"
#include "retarget/passes/secondary.h"
#include "speech/lips.h"

/* Lids drop faster than they rise. */
static const float closing_seconds = 0.08f, shut_seconds = 0.03f, opening_seconds = 0.17f;
static const float least_blink_interval = 0.3f;

/* A loop's face returns to its first frame's over this long. */
static const float seam_seconds = 0.25f;

mari_face_options mari_face_defaults(void)
{
    return (mari_face_options){.blink_interval = 3.5f, .seed = 1};
}

static bool check_name(const mari_avatar *avatar, const char *name, mari_arena *arena,
                       mari_error *error)
{
    if (mari_avatar_find_expression(avatar, name) != MARI_NONE) return true;
    const char *known = "none";
    for (int i = 0; i < avatar->expression_count; i++) {
        known = mari_names_append(arena, known, i, avatar->expressions[i].name);
    }
    if (!known) return mari_arena_fail(arena, error);
    return mari_fail(error, MARI_ERROR_INVALID, "the avatar has no expression \"%s\"; it has %s",
                     name, known);
}

static bool check_options(const mari_avatar *avatar, const mari_face_options *options,
                          const mari_face_track *track, mari_arena *arena, mari_error *error)
{
    for (int i = 0; i < options->expression_count; i++) {
        const mari_expression_weight *held = &options->expressions[i];
        if (!check_name(avatar, held->name, arena, error)) return false;
        if (!(held->weight >= 0.0f && held->weight <= 1.0f)) {
            return mari_fail(error, MARI_ERROR_INVALID,
                             "the weight of expression \"%s\" must be from 0 to 1", held->name);
        }
    }
    for (int i = 0; i < track->expression_count; i++) {
        if (!check_name(avatar, track->names[i], arena, error)) return false;
    }
    if (options->blink && !(options->blink_interval >= least_blink_interval)) {
        return mari_fail(error, MARI_ERROR_INVALID, "blinks must be at least %s s apart",
                         mari_number_shortest(least_blink_interval).text);
    }
    return true;
}

static bool read_line(mari_sound *sound, const mari_face_options *options, mari_arena *arena,
                      mari_error *error)
{
    if (!(options->speech_start >= 0.0f) || !isfinite(options->speech_start))
        return mari_fail(error, MARI_ERROR_INVALID, "the option 'speech-start' must be 0 or more");
    return mari_sound_decode(sound, arena, options->speech, error);
}

bool mari_face_line_end(float *seconds, const mari_face_options *options, mari_error *error)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_sound sound;
    bool read = options->speech.size && read_line(&sound, options, &arena, error);
    *seconds = read ? options->speech_start + (float)sound.count / sound.rate : 0.0f;
    mari_arena_release(&arena);
    return read || !options->speech.size;
}

bool mari_face_check(const mari_avatar *avatar, const mari_face_options *options, mari_arena *arena,
                     mari_error *error)
{
    mari_face_track track;
    float line_end;
    return mari_face_line_end(&line_end, options, error) &&
           mari_face_track_read(&track, arena, options->track, NULL, error) &&
           check_options(avatar, options, &track, arena, error);
}

static float last_key_time(const mari_curve *curve)
{
    return curve->key_count ? curve->times[curve->key_count - 1] : 0.0f;
}

static void warn_if_cut(const mari_take *take, const mari_face_track *track,
                        const mari_observer *observer)
{
    float end = last_key_time(&track->gaze), duration = mari_take_duration(take);
    for (int i = 0; i < track->expression_count; i++)
        end = mari_max(end, last_key_time(&track->weights[i]));
    if (end <= duration + 1.0f / take->frame_rate) return;
    mari_warn(observer,
              "the face track lasts %s s and is cut off, since the clip '%s' lasts %s s; use a "
              "longer clip",
              mari_number_fixed(end, 2).text, take->name, mari_number_fixed(duration, 2).text);
}

/* MARI_NONE for an expression that the avatar lacks, or that changes nothing. */
static int find_working(const mari_avatar *avatar, const char *name)
{
    int index = mari_avatar_find_expression(avatar, name);
    if (index == MARI_NONE) return MARI_NONE;
    const mari_expression *found = &avatar->expressions[index];
    return found->morph_bind_count + found->material_bind_count > 0 ? index : MARI_NONE;
}

static void add_expression(mari_take *take, const char *name, const mari_curve *curve,
                           const mari_observer *observer)
{
    int index = mari_avatar_find_expression(take->avatar, name);
    if (find_working(take->avatar, name) == MARI_NONE) {
        mari_warn(observer, "the avatar's expression \"%s\" is empty, so it changes nothing", name);
    }
    for (int frame = 0; frame < take->frame_count; frame++) {
        float weight, *sum = &mari_take_expressions(take, frame)[index];
        mari_curve_sample(&weight, curve, (float)frame / take->frame_rate);
        *sum = mari_clamp(*sum + weight, 0.0f, 1.0f);
    }
}

static void add_gaze(mari_take *take, const mari_curve *curve)
{
    for (int frame = 0; frame < take->frame_count; frame++) {
        float degrees[2];
        mari_curve_sample(degrees, curve, (float)frame / take->frame_rate);
        take->gaze[frame].yaw += degrees[0] * MARI_RADIANS_PER_DEGREE;
        take->gaze[frame].pitch += degrees[1] * MARI_RADIANS_PER_DEGREE;
    }
}

/* The lids are shut on frame `peak` exactly, so that no frame rate misses it. */
static void add_blink(mari_take *take, int expression, int peak)
{
    int intervals = take->frame_count - 1;
    int before = (int)(closing_seconds * take->frame_rate);
    int after = (int)((shut_seconds + opening_seconds) * take->frame_rate);
    for (int offset = -before; offset <= after; offset++) {
        float time = (float)offset / take->frame_rate;
        float shut = offset < 0
                         ? mari_smoothstep(-closing_seconds, 0.0f, time)
                         : mari_smoothstep(shut_seconds + opening_seconds, shut_seconds, time);
        int frame = peak + offset;
        if (take->loops) frame = mari_wrap_int(frame, intervals);
        if (frame < 0 || frame > intervals) continue;
        float *weight = &mari_take_expressions(take, frame)[expression];
        *weight = mari_max(*weight, shut);
        if (frame == 0 && take->loops) mari_take_expressions(take, intervals)[expression] = *weight;
    }
}

/* One blink at a random moment in each of equal slots: uneven, but never bunched. */
static void add_blinks(mari_take *take, const mari_face_options *options,
                       const mari_observer *observer)
{
    int lids[2] = {find_working(take->avatar, "blink"), MARI_NONE};
    if (lids[0] == MARI_NONE) {
        lids[0] = find_working(take->avatar, "blinkLeft");
        lids[1] = find_working(take->avatar, "blinkRight");
    }
    if (lids[0] == MARI_NONE && lids[1] == MARI_NONE) {
        mari_warn(observer, "the avatar has no blink expression, so it does not blink");
        return;
    }
    float duration = mari_take_duration(take);
    if (duration < least_blink_interval) return;
    if (take->loops && duration < 0.5f * options->blink_interval) {
        mari_warn(observer, "\"%s\" repeats every %s s, so the avatar blinks that often",
                  take->name, mari_number_fixed(duration, 1).text);
    }
    int count = mari_max_int((int)roundf(duration / options->blink_interval), 1);
    mari_random random = {(uint64_t)options->seed};
    for (int i = 0; i < count; i++) {
        float share = ((float)i + mari_random_between(&random, 0.15f, 0.75f)) / (float)count;
        int peak = (int)roundf(share * (float)(take->frame_count - 1));
        for (int k = 0; k < 2; k++) {
            if (lids[k] != MARI_NONE) add_blink(take, lids[k], peak);
        }
    }
}

/* Eases out the difference between the last frame and the first, and keeps the motion on top. */
static void close_loop(mari_take *take)
{
    int last = take->frame_count - 1;
    int length = mari_clamp_int((int)(seam_seconds * take->frame_rate), 1, last);
    const float *first = mari_take_expressions(take, 0), *end = mari_take_expressions(take, last);
    for (int frame = last - length + 1; frame <= last; frame++) {
        float share = mari_smoothstep((float)(last - length), (float)last, (float)frame);
        float *weights = mari_take_expressions(take, frame);
        for (int i = 0; i < take->avatar->expression_count; i++) {
            weights[i] = mari_clamp(weights[i] - end[i] * share + first[i] * share, 0.0f, 1.0f);
        }
        if (!take->gaze) continue;
        mari_gaze_angles *gaze = take->gaze;
        gaze[frame].yaw = gaze[frame].yaw - gaze[last].yaw * share + gaze[0].yaw * share;
        gaze[frame].pitch = gaze[frame].pitch - gaze[last].pitch * share + gaze[0].pitch * share;
    }
}

static void apply_gaze(mari_take *take, const mari_observer *observer)
{
    const mari_avatar *avatar = take->avatar;
    mari_gaze gaze = mari_gaze_bind(&avatar->gaze, avatar->skeleton, &avatar->humanoid,
                                    avatar->expressions, avatar->expression_count);
    bool has_eyes = gaze.eyes[0].joint != MARI_NONE || gaze.eyes[1].joint != MARI_NONE;
    if (gaze.desc.kind == MARI_GAZE_NONE || (gaze.desc.kind == MARI_GAZE_BONES && !has_eyes)) {
        mari_warn(observer, "the avatar's eyes cannot move, so the gaze is left out");
    }
    mari_gaze_apply(take->locals, take->expressions, &gaze, take->gaze, take->frame_count);
}

/* Each vowel's expression. One that the avatar lacks goes to "aa", so that the mouth still opens.
 */
static bool find_vowels(int *expressions, const mari_avatar *avatar, const mari_observer *observer)
{
    for (int vowel = 0; vowel < MARI_VOWEL_COUNT; vowel++) {
        int found = find_working(avatar, mari_vowel_names[vowel]);
        if (found == MARI_NONE && vowel == 0) {
            mari_warn(
                observer,
                "the speech does not move the mouth, because the avatar has no mouth shape \"aa\"");
            return false;
        }
        if (found == MARI_NONE)
            mari_warn(observer, "the avatar has no mouth shape \"%s\", so \"aa\" is used instead",
                      mari_vowel_names[vowel]);
        expressions[vowel] = found == MARI_NONE ? expressions[0] : found;
    }
    return true;
}

static bool add_speech(mari_take *take, const mari_face_options *options,
                       const mari_observer *observer, mari_arena *arena, mari_error *error)
{
    mari_sound sound;
    mari_curve lips;
    int expressions[MARI_VOWEL_COUNT];
    if (!find_vowels(expressions, take->avatar, observer)) return true;
    if (!read_line(&sound, options, arena, error) || !mari_lips_follow(&lips, arena, &sound, error))
        return false;
    float end = options->speech_start + (float)sound.count / sound.rate, widest = 0.0f;
    if (end > mari_take_duration(take) + 1.0f / take->frame_rate) {
        mari_warn(observer,
                  "the speech ends at %s s and is cut off, because the clip '%s' lasts %s s; use a "
                  "longer clip, or set the option 'repeat' to on",
                  mari_number_fixed(end, 2).text, take->name,
                  mari_number_fixed(mari_take_duration(take), 2).text);
    }
    for (int frame = 0; frame < take->frame_count; frame++) {
        float weights[MARI_VOWEL_COUNT], *sums = mari_take_expressions(take, frame);
        int shown = take->loops && frame == take->frame_count - 1 ? 0 : frame;
        mari_curve_sample(weights, &lips, (float)shown / take->frame_rate - options->speech_start);
        for (int vowel = 0; vowel < MARI_VOWEL_COUNT; vowel++) {
            sums[expressions[vowel]] = mari_min(sums[expressions[vowel]] + weights[vowel], 1.0f);
            widest = mari_max(widest, weights[vowel]);
        }
    }
    if (widest == 0.0f)
        mari_warn(observer, "the speech is silent throughout the clip '%s'", take->name);
    return true;
}

static bool apply_face(mari_take *take, const mari_face_options *options,
                       const mari_observer *observer, mari_arena *arena, mari_error *error)
{
    const mari_avatar *avatar = take->avatar;
    mari_face_track track;
    if (!mari_face_track_read(&track, arena, options->track, observer, error) ||
        !check_options(avatar, options, &track, arena, error)) {
        return false;
    }
    warn_if_cut(take, &track, observer);
    if (track.gaze.key_count > 0) {
        if (!take->gaze) take->gaze = MARI_NEW(&take->arena, mari_gaze_angles, take->frame_count);
        if (!take->gaze) return mari_arena_fail(&take->arena, error);
        add_gaze(take, &track.gaze);
    }
    for (int i = 0; i < options->expression_count; i++) {
        const mari_expression_weight *held = &options->expressions[i];
        float time = 0.0f;
        mari_curve constant = {.interpolation = MARI_INTERPOLATION_STEP,
                               .width = 1,
                               .key_count = 1,
                               .times = &time,
                               .values = &held->weight};
        add_expression(take, held->name, &constant, observer);
    }
    for (int i = 0; i < track.expression_count; i++) {
        add_expression(take, track.names[i], &track.weights[i], observer);
    }
    if (take->loops && take->frame_count > 1) close_loop(take);
    if (options->speech.size && !add_speech(take, options, observer, arena, error)) return false;
    if (options->blink) add_blinks(take, options, observer);
    if (take->gaze) apply_gaze(take, observer);
    mari_expressions_to_morphs(take->morphs, avatar->morph_count, avatar->expressions,
                               avatar->expression_count, take->expressions, take->frame_count);
    return true;
}

bool mari_take_apply_face(mari_take *take, const mari_face_options *options,
                          const mari_observer *observer, mari_error *error)
{
    mari_arena arena = mari_arena_begin(&take->arena.allocator, take->arena.budget);
    bool done = apply_face(take, options, observer, &arena, error);
    mari_arena_release(&arena);
    return done;
}
