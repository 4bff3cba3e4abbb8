/* The rigger on the sample puppet, whose own skeleton is the answer. */
#include "harness/harness.h"

#include "anim/humanoid.h"
#include "rig/rig.h"
#include "sample/sample.h"
#include <marionette/export.h>
#include <string.h>

typedef struct figure {
    mari_avatar *avatar;
    mari_vec3 joints[MARI_BONE_COUNT]; /* in the model's space */
    float height;                      /* likewise */
} figure;

static const mari_bone limbs[] = {MARI_BONE_LEFT_UPPER_ARM, MARI_BONE_LEFT_LOWER_ARM,
                                  MARI_BONE_LEFT_HAND,      MARI_BONE_LEFT_UPPER_LEG,
                                  MARI_BONE_LEFT_LOWER_LEG, MARI_BONE_LEFT_FOOT,
                                  MARI_BONE_HIPS,           MARI_BONE_HEAD};

static mari_vec3 rest_of(const mari_avatar *avatar, mari_bone bone)
{
    require(avatar->humanoid.joints[bone] != MARI_NONE);
    return mari_mat34_translation(avatar->skeleton->rest_model[avatar->humanoid.joints[bone]]);
}

static float height_of(const mari_avatar *avatar)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    const mari_vec3 *positions = mari_avatar_rest_positions(&arena, avatar);
    require(positions);
    float top = 0.0f;
    for (int v = 0; v < avatar->vertex_count; v++) top = mari_max(top, positions[v].y);
    mari_arena_release(&arena);
    return top;
}

/* With its arms lowered, and then moved as a whole. */
static figure puppet(float degrees, mari_transform move)
{
    mari_error error;
    figure made = {.avatar = mari_puppet_create(&error)};
    assert_done(made.avatar, error);
    made.height = height_of(made.avatar) * move.scale.x;
    mari_skeleton *skeleton = made.avatar->skeleton;
    const int *map = made.avatar->humanoid.joints;
    for (int side = 0; side < 2; side++) {
        float angle = (side == MARI_LEFT ? -degrees : degrees) * MARI_RADIANS_PER_DEGREE;
        skeleton->rest[map[mari_arm_bones(side).upper]].rotation =
            mari_quat_from_axis_angle(MARI_AXIS_Z, angle);
    }
    for (int i = 0; i < skeleton->joint_count; i++) {
        if (skeleton->parents[i] == MARI_NONE)
            skeleton->rest[i] = mari_transform_mul(move, skeleton->rest[i]);
    }
    mari_skeleton_to_model(skeleton->rest_model, skeleton, skeleton->rest);
    for (int bone = 0; bone < MARI_BONE_COUNT; bone++) {
        if (map[bone] != MARI_NONE) made.joints[bone] = rest_of(made.avatar, (mari_bone)bone);
    }
    return made;
}

static void check_rig(float degrees, mari_transform move)
{
    figure made = puppet(degrees, move);
    int vertex_count = made.avatar->vertex_count, morph_count = made.avatar->morph_count;
    mari_error error;
    mari_rig_result found;
    assert_done(mari_rig_avatar(&found, made.avatar, NULL, "joints", &error), error);
    mari_transform back = mari_transform_inverse(found.surface_from_model);
    for (int i = 0; i < 2 * MARI_COUNT_OF(limbs); i++) {
        mari_bone bone = i % 2 ? mari_bone_mirror(limbs[i / 2]) : limbs[i / 2];
        assert_vec3_near(mari_transform_point(back, found.joints.at[bone]), made.joints[bone],
                         0.05f * made.height);
    }
    mari_vec3 arm = mari_vec3_sub(rest_of(made.avatar, MARI_BONE_LEFT_HAND),
                                  rest_of(made.avatar, MARI_BONE_LEFT_UPPER_ARM));
    assert_at_most(mari_vec3_angle(arm, MARI_AXIS_X), 0.01f);
    assert_near(height_of(made.avatar), made.height / move.scale.x, 0.02f);
    assert_int_equal(made.avatar->vertex_count, vertex_count);
    assert_int_equal(made.avatar->morph_count, morph_count);
    mari_buffer bytes = {0};
    assert_done(mari_export_to_bytes(&bytes, MARI_EXPORT_VRM, made.avatar, NULL, 0, NULL, &error),
                error);
    mari_buffer_release(&bytes);
    mari_avatar_destroy(made.avatar);
}

static void finds_the_joints_of_a_t_pose(void **state)
{
    (void)state;
    check_rig(0.0f, mari_transform_identity());
}

static void reads_an_a_pose_in_centimetres_with_z_up(void **state)
{
    (void)state;
    check_rig(40.0f, (mari_transform){{30, -20, 5},
                                      mari_quat_from_axis_angle(MARI_AXIS_X, 0.5f * MARI_PI),
                                      {100, 100, 100}});
}

static void reads_a_figure_that_faces_away_and_askew(void **state)
{
    (void)state;
    check_rig(20.0f,
              (mari_transform){{0, 0, 0}, mari_quat_from_axis_angle(MARI_AXIS_Y, 2.6f), {1, 1, 1}});
}

static void a_given_joint_stays_and_moves_its_neighbours(void **state)
{
    (void)state;
    mari_error error;
    mari_rig_result found[2];
    for (int i = 0; i < 2; i++) {
        figure made = puppet(0.0f, mari_transform_identity());
        mari_rig_joint hand = {
            MARI_BONE_LEFT_HAND,
            mari_vec3_add_scaled(made.joints[MARI_BONE_LEFT_HAND], MARI_AXIS_X, -0.04f * (float)i)};
        mari_rig_options options = {.joint_count = 1, .joints = &hand};
        assert_done(mari_rig_avatar(&found[i], made.avatar, &options, "joints", &error), error);
        assert_vec3_near(found[i].joints.at[hand.bone],
                         mari_transform_point(found[i].surface_from_model, hand.position), 1e-5f);
        mari_avatar_destroy(made.avatar);
    }
    assert_near(found[0].joints.at[MARI_BONE_LEFT_LOWER_ARM].x -
                    found[1].joints.at[MARI_BONE_LEFT_LOWER_ARM].x,
                0.02f, 0.005f);
}

static void refuses_a_staff_and_leaves_it_alone(void **state)
{
    (void)state;
    mari_error error;
    mari_avatar *staff = mari_staff_create(&error);
    assert_done(staff, error);
    const mari_skeleton *skeleton = staff->skeleton;
    assert_false(mari_avatar_rig(staff, NULL, &error));
    assert_int_equal(error.code, MARI_ERROR_NOT_HUMANOID);
    assert_non_null(strstr(error.message, "'joints'"));
    assert_ptr_equal(staff->skeleton, skeleton);
    mari_avatar_destroy(staff);
}

static void refuses_a_joint_in_the_wrong_unit(void **state)
{
    (void)state;
    mari_error error;
    figure made = puppet(0.0f, mari_transform_identity());
    mari_rig_joint head = {MARI_BONE_HEAD, {0.0f, 130.0f, 0.0f}};
    mari_rig_options options = {.joint_count = 1, .joints = &head};
    assert_false(mari_avatar_rig(made.avatar, &options, &error));
    assert_int_equal(error.code, MARI_ERROR_INVALID);
    mari_avatar_destroy(made.avatar);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_joints_of_a_t_pose),
        cmocka_unit_test(reads_an_a_pose_in_centimetres_with_z_up),
        cmocka_unit_test(reads_a_figure_that_faces_away_and_askew),
        cmocka_unit_test(a_given_joint_stays_and_moves_its_neighbours),
        cmocka_unit_test(refuses_a_staff_and_leaves_it_alone),
        cmocka_unit_test(refuses_a_joint_in_the_wrong_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
