#include "harness/refusals.h"
#include "walker.h"

static const mari_detail levels[] = {
    {.interval = 0.0f}, {0.05f, .no_springs = true}, {0.1f, .body_only = true, .no_feet = true}};

static mari_crowd *make_crowd(const test_walker *w, int count, mari_crowd_options options,
                              float speed)
{
    mari_error error;
    options.keep_locals = true;
    mari_crowd *crowd = mari_crowd_create(&w->desc, count, &options, &error);
    assert_done(crowd, error);
    for (int i = 0; i < count; i++) {
        mari_machine_set(mari_crowd_characters(crowd)[i].machine, w->desc.machine, TEST_SPEED,
                         speed);
    }
    return crowd;
}

static mari_crowd_options with_levels(void)
{
    mari_crowd_options options = mari_crowd_defaults();
    options.level_count = MARI_COUNT_OF(levels);
    options.levels = levels;
    return options;
}

static int play(mari_crowd *crowd, int frames)
{
    int events = 0;
    for (int frame = 0; frame < frames; frame++) {
        mari_crowd_update(crowd, TEST_TICK);
        events += mari_crowd_characters(crowd)->event_count;
    }
    return events;
}

static mari_vec3 in_world(const mari_character *who, int joint)
{
    return mari_transform_point(who->surroundings.world_from_model,
                                mari_mat34_translation(who->model[joint]));
}

static mari_vec3 bone_in_world(const test_walker *w, const mari_character *who, mari_bone bone)
{
    return in_world(who, w->rig.humanoid.joints[bone]);
}

static void a_frame_moves_poses_constrains_and_shows_the_face(void **state)
{
    const test_walker *w = *state;
    mari_crowd *crowd = make_crowd(w, 1, mari_crowd_defaults(), TEST_WALK_SPEED);
    mari_character *who = mari_crowd_characters(crowd);
    who->surroundings.world_from_model.rotation =
        mari_quat_from_axis_angle(MARI_AXIS_Y, MARI_PI / 2);
    who->surroundings.world_from_model.scale = (mari_vec3){2, 2, 2};
    who->face[TEST_HAPPY] = 0.5f;
    assert_int_equal(play(crowd, 130), 4);
    play(crowd, 5);
    assert_vec3_near(who->surroundings.world_from_model.translation,
                     mari_vec3_make(2 * 2.25f * TEST_WALK_SPEED, 0, 0), 1e-3);
    mari_quat swung = mari_quat_from_axis_angle(MARI_AXIS_Y, TEST_ARM_SWING);
    assert_quat_near(mari_transform_from_mat34(who->model[w->follower]).rotation, swung, 1e-3);
    assert_near(who->morphs[TEST_SMILE], 0.8 * 0.75, 1e-3);
    assert_near(who->morphs[TEST_BULGE], TEST_ARM_SWING, 1e-3);

    mari_transform offset = mari_transform_identity();
    offset.translation.x = 0.1f;
    mari_socket socket =
        mari_socket_make(w->desc.skeleton, w->rig.humanoid.joints[MARI_BONE_LEFT_HAND], offset);
    mari_vec3 held = mari_vec3_add(mari_vec3_make(0.18f, 1.37f, 0),
                                   mari_quat_rotate(swung, mari_vec3_make(0.62f, 0, 0)));
    assert_vec3_near(mari_mat34_translation(mari_character_socket(who, &socket)),
                     mari_transform_point(who->surroundings.world_from_model, held), 1e-3);
    mari_crowd_destroy(crowd);
}

static void root_motion_keeps_its_speed_far_from_the_origin(void **state)
{
    mari_crowd *crowd = make_crowd(*state, 2, mari_crowd_defaults(), TEST_WALK_SPEED);
    mari_character *who = mari_crowd_characters(crowd);
    who[1].surroundings.world_from_model.translation.z = 5000.0f;
    play(crowd, 600);
    assert_near(who[1].surroundings.world_from_model.translation.z - 5000.0f,
                who[0].surroundings.world_from_model.translation.z, 0.001);
    mari_crowd_destroy(crowd);
}

static void the_head_and_then_the_eyes_find_their_target(void **state)
{
    const test_walker *w = *state;
    mari_crowd *crowd = make_crowd(w, 1, mari_crowd_defaults(), 0.0f);
    mari_character *who = mari_crowd_characters(crowd);
    who->surroundings.world_from_model.translation.x = 3.0f;
    who->look_target = (mari_vec3){5.0f, 2.0f, 3.0f};
    who->eye_weight = 1.0f;
    for (int step = 0; step <= 2; step++) {
        who->head_weight = 0.5f * (float)step;
        play(crowd, 1);
        mari_vec3 sight = mari_vec3_sub(who->look_target, in_world(who, w->eye));
        assert_at_most(mari_vec3_angle(mari_mat34_column(who->model[w->eye], 2), sight), 2e-3);
    }
    assert_quat_near(who->local[w->eye].rotation, mari_quat_identity(), 5e-3);
    mari_crowd_destroy(crowd);
}

static void a_character_and_its_soles_follow_a_slope_at_any_rate(void **state)
{
    const test_walker *w = *state;
    mari_crowd_options options = with_levels();
    options.ground.cast = test_cast_on_slope;
    mari_crowd *crowd = make_crowd(w, 2, options, TEST_WALK_SPEED);
    mari_character *all = mari_crowd_characters(crowd);
    all[1].level = 1;
    play(crowd, 119);
    for (const mari_character *who = all; who < all + 2; who++) {
        mari_vec3 place = who->surroundings.world_from_model.translation;
        assert_near(place.y, 0.2 * place.z, 1e-4);
        mari_vec3 up =
            mari_mat34_column(who->model[w->rig.humanoid.joints[MARI_BONE_LEFT_FOOT]], 1);
        assert_near(up.z / up.y, -0.2, 1e-3);
        mari_vec3 ankle = bone_in_world(w, who, MARI_BONE_LEFT_FOOT);
        assert_near((ankle.y - 0.2f * ankle.z) * up.y, 0.08, 2e-3);
    }
    mari_crowd_destroy(crowd);
}

/* The first character keeps full detail, and the second changes its level at every chance. */
static void levels_of_detail_neither_lag_nor_pop(void **state)
{
    const test_walker *w = *state;
    mari_crowd *crowd = make_crowd(w, 2, with_levels(), TEST_WALK_SPEED);
    mari_character *all = mari_crowd_characters(crowd);
    play(crowd, 60);
    int events = 0;
    for (int frame = 0; frame < 600; frame++) {
        mari_vec3 prop = mari_mat34_column(all[1].model[w->prop], 0),
                  hair = mari_mat34_column(all[1].model[w->hair], 1);
        all[1].level = "0212020"[frame / 43 % 7] - '0';
        events -= play(crowd, 1) - all[1].event_count;
        assert_vec3_near(bone_in_world(w, &all[0], MARI_BONE_HIPS),
                         bone_in_world(w, &all[1], MARI_BONE_HIPS), 1e-3);
        /* A chord of 0.1 s misses the hand's arc by 13 mm; a lag of one frame would miss by 27. */
        assert_vec3_near(bone_in_world(w, &all[0], MARI_BONE_LEFT_HAND),
                         bone_in_world(w, &all[1], MARI_BONE_LEFT_HAND), 0.02);
        /* The prop swings by up to 0.053 in a frame, and its fade adds up to 0.042. */
        assert_vec3_near(prop, mari_mat34_column(all[1].model[w->prop], 0), 0.095);
        assert_vec3_near(hair, mari_mat34_column(all[1].model[w->hair], 1), 0.1);
    }
    assert_int_equal(events, 0);
    all[1].level = 2;
    play(crowd, 75);
    assert_quat_near(all[1].local[w->prop].rotation, mari_quat_identity(), 1e-6);
    assert_quat_near(all[1].local[w->hair].rotation, mari_quat_identity(), 1e-6);
    assert_true(mari_quat_angle_between(all[0].local[w->hair].rotation, mari_quat_identity()) >
                0.3f);
    mari_crowd_destroy(crowd);
}

static void a_hidden_character_keeps_moving_and_is_right_when_it_shows(void **state)
{
    const test_walker *w = *state;
    mari_crowd *crowd = make_crowd(w, 2, with_levels(), TEST_WALK_SPEED);
    mari_character *all = mari_crowd_characters(crowd);
    all[0].level = 2;
    play(crowd, 10);
    all[0].hidden = true;
    play(crowd, 10);
    assert_int_equal(play(crowd, 60), 2);
    mari_mat34 held = all[0].model[w->follower];
    play(crowd, 17);
    assert_memory_equal(&held, &all[0].model[w->follower], sizeof held);
    all[0].hidden = false;
    play(crowd, 1);
    assert_vec3_near(bone_in_world(w, &all[0], MARI_BONE_LEFT_HAND),
                     bone_in_world(w, &all[1], MARI_BONE_LEFT_HAND), 1e-4);
    mari_crowd_destroy(crowd);
}

static void count_poses(void *context, mari_character *character, int index)
{
    (void)index;
    character->local[0].translation.x = 1.0f;
    ++*(int *)context;
}

static void slide_sideways(void *context, mari_character *character, int index)
{
    (void)context, (void)index;
    character->surroundings.world_from_model.translation.x += character->travel.translation.z;
}

static void hooks_move_and_adjust_and_a_low_rate_spreads_over_the_frames(void **state)
{
    const test_walker *w = *state;
    int poses = 0;
    mari_crowd_options options = with_levels();
    options.adjust = count_poses;
    options.move = slide_sideways;
    options.context = &poses;
    mari_crowd *crowd = make_crowd(w, 120, options, TEST_WALK_SPEED);
    mari_character *all = mari_crowd_characters(crowd);
    for (int i = 0; i < 120; i++) all[i].level = 2;
    play(crowd, 20);
    for (int frame = 0; frame < 40; frame++) {
        poses = 0;
        play(crowd, 1);
        assert_in_range(poses, 15, 45);
    }
    assert_vec3_near(in_world(&all[7], 0), mari_vec3_make(1.0f + TEST_WALK_SPEED, 0, 0), 1e-3);
    mari_crowd_destroy(crowd);
}

static void a_limp_body_falls_on_with_its_speed_and_blends_back(void **state)
{
    const test_walker *w = *state;
    mari_crowd *crowd = make_crowd(w, 1, mari_crowd_defaults(), TEST_WALK_SPEED);
    mari_character *who = mari_crowd_characters(crowd);
    who->can_fall = true;
    play(crowd, 60);
    who->limp = 1.0f;
    play(crowd, 30);
    assert_vec3_near(bone_in_world(w, who, MARI_BONE_HIPS),
                     mari_vec3_make(0, 0.95f - 9.81f / 8, 1.5f * TEST_WALK_SPEED), 0.06);
    who->limp = 0.0f;
    play(crowd, 1);
    assert_near(bone_in_world(w, who, MARI_BONE_HIPS).y, 0.95, 1e-4);
    mari_crowd_destroy(crowd);
}

static void skinning_morphs_and_moves_cloth_and_a_teleport_stirs_nothing(void **state)
{
    const test_walker *w = *state;
    mari_crowd *crowd = make_crowd(w, 2, mari_crowd_defaults(), 0.0f);
    mari_character *all = mari_crowd_characters(crowd);
    all[0].face[TEST_HAPPY] = 0.5f;
    all[0].surroundings.wind.z = -5.0f;
    mari_vec3 positions[2][TEST_VERTICES];
    for (int frame = 0; frame < 60; frame++) {
        all[1].surroundings.teleported = frame == 58;
        all[1].surroundings.world_from_model.translation.z = frame < 58 ? 0.0f : 0.5f;
        play(crowd, 1);
        for (int i = 0; i < 2; i++)
            mari_crowd_skin((mari_vertices){.positions = positions[i]}, crowd, i, 0);
    }
    assert_true(positions[0][TEST_VERTICES - 1].z < -0.25f);
    assert_near(positions[0][0].y, 1.4 + 0.1 * 0.8 * 0.5, 1e-4);
    assert_near(positions[1][TEST_VERTICES - 1].z, -0.2, 1e-3);
    assert_quat_near(all[1].local[w->hair].rotation, mari_quat_identity(), 1e-3);
    mari_crowd_destroy(crowd);
}

static void any_split_and_any_reuse_give_the_same_bits(void **state)
{
    const test_walker *w = *state;
    enum { count = 21 };
    mari_crowd_options options = with_levels();
    options.ground.cast = test_cast_on_slope;
    options.worker_count = 3;
    mari_crowd *whole = make_crowd(w, count, options, 0.0f),
               *split = mari_crowd_create(&w->desc, count, &options, NULL);
    require(split);
    mari_character *a = mari_crowd_characters(whole), *b = mari_crowd_characters(split);
    for (int i = 0; i < count; i++) test_direct(&b[i], &w->desc, i + 1, 3);
    play(split, 9);
    for (int i = 0; i < count; i++) mari_crowd_reset(split, i);
    for (int frame = 0; frame < 100; frame++) {
        for (int i = 0; i < 2 * count; i++)
            test_direct(i % 2 ? &a[i / 2] : &b[i / 2], &w->desc, i / 2, frame);
        mari_crowd_update(whole, TEST_TICK);
        mari_crowd_update_range(split, 6, count - 6, frame % 3, TEST_TICK);
        mari_crowd_update_range(split, 0, 1, 2, TEST_TICK);
        mari_crowd_update_range(split, 1, 5, 0, TEST_TICK);
        for (int i = 0; i < count; i++) {
            assert_memory_equal(a[i].model, b[i].model, (size_t)w->rig.count * sizeof(mari_mat34));
            assert_true(mari_vec3_is_finite(in_world(&a[i], w->hair)));
        }
    }
    mari_crowd_destroy(whole);
    mari_crowd_destroy(split);
}

static void misfits_and_a_failing_allocator_are_refused(void **state)
{
    const test_walker *w = *state;
    mari_error error;
    mari_character_desc desc = w->desc;
    desc.morph_count = 0;
    assert_null(mari_crowd_create(&desc, 1, NULL, &error));
    assert_null(mari_crowd_create(&w->desc, -1, NULL, &error));
    assert_int_equal(error.code, MARI_ERROR_INVALID);
    for (test_refusals turn = {0}; test_refuse_next(&turn);) {
        mari_crowd_options options = with_levels();
        options.allocator = turn.allocator;
        mari_crowd *crowd = mari_crowd_create(&w->desc, 40, &options, &turn.error);
        turn.done = crowd != NULL;
        mari_crowd_destroy(crowd);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_moves_poses_constrains_and_shows_the_face),
        cmocka_unit_test(root_motion_keeps_its_speed_far_from_the_origin),
        cmocka_unit_test(the_head_and_then_the_eyes_find_their_target),
        cmocka_unit_test(a_character_and_its_soles_follow_a_slope_at_any_rate),
        cmocka_unit_test(levels_of_detail_neither_lag_nor_pop),
        cmocka_unit_test(a_hidden_character_keeps_moving_and_is_right_when_it_shows),
        cmocka_unit_test(hooks_move_and_adjust_and_a_low_rate_spreads_over_the_frames),
        cmocka_unit_test(a_limp_body_falls_on_with_its_speed_and_blends_back),
        cmocka_unit_test(skinning_morphs_and_moves_cloth_and_a_teleport_stirs_nothing),
        cmocka_unit_test(any_split_and_any_reuse_give_the_same_bits),
        cmocka_unit_test(misfits_and_a_failing_allocator_are_refused),
    };
    return cmocka_run_group_tests(tests, test_walker_begin, test_walker_end);
}
