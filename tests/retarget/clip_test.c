/* Loops, travel, timing and placement. */
#include "fixture.h"

#include "harness/refusals.h"
#include <stdlib.h>
#include <string.h>

static mari_vec3 step_of(const mari_take *take, int frame, int joint)
{
    mari_quat from = mari_take_pose(take, frame)[joint].rotation,
              to = mari_take_pose(take, frame + 1)[joint].rotation;
    return mari_quat_to_rotation_vector(mari_quat_mul(to, mari_quat_inverse(from)));
}

/* No joint's velocity changes more at the seam than it does in the frames around it. */
static void assert_seamless(const mari_take *take)
{
    int last = take->frame_count - 1;
    assert_true(take->loops);
    for (int joint = 0; joint < take->avatar->skeleton->joint_count; joint++) {
        assert_quat_near(mari_take_pose(take, 0)[joint].rotation,
                         mari_take_pose(take, last)[joint].rotation, 0.01f * DEGREES);
        float nearby = 0.0f;
        for (int i = 1; i <= 4; i++) {
            nearby = mari_max(
                nearby, mari_vec3_distance(step_of(take, i - 1, joint), step_of(take, i, joint)));
            nearby = mari_max(nearby, mari_vec3_distance(step_of(take, last - i - 1, joint),
                                                         step_of(take, last - i, joint)));
        }
        float seam = mari_vec3_distance(step_of(take, last - 1, joint), step_of(take, 0, joint));
        if (seam > 1.5f * nearby + 0.5f * DEGREES)
            fail_msg("%s of %s: %f at the seam, %f nearby", take->avatar->skeleton->names[joint],
                     take->name, seam / DEGREES, nearby / DEGREES);
    }
}

static void body_and_hair_cross_a_seam_with_no_jump_in_velocity(void **state)
{
    (void)state;
    const mari_avatar *avatar = avatar_named(NULL);
    mari_retarget_options options = mari_retarget_defaults();
    options.loop = MARI_LOOP_ON;
    const mari_motion *walk = sample_motion(MARI_SAMPLE_WALK);
    assert_seamless(take_of(avatar, walk, &options));
    options.end = 0.9f * walk->clips[0].duration; /* no longer a cycle */
    assert_seamless(take_of(avatar, walk, &options));
}

static void so_do_they_on_real_files(void **state)
{
    (void)state;
    mari_retarget_options options = mari_retarget_defaults();
    options.loop = MARI_LOOP_ON;
    assert_seamless(
        take_of(avatar_named("avatars/vroid_mesh.vrm"), motion_named("mixamo/walk.fbx"), &options));
    options.root_motion = MARI_ROOT_MOTION_IN_PLACE;
    options.start = 1.0f;
    options.end = 10.4f; /* longer than the solver's window */
    assert_seamless(take_of(avatar_named("avatars/godette.vrm"),
                            motion_named("motions/cmu_01_01.bvh"), &options));
}

static void only_cycles_loop_by_themselves(void **state)
{
    (void)state;
    const mari_avatar *avatar = avatar_named(NULL);
    const mari_motion *walk = sample_motion(MARI_SAMPLE_WALK);
    mari_retarget_options options = mari_retarget_defaults();
    const mari_take *whole = take_of(avatar, walk, &options);
    assert_true(whole->loops);
    options.end = 0.6f * walk->clips[0].duration;
    assert_false(take_of(avatar, walk, &options)->loops);
    options.end =
        walk->clips[0].duration - 1.0f / 30.0f; /* a cycle that does not repeat its first frame */
    const mari_take *short_of_one = take_of(avatar, walk, &options);
    assert_true(short_of_one->loops);
    assert_int_equal(short_of_one->frame_count, whole->frame_count);
}

static void the_last_key_is_not_snapped(void **state)
{
    (void)state;
    mari_retarget_options options = mari_retarget_defaults();
    options.loop = MARI_LOOP_OFF;
    for (int i = 0; i < 2; i++) {
        options.end = (i ? 20.45f : 20.55f) / 30.0f;
        const mari_take *take =
            take_of(avatar_named(NULL), sample_motion(MARI_SAMPLE_WALK), &options);
        int last = take->frame_count - 1;
        float steps[2];
        for (int k = 0; k < 2; k++)
            steps[k] = bone_at(take, last - k, MARI_BONE_HIPS).z -
                       bone_at(take, last - k - 1, MARI_BONE_HIPS).z;
        assert_near(steps[0] / steps[1], 1.0, 0.1);
    }
}

static void veer(mari_transform *local, const mari_motion *original, float time)
{
    mari_transform turn = mari_transform_identity(),
                   *hips = &local[original->humanoid.joints[MARI_BONE_HIPS]];
    turn.rotation =
        mari_quat_from_axis_angle(MARI_AXIS_Y, 1.2f * time / original->clips[0].duration);
    *hips = mari_transform_mul(turn, *hips);
}

static void extracted_travel_puts_the_body_where_kept_travel_does(void **state)
{
    (void)state;
    const mari_avatar *avatar = avatar_named(NULL);
    const mari_motion *turning =
        rebuilt(sample_motion(MARI_SAMPLE_WALK), (rig_change){.edit = veer});
    mari_retarget_options options = mari_retarget_defaults();
    for (options.loop = MARI_LOOP_ON; options.loop <= MARI_LOOP_OFF; options.loop++) {
        options.root_motion = MARI_ROOT_MOTION_KEEP;
        const mari_take *kept = take_of(avatar, turning, &options);
        options.root_motion = MARI_ROOT_MOTION_EXTRACT;
        const mari_take *extracted = take_of(avatar, turning, &options);
        int last = kept->frame_count - 1;
        for (int frame = 0; frame <= last; frame++) {
            mari_transform root = mari_take_root(extracted, frame);
            mari_vec3 hips = bone_at(kept, frame, MARI_BONE_HIPS);
            assert_vec3_near(bone_at(extracted, frame, MARI_BONE_LEFT_HAND),
                             bone_at(kept, frame, MARI_BONE_LEFT_HAND), 1e-4);
            assert_vec3_near(root.translation, ((mari_vec3){hips.x, 0.0f, hips.z}), 0.2);
            assert_near(root.translation.y, 0.0, 1e-6);
        }
        assert_near(mari_quat_twist_angle(mari_take_root(extracted, last).rotation, MARI_AXIS_Y),
                    1.2, 0.25);
    }
}

static void a_body_that_glides_keeps_its_travel(void **state)
{
    (void)state;
    const mari_avatar *adult = bare_adult();
    const mari_motion *glide = rebuilt(sample_motion(MARI_SAMPLE_IDLE),
                                       (rig_change){.belt = {0.0f, 0.0f, 200.0f}}); /* cm/s */
    mari_retarget_options options = mari_retarget_defaults();
    options.root_motion = MARI_ROOT_MOTION_EXTRACT;
    options.end = 1.0f;
    mari_retarget_report report;
    const mari_take *take = take_and_report(&report, adult, glide, &options);
    assert_near(mari_take_root(take, take->frame_count - 1).translation.z -
                    mari_take_root(take, 0).translation.z,
                2.0, 0.05);
    assert_near(report.stride_speed, 2.0, 0.05);
}

static void in_place_keeps_the_sway_and_the_trailing_hair(void **state)
{
    (void)state;
    const mari_avatar *avatar = avatar_named(NULL);
    const mari_motion *walk = sample_motion(MARI_SAMPLE_WALK);
    mari_retarget_options options = mari_retarget_defaults();
    options.root_motion = MARI_ROOT_MOTION_IN_PLACE;
    const mari_take *kept = take_of(avatar, walk, NULL),
                    *in_place = take_of(avatar, walk, &options);
    int last = kept->frame_count - 1, hair = avatar->springs.chains[0].bones[0].joint;
    mari_vec3 start = bone_at(kept, 0, MARI_BONE_HIPS),
              stride = mari_vec3_sub(bone_at(kept, last, MARI_BONE_HIPS), start);
    for (int frame = 0; frame <= last; frame++) {
        mari_vec3 sway =
            mari_vec3_sub(bone_at(kept, frame, MARI_BONE_HIPS),
                          mari_vec3_add_scaled(start, stride, (float)frame / (float)last));
        assert_vec3_near(mari_vec3_sub(bone_at(in_place, frame, MARI_BONE_HIPS),
                                       bone_at(in_place, 0, MARI_BONE_HIPS)),
                         sway, 1e-4);
        assert_quat_near(mari_take_pose(in_place, frame)[hair].rotation,
                         mari_take_pose(kept, frame)[hair].rotation, 1e-5);
    }
}

static void the_report_gives_stride_speed_and_footsteps(void **state)
{
    (void)state;
    mari_retarget_report report;
    mari_retarget_options options = mari_retarget_defaults();
    options.scale = 2.0f;
    const mari_take *take =
        take_and_report(&report, avatar_named(NULL), sample_motion(MARI_SAMPLE_WALK), &options);
    float seconds = mari_take_duration(take);
    assert_near(report.stride_speed * seconds,
                mari_vec3_distance(bone_at(take, 0, MARI_BONE_HIPS),
                                   bone_at(take, take->frame_count - 1, MARI_BONE_HIPS)),
                1e-3);
    assert_int_equal(take->event_count, 4);
    int lefts = 0, rights = 0;
    for (int i = 0; i < take->event_count; i++) { /* the walk begins as the left foot lands */
        float phase = take->events[i].time / seconds;
        bool left = strcmp(take->events[i].name, "leftFootDown") == 0;
        bool right = strcmp(take->events[i].name, "rightFootDown") == 0;
        if (left) assert_near(remainderf(phase, 1.0f), 0.0, 0.07);
        if (right) assert_near(phase, 0.5, 0.07);
        lefts += left;
        rights += right;
    }
    assert_true(lefts == 1 && rights == 1);
}

static void mirror_speed_and_placement(void **state)
{
    (void)state;
    const mari_avatar *avatar = avatar_named(NULL);
    const mari_motion *wave = sample_motion(MARI_SAMPLE_WAVE);
    mari_retarget_options options = mari_retarget_defaults();
    options.raw = true;
    options.loop = MARI_LOOP_OFF;
    options.end = 2.0f;
    const mari_take *plain = take_of(avatar, wave, &options);
    options.mirror = true;
    options.start = 1.0f;
    options.speed = 0.5f;
    options.scale = 2.0f;
    options.heading = 0.5f * MARI_PI;
    options.offset = (mari_vec3){1.0f, 0.0f, 0.0f};
    const mari_take *changed = take_of(avatar, wave, &options);
    assert_int_equal(changed->frame_count, 61);
    for (int frame = 30; frame <= 60; frame++) {
        mari_vec3 hand = bone_at(plain, frame, MARI_BONE_RIGHT_INDEX_DISTAL);
        assert_vec3_near(bone_at(changed, 2 * (frame - 30), MARI_BONE_LEFT_INDEX_DISTAL),
                         ((mari_vec3){1.0f + 2.0f * hand.z, 2.0f * hand.y, 2.0f * hand.x}), 0.001);
    }
}

static void a_single_pose_gives_a_take(void **state)
{
    (void)state;
    mari_retarget_options options = mari_retarget_defaults();
    options.root_motion = MARI_ROOT_MOTION_EXTRACT;
    for (int frames = 1; frames <= 5; frames++) {
        for (options.loop = MARI_LOOP_AUTO; options.loop <= MARI_LOOP_OFF; options.loop++) {
            options.end = ((float)frames - 0.99f) / 30.0f;
            const mari_take *take =
                take_of(avatar_named(NULL), sample_motion(MARI_SAMPLE_WALK), &options);
            assert_in_range(take->frame_count, frames, frames + 1);
            assert_near(bone_at(take, frames - 1, MARI_BONE_HIPS).y, 0.6, 0.1);
        }
    }
}

static void a_failing_allocator_gives_an_error_and_no_leak(void **state)
{
    (void)state;
    mari_avatar *avatar = avatar_named(NULL);
    const mari_motion *walk = sample_motion(MARI_SAMPLE_WALK);
    mari_retarget_options options = mari_retarget_defaults();
    options.end = 0.1f;
    options.root_motion = MARI_ROOT_MOTION_IN_PLACE;
    for (test_refusals turn = {0}; test_refuse_next(&turn);) {
        avatar->arena.allocator = turn.allocator;
        mari_take *take = mari_retarget(NULL, avatar, walk, 0, &options, &turn.error);
        avatar->arena.allocator = (mari_allocator){0};
        turn.done = take != NULL;
        mari_take_destroy(take);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(body_and_hair_cross_a_seam_with_no_jump_in_velocity),
        cmocka_unit_test(so_do_they_on_real_files),
        cmocka_unit_test(only_cycles_loop_by_themselves),
        cmocka_unit_test(the_last_key_is_not_snapped),
        cmocka_unit_test(extracted_travel_puts_the_body_where_kept_travel_does),
        cmocka_unit_test(a_body_that_glides_keeps_its_travel),
        cmocka_unit_test(in_place_keeps_the_sway_and_the_trailing_hair),
        cmocka_unit_test(the_report_gives_stride_speed_and_footsteps),
        cmocka_unit_test(mirror_speed_and_placement),
        cmocka_unit_test(a_single_pose_gives_a_take),
        cmocka_unit_test(a_failing_allocator_gives_an_error_and_no_leak),
    };
    return cmocka_run_group_tests(tests, NULL, release_all);
}
