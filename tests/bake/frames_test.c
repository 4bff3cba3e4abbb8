#include "bake/reference.h"

#include "harness/refusals.h"
#include <string.h>

static const float half_millimetre = 0.0005f;

typedef struct scene {
    mari_avatar *avatar;
    mari_take *take;
    test_vertices expected, decoded;
} scene;

static int begin_scene(void **state)
{
    static scene made;
    made.avatar = test_generate_avatar(TEST_SMALL_TENTACLES);
    made.take = test_generate_take(made.avatar, "wave", 31, 1);
    int most = 4 * made.avatar->vertex_count; /* with those of the far levels */
    made.expected = test_vertices_create(most);
    made.decoded = test_vertices_create(most);
    *state = &made;
    return 0;
}

static int end_scene(void **state)
{
    scene *s = *state;
    test_vertices_destroy(s->expected);
    test_vertices_destroy(s->decoded);
    mari_take_destroy(s->take);
    mari_avatar_destroy(s->avatar);
    return 0;
}

static mari_bake *bake_in(const scene *s, mari_bake_mode mode)
{
    mari_bake_options options = test_bake_options(mode);
    return test_bake(s->take, &options);
}

static void decode(const scene *s, const mari_bake *bake, mari_bake_playback playback)
{
    mari_bake_decode(s->decoded.positions, s->decoded.normals, bake, &playback);
}

static void assert_decoded_as_expected(const scene *s, float metres, float degrees)
{
    for (int i = 0; i < s->avatar->vertex_count; i++) {
        assert_vec3_near(s->decoded.positions[i], s->expected.positions[i], metres);
        assert_at_most(mari_vec3_angle(s->decoded.normals[i], s->expected.normals[i]),
                       degrees * MARI_RADIANS_PER_DEGREE);
    }
}

static void assert_every_mode_is_exact(const scene *s, float metres)
{
    for (mari_bake_mode mode = 0; mode <= MARI_BAKE_GEOMETRY; mode++) {
        mari_bake *bake = bake_in(s, mode);
        assert_at_most(test_worst_error(bake, 0, s->take, 1), bake->position_error);
        assert_at_most(bake->position_error, metres);
        mari_bake_destroy(bake);
    }
}

static void a_huge_rig_is_within_its_stated_error(void **state)
{
    (void)state;
    scene huge = {.avatar = test_generate_avatar(TEST_HUGE_TENTACLES)};
    huge.take = test_generate_take(huge.avatar, "wave", 7, 1);
    for (mari_bake_mode mode = 0; mode <= MARI_BAKE_GEOMETRY; mode++) {
        mari_bake_options options = test_bake_options(mode);
        options.level_count = 1;
        mari_bake *bake = test_bake(huge.take, &options);
        assert_true(bake->mesh.vertex_count > 100000 && bake->mesh.index_size == 4);
        assert_true(mode != MARI_BAKE_BONES || bake->bone_count > 300);
        assert_at_most(test_worst_error(bake, 0, huge.take, 3), bake->position_error);
        assert_at_most(bake->position_error, half_millimetre);
        mari_bake_destroy(bake);
    }
    mari_take_destroy(huge.take);
    mari_avatar_destroy(huge.avatar);
}

static void clips_do_not_run_into_each_other(void **state)
{
    const scene *s = *state;
    mari_take *pose = test_generate_take(s->avatar, "wave", 1, 2);
    mari_take *odd = test_generate_take(s->avatar, "", 7, -1);
    const mari_take *takes[] = {s->take, pose, odd};
    for (mari_bake_mode mode = 0; mode <= MARI_BAKE_GEOMETRY; mode++) {
        mari_bake_options options = test_bake_options(mode);
        mari_bake *bake = test_bake_takes(s->avatar, takes, 3, &options);
        assert_int_equal(mari_bake_find_clip(bake, "wave_2"), 1);
        assert_near(mari_bake_clip_duration(bake, 2), 0.2, 1e-6);
        for (int clip = 0; clip < 3; clip++) {
            assert_at_most(test_worst_error(bake, clip, takes[clip], 1), bake->position_error);
        }
        decode(s, bake, (mari_bake_playback){.now = mari_bake_seek(&bake->clips[0], -2.9f)});
        test_skin(s->expected, bake, s->take, 3);
        assert_decoded_as_expected(s, half_millimetre, mode == MARI_BAKE_GEOMETRY ? 8 : 1.5f);
        mari_bake_destroy(bake);
    }
    mari_take_destroy(pose);
    mari_take_destroy(odd);
}

/* The same motion at twice the frames has the true poses between the baked ones. */
static void frames_are_interpolated(void **state)
{
    const scene *s = *state;
    mari_take *fine = test_generate_take(s->avatar, "fine", 61, 1);
    for (mari_bake_mode mode = 0; mode <= MARI_BAKE_GEOMETRY; mode++) {
        mari_bake *bake = bake_in(s, mode);
        for (int frame = 1; frame < 60; frame += 2) {
            mari_bake_cursor cursor = mari_bake_seek(bake->clips, (float)frame / 60);
            decode(s, bake, (mari_bake_playback){.now = cursor});
            test_skin(s->expected, bake, fine, frame);
            /* A chord of a swing of 1.5 m misses its arc by 1.5 (1 - cos(pi / 30)). */
            assert_decoded_as_expected(s, 0.0082f, 8);
        }
        mari_bake_destroy(bake);
    }
    mari_take_destroy(fine);
}

static void a_cross_fade_of_bones_turns_without_shrinking(void **state)
{
    const scene *s = *state;
    mari_take *turn = test_generate_take(s->avatar, "turn", 3, 0);
    for (int frame = 0; frame < 3; frame++) {
        mari_take_morphs(turn, frame)[0] = 0;
        for (int joint = 1; joint < s->avatar->skeleton->joint_count; joint++) {
            if (s->avatar->skeleton->parents[joint] != 0) continue;
            mari_take_locals(turn, frame)[joint].rotation =
                mari_quat_from_axis_angle(MARI_AXIS_Y, 1.4f * (float)frame);
        }
    }
    mari_bake *bake = test_bake(turn, NULL);
    decode(s, bake, (mari_bake_playback){.now = {0, 0, 0}, .before = {2, 2, 0}, .fade = 0.5f});
    test_skin(s->expected, bake, turn, 1);
    assert_decoded_as_expected(s, 1e-5f, 0.1f);
    mari_bake_destroy(bake);
    mari_take_destroy(turn);
}

static void an_instance_has_its_own_expressions(void **state)
{
    const scene *s = *state;
    mari_bake *bake = bake_in(s, MARI_BAKE_BONES);
    assert_int_equal(bake->morph_count, 1); /* nothing uses the other arms' */
    mari_vec4 face[8] = {0};
    require(bake->record.first_bone <= MARI_COUNT_OF(face));
    mari_bake_write_expressions(face, bake, (const float[]){1});
    assert_near(face[bake->record.first_value].y, -0.8, 1e-6);
    for (int frame = 0; frame <= 10; frame += 10) { /* the clip shows none of it, then most */
        decode(s, bake, (mari_bake_playback){.now = {frame, frame, 0}, .face = face});
        mari_take_morphs(s->take, frame)[0] = 1;
        test_skin(s->expected, bake, s->take, frame);
        assert_decoded_as_expected(s, 5e-5f, 0.1f);
    }
    mari_bake_destroy(bake);
}

static void material_expressions_are_baked_in_every_mode(void **state)
{
    for (mari_bake_mode mode = 0; mode <= MARI_BAKE_GEOMETRY; mode++) {
        mari_bake *bake = bake_in(*state, mode);
        assert_int_equal(bake->materials[0].driven[MARI_MATERIAL_BASE_COLOR], 0);
        assert_near(mari_bake_frame_record(bake, 0)[bake->record.first_value].y, 0, 1e-6);
        assert_near(mari_bake_frame_record(bake, 15)[bake->record.first_value].y, -0.8, 1e-6);
        mari_bake_destroy(bake);
    }
}

static void stretched_bones_become_matrices(void **state)
{
    const scene *s = *state;
    mari_take_locals(s->take, 5)[2].scale = (mari_vec3){1.5f, 0.7f, 1};
    mari_take_locals(s->take, 6)[9].scale = MARI_VEC3_ZERO;
    assert_every_mode_is_exact(s, half_millimetre);
}

static void dual_quaternions_match_the_runtime(void **state)
{
    const scene *s = *state;
    mari_take_locals(s->take, 4)[2].rotation = mari_quat_from_axis_angle(MARI_AXIS_Y, 1.5f);
    mari_take_locals(s->take, 4)[3].scale = (mari_vec3){1.3f, 1.3f, 1.3f};
    mari_bake_options options = mari_bake_defaults();
    options.dual_quaternion = true;
    mari_bake *bake = test_bake(s->take, &options);
    assert_at_most(bake->position_error, 5e-5);
    assert_true(test_worst_error(bake, 0, s->take, 1) > 0.005f); /* from linear skinning */
    mari_bake_destroy(bake);
}

static void far_travel_costs_no_precision(void **state)
{
    const scene *s = *state;
    for (int frame = 0; frame < s->take->frame_count; frame++) {
        mari_take_locals(s->take, frame)[0].translation.z = 2.0f * (float)frame;
    }
    assert_every_mode_is_exact(s, 0.0002f); /* 60 m in 16 bits would be 0.46 mm */
}

static void travel_is_shown_only_when_extracted(void **state)
{
    const scene *s = *state;
    s->take->placement =
        (mari_transform){{1, 0, 2}, mari_quat_from_axis_angle(MARI_AXIS_Y, 1), {2, 2, 2}};
    for (int frame = 0; frame <= 30; frame++) { /* three quarters of a circle of 3 m */
        mari_quat heading = mari_quat_from_axis_angle(MARI_AXIS_Y, 0.05f * MARI_PI * (float)frame);
        mari_vec3 centre = {3, 0, 0};
        s->take->travel[frame].rotation = mari_quat_nearest(heading, mari_quat_identity());
        s->take->travel[frame].translation =
            mari_vec3_sub(centre, mari_quat_rotate(heading, centre));
    }
    for (mari_root_motion root = MARI_ROOT_MOTION_IN_PLACE; root <= MARI_ROOT_MOTION_EXTRACT;
         root++) {
        s->take->root_motion = root;
        assert_every_mode_is_exact(s, half_millimetre);
        mari_bake *bake = bake_in(s, MARI_BAKE_VAT);
        assert_int_equal(bake->clips[0].moves_root, root == MARI_ROOT_MOTION_EXTRACT);
        mari_vec3 start = s->take->placement.translation;
        mari_vec3 across = mari_transform_point(s->take->placement, (mari_vec3){6, 0, 0});
        assert_vec3_near(mari_transform_point(mari_bake_clip_travel(bake, 0, 2), start), across,
                         1e-4);
        assert_vec3_near(mari_transform_point(mari_bake_clip_travel(bake, 0, -4), start), start,
                         1e-4);
        assert_quat_near(mari_bake_clip_travel(bake, 0, 20.5f / 30).rotation,
                         mari_quat_from_axis_angle(MARI_AXIS_Y, 1.025f * MARI_PI), 1e-3);
        mari_bake_destroy(bake);
    }
}

static void bounds_hold_every_frame_tightly(void **state)
{
    const scene *s = *state;
    mari_bake *bake = bake_in(s, MARI_BAKE_BONES);
    mari_vec3 low = {9, 9, 9}, high = {-9, -9, -9};
    for (int frame = 0; frame < s->take->frame_count; frame++) {
        test_skin(s->expected, bake, s->take, frame);
        for (int i = 0; i < mari_bake_own_vertices(bake); i++) {
            low = mari_vec3_min(low, s->expected.positions[i]);
            high = mari_vec3_max(high, s->expected.positions[i]);
        }
    }
    assert_vec3_near(mari_vec3_min(low, bake->bounds.low), bake->bounds.low, 0);
    assert_vec3_near(mari_vec3_max(high, bake->bounds.high), bake->bounds.high, 0);
    assert_vec3_near(low, bake->bounds.low, 0.02);
    assert_vec3_near(high, bake->bounds.high, 0.02);
    mari_bake_destroy(bake);
}

static void vat_holds_cloth_and_bones_refuses_it(void **state)
{
    const scene *s = *state;
    mari_vec3 places[31], normals[31];
    for (int i = 0; i < 31; i++) {
        places[i] = (mari_vec3){0, 2, 0};
        normals[i] = MARI_AXIS_X;
    }
    s->take->cloth = (mari_take_cloth){1, (uint32_t[]){0}, places, normals};
    mari_bake *bake = bake_in(s, MARI_BAKE_VAT);
    decode(s, bake, (mari_bake_playback){0});
    for (int i = 0; i < mari_bake_own_vertices(bake); i++) {
        if (bake->vertex_sources[i] == 0)
            assert_vec3_near(s->decoded.positions[i], places[0], half_millimetre);
    }
    mari_bake_destroy(bake);
    mari_error error;
    assert_null(mari_bake_create(s->avatar, (const mari_take *[]){s->take}, 1, NULL, &error));
    assert_int_equal(error.code, MARI_ERROR_UNSUPPORTED);
}

static void threads_change_no_byte(void **state)
{
    const scene *s = *state;
    mari_bake_options options = test_bake_options(MARI_BAKE_VAT);
    options.thread_count = 1;
    mari_bake *one = test_bake(s->take, &options);
    options.thread_count = 5;
    mari_bake *five = test_bake(s->take, &options);
    assert_int_equal(one->vertices.texel_count, 31 * one->mesh.vertex_count);
    assert_memory_equal(one->vertices.texels, five->vertices.texels,
                        mari_bake_texture_bytes(&one->vertices));
    assert_near(one->normal_error, five->normal_error, 0);
    mari_bake_destroy(one);
    mari_bake_destroy(five);
}

static void too_many_pages_are_refused_at_once(void **state)
{
    const scene *s = *state;
    mari_take endless = *s->take; /* only its length is read */
    endless.frame_count = 256 * 2048 * 2048 / s->avatar->vertex_count + 1;
    for (mari_bake_mode mode = MARI_BAKE_VAT; mode <= MARI_BAKE_GEOMETRY; mode++) {
        mari_bake_options options = test_bake_options(mode);
        mari_error error;
        assert_null(
            mari_bake_create(s->avatar, (const mari_take *[]){&endless}, 1, &options, &error));
        assert_int_equal(error.code, MARI_ERROR_LIMIT);
        assert_non_null(strstr(error.message, "bones"));
    }
}

static void a_refusing_allocator_leaks_nothing(void **state)
{
    const scene *s = *state;
    for (test_refusals turn = {0}; test_refuse_next(&turn);) {
        mari_avatar avatar = *s->avatar;
        mari_take take = *s->take;
        avatar.arena.allocator = turn.allocator;
        take.avatar = &avatar;
        mari_bake *bake =
            mari_bake_create(&avatar, (const mari_take *[]){&take}, 1, NULL, &turn.error);
        turn.done = bake != NULL;
        mari_bake_destroy(bake);
    }
}

static void a_live_record_plays_as_a_frame_does(void **state)
{
    const scene *s = *state;
    mari_bake *bake = test_bake_takes(s->avatar, NULL, 0, NULL);
    mari_mat34 model[25], palette[25];
    mari_skeleton_to_model(model, s->avatar->skeleton, mari_take_locals(s->take, 9));
    mari_avatar_palette(palette, s->avatar, model);
    mari_bake_write_bones(bake->frames.texels, bake, palette);
    mari_bake_write_morphs(bake->frames.texels, bake, mari_take_morphs(s->take, 9));
    decode(s, bake, (mari_bake_playback){0});
    test_skin(s->expected, bake, s->take, 9);
    assert_decoded_as_expected(s, 5e-5f, 0.1f);
    mari_bake_destroy(bake);
}

#define IN_SCENE(test) cmocka_unit_test_setup_teardown(test, begin_scene, end_scene)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_huge_rig_is_within_its_stated_error),
        IN_SCENE(clips_do_not_run_into_each_other),
        IN_SCENE(frames_are_interpolated),
        IN_SCENE(a_cross_fade_of_bones_turns_without_shrinking),
        IN_SCENE(an_instance_has_its_own_expressions),
        IN_SCENE(material_expressions_are_baked_in_every_mode),
        IN_SCENE(stretched_bones_become_matrices),
        IN_SCENE(dual_quaternions_match_the_runtime),
        IN_SCENE(far_travel_costs_no_precision),
        IN_SCENE(travel_is_shown_only_when_extracted),
        IN_SCENE(bounds_hold_every_frame_tightly),
        IN_SCENE(vat_holds_cloth_and_bones_refuses_it),
        IN_SCENE(threads_change_no_byte),
        IN_SCENE(too_many_pages_are_refused_at_once),
        IN_SCENE(a_refusing_allocator_leaks_nothing),
        IN_SCENE(a_live_record_plays_as_a_frame_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
