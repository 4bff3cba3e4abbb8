/* Seeded properties of transforms, matrices and segments. */
#include "harness/harness.h"
#include "harness/random_maths.h"

enum { trials = 2000 };

static mari_transform any_transform(mari_random *random)
{
    return test_random_transform(random, MARI_PI, 0.6f);
}

static void matrices_move_points_as_their_transforms_do(void **state)
{
    for (int i = 0; i < trials; i++) {
        mari_transform a = any_transform(*state), b = any_transform(*state);
        mari_vec3 p = test_random_vec3(*state, 1.0f),
                  moved = mari_transform_point(a, mari_transform_point(b, p));
        mari_mat34 product =
            mari_mat34_mul(mari_mat34_from_transform(a), mari_mat34_from_transform(b));
        assert_vec3_near(mari_mat34_point(product, p), moved, 5e-6);
        assert_vec3_near(mari_mat34_point(mari_mat34_inverse(product), moved), p, 2e-5);
        mari_vec3 scales = mari_vec3_mul(a.scale, b.scale);
        assert_near(mari_mat34_determinant(product), scales.x * scales.y * scales.z, 2e-5);
    }
}

static void uniform_transforms_multiply_and_invert_exactly(void **state)
{
    for (int i = 0; i < trials; i++) {
        mari_transform parent = any_transform(*state), child = any_transform(*state);
        parent.scale.y = parent.scale.z = parent.scale.x;
        mari_vec3 p = test_random_vec3(*state, 1.0f), inner = mari_transform_point(child, p);
        mari_vec3 outer = mari_transform_point(parent, inner);
        assert_vec3_near(mari_transform_point(mari_transform_mul(parent, child), p), outer, 5e-6);
        assert_vec3_near(mari_transform_point(mari_transform_inverse(parent), outer), inner, 5e-6);
    }
}

static void a_matrix_comes_apart_even_mirrored_or_flat(void **state)
{
    const float factors[] = {1.0f, -1.0f, 0.0f};
    for (int i = 0; i < trials; i++) {
        mari_transform t = any_transform(*state);
        float *parts[] = {&t.scale.x, &t.scale.y, &t.scale.z};
        *parts[i % 3] *= factors[i / 3 % 3];
        mari_transform back = mari_transform_from_mat34(mari_mat34_from_transform(t));
        mari_vec3 p = test_random_vec3(*state, 1.0f);
        assert_vec3_near(mari_transform_point(back, p), mari_transform_point(t, p), 5e-6);
        assert_true(mari_transform_is_finite(back) && back.scale.y >= 0.0f && back.scale.z >= 0.0f);
        if (*parts[i % 3] >= 0.0f) assert_quat_near(back.rotation, t.rotation, 2e-6);
    }
}

static void a_singular_matrix_inverts_to_the_identity(void **state)
{
    (void)state;
    mari_mat34 inverse = mari_mat34_inverse((mari_mat34){0}), identity = mari_mat34_identity();
    assert_memory_equal(&inverse, &identity, sizeof identity);
}

static void a_blend_of_transforms_divides_each_part(void **state)
{
    for (int i = 0; i < trials; i++) {
        mari_transform a = any_transform(*state), b = any_transform(*state);
        mari_transform blend = mari_transform_lerp(a, b, 0.25f);
        assert_near(blend.translation.y, 0.75f * a.translation.y + 0.25f * b.translation.y, 1e-6);
        assert_near(blend.scale.z, 0.75f * a.scale.z + 0.25f * b.scale.z, 1e-6);
        assert_near(mari_quat_angle_between(blend.rotation, b.rotation),
                    0.75f * mari_quat_angle_between(a.rotation, b.rotation), 2e-6);
    }
}

static void no_point_of_a_segment_is_nearer_than_the_nearest(void **state)
{
    for (int i = 0; i < trials; i++) {
        mari_vec3 a = test_random_vec3(*state, 1.0f), p = test_random_vec3(*state, 2.0f);
        mari_vec3 b = i % 10 ? test_random_vec3(*state, 1.0f) : a;
        float t = mari_segment_nearest(a, b, p);
        assert_true(t >= 0.0f && t <= 1.0f);
        for (int k = 0; k <= 20; k++) {
            assert_at_most(mari_vec3_distance(mari_vec3_lerp(a, b, t), p),
                           mari_vec3_distance(mari_vec3_lerp(a, b, (float)k / 20.0f), p) + 1e-6);
        }
    }
}

static void clamps_and_steps_keep_their_contracts(void **state)
{
    (void)state;
    assert_near(mari_clamp(NAN, 1.0f, 2.0f), 1.0, 0.0);
    assert_near(mari_clamp(INFINITY, 1.0f, 2.0f), 2.0, 0.0);
    assert_int_equal(mari_clamp_int(-3, -2, 5), -2);
    assert_near(mari_smoothstep(2.0f, 6.0f, 3.0f), 5.0 / 32.0, 0.0);
    assert_near(mari_smoothstep(6.0f, 2.0f, 3.0f), 27.0 / 32.0, 0.0);
    assert_near(mari_smoothstep(2.0f, 6.0f, 9.0f), 1.0, 0.0);
}

int main(void)
{
    static mari_random random = {12};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(matrices_move_points_as_their_transforms_do, &random),
        cmocka_unit_test_prestate(uniform_transforms_multiply_and_invert_exactly, &random),
        cmocka_unit_test_prestate(a_matrix_comes_apart_even_mirrored_or_flat, &random),
        cmocka_unit_test(a_singular_matrix_inverts_to_the_identity),
        cmocka_unit_test_prestate(a_blend_of_transforms_divides_each_part, &random),
        cmocka_unit_test_prestate(no_point_of_a_segment_is_nearer_than_the_nearest, &random),
        cmocka_unit_test(clamps_and_steps_keep_their_contracts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
