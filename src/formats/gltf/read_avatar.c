#include "formats/gltf/read_avatar.h"

#include "anim/humanoid.h"
#include "base/number.h"
#include "body/parts.h"
#include "formats/gltf/read.h"
#include <string.h>

static bool read_nodes(mari_gltf_reader *reader)
{
    mari_gltf_file *file = reader->file;
    mari_avatar *avatar = reader->avatar;
    avatar->format = file->vrm1   ? MARI_AVATAR_VRM1
                     : file->vrm0 ? MARI_AVATAR_VRM0
                                  : MARI_AVATAR_OTHER;
    avatar->generator =
        mari_gltf_copy_text(reader->arena, json_object_get(file->root, "asset"), "generator", NULL);
    const char *version = mari_json_string(file->vrm1, "specVersion", "1.0");
    if (strcmp(version, "1.0") != 0)
        mari_gltf_warn(file, "VRM version \"%s\" was read as 1.0", version);
    avatar->skeleton = mari_gltf_read_skeleton(file);
    return avatar->skeleton != NULL;
}

static void warn_of_odd_rig(mari_gltf_reader *reader)
{
    const mari_skeleton *skeleton = reader->avatar->skeleton;
    const mari_humanoid *humanoid = &reader->avatar->humanoid;
    for (mari_bone bone = MARI_BONE_SPINE; bone < MARI_BONE_COUNT; bone++) {
        int joint = humanoid->joints[bone], parent = mari_humanoid_parent(humanoid, bone);
        if (joint == MARI_NONE || mari_skeleton_is_under(skeleton, joint, humanoid->joints[parent]))
            continue;
        mari_gltf_warn(reader->file,
                       "the bone %s is not a descendant of %s, so it may not move with it",
                       mari_bone_name(bone), mari_bone_name((mari_bone)parent));
    }
    for (int axis = 0; axis < 3; axis++) {
        mari_mat34 hips = skeleton->rest_model[humanoid->joints[MARI_BONE_HIPS]];
        if (fabsf(mari_vec3_length(mari_mat34_column(hips, axis)) - 1.0f) < 0.01f) continue;
        mari_gltf_warn(
            reader->file,
            "the hips or one of their ancestors are scaled; sizes are measured with that scale");
        break;
    }
}

static bool read_humanoid(mari_gltf_reader *reader)
{
    mari_gltf_file *file = reader->file;
    if (!file->vrm0 && !file->vrm1) return true;
    reader->avatar->humanoid = mari_gltf_read_humanoid(file, file->vrm0 ? file->vrm0 : file->vrm1);
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (!mari_bone_is_required(bone) || reader->avatar->humanoid.joints[bone] != MARI_NONE)
            continue;
        return mari_fail(file->error, MARI_ERROR_NOT_HUMANOID,
                         "the VRM has no node for the required bone %s; assign it and export again",
                         mari_bone_name(bone));
    }
    warn_of_odd_rig(reader);
    return true;
}

/* INFINITY when no vertex belongs to a foot, or the arena refuses. */
static float sole_height(mari_arena *arena, const mari_avatar *avatar)
{
    const uint8_t *parts = mari_avatar_vertex_parts(arena, avatar);
    const mari_vec3 *positions = mari_avatar_rest_positions(arena, avatar);
    float lowest = INFINITY;
    for (int i = 0; parts && positions && i < avatar->vertex_count; i++) {
        if (mari_bone_is_foot(parts[i])) lowest = mari_min(positions[i].y, lowest);
    }
    return lowest;
}

static bool warn_of_soles(mari_gltf_reader *reader)
{
    static const float slack = 0.03f; /* of the height from soles to hips */
    const mari_avatar *avatar = reader->avatar;
    if (avatar->format == MARI_AVATAR_OTHER) return true;
    float soles = sole_height(&reader->file->scratch, avatar);
    float hips = mari_mat34_translation(
                     avatar->skeleton->rest_model[avatar->humanoid.joints[MARI_BONE_HIPS]])
                     .y;
    if (isfinite(soles) && fabsf(soles) > slack * fabsf(hips - soles)) {
        mari_gltf_warn(reader->file,
                       "in the rest pose, the soles are %s m %s the floor; retargeting puts them "
                       "on the floor, but other VRM players may not",
                       mari_number_fixed(fabsf(soles), 3).text, soles > 0.0f ? "above" : "below");
    }
    return true;
}

static bool read_avatar(mari_avatar *avatar, mari_gltf_file *file)
{
    static bool (*const steps[])(mari_gltf_reader *) = {read_nodes,
                                                        read_humanoid,
                                                        mari_gltf_read_textures,
                                                        mari_gltf_read_materials,
                                                        mari_gltf_read_vrm0_materials,
                                                        mari_gltf_read_vrm0_masks,
                                                        mari_gltf_read_meshes,
                                                        mari_gltf_read_licence,
                                                        mari_gltf_read_expressions,
                                                        mari_gltf_read_gaze,
                                                        mari_gltf_read_first_person,
                                                        mari_gltf_read_constraints,
                                                        mari_gltf_read_springs,
                                                        mari_gltf_note_unread,
                                                        warn_of_soles};
    mari_gltf_reader reader = {.file = file, .avatar = avatar, .arena = &avatar->arena};
    for (int i = 0; i < MARI_COUNT_OF(steps); i++) {
        if (!steps[i](&reader) || !mari_gltf_has_memory(&reader)) return false;
    }
    return true;
}

mari_avatar *mari_avatar_from_gltf(mari_bytes bytes, const mari_load_options *options,
                                   mari_error *error)
{
    mari_error fault = {0};
    mari_gltf_file file;
    mari_avatar *avatar =
        mari_gltf_open(&file, bytes, options, &fault) ? mari_avatar_create(options, &fault) : NULL;
    bool done = avatar && read_avatar(avatar, &file);
    mari_gltf_close(&file);
    if (done) return avatar;
    mari_avatar_destroy(avatar);
    if (error) *error = fault;
    return NULL;
}
