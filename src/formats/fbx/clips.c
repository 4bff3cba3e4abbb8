/* From animation stacks to clips. */
#include "asset/shape_names.h"
#include "asset/track_bridge.h"
#include "base/number.h"
#include "formats/fbx/fit.h"
#include "math/geometry.h"
#include <limits.h>

/* How far one track may move any joint from where the file puts it. A chain adds up a dozen. */
static const float tolerance_metres = 5e-6f;

/* Even the last joint of a chain turns something: this much is assumed to lie beyond it. */
static const float least_reach_metres = 0.1f;

/* A wait this long before the first key is a time code, not part of the motion. */
static const double longest_lead_in_seconds = 60.0;

/* Animators push a blend shape past 1, but not this far. */
static const float most_weight = 10.0f;

/* Curve evaluations allowed for each key or object in the file, and on top for the whole of it.
 * Captured motion needs about 5 a key, and a wide swing between sparse keys a few hundred. */
enum { work_per_item = 2000, least_work = 10000000 };

typedef struct key_range {
    double first, last;
    double first_span; /* the first key of a curve that has several; one key marks no start */
    bool moves;
} key_range;

/* The weight of a blend shape, in per cent. */
typedef struct shape_curve {
    const fbx_object *channel;
    fbx_curve *curve;
} shape_curve;

typedef struct clip_reader {
    mari_motion *motion;
    const fbx_scene *scene;
    fbx_document *document;
    fbx_pose pose;
    fbx_fitter fitter;
    float *reach;        /* from each joint to the farthest one below it, in metres */
    mari_track *tracks;  /* room for those of one clip */
    shape_curve *shapes; /* room for one an object */
    int shape_count;
    key_range bone_keys, other_keys;
    bool skipped_pivots;
} clip_reader;

static fbx_curve *decode(clip_reader *reader, fbx_object *object, const fbx_object *target)
{
    if (object->curve) return object->curve;
    fbx_document *document = reader->document;
    fbx_curve *curve = MARI_NEW(document->arena, fbx_curve, 1);
    if (!curve) mari_arena_explain(document->arena, document->error);
    if (!curve || !mari_fbx_read_curve(curve, document, document->arena, object->record,
                                       reader->scene->ticks_per_second)) {
        return NULL;
    }
    mari_warn_bridged(&document->options->observer, target->name, curve->bridged);
    reader->fitter.most_work += (uint64_t)curve->key_count * work_per_item;
    return object->curve = curve;
}

/* Replaces the constants that the curve node states, and adds its curves. */
static bool read_signal(fbx_signal *signal, clip_reader *reader, const fbx_object *curve_node,
                        const char *const *names, int count)
{
    for (int i = 0; i < count; i++) {
        const fbx_record *property = mari_fbx_property(curve_node->record, names[i]);
        signal->constants[i] = mari_fbx_number(property, FBX_PROPERTY_VALUE, signal->constants[i]);
        for (const fbx_link *link = curve_node->first; link && !signal->curves[i];
             link = link->next) {
            reader->pose.work++;
            if (link->source->kind != FBX_CURVE || !fbx_is(link->property, names[i])) continue;
            fbx_curve *curve = decode(reader, link->source, curve_node->target);
            if (!curve) return false;
            if (curve->key_count) signal->curves[i] = curve;
        }
    }
    return true;
}

static void widen(key_range *range, const fbx_signal *signal)
{
    for (int i = 0; i < 3; i++) {
        const fbx_curve *curve = signal->curves[i];
        if (!curve) continue;
        range->first = fmin(range->first, curve->keys[0].time);
        if (curve->key_count > 1) range->first_span = fmin(range->first_span, curve->keys[0].time);
        range->last = fmax(range->last, curve->keys[curve->key_count - 1].time);
        range->moves |= curve->varies;
    }
}

static bool add_driver(clip_reader *reader, const fbx_layer *layer, const fbx_object *curve_node)
{
    static const char *const axes[] = {"d|X", "d|Y", "d|Z"};
    int joint = curve_node->target->joint, channel = 0;
    while (!fbx_is(curve_node->target_property, mari_fbx_channel_names[channel])) {
        if (++channel < FBX_CHANNEL_COUNT) continue;
        reader->skipped_pivots |=
            curve_node->first && mari_fbx_is_fixed_part(curve_node->target_property);
        return true;
    }
    const fbx_node *node = &reader->scene->nodes[joint];
    fbx_node_state *state = &reader->pose.nodes[joint];
    if (state->top[channel] && state->top[channel]->layer == layer) return true;

    fbx_driver *driver = MARI_NEW(reader->document->arena, fbx_driver, 1);
    if (!driver) return mari_arena_fail(reader->document->arena, reader->document->error);
    driver->layer = layer;
    for (int i = 0; i < 3; i++) {
        double neutral = channel == FBX_SCALING && layer->multiplies_scales;
        driver->signal.constants[i] = layer->blend == FBX_ADDS ? neutral : node->rest[channel][i];
    }
    if (!read_signal(&driver->signal, reader, curve_node, axes, 3)) return false;
    *(state->top[channel] ? &state->top[channel]->next : &state->drivers[channel]) = driver;
    state->top[channel] = driver;
    if (node->is_bone) widen(&reader->bone_keys, &driver->signal);
    if (!node->is_prop) widen(&reader->other_keys, &driver->signal);
    return true;
}

/* A shape that several layers drive takes the lowest one's curve. */
static bool add_shape(clip_reader *reader, const fbx_object *curve_node)
{
    static const char *const percent[] = {"d|DeformPercent"};
    fbx_signal signal = {0};
    if (!read_signal(&signal, reader, curve_node, percent, 1)) return false;
    fbx_curve *curve = signal.curves[0];
    if (!curve || (!curve->varies && curve->keys[0].value == 0.0f)) return true;
    for (int i = 0; i < reader->shape_count; i++, reader->pose.work++) {
        if (reader->shapes[i].channel == curve_node->target) return true;
    }
    reader->shapes[reader->shape_count++] = (shape_curve){curve_node->target, curve};
    widen(&reader->other_keys, &signal);
    return true;
}

static fbx_layer layer_settings(const fbx_scene *scene, const fbx_object *object, bool is_base)
{
    double mode = is_base ? FBX_REPLACES : mari_fbx_setting(scene, object, "BlendMode", FBX_ADDS);
    fbx_blend blend = mode == FBX_ADDS ? FBX_ADDS : mode == FBX_MIXES ? FBX_MIXES : FBX_REPLACES;
    bool blends = blend != FBX_REPLACES;
    return (fbx_layer){
        .blend = blend,
        .composes_rotations =
            blends && mari_fbx_setting(scene, object, "RotationAccumulationMode", 0) == 0,
        .multiplies_scales =
            blends && mari_fbx_setting(scene, object, "ScaleAccumulationMode", 0) == 0,
        .weight.constants = {mari_fbx_setting(scene, object, "Weight", 100)}};
}

static bool read_layer(clip_reader *reader, const fbx_object *object, bool is_base)
{
    static const char *const weight[] = {"d|Weight"};
    if (mari_fbx_setting(reader->scene, object, "Mute", 0) != 0) return true;
    fbx_layer *layer = MARI_NEW(reader->document->arena, fbx_layer, 1);
    if (!layer) return mari_arena_fail(reader->document->arena, reader->document->error);
    *layer = layer_settings(reader->scene, object, is_base);
    for (const fbx_link *link = object->first; link; link = link->next) {
        const fbx_object *source = link->source;
        if (reader->pose.work++ > reader->fitter.most_work) break; /* the fit reports it */
        if (source->kind != FBX_CURVE_NODE || !source->target) continue;
        if (source->target == object && fbx_is(source->target_property, "Weight")) {
            if (!read_signal(&layer->weight, reader, source, weight, 1)) return false;
        } else if (source->target->kind == FBX_DEFORMER) {
            if (!add_shape(reader, source)) return false;
        } else if (source->target->kind == FBX_MODEL && !add_driver(reader, layer, source)) {
            return false;
        }
    }
    return true;
}

static bool read_layers(clip_reader *reader, const fbx_object *stack)
{
    memset(reader->pose.nodes, 0, (size_t)reader->scene->node_count * sizeof *reader->pose.nodes);
    reader->bone_keys = reader->other_keys = (key_range){HUGE_VAL, -HUGE_VAL, HUGE_VAL, false};
    reader->shape_count = 0;
    bool is_base = true;
    for (const fbx_link *link = stack->first; link; link = link->next) {
        if (link->source->kind != FBX_LAYER) continue;
        if (!read_layer(reader, link->source, is_base)) return false;
        is_base = false;
    }
    mari_fbx_pose_prepare(&reader->pose);
    return true;
}

typedef struct time_range {
    double from, to;
} time_range;

/* The part of the keys' span that the stack states, or all of it if the two do not overlap. */
static time_range played_range(time_range stated, key_range keys)
{
    if (keys.first > keys.last) return (time_range){0.0, 0.0};
    time_range span = {fmin(keys.first_span, keys.last), keys.last};
    time_range both = {fmax(stated.from, span.from), fmin(stated.to, span.to)};
    return both.to > both.from ? both : span;
}

/* The file's own 0, unless the stack says that it starts earlier, or its keys start very much
 * later. */
static double choose_zero(const clip_reader *reader, const fbx_object *stack, double stated,
                          key_range keys)
{
    double zero = 0.0;
    if (keys.first > keys.last) return zero;
    if (keys.last < 0 || keys.first > longest_lead_in_seconds) {
        zero = keys.first;
    } else if (stated < 0 && keys.first < 0) {
        zero = fmax(stated, keys.first);
    }
    if (zero != 0) {
        mari_warn(&reader->document->options->observer,
                  "clip \"%s\" starts at %s s in the file, and was moved to start at 0",
                  stack->name, mari_number_fixed(zero, 3).text);
    }
    return zero;
}

static float frames_a_second(const clip_reader *reader)
{
    float rate = reader->scene->frame_rate;
    return rate > 0 && rate <= 240 ? rate : 30;
}

/* Keys outside the stack's range are fitted too, since the user may ask for them. */
static bool set_range(mari_motion_clip *clip, clip_reader *reader, const fbx_object *stack)
{
    const fbx_scene *scene = reader->scene;
    bool bones_lead = reader->bone_keys.moves || !reader->other_keys.moves;
    key_range keys = bones_lead ? reader->bone_keys : reader->other_keys;
    time_range stated = {mari_fbx_setting(scene, stack, "LocalStart", 0) / scene->ticks_per_second,
                         mari_fbx_setting(scene, stack, "LocalStop", HUGE_VAL) /
                             scene->ticks_per_second};
    time_range played = played_range(stated, keys);
    fbx_breaks *range = &reader->fitter.breaks;
    double zero = reader->fitter.zero = choose_zero(reader, stack, stated.from, keys);
    range->from = fmin(zero, played.from);
    range->to = fmax(keys.last, range->from);
    clip->frame_rate = scene->frame_rate;
    clip->start = (float)(played.from - zero);
    clip->duration = (float)(played.to - played.from);
    clip->keyed_before = (float)fmax(played.from - fmax(keys.first_span, range->from), 0.0);
    clip->keyed_after = (float)(range->to - played.to);
    float seconds = (float)(range->to - range->from);
    int most = reader->document->options->limits.frames;
    if (seconds * frames_a_second(reader) < (float)most) return true;
    return mari_fail(reader->document->error, MARI_ERROR_LIMIT,
                     "it is longer than the limit of %d frames; if you trust the file, raise the "
                     "option 'limit-frames'",
                     most);
}

/* The change in a channel's value that could move a joint by the tolerance. */
static float tolerance_for(const clip_reader *reader, int joint, fbx_channel channel)
{
    const mari_skeleton *skeleton = reader->motion->skeleton;
    int parent = skeleton->parents[joint];
    if (channel == FBX_ROTATION) return tolerance_metres / reader->reach[joint] / 2.0f;
    if (channel == FBX_SCALING) {
        return tolerance_metres / reader->reach[joint] *
               mari_vec3_length(skeleton->rest[joint].scale);
    }
    float scale = parent == MARI_NONE
                      ? 1.0f
                      : mari_vec3_length(mari_mat34_column(skeleton->rest_model[parent], 0));
    return tolerance_metres / mari_max(scale, 1e-6f);
}

static bool stays_at_rest(const mari_curve *curve, const mari_transform *rest, fbx_channel channel)
{
    mari_vec3 v = channel == FBX_TRANSLATION ? rest->translation
                  : channel == FBX_ROTATION  ? mari_quat_vector(rest->rotation)
                                             : rest->scale;
    const float *key = curve->values;
    return curve->key_count == 1 &&
           mari_vec3_distance(v, (mari_vec3){key[0], key[1], key[2]}) <= 1e-7f &&
           (channel != FBX_ROTATION || fabsf(key[3] - rest->rotation.w) <= 1e-6f);
}

/* Samples the weight once a frame. Exporters put the mesh's name before the shape's. */
static bool read_shape(mari_track *track, clip_reader *reader, shape_curve shape)
{
    mari_arena *arena = &reader->motion->arena;
    const fbx_breaks *range = &reader->fitter.breaks;
    double seconds = range->to - range->from;
    int count = shape.curve->varies ? (int)(seconds * frames_a_second(reader) + 0.5) + 1 : 1;
    const char *name = mari_arena_string(arena, mari_shape_bare_name(shape.channel->name));
    float *times = MARI_NEW(arena, float, count), *weights = MARI_NEW(arena, float, count);
    if (!mari_arena_check(arena, reader->document->error)) return false;
    for (int key = 0; key < count; key++) {
        double time = range->from + seconds * key / mari_max_int(count - 1, 1);
        times[key] = (float)(time - reader->fitter.zero);
        weights[key] = mari_clamp((float)(mari_fbx_curve_at(shape.curve, time) / 100.0),
                                  -most_weight, most_weight);
    }
    *track = (mari_track){MARI_TRACK_BLEND_SHAPE,
                          MARI_NONE,
                          name,
                          {.interpolation = MARI_INTERPOLATION_LINEAR,
                           .width = 1,
                           .key_count = count,
                           .times = times,
                           .values = weights}};
    return true;
}

static bool read_tracks(mari_motion_clip *clip, clip_reader *reader)
{
    static const mari_track_kind kinds[] = {MARI_TRACK_TRANSLATION, MARI_TRACK_ROTATION,
                                            MARI_TRACK_SCALE};
    mari_motion *motion = reader->motion;
    fbx_fitter *fitter = &reader->fitter;
    for (int i = 0; i < reader->scene->node_count * FBX_CHANNEL_COUNT; i++) {
        fitter->joint = i / FBX_CHANNEL_COUNT;
        fitter->channel = (fbx_channel)(i % FBX_CHANNEL_COUNT);
        fitter->tolerance = tolerance_for(reader, fitter->joint, fitter->channel);
        mari_track track = {.kind = kinds[fitter->channel], .joint = fitter->joint};
        if (!mari_fbx_fit(&track.curve, fitter, &motion->arena, reader->document->error))
            return false;
        if (!stays_at_rest(&track.curve, &motion->skeleton->rest[track.joint], fitter->channel)) {
            reader->tracks[clip->track_count++] = track;
        }
    }
    for (int i = 0; i < reader->shape_count; i++) {
        if (!read_shape(&reader->tracks[clip->track_count++], reader, reader->shapes[i]))
            return false;
    }
    clip->tracks = MARI_COPY(&motion->arena, mari_track, reader->tracks, clip->track_count);
    return mari_arena_check(&motion->arena, reader->document->error);
}

static bool read_clip(mari_motion_clip *clip, clip_reader *reader, const fbx_object *stack)
{
    clip->name = mari_arena_string(&reader->motion->arena, stack->name);
    if (read_layers(reader, stack) && set_range(clip, reader, stack) && read_tracks(clip, reader)) {
        return true;
    }
    mari_error_prefix(reader->document->error, "clip \"%s\"", stack->name);
    return false;
}

static void measure_reach(float *reach, const mari_skeleton *skeleton)
{
    for (int joint = skeleton->joint_count - 1; joint >= 0; joint--) {
        int parent = skeleton->parents[joint];
        reach[joint] = mari_max(reach[joint], least_reach_metres);
        if (parent == MARI_NONE) continue;
        float length = mari_vec3_distance(mari_skeleton_rest_place(skeleton, joint),
                                          mari_skeleton_rest_place(skeleton, parent));
        reach[parent] = mari_max(reach[joint] + length, reach[parent]);
    }
}

bool mari_fbx_read_clips(mari_motion *motion, const fbx_scene *scene)
{
    fbx_document *document = scene->document;
    mari_arena *scratch = document->arena;
    int stack_count = 0, joints = scene->node_count, frames = document->options->limits.frames;
    for (int i = 0; i < scene->object_count; i++)
        stack_count += scene->objects[i].kind == FBX_STACK;
    clip_reader reader = {
        .motion = motion,
        .scene = scene,
        .document = document,
        .pose = {scene, MARI_NEW(scratch, fbx_node_state, joints), 0},
        .fitter = {.pose = &reader.pose,
                   .most_work = least_work + (uint64_t)scene->object_count * work_per_item,
                   .breaks = {.arena = scratch, .most = mari_min_int(frames, INT_MAX / 64) * 32}},
        .reach = MARI_NEW(scratch, float, joints),
        .tracks = MARI_NEW(scratch, mari_track,
                           (size_t)joints * FBX_CHANNEL_COUNT + (size_t)scene->object_count),
        .shapes = MARI_NEW(scratch, shape_curve, scene->object_count)};
    motion->clips = MARI_NEW(&motion->arena, mari_motion_clip, stack_count);
    if (!mari_arena_check(scratch, document->error) ||
        !mari_arena_check(&motion->arena, document->error)) {
        return false;
    }
    measure_reach(reader.reach, motion->skeleton);
    for (int i = 0; i < scene->object_count; i++) {
        const fbx_object *stack = &scene->objects[i];
        if (stack->kind != FBX_STACK) continue;
        if (!read_clip(&motion->clips[motion->clip_count++], &reader, stack)) return false;
    }
    if (reader.skipped_pivots) {
        mari_warn(&document->options->observer, "the animation of pivots and pre-rotations was "
                                                "ignored; bake the animation when you export it");
    }
    return true;
}
