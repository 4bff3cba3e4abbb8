/* Seeded properties of rotations. */
#include "harness/harness.h"
#include "harness/random_maths.h"

enum { trials = 2000 };

static mari_quat any_rotation(mari_random *random)
{
    return test_random_rotation(random, MARI_PI);
}

static float quat_distance(mari_quat a, mari_quat b)
{
    mari_quat d = {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
    return sqrtf(mari_quat_dot(d, d));
}

static void rotating_follows_rodrigues_and_products_apply_the_right_factor_first(void **state)
{
    for (int i = 0; i < trials; i++) {
        mari_vec3 axis = test_random_axis(*state), v = test_random_vec3(*state, 1.0f);
        float angle = mari_random_between(*state, -7.0f, 7.0f);
        mari_vec3 expected = mari_vec3_add_scaled(v, mari_vec3_reject(v, axis), cosf(angle) - 1.0f);
        expected = mari_vec3_add_scaled(expected, mari_vec3_cross(axis, v), sinf(angle));
        mari_quat a = mari_quat_from_axis_angle(axis, angle), b = any_rotation(*state);
        assert_vec3_near(mari_quat_rotate(a, v), expected, 2e-6);
        assert_vec3_near(mari_quat_rotate(mari_quat_mul(b, a), v), mari_quat_rotate(b, expected),
                         3e-6);
        assert_vec3_near(mari_quat_rotate(mari_quat_inverse(a), expected), v, 2e-6);
    }
}

static void the_turn_between_vectors_is_the_shortest_even_near_opposites(void **state)
{
    for (int i = 0; i < trials; i++) {
        mari_vec3 from = test_random_axis(*state), axis = mari_vec3_perpendicular(from);
        assert_near(mari_vec3_dot(from, axis), 0.0, 1e-6);
        assert_near(mari_vec3_length(axis), 1.0, 1e-6);
        float small = powf(10.0f, mari_random_between(*state, -9.0f, 0.0f));
        float angle = i % 2 ? small : MARI_PI - small;
        mari_vec3 to = mari_quat_rotate(mari_quat_from_axis_angle(axis, angle), from);
        to = mari_vec3_normalize(to, from);
        mari_quat turn = mari_quat_between(from, to);
        assert_vec3_near(mari_quat_rotate(turn, from), to, 1e-5);
        assert_near(mari_quat_angle_between(turn, mari_quat_identity()), angle, 1e-5);
        assert_near(mari_vec3_angle(from, mari_vec3_scale(to, 3.0f)), angle, 2e-6);
    }
}

static void rotation_vectors_and_axes_convert_both_ways(void **state)
{
    for (int i = 0; i < trials; i++) {
        mari_vec3 axis = test_random_axis(*state);
        float angle = 3.14f * powf(10.0f, i % 2 ? mari_random_between(*state, -7.0f, 0.0f) : 0.0f);
        mari_quat q = mari_quat_from_axis_angle(axis, angle);
        mari_vec3 vector = mari_vec3_scale(axis, angle);
        assert_quat_near(mari_quat_from_rotation_vector(vector), q, 1e-6);
        assert_vec3_near(mari_quat_to_rotation_vector(q), vector, 1e-6 * angle);
        assert_quat_near(mari_quat_from_axes(mari_quat_rotate(q, MARI_AXIS_X),
                                             mari_quat_rotate(q, MARI_AXIS_Y),
                                             mari_quat_rotate(q, MARI_AXIS_Z)),
                         q, 2e-6);
    }
}

static void a_twist_is_recovered_from_under_a_swing(void **state)
{
    for (int i = 0; i < trials; i++) {
        mari_vec3 axis = test_random_axis(*state);
        float angle = mari_random_between(*state, -3.1f, 3.1f);
        mari_quat twist = mari_quat_from_axis_angle(axis, angle + 2.0f * MARI_PI * (float)(i % 2));
        mari_quat swing =
            mari_quat_from_rotation_vector(mari_vec3_reject(test_random_vec3(*state, 1.5f), axis));
        assert_quat_near(mari_quat_twist(mari_quat_mul(swing, twist), axis), twist, 3e-6);
        assert_near(mari_quat_twist_angle(mari_quat_mul(swing, twist), axis), angle, 3e-6);
    }
}

static void log_exp_and_power_agree_with_angles_and_products(void **state)
{
    for (int i = 0; i < trials; i++) {
        mari_vec3 axis = test_random_axis(*state);
        float angle = mari_random_between(*state, 0.0f, 6.28f);
        mari_quat q = mari_quat_from_axis_angle(axis, angle), root = mari_quat_power(q, 0.5f);
        assert_vec3_near(mari_quat_log(q), mari_vec3_scale(axis, 0.5f * angle), 2e-6);
        assert_at_most(quat_distance(mari_quat_exp(mari_quat_log(q)), q), 2e-6);
        assert_at_most(quat_distance(mari_quat_mul(root, root), q), 2e-6);
        assert_at_most(quat_distance(mari_quat_power(q, -1.0f), mari_quat_inverse(q)), 2e-6);
    }
    mari_quat minus_one = {0.0f, 0.0f, 0.0f, -1.0f};
    assert_at_most(quat_distance(mari_quat_exp(mari_quat_log(minus_one)), minus_one), 1e-6);
    assert_near(mari_vec3_length(mari_quat_log(mari_quat_identity())), 0.0, 0.0);
}

/* Near rotations take a series, up to about 16 degrees apart. */
static void slerp_turns_evenly_through_small_angles(void **state)
{
    (void)state;
    for (int degrees = 0; degrees <= 24; degrees++) {
        double angle = degrees * 3.14159265358979 / 180.0;
        mari_quat to = {0.0f, (float)-sin(0.5 * angle), 0.0f, (float)-cos(0.5 * angle)};
        for (int step = 0; step <= 8; step++) {
            mari_quat between = mari_quat_slerp(mari_quat_identity(), to, (float)step / 8.0f);
            assert_near(between.y, sin(angle * step / 16.0), 1e-7);
            assert_near(between.w, cos(angle * step / 16.0), 2e-7);
        }
    }
}

static void slerp_keeps_its_speed_and_nlerp_its_path(void **state)
{
    for (int i = 0; i < trials; i++) {
        mari_quat a = any_rotation(*state), b = any_rotation(*state);
        float t = mari_random_between(*state, 0.0f, 1.0f), angle = mari_quat_angle_between(a, b);
        assert_near(cosf(0.5f * angle), fabsf(mari_quat_dot(a, b)), 1e-6);
        mari_quat s = mari_quat_slerp(a, b, t), n = mari_quat_nlerp(a, b, t);
        assert_near(mari_quat_angle_between(a, s), t * angle, 2e-6);
        assert_near(mari_quat_angle_between(s, b), (1.0f - t) * angle, 2e-6);
        assert_near(mari_quat_angle_between(a, n) + mari_quat_angle_between(n, b), angle, 2e-6);
        assert_near(mari_quat_dot(n, n), 1.0, 1e-6);
    }
}

static void each_spin_adds_a_whole_turn_at_constant_speed(void **state)
{
    enum { steps = 32 };
    for (int i = 0; i < trials; i++) {
        mari_quat a = any_rotation(*state), b = any_rotation(*state), before = a;
        int spins = i % 6 - 2;
        float whole = fabsf(mari_quat_angle_between(a, b) + 2.0f * MARI_PI * (float)spins);
        for (int step = 1; step <= steps; step++) {
            mari_quat now = mari_quat_slerp_spins(a, b, spins, (float)step / steps);
            assert_near(mari_quat_angle_between(before, now), whole / steps, 2e-5);
            before = now;
        }
        assert_quat_near(before, b, 2e-5);
        assert_quat_near(mari_quat_slerp_spins(a, a, spins, 0.3f), a, 1e-6);
    }
}

static void slerps_derivative_matches_a_central_difference(void **state)
{
    const float h = 1.0f / 512.0f;
    for (int i = 0; i < trials; i++) {
        mari_quat a = any_rotation(*state), b = any_rotation(*state);
        int spins = i % 3 - 1;
        float t = mari_random_between(*state, 0.0f, 1.0f);
        mari_quat p = mari_quat_slerp_spins(a, b, spins, t - h),
                  q = mari_quat_slerp_spins(a, b, spins, t + h);
        mari_quat slope = {(q.x - p.x) / (2 * h), (q.y - p.y) / (2 * h), (q.z - p.z) / (2 * h),
                           (q.w - p.w) / (2 * h)};
        assert_at_most(quat_distance(mari_quat_slerp_derivative(a, b, spins, t), slope), 1e-3);
    }
}

/* About one axis, angles blend as numbers do. */
static void squad_about_one_axis_is_the_parabolic_blend_of_its_angles(void **state)
{
    for (int i = 0; i < trials; i++) {
        mari_vec3 axis = test_random_axis(*state), angles = test_random_vec3(*state, 1.5f);
        float t = mari_random_between(*state, 0.0f, 1.0f);
        float angle =
            mari_lerp(t * angles.z, mari_lerp(angles.x, angles.y, t), 2.0f * t * (1.0f - t));
        mari_quat q =
            mari_quat_squad(mari_quat_identity(), mari_quat_from_axis_angle(axis, angles.x),
                            mari_quat_from_axis_angle(axis, angles.y),
                            mari_quat_from_axis_angle(axis, angles.z), t);
        assert_quat_near(q, mari_quat_from_axis_angle(axis, angle), 2e-6);
    }
}

static void what_has_no_direction_normalises_to_a_fallback(void **state)
{
    (void)state;
    const float parts[] = {0.0f, 1e-30f, NAN};
    for (int i = 0; i < 3; i++) {
        assert_vec3_near(mari_vec3_normalize(mari_vec3_make(parts[i], 0, 0), MARI_AXIS_Y),
                         MARI_AXIS_Y, 0.0);
        assert_near(mari_quat_normalize(mari_quat_make(parts[i], 0, 0, 0)).w, 1.0, 0.0);
    }
}

int main(void)
{
    static mari_random random = {11};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(
            rotating_follows_rodrigues_and_products_apply_the_right_factor_first, &random),
        cmocka_unit_test_prestate(the_turn_between_vectors_is_the_shortest_even_near_opposites,
                                  &random),
        cmocka_unit_test_prestate(rotation_vectors_and_axes_convert_both_ways, &random),
        cmocka_unit_test_prestate(a_twist_is_recovered_from_under_a_swing, &random),
        cmocka_unit_test_prestate(log_exp_and_power_agree_with_angles_and_products, &random),
        cmocka_unit_test(slerp_turns_evenly_through_small_angles),
        cmocka_unit_test_prestate(slerp_keeps_its_speed_and_nlerp_its_path, &random),
        cmocka_unit_test_prestate(each_spin_adds_a_whole_turn_at_constant_speed, &random),
        cmocka_unit_test_prestate(slerps_derivative_matches_a_central_difference, &random),
        cmocka_unit_test_prestate(squad_about_one_axis_is_the_parabolic_blend_of_its_angles,
                                  &random),
        cmocka_unit_test(what_has_no_direction_normalises_to_a_fallback),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
