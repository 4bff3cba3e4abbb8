/* An avatar written as VRM 1.0, or as 0.x, reads back as the same avatar. */
#include "export/fixture.h"
#include "export/same_avatar.h"
#include "harness/checked.h"
#include "harness/harness.h"
#include "sample/sample.h"
#include "support/file.h"

static void every_corpus_avatar_survives_vrm1(void **state)
{
    (void)state;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_error error;
    char **paths;
    int count;
    assert_done(mari_folder_list(&paths, &count, &arena, test_corpus_path("avatars"), &error),
                error);
    require(count > 0);
    for (int i = 0; i < count; i++) {
        print_message("%s\n", mari_path_name(paths[i]));
        mari_avatar *avatar = test_load_avatar(paths[i]);
        assert_survives_vrm1(avatar);
        mari_avatar_destroy(avatar);
    }
    mari_arena_release(&arena);
}

static void avatars_survive_vrm0_with_shared_vertices(void **state)
{
    (void)state;
    static const char *const names[] = {
        "avatars/vrm1_debug_robot.vrm",    "avatars/vrm1_spring_swing.vrm",
        "avatars/vrm1_spring_capsule.vrm", "avatars/vrm1_uv_animation.vrm",
        "avatars/vroid_mesh.vrm",          "avatars/godette.vrm"};
    for (int i = 0; i < MARI_COUNT_OF(names); i++) {
        print_message("%s\n", names[i]);
        mari_avatar *avatar = fixture_avatar_from(test_corpus_bytes(names[i]));
        assert_survives_vrm0(avatar);
        mari_avatar_destroy(avatar);
    }
}

/* As she is built, before any file has held her. */
static void the_sample_puppet_survives_both(void **state)
{
    (void)state;
    mari_error error;
    mari_avatar *puppet = mari_puppet_create(&error);
    assert_done(puppet, error);
    assert_survives_vrm1(puppet);
    assert_survives_vrm0(puppet);
    mari_avatar_destroy(puppet);
}

/* No corpus avatar has these. */
static void constraints_limits_and_inside_colliders_survive(void **state)
{
    (void)state;
    mari_avatar *avatar = fixture_avatar_from(test_corpus_bytes("avatars/godette.vrm"));
    const int *joints = avatar->humanoid.joints;
    mari_constraint constraints[] = {{MARI_CONSTRAINT_ROLL, joints[MARI_BONE_LEFT_TOES],
                                      joints[MARI_BONE_HEAD], MARI_AXIS_Y, 0.5f},
                                     {MARI_CONSTRAINT_AIM,
                                      joints[MARI_BONE_LEFT_HAND],
                                      joints[MARI_BONE_HIPS],
                                      {0, 0, -1},
                                      1.0f},
                                     {MARI_CONSTRAINT_ROTATION, joints[MARI_BONE_RIGHT_HAND],
                                      joints[MARI_BONE_NECK], MARI_VEC3_ZERO, 0.25f}};
    avatar->constraints = constraints;
    avatar->constraint_count = MARI_COUNT_OF(constraints);

    mari_spring_chain chain = avatar->springs.chains[0];
    mari_spring_bone bone = chain.bones[0];
    bone.limit = (mari_spring_limit){MARI_SPRING_LIMIT_SPHERICAL, 0.4f, 0.2f,
                                     mari_quat_from_axis_angle(MARI_AXIS_X, 0.3f)};
    const mari_collider collider = {.shape = MARI_COLLIDER_CAPSULE,
                                    .joint = joints[MARI_BONE_HEAD],
                                    .offset = {0.1f, 0.2f, 0.3f},
                                    .tail = MARI_AXIS_Y,
                                    .radius = 0.7f,
                                    .inside = true};
    chain = (mari_spring_chain){"one", 1, &bone, 1, (int[]){0}, joints[MARI_BONE_HIPS]};
    avatar->springs = (mari_springs_desc){1, &chain, 1, &collider, 0, NULL};
    assert_survives_vrm1(avatar);
    mari_avatar_destroy(avatar);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_corpus_avatar_survives_vrm1),
        cmocka_unit_test(avatars_survive_vrm0_with_shared_vertices),
        cmocka_unit_test(the_sample_puppet_survives_both),
        cmocka_unit_test(constraints_limits_and_inside_colliders_survive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
