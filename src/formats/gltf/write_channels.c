/* Dense values into the keys of a channel. */
#include "formats/gltf/write_animation.h"
#include "math/geometry.h"
#include <string.h>

mari_glb_clip mari_glb_begin_clip(mari_glb_writer *writer, const mari_take *take)
{
    json_t *json = json_object();
    mari_glb_put_text(writer, json, "name", take->name);
    json_t *extras = mari_glb_member(writer, json, "extras");
    mari_glb_put(writer, extras, "loop", json_boolean(take->loops));
    for (int i = 0; i < take->event_count; i++) {
        const mari_event *event = &take->events[i];
        mari_glb_push(writer, extras, "events",
                      json_pack("{sssf}", "name", event->name, "time", (double)event->time));
    }
    int index = mari_glb_push(writer, writer->json, "animations", json);
    return (mari_glb_clip){writer, take, mari_glb_item(writer, "animations", index), MARI_NONE,
                           MARI_NONE};
}

json_t *mari_glb_node_target(int node, mari_track_kind kind)
{
    return json_pack("{siss}", "node", node, "path", mari_gltf_paths[kind]);
}

void mari_glb_add_channel(mari_glb_clip *clip, json_t *target, int times, int values)
{
    int sampler = mari_glb_push(clip->writer, clip->json, "samplers",
                                json_pack("{sisi}", "input", times, "output", values));
    json_t *channel = json_pack("{si}", "sampler", sampler);
    mari_glb_put(clip->writer, channel, "target", target);
    mari_glb_push(clip->writer, clip->json, "channels", channel);
}

/* With no `keys`, every frame has one, or only the first and last if the track is `constant`. */
static bool has_key(const mari_take *take, const bool *keys, bool constant, int frame)
{
    if (frame == 0 || frame == take->frame_count - 1) return true;
    return !constant && (!keys || keys[frame]);
}

static int add_times(mari_glb_clip *clip, const bool *keys, bool constant)
{
    const mari_take *take = clip->take;
    float *times = mari_glb_scratch(clip->writer, take->frame_count, sizeof *times);
    if (!times) return MARI_NONE;
    int count = 0;
    for (int frame = 0; frame < take->frame_count; frame++)
        if (has_key(take, keys, constant, frame)) times[count++] = (float)frame / take->frame_rate;
    return mari_glb_add_accessor(
        clip->writer, (mari_glb_array){times, count, 1, MARI_GLTF_F32, MARI_GLB_OTHER, true});
}

int mari_glb_frame_times(mari_glb_clip *clip)
{
    if (clip->every_frame == MARI_NONE) clip->every_frame = add_times(clip, NULL, false);
    return clip->every_frame;
}

static int times_for(mari_glb_clip *clip, const bool *keys, int key_count)
{
    if (key_count == clip->take->frame_count) return mari_glb_frame_times(clip);
    if (key_count > 2) return add_times(clip, keys, false);
    if (clip->both_ends == MARI_NONE) clip->both_ends = add_times(clip, NULL, true);
    return clip->both_ends;
}

/* Importers that blend the four numbers one by one would otherwise go the long way round. */
static void make_signs_continuous(mari_quat *rotations, int count)
{
    for (int i = 0; i < count; i++) {
        rotations[i] = mari_glb_unit(rotations[i]);
        if (i) rotations[i] = mari_quat_nearest(rotations[i], rotations[i - 1]);
    }
}

static bool same_value(const float *a, const float *b, int width)
{
    float largest = 0.0f, gap = 0.0f;
    for (int i = 0; i < width; i++) {
        largest = mari_max(largest, fabsf(a[i]));
        gap = mari_max(gap, fabsf(a[i] - b[i]));
    }
    return gap <= 1e-6f * largest + 1e-9f;
}

static bool is_constant(mari_glb_track track, int frame_count)
{
    for (size_t frame = 1; frame < (size_t)frame_count; frame++) {
        const float *value = track.values + frame * (size_t)track.width;
        if (!same_value(track.values, value, track.width)) return false;
    }
    return true;
}

void mari_glb_add_track(mari_glb_clip *clip, json_t *target, mari_glb_track track)
{
    const mari_take *take = clip->take;
    size_t width = (size_t)track.width;
    bool rotates = track.kind == MARI_TRACK_ROTATION;
    if (rotates) make_signs_continuous((mari_quat *)track.values, take->frame_count);
    bool constant = is_constant(track, take->frame_count);
    int key_count = 0;
    for (int frame = 0; frame < take->frame_count; frame++) {
        if (!has_key(take, track.keys, constant, frame)) continue;
        memmove(track.values + (size_t)key_count++ * width, track.values + (size_t)frame * width,
                width * sizeof(float));
    }
    if (rotates && key_count < take->frame_count)
        make_signs_continuous((mari_quat *)track.values, key_count);

    bool flat = track.kind == MARI_TRACK_MORPHS;
    mari_glb_array values = {track.values,           flat ? key_count * track.width : key_count,
                             flat ? 1 : track.width, MARI_GLTF_F32,
                             MARI_GLB_OTHER,         false};
    int times = times_for(clip, track.keys, key_count);
    mari_glb_meaning meaning = rotates ? MARI_GLB_ROTATIONS : MARI_GLB_NUMBERS;
    mari_glb_add_channel(clip, target, times,
                         mari_glb_add_accessor_of(clip->writer, values, meaning));
}

static int width_of(mari_track_kind kind)
{
    return kind == MARI_TRACK_ROTATION ? 4 : 3;
}

static const float *part_of(const mari_transform *transform, mari_track_kind kind)
{
    if (kind == MARI_TRACK_ROTATION) return (const float *)&transform->rotation;
    return (const float *)(kind == MARI_TRACK_SCALE ? &transform->scale : &transform->translation);
}

bool mari_glb_same_part(const mari_transform *a, const mari_transform *b, mari_track_kind kind)
{
    if (kind == MARI_TRACK_ROTATION) {
        mari_quat alike = mari_quat_nearest(b->rotation, a->rotation);
        return same_value(part_of(a, kind), (const float *)&alike, 4);
    }
    const float *own = part_of(a, kind), *other = part_of(b, kind);
    return (own[0] == other[0] && own[1] == other[1] && own[2] == other[2]) ||
           same_value(own, other, 3);
}

void mari_glb_add_pose_track(mari_glb_clip *clip, int node, mari_track_kind kind,
                             const mari_transform *locals, const bool *keys, float *room)
{
    size_t width = (size_t)width_of(kind);
    for (size_t frame = 0; frame < (size_t)clip->take->frame_count; frame++)
        memcpy(room + frame * width, part_of(&locals[frame], kind), width * sizeof *room);
    mari_glb_add_track(clip, mari_glb_node_target(node, kind),
                       (mari_glb_track){kind, (int)width, room, keys});
}
