#include "harness/harness.h"
#include <marionette/morph.h>

static void targets_add_up_on_the_vertices_that_they_name(void **state)
{
    (void)state;
    mari_vec3 positions[3] = {{1, 1, 1}, {2, 2, 2}, {3, 3, 3}}, normals[3] = {{0, 0, 0}};
    mari_vec4 tangents[3] = {[2] = {1, 0, 0, -1}};
    const mari_vec3 deltas[] = {{4, 0, 0}, {0, 8, 0}};
    const mari_morph morphs[] = {{2, (const uint32_t[]){0, 2}, deltas, NULL, NULL},
                                 {1, (const uint32_t[]){2}, deltas, deltas, deltas + 1}};
    mari_morphs_add((mari_vertices){positions, normals, tangents}, morphs, (float[]){0.5f, -0.25f},
                    2);
    const mari_vec3 moved[3] = {{3, 1, 1}, {2, 2, 2}, {2, 7, 3}};
    assert_memory_equal(positions, moved, sizeof moved);
    assert_near(normals[0].x, 0.0, 0.0);
    assert_near(normals[2].x, -1.0, 0.0);
    assert_memory_equal(&tangents[2], (&(mari_vec4){1, -2, 0, -1}), sizeof *tangents);
}

/* For a joint whose rest pose is itself turned, and a target that starts with a weight of 0.25. */
static float added_weight(mari_corrective corrective, mari_vec3 axis, float angle)
{
    mari_transform local = mari_transform_identity();
    local.rotation = mari_quat_normalize((mari_quat){1.0f, 2.0f, 3.0f, 4.0f});
    mari_skeleton_desc desc = {1, (const int[]){MARI_NONE}, &local, NULL};
    mari_skeleton *skeleton = mari_skeleton_create(&desc, NULL, NULL);
    require(skeleton);
    local.rotation = mari_quat_mul(local.rotation, mari_quat_from_axis_angle(axis, angle));
    float weight = 0.25f;
    mari_correctives_add(&weight, &corrective, 1, skeleton, &local);
    mari_skeleton_destroy(skeleton);
    return weight - 0.25f;
}

static void a_hinge_drives_its_shape_between_two_angles(void **state)
{
    (void)state;
    mari_corrective elbow = {MARI_CORRECTIVE_HINGE, .axis = MARI_AXIS_Y, .off_angle = 0.5f,
                             .full_angle = 2.5f};
    assert_near(added_weight(elbow, MARI_AXIS_Y, 1.0f), 0.25, 1e-6);
    assert_near(added_weight(elbow, MARI_AXIS_Y, 3.0f), 1.0, 0.0);
    assert_near(added_weight(elbow, MARI_AXIS_Y, -1.0f), 0.0, 0.0);
    assert_near(added_weight(elbow, MARI_AXIS_X, 1.0f), 0.0, 0.0);
    elbow.full_angle = -1.5f;
    assert_near(added_weight(elbow, MARI_AXIS_Y, -1.0f), 0.75, 1e-6);
    elbow.full_angle = elbow.off_angle;
    assert_near(added_weight(elbow, MARI_AXIS_Y, 0.49f), 0.0, 0.0);
    assert_near(added_weight(elbow, MARI_AXIS_Y, 0.51f), 1.0, 0.0);
}

static void a_cone_drives_its_shape_as_the_bone_nears_a_direction(void **state)
{
    (void)state;
    mari_corrective raised = {MARI_CORRECTIVE_CONE, .axis = MARI_AXIS_X, .toward = MARI_AXIS_Y,
                              .off_angle = MARI_PI / 2, .full_angle = 0.0f};
    assert_near(added_weight(raised, MARI_AXIS_Z, MARI_PI / 6), 1.0 / 3.0, 1e-6);
    assert_near(added_weight(raised, MARI_AXIS_Z, MARI_PI / 2), 1.0, 1e-6);
    assert_near(added_weight(raised, MARI_AXIS_X, 1.0f), 0.0, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(targets_add_up_on_the_vertices_that_they_name),
        cmocka_unit_test(a_hinge_drives_its_shape_between_two_angles),
        cmocka_unit_test(a_cone_drives_its_shape_as_the_bone_nears_a_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
