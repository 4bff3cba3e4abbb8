#include "person.h"

static float gap_between(const mari_vec3 *skin, int count, const bool *first, const bool *second)
{
    float nearest = INFINITY;
    for (int a = 0; a < count; a++) {
        for (int b = 0; first[a] && b < count; b++) {
            if (second[b]) nearest = mari_min(nearest, mari_vec3_distance(skin[a], skin[b]));
        }
    }
    return nearest;
}

/* The skin of the hand bone that faces down at rest, within the palm's own breadth of its middle:
 * that leaves out fingers and cuffs. */
static bool *palm_of(const mari_avatar *avatar, int side)
{
    mari_bone hand = mari_bone_on_side(MARI_BONE_LEFT_HAND, side);
    const mari_mat34 *rest = avatar->skeleton->rest_model;
    mari_vec3 wrist = mari_mat34_translation(rest[avatar->humanoid.joints[hand]]);
    mari_vec3 knuckle = mari_mat34_translation(
        rest[avatar->humanoid.joints[mari_bone_on_side(MARI_BONE_LEFT_MIDDLE_PROXIMAL, side)]]);
    mari_error error;
    mari_take *still = mari_take_from_own_clip(avatar, NULL, MARI_NONE, 30.0f, &error);
    const mari_vec3 *skin = skin_of(still);
    mari_take_destroy(still);
    bool *palm = vertices_of(avatar, hand, hand);
    mari_vec3 middle = mari_vec3_lerp(wrist, knuckle, 0.65f);
    for (int v = 0; v < avatar->vertex_count; v++) {
        palm[v] &= skin[v].y < middle.y &&
                   mari_vec3_distance(skin[v], middle) < 0.6f * mari_vec3_distance(wrist, knuckle);
    }
    return palm;
}

static float palms_apart(const mari_motion *source, float time)
{
    const mari_skeleton *skeleton = source->skeleton;
    mari_transform *local = scratch((size_t)skeleton->joint_count, sizeof *local);
    mari_mat34 *model = scratch((size_t)skeleton->joint_count, sizeof *model);
    mari_motion_sample(local, source, source->clip_count - 1, time);
    mari_skeleton_to_model(model, skeleton, local);
    return mari_vec3_distance(
        mari_mat34_translation(model[source->humanoid.joints[MARI_BONE_LEFT_MIDDLE_PROXIMAL]]),
        mari_mat34_translation(model[source->humanoid.joints[MARI_BONE_RIGHT_MIDDLE_PROXIMAL]]));
}

/* A beat lasts while the source's knuckles are within 20 cm, and brings them within 10. */
static void clapping_palms_meet_on_every_beat(void **state)
{
    (void)state;
    static const char *const avatars[] = {"avatars/vroid_mesh.vrm", "avatars/vipe_arla.vrm"};
    static const char *const claps[] = {"mixamo/clap.fbx", "mixamo/clap_noprefix.fbx"};
    for (int i = 0; i < 4; i++) {
        const mari_avatar *avatar = avatar_named(avatars[i / 2]);
        const mari_motion *source = rebuilt(motion_named(claps[i % 2]), (rig_change){0});
        const mari_take *take = take_of(avatar, source, NULL);
        const mari_vec3 *skin = skin_of(take);
        const bool *left = palm_of(avatar, MARI_LEFT), *right = palm_of(avatar, MARI_RIGHT);
        int beats = 0;
        float nearest = INFINITY;
        bool claps_now = false;
        for (int frame = 0; frame < take->frame_count; frame++) {
            float apart = palms_apart(source, (float)frame / 30.0f);
            claps_now |= apart < 0.1f;
            if (apart < 0.2f)
                nearest = mari_min(nearest, gap_between(skin + frame * avatar->vertex_count,
                                                        avatar->vertex_count, left, right));
            if (apart < 0.2f) continue;
            if (claps_now) assert_at_most(nearest, 0.015);
            beats += claps_now;
            nearest = INFINITY;
            claps_now = false;
        }
        assert_true(beats >= 3);
        release_all(NULL);
    }
}

static mari_bone touched_bone;
static mari_vec3 touched_place;

/* The source stands in its T-pose but for the left wrist, which is at a place near a bone. */
static void reach_for(mari_transform *local, const mari_motion *original, float time)
{
    (void)time;
    const mari_skeleton *skeleton = original->skeleton;
    const int *joints = original->humanoid.joints;
    for (int joint = 0; joint < skeleton->joint_count; joint++)
        local[joint] = skeleton->rest[joint];
    mari_vec3 wrist = mari_vec3_add(
        mari_mat34_translation(skeleton->rest_model[joints[touched_bone]]), touched_place);
    mari_vec3 shoulder =
        mari_mat34_translation(skeleton->rest_model[joints[MARI_BONE_LEFT_UPPER_ARM]]);
    float upper = mari_vec3_length(skeleton->rest[joints[MARI_BONE_LEFT_LOWER_ARM]].translation);
    float lower = mari_vec3_length(skeleton->rest[joints[MARI_BONE_LEFT_HAND]].translation),
          reach = mari_vec3_distance(shoulder, wrist);
    mari_vec3 along = mari_vec3_normalize(mari_vec3_sub(wrist, shoulder), MARI_AXIS_X);
    float to_elbow = (upper * upper - lower * lower + reach * reach) / (2.0f * reach);
    mari_vec3 out =
        mari_vec3_normalize(mari_vec3_reject((mari_vec3){1.0f, -1.0f, 0.0f}, along), MARI_AXIS_X);
    mari_vec3 elbow = mari_vec3_add_scaled(mari_vec3_add_scaled(shoulder, along, to_elbow), out,
                                           sqrtf(upper * upper - to_elbow * to_elbow));
    mari_vec3 goals[2] = {mari_vec3_sub(elbow, shoulder), mari_vec3_sub(wrist, elbow)};
    mari_mat34 *model = scratch((size_t)skeleton->joint_count, sizeof *model);
    for (int i = 0; i < 2; i++) {
        int joint = joints[MARI_BONE_LEFT_UPPER_ARM + i];
        mari_skeleton_to_model(model, skeleton, local);
        mari_vec3 goal = mari_vec3_normalize(
            mari_mat34_vector(mari_mat34_inverse(model[joint]), goals[i]), MARI_AXIS_X);
        mari_vec3 own = mari_vec3_normalize(local[joints[MARI_BONE_LEFT_LOWER_ARM + i]].translation,
                                            MARI_AXIS_X);
        local[joint].rotation = mari_quat_mul(local[joint].rotation, mari_quat_between(own, goal));
    }
}

static void a_hand_on_the_hip_or_chin_stays_on_it(void **state)
{
    (void)state;
    static const struct {
        mari_bone bone, last_bone;
        mari_vec3 place;
    } touches[] = {{MARI_BONE_HIPS, MARI_BONE_CHEST, {0.21f, 0.09f, 0.02f}},
                   {MARI_BONE_HEAD, MARI_BONE_HEAD, {0.07f, -0.07f, 0.16f}}};
    static const char *const avatars[] = {"avatars/vipe_arla.vrm", "avatars/pm_crimsom.vrm"};
    for (int i = 0; i < 4; i++) {
        const mari_avatar *avatar = avatar_named(avatars[i / 2]);
        touched_bone = touches[i % 2].bone;
        touched_place = touches[i % 2].place;
        const mari_take *take = take_of(
            avatar, rebuilt(motion_named("mixamo/run.fbx"), (rig_change){.edit = reach_for}), NULL);
        float gap =
            gap_between(skin_of(take), avatar->vertex_count,
                        vertices_of(avatar, MARI_BONE_LEFT_HAND, MARI_BONE_LEFT_LITTLE_DISTAL),
                        vertices_of(avatar, touched_bone, touches[i % 2].last_bone));
        assert_at_most(gap, 0.02); /* from vertex to vertex, on coarse meshes */
    }
}

static void arms_that_touch_nothing_stay_as_they_were(void **state)
{
    (void)state;
    const mari_avatar *avatar = avatar_named(NULL);
    const mari_motion *walk = sample_motion(MARI_SAMPLE_WALK);
    mari_retarget_options options = mari_retarget_defaults();
    options.fit.arm_spread = 35.0f * DEGREES;
    const mari_take *with = take_of(avatar, walk, &options);
    options.fit.clearance = options.fit.touch = false;
    const mari_take *without = take_of(avatar, walk, &options);
    for (int frame = 0; frame < with->frame_count; frame++) {
        assert_vec3_near(bone_at(with, frame, MARI_BONE_LEFT_HAND),
                         bone_at(without, frame, MARI_BONE_LEFT_HAND), 0.002);
    }
}

static void a_limb_scale_calms_that_limb_alone(void **state)
{
    (void)state;
    mari_retarget_options options = mari_retarget_defaults();
    options.raw = true;
    options.fit.limb_scale[MARI_LIMB_LEFT_ARM] = 0.0f;
    const mari_take *take = take_of(avatar_named(NULL), sample_motion(MARI_SAMPLE_WALK), &options);
    const int *joints = take->avatar->humanoid.joints;
    const mari_transform *first = mari_take_pose(take, 0),
                         *middle = mari_take_pose(take, take->frame_count / 2);
    assert_quat_near(first[joints[MARI_BONE_LEFT_UPPER_ARM]].rotation,
                     middle[joints[MARI_BONE_LEFT_UPPER_ARM]].rotation, 1e-3);
    assert_true(mari_quat_angle_between(first[joints[MARI_BONE_RIGHT_UPPER_ARM]].rotation,
                                        middle[joints[MARI_BONE_RIGHT_UPPER_ARM]].rotation) > 0.2f);
}

static void roll_wrist(mari_transform *local, const mari_motion *original, float time)
{
    (void)time;
    for (int joint = 0; joint < original->skeleton->joint_count; joint++)
        local[joint] = original->skeleton->rest[joint];
    local[original->humanoid.joints[MARI_BONE_LEFT_HAND]].rotation =
        mari_quat_from_axis_angle(MARI_AXIS_X, 80.0f * DEGREES);
}

/* The puppet's own twist bone, with its constraint taken away. */
static void a_twist_bone_takes_its_share_of_the_wrists_roll(void **state)
{
    (void)state;
    mari_avatar *avatar = avatar_named(NULL);
    const int *joints = avatar->humanoid.joints;
    int twist = MARI_NONE;
    for (int i = 0; i < avatar->constraint_count; i++) {
        const mari_constraint *c = &avatar->constraints[i];
        if (c->kind == MARI_CONSTRAINT_ROLL && c->source_joint == joints[MARI_BONE_LEFT_HAND])
            twist = c->joint;
    }
    require(twist != MARI_NONE);
    avatar->constraint_count = 0;
    avatar->skeleton->names[twist] = "forearm_twist_l";
    const mari_take *take = take_of(
        avatar, rebuilt(sample_motion(MARI_SAMPLE_IDLE), (rig_change){.edit = roll_wrist}), NULL);
    const mari_transform *pose = mari_take_pose(take, 0);

    float wrist = mari_quat_twist_angle(pose[joints[MARI_BONE_LEFT_HAND]].rotation, MARI_AXIS_X);
    assert_near(wrist / DEGREES, 80.0, 5.0);
    assert_near(mari_quat_twist_angle(pose[twist].rotation, MARI_AXIS_X), 0.5f * wrist,
                1.0f * DEGREES);
}

/* The person's arms hang a little inwards, which puts the puppet's hands into her thighs. */
static void hands_are_kept_out_of_a_wider_body_or_spread_by_hand(void **state)
{
    (void)state;
    person *who = person_make(2, false);
    person_turn(who, PERSON_EVERY_FRAME, "LeftArm", MARI_AXIS_Z, -95);
    const mari_motion *motion = person_motion(who);
    const mari_avatar *avatar = avatar_named(NULL);
    const bool *hand = vertices_of(avatar, MARI_BONE_LEFT_HAND, MARI_BONE_LEFT_LITTLE_DISTAL),
               *thigh = vertices_of(avatar, MARI_BONE_LEFT_UPPER_LEG, MARI_BONE_LEFT_UPPER_LEG);
    mari_retarget_options options = mari_retarget_defaults();
    options.hair.enabled = false;
    for (int fitted = 0; fitted < 2; fitted++) {
        options.raw = !fitted;
        const mari_vec3 *skin = skin_of(take_of(avatar, motion, &options));
        float inmost = INFINITY, outmost = -INFINITY;
        for (int v = 0; v < avatar->vertex_count; v++) {
            if (hand[v]) inmost = mari_min(inmost, skin[v].x);
            if (thigh[v]) outmost = mari_max(outmost, skin[v].x);
        }
        assert_true(fitted ? inmost > outmost - 0.01f : inmost < outmost - 0.03f);
    }
    options.raw = true;
    options.fit.arm_spread = 35.0f * DEGREES;
    assert_quat_near(
        bone_in(take_of(bare_adult(), motion, &options), 0, MARI_BONE_LEFT_UPPER_ARM).rotation,
        mari_quat_from_axis_angle(MARI_AXIS_Z, -60.0f * DEGREES), 1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clapping_palms_meet_on_every_beat),
        cmocka_unit_test(a_hand_on_the_hip_or_chin_stays_on_it),
        cmocka_unit_test(arms_that_touch_nothing_stay_as_they_were),
        cmocka_unit_test(a_limb_scale_calms_that_limb_alone),
        cmocka_unit_test(a_twist_bone_takes_its_share_of_the_wrists_roll),
        cmocka_unit_test(hands_are_kept_out_of_a_wider_body_or_spread_by_hand),
    };
    return cmocka_run_group_tests(tests, NULL, release_all);
}
