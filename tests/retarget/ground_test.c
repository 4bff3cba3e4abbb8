#include "person.h"

typedef struct skinned_part {
    const mari_vec3 *skin;
    const bool *chosen;
    int count;
} skinned_part;

static skinned_part part_of(const mari_take *take, const mari_vec3 *skin, mari_bone first,
                            mari_bone last, int side)
{
    return (skinned_part){
        skin,
        vertices_of(take->avatar, mari_bone_on_side(first, side), mari_bone_on_side(last, side)),
        take->avatar->vertex_count};
}

static float lowest(skinned_part part, int frame)
{
    float y = INFINITY;
    for (int v = 0; v < part.count; v++)
        y = part.chosen[v] ? mari_min(y, part.skin[frame * part.count + v].y) : y;
    return y;
}

/* The speed over the floor of the slowest vertex that is on it in two frames; below 0 for none. */
static float slide(skinned_part part, int frame, mari_vec3 floor_velocity, float touching)
{
    float slowest = INFINITY;
    for (int v = 0; v < part.count; v++) {
        mari_vec3 now = part.skin[frame * part.count + v],
                  before = part.skin[(frame - 1) * part.count + v];
        if (!part.chosen[v] || mari_max(now.y, before.y) > touching) continue;
        slowest = mari_min(slowest, hypotf(30.0f * (now.x - before.x) - floor_velocity.x,
                                           30.0f * (now.z - before.z) - floor_velocity.z));
    }
    return isfinite(slowest) ? slowest : -1.0f;
}

static void assert_walks_on_the_floor(const mari_take *take, mari_vec3 floor_velocity)
{
    const mari_vec3 *skin = skin_of(take);
    skinned_part feet[2] = {
        part_of(take, skin, MARI_BONE_LEFT_FOOT, MARI_BONE_LEFT_TOES, MARI_LEFT),
        part_of(take, skin, MARI_BONE_LEFT_FOOT, MARI_BONE_LEFT_TOES, MARI_RIGHT)};
    for (int frame = 1; frame < take->frame_count; frame++) {
        assert_near(mari_min(lowest(feet[0], frame), lowest(feet[1], frame)), 0.0, 0.001);
        float left = slide(feet[0], frame, floor_velocity, 0.002f),
              right = slide(feet[1], frame, floor_velocity, 0.002f);
        assert_at_most(left < 0.0f || (right >= 0.0f && right < left) ? right : left, 0.02);
    }
}

static void a_walk_always_has_a_sole_still_on_the_floor(void **state)
{
    (void)state;
    assert_walks_on_the_floor(take_of(avatar_named(NULL), sample_motion(MARI_SAMPLE_WALK), NULL),
                              MARI_VEC3_ZERO);
}

static void a_walk_on_the_spot_moves_with_its_floor(void **state)
{
    (void)state;
    const mari_avatar *avatar = avatar_named(NULL);
    const mari_motion *walk = sample_motion(MARI_SAMPLE_WALK);
    int hips = walk->humanoid.joints[MARI_BONE_HIPS];
    mari_transform *start = scratch((size_t)walk->skeleton->joint_count, sizeof *start),
                   *end = scratch((size_t)walk->skeleton->joint_count, sizeof *end);
    mari_motion_sample(start, walk, 0, 0.0f);
    mari_motion_sample(end, walk, 0, walk->clips[0].duration);
    mari_vec3 belt = {0.0f, 0.0f,
                      (start[hips].translation.z - end[hips].translation.z) /
                          walk->clips[0].duration};
    const mari_take *travelling = take_of(avatar, walk, NULL),
                    *on_the_spot = take_of(avatar, rebuilt(walk, (rig_change){.belt = belt}), NULL);
    int last = travelling->frame_count - 1;
    float speed =
        (bone_at(travelling, last, MARI_BONE_HIPS).z - bone_at(travelling, 0, MARI_BONE_HIPS).z) /
        mari_take_duration(travelling);
    assert_vec3_near(bone_at(on_the_spot, last, MARI_BONE_HIPS),
                     bone_at(on_the_spot, 0, MARI_BONE_HIPS), 1e-4);
    assert_walks_on_the_floor(on_the_spot, (mari_vec3){0.0f, 0.0f, -speed});
}

static float knee_bend(const mari_take *take, int frame, int side)
{
    mari_bone knee = mari_bone_on_side(MARI_BONE_LEFT_LOWER_LEG, side);
    mari_vec3 thigh = mari_vec3_sub(bone_at(take, frame, knee), bone_at(take, frame, knee - 1));
    mari_vec3 shin = mari_vec3_sub(bone_at(take, frame, knee + 1), bone_at(take, frame, knee));
    mari_vec3 left = mari_vec3_sub(bone_at(take, frame, MARI_BONE_LEFT_UPPER_LEG),
                                   bone_at(take, frame, MARI_BONE_RIGHT_UPPER_LEG));
    return copysignf(mari_vec3_angle(thigh, shin),
                     mari_vec3_dot(mari_vec3_cross(thigh, shin), left)) /
           DEGREES;
}

/* Against the rotation copy, whose knees are the source's. */
static void knees_neither_pop_nor_flip_nor_crouch(void **state)
{
    (void)state;
    static const char *const avatars[] = {"avatars/vipe_arla.vrm", "avatars/godette.vrm",
                                          "avatars/pm_crimsom.vrm"};
    static const char *const motions[] = {"mixamo/walk.fbx", "mixamo/run.fbx",
                                          "motions/pab_walk.fbx"};
    mari_retarget_options raw = mari_retarget_defaults();
    raw.raw = true;
    for (int i = 0; i < 9; i++) {
        const mari_avatar *avatar = avatar_named(avatars[i / 3]);
        const mari_motion *motion = motion_named(motions[i % 3]);
        const mari_take *takes[2] = {take_of(avatar, motion, &raw), take_of(avatar, motion, NULL)};
        float sharpest[2] = {0}, height[2] = {0}, straightest[2] = {0};
        for (int k = 0; k < 4; k++) {
            const mari_take *take = takes[k / 2];
            for (int frame = 1; frame + 1 < take->frame_count; frame++) {
                float bend = knee_bend(take, frame, k % 2);
                sharpest[k / 2] = mari_max(sharpest[k / 2],
                                           fabsf(knee_bend(take, frame - 1, k % 2) - 2.0f * bend +
                                                 knee_bend(take, frame + 1, k % 2)));
                height[k / 2] += bone_at(take, frame, MARI_BONE_HIPS).y /
                                 (2.0f * (float)(take->frame_count - 2));
                straightest[k / 2] = mari_min(straightest[k / 2], bend);
            }
        }
        assert_at_most(sharpest[1], 1.25f * sharpest[0]);
        assert_at_most(height[0] - height[1], 0.01f * height[0]);
        assert_at_most(straightest[0] - 1.0f, straightest[1]);
    }
}

static void a_jump_still_leaves_the_floor(void **state)
{
    (void)state;
    const mari_avatar *avatar = avatar_named(NULL);
    mari_retarget_options options = mari_retarget_defaults();
    float rise[2];
    for (int fitted = 0; fitted < 2; fitted++) {
        options.raw = !fitted;
        const mari_take *take = take_of(avatar, motion_named("mixamo/jump.fbx"), &options);
        skinned_part foot =
            part_of(take, skin_of(take), MARI_BONE_LEFT_FOOT, MARI_BONE_LEFT_TOES, MARI_LEFT);
        rise[fitted] = 0.0f;
        for (int frame = 0; frame < take->frame_count; frame++)
            rise[fitted] = mari_max(rise[fitted], lowest(foot, frame));
    }
    assert_true(rise[0] > 0.1f);
    assert_near(rise[1] / rise[0], 1.0, 0.1);
}

static void a_crawl_rests_on_palms_and_knees_that_stay_put(void **state)
{
    (void)state;
    const mari_take *take =
        take_of(avatar_named("avatars/pm_crimsom.vrm"), motion_named("mixamo/crawl.fbx"), NULL);
    const mari_vec3 *skin = skin_of(take);
    skinned_part body = {skin, vertices_of(take->avatar, 0, MARI_BONE_COUNT - 1),
                         take->avatar->vertex_count};
    for (int frame = 0; frame < take->frame_count; frame++)
        assert_at_most(-lowest(body, frame), 0.01);
    for (int side = 0; side < 2; side++) {
        skinned_part hand =
            part_of(take, skin, MARI_BONE_LEFT_HAND, MARI_BONE_LEFT_LITTLE_DISTAL, side);
        skinned_part knee =
            part_of(take, skin, MARI_BONE_LEFT_UPPER_LEG, MARI_BONE_LEFT_LOWER_LEG, side);
        int still_hand = 0, still_knee = 0;
        for (int frame = 1; frame < take->frame_count; frame++) {
            float hand_slide = slide(hand, frame, MARI_VEC3_ZERO, 0.002f);
            float knee_slide = slide(knee, frame, MARI_VEC3_ZERO, 0.01f);
            still_hand += hand_slide >= 0.0f && hand_slide < 0.02f;
            still_knee += knee_slide >= 0.0f && knee_slide < 0.05f;
        }
        assert_true(still_hand > take->frame_count / 3);
        assert_true(still_knee > take->frame_count / 4);
    }
}

static float lying_turn, lying_height;

static void hold_rest_pose_turned(mari_transform *local, const mari_motion *original, float time)
{
    (void)time;
    for (int joint = 0; joint < original->skeleton->joint_count; joint++)
        local[joint] = original->skeleton->rest[joint];
    mari_transform *hips = &local[original->humanoid.joints[MARI_BONE_HIPS]];
    hips->rotation =
        mari_quat_mul(mari_quat_from_axis_angle(MARI_AXIS_X, lying_turn), hips->rotation);
    hips->translation = (mari_vec3){0.0f, lying_height, 0.0f};
    for (int side = 0; lying_turn == 0.0f && side < 2; side++) { /* sitting, legs out in front */
        mari_quat *thigh =
            &local[original->humanoid.joints[mari_bone_on_side(MARI_BONE_LEFT_UPPER_LEG, side)]]
                 .rotation;
        *thigh = mari_quat_mul(mari_quat_from_axis_angle(MARI_AXIS_X, -0.5f * MARI_PI), *thigh);
    }
}

static void lying_and_sitting_rest_on_the_floor(void **state)
{
    (void)state;
    static const float turns[] = {-0.5f * MARI_PI, 0.5f * MARI_PI, 0.0f};
    const mari_avatar *avatar = avatar_named("avatars/vipe_arla.vrm");
    for (int i = 0; i < MARI_COUNT_OF(turns); i++) {
        lying_turn = turns[i];
        lying_height = turns[i] == 0.0f ? 0.16f : 0.11f;
        const mari_take *take = take_of(
            avatar,
            rebuilt(motion_named("mixamo/run.fbx"), (rig_change){.edit = hold_rest_pose_turned}),
            NULL);
        const mari_vec3 *skin = skin_of(take);
        assert_at_most(-lowest((skinned_part){skin, vertices_of(avatar, 0, MARI_BONE_COUNT - 1),
                                              avatar->vertex_count},
                               5),
                       0.003);
        float trunk =
            lowest((skinned_part){skin, vertices_of(avatar, MARI_BONE_HIPS, MARI_BONE_UPPER_CHEST),
                                  avatar->vertex_count},
                   5);
        assert_at_most(mari_min(trunk, lowest(part_of(take, skin, MARI_BONE_LEFT_UPPER_LEG,
                                                      MARI_BONE_LEFT_UPPER_LEG, MARI_LEFT),
                                              5)),
                       0.01);
    }
}

static void the_floor_offset_lifts_the_soles(void **state)
{
    (void)state;
    mari_retarget_options options = mari_retarget_defaults();
    options.fit.floor_offset = 0.03f;
    const mari_take *take = take_of(avatar_named(NULL), sample_motion(MARI_SAMPLE_IDLE), &options);
    assert_near(
        lowest(part_of(take, skin_of(take), MARI_BONE_LEFT_FOOT, MARI_BONE_LEFT_TOES, MARI_LEFT),
               3),
        0.03, 0.001);
}

static const mari_take *puppet_as(const person *who)
{
    return take_of(avatar_named(NULL), person_motion(who), NULL);
}

static skinned_part whole_body(const mari_take *take)
{
    return (skinned_part){skin_of(take), vertices_of(take->avatar, 0, MARI_BONE_COUNT - 1),
                          take->avatar->vertex_count};
}

/* Upside down on straight arms, with the wrists 3.5 cm above the floor, swaying about them. The
 * thumbs are level. The puppet's head reaches further than her arms, and must give way. */
static void a_handstand_rests_on_flat_palms(void **state)
{
    (void)state;
    person *who = person_make(16, true);
    person_turn(who, PERSON_EVERY_FRAME, "LeftArm", MARI_AXIS_Z, 90);
    person_turn(who, PERSON_EVERY_FRAME, "RightArm", MARI_AXIS_Z, -90);
    person_turn(who, PERSON_EVERY_FRAME, "LeftHandThumb1", MARI_AXIS_Z, 30);
    person_turn(who, PERSON_EVERY_FRAME, "RightHandThumb1", MARI_AXIS_Z, -30);
    for (int frame = 0; frame < who->frame_count; frame++) {
        float sway = 3.0f * sinf(0.2f * (float)frame), wrists_to_hips = 99.0f;
        person_turn(who, frame, "Hips", MARI_AXIS_X, 180 + sway);
        person_shift(who, frame, "Hips",
                     (mari_vec3){0, wrists_to_hips * cosf(sway * DEGREES) + 3.5f - 100,
                                 wrists_to_hips * sinf(sway * DEGREES)});
        for (int side = 0; side < 2; side++) { /* level, with the fingers along +Z */
            mari_quat level =
                mari_quat_from_axis_angle(MARI_AXIS_Y, (side ? 90.0f : -90.0f) * DEGREES);
            mari_quat arm = person_turn_of(who, frame, side ? "RightForeArm" : "LeftForeArm");
            person_find(who, side ? "RightHand" : "LeftHand")->turns[frame] =
                mari_quat_mul(mari_quat_inverse(arm), level);
        }
    }
    const mari_take *take = puppet_as(who);
    skinned_part body = whole_body(take);
    for (int side = 0; side < 2; side++) {
        mari_bone wrist = mari_bone_on_side(MARI_BONE_LEFT_HAND, side);
        skinned_part palm =
            part_of(take, body.skin, MARI_BONE_LEFT_HAND, MARI_BONE_LEFT_HAND, side);
        for (int frame = 0; frame < take->frame_count; frame++) {
            mari_vec3 back = mari_quat_rotate(bone_in(take, frame, wrist).rotation, MARI_AXIS_Y);
            assert_at_most(-lowest(body, frame), 0.001);
            assert_at_most(lowest(palm, frame), 0.005);
            assert_at_most(mari_vec3_angle(back, MARI_AXIS_Y), 2.0f * DEGREES);
            assert_vec3_near(bone_at(take, frame, wrist), bone_at(take, 0, wrist), 0.005);
            assert_true(bone_at(take, frame, MARI_BONE_LEFT_FOOT).y > 1.0f);
        }
    }
}

static void a_leap_keeps_its_height_in_leg_lengths(void **state)
{
    (void)state;
    person *who = person_make(25, false);
    for (int frame = 6; frame <= 18; frame++) {
        float t = (float)(frame - 12) / 6.0f;
        person_shift(who, frame, "Hips", (mari_vec3){0, 0.25f * PERSON_LEG * (1.0f - t * t), 0});
    }
    const mari_take *take = puppet_as(who);
    float leg = mari_vec3_distance(bone_at(take, 12, MARI_BONE_LEFT_UPPER_LEG),
                                   bone_at(take, 12, MARI_BONE_LEFT_FOOT));
    skinned_part body = whole_body(take);
    assert_near(lowest(body, 0), 0, 0.001);
    assert_near(lowest(body, 12), 0.25f * leg, 0.01);
    assert_near(lowest(body, 24), 0, 0.001);
}

static void a_body_on_its_back_rests_there_and_not_on_its_feet(void **state)
{
    (void)state;
    person *who = person_make(3, false);
    person_turn(who, PERSON_EVERY_FRAME, "Hips", MARI_AXIS_X, -90);
    person_turn(who, PERSON_EVERY_FRAME, "LeftUpLeg", MARI_AXIS_X, -60);
    person_turn(who, PERSON_EVERY_FRAME, "RightUpLeg", MARI_AXIS_X, -60);
    person_shift(who, PERSON_EVERY_FRAME, "Hips", (mari_vec3){0, -90, 0});
    const mari_take *take = puppet_as(who);
    skinned_part body = whole_body(take);
    assert_at_most(-lowest(body, 1), 0.003);
    assert_at_most(
        lowest(part_of(take, body.skin, MARI_BONE_HIPS, MARI_BONE_UPPER_CHEST, MARI_LEFT), 1),
        0.01);
    assert_true(bone_at(take, 1, MARI_BONE_LEFT_FOOT).y > 0.3f);
}

/* On these the solver's steps rock between in the floor and out of it. */
static void a_large_head_or_a_round_body_stays_out_of_the_floor(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"avatars/vladi.vrm", "mixamo/backflip.fbx"},
        {"avatars/pm_chill_penguin.vrm", "mixamo/crouch_pose.fbx"}};
    for (int i = 0; i < MARI_COUNT_OF(pairs); i++) {
        const mari_take *take = take_of(avatar_named(pairs[i][0]), motion_named(pairs[i][1]), NULL);
        skinned_part body = whole_body(take);
        for (int frame = 0; frame < take->frame_count; frame++)
            assert_at_most(-lowest(body, frame), 0.005);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walk_always_has_a_sole_still_on_the_floor),
        cmocka_unit_test(a_walk_on_the_spot_moves_with_its_floor),
        cmocka_unit_test(knees_neither_pop_nor_flip_nor_crouch),
        cmocka_unit_test(a_jump_still_leaves_the_floor),
        cmocka_unit_test(a_crawl_rests_on_palms_and_knees_that_stay_put),
        cmocka_unit_test(lying_and_sitting_rest_on_the_floor),
        cmocka_unit_test(the_floor_offset_lifts_the_soles),
        cmocka_unit_test(a_handstand_rests_on_flat_palms),
        cmocka_unit_test(a_leap_keeps_its_height_in_leg_lengths),
        cmocka_unit_test(a_body_on_its_back_rests_there_and_not_on_its_feet),
        cmocka_unit_test(a_large_head_or_a_round_body_stays_out_of_the_floor),
    };
    return cmocka_run_group_tests(tests, NULL, release_all);
}
