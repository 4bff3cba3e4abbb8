/* Limbs against each other, what they touch, and how they twist. Each result is measured on its own
 * skin, and the plain rotation copy must show the fault. */
#include "person.h"

/* Swings a joint so that what lay along `t_way` in the T-pose lies along `way`, in model space. */
static void aim(person *who, const char *name, mari_vec3 t_way, mari_vec3 way)
{
    person_joint *joint = person_find(who, name);
    for (int frame = 0; frame < who->frame_count; frame++) {
        mari_quat parent = person_turn_of(who, frame, who->joints[joint->parent].name);
        mari_vec3 goal =
            mari_quat_rotate(mari_quat_inverse(parent), mari_vec3_normalize(way, t_way));
        joint->turns[frame] = mari_quat_between(t_way, goal);
    }
}

/* The ways are given for the left side. */
static void aim_arm(person *who, int side, mari_vec3 upper, mari_vec3 lower)
{
    bool is_left = side == MARI_LEFT;
    mari_vec3 t_way = {is_left ? 1.0f : -1.0f, 0.0f, 0.0f};
    aim(who, is_left ? "LeftArm" : "RightArm", t_way, is_left ? upper : mari_vec3_mirror(upper));
    aim(who, is_left ? "LeftForeArm" : "RightForeArm", t_way,
        is_left ? lower : mari_vec3_mirror(lower));
}

typedef struct both_ways {
    const mari_take *raw, *fitted;
    mari_retarget_report report;
} both_ways;

static both_ways retarget(const mari_avatar *avatar, const person *who)
{
    mari_retarget_options options = mari_retarget_defaults();
    options.hair.enabled = false;
    both_ways both;
    const mari_motion *motion = person_motion(who);
    both.fitted = take_and_report(&both.report, avatar, motion, &options);
    options.raw = true;
    both.raw = take_of(avatar, motion, &options);
    return both;
}

static void assert_cured(const both_ways *both, mari_fault fault, float before, float after)
{
    mari_fault_measures measures = mari_retarget_fault(&both->report, fault);
    assert_true(measures.measured && measures.before.worst_frame != MARI_NONE);
    assert_at_most(before, measures.before.worst);
    assert_at_most(measures.after.worst, after);
}

/* The least, from the axis to the skin between the elbow and the wrist. */
static float forearm_radius(const mari_take *take)
{
    const mari_vec3 *skin = skin_of(take);
    const bool *chosen =
        vertices_of(take->avatar, MARI_BONE_LEFT_LOWER_ARM, MARI_BONE_LEFT_LOWER_ARM);
    mari_vec3 elbow = bone_at(take, 0, MARI_BONE_LEFT_LOWER_ARM),
              wrist = bone_at(take, 0, MARI_BONE_LEFT_HAND);
    float least = INFINITY;
    for (int v = 0; v < take->avatar->vertex_count; v++) {
        float share = mari_segment_nearest(elbow, wrist, skin[v]);
        if (chosen[v] && share > 0.1f && share < 0.9f)
            least =
                mari_min(least, mari_vec3_distance(skin[v], mari_vec3_lerp(elbow, wrist, share)));
    }
    return least;
}

/* From the right forearm's axis to the left's, where they are nearest. */
static mari_vec3 between_forearms(const mari_take *take)
{
    mari_vec3 a = bone_at(take, 0, MARI_BONE_LEFT_LOWER_ARM),
              b = bone_at(take, 0, MARI_BONE_LEFT_HAND),
              c = bone_at(take, 0, MARI_BONE_RIGHT_LOWER_ARM),
              d = bone_at(take, 0, MARI_BONE_RIGHT_HAND);
    mari_vec2 along = mari_segments_nearest(a, b, c, d);
    return mari_vec3_sub(mari_vec3_lerp(a, b, along.x), mari_vec3_lerp(c, d, along.y));
}

static void crossed_forearms_part_with_the_same_one_on_top(void **state)
{
    (void)state;
    for (int upper_side = 0; upper_side < 2; upper_side++) {
        person *who = person_make(3, true);
        for (int side = 0; side < 2; side++) {
            aim_arm(who, side, (mari_vec3){-0.1f, side == upper_side ? -0.35f : -0.5f, 1.0f},
                    (mari_vec3){-1.0f, 0.0f, 0.7f});
        }
        both_ways both = retarget(avatar_named(NULL), who);
        float radius = forearm_radius(both.raw);
        float up = upper_side == MARI_LEFT ? 1.0f : -1.0f;
        assert_at_most(mari_vec3_length(between_forearms(both.raw)), 1.5f * radius);
        assert_at_most(2.0f * radius - 0.005f, up * between_forearms(both.fitted).y);
        assert_cured(&both, MARI_FAULT_ARM_IN_ARM, 0.01f, 0.005f);
    }
}

/* How far the left foot's skin reaches past the right's, sideways. */
static float feet_overlap(const mari_take *take)
{
    const mari_vec3 *skin = skin_of(take);
    const bool *left = vertices_of(take->avatar, MARI_BONE_LEFT_FOOT, MARI_BONE_LEFT_TOES),
               *right = vertices_of(take->avatar, MARI_BONE_RIGHT_FOOT, MARI_BONE_RIGHT_TOES);
    float left_edge = INFINITY, right_edge = -INFINITY;
    for (int v = 0; v < take->avatar->vertex_count; v++) {
        if (left[v]) left_edge = mari_min(left_edge, skin[v].x);
        if (right[v]) right_edge = mari_max(right_edge, skin[v].x);
    }
    return right_edge - left_edge;
}

static void feet_that_stand_together_do_not_merge(void **state)
{
    (void)state;
    person *who = person_make(3, false);
    for (int side = 0; side < 2; side++) {
        aim(who, side ? "RightUpLeg" : "LeftUpLeg", mari_vec3_negate(MARI_AXIS_Y),
            (mari_vec3){side ? 0.062f : -0.062f, -1.0f, 0.0f});
        aim(who, side ? "RightFoot" : "LeftFoot", MARI_AXIS_Y, MARI_AXIS_Y);
    }
    both_ways both = retarget(avatar_named(NULL), who);
    assert_at_most(0.03, feet_overlap(both.raw));
    assert_at_most(feet_overlap(both.fitted), 0.015);
    assert_cured(&both, MARI_FAULT_LEG_IN_LEG, 0.025f, 0.015f);
}

static void a_raised_arm_passes_beside_a_large_head(void **state)
{
    (void)state;
    person *who = person_make(3, false);
    aim_arm(who, MARI_LEFT, (mari_vec3){0.1f, 1.0f, 0.0f}, MARI_AXIS_X);
    both_ways both = retarget(avatar_named(NULL), who);
    const mari_vec3 *skin = skin_of(both.raw);
    const bool *head = vertices_of(both.raw->avatar, MARI_BONE_HEAD, MARI_BONE_HEAD);
    const mari_take *takes[] = {both.raw, both.fitted};
    for (int fitted = 0; fitted < 2; fitted++) {
        mari_vec3 elbow = bone_at(takes[fitted], 0, MARI_BONE_LEFT_LOWER_ARM);
        float cheek = 0.0f; /* at the elbow's height */
        for (int v = 0; v < both.raw->avatar->vertex_count; v++) {
            if (head[v] && fabsf(skin[v].y - elbow.y) < 0.02f) cheek = mari_max(cheek, skin[v].x);
        }
        assert_true(fitted ? elbow.x > cheek + 0.01f : elbow.x < cheek);
    }
    assert_cured(&both, MARI_FAULT_ARM_IN_HEAD, 0.02f, 0.005f);
}

static float gap_to_leg(const mari_take *take, float *along_thigh)
{
    const mari_vec3 *skin = skin_of(take);
    const bool *hand = vertices_of(take->avatar, MARI_BONE_LEFT_HAND, MARI_BONE_LEFT_LITTLE_DISTAL),
               *leg = vertices_of(take->avatar, MARI_BONE_LEFT_UPPER_LEG, MARI_BONE_LEFT_LOWER_LEG);
    *along_thigh = mari_segment_nearest(bone_at(take, 0, MARI_BONE_LEFT_UPPER_LEG),
                                        bone_at(take, 0, MARI_BONE_LEFT_LOWER_LEG),
                                        bone_at(take, 0, MARI_BONE_LEFT_MIDDLE_PROXIMAL));
    float nearest = INFINITY;
    for (int a = 0; a < take->avatar->vertex_count; a++) {
        for (int b = 0; hand[a] && b < take->avatar->vertex_count; b++) {
            if (leg[b]) nearest = mari_min(nearest, mari_vec3_distance(skin[a], skin[b]));
        }
    }
    return nearest;
}

/* The person stands on one leg, and lays a hand on the other knee, which is raised. */
static void a_hand_on_a_knee_stays_on_it(void **state)
{
    (void)state;
    person *who = person_make(3, true);
    mari_vec3 down = mari_vec3_negate(MARI_AXIS_Y);
    aim(who, "LeftUpLeg", down, (mari_vec3){0.0f, 0.15f, 1.0f});
    aim(who, "LeftLeg", down, down);
    aim_arm(who, MARI_LEFT, (mari_vec3){-1.0f, -26.0f, 10.0f}, (mari_vec3){-7.0f, -12.0f, 22.0f});
    aim(who, "LeftHand", MARI_AXIS_X, (mari_vec3){0.0f, 0.1f, 1.0f});
    mari_retarget_options options = mari_retarget_defaults();
    options.hair.enabled = false;
    options.fit.arm_spread = 25.0f * DEGREES; /* as wider shoulders would */
    for (int touch = 0; touch < 2; touch++) {
        options.fit.touch = touch;
        mari_retarget_report report;
        float along,
            gap = gap_to_leg(
                take_and_report(&report, avatar_named(NULL), person_motion(who), &options), &along);
        assert_true(touch ? gap < 0.012f && along > 0.8f : gap > 0.03f);
        assert_near(report.lost_touch.after.worst, gap, 0.012);
    }
}

static float twist_of(const mari_take *take, int frame, mari_bone bone)
{
    const mari_transform *local = mari_take_pose(take, frame);
    return mari_quat_twist_angle(local[take->avatar->humanoid.joints[bone]].rotation, MARI_AXIS_X);
}

/* The hand turns on past half a turn, where the shorter way round changes sides. */
static void a_forearm_with_no_twist_bone_takes_the_wrists_twist(void **state)
{
    (void)state;
    person *who = person_make(39, false);
    for (int frame = 0; frame < who->frame_count; frame++)
        person_turn(who, frame, "LeftHand", MARI_AXIS_X, 5.0f * (float)frame);
    both_ways both = retarget(bare_adult(), who);
    assert_near(twist_of(both.fitted, 3, MARI_BONE_LEFT_LOWER_ARM), 0.0, 1e-3);
    assert_near(twist_of(both.fitted, 28, MARI_BONE_LEFT_LOWER_ARM) / DEGREES, 70.0, 0.5);
    assert_near(twist_of(both.fitted, 38, MARI_BONE_LEFT_LOWER_ARM) / DEGREES, 110.0, 0.5);
    for (int frame = 0; frame < who->frame_count; frame++) {
        assert_at_most(fabsf(twist_of(both.fitted, frame, MARI_BONE_LEFT_HAND)), 80.5f * DEGREES);
        mari_transform hand = bone_in(both.fitted, frame, MARI_BONE_LEFT_HAND),
                       raw = bone_in(both.raw, frame, MARI_BONE_LEFT_HAND);
        assert_quat_near(hand.rotation, raw.rotation, 1e-3);
        assert_vec3_near(hand.translation, raw.translation, 1e-3);
    }
    assert_cured(&both, MARI_FAULT_WRIST_TWIST, 175.0f * DEGREES, 81.0f * DEGREES);
}

/* The source's forearm points half up and half forward from an upper arm that has not rolled. */
static void an_elbow_that_bends_sideways_becomes_a_hinge(void **state)
{
    (void)state;
    person *who = person_make(3, false);
    aim_arm(who, MARI_LEFT, MARI_AXIS_X, (mari_vec3){0.0f, 1.0f, 1.0f});
    aim_arm(who, MARI_RIGHT, MARI_AXIS_X, (mari_vec3){0.0f, -1.0f, 1.0f});
    both_ways both = retarget(bare_adult(), who);
    for (int side = 0; side < 2; side++) {
        mari_limb_bones arm = mari_arm_bones(side);
        mari_vec3 wrist = bone_at(both.fitted, 1, arm.end);
        mari_vec3 forearm = mari_vec3_sub(wrist, bone_at(both.fitted, 1, arm.lower));
        mari_vec3 hinge =
            mari_quat_rotate(bone_in(both.fitted, 1, arm.upper).rotation, MARI_AXIS_Y);
        assert_near(mari_vec3_angle(forearm, hinge) / DEGREES, 90.0, 8.5);
        assert_vec3_near(wrist, bone_at(both.raw, 1, arm.end), 1e-3);
    }
}

static void every_instruction_set_gives_the_same_take(void **state)
{
    (void)state;
    const mari_avatar *avatar = avatar_named(NULL);
    const mari_motion *run = sample_motion(MARI_SAMPLE_RUN);
    const mari_take *plain = NULL;
    for (mari_simd simd = MARI_SIMD_SCALAR; simd < MARI_SIMD_COUNT && test_use_simd(simd); simd++) {
        const mari_take *take = take_of(avatar, run, NULL);
        if (!plain) plain = take;
        assert_memory_equal(plain->locals, take->locals,
                            (size_t)(take->frame_count * avatar->skeleton->joint_count) *
                                sizeof(mari_transform));
    }
}

/* Along X, from the skin of the right palm to that of the left. It is negative if they overlap. */
static float between_palms(const mari_take *take)
{
    const mari_vec3 *skin = skin_of(take);
    const bool *left = vertices_of(take->avatar, MARI_BONE_LEFT_HAND, MARI_BONE_LEFT_HAND);
    const bool *right = vertices_of(take->avatar, MARI_BONE_RIGHT_HAND, MARI_BONE_RIGHT_HAND);
    float left_edge = INFINITY, right_edge = -INFINITY;
    for (int v = 0; v < take->avatar->vertex_count; v++) {
        if (left[v]) left_edge = mari_min(left_edge, skin[v].x);
        if (right[v]) right_edge = mari_max(right_edge, skin[v].x);
    }
    return left_edge - right_edge;
}

/* The person's wrists are 5 cm apart, which is the thickness of two hands. */
static void clapping_hands_meet(void **state)
{
    (void)state;
    person *who = person_make(3, true);
    float upper = person_find(who, "LeftForeArm")->offset.x;
    float lower = person_find(who, "LeftHand")->offset.x;
    float inwards = person_find(who, "LeftShoulder")->offset.x +
                    person_find(who, "LeftArm")->offset.x + 0.2f * upper - 2.5f;
    for (int side = 0; side < 2; side++) {
        aim_arm(who, side, (mari_vec3){0.2f, -0.6f, sqrtf(0.6f)},
                (mari_vec3){-inwards, 0.0f, sqrtf(lower * lower - inwards * inwards)});
        mari_quat forwards =
            mari_quat_from_axis_angle(MARI_AXIS_Y, (side ? 90.0f : -90.0f) * DEGREES);
        mari_quat thumb_up = mari_quat_from_axis_angle(MARI_AXIS_X, -90.0f * DEGREES);
        mari_quat forearm = person_turn_of(who, 0, side ? "RightForeArm" : "LeftForeArm");
        for (int frame = 0; frame < who->frame_count; frame++) {
            person_find(who, side ? "RightHand" : "LeftHand")->turns[frame] =
                mari_quat_mul(mari_quat_inverse(forearm), mari_quat_mul(forwards, thumb_up));
        }
    }
    mari_retarget_options options = mari_retarget_defaults();
    options.hair.enabled = false;
    options.fit.arm_spread = 10.0f * DEGREES; /* as wider shoulders would */
    for (int touch = 0; touch < 2; touch++) {
        options.fit.touch = touch;
        float gap = between_palms(take_of(avatar_named(NULL), person_motion(who), &options));
        assert_true(touch ? fabsf(gap) < 0.015f : gap > 0.03f);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crossed_forearms_part_with_the_same_one_on_top),
        cmocka_unit_test(feet_that_stand_together_do_not_merge),
        cmocka_unit_test(a_raised_arm_passes_beside_a_large_head),
        cmocka_unit_test(a_hand_on_a_knee_stays_on_it),
        cmocka_unit_test(clapping_hands_meet),
        cmocka_unit_test(a_forearm_with_no_twist_bone_takes_the_wrists_twist),
        cmocka_unit_test(an_elbow_that_bends_sideways_becomes_a_hinge),
        cmocka_unit_test(every_instruction_set_gives_the_same_take),
    };
    return cmocka_run_group_tests(tests, NULL, release_all);
}
