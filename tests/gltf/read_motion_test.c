#include "gltf/made_file.h"

static mari_transform sample(const mari_motion *motion, int joint, float time)
{
    mari_transform local[32];
    mari_motion_sample(local, motion, 0, time);
    return local[joint];
}

static void keys_are_made_to_rise_and_bad_channels_skipped(void **state)
{
    (void)state;
    made_set("nodes", "[{},{}]");
    int times = MADE_FLOATS("SCALAR", 0, 1, 1, 0.5f, 2);
    int values = MADE_FLOATS("VEC3", 0, 0, 0, 1, 0, 0, 5, 0, 0, 99, 0, 0, 7, 0, 0);
    made_channel(0, "translation", "LINEAR", times, values);
    made_channel(0, "translation", "STEP", times, values);
    made_channel(7, "translation", "LINEAR", times, values);
    made_channel(1, "rotation", "LINEAR", times, values);
    made_channel(1, "scale", "LINEAR", MADE_FLOATS("SCALAR", 9), MADE_FLOATS("VEC3", NAN, 1, 1));
    const mari_motion *motion = made_motion();
    require(motion->clips[0].track_count == 1 && !motion->bind_pose && !motion->mapped_by);
    assert_near(motion->clips[0].duration, 2, 0);
    assert_near(motion->clips[0].frame_rate, 0, 0);
    assert_near(sample(motion, 0, 0.5f).translation.x, 0.5, 1e-5);
    assert_near(sample(motion, 0, 1.5f).translation.x, 6, 1e-5);
}

static void a_clip_spans_its_keys_and_a_nan_is_bridged(void **state)
{
    static const float starts[] = {1.0f / 24.0f, 1.0f, -0.5f};
    for (int i = 0; i < 3; i++) {
        float start = starts[i];
        made_begin(state);
        made_set("nodes", "[{'name':'Wrist'}]");
        made_channel(0, "translation", "LINEAR", MADE_FLOATS("SCALAR", start, start + 1, start + 4),
                     MADE_FLOATS("VEC3", 1, 0, 0, 9, NAN, 0, 5, 0, 0));
        made_channel(0, "scale", "LINEAR", MADE_FLOATS("SCALAR", 0), MADE_FLOATS("VEC3", 1, 1, 1));
        const mari_motion *motion = made_motion();
        assert_near(mari_motion_clip_duration(motion, 0), 4, 1e-5);
        assert_vec3_near(sample(motion, 0, 0).translation, XYZ(1, 0, 0), 1e-5);
        assert_vec3_near(sample(motion, 0, 1).translation, XYZ(2, 0, 0), 1e-5);
        assert_warned("Wrist");
    }
}

static void regular_keys_give_the_frame_rate(void **state)
{
    static const float rates[] = {24.0f, 29.97f, 120.0f};
    for (int i = 0; i < 3; i++) {
        enum { count = 3000 };
        static float times[count], values[count][3];
        for (int key = 0; key < count; key++)
            times[key] = (float)(key < 10 ? key : key + 5) / rates[i];
        made_begin(state);
        made_set("nodes", "[{}]");
        made_channel(0, "scale", "STEP", made_floats("SCALAR", times, sizeof times),
                     made_floats("VEC3", values[0], sizeof values));
        assert_near(made_motion()->clips[0].frame_rate, rates[i], 1e-4);
    }
    mari_error error;
    made_options.limits.frames = 2999;
    require(!mari_motion_from_gltf(made_glb(), &made_options, &error) &&
            error.code == MARI_ERROR_LIMIT);
}

static void bind_pose_is_found_under_a_scaled_armature(void **state)
{
    (void)state;
    made_set("nodes", "[{'children':[1],'scale':[0.01,0.01,0.01]},"
                      "{'children':[2],'translation':[30,60,0]},"
                      "{'translation':[0,10,0],'rotation':[0.6,0,0,0.8]}]");
    for (int in_scene = 0; in_scene < 2; in_scene++) {
        float s = in_scene ? 100.0f : 1.0f;
        made_set("skins/0", "{'joints':[2,1],'inverseBindMatrices':%d}",
                 MADE_FLOATS("MAT4", s, 0, 0, 0, 0, s, 0, 0, 0, 0, s, 0, 0, -110, 0, 1, s, 0, 0, 0,
                             0, s, 0, 0, 0, 0, s, 0, 0, -100, 0, 1));
        const mari_transform *pose = made_motion()->bind_pose;
        require(pose);
        assert_vec3_near(pose[1].translation, XYZ(0, 100, 0), 1e-3);
        assert_vec3_near(pose[1].scale, XYZ(1, 1, 1), 1e-5);
        assert_quat_near(pose[2].rotation, mari_quat_identity(), 1e-3);
    }
}

static void a_vrm0_clip_turns_with_its_avatar(void **state)
{
    (void)state;
    made_body(MADE_VRM0);
    int time = MADE_FLOATS("SCALAR", 0);
    made_channel(NODE_HIPS, "translation", "LINEAR", time, MADE_FLOATS("VEC3", 1, 2, 3));
    made_channel(NODE_HIPS, "rotation", "LINEAR", time, MADE_FLOATS("VEC4", 0, 0, 6, 8));
    mari_transform hips = sample(made_motion(), NODE_HIPS, 0);
    assert_vec3_near(hips.translation, XYZ(-1, 2, -3), 0);
    assert_quat_near(hips.rotation, mari_quat_make(0, 0, -0.6f, 0.8f), 1e-3);
}

static void vrma_nodes_become_expressions_and_gaze(void **state)
{
    (void)state;
    made_body(MADE_VRMA);
    made_set("nodes/+", "{}");
    made_set("nodes/+", "{}");
    made_set("extensions/VRMC_vrm_animation/expressions/preset/happy/node", "15");
    made_set("extensions/VRMC_vrm_animation/lookAt/node", "16");
    int times = MADE_FLOATS("SCALAR", 0, 1),
        moves = MADE_FLOATS("VEC3", 0.5f, 1.5f, 0.5f, 3, 1.5f, 0);
    made_channel(15, "translation", "LINEAR", times, moves);
    made_channel(16, "translation", "LINEAR", times, moves);
    made_channel(NODE_HEAD, "translation", "LINEAR", times, moves);
    made_channel(NODE_HIPS, "scale", "LINEAR", times, moves);
    made_channel(NODE_HIPS, "translation", "LINEAR", times, moves);
    const mari_motion *motion = made_motion();
    const mari_track *tracks = motion->clips[0].tracks;
    require(motion->format == MARI_MOTION_VRMA &&
            motion->humanoid.joints[MARI_BONE_LEFT_FOOT] == NODE_LEFT_FOOT && motion->mapped_by);
    require(motion->clips[0].track_count == 3 && tracks[0].kind == MARI_TRACK_EXPRESSION &&
            tracks[1].kind == MARI_TRACK_GAZE);
    assert_string_equal(tracks[0].name, "happy");
    float weight;
    mari_curve_sample(&weight, &tracks[0].curve, 0.5f);
    assert_near(weight, 0.75, 1e-6);
    assert_quat_near(mari_curve_sample_rotation(&tracks[1].curve, 0),
                     mari_quat_from_axis_angle(MARI_AXIS_Y, MARI_PI / 4), 1e-3);
    assert_vec3_near(sample(motion, NODE_HIPS, 1).translation, XYZ(3, 1.5f, 0), 0);
    assert_warned("2 channels");

    made_channel(16, "rotation", "STEP", times, MADE_FLOATS("VEC4", 0.6f, 0, 0, 0.8f, 0, 0, 0, 1));
    made_set("extensions/VRMC_vrm_animation/specVersion", "'1.0-draft'");
    const mari_motion_clip *clip = made_motion()->clips;
    require(clip->track_count == 3 && clip->tracks[2].kind == MARI_TRACK_GAZE);
    assert_quat_near(mari_curve_sample_rotation(&clip->tracks[2].curve, 0),
                     mari_quat_make(0.6f, 0, 0, 0.8f), 1e-3);
    assert_warned("version");
}

static void vrma_hips_at_the_origin_get_a_height(void **state)
{
    for (int absolute = 0; absolute < 2; absolute++) {
        made_begin(state);
        made_body(MADE_VRMA);
        made_set("nodes/0/translation", "[0,0,0]");
        made_channel(NODE_HIPS, "translation", "LINEAR", MADE_FLOATS("SCALAR", 0),
                     MADE_FLOATS("VEC3", 2, absolute ? 0.9f : -0.1f, 0));
        const mari_motion *motion = made_motion();
        assert_near(mari_mat34_translation(motion->skeleton->rest_model[NODE_HIPS]).y, 1.0, 0.02);
        assert_vec3_near(sample(motion, NODE_HIPS, 0).translation, XYZ(2, 0.9f, 0), 0.02);
        assert_warned("estimated");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        made_test(keys_are_made_to_rise_and_bad_channels_skipped),
        made_test(a_clip_spans_its_keys_and_a_nan_is_bridged),
        made_test(regular_keys_give_the_frame_rate),
        made_test(bind_pose_is_found_under_a_scaled_armature),
        made_test(a_vrm0_clip_turns_with_its_avatar),
        made_test(vrma_nodes_become_expressions_and_gaze),
        made_test(vrma_hips_at_the_origin_get_a_height),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
