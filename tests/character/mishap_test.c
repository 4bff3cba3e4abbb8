/* What a game does to a crowd by accident, and skeletons at the ends of their range. */
#include "walker.h"

static const mari_detail levels[] = {{.interval = 0.0f}, {.interval = 0.07f}};

/* Like a physics engine, it accepts no ray that is not finite. */
static bool cast_on_slope(void *context, mari_vec3 from, float distance, mari_ground_hit *hit)
{
    require(mari_vec3_is_finite(from));
    return test_cast_on_slope(context, from, distance, hit);
}

static mari_crowd_options on_slope(void)
{
    mari_crowd_options options = mari_crowd_defaults();
    options.ground.cast = cast_on_slope;
    options.level_count = MARI_COUNT_OF(levels);
    options.levels = levels;
    return options;
}

static mari_crowd *make_walker(const test_walker *w, int level)
{
    mari_crowd_options options = on_slope();
    mari_crowd *crowd = mari_crowd_create(&w->desc, 1, &options, NULL);
    require(crowd);
    mari_character *who = mari_crowd_characters(crowd);
    mari_machine_set(who->machine, w->desc.machine, TEST_SPEED, TEST_WALK_SPEED);
    who->level = level;
    return crowd;
}

/* Returns the skinned corner of the cape. */
static mari_vec3 play(mari_crowd *crowd, int frames, float seconds)
{
    mari_vec3 positions[TEST_VERTICES] = {{0}};
    for (int frame = 0; frame < frames; frame++) {
        mari_crowd_update(crowd, seconds);
        mari_crowd_skin((mari_vertices){.positions = positions}, crowd, 0, 0);
    }
    return positions[TEST_VERTICES - 1];
}

static mari_transform *place_of(mari_crowd *crowd)
{
    return &mari_crowd_characters(crowd)->surroundings.world_from_model;
}

static void assert_same_pose(const test_walker *w, mari_crowd *a, mari_crowd *b, double most)
{
    const mari_mat34 *first = mari_crowd_characters(a)->model;
    const mari_mat34 *second = mari_crowd_characters(b)->model;
    for (int i = 0; i < 4 * w->rig.count; i++) {
        assert_vec3_near(mari_mat34_column(first[i / 4], i % 4),
                         mari_mat34_column(second[i / 4], i % 4), most);
    }
}

static void a_step_that_is_no_time_moves_nothing(void **state)
{
    const test_walker *w = *state;
    const float steps[] = {0.0f, -0.5f, NAN, INFINITY, -INFINITY};
    for (int level = 0; level < 2; level++) {
        mari_crowd *crowd = make_walker(w, level), *twin = make_walker(w, level);
        for (int i = 0; i < MARI_COUNT_OF(steps); i++) {
            require(mari_vec3_is_finite(play(crowd, 2, steps[i])));
            play(twin, 2, 0.0f);
            assert_vec3_near(play(crowd, 12, TEST_TICK), play(twin, 12, TEST_TICK), 0.0);
            assert_same_pose(w, crowd, twin, 0.0);
        }
        assert_near(place_of(crowd)->translation.z, TEST_WALK_SPEED, 1e-3);
        mari_crowd_destroy(crowd);
        mari_crowd_destroy(twin);
    }
}

static void a_step_of_seconds_or_minutes_ends_on_the_slope(void **state)
{
    const test_walker *w = *state;
    const float steps[] = {3.0f, 600.0f};
    for (int i = 0; i < 2 * MARI_COUNT_OF(steps); i++) {
        mari_crowd *crowd = make_walker(w, i % 2);
        play(crowd, 30, TEST_TICK);
        require(mari_vec3_is_finite(play(crowd, 1, steps[i / 2])));
        play(crowd, 30, TEST_TICK);
        mari_vec3 place = place_of(crowd)->translation;
        assert_near(place.z, (steps[i / 2] + 1.0f) * TEST_WALK_SPEED, 0.02);
        assert_near(place.y, 0.2 * place.z, 1e-3);
        mari_crowd_destroy(crowd);
    }
}

/* The first step ends a hair short of the pose that it makes, and the second is shorter still. */
static void slow_motion_after_a_hitch_does_not_go_back_to_an_old_pose(void **state)
{
    const test_walker *w = *state;
    mari_crowd *crowd = make_walker(w, 1);
    play(crowd, 3, levels[1].interval);
    play(crowd, 1, levels[1].interval * 0.9995f);
    const mari_mat34 *head = &mari_crowd_characters(crowd)->model[w->hair];
    mari_vec3 before = mari_mat34_translation(*head);
    play(crowd, 1, levels[1].interval * 0.0003f);
    assert_vec3_near(mari_mat34_translation(*head), before, 1e-3);
    mari_crowd_destroy(crowd);
}

enum { PLACE, SCALE, WIND, FLOOR, TARGET, WEIGHTS, FACE, LAYER, POSE, MISHAP_COUNT };

static void spoil(mari_character *who, const test_walker *w, int mishap, float bad)
{
    static mari_layer layer;
    static mari_transform pose[TEST_RIG_JOINTS];
    mari_surroundings *around = &who->surroundings;
    if (mishap == PLACE) around->world_from_model.translation.z = bad;
    if (mishap == SCALE) around->world_from_model.scale = MARI_VEC3_ZERO;
    if (mishap == WIND) around->wind.x = bad;
    if (mishap == FLOOR) around->has_floor = true, around->floor_height = bad;
    if (mishap == TARGET) who->look_target.x = bad, who->head_weight = who->eye_weight = 1.0f;
    if (mishap == WEIGHTS) who->head_weight = who->eye_weight = who->grounded = bad;
    if (mishap == FACE) who->face[TEST_HAPPY] = bad;
    if (mishap < LAYER) return;
    memcpy(pose, w->rig.local, sizeof pose);
    if (mishap == POSE) pose[w->rig.humanoid.joints[MARI_BONE_HIPS]].translation.y = bad;
    layer = (mari_layer){.local = pose, .weight = mishap == LAYER ? bad : 1.0f};
    who->layers = &layer;
    who->layer_count = 1;
}

/* The game takes back what it set, and says nothing of it. */
static void suffer(mari_crowd *crowd, const test_walker *w, int mishap, float bad)
{
    mari_character *who = mari_crowd_characters(crowd), sound = *who;
    spoil(who, w, mishap, bad);
    play(crowd, 6, TEST_TICK);
    if (mishap != PLACE)
        sound.surroundings.world_from_model.translation = place_of(crowd)->translation;
    *who = sound;
    who->face[TEST_HAPPY] = 0.0f;
}

static void a_character_recovers_from_any_bad_number(void **state)
{
    const test_walker *w = *state;
    for (int level = 0; level < 2; level++) {
        mari_crowd *twin = make_walker(w, level);
        play(twin, 132, TEST_TICK);
        for (int i = 0; i < 2 * MISHAP_COUNT; i++) {
            mari_crowd *crowd = make_walker(w, level);
            play(crowd, 6, TEST_TICK);
            suffer(crowd, w, i / 2, i % 2 ? NAN : INFINITY);
            require(mari_vec3_is_finite(play(crowd, 120, TEST_TICK)));
            assert_same_pose(w, crowd, twin, 0.02);
            assert_near(mari_crowd_characters(crowd)->expressions[TEST_HAPPY], 0.25, 1e-3);
            mari_vec3 place = place_of(crowd)->translation;
            assert_near(place.y, 0.2 * place.z, 1e-3);
            mari_crowd_destroy(crowd);
        }
        mari_crowd_destroy(twin);
    }
}

static void a_limp_body_still_falls_after_any_bad_number(void **state)
{
    const test_walker *w = *state;
    const int mishaps[] = {PLACE, SCALE, FLOOR, POSE};
    for (int i = 0; i < MARI_COUNT_OF(mishaps); i++) {
        mari_crowd *crowd = make_walker(w, 0);
        mari_character *who = mari_crowd_characters(crowd);
        who->limp = 1.0f;
        suffer(crowd, w, mishaps[i], NAN);
        mari_ragdoll_push(who->ragdoll, w->desc.ragdoll, MARI_NONE, (mari_vec3){NAN, 0.0f, 0.0f});
        play(crowd, 12, 0.1f);
        mari_vec3 hips = mari_ragdoll_hips(who->ragdoll).translation;
        assert_near(hips.y - 0.2f * hips.z, 0.15, 0.15);
        mari_crowd_destroy(crowd);
    }
}

static void a_weight_or_target_that_is_not_a_number_does_nothing(void **state)
{
    const test_walker *w = *state;
    mari_crowd *crowd = make_walker(w, 0), *twin = make_walker(w, 0);
    mari_character *who = mari_crowd_characters(crowd);
    who->can_fall = true;
    who->limp = NAN;
    spoil(who, w, TARGET, NAN);
    spoil(who, w, LAYER, INFINITY);
    play(crowd, 20, TEST_TICK);
    play(twin, 20, TEST_TICK);
    assert_same_pose(w, crowd, twin, 1e-4);
    mari_crowd_destroy(crowd);
    mari_crowd_destroy(twin);
}

/* Each joint lies `step` above the one before. */
static mari_skeleton *make_chain(int count, float step)
{
    int *parents = test_state((size_t)count * sizeof *parents);
    mari_transform *rest = test_state((size_t)count * sizeof *rest);
    for (int i = 0; i < count; i++) {
        parents[i] = i - 1;
        rest[i] = mari_transform_identity();
        rest[i].translation.y = step;
    }
    mari_skeleton *skeleton =
        mari_skeleton_create(&(mari_skeleton_desc){count, parents, rest, NULL}, NULL, NULL);
    require(skeleton);
    return skeleton;
}

static void leave_alone(void *context, mari_character *character, int index)
{
    (void)context, (void)character, (void)index;
}

static void a_bare_skeleton_of_any_size_plays(void **state)
{
    (void)state;
    const int counts[] = {0, 1, 5000};
    for (int i = 0; i < MARI_COUNT_OF(counts); i++) {
        int count = counts[i];
        mari_skeleton *skeleton = make_chain(count, 0.25f);
        mari_crowd_options options = on_slope();
        options.adjust = leave_alone;
        mari_crowd *crowd =
            mari_crowd_create(&(mari_character_desc){.skeleton = skeleton}, 3, &options, NULL);
        require(crowd);
        mari_character *all = mari_crowd_characters(crowd);
        all[2].level = 1;
        all[2].limp = all[1].head_weight = all[1].eye_weight = 1.0f;
        for (int frame = 0; frame < 3; frame++) mari_crowd_update(crowd, TEST_TICK);
        for (int who = 0; who < 3 && count > 0; who++) {
            assert_near(all[who].model[count - 1].m[1][3], 0.25 * count, 1e-3);
        }
        mari_crowd_destroy(crowd);
        mari_skeleton_destroy(skeleton);
    }
}

static void a_person_whose_limbs_have_no_length_stays_finite(void **state)
{
    const test_walker *w = *state;
    static test_rig rig;
    rig = w->rig;
    for (mari_bone bone = MARI_BONE_LEFT_SHOULDER; bone < MARI_BONE_COUNT; bone++) {
        int joint = rig.humanoid.joints[bone];
        if (joint != MARI_NONE) rig.local[joint].translation = MARI_VEC3_ZERO;
    }
    test_rig_finish(&rig);
    mari_ragdoll_desc body = mari_ragdoll_desc_defaults();
    body.humanoid = rig.humanoid;
    mari_ragdoll *ragdoll = mari_ragdoll_create(&body, rig.skeleton, NULL, NULL);
    mari_character_desc desc = {rig.skeleton, &rig.humanoid, .gaze = w->desc.gaze,
                                .springs = w->desc.springs, .ragdoll = ragdoll};
    mari_crowd_options options = on_slope();
    mari_crowd *crowd = mari_crowd_create(&desc, 1, &options, NULL);
    require(ragdoll && crowd);
    mari_character *who = mari_crowd_characters(crowd);
    for (int frame = 0; frame < 80; frame++) {
        test_direct(who, &desc, 1, frame);
        mari_crowd_update(crowd, TEST_TICK);
        for (int joint = 0; joint < rig.count; joint++) {
            assert_at_most(mari_vec3_length(mari_mat34_translation(who->model[joint])), 2.0);
        }
    }
    mari_crowd_destroy(crowd);
    mari_ragdoll_destroy(ragdoll);
    mari_skeleton_destroy(rig.skeleton);
}

static void a_part_of_another_character_is_refused(void **state)
{
    const test_walker *w = *state;
    mari_skeleton *stump = make_chain(2, 1.0f);
    mari_cloth_desc wider = w->contents.cloth;
    wider.vertex_count++;
    mari_cloth *cloth = mari_cloth_create(&wider, w->desc.skeleton, NULL, NULL);
    require(cloth);
    const mari_character_desc misfits[] = {
        {stump, .springs = w->desc.springs},
        {stump, .ragdoll = w->desc.ragdoll},
        {stump, .morph_count = TEST_MORPHS, .skin = w->desc.skin},
        {w->desc.skeleton, .cloth = w->desc.cloth},
        {w->desc.skeleton, .morph_count = TEST_MORPHS, .skin = w->desc.skin, .cloth = cloth}};
    for (int i = 0; i < MARI_COUNT_OF(misfits); i++) {
        mari_error error;
        assert_null(mari_crowd_create(&misfits[i], 1, NULL, &error));
        assert_int_equal(error.code, MARI_ERROR_INVALID);
    }
    mari_cloth_destroy(cloth);
    mari_skeleton_destroy(stump);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_that_is_no_time_moves_nothing),
        cmocka_unit_test(a_step_of_seconds_or_minutes_ends_on_the_slope),
        cmocka_unit_test(slow_motion_after_a_hitch_does_not_go_back_to_an_old_pose),
        cmocka_unit_test(a_character_recovers_from_any_bad_number),
        cmocka_unit_test(a_limp_body_still_falls_after_any_bad_number),
        cmocka_unit_test(a_weight_or_target_that_is_not_a_number_does_nothing),
        cmocka_unit_test(a_bare_skeleton_of_any_size_plays),
        cmocka_unit_test(a_person_whose_limbs_have_no_length_stays_finite),
        cmocka_unit_test(a_part_of_another_character_is_refused),
    };
    return cmocka_run_group_tests(tests, test_walker_begin, test_walker_end);
}
