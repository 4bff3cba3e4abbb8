/* A stack for each take, with a linear key on every frame. A channel that leaves its rest value in
 * any take is keyed in all, so that one clip never inherits a pose from the one before. */
#include "asset/take_morphs.h"
#include "formats/fbx/scene.h"
#include "formats/fbx/writer.h"
#include "math/geometry.h"

typedef struct stack_writer {
    fbx_writer *writer;
    const mari_take *take;
    int64_t layer;
    float *values; /* three a frame */
} stack_writer;

int64_t mari_fbx_frame_ticks(const mari_take *take, int frame)
{
    return (int64_t)fmin(round(frame * (FBX_TICKS_PER_SECOND / take->frame_rate)), 0x1p62);
}

static mari_transform local_at(const fbx_writer *writer, const mari_take *take, int frame,
                               int joint)
{
    return mari_fbx_unscale_local(writer, joint,
                                  joint == writer->root ? mari_take_root(take, frame)
                                                        : mari_take_locals(take, frame)[joint]);
}

static mari_transform rest_of(const fbx_writer *writer, int joint)
{
    return mari_fbx_unscale_local(writer, joint,
                                  joint == writer->root ? writer->root_rest
                                                        : writer->avatar->skeleton->rest[joint]);
}

/* A bit for each channel of the joint that differs from its rest in some frame. */
static int moving_channels(const fbx_writer *writer, int joint)
{
    static const float noise = 1e-7f;
    mari_transform rest = rest_of(writer, joint);
    int channels = 0;
    for (int i = 0; i < writer->take_count; i++) {
        for (int frame = 0; frame < writer->takes[i]->frame_count; frame++) {
            mari_transform local = local_at(writer, writer->takes[i], frame, joint);
            mari_quat turn = mari_quat_mul(mari_quat_inverse(rest.rotation), local.rotation);
            channels |= (mari_vec3_distance(local.translation, rest.translation) > noise)
                            << FBX_TRANSLATION |
                        (mari_vec3_length(mari_quat_vector(turn)) > noise) << FBX_ROTATION |
                        (mari_vec3_distance(local.scale, rest.scale) > noise) << FBX_SCALING;
        }
    }
    return channels;
}

/* Keys every `step` frames, from `values` with `width` numbers a frame. */
static int64_t write_curve(const stack_writer *s, const float *values, int width, int step)
{
    enum { linear_flags = FBX_KEY_LINEAR | FBX_KEY_USER_SLOPES, third_weights = 3333 << 16 | 3333 };
    fbx_encoder *e = &s->writer->encoder;
    int64_t id = mari_fbx_open_object(s->writer, FBX_KIND_CURVE, "", "");
    mari_fbx_put(e, "Default", "D", (double)values[0]);
    mari_fbx_put(e, "KeyVer", "I", 4008);
    int key_count = 0;
    for (int frame = 0; frame < s->take->frame_count; frame += step, key_count++) {
        mari_buffer_append(&e->array, &(int64_t){mari_fbx_frame_ticks(s->take, frame)},
                           sizeof(int64_t));
    }
    mari_fbx_put_array(e, "KeyTime", 'l');
    for (int key = 0; key < key_count; key++)
        mari_buffer_f32(&e->array, values[key * step * width]);
    mari_fbx_put_array(e, "KeyValueFloat", 'f');
    fbx_gather_int(e, linear_flags);
    mari_fbx_put_array(e, "KeyAttrFlags", 'i');
    for (int i = 0; i < 4; i++) fbx_gather_int(e, i == 2 ? third_weights : 0);
    mari_fbx_put_array(e, "KeyAttrDataFloat", 'f');
    fbx_gather_int(e, key_count);
    mari_fbx_put_array(e, "KeyAttrRefCount", 'i');
    mari_fbx_close(e);
    return id;
}

/* Writes the values gathered for one property. If they hold still, only the ends are keyed. */
static void write_curve_node(const stack_writer *s, const char *name, int64_t target,
                             const char *property, const char *const *parts, int width)
{
    fbx_writer *writer = s->writer;
    int frames = s->take->frame_count, step = mari_max_int(frames - 1, 1);
    for (int i = width; i < frames * width; i++) {
        if (s->values[i] != s->values[i - width]) step = 1;
    }
    int64_t node = mari_fbx_open_object(writer, FBX_KIND_CURVE_NODE, name, "");
    mari_fbx_open(&writer->encoder, "Properties70", "");
    for (int i = 0; i < width; i++)
        mari_fbx_put_property(&writer->encoder, parts[i], "Number", "A", "D", (double)s->values[i]);
    mari_fbx_close(&writer->encoder);
    mari_fbx_close(&writer->encoder);
    mari_fbx_connect(writer, node, s->layer, NULL);
    mari_fbx_connect(writer, node, target, property);
    for (int i = 0; i < width; i++)
        mari_fbx_connect(writer, write_curve(s, s->values + i, width, step), node, parts[i]);
}

static void write_bone_channel(const stack_writer *s, int joint, int channel)
{
    static const char *const names[] = {"T", "R", "S"}, *const parts[] = {"d|X", "d|Y", "d|Z"};
    double numbers[3] = {0};
    mari_fbx_channel_numbers(numbers, rest_of(s->writer, joint), channel);
    for (int frame = 0; frame < s->take->frame_count; frame++) {
        mari_fbx_channel_numbers(numbers, local_at(s->writer, s->take, frame, joint), channel);
        for (int i = 0; i < 3; i++) s->values[3 * frame + i] = (float)numbers[i];
    }
    write_curve_node(s, names[channel], s->writer->bones[joint].id, mari_fbx_channel_names[channel],
                     parts, 3);
}

static void write_morph_channel(const stack_writer *s, int morph)
{
    static const char *const parts[] = {"d|DeformPercent"};
    for (int frame = 0; frame < s->take->frame_count; frame++)
        s->values[frame] = mari_take_morphs(s->take, frame)[morph] * 100.0f;
    write_curve_node(s, "DeformPercent", s->writer->morph_ids[morph], "DeformPercent", parts, 1);
}

/* Returns its one layer. */
static int64_t write_stack(fbx_writer *writer, const mari_take *take, const char *name)
{
    fbx_encoder *e = &writer->encoder;
    int64_t end = mari_fbx_frame_ticks(take, take->frame_count - 1);
    int64_t stack = mari_fbx_open_object(writer, FBX_KIND_STACK, name, "");
    mari_fbx_open(e, "Properties70", "");
    mari_fbx_put_property(e, "LocalStop", "KTime", "", "L", end);
    mari_fbx_put_property(e, "ReferenceStop", "KTime", "", "L", end);
    mari_fbx_close(e);
    mari_fbx_close(e);
    int64_t layer = mari_fbx_open_object(writer, FBX_KIND_LAYER, name, "");
    mari_fbx_close(e);
    mari_fbx_connect(writer, layer, stack, NULL);
    return layer;
}

/* The first bone always has keys, or importers would drop a clip that stands in the rest pose. */
static void find_what_moves(int *channels, bool *morphs, const fbx_writer *writer)
{
    const mari_avatar *avatar = writer->avatar;
    int always = 1 << FBX_ROTATION;
    for (int joint = 0; joint <= writer->root; joint++) {
        if (!writer->bones[joint].id) continue;
        channels[joint] = moving_channels(writer, joint) | always;
        always = 0;
    }
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        for (int i = 0, morph = mesh->first_morph; i < mesh->morph_count; i++, morph++) {
            morphs[morph] = writer->morph_ids[morph] &&
                            mari_takes_move_morph(writer->takes, writer->take_count, mesh, i);
        }
    }
}

void mari_fbx_write_stacks(fbx_writer *writer)
{
    int longest = 0;
    for (int i = 0; i < writer->take_count; i++)
        longest = mari_max_int(longest, writer->takes[i]->frame_count);
    int *channels = MARI_NEW(&writer->arena, int, writer->root + 1);
    bool *morphs = MARI_NEW(&writer->arena, bool, writer->avatar->morph_count);
    float *values = MARI_NEW(&writer->arena, float, 3 * longest);
    if (!channels || !morphs || !values) return;
    find_what_moves(channels, morphs, writer);
    for (int take = 0; take < writer->take_count; take++) {
        stack_writer s = {writer, writer->takes[take],
                          write_stack(writer, writer->takes[take], writer->take_names[take]),
                          values};
        for (int i = 0; i < (writer->root + 1) * FBX_CHANNEL_COUNT; i++) {
            int joint = i / FBX_CHANNEL_COUNT, channel = i % FBX_CHANNEL_COUNT;
            if (channels[joint] >> channel & 1) write_bone_channel(&s, joint, channel);
        }
        for (int morph = 0; morph < writer->avatar->morph_count; morph++) {
            if (morphs[morph]) write_morph_channel(&s, morph);
        }
    }
}
