#include "harness/random_maths.h"
#include "harness/rig.h"
#include <marionette/constraint.h>
#include <string.h>

enum { root, upper, source, arm, follower, joint_count };

/* `follower` hangs from `arm`, and `source` from `upper`; every rest rotation is random. */
static void make_rig(test_rig *rig, mari_random *random)
{
    static const int parents[] = {MARI_NONE, root, upper, root, arm};
    *rig = (test_rig){0};
    for (int joint = 0; joint < joint_count; joint++) {
        test_rig_add(rig, parents[joint], 0, 0, 0);
        rig->local[joint] = test_random_transform(random, MARI_PI, 0.0f);
    }
    test_rig_finish(rig);
}

static void turn(test_rig *rig, int joint, mari_vec3 own_axis, float angle)
{
    rig->local[joint].rotation =
        mari_quat_mul(rig->local[joint].rotation, mari_quat_from_axis_angle(own_axis, angle));
}

static mari_quat turned_from_rest(const test_rig *rig, mari_vec3 own_axis, float angle)
{
    return mari_quat_mul(rig->skeleton->rest[follower].rotation,
                         mari_quat_from_axis_angle(own_axis, angle));
}

static void rotation_copies_a_share_of_the_turn_for_every_character(void **unused)
{
    (void)unused;
    mari_random random = {1};
    test_rig rig;
    make_rig(&rig, &random);
    mari_vec3 axis = test_random_axis(&random);
    mari_transform poses[2][joint_count];
    for (int i = 0; i < 2; i++) {
        turn(&rig, source, axis, 1.0f);
        memcpy(poses[i], rig.local, sizeof poses[i]);
    }
    mari_constraint copy = {MARI_CONSTRAINT_ROTATION, follower, source, MARI_AXIS_X, 0.25f};
    mari_constraints_apply((mari_transform *)poses, rig.skeleton, &copy, 1, 2);
    assert_quat_near(poses[0][follower].rotation, turned_from_rest(&rig, axis, 0.25f), 1e-5);
    assert_quat_near(poses[1][follower].rotation, turned_from_rest(&rig, axis, 0.5f), 1e-5);
    mari_skeleton_destroy(rig.skeleton);
}

static void roll_copies_the_twist_and_none_of_the_swing(void **unused)
{
    (void)unused;
    mari_random random = {2};
    for (int i = 0; i < 50; i++) {
        test_rig rig;
        make_rig(&rig, &random);
        float twist = mari_random_between(&random, -3.0f, 3.0f);
        mari_quat source_from_follower = mari_quat_mul(
            mari_quat_inverse(rig.local[source].rotation), rig.local[follower].rotation);
        turn(&rig, source, mari_quat_rotate(source_from_follower, MARI_AXIS_Z), 1.2f);
        turn(&rig, source, mari_quat_rotate(source_from_follower, MARI_AXIS_Y), twist);
        mari_constraint roll = {MARI_CONSTRAINT_ROLL, follower, source, MARI_AXIS_Y, 0.5f};
        mari_constraints_apply(rig.local, rig.skeleton, &roll, 1, 1);
        assert_quat_near(rig.local[follower].rotation,
                         turned_from_rest(&rig, MARI_AXIS_Y, 0.5f * twist), 1e-5);
        mari_skeleton_destroy(rig.skeleton);
    }
}

static void aim_points_the_axis_at_the_source_by_the_shortest_turn(void **unused)
{
    (void)unused;
    mari_random random = {3};
    for (int i = 0; i < 50; i++) {
        test_rig rig;
        make_rig(&rig, &random);
        for (int joint = root; joint < follower; joint++) {
            rig.local[joint] = test_random_transform(&random, MARI_PI, 0.0f);
            rig.local[joint].scale = (mari_vec3){1.5f, 1.5f, 1.5f};
        }
        test_rig_pose(&rig);
        mari_constraint aim = {MARI_CONSTRAINT_AIM, follower, source, {-1, 0, 0}, 1.0f};
        mari_vec3 wanted =
            mari_vec3_sub(test_rig_position(&rig, source), test_rig_position(&rig, follower));
        float needed = mari_vec3_angle(mari_mat34_vector(rig.model[follower], aim.axis), wanted);
        mari_constraints_apply(rig.local, rig.skeleton, &aim, 1, 1);
        test_rig_pose(&rig);
        assert_at_most(mari_vec3_angle(mari_mat34_vector(rig.model[follower], aim.axis), wanted),
                       1e-4);
        assert_near(mari_quat_angle_between(rig.local[follower].rotation,
                                            rig.skeleton->rest[follower].rotation),
                    needed, 1e-4);
        mari_skeleton_destroy(rig.skeleton);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rotation_copies_a_share_of_the_turn_for_every_character),
        cmocka_unit_test(roll_copies_the_twist_and_none_of_the_swing),
        cmocka_unit_test(aim_points_the_axis_at_the_source_by_the_shortest_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
