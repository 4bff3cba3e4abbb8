#include "anim/humanoid.h"
#include "anim/skeleton.h"
#include "harness/harness.h"
#include <marionette/ik.h>
#include <string.h>

enum { joint_count = 7, frames_per_second = 60 };

/* A slope along +Z, with stairs on it from Z = 1, and a kerb under X > 0; all of it raised by
 * `lift`. */
typedef struct terrain {
    float slope, riser, kerb, lift;
} terrain;

static const float tread = 0.3f, stride_seconds = 1.2f, speed = 1.0f;

typedef struct walker {
    mari_skeleton *skeleton;
    mari_ik_feet feet;
    mari_ik_feet_state state;
    mari_transform local[joint_count];
    mari_mat34 model[joint_count], placement;
    terrain ground;
} walker;

static float height_at(const terrain *ground, mari_vec3 p)
{
    return ground->slope * p.z + ground->riser * mari_max(ceilf((p.z - 1.0f) / tread), 0.0f) +
           (p.x > 0.0f ? ground->kerb : 0.0f) + ground->lift;
}

static bool cast(void *context, mari_vec3 from, float distance, mari_ground_hit *hit)
{
    const terrain *ground = context;
    hit->height = height_at(ground, from);
    hit->normal = mari_vec3_normalize((mari_vec3){0.0f, 1.0f, -ground->slope}, MARI_AXIS_Y);
    return hit->height <= from.y && hit->height >= from.y - distance;
}

static int set_up(void **state)
{
    static walker w;
    static const int parents[joint_count] = {MARI_NONE, 0, 1, 2, 0, 4, 5};
    static const mari_vec3 offsets[joint_count] = {{0, 0.9f, 0},   {0.1f, 0, 0},  {0, -0.41f, 0},
                                                   {0, -0.41f, 0}, {-0.1f, 0, 0}, {0, -0.41f, 0},
                                                   {0, -0.41f, 0}};
    w = (walker){.placement = mari_mat34_identity()};
    mari_humanoid humanoid = mari_humanoid_empty();
    for (int i = 0; i < joint_count; i++) {
        w.local[i] = mari_transform_identity();
        w.local[i].translation = offsets[i];
        mari_bone bone = (mari_bone)(MARI_BONE_LEFT_UPPER_LEG + (i + 2) % 3);
        humanoid.joints[i ? mari_bone_on_side(bone, i / 4) : MARI_BONE_HIPS] = i;
    }
    w.skeleton = mari_skeleton_create(&(mari_skeleton_desc){joint_count, parents, w.local, NULL},
                                      NULL, NULL);
    require(w.skeleton);
    w.feet = mari_ik_feet_defaults(w.skeleton, &humanoid);
    *state = &w;
    return 0;
}

static int tear_down(void **state)
{
    mari_skeleton_destroy(((walker *)*state)->skeleton);
    return 0;
}

static float phase_of(float time, int side)
{
    return fmodf(time / stride_seconds + 0.5f * (float)side, 1.0f);
}

/* A walk on the spot over a level floor: each foot is down for the first 0.6 of its phase. */
static void animate(walker *w, float time)
{
    memcpy(w->local, w->skeleton->rest, sizeof w->local);
    w->local[0].translation.y = 0.8f;
    mari_skeleton_to_model(w->model, w->skeleton, w->local);
    for (int side = 0; side < 2; side++) {
        float phase = phase_of(time, side), swing = mari_smoothstep(0.6f, 1.0f, phase);
        mari_ik_reach reach = mari_ik_reach_defaults();
        reach.target = (mari_vec3){side ? -0.1f : 0.1f, 0.08f + 0.4f * swing * (1.0f - swing),
                                   speed * stride_seconds * (0.3f - phase + swing)};
        reach.end_rotation_weight = 1.0f;
        mari_ik_solve_two_bone(w->local, w->model, &w->feet.legs[side].limb, &reach);
    }
    mari_skeleton_to_model(w->model, w->skeleton, w->local);
}

/* Leaves `model` in the world. */
static void place_feet(walker *w, float weight)
{
    mari_ik_feet_frame frame = {
        {cast, &w->ground}, &w->placement, 0.0f, 1.0f / frames_per_second, weight};
    mari_ik_place_feet(w->local, &w->state, w->model, &w->feet, &frame);
    mari_ik_refresh(w->model, w->skeleton, w->local, 0, &w->placement);
}

static void stand(walker *w, float weight)
{
    memcpy(w->local, w->skeleton->rest, sizeof w->local);
    mari_skeleton_to_model(w->model, w->skeleton, w->local);
    place_feet(w, weight);
}

static float clearance(const walker *w, int side, bool toe)
{
    const mari_ik_leg *leg = &w->feet.legs[side];
    mari_vec3 p = mari_mat34_point(w->model[leg->limb.end], toe ? leg->toe : leg->heel);
    return p.y - height_at(&w->ground, p);
}

static void assert_soles_on_the_ground(const walker *w)
{
    for (int i = 0; i < 4; i++) assert_near(clearance(w, i / 2, i % 2), 0.0, 1e-4);
}

static void a_level_floor_changes_nothing(void **state)
{
    walker *w = *state;
    for (int frame = 0; frame < 100; frame++) {
        animate(w, (float)frame / frames_per_second);
        mari_transform before[joint_count];
        memcpy(before, w->local, sizeof before);
        place_feet(w, 1.0f);
        assert_memory_equal(w->local, before, sizeof before);
    }
}

/* The heel is over the upper step and the toe over the lower, as the heel rises. */
static void a_foot_across_an_edge_rolls_over_it(void **state)
{
    walker *w = *state;
    w->ground.riser = -0.15f;
    w->placement.m[2][3] = 0.93f;
    for (int degrees = 10; degrees <= 30; degrees += 10) {
        w->state.started = false;
        memcpy(w->local, w->skeleton->rest, sizeof w->local);
        w->local[3].rotation =
            mari_quat_from_axis_angle(MARI_AXIS_X, (float)degrees * MARI_RADIANS_PER_DEGREE);
        mari_skeleton_to_model(w->model, w->skeleton, w->local);
        w->local[0].translation.y -= mari_mat34_point(w->model[3], w->feet.legs[0].toe).y;
        mari_skeleton_to_model(w->model, w->skeleton, w->local);
        place_feet(w, 1.0f);
        mari_vec3 heel = mari_mat34_point(w->model[3], w->feet.legs[0].heel);
        mari_vec3 toe = mari_mat34_point(w->model[3], w->feet.legs[0].toe);
        assert_near(mari_lerp(heel.y, toe.y, (1.0f - heel.z) / (toe.z - heel.z)), 0.004, 0.004);
    }
}

static void the_hips_sink_to_the_lower_foot_and_the_other_knee_bends_forward(void **state)
{
    walker *w = *state;
    w->ground.kerb = -0.2f;
    stand(w, 1.0f);
    assert_soles_on_the_ground(w);
    assert_near(w->model[0].m[1][3], 0.7, 1e-5);
    assert_near(w->state.hips_offset, -0.2, 1e-5);
    assert_near(w->model[5].m[2][3], sqrt(0.41 * 0.41 - 0.31 * 0.31), 1e-4);
    stand(w, 0.5f);
    assert_near(clearance(w, 0, false), 0.1, 1e-4);
}

static void soles_lie_on_a_slope_at_any_heading_size_and_hand(void **state)
{
    walker *w = *state;
    w->ground.slope = 0.4f;
    for (int i = 0; i < 12; i++) {
        mari_transform t = {{3.0f, 0.8f, 2.0f},
                            mari_quat_from_axis_angle(MARI_AXIS_Y, (float)i),
                            {i % 2 ? 1.5f : -1.5f, 1.5f, 1.5f}};
        w->placement = mari_mat34_from_transform(t);
        w->state = (mari_ik_feet_state){0};
        stand(w, 1.0f);
        assert_soles_on_the_ground(w);
    }
}

static void a_model_in_the_world_needs_no_placement(void **state)
{
    walker *w = *state;
    w->ground = (terrain){.slope = 0.3f, .kerb = 0.1f};
    w->placement.m[1][3] = 3.0f;
    w->placement.m[2][3] = 10.0f;
    mari_ik_refresh(w->model, w->skeleton, w->local, 0, &w->placement);
    mari_ik_feet_frame frame = {.ground = {cast, &w->ground}, .floor_height = 3.0f, .weight = 1.0f};
    mari_ik_place_feet(w->local, &w->state, w->model, &w->feet, &frame);
    mari_ik_refresh(w->model, w->skeleton, w->local, 0, &w->placement);
    assert_soles_on_the_ground(w);
}

static void tilt_is_limited_and_a_cliff_is_ignored(void **state)
{
    walker *w = *state;
    w->ground = (terrain){.slope = 1.0f, .kerb = -5.0f};
    stand(w, 1.0f);
    assert_near(mari_vec3_angle(mari_mat34_column(w->model[6], 1), MARI_AXIS_Y), w->feet.max_tilt,
                1e-4);
    assert_near(clearance(w, 1, true), 0.0, 1e-4);
    assert_near(w->model[3].m[1][3], 0.08, 1e-4);
}

static void feet_keep_up_with_a_falling_character(void **state)
{
    walker *w = *state;
    for (int frame = 0; frame < 30; frame++) {
        w->placement.m[1][3] = 10.0f - 0.2f * (float)frame;
        stand(w, 1.0f);
        assert_near(w->model[3].m[1][3] - w->placement.m[1][3], 0.08, 1e-4);
    }
}

/* Up and down at up to 3.6 m/s. Only its first frame, of 1.2 mm, may be eased. */
static void a_lift_carries_feet_and_hips_without_lag(void **state)
{
    walker *w = *state;
    w->ground.kerb = 0.1f;
    for (int frame = 0; frame < 160; frame++) {
        w->ground.lift = w->placement.m[1][3] = 1.5f * (1.0f - cosf(0.04f * (float)frame));
        stand(w, 1.0f);
        for (int side = 0; side < 2; side++) assert_near(clearance(w, side, true), 0.0, 0.0012);
        assert_near(w->state.hips_offset, 0.0, 0.0012);
    }
}

typedef struct gait {
    float planted_gap, depth, hips_jump, foot_jump;
} gait;

/* The character itself is put on the ground under it, so on stairs it jumps by a whole riser. */
static gait walk(walker *w, terrain ground)
{
    gait worst = {0};
    float before[joint_count] = {0};
    w->ground = ground;
    w->state = (mari_ik_feet_state){0};
    for (int frame = 0; frame < 6 * frames_per_second; frame++) {
        float time = (float)frame / frames_per_second;
        w->placement.m[2][3] = speed * time + 0.13f;
        w->placement.m[1][3] = height_at(&ground, mari_mat34_translation(w->placement));
        animate(w, time);
        place_feet(w, 1.0f);
        for (int side = 0; side < 2; side++) {
            float gap = mari_min(clearance(w, side, false), clearance(w, side, true));
            worst.depth = mari_max(worst.depth, -gap);
            if (fabsf(phase_of(time, side) - 0.35f) > 0.25f) continue;
            worst.planted_gap = mari_max(worst.planted_gap, fabsf(gap));
        }
        for (int joint = 0; joint < joint_count; joint += 3) {
            float *jump = joint ? &worst.foot_jump : &worst.hips_jump;
            if (frame > 0) *jump = mari_max(*jump, fabsf(w->model[joint].m[1][3] - before[joint]));
            before[joint] = w->model[joint].m[1][3];
        }
    }
    print_message("planted within %.4f m, deepest %.4f m, a frame: hips %.4f m, feet %.4f m\n",
                  worst.planted_gap, worst.depth, worst.hips_jump, worst.foot_jump);
    return worst;
}

static void walking_on_slopes_has_no_lag(void **state)
{
    for (int i = 0; i < 2; i++) {
        gait worst = walk(*state, (terrain){.slope = i ? -0.3f : 0.3f});
        assert_at_most(worst.planted_gap, 0.001);
        assert_at_most(worst.depth, 0.001);
        assert_at_most(worst.hips_jump, 0.02);
    }
}

/* A hard case: each swing crosses four steps, and starts with the toe 4 cm from a riser. */
static void walking_on_stairs_plants_each_foot_and_smooths_the_hips(void **state)
{
    const float riser = 0.15f;
    for (int i = 0; i < 2; i++) {
        gait worst = walk(*state, (terrain){.riser = i ? -riser : riser});
        assert_at_most(worst.planted_gap, 0.005);
        assert_at_most(worst.depth, 0.02);
        assert_at_most(worst.hips_jump, riser / 4);
        assert_at_most(worst.foot_jump, 0.75f * riser);
    }
}

static void bones_that_form_no_leg_give_no_legs(void **state)
{
    const walker *w = *state;
    static const int legs[][3] = {{1, 2, 3}, {1, 3, 2}, {1, 2, 2}, {1, 2, 6}};
    for (int i = 0; i < MARI_COUNT_OF(legs); i++) {
        mari_humanoid humanoid = mari_humanoid_empty();
        humanoid.joints[MARI_BONE_HIPS] = 0;
        for (int k = 0; k < 3; k++) {
            humanoid.joints[MARI_BONE_LEFT_UPPER_LEG + k] = legs[i][k];
            humanoid.joints[MARI_BONE_RIGHT_UPPER_LEG + k] = 4 + k;
        }
        assert_int_equal(mari_ik_feet_defaults(w->skeleton, &humanoid).leg_count, i ? 0 : 2);
    }
}

#define walker_test(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        walker_test(a_level_floor_changes_nothing),
        walker_test(bones_that_form_no_leg_give_no_legs),
        walker_test(a_foot_across_an_edge_rolls_over_it),
        walker_test(the_hips_sink_to_the_lower_foot_and_the_other_knee_bends_forward),
        walker_test(soles_lie_on_a_slope_at_any_heading_size_and_hand),
        walker_test(a_model_in_the_world_needs_no_placement),
        walker_test(tilt_is_limited_and_a_cliff_is_ignored),
        walker_test(feet_keep_up_with_a_falling_character),
        walker_test(a_lift_carries_feet_and_hips_without_lag),
        walker_test(walking_on_slopes_has_no_lag),
        walker_test(walking_on_stairs_plants_each_foot_and_smooths_the_hips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
