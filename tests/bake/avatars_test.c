/* Sizes and errors on real avatars in a fast dance. It prints the figures of
 * docs/reference/baking.md. */
#include "bake/reference.h"

#include "math/statistics.h"
#include <marionette/retarget.h>
#include <stdlib.h>

static const int frame_count = 61;

static mari_take *dance_of(const mari_avatar *avatar)
{
    mari_error error;
    mari_motion *motion = test_load_motion(test_corpus_path("mixamo/gangnam.fbx"));
    mari_retarget_options options = mari_retarget_defaults();
    options.start = 2;
    options.end = 4;
    options.loop = MARI_LOOP_OFF;
    options.root_motion = MARI_ROOT_MOTION_IN_PLACE;
    options.face.expression_count = 1;
    options.face.expressions = &(mari_expression_weight){"happy", 0.8f};
    mari_take *take = mari_retarget(NULL, avatar, motion, 0, &options, &error);
    assert_done(take, error);
    assert_int_equal(take->frame_count, frame_count);
    mari_motion_destroy(motion);
    return take;
}

/* Of every corner of every triangle, on the frames inside spans, which store no normals. */
static void assert_span_normals_are_smooth(const mari_bake *bake, const mari_take *take)
{
    int corner_count = mari_bake_surface(&bake->mesh.levels[0]).index_count, count = 0;
    float *degrees = calloc((size_t)corner_count * (size_t)frame_count, sizeof *degrees);
    require(degrees);
    test_vertices skinned = test_vertices_create(bake->mesh.vertex_count);
    double sum = 0;
    for (int frame = 1; frame < frame_count; frame += frame % 4 == 3 ? 6 : 1) {
        const mari_bake_span_vertex *span = mari_bake_span(bake, frame / 4);
        test_skin(skinned, bake, take, frame);
        for (int i = 0; i < corner_count; i += 3) {
            const mari_bake_span_vertex *corners[3];
            mari_vec3 normals[3];
            for (int k = 0; k < 3; k++) corners[k] = &span[mari_bake_index(&bake->mesh, i + k)];
            mari_bake_span_normals(normals, corners, (float)(frame % 4));
            for (int k = 0; k < 3; k++) {
                float angle = mari_vec3_angle(normals[k], skinned.normals[corners[k] - span]);
                sum += degrees[count++] = angle / MARI_RADIANS_PER_DEGREE;
            }
        }
    }
    float high = mari_percentile(degrees, count, 0.95f);
    print_message("  normals: mean %.2f, 95th percentile %.2f degrees\n", sum / count, high);
    assert_at_most(sum / count, 2);
    assert_at_most(high, 5);
    test_vertices_destroy(skinned);
    free(degrees);
}

static void assert_spans_meet(const mari_bake *bake)
{
    for (int span = 1; span < bake->span_count; span++) {
        const mari_bake_span_vertex *before = mari_bake_span(bake, span - 1);
        const mari_bake_span_vertex *after = mari_bake_span(bake, span);
        for (int i = 0; i < bake->mesh.vertex_count; i++) {
            assert_vec3_near(before[i].positions[4], after[i].positions[0], 0);
            assert_vec3_near(before[i].last_normal, after[i].first_normal, 0);
        }
    }
}

static void assert_within_limits(const mari_bake *bake, const mari_take *take)
{
    mari_bake_info info = mari_bake_describe(bake);
    double a_second = (double)info.animation_bytes / frame_count * 30;
    print_message("%s: %.3f mm, %.2f MB a second, morphs %.2f MB, textures %.1f MB\n",
                  mari_bake_mode_names[info.mode], info.position_error * 1e3, a_second / 1e6,
                  (double)info.morph_bytes / 1e6, (double)info.texture_bytes / 1e6);
    assert_at_most(test_worst_error(bake, 0, take, 5), info.position_error);
    assert_at_most(info.position_error, 0.0005);
    assert_at_most((double)info.texture_bytes, 64e6);
    if (info.mode == MARI_BAKE_BONES) {
        assert_int_equal(info.morph_count, take->avatar->morph_count);
        assert_at_most(a_second, 0.5e6);
        assert_at_most((double)info.morph_bytes, 1.5e6);
    } else if (info.mode == MARI_BAKE_VAT) {
        assert_int_equal(bake->vertices.texel_count, info.vertex_count * frame_count);
        assert_int_equal(4 * bake->vertices.channel_size, 8);
    } else {
        assert_span_normals_are_smooth(bake, take);
        assert_spans_meet(bake);
    }
}

static void every_mode_keeps_its_limits(void **state)
{
    mari_avatar *avatar = test_load_avatar(test_corpus_path(*state));
    mari_take *take = dance_of(avatar);
    for (mari_bake_mode mode = 0; mode <= MARI_BAKE_GEOMETRY; mode++) {
        mari_bake_options options = test_bake_options(mode);
        options.all_morphs = true;
        mari_bake *bake = test_bake(take, &options);
        assert_within_limits(bake, take);
        mari_bake_destroy(bake);
        avatar->image_count = 0; /* packing the same textures again would only take time */
        for (int i = 0; i < avatar->material_count; i++)
            avatar->materials[i] = mari_material_defaults();
    }
    mari_take_destroy(take);
    mari_avatar_destroy(avatar);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_mode_keeps_its_limits, "avatars/vroid_mesh.vrm"),
        cmocka_unit_test_prestate(every_mode_keeps_its_limits, "avatars/godette.vrm"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
