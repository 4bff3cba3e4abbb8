/* Clips: the stage's timeline, or the parts of it that our own files list, and then each
 * SkelAnimation that no Skeleton plays. */
#include "asset/shape_names.h"
#include "base/sort.h"
#include "formats/usd/scene.h"
#include "math/geometry.h"
#include <string.h>

/* A blend shape of a mesh: what animations call it, and the name of its morph target. */
typedef struct shape_use {
    int mesh;
    const char *id, *name;
} shape_use;

typedef struct clip_reader {
    const mari_usd_scene *scene;
    const mari_usd_document *document;
    mari_motion *motion;
    int clip_capacity;
    int shape_count;
    shape_use *shapes;
    bool *shares_names; /* for each prim: a shape of it has the name of one that moves otherwise */

    mari_motion_clip clip; /* and what follows is about this one */
    int track_capacity;
    double first, last, origin; /* time codes: the keys that count, and that of second 0 */
} clip_reader;

/* Values, and the seconds at which they hold. */
typedef struct keys {
    int count;
    float *seconds;
    mari_usd_sample *samples;
} keys;

static bool has_memory(const clip_reader *r)
{
    return r->motion->arena.failure == MARI_OK && r->scene->scratch->failure == MARI_OK;
}

/* Those of `data` that the clip spans. A float cannot tell some times apart. */
static bool select_keys(keys *out, clip_reader *r, mari_usd_data data)
{
    int count = 0, limit = r->scene->options.limits.frames;
    for (int i = 0; i < data.sample_count; i++)
        count += data.samples[i].time >= r->first && data.samples[i].time <= r->last;
    if (count > limit) {
        return mari_fail(
            r->scene->error, MARI_ERROR_LIMIT,
            "a clip has more than %d frames; trim it, or raise the option 'limit-frames'", limit);
    }
    *out = (keys){0, MARI_NEW(&r->motion->arena, float, count),
                  MARI_NEW(r->scene->scratch, mari_usd_sample, count)};
    for (int i = 0; has_memory(r) && i < data.sample_count; i++) {
        double time = data.samples[i].time;
        float second = (float)((time - r->origin) / r->scene->codes_per_second);
        if (time < r->first || time > r->last ||
            (out->count && second <= out->seconds[out->count - 1]))
            continue;
        out->seconds[out->count] = second;
        out->samples[out->count++] = data.samples[i];
    }
    return has_memory(r);
}

/* An attribute of `size` numbers. One with only a default has a single key. */
static bool read_keys(keys *out, clip_reader *r, int prim, const char *name, int64_t size)
{
    mari_usd_data data = mari_usd_find(r->document, prim, name, "timeSamples");
    mari_usd_sample only = {r->origin, mari_usd_find(r->document, prim, name, "default")};
    if (!data.present && only.data.present) data = mari_usd_data_of_samples(&only, 1);
    if (!select_keys(out, r, data)) return false;
    for (int i = 0; i < out->count; i++) {
        if (out->samples[i].data.unreal || out->samples[i].data.number_count != size)
            return mari_usd_refuse(r->scene, prim, name);
    }
    return true;
}

/* Returns its values, to be filled, or NULL. */
static void *add_wide_track(clip_reader *r, mari_track_kind kind, int joint, const char *name,
                            const float *seconds, int count, int width)
{
    mari_arena *arena = &r->motion->arena;
    float *values = mari_arena_alloc(arena, (size_t)count, (size_t)width * sizeof *values);
    mari_track *grown = mari_arena_grow(arena, r->clip.tracks, r->clip.track_count,
                                        &r->track_capacity, sizeof *grown);
    if (!values || !grown || !has_memory(r)) return NULL;
    r->clip.tracks = grown;
    grown[r->clip.track_count++] = (mari_track){
        kind, joint, name, {MARI_INTERPOLATION_LINEAR, width, count, seconds, .values = values}};
    return values;
}

static void *add_track(clip_reader *r, mari_track_kind kind, int joint, const char *name,
                       const float *seconds, int count)
{
    int width = kind == MARI_TRACK_ROTATION ? 4 : kind == MARI_TRACK_BLEND_SHAPE ? 1 : 3;
    return add_wide_track(r, kind, joint, name, seconds, count, width);
}

static bool add_joint_tracks(clip_reader *r, const mari_usd_rig *rig, int animation,
                             mari_track_kind kind)
{
    static const char *const names[] = {[MARI_TRACK_TRANSLATION] = "translations",
                                        [MARI_TRACK_ROTATION] = "rotations",
                                        [MARI_TRACK_SCALE] = "scales"};
    mari_usd_data paths = mari_usd_attribute(r->document, animation, "joints");
    int width = kind == MARI_TRACK_ROTATION ? 4 : 3;
    double factor = kind == MARI_TRACK_TRANSLATION ? r->scene->metres_per_unit : 1.0;
    keys own = {0};
    if (!read_keys(&own, r, animation, names[kind], (int64_t)width * paths.text_count))
        return false;
    for (int i = 0; own.count && i < paths.text_count; i++) {
        int joint = mari_usd_rig_find(rig, paths.texts[i]);
        if (joint == MARI_NONE) continue;
        void *values = add_track(r, kind, rig->first_joint + joint, NULL, own.seconds, own.count);
        if (!values) return false;
        for (int key = 0; key < own.count; key++) {
            const double *numbers = own.samples[key].data.numbers + (size_t)width * (size_t)i;
            if (width == 4) ((mari_quat *)values)[key] = mari_usd_rotation_at(numbers);
            if (width == 3) ((mari_vec3 *)values)[key] = mari_usd_vector_at(numbers, factor);
        }
    }
    return true;
}

static int compare_shapes(const void *left, const void *right)
{
    const shape_use *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->id, b->id);
}

static bool list_shapes(clip_reader *r)
{
    const mari_usd_scene *scene = r->scene;
    r->shares_names = MARI_NEW(scene->scratch, bool, r->document->prim_count);
    for (int prim = 0, capacity = 0; prim < r->document->prim_count; prim++) {
        if (!mari_usd_is(scene, prim, "Mesh") || !scene->nodes[prim].needed) continue;
        mari_usd_data ids = mari_usd_attribute(r->document, prim, "skel:blendShapes");
        for (int i = 0; i < ids.text_count; i++) {
            r->shapes = mari_arena_grow(scene->scratch, r->shapes, r->shape_count, &capacity,
                                        sizeof *r->shapes);
            if (!r->shapes) return false;
            const char *name;
            mari_usd_shape_prim(&name, scene, prim, i);
            r->shapes[r->shape_count++] =
                (shape_use){prim, ids.texts[i], mari_shape_bare_name(name)};
        }
    }
    if (!r->shares_names) return false;
    mari_sort(r->shapes, (size_t)r->shape_count, sizeof *r->shapes, compare_shapes);
    for (int first = 0, end = 0; first < r->shape_count; first = end) {
        while (end < r->shape_count && !strcmp(r->shapes[end].name, r->shapes[first].name)) end++;
        if (!strcmp(r->shapes[first].id, r->shapes[end - 1].id)) continue;
        for (int i = first; i < end; i++) r->shares_names[r->shapes[i].mesh] = true;
    }
    return true;
}

static const char *shape_name(const clip_reader *r, const char *id)
{
    for (int i = 0; i < r->shape_count; i++) {
        if (!strcmp(r->shapes[i].id, id)) return r->shapes[i].name;
    }
    return mari_shape_bare_name(id);
}

/* Names cannot tell this mesh's shapes from others, so it also gets its weights by their order. */
static bool add_mesh_weights(clip_reader *r, int mesh, mari_usd_data ids, const keys *weights)
{
    mari_usd_data own = mari_usd_attribute(r->document, mesh, "skel:blendShapes");
    float *values = add_wide_track(r, MARI_TRACK_MORPHS, r->scene->nodes[mesh].joint, NULL,
                                   weights->seconds, weights->count, own.text_count);
    for (int shape = 0; values && shape < own.text_count; shape++) {
        int at = 0;
        while (at < ids.text_count && strcmp(ids.texts[at], own.texts[shape]) != 0) at++;
        for (int key = 0; at < ids.text_count && key < weights->count; key++)
            values[(size_t)key * (size_t)own.text_count + (size_t)shape] =
                (float)weights->samples[key].data.numbers[at];
    }
    return values != NULL;
}

/* A weight that stays at 0, as it is by default, needs no track. */
static bool add_shape_tracks(clip_reader *r, int skeleton, int animation)
{
    static const char name[] = "blendShapeWeights";
    mari_usd_data ids = mari_usd_attribute(r->document, animation, "blendShapes");
    mari_usd_data defaults = mari_usd_find(r->document, animation, name, "default");
    keys own = {0};
    if (!mari_usd_find(r->document, animation, name, "timeSamples").present) return true;
    if (!read_keys(&own, r, animation, name, ids.text_count)) return false;
    for (int i = 0; own.count && i < ids.text_count; i++) {
        bool shows = i < defaults.number_count && defaults.numbers[i] != 0.0;
        for (int key = 0; key < own.count; key++) shows |= own.samples[key].data.numbers[i] != 0.0;
        if (!shows) continue;
        const char *shape = mari_arena_string(&r->motion->arena, shape_name(r, ids.texts[i]));
        float *values =
            add_track(r, MARI_TRACK_BLEND_SHAPE, MARI_NONE, shape, own.seconds, own.count);
        if (!values) return false;
        for (int key = 0; key < own.count; key++)
            values[key] = (float)own.samples[key].data.numbers[i];
    }
    for (int mesh = 0; own.count && mesh < r->document->prim_count; mesh++) {
        if (r->shares_names[mesh] &&
            mari_usd_bound(r->scene, mesh, "skel:skeleton", "Skeleton") == skeleton &&
            !add_mesh_weights(r, mesh, ids, &own))
            return false;
    }
    return true;
}

static bool add_animation(clip_reader *r, int skeleton, int animation)
{
    const mari_usd_rig *rig = &r->scene->nodes[skeleton].rig;
    return add_joint_tracks(r, rig, animation, MARI_TRACK_TRANSLATION) &&
           add_joint_tracks(r, rig, animation, MARI_TRACK_ROTATION) &&
           add_joint_tracks(r, rig, animation, MARI_TRACK_SCALE) &&
           add_shape_tracks(r, skeleton, animation);
}

/* The times of all of a prim's operations. Angles may turn far between two keys, so each frame
 * between them is added too, as far as the limit allows. */
static mari_usd_data transform_times(const clip_reader *r, int prim)
{
    mari_usd_data order = mari_usd_attribute(r->document, prim, "xformOpOrder");
    mari_usd_sample *times = NULL;
    int count = 0, capacity = 0;
    double step = r->scene->codes_per_second / (double)r->clip.frame_rate;
    for (int i = 0; i < order.text_count; i++) {
        mari_usd_data own = mari_usd_find(r->document, prim,
                                          mari_usd_operation_name(order.texts[i]), "timeSamples");
        double span =
            own.sample_count ? own.samples[own.sample_count - 1].time - own.samples[0].time : 0;
        bool fills = span / step < r->scene->options.limits.frames / 2.0;
        for (int key = 0; key < own.sample_count; key++) {
            double time = own.samples[key].time;
            double gap =
                fills && key + 1 < own.sample_count ? own.samples[key + 1].time - time : 0.0;
            for (int k = 0; k == 0 || (k + 0.5) * step < gap; k++) {
                times = mari_arena_grow(r->scene->scratch, times, count, &capacity, sizeof *times);
                if (!times) return (mari_usd_data){0};
                times[count++] = (mari_usd_sample){time + k * step, {.present = true}};
            }
        }
    }
    mari_usd_data all = mari_usd_data_of_samples(times, count);
    count = 0;
    for (int i = 0; times && i < all.sample_count; i++)
        if (!count || times[i].time != times[count - 1].time) times[count++] = times[i];
    all.sample_count = count;
    return all;
}

static bool add_transform_tracks(clip_reader *r, int prim)
{
    int joint = r->scene->nodes[prim].joint;
    keys own = {0};
    if (!select_keys(&own, r, transform_times(r, prim))) return false;
    if (!own.count) return true;
    mari_vec3 *places = add_track(r, MARI_TRACK_TRANSLATION, joint, NULL, own.seconds, own.count);
    mari_quat *turns = add_track(r, MARI_TRACK_ROTATION, joint, NULL, own.seconds, own.count);
    mari_vec3 *scales = add_track(r, MARI_TRACK_SCALE, joint, NULL, own.seconds, own.count);
    if (!places || !turns || !scales) return false;
    for (int key = 0; key < own.count; key++) {
        mari_transform local;
        if (!mari_usd_local_transform(&local, r->scene, prim, &own.samples[key].time)) return false;
        places[key] = local.translation;
        turns[key] = local.rotation;
        scales[key] = local.scale;
    }
    return true;
}

/* Each frame of a point cache is a morph target, which rises to 1 and falls again. */
static bool add_cache_tracks(clip_reader *r, int mesh)
{
    mari_usd_data frames = mari_usd_find(r->document, mesh, "points", "timeSamples");
    keys own = {0};
    if (frames.sample_count < 2) return true;
    if (!select_keys(&own, r, frames)) return false;
    for (int key = 0, sample = 0; key < own.count; key++) {
        while (frames.samples[sample].time < own.samples[key].time) sample++;
        int first = mari_max_int(key - 1, 0), last = mari_min_int(key + 1, own.count - 1);
        float *values = add_track(r, MARI_TRACK_BLEND_SHAPE, MARI_NONE,
                                  mari_usd_frame_name(&r->motion->arena, r->scene, mesh, sample),
                                  own.seconds + first, last - first + 1);
        if (!values) return false;
        values[key - first] = 1.0f;
    }
    return true;
}

static int animation_of(const mari_usd_scene *scene, int prim)
{
    return mari_usd_is(scene, prim, "Skeleton")
               ? mari_usd_bound(scene, prim, "skel:animationSource", "SkelAnimation")
               : MARI_NONE;
}

static bool add_timeline(clip_reader *r)
{
    for (int prim = 1; prim < r->document->prim_count; prim++) {
        if (!r->scene->nodes[prim].needed) continue;
        int animation = animation_of(r->scene, prim);
        if (!add_transform_tracks(r, prim) || !add_cache_tracks(r, prim) ||
            (animation != MARI_NONE && !add_animation(r, prim, animation)))
            return false;
    }
    return true;
}

static double layer_number(const clip_reader *r, const char *key, double otherwise)
{
    return mari_usd_number_or(mari_usd_find(r->document, 0, "", key), otherwise);
}

static void begin_clip(clip_reader *r, const char *name)
{
    static const float most_frame_rate = 240.0f;
    float rate = (float)layer_number(r, "framesPerSecond", r->scene->codes_per_second);
    r->clip = (mari_motion_clip){mari_arena_string(&r->motion->arena, name),
                                 .frame_rate = mari_clamp(rate, 1.0f, most_frame_rate)};
    r->track_capacity = 0;
    r->first = -INFINITY;
    r->last = INFINITY;
    r->origin = 0.0;
}

static bool keep_clip(clip_reader *r)
{
    mari_motion *motion = r->motion;
    mari_motion_clip *grown = mari_arena_grow(&motion->arena, motion->clips, motion->clip_count,
                                              &r->clip_capacity, sizeof *grown);
    if (!grown) return false;
    motion->clips = grown;
    grown[motion->clip_count++] = r->clip;
    return has_memory(r);
}

static mari_usd_data listed(const clip_reader *r, int clip, const char *member)
{
    return mari_usd_find(r->document, 0, "customLayerData",
                         mari_arena_format(r->scene->scratch, "clip_%d:%s", clip, member));
}

static bool read_listed_clips(clip_reader *r)
{
    for (int i = 0; listed(r, i, "start").present; i++) {
        begin_clip(r, mari_usd_text_or(listed(r, i, "name"), ""));
        r->origin = r->first = mari_usd_number_or(listed(r, i, "start"), 0.0);
        r->last = fmax(mari_usd_number_or(listed(r, i, "end"), 0.0), r->first);
        r->clip.duration = (float)((r->last - r->first) / r->scene->codes_per_second);
        if (!add_timeline(r) || !keep_clip(r)) return false;
    }
    return true;
}

static bool read_whole_timeline(clip_reader *r, const char *name)
{
    double rate = r->scene->codes_per_second;
    begin_clip(r, name);
    if (!add_timeline(r)) return false;
    mari_motion_clip_span_keys(&r->clip);
    mari_motion_clip_narrow(&r->clip, (float)(layer_number(r, "startTimeCode", 0.0) / rate),
                            (float)(layer_number(r, "endTimeCode", 0.0) / rate));
    return !r->clip.track_count || keep_clip(r);
}

/* On the first Skeleton that has any of its joints. */
static bool read_spare_animation(clip_reader *r, int animation)
{
    const mari_usd_scene *scene = r->scene;
    mari_usd_data paths = mari_usd_attribute(r->document, animation, "joints");
    for (int prim = 1; prim < r->document->prim_count; prim++) {
        if (!mari_usd_is(scene, prim, "Skeleton")) continue;
        bool fits = !paths.text_count;
        for (int i = 0; !fits && i < paths.text_count; i++)
            fits = mari_usd_rig_find(&scene->nodes[prim].rig, paths.texts[i]) != MARI_NONE;
        if (!fits) continue;
        begin_clip(r, mari_usd_display_name(scene, animation));
        if (!add_animation(r, prim, animation)) return false;
        mari_motion_clip_span_keys(&r->clip);
        return !r->clip.track_count || keep_clip(r);
    }
    mari_warn(&scene->options.observer,
              "the animation \"%s\" does not match any Skeleton, so it was left out",
              r->document->prims[animation].name);
    return true;
}

bool mari_usd_read_clips(mari_motion *motion, const mari_usd_scene *scene)
{
    clip_reader r = {scene, &scene->document, .motion = motion};
    int prim_count = r.document->prim_count, first_played = MARI_NONE, spare_count = 0;
    bool *played = MARI_NEW(scene->scratch, bool, prim_count);
    if (!played || !list_shapes(&r)) return false;
    for (int prim = 1; prim < prim_count; prim++) {
        int animation = animation_of(scene, prim);
        if (animation != MARI_NONE) played[animation] = true;
        if (first_played == MARI_NONE) first_played = animation;
    }
    for (int prim = 1; prim < prim_count; prim++)
        spare_count += mari_usd_is(scene, prim, "SkelAnimation") && !played[prim];
    /* A lone clip is named after its file, since exporters call its prim "Anim" or the like. */
    bool named = spare_count && first_played != MARI_NONE;
    if (!read_listed_clips(&r) ||
        (!motion->clip_count &&
         !read_whole_timeline(&r, named ? mari_usd_display_name(scene, first_played) : "")))
        return false;
    for (int prim = 1; prim < prim_count; prim++) {
        if (mari_usd_is(scene, prim, "SkelAnimation") && !played[prim] &&
            !read_spare_animation(&r, prim))
            return false;
    }
    return true;
}
