/* Whole files, as tools write them. Each bone of the avatar must turn as the person's did. */
#include "person.h"

#include "harness/checked.h"
#include "job/inspect.h"
#include "job/job.h"
#include <marionette/export.h>
#include <string.h>

enum { every = PERSON_EVERY_FRAME };

typedef struct result {
    mari_take *take;
    mari_retarget_report report;
    test_warnings warnings;
} result;

/* The rotation copy, onto an adult who rests in a T-pose on world-aligned axes. */
static result copy(const mari_motion *motion, const mari_source_options *source)
{
    result made = {0};
    mari_retarget_options options = mari_retarget_defaults();
    options.raw = true;
    options.loop = MARI_LOOP_OFF;
    options.observer = test_observer(&made.warnings);
    if (source) options.source = *source;
    made.take = take_and_report(&made.report, bare_adult(), motion, &options);
    return made;
}

static mari_motion *finish_fbx(made_scene *scene)
{
    mari_motion *motion = motion_from(made_file(scene));
    made_release(scene);
    return motion;
}

static mari_motion *fbx_of(const person *who)
{
    made_scene scene = {0};
    person_fbx(&scene, who, 0, false);
    return finish_fbx(&scene);
}

/* Stands on the left leg, with the arms down, and moves half a metre forwards in each frame. */
static person *stepping(int frame_count, bool with_fingers)
{
    person *who = person_make(frame_count, with_fingers);
    for (int frame = 0; frame < frame_count; frame++) {
        float more = 3.0f * (float)frame;
        person_shift(who, frame, "Hips", (mari_vec3){0, 0, 50.0f * (float)frame});
        person_turn(who, frame, "Spine1", MARI_AXIS_X, 25 + more);
        person_turn(who, frame, "Head", MARI_AXIS_Y, 15);
        person_turn(who, frame, "LeftArm", MARI_AXIS_Z, -60 - more);
        person_turn(who, frame, "LeftForeArm", MARI_AXIS_Y, -40);
        person_turn(who, frame, "RightArm", MARI_AXIS_Z, 70);
        person_turn(who, frame, "RightHand", MARI_AXIS_X, 30);
        person_turn(who, frame, "RightUpLeg", MARI_AXIS_X, -45 - more);
        person_turn(who, frame, "RightLeg", MARI_AXIS_X, 70);
    }
    return who;
}

static void expect_turns(const mari_take *take, int frame, person *who, int own_frame)
{
    static const struct {
        mari_bone bone;
        const char *name;
    } pairs[] = {{MARI_BONE_HIPS, "Hips"},
                 {MARI_BONE_UPPER_CHEST, "Spine2"},
                 {MARI_BONE_HEAD, "Head"},
                 {MARI_BONE_LEFT_UPPER_ARM, "LeftArm"},
                 {MARI_BONE_LEFT_HAND, "LeftHand"},
                 {MARI_BONE_RIGHT_HAND, "RightHand"},
                 {MARI_BONE_LEFT_UPPER_LEG, "LeftUpLeg"},
                 {MARI_BONE_LEFT_FOOT, "LeftFoot"},
                 {MARI_BONE_RIGHT_LOWER_LEG, "RightLeg"},
                 {MARI_BONE_RIGHT_TOES, "RightToeBase"}};
    for (int i = 0; i < MARI_COUNT_OF(pairs); i++) {
        float off = mari_quat_angle_between(bone_in(take, frame, pairs[i].bone).rotation,
                                            person_turn_of(who, own_frame, pairs[i].name));
        if (!(off < 0.25f * DEGREES))
            fail_msg("%s is %f degrees off", pairs[i].name, off / DEGREES);
    }
}

/* The adult's legs are as long as the person's. Having no skin, the adult stands on the ankles. */
static void expect_steps(const mari_take *take, person *who)
{
    assert_int_equal(take->frame_count, who->frame_count);
    for (int frame = 0; frame < take->frame_count; frame++) {
        expect_turns(take, frame, who, frame);
        assert_vec3_near(bone_at(take, frame, MARI_BONE_LEFT_FOOT),
                         mari_vec3_make(0.09f, 0, 0.5f * (float)frame), 0.001);
    }
}

static void both_kinds_of_mixamo_skeleton_give_the_same_steps(void **state)
{
    (void)state;
    person *who = stepping(3, true);
    expect_steps(copy(fbx_of(who), NULL).take, who);
    person_aim_axes(who, MARI_AXIS_Y);
    result made = copy(fbx_of(who), NULL);
    expect_steps(made.take, who);
    assert_int_equal(made.report.rest, MARI_REST_STATIC);
    assert_int_equal(made.warnings.count, 0);
}

static void a_single_pose_is_measured_from_the_static_t_pose(void **state)
{
    (void)state;
    person *who = stepping(1, false);
    person_aim_axes(who, MARI_AXIS_Y);
    expect_steps(copy(fbx_of(who), NULL).take, who);
}

static mari_vec3 segment(const mari_take *take, mari_bone from, mari_bone to)
{
    return mari_vec3_sub(bone_at(take, 0, to), bone_at(take, 0, from));
}

static void a_thumb_points_as_the_source_does_and_a_sloping_foot_stays_level(void **state)
{
    (void)state;
    const mari_take *take = copy(fbx_of(person_make(1, true)), NULL).take;
    mari_vec3 thumb = segment(take, MARI_BONE_LEFT_THUMB_METACARPAL, MARI_BONE_LEFT_THUMB_PROXIMAL);
    assert_at_most(mari_vec3_angle(thumb, (mari_vec3){0.77f, -0.45f, 0.45f}), 0.5f * DEGREES);
    assert_quat_near(bone_in(take, 0, MARI_BONE_LEFT_FOOT).rotation, mari_quat_identity(), 1e-3);
}

static void blenders_turned_and_scaled_armature_changes_nothing(void **state)
{
    (void)state;
    person *who = stepping(2, false), *lying = stepping(2, false);
    person_aim_axes(lying, MARI_AXIS_Y);
    person_insert(lying, "Root", "Hips", 0);
    person_find(lying, "Root")->axes = mari_quat_from_axis_angle(MARI_AXIS_X, -0.5f * MARI_PI);
    made_scene scene = {.settings = P("UnitScaleFactor", "100")};
    person_fbx(
        &scene, lying,
        made_object(&scene, 0, "Model", "Armature", "Null", P("Lcl Scaling", "0.01,0.01,0.01")),
        false);
    expect_steps(copy(finish_fbx(&scene), NULL).take, who);
}

static void a_static_pose_that_is_frame_zero_gives_way_to_the_bind_pose_or_a_warning(void **state)
{
    (void)state;
    person *who = stepping(2, false);
    made_scene scene = {0};
    int first = person_fbx(&scene, who, 0, true);
    mari_motion *unoriented = motion_from(made_file(&scene));
    unoriented->unturned_pose = NULL; /* as in a file that keeps no joint orientations */
    result guessed = copy(unoriented, NULL);
    assert_non_null(strstr(guessed.warnings.text, "not a T-pose or an A-pose"));

    mari_vec3 places[PERSON_MOST_JOINTS];
    mari_buffer_text(&scene.objects, "Pose: 9999, \"Pose::\", \"BindPose\" {\n");
    for (int i = 0; i < who->joint_count; i++) {
        places[i] = mari_vec3_add(i ? places[who->joints[i].parent] : MARI_VEC3_ZERO,
                                  who->joints[i].offset);
        mari_buffer_format(
            &scene.objects,
            "PoseNode: { Node: %d\nMatrix: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,%d,%d,%d,1 } }\n",
            first + i, (int)places[i].x, (int)places[i].y, (int)places[i].z);
    }
    mari_buffer_text(&scene.objects, "}\n");
    result bound = copy(finish_fbx(&scene), NULL);
    assert_int_equal(bound.report.rest, MARI_REST_BIND);
    assert_int_equal(bound.warnings.count, 0);
    expect_steps(bound.take, who);
}

static void a_rest_file_lends_its_pose_but_not_its_size(void **state)
{
    (void)state;
    person *who = stepping(2, false), *child = person_make(1, false);
    for (int i = 0; i < child->joint_count; i++)
        child->joints[i].offset = mari_vec3_scale(child->joints[i].offset, 0.6f);
    made_scene scene = {0};
    person_fbx(&scene, who, 0, true);
    const mari_motion *motion = finish_fbx(&scene);
    expect_steps(copy(motion, &(mari_source_options){.rest_motion = fbx_of(child)}).take, who);

    mari_retarget_options options = mari_retarget_defaults();
    options.source = (mari_source_options){.rest_motion = fbx_of(child), .rest = MARI_REST_BIND};
    mari_error error;
    assert_null(mari_retarget(NULL, bare_adult(), motion, 0, &options, &error));
    assert_non_null(strstr(error.message, "no bind pose"));
}

static void a_rest_file_may_spell_its_prefix_otherwise_but_must_have_the_same_axes(void **state)
{
    (void)state;
    person *who = stepping(2, false), *other = person_make(1, false);
    made_scene scene = {0};
    person_fbx(&scene, who, 0, true);
    const mari_motion *motion = finish_fbx(&scene), *rest = fbx_of(other);
    for (int i = 0; i < other->joint_count; i++) *strchr(rest->skeleton->names[i], ':') = '_';
    expect_steps(copy(motion, &(mari_source_options){.rest_motion = rest}).take, who);

    person_aim_axes(other, MARI_AXIS_Y);
    mari_retarget_options options = mari_retarget_defaults();
    options.source.rest_motion = fbx_of(other);
    mari_error error;
    assert_null(mari_retarget(NULL, bare_adult(), motion, 0, &options, &error));
    assert_non_null(strstr(error.message, "different axes"));
}

static const char *saved_as(const char *name, mari_bytes bytes)
{
    const char *path = test_scratch_path(name);
    test_write_file(path, bytes);
    return path;
}

static void the_stack_that_moves_is_chosen_and_named_after_its_file(void **state)
{
    (void)state;
    made_scene scene = {0};
    made_stack(&scene, "Take 001", "");
    person_fbx(&scene, stepping(2, false), 0, false);
    mari_motion *motion = test_load_motion(saved_as("Long 歩き Step.FBX", made_file(&scene)));
    made_release(&scene);
    static const mari_job job;
    assert_false(mari_job_chooses(&job, motion, 0));
    assert_true(mari_job_chooses(&job, motion, 1));
    assert_string_equal(mari_motion_clip_name(motion, 1), "Long 歩き Step");
    mari_motion_destroy(motion);
}

static void a_bvh_in_any_unit_and_with_any_root_offset_gives_the_same_steps(void **state)
{
    (void)state;
    static const float units[] = {1.0f, 0.01f, 0.0254f, 0.001f, 0.056444f};
    static const mari_vec3 stages[] = {{0, 0, 0}, {0, 100, 0}, {-340, 17, 900}};
    person *who = stepping(2, false);
    for (int i = 0; i < MARI_COUNT_OF(units); i++) {
        result made = copy(motion_from(test_text(person_bvh(who, units[i], stages[i % 3]))), NULL);
        assert_near(made.report.metres_per_unit, units[i], 0);
        expect_steps(made.take, who);
    }
    result told = copy(person_motion(who), &(mari_source_options){.metres_per_unit = 0.02f});
    assert_near(told.report.metres_per_unit, 0.02f, 0);
    expect_steps(told.take, who);
}

static void our_own_bvh_is_in_centimetres_whatever_the_size_of_the_avatar(void **state)
{
    (void)state;
    static const float scales[] = {0.07f, 0.18f, 0.4f, 1.0f, 8.0f};
    person *who = stepping(2, true);
    mari_take *take = copy(person_motion(who), NULL).take;
    for (int i = 0; i < MARI_COUNT_OF(scales); i++) {
        take->placement.scale = (mari_vec3){scales[i], scales[i], scales[i]};
        mari_buffer file = {0};
        mari_error error;
        assert_done(mari_export_to_bytes(&file, MARI_EXPORT_BVH, take->avatar,
                                         (const mari_take *[]){take}, 1, NULL, &error),
                    error);
        result again = copy(motion_from(mari_buffer_bytes(&file)), NULL);
        mari_buffer_release(&file);
        assert_near(again.report.metres_per_unit, 0.01f, 0);
        expect_steps(again.take, who);
    }
}

static void a_still_root_above_the_hips_is_passed_over_with_names_or_without(void **state)
{
    (void)state;
    person *who = stepping(3, false);
    person_insert(who, "Reference", "Hips", 0);
    const mari_motion *named = person_motion(who),
                      *nameless = rebuilt(named, (rig_change){.nameless = true});
    assert_int_equal(nameless->humanoid.joints[MARI_BONE_HIPS], 1);
    expect_steps(copy(named, NULL).take, who);
    expect_steps(copy(nameless, NULL).take, who);
}

static void joints_of_no_length_are_harmless(void **state)
{
    (void)state;
    person *who = stepping(2, false);
    person_insert(who, "LHipJoint", "LeftUpLeg", 0);
    person_find(who, "Spine")->offset = person_find(who, "Neck")->offset =
        person_find(who, "HeadTop_End")->offset = MARI_VEC3_ZERO;
    person_find(who, "LeftShoulder")->offset = person_find(who, "RightShoulder")->offset =
        MARI_VEC3_ZERO;
    expect_steps(copy(person_motion(who), NULL).take, who);
}

static void a_calibration_frame_is_the_rest_pose_and_the_next_is_played_twice(void **state)
{
    (void)state;
    person *who = stepping(4, false);
    person_aim_axes(who, MARI_AXIS_X);
    for (int i = 0; i < who->joint_count; i++) who->joints[i].turns[0] = mari_quat_identity();
    result made = copy(person_motion(who), NULL);
    assert_int_equal(made.report.rest, MARI_REST_FRAME);
    assert_int_equal(made.take->frame_count, 4);
    for (int frame = 0; frame < 4; frame++)
        expect_turns(made.take, frame, who, mari_max_int(frame, 1));
}

/* As in the zero pose of the CMU library. */
static void legs_that_rest_apart_are_brought_together(void **state)
{
    (void)state;
    static const char *const legs[][4] = {{"LeftUpLeg", "LeftLeg", "LeftFoot", "LeftToeBase"},
                                          {"RightUpLeg", "RightLeg", "RightFoot", "RightToeBase"}};
    person *who = stepping(4, false);
    for (int i = 0; i < 8; i++) { /* both feet are flat at first */
        mari_quat *turns = person_find(who, legs[i / 4][i % 4])->turns;
        turns[0] = turns[1] = mari_quat_identity();
        person_find(who, legs[i / 4][i % 4])->axes =
            mari_quat_from_axis_angle(MARI_AXIS_Z, (i < 4 ? -20.0f : 20.0f) * DEGREES);
    }
    expect_steps(copy(person_motion(who), NULL).take, who);
}

static void joints_that_the_avatar_lacks_keep_their_effect(void **state)
{
    (void)state;
    static const char *const extras[][2] = {
        {"Waist", "Spine1"}, {"Neck1", "Head"}, {"LeftForeArmTwist", "LeftHand"}};
    person *who = stepping(2, false);
    for (int i = 0; i < MARI_COUNT_OF(extras); i++) {
        person_insert(who, extras[i][0], extras[i][1], 0.5f);
        person_turn(who, every, extras[i][0], MARI_AXIS_X, 20);
    }
    expect_steps(copy(person_motion(who), NULL).take, who);
}

static void travel_scales_with_the_legs_and_no_other_joint_is_moved(void **state)
{
    (void)state;
    static const float sizes[] = {0.2f, 3.0f};
    for (int i = 0; i < MARI_COUNT_OF(sizes); i++) {
        person *who = stepping(2, false);
        for (int k = 0; k < who->joint_count; k++)
            who->joints[k].offset = mari_vec3_scale(who->joints[k].offset, sizes[i]);
        person_shift(who, 1, "Hips", (mari_vec3){0, 0, 50.0f * (sizes[i] - 1.0f)});
        made_scene scene = {0};
        int neck =
            person_fbx(&scene, who, 0, false) + (int)(person_find(who, "Neck") - who->joints);
        made_animation(&scene, neck, "Lcl Translation", "d|Z", RAMP(30, 30));
        made_animation(&scene, neck, "Lcl Scaling", "d|Y", RAMP(2, 2));
        result made = copy(finish_fbx(&scene), NULL);
        assert_vec3_near(bone_at(made.take, 1, MARI_BONE_LEFT_FOOT), mari_vec3_make(0.09f, 0, 0.5f),
                         0.001);
        assert_near(mari_vec3_length(segment(made.take, MARI_BONE_UPPER_CHEST, MARI_BONE_NECK)),
                    0.17, 1e-5);
        assert_near(mari_vec3_length(segment(made.take, MARI_BONE_NECK, MARI_BONE_HEAD)), 0.1,
                    1e-5);
    }
}

static void what_the_source_lacks_stays_at_rest_and_is_listed(void **state)
{
    (void)state;
    person *who = stepping(2, false);
    const mari_take *take = copy(person_motion(who), NULL).take;
    for (mari_bone bone = MARI_BONE_LEFT_THUMB_METACARPAL; bone <= MARI_BONE_LEFT_LITTLE_DISTAL;
         bone++) {
        assert_quat_near(mari_take_pose(take, 1)[take->avatar->humanoid.joints[bone]].rotation,
                         mari_quat_identity(), 1e-3);
    }
    assert_near(mari_take_expressions(take, 1)[0], 0, 0);

    mari_error error;
    mari_load_options options = mari_load_defaults();
    json_t *told =
        mari_inspect(saved_as("no fingers.BVH", test_text(person_bvh(who, 0.01f, MARI_VEC3_ZERO))),
                     NULL, &options, &error);
    assert_done(told, error);
    const json_t *humanoid = json_object_get(told, "humanoid");
    assert_string_equal(mari_json_string(json_object_get(humanoid, "bones"), "leftLowerLeg", ""),
                        "LeftLeg");
    assert_int_equal(json_array_size(json_object_get(humanoid, "unmapped")),
                     30 + 3); /* eyes and jaw */
    json_decref(told);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_kinds_of_mixamo_skeleton_give_the_same_steps),
        cmocka_unit_test(a_single_pose_is_measured_from_the_static_t_pose),
        cmocka_unit_test(a_thumb_points_as_the_source_does_and_a_sloping_foot_stays_level),
        cmocka_unit_test(blenders_turned_and_scaled_armature_changes_nothing),
        cmocka_unit_test(a_static_pose_that_is_frame_zero_gives_way_to_the_bind_pose_or_a_warning),
        cmocka_unit_test(a_rest_file_lends_its_pose_but_not_its_size),
        cmocka_unit_test(a_rest_file_may_spell_its_prefix_otherwise_but_must_have_the_same_axes),
        cmocka_unit_test(the_stack_that_moves_is_chosen_and_named_after_its_file),
        cmocka_unit_test(a_bvh_in_any_unit_and_with_any_root_offset_gives_the_same_steps),
        cmocka_unit_test(our_own_bvh_is_in_centimetres_whatever_the_size_of_the_avatar),
        cmocka_unit_test(a_still_root_above_the_hips_is_passed_over_with_names_or_without),
        cmocka_unit_test(joints_of_no_length_are_harmless),
        cmocka_unit_test(a_calibration_frame_is_the_rest_pose_and_the_next_is_played_twice),
        cmocka_unit_test(legs_that_rest_apart_are_brought_together),
        cmocka_unit_test(joints_that_the_avatar_lacks_keep_their_effect),
        cmocka_unit_test(travel_scales_with_the_legs_and_no_other_joint_is_moved),
        cmocka_unit_test(what_the_source_lacks_stays_at_rest_and_is_listed),
    };
    return cmocka_run_group_tests(tests, NULL, release_all);
}
