/* Which way is up, and where the floor is, in motions that do not say. */
#include "motion_in.h"

#include <math.h>
#include <string.h>

typedef struct outcome {
    mari_take *take;
    mari_retarget_report report;
    test_warnings warnings;
} outcome;

static outcome *run(const person *who, bool level_floor)
{
    outcome *out = scratch(1, sizeof *out);
    mari_retarget_options options = options_warning(&out->warnings);
    options.source.level_floor = level_floor;
    out->take = take_and_report(&out->report, avatar_named(NULL), person_motion(who), &options);
    return out;
}

static float highest_lift(const mari_take *take)
{
    float highest = -INFINITY;
    for (int frame = 0; frame < take->frame_count; frame++)
        highest = fmaxf(highest, lift_of(take, frame));
    return highest;
}

static float leg_of(const mari_take *take)
{
    mari_vec3 knee = bone_at(take, 0, MARI_BONE_LEFT_LOWER_LEG);
    return mari_vec3_distance(bone_at(take, 0, MARI_BONE_LEFT_UPPER_LEG), knee) +
           mari_vec3_distance(knee, bone_at(take, 0, MARI_BONE_LEFT_FOOT));
}

static void motion_along_another_axis_than_its_rest_pose_stands_up(void **state)
{
    (void)state;
    static const struct {
        mari_vec3 axis;
        float degrees;
        mari_up_axis up;
    } turns[] = {{{1, 0, 0}, 90, MARI_UP_Z},
                 {{1, 0, 0}, -90, MARI_UP_MINUS_Z},
                 {{1, 0, 0}, 180, MARI_UP_MINUS_Y},
                 {{0, 0, 1}, -90, MARI_UP_X}};
    for (int i = 0; i < MARI_COUNT_OF(turns); i++) {
        person *who = person_walking(4, 0.0f);
        person_tip(who, turns[i].axis, turns[i].degrees);
        outcome *out = run(who, false);
        assert_int_equal(out->report.up, turns[i].up);
        assert_at_most(lean_of(out->take, 20), 10.0);
        assert_at_most(highest_lift(out->take), 0.01);
    }
    person *idle = person_make(10, false);
    person_tip(idle, MARI_AXIS_X, 90.0f);
    person_shift(idle, PERSON_EVERY_FRAME, "Hips", (mari_vec3){0, -50, 0});
    assert_int_equal(run(idle, false)->report.up, MARI_UP_Z);
}

static void lying_swimming_and_a_handstand_stay_as_they_are(void **state)
{
    (void)state;
    person *lying = person_make(10, false); /* with its feet at the origin and its toes up */
    person_tip(lying, MARI_AXIS_X, -90.0f);
    person_shift(lying, PERSON_EVERY_FRAME, "Hips", (mari_vec3){0, 10, 0});
    person *swimmer = person_make(40, false), *acrobat = person_make(10, false);
    person_turn(swimmer, PERSON_EVERY_FRAME, "Hips", MARI_AXIS_X, 90.0f);
    for (int frame = 0; frame < swimmer->frame_count; frame++) {
        float kick = 15.0f * sinf(0.5f * (float)frame);
        person_shift(swimmer, frame, "Hips", (mari_vec3){0, 0, 3.0f * (float)frame});
        person_turn(swimmer, frame, "LeftUpLeg", MARI_AXIS_X, kick);
        person_turn(swimmer, frame, "RightUpLeg", MARI_AXIS_X, -kick);
        person_turn(swimmer, frame, "LeftFoot", MARI_AXIS_X, 50.0f);
        person_turn(swimmer, frame, "RightFoot", MARI_AXIS_X, 50.0f);
    }
    person_turn(acrobat, PERSON_EVERY_FRAME, "Hips", MARI_AXIS_X, 180.0f);
    person_turn(acrobat, PERSON_EVERY_FRAME, "LeftArm", MARI_AXIS_Z, 90.0f);
    person_turn(acrobat, PERSON_EVERY_FRAME, "RightArm", MARI_AXIS_Z, -90.0f);
    const person *people[] = {lying, swimmer, acrobat};
    for (int i = 0; i < MARI_COUNT_OF(people); i++) {
        outcome *out = run(people[i], false);
        assert_int_equal(out->report.up, MARI_UP_Y);
        /* On a figure with no skin, since the puppet's large head props her up when she lies. */
        assert_true(lean_of(take_of(bare_adult(), person_motion(people[i]), NULL), 5) > 70.0f);
        assert_int_equal(out->warnings.count, 0);
    }

    /* The same sleeper, with its arms at its sides, in a file that rests in its first frame. */
    person_turn(lying, PERSON_EVERY_FRAME, "LeftArm", MARI_AXIS_Z, -80.0f);
    person_turn(lying, PERSON_EVERY_FRAME, "RightArm", MARI_AXIS_Z, 80.0f);
    const mari_motion *posed = resting_in_first_frame(person_motion(lying));
    assert_true(lean_of(take_of(bare_adult(), posed, NULL), 5) > 70.0f);
}

static void a_z_up_fall_is_found_by_the_frames_in_which_it_stands(void **state)
{
    (void)state;
    person *who = person_make(30, false);
    for (int frame = 8; frame < 30; frame++) {
        person_turn(who, frame, "Hips", MARI_AXIS_X, -90.0f);
        person_shift(who, frame, "Hips", (mari_vec3){0, -88, -60});
    }
    person_tip(who, MARI_AXIS_X, 90.0f);
    assert_int_equal(run(who, false)->report.up, MARI_UP_Z);
}

/* On its hands and knees, with its head towards `heading` degrees from +Z. */
static person *crawler(float heading)
{
    person *who = person_make(10, false);
    person_turn(who, PERSON_EVERY_FRAME, "Hips", MARI_AXIS_X, 90.0f);
    person_shift(who, PERSON_EVERY_FRAME, "Hips", (mari_vec3){0, -50, 0});
    for (int side = 0; side < 2; side++) {
        person_turn(who, PERSON_EVERY_FRAME, side ? "RightArm" : "LeftArm", MARI_AXIS_Y,
                    side ? 90.0f : -90.0f);
        person_turn(who, PERSON_EVERY_FRAME, side ? "RightUpLeg" : "LeftUpLeg", MARI_AXIS_X,
                    -70.0f);
        person_turn(who, PERSON_EVERY_FRAME, side ? "RightLeg" : "LeftLeg", MARI_AXIS_X, 70.0f);
    }
    person_tip(who, MARI_AXIS_Y, heading);
    return who;
}

static void a_z_up_crawl_is_found_by_what_bears_its_weight(void **state)
{
    (void)state;
    for (int heading = -90; heading <= 180; heading += 90) {
        person *who = crawler((float)heading);
        outcome *level = run(who, false);
        assert_int_equal(level->report.up, MARI_UP_Y);
        assert_null(strstr(level->warnings.text, "'up'"));
        person_tip(who, MARI_AXIS_X, 90.0f);
        outcome *tipped = run(who, false);
        bool seems_to_climb = heading == 180; /* its head points along +Y */
        assert_int_equal(strstr(tipped->warnings.text, "'up'") != NULL, seems_to_climb);
        if (seems_to_climb) continue;
        assert_int_equal(tipped->report.up, MARI_UP_Z);
        assert_vec3_near(bone_at(tipped->take, 5, MARI_BONE_HEAD),
                         bone_at(level->take, 5, MARI_BONE_HEAD), 0.005);
    }
}

static void a_z_up_clip_that_fits_both_axes_is_doubted(void **state)
{
    (void)state;
    for (int sleeps = 0; sleeps < 2; sleeps++) {
        person *who = person_make(10, false);
        person_turn(who, PERSON_EVERY_FRAME, "Hips", MARI_AXIS_X, sleeps ? -90.0f : 90.0f);
        person_shift(who, PERSON_EVERY_FRAME, "Hips", (mari_vec3){0, sleeps ? -88.0f : 0.0f, 0});
        person_turn(who, PERSON_EVERY_FRAME, "LeftFoot", MARI_AXIS_X, 50.0f);
        person_turn(who, PERSON_EVERY_FRAME, "RightFoot", MARI_AXIS_X, 50.0f);
        assert_null(strstr(run(who, false)->warnings.text, "'up'"));
        person_tip(who, MARI_AXIS_X, 90.0f);
        assert_non_null(strstr(run(who, false)->warnings.text, "'up'"));
    }

    person *idle = person_make(10, false); /* tipped, it lies on its back with its feet there */
    person_tip(idle, MARI_AXIS_Y, 180.0f);
    person_tip(idle, MARI_AXIS_X, 90.0f);
    assert_non_null(strstr(run(idle, false)->warnings.text, "'up'"));

    /* With its hips at the origin, a body that stands has its back to the plane Z = 0. */
    person *centred = person_make(10, false);
    person_shift(centred, PERSON_EVERY_FRAME, "Hips", (mari_vec3){0, -100, 0});
    outcome *out = run(centred, false);
    assert_int_equal(out->report.up, MARI_UP_Y);
    assert_null(strstr(out->warnings.text, "'up'"));
}

static void a_squat_under_fixed_hips_keeps_its_feet_on_the_floor(void **state)
{
    (void)state;
    person *fixed = person_make(31, false), *real = person_make(31, false);
    for (int frame = 0; frame < 31; frame++) {
        float degrees = 25.0f * (1.0f - cosf(2.0f * MARI_PI * (float)frame / 30.0f));
        person_crouch(fixed, frame, degrees, false);
        person_crouch(real, frame, degrees, true);
    }
    outcome *out = run(fixed, false), *truth = run(real, false);
    for (int frame = 0; frame < 31; frame++) {
        assert_vec3_near(bone_at(out->take, frame, MARI_BONE_HIPS),
                         bone_at(truth->take, frame, MARI_BONE_HIPS), 0.002);
    }
    assert_non_null(strstr(out->warnings.text, "never move up or down"));
    assert_int_equal(truth->warnings.count, 0);
}

static void assert_named_and_levelled(const person *who, const char *name)
{
    outcome *left = run(who, false), *level = run(who, true);
    if (!strstr(left->warnings.text, name)) fail_msg("warned: %s", left->warnings.text);
    assert_non_null(strstr(left->warnings.text, "'level-floor'"));
    assert_true(highest_lift(left->take) > 0.1f * leg_of(left->take));
    assert_true(left->report.floating_seconds > 1.0f);
    assert_near(left->report.floating.after.worst, highest_lift(left->take), 0.03);
    assert_int_equal(level->warnings.count, 0);
    assert_at_most(highest_lift(level->take), 0.005);
    assert_near(level->report.floating_seconds, 0.0, 0.0);
    assert_near(lean_of(level->take, 50), lean_of(run(person_walking(8, 0), false)->take, 50), 0.5);
}

static void a_slope_is_named_and_levelled_on_request(void **state)
{
    (void)state;
    person *who = person_walking(8, 0.0f);
    person_tip(who, MARI_AXIS_X, -4.0f);
    assert_named_and_levelled(who, "slopes by");
}

static void a_drift_is_named_and_levelled_on_request(void **state)
{
    (void)state;
    person *who = person_walking(8, 0.0f);
    for (int frame = 0; frame < who->frame_count; frame++)
        person_shift(who, frame, "Hips", (mari_vec3){0, 7.0f * (float)frame / 30.0f, 0});
    assert_named_and_levelled(who, "drifts");
}

static void a_staircase_stays_even_when_levelling_is_asked_for(void **state)
{
    (void)state;
    for (int level = 0; level < 2; level++) {
        outcome *out = run(person_walking(6, 17.0f), level);
        float climb = lift_of(out->take, 82) - lift_of(out->take, 22);
        assert_near(climb / leg_of(out->take), 4.0 * 17.0 / PERSON_LEG, 0.08);
        assert_int_equal(out->warnings.count, level);
    }
}

static void a_jump_stays_and_is_not_floating(void **state)
{
    (void)state;
    person *who = person_make(61, false);
    for (int frame = 20; frame <= 40; frame++) {
        float seconds = (float)(frame - 30) / 30.0f;
        float height = 490.0f * (1.0f / 9.0f - seconds * seconds);
        person_shift(who, frame, "Hips", (mari_vec3){0, height, 0});
    }
    for (int level = 0; level < 2; level++) {
        outcome *out = run(who, level);
        assert_near(highest_lift(out->take) / leg_of(out->take), 490.0 / 9.0 / PERSON_LEG, 0.03);
        assert_near(out->report.floating_seconds, 0.0, 0.0);
        assert_int_equal(out->warnings.count, 0);
    }
}

/* A hand-keyed sprint eases its feet in and out, so they share a direction but not a speed. */
static void a_sprint_on_the_spot_has_a_speed_though_its_feet_ease(void **state)
{
    (void)state;
    static const float ahead[8] = {40, 38, 34, 25, 5, -20, -40, -48};
    person *who = person_make(33, false);
    person_shift(who, PERSON_EVERY_FRAME, "Hips", (mari_vec3){0, -20, 0});
    for (int frame = 0; frame < 33; frame++) {
        for (int side = 0; side < 2; side++) {
            int phase = (frame + 8 * side) % 16;
            person_reach(who, frame, side, ahead[phase < 8 ? phase : 15 - phase],
                         PERSON_LEG - (phase < 8 ? 20.0f : 40.0f));
        }
    }
    outcome *out = run(who, false);
    float speed = out->report.stride_speed / leg_of(out->take) * PERSON_LEG / 30.0f;
    assert_true(speed > 12.0f && speed < 25.1f); /* between the mean and the fastest step */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(motion_along_another_axis_than_its_rest_pose_stands_up),
        cmocka_unit_test(lying_swimming_and_a_handstand_stay_as_they_are),
        cmocka_unit_test(a_z_up_fall_is_found_by_the_frames_in_which_it_stands),
        cmocka_unit_test(a_z_up_crawl_is_found_by_what_bears_its_weight),
        cmocka_unit_test(a_z_up_clip_that_fits_both_axes_is_doubted),
        cmocka_unit_test(a_squat_under_fixed_hips_keeps_its_feet_on_the_floor),
        cmocka_unit_test(a_slope_is_named_and_levelled_on_request),
        cmocka_unit_test(a_drift_is_named_and_levelled_on_request),
        cmocka_unit_test(a_staircase_stays_even_when_levelling_is_asked_for),
        cmocka_unit_test(a_jump_stays_and_is_not_floating),
        cmocka_unit_test(a_sprint_on_the_spot_has_a_speed_though_its_feet_ease),
    };
    return cmocka_run_group_tests(tests, NULL, release_all);
}
