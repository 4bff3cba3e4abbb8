#include "puppet.h"
#include "sim/spring.h"

static void simulate(mari_take *take, const mari_hair_options *options)
{
    mari_error error;
    assert_done(test_try_hair(take, options, &error), error);
}

static mari_transform *hips_of(const mari_take *take, int frame)
{
    return &mari_take_locals(take, frame)[take->avatar->humanoid.joints[MARI_BONE_HIPS]];
}

/* The largest angle between two frames' joints, the hips left out. */
static float most_difference(const mari_take *a, int a_frame, const mari_take *b, int b_frame)
{
    float most = 0.0f;
    for (int joint = 0; joint < a->avatar->skeleton->joint_count; joint++) {
        if (joint == a->avatar->humanoid.joints[MARI_BONE_HIPS]) continue;
        most = mari_max(mari_quat_angle_between(mari_take_locals(a, a_frame)[joint].rotation,
                                                mari_take_locals(b, b_frame)[joint].rotation),
                        most);
    }
    return most;
}

/* The largest change, at a frame of a loop, in how fast a joint turns. */
static float most_jolt(const mari_take *take, int frame)
{
    const mari_transform *before =
        mari_take_locals(take, frame ? frame - 1 : take->frame_count - 2);
    const mari_transform *now = mari_take_locals(take, frame),
                         *after = mari_take_locals(take, frame + 1);
    float most = 0.0f;
    for (int joint = 0; joint < take->avatar->skeleton->joint_count; joint++) {
        if (joint == take->avatar->humanoid.joints[MARI_BONE_HIPS]) continue;
        mari_quat midway = mari_quat_slerp(before[joint].rotation, after[joint].rotation, 0.5f);
        most = mari_max(mari_quat_angle_between(midway, now[joint].rotation), most);
    }
    return most;
}

/* A rigid body that sways once a second, as it goes round a circle in eight. */
static mari_take *sway_in_a_circle(const mari_avatar *avatar, int frame_rate)
{
    mari_take *take = test_stand_still(avatar, frame_rate + 1);
    take->frame_rate = (float)frame_rate;
    take->loops = true;
    for (int frame = 0; frame <= frame_rate; frame++) {
        float time = (float)frame / take->frame_rate;
        take->cycle.rotation = mari_quat_from_axis_angle(MARI_AXIS_Y, 0.25f * MARI_PI * time);
        hips_of(take, frame)->translation.x += 1.0f + 0.05f * sinf(2.0f * MARI_PI * time);
        *hips_of(take, frame) = mari_transform_mul(take->cycle, *hips_of(take, frame));
    }
    return take;
}

/* With almost no drag the hair never repeats by itself, so the seam has all the work to do. */
static void a_loop_closes_in_pose_and_in_velocity(void **state)
{
    for (int lively = 0; lively < 2; lively++) {
        mari_take *take = sway_in_a_circle(*state, 60);
        mari_hair_options options = mari_hair_defaults();
        options.drag = lively ? 0.02f : 1.0f;
        options.wind.x = 0.5f;
        options.colliders = MARI_HAIR_COLLIDERS_NONE;
        simulate(take, &options);
        require(most_difference(take, 0, take, 15) + most_difference(take, 0, take, 30) > 0.05f);
        assert_at_most(most_difference(take, 0, take, 60), 1e-6);
        float elsewhere = 0.0f;
        for (int frame = 1; frame < 60; frame++)
            elsewhere = mari_max(most_jolt(take, frame), elsewhere);
        assert_at_most(most_jolt(take, 0), 1.1f * elsewhere);
        mari_take_destroy(take);
    }
}

static void the_output_rate_does_not_change_the_swing(void **state)
{
    mari_hair_options options = mari_hair_defaults();
    mari_take *usual = sway_in_a_circle(*state, 60);
    simulate(usual, &options);
    static const int rates[] = {24, 30, 144};
    for (int i = 0; i < MARI_COUNT_OF(rates); i++) {
        mari_take *other = sway_in_a_circle(*state, rates[i]);
        simulate(other, &options);
        for (int sixth = 0; sixth <= 6; sixth++) {
            assert_at_most(most_difference(other, sixth * rates[i] / 6, usual, sixth * 10), 0.02);
        }
        mari_take_destroy(other);
    }
    mari_take_destroy(usual);
}

static mari_take *glide(const mari_avatar *avatar, float speed, const mari_hair_options *options)
{
    mari_take *take = test_stand_still(avatar, 20);
    for (int frame = 0; frame < 20; frame++) {
        hips_of(take, frame)->translation.z += speed * (float)frame / take->frame_rate;
    }
    simulate(take, options);
    return take;
}

static void hair_has_settled_into_its_trail_by_the_first_frame_in_place_too(void **state)
{
    mari_hair_options options = mari_hair_defaults();
    mari_take *standing = glide(*state, 0.0f, &options), *moving = glide(*state, 1.2f, &options);
    mari_take *in_place = test_stand_still(*state, 20);
    in_place->floor_velocity.z = -1.2f;
    simulate(in_place, &options);
    require(most_difference(moving, 0, standing, 0) > 0.1f);
    assert_at_most(most_difference(moving, 0, moving, 19), 0.01);
    assert_at_most(most_difference(in_place, 10, moving, 10), 0.01);
    mari_take_destroy(standing);
    mari_take_destroy(moving);
    mari_take_destroy(in_place);
}

/* Doubling every force leaves the balance where it was, and so on. */
static void overrides_trade_off_as_the_forces_do(void **state)
{
    mari_avatar *avatar = mari_sample_avatar(NULL);
    (void)state;
    require(avatar);
    for (int c = 0; c < avatar->springs.chain_count; c++) {
        mari_spring_chain *chain = (mari_spring_chain *)&avatar->springs.chains[c];
        chain->center_joint = MARI_NONE;
        for (int i = 0; i < chain->bone_count; i++)
            ((mari_spring_bone *)chain->bones)[i].gravity_power = 0;
    }
    mari_hair_options plain = mari_hair_defaults();
    plain.trail_speed = plain.gusts = 0.0f;
    plain.gravity = 0.2f;
    mari_hair_options doubled = plain, blown = plain, limited = plain;
    doubled.stiffness = doubled.drag = 2.0f;
    doubled.gravity = 0.4f;
    blown.wind.z = -1.2f;
    limited.trail_speed = 1.5f; /* 2 m/s then feels like 2 / sqrt(1 + (2 / 1.5)^2) */
    plain.colliders = doubled.colliders = blown.colliders = limited.colliders =
        MARI_HAIR_COLLIDERS_NONE;
    mari_take *takes[] = {glide(avatar, 1.2f, &plain), glide(avatar, 1.2f, &doubled),
                          glide(avatar, 0.0f, &blown), glide(avatar, 2.0f, &limited)};
    for (int i = 1; i < MARI_COUNT_OF(takes); i++) {
        assert_at_most(most_difference(takes[i], 10, takes[0], 10), 0.005);
    }
    for (int i = 0; i < MARI_COUNT_OF(takes); i++) mari_take_destroy(takes[i]);
    mari_avatar_destroy(avatar);
}

static float lowest_tail(const mari_take *take)
{
    const mari_springs_desc *springs = &take->avatar->springs;
    float least = INFINITY;
    for (int c = 0; c < springs->chain_count; c++) {
        for (int i = 0; i < springs->chains[c].bone_count; i++) {
            const mari_spring_bone *bone = &springs->chains[c].bones[i];
            mari_vec3 tail = mari_mat34_point(test_model_at(take, 0)[bone->joint],
                                              mari_spring_bone_tail(bone, take->avatar->skeleton));
            least = mari_min(tail.y, least);
        }
    }
    return least;
}

static void hair_of_a_body_on_its_back_lies_on_the_floor(void **state)
{
    for (int floor = 0; floor < 2; floor++) {
        mari_take *take = test_stand_still(*state, 1);
        hips_of(take, 0)->translation.y = 0.17f;
        hips_of(take, 0)->rotation = mari_quat_from_axis_angle(MARI_AXIS_X, -0.5f * MARI_PI);
        mari_hair_options options = mari_hair_defaults();
        options.gravity = 2.0f;
        options.floor = floor;
        simulate(take, &options);
        require((lowest_tail(take) >= 0.0f) == floor);
        mari_take_destroy(take);
    }
}

static void body_colliders_leave_an_avatar_at_rest_alone(void **state)
{
    mari_hair_options own = mari_hair_defaults(), body = own;
    own.colliders = MARI_HAIR_COLLIDERS_OWN;
    body.colliders = MARI_HAIR_COLLIDERS_BODY;
    mari_take *plain = glide(*state, 0.0f, &own), *guarded = glide(*state, 0.0f, &body);
    assert_at_most(most_difference(plain, 0, guarded, 0), 0.03);
    mari_take_destroy(plain);
    mari_take_destroy(guarded);
}

static void a_raised_thigh_stays_under_the_skirt_with_no_colliders_of_its_own(void **state)
{
    (void)state;
    mari_avatar *avatar = mari_sample_avatar(NULL);
    require(avatar);
    for (int c = 0; c < avatar->springs.chain_count; c++) {
        ((mari_spring_chain *)avatar->springs.chains)[c].collider_count = 0;
    }
    for (int derived = 0; derived < 2; derived++) {
        mari_take *take = test_raise_thigh(avatar);
        mari_hair_options options = mari_hair_defaults();
        options.colliders = derived ? MARI_HAIR_COLLIDERS_AUTO : MARI_HAIR_COLLIDERS_OWN;
        simulate(take, &options);
        float gap = test_skirt_to_thighs(take);
        require(derived ? gap > 0.03f : gap < 0.01f);
        mari_take_destroy(take);
    }
    mari_avatar_destroy(avatar);
}

static void the_bytes_do_not_depend_on_the_instruction_set(void **state)
{
    mari_hair_options options = mari_hair_defaults();
    mari_take *expected = NULL;
    for (mari_simd simd = MARI_SIMD_SCALAR; simd < MARI_SIMD_COUNT && test_use_simd(simd); simd++) {
        mari_take *take = sway_in_a_circle(*state, 30);
        simulate(take, &options);
        if (!expected) expected = take;
        assert_memory_equal(take->locals, expected->locals,
                            31 * sizeof(mari_transform) *
                                (size_t)take->avatar->skeleton->joint_count);
        if (take != expected) mari_take_destroy(take);
    }
    mari_take_destroy(expected);
}

static void settings_that_are_not_numbers_are_refused(void **state)
{
    mari_take *take = test_stand_still(*state, 2);
    mari_hair_options options = mari_hair_defaults();
    options.gravity = NAN;
    mari_error error = {0};
    assert_false(test_try_hair(take, &options, &error));
    assert_int_equal(error.code, MARI_ERROR_INVALID);
    mari_take_destroy(take);
}

static void a_scaled_avatars_hair_swings_as_at_her_own_size(void **state)
{
    mari_retarget_options options = mari_retarget_defaults();
    options.raw = true;
    mari_take *own = test_play_clip(*state, MARI_SAMPLE_RUN, &options);
    options.scale = 10.0f;
    mari_take *giant = test_play_clip(*state, MARI_SAMPLE_RUN, &options);
    assert_near(mari_take_root(giant, 9).scale.y, 10, 1e-5);
    assert_at_most(most_difference(own, 9, giant, 9), 1e-6);
    mari_take_destroy(own);
    mari_take_destroy(giant);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_closes_in_pose_and_in_velocity),
        cmocka_unit_test(the_output_rate_does_not_change_the_swing),
        cmocka_unit_test(hair_has_settled_into_its_trail_by_the_first_frame_in_place_too),
        cmocka_unit_test(overrides_trade_off_as_the_forces_do),
        cmocka_unit_test(hair_of_a_body_on_its_back_lies_on_the_floor),
        cmocka_unit_test(body_colliders_leave_an_avatar_at_rest_alone),
        cmocka_unit_test(a_raised_thigh_stays_under_the_skirt_with_no_colliders_of_its_own),
        cmocka_unit_test(the_bytes_do_not_depend_on_the_instruction_set),
        cmocka_unit_test(settings_that_are_not_numbers_are_refused),
        cmocka_unit_test(a_scaled_avatars_hair_swings_as_at_her_own_size),
    };
    return cmocka_run_group_tests(tests, test_load_puppet, test_free_puppet);
}
