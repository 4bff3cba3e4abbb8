/* What an avatar tells a caller, against the JSON of its own file. */
#include "harness/checked.h"
#include "harness/json_parts.h"
#include <marionette/avatar.h>
#include <marionette/sample.h>
#include <string.h>

typedef struct opened {
    mari_avatar *avatar;
    json_t *json;
} opened;

static opened open_file(mari_bytes file)
{
    mari_error error;
    mari_avatar *avatar = mari_avatar_from_bytes(file, NULL, &error);
    assert_done(avatar, error);
    return (opened){avatar, test_glb_json(file)};
}

static opened open_sample(void)
{
    mari_buffer bytes = {0};
    require(mari_sample_avatar_to_bytes(&bytes, NULL));
    opened file = open_file(mari_buffer_bytes(&bytes));
    mari_buffer_release(&bytes);
    return file;
}

static void close_file(opened file)
{
    mari_avatar_destroy(file.avatar);
    json_decref(file.json);
}

static json_t *extension(opened file, const char *name, const char *member)
{
    return json_object_get(json_object_get(json_object_get(file.json, "extensions"), name), member);
}

static void the_sample_tells_its_licence_and_expressions(void **state)
{
    (void)state;
    opened file = open_sample();
    const mari_licence *licence = mari_avatar_licence(file.avatar);
    assert_true(licence->has_terms && licence->allows_redistribution);
    assert_int_equal(licence->commercial_use, MARI_COMMERCIAL_CORPORATION);
    assert_int_equal(licence->author_count, 1);
    assert_string_equal(licence->authors[0], "The Marionette authors");
    mari_buffer credit = {0};
    require(mari_avatar_credit(&credit, file.avatar, NULL));
    assert_non_null(strstr((const char *)credit.data, " by The Marionette authors; CC0"));
    mari_buffer_release(&credit);

    json_t *presets = json_object_get(extension(file, "VRMC_vrm", "expressions"), "preset");
    assert_int_equal(mari_avatar_expression_count(file.avatar), json_object_size(presets));
    for (int i = 0; i < mari_avatar_expression_count(file.avatar); i++) {
        const mari_expression *expression = &mari_avatar_expressions(file.avatar)[i];
        json_t *binds =
            json_object_get(json_object_get(presets, expression->name), "morphTargetBinds");
        assert_int_equal(expression->morph_bind_count, json_array_size(binds));
        assert_int_equal(mari_avatar_find_expression(file.avatar, expression->name), i);
    }
    assert_int_equal(mari_avatar_find_expression(file.avatar, "bored"), MARI_NONE);
    close_file(file);
}

static void check_mesh(opened file, int index)
{
    mari_mesh_info mesh = mari_avatar_describe_mesh(file.avatar, index);
    json_t *stored = test_json_item(file.json, "meshes", index);
    assert_string_equal(mesh.name, mari_json_string(stored, "name", ""));
    assert_int_equal(mesh.part_count, json_array_size(json_object_get(stored, "primitives")));
    int indices = 0;
    for (int i = 0; i < mesh.part_count; i++) {
        mari_mesh_part_info part = mari_avatar_describe_part(file.avatar, index, i);
        json_t *primitive = test_json_item(stored, "primitives", i);
        int accessor = (int)json_integer_value(json_object_get(primitive, "indices"));
        json_t *count = json_object_get(test_json_item(file.json, "accessors", accessor), "count");
        assert_int_equal(part.material, json_integer_value(json_object_get(primitive, "material")));
        assert_int_equal(part.first_index, indices);
        assert_int_equal(part.index_count, json_integer_value(count));
        indices += part.index_count;
    }
    assert_int_equal(mesh.index_count, indices);
    for (int i = 0; i < mesh.index_count; i++)
        assert_in_range(mesh.indices[i], 0, mesh.vertex_count - 1);
    for (int i = 0; i < mesh.morph_count; i++) {
        json_t *name = test_json_item(json_object_get(stored, "extras"), "targetNames", i);
        assert_string_equal(mari_avatar_morph_name(file.avatar, mesh.first_morph + i),
                            json_string_value(name));
    }
    for (int vertex = 0; vertex < mesh.vertex_count; vertex++) {
        float sum = 0.0f;
        for (int i = 0; i < mesh.influence_count; i++)
            sum += mesh.weights[vertex * mesh.influence_count + i];
        assert_near(sum, 1.0, 1e-5);
        assert_near(mari_vec3_length(mesh.normals[vertex]), 1.0, 1e-4);
    }
}

static void the_sample_tells_its_meshes_and_materials(void **state)
{
    (void)state;
    opened file = open_sample();
    int meshes = mari_avatar_mesh_count(file.avatar);
    assert_int_equal(meshes, json_array_size(json_object_get(file.json, "meshes")));
    for (int i = 0; i < meshes; i++) check_mesh(file, i);
    int materials = mari_avatar_material_count(file.avatar);
    assert_int_equal(materials, json_array_size(json_object_get(file.json, "materials")));
    for (int i = 0; i < materials; i++) {
        mari_material_info material = mari_avatar_describe_material(file.avatar, i);
        json_t *stored = test_json_item(file.json, "materials", i);
        assert_string_equal(material.name, mari_json_string(stored, "name", ""));
        assert_int_equal(material.shading, MARI_SHADING_MTOON);
        assert_int_equal(material.double_sided,
                         json_is_true(json_object_get(stored, "doubleSided")));
    }
    close_file(file);
}

static void an_old_vrm_tells_its_terms_and_a_plain_model_has_none(void **state)
{
    (void)state;
    opened file = open_file(test_corpus_bytes("avatars/chad.vrm"));
    json_t *meta = extension(file, "VRM", "meta");
    const mari_licence *licence = mari_avatar_licence(file.avatar);
    assert_string_equal(licence->licence_name, mari_json_string(meta, "licenseName", "?"));
    assert_string_equal(licence->authors[0], mari_json_string(meta, "author", "?"));
    close_file(file);

    file = open_file(test_corpus_bytes("gltf/animated_morph_cube.glb"));
    assert_false(mari_avatar_licence(file.avatar)->has_terms);
    assert_int_equal(mari_avatar_expression_count(file.avatar), 0);
    assert_int_equal(mari_avatar_morph_count(file.avatar), 2);
    assert_int_equal(mari_avatar_describe_material(file.avatar, 0).shading, MARI_SHADING_PBR);
    mari_buffer credit = {0};
    require(mari_avatar_credit(&credit, file.avatar, NULL) && credit.data);
    assert_string_equal((const char *)credit.data, "");
    mari_buffer_release(&credit);
    close_file(file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sample_tells_its_licence_and_expressions),
        cmocka_unit_test(the_sample_tells_its_meshes_and_materials),
        cmocka_unit_test(an_old_vrm_tells_its_terms_and_a_plain_model_has_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
