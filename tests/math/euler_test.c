#include "base/arena.h"
#include "harness/harness.h"
#include "math/euler.h"

static const mari_euler_order orders[] = {{{0, 1, 2}}, {{0, 2, 1}}, {{1, 0, 2}},
                                          {{1, 2, 0}}, {{2, 0, 1}}, {{2, 1, 0}}};

static void the_last_axis_listed_acts_first(void **state)
{
    (void)state;
    mari_quat z_after_x = mari_quat_from_euler((const double[]){90, 0, 36090}, orders[4]);
    assert_vec3_near(mari_quat_rotate(z_after_x, MARI_AXIS_Y), MARI_AXIS_Z, 1e-6);
    assert_vec3_near(mari_quat_rotate(z_after_x, MARI_AXIS_X), MARI_AXIS_Y, 1e-6);
}

static void angles_are_followed_through_whole_turns_and_gimbal_lock(void **state)
{
    (void)state;
    for (int i = 0; i < MARI_COUNT_OF(orders); i++) {
        double found[3] = {0};
        for (int step = 0; step <= 200; step++) {
            double truth[3];
            truth[orders[i].axes[0]] = 3.0 * step;
            truth[orders[i].axes[1]] = 5.0 * step;
            truth[orders[i].axes[2]] = -2.0 * step;
            mari_quat rotation = mari_quat_from_euler(truth, orders[i]);
            mari_quat_to_euler(found, rotation, orders[i]);
            assert_quat_near(mari_quat_from_euler(found, orders[i]), rotation, 3e-6);
            bool locked = step % 36 == 18;
            for (int axis = 0; axis < 3; axis++)
                assert_near(found[axis], truth[axis], locked ? 5 : 1e-3);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_axis_listed_acts_first),
        cmocka_unit_test(angles_are_followed_through_whole_turns_and_gimbal_lock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
