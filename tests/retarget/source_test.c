/* One motion on differently made rigs must give one result. */
#include "fixture.h"

#include "base/random.h"
#include "retarget/map/mapping.h"
#include <string.h>

static float worst_angle(const mari_take *a, const mari_take *b, mari_bone left_bone)
{
    assert_int_equal(a->frame_count, b->frame_count);
    float worst = 0.0f;
    for (int i = 0; i < 2 * a->frame_count; i++) {
        mari_bone bone = i % 2 ? mari_bone_mirror(left_bone) : left_bone;
        if (a->avatar->humanoid.joints[bone] == MARI_NONE) continue;
        worst = mari_max(worst, mari_quat_angle_between(bone_in(a, i / 2, bone).rotation,
                                                        bone_in(b, i / 2, bone).rotation));
    }
    return worst / DEGREES;
}

static mari_take *copy_of(const mari_avatar *avatar, const mari_motion *motion)
{
    mari_retarget_options options = mari_retarget_defaults();
    options.raw = true;
    options.hair.enabled = false;
    return take_of(avatar, motion, &options);
}

/* The state is a file of the corpus, or NULL for the sample. */
static mari_motion *walk_of(void **state)
{
    return *state ? motion_named(*state) : sample_motion(MARI_SAMPLE_WALK);
}

static mari_transform *rest_of(const mari_motion *motion)
{
    size_t count = (size_t)motion->skeleton->joint_count;
    return memcpy(scratch(count, sizeof(mari_transform)), motion->skeleton->rest,
                  count * sizeof(mari_transform));
}

/* Turns a left bone about an axis of the T-pose, and its twin the mirrored way. */
static void bend(mari_transform *rest, const mari_motion *motion, mari_bone left_bone,
                 mari_vec3 axis, float degrees)
{
    for (int side = 0; side < 2; side++, axis = (mari_vec3){axis.x, -axis.y, -axis.z}) {
        int joint = motion->humanoid.joints[mari_bone_on_side(left_bone, side)];
        mari_quat model = mari_transform_from_mat34(motion->skeleton->rest_model[joint]).rotation;
        mari_vec3 own_axis = mari_quat_rotate(mari_quat_inverse(model), axis);
        rest[joint].rotation = mari_quat_mul(
            rest[joint].rotation, mari_quat_from_axis_angle(own_axis, degrees * DEGREES));
    }
}

static mari_transform *a_pose(const mari_motion *motion)
{
    mari_transform *rest = rest_of(motion);
    bend(rest, motion, MARI_BONE_LEFT_UPPER_ARM, MARI_AXIS_Z, -50.0f);
    bend(rest, motion, MARI_BONE_LEFT_UPPER_ARM, MARI_AXIS_X, 20.0f);
    bend(rest, motion, MARI_BONE_LEFT_LOWER_ARM, MARI_AXIS_Y, -35.0f);
    bend(rest, motion, MARI_BONE_LEFT_HAND, MARI_AXIS_X, -40.0f);
    for (mari_bone bone = MARI_BONE_LEFT_INDEX_PROXIMAL; bone <= MARI_BONE_LEFT_LITTLE_DISTAL;
         bone++)
        bend(rest, motion, bone, MARI_AXIS_Z, -20.0f);
    return rest;
}

static mari_quat *random_axes(const mari_motion *motion)
{
    mari_random random = {7};
    mari_quat *axes = scratch((size_t)motion->skeleton->joint_count, sizeof *axes);
    for (int joint = 0; joint < motion->skeleton->joint_count; joint++) {
        float x = mari_random_between(&random, -2, 2), y = mari_random_between(&random, -2, 2);
        axes[joint] =
            mari_quat_from_rotation_vector((mari_vec3){x, y, mari_random_between(&random, -2, 2)});
    }
    return axes;
}

static void a_renamed_rig_in_another_rest_pose_gives_the_same_result(void **state)
{
    const mari_avatar *avatar = avatar_named(NULL);
    const mari_motion *original = walk_of(state);
    const mari_motion *other = rebuilt(
        original,
        (rig_change){.nameless = true, .axes = random_axes(original), .rest = a_pose(original)});
    assert_string_equal(other->mapped_by, "the skeleton's structure");
    const mari_take *a = *state ? take_of(avatar, original, NULL) : copy_of(avatar, original),
                    *b = *state ? take_of(avatar, other, NULL) : copy_of(avatar, other);
    for (mari_bone bone = 0; bone < MARI_BONE_RIGHT_SHOULDER; bone++) {
        /* Nothing shows how a curled finger was rolled about its own length. */
        bool is_finger = bone > MARI_BONE_LEFT_HAND && bone <= MARI_BONE_LEFT_LITTLE_DISTAL;
        assert_at_most(worst_angle(a, b, bone), !is_finger ? 0.5 : *state ? 5.0 : 6.0);
        if (avatar->humanoid.joints[bone] == MARI_NONE) continue;
        for (int frame = 0; frame < a->frame_count; frame++)
            assert_vec3_near(bone_at(a, frame, bone), bone_at(b, frame, bone), 0.001);
    }
}

/* The truth is the source's own turn since its T-pose, which each hand and foot must share. */
static void assert_ends_follow(const mari_take *take, const mari_motion *t_posed,
                               float most_degrees)
{
    static const mari_bone ends[] = {MARI_BONE_LEFT_HAND, MARI_BONE_RIGHT_HAND, MARI_BONE_LEFT_FOOT,
                                     MARI_BONE_RIGHT_FOOT};
    const mari_skeleton *skeleton = t_posed->skeleton;
    mari_transform *local = rest_of(t_posed);
    mari_mat34 *model = scratch((size_t)skeleton->joint_count, sizeof *model);
    for (int frame = 0; frame < take->frame_count; frame++) {
        mari_motion_sample(local, t_posed, t_posed->clip_count - 1, (float)frame / 30.0f);
        mari_skeleton_to_model(model, skeleton, local);
        for (int i = 0; i < MARI_COUNT_OF(ends); i++) {
            int joint = t_posed->humanoid.joints[ends[i]];
            mari_mat34 turn =
                mari_mat34_mul(model[joint], mari_mat34_inverse(skeleton->rest_model[joint]));
            mari_mat34 rest =
                take->avatar->skeleton->rest_model[take->avatar->humanoid.joints[ends[i]]];
            mari_vec3 own_up = mari_mat34_vector(mari_mat34_inverse(rest), MARI_AXIS_Y);
            mari_vec3 up = mari_quat_rotate(bone_in(take, frame, ends[i]).rotation, own_up);
            assert_at_most(mari_vec3_angle(up, mari_mat34_vector(turn, MARI_AXIS_Y)) / DEGREES,
                           most_degrees);
        }
    }
}

static void wrists_and_ankles_roll_rightly_from_an_a_pose(void **state)
{
    const mari_motion *original = rebuilt(walk_of(state), (rig_change){0});
    mari_transform *rest = a_pose(original);
    bend(rest, original, MARI_BONE_LEFT_UPPER_LEG, MARI_AXIS_Z, 18.0f);
    bend(rest, original, MARI_BONE_LEFT_FOOT, MARI_AXIS_Z, -7.0f);
    assert_ends_follow(copy_of(avatar_named(NULL), rebuilt(original, (rig_change){.rest = rest})),
                       original, 5.0f);
}

static void wrists_and_ankles_roll_rightly_from_a_heap_of_bones(void **state)
{
    const mari_motion *original = rebuilt(walk_of(state), (rig_change){0});
    const mari_skeleton *skeleton = original->skeleton;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_joint_tree tree;
    require(mari_joint_tree_build(&tree, skeleton, &arena));
    mari_quat *axes = scratch((size_t)skeleton->joint_count, sizeof *axes);
    for (int joint = 0; joint < skeleton->joint_count; joint++) { /* every bone lies along +X */
        mari_vec3 along = tree.heir[joint] == MARI_NONE
                              ? MARI_AXIS_X
                              : skeleton->rest[tree.heir[joint]].translation;
        axes[joint] = mari_quat_between(MARI_AXIS_X, mari_vec3_normalize(along, MARI_AXIS_X));
    }
    mari_arena_release(&arena);
    assert_ends_follow(copy_of(avatar_named(NULL),
                               rebuilt(original, (rig_change){.axes = axes, .zero_rest = true})),
                       original, 5.0f);
}

static void a_rest_that_is_only_frame_zero_is_brought_to_a_t_pose(void **state)
{
    const mari_avatar *avatar = avatar_named(NULL);
    const mari_motion *original = rebuilt(walk_of(state), (rig_change){0});
    mari_transform *rest = rest_of(original);
    mari_motion_sample(rest, original, 0, 0.0f);
    const mari_motion *other = rebuilt(original, (rig_change){.rest = rest});
    assert_ends_follow(copy_of(avatar, other), original, 5.0f);

    mari_retarget_options options = mari_retarget_defaults();
    options.raw = true;
    options.source.rest_motion = original;
    const mari_take *truth = copy_of(avatar, original),
                    *borrowed = take_of(avatar, other, &options);
    for (mari_bone bone = 0; bone < MARI_BONE_RIGHT_SHOULDER; bone++)
        assert_at_most(worst_angle(truth, borrowed, bone), 0.05);
}

static void lay_on_back(mari_transform *local, const mari_motion *original, float time)
{
    (void)time;
    mari_transform z_up = mari_transform_identity();
    z_up.rotation = mari_quat_from_axis_angle(MARI_AXIS_X, 0.5f * MARI_PI);
    for (int joint = 0; joint < original->skeleton->joint_count; joint++) {
        if (original->skeleton->parents[joint] == MARI_NONE)
            local[joint] = mari_transform_mul(z_up, local[joint]);
    }
}

static void units_and_the_up_axis_are_inferred(void **state)
{
    (void)state;
    const mari_avatar *avatar = avatar_named(NULL);
    const mari_motion *original = sample_motion(MARI_SAMPLE_WALK);
    mari_transform *rest = rest_of(original);
    lay_on_back(rest, original, 0.0f);
    const mari_motion *z_up = rebuilt(original, (rig_change){.rest = rest, .edit = lay_on_back});
    mari_retarget_report report;
    take_and_report(&report, avatar, z_up, NULL);
    assert_int_equal(report.up, MARI_UP_Z);
    assert_near(report.metres_per_unit, 0.01, 1e-9);
    const mari_take *a = copy_of(avatar, rebuilt(original, (rig_change){0})),
                    *b = copy_of(avatar, z_up);
    for (int frame = 0; frame < a->frame_count; frame++) {
        assert_vec3_near(bone_at(a, frame, MARI_BONE_LEFT_HAND),
                         bone_at(b, frame, MARI_BONE_LEFT_HAND), 0.001);
    }
}

/* For a third of a second a toe is folded back, and for one frame a wrist is. */
static void glitch(mari_transform *local, const mari_motion *original, float time)
{
    const int *joints = original->humanoid.joints;
    mari_quat *toes = &local[joints[MARI_BONE_LEFT_TOES]].rotation,
              *hand = &local[joints[MARI_BONE_LEFT_HAND]].rotation;
    mari_quat fold = mari_quat_from_axis_angle(MARI_AXIS_X, 130.0f * DEGREES);
    if (time > 0.35f && time < 0.68f) *toes = mari_quat_mul(*toes, fold);
    if (fabsf(time - 0.5f) < 0.01f) *hand = mari_quat_mul(*hand, fold);
}

static void flipped_toes_and_spikes_are_mended(void **state)
{
    (void)state;
    const mari_motion *idle = sample_motion(MARI_SAMPLE_IDLE);
    mari_retarget_options options = mari_retarget_defaults();
    options.raw = true;
    options.end = 1.0f;
    const mari_take *clean = take_of(bare_adult(), idle, &options),
                    *mended = take_of(bare_adult(), rebuilt(idle, (rig_change){.edit = glitch}),
                                      &options);
    static const mari_bone bones[] = {MARI_BONE_LEFT_TOES, MARI_BONE_LEFT_HAND};
    for (int frame = 0; frame < clean->frame_count; frame++) {
        for (int i = 0; i < MARI_COUNT_OF(bones); i++) {
            assert_quat_near(bone_in(mended, frame, bones[i]).rotation,
                             bone_in(clean, frame, bones[i]).rotation, 1.0f * DEGREES);
        }
    }
}

static void a_calibration_frame_is_not_played(void **state)
{
    (void)state;
    mari_retarget_options options = mari_retarget_defaults();
    options.end = 0.5f;
    const mari_take *take =
        take_of(avatar_named(NULL), motion_named("motions/cmu_01_01.bvh"), &options);
    assert_int_equal(take->frame_count, 16);
    assert_vec3_near(bone_at(take, 0, MARI_BONE_LEFT_HAND), bone_at(take, 1, MARI_BONE_LEFT_HAND),
                     0.02);
}

#define ON_BOTH_WALKS(test)                                                                        \
    cmocka_unit_test(test), cmocka_unit_test_prestate(test, "mixamo/walk.fbx")

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH_WALKS(a_renamed_rig_in_another_rest_pose_gives_the_same_result),
        ON_BOTH_WALKS(wrists_and_ankles_roll_rightly_from_an_a_pose),
        ON_BOTH_WALKS(wrists_and_ankles_roll_rightly_from_a_heap_of_bones),
        ON_BOTH_WALKS(a_rest_that_is_only_frame_zero_is_brought_to_a_t_pose),
        cmocka_unit_test(units_and_the_up_axis_are_inferred),
        cmocka_unit_test(flipped_toes_and_spikes_are_mended),
        cmocka_unit_test(a_calibration_frame_is_not_played),
    };
    return cmocka_run_group_tests(tests, NULL, release_all);
}
