/* VRM Animation. The layout is the one that both UniVRM and three-vrm accept: one root, then the
 * humanoid bones alone with identity rest rotations, then gaze, and the expressions last. */
#include "anim/humanoid.h"
#include "asset/gaze_angles.h"
#include "asset/take_morphs.h"
#include "formats/gltf/write_animation.h"
#include "formats/gltf/write_vrm.h"
#include "math/geometry.h"

/* The file's skeleton. Joint i is node i + 1, and joint 0 is the hips. */
typedef struct vrma_rig {
    mari_glb_writer *writer;
    int joint_count;
    int sources[MARI_BONE_COUNT]; /* the avatar's joint for each */
    int parents[MARI_BONE_COUNT];
    mari_vec3 offsets[MARI_BONE_COUNT];
    mari_quat rest_rotations[MARI_BONE_COUNT]; /* of the avatar's joints, in model space */
    float reach[MARI_BONE_COUNT];
    int gaze_node;
    int *expression_nodes; /* MARI_NONE for one that no take shows */
} vrma_rig;

static int add_offset_node(mari_glb_writer *writer, const char *name, int parent, mari_vec3 offset)
{
    mari_transform rest = mari_transform_identity();
    rest.translation = offset;
    return mari_glb_add_node(writer, name, parent, rest);
}

/* Players divide by the height of the hips, so a model that is centred on them is stood up. */
static float lift_to_floor(const mari_humanoid *humanoid, const mari_mat34 *model)
{
    const float ankle_share = 0.1f; /* of the height from ankle to hips, in a usual body */
    float hips = model[humanoid->joints[MARI_BONE_HIPS]].m[1][3];
    float leg = hips - model[humanoid->joints[MARI_BONE_LEFT_FOOT]].m[1][3];
    return hips > 0.75f * leg ? 0.0f : leg * (1.0f + ankle_share) - hips;
}

static void write_bones(vrma_rig *rig, json_t *extension, const mari_humanoid *humanoid,
                        const mari_mat34 *model)
{
    const float *reach = mari_glb_skin_reach(&rig->writer->arena, rig->writer->avatar);
    mari_humanoid nodes = mari_humanoid_empty();
    int root = add_offset_node(rig->writer, "root", MARI_NONE, MARI_VEC3_ZERO);
    for (mari_bone bone = 0; reach && bone < MARI_BONE_COUNT; bone++) {
        int source = humanoid->joints[bone], above = mari_humanoid_parent(humanoid, bone);
        if (source == MARI_NONE || bone == MARI_BONE_LEFT_EYE || bone == MARI_BONE_RIGHT_EYE)
            continue;
        mari_transform rest = mari_transform_from_mat34(model[source]);
        mari_vec3 origin = above == MARI_NONE
                               ? mari_vec3_scale(MARI_AXIS_Y, -lift_to_floor(humanoid, model))
                               : mari_mat34_translation(model[humanoid->joints[above]]);
        int parent_node = above == MARI_NONE ? root : nodes.joints[above];
        int joint = rig->joint_count++;
        rig->sources[joint] = source;
        rig->parents[joint] = parent_node - 1;
        rig->offsets[joint] = mari_vec3_sub(rest.translation, origin);
        rig->rest_rotations[joint] = rest.rotation;
        rig->reach[joint] = reach[source] * fabsf(rest.scale.x);
        nodes.joints[bone] =
            add_offset_node(rig->writer, mari_bone_name(bone), parent_node, rig->offsets[joint]);
    }
    mari_glb_put_humanoid(rig->writer, extension, &nodes);
}

static void write_gaze_node(vrma_rig *rig, json_t *extension, mari_mat34 model_from_head)
{
    mari_glb_writer *writer = rig->writer;
    if (!mari_takes_have_gaze(writer->takes, writer->take_count)) return;
    rig->gaze_node = add_offset_node(writer, "lookAt", MARI_NONE, MARI_VEC3_ZERO);
    json_t *json = mari_glb_member(writer, extension, "lookAt");
    mari_vec3 offset = mari_mat34_vector(model_from_head, writer->avatar->gaze.origin_in_head);
    mari_glb_put_int(writer, json, "node", rig->gaze_node);
    mari_glb_put_floats(writer, json, "offsetFromHeadBone", &offset, 3);
}

static void write_expression_nodes(vrma_rig *rig, json_t *extension)
{
    mari_glb_writer *writer = rig->writer;
    const char **names = mari_glb_expression_names(writer);
    rig->expression_nodes = MARI_NEW(&writer->arena, int, writer->avatar->expression_count);
    for (int i = 0; names && rig->expression_nodes && i < writer->avatar->expression_count; i++) {
        rig->expression_nodes[i] = MARI_NONE;
        if (!mari_takes_show_expression(writer->takes, writer->take_count, i)) continue;
        if (writer->avatar->expressions[i].group == MARI_EXPRESSION_GROUP_GAZE) {
            if (rig->gaze_node == MARI_NONE) {
                mari_warn(&writer->options->observer,
                          "the expression %s was left out, because a VRMA can move the eyes only "
                          "with its gaze",
                          names[i]);
            }
            continue;
        }
        rig->expression_nodes[i] = add_offset_node(writer, names[i], MARI_NONE, MARI_VEC3_ZERO);
        mari_glb_put_int(writer, mari_glb_add_expression(writer, extension, names[i]), "node",
                         rig->expression_nodes[i]);
    }
}

/* Each joint's transforms through the take, one joint after another. */
static mari_transform *normalise(mari_arena *arena, const vrma_rig *rig, const mari_take *take)
{
    const mari_skeleton *skeleton = take->avatar->skeleton;
    size_t frames = (size_t)take->frame_count;
    mari_transform *locals = MARI_NEW(arena, mari_transform, (size_t)rig->joint_count * frames);
    mari_mat34 *model = MARI_NEW(arena, mari_mat34, skeleton->joint_count);
    if (!locals || !model) return NULL;
    for (int frame = 0; frame < take->frame_count; frame++) {
        mari_skeleton_to_model(model, skeleton, mari_take_locals(take, frame));
        /* There is no root bone to carry travel, and the player scales to its own avatar. */
        mari_transform root = mari_take_root(take, frame);
        mari_quat turns[MARI_BONE_COUNT];
        for (int joint = 0; joint < rig->joint_count; joint++) {
            mari_transform posed = mari_transform_from_mat34(model[rig->sources[joint]]);
            mari_transform *local = &locals[(size_t)joint * frames + (size_t)frame];
            turns[joint] =
                mari_quat_mul(posed.rotation, mari_quat_inverse(rig->rest_rotations[joint]));
            mari_quat above = joint ? mari_quat_inverse(turns[rig->parents[joint]]) : root.rotation;
            *local = mari_transform_identity();
            local->rotation = mari_quat_nearest(
                mari_quat_normalize(mari_quat_mul(above, turns[joint])), local->rotation);
            local->translation =
                joint ? rig->offsets[joint]
                      : mari_vec3_scale(mari_transform_point(root, posed.translation),
                                        1.0f / take->placement.scale.y);
        }
    }
    return locals;
}

static void add_gaze_track(const vrma_rig *rig, mari_glb_clip *clip, mari_quat *rotations)
{
    const mari_take *take = clip->take;
    for (int frame = 0; frame < take->frame_count; frame++) {
        mari_gaze_angles gaze = take->gaze ? take->gaze[frame] : (mari_gaze_angles){0};
        rotations[frame] = mari_gaze_rotation(gaze);
    }
    mari_glb_add_track(clip, mari_glb_node_target(rig->gaze_node, MARI_TRACK_ROTATION),
                       (mari_glb_track){MARI_TRACK_ROTATION, 4, (float *)rotations, NULL});
}

static void add_expression_track(const vrma_rig *rig, mari_glb_clip *clip, int expression,
                                 mari_vec3 *weights)
{
    for (int frame = 0; frame < clip->take->frame_count; frame++) {
        float weight = mari_take_expressions(clip->take, frame)[expression];
        weights[frame] = mari_vec3_scale(MARI_AXIS_X, mari_clamp(weight, 0.0f, 1.0f));
    }
    mari_glb_add_track(
        clip, mari_glb_node_target(rig->expression_nodes[expression], MARI_TRACK_TRANSLATION),
        (mari_glb_track){MARI_TRACK_TRANSLATION, 3, (float *)weights, NULL});
}

static void write_take(mari_arena *arena, const vrma_rig *rig, const mari_take *take)
{
    mari_glb_writer *writer = rig->writer;
    float tolerance = writer->options->key_tolerance;
    mari_glb_poses poses = {rig->joint_count, take->frame_count, rig->parents,
                            normalise(arena, rig, take), rig->reach};
    void *values = MARI_NEW(arena, mari_quat, take->frame_count);
    if (!poses.locals || !values) return;
    const bool *keys = tolerance > 0.0f ? mari_glb_reduce_poses(arena, &poses, tolerance) : NULL;

    mari_glb_clip clip = mari_glb_begin_clip(writer, take);
    bool with_body = writer->options->content != MARI_EXPORT_FACE;
    if (with_body)
        mari_glb_add_pose_track(&clip, 1, MARI_TRACK_TRANSLATION, poses.locals, keys, values);
    for (int joint = 0; with_body && joint < rig->joint_count; joint++) {
        size_t first = (size_t)joint * (size_t)take->frame_count;
        mari_glb_add_pose_track(&clip, joint + 1, MARI_TRACK_ROTATION, poses.locals + first,
                                keys ? keys + first : NULL, values);
    }
    if (rig->gaze_node != MARI_NONE) add_gaze_track(rig, &clip, values);
    for (int i = 0; i < writer->avatar->expression_count; i++)
        if (rig->expression_nodes[i] != MARI_NONE) add_expression_track(rig, &clip, i, values);
}

static bool moves_face(const mari_avatar *avatar, const mari_take *const *takes, int take_count)
{
    bool moves = mari_takes_have_gaze(takes, take_count);
    for (int i = 0; i < avatar->expression_count; i++)
        moves |= avatar->expressions[i].group != MARI_EXPRESSION_GROUP_GAZE &&
                 mari_takes_show_expression(takes, take_count, i);
    return moves;
}

bool mari_vrma_write(mari_buffer *out, const mari_avatar *avatar, const mari_take *const *takes,
                     int take_count, const mari_export_options *options, mari_error *error)
{
    mari_humanoid humanoid;
    if (!mari_glb_vrm_humanoid(&humanoid, avatar, &options->observer, error)) return false;
    if (take_count == 0) return mari_fail(error, MARI_ERROR_INVALID, "a VRMA needs a clip");
    if (options->content == MARI_EXPORT_FACE && !moves_face(avatar, takes, take_count)) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the face does not move, so there is nothing to write; give the option "
                         "'speech', a face track or an expression");
    }
    if (take_count > 1) {
        mari_warn(
            &options->observer,
            "most players show only the first of a VRMA's %d clips; write one file for each clip",
            take_count);
    }
    mari_glb_writer writer = mari_glb_begin(out, avatar, takes, take_count, options, error);
    json_t *extension = mari_glb_vrm_extension(&writer, writer.json, "VRMC_vrm_animation");
    const mari_mat34 *model = avatar->skeleton->rest_model;
    vrma_rig rig = {.writer = &writer, .gaze_node = MARI_NONE};
    write_bones(&rig, extension, &humanoid, model);
    write_gaze_node(&rig, extension, model[humanoid.joints[MARI_BONE_HEAD]]);
    write_expression_nodes(&rig, extension);
    for (int i = 0; i < take_count && !writer.failed && writer.arena.failure == MARI_OK; i++) {
        mari_arena arena = mari_arena_begin(&avatar->arena.allocator, SIZE_MAX);
        write_take(&arena, &rig, takes[i]);
        writer.failed |= !mari_arena_check(&arena, error);
        mari_arena_release(&arena);
    }
    return mari_glb_finish(&writer);
}
