/* From a tree of parts and layers to one reel. */
#include "retarget/compose/passes.h"

#include "asset/edit.h"
#include "base/text.h"
#include "body/t_pose.h"
#include "retarget/choices.h"
#include "retarget/passes/carry_over.h"
#include "retarget/passes/repeat.h"
#include "retarget/source/floor.h"
#include "retarget/source/rest_model.h"
#include <string.h>

/* Deeper than any move set, so a clip that contains itself is refused. */
enum { most_depth = 16 };

/* Seconds. */
static const float longest_blend = 10.0f;

typedef struct composer {
    const mari_avatar *avatar;
    const mari_retarget_options *whole;
    float leg_length;
    mari_source *first_read; /* NULL once it is filled */
    mari_key_list *key_list;
    mari_arena *arena;
    mari_error *error;
} composer;

/* What the sequences that contain a clip do to it. */
typedef struct nesting {
    int depth;
    float pace;
    bool mirrored;
} nesting;

static bool make_reel(mari_reel *reel, composer *c, mari_source_clip clip,
                      const mari_retarget_options *given, nesting within);

static const char *name_of(mari_source_clip clip)
{
    return clip.motion->clips[clip.clip].name;
}

static bool out_of_room(const composer *c)
{
    return mari_arena_fail(c->arena, c->error);
}

/* ---- One motion ---- */

/* A take that tells only how fast each bone turns, and has room for the face and own keys. */
static mari_take *sketch(const mari_reel *reel, const composer *c, const char *name)
{
    const mari_performance *performance = &reel->performance;
    mari_take *take = mari_take_create(c->avatar, name, performance->frame_count,
                                       performance->frame_rate, c->error);
    for (int frame = 0; take && frame < take->frame_count; frame++) {
        const mari_figure_pose *pose = &performance->poses[frame];
        for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
            if (!mari_bone_is_required(bone)) continue;
            int parent = performance->figure.parents[bone];
            mari_take_locals(take, frame)[c->avatar->humanoid.joints[bone]].rotation =
                parent == MARI_NONE ? pose->turn[bone]
                                    : mari_pose_relative(pose, (mari_bone)parent, bone);
        }
    }
    if (take) take->loops = performance->loops;
    return take;
}

static bool keep_face(mari_reel *reel, const mari_take *take, const composer *c)
{
    int count = c->avatar->expression_count;
    reel->face_width = count + 2;
    reel->face = mari_arena_alloc(c->arena, (size_t)take->frame_count,
                                  (size_t)reel->face_width * sizeof(float));
    if (!reel->face) return out_of_room(c);
    reel->has_gaze = take->gaze != NULL;
    for (int frame = 0; frame < take->frame_count; frame++) {
        float *face = mari_reel_face(reel, frame);
        memcpy(face, mari_take_expressions(take, frame), (size_t)count * sizeof(float));
        if (!take->gaze) continue;
        face[count] = take->gaze[frame].yaw;
        face[count + 1] = take->gaze[frame].pitch;
    }
    return true;
}

static bool keep_own_keys(mari_reel *reel, mari_take *take, const composer *c,
                          mari_source_clip clip, const mari_source *source,
                          mari_retarget_options options)
{
    bool *keyed = MARI_NEW(&take->arena, bool, mari_channel_count(c->avatar));
    options.hair = c->whole->hair;
    if (keyed)
        mari_carry_own_keys(take, keyed, clip.motion, &clip.motion->clips[clip.clip], source,
                            &options);
    return mari_arena_check(&take->arena, c->error) &&
           (mari_keys_read(&reel->keys, c->key_list, take, keyed, c->arena) || out_of_room(c));
}

static bool read_reel(mari_reel *reel, composer *c, mari_source_clip clip,
                      const mari_retarget_options *options)
{
    mari_source source;
    mari_performance *performance = &source.performance;
    if (!mari_source_read(&source, clip.motion, clip.clip, options, c->arena, c->error))
        return false;
    if (performance->frame_count == 2) performance->frame_count = 1; /* as Mixamo stores a pose */
    if ((options->source.level_floor || (!c->whole->raw && c->whole->fit.ground)) &&
        !mari_floor_mend(&source, options->source.level_floor, name_of(clip), &options->observer,
                         c->arena))
        return out_of_room(c);
    mari_performance_scale(performance, c->leg_length / performance->figure.leg_length);
    bool is_cycle = options->loop != MARI_LOOP_OFF && mari_performance_is_cycle(performance);
    if (is_cycle || options->loop == MARI_LOOP_ON)
        mari_performance_close_loop(performance, is_cycle);
    *reel = (mari_reel){0};
    if (!mari_contacts_find(&reel->contacts, performance, source.rest_stands, c->arena))
        return out_of_room(c);
    reel->performance = *performance;
    if (c->first_read) *c->first_read = source;
    c->first_read = NULL;

    mari_take *take = sketch(reel, c, name_of(clip));
    if (!take) return false;
    mari_take_mark_repeat(take, options);
    reel->repeats = take->loops && performance->loops;
    bool done = mari_carry_face(take, &clip.motion->clips[clip.clip], &source, options, c->error) &&
                keep_face(reel, take, c) && keep_own_keys(reel, take, c, clip, &source, *options);
    mari_take_destroy(take);
    return done;
}

/* The outermost clip's motion comes solved on its rest model; that of a part or a layer does not.
 */
static bool read_inner_reel(mari_reel *reel, composer *c, mari_source_clip clip,
                            mari_retarget_options options)
{
    mari_motion *solved = NULL;
    mari_humanoid map;
    if (mari_has_rest_model(clip.motion, &options)) {
        clip.motion = solved = mari_solve_on_rest_model(clip.motion, &options, &map, c->error);
        if (!solved) return false;
    }
    mari_warn_of_stray_keys(clip.motion, clip.clip, solved != NULL, &options.observer);
    bool done = read_reel(reel, c, clip, &options);
    mari_motion_destroy(solved);
    return done;
}

/* ---- Parts and layers ---- */

static mari_retarget_options options_of(const composer *c, mari_source_clip clip, nesting within)
{
    mari_retarget_options options = clip.options ? *clip.options : mari_retarget_defaults();
    options.frame_rate = c->whole->frame_rate;
    options.observer = c->whole->observer;
    options.speed *= within.pace;
    options.mirror = options.mirror != within.mirrored;
    return options;
}

static bool check_frames(const composer *c, const mari_reel *reel, int cycles)
{
    int frames;
    return mari_take_count_frames(&frames, mari_max(mari_reel_seconds(reel), 1.0f) * (float)cycles,
                                  reel->performance.frame_rate, c->error);
}

/* `cycles` receives how often the reel is to be played. */
static bool make_part(mari_reel *reel, int *cycles, composer *c, const mari_clip_part *part,
                      nesting within)
{
    mari_retarget_options options = options_of(c, part->source, within);
    if (part->cycles < 0 || !(part->blend <= longest_blend) || !isfinite(part->turn)) {
        return mari_fail(
            c->error, MARI_ERROR_INVALID,
            "its cycles must not be negative, and its blend must not be longer than 10 s");
    }
    if (part->cycles && !options.layer_count) options.cycles = part->cycles;
    *cycles = mari_max_int(options.layer_count ? part->cycles : options.cycles, 1);
    if (*cycles > 1) options.repeat = MARI_LOOP_ON;
    if (!make_reel(reel, c, part->source, &options, within)) return false;
    if (*cycles > 1 && !reel->repeats && mari_reel_last(reel)) {
        return mari_fail(c->error, MARI_ERROR_INVALID,
                         "it is not a loop, so it cannot have several cycles; leave the option "
                         "'loop' at auto for that clip");
    }
    return check_frames(c, reel, *cycles);
}

static bool crop(mari_reel *reel, const composer *c, const mari_retarget_options *options)
{
    if (!(options->start > 0.0f) && !(options->end > 0.0f)) return true;
    float frames_a_second = options->frame_rate / options->speed,
          whole = (float)mari_reel_last(reel);
    float first = options->start * frames_a_second,
          last = options->end > 0.0f ? mari_min(options->end * frames_a_second, whole) : whole;
    if (!(first < last)) return mari_refuse_start(options, last / frames_a_second, c->error);
    return mari_reel_crop(reel, (int)(first + 0.5f), (int)(last + 0.5f), c->arena) ||
           out_of_room(c);
}

static void close_sequence(mari_reel *reel, const mari_retarget_options *options)
{
    mari_performance *performance = &reel->performance;
    reel->repeats |= performance->loops && options->loop == MARI_LOOP_ON;
    if (options->loop != MARI_LOOP_ON || performance->loops || performance->frame_count < 2) return;
    mari_performance_close_loop(performance, false);
    reel->repeats = true;
    for (int support = 0; support < MARI_SUPPORT_COUNT; support++) {
        mari_contact *contacts = reel->contacts.of[support];
        contacts[mari_reel_last(reel)] = contacts[0];
    }
}

static bool play_alone(mari_reel *reel, const mari_reel *part, int cycles, mari_arena *arena)
{
    *reel = *part;
    return cycles == 1 || mari_reel_unroll(reel, cycles * mari_reel_last(part) + 1, arena);
}

/* The parts are copied onto the figure that has the most bones. */
static bool play_in_turn(mari_reel *reel, mari_reel *reels, const mari_clip_part *parts,
                         const int *cycles, int count, mari_arena *arena)
{
    const mari_reel *richest = reels;
    for (int i = 0; i < count; i++) {
        mari_reel_set_walking(&reels[i]);
        if (reels[i].performance.figure.bone_count > richest->performance.figure.bone_count)
            richest = &reels[i];
    }
    for (int i = 0; i < count; i++) {
        if (&reels[i] != richest && !mari_reel_recast(&reels[i], richest, arena)) return false;
    }
    return mari_reels_join(reel, reels, parts, cycles, count, arena);
}

static bool join_parts(mari_reel *reel, composer *c, const mari_retarget_options *options,
                       int depth)
{
    nesting within = {depth + 1, options->speed, options->mirror};
    int count = options->part_count;
    mari_reel *reels = MARI_NEW(c->arena, mari_reel, count);
    mari_clip_part *parts = MARI_COPY(c->arena, mari_clip_part, options->parts, count);
    int *cycles = MARI_NEW(c->arena, int, count);
    if (!reels || !parts || !cycles) return out_of_room(c);
    for (int i = 0; i < count; i++) {
        if (!make_part(&reels[i], &cycles[i], c, &parts[i], within)) {
            mari_error_prefix(c->error, "part %d ('%s')", i + 1, name_of(parts[i].source));
            return false;
        }
        if (options->mirror) parts[i].turn = -parts[i].turn;
    }
    if (!(count == 1 ? play_alone(reel, reels, cycles[0], c->arena)
                     : play_in_turn(reel, reels, parts, cycles, count, c->arena)))
        return out_of_room(c);
    if (!crop(reel, c, options)) return false;
    close_sequence(reel, options);
    return true;
}

/* Also brings the layer's times and side to those of the sequence around it. */
static bool make_layer(mari_reel *over, mari_clip_layer *layer, composer *c, nesting within)
{
    static const mari_layer_body mirrors[] = {
        MARI_LAYER_UPPER_BODY, MARI_LAYER_HEAD,  MARI_LAYER_ARMS,       MARI_LAYER_RIGHT_ARM,
        MARI_LAYER_LEFT_ARM,   MARI_LAYER_HANDS, MARI_LAYER_RIGHT_HAND, MARI_LAYER_LEFT_HAND};
    bool is_ordered = layer->start >= 0.0f && (layer->end == 0.0f || layer->end > layer->start) &&
                      isfinite(layer->start + layer->end);
    if ((unsigned)layer->body > MARI_LAYER_RIGHT_HAND || (layer->timed && !is_ordered) ||
        !(layer->weight >= 0.0f && layer->weight <= 1.0f && layer->ease >= 0.0f)) {
        return mari_fail(c->error, MARI_ERROR_INVALID,
                         "it must end after it starts, with a weight from 0 to 1 and an ease that "
                         "is not negative");
    }
    if (within.mirrored) layer->body = mirrors[layer->body];
    layer->start /= within.pace;
    layer->end /= within.pace;
    layer->ease /= within.pace;
    within.depth++;
    mari_retarget_options options = options_of(c, layer->source, within);
    return make_reel(over, c, layer->source, &options, within);
}

static bool name_layer(const composer *c, const mari_retarget_options *options, int index)
{
    mari_error_prefix(c->error, "layer %d ('%s')", index + 1,
                      name_of(options->layers[index].source));
    return false;
}

/* A loop plays its `cycles`, or as often as its layers need. A single pose is held for as long. */
static bool make_room(mari_reel *reel, const mari_reel *overs, const composer *c,
                      const mari_retarget_options *options)
{
    if (!mari_reel_last(reel) && !mari_reel_unroll(reel, 2, c->arena)) return out_of_room(c);
    bool is_pose = mari_reel_last(reel) == 1;
    if (!is_pose && !reel->repeats) return true;
    int cycles = mari_max_int(options->cycles, 1);
    for (int i = 0; (is_pose || !options->cycles) && i < options->layer_count; i++)
        cycles = mari_max_int(cycles, mari_layer_cycles(reel, &overs[i], &options->layers[i]));
    return check_frames(c, reel, cycles) &&
           (mari_reel_unroll(reel, cycles * mari_reel_last(reel) + 1, c->arena) || out_of_room(c));
}

static bool add_layers(mari_reel *reel, composer *c, mari_retarget_options *options, nesting within)
{
    mari_reel *overs = MARI_NEW(c->arena, mari_reel, options->layer_count);
    mari_clip_layer *layers =
        MARI_COPY(c->arena, mari_clip_layer, options->layers, options->layer_count);
    if (!overs || !layers) return out_of_room(c);
    options->layers = layers;
    for (int i = 0; i < options->layer_count; i++) {
        if (!make_layer(&overs[i], &layers[i], c, within)) return name_layer(c, options, i);
    }
    if (!make_room(reel, overs, c, options)) return false;
    for (int i = 0; i < options->layer_count; i++) {
        const mari_clip_layer *layer = &options->layers[i];
        if (layer->timed &&
            !mari_time_check(mari_max(layer->start, layer->end), mari_reel_seconds(reel),
                             options->frame_rate, c->error))
            return name_layer(c, options, i);
        if (!mari_reel_layer(reel, &overs[i], layer, c->arena)) return out_of_room(c);
    }
    return true;
}

/* A place in the world is no longer where it was once the clip has been moved. */
static bool can_move(const mari_edit *edit)
{
    return !mari_edit_has_anchor(edit) || edit->anchor != MARI_ANCHOR_WORLD ||
           (edit->kind == MARI_EDIT_PIN && !edit->has_position);
}

static bool add_marks(mari_reel *reel, const composer *c, const char *name,
                      const mari_retarget_options *options, nesting within)
{
    float pace = within.pace;
    if (!mari_marks_check(c->avatar, options, mari_reel_seconds(reel) * pace, c->error))
        return false;
    for (int i = 0; i < options->event_count; i++) {
        float time = options->events[i].time / pace;
        mari_mark mark = {.event = options->events[i].name, .start = time, .end = time};
        mari_reel_add_mark(reel, mark, c->arena);
    }
    for (int i = 0; i < options->hold_count; i++) {
        const mari_hold *hold = &options->holds[i];
        mari_mark mark = {.hold = hold, hold->start / pace, hold->end / pace, pace, !hold->timed};
        mari_reel_add_mark(reel, mark, c->arena);
    }
    for (int i = 0; i < options->edit_count; i++) {
        const mari_edit *edit = &options->edits[i];
        mari_mark mark = {.edit = edit,
                          .start = edit->start / pace,
                          edit->end / pace,
                          pace,
                          !edit->timed,
                          within.mirrored};
        if (edit->muted) continue;
        if (can_move(edit)) {
            mari_reel_add_mark(reel, mark, c->arena);
        } else {
            mari_warn(&options->observer,
                      "%s: edit %d uses a position in the world, so it is left out of clips that "
                      "are made from this one",
                      name, i + 1);
        }
    }
    return mari_arena_check(c->arena, c->error);
}

/* Speech and a face track are played on the finished take, so only the outermost clip's count. */
static void warn_of_lost_face(const composer *c, const char *name, const mari_face_options *face)
{
    const mari_face_options *whole = &c->whole->face;
    bool speaks = face->speech.size && !mari_bytes_same(face->speech, whole->speech);
    bool has_track = face->track.size && !mari_bytes_same(face->track, whole->track);
    if (!speaks && !has_track) return;
    mari_warn(&c->whole->observer,
              "%s: its %s left out of clips that are made from it; set %s on those clips", name,
              !has_track ? "speech is"
              : speaks   ? "speech and face track are"
                         : "face track is",
              !has_track ? "the option 'speech'"
              : speaks   ? "the option 'speech' and the option 'face-track'"
                         : "the option 'face-track'");
}

static bool make_reel(mari_reel *reel, composer *c, mari_source_clip clip,
                      const mari_retarget_options *given, nesting within)
{
    mari_retarget_options options = *given;
    options.loop = mari_chosen_loop(&options);
    if (within.depth > most_depth || !(options.speed > 0.0f && isfinite(options.speed))) {
        return mari_fail(c->error, MARI_ERROR_INVALID,
                         "it contains itself, or its speed is not above 0");
    }
    warn_of_lost_face(c, name_of(clip), &options.face);
    return (options.part_count ? join_parts(reel, c, &options, within.depth)
            : within.depth     ? read_inner_reel(reel, c, clip, options)
                               : read_reel(reel, c, clip, &options)) &&
           (!options.layer_count || add_layers(reel, c, &options, within)) &&
           (!within.depth || add_marks(reel, c, name_of(clip), &options, within));
}

bool mari_compose(mari_reel *reel, mari_source *read, const mari_avatar *avatar,
                  mari_source_clip clip, mari_arena *arena, mari_error *error)
{
    composer c = {avatar,
                  clip.options,
                  mari_avatar_figure(avatar).leg_length,
                  read,
                  MARI_NEW(arena, mari_key_list, 1),
                  arena,
                  error};
    if (!c.key_list || !mari_key_list_begin(c.key_list, avatar, arena)) return out_of_room(&c);
    if (!(c.leg_length > 0.0f && isfinite(c.leg_length))) c.leg_length = 1.0f; /* refused later */
    if (!make_reel(reel, &c, clip, clip.options, (nesting){.pace = 1.0f})) return false;
    read->performance = reel->performance;
    return true;
}
