#include "anim/humanoid.h"
#include "harness/random_maths.h"
#include "harness/rig.h"
#include "sim/ragdoll.h"

typedef struct person {
    test_rig rig;
    mari_ragdoll_desc desc;
    mari_ragdoll *ragdoll;
    mari_ragdoll_character character;
} person;

static void describe(person *body)
{
    *body = (person){.desc = mari_ragdoll_desc_defaults()};
    test_rig_add_person(&body->rig);
    body->desc.humanoid = body->rig.humanoid;
}

static void create(person *body)
{
    mari_error error;
    test_rig_finish(&body->rig);
    body->ragdoll = mari_ragdoll_create(&body->desc, body->rig.skeleton, NULL, &error);
    assert_done(body->ragdoll, error);
    body->character.state = test_state(mari_ragdoll_state_size(body->ragdoll));
    body->character.local = body->rig.local;
    body->rig.around.has_floor = true;
}

static void destroy(person *body)
{
    mari_ragdoll_destroy(body->ragdoll);
    mari_skeleton_destroy(body->rig.skeleton);
}

static void update(person *body, float weight, float seconds)
{
    body->character.weight = weight;
    body->character.surroundings = body->rig.around;
    mari_ragdoll_update(&body->character, 1, body->ragdoll, seconds);
    test_rig_pose(&body->rig);
}

static mari_transform *local(person *body, mari_bone bone)
{
    return &body->rig.local[body->rig.humanoid.joints[bone]];
}

static mari_vec3 in_world(const person *body, mari_bone bone)
{
    return mari_transform_point(body->rig.around.world_from_model,
                                test_rig_position(&body->rig, body->rig.humanoid.joints[bone]));
}

/* From the posed joints, so that it does not rest on the solver's own bodies. */
static mari_vec3 part_point(const person *body, int index, mari_vec3 point)
{
    const mari_ragdoll_part *part = &body->ragdoll->parts[index];
    mari_vec3 in_joint = mari_quat_rotate(part->joint_from_part, mari_vec3_sub(point, part->pivot));
    return mari_transform_point(
        body->rig.around.world_from_model,
        mari_mat34_point(body->rig.model[body->rig.humanoid.joints[part->bone]], in_joint));
}

static mari_vec3 centre_of_mass(const person *body)
{
    mari_vec3 sum = MARI_VEC3_ZERO;
    float total = 0.0f;
    for (int i = 0; i < body->ragdoll->part_count; i++) {
        float mass = 1.0f / body->ragdoll->parts[i].inverse_mass;
        sum = mari_vec3_add_scaled(sum, part_point(body, i, MARI_VEC3_ZERO), mass);
        total += mass;
    }
    return mari_vec3_scale(sum, 1.0f / total);
}

static float lowest_surface(const person *body)
{
    float lowest = INFINITY;
    for (int i = 0; i < 2 * body->ragdoll->capsule_count; i++) {
        const mari_ragdoll_capsule *capsule = &body->ragdoll->capsules[i / 2];
        lowest = mari_min(lowest, part_point(body, capsule->part, capsule->ends[i % 2]).y -
                                      capsule->radius);
    }
    return lowest;
}

static float deepest_overlap(const person *body)
{
    float deepest = 0.0f;
    for (int i = 0; i < body->ragdoll->pair_count; i++) {
        const mari_ragdoll_pair *pair = &body->ragdoll->pairs[i];
        mari_vec3 ends[4];
        for (int k = 0; k < 4; k++) {
            const mari_ragdoll_capsule *capsule = &body->ragdoll->capsules[pair->capsules[k / 2]];
            ends[k] = part_point(body, capsule->part, capsule->ends[k % 2]);
        }
        for (int k = 0; k <= 20; k++) {
            mari_vec3 point = mari_vec3_lerp(ends[0], ends[1], (float)k / 20.0f);
            mari_vec3 nearest =
                mari_vec3_lerp(ends[2], ends[3], mari_segment_nearest(ends[2], ends[3], point));
            deepest = mari_max(deepest, pair->distance - mari_vec3_distance(point, nearest));
        }
    }
    return deepest;
}

static void fall_until_rest(person *body)
{
    for (int i = 0; i < 60 * 8 && !mari_ragdoll_is_at_rest(body->character.state); i++) {
        update(body, 1.0f, TEST_TICK);
    }
    require(mari_ragdoll_is_at_rest(body->character.state));
}

static void it_takes_over_with_the_velocity_and_flies_on_a_parabola(void **unused)
{
    (void)unused;
    static const float rates[] = {30, 60, 144};
    for (int i = 0; i < 2 * MARI_COUNT_OF(rates); i++) {
        person body;
        describe(&body);
        create(&body);
        float rate = rates[i / 2], size = i % 2 ? 2.0f : 1.0f;
        mari_transform *place = &body.rig.around.world_from_model;
        place->scale = (mari_vec3){size, size, size};
        mari_vec3 velocity = {1, 6, -2};
        update(&body, 0.0f, 1.0f / rate);
        mari_vec3 *moved = i % 2 ? &place->translation : &local(&body, MARI_BONE_HIPS)->translation;
        *moved = mari_vec3_add_scaled(*moved, velocity, 1.0f / rate);
        update(&body, 0.0f, 1.0f / rate);
        mari_vec3 expected = mari_vec3_add(centre_of_mass(&body), velocity);
        expected.y -= 0.5f * 9.81f;
        for (int frame = 0; frame < (int)rate; frame++) update(&body, 1.0f, 1.0f / rate);
        assert_vec3_near(centre_of_mass(&body), expected, 0.01);
        destroy(&body);
    }
}

static void check_hinges(person *body)
{
    const float slack = 10.0f * MARI_RADIANS_PER_DEGREE;
    for (int side = MARI_LEFT; side <= MARI_RIGHT; side++) {
        mari_vec3 knee = mari_quat_to_rotation_vector(
            local(body, mari_bone_on_side(MARI_BONE_LEFT_LOWER_LEG, side))->rotation);
        mari_vec3 elbow = mari_quat_to_rotation_vector(
            local(body, mari_bone_on_side(MARI_BONE_LEFT_LOWER_ARM, side))->rotation);
        assert_at_most(-knee.x, slack);
        assert_at_most(fabsf(knee.z), slack);
        assert_at_most(side == MARI_LEFT ? elbow.y : -elbow.y, slack);
    }
}

static void every_fall_keeps_its_limits_stays_above_the_floor_and_stops_dead(void **unused)
{
    (void)unused;
    mari_random random = {11};
    for (int i = 0; i < 12; i++) {
        person body;
        describe(&body);
        create(&body);
        if (i > 0) {
            local(&body, MARI_BONE_HIPS)->translation.y = 1.3f;
            local(&body, MARI_BONE_HIPS)->rotation = test_random_rotation(&random, MARI_PI);
            mari_ragdoll_push(body.character.state, body.ragdoll, MARI_BONE_CHEST,
                              test_random_vec3(&random, 4.0f));
        }
        float last_move = 0.0f;
        for (int step = 0; !mari_ragdoll_is_at_rest(body.character.state); step++) {
            require(step < 60 * 6);
            mari_vec3 hand = in_world(&body, MARI_BONE_LEFT_HAND);
            update(&body, 1.0f, TEST_TICK);
            last_move = mari_vec3_distance(in_world(&body, MARI_BONE_LEFT_HAND), hand);
            assert_at_most(-lowest_surface(&body), 0.02);
            assert_at_most(deepest_overlap(&body), 0.03); /* a limb caught under the trunk */
            check_hinges(&body);
        }
        assert_at_most(last_move, 2e-4);
        assert_at_most(deepest_overlap(&body), 0.01);
        assert_near(lowest_surface(&body), 0.0f, 0.003);
        assert_at_most(centre_of_mass(&body).y, 0.3);
        mari_vec3 hand = in_world(&body, MARI_BONE_LEFT_HAND);
        update(&body, 1.0f, TEST_TICK);
        assert_vec3_near(in_world(&body, MARI_BONE_LEFT_HAND), hand, 0.0);
        destroy(&body);
    }
}

static void a_pose_in_the_floor_and_past_the_limits_does_not_throw_it(void **unused)
{
    (void)unused;
    person body;
    describe(&body);
    create(&body);
    local(&body, MARI_BONE_HIPS)->translation.y -= 0.2f;
    local(&body, MARI_BONE_LEFT_LOWER_LEG)->rotation =
        mari_quat_from_axis_angle(MARI_AXIS_X, -1.0f);
    local(&body, MARI_BONE_LEFT_UPPER_ARM)->rotation =
        mari_quat_from_axis_angle(MARI_AXIS_Z, -2.2f);
    update(&body, 0.0f, TEST_TICK);
    float height = centre_of_mass(&body).y;
    for (int i = 0; i < 120; i++) {
        update(&body, 1.0f, TEST_TICK);
        assert_at_most(centre_of_mass(&body).y - height, 0.2);
    }
    check_hinges(&body);
    destroy(&body);
}

/* A body that slides to a stop goes v^2 / (2 mu g). */
static void friction_stops_a_slide_where_it_should(void **unused)
{
    (void)unused;
    person body;
    describe(&body);
    body.desc.friction = 0.3f;
    create(&body);
    local(&body, MARI_BONE_HIPS)->rotation = mari_quat_from_axis_angle(MARI_AXIS_X, -MARI_PI / 2);
    local(&body, MARI_BONE_HIPS)->translation.y = 0.2f;
    fall_until_rest(&body);
    float start = centre_of_mass(&body).z;
    mari_ragdoll_push(body.character.state, body.ragdoll, MARI_NONE, (mari_vec3){0, 0, -4});
    require(!mari_ragdoll_is_at_rest(body.character.state));
    fall_until_rest(&body);
    assert_near(start - centre_of_mass(&body).z, 16.0f / (2.0f * 0.3f * 9.81f), 0.15);
    destroy(&body);
}

static void a_corner_of_the_skin_props_its_part_up(void **unused)
{
    (void)unused;
    person body;
    describe(&body);
    int chest = body.rig.humanoid.joints[MARI_BONE_CHEST];
    mari_collider pack[] = {{.joint = chest, .offset = {-0.2f, 0, -0.25f}},
                            {.joint = chest, .offset = {0.2f, 0, -0.25f}}};
    body.desc.colliders = pack;
    body.desc.collider_count = MARI_COUNT_OF(pack);
    create(&body);
    local(&body, MARI_BONE_HIPS)->rotation = mari_quat_from_axis_angle(MARI_AXIS_X, -MARI_PI / 2);
    local(&body, MARI_BONE_HIPS)->translation.y = 0.3f;
    fall_until_rest(&body);
    for (int i = 0; i < 2; i++)
        assert_near(mari_mat34_point(body.rig.model[chest], pack[i].offset).y, 0.0f, 0.003);
    destroy(&body);
}

static bool cast_at_slope(void *context, mari_vec3 from, float distance, mari_ground_hit *hit)
{
    (void)context;
    *hit = (mari_ground_hit){0.2f * from.z - 1.0f,
                             mari_vec3_normalize((mari_vec3){0, 1, -0.2f}, MARI_AXIS_Y)};
    return from.y >= hit->height && from.y - distance <= hit->height;
}

static void it_rests_on_the_callers_ground(void **unused)
{
    (void)unused;
    person body;
    describe(&body);
    create(&body);
    body.rig.around.has_floor = false;
    body.character.ground.cast = cast_at_slope;
    fall_until_rest(&body);
    mari_vec3 centre = centre_of_mass(&body);
    assert_near(centre.y - (0.2f * centre.z - 1.0f), 0.2f, 0.12); /* lying, or slumped */
    destroy(&body);
}

static void it_stays_put_under_a_moved_character_and_blends_back(void **unused)
{
    (void)unused;
    person body;
    describe(&body);
    create(&body);
    mari_ragdoll_push(body.character.state, body.ragdoll, MARI_BONE_HEAD, (mari_vec3){0, 0, -3});
    fall_until_rest(&body);
    mari_vec3 hand = in_world(&body, MARI_BONE_LEFT_HAND), hips = in_world(&body, MARI_BONE_HIPS);
    assert_vec3_near(mari_ragdoll_hips(body.character.state).translation, hips, 1e-5);

    mari_transform place = {
        {hips.x, 0, hips.z}, mari_quat_from_axis_angle(MARI_AXIS_Y, 1), {1, 1, 1}};
    for (int i = 10; i >= 0; i--) {
        test_rig_reset(&body.rig);
        body.rig.around.world_from_model = place;
        update(&body, 0.1f * (float)i, TEST_TICK);
        if (i == 10) assert_vec3_near(in_world(&body, MARI_BONE_LEFT_HAND), hand, 1e-5);
        assert_near(in_world(&body, MARI_BONE_HIPS).y, mari_lerp(0.95f, hips.y, 0.1f * (float)i),
                    1e-5);
    }
    assert_memory_equal(body.rig.local, body.rig.skeleton->rest,
                        (size_t)body.rig.count * sizeof(mari_transform));
    destroy(&body);
}

static void a_teleport_takes_the_body_along_and_gives_it_no_speed(void **unused)
{
    (void)unused;
    mari_vec3 ends[2];
    for (int jumps = 0; jumps < 2; jumps++) {
        person body;
        describe(&body);
        create(&body);
        for (int i = 0; i < 20; i++) {
            body.rig.around.teleported = jumps && (i == 2 || i == 10);
            if (body.rig.around.teleported) body.rig.around.world_from_model.translation.x += 64.0f;
            update(&body, i > 2 ? 1.0f : 0.0f, TEST_TICK);
        }
        ends[jumps] = test_rig_position(&body.rig, body.rig.humanoid.joints[MARI_BONE_HEAD]);
        destroy(&body);
    }
    assert_vec3_near(ends[1], ends[0], 1e-3);
}

/* The same body, with every joint's axes turned at random and its arms resting in an A-pose. */
static void rest_axes_and_an_a_pose_do_not_change_the_fall(void **unused)
{
    (void)unused;
    person plain, odd;
    describe(&plain);
    create(&plain);
    describe(&odd);
    mari_random random = {2};
    for (int joint = 0; joint < odd.rig.count; joint++) {
        mari_transform turn = mari_transform_identity();
        turn.rotation = test_random_rotation(&random, MARI_PI);
        odd.rig.local[joint] = mari_transform_mul(odd.rig.local[joint], turn);
        for (int child = joint + 1; child < odd.rig.count; child++) {
            if (odd.rig.parents[child] != joint) continue;
            odd.rig.local[child] =
                mari_transform_mul(mari_transform_inverse(turn), odd.rig.local[child]);
        }
    }
    create(&odd);
    mari_quat *arm = &local(&odd, MARI_BONE_LEFT_UPPER_ARM)->rotation, level = *arm;
    mari_mat34 chest = odd.rig.model[odd.rig.humanoid.joints[MARI_BONE_CHEST]];
    *arm = mari_quat_mul(
        mari_quat_from_axis_angle(mari_mat34_vector(mari_mat34_inverse(chest), MARI_AXIS_Z), -0.7f),
        level);
    destroy(&odd);
    create(&odd);
    *arm = level;
    for (int i = 0; i < 15; i++) {
        update(&plain, 1.0f, TEST_TICK);
        update(&odd, 1.0f, TEST_TICK);
    }
    assert_vec3_near(in_world(&odd, MARI_BONE_LEFT_HAND), in_world(&plain, MARI_BONE_LEFT_HAND),
                     0.002);
    destroy(&plain);
    destroy(&odd);
}

static void bad_descriptions_and_refused_memory_are_errors(void **unused)
{
    (void)unused;
    static const mari_error_code codes[] = {MARI_ERROR_NOT_HUMANOID, MARI_ERROR_NOT_HUMANOID,
                                            MARI_ERROR_INVALID, MARI_ERROR_LIMIT,
                                            MARI_ERROR_MEMORY};
    for (int fault = 0; fault < MARI_COUNT_OF(codes); fault++) {
        person body;
        describe(&body);
        test_rig_finish(&body.rig);
        if (fault == 0) body.desc.humanoid.joints[MARI_BONE_LEFT_FOOT] = MARI_NONE;
        if (fault == 1) body.desc.humanoid.joints[MARI_BONE_LEFT_HAND] = 0;
        if (fault == 2) body.desc.friction = -1.0f;
        if (fault == 3) body.desc.collider_count = MARI_RAGDOLL_MAX_COLLIDERS + 1;
        test_memory memory = {.grants_left = fault == 4 ? 0 : 100};
        mari_allocator allocator = test_allocator(&memory);
        mari_error error = {0};
        assert_null(mari_ragdoll_create(&body.desc, body.rig.skeleton, &allocator, &error));
        assert_int_equal(error.code, codes[fault]);
        assert_int_equal(memory.live, 0);
        destroy(&body);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_takes_over_with_the_velocity_and_flies_on_a_parabola),
        cmocka_unit_test(every_fall_keeps_its_limits_stays_above_the_floor_and_stops_dead),
        cmocka_unit_test(a_pose_in_the_floor_and_past_the_limits_does_not_throw_it),
        cmocka_unit_test(friction_stops_a_slide_where_it_should),
        cmocka_unit_test(a_corner_of_the_skin_props_its_part_up),
        cmocka_unit_test(it_rests_on_the_callers_ground),
        cmocka_unit_test(it_stays_put_under_a_moved_character_and_blends_back),
        cmocka_unit_test(a_teleport_takes_the_body_along_and_gives_it_no_speed),
        cmocka_unit_test(rest_axes_and_an_a_pose_do_not_change_the_fall),
        cmocka_unit_test(bad_descriptions_and_refused_memory_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
