/* Edits, measured on the finished take. */
#include "fixture.h"

#include "formats/json/edits.h"
#include <string.h>

enum { most_edits = 8 };

static const float millimetre = 0.001f;

typedef struct scene {
    const mari_avatar *avatar;
    const mari_motion *motion;
    mari_retarget_options options;
    mari_edit edits[most_edits];
    const mari_take *plain;
    float arm, leg;
    mari_retarget_report report;
} scene;

static float length_of(const mari_take *take, mari_limb_bones limb)
{
    return mari_vec3_distance(bone_at(take, 0, limb.upper), bone_at(take, 0, limb.lower)) +
           mari_vec3_distance(bone_at(take, 0, limb.lower), bone_at(take, 0, limb.end));
}

static scene *scene_of(const mari_avatar *avatar, const mari_motion *motion, mari_loop loop)
{
    scene *s = scratch(1, sizeof *s);
    *s = (scene){avatar, motion, .options = mari_retarget_defaults()};
    s->options.hair.enabled = false;
    s->options.loop = loop;
    s->plain = take_of(avatar, motion, &s->options);
    s->arm = length_of(s->plain, mari_arm_bones(MARI_LEFT));
    s->leg = length_of(s->plain, mari_leg_bones(MARI_LEFT));
    return s;
}

static scene *puppet(mari_sample_clip clip)
{
    return scene_of(avatar_named(NULL), sample_motion(clip), MARI_LOOP_AUTO);
}

static char *copy_of(const char *text)
{
    return memcpy(scratch(strlen(text) + 1, 1), text, strlen(text) + 1);
}

/* From JSON with ' for ". */
static bool read_edit(mari_edit *edit, const char *text, mari_error *error)
{
    char *quoted = copy_of(text);
    for (char *at = quoted; (at = strchr(at, '\''));) *at = '"';
    json_t *object = json_loads(quoted, 0, NULL);
    require(object);
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    bool read = mari_edit_from_json(edit, object, &arena, error);
    if (read && edit->name) edit->name = copy_of(edit->name);
    mari_arena_release(&arena);
    json_decref(object);
    return read;
}

static mari_take *edited_by(scene *s, const char *const *texts)
{
    s->options.edits = s->edits;
    for (s->options.edit_count = 0; *texts; texts++)
        require(read_edit(&s->edits[s->options.edit_count++], *texts, NULL));
    return take_and_report(&s->report, s->avatar, s->motion, &s->options);
}

#define EDITED(s, ...) edited_by(s, (const char *const[]){__VA_ARGS__, NULL})

static bool is_same_frame(const mari_take *a, const mari_take *b, int frame)
{
    return memcmp(mari_take_pose(a, frame), mari_take_pose(b, frame),
                  (size_t)a->avatar->skeleton->joint_count * sizeof(mari_transform)) == 0;
}

static mari_vec3 shift_of(const scene *s, const mari_take *take, int frame, mari_bone bone)
{
    return mari_vec3_sub(bone_at(take, frame, bone), bone_at(s->plain, frame, bone));
}

static float worst_shift(const scene *s, const mari_take *take, mari_bone bone)
{
    float worst = 0.0f;
    for (int frame = 0; frame < take->frame_count; frame++)
        worst = fmaxf(worst, mari_vec3_length(shift_of(s, take, frame, bone)));
    return worst;
}

/* The largest change in a bone's step that the edit adds, in metres. */
static float worst_jolt(const scene *s, const mari_take *take, mari_bone bone)
{
    float worst = 0.0f;
    for (int frame = 1; frame + 1 < take->frame_count; frame++) {
        mari_vec3 ends =
            mari_vec3_add(shift_of(s, take, frame - 1, bone), shift_of(s, take, frame + 1, bone));
        worst = fmaxf(worst,
                      mari_vec3_distance(ends, mari_vec3_scale(shift_of(s, take, frame, bone), 2)));
    }
    return worst;
}

/* A direction of the avatar at rest, as a bone has turned it. */
static mari_vec3 turned(const mari_take *take, int frame, mari_bone bone, mari_vec3 direction)
{
    const mari_avatar *avatar = take->avatar;
    mari_quat rest =
        mari_transform_from_mat34(avatar->skeleton->rest_model[avatar->humanoid.joints[bone]])
            .rotation;
    return mari_quat_rotate(
        mari_quat_mul(bone_in(take, frame, bone).rotation, mari_quat_inverse(rest)), direction);
}

/* In the axes of where the hips face. */
static mari_vec3 in_world(const mari_take *take, int frame, mari_vec3 v)
{
    mari_vec3 front = turned(take, frame, MARI_BONE_HIPS, MARI_AXIS_Z);
    return mari_quat_rotate(mari_quat_from_axis_angle(MARI_AXIS_Y, atan2f(front.x, front.z)), v);
}

static void a_moved_hand_meets_its_goal_and_nothing_else_moves(void **state)
{
    (void)state;
    scene *s = puppet(MARI_SAMPLE_IDLE);
    mari_take *take = EDITED(s, "{'move':'leftHand','by':[0.1,0.7,0.5],'time':1,'ease':0.3333}");
    mari_vec3 wanted = in_world(take, 30, mari_vec3_scale((mari_vec3){0.1f, 0.7f, 0.5f}, s->arm));
    assert_true(mari_vec3_distance(shift_of(s, take, 30, MARI_BONE_LEFT_HAND), wanted) <
                5 * millimetre);
    for (int frame = 0; frame < take->frame_count; frame++)
        assert_int_equal(is_same_frame(take, s->plain, frame), frame <= 20 || frame >= 40);
    assert_true(worst_shift(s, take, MARI_BONE_LEFT_TOES) < 0.01f * millimetre);
    assert_true(worst_shift(s, take, MARI_BONE_HEAD) < 0.01f * millimetre);
    assert_true(s->report.turn.after.worst < 20.0f * DEGREES); /* the edit is no fault */
    assert_true(worst_shift(s, take, MARI_BONE_RIGHT_HAND) < 2 * millimetre);
    /* A smoothstep over ten frames bends by 6% of its height at most; an arc adds a little. */
    assert_true(worst_jolt(s, take, MARI_BONE_LEFT_HAND) < 0.09f * mari_vec3_length(wanted));

    take = EDITED(s, "{'move':'leftHand','by':[0.1,0.7,0.5],'time':1,'muted':true}");
    assert_true(is_same_frame(take, s->plain, 30));
    take = EDITED(s, "{'move':'leftHand','by':[0.1,0.7,0.5],'time':1,'mirror':true}");
    wanted = in_world(take, 30, mari_vec3_scale((mari_vec3){-0.1f, 0.7f, 0.5f}, s->arm));
    assert_true(mari_vec3_distance(shift_of(s, take, 30, MARI_BONE_RIGHT_HAND), wanted) <
                5 * millimetre);
}

static void a_hand_that_is_dragged_into_the_body_stays_outside(void **state)
{
    (void)state;
    scene *s = puppet(MARI_SAMPLE_IDLE);
    const char *into_belly = "{'pin':'leftHand','on':'spine','at':[0.05,0,0.05],'time':[1,1.3]}";
    s->options.fit.clearance = false;
    EDITED(s, into_belly);
    assert_true(s->report.after[MARI_FAULT_PENETRATION].worst > 25 * millimetre);
    s->options.fit.clearance = true;
    EDITED(s, into_belly);
    assert_true(s->report.after[MARI_FAULT_PENETRATION].worst < 8 * millimetre);
}

static void feet_stay_planted_under_moved_hips(void **state)
{
    (void)state;
    scene *s = puppet(MARI_SAMPLE_IDLE);
    mari_take *take = EDITED(s, "{'move':'hips','by':[0,-0.2,0],'time':1}",
                             "{'turn':'hips','by':[0,20,0],'time':1}");
    assert_float_equal(shift_of(s, take, 30, MARI_BONE_HIPS).y, -0.2f * s->leg, 5 * millimetre);
    for (int side = 0; side < 2; side++)
        assert_true(worst_shift(s, take, mari_bone_on_side(MARI_BONE_LEFT_TOES, side)) <
                    millimetre);
    take = EDITED(s, "{'move':'hips','by':[0,0.5,0],'time':1}");
    assert_true(worst_shift(s, take, MARI_BONE_LEFT_FOOT) < millimetre);
    assert_true(worst_shift(s, take, MARI_BONE_HIPS) < 0.1f * s->leg);
}

static void a_foot_lifts_and_steps_but_does_not_sink(void **state)
{
    (void)state;
    scene *s = puppet(MARI_SAMPLE_IDLE);
    mari_take *take = EDITED(s, "{'move':'leftFoot','by':[0,0.3,0.2],'time':1}");
    mari_vec3 shift = shift_of(s, take, 30, MARI_BONE_LEFT_FOOT);
    assert_float_equal(shift.y, 0.3f * s->leg, 2 * millimetre);
    assert_float_equal(hypotf(shift.x, shift.z), 0.2f * s->leg, 2 * millimetre);
    assert_true(worst_shift(s, take, MARI_BONE_RIGHT_FOOT) < millimetre);
    require(take->event_count == s->plain->event_count + 2);
    assert_string_equal(take->events[0].name, "leftFootUp");

    take = EDITED(s, "{'move':'hips','by':[0,-0.2,0],'time':1}",
                  "{'move':'leftFoot','by':[0,-0.1,0],'time':1}");
    assert_true(s->report.after[MARI_FAULT_SOLE_DEPTH].worst < 2 * millimetre);
    assert_true(worst_shift(s, take, MARI_BONE_RIGHT_FOOT) < 2 * millimetre);
}

static void a_wider_stance_does_not_slide(void **state)
{
    (void)state;
    scene *s = puppet(MARI_SAMPLE_WALK);
    mari_take *take = EDITED(s, "{'move':'leftFoot','by':[0.08,0,0]}");
    for (int frame = 0; frame < take->frame_count; frame++) {
        mari_vec3 shift = shift_of(s, take, frame, MARI_BONE_LEFT_FOOT);
        assert_float_equal(shift.x, 0.08f * s->leg, 3 * millimetre);
        assert_float_equal(shift.z, 0.0f, 2 * millimetre);
    }
}

static void an_elbow_swings_about_a_still_hand(void **state)
{
    (void)state;
    scene *s = puppet(MARI_SAMPLE_WAVE);
    int frame = 30, side = bone_at(s->plain, frame, MARI_BONE_RIGHT_HAND).y >
                           bone_at(s->plain, frame, MARI_BONE_LEFT_HAND).y;
    mari_take *take = EDITED(s, side ? "{'move':'rightLowerArm','by':[0,0,0.2],'time':1}"
                                     : "{'move':'leftLowerArm','by':[0,0,0.2],'time':1}");
    assert_true(shift_of(s, take, frame, mari_arm_bones(side).lower).z > 0.08f * s->arm);
    assert_true(worst_shift(s, take, mari_arm_bones(side).end) < 2 * millimetre);
}

static float head_yaw(const scene *s, const mari_take *take, int frame)
{
    mari_quat by =
        mari_quat_mul(mari_quat_inverse(bone_in(s->plain, frame, MARI_BONE_HEAD).rotation),
                      bone_in(take, frame, MARI_BONE_HEAD).rotation);
    return mari_quat_to_rotation_vector(by).y / DEGREES;
}

static void near_keys_are_joined_by_a_spline(void **state)
{
    (void)state;
    scene *s = puppet(MARI_SAMPLE_IDLE);
    mari_take *take = EDITED(
        s, "{'turn':'head','by':[0,30,0],'time':1.2}", "{'turn':'head','by':[0,10,0],'time':0.4}",
        "{'turn':'head','by':[0,20,0],'time':0.8}", "{'turn':'head','by':[0,-9,0],'time':2}");
    assert_float_equal(head_yaw(s, take, 12), 10.0f, 0.1f);
    assert_float_equal(head_yaw(s, take, 24), 20.0f, 0.1f);
    assert_float_equal(head_yaw(s, take, 36), 30.0f, 0.1f);
    /* Hermite's curve from rest at 10 to 20, arriving at 10 a segment: 15 - 10 / 8 half way. */
    assert_float_equal(head_yaw(s, take, 18), 13.75f, 0.1f);
    assert_true(is_same_frame(take, s->plain, 48));
    assert_float_equal(head_yaw(s, take, 60), -9.0f, 0.1f);
}

static void a_key_near_the_seam_wraps_round_it(void **state)
{
    (void)state;
    scene *s = puppet(MARI_SAMPLE_WALK);
    require(s->plain->loops);
    mari_take *take = EDITED(s, "{'turn':'head','by':[0,30,0],'time':0,'ease':0.2}",
                             "{'move':'hips','by':[0,-0.1,0],'time':0,'ease':0.2}");
    int last = take->frame_count - 1;
    assert_float_equal(head_yaw(s, take, last), 30.0f, 0.2f);
    assert_float_equal(head_yaw(s, take, 3), 15.0f, 0.2f);
    assert_float_equal(head_yaw(s, take, last - 3), 15.0f, 0.2f);
    assert_true(is_same_frame(take, s->plain, last / 2));
    assert_true(s->report.after[MARI_FAULT_SEAM].worst < 0.1f * DEGREES);
    assert_true(s->report.after[MARI_FAULT_SOLE_DEPTH].worst < 2 * millimetre);
    assert_float_equal(shift_of(s, take, last, MARI_BONE_HIPS).y, -0.1f * s->leg, 5 * millimetre);
}

static mari_vec3 seen_from(const mari_take *take, int frame, mari_bone from, mari_bone bone)
{
    return mari_transform_point(mari_transform_inverse(bone_in(take, frame, from)),
                                bone_at(take, frame, bone));
}

static void pins_hold_to_a_place_or_a_bone(void **state)
{
    (void)state;
    scene *s = puppet(MARI_SAMPLE_WAVE);
    mari_take *take =
        EDITED(s, "{'pin':'rightHand','time':[1,1.5]}", "{'pin':'leftHand','time':[1,1.5]}");
    for (int i = 0; i < 32; i++) {
        mari_bone hand = mari_arm_bones(i % 2).end;
        assert_true(mari_vec3_distance(bone_at(take, 30 + i / 2, hand),
                                       bone_at(s->plain, 30, hand)) < 5 * millimetre);
    }
    s = puppet(MARI_SAMPLE_WALK);
    take = EDITED(s, "{'pin':'leftHand','on':'rightHand','at':[0.25,0,0]}",
                  "{'pin':'rightHand','on':'chest','at':[-0.1,0,0.45],'turned':[0,0,0]}");
    for (int frame = 0; frame < take->frame_count; frame++) {
        assert_true(
            mari_vec3_distance(seen_from(take, frame, MARI_BONE_RIGHT_HAND, MARI_BONE_LEFT_HAND),
                               (mari_vec3){0.25f * s->leg, 0.0f, 0.0f}) < 5 * millimetre);
    }
}

/* The left foot of an idle is swung out and back. */
static void drift_left_leg(mari_transform *local, const mari_motion *original, float time)
{
    mari_quat *turn = &local[original->humanoid.joints[MARI_BONE_LEFT_UPPER_LEG]].rotation;
    float angle = 14.0f * DEGREES * mari_smoothstep(0.2f, 0.0f, fabsf(time - 1.0f));
    *turn = mari_quat_mul(mari_quat_from_axis_angle(MARI_AXIS_Z, angle), *turn);
}

static void a_contact_can_be_corrected(void **state)
{
    (void)state;
    mari_motion *slip =
        rebuilt(sample_motion(MARI_SAMPLE_IDLE), (rig_change){.edit = drift_left_leg});
    scene *s = scene_of(avatar_named(NULL), slip, MARI_LOOP_OFF);
    mari_vec3 start = bone_at(s->plain, 21, MARI_BONE_LEFT_FOOT);
    require(mari_vec3_distance(bone_at(s->plain, 30, MARI_BONE_LEFT_FOOT), start) > 0.1f * s->leg);
    mari_take *take = EDITED(s, "{'contact':'leftFoot','planted':true,'time':[0.7,1.3]}");
    for (int frame = 21; frame <= 39; frame++) {
        mari_vec3 way = mari_vec3_sub(bone_at(take, frame, MARI_BONE_LEFT_FOOT), start);
        assert_true(hypotf(way.x, way.z) < 0.03f * s->leg);
    }
    assert_int_equal(take->event_count, 0);
    assert_true(is_same_frame(take, s->plain, 12));

    take = EDITED(s, "{'contact':'rightFoot','planted':false,'time':[1.6,2]}");
    require(take->event_count == s->plain->event_count + 2);
    assert_string_equal(take->events[take->event_count - 1].name, "rightFootDown");
}

static void the_head_and_eyes_look_at_a_point(void **state)
{
    (void)state;
    scene *s = puppet(MARI_SAMPLE_IDLE);
    mari_take *take = EDITED(s, "{'look':'head','at':[4,3,5],'time':1}");
    mari_vec3 eyes = mari_vec3_lerp(bone_at(take, 30, MARI_BONE_LEFT_EYE),
                                    bone_at(take, 30, MARI_BONE_RIGHT_EYE), 0.5f);
    mari_vec3 way = mari_vec3_sub(mari_vec3_scale((mari_vec3){4, 3, 5}, s->leg), eyes);
    assert_true(mari_vec3_angle(turned(take, 30, MARI_BONE_HEAD, MARI_AXIS_Z), way) <
                0.5f * DEGREES);
    assert_float_equal(take->gaze[30].yaw, 0.0f, 0.5f * DEGREES);

    take = EDITED(s, "{'look':'eyes','on':'head','at':[1000,0,1000],'time':1}");
    assert_float_equal(take->gaze[30].yaw, 45.0f * DEGREES, 0.5f * DEGREES);
    assert_float_equal(head_yaw(s, take, 30), 0.0f, 0.01f);
}

static void expressions_and_gaze_are_keyed(void **state)
{
    (void)state;
    scene *s = puppet(MARI_SAMPLE_IDLE);
    mari_take *take = EDITED(s, "{'expression':'angry','weight':0.8,'time':[1,1.5],'ease':0.2}",
                             "{'gaze':[20,-10],'time':2}");
    int angry = mari_avatar_find_expression(s->avatar, "angry");
    assert_float_equal(mari_take_expression_weights(take, 24)[angry], 0.0f, 1e-6f);
    assert_float_equal(mari_take_expression_weights(take, 27)[angry], 0.4f, 1e-3f);
    assert_float_equal(mari_take_expression_weights(take, 40)[angry], 0.8f, 1e-6f);
    float pitch = s->plain->gaze ? s->plain->gaze[60].pitch : 0.0f;
    assert_float_equal(take->gaze[60].pitch - pitch, -10.0f * DEGREES, 1e-4f);
}

static float curl_of(const mari_take *take, int side, int finger)
{
    mari_vec3 wrist = bone_at(take, 0, mari_arm_bones(side).end), at[MARI_FINGER_BONES];
    for (int link = 0; link < MARI_FINGER_BONES; link++)
        at[link] = bone_at(take, 0, mari_finger_bone(side, finger, link));
    return mari_vec3_angle(mari_vec3_sub(at[0], wrist), mari_vec3_sub(at[2], at[1])) / DEGREES;
}

static void hands_take_shapes(void **state)
{
    (void)state;
    scene *s = scene_of(bare_adult(), sample_motion(MARI_SAMPLE_IDLE), MARI_LOOP_AUTO);
    mari_take *take =
        EDITED(s, "{'hand':'leftHand','shape':'peace'}", "{'hand':'rightHand','shape':'point'}");
    assert_true(curl_of(take, MARI_LEFT, MARI_MIDDLE_FINGER) < 25.0f);
    assert_true(curl_of(take, MARI_LEFT, MARI_RING_FINGER) > 150.0f);
    assert_true(curl_of(take, MARI_RIGHT, MARI_INDEX_FINGER) < 25.0f);
    assert_true(curl_of(take, MARI_RIGHT, MARI_MIDDLE_FINGER) > 150.0f);
}

static void what_is_wrong_is_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"{'move':'leftHnad','by':[0,0,0]}", "\"leftHand\""},
                                           {"{'move':'head','by':[0,0,0]}", "head"},
                                           {"{'move':'hips'}", "\"by\""},
                                           {"{'move':'hips','by':[0,0]}", "three"},
                                           {"{'move':'hips','by':[0,0,0],'tiem':1}", "tiem"},
                                           {"{'move':'hips','by':[0,0,0],'time':'1'}", "\"time\""},
                                           {"{'move':'hips','by':[0,0,0],'time':[2,1]}", "before"},
                                           {"{'move':'hips','by':[0,1e30,0]}", "too large"},
                                           {"{'pin':'leftHand','on':'leftLowerArm'}", "same limb"},
                                           {"{'hand':'leftHand','shape':'claw'}", "claw"},
                                           {"{'time':1}", "\"turn\""},
                                           {"{'turn':'jaw','by':[9,0,0]}", "no bone jaw"},
                                           {"{'turn':'head','by':[9,0,0],'time':99}", "99 s"},
                                           {"{'expression':'smug'}", "smug"}};
    const mari_avatar *avatar = avatar_named(NULL);
    const mari_motion *idle = sample_motion(MARI_SAMPLE_IDLE);
    for (int i = 0; i < MARI_COUNT_OF(cases); i++) {
        mari_edit edit;
        mari_error error = {0};
        mari_retarget_options options = mari_retarget_defaults();
        options.edit_count = 1;
        options.edits = &edit;
        assert_false(read_edit(&edit, cases[i][0], &error) &&
                     mari_retarget(NULL, avatar, idle, 0, &options, &error));
        if (!strstr(error.message, cases[i][1])) fail_msg("%s: %s", cases[i][0], error.message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_moved_hand_meets_its_goal_and_nothing_else_moves),
        cmocka_unit_test(a_hand_that_is_dragged_into_the_body_stays_outside),
        cmocka_unit_test(feet_stay_planted_under_moved_hips),
        cmocka_unit_test(a_foot_lifts_and_steps_but_does_not_sink),
        cmocka_unit_test(a_wider_stance_does_not_slide),
        cmocka_unit_test(an_elbow_swings_about_a_still_hand),
        cmocka_unit_test(near_keys_are_joined_by_a_spline),
        cmocka_unit_test(a_key_near_the_seam_wraps_round_it),
        cmocka_unit_test(pins_hold_to_a_place_or_a_bone),
        cmocka_unit_test(a_contact_can_be_corrected),
        cmocka_unit_test(the_head_and_eyes_look_at_a_point),
        cmocka_unit_test(expressions_and_gaze_are_keyed),
        cmocka_unit_test(hands_take_shapes),
        cmocka_unit_test(what_is_wrong_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, release_all);
}
