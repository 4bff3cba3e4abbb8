/* flag.usdc is flag.usda as OpenUSD's usdcat stores it. */
#include "formats/usd/read.h"
#include "harness/avatar_reader.h"
#include "harness/checked.h"
#include "harness/distances.h"
#include "harness/generated_avatar.h"
#include "harness/motion_reader.h"
#include "harness/plain_skin.h"
#include "usd/posed.h"
#include <marionette/export.h>
#include <stdlib.h>
#include <string.h>

static const char *const flags[] = {TEST_SOURCE "/fuzz/seeds/usd/flag.usda",
                                    TEST_SOURCE "/fuzz/seeds/usd/flag.usdc"};

static void expect_pose(const mari_avatar *avatar, const mari_motion *motion, int clip, float time,
                        const mari_vec3 *expected, int count)
{
    mari_vec3 *posed = test_usd_pose(avatar, motion, clip, time);
    assert_at_most(test_farthest(posed, avatar->vertex_count, expected, count), 1e-4);
    assert_at_most(test_farthest(expected, count, posed, avatar->vertex_count), 1e-4);
    free(posed);
}

static void the_flag_waves_in_metres_with_y_up(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        mari_avatar *avatar = test_load_avatar(flags[i]);
        mari_motion *motion = test_load_motion(flags[i]);
        assert_int_equal(motion->clip_count, 2);
        assert_string_equal(motion->clips[0].name, "Wave");
        assert_near(motion->clips[0].duration, 1.0, 1e-6);
        expect_pose(avatar, motion, 0, 1.0f,
                    (mari_vec3[]){{2, 0, 0}, {3, -0.5f, 0}, {2, 1, -1}, {2, 1, 0}}, 4);
        assert_string_equal(motion->clips[1].name, "Stretch");
        expect_pose(avatar, motion, 1, 0.5f,
                    (mari_vec3[]){{0, 0, 0}, {1, 0, 0}, {1, 1.5f, 0}, {0, 1.5f, 0}}, 4);
        expect_pose(avatar, motion, MARI_NONE, 0.0f,
                    (mari_vec3[]){{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}, 4);
        assert_near(avatar->meshes[0].uvs[0][1].y, 0.75, 1e-6);
        assert_near(avatar->materials[0].roughness, 0.25, 1e-6);
        assert_string_equal(avatar->licence.copyright, "Made for \"tests\"");
        mari_avatar_destroy(avatar);
        mari_motion_destroy(motion);
    }
}

static bool refuse_resource(mari_buffer *bytes, void *context, const char *path, mari_error *error)
{
    (void)bytes;
    ++*(int *)context;
    require(!strstr(path, ".."));
    return mari_fail(error, MARI_ERROR_IO, "missing");
}

static void a_texture_is_sought_inside_the_folder_and_named(void **state)
{
    (void)state;
    test_warnings warnings = {0};
    int requests = 0;
    mari_load_options options = mari_load_defaults();
    options.observer = test_observer(&warnings);
    options.read_resource = refuse_resource;
    options.resource_context = &requests;
    mari_error error;
    mari_avatar *avatar = mari_avatar_load(flags[0], &options, &error);
    assert_done(avatar, error);
    require(requests > 0 && strstr(warnings.text, "dye.png"));
    mari_avatar_destroy(avatar);
}

static mari_buffer export_takes(mari_export_format format, mari_export_content content,
                                const mari_avatar *avatar, mari_take *const *takes, int count)
{
    mari_buffer file = {0};
    mari_error error;
    assert_done(mari_export_to_bytes(&file, format, avatar, (const mari_take *const *)takes, count,
                                     &(mari_export_options){.content = content}, &error),
                error);
    return file;
}

static void we_read_back_what_we_write(void **state)
{
    (void)state;
    mari_avatar *source = test_generate_avatar((test_tentacles){4, 6, 8, 4, 8});
    mari_take *takes[] = {test_generate_take(source, "calm", 3, 0.5f),
                          test_generate_take(source, "wild", 6, 1.0f)};
    takes[1]->placement.translation.z = 3.0f;
    mari_vec3 *expected = calloc((size_t)source->vertex_count, sizeof *expected);
    require(expected);
    test_plain_skin(expected, NULL, source, mari_take_locals(takes[1], 2),
                    mari_take_morphs(takes[1], 2));
    for (int i = 0; i < source->vertex_count; i++) expected[i].z += 3.0f;
    for (mari_export_content content = 0; content <= MARI_EXPORT_VERTEX_CACHE; content++) {
        mari_buffer file = export_takes(MARI_EXPORT_USDZ, content, source, takes, 2);
        mari_error error;
        mari_avatar *avatar = mari_avatar_from_bytes(mari_buffer_bytes(&file), NULL, &error);
        assert_done(avatar, error);
        mari_motion *motion =
            test_read_motion(mari_motion_from_bytes, mari_buffer_bytes(&file), NULL);
        assert_int_equal(motion->clip_count, 2);
        assert_string_equal(motion->clips[1].name, "wild");
        assert_near(motion->clips[1].duration, 5.0 / 30.0, 1e-6);
        if (content != MARI_EXPORT_ANIMATION_ONLY) {
            expect_pose(avatar, motion, 1, 2.0f / 30.0f, expected, source->vertex_count);
            assert_int_equal(avatar->material_count, source->material_count);
            for (int i = 0; i < source->material_count; i++) {
                const mari_material *read = &avatar->materials[i], *own = &source->materials[i];
                assert_string_equal(read->name, *own->name ? own->name : read->name);
                assert_int_equal(read->alpha_mode, own->alpha_mode);
                assert_int_equal(read->slots[0].texture == MARI_NONE,
                                 own->slots[0].texture == MARI_NONE);
            }
        }
        mari_avatar_destroy(avatar);
        mari_motion_destroy(motion);
        mari_buffer_release(&file);
    }
    free(expected);
    for (int i = 0; i < 2; i++) mari_take_destroy(takes[i]);
    mari_avatar_destroy(source);
}

static void composition_is_refused_with_advice(void **state)
{
    (void)state;
    static const char *const layers[] = {
        "#usda 1.0\n(subLayers = [@a.usd@ (offset = 2)])\ndef Xform \"A\" {}",
        "#usda 1.0\nover \"A\" (prepend references = @a.usd@</B>) {}",
        "#usda 1.0\ndef Xform \"A\" (payload = @a.usd@) {}",
        "#usda 1.0\ndef Xform \"A\" (inherits = </B>) {}",
        ("#usda 1.0\ndef Xform \"A\" (variants = { string look = \"red\" }) {\n"
         "variantSet \"look\" = { \"red\" { def Mesh \"M\" {} } } }")};
    for (int i = 0; i < MARI_COUNT_OF(layers); i++) {
        const mari_error *error =
            test_refuse_motion(mari_motion_from_usd, test_text(layers[i]), NULL);
        assert_int_equal(error->code, MARI_ERROR_UNSUPPORTED);
        require(strstr(error->message, "usdcat --flatten"));
    }
}

static void limits_hold(void **state)
{
    (void)state;
    mari_buffer file = test_read_file(flags[1]);
    for (int i = 0; i < 5; i++) {
        mari_load_options options = mari_load_defaults();
        mari_limits *limits = &options.limits;
        int *counts[] = {&limits->joints, &limits->depth, &limits->frames, &limits->vertices};
        if (i < 4) *counts[i] = 1;
        if (i == 4) limits->memory_bytes = 2000;
        mari_error error;
        if (i == 3) {
            require(!mari_avatar_from_usd(mari_buffer_bytes(&file), &options, &error));
        } else {
            error = *test_refuse_motion(mari_motion_from_usd, mari_buffer_bytes(&file), limits);
        }
        assert_int_equal(error.code, MARI_ERROR_LIMIT);
    }
    mari_buffer_release(&file);
}

static void cut_off_files_and_a_failing_allocator_give_errors(void **state)
{
    (void)state;
    mari_avatar *source = test_generate_avatar((test_tentacles){1, 2, 3, 3, 4});
    mari_take *take = test_generate_take(source, "calm", 3, 0.5f);
    mari_buffer files[] = {test_read_file(flags[0]), test_read_file(flags[1]),
                           export_takes(MARI_EXPORT_USDZ, MARI_EXPORT_SKINNED, source, &take, 1)};
    for (int i = 0; i < MARI_COUNT_OF(files); i++) {
        mari_bytes file = mari_buffer_bytes(&files[i]);
        require(test_mistreat_reader(mari_motion_from_usd, file, 7) > file.size * 9 / 10);
        test_mistreat_avatar_reader(mari_avatar_from_usd, file);
        mari_buffer_release(&files[i]);
    }
    mari_take_destroy(take);
    mari_avatar_destroy(source);
}

/* Its crate has compressed arrays. The points are OpenUSD's, at time code 13. */
static void a_real_archive_is_skinned_as_openusd_does_it(void **state)
{
    (void)state;
    static const mari_vec3 expected[] = {{0.01587f, 0.95712f, 0.10415f},
                                         {0.05505f, 1.49388f, 0.14970f},
                                         {-0.01278f, 1.29755f, -0.09400f},
                                         {-0.10690f, 1.28525f, -0.07515f},
                                         {0.15978f, 1.40040f, 0.13839f}};
    const char *path = test_corpus_path("usd/CesiumMan.usdz");
    mari_avatar *avatar = test_load_avatar(path);
    mari_motion *motion = test_load_motion(path);
    mari_vec3 *posed = test_usd_pose(avatar, motion, 0, 0.5f);
    assert_at_most(test_farthest(expected, MARI_COUNT_OF(expected), posed, avatar->vertex_count),
                   2e-5);
    assert_int_equal(avatar->image_count, 1);
    free(posed);
    mari_avatar_destroy(avatar);
    mari_motion_destroy(motion);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_flag_waves_in_metres_with_y_up),
        cmocka_unit_test(a_texture_is_sought_inside_the_folder_and_named),
        cmocka_unit_test(we_read_back_what_we_write),
        cmocka_unit_test(composition_is_refused_with_advice),
        cmocka_unit_test(limits_hold),
        cmocka_unit_test(cut_off_files_and_a_failing_allocator_give_errors),
        cmocka_unit_test(a_real_archive_is_skinned_as_openusd_does_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
