#include "bake/reference.h"

#include "support/file.h"
#include <stdio.h>
#include <string.h>

static const char *saved(mari_shrink_report *report, const mari_bake *bake, const char *name)
{
    const char *folder = test_scratch_path(name);
    mari_error error;
    mari_bake_save_options options = {.compress = true, .report = report};
    assert_done(mari_bake_save(bake, folder, &options, &error), error);
    return folder;
}

static void assert_same_texels(const mari_bake *read, const mari_bake *bake)
{
    for (int i = 0; i < bake->material_count; i++) {
        const mari_material *material = &bake->materials[i].surface;
        for (int step = 0; step < 64; step++) {
            mari_vec2 uv = {0.13f * (float)step, 0.017f * (float)step};
            /* These pictures are small, and so lose nothing. */
            assert_memory_equal(mari_bake_texel(read, material->slots, uv),
                                mari_bake_texel(bake, material->slots, uv),
                                material->alpha_mode == MARI_ALPHA_OPAQUE ? 3 : 4);
        }
    }
}

static void it_plays_within_the_error_that_it_states(void **state)
{
    (void)state;
    enum { rigid, dual, stretched, vat, kind_count };
    mari_avatar *avatar = test_generate_avatar((test_tentacles){4, 10, 25, 8, 8});
    for (int kind = 0; kind < kind_count; kind++) {
        mari_take *take = test_generate_take(avatar, "wave", 40, 1);
        for (int frame = 0; kind == stretched && frame < take->frame_count; frame++)
            mari_take_locals(take, frame)[3].scale.x = 2;
        mari_bake_options options =
            test_bake_options(kind == vat ? MARI_BAKE_VAT : MARI_BAKE_BONES);
        options.dual_quaternion = kind == dual;
        mari_bake *bake = test_bake(take, &options);
        mari_shrink_report report;
        mari_error error;
        mari_bake *read = mari_bake_load(saved(&report, bake, "small"), NULL, &error);
        assert_done(read, error);
        assert_at_most(read->position_error, 0.0005f);
        if (kind != dual) {
            float worst = test_worst_copy_error(read, bake, 0, take, 1);
            assert_at_most(worst, read->position_error + 1e-6f);
            assert_near(worst, report.position_error, bake->position_error + 1e-6f);
        }
        mari_bake_info info = mari_bake_describe(bake);
        assert_at_most((double)report.file_bytes,
                       (kind == vat ? 0.7 : 0.5) *
                           (double)(info.mesh_bytes + info.animation_bytes + info.morph_bytes));
        assert_memory_equal(read->mesh.indices, bake->mesh.indices,
                            (size_t)(bake->mesh.index_count * bake->mesh.index_size));
        for (int i = 0; i < bake->mesh.vertex_count; i++)
            assert_near(read->mesh.uvs[i].x, bake->mesh.uvs[i].x, 1.0 / 16384);
        assert_same_texels(read, bake);
        mari_bake_destroy(read);
        mari_bake_destroy(bake);
        mari_take_destroy(take);
    }
    mari_avatar_destroy(avatar);
}

static mari_bake *tiny_bake(mari_bake_mode mode)
{
    mari_avatar *avatar = test_generate_avatar((test_tentacles){2, 2, 3, 3, 4});
    mari_take *take = test_generate_take(avatar, "wave", 6, 1);
    mari_bake_options options = test_bake_options(mode);
    mari_bake *bake = test_bake(take, &options);
    mari_take_destroy(take);
    mari_avatar_destroy(avatar);
    return bake;
}

static void a_file_that_is_cut_short_is_named(void **state)
{
    (void)state;
    static const char *const stems[] = {"positions",  "normals", "uvs",    "colors",    "ids",
                                        "influences", "indices", "frames", "constants", "pictures"};
    mari_bake *bake = tiny_bake(MARI_BAKE_BONES);
    const char *folder = saved(NULL, bake, "cut");
    for (int i = 0; i < MARI_COUNT_OF(stems); i++) {
        char path[1024];
        snprintf(path, sizeof path, "%s/%s.packed", folder, stems[i]);
        mari_buffer whole = test_read_file(path);
        test_write_file(path, (mari_bytes){whole.data, whole.size - 1});
        mari_error error;
        assert_null(mari_bake_load(folder, NULL, &error));
        assert_int_equal(error.code, MARI_ERROR_CORRUPT);
        assert_non_null(strstr(error.message, mari_path_name(path)));
        test_write_file(path, mari_buffer_bytes(&whole));
        mari_buffer_release(&whole);
    }
    mari_bake_destroy(bake);
}

static void the_geometry_mode_is_refused(void **state)
{
    (void)state;
    mari_bake *bake = tiny_bake(MARI_BAKE_GEOMETRY);
    const char *folder = test_scratch_path("geometry");
    mari_error error;
    assert_false(mari_bake_save(bake, folder, &(mari_bake_save_options){.compress = true}, &error));
    assert_int_equal(error.code, MARI_ERROR_UNSUPPORTED);
    assert_false(mari_path_exists(folder));
    mari_bake_destroy(bake);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_plays_within_the_error_that_it_states),
                                       cmocka_unit_test(a_file_that_is_cut_short_is_named),
                                       cmocka_unit_test(the_geometry_mode_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
