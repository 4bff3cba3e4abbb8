#include "retarget/edit/tracks.h"

#include "base/sort.h"
#include "body/t_pose.h"
#include <string.h>

/* Seconds. Times are written in decimals, so one that is this near to a frame is on it. */
static const float time_slack = 5e-4f;

/* The hips sway with each step. Their heading is averaged over this many seconds each way, so that
 * a moved foot does not slide with them. */
static const float heading_seconds = 0.6f;

float mari_edit_weight(const mari_edit *edit, float time)
{
    if (!edit->timed) return 1.0f;
    float early = edit->start - time, late = time - edit->end;
    float away = mari_max(early, late), ease = early > late ? edit->ease_in : edit->ease_out;
    if (away <= time_slack) return 1.0f;
    return away >= ease - time_slack ? 0.0f : mari_smoothstep(ease, 0.0f, away);
}

int mari_edit_frame(const mari_performance *performance, float time)
{
    return (int)mari_clamp(roundf(time * performance->frame_rate), 0.0f,
                           (float)(performance->frame_count - 1));
}

/* ---- Building ---- */

typedef struct edit_key {
    mari_edit edit;
    int channel; /* the number of the first edit of the same thing */
    int order;
} edit_key;

static int compare_keys(const void *left, const void *right)
{
    const edit_key *a = left, *b = right;
    if (a->channel != b->channel) return a->channel - b->channel;
    if (a->edit.timed != b->edit.timed) return a->edit.timed - b->edit.timed;
    if (a->edit.start != b->edit.start) return a->edit.start < b->edit.start ? -1 : 1;
    return a->order - b->order;
}

static bool is_in_world(const mari_edit *edit)
{
    return mari_edit_has_anchor(edit) && edit->anchor == MARI_ANCHOR_WORLD;
}

static void carry(mari_vec3 *vector, mari_quat *turn, float unit, mari_transform by)
{
    by.translation = mari_vec3_scale(by.translation, 1.0f / unit);
    *vector = mari_transform_point(by, *vector);
    *turn = mari_quat_mul(by.rotation, *turn);
}

/* The key as it is one cycle later, or with `cycles` at -1, earlier. */
static edit_key in_other_cycle(edit_key key, const mari_performance *performance, int cycles)
{
    mari_edit *edit = &key.edit;
    float seconds =
        (float)(cycles * mari_performance_period(performance)) / performance->frame_rate;
    edit->start += seconds;
    edit->end += seconds;
    if (!is_in_world(edit)) return key;
    mari_quat turn = mari_quat_from_rotation_vector(edit->turn);
    carry(&edit->vector, &turn, mari_edit_unit(edit, &performance->figure),
          cycles > 0 ? performance->cycle : mari_transform_inverse(performance->cycle));
    edit->turn = mari_quat_to_rotation_vector(turn);
    return key;
}

static int list_keys(edit_key *keys, const mari_edit *edits, int edit_count,
                     const mari_performance *performance)
{
    float period = (float)mari_performance_period(performance) / performance->frame_rate;
    int count = 0;
    for (int i = 0; i < edit_count; i++) {
        if (edits[i].muted) continue;
        edit_key key = {edits[i], 0, i};
        while (key.channel < i && (edits[key.channel].muted ||
                                   !mari_edit_same_channel(&edits[key.channel], &edits[i])))
            key.channel++;
        if (performance->loops && key.edit.end - key.edit.start >= period - time_slack)
            key.edit.timed = false;
        keys[count++] = key;
        if (!performance->loops || !key.edit.timed) continue;
        keys[count++] = in_other_cycle(key, performance, -1);
        keys[count++] = in_other_cycle(key, performance, 1);
    }
    return count;
}

/* A key that starts while another holds is a layer of its own. */
static bool joins(const edit_key *before, const edit_key *after)
{
    const mari_edit *a = &before->edit, *b = &after->edit;
    float gap = b->start - a->end;
    return before->channel == after->channel && a->timed && gap >= -time_slack &&
           gap <= a->ease_out + b->ease_in + time_slack;
}

/* A spline comes to rest at its ends, where the eases are level, and wherever a key holds. */
static bool make_curves(mari_edit_track *track, const edit_key *keys, int key_count,
                        mari_arena *arena)
{
    size_t most = 2 * (size_t)key_count;
    float *times = MARI_NEW(arena, float, most), *vectors = MARI_NEW(arena, float, 3 * most),
          *turns = MARI_NEW(arena, float, 4 * most);
    mari_key_shape *shapes = MARI_NEW(arena, mari_key_shape, most);
    if (arena->failure) return false;
    size_t count = 0;
    for (int i = 0; i < key_count; i++) {
        const mari_edit *edit = &keys[i].edit;
        bool is_weight = edit->kind == MARI_EDIT_HAND || edit->kind == MARI_EDIT_EXPRESSION,
             holds = edit->end - edit->start > time_slack;
        mari_vec3 vector = is_weight ? (mari_vec3){edit->weight, 0.0f, 0.0f} : edit->vector;
        mari_quat turn = mari_quat_from_rotation_vector(edit->turn);
        for (int point = 0; point <= holds; point++) {
            float time = point ? edit->end : edit->start;
            if (count && time - times[count - 1] <= time_slack) count--; /* the later one wins */
            times[count] = time;
            memcpy(vectors + 3 * count, &vector, sizeof vector);
            memcpy(turns + 4 * count, &turn, sizeof turn);
            shapes[count++].tension = holds || is_weight ? 1.0f : 0.0f;
        }
    }
    shapes[0].tension = shapes[count - 1].tension = 1.0f;
    track->vectors = track->turns =
        (mari_curve){MARI_INTERPOLATION_SPLINE, 3, (int)count, times, vectors, .shapes = shapes};
    track->turns.width = 4;
    track->turns.values = turns;
    return true;
}

static bool make_track(mari_edit_track *track, const edit_key *keys, int key_count,
                       const mari_performance *performance, mari_arena *arena)
{
    mari_edit *span = &track->span;
    *span = keys[0].edit;
    span->end = keys[key_count - 1].edit.end;
    span->ease_out = keys[key_count - 1].edit.ease_out;
    track->end_frame = mari_performance_period(performance);
    if (span->timed) {
        track->first_frame = mari_edit_frame(performance, span->start - span->ease_in);
        track->end_frame = mari_min_int(
            mari_edit_frame(performance, span->end + span->ease_out) + 1, track->end_frame);
    }
    return make_curves(track, keys, key_count, arena);
}

bool mari_edit_tracks_build(mari_edit_tracks *tracks, const mari_edit *edits, int edit_count,
                            mari_arena *arena)
{
    edit_key *keys = MARI_NEW(arena, edit_key, 3 * (size_t)edit_count);
    if (!keys) return false;
    int count = list_keys(keys, edits, edit_count, tracks->performance);
    mari_sort(keys, (size_t)count, sizeof *keys, compare_keys);
    tracks->count = 0;
    tracks->of = MARI_NEW(arena, mari_edit_track, count);
    for (int first = 0, end; tracks->of && first < count; first = end) {
        end = first + 1;
        while (end < count && joins(&keys[end - 1], &keys[end])) end++;
        if (!make_track(&tracks->of[tracks->count++], keys + first, end - first,
                        tracks->performance, arena))
            return false;
    }
    return tracks->of != NULL;
}

/* ---- Sampling ---- */

/* For any frame: a loop goes on turning, and an open clip stays at its ends. */
static mari_quat heading_at(const mari_performance *performance, int frame)
{
    int period = mari_performance_period(performance);
    int inside =
        performance->loops ? mari_wrap_int(frame, period) : mari_clamp_int(frame, 0, period - 1);
    mari_quat heading =
        mari_quat_twist(performance->poses[inside].turn[MARI_BONE_HIPS], MARI_AXIS_Y);
    if (!performance->loops || inside == frame) return heading;
    int cycles = (frame - inside) / period;
    return mari_quat_mul(mari_quat_power(performance->cycle.rotation, (float)cycles), heading);
}

mari_quat mari_edit_axes(const mari_performance *performance, mari_bone bone, int frame)
{
    if (mari_limb_is_arm(mari_limb_of(bone))) return heading_at(performance, frame);
    int reach = (int)(heading_seconds * performance->frame_rate) + 1;
    mari_quat own = heading_at(performance, frame);
    float sum = 0.0f, total = 0.0f;
    for (int step = 1 - reach; step < reach; step++) {
        float weight = mari_smoothstep((float)reach, 0.0f, fabsf((float)step));
        mari_quat apart =
            mari_quat_mul(heading_at(performance, frame + step), mari_quat_inverse(own));
        sum += weight * mari_quat_twist_angle(apart, MARI_AXIS_Y);
        total += weight;
    }
    return mari_quat_mul(mari_quat_from_axis_angle(MARI_AXIS_Y, sum / total), own);
}

/* A hand's move turns with the body throughout. Any other eases along one line in the world. */
static int axes_frame(const mari_edit *span, const mari_performance *performance, int frame)
{
    if (!span->timed || mari_limb_is_arm(mari_limb_of(span->bone))) return frame;
    return mari_clamp_int(frame, (int)roundf(span->start * performance->frame_rate),
                          (int)roundf(span->end * performance->frame_rate));
}

mari_edit_value mari_edit_track_sample(const mari_edit_tracks *tracks, const mari_edit_track *track,
                                       int frame)
{
    const mari_performance *performance = tracks->performance;
    const mari_edit *span = &track->span;
    float time = (float)frame / performance->frame_rate,
          unit = mari_edit_unit(span, &performance->figure);
    mari_edit_value value = {span, mari_edit_weight(span, time),
                             mari_curve_sample_vec3(&track->vectors, time),
                             mari_curve_sample_rotation(&track->turns, time)};
    if (span->kind == MARI_EDIT_MOVE) {
        value.vector = mari_quat_rotate(
            mari_edit_axes(performance, span->bone, axes_frame(span, performance, frame)),
            value.vector);
    } else if (is_in_world(span) && !span->timed && performance->loops) {
        /* What holds throughout a loop must go along with it, to meet itself at the seam. */
        carry(&value.vector, &value.turn, unit,
              mari_transform_lerp(mari_transform_identity(), performance->cycle,
                                  (float)frame / (float)mari_performance_period(performance)));
    } else if (is_in_world(span) && span->kind == MARI_EDIT_PIN) {
        float since = span->timed ? time - span->start : time;
        value.vector = mari_vec3_add_scaled(value.vector, tracks->floor_velocity, since / unit);
    }
    return value;
}

bool mari_performance_from_take(mari_performance *performance, const mari_take *take,
                                mari_arena *arena)
{
    const mari_skeleton *skeleton = take->avatar->skeleton;
    *performance = (mari_performance){.figure = mari_avatar_figure(take->avatar),
                                      .frame_count = take->frame_count,
                                      .frame_rate = take->frame_rate,
                                      .poses = MARI_NEW(arena, mari_figure_pose, take->frame_count),
                                      .loops = take->loops,
                                      .cycle = take->cycle};
    mari_mat34 *model = MARI_NEW(arena, mari_mat34, skeleton->joint_count);
    for (int frame = 0; !arena->failure && frame < take->frame_count; frame++) {
        mari_figure_from_local(&performance->poses[frame], model, &performance->figure, skeleton,
                               mari_take_locals(take, frame));
    }
    return !arena->failure;
}
