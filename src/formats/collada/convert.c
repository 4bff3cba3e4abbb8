/* From assimp's scene to a motion. Its root node holds the file's unit and up axis, and is folded
 * into the nodes below. */
#include "asset/load_faults.h"
#include "asset/track_bridge.h"
#include "body/bind_pose.h"
#include "formats/collada/import.h"
#include "math/geometry.h"
#include "support/charset.h"
#include <assimp/scene.h>
#include <string.h>

typedef struct converter {
    mari_motion *motion;
    const struct aiScene *scene;
    const mari_load_options *options;
    mari_error *error;
    mari_arena scratch;
    int joint_count;
    const struct aiNode **nodes;
    int *parents;
} converter;

static mari_mat34 to_mat34(const struct aiMatrix4x4 *m)
{
    return (mari_mat34){
        {{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

static mari_transform transform_of(const struct aiNode *node)
{
    return mari_transform_from_mat34(to_mat34(&node->mTransformation));
}

static mari_transform to_model(const converter *c, bool is_root, mari_transform local)
{
    local.translation = mari_vec3_scale(local.translation, c->motion->metres_per_unit);
    if (!is_root) return local;
    mari_transform turn = mari_transform_identity();
    turn.rotation = c->motion->model_from_file;
    return mari_transform_mul(turn, local);
}

/* Counts the nodes below `node`, and lists them too once there are arrays for that. */
static void list_nodes(converter *c, const struct aiNode *node, int parent)
{
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        int joint = c->joint_count++;
        if (c->nodes) {
            c->nodes[joint] = node->mChildren[i];
            c->parents[joint] = parent;
        }
        list_nodes(c, node->mChildren[i], joint);
    }
}

/* The file is UTF-8 by now, but a character reference can still spell what is not. */
static const char *name_from(mari_arena *arena, const struct aiString *name)
{
    mari_bytes text = {(const uint8_t *)name->data, name->length};
    return mari_charset_decode(&text, arena, (mari_charset_hints){0}, NULL, NULL)
               ? mari_arena_text(arena, (const char *)text.data, text.size)
               : NULL;
}

static bool make_skeleton(converter *c)
{
    const struct aiNode *root = c->scene->mRootNode;
    if (root) list_nodes(c, root, MARI_NONE);
    int count = c->joint_count;
    if (!root || !count) {
        return mari_fail(c->error, MARI_ERROR_CORRUPT,
                         "the COLLADA file holds no nodes; export it again, with its skeleton");
    }
    mari_transform units = transform_of(root);
    if (!mari_transform_is_finite(units) || !(units.scale.x > 0.0f)) {
        return mari_fail(c->error, MARI_ERROR_CORRUPT,
                         "the file's <unit> is unusable; correct it, or export the file again");
    }
    c->motion->metres_per_unit = units.scale.x;
    c->motion->model_from_file = units.rotation;
    c->nodes = MARI_NEW(&c->scratch, const struct aiNode *, count);
    c->parents = MARI_NEW(&c->scratch, int, count);
    mari_transform *rest = MARI_NEW(&c->scratch, mari_transform, count);
    const char **names = MARI_NEW(&c->scratch, const char *, count);
    if (!c->nodes || !c->parents || !rest || !names) return mari_arena_fail(&c->scratch, c->error);
    c->joint_count = 0;
    list_nodes(c, root, MARI_NONE);
    for (int joint = 0; joint < c->joint_count; joint++) {
        names[joint] = name_from(&c->scratch, &c->nodes[joint]->mName);
        rest[joint] = to_model(c, c->parents[joint] == MARI_NONE, transform_of(c->nodes[joint]));
        if (names[joint] && !mari_transform_is_finite(rest[joint]))
            return mari_refuse_transform(names[joint], c->error);
    }
    if (!mari_arena_check(&c->scratch, c->error)) return false;
    mari_skeleton_desc desc = {count, c->parents, rest, names};
    c->motion->skeleton = mari_skeleton_create(&desc, &c->options->allocator, c->error);
    return c->motion->skeleton;
}

/* assimp gives a node's three tracks the same times. */
static mari_transform key_of(const struct aiNodeAnim *channel, unsigned key)
{
    struct aiVector3D t = channel->mPositionKeys[key].mValue, s = channel->mScalingKeys[key].mValue;
    struct aiQuaternion q = channel->mRotationKeys[key].mValue;
    return (mari_transform){{t.x, t.y, t.z}, {q.x, q.y, q.z, q.w}, {s.x, s.y, s.z}};
}

static bool add_tracks(mari_motion_clip *clip, converter *c, const struct aiNodeAnim *channel,
                       int joint, double ticks_per_second)
{
    mari_arena *arena = &c->motion->arena;
    unsigned count = channel->mNumPositionKeys;
    if (count > (unsigned)c->options->limits.frames) {
        return mari_fail(c->error, MARI_ERROR_LIMIT,
                         "the file has %u keys, which exceeds the limit of %d frames; if you trust "
                         "the file, raise the option 'limit-frames'",
                         count, c->options->limits.frames);
    }
    float *times = MARI_NEW(arena, float, count);
    mari_vec3 *translations = MARI_NEW(arena, mari_vec3, count),
              *scales = MARI_NEW(arena, mari_vec3, count);
    mari_quat *rotations = MARI_NEW(arena, mari_quat, count);
    if (!mari_arena_check(arena, c->error)) return false;
    int kept = 0, lost = 0;
    for (unsigned i = 0; i < count; i++) {
        mari_transform key = to_model(c, c->parents[joint] == MARI_NONE, key_of(channel, i));
        float time = (float)(channel->mPositionKeys[i].mTime / ticks_per_second);
        if (!mari_transform_is_finite(key) || !isfinite(time)) {
            lost++;
            continue;
        }
        if (kept && time <= times[kept - 1]) continue;
        key.rotation = mari_quat_normalize(key.rotation);
        rotations[kept] =
            kept ? mari_quat_nearest(key.rotation, rotations[kept - 1]) : key.rotation;
        translations[kept] = key.translation;
        scales[kept] = key.scale;
        times[kept++] = time;
    }
    mari_warn_bridged(&c->options->observer, c->motion->skeleton->names[joint],
                      kept ? lost : MARI_NONE);
    if (!kept) return true;
    const float *values[] = {(float *)translations, (float *)rotations, (float *)scales};
    for (mari_track_kind kind = MARI_TRACK_TRANSLATION; kind <= MARI_TRACK_SCALE; kind++) {
        mari_curve curve = {.interpolation = MARI_INTERPOLATION_LINEAR,
                            .width = kind == MARI_TRACK_ROTATION ? 4 : 3,
                            .key_count = kept,
                            .times = times,
                            .values = values[kind]};
        clip->tracks[clip->track_count++] = (mari_track){kind, joint, NULL, curve};
    }
    return true;
}

static bool same_name(const struct aiString *a, const struct aiString *b)
{
    return a->length == b->length && memcmp(a->data, b->data, a->length) == 0;
}

static int joint_called(const converter *c, const struct aiString *name)
{
    for (int joint = 0; joint < c->joint_count; joint++) {
        if (same_name(&c->nodes[joint]->mName, name)) return joint;
    }
    return MARI_NONE;
}

static bool make_bind_pose(converter *c)
{
    mari_bound_joint *joints = MARI_NEW(&c->scratch, mari_bound_joint, c->joint_count);
    if (!joints) return mari_arena_fail(&c->scratch, c->error);
    bool any = false;
    for (unsigned m = 0; m < c->scene->mNumMeshes; m++) {
        const struct aiMesh *mesh = c->scene->mMeshes[m];
        for (unsigned i = 0; i < mesh->mNumBones; i++) {
            int joint = joint_called(c, &mesh->mBones[i]->mName);
            if (joint == MARI_NONE) continue;
            mari_transform in_file = mari_transform_from_mat34(
                mari_mat34_inverse(to_mat34(&mesh->mBones[i]->mOffsetMatrix)));
            joints[joint] =
                (mari_bound_joint){true, mari_mat34_from_transform(to_model(c, true, in_file))};
            any = true;
        }
    }
    return !any || mari_motion_set_bind_pose(c->motion, joints, &c->options->observer, c->error);
}

/* A camera, a light, or a node such as a camera's target that belongs to no tree. */
static bool is_prop(const converter *c, int joint)
{
    const struct aiNode *node = c->nodes[joint];
    for (unsigned i = 0; i < c->scene->mNumCameras; i++) {
        if (same_name(&c->scene->mCameras[i]->mName, &node->mName)) return true;
    }
    for (unsigned i = 0; i < c->scene->mNumLights; i++) {
        if (same_name(&c->scene->mLights[i]->mName, &node->mName)) return true;
    }
    return c->parents[joint] == MARI_NONE && !node->mNumChildren;
}

/* Takes the rate from evenly spaced keys, when it is a whole number. */
static void measure_clip(mari_motion_clip *clip, const converter *c)
{
    float start = INFINITY, end = -INFINITY;
    for (int i = 0; i < clip->track_count; i += 3) {
        const mari_curve *curve = &clip->tracks[i].curve;
        float last = curve->times[curve->key_count - 1];
        if (is_prop(c, clip->tracks[i].joint)) continue;
        end = mari_max(end, last);
        if (curve->key_count > 1) start = mari_min(start, curve->times[0]);
        if (curve->key_count < 3) continue;
        float rate = roundf((float)(curve->key_count - 1) / (last - curve->times[0]));
        bool even = fabsf((curve->times[1] - curve->times[0]) * rate - 1.0f) < 0.005f;
        if (even && rate >= 10.0f && rate <= 1000.0f)
            clip->frame_rate = mari_max(clip->frame_rate, rate);
    }
    if (start > end) return;
    clip->start = start;
    clip->duration = end - start;
}

static bool make_clip(mari_motion_clip *clip, converter *c, struct aiAnimation *const *animations,
                      unsigned count)
{
    size_t channel_count = 0;
    for (unsigned i = 0; i < count; i++) channel_count += animations[i]->mNumChannels;
    clip->tracks = MARI_NEW(&c->motion->arena, mari_track, 3 * channel_count);
    if (!clip->tracks || !clip->name) return mari_arena_fail(&c->motion->arena, c->error);
    for (unsigned i = 0; i < count; i++) {
        double ticks = animations[i]->mTicksPerSecond > 0 ? animations[i]->mTicksPerSecond : 1.0;
        for (unsigned k = 0; k < animations[i]->mNumChannels; k++) {
            const struct aiNodeAnim *channel = animations[i]->mChannels[k];
            unsigned keys = channel->mNumPositionKeys;
            int joint = joint_called(c, &channel->mNodeName);
            bool usable = joint != MARI_NONE && keys && channel->mNumRotationKeys == keys &&
                          channel->mNumScalingKeys == keys;
            if (usable && !add_tracks(clip, c, channel, joint, ticks)) return false;
            if (!usable)
                mari_warn(&c->options->observer,
                          "an animation was skipped, because it has no target node or no keys");
        }
    }
    measure_clip(clip, c);
    return true;
}

/* Whether no node has two animations, so that all can play on one timeline. */
static bool share_a_timeline(converter *c)
{
    bool *animated = MARI_NEW(&c->scratch, bool, c->joint_count);
    for (unsigned i = 0; animated && i < c->scene->mNumAnimations; i++) {
        const struct aiAnimation *animation = c->scene->mAnimations[i];
        for (unsigned k = 0; k < animation->mNumChannels; k++) {
            int joint = joint_called(c, &animation->mChannels[k]->mNodeName);
            if (joint == MARI_NONE) continue;
            if (animated[joint]) return false;
            animated[joint] = true;
        }
    }
    return true;
}

/* assimp 5.2 passes over the file's clips, so their names and ranges come from the scan. */
static bool make_clips(converter *c, collada_traits traits)
{
    mari_motion *motion = c->motion;
    unsigned count = c->scene->mNumAnimations;
    bool shared = traits.clip_count > 0 && share_a_timeline(c);
    if (!mari_arena_check(&c->scratch, c->error)) return false;
    bool one_each = !shared && (unsigned)traits.clip_count == count;
    bool together = shared || traits.clip_count == 0;
    int clip_count = !count ? 0 : shared ? traits.clip_count : together ? 1 : (int)count;
    motion->clips = MARI_NEW(&motion->arena, mari_motion_clip, clip_count);
    if (!motion->clips) return mari_arena_fail(&motion->arena, c->error);
    mari_motion_clip whole = {.name = ""};
    if (together && !make_clip(&whole, c, c->scene->mAnimations, count)) return false;
    for (int i = 0; i < clip_count; i++) {
        mari_motion_clip *clip = &motion->clips[motion->clip_count++];
        *clip = whole;
        if (shared) {
            mari_bytes name = traits.clips[i].name;
            clip->name = name.size
                             ? mari_arena_text(&motion->arena, (const char *)name.data, name.size)
                             : "";
        } else if (!together) {
            clip->name = name_from(&motion->arena, &c->scene->mAnimations[i]->mName);
            if (!make_clip(clip, c, c->scene->mAnimations + i, 1)) return false;
        }
        if (shared || one_each)
            mari_motion_clip_narrow(clip, (float)traits.clips[i].start, (float)traits.clips[i].end);
    }
    return mari_arena_check(&motion->arena, c->error);
}

bool mari_collada_convert(mari_motion *motion, const struct aiScene *scene, collada_traits traits,
                          const mari_load_options *options, mari_error *error)
{
    converter c = {.motion = motion,
                   .scene = scene,
                   .options = options,
                   .error = error,
                   .scratch = mari_arena_begin(&options->allocator, options->limits.memory_bytes)};
    motion->format = MARI_MOTION_COLLADA;
    bool done = make_skeleton(&c) && (traits.moves_bind_shapes || make_bind_pose(&c)) &&
                make_clips(&c, traits);
    mari_arena_release(&c.scratch);
    return done;
}
