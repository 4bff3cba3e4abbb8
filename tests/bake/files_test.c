#include "bake/reference.h"

#include "base/buffer.h"
#include "formats/bake/manifest.h"
#include "harness/refusals.h"
#include "support/file.h"
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static mari_bake *bake_with_levels(mari_bake_mode mode, int frame_count, int level_count)
{
    mari_avatar *avatar = test_generate_avatar(TEST_SMALL_TENTACLES);
    mari_take *take = test_generate_take(avatar, "wave", frame_count, 1);
    take->events = &(mari_event){"step", 0.1f};
    take->event_count = 1;
    mari_bake_options options = test_bake_options(mode);
    options.level_count = level_count;
    options.measure = frame_count < 100;
    mari_bake *bake = test_bake(take, &options);
    mari_take_destroy(take);
    mari_avatar_destroy(avatar);
    return bake;
}

static mari_bake *small_bake(mari_bake_mode mode, int frame_count)
{
    return bake_with_levels(mode, frame_count, MARI_BAKE_MAX_LEVELS);
}

static const char *saved(const mari_bake *bake, const char *name)
{
    const char *folder = test_scratch_path(name);
    mari_error error;
    assert_done(mari_bake_save(bake, folder, NULL, &error), error);
    return folder;
}

static const char *saved_bones(const char *name)
{
    mari_bake *bake = small_bake(MARI_BAKE_BONES, 3);
    const char *folder = saved(bake, name);
    mari_bake_destroy(bake);
    return folder;
}

static const char *inside(const char *folder, const char *name)
{
    static char path[1024];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static void write_file(const char *path, const void *data, size_t size)
{
    test_write_file(path, (mari_bytes){data, size});
}

static mari_error_code load_result(const char *folder)
{
    mari_error error = {0};
    mari_bake_destroy(mari_bake_load(folder, NULL, &error));
    return error.code;
}

static void assert_plays_alike(const mari_bake *a, const mari_bake *b, float seconds)
{
    int count = a->mesh.vertex_count;
    test_vertices first = test_vertices_create(count), second = test_vertices_create(count);
    mari_bake_playback playback = {.now = mari_bake_seek(a->clips, seconds)};
    mari_bake_decode(first.positions, first.normals, a, &playback);
    mari_bake_decode(second.positions, second.normals, b, &playback);
    assert_memory_equal(first.positions, second.positions, 2 * (size_t)count * sizeof(mari_vec3));
    test_vertices_destroy(first);
    test_vertices_destroy(second);
}

static void every_mode_reads_back_as_it_was(void **state)
{
    (void)state;
    for (mari_bake_mode mode = 0; mode <= MARI_BAKE_GEOMETRY; mode++) {
        mari_bake *bake = small_bake(mode, 11);
        mari_error error;
        mari_bake *read = mari_bake_load(saved(bake, "replaced"), NULL, &error);
        assert_done(read, error);
        json_t *before = mari_manifest_from_bake(bake), *after = mari_manifest_from_bake(read);
        assert_true(json_equal(before, after));
        assert_string_equal(read->clips[0].events[0].name, "step");
        assert_memory_equal(read->layers, bake->layers,
                            (size_t)(bake->layer_count * bake->layer_side * bake->layer_side) * 4);
        assert_memory_equal(read->mesh.uvs, bake->mesh.uvs,
                            (size_t)bake->mesh.vertex_count * sizeof(mari_vec4));
        assert_plays_alike(bake, read, 0.21f);
        json_decref(before);
        json_decref(after);
        mari_bake_destroy(read);
        mari_bake_destroy(bake);
    }
}

static void a_long_vat_is_paged(void **state)
{
    (void)state;
    mari_bake *bake = small_bake(MARI_BAKE_VAT, 4700);
    assert_int_equal(bake->vertices.pages, 2);
    assert_at_most(bake->vertices.rows, 2048);
    assert_at_most((double)mari_bake_texture_bytes(&bake->vertices),
                   8.01 * 4700 * bake->mesh.vertex_count);
    mari_error error;
    mari_bake *read = mari_bake_load(saved(bake, "paged"), NULL, &error);
    assert_done(read, error);
    assert_true(memcmp(read->vertices.texels, bake->vertices.texels,
                       mari_bake_texture_bytes(&bake->vertices)) == 0);
    mari_bake_destroy(read);
    mari_bake_destroy(bake);
}

static void only_an_earlier_bake_is_replaced(void **state)
{
    (void)state;
    mari_bake *bake = small_bake(MARI_BAKE_BONES, 3);
    static const char *const strangers[] = {"notes.txt", ".gitignore", "layer.9.png", "sub/file"};
    mari_error error;
    for (int i = 0; i < MARI_COUNT_OF(strangers); i++) {
        const char *folder = saved(bake, "shared");
        write_file(inside(folder, strangers[i]), "mine", 4);
        assert_false(mari_bake_save(bake, folder, NULL, &error));
        assert_int_equal(error.code, MARI_ERROR_IO);
        assert_true(mari_path_exists(inside(folder, strangers[i])));
        mari_folder_remove(folder);
    }
    const char *site = test_scratch_path("site");
    write_file(inside(site, "manifest.json"), "{\"name\": \"a web app\"}", 21);
    assert_false(mari_bake_save(bake, site, NULL, &error));
    assert_false(mari_bake_save(bake, inside(site, "manifest.json"), NULL, &error));
    assert_int_equal(load_result(site), MARI_ERROR_UNSUPPORTED);
    mari_bake_destroy(bake);
}

static void a_link_out_of_the_folder_is_not_followed(void **state)
{
    (void)state;
    const char *folder = saved_bones("linked"), *outside = test_scratch_path("outside.bin");
    require(rename(inside(folder, "uvs.bin"), outside) == 0);
    assert_int_equal(load_result(folder), MARI_ERROR_IO);
    require(symlink(outside, inside(folder, "uvs.bin")) == 0);
    assert_int_equal(load_result(folder), MARI_ERROR_IO);
}

static void write_edited_manifest(const char *folder, const mari_buffer *whole, const char *from,
                                  const char *to)
{
    const char *text = (const char *)whole->data, *found = strstr(text, from);
    require(found);
    mari_buffer edited = {0};
    mari_buffer_format(&edited, "%.*s%s%s", (int)(found - text), text, to, found + strlen(from));
    write_file(inside(folder, "manifest.json"), edited.data, edited.size);
    mari_buffer_release(&edited);
}

static void a_manifest_that_does_not_fit_is_refused(void **state)
{
    (void)state;
    static const struct {
        const char *from, *to;
        mari_error_code code;
    } edits[] = {
        {"\"version\": 1", "\"version\": 3", MARI_ERROR_VERSION},
        {"\"bones\",", "\"vat\",", MARI_ERROR_CORRUPT},
        {"\"vertexCount\": 900", "\"vertexCount\": 901", MARI_ERROR_CORRUPT},
        {"\"vertexCount\": 900", "\"vertexCount\": 2000000000", MARI_ERROR_LIMIT},
        {"\"firstFrame\": 0", "\"firstFrame\": 1", MARI_ERROR_CORRUPT},
        {"\"frameRate\": 30", "\"frameRate\": 0", MARI_ERROR_CORRUPT},
        {"\"opaque\": [0,", "\"opaque\": [3,", MARI_ERROR_CORRUPT},
        {"\"boneTexels\": 2", "\"boneTexels\": 3", MARI_ERROR_CORRUPT},
        {"\"rows\": 1", "\"rows\": 0", MARI_ERROR_CORRUPT},
        {"\"layer\": 0", "\"layer\": 7", MARI_ERROR_CORRUPT},
        {"\"layerSide\": 64", "\"layerSide\": 128", MARI_ERROR_CORRUPT},
        {"\"picture\": 0", "\"picture\": 4", MARI_ERROR_CORRUPT},
        {"\"driven\": [0", "\"driven\": [1", MARI_ERROR_CORRUPT},
        {"\"morph\": 0", "\"morph\": -1", MARI_ERROR_CORRUPT},
        {"\"material\": 0", "\"material\": 4", MARI_ERROR_CORRUPT},
        {"\"loops\": true", "\"loops\": 1", MARI_ERROR_CORRUPT},
        {"\"vertexCount\": 900", "\"vertexCount\": 900.5", MARI_ERROR_CORRUPT},
        {"\"vertexCount\": 900", "\"vertexCount\":\t\r\n\r\n9.0E+2", MARI_OK},
        {"\"uvs.bin\"", "\"../uvs.bin\", \"/uvs.bin\", \"http://127.0.0.1:1/uvs.bin\"", MARI_OK},
        {"\"credit\"", "\"addedLater\": [], \"credit\"", MARI_OK}};
    mari_bake *bake = bake_with_levels(MARI_BAKE_BONES, 3, 3); /* of the avatar's 900 vertices */
    const char *folder = saved(bake, "edited");
    mari_bake_destroy(bake);
    mari_buffer whole = test_read_file(inside(folder, "manifest.json"));
    for (int i = 0; i < MARI_COUNT_OF(edits); i++) {
        write_edited_manifest(folder, &whole, edits[i].from, edits[i].to);
        if (load_result(folder) != edits[i].code) fail_msg("%s", edits[i].to);
    }
    mari_buffer_release(&whole);
}

static void names_are_read_in_an_editors_encoding(void **state)
{
    (void)state;
    static const char *const names[][2] = {{"\x95\xe0\x82\xab\x89\xf1\x82\xe9", "歩き回る"},
                                           {"\xb0\xc8\xb1\xe2\xb5\xbf\xc0\xdb", "걷기동작"}};
    const char *folder = saved_bones("encoded");
    mari_buffer whole = test_read_file(inside(folder, "manifest.json"));
    for (int i = 0; i < MARI_COUNT_OF(names); i++) {
        write_edited_manifest(folder, &whole, "wave", names[i][0]);
        mari_error error;
        mari_bake *bake = mari_bake_load(folder, NULL, &error);
        assert_done(bake, error);
        assert_string_equal(bake->clips[0].name, names[i][1]);
        mari_bake_destroy(bake);
    }
    mari_buffer_release(&whole);
}

static void a_manifest_keeps_to_the_limits(void **state)
{
    (void)state;
    mari_load_options options = mari_load_defaults();
    options.limits.depth = 2;
    mari_error error;
    assert_null(mari_bake_load(saved_bones("deep"), &options, &error));
    assert_int_equal(error.code, MARI_ERROR_LIMIT);
    require(strstr(error.message, "'limit-depth'"));
}

static void damaged_data_is_refused(void **state)
{
    (void)state;
    static const char *const names[] = {"positions.bin", "ids.bin",         "influences.bin",
                                        "indices.bin",   "constants.0.bin", "frames.0.bin",
                                        "layer.0.png",   "manifest.json"};
    const char *folder = saved_bones("damaged");
    for (int i = 0; i < MARI_COUNT_OF(names); i++) {
        const char *path = inside(folder, names[i]);
        mari_buffer whole = test_read_file(path), spoilt = test_read_file(path);
        write_file(path, whole.data, whole.size / 2);
        assert_int_equal(load_result(folder), MARI_ERROR_CORRUPT);
        memset(spoilt.data + spoilt.size / 2, 0xff, 32);
        write_file(path, spoilt.data, spoilt.size);
        assert_int_equal(load_result(folder), MARI_ERROR_CORRUPT);
        write_file(path, whole.data, whole.size);
        mari_buffer_release(&whole);
        mari_buffer_release(&spoilt);
    }
    assert_int_equal(load_result(folder), MARI_OK);
}

static void a_refusing_allocator_leaks_nothing(void **state)
{
    (void)state;
    const char *folder = saved_bones("starved");
    for (test_refusals turn = {0}; test_refuse_next(&turn);) {
        mari_load_options options = mari_load_defaults();
        options.allocator = turn.allocator;
        mari_bake *bake = mari_bake_load(folder, &options, &turn.error);
        turn.done = bake != NULL;
        mari_bake_destroy(bake);
    }
}

/* The first arm's picture, of 8-pixel checks, repeats three times along it. */
static void a_udim_tile_holds_the_repeats(void **state)
{
    (void)state;
    mari_bake *bake = small_bake(MARI_BAKE_VAT, 2);
    const char *folder = test_scratch_path("udim");
    mari_error error;
    assert_done(mari_bake_save(bake, folder, &(mari_bake_save_options){.udim = true}, &error),
                error);
    assert_true(mari_path_exists(inside(folder, "avatar.1004.png")));
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_pixels tile = test_read_picture(&arena, inside(folder, "avatar.1001.png"));
    assert_true(tile.width == 64 && tile.height == 192);
    for (int i = 0; i < 64 * 192; i++) {
        assert_int_equal(tile.rgba[4 * i], (i % 64 / 8 + i / 64 / 8) % 2 ? 40 : 240);
    }
    mari_arena_release(&arena);
    mari_bake_destroy(bake);
}

/* Each would have a shader divide by zero. */
static void collapsed_rotations_and_weights_are_refused(void **state)
{
    (void)state;
    for (int fault = 0; fault < 3; fault++) {
        mari_bake *bake = small_bake(MARI_BAKE_BONES, 3);
        mari_vec4 *turn = mari_bake_frame_record(bake, 1) + bake->record.first_bone;
        if (fault == 0) *turn = (mari_vec4){0};
        if (fault == 1) *turn = (mari_vec4){-turn->x, -turn->y, -turn->z, -turn->w};
        if (fault == 2)
            bake->mesh.influences[0] = (mari_bake_influences){.weights = {0, UINT16_MAX}};
        assert_int_equal(load_result(saved(bake, "collapsed")), MARI_ERROR_CORRUPT);
        mari_bake_destroy(bake);
    }
}

static void one_texel_more_takes_one_row_more(void **state)
{
    (void)state;
    static const struct {
        size_t texels;
        int rows, pages;
    } sizes[] = {{0, 1, 1},
                 {2048, 1, 1},
                 {2049, 2, 1},
                 {1 << 22, 2048, 1},
                 {(1 << 22) + 1, 1025, 2},
                 {1 << 30, 2048, 256}};
    mari_bake_texture texture;
    for (int i = 0; i < MARI_COUNT_OF(sizes); i++) {
        require(mari_bake_texture_plan(&texture, sizes[i].texels, 2, NULL));
        assert_int_equal(texture.rows, sizes[i].rows);
        assert_int_equal(texture.pages, sizes[i].pages);
    }
    assert_false(mari_bake_texture_plan(&texture, (1 << 30) + 1, 2, NULL));
}

static void a_name_cannot_lead_a_udim_tile_out_of_the_folder(void **state)
{
    (void)state;
    mari_bake *bake = small_bake(MARI_BAKE_BONES, 2);
    bake->name = "../a\\\"b\"\n<髪>";
    const char *folder = test_scratch_path("named");
    mari_error error;
    assert_done(mari_bake_save(bake, folder, &(mari_bake_save_options){.udim = true}, &error),
                error);
    assert_true(mari_path_exists(inside(folder, "_._a__b___髪_.1001.png")));
    mari_bake *read = mari_bake_load(folder, NULL, &error);
    assert_done(read, error);
    assert_string_equal(read->name, bake->name);
    mari_bake_destroy(read);
    mari_bake_destroy(bake);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mode_reads_back_as_it_was),
        cmocka_unit_test(a_long_vat_is_paged),
        cmocka_unit_test(only_an_earlier_bake_is_replaced),
        cmocka_unit_test(a_link_out_of_the_folder_is_not_followed),
        cmocka_unit_test(a_manifest_that_does_not_fit_is_refused),
        cmocka_unit_test(damaged_data_is_refused),
        cmocka_unit_test(a_refusing_allocator_leaks_nothing),
        cmocka_unit_test(a_udim_tile_holds_the_repeats),
        cmocka_unit_test(collapsed_rotations_and_weights_are_refused),
        cmocka_unit_test(one_texel_more_takes_one_row_more),
        cmocka_unit_test(a_name_cannot_lead_a_udim_tile_out_of_the_folder),
        cmocka_unit_test(names_are_read_in_an_editors_encoding),
        cmocka_unit_test(a_manifest_keeps_to_the_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
