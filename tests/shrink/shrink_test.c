#include "shrink/shrink.h"

#include "harness/checked.h"
#include "harness/generated_avatar.h"
#include "harness/refusals.h"
#include <marionette/export.h>
#include <marionette/packaging.h>
#include <string.h>

enum { wide = 400, high = 200 };

typedef struct fixture {
    mari_arena arena;
    mari_avatar *avatar;
    mari_take *take;
    mari_pixels picture;
    mari_buffer file;
} fixture;

/* The cut-out material gets soft, grainy stripes, of which the left half is hidden. */
static void give_picture(fixture *f, bool as_jpeg)
{
    f->picture = (mari_pixels){wide, high, MARI_NEW(&f->arena, uint8_t, wide * high * 4)};
    uint32_t seed = 1;
    for (int i = 0; i < wide * high; i++) {
        seed = seed * 1664525u + 1013904223u;
        uint8_t grey =
            (uint8_t)(120.0f + 90.0f * sinf(0.05f * (float)(i % wide)) + (float)(seed >> 29));
        memcpy(f->picture.rgba + 4 * i,
               (uint8_t[]){grey, grey / 2, 200, i % wide < wide / 2 ? 0 : 255}, 4);
    }
    mari_error error;
    mari_buffer_release(&f->file);
    assert_done(as_jpeg ? mari_image_encode_jpeg(&f->file, &f->picture, 95, &error)
                        : mari_image_encode_png(&f->file, &f->picture, &error),
                error);
    mari_material *cut_out = &f->avatar->materials[1];
    require(cut_out->alpha_mode == MARI_ALPHA_MASK);
    cut_out->slots[MARI_SLOT_BASE].texture = 0;
    f->avatar->textures[0].image = 0;
    f->avatar->textures[0].mag_filter = MARI_FILTER_LINEAR;
    f->avatar->images[0].file = mari_buffer_bytes(&f->file);
}

/* Of the four morph targets, an expression uses the first and the take the last. */
static int begin(void **state)
{
    static fixture f;
    f = (fixture){mari_arena_begin(NULL, SIZE_MAX),
                  .avatar = test_generate_avatar(TEST_SMALL_TENTACLES)};
    f.take = test_generate_take(f.avatar, "wave", 10, 1);
    for (int frame = 0; frame < f.take->frame_count; frame++) {
        float *weights = mari_take_morphs(f.take, frame);
        weights[1] = weights[2] = 0.0f;
        weights[3] = 0.1f * (float)frame;
    }
    give_picture(&f, false);
    *state = &f;
    return 0;
}

static int end(void **state)
{
    fixture *f = *state;
    mari_take_destroy(f->take);
    mari_avatar_destroy(f->avatar);
    mari_buffer_release(&f->file);
    mari_arena_release(&f->arena);
    return 0;
}

static mari_shrunk shrunk_by(const fixture *f, mari_shrink_options options)
{
    mari_shrink_plan plan = {options, .has_images = true, .weight_steps = 255, .normal_steps = 127};
    mari_shrunk shrunk;
    mari_error error;
    assert_done(
        mari_shrink(&shrunk, f->avatar, (const mari_take *const *)&f->take, 1, &plan, &error),
        error);
    return shrunk;
}

static mari_pixels decoded(fixture *f, const mari_shrunk *shrunk, mari_image_format format)
{
    mari_bytes file = shrunk->avatar->images[0].file;
    assert_int_equal(mari_image_format_of(file), format);
    mari_pixels pixels;
    mari_error error;
    assert_done(mari_image_decode(&pixels, &f->arena, file, wide, &error), error);
    return pixels;
}

static void only_a_larger_image_is_resized_and_it_keeps_its_shape_and_format(void **state)
{
    fixture *f = *state;
    for (int jpeg = 0; jpeg < 2; jpeg++) {
        give_picture(f, jpeg);
        mari_shrunk same = shrunk_by(f, (mari_shrink_options){.texture_size = wide});
        assert_ptr_equal(same.avatar->images[0].file.data, f->file.data);
        mari_shrunk small = shrunk_by(f, (mari_shrink_options){.texture_size = wide / 4});
        mari_pixels pixels = decoded(f, &small, jpeg ? MARI_IMAGE_JPEG : MARI_IMAGE_PNG);
        assert_true(pixels.width == wide / 4 && pixels.height == high / 4);
        for (int x = 0; x < pixels.width; x++) {
            assert_near(pixels.rgba[4 * x], 123.0f + 90.0f * sinf(0.05f * (4.0f * (float)x + 1.5f)),
                        6);
            assert_int_equal(pixels.rgba[4 * x + 3], jpeg || x >= pixels.width / 2 ? 255 : 0);
        }
        assert_int_equal(small.avatar->morph_count, 4);
        mari_shrunk_release(&same);
        mari_shrunk_release(&small);
    }
}

static void a_webp_keeps_alpha_and_hidden_colours_and_states_its_error(void **state)
{
    fixture *f = *state;
    mari_shrunk shrunk = shrunk_by(f, (mari_shrink_options){.compress = true});
    mari_pixels pixels = decoded(f, &shrunk, MARI_IMAGE_WEBP);
    double squares[2] = {0};
    for (int i = 0; i < wide * high * 4; i++) {
        int difference = pixels.rgba[i] - f->picture.rgba[i];
        if (i % 4 == 3) assert_int_equal(difference, 0);
        squares[f->picture.rgba[i | 3] > 0] += difference * difference;
    }
    double values_in_half = wide * high * 3 / 2.0;
    assert_at_most(sqrt(squares[0] / values_in_half), 5);
    assert_near(shrunk.report.color_error, sqrt(squares[1] / values_in_half), 0.001);
    assert_true(shrunk.report.color_error > 0.0f && shrunk.report.color_error <= 5.0f);
    mari_shrunk_release(&shrunk);

    f->avatar->textures[0].mag_filter = MARI_FILTER_NEAREST; /* pixel art loses nothing */
    shrunk = shrunk_by(f, (mari_shrink_options){.compress = true});
    pixels = decoded(f, &shrunk, mari_image_format_of(shrunk.avatar->images[0].file));
    assert_memory_equal(pixels.rgba, f->picture.rgba, wide * high * 4);
    mari_shrunk_release(&shrunk);
}

static void only_unused_morph_targets_go(void **state)
{
    fixture *f = *state;
    mari_shrunk shrunk = shrunk_by(f, (mari_shrink_options){.compress = true});
    assert_int_equal(shrunk.report.dropped_morph_count, 2);
    for (int i = 0; i < 4; i++)
        assert_int_equal(shrunk.avatar->meshes[i].morph_count, i == 0 || i == 3);
    assert_near(mari_take_morphs(shrunk.takes[0], 5)[shrunk.avatar->meshes[3].first_morph], 0.5f,
                1e-6);
    assert_int_equal(f->avatar->meshes[1].morph_count, 1);
    mari_shrunk_release(&shrunk);

    f->avatar->expressions[0].morph_binds =
        MARI_COPY(&f->arena, mari_morph_bind, (&(mari_morph_bind){2, 1.0f}), 1);
    shrunk = shrunk_by(f, (mari_shrink_options){.compress = true});
    assert_int_equal(shrunk.avatar->meshes[2].morph_count, 1);
    assert_int_equal(shrunk.avatar->expressions[0].morph_binds[0].morph,
                     shrunk.avatar->meshes[2].first_morph);
    mari_shrunk_release(&shrunk);

    shrunk = shrunk_by(f, (mari_shrink_options){.compress = true, .all_morphs = true});
    assert_int_equal(shrunk.avatar->morph_count, 4);
    mari_shrunk_release(&shrunk);
}

static mari_package *packaged(size_t *size, const fixture *f, mari_shrink_options shrink)
{
    mari_package_options options = mari_package_defaults();
    options.shrink = shrink;
    mari_buffer bytes = {0};
    mari_error error;
    assert_done(mari_package_to_bytes(&bytes, f->avatar, (const mari_take *const *)&f->take, 1,
                                      &options, &error),
                error);
    mari_package *package = mari_package_from_bytes(mari_buffer_bytes(&bytes), NULL, &error);
    assert_done(package, error);
    *size = bytes.size;
    mari_buffer_release(&bytes);
    return package;
}

static mari_vec3 *skinned(mari_arena *arena, const mari_package *package, float seconds)
{
    const mari_package_info *info = mari_package_describe(package);
    mari_error error;
    mari_crowd *crowd = mari_crowd_create(&info->character, 1, NULL, &error);
    assert_done(crowd, error);
    mari_layer layer = {info->clips[0], seconds, .weight = 1.0f};
    mari_crowd_characters(crowd)->layers = &layer;
    mari_crowd_characters(crowd)->layer_count = 1;
    mari_crowd_update(crowd, 0.0f);
    mari_vec3 *positions = MARI_NEW(arena, mari_vec3, info->mesh.skin.vertex_count);
    mari_crowd_skin((mari_vertices){.positions = positions}, crowd, 0, 0);
    mari_crowd_destroy(crowd);
    return positions;
}

/* Vertices are sorted by their weights, so the two are matched by the corners of triangles. */
static void a_package_plays_within_the_error_that_it_states(void **state)
{
    fixture *f = *state;
    size_t plain_size, small_size;
    mari_shrink_report report;
    mari_package *plain = packaged(&plain_size, f, (mari_shrink_options){0});
    mari_package *small =
        packaged(&small_size, f, (mari_shrink_options){.compress = true, .report = &report});
    assert_int_equal(report.file_bytes, small_size);
    assert_at_most((double)small_size, 0.3 * (double)plain_size);
    const mari_package_mesh *a = &mari_package_describe(plain)->mesh,
                            *b = &mari_package_describe(small)->mesh;
    require(a->index_count == b->index_count && b->skin.morph_count == 4);
    assert_true(b->skin.morphs[1].delta_count == 0 && b->skin.morphs[3].delta_count > 0);
    assert_int_equal(mari_image_format_of(b->images[0]), MARI_IMAGE_WEBP);
    float worst = 0.0f;
    for (int frame = 0; frame < f->take->frame_count; frame++) {
        float seconds = (float)frame / f->take->frame_rate;
        const mari_vec3 *before = skinned(&f->arena, plain, seconds),
                        *after = skinned(&f->arena, small, seconds);
        for (int i = 0; i < a->index_count; i++) {
            worst = fmaxf(worst, mari_vec3_distance(before[a->indices[i]], after[b->indices[i]]));
            assert_near(a->uvs[a->indices[i]].y, b->uvs[b->indices[i]].y, 1.0 / 16384);
        }
    }
    assert_near(worst, report.position_error, 2e-5f);
    assert_at_most(worst, 0.001f);
    mari_package_destroy(plain);
    mari_package_destroy(small);
}

static void what_cannot_hold_it_is_refused(void **state)
{
    const fixture *f = *state;
    static const struct {
        mari_export_format format;
        mari_export_target target;
        mari_export_content content;
    } cases[] = {{.format = MARI_EXPORT_FBX},   {.format = MARI_EXPORT_USDZ},
                 {.format = MARI_EXPORT_VRMA},  {.target = MARI_TARGET_GODOT},
                 {.target = MARI_TARGET_UNITY}, {.content = MARI_EXPORT_VERTEX_CACHE}};
    for (int i = 0; i < MARI_COUNT_OF(cases); i++) {
        mari_export_options options = {cases[i].content, .target = cases[i].target,
                                       .shrink.compress = true};
        mari_buffer bytes = {0};
        mari_error error;
        assert_false(mari_export_to_bytes(&bytes, cases[i].format, f->avatar,
                                          (const mari_take *const *)&f->take, 1, &options, &error));
        assert_int_equal(error.code, MARI_ERROR_UNSUPPORTED);
        assert_non_null(strstr(error.message, "'compress'"));
    }
}

static void a_failing_allocator_loses_nothing(void **state)
{
    fixture *f = *state;
    mari_shrink_report report;
    mari_export_options options = {
        .shrink = {.texture_size = 8, .compress = true, .report = &report}};
    mari_allocator own = f->avatar->arena.allocator;
    for (test_refusals turn = {0}; test_refuse_next(&turn);) {
        f->avatar->arena.allocator = turn.allocator;
        mari_buffer bytes = {0};
        turn.done =
            mari_export_to_bytes(&bytes, MARI_EXPORT_GLB, f->avatar,
                                 (const mari_take *const *)&f->take, 1, &options, &turn.error);
        mari_buffer_release(&bytes);
    }
    f->avatar->arena.allocator = own;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, begin, end)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(only_a_larger_image_is_resized_and_it_keeps_its_shape_and_format),
        TEST(a_webp_keeps_alpha_and_hidden_colours_and_states_its_error),
        TEST(only_unused_morph_targets_go),
        TEST(a_package_plays_within_the_error_that_it_states),
        TEST(what_cannot_hold_it_is_refused),
        TEST(a_failing_allocator_loses_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
