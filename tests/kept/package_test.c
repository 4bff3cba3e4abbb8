/* Packages keep their appearance. v2/flag.mpack is one triangle, and the values here are those of
 * the glTF that it was made from. */
#include "base/buffer.h"
#include "harness/checked.h"
#include "harness/harness.h"
#include <marionette/package.h>

static mari_package *load(const char *path)
{
    mari_error error;
    mari_buffer bytes = test_read_file(path);
    mari_package *package = mari_package_from_bytes(mari_buffer_bytes(&bytes), NULL, &error);
    mari_buffer_release(&bytes);
    assert_done(package, error);
    return package;
}

static void a_package_of_version_2_has_its_whole_appearance(void **state)
{
    (void)state;
    mari_package *package = load(TEST_SOURCE "/tests/kept/v2/flag.mpack");
    const mari_package_mesh *mesh = &mari_package_describe(package)->mesh;
    const mari_material *cloth = mesh->appearance.materials;
    assert_non_null(mari_package_find_clip(package, "rise"));
    assert_string_equal(cloth->name, "cloth");
    assert_true(cloth->shading == MARI_SHADING_MTOON && cloth->alpha_mode == MARI_ALPHA_MASK);
    assert_true(cloth->double_sided && cloth->alpha_cutoff == 0.25f);
    assert_vec3_near(cloth->mtoon.shade_color, ((mari_vec3){0.5f, 0.25f, 0.125f}), 1e-6);
    assert_int_equal(cloth->mtoon.outline_mode, MARI_OUTLINE_SCREEN);
    assert_true(cloth->mtoon.outline_width == 0.01f && cloth->mtoon.uv_rotation_speed == 3.0f);
    assert_int_equal(cloth->slots[MARI_SLOT_SHADE].uv_set, 1);
    const mari_texture *texture = &mesh->appearance.textures[cloth->slots[MARI_SLOT_SHADE].texture];
    assert_true(texture->wrap_u == MARI_TEXTURE_CLAMP && texture->wrap_v == MARI_TEXTURE_REPEAT);
    assert_memory_equal(mesh->images[texture->image].data, "\x89PNG", 4);
    uint32_t last = mesh->indices[2];
    assert_near(mesh->skin.positions[last].x, 0.7f, 1e-6);
    assert_true(mesh->uvs[last].x == 3.0f && mesh->appearance.uvs[0][last].x == 1.0f);
    assert_true(mesh->appearance.uvs[1][last].x == 0.25f);
    mari_package_destroy(package);
}

static void a_package_of_version_1_looks_plain(void **state)
{
    (void)state;
    mari_package *package = load(TEST_SOURCE "/tests/kept/v1/puppet.mpack");
    const mari_package_mesh *mesh = &mari_package_describe(package)->mesh;
    assert_ptr_equal(mesh->appearance.uvs[0], mesh->uvs);
    for (int i = 0; i < mesh->material_count; i++) {
        const mari_material *material = &mesh->appearance.materials[i];
        int texture = material->slots[MARI_SLOT_BASE].texture;
        assert_int_equal(texture == MARI_NONE ? MARI_NONE
                                              : mesh->appearance.textures[texture].image,
                         mesh->materials[i].image);
        assert_true(material->base_color.y == mesh->materials[i].base_color.y);
    }
    mari_package_destroy(package);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_package_of_version_2_has_its_whole_appearance),
        cmocka_unit_test(a_package_of_version_1_looks_plain)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
