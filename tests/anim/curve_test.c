#include "base/arena.h"
#include "harness/harness.h"
#include "harness/random_maths.h"
#include <marionette/curve.h>

enum { key_count = 5, trials = 200 };
static const float uneven[key_count] = {0.0f, 0.5f, 2.0f, 2.75f, 4.0f};
static const float even[key_count] = {0.0f, 1.0f, 2.0f, 3.0f, 4.0f};

static mari_curve curve_of(mari_interpolation kind, int width, int count, const float *times,
                           const void *values)
{
    return (mari_curve){kind, width, count, times, .values = values};
}

static float sample(const mari_curve *curve, float time)
{
    float value;
    mari_curve_sample(&value, curve, time);
    return value;
}

/* The velocity just after `time` for a positive `side`, or just before, to second order. */
static const float nudge = 1.0f / 512.0f;

static float velocity(const mari_curve *curve, float time, float side)
{
    float h = side * nudge;
    return (4.0f * sample(curve, time + h) - sample(curve, time + 2.0f * h) -
            3.0f * sample(curve, time)) /
           (2.0f * h);
}

static mari_vec3 turn_over(const mari_curve *curve, float time, float seconds)
{
    return mari_quat_to_rotation_vector(
        mari_quat_mul(mari_curve_sample_rotation(curve, time + seconds),
                      mari_quat_inverse(mari_curve_sample_rotation(curve, time))));
}

static mari_vec3 angular_velocity(const mari_curve *curve, float time, float side)
{
    float h = side * nudge;
    mari_vec3 sum =
        mari_vec3_add_scaled(turn_over(curve, time, 2.0f * h), turn_over(curve, time, h), -4.0f);
    return mari_vec3_scale(sum, -0.5f / h);
}

static mari_quat about_y(float degrees)
{
    return mari_quat_from_axis_angle(MARI_AXIS_Y, degrees * MARI_RADIANS_PER_DEGREE);
}

static void a_quarter_of_a_right_angle_is_22_5_degrees(void **state)
{
    (void)state;
    const mari_quat keys[] = {about_y(0.0f), about_y(90.0f)};
    mari_curve curve = curve_of(MARI_INTERPOLATION_LINEAR, 4, 2, even, keys);
    assert_quat_near(mari_curve_sample_rotation(&curve, 0.25f), about_y(22.5f), 1e-6);
    curve.spins = (const int[]){1};
    assert_quat_near(mari_curve_sample_rotation(&curve, 0.25f), about_y(112.5f), 1e-6);
    curve.interpolation = MARI_INTERPOLATION_SPLINE;
    assert_quat_near(mari_curve_sample_rotation(&curve, 0.25f), about_y(22.5f), 1e-6);
    curve.interpolation = MARI_INTERPOLATION_STEP;
    assert_quat_near(mari_curve_sample_rotation(&curve, 0.99f), about_y(0.0f), 0.0);
    curve.interpolation = MARI_INTERPOLATION_NLERP; /* 2 atan(1 / (1 + 3 sqrt 2)) */
    assert_quat_near(mari_curve_sample_rotation(&curve, 0.25f), about_y(21.59816f), 1e-6);
}

static void every_kind_meets_its_keys_and_holds_beyond_them(void **state)
{
    (void)state;
    const mari_interpolation kinds[] = {MARI_INTERPOLATION_STEP, MARI_INTERPOLATION_LINEAR,
                                        MARI_INTERPOLATION_NLERP, MARI_INTERPOLATION_SPLINE};
    const float values[key_count] = {3.0f, -1.0f, 4.0f, 1.0f, -5.0f};
    for (int i = 0; i < MARI_COUNT_OF(kinds); i++) {
        for (int count = 1; count <= key_count; count++) {
            mari_curve curve = curve_of(kinds[i], 1, count, uneven, values);
            for (int key = 0; key < count; key++)
                assert_near(sample(&curve, uneven[key]), values[key], 0.0);
            assert_near(sample(&curve, -1.0f), values[0], 0.0);
            assert_near(sample(&curve, NAN), values[0], 0.0);
            assert_near(sample(&curve, INFINITY), values[count - 1], 0.0);
        }
    }
}

static void a_gltf_cubic_reproduces_a_cube(void **state)
{
    (void)state;
    float values[key_count][3];
    for (int key = 0; key < key_count; key++) {
        values[key][0] = values[key][2] = 3.0f * uneven[key] * uneven[key];
        values[key][1] = uneven[key] * uneven[key] * uneven[key];
    }
    mari_curve curve = curve_of(MARI_INTERPOLATION_CUBIC, 1, key_count, uneven, values);
    for (int i = 0; i <= 40; i++)
        assert_near(sample(&curve, 0.1f * (float)i), pow(0.1 * i, 3.0), 2e-5);
}

static void a_plain_spline_is_catmull_rom(void **state)
{
    (void)state;
    const float p[key_count] = {3.0f, -1.0f, 4.0f, 1.0f, -5.0f};
    mari_curve curve = curve_of(MARI_INTERPOLATION_SPLINE, 1, key_count, even, p);
    assert_near(sample(&curve, 1.5f), (-p[0] + 9.0f * p[1] + 9.0f * p[2] - p[3]) / 16.0f, 1e-6);
}

static void steady_motion_stays_steady_across_uneven_keys(void **state)
{
    (void)state;
    mari_vec3 points[key_count];
    mari_quat turns[key_count];
    const mari_vec3 speed = {2.0f, -1.0f, 0.5f};
    for (int key = 0; key < key_count; key++) {
        points[key] = mari_vec3_scale(speed, uneven[key]);
        turns[key] = about_y(100.0f * uneven[key] + 360.0f * (float)key);
    }
    mari_curve line = curve_of(MARI_INTERPOLATION_SPLINE, 3, key_count, uneven, points);
    mari_curve spin = curve_of(MARI_INTERPOLATION_SPLINE, 4, key_count, uneven, turns);
    for (int i = 0; i <= 40; i++) {
        float time = 0.1f * (float)i;
        assert_vec3_near(mari_curve_sample_vec3(&line, time), mari_vec3_scale(speed, time), 2e-6);
        assert_quat_near(mari_curve_sample_rotation(&spin, time), about_y(100.0f * time), 1e-5);
    }
}

static void a_keys_shape_sets_the_velocity_on_each_side(void **state)
{
    (void)state;
    /* The middle key is reached with a slope of 1 and left with one of 3. */
    static const struct {
        mari_key_shape shape;
        float arriving, leaving;
    } cases[] = {{{0, 0, 0}, 2, 2},  {{1, 0, 0}, 0, 0},
                 {{-1, 0, 0}, 4, 4}, {{0, -1, 0}, 1, 3},
                 {{0, 1, 0}, 3, 1},  {{0, 0, 1}, 1, 1},
                 {{0, 0, -1}, 3, 3}, {{0.5f, 0.5f, 0.5f}, 0.75f, 0.75f}};
    const float values[] = {0.0f, 0.25f, 1.0f};
    const mari_quat turns[] = {about_y(0.0f), about_y(45.0f / MARI_PI), about_y(180.0f / MARI_PI)};
    for (int i = 0; i < MARI_COUNT_OF(cases); i++) {
        const mari_key_shape shapes[] = {{0, 0, 0}, cases[i].shape, {0, 0, 0}};
        mari_curve line = curve_of(MARI_INTERPOLATION_SPLINE, 1, 3, even, values);
        mari_curve spin = curve_of(MARI_INTERPOLATION_SPLINE, 4, 3, even, turns);
        line.shapes = spin.shapes = shapes;
        assert_near(4.0f * velocity(&line, 1.0f, -1.0f), cases[i].arriving, 1e-3);
        assert_near(4.0f * velocity(&line, 1.0f, 1.0f), cases[i].leaving, 1e-3);
        assert_near(4.0f * angular_velocity(&spin, 1.0f, -1.0f).y, cases[i].arriving, 2e-3);
        assert_near(4.0f * angular_velocity(&spin, 1.0f, 1.0f).y, cases[i].leaving, 2e-3);
    }
}

typedef struct random_keys {
    float values[key_count];
    mari_quat turns[key_count];
    mari_key_shape shapes[key_count];
} random_keys;

/* The last repeats the first. */
static random_keys make_keys(mari_random *random)
{
    random_keys keys;
    for (int key = 0; key < key_count - 1; key++) {
        mari_vec3 v = test_random_vec3(random, 1.0f);
        keys.values[key] = v.x;
        keys.shapes[key] = (mari_key_shape){.tension = 0.5f * v.y, .bias = 0.5f * v.z};
        keys.turns[key] = test_random_rotation(random, MARI_PI);
    }
    keys.values[key_count - 1] = keys.values[0];
    keys.turns[key_count - 1] = keys.turns[0];
    keys.shapes[key_count - 1] = keys.shapes[0];
    return keys;
}

static void velocity_is_continuous_across_uneven_keys_and_a_closed_seam(void **state)
{
    (void)state;
    mari_random random = {5};
    for (int trial = 0; trial < trials; trial++) {
        random_keys keys = make_keys(&random);
        mari_curve line = curve_of(MARI_INTERPOLATION_SPLINE, 1, key_count, uneven, keys.values);
        mari_curve spin = curve_of(MARI_INTERPOLATION_SPLINE, 4, key_count, uneven, keys.turns);
        line.closed = spin.closed = true;
        line.shapes = spin.shapes = trial % 2 ? keys.shapes : NULL;
        for (int key = 1; key < key_count; key++) {
            float before = uneven[key], after = uneven[key % (key_count - 1)];
            assert_near(velocity(&line, before, -1.0f), velocity(&line, after, 1.0f), 2e-3);
            assert_vec3_near(angular_velocity(&spin, before, -1.0f),
                             angular_velocity(&spin, after, 1.0f), 5e-3);
            assert_quat_near(mari_curve_sample_rotation(&spin, before - 1e-6f), keys.turns[key],
                             2e-5);
        }
    }
}

static void squad_never_jumps_between_keys(void **state)
{
    (void)state;
    mari_random random = {6};
    for (int trial = 0; trial < trials; trial++) {
        random_keys keys = make_keys(&random);
        mari_curve spin = curve_of(MARI_INTERPOLATION_SPLINE, 4, key_count, uneven, keys.turns);
        for (int i = 0; i < 400; i++) {
            assert_at_most(mari_vec3_length(turn_over(&spin, 0.01f * (float)i, 0.01f)), 0.12);
        }
    }
}

static void time_clamps_loops_and_bounces(void **state)
{
    (void)state;
    static const struct {
        double time;
        float wrapped[3];
    } cases[] = {{1.5, {1.5f, 1.5f, 1.5f}},    {3.0, {3.0f, 1.0f, 3.0f}},
                 {3.5, {3.0f, 1.5f, 2.5f}},    {5.25, {3.0f, 1.25f, 1.25f}},
                 {0.75, {1.0f, 2.75f, 1.25f}}, {4e9 + 3.125, {3.0f, 1.125f, 2.875f}},
                 {NAN, {1.0f, 1.0f, 1.0f}},    {INFINITY, {3.0f, 3.0f, 3.0f}}};
    for (int i = 0; i < MARI_COUNT_OF(cases); i++) {
        for (mari_wrap wrap = MARI_WRAP_CLAMP; wrap <= MARI_WRAP_PING_PONG; wrap++) {
            assert_near(mari_wrap_time(cases[i].time, 1.0f, 3.0f, wrap), cases[i].wrapped[wrap],
                        0.0);
            assert_near(mari_wrap_time(cases[i].time, 2.0f, 2.0f, wrap), 2.0, 0.0);
        }
    }
}

static void controllers_bend_a_unit_arm_to_minus_one_one(void **state)
{
    (void)state;
    const mari_quat keys[] = {mari_quat_identity(),
                              mari_quat_from_axis_angle(MARI_AXIS_Z, MARI_PI / 2)};
    const mari_vec3 sizes[] = {{1, 1, 1}, {3, 3, 3}, {5, 5, 5}};
    mari_curve bend = curve_of(MARI_INTERPOLATION_LINEAR, 4, 2, even, keys);
    mari_curve grow = curve_of(MARI_INTERPOLATION_LINEAR, 3, 3, even, sizes);
    mari_controller controllers[] = {mari_controller_defaults(0, NULL, &bend, NULL),
                                     mari_controller_defaults(1, NULL, &bend, NULL),
                                     mari_controller_defaults(2, &grow, &bend, &grow)};
    controllers[1].wrap = MARI_WRAP_PING_PONG;
    controllers[2].wrap = MARI_WRAP_LOOP;
    controllers[2].speed = -0.5f;
    controllers[2].phase = 1.0f;
    mari_transform local[] = {mari_transform_identity(), mari_transform_identity(),
                              mari_transform_identity()};
    local[1].translation = MARI_AXIS_X;
    mari_controllers_apply(local, controllers, 3, 3.0);
    assert_vec3_near(mari_transform_point(local[0], mari_transform_point(local[1], MARI_AXIS_X)),
                     mari_vec3_make(-1.0f, 1.0f, 0.0f), 1e-6);
    assert_near(local[2].translation.x, 4.0, 1e-6); /* at 1 - 1.5, which loops to 1.5 */
    assert_near(local[2].scale.z, 4.0, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quarter_of_a_right_angle_is_22_5_degrees),
        cmocka_unit_test(every_kind_meets_its_keys_and_holds_beyond_them),
        cmocka_unit_test(a_gltf_cubic_reproduces_a_cube),
        cmocka_unit_test(a_plain_spline_is_catmull_rom),
        cmocka_unit_test(steady_motion_stays_steady_across_uneven_keys),
        cmocka_unit_test(a_keys_shape_sets_the_velocity_on_each_side),
        cmocka_unit_test(velocity_is_continuous_across_uneven_keys_and_a_closed_seam),
        cmocka_unit_test(squad_never_jumps_between_keys),
        cmocka_unit_test(time_clamps_loops_and_bounces),
        cmocka_unit_test(controllers_bend_a_unit_arm_to_minus_one_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
