#include "base/buffer.h"
#include "formats/obj/read.h"
#include "harness/avatar_reader.h"
#include "support/file.h"
#include <string.h>

static const char house[] = TEST_SOURCE "/fuzz/seeds/obj/house.obj";

static void groups_become_meshes_with_their_materials(void **state)
{
    (void)state;
    mari_avatar *avatar = mari_avatar_load(house, NULL, NULL);
    assert_non_null(avatar);
    assert_int_equal(avatar->mesh_count, 2);
    const mari_mesh *wall = &avatar->meshes[0], *roof = &avatar->meshes[1];
    assert_string_equal(wall->name, "wall");
    assert_int_equal(wall->index_count, 6);
    assert_int_equal(roof->index_count, 3);
    for (int i = 0; i < wall->vertex_count; i++)
        assert_true(wall->uvs[0][i].y == (wall->positions[i].x == 2.0f ? 0.75f : 1.0f));
    assert_true(roof->positions[0].y + roof->positions[1].y + roof->positions[2].y == 4.0f);

    const mari_material *brick = &avatar->materials[wall->parts->material];
    const mari_material *glass = &avatar->materials[roof->parts->material];
    assert_string_equal(brick->name, "red brick");
    assert_true(brick->base_color.y == 0.25f && brick->roughness == 0.5f);
    assert_true(glass->alpha_mode == MARI_ALPHA_BLEND && glass->metallic == 1.0f);
    mari_avatar_destroy(avatar);
}

static void faults_are_refused(void **state)
{
    (void)state;
    static const char *const faulty[] = {"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4\n",
                                         "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1/1 2 3\n",
                                         "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 2",
                                         "v 0 0 0\nv 1 0 nan\nv 0 1 0\nf 1 2 3\n", "v 0 0 0\n"};
    for (int i = 0; i < MARI_COUNT_OF(faulty); i++) {
        assert_true(mari_obj_recognise(test_text(faulty[i])));
        assert_null(mari_avatar_from_bytes(test_text(faulty[i]), NULL, NULL));
    }
    assert_false(mari_obj_recognise(test_text("# notes\nv is a letter\n")));

    mari_load_options options = mari_load_defaults();
    mari_error error;
    options.limits.vertices = 4;
    assert_null(mari_avatar_load(house, &options, &error));
    assert_int_equal(error.code, MARI_ERROR_LIMIT);
}

static void a_cut_file_or_no_memory_gives_a_message(void **state)
{
    (void)state;
    mari_buffer file = {0};
    assert_true(mari_file_read(&file, house, SIZE_MAX, NULL));
    test_mistreat_avatar_reader(mari_avatar_from_obj, mari_buffer_bytes(&file));
    mari_buffer_release(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_become_meshes_with_their_materials),
        cmocka_unit_test(faults_are_refused),
        cmocka_unit_test(a_cut_file_or_no_memory_gives_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
