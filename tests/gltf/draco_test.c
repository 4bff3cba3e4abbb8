/* Meshes compressed with Draco. */
#include "gltf/made_file.h"
#include "harness/avatar_reader.h"

/* From Draco's own encoder: a tetrahedron with edges of 1, 2 and 3 m along X, Y and Z. Attribute 0
 * is its positions, and attribute 1 has UVs of (x, y / 2). */
static const uint8_t tetrahedron[] = {
    68,  82, 65,  67, 79,  2,  2, 1,   1,  0,  0,  0,  4,   4,   1,   3, 0,  0, 1,  47, 1,
    1,   16, 255, 2,  102, 64, 2, 255, 0,  0,  0,  0,  0,   1,   0,   9, 3,  0, 0,  2,  1,
    3,   9,  2,   0,  1,   2,  1, 1,   1,  0,  15, 3,  1,   16,  47,  1, 48, 3, 0,  80, 130,
    4,   0,  86,  85, 1,   0,  0, 96,  85, 1,  0,  85, 149, 85,  5,   0, 0,  0, 0,  0,  0,
    255, 63, 0,   0,  0,   0,  0, 0,   0,  0,  0,  0,  0,   0,   0,   0, 0,  0, 64, 64, 14,
    1,   1,  1,   0,  3,   3,  1, 32,  1,  32, 3,  0,  32,  132, 136, 9, 0,  0, 0,  0,  255,
    15,  0,  0,   0,  0,   0,  0, 0,   0,  0,  0,  0,  0,   128, 63,  12};

static void made_tetrahedron(size_t stream_size)
{
    made_set("nodes/0/mesh", "0");
    made_set("accessors", "[{'type':'VEC3','componentType':5126,'count':4},"
                          "{'type':'VEC2','componentType':5126,'count':4},"
                          "{'type':'SCALAR','componentType':5123,'count':12}]");
    made_set("meshes/0/primitives/0", "{'attributes':{'POSITION':0,'TEXCOORD_0':1},'indices':2}");
    made_set("meshes/0/primitives/0/extensions/KHR_draco_mesh_compression",
             "{'bufferView':%d,'attributes':{'POSITION':0,'TEXCOORD_0':1}}",
             made_view(tetrahedron, stream_size));
}

static void a_stream_gives_triangles_and_attributes(void **state)
{
    (void)state;
    made_tetrahedron(sizeof tetrahedron);
    const mari_mesh *mesh = made_avatar()->meshes;
    require(mesh->vertex_count == 4 && mesh->index_count == 12);
    const mari_vec3 *at = mesh->positions;
    float volume = 0.0f;
    for (const uint32_t *t = mesh->indices; t < mesh->indices + 12; t += 3)
        volume += mari_vec3_dot(at[t[0]], mari_vec3_cross(at[t[1]], at[t[2]])) / 6.0f;
    assert_near(volume, 1.0, 1e-3);
    for (int i = 0; i < 4; i++) {
        assert_near(mesh->uvs[0][i].x, at[i].x, 1e-3);
        assert_near(mesh->uvs[0][i].y, at[i].y / 2, 1e-3);
    }
    test_mistreat_avatar_reader(mari_avatar_from_gltf, made_glb());
}

static void a_cut_stream_or_one_past_the_limit_is_refused(void **state)
{
    for (size_t size = 1; size < sizeof tetrahedron; size++) {
        made_begin(state);
        made_tetrahedron(size);
        assert_refused(made_glb(), MARI_ERROR_CORRUPT, "Draco");
    }
    made_tetrahedron(sizeof tetrahedron);
    made_options.limits.vertices = 3;
    assert_refused(made_glb(), MARI_ERROR_LIMIT, "Draco");
}

int main(void)
{
    const struct CMUnitTest tests[] = {made_test(a_stream_gives_triangles_and_attributes),
                                       made_test(a_cut_stream_or_one_past_the_limit_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
