/* Rigs whose rest pose, names or joints mislead. */
#include "motion_in.h"

#include "harness/motion_reader.h"
#include <stdio.h>
#include <string.h>

static const char *joint_of(const mari_motion *motion, mari_bone bone)
{
    int joint = motion->humanoid.joints[bone];
    return joint == MARI_NONE ? "" : motion->skeleton->names[joint];
}

static mari_take *raw_take(const mari_avatar *avatar, const mari_motion *motion)
{
    mari_retarget_options options = options_warning(NULL);
    options.raw = true;
    return take_of(avatar, motion, &options);
}

static void assert_same_turns(const mari_motion *odd, const mari_motion *plain, mari_bone left_bone,
                              float degrees)
{
    const mari_avatar *avatar = bare_adult();
    const mari_take *a = raw_take(avatar, odd), *b = raw_take(avatar, plain);
    for (int i = 0; i < 2 * a->frame_count; i++) {
        mari_bone bone = mari_bone_on_side(left_bone, i % 2);
        assert_at_most(mari_quat_angle_between(bone_in(a, i / 2, bone).rotation,
                                               bone_in(b, i / 2, bone).rotation) /
                           DEGREES,
                       degrees);
    }
}

/* It leans, its elbows are bent past a right angle, and its forearms are twisted. */
static person *runner(bool with_fingers)
{
    person *who = person_make(4, with_fingers);
    person_turn(who, PERSON_EVERY_FRAME, "Hips", MARI_AXIS_X, 25.0f);
    for (int frame = 0; frame < 4; frame++) {
        float bend = 105.0f + 8.0f * (float)frame, swing = 20.0f * (float)frame - 30.0f;
        person_turn(who, frame, "LeftArm", MARI_AXIS_Z, -70.0f);
        person_turn(who, frame, "RightArm", MARI_AXIS_Z, 70.0f);
        person_turn(who, frame, "LeftArm", MARI_AXIS_X, swing);
        person_turn(who, frame, "LeftForeArm", MARI_AXIS_X, 30.0f);
        person_turn(who, frame, "LeftForeArm", MARI_AXIS_Y, -bend);
        person_turn(who, frame, "RightForeArm", MARI_AXIS_Y, bend);
        person_turn(who, frame, "LeftUpLeg", MARI_AXIS_X, -40.0f - swing);
        person_turn(who, frame, "LeftLeg", MARI_AXIS_X, 50.0f);
        person_turn(who, frame, "RightLeg", MARI_AXIS_X, 30.0f);
    }
    return who;
}

static void a_rig_that_rests_with_bent_elbows_keeps_its_forearms_roll(void **state)
{
    (void)state;
    const mari_motion *plain = person_motion(runner(true)), *posed = resting_in_first_frame(plain);
    assert_same_turns(posed, plain, MARI_BONE_LEFT_LOWER_ARM, 2.0f);
    assert_same_turns(posed, plain, MARI_BONE_LEFT_HAND, 2.0f);
}

static void a_hand_with_nothing_beyond_it_points_along_its_own_axis(void **state)
{
    (void)state;
    person *who = runner(false);
    const mari_motion *plain = resting_in_first_frame(person_motion(who));
    person_aim_axes(who, MARI_AXIS_X); /* every bone but the hands lies along X at rest */
    assert_same_turns(person_motion(who), plain, MARI_BONE_LEFT_HAND, 2.0f);
}

static void sweep_collars(person *who, mari_vec3 left)
{
    person_find(who, "LeftArm")->offset = left;
    person_find(who, "RightArm")->offset = mari_vec3_mirror(left);
}

static void an_fbx_that_rests_in_a_frame_is_read_by_its_joint_orientations(void **state)
{
    (void)state;
    person *who = runner(false);
    sweep_collars(who, (mari_vec3){10, -4, -6});
    const mari_motion *plain = person_motion(who);
    person_aim_axes(who, MARI_AXIS_Y);
    made_scene scene = {0};
    person_fbx(&scene, who, 0, true);
    const mari_motion *posed = motion_from(made_file(&scene));
    made_release(&scene);
    assert_same_turns(posed, plain, MARI_BONE_LEFT_SHOULDER, 0.5f);
    assert_same_turns(posed, plain, MARI_BONE_LEFT_HAND, 0.5f);
}

/* `names` is pairs of an old name and a new one, which all change at once. */
static void rename_joints(person *who, const char *const *names, int count)
{
    for (person_joint *joint = who->joints; joint < who->joints + who->joint_count; joint++) {
        int i = 0;
        while (i < count && strcmp(names[i], joint->name) != 0) i += 2;
        if (i < count) joint->name = names[i + 1];
    }
}
#define RENAME(who, ...)                                                                           \
    rename_joints(who, (const char *[]){__VA_ARGS__},                                              \
                  (int)(sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)))

static void unreal_s_collarbones_keep_their_sweep(void **state)
{
    (void)state;
    person *who = runner(false);
    sweep_collars(who, (mari_vec3){13.9f, -2.7f, -7.0f});
    const mari_motion *plain = person_motion(who);
    person_aim_axes(who, MARI_AXIS_X);
    RENAME(who, "Hips", "pelvis", "Spine", "spine_01", "Spine1", "spine_02", "Spine2", "spine_03",
           "Neck", "neck_01", "LeftShoulder", "clavicle_l", "RightShoulder", "clavicle_r",
           "LeftArm", "upperarm_l", "RightArm", "upperarm_r", "LeftForeArm", "lowerarm_l",
           "RightForeArm", "lowerarm_r", "LeftUpLeg", "thigh_l", "RightUpLeg", "thigh_r", "LeftLeg",
           "calf_l", "RightLeg", "calf_r", "LeftToeBase", "ball_l", "RightToeBase", "ball_r");
    const mari_motion *posed = resting_in_first_frame(person_motion(who));
    assert_string_equal(posed->mapped_by, "Unreal 4 names");
    assert_same_turns(posed, plain, MARI_BONE_LEFT_SHOULDER, 3.0f);
}

static void a_few_names_of_another_scheme_are_not_lost(void **state)
{
    (void)state;
    person *who = person_make(2, false);
    RENAME(who, "Spine1", "Chest", "Spine2", "UpperChest", "LeftToeBase", "LeftToes",
           "LeftShoulder", "LeftClavicle");
    const mari_motion *motion = person_motion(who);
    assert_string_equal(joint_of(motion, MARI_BONE_CHEST), "Chest");
    assert_string_equal(joint_of(motion, MARI_BONE_UPPER_CHEST), "UpperChest");
    assert_string_equal(joint_of(motion, MARI_BONE_LEFT_TOES), "LeftToes");
    assert_string_equal(joint_of(motion, MARI_BONE_LEFT_SHOULDER), "LeftClavicle");
}

static void swapped_names_are_not_believed(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {{"LeftToeBase", "RightToeBase"},
                                           {"LeftHand", "RightHand"},
                                           {"LeftUpLeg", "RightUpLeg"},
                                           {"LeftShoulder", "RightShoulder"},
                                           {"LeftFoot", "LeftToeBase"},
                                           {"LeftArm", "LeftForeArm"},
                                           {"Spine1", "Spine2"}};
    mari_humanoid truth = person_motion(runner(true))->humanoid;
    for (int i = 0; i < MARI_COUNT_OF(pairs); i++) {
        person *who = runner(true);
        RENAME(who, pairs[i][0], pairs[i][1], pairs[i][1], pairs[i][0]);
        assert_memory_equal(&person_motion(who)->humanoid, &truth, sizeof truth);
    }
    person *who = runner(true);
    for (person_joint *joint = who->joints; joint < who->joints + who->joint_count; joint++) {
        bool left = strncmp(joint->name, "Left", 4) == 0;
        if (!left && strncmp(joint->name, "Right", 5) != 0) continue;
        char *name = scratch(40, 1);
        snprintf(name, 40, "%s%s", left ? "Right" : "Left", joint->name + (left ? 4 : 5));
        joint->name = name;
    }
    assert_memory_equal(&person_motion(who)->humanoid, &truth, sizeof truth);
}

static int index_of(person *who, const char *name)
{
    return (int)(person_find(who, name) - who->joints);
}

static mari_humanoid map_without_names(const person *who)
{
    return rebuilt(person_motion(who), (rig_change){.nameless = true})->humanoid;
}

static void palm_bones_are_not_fingers(void **state)
{
    (void)state;
    static const char *const knuckles[] = {"LeftHandThumb1", "LeftHandIndex1", "LeftHandMiddle1",
                                           "LeftHandRing1", "LeftHandPinky1"};
    person *who = runner(true);
    for (int i = 1; i < 5; i++) {
        person_insert(who, "Palm", knuckles[i], 0.4f);
        person_find(who, knuckles[i])[1].offset.x = 4.6f; /* nearly as long as the palm's bone */
    }
    mari_humanoid map = map_without_names(who);
    for (int i = 0; i < 5; i++)
        assert_int_equal(map.joints[mari_finger_bone(MARI_LEFT, i, 0)], index_of(who, knuckles[i]));
}

static void a_mitten_s_long_first_joint_is_no_palm_bone(void **state)
{
    (void)state;
    person *who = person_make(1, true);
    person_find(who, "LeftHandIndex1")->offset = (mari_vec3){4, 0, 2};
    person_find(who, "LeftHandIndex2")->offset.x = 7.0f;
    assert_string_equal(joint_of(person_motion(who), MARI_BONE_LEFT_INDEX_PROXIMAL),
                        "LeftHandIndex1");
}

static void an_eyebrow_is_not_the_head(void **state)
{
    (void)state;
    person *who = person_make(2, false);
    person_find(who, "HeadTop_End")->offset = (mari_vec3){3, 10, 10};
    int head = index_of(who, "Head"), neck = index_of(who, "Neck");
    /* As in Biped, the collarbones hang from the neck. */
    person_find(who, "LeftShoulder")->parent = person_find(who, "RightShoulder")->parent = neck;
    person_insert(who, "OtherBrow", "HeadTop_End", 0.0f);
    person_find(who, "OtherBrow")->offset = (mari_vec3){-3, 10, 10};
    person_find(who, "HeadTop_End")->parent = head;
    mari_humanoid map = map_without_names(who);
    assert_int_equal(map.joints[MARI_BONE_HEAD], head);
    assert_int_equal(map.joints[MARI_BONE_NECK], neck);
}

static void remove_joint(person *who, const char *name)
{
    int at = index_of(who, name);
    person_joint gone = who->joints[at];
    memmove(who->joints + at, who->joints + at + 1,
            (size_t)(--who->joint_count - at) * sizeof gone);
    for (person_joint *joint = who->joints + at; joint < who->joints + who->joint_count; joint++) {
        if (joint->parent == at) joint->offset = mari_vec3_add(joint->offset, gone.offset);
        joint->parent = joint->parent == at ? gone.parent : joint->parent - (joint->parent > at);
    }
}

static void fingers_on_the_forearm_make_a_hand_that_does_not_curl_with_them(void **state)
{
    (void)state;
    person *who = runner(true);
    person_turn(who, PERSON_EVERY_FRAME, "LeftHandMiddle1", MARI_AXIS_Z, -80.0f);
    const mari_motion *plain = person_motion(who);
    remove_joint(who, "LeftHand");
    remove_joint(who, "RightHand");
    const mari_motion *handless = person_motion(who);
    assert_string_equal(joint_of(handless, MARI_BONE_LEFT_INDEX_PROXIMAL), "LeftHandIndex1");
    assert_same_turns(handless, plain, MARI_BONE_LEFT_HAND, 3.0f);
    assert_same_turns(handless, plain, MARI_BONE_LEFT_INDEX_PROXIMAL, 3.0f);
}

static void a_clip_plays_on_the_skeleton_that_it_moves(void **state)
{
    (void)state;
    made_scene scene = {0};
    person *first = person_make(4, false), *second = runner(false);
    person_turn(first, 2, "LeftArm", MARI_AXIS_Z, 40.0f);
    person_fbx(&scene, first, 0, false);
    person_fbx(&scene, second, 0, false);
    const mari_motion *motion = motion_from(made_file(&scene));
    made_release(&scene);
    mari_retarget_options options = options_warning(NULL);
    options.raw = true;
    const mari_avatar *avatar = bare_adult();
    for (int clip = 0; clip < 2; clip++) {
        mari_take *take = mari_retarget(NULL, avatar, motion, clip, &options, NULL);
        require(take);
        assert_quat_near(bone_in(take, 2, MARI_BONE_LEFT_UPPER_ARM).rotation,
                         person_turn_of(clip ? second : first, 2, "LeftArm"), 0.01);
        mari_take_destroy(take);
    }
}

static void a_mirrored_avatar_walks_forwards(void **state)
{
    (void)state;
    mari_avatar *avatar = avatar_named(NULL);
    mari_skeleton *skeleton = avatar->skeleton;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        if (skeleton->parents[joint] == MARI_NONE) skeleton->rest[joint].scale.x *= -1.0f;
    }
    mari_skeleton_to_model(skeleton->rest_model, skeleton, skeleton->rest);
    mari_retarget_options options = options_warning(NULL);
    const mari_take *take = take_of(avatar, person_motion(person_walking(2, 0.0f)), &options);
    mari_mat34 *model = scratch((size_t)skeleton->joint_count, sizeof *model);
    mari_skeleton_to_model(model, skeleton, mari_take_locals(take, 7));
    const int *joints = avatar->humanoid.joints;
    assert_true(mari_mat34_translation(model[joints[MARI_BONE_LEFT_TOES]]).z >
                mari_mat34_translation(model[joints[MARI_BONE_LEFT_FOOT]]).z + 0.02f);
    assert_at_most(mari_mat34_translation(model[joints[MARI_BONE_LEFT_HAND]]).x, -0.1);
}

static void keys_on_the_avatar_s_own_bones_and_morphs_are_kept(void **state)
{
    (void)state;
    const mari_avatar *avatar = avatar_named(NULL);
    const mari_mesh *face = avatar->meshes;
    while (!face->morph_count) face++;
    int extra = avatar->springs.chains[0].bones[0].joint;
    static const float times[] = {0, 1};
    mari_quat rest = avatar->skeleton->rest[extra].rotation;
    mari_quat turns[] = {rest, mari_quat_mul(rest, mari_quat_from_axis_angle(MARI_AXIS_Z, 0.5f))};
    float *weights = scratch(2 * (size_t)face->morph_count, sizeof *weights);
    weights[face->morph_count] = 0.75f;
    mari_curve keys = {MARI_INTERPOLATION_LINEAR, .width = 4, .key_count = 2, .times = times,
                       .values = &turns[0].x};
    mari_track tracks[] = {{MARI_TRACK_ROTATION, extra, NULL, keys},
                           {MARI_TRACK_MORPHS, face->joint, NULL, keys}};
    tracks[1].curve.width = face->morph_count;
    tracks[1].curve.values = weights;
    mari_motion_clip clip = {.name = "own", .duration = 1, .track_count = 2, .tracks = tracks};
    mari_motion motion = {.skeleton = avatar->skeleton,
                          .humanoid = avatar->humanoid,
                          .states_units = true,
                          .metres_per_unit = 1,
                          .model_from_file = mari_quat_identity(),
                          .clip_count = 1,
                          .clips = &clip};
    const mari_take *take = raw_take(avatar, &motion); /* with no hair, the bone does not swing */
    assert_quat_near(mari_take_locals(take, 30)[extra].rotation, turns[1], 1e-3);
    assert_near(mari_take_morphs(take, 30)[face->first_morph], 0.75, 1e-5);

    test_warnings warnings = {0};
    mari_retarget_options options = options_warning(&warnings);
    take_of(bare_adult(), &motion, &options);
    assert_non_null(strstr(warnings.text, "left out"));
}

static void an_fbx_blend_shape_moves_the_morph_target_of_its_name(void **state)
{
    (void)state;
    const mari_avatar *avatar = avatar_named(NULL);
    const mari_mesh *face = avatar->meshes;
    while (!face->morph_count) face++;
    char name[80];
    snprintf(name, sizeof name, "Face.%s", face->morphs[0].name);
    made_scene scene = {0};
    person_fbx(&scene, runner(false), 0, false);
    made_animation(&scene, made_object(&scene, 0, "Deformer", name, "BlendShapeChannel", ""),
                   "DeformPercent", "d|DeformPercent", RAMP(0, 600));
    const mari_take *take = raw_take(avatar, motion_from(made_file(&scene)));
    made_release(&scene);
    assert_int_equal(take->frame_count, 4);
    assert_near(mari_take_morphs(take, 3)[face->first_morph], 0.6, 1e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rig_that_rests_with_bent_elbows_keeps_its_forearms_roll),
        cmocka_unit_test(a_hand_with_nothing_beyond_it_points_along_its_own_axis),
        cmocka_unit_test(an_fbx_that_rests_in_a_frame_is_read_by_its_joint_orientations),
        cmocka_unit_test(unreal_s_collarbones_keep_their_sweep),
        cmocka_unit_test(a_few_names_of_another_scheme_are_not_lost),
        cmocka_unit_test(swapped_names_are_not_believed),
        cmocka_unit_test(palm_bones_are_not_fingers),
        cmocka_unit_test(a_mitten_s_long_first_joint_is_no_palm_bone),
        cmocka_unit_test(an_eyebrow_is_not_the_head),
        cmocka_unit_test(fingers_on_the_forearm_make_a_hand_that_does_not_curl_with_them),
        cmocka_unit_test(a_clip_plays_on_the_skeleton_that_it_moves),
        cmocka_unit_test(a_mirrored_avatar_walks_forwards),
        cmocka_unit_test(an_fbx_blend_shape_moves_the_morph_target_of_its_name),
        cmocka_unit_test(keys_on_the_avatar_s_own_bones_and_morphs_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, release_all);
}
