#include "anim/skeleton.h"
#include "harness/harness.h"
#include "harness/random_maths.h"
#include <float.h>
#include <marionette/ik.h>
#include <string.h>

enum { joint_count = 7, trials = 300 };

/* A row of joints, one metre apart along +X. */
typedef struct rig {
    mari_skeleton *skeleton;
    mari_transform local[joint_count];
    mari_mat34 model[joint_count], placement;
    mari_random random;
} rig;

static void refresh(rig *r)
{
    mari_ik_refresh(r->model, r->skeleton, r->local, 0, &r->placement);
}

static void rest(rig *r)
{
    memcpy(r->local, r->skeleton->rest, sizeof r->local);
    refresh(r);
}

static int set_up(void **state)
{
    static rig r;
    int parents[joint_count];
    for (int i = 0; i < joint_count; i++) {
        parents[i] = i - 1;
        r.local[i] = mari_transform_identity();
        r.local[i].translation.x = i > 0 ? 1.0f : 0.0f;
    }
    r.skeleton = mari_skeleton_create(&(mari_skeleton_desc){joint_count, parents, r.local, NULL},
                                      NULL, NULL);
    require(r.skeleton);
    r.placement = mari_mat34_identity();
    r.random = (mari_random){3};
    rest(&r);
    *state = &r;
    return 0;
}

static int tear_down(void **state)
{
    mari_skeleton_destroy(((rig *)*state)->skeleton);
    return 0;
}

static mari_vec3 at(const rig *r, int joint)
{
    return mari_mat34_translation(r->model[joint]);
}

/* Anywhere, at half size, and mirrored on odd trials. */
static void place_randomly(rig *r, int trial)
{
    mari_transform t = test_random_transform(&r->random, MARI_PI, 0.0f);
    t.scale = (mari_vec3){0.5f, trial % 2 ? -0.5f : 0.5f, 0.5f};
    r->placement = mari_mat34_from_transform(t);
}

static void pose_randomly(rig *r, int trial, float angle)
{
    place_randomly(r, trial);
    for (int i = 0; i < joint_count; i++) {
        r->local[i].rotation = test_random_rotation(&r->random, angle);
    }
    refresh(r);
}

static const mari_ik_limb arm = {0, 1, 2, {0.0f, 0.0f, 1.0f}};

static void a_unit_arm_with_two_right_angles_ends_at_minus_one_one(void **state)
{
    rig *r = *state;
    mari_ik_reach reach = mari_ik_reach_defaults();
    reach.target = (mari_vec3){-1.0f, 1.0f, 0.0f};
    assert_at_most(mari_ik_solve_two_bone(r->local, r->model, &arm, &reach), 1e-6);
    mari_quat right_angle = {0.0f, 0.0f, sqrtf(0.5f), sqrtf(0.5f)};
    assert_quat_near(r->local[0].rotation, right_angle, 1e-6);
    assert_quat_near(r->local[1].rotation, right_angle, 1e-6);
    mari_skeleton_to_model(r->model, r->skeleton, r->local);
    assert_vec3_near(at(r, 2), reach.target, 1e-6);
}

static void two_bones_reach_with_the_elbow_to_the_pole_and_the_hand_as_asked(void **state)
{
    rig *r = *state;
    const mari_ik_limb limb = {.root = 1, .middle = 3, .end = 5}; /* with joints in between */
    for (int trial = 0; trial < trials; trial++) {
        pose_randomly(r, trial, trial < 4 ? 0.0f : 1.0f);
        mari_vec3 root = at(r, 1), direction = test_random_axis(&r->random);
        mari_ik_reach reach = {.target = mari_vec3_add_scaled(
                                   root, direction, mari_random_between(&r->random, 0.3f, 1.7f)),
                               .weight = 1.0f,
                               .pole = mari_vec3_add(root, mari_vec3_perpendicular(direction)),
                               .pole_weight = 1.0f,
                               .end_rotation = test_random_rotation(&r->random, MARI_PI),
                               .end_rotation_weight = 1.0f};
        mari_ik_solve_two_bone(r->local, r->model, &limb, &reach);
        refresh(r);
        assert_vec3_near(at(r, 5), reach.target, 2e-5);
        mari_vec3 elbow = mari_vec3_reject(mari_vec3_sub(at(r, 3), root), direction);
        assert_at_most(mari_vec3_angle(elbow, mari_vec3_sub(reach.pole, root)), 1e-4);
        assert_quat_near(mari_transform_from_mat34(r->model[5]).rotation, reach.end_rotation, 1e-5);
    }
}

static void a_hinge_bends_one_way_even_when_slanted_or_overextended(void **state)
{
    rig *r = *state;
    const mari_ik_limb limb = {0, 1, 2, mari_vec3_normalize((mari_vec3){0.2f, 0, 1}, MARI_AXIS_Z)};
    for (int trial = 0; trial < trials; trial++) {
        place_randomly(r, trial);
        r->local[1].rotation = mari_quat_from_axis_angle(limb.hinge, -0.1f);
        refresh(r);
        mari_ik_reach reach = mari_ik_reach_defaults();
        reach.target = mari_vec3_add_scaled(at(r, 0), test_random_axis(&r->random), 0.7f);
        mari_ik_solve_two_bone(r->local, r->model, &limb, &reach);
        refresh(r);
        assert_vec3_near(at(r, 2), reach.target, 2e-5);
        assert_vec3_near(mari_quat_rotate(r->local[1].rotation, limb.hinge), limb.hinge, 1e-5);
        assert_true(mari_quat_twist_angle(r->local[1].rotation, limb.hinge) > 1.0f);
    }
}

/* The elbow's greatest turn for one millimetre of a target's way out of reach. */
static float worst_elbow_jump(rig *r, float softness)
{
    float worst = 0.0f, before = 0.0f;
    for (int millimetres = 1700; millimetres < 2600; millimetres++) {
        rest(r);
        float distance = 0.001f * (float)millimetres;
        mari_ik_reach reach = {.target = {0, distance, 0}, .weight = 1.0f, .softness = softness};
        float miss = mari_ik_solve_two_bone(r->local, r->model, &arm, &reach);
        if (distance < 2.0f - 2.0f * softness) assert_at_most(miss, 1e-5);
        if (distance > 2.55f) assert_near(miss, distance - 2.0f, 1e-3);
        float angle = mari_quat_twist_angle(r->local[1].rotation, arm.hinge);
        if (millimetres > 1700) worst = mari_max(worst, fabsf(angle - before));
        before = angle;
    }
    return worst;
}

static void soft_reach_takes_the_snap_out_of_straightening(void **state)
{
    assert_true(worst_elbow_jump(*state, 0.0f) > 0.06f);
    assert_at_most(worst_elbow_jump(*state, 0.05f), 0.004);
}

static void weight_scales_the_turns_and_odd_targets_do_no_harm(void **state)
{
    rig *r = *state;
    mari_ik_reach reach = {.target = {-1.0f, 1.0f, 0.0f}, .weight = 0.5f};
    mari_ik_solve_two_bone(r->local, r->model, &arm, &reach);
    assert_near(mari_quat_twist_angle(r->local[0].rotation, MARI_AXIS_Z), MARI_PI / 4, 1e-6);
    assert_near(mari_quat_twist_angle(r->local[1].rotation, MARI_AXIS_Z), MARI_PI / 4, 1e-6);

    const mari_vec3 targets[] = {{0, 0, 0}, {-2, 0, 0}, {NAN, 0, 0}},
                    ends[] = {{0, 0, 0}, {-2, 0, 0}, {2, 0, 0}};
    for (int i = 0; i < MARI_COUNT_OF(targets); i++) {
        rest(r);
        reach = (mari_ik_reach){.target = targets[i], .weight = 1.0f, .pole_weight = 1.0f};
        mari_ik_solve_two_bone(r->local, r->model, &arm, &reach);
        refresh(r);
        assert_vec3_near(at(r, 2), ends[i], 1e-5);
    }
}

static float ray_miss(mari_mat34 matrix, mari_vec3 origin, mari_vec3 forward, mari_vec3 target)
{
    return mari_vec3_angle(mari_mat34_vector(matrix, forward),
                           mari_vec3_sub(target, mari_mat34_point(matrix, origin)));
}

static void an_offset_ray_meets_the_target_upright(void **state)
{
    rig *r = *state;
    mari_ik_aiming aiming = mari_ik_aiming_defaults();
    aiming.joint = 2;
    aiming.origin = (mari_vec3){0.3f, 0.2f, 0.1f};
    aiming.upward_weight = 1.0f;
    for (int trial = 0; trial < trials; trial++) {
        pose_randomly(r, trial, 2.0f);
        mari_vec3 direction = test_random_axis(&r->random);
        aiming.target = mari_vec3_add(at(r, 2), direction);
        mari_ik_aim(r->local, r->model, &aiming);
        refresh(r);
        assert_at_most(ray_miss(r->model[2], aiming.origin, MARI_AXIS_Z, aiming.target), 2e-5);
        mari_vec3 up = mari_vec3_reject(mari_mat34_column(r->model[2], 1), direction);
        assert_at_most(mari_vec3_angle(up, mari_vec3_reject(MARI_AXIS_Y, direction)), 1e-4);
    }
}

static void aiming_stops_at_its_limit(void **state)
{
    rig *r = *state;
    mari_ik_aiming aiming = mari_ik_aiming_defaults();
    aiming.target = MARI_AXIS_X;
    aiming.max_angle = 0.5f;
    mari_ik_aim(r->local, r->model, &aiming);
    assert_quat_near(r->local[0].rotation, mari_quat_from_axis_angle(MARI_AXIS_Y, 0.5f), 1e-6);
}

/* The row as a spine that stands along +X, with its head at joint 3. */
static mari_ik_look spine_look(const rig *r)
{
    mari_humanoid humanoid = mari_humanoid_empty();
    humanoid.joints[MARI_BONE_CHEST] = 1;
    humanoid.joints[MARI_BONE_NECK] = 2;
    humanoid.joints[MARI_BONE_HEAD] = 3;
    mari_ik_look look = mari_ik_look_defaults(r->skeleton, &humanoid);
    look.up = MARI_AXIS_X;
    look.eye = (mari_vec3){0.3f, 0.0f, 0.3f};
    return look;
}

static void the_eyes_meet_the_target_and_stay_level(void **state)
{
    rig *r = *state;
    mari_ik_look look = spine_look(r);
    for (int trial = 0; trial < trials; trial++) {
        bool animated = trial % 4 >= 2;
        pose_randomly(r, trial, animated ? 0.3f : 0.0f);
        mari_vec3 ahead = mari_vec3_add((mari_vec3){3, 0, 15}, test_random_vec3(&r->random, 5.0f));
        mari_vec3 target = mari_mat34_point(r->model[0], ahead);
        mari_ik_look_at(r->local, r->skeleton, r->model, &look, target, 1.0f);
        refresh(r);
        assert_at_most(ray_miss(r->model[3], look.eye, look.forward, target), 1e-3);
        if (animated) continue;
        mari_vec3 across = mari_mat34_column(r->model[3], 1);
        assert_near(mari_vec3_angle(across, mari_mat34_column(r->model[0], 0)), MARI_PI / 2, 1e-5);
    }
}

static void looking_is_shared_limited_and_never_snaps(void **state)
{
    rig *r = *state;
    mari_ik_look look = spine_look(r);
    float before = 0.0f, most = 0.0f;
    for (int degrees = 0; degrees <= 360; degrees++) {
        rest(r);
        mari_quat round = mari_quat_from_axis_angle(MARI_AXIS_X, (float)degrees * MARI_PI / 180);
        mari_vec3 target = mari_quat_rotate(round, (mari_vec3){3.3f, 0.0f, 20.0f});
        mari_ik_look_at(r->local, r->skeleton, r->model, &look, target, 1.0f);
        refresh(r);
        float yaw = atan2f(-r->model[3].m[1][2], r->model[3].m[2][2]);
        assert_near(mari_quat_twist_angle(r->local[2].rotation, MARI_AXIS_X), yaw / 3.0f, 1e-5);
        assert_near(yaw, before, 3.0f * MARI_RADIANS_PER_DEGREE);
        most = mari_max(most, fabsf(yaw));
        before = yaw;
    }
    assert_near(most, look.max_yaw, 1e-5);
}

static mari_ik_chain chain_of(const mari_ik_link *links, int count)
{
    mari_ik_chain chain = mari_ik_chain_defaults();
    chain.links = links;
    chain.link_count = count;
    chain.end = joint_count - 1;
    return chain;
}

static float solve(rig *r, const mari_ik_chain *chain, mari_vec3 target)
{
    float miss = mari_ik_solve_chain(r->local, r->skeleton, r->model, chain, target, 1.0f);
    refresh(r);
    assert_near(mari_vec3_distance(at(r, chain->end), target), miss, 2e-5);
    return miss;
}

static const mari_ik_link free_links[] = {
    {.joint = 0}, {.joint = 1}, {.joint = 2}, {.joint = 4}, {.joint = 5}};

static void a_free_chain_reaches_all_that_is_in_range(void **state)
{
    rig *r = *state;
    mari_ik_chain chain = chain_of(free_links, MARI_COUNT_OF(free_links));
    for (int trial = 0; trial < trials; trial++) {
        pose_randomly(r, trial, trial % 4 < 2 ? 0.0f : 0.5f);
        mari_vec3 target = mari_vec3_add(at(r, 0), test_random_vec3(&r->random, 1.6f));
        assert_at_most(solve(r, &chain, target), chain.tolerance);
    }
}

static void a_straight_chain_shortens_along_itself_and_stretches_to_what_is_far(void **state)
{
    rig *r = *state;
    mari_ik_chain chain = chain_of(free_links, MARI_COUNT_OF(free_links));
    assert_at_most(solve(r, &chain, (mari_vec3){4.0f, 0.0f, 0.0f}), chain.tolerance);
    assert_near(solve(r, &chain, (mari_vec3){0.0f, 9.0f, 0.0f}), 3.0, 0.01);
}

static const mari_ik_link limited_links[] = {
    {0, MARI_IK_CONE, {1, 0, 0}, -0.5f, 0.5f, 0.9f, 0.0f},
    {1, MARI_IK_HINGE, {0, 0, 1}, 0.0f, 1.2f, 0.0f, 0.0f},
    {2, MARI_IK_CONE, {1, 0, 0}, -0.2f, 0.4f, 0.5f, 0.5f},
    {3, MARI_IK_FREE, {0, 0, 0}, 0.0f, 0.0f, 0.0f, 1.0f},
    {4, MARI_IK_HINGE, {0, 1, 0}, -1.0f, 0.3f, 0.0f, 0.0f},
};

static void assert_within_limits(const rig *r)
{
    for (int i = 0; i < MARI_COUNT_OF(limited_links); i++) {
        const mari_ik_link *link = &limited_links[i];
        mari_quat q = r->local[i].rotation;
        if (link->stiffness == 1.0f) assert_quat_near(q, mari_quat_identity(), 1e-6);
        assert_at_most(mari_vec3_angle(mari_quat_rotate(q, link->axis), link->axis),
                       link->max_swing + 1e-5);
        float twist = mari_quat_twist_angle(q, link->axis);
        assert_near(twist, mari_clamp(twist, link->min_angle, link->max_angle), 1e-5);
    }
}

/* Where the tip is in some pose that the limits allow. */
static mari_vec3 reachable_point(rig *r)
{
    for (int i = 0; i < MARI_COUNT_OF(limited_links); i++) {
        const mari_ik_link *link = &limited_links[i];
        float twist = mari_random_between(&r->random, link->min_angle, link->max_angle);
        mari_vec3 swing = mari_vec3_reject(test_random_axis(&r->random), link->axis);
        r->local[i].rotation =
            mari_quat_mul(mari_quat_from_rotation_vector(mari_vec3_scale(swing, link->max_swing)),
                          mari_quat_from_axis_angle(link->axis, twist));
    }
    refresh(r);
    return at(r, joint_count - 1);
}

static void a_limited_chain_obeys_its_limits_and_still_reaches(void **state)
{
    rig *r = *state;
    mari_ik_chain chain = chain_of(limited_links, MARI_COUNT_OF(limited_links));
    int reached = 0;
    for (int trial = 0; trial < trials; trial++) {
        place_randomly(r, trial);
        rest(r);
        mari_vec3 target = reachable_point(r);
        rest(r);
        reached += solve(r, &chain, target) < 1e-3f;
        assert_within_limits(r);
        solve(r, &chain, test_random_vec3(&r->random, 5.0f));
        assert_within_limits(r);
    }
    print_message("reached %d of %d\n", reached, trials);
    assert_true(reached >= trials * 98 / 100);
}

#define rig_test(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

static void settings_that_are_not_finite_count_as_absent(void **state)
{
    rig *r = *state;
    const float bad[] = {NAN, INFINITY, FLT_MAX};
    const mari_quat held = mari_quat_from_axis_angle(MARI_AXIS_Z, 0.4f);
    for (int i = 0; i < MARI_COUNT_OF(bad); i++) {
        rest(r);
        r->local[2].rotation = held;
        refresh(r);
        mari_vec3 nowhere = {bad[i], bad[i], 0.0f};
        mari_ik_reach reach = {{-1.0f, 1.0f, 0.0f}, 1.0f, NAN, nowhere, 1.0f,
                               {bad[i], 0, 0, 1},   1.0f};
        mari_ik_solve_two_bone(r->local, r->model, &arm, &reach);
        refresh(r);
        reach.target = nowhere;
        mari_ik_solve_two_bone(r->local, r->model, &arm, &reach);
        mari_ik_aiming aiming = mari_ik_aiming_defaults();
        aiming.target = nowhere;
        mari_ik_aim(r->local, r->model, &aiming);
        refresh(r);
        assert_vec3_near(at(r, 2), mari_vec3_make(-1.0f, 1.0f, 0.0f), 1e-5);
        assert_quat_near(r->local[2].rotation, held, 1e-6);

        aiming.target = MARI_AXIS_X;
        aiming.upward = nowhere;
        aiming.upward_weight = 1.0f;
        mari_ik_aim(r->local, r->model, &aiming);
        refresh(r);
        assert_vec3_near(mari_mat34_column(r->model[0], 2), MARI_AXIS_X, 1e-5);
    }
}

/* Joints in no tidy order, so that branches interleave. */
static void a_refresh_takes_the_whole_branch_and_no_more(void **state)
{
    (void)state;
    enum { count = 10 };
    static const int parents[count] = {-1, 0, 0, 1, 2, 4, 3, -1, 1, 8};
    static const float depths[count] = {0, 1, 0, 2, 0, 0, 3, 0, 2, 3};
    mari_transform local[count];
    mari_mat34 model[count];
    for (int i = 0; i < count; i++) {
        local[i] = mari_transform_identity();
        local[i].translation.x = 1.0f;
        model[i] = mari_mat34_identity();
    }
    mari_skeleton *tree =
        mari_skeleton_create(&(mari_skeleton_desc){count, parents, local, NULL}, NULL, NULL);
    require(tree);
    mari_ik_refresh(model, tree, local, 1, NULL);
    for (int i = 0; i < count; i++) assert_near(model[i].m[0][3], depths[i], 0.0);
    mari_skeleton_destroy(tree);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_unit_arm_with_two_right_angles_ends_at_minus_one_one),
        rig_test(two_bones_reach_with_the_elbow_to_the_pole_and_the_hand_as_asked),
        rig_test(a_hinge_bends_one_way_even_when_slanted_or_overextended),
        rig_test(soft_reach_takes_the_snap_out_of_straightening),
        rig_test(weight_scales_the_turns_and_odd_targets_do_no_harm),
        rig_test(an_offset_ray_meets_the_target_upright),
        rig_test(aiming_stops_at_its_limit),
        rig_test(the_eyes_meet_the_target_and_stay_level),
        rig_test(looking_is_shared_limited_and_never_snaps),
        rig_test(a_free_chain_reaches_all_that_is_in_range),
        rig_test(a_straight_chain_shortens_along_itself_and_stretches_to_what_is_far),
        rig_test(a_limited_chain_obeys_its_limits_and_still_reaches),
        rig_test(settings_that_are_not_finite_count_as_absent),
        cmocka_unit_test(a_refresh_takes_the_whole_branch_and_no_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
