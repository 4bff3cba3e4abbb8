#include "formats/gltf/names.h"
#include "gltf/made_file.h"
#include <meshoptimizer.h>

static void shared_vertex_buffers_keep_only_used_vertices(void **state)
{
    (void)state;
    int positions = MADE_FLOATS("VEC3", 0, 0, 0, 1, 0, 0, 9, 9, 9, 0, 1, 0, 1, 1, 0);
    int morph = MADE_FLOATS("VEC3", 0, 0, 0, 0, 0, 0, 5, 5, 5, 0, 0, 1, 0, 0, 0);
    static const uint8_t triangles[2][3] = {{0, 1, 3}, {4, 3, 1}};
    for (int i = 0; i < 2; i++) {
        made_set("meshes/0/primitives/+",
                 "{'attributes':{'POSITION':%d},'indices':%d,'targets':[{'POSITION':%d}],"
                 "'extras':{'targetNames':['Smile']}}",
                 positions, made_accessor("SCALAR", MARI_GLTF_U8, 3, triangles[i], 3), morph);
    }
    made_set("nodes/0", "{'mesh':0,'weights':[0.25]}");
    const mari_mesh *mesh = made_avatar()->meshes;
    assert_int_equal(mesh->vertex_count, 6);
    assert_vec3_near(mesh->positions[mesh->indices[3]], XYZ(1, 1, 0), 0);
    assert_vec3_near(mesh->normals[4], MARI_AXIS_Z, 1e-6);
    assert_string_equal(mesh->morphs[0].name, "Smile");
    assert_near(mesh->morphs[0].default_weight, 0.25, 0);
    assert_int_equal(mesh->morphs[0].delta_count, 2);
    for (int i = 0; i < 2; i++)
        assert_vec3_near(mesh->positions[mesh->morphs[0].vertices[i]], MARI_AXIS_Y, 0);
}

static void strips_and_fans_keep_their_winding(void **state)
{
    (void)state;
    int strip = MADE_FLOATS("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0);
    int fan = MADE_FLOATS("VEC3", 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0);
    made_set("meshes/0/primitives",
             "[{'attributes':{'POSITION':%d},'mode':5},{'attributes':{'POSITION':%d},'mode':1},"
             "{'attributes':{'POSITION':%d},'mode':6}]",
             strip, fan, fan);
    made_set("nodes/0/mesh", "0");
    const mari_mesh *mesh = made_avatar()->meshes;
    assert_int_equal(mesh->index_count, 15);
    for (int i = 0; i < mesh->vertex_count; i++)
        assert_vec3_near(mesh->normals[i], MARI_AXIS_Z, 1e-6);
    assert_warned("no triangles");
}

static void interleaved_quantised_attributes_are_scaled(void **state)
{
    (void)state;
    static const struct {
        int16_t position[4];
        int8_t normal[4];
        uint16_t uv[2];
        uint8_t color[4];
    } vertices[3] = {{{-300, 2, 3}, {0, -128, 0}, {65535, 13107}, {255, 51, 0}},
                     {{1}, {127}, {0}, {0}},
                     {{0, 1}, {127}, {0}, {0}}};
    made_view(vertices, sizeof vertices);
    made_set("bufferViews/0/byteStride", "%zu", sizeof vertices[0]);
    static const int rows[][3] = {
        {3, MARI_GLTF_I16, 0}, {3, MARI_GLTF_I8, 8}, {2, MARI_GLTF_U16, 12}, {3, MARI_GLTF_U8, 16}};
    for (int i = 0; i < 4; i++) {
        made_set("accessors/+",
                 "{'bufferView':0,'count':3,'type':'VEC%d','componentType':%d,'byteOffset':%d,"
                 "'normalized':%s}",
                 rows[i][0], rows[i][1], rows[i][2], i ? "true" : "false");
    }
    made_set("meshes/0/primitives/0/attributes",
             "{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2,'COLOR_0':3}");
    made_set("nodes/0/mesh", "0");
    const mari_mesh *mesh = made_avatar()->meshes;
    assert_vec3_near(mesh->positions[0], XYZ(-300, 2, 3), 0);
    assert_vec3_near(mesh->positions[2], MARI_AXIS_Y, 0);
    assert_vec3_near(mesh->normals[0], XYZ(0, -1, 0), 0);
    assert_vec3_near(XYZ(mesh->uvs[0][0].x, mesh->uvs[0][0].y, 0), XYZ(1, 0.2f, 0), 1e-6);
    assert_vec3_near(XYZ(mesh->colors[0].x, mesh->colors[0].y, mesh->colors[0].w), XYZ(1, 0.2f, 1),
                     1e-6);
}

static void sparse_morphs_work_with_and_without_a_base(void **state)
{
    (void)state;
    made_triangle(0); /* its morph target is accessor 2, in view 2 */
    int values = made_view((const float[]){4, 0, 0, 0, 5, 0}, 24);
    int rising = made_view((const uint8_t[]){0, 1}, 2),
        falling = made_view((const uint8_t[]){1, 0}, 2);
    for (int i = 0; i < 3; i++) {
        made_set("accessors/+",
                 "{%s'type':'VEC3','componentType':5126,'count':3,"
                 "'sparse':{'count':2,'indices':{'bufferView':%d,'componentType':5121},"
                 "'values':{'bufferView':%d}}}",
                 i == 1 ? "'bufferView':2," : "", i == 2 ? falling : rising, values);
    }
    made_set("meshes/0/primitives/0/targets", "[{'POSITION':3},{'POSITION':4},{'NORMAL':5}]");
    const mari_morph_target *morphs = made_avatar()->meshes[0].morphs;
    require(morphs[0].delta_count == 2 && morphs[1].delta_count == 3 && !morphs[0].normal_deltas);
    assert_vec3_near(morphs[0].position_deltas[1], XYZ(0, 5, 0), 0);
    assert_vec3_near(morphs[1].position_deltas[2], XYZ(1, 2, 3), 0);
    assert_vec3_near(morphs[2].normal_deltas[1], XYZ(4, 0, 0), 0);
}

static void weights_are_merged_sorted_and_renormalised(void **state)
{
    (void)state;
    made_body(MADE_VRM1);
    made_triangle(NODE_HEAD);
    made_set("nodes/2/skin", "0");
    made_set("skins/0/joints", "[0,1,2,3,4,5,-1,1]");
    made_set("meshes/0/primitives/0/attributes/JOINTS_0", "%d",
             MADE_FLOATS("VEC4", 0, 1, 7, 2, 3, 0, 0, 0, 6, 99, 4, 0));
    made_set("meshes/0/primitives/0/attributes/WEIGHTS_0", "%d",
             MADE_FLOATS("VEC4", 3, 2, 2, 1, 0, 0, NAN, -1, 1, 1, 1, 0));
    const mari_avatar *avatar = made_avatar();
    const mari_mesh *mesh = avatar->meshes;
    require(avatar->bind_count == 6 && mesh->influence_count == 4);
    require(mesh->binds[0] == 1 && mesh->binds[4] == 3 && mesh->binds[8] == 4);
    assert_vec3_near(XYZ(mesh->weights[0], mesh->weights[1], mesh->weights[2]),
                     XYZ(0.5f, 0.375f, 0.125f), 1e-6);
    assert_warned("have no weight");

    made_set("meshes/0/primitives/0/attributes/JOINTS_1", "%d",
             MADE_FLOATS("VEC4", 4, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
    made_set("meshes/0/primitives/0/attributes/WEIGHTS_1", "%d",
             MADE_FLOATS("VEC4", 10, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
    mesh = made_avatar()->meshes;
    require(mesh->influence_count == 8 && mesh->binds[0] == 4);
    assert_near(mesh->weights[4], 0.05, 1e-6);

    made_set("meshes/0/primitives/0/attributes/WEIGHTS_1", "%d",
             made_floats("VEC4", (const float[12]){0}, 48));
    mesh = made_avatar()->meshes;
    require(mesh->influence_count == 4 && mesh->binds[8] == 4);
}

static void rigid_meshes_follow_their_node_and_only_the_scene_shows(void **state)
{
    (void)state;
    made_triangle(0);
    made_set("nodes/1", "{'children':[0],'mesh':0,'matrix':[0,2,0,0,-2,0,0,0,0,0,2,0,5,6,7,1]}");
    made_set("nodes/2/mesh", "0");
    made_set("scenes/0/nodes", "[1]");
    const mari_avatar *avatar = made_avatar();
    require(avatar->mesh_count == 2 && avatar->bind_count == 2 && avatar->morph_count == 2);
    const mari_mesh *child = &avatar->meshes[1];
    require(child->skin == MARI_NONE && avatar->skeleton->parents[child->joint] == 0);
    mari_mat34 palette[2];
    mari_avatar_palette(palette, avatar, avatar->skeleton->rest_model);
    assert_vec3_near(mari_mat34_point(palette[child->binds[0]], child->positions[1]), XYZ(5, 8, 7),
                     1e-5);
}

static void broken_geometry_is_dropped_or_refused(void **state)
{
    (void)state;
    made_triangle(0);
    made_set(
        "meshes/0/primitives/0/indices", "%d",
        made_accessor("SCALAR", MARI_GLTF_U32, 7, (const uint32_t[]){0, 1, 2, 0, 1, 70000, 2}, 28));
    assert_int_equal(made_avatar()->meshes[0].index_count, 3);
    made_set("accessors/1/count", "2");
    assert_refused(made_glb(), MARI_ERROR_CORRUPT, "NORMAL");
    made_set("accessors/0/count", "4");
    assert_refused(made_glb(), MARI_ERROR_CORRUPT, "accessor 0");
    made_set("meshes/0/primitives/0/attributes/POSITION", "%d", MADE_FLOATS("VEC3", 0, NAN, 0));
    assert_refused(made_glb(), MARI_ERROR_CORRUPT, "NaN");
    made_set("accessors/4", "{'type':'VEC3','componentType':5126,'count':3}");
    made_set("meshes/0/primitives/0/extensions/KHR_draco_mesh_compression", "{}");
    assert_refused(made_glb(), MARI_ERROR_CORRUPT, "buffer view");
}

static void wrong_bounds_and_empty_arrays_change_nothing(void **state)
{
    (void)state;
    made_triangle(0);
    made_set("accessors/0/min", "[5,5,5]");
    made_set("accessors/0/max", "[]");
    static const char *const lists[] = {
        "skins",  "images",         "materials",        "animations",
        "scenes", "extensionsUsed", "nodes/0/children", "meshes/0/weights"};
    for (int i = 0; i < MARI_COUNT_OF(lists); i++) made_set(lists[i], "[]");
    assert_vec3_near(made_avatar()->meshes[0].positions[2], XYZ(0, 1, 2), 0);
    assert_int_equal(made_warnings.count, 0);
}

static void octahedral_normals_point_where_they_did(void **state)
{
    static const float normals[3][4] = {
        {0.36f, -0.48f, 0.8f}, {-0.8f, 0.36f, -0.48f}, {0.48f, -0.8f, -0.36f}};
    for (int bits = 8; bits <= 16; bits += 8) {
        size_t stride = (size_t)bits / 2;
        int16_t folded[3][4];
        uint8_t packed[1024];
        meshopt_encodeFilterOct(folded, 3, stride, bits, normals[0]);
        meshopt_encodeVertexVersion(0);
        size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, folded, 3, stride);
        made_begin(state);
        int accessor =
            made_accessor("VEC3", bits == 8 ? MARI_GLTF_I8 : MARI_GLTF_I16, 3, packed, size);
        made_set("accessors/0/normalized", "true");
        made_set("bufferViews/0/byteStride", "%zu", stride);
        made_set("bufferViews/0/extensions/EXT_meshopt_compression",
                 "{'buffer':0,'byteLength':%zu,'mode':'ATTRIBUTES','filter':'OCTAHEDRAL',"
                 "'count':3,'byteStride':%zu}",
                 size, stride);
        made_triangle(0);
        made_set("meshes/0/primitives/0/attributes/NORMAL", "%d", accessor);
        const mari_mesh *mesh = made_avatar()->meshes;
        for (int i = 0; i < 3; i++) {
            assert_vec3_near(mesh->normals[i], XYZ(normals[i][0], normals[i][1], normals[i][2]),
                             4.0 / (1 << bits));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        made_test(shared_vertex_buffers_keep_only_used_vertices),
        made_test(strips_and_fans_keep_their_winding),
        made_test(interleaved_quantised_attributes_are_scaled),
        made_test(octahedral_normals_point_where_they_did),
        made_test(sparse_morphs_work_with_and_without_a_base),
        made_test(weights_are_merged_sorted_and_renormalised),
        made_test(rigid_meshes_follow_their_node_and_only_the_scene_shows),
        made_test(broken_geometry_is_dropped_or_refused),
        made_test(wrong_bounds_and_empty_arrays_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
