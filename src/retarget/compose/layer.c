/* Layering part of one reel's body over another's. */
#include "retarget/compose/reel.h"

/* Seconds each way over which the hips' turn is averaged, to leave out the sway of the steps. */
static const float sway_seconds = 0.5f;

static bool covers(mari_layer_body body, mari_bone bone)
{
    mari_bone_region region = mari_bone_region_of(bone);
    bool is_finger = region == MARI_REGION_FINGERS, is_left = mari_bone_side(bone) == MARI_LEFT;
    bool is_arm = is_finger || region == MARI_REGION_ARM || region == MARI_REGION_SHOULDER;
    switch (body) {
    case MARI_LAYER_UPPER_BODY: return region != MARI_REGION_LEG && bone != MARI_BONE_HIPS;
    case MARI_LAYER_HEAD:
        return region == MARI_REGION_FACE || bone == MARI_BONE_NECK || bone == MARI_BONE_HEAD;
    case MARI_LAYER_ARMS: return is_arm;
    case MARI_LAYER_LEFT_ARM: return is_arm && is_left;
    case MARI_LAYER_RIGHT_ARM: return is_arm && !is_left;
    case MARI_LAYER_HANDS: return is_finger;
    case MARI_LAYER_LEFT_HAND: return is_finger && is_left;
    default: return is_finger && !is_left;
    }
}

/* ---- Time ---- */

/* Whether it has no end of its own. */
static bool goes_on(const mari_reel *over)
{
    return over->repeats || mari_reel_last(over) == 0;
}

static float end_of(const mari_reel *over, const mari_clip_layer *layer)
{
    float start = layer->timed ? layer->start : 0.0f;
    if (layer->timed && layer->end > 0.0f) return layer->end;
    return mari_reel_last(over) ? start + mari_reel_seconds(over) : INFINITY;
}

int mari_layer_cycles(const mari_reel *base, const mari_reel *over, const mari_clip_layer *layer)
{
    static const float most_cycles = 1e6f, rounding = 1e-3f;
    float end = end_of(over, layer);
    if (!isfinite(end)) end = layer->timed ? layer->start + layer->ease : 0.0f;
    float cycles = mari_min(end / mari_reel_seconds(base), most_cycles);
    bool is_stretched = !layer->timed && over->repeats;
    return mari_max_int((int)(is_stretched ? cycles + 0.5f : ceilf(cycles - rounding)), 1);
}

/* How a layer lies on the clip under it. */
typedef struct timing {
    float start, end, ease_in, ease_out; /* seconds */
    float pace;                          /* of the layer's own time */
} timing;

/* A loop over the whole of a loop is retimed to a whole number of cycles. Nothing eases at the ends
 * of a clip that does not loop, since there is nothing there to come from. */
static timing timing_of(const mari_reel *base, const mari_reel *over, const mari_clip_layer *layer)
{
    float seconds = mari_reel_seconds(base), own = mari_reel_seconds(over);
    bool loops = base->performance.loops;
    if (!layer->timed && goes_on(over)) {
        float pace = 1.0f;
        if (loops && own > 0.0f)
            pace = mari_max(floorf(seconds / own + 0.5f), 1.0f) * own / seconds;
        return (timing){.end = seconds, .pace = pace};
    }
    timing t = {layer->timed ? layer->start : 0.0f, mari_min(end_of(over, layer), seconds),
                .pace = 1.0f};
    float ease = mari_min(layer->ease, 0.5f * (t.end - t.start));
    t.ease_in = loops || t.start > 0.0f ? ease : 0.0f;
    t.ease_out = loops || t.end < seconds ? ease : 0.0f;
    return t;
}

static float weight_at(timing t, float time)
{
    if (time < t.start || time > t.end) return 0.0f;
    return (t.ease_in > 0.0f ? mari_smoothstep(t.start, t.start + t.ease_in, time) : 1.0f) *
           (t.ease_out > 0.0f ? mari_smoothstep(t.end, t.end - t.ease_out, time) : 1.0f);
}

static bool concerns(mari_layer_body body, const mari_mark *mark)
{
    if (mark->event) return true;
    if (mark->hold) return covers(body, mark->hold->hand);
    mari_edit edit = mark->mirrored ? mari_edit_mirror(*mark->edit) : *mark->edit;
    if (edit.kind == MARI_EDIT_EXPRESSION || edit.kind == MARI_EDIT_GAZE)
        return covers(body, MARI_BONE_HEAD);
    return covers(body, edit.kind == MARI_EDIT_HAND
                            ? mari_finger_bone(mari_bone_side(edit.bone), MARI_THUMB, 0)
                            : edit.bone);
}

static bool carry_marks(mari_reel *base, const mari_reel *over, mari_layer_body body, timing t,
                        mari_arena *arena)
{
    float own = mari_reel_seconds(over) / t.pace;
    int cycles = over->repeats ? (int)ceilf((t.end - t.start) / own - 1e-3f) : 1;
    for (int number = 0; number < over->mark_count; number++) {
        const mari_mark *from = &over->marks[number];
        for (int cycle = 0; concerns(body, from) && cycle < (from->whole ? 1 : cycles); cycle++) {
            mari_mark mark = *from;
            float begins = t.start + (float)cycle * own;
            mark.start = from->whole ? t.start + t.ease_in : begins + from->start / t.pace;
            mark.end = from->whole ? t.end - t.ease_out : begins + from->end / t.pace;
            mark.end = mari_max(mari_min(mark.end, t.end), mark.start);
            mark.whole = from->whole && mark.start == 0.0f && mark.end == mari_reel_seconds(base);
            if (mark.start <= t.end && !mari_reel_add_mark(base, mark, arena)) return false;
        }
    }
    return true;
}

/* ---- Poses ---- */

static mari_quat hips_at(const mari_performance *performance, int frame)
{
    int last = performance->frame_count - 1, cycles = 0;
    if (!performance->loops)
        return performance->poses[mari_clamp_int(frame, 0, last)].turn[MARI_BONE_HIPS];
    for (; frame < 0; frame += last) cycles--;
    for (; frame > last; frame -= last) cycles++;
    return mari_quat_mul(mari_quat_power(performance->cycle.rotation, (float)cycles),
                         performance->poses[frame].turn[MARI_BONE_HIPS]);
}

/* The turn of the hips in each frame, as they would be without their sway. */
static mari_quat *steady_hips(const mari_performance *performance, mari_arena *arena)
{
    int reach = (int)(sway_seconds * performance->frame_rate);
    mari_quat *steady = MARI_NEW(arena, mari_quat, performance->frame_count);
    for (int frame = 0; steady && frame < performance->frame_count; frame++) {
        mari_quat own = hips_at(performance, frame);
        mari_vec3 sum = MARI_VEC3_ZERO;
        for (int k = -reach; k <= reach; k++) {
            sum = mari_vec3_add(sum, mari_quat_to_rotation_vector(mari_quat_mul(
                                         hips_at(performance, frame + k), mari_quat_inverse(own))));
        }
        steady[frame] = mari_quat_mul(
            mari_quat_from_rotation_vector(mari_vec3_scale(sum, 1.0f / (float)(2 * reach + 1))),
            own);
    }
    return steady;
}

/* The layer at one moment, between two of its frames. */
typedef struct moment {
    const mari_reel *reel;
    int before, after;
    float share;
} moment;

static moment moment_at(const mari_reel *over, float frames)
{
    int last = mari_reel_last(over);
    frames = over->repeats ? fmodf(frames, (float)last) : mari_min(frames, (float)last);
    int before = (int)frames;
    return (moment){over, before, mari_min_int(before + 1, last), frames - (float)before};
}

static mari_quat relative_at(moment m, mari_bone carrier, mari_bone bone)
{
    const mari_figure_pose *poses = m.reel->performance.poses;
    return mari_quat_slerp(mari_pose_relative(&poses[m.before], carrier, bone),
                           mari_pose_relative(&poses[m.after], carrier, bone), m.share);
}

/* `counter` is the turn, as the hips see it, that the spine adds to keep a layered chest steady. */
static void layer_pose(mari_figure_pose *pose, const mari_figure *figure, moment m,
                       mari_layer_body body, mari_quat counter, float weight)
{
    const mari_figure_pose under = *pose;
    int spine_count = 0, spines_done = 0;
    for (int i = 0; i < figure->bone_count; i++)
        spine_count += mari_bone_is_spine(figure->bones[i]);
    mari_quat carrier = mari_quat_identity(); /* the layered spine so far, as the hips see it */
    for (int i = 1; i < figure->bone_count; i++) {
        mari_bone bone = figure->bones[i], parent = (mari_bone)figure->parents[bone];
        mari_quat relative = mari_pose_relative(&under, parent, bone);
        if (covers(body, bone)) {
            mari_quat goal = relative_at(m, parent, bone);
            if (mari_bone_is_spine(bone)) {
                mari_quat from_hips = mari_quat_mul(
                    mari_quat_power(counter, (float)++spines_done / (float)spine_count),
                    relative_at(m, MARI_BONE_HIPS, bone));
                goal = mari_quat_mul(mari_quat_inverse(carrier), from_hips);
                carrier = from_hips;
            }
            relative = mari_quat_slerp(relative, goal, weight);
        }
        if (mari_bone_region_of(bone) != MARI_REGION_LEG)
            pose->turn[bone] = mari_quat_normalize(mari_quat_mul(pose->turn[parent], relative));
    }
    mari_figure_place(pose, figure);
}

static mari_quat sway_of(const mari_reel *reel, const mari_quat *steady, int frame)
{
    return mari_quat_mul(mari_quat_inverse(steady[frame]),
                         reel->performance.poses[frame].turn[MARI_BONE_HIPS]);
}

static void layer_face(mari_reel *base, int frame, moment m, float weight)
{
    float *face = mari_reel_face(base, frame);
    for (int i = 0; i < base->face_width; i++) {
        float own = mari_lerp(mari_reel_face(m.reel, m.before)[i],
                              mari_reel_face(m.reel, m.after)[i], m.share);
        face[i] = mari_lerp(face[i], own, weight);
    }
}

/* What the layer has no key for keeps the keys of the clip under it. */
static void layer_keys(mari_reel *base, int frame, moment m, const bool *covered, float weight)
{
    const mari_key_table *over = &m.reel->keys;
    mari_own_key *keys = mari_keys_at(&base->keys, frame);
    for (int i = 0; i < over->width; i++) {
        if (!covered[i]) continue;
        mari_own_key own = mari_keys_blend(over->list, i, mari_keys_at(over, m.before)[i],
                                           mari_keys_at(over, m.after)[i], m.share);
        keys[i] = mari_keys_blend(over->list, i, keys[i], (mari_own_key){own.value, 1.0f},
                                  weight * own.weight);
    }
}

/* A hand or an elbow that the layer moves no longer rests on the floor. */
static void release_arms(mari_reel *base, int frame, mari_layer_body body, float weight)
{
    for (mari_support support = MARI_SUPPORT_HAND; support < MARI_SUPPORT_SEAT; support++) {
        if (!covers(body, mari_support_bone(support))) continue;
        mari_contact *contact = &base->contacts.of[support][frame];
        contact->height_weight *= 1.0f - weight;
        contact->flat_weight *= 1.0f - weight;
        contact->pin_weight *= 1.0f - weight;
        contact->planted &= weight < 0.5f;
    }
}

bool mari_reel_layer(mari_reel *base, mari_reel *over, const mari_clip_layer *layer,
                     mari_arena *arena)
{
    mari_performance *performance = &base->performance;
    mari_reel_add_fingers(base, over);
    if (!mari_reel_recast(over, base, arena) ||
        (base->keys.width < over->keys.width && !mari_keys_renew(&base->keys, arena)))
        return false;
    const mari_quat *steady = steady_hips(performance, arena),
                    *over_steady = steady_hips(&over->performance, arena);
    bool *covered = MARI_NEW(arena, bool, over->keys.width);
    if (!steady || !over_steady || !covered) return false;
    for (int i = 0; i < over->keys.width; i++)
        covered[i] = covers(layer->body, mari_keys_bone(over->keys.list, i));
    timing t = timing_of(base, over, layer);
    bool has_face = covers(layer->body, MARI_BONE_HEAD);
    base->has_gaze |= has_face && over->has_gaze;
    for (int frame = 0; frame < performance->frame_count; frame++) {
        float time = (float)frame / performance->frame_rate;
        float weight = layer->weight * weight_at(t, time);
        if (weight == 0.0f) continue;
        moment m = moment_at(over, (time - t.start) * t.pace * performance->frame_rate);
        mari_quat over_sway = mari_quat_slerp(sway_of(over, over_steady, m.before),
                                              sway_of(over, over_steady, m.after), m.share);
        layer_pose(&performance->poses[frame], &performance->figure, m, layer->body,
                   mari_quat_mul(mari_quat_inverse(sway_of(base, steady, frame)), over_sway),
                   weight);
        if (has_face) layer_face(base, frame, m, weight);
        layer_keys(base, frame, m, covered, weight);
        release_arms(base, frame, layer->body, weight);
    }
    return carry_marks(base, over, layer->body, t, arena);
}
