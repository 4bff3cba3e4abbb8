/* Prints what the reader makes of a file as JSON, for comparison with three.js.
 *
 *   gltf_dump FILE        the avatar: its triangles skinned at rest, springs, materials and face
 *   gltf_dump FILE TIME   the motion: each clip's joints and morph weights at that share of it
 *
 * Joints are given by their nodes. */
#include "base/buffer.h"
#include "base/number.h"
#include "formats/gltf/read.h"
#include "formats/gltf/read_avatar.h"
#include "formats/gltf/read_motion.h"
#include "harness/json_parts.h"
#include "harness/plain_skin.h"
#include "support/file.h"
#include <stdio.h>

static mari_gltf_file file;

static int node_of(int joint)
{
    return joint == MARI_NONE ? MARI_NONE : file.node_of_joint[joint];
}

/* A spread of corners in triangle order. */
static json_t *dump_corners(const mari_mesh *mesh, const mari_vec3 *skin, int step)
{
    json_t *corners = json_array();
    for (int i = 0; i < mesh->index_count; i += step) {
        int vertex = (int)mesh->indices[i];
        mari_vec3 at = skin[mesh->first_vertex + vertex];
        mari_vec2 uv = mesh->uvs[0] ? mesh->uvs[0][vertex] : (mari_vec2){0.0f, 0.0f};
        json_array_append_new(corners, json_pack("[o[ff]]", test_json_point(at), uv.x, uv.y));
    }
    return corners;
}

/* Skinned at rest, with every morph target at full weight. */
static json_t *dump_meshes(const mari_avatar *avatar)
{
    enum { step = 7 };
    mari_vec3 *skin = MARI_NEW(&file.scratch, mari_vec3, avatar->vertex_count);
    float *morphs = MARI_NEW(&file.scratch, float, avatar->morph_count);
    for (int i = 0; i < avatar->morph_count; i++) morphs[i] = 1.0f;
    test_plain_skin(skin, NULL, avatar, avatar->skeleton->rest, morphs);
    json_t *meshes = json_array();
    for (int i = 0; i < avatar->mesh_count; i++) {
        const mari_mesh *mesh = &avatar->meshes[i];
        json_array_append_new(meshes, json_pack("{sisisiso}", "node", node_of(mesh->joint), "count",
                                                mesh->index_count, "step", step, "corners",
                                                dump_corners(mesh, skin, step)));
    }
    return meshes;
}

static json_t *dump_springs(const mari_avatar *avatar)
{
    const mari_mat34 *model = avatar->skeleton->rest_model;
    json_t *bones = json_array();
    for (int i = 0; i < avatar->springs.chain_count; i++) {
        const mari_spring_chain *chain = &avatar->springs.chains[i];
        json_t *colliders = json_array();
        for (int k = 0; k < chain->collider_count; k++) {
            const mari_collider *collider = &avatar->springs.colliders[chain->colliders[k]];
            json_array_append_new(colliders,
                                  json_pack("[of]",
                                            test_json_point(mari_mat34_point(model[collider->joint],
                                                                             collider->offset)),
                                            collider->radius));
        }
        for (int k = 0; k < chain->bone_count; k++) {
            const mari_spring_bone *bone = &chain->bones[k];
            mari_vec3 tail = mari_mat34_point(
                model[bone->tail_joint == MARI_NONE ? bone->joint : bone->tail_joint], bone->tail);
            json_array_append_new(bones, json_pack("{sisos[ffff]sO}", "node", node_of(bone->joint),
                                                   "tail", test_json_point(tail), "settings",
                                                   bone->stiffness, bone->drag, bone->gravity_power,
                                                   bone->radius, "colliders", colliders));
        }
        json_decref(colliders);
    }
    return bones;
}

static json_t *dump_avatar(const mari_avatar *avatar)
{
    json_t *bones = json_object(), *expressions = json_object();
    for (mari_bone bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int joint = avatar->humanoid.joints[bone];
        if (joint != MARI_NONE)
            json_object_set_new(bones, mari_bone_name(bone), json_integer(node_of(joint)));
    }
    for (int i = 0; i < avatar->expression_count; i++) {
        const mari_expression *expression = &avatar->expressions[i];
        json_t *binds = json_array();
        for (int k = 0; k < expression->morph_bind_count; k++) {
            mari_morph_bind bind = expression->morph_binds[k];
            const mari_mesh *mesh = avatar->meshes;
            while (bind.morph >= mesh->first_morph + mesh->morph_count) mesh++;
            json_array_append_new(binds,
                                  json_pack("[if]", bind.morph - mesh->first_morph, bind.weight));
        }
        json_object_set_new(expressions, expression->name, binds);
    }
    return json_pack("{sosososo}", "meshes", dump_meshes(avatar), "springs", dump_springs(avatar),
                     "bones", bones, "expressions", expressions);
}

static json_t *dump_clip(const mari_motion *motion, int index, float share)
{
    const mari_motion_clip *clip = &motion->clips[index];
    int count = motion->skeleton->joint_count;
    float time = share * clip->duration;
    mari_transform *local = MARI_NEW(&file.scratch, mari_transform, count);
    mari_mat34 *model = MARI_NEW(&file.scratch, mari_mat34, count);
    mari_motion_sample(local, motion, index, time);
    mari_skeleton_to_model(model, motion->skeleton, local);
    json_t *points = json_array(), *morphs = json_array();
    for (int node = 0; node < count; node++) /* off the origin, so that a leaf's turn shows */
        json_array_append_new(points,
                              test_json_point(mari_mat34_point(model[file.joint_of_node[node]],
                                                               (mari_vec3){0.1f, 0.2f, 0.3f})));
    for (int i = 0; i < clip->track_count; i++) {
        const mari_track *track = &clip->tracks[i];
        if (track->kind != MARI_TRACK_MORPHS) continue;
        float *weights = MARI_NEW(&file.scratch, float, track->curve.width);
        mari_curve_sample(weights, &track->curve, time);
        json_array_append_new(morphs,
                              json_pack("[io]", node_of(track->joint),
                                        mari_json_from_floats(weights, track->curve.width)));
    }
    return json_pack("{sfsfsoso}", "duration", clip->duration, "time", time, "points", points,
                     "morphs", morphs);
}

static json_t *dump(mari_bytes bytes, const char *share_text, mari_error *error)
{
    json_t *result = NULL;
    double share;
    if (share_text && mari_number_from_string(&share, share_text)) {
        mari_motion *motion = mari_motion_from_gltf(bytes, file.options, error);
        if (motion) result = json_array();
        for (int i = 0; motion && i < motion->clip_count; i++)
            json_array_append_new(result, dump_clip(motion, i, (float)share));
        mari_motion_destroy(motion);
    } else {
        mari_avatar *avatar = mari_avatar_from_gltf(bytes, file.options, error);
        if (avatar) result = dump_avatar(avatar);
        mari_avatar_destroy(avatar);
    }
    return result;
}

int main(int count, char **words)
{
    static mari_load_options options;
    static mari_error error = {MARI_ERROR_INVALID, "usage: gltf_dump FILE [TIME]"};
    options = mari_load_defaults();
    mari_buffer input = {0}, output = {0};
    bool opened = count > 1 &&
                  mari_file_read(&input, words[1], options.limits.file_bytes, &error) &&
                  mari_gltf_open(&file, mari_buffer_bytes(&input), &options, &error);
    mari_skeleton *skeleton = opened ? mari_gltf_read_skeleton(&file) : NULL;
    json_t *result = skeleton ? dump(mari_buffer_bytes(&input), words[2], &error) : NULL;
    bool done = result && mari_json_write(&output, result, false, &error);
    fputs(done ? (const char *)output.data : error.message, done ? stdout : stderr);
    json_decref(result);
    mari_skeleton_destroy(skeleton);
    mari_gltf_close(&file);
    mari_buffer_release(&input);
    mari_buffer_release(&output);
    return !done;
}
