#include "harness/random_maths.h"
#include "harness/refusals.h"
#include "harness/rig.h"
#include <string.h>

/* A root, and under it a chain that hangs straight down from a height of 1 m. */
typedef struct strand {
    test_rig rig;
    mari_spring_bone bones[3];
    mari_spring_chain chain;
    mari_collider collider;
    mari_springs_desc desc;
    mari_springs *springs;
    void *state;
    int tip;
} strand;

static const float bone_length = 0.1f, stiffness = 1.0f, drag = 0.4f;
static const int first_collider[] = {0};

static void describe(strand *hair, int bone_count)
{
    *hair = (strand){0};
    hair->tip = test_rig_add(&hair->rig, test_rig_add(&hair->rig, MARI_NONE, 0, 0, 0), 0, 1, 0);
    for (int i = 0; i < bone_count; i++) {
        int joint = hair->tip;
        hair->tip = test_rig_add(&hair->rig, joint, 0, -bone_length, 0);
        hair->bones[i] = (mari_spring_bone){
            .joint = joint, .tail_joint = hair->tip, .stiffness = stiffness, .drag = drag};
    }
    test_rig_finish(&hair->rig);
    hair->chain = (mari_spring_chain){NULL, bone_count, hair->bones, 0, first_collider, MARI_NONE};
    hair->desc = (mari_springs_desc){1, &hair->chain, 1, &hair->collider, 0, NULL};
}

static void create(strand *hair)
{
    mari_error error;
    hair->springs = mari_springs_create(&hair->desc, hair->rig.skeleton, NULL, &error);
    assert_done(hair->springs, error);
    hair->state = test_state(mari_springs_state_size(hair->springs));
}

static void destroy(strand *hair)
{
    mari_springs_destroy(hair->springs);
    mari_skeleton_destroy(hair->rig.skeleton);
}

static void update(test_rig *rig, const mari_springs *springs, void *state, float seconds)
{
    test_rig_pose(rig);
    mari_spring_character character = {state, rig->local, rig->model, rig->around};
    mari_springs_update(&character, 1, springs, seconds);
}

/* From the top of the chain to its tip. */
static mari_vec3 step(strand *hair, float seconds)
{
    update(&hair->rig, hair->springs, hair->state, seconds);
    return mari_vec3_sub(test_rig_position(&hair->rig, hair->tip),
                         test_rig_position(&hair->rig, 1));
}

static mari_vec3 settle(strand *hair)
{
    for (int i = 0; i < 300; i++) step(hair, TEST_TICK);
    return step(hair, TEST_TICK);
}

static mari_vec3 bone_along(float x, float y, float z)
{
    return mari_vec3_scale(mari_vec3_normalize((mari_vec3){x, y, z}, MARI_AXIS_X), bone_length);
}

static void a_bone_settles_along_the_sum_of_its_forces_in_world_axes(void **unused)
{
    (void)unused;
    strand hair;
    describe(&hair, 1);
    hair.bones[0].gravity_power = 0.5f;
    hair.bones[0].gravity_direction = MARI_AXIS_X;
    create(&hair);
    hair.rig.around.wind = (mari_vec3){0, 0, 2};
    assert_vec3_near(settle(&hair), bone_along(0.5f, -stiffness, 2 * drag), 1e-5);
    hair.rig.around.world_from_model.rotation = mari_quat_from_axis_angle(MARI_AXIS_Y, MARI_PI / 2);
    assert_vec3_near(settle(&hair), bone_along(-2 * drag, -stiffness, 0.5f), 1e-5);
    destroy(&hair);
}

static void travel_trails_as_wind_does_at_any_frame_rate_size_and_place(void **unused)
{
    (void)unused;
    static const float rates[] = {20, 30, 60, 144, 500};
    for (int i = 0; i < 2 * MARI_COUNT_OF(rates); i++) {
        strand hair;
        describe(&hair, 1);
        create(&hair);
        float rate = rates[i / 2], size = i % 2 ? 3.0f : 1.0f;
        mari_transform *place = &hair.rig.around.world_from_model;
        *place = (mari_transform){{5000, 0, 0}, mari_quat_identity(), {size, size, size}};
        mari_vec3 bone = MARI_VEC3_ZERO;
        for (int frame = 0; frame < (int)(2 * rate); frame++) {
            /* Every other run moves the pose rather than the character. */
            mari_vec3 *moved = i % 2 ? &place->translation : &hair.rig.local[0].translation;
            moved->z = 1.5f * size * (float)frame / rate;
            bone = step(&hair, 1.0f / rate);
        }
        assert_vec3_near(bone, bone_along(0, -stiffness, -1.5f * drag), 2e-4);
        destroy(&hair);
    }
}

static mari_vec3 after_shaking(float rate)
{
    strand hair;
    describe(&hair, 3);
    create(&hair);
    mari_vec3 tip = step(&hair, 0.0f);
    for (int frame = 1; frame <= (int)rate; frame++) {
        hair.rig.local[0].translation.x = 0.1f * sinf(2.0f * MARI_PI * (float)frame / rate);
        tip = step(&hair, 1.0f / rate);
    }
    destroy(&hair);
    return tip;
}

static void a_swing_is_alike_at_30_60_and_144_frames_a_second(void **unused)
{
    (void)unused;
    mari_vec3 usual = after_shaking(60);
    require(fabsf(usual.x) > 0.05f);
    assert_vec3_near(after_shaking(30), usual, 0.002);
    assert_vec3_near(after_shaking(144), usual, 0.005);
}

static void teleports_and_a_centre_cause_no_swing(void **unused)
{
    (void)unused;
    for (int way = 0; way < 4; way++) {
        strand hair;
        describe(&hair, 3);
        if (way == 2) hair.chain.center_joint = 0;
        create(&hair);
        mari_vec3 hanging = step(&hair, TEST_TICK);
        hair.rig.around.teleported = way < 2;
        (way == 0 ? &hair.rig.around.world_from_model : hair.rig.local)->translation.x = 30.0f;
        step(&hair, 2 * TEST_TICK);
        hair.rig.around.teleported = false;
        float swing = mari_vec3_distance(step(&hair, TEST_TICK), hanging);
        require(way == 3 ? swing > 0.1f : swing < 1e-4f);
        destroy(&hair);
    }
}

static void no_time_poses_the_bones_and_changes_nothing(void **unused)
{
    (void)unused;
    strand paused, running;
    strand *both[] = {&paused, &running};
    for (int i = 0; i < 2; i++) {
        describe(both[i], 3);
        create(both[i]);
        both[i]->rig.around.wind.x = 3.0f;
        step(both[i], TEST_TICK);
    }
    mari_vec3 before = test_rig_position(&paused.rig, paused.tip);
    step(&paused, 0.0f);
    assert_vec3_near(test_rig_position(&paused.rig, paused.tip), before, 1e-6);
    assert_vec3_near(step(&paused, TEST_TICK), step(&running, TEST_TICK), 0.0);
    destroy(&paused);
    destroy(&running);
}

/* Wind along +X would lay the bone nearly level; each collider stops its tail at x = 0.04. */
static void each_shape_of_collider_stops_the_tail_at_its_surface(void **unused)
{
    (void)unused;
    const float radius = 0.01f, y = 1.0f - sqrtf(bone_length * bone_length - 0.04f * 0.04f);
    const mari_collider colliders[] = {
        {MARI_COLLIDER_SPHERE, 0, {0.25f, y, 0}, .radius = 0.2f},
        {MARI_COLLIDER_CAPSULE, 0, {0.25f, y, -1}, {0.25f, y, 1}, .radius = 0.2f},
        {MARI_COLLIDER_PLANE, 0, {0.05f, 0, 0}, .normal = {-1, 0, 0}},
        {MARI_COLLIDER_SPHERE, 0, {-0.15f, y, 0}, .radius = 0.2f, .inside = true},
        {MARI_COLLIDER_CAPSULE, 0, {0, 0, 0}, {0, 2, 0}, .radius = 0.05f, .inside = true},
    };
    for (int i = 0; i < MARI_COUNT_OF(colliders); i++) {
        strand hair;
        describe(&hair, 1);
        hair.bones[0].radius = radius;
        hair.collider = colliders[i];
        hair.chain.collider_count = 1;
        create(&hair);
        hair.rig.around.wind.x = 1.5f;
        assert_near(settle(&hair).x, 0.04f, 0.001);
        destroy(&hair);
    }
}

/* Two bones hang 12 cm apart, and a post 4 cm thick moves 3 cm past the line between them. */
static void a_web_keeps_a_leg_from_slipping_between_two_chains(void **unused)
{
    (void)unused;
    for (int web_count = 0; web_count < 2; web_count++) {
        test_rig rig = {0};
        int root = test_rig_add(&rig, MARI_NONE, 0, 1, 0),
            leg = test_rig_add(&rig, root, 0, 0, -0.1f);
        mari_spring_bone bones[2];
        mari_spring_chain chains[2];
        for (int i = 0; i < 2; i++) {
            bones[i] = (mari_spring_bone){test_rig_add(&rig, root, i ? 0.06f : -0.06f, 0, 0),
                                          MARI_NONE,
                                          {0, -0.2f, 0},
                                          stiffness,
                                          drag,
                                          .radius = 0.01f};
            chains[i] = (mari_spring_chain){NULL, 1, &bones[i], 1, first_collider, MARI_NONE};
        }
        test_rig_finish(&rig);
        mari_collider post = {MARI_COLLIDER_CAPSULE, leg, .tail = {0, -1, 0}, .radius = 0.02f};
        mari_springs_desc desc = {2, chains, 1, &post, web_count, &(mari_spring_web){{0, 1}}};
        mari_springs *springs = mari_springs_create(&desc, rig.skeleton, NULL, NULL);
        require(springs);
        void *state = test_state(mari_springs_state_size(springs));
        for (int i = 0; i < 120; i++) {
            rig.local[leg].translation.z = mari_min(-0.1f + 0.005f * (float)i, 0.03f);
            update(&rig, springs, state, TEST_TICK);
        }
        assert_near(mari_mat34_point(rig.model[bones[1].joint], bones[1].tail).z,
                    web_count ? 0.06f : 0.0f, 0.001);
        mari_springs_destroy(springs);
        mari_skeleton_destroy(rig.skeleton);
    }
}

static void tails_lie_on_the_floor_even_when_they_meet_it_straight_on(void **unused)
{
    (void)unused;
    strand hair;
    describe(&hair, 3);
    for (int i = 0; i < 3; i++) hair.bones[i].radius = 0.02f;
    create(&hair);
    hair.rig.around.has_floor = true;
    hair.rig.around.floor_height = 2.85f;
    hair.rig.around.world_from_model.translation.y = 2.0f;
    for (int i = 0; i < 60; i++) {
        step(&hair, TEST_TICK);
        for (int joint = 2; joint <= hair.tip; joint++) {
            assert_at_most(0.87f - test_rig_position(&hair.rig, joint).y, 1e-5);
        }
    }
    assert_near(test_rig_position(&hair.rig, hair.tip).y, 0.87f, 1e-4);
    destroy(&hair);
}

/* The limit's Y is the bone, down; its X is the model's, and its Z the model's -Z. */
static void limits_hold_the_bone_to_their_angles(void **unused)
{
    (void)unused;
    const float s = sinf(0.3f), c = cosf(0.3f);
    const struct {
        mari_spring_limit_kind kind;
        mari_vec3 direction;
    } cases[] = {
        {MARI_SPRING_LIMIT_CONE, {0.6f * s, -c, 0.8f * s}},
        {MARI_SPRING_LIMIT_HINGE, {0, -c, s}},
        {MARI_SPRING_LIMIT_SPHERICAL, {sinf(0.2f), -c * cosf(0.2f), s * cosf(0.2f)}},
    };
    for (int i = 0; i < MARI_COUNT_OF(cases); i++) {
        strand hair;
        describe(&hair, 1);
        hair.bones[0].limit = (mari_spring_limit){cases[i].kind, 0.3f, 0.2f, mari_quat_identity()};
        create(&hair);
        hair.rig.around.wind = (mari_vec3){6, 0, 8};
        assert_vec3_near(settle(&hair), mari_vec3_scale(cases[i].direction, bone_length), 1e-5);
        destroy(&hair);
    }
}

static void hair_recovers_from_a_pose_that_is_not_finite_or_has_no_size(void **unused)
{
    (void)unused;
    for (int way = 0; way < 2; way++) {
        strand hair;
        describe(&hair, 3);
        create(&hair);
        mari_vec3 hanging = step(&hair, TEST_TICK);
        hair.rig.local[0].scale = way ? MARI_VEC3_ZERO : (mari_vec3){NAN, 1, 1};
        step(&hair, TEST_TICK);
        test_rig_reset(&hair.rig);
        hair.rig.around.wind.x = 1e-4f; /* a chain balanced on end needs a breath to fall */
        assert_vec3_near(settle(&hair), hanging, 1e-4);
        destroy(&hair);
    }
}

/* Many chains of every kind: branching, skipping joints, scaled, limited, with and without a
 * centre, with colliders of every shape on still and on swinging joints. */
enum { thicket_chains = 37, thicket_colliders = 9 };

typedef struct thicket {
    test_rig rig;
    mari_spring_bone bones[thicket_chains][3];
    mari_spring_chain chains[thicket_chains];
    mari_collider colliders[thicket_colliders];
    mari_springs_desc desc;
} thicket;

static int add_random_joint(test_rig *rig, int parent, mari_random *random)
{
    int joint = test_rig_add(rig, parent, 0, 0, 0);
    rig->local[joint] = test_random_transform(random, 3.0f, 0.1f);
    rig->local[joint].translation = test_random_vec3(random, 0.15f);
    return joint;
}

static void grow_chain(thicket *hair, int index, mari_random *random)
{
    static const int lists[] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    int joint = index < 30 ? index % 2 : hair->bones[index - 30][0].joint;
    hair->chains[index] =
        (mari_spring_chain){NULL,          1 + index % 3,     hair->bones[index],
                            index % 4 * 2, lists + index % 3, index % 7 ? MARI_NONE : 1};
    for (int i = 0; i < hair->chains[index].bone_count; i++) {
        if (index % 5 == 0) joint = add_random_joint(&hair->rig, joint, random);
        joint = add_random_joint(&hair->rig, joint, random);
        mari_spring_bone *bone = &hair->bones[index][i];
        *bone =
            (mari_spring_bone){joint, MARI_NONE, test_random_vec3(random, 0.1f), .radius = 0.02f};
        bone->stiffness = mari_random_between(random, 0.0f, 3.0f);
        bone->drag = mari_random_between(random, 0.0f, 1.0f);
        bone->gravity_power = mari_random_between(random, 0.0f, 1.0f);
        bone->gravity_direction = test_random_axis(random);
        if (index == 11) bone->limit = (mari_spring_limit){MARI_SPRING_LIMIT_CONE, .angle = 0.5f};
    }
    add_random_joint(&hair->rig, joint, random);
}

static void grow(thicket *hair)
{
    mari_random random = {3};
    *hair = (thicket){0};
    test_rig_add(&hair->rig, test_rig_add(&hair->rig, MARI_NONE, 0, 0.2f, 0), 0, 0.1f, 0);
    for (int i = 0; i < thicket_chains; i++) grow_chain(hair, i, &random);
    for (int i = 0; i < thicket_colliders; i++) {
        mari_collider *collider = &hair->colliders[i];
        *collider =
            (mari_collider){(mari_collider_shape)(i % 3), i < 7 ? i % 2 : i,
                            .radius = i == 3 || i == 4 ? 0.3f : 0.08f, .inside = i == 3 || i == 4};
        collider->offset = test_random_vec3(&random, 0.15f);
        collider->tail = test_random_vec3(&random, 0.15f);
        collider->normal = test_random_axis(&random);
    }
    test_rig_finish(&hair->rig);
    static const mari_spring_web webs[] = {{{2, 1}},   {{3, 8}},   {{29, 26}},
                                           {{27, 29}}, {{35, 31}}, {{5, 6}}};
    hair->desc = (mari_springs_desc){thicket_chains,  hair->chains,        thicket_colliders,
                                     hair->colliders, MARI_COUNT_OF(webs), webs};
}

static void shake(thicket *hair)
{
    mari_error error;
    mari_springs *springs = mari_springs_create(&hair->desc, hair->rig.skeleton, NULL, &error);
    assert_done(springs, error);
    void *state = test_state(mari_springs_state_size(springs));
    mari_random random = {5};
    test_rig_reset(&hair->rig);
    hair->rig.around.has_floor = true;
    for (int i = 0; i < 100; i++) {
        hair->rig.local[i % 2].rotation = test_random_rotation(&random, 0.5f);
        hair->rig.around.world_from_model.translation = test_random_vec3(&random, 0.05f);
        hair->rig.around.wind = test_random_vec3(&random, 2.0f);
        hair->rig.around.teleported = i == 50;
        update(&hair->rig, springs, state, mari_random_between(&random, 0.0f, 0.05f));
    }
    mari_springs_destroy(springs);
}

static void every_instruction_set_gives_the_bits_of_the_scalar_code(void **unused)
{
    (void)unused;
    static thicket hair;
    static test_rig expected;
    grow(&hair);
    for (mari_simd simd = MARI_SIMD_SCALAR; simd < MARI_SIMD_COUNT && test_use_simd(simd); simd++) {
        shake(&hair);
        if (simd == MARI_SIMD_SCALAR) expected = hair.rig;
        assert_memory_equal(hair.rig.local, expected.local, sizeof expected.local);
        assert_memory_equal(hair.rig.model, expected.model, sizeof expected.model);
    }
    /* The matrices are also those of the rotations, for the joints that only ride along too. */
    test_rig_pose(&expected);
    for (int joint = 0; joint < expected.count; joint++) {
        assert_vec3_near(mari_mat34_point(hair.rig.model[joint], (mari_vec3){1, 2, 3}),
                         mari_mat34_point(expected.model[joint], (mari_vec3){1, 2, 3}), 1e-5);
    }
    mari_skeleton_destroy(hair.rig.skeleton);
}

static void bad_descriptions_are_refused(void **unused)
{
    (void)unused;
    for (int fault = 0; fault < 8; fault++) {
        strand hair;
        describe(&hair, 2);
        if (fault == 0) hair.bones[0].joint = 99;
        if (fault == 1) hair.bones[1].tail_joint = 0;
        if (fault == 2) hair.bones[1] = hair.bones[0];
        if (fault == 3) hair.bones[0].drag = NAN;
        if (fault == 4) hair.chain.center_joint = 99;
        if (fault == 5) hair.collider.joint = MARI_NONE;
        if (fault == 6) hair.chain.collider_count = 1, hair.desc.collider_count = 0;
        mari_spring_web web = {{0, 1}};
        if (fault == 7) hair.desc.web_count = 1, hair.desc.webs = &web;
        mari_error error = {0};
        assert_null(mari_springs_create(&hair.desc, hair.rig.skeleton, NULL, &error));
        assert_int_equal(error.code, MARI_ERROR_INVALID);
        destroy(&hair);
    }
}

static void a_refused_allocation_leaks_nothing(void **unused)
{
    (void)unused;
    static thicket hair;
    grow(&hair);
    for (test_refusals turn = {0}; test_refuse_next(&turn);) {
        mari_springs *springs =
            mari_springs_create(&hair.desc, hair.rig.skeleton, &turn.allocator, &turn.error);
        turn.done = springs != NULL;
        mari_springs_destroy(springs);
    }
    mari_skeleton_destroy(hair.rig.skeleton);
}

static void no_length_no_direction_and_a_half_turn_stay_finite(void **unused)
{
    (void)unused;
    for (int way = 0; way < 3; way++) {
        strand hair;
        describe(&hair, 1);
        if (way == 0) hair.bones[0].tail_joint = MARI_NONE; /* and a tail of zero */
        hair.collider =
            (mari_collider){MARI_COLLIDER_SPHERE, 0, {0, 1.0f - bone_length, 0}, .radius = 0.02f};
        hair.chain.collider_count = way == 1;
        hair.bones[0].gravity_direction = MARI_AXIS_Y;
        hair.bones[0].gravity_power = way == 2 ? 1000.0f : 0.0f;
        create(&hair);
        for (int i = 0; i < 5; i++) {
            mari_vec3 bone = step(&hair, TEST_TICK);
            assert_near(mari_vec3_length(bone), bone_length, 1e-5);
            if (way == 0) assert_near(bone.y, -bone_length, 1e-5);
            if (way == 2) assert_near(bone.y, bone_length, 1e-5);
        }
        destroy(&hair);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bone_settles_along_the_sum_of_its_forces_in_world_axes),
        cmocka_unit_test(travel_trails_as_wind_does_at_any_frame_rate_size_and_place),
        cmocka_unit_test(a_swing_is_alike_at_30_60_and_144_frames_a_second),
        cmocka_unit_test(teleports_and_a_centre_cause_no_swing),
        cmocka_unit_test(no_time_poses_the_bones_and_changes_nothing),
        cmocka_unit_test(each_shape_of_collider_stops_the_tail_at_its_surface),
        cmocka_unit_test(a_web_keeps_a_leg_from_slipping_between_two_chains),
        cmocka_unit_test(tails_lie_on_the_floor_even_when_they_meet_it_straight_on),
        cmocka_unit_test(limits_hold_the_bone_to_their_angles),
        cmocka_unit_test(hair_recovers_from_a_pose_that_is_not_finite_or_has_no_size),
        cmocka_unit_test(every_instruction_set_gives_the_bits_of_the_scalar_code),
        cmocka_unit_test(bad_descriptions_are_refused),
        cmocka_unit_test(a_refused_allocation_leaks_nothing),
        cmocka_unit_test(no_length_no_direction_and_a_half_turn_stay_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
