/* What block textures do to the pictures, and their files. tests/render/blocks_test.c has a GPU
 * decode the blocks. */
#include "asset/bake_decode.h"
#include "bake/painted.h"
#include <stdio.h>
#include <string.h>

enum { side = 256 };

static void paint_noise(uint8_t *rgba, int x, int y, int image)
{
    uint32_t hash = (uint32_t)(x + 1000 * y + 7 * image) * 2654435761u;
    memcpy(rgba, &hash, 4);
}

static int begin_avatar(void **state)
{
    mari_avatar *avatar = *state = test_generate_avatar((test_tentacles){4, 2, 6, 4, 4});
    for (int i = 0; i < avatar->image_count; i++) test_paint(avatar, i, side, paint_noise);
    return 0;
}

static int end_avatar(void **state)
{
    mari_avatar_destroy(*state);
    return 0;
}

static mari_bake *bake_blocks(const mari_avatar *avatar)
{
    mari_bake_options options = test_block_options();
    mari_bake *bake = test_bake_takes(avatar, NULL, 0, &options);
    require(bake->block_textures);
    return bake;
}

static const mari_texture_use *base_of(const mari_bake *bake, int material)
{
    return &bake->materials[material].surface.slots[MARI_SLOT_BASE];
}

static const mari_bake_picture *assert_size(const mari_bake *bake, int material, int width,
                                            int height)
{
    const mari_bake_picture *picture = &bake->pictures[base_of(bake, material)->texture];
    assert_int_equal(picture->width, width);
    assert_int_equal(picture->height, height);
    return picture;
}

static void assert_same_colors(const mari_bake *bake, const mari_avatar *avatar, int levels)
{
    mari_bake *plain = test_bake_takes(avatar, NULL, 0, NULL);
    for (int i = 0; i < 4 * 40 * 40; i++) {
        int material = i % 4, column = i / 4 % 40, row = i / 4 / 40;
        mari_vec2 uv = {((float)column + 0.37f) / 40, 3 * ((float)row + 0.37f) / 40 - 1};
        const uint8_t *was = mari_bake_texel(plain, base_of(plain, material), uv);
        const uint8_t *is = mari_bake_texel(bake, base_of(bake, material), uv);
        for (int channel = 0; channel < 4; channel++)
            assert_near(is[channel], was[channel], levels);
    }
    mari_bake_destroy(plain);
}

static void what_no_triangle_reads_is_cut_away(void **state)
{
    mari_avatar *avatar = *state;
    test_read_within(&avatar->materials[0], (mari_vec2){0.4f, 0.7f}, (mari_vec2){0.2f, 0.1f});
    test_read_within(&avatar->materials[1], (mari_vec2){0, 0.9f}, (mari_vec2){1, 0.1f});
    mari_bake *bake = bake_blocks(avatar);
    assert_size(bake, 0, 64, 32);
    const mari_bake_picture *strip = assert_size(bake, 1, side, 32);
    assert_int_equal(strip->wrap_u, MARI_TEXTURE_REPEAT);
    assert_int_equal(strip->wrap_v, MARI_TEXTURE_CLAMP);
    assert_size(bake, 2, side, side);
    assert_same_colors(bake, avatar, 0);
    /* Three layers at a byte a texel, and a whole block for each of the last two mipmaps. */
    assert_int_equal(mari_bake_describe(bake).texture_bytes, 3 * (87376 + 2 * 16));
    mari_bake_destroy(bake);
}

static void a_picture_whose_uvs_can_move_stays_whole(void **state)
{
    mari_avatar *avatar = *state;
    static const mari_material_bind slides = {0, MARI_MATERIAL_UV_TRANSFORM, {1, 1, 0.5f, 0}};
    mari_expression happy = avatar->expressions[0];
    happy.material_binds = &slides;
    avatar->expressions = &happy;
    for (int i = 0; i < 4; i++)
        test_read_within(&avatar->materials[i], (mari_vec2){0.4f, 0.4f}, (mari_vec2){0.1f, 0.1f});
    avatar->materials[1].mtoon.uv_scroll_speed.x = 1;
    avatar->materials[2].slots[MARI_SLOT_BASE].rotation = 0.1f;
    avatar->materials[3].slots[MARI_SLOT_MATCAP].texture = 3;
    mari_bake *bake = bake_blocks(avatar);
    for (int i = 0; i < 4; i++) assert_size(bake, i, side, side);
    mari_bake_destroy(bake);
}

/* Image 0 is a ramp along U with stripes along V. Image 1 is a ramp along V, where it repeats with
 * a step. Image 2 is plain but for one texel. */
static void paint_ramps(uint8_t *rgba, int x, int y, int image)
{
    int levels[] = {x / 4 + 100 * (y % 2), y / 4, x == 100 && y == 100 ? 20 : 0};
    memcpy(rgba, (uint8_t[]){(uint8_t)levels[image], 80, 160, 255}, 4);
}

static void a_picture_shrinks_only_where_it_has_no_detail(void **state)
{
    mari_avatar *avatar = *state;
    for (int i = 0; i < 3; i++) test_paint(avatar, i, side, paint_ramps);
    avatar->textures[0].wrap_u = MARI_TEXTURE_CLAMP;
    mari_bake *bake = bake_blocks(avatar);
    assert_size(bake, 0, 32, side);
    assert_size(bake, 1, 32, side);
    assert_size(bake, 2, side, side);
    assert_same_colors(bake, avatar, 2);
    mari_bake_destroy(bake);
}

static void a_palette_and_pixel_art_get_a_block_for_each_texel(void **state)
{
    mari_avatar *avatar = *state;
    for (int i = 0; i < 2; i++) test_paint(avatar, i, 16, paint_noise);
    test_read_within(&avatar->materials[0], (mari_vec2){0.53f, 0.53f}, (mari_vec2){0, 0});
    avatar->textures[1].mag_filter = MARI_FILTER_NEAREST;
    mari_bake *bake = bake_blocks(avatar);
    for (int i = 0; i < 2; i++) assert_size(bake, i, 64, 64);
    assert_same_colors(bake, avatar, 0);
    mari_bake_destroy(bake);
}

static void small_textures_stay_plain_with_a_warning(void **state)
{
    mari_avatar *avatar = *state;
    for (int i = 0; i < 4; i++) test_paint(avatar, i, 16, paint_noise);
    test_warnings warnings = {0};
    mari_bake_options options = test_block_options();
    options.observer = test_observer(&warnings);
    mari_bake *bake = test_bake_takes(avatar, NULL, 0, &options);
    assert_false(bake->block_textures);
    assert_int_equal(warnings.count, 1);
    assert_size(bake, 0, 16, 16);
    assert_same_colors(bake, avatar, 0);
    mari_bake_destroy(bake);
}

static void assert_same_blocks(const mari_bake *a, const mari_bake *b)
{
    size_t size = mari_bake_describe(a).texture_bytes;
    assert_int_equal(mari_bake_describe(b).texture_bytes, size);
    for (int i = 0; i < MARI_BLOCK_FORMAT_COUNT; i++)
        assert_memory_equal(a->blocks[i], b->blocks[i], size);
}

static void assert_refused(const char *folder, const char *name, mari_bytes content)
{
    char path[1024];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    mari_buffer whole = test_read_file(path);
    test_write_file(path, content);
    mari_error error;
    assert_null(mari_bake_load(folder, NULL, &error));
    assert_int_equal(error.code, MARI_ERROR_CORRUPT);
    assert_non_null(strstr(error.message, name));
    test_write_file(path, mari_buffer_bytes(&whole));
    mari_buffer_release(&whole);
}

static void the_blocks_are_saved_and_checked(void **state)
{
    mari_take *take = test_generate_take(*state, "wave", 3, 1);
    mari_bake_options options = test_block_options();
    options.texture_size = 64;
    options.threads.count = 1;
    mari_bake *bake = test_bake(take, &options);
    options.threads.count = 3;
    mari_bake *threaded = test_bake(take, &options);
    assert_same_blocks(bake, threaded);
    const char *folder = test_scratch_path("blocks");
    for (int compress = 0; compress < 2; compress++) {
        mari_error error;
        mari_bake_save_options save = {.compress = compress};
        assert_done(mari_bake_save(bake, folder, &save, &error), error);
        mari_bake *read = mari_bake_load(folder, NULL, &error);
        assert_done(read, error);
        assert_same_blocks(bake, read);
        mari_bake_destroy(read);
        static const uint8_t empty_stream[] = {0x78, 0x9c, 0x03, 0, 0, 0, 0, 1};
        assert_refused(folder, "layers.bc3", (mari_bytes){empty_stream, sizeof empty_stream});
        assert_refused(folder, "layers.etc2", test_text("no stream"));
    }
    bake->pictures[0].width = 2;
    mari_error error;
    assert_done(mari_bake_save(bake, folder, NULL, &error), error);
    assert_null(mari_bake_load(folder, NULL, &error));
    assert_int_equal(error.code, MARI_ERROR_CORRUPT);
    mari_bake_destroy(threaded);
    mari_bake_destroy(bake);
    mari_take_destroy(take);
}

#define WITH_AVATAR(test) cmocka_unit_test_setup_teardown(test, begin_avatar, end_avatar)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_AVATAR(what_no_triangle_reads_is_cut_away),
        WITH_AVATAR(a_picture_whose_uvs_can_move_stays_whole),
        WITH_AVATAR(a_picture_shrinks_only_where_it_has_no_detail),
        WITH_AVATAR(a_palette_and_pixel_art_get_a_block_for_each_texel),
        WITH_AVATAR(small_textures_stay_plain_with_a_warning),
        WITH_AVATAR(the_blocks_are_saved_and_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
