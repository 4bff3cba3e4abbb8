/* VRM Animation: a glTF whose nodes stand for bones, expressions and the gaze. */
#include "asset/curve_keys.h"
#include "asset/gaze_angles.h"
#include "base/number.h"
#include "formats/gltf/read_motion.h"
#include "math/elementary.h"
#include <string.h>

/* Proportions of an adult, for files that leave the body's size out. */
static const float usual_hips_metres = 0.9f, hips_height_over_leg = 1.1f;

typedef struct vrma_reader {
    mari_gltf_file *file;
    mari_motion *motion;
    const char **expressions; /* the one that each joint stands for, or NULL */
    bool *is_bone;
    int gaze_joint;
    mari_vec3 eyes_in_model;
    int skipped_count; /* channels that move or scale a bone against the rules */
} vrma_reader;

static void find_expressions(vrma_reader *reader, const json_t *extension)
{
    static const char *const sets[] = {"custom", "preset"}; /* a preset wins a shared node */
    for (int i = 0; i < MARI_COUNT_OF(sets); i++) {
        const char *name;
        json_t *entry, *set = json_object_get(json_object_get(extension, "expressions"), sets[i]);
        json_object_foreach (set, name, entry) {
            int joint = mari_gltf_joint(reader->file, json_object_get(entry, "node"));
            if (joint == MARI_NONE || reader->is_bone[joint] || !name[0]) {
                mari_gltf_warn(reader->file,
                               "the expression \"%s\" has no node of its own, so it was dropped",
                               name);
                continue;
            }
            reader->expressions[joint] = mari_arena_string(&reader->motion->arena, name);
        }
    }
}

/* The weight is the X of the node's translation. */
static void make_expression(mari_track *track, const char *name)
{
    mari_curve *curve = &track->curve;
    float *values = (float *)curve->values;
    size_t count = (size_t)curve->key_count * (size_t)mari_curve_values_a_key(curve);
    for (size_t i = 0; i < count; i++) values[i] = values[3 * i];
    curve->width = 1;
    for (int key = 0; key < curve->key_count; key++) {
        float *weight = mari_curve_key_value(curve, key);
        *weight = mari_clamp(*weight, 0.0f, 1.0f);
    }
    *track = (mari_track){MARI_TRACK_EXPRESSION, MARI_NONE, name, *curve};
}

/* Early drafts gave the point that is looked at. It is taken as seen from the head at rest. */
static bool turn_targets_into_gaze(mari_curve *curve, vrma_reader *reader)
{
    const mari_skeleton *skeleton = reader->motion->skeleton;
    mari_quat *turns = MARI_NEW(&reader->motion->arena, mari_quat, curve->key_count);
    if (!turns) return false;
    int parent = skeleton->parents[reader->gaze_joint];
    for (int key = 0; key < curve->key_count; key++) {
        const float *value = mari_curve_key_value(curve, key);
        mari_vec3 p = {value[0], value[1], value[2]};
        if (parent != MARI_NONE) p = mari_mat34_point(skeleton->rest_model[parent], p);
        p = mari_vec3_sub(p, reader->eyes_in_model);
        turns[key] = mari_gaze_rotation(mari_gaze_towards(p));
    }
    if (curve->interpolation == MARI_INTERPOLATION_CUBIC)
        curve->interpolation = MARI_INTERPOLATION_LINEAR;
    curve->width = 4;
    curve->values = (const float *)turns;
    mari_gltf_warn(
        reader->file,
        "the gaze is given as a position, as in early drafts of VRMA, and was converted");
    return true;
}

/* Many exporters key every bone's position and scale at their rest values, which loses nothing. */
static bool leaves_rest(const mari_track *track, const mari_transform *rest)
{
    mari_vec3 still = track->kind == MARI_TRACK_SCALE ? rest->scale : rest->translation;
    for (int key = 0; key < track->curve.key_count; key++) {
        const float *v = mari_curve_key_value(&track->curve, key);
        if (mari_vec3_distance((mari_vec3){v[0], v[1], v[2]}, still) > 1e-3f) return true;
    }
    return false;
}

/* False for a track that is to be dropped. */
static bool convert_track(mari_track *track, vrma_reader *reader, bool gaze_turns)
{
    int joint = track->joint;
    if (reader->is_bone[joint]) {
        bool is_hips = joint == reader->motion->humanoid.joints[MARI_BONE_HIPS];
        bool forbidden =
            track->kind == MARI_TRACK_SCALE || (track->kind == MARI_TRACK_TRANSLATION && !is_hips);
        reader->skipped_count +=
            forbidden && leaves_rest(track, &reader->motion->skeleton->rest[joint]);
        return !forbidden;
    }
    if (reader->expressions[joint]) {
        if (track->kind != MARI_TRACK_TRANSLATION) return false;
        make_expression(track, reader->expressions[joint]);
    } else if (joint == reader->gaze_joint) {
        bool is_target = track->kind == MARI_TRACK_TRANSLATION && !gaze_turns;
        if (is_target ? !turn_targets_into_gaze(&track->curve, reader)
                      : track->kind != MARI_TRACK_ROTATION)
            return false;
        *track = (mari_track){MARI_TRACK_GAZE, MARI_NONE, NULL, track->curve};
    }
    return true;
}

static const mari_curve *find_curve(const mari_motion_clip *clip, int joint, mari_track_kind kind)
{
    for (int i = 0; i < clip->track_count; i++) {
        if (clip->tracks[i].joint == joint && clip->tracks[i].kind == kind)
            return &clip->tracks[i].curve;
    }
    return NULL;
}

static void convert_clip(mari_motion_clip *clip, vrma_reader *reader)
{
    bool gaze_turns = find_curve(clip, reader->gaze_joint, MARI_TRACK_ROTATION) != NULL;
    int kept = 0;
    for (int i = 0; i < clip->track_count; i++) {
        if (convert_track(&clip->tracks[i], reader, gaze_turns))
            clip->tracks[kept++] = clip->tracks[i];
    }
    clip->track_count = kept;
}

static mari_vec3 rest_position(const mari_motion *motion, mari_bone bone)
{
    int joint = motion->humanoid.joints[bone];
    return mari_mat34_translation(joint == MARI_NONE ? mari_mat34_identity()
                                                     : motion->skeleton->rest_model[joint]);
}

static float highest_key(const mari_curve *curve, mari_mat34 model_from_parent)
{
    float highest = -INFINITY;
    for (int key = 0; curve && key < curve->key_count; key++) {
        const float *v = mari_curve_key_value(curve, key);
        highest =
            mari_max(highest, mari_mat34_point(model_from_parent, (mari_vec3){v[0], v[1], v[2]}).y);
    }
    return highest;
}

static void shift_keys(const mari_curve *curve, mari_vec3 shift)
{
    for (int key = 0; curve && key < curve->key_count; key++) {
        float *v = mari_curve_key_value(curve, key);
        mari_vec3 moved = mari_vec3_add((mari_vec3){v[0], v[1], v[2]}, shift);
        memcpy(v, &moved, sizeof moved);
    }
}

/* Travel is scaled by the height of the hips at rest, which some files leave at the origin. The
 * legs give an estimate, or else the keys. Keys that stay near the origin were offsets from it. */
static void raise_grounded_hips(vrma_reader *reader)
{
    mari_motion *motion = reader->motion;
    mari_skeleton *skeleton = motion->skeleton;
    int hips = motion->humanoid.joints[MARI_BONE_HIPS];
    if (hips == MARI_NONE) return;
    mari_vec3 origin = rest_position(motion, MARI_BONE_HIPS);
    bool has_foot = motion->humanoid.joints[MARI_BONE_LEFT_FOOT] != MARI_NONE;
    float height =
        has_foot ? hips_height_over_leg * (origin.y - rest_position(motion, MARI_BONE_LEFT_FOOT).y)
                 : 0.0f;
    if (origin.y > mari_max(0.25f * height, 1e-3f)) return;

    int parent = skeleton->parents[hips];
    mari_mat34 above = parent == MARI_NONE ? mari_mat34_identity() : skeleton->rest_model[parent];
    if (height < 1e-3f && motion->clip_count > 0) {
        height = highest_key(find_curve(&motion->clips[0], hips, MARI_TRACK_TRANSLATION), above);
        if (height < 0.5f * usual_hips_metres) height = 0.0f;
    }
    if (height < 1e-3f) height = usual_hips_metres;
    mari_vec3 lift =
        mari_mat34_vector(mari_mat34_inverse(above), (mari_vec3){0.0f, height - origin.y, 0.0f});
    if (!(mari_vec3_length(lift) <= MARI_GLTF_LARGEST)) return;
    skeleton->rest[hips].translation = mari_vec3_add(skeleton->rest[hips].translation, lift);
    mari_skeleton_to_model(skeleton->rest_model, skeleton, skeleton->rest);
    for (int i = 0; i < motion->clip_count; i++) {
        const mari_curve *travel = find_curve(&motion->clips[i], hips, MARI_TRACK_TRANSLATION);
        if (highest_key(travel, above) < 0.5f * height) shift_keys(travel, lift);
    }
    mari_gltf_warn(reader->file,
                   "in the rest pose, the hips are on the floor, so their standing height was "
                   "estimated as %s m",
                   mari_number_fixed(height, 2).text);
}

bool mari_gltf_read_vrma(mari_motion *motion, mari_gltf_file *file, const json_t *extension)
{
    const json_t *look_at = json_object_get(extension, "lookAt");
    vrma_reader reader = {.file = file,
                          .motion = motion,
                          .expressions = MARI_NEW(&file->scratch, const char *, file->node_count),
                          .is_bone = MARI_NEW(&file->scratch, bool, file->node_count),
                          .gaze_joint = mari_gltf_joint(file, json_object_get(look_at, "node"))};
    if (!mari_arena_check(&file->scratch, file->error)) return false;
    if (strcmp(mari_json_string(extension, "specVersion", ""), "1.0") != 0)
        mari_gltf_warn(file,
                       "the VRMA does not state that it is version 1.0, but it was read as 1.0");
    for (int bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (motion->humanoid.joints[bone] != MARI_NONE)
            reader.is_bone[motion->humanoid.joints[bone]] = true;
    }
    find_expressions(&reader, extension);
    raise_grounded_hips(&reader);
    reader.eyes_in_model =
        mari_vec3_add(rest_position(motion, MARI_BONE_HEAD),
                      mari_gltf_vec3(look_at, "offsetFromHeadBone", MARI_VEC3_ZERO));
    for (int i = 0; i < motion->clip_count; i++) convert_clip(&motion->clips[i], &reader);
    if (reader.skipped_count) {
        mari_gltf_warn(file,
                       "%d channels were skipped, because VRMA does not allow scaling a bone or "
                       "moving any bone except the hips",
                       reader.skipped_count);
    }
    return true;
}
