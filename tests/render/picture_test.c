/* The pictures of `marionette render`, read back from their files. */
#include "io/stored_files.h"
#include "likeness.h"
#include "picture/picture.h"
#include "stage.h"
#include <marionette/export.h>

static mari_arena arena;

static mari_picture_options small_picture(void)
{
    test_stage stage = test_stage_open(MARI_GL_ANY); /* for its skip */
    test_stage_close(&stage);
    mari_picture_options options = mari_picture_defaults();
    options.output = test_scratch_path("picture.png");
    options.size = (mari_picture_size){120, 160};
    return options;
}

static mari_pixels picture_of_take(const mari_take *take, mari_bake_mode mode,
                                   const mari_picture_options *options)
{
    mari_error error;
    mari_bake *bake = test_quick_bake(take->avatar, &take, 1, mode);
    assert_done(mari_picture_from_bakes((const mari_bake *[]){bake}, 1, options, &error), error);
    mari_bake_destroy(bake);
    return test_read_picture(&arena, options->output);
}

/* bakes_test.sh does the same for real avatars. */
static void a_huge_meshs_bakes_look_like_its_glb(void **state)
{
    (void)state;
    mari_error error;
    mari_picture_options options = small_picture();
    options.time = 0.2f; /* the middle of a span of `geometry` */
    mari_avatar *avatar = test_generate_avatar(TEST_HUGE_TENTACLES);
    avatar->expressions[0].material_bind_count = 0; /* a GLB read as a model has no expressions */
    mari_take *take = test_generate_take(avatar, "wave", 45, 1);
    take->frame_count = 9, take->loops = false; /* its start is enough */
    const char *glb = test_scratch_path("take.glb");
    mari_export_options export = mari_export_defaults();
    assert_done(mari_export(glb, avatar, (const mari_take *[]){take}, 1, &export, &error) &&
                    mari_picture_from_files(&glb, 1, &options, NULL, &error),
                error);
    mari_pixels expected = test_read_picture(&arena, options.output);
    for (mari_bake_mode mode = MARI_BAKE_BONES; mode <= MARI_BAKE_GEOMETRY; mode++)
        test_same_picture(mari_bake_mode_names[mode], picture_of_take(take, mode, &options),
                          expected);
    mari_take_destroy(take);
    mari_avatar_destroy(avatar);
}

static void a_sheets_json_finds_each_frame(void **state)
{
    (void)state;
    mari_error error;
    mari_picture_options options = small_picture();
    mari_avatar *avatar = test_generate_avatar(TEST_SMALL_TENTACLES);
    mari_take *take = test_generate_take(avatar, "wave", 31, 1);
    options.transparent = true;
    options.time = 0.8f;
    mari_pixels still = picture_of_take(take, MARI_BAKE_VAT, &options);
    assert_int_equal(still.rgba[3], 0);
    options.time = 0, options.sheet = 5, options.columns = 3;
    mari_pixels sheet = picture_of_take(take, MARI_BAKE_VAT, &options);
    assert_int_equal(sheet.width, 3 * still.width);
    assert_int_equal(sheet.height, 2 * still.height);

    mari_load_options load = mari_load_defaults();
    json_t *layout = mari_stored_file_load(
        test_scratch_path("picture.sheet.json"),
        &(mari_stored_format){"sheet", 1, (const char *[]){"frames", "meta", NULL}}, &load, &error);
    assert_done(layout, error);
    const json_t *last = json_array_get(json_object_get(layout, "frames"), 4);
    assert_int_equal(mari_json_int(last, "duration", 0), 200);
    int x = mari_json_int(json_object_get(last, "frame"), "x", 0);
    int y = mari_json_int(json_object_get(last, "frame"), "y", 0);
    for (int row = 0; row < still.height; row++) {
        assert_memory_equal(sheet.rgba + 4 * ((y + row) * sheet.width + x),
                            still.rgba + 4 * row * still.width, 4 * (size_t)still.width);
    }
    json_decref(layout);
    mari_take_destroy(take);
    mari_avatar_destroy(avatar);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_huge_meshs_bakes_look_like_its_glb),
        cmocka_unit_test(a_sheets_json_finds_each_frame),
    };
    arena = mari_arena_begin(NULL, SIZE_MAX);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    mari_arena_release(&arena);
    return failures;
}
