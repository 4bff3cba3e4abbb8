/* Takes through the public functions alone: what is put in comes out, and reaches every output. */
#include "harness/checked.h"
#include <marionette/marionette.h>
#include <string.h>

enum { frames = 5, most_joints = 256, most_weights = 64 };
static const float rate = 4.0f; /* so the take lasts one second */

static mari_avatar *puppet;
static mari_error error;

static int joint_of(mari_bone bone)
{
    return mari_avatar_humanoid(puppet)->joints[bone];
}

static size_t pose_size(void)
{
    return (size_t)mari_skeleton_joint_count(mari_avatar_skeleton(puppet)) * sizeof(mari_transform);
}

static mari_transform on_ground(float z, float heading)
{
    return mari_floor_move(heading, (mari_vec3){0.0f, 0.0f, z});
}

/* In one second the head turns by a radian, a smile comes, and the puppet goes 2 m along +Z. */
static mari_take *make_take(const char *name)
{
    mari_take *take = mari_take_create(puppet, name, frames, rate, &error);
    assert_done(take, error);
    mari_transform pose[most_joints], travel[frames];
    float weights[most_weights] = {0};
    for (int frame = 0; frame < frames; frame++) {
        float time = (float)frame / rate;
        memcpy(pose, mari_take_pose(take, frame), pose_size());
        /* Twice the unit quaternion, which the take must shorten. */
        pose[joint_of(MARI_BONE_HEAD)].rotation =
            (mari_quat){0.0f, 2.0f * sinf(0.5f * time), 0.0f, 2.0f * cosf(0.5f * time)};
        weights[mari_avatar_find_expression(puppet, "happy")] = time;
        travel[frame] = on_ground(2.0f * time, 0.0f);
        assert_done(mari_take_set_pose(take, frame, pose, &error), error);
        assert_done(mari_take_set_expression_weights(take, frame, weights, &error), error);
    }
    char step[] = "step";
    mari_event events[] = {{"end", 1.0f}, {step, 0.25f}, {"clap", 0.25f}};
    assert_done(mari_take_set_events(take, events, 3, &error), error);
    assert_done(mari_take_set_travel(take, MARI_ROOT_MOTION_EXTRACT, travel, &error), error);
    step[0] = '?';
    return take;
}

static mari_buffer exported(mari_export_format format, mari_take **takes, int count)
{
    mari_buffer file = {0};
    assert_done(mari_export_to_bytes(&file, format, puppet, (const mari_take *const *)takes, count,
                                     NULL, &error),
                error);
    return file;
}

static void assert_exports_as(mari_take *take, mari_buffer expected)
{
    mari_buffer file = exported(MARI_EXPORT_GLB, &take, 1);
    assert_int_equal(file.size, expected.size);
    assert_memory_equal(file.data, expected.data, file.size);
    mari_buffer_release(&file);
}

static void an_edited_take_reads_back_and_interpolates(void **state)
{
    (void)state;
    mari_take *take = make_take("turn");
    assert_ptr_equal(mari_take_avatar(take), puppet);
    assert_near(mari_take_duration(take), 1.0, 0.0);
    assert_null(mari_take_gaze(take, 0));
    assert_int_equal(mari_take_cloth_frame(take, 0).vertex_count, 0);
    assert_int_equal(mari_take_event_count(take), 3);
    static const char *const order[] = {"step", "clap", "end"};
    for (int i = 0; i < 3; i++) assert_string_equal(mari_take_events(take)[i].name, order[i]);

    int happy = mari_avatar_find_expression(puppet, "happy");
    mari_morph_bind smile = mari_avatar_expressions(puppet)[happy].morph_binds[0];
    assert_near(mari_take_expression_weights(take, 2)[happy], 0.5, 0.0);
    assert_near(mari_take_morph_weights(take, 2)[smile.morph], 0.5 * smile.weight, 1e-6);
    assert_near(mari_take_pose(take, 4)[joint_of(MARI_BONE_HEAD)].rotation.w, cos(0.5), 1e-6);

    static const float asked[] = {0.375f, -3.0f, NAN, INFINITY}, shown[] = {0.375f, 0, 0, 1.0f};
    for (int i = 0; i < 4; i++) {
        mari_transform pose[most_joints];
        float expressions[most_weights], morphs[most_weights];
        mari_take_sample(pose, take, asked[i]);
        mari_take_sample_weights(expressions, NULL, take, asked[i]);
        mari_take_sample_weights(NULL, morphs, take, asked[i]);
        assert_quat_near(pose[joint_of(MARI_BONE_HEAD)].rotation, on_ground(0, shown[i]).rotation,
                         1e-3);
        assert_near(expressions[happy], shown[i], 1e-6);
        assert_near(morphs[smile.morph], shown[i] * smile.weight, 1e-6);
        assert_near(mari_take_sample_travel(take, asked[i]).translation.z, 2.0 * shown[i], 1e-6);
    }
    mari_take_destroy(take);
}

static void the_root_is_the_placement_and_any_extracted_travel(void **state)
{
    (void)state;
    mari_take *take = make_take("turn");
    mari_transform placement = on_ground(1.0f, 0.5f * MARI_PI);
    placement.scale = (mari_vec3){3.0f, 3.0f, 3.0f};
    assert_done(mari_take_set_placement(take, placement, &error), error);
    assert_near(mari_take_placement(take).scale.z, 3.0, 0.0);
    assert_near(mari_take_travel(take, 4).translation.z, 2.0, 0.0);
    assert_vec3_near(mari_take_root(take, 4).translation, ((mari_vec3){6.0f, 0.0f, 1.0f}), 1e-5);
    assert_done(mari_take_set_travel(take, MARI_ROOT_MOTION_KEEP, NULL, &error), error);
    assert_int_equal(mari_take_root_motion(take), MARI_ROOT_MOTION_KEEP);
    assert_near(mari_take_travel(take, 4).translation.z, 0.0, 0.0);
    assert_vec3_near(mari_take_root(take, 4).translation, placement.translation, 0.0);
    mari_take_destroy(take);
}

static void a_gaze_to_the_left_turns_the_eyes_left(void **state)
{
    (void)state;
    mari_take *take = make_take("look");
    mari_gaze_angles angles[frames] = {[3] = {.yaw = 0.5f}};
    assert_done(mari_take_set_gaze(take, angles, &error), error);
    assert_near(mari_take_gaze(take, 3)->yaw, 0.5, 0.0);
    int eye = joint_of(MARI_BONE_LEFT_EYE);
    assert_true(mari_quat_rotate(mari_take_pose(take, 3)[eye].rotation, MARI_AXIS_Z).x > 0.02f);
    assert_near(mari_quat_rotate(mari_take_pose(take, 2)[eye].rotation, MARI_AXIS_Z).x, 0.0, 1e-6);
    mari_take_destroy(take);
}

static void bad_edits_are_refused_and_change_nothing(void **state)
{
    (void)state;
    mari_take *take = make_take("turn");
    mari_buffer before = exported(MARI_EXPORT_GLB, &take, 1);
    mari_transform pose[most_joints], travel[frames];
    int hand = joint_of(MARI_BONE_RIGHT_HAND);
    static const float bad[] = {NAN, INFINITY, -1e30f};
    for (int i = 0; i < MARI_COUNT_OF(bad); i++) {
        float *fields[] = {&pose[hand].translation.x, &pose[hand].rotation.w, &pose[hand].scale.z};
        for (int field = 0; field < MARI_COUNT_OF(fields); field++) {
            memcpy(pose, mari_take_pose(take, 4), pose_size());
            *fields[field] = bad[i];
            assert_false(mari_take_set_pose(take, 0, pose, &error));
        }
        float weights[most_weights] = {1.0f, bad[i]};
        assert_false(mari_take_set_expression_weights(take, 0, weights, &error));
        assert_false(mari_take_set_morph_weights(take, 0, weights, &error));
        assert_false(mari_take_set_gaze(take, (mari_gaze_angles[frames]){[4] = {0, bad[i]}}, NULL));
        assert_false(mari_take_set_events(take, &(mari_event){"step", bad[i]}, 1, &error));
        assert_false(mari_take_set_placement(take, on_ground(bad[i], 0.0f), &error));
        for (int frame = 0; frame < frames; frame++)
            travel[frame] = on_ground(frame == 4 ? bad[i] : 7.0f, 0.0f);
        assert_false(mari_take_set_travel(take, MARI_ROOT_MOTION_IN_PLACE, travel, &error));
        assert_null(mari_take_create(puppet, "", frames, bad[i], &error));
    }
    memcpy(pose, mari_take_pose(take, 4), pose_size());
    assert_false(mari_take_set_pose(take, frames, pose, &error));
    assert_false(mari_take_set_pose(take, -1, pose, &error));
    pose[hand].rotation = (mari_quat){0};
    assert_false(mari_take_set_pose(take, 0, pose, &error));
    /* Each of these scales is allowed, but their product down the skeleton is past any float. */
    for (size_t i = 0; i < pose_size() / sizeof *pose; i++)
        pose[i] = (mari_transform){.rotation = {.w = 1.0f}, .scale = {1e6f, 1e6f, 1e6f}};
    assert_false(mari_take_set_pose(take, 0, pose, &error));

    travel[4] = on_ground(7.0f, 0.0f);
    assert_false(mari_take_set_travel(take, MARI_ROOT_MOTION_KEEP, travel, &error));
    travel[4].rotation = mari_quat_from_axis_angle(MARI_AXIS_Z, 0.1f);
    assert_false(mari_take_set_travel(take, MARI_ROOT_MOTION_EXTRACT, travel, &error));
    assert_false(mari_take_set_placement(take, travel[4], &error));
    travel[0].scale.x = 2.0f;
    assert_false(mari_take_set_placement(take, travel[0], &error));

    static const mari_event events[] = {{"late", 1.01f}, {"", 0.0f}, {NULL, 0.0f}, {"\xff", 0.0f}};
    for (int i = 0; i < MARI_COUNT_OF(events); i++)
        assert_false(mari_take_set_events(take, &events[i], 1, &error));
    assert_false(mari_take_set_events(take, events, -1, &error));
    assert_false(mari_take_set_name(take, "caf\xe9", &error));
    assert_null(mari_take_create(puppet, "caf\xe9", frames, rate, &error));
    assert_null(mari_take_create(puppet, "", 0, rate, &error));
    assert_int_equal(error.code, MARI_ERROR_INVALID);
    assert_null(mari_take_create(puppet, "", INT32_MAX, rate, &error));
    assert_null(mari_take_create(puppet, "", frames, 1e-30f, &error));
    assert_null(mari_take_create(puppet, "", frames, 1e30f, &error));
    assert_int_equal(error.code, MARI_ERROR_LIMIT);

    assert_exports_as(take, before);
    mari_buffer_release(&before);
    mari_take_destroy(take);
}

static void a_copy_has_everything_and_outlives_its_original(void **state)
{
    (void)state;
    mari_take *take = make_take("turn");
    mari_take_set_loops(take, true);
    assert_true(mari_take_set_gaze(take, (mari_gaze_angles[frames]){{0.1f, 0.2f}}, &error));
    mari_buffer before = exported(MARI_EXPORT_GLB, &take, 1);
    mari_take *copy = mari_take_copy(take, &error);
    assert_done(copy, error);
    assert_true(mari_take_set_pose(take, 0, mari_take_pose(take, 4), &error));
    assert_true(mari_take_set_morph_weights(take, 0, mari_take_morph_weights(take, 4), &error));
    assert_memory_equal(mari_take_pose(take, 0), mari_take_pose(copy, 4), pose_size());
    assert_memory_equal(mari_take_morph_weights(take, 0), mari_take_morph_weights(copy, 4),
                        (size_t)mari_avatar_morph_count(puppet) * sizeof(float));
    mari_take_destroy(take);
    assert_true(mari_take_loops(copy));
    assert_near(mari_take_gaze(copy, 0)->pitch, 0.2f, 0.0);
    assert_exports_as(copy, before);
    mari_buffer_release(&before);
    mari_take_destroy(copy);
}

static void cloth_is_read_and_copied(void **state)
{
    (void)state;
    mari_motion *motion = mari_sample_motion(MARI_SAMPLE_RUN, &error);
    mari_retarget_options options = mari_retarget_defaults();
    options.raw = true;
    options.frame_rate = 10.0f;
    options.root_motion = MARI_ROOT_MOTION_KEEP;
    options.cloth.materials = MARI_SAMPLE_SKIRT;
    mari_take *take = mari_retarget(NULL, puppet, motion, 0, &options, &error);
    assert_done(take, error);
    mari_take *copy = mari_take_copy(take, &error);
    assert_done(copy, error);
    mari_take_destroy(take);
    int last = mari_take_frame_count(copy) - 1;
    mari_mat34 model[most_joints];
    mari_skeleton_to_model(model, mari_avatar_skeleton(puppet), mari_take_pose(copy, last));
    mari_vec3 hips = mari_mat34_translation(model[joint_of(MARI_BONE_HIPS)]);
    assert_true(hips.z > 0.8f);
    mari_cloth_frame skirt = mari_take_cloth_frame(copy, last);
    assert_true(skirt.vertex_count > 100);
    for (int i = 0; i < skirt.vertex_count; i++) {
        assert_true(i == 0 || skirt.vertices[i] > skirt.vertices[i - 1]);
        assert_vec3_near(skirt.positions[i], hips, 0.5);
        assert_near(mari_vec3_length(skirt.normals[i]), 1.0, 1e-3);
    }
    mari_take_destroy(copy);
    mari_motion_destroy(motion);
}

static void running_out_of_memory_loses_nothing(void **state)
{
    (void)state;
    static char long_name[1 << 20]; /* too long for a block that the take already has */
    memset(long_name, 'a', sizeof long_name - 1);
    test_memory memory = {.grants_left = INT32_MAX};
    mari_load_options options = mari_load_defaults();
    options.allocator = test_allocator(&memory);
    mari_buffer file = {0};
    require(mari_sample_avatar_to_bytes(&file, &error));
    mari_avatar *avatar = mari_avatar_from_bytes(mari_buffer_bytes(&file), &options, &error);
    mari_take *take = avatar ? mari_take_create(avatar, "kept", frames, rate, &error) : NULL;
    assert_done(take, error);
    memory.grants_left = 0;
    assert_null(mari_take_copy(take, &error));
    assert_false(mari_take_set_name(take, long_name, &error));
    assert_false(mari_take_set_events(take, &(mari_event){long_name, 0.0f}, 1, &error));
    assert_string_equal(mari_take_name(take), "kept");
    assert_int_equal(mari_take_event_count(take), 0);
    memory.grants_left = INT32_MAX;
    assert_done(mari_take_set_name(take, long_name, &error), error);
    mari_take_destroy(take);
    mari_avatar_destroy(avatar);
    mari_buffer_release(&file);
    assert_int_equal(memory.live, 0);
}

static mari_take *take_from_bytes(mari_sample_clip clip)
{
    mari_buffer file = {0};
    require(mari_sample_motion_to_bytes(&file, clip, &error));
    mari_motion *motion = mari_motion_from_bytes(mari_buffer_bytes(&file), NULL, &error);
    assert_done(motion, error);
    mari_retarget_options options = mari_retarget_defaults();
    options.raw = true;
    options.frame_rate = rate;
    mari_take *take = mari_retarget(NULL, puppet, motion, 0, &options, &error);
    assert_done(take, error);
    mari_motion_destroy(motion);
    mari_buffer_release(&file);
    return take;
}

static void every_output_gives_each_clip_a_name_of_its_own(void **state)
{
    (void)state;
    static const char *const names[] = {"clip", "clip_2", "歩く", "歩く_2"};
    enum { count = MARI_COUNT_OF(names) };
    mari_take *takes[count] = {take_from_bytes(MARI_SAMPLE_WALK), take_from_bytes(MARI_SAMPLE_RUN),
                               make_take("歩く"), make_take(NULL)};
    const mari_take *const *constant = (const mari_take *const *)takes;
    assert_done(mari_take_set_name(takes[3], "歩く", &error), error);

    mari_buffer file = {0};
    assert_done(mari_package_to_bytes(&file, puppet, constant, count, NULL, &error), error);
    mari_package *package = mari_package_from_bytes(mari_buffer_bytes(&file), NULL, &error);
    assert_done(package, error);
    const mari_clip *const *clips = mari_package_describe(package)->clips;
    for (int i = 0; i < count; i++)
        assert_ptr_equal(mari_package_find_clip(package, names[i]), clips[i]);
    assert_string_equal(mari_clip_describe(clips[3])->events[1].name, "clap");
    assert_near(mari_clip_travel(clips[3], 0.0, 1.0).translation.z, 2.0, 1e-3);
    mari_package_destroy(package);
    mari_buffer_release(&file);

    mari_bake *bake = test_bake_takes(puppet, constant, count, NULL);
    for (int i = 0; i < count; i++) assert_string_equal(mari_bake_clip_name(bake, i), names[i]);
    assert_near(mari_bake_clip_travel(bake, 3, 1.0f).translation.z, 2.0, 1e-3);
    mari_bake_destroy(bake);

    static const mari_export_format formats[] = {MARI_EXPORT_GLB, MARI_EXPORT_FBX};
    for (int format = 0; format < MARI_COUNT_OF(formats); format++) {
        file = exported(formats[format], takes, count);
        mari_motion *read = mari_motion_from_bytes(mari_buffer_bytes(&file), NULL, &error);
        assert_done(read, error);
        for (int i = 0; i < count; i++)
            assert_string_equal(mari_motion_clip_name(read, i), names[i]);
        mari_motion_destroy(read);
        mari_buffer_release(&file);
    }
    file = exported(MARI_EXPORT_USDA, takes, count);
    assert_non_null(strstr((const char *)file.data, "string name = \"clip_2\""));
    assert_non_null(strstr((const char *)file.data, "string name = \"歩く_2\""));
    mari_buffer_release(&file);
    for (int i = 0; i < count; i++) mari_take_destroy(takes[i]);
}

static int load_puppet(void **state)
{
    (void)state;
    puppet = mari_sample_avatar(NULL);
    return !puppet || pose_size() > most_joints * sizeof(mari_transform) ||
           mari_avatar_expression_count(puppet) > most_weights ||
           mari_avatar_morph_count(puppet) > most_weights;
}

static int free_puppet(void **state)
{
    (void)state;
    mari_avatar_destroy(puppet);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edited_take_reads_back_and_interpolates),
        cmocka_unit_test(the_root_is_the_placement_and_any_extracted_travel),
        cmocka_unit_test(a_gaze_to_the_left_turns_the_eyes_left),
        cmocka_unit_test(bad_edits_are_refused_and_change_nothing),
        cmocka_unit_test(a_copy_has_everything_and_outlives_its_original),
        cmocka_unit_test(cloth_is_read_and_copied),
        cmocka_unit_test(running_out_of_memory_loses_nothing),
        cmocka_unit_test(every_output_gives_each_clip_a_name_of_its_own),
    };
    return cmocka_run_group_tests(tests, load_puppet, free_puppet);
}
