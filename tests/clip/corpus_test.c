/* Real motions, compressed and read back, against their own curves. */
#include "clip/generated_clip.h"

#include "base/buffer.h"
#include "pack/clips.h"

enum { most_joints = 256 };

/* Of any joint, `offset` frames after each frame. */
static float worst_shift(const mari_clip *clip, const mari_motion *motion, int index, float offset)
{
    const mari_clip_info *info = mari_clip_describe(clip);
    static mari_transform local[most_joints];
    static mari_mat34 expected[most_joints], got[most_joints];
    mari_poser *poser = mari_poser_create(mari_clip_skeleton(clip), NULL, NULL);
    static char scratch[1 << 18];
    require(poser && mari_poser_scratch_size(poser) <= sizeof scratch);
    require(motion->skeleton->joint_count <= most_joints);
    float worst = 0.0f;
    for (int frame = 0; frame + 1 < info->frame_count; frame++) {
        mari_layer layer = {clip, ((float)frame + offset) / info->frame_rate, .weight = 1.0f};
        mari_pose_evaluate(poser, &(mari_pose_job){&layer, 1, .model = got}, 1, scratch);
        mari_motion_sample(local, motion, index, layer.time);
        mari_skeleton_to_model(expected, motion->skeleton, local);
        for (int joint = 0; joint < motion->skeleton->joint_count; joint++) {
            worst = mari_max(worst, mari_vec3_distance(mari_mat34_translation(got[joint]),
                                                       mari_mat34_translation(expected[joint])));
        }
    }
    mari_poser_destroy(poser);
    return worst;
}

typedef struct sizes {
    size_t stored, memory;
} sizes;

/* `between` limits the error half way between frames, unless it is 0. */
static sizes check_file(const char *name, float between)
{
    mari_error error;
    mari_motion *motion = mari_motion_load(test_corpus_path(name), NULL, &error);
    assert_done(motion, error);
    int index = 0;
    mari_motion_frames frames;
    mari_frames_options options = {0};
    assert_done(mari_motion_pick_clip(&index, motion, NULL, NULL, &error), error);
    assert_done(mari_motion_frames_sample(&frames, motion, index, &options, &error), error);
    mari_clip *made = test_compress(&frames.desc, 1e-4f), *clip = test_reload(made, true);
    assert_at_most(test_clip_error(clip, &frames.desc), 1e-4);
    for (mari_simd simd = 0; motion->states_units && simd < MARI_SIMD_COUNT; simd++) {
        if (!test_use_simd(simd)) break;
        assert_at_most(worst_shift(clip, motion, index, 0.0f), 1e-4);
        if (between > 0.0f) assert_at_most(worst_shift(clip, motion, index, 0.5f), between);
    }
    mari_buffer bytes = {0};
    assert_done(mari_clip_to_bytes(&bytes, clip, false, &error), error);
    sizes result = {bytes.size, mari_clip_describe(clip)->memory_bytes};
    mari_buffer_release(&bytes);
    mari_clip_destroy(made);
    mari_clip_destroy(clip);
    mari_motion_frames_release(&frames);
    mari_motion_destroy(motion);
    return result;
}

static void the_walk_is_smaller_than_acl_makes_it(void **state)
{
    (void)state;
    static const double acl_bytes = 7285;
    sizes walk = check_file("motions/pab_walk.fbx", 0.0f);
    assert_at_most((double)walk.stored, 0.7 * acl_bytes);
    assert_at_most((double)walk.memory, 2 * acl_bytes);
}

static void other_motions_hold_the_tolerance(void **state)
{
    (void)state;
    check_file("mixamo/backflip.fbx", 0.0f);
    check_file("mixamo/flair_skin.fbx", 0.0f);
    check_file("motions/cmu_01_01.bvh", 0.0f);
    check_file("gltf/interpolation_test.glb", 0.0f);
}

static void linear_keys_are_followed_between_frames_too(void **state)
{
    (void)state;
    check_file("mixamo/walk_emote.glb", 1e-4f);
}

static void frames_move_to_a_skeleton_with_other_joints(void **state)
{
    (void)state;
    mari_error error;
    mari_motion *walk = mari_motion_load(test_corpus_path("motions/pab_walk.fbx"), NULL, &error);
    assert_done(walk, error);
    const mari_skeleton *own = walk->skeleton;
    int hips = mari_skeleton_find(own, "Hips"), pelvis = mari_skeleton_find(own, "Pelvis");
    require(hips != MARI_NONE && own->parents[pelvis] == hips);
    mari_transform rest[3] = {own->rest[hips], own->rest[pelvis], own->rest[pelvis]};
    mari_skeleton_desc bones = {3, (const int[]){MARI_NONE, 0, 0}, rest,
                                (const char *const[]){"Hips", "Tail", "Pelvis"}};
    mari_skeleton *other = mari_skeleton_create(&bones, NULL, NULL);
    mari_motion_frames frames;
    int index = 0;
    assert_done(mari_motion_pick_clip(&index, walk, NULL, NULL, &error), error);
    assert_done(mari_motion_frames_sample(&frames, walk, index, &(mari_frames_options){0}, &error),
                error);
    mari_transform expected = frames.desc.locals[7 * own->joint_count + pelvis];
    test_warnings warnings = {0};
    mari_observer observer = test_observer(&warnings);
    assert_done(mari_motion_frames_rebind(&frames, other, &observer, &error), error);
    assert_memory_equal(&frames.desc.locals[7 * 3 + 1], &rest[1], sizeof expected);
    assert_memory_equal(&frames.desc.locals[7 * 3 + 2], &expected, sizeof expected);
    assert_int_equal(warnings.count, 1);
    mari_motion_frames_release(&frames);
    mari_skeleton_destroy(other);
    mari_motion_destroy(walk);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_walk_is_smaller_than_acl_makes_it),
        cmocka_unit_test(other_motions_hold_the_tolerance),
        cmocka_unit_test(linear_keys_are_followed_between_frames_too),
        cmocka_unit_test(frames_move_to_a_skeleton_with_other_joints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
