/* What exports and bakes make of avatars as they come. */
#include "asset/bake_decode.h"
#include "base/buffer.h"
#include "gltf/made_take.h"
#include "harness/checked.h"
#include "support/json.h"
#include <marionette/export.h>
#include <marionette/sample.h>

static mari_buffer file;
static json_t *json;
static mari_error error;

static int release(void **state)
{
    mari_buffer_release(&file);
    json_decref(json);
    json = NULL;
    return made_take_begin(state);
}

static void export_as(mari_export_format format, mari_export_content content)
{
    assert_done(mari_export_to_bytes(&file, format, made_take->avatar,
                                     (const mari_take *[]){made_take}, 1,
                                     &(mari_export_options){.content = content}, &error),
                error);
    if (!mari_gltf_recognise(mari_buffer_bytes(&file))) return;
    json_decref(json);
    json = test_glb_json(mari_buffer_bytes(&file));
}

#define written(path) made_find(json, path)

static int written_node(const char *name)
{
    for (size_t i = 0; i < json_array_size(written("nodes")); i++) {
        if (!strcmp(mari_json_string(json_array_get(written("nodes"), i), "name", ""), name))
            return (int)i;
    }
    return MARI_NONE;
}

/* The accessor with the values of that channel, or NULL. */
static json_t *keys_of(const char *node, const char *path)
{
    for (size_t i = 0; i < json_array_size(written("animations/0/channels")); i++) {
        json_t *channel = json_array_get(written("animations/0/channels"), i);
        const json_t *target = json_object_get(channel, "target");
        if (mari_json_int(target, "node", -2) != written_node(node) ||
            strcmp(mari_json_string(target, "path", ""), path) != 0)
            continue;
        const json_t *sampler = json_array_get(written("animations/0/samplers"),
                                               (size_t)mari_json_int(channel, "sampler", -1));
        return json_array_get(written("accessors"), (size_t)mari_json_int(sampler, "output", -1));
    }
    return NULL;
}

static void hair_is_keyed_or_live_but_never_both(void **state)
{
    (void)state;
    begin_pointing(MADE_VRM1);
    add_sleeve();
    play_with(plain_copy());
    export_as(MARI_EXPORT_GLB, MARI_EXPORT_SKINNED);
    require(keys_of("tassel", "rotation") && keys_of("sleeve", "rotation") &&
            !written("extensions"));
    export_as(MARI_EXPORT_VRM, MARI_EXPORT_SKINNED);
    require(!keys_of("tassel", "rotation") && !keys_of("sleeve", "rotation") &&
            keys_of("leftUpperArm", "rotation"));
    assert_int_equal(
        json_integer_value(written("extensions/VRMC_springBone/springs/0/joints/0/node")),
        written_node("tassel"));
    export_as(MARI_EXPORT_VRMA, MARI_EXPORT_SKINNED);
    assert_int_equal(written_node("tassel"), MARI_NONE);
}

static void a_vrma_stands_in_a_plain_t_pose_whatever_the_avatar(void **state)
{
    (void)state;
    begin_pointing(MADE_VRM1);
    turn_the_arms_axes(1);
    made_set("nodes/0/translation", "[0,0,0]");
    made_set("nodes/0/scale", "[2,2,2]");
    play_with(plain_copy());
    export_as(MARI_EXPORT_VRMA, MARI_EXPORT_SKINNED);
    assert_string_equal(json_string_value(written("extensions/VRMC_vrm_animation/specVersion")),
                        "1.0");
    for (size_t i = 0; i < json_array_size(written("nodes")); i++) {
        const json_t *node = json_array_get(written("nodes"), i);
        const char *name = mari_json_string(node, "name", "");
        require(!json_object_get(node, "rotation") && !json_object_get(node, "scale") &&
                !keys_of(name, "scale"));
        require(!keys_of(name, "translation") == (strcmp(name, "hips") != 0));
    }
    mari_motion_destroy(played_motion);
    assert_done(played_motion =
                    mari_motion_from_gltf(mari_buffer_bytes(&file), &made_options, &error),
                error);
    const int *joints = played_motion->humanoid.joints;
    mari_transform local[32];
    mari_motion_sample(local, played_motion, 0, 0);
    assert_vec3_near(played_motion->skeleton->rest[joints[MARI_BONE_HIPS]].translation,
                     XYZ(0, 2, 0), 0.03);
    assert_vec3_near(local[joints[MARI_BONE_HIPS]].translation, XYZ(0, 2, 0), 0.03);
    assert_vec3_near(local[joints[MARI_BONE_LEFT_HAND]].translation, XYZ(0.5f, 0, 0), 1e-5);
    assert_quat_near(local[joints[MARI_BONE_LEFT_UPPER_ARM]].rotation,
                     mari_quat_make(0, -HALF, 0, HALF), 2e-3);
}

static void expressions_become_weights_of_named_sparse_targets(void **state)
{
    (void)state;
    begin_pointing(MADE_VRM1);
    float deltas[4 * BODY_NODES][3] = {[9] = {0, 0.01f, 0}};
    int dense = made_floats("VEC3", (float *)deltas, sizeof deltas);
    made_set("meshes/0/primitives/0/targets", "[{'POSITION':%d},{'POSITION':%d}]", dense, dense);
    made_set("meshes/0/extras/targetNames", "['pout','笑い']");
    made_set("extensions/VRMC_vrm/expressions/preset/happy/morphTargetBinds",
             "[{'node':15,'index':1,'weight':0.5}]");
    mari_retarget_options options = plain_copy();
    options.face.expressions = &(mari_expression_weight){"happy", 0.5f};
    options.face.expression_count = 1;
    play_with(options);
    export_as(MARI_EXPORT_GLB, MARI_EXPORT_SKINNED);
    assert_string_equal(json_string_value(written("meshes/0/extras/targetNames/1")), "笑い");
    json_t *target = json_array_get(
        written("accessors"),
        (size_t)json_integer_value(written("meshes/0/primitives/0/targets/1/POSITION")));
    require(!made_find(target, "bufferView") &&
            json_integer_value(made_find(target, "sparse/count")) == 1);
    assert_int_equal(mari_json_int(keys_of("skin", "weights"), "count", 0),
                     4); /* two keys of two */

    mari_motion_destroy(played_motion);
    assert_done(played_motion =
                    mari_motion_from_gltf(mari_buffer_bytes(&file), &made_options, &error),
                error);
    const mari_track *track =
        &played_motion->clips[0].tracks[played_motion->clips[0].track_count - 1];
    require(track->kind == MARI_TRACK_MORPHS && track->curve.values[2] == 0 &&
            track->curve.values[3] == 0.25f);
}

static void extracted_travel_goes_on_a_root_bone_on_the_ground(void **state)
{
    (void)state;
    made_body(MADE_VRM1);
    made_skin(MADE_VRM1);
    assert_done(played_motion = mari_sample_motion(MARI_SAMPLE_WALK, &error), error);
    mari_retarget_options options = plain_copy();
    play_with(options);
    mari_vec3 kept = mari_mat34_translation(last_pose_of(NODE_HIPS));
    require(kept.z > 1);
    mari_take_destroy(made_take);
    options.root_motion = MARI_ROOT_MOTION_EXTRACT;
    play_with(options);
    export_as(MARI_EXPORT_GLB, MARI_EXPORT_SKINNED);
    assert_int_equal(json_integer_value(written("skins/0/joints/15")), written_node("RootMotion"));
    mari_motion_destroy(played_motion);
    assert_done(played_motion =
                    mari_motion_from_gltf(mari_buffer_bytes(&file), &made_options, &error),
                error);
    mari_transform local[32];
    mari_motion_sample(local, played_motion, 0, played_motion->clips[0].duration);
    assert_string_equal(played_motion->skeleton->names[0], "RootMotion");
    assert_vec3_near(local[0].translation, XYZ(0, 0, kept.z), 0.05);
    assert_near(local[0].translation.y, 0, 0);
    assert_vec3_near(mari_transform_point(local[0], local[1].translation), kept, 1e-3);
}

static void stand_still(void)
{
    assert_done(made_take = mari_take_from_own_clip(made_avatar(), NULL, MARI_NONE, 30, &error),
                error);
}

static void a_mirrored_mesh_keeps_its_front(void **state)
{
    (void)state;
    made_triangle(0);
    made_set("nodes/0/scale", "[-1,1,1]");
    stand_still();
    const mari_vec3 front = {0, -2, 1}; /* of the triangle, in or out of the mirror */
    export_as(MARI_EXPORT_GLB, MARI_EXPORT_SKINNED);
    assert_near(json_number_value(written("nodes/0/scale/0")), -1, 0); /* which tells the viewer */

    export_as(MARI_EXPORT_GLB, MARI_EXPORT_VERTEX_CACHE);
    mari_avatar *cache = mari_avatar_from_gltf(mari_buffer_bytes(&file), &made_options, &error);
    assert_done(cache, error);
    mari_vec3 corners[3];
    for (int i = 0; i < 3; i++) corners[i] = cache->meshes->positions[cache->meshes->indices[i]];
    mari_avatar_destroy(cache);
    assert_vec3_near(mari_vec3_cross(mari_vec3_sub(corners[1], corners[0]),
                                     mari_vec3_sub(corners[2], corners[0])),
                     front, 1e-6);

    export_as(MARI_EXPORT_USDA, MARI_EXPORT_SKINNED);
    require(strstr((const char *)file.data, "faceVertexIndices = [2, 1, 0]"));
    export_as(MARI_EXPORT_USDA, MARI_EXPORT_VERTEX_CACHE);
    require(strstr((const char *)file.data, "faceVertexIndices = [2, 1, 0]"));

    mari_bake *bake = test_bake(made_take, NULL);
    mari_vec3 positions[3], normals[3];
    mari_bake_decode(positions, normals, bake, &(mari_bake_playback){0});
    for (int i = 0; i < 3; i++) corners[i] = positions[mari_bake_index(&bake->mesh, i)];
    mari_bake_destroy(bake);
    assert_vec3_near(mari_vec3_cross(mari_vec3_sub(corners[1], corners[0]),
                                     mari_vec3_sub(corners[2], corners[0])),
                     front, 1e-6);
    assert_vec3_near(normals[0], MARI_AXIS_Z, 1e-6);
}

static void every_skin_and_rigid_mesh_is_baked_where_it_belongs(void **state)
{
    (void)state;
    made_triangle(0); /* its first corner is at its origin */
    made_set("meshes/0/primitives/0/attributes/JOINTS_0", "%d",
             made_floats("VEC4", (const float[12]){0}, 48));
    made_set("meshes/0/primitives/0/attributes/WEIGHTS_0", "%d",
             MADE_FLOATS("VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0));
    made_set("nodes",
             "[{'mesh':0,'skin':0,'translation':[9,9,9]},{'mesh':0,'skin':1,'scale':[9,9,9]},"
             "{'translation':[1,0,0]},{'translation':[2,0,0],'children':[4]},"
             "{'mesh':0,'translation':[1,0,0]}]");
    made_set("skins", "[{'joints':[2]},{'joints':[3]}]");
    stand_still();
    mari_bake_options options = mari_bake_defaults();
    for (options.mode = 0; options.mode <= MARI_BAKE_GEOMETRY; options.mode++) {
        mari_bake *bake = test_bake(made_take, &options);
        require(bake->mesh.vertex_count == 9);
        mari_vec3 positions[9], normals[9];
        mari_bake_decode(positions, normals, bake, &(mari_bake_playback){0});
        for (int mesh = 0; mesh < 3; mesh++) {
            assert_vec3_near(positions[3 * mesh], XYZ((float)mesh + 1, 0, 0), 1e-4);
            assert_vec3_near(positions[3 * mesh + 2], XYZ((float)mesh + 1, 1, 2), 1e-4);
        }
        mari_bake_destroy(bake);
    }
}

#define output_test(name) cmocka_unit_test_setup_teardown(name, release, release)

int main(void)
{
    const struct CMUnitTest tests[] = {
        output_test(hair_is_keyed_or_live_but_never_both),
        output_test(a_vrma_stands_in_a_plain_t_pose_whatever_the_avatar),
        output_test(expressions_become_weights_of_named_sparse_targets),
        output_test(extracted_travel_goes_on_a_root_bone_on_the_ground),
        output_test(a_mirrored_mesh_keeps_its_front),
        output_test(every_skin_and_rigid_mesh_is_baked_where_it_belongs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
