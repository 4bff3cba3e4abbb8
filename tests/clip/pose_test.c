#include "clip/generated_clip.h"

#include "anim/skeleton.h"

#include <stdlib.h>
#include <string.h>

enum { most_joints = 80, most_scalars = 40, most_layers = 6, clip_count = 4 };

typedef struct result {
    mari_mat34 model[most_joints + 1];
    mari_transform local[most_joints + 1];
    float scalars[most_scalars + 1];
} result;

/* Scratch is exactly as large as asked, unaligned and full of NaNs. */
static void evaluate(result *out, const mari_skeleton *skeleton, const mari_poser_options *options,
                     mari_pose_job job)
{
    mari_error error;
    mari_poser *poser = mari_poser_create(skeleton, options, &error);
    assert_done(poser, error);
    size_t size = mari_poser_scratch_size(poser) + 1;
    char *scratch = malloc(size);
    require(scratch);
    memset(scratch, 0xff, size);
    memset(out, 0, sizeof *out);
    job.model = out->model;
    job.local = out->local;
    job.scalars = out->scalars;
    mari_pose_evaluate(poser, &job, 1, scratch + 1);
    free(scratch);
    mari_poser_destroy(poser);
}

/* Two links of one metre along X, and a tip. */
typedef struct arm {
    mari_skeleton *skeleton;
    mari_clip *bend; /* both joints from 0 to 90 degrees about Z over a second; a scalar, 0 to 1 */
    mari_clip *lift; /* the root from 1 to 3 m up */
} arm;

static mari_quat about_z(float degrees)
{
    return mari_quat_from_axis_angle(MARI_AXIS_Z, degrees * MARI_RADIANS_PER_DEGREE);
}

static int make_arm(void **state)
{
    static arm made;
    mari_transform rest[3], bent[31][3], lifted[31][3];
    float scalars[31];
    for (int joint = 0; joint < 3; joint++) {
        rest[joint] = mari_transform_identity();
        rest[joint].translation.x = joint ? 1.0f : 0.0f;
    }
    mari_skeleton_desc bones = {3, (const int[]){MARI_NONE, 0, 1}, rest, NULL};
    made.skeleton = mari_skeleton_create(&bones, NULL, NULL);
    for (int frame = 0; frame <= 30; frame++) {
        memcpy(bent[frame], rest, sizeof rest);
        memcpy(lifted[frame], rest, sizeof rest);
        bent[frame][0].rotation = bent[frame][1].rotation = about_z(3.0f * (float)frame);
        lifted[frame][0].translation.y = 1.0f + (float)frame / 15.0f;
        scalars[frame] = (float)frame / 30.0f;
    }
    mari_clip_desc desc = {made.skeleton, "bend", 31, 30.0f, false, bent[0], 1, .scalars = scalars};
    made.bend = test_compress(&desc, 1e-5f);
    desc = (mari_clip_desc){made.skeleton, "lift", 31, 30.0f, true, .locals = lifted[0]};
    made.lift = test_compress(&desc, 1e-5f);
    *state = &made;
    return 0;
}

static int free_arm(void **state)
{
    arm *made = *state;
    mari_clip_destroy(made->bend);
    mari_clip_destroy(made->lift);
    mari_skeleton_destroy(made->skeleton);
    return 0;
}

/* Checks the arm on every instruction set. Angles are in degrees. */
static void expect_arm(const arm *of, const mari_layer *layers, int layer_count, float shoulder,
                       float elbow, float height, float scalar)
{
    static result got;
    for (mari_simd simd = 0; simd < MARI_SIMD_COUNT && test_use_simd(simd); simd++) {
        evaluate(&got, of->skeleton, &(mari_poser_options){.scalar_count = 1},
                 (mari_pose_job){layers, layer_count, .placement = NULL});
        assert_quat_near(got.local[0].rotation, about_z(shoulder), 1e-4);
        assert_quat_near(got.local[1].rotation, about_z(elbow), 1e-4);
        float first = shoulder * MARI_RADIANS_PER_DEGREE;
        float second = first + elbow * MARI_RADIANS_PER_DEGREE;
        mari_vec3 tip = {cosf(first) + cosf(second), height + sinf(first) + sinf(second), 0.0f};
        assert_vec3_near(mari_mat34_translation(got.model[2]), tip, 1e-4);
        assert_near(got.scalars[0], scalar, 1e-3);
    }
}

static void one_clip_follows_its_closed_form(void **state)
{
    const arm *of = *state;
    expect_arm(of, &(mari_layer){of->bend, 0.25f, .weight = 1}, 1, 22.5f, 22.5f, 0, 0.25f);
    expect_arm(of, &(mari_layer){of->bend, 1.0f, .weight = 1}, 1, 90, 90, 0, 1);
    expect_arm(of, NULL, 0, 0, 0, 0, 0);
}

static void times_clamp_or_wrap(void **state)
{
    const arm *of = *state;
    expect_arm(of, &(mari_layer){of->bend, 7.0f, .weight = 1}, 1, 90, 90, 0, 1);
    expect_arm(of, &(mari_layer){of->bend, -7.0f, .weight = 1}, 1, 0, 0, 0, 0);
    expect_arm(of, &(mari_layer){of->lift, 100.25f, .weight = 1}, 1, 0, 0, 1.5f, 0);
    expect_arm(of, &(mari_layer){of->lift, -0.25f, .weight = 1}, 1, 0, 0, 2.5f, 0);
    expect_arm(of, &(mari_layer){of->lift, NAN, .weight = 1}, 1, 0, 0, 1, 0);
    expect_arm(of, &(mari_layer){of->lift, INFINITY, .weight = 1}, 1, 0, 0, 1, 0);
}

static void weights_share_a_group_and_rest_fills_it(void **state)
{
    const arm *of = *state;
    mari_layer layers[] = {{of->bend, 1.0f, .weight = 3}, {of->lift, 0.5f, .weight = 3}};
    expect_arm(of, layers, 2, 45, 45, 1, 0.5f);
    layers[0].weight = 0.5f;
    layers[1].weight = 0.25f;
    expect_arm(of, layers, 2, 45, 45, 0.5f, 0.5f);
    layers[1].weight = -1.0f;
    expect_arm(of, layers, 2, 45, 45, 0, 0.5f);
}

static void an_override_covers_only_its_mask(void **state)
{
    const arm *of = *state;
    float forearm[3] = {0}, no_scalars[1] = {0};
    mari_pose_mask_branch(forearm, of->skeleton, 1, 1.0f);
    mari_layer layers[] = {{of->lift, 0.0f, .weight = 1},
                           {of->bend, 1.0f, 1, MARI_BLEND_OVERRIDE, .mask = forearm}};
    expect_arm(of, layers, 2, 0, 90, 1, 1);
    layers[1].weight = 0.5f;
    layers[1].scalar_mask = no_scalars;
    expect_arm(of, layers, 2, 0, 45, 1, 0);
}

static void an_additive_layer_adds_its_difference(void **state)
{
    const arm *of = *state;
    mari_layer layers[] = {{of->bend, 0.5f, .weight = 1},
                           {of->bend, 1.0f, 1, MARI_BLEND_ADDITIVE, .reference_time = 2.0f / 3},
                           {of->lift, 0.5f, 0.5f, .blend = MARI_BLEND_ADDITIVE}};
    expect_arm(of, layers, 3, 75, 75, 0.5f, 0.5f + 1.0f / 3);
    layers[1].weight = 0.5f;
    layers[2].reference = of->bend;
    expect_arm(of, layers, 3, 60, 60, 1, 0.5f + 1.0f / 6);
}

typedef struct scene {
    mari_skeleton *skeleton;
    mari_clip *clips[clip_count];
    mari_transform given[most_joints];
    float given_scalars[most_scalars];
    float masks[2][most_joints];
    bool kept[most_joints];
} scene;

static int below(mari_random *random, int count)
{
    return (int)(mari_random_bits(random) % (uint64_t)count);
}

static void make_scene(scene *made, mari_random *random, int joints)
{
    made->skeleton = test_skeleton(random, joints, joints % 2 ? 0.0f : 0.1f);
    static const test_motion motions[clip_count] = {{12, 20, 1.0f, 0.0f, 0.0f, true},
                                                    {9, most_scalars, 3.0f, 0.3f, 0.2f, false},
                                                    {1, 0, 1.0f, 0.1f, 0.0f, true},
                                                    {5, 3, 0.01f, 1.0f, 0.0f, false}};
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    for (int clip = 0; clip < clip_count; clip++) {
        mari_clip_desc desc = test_clip_desc(&arena, random, made->skeleton, motions[clip]);
        made->clips[clip] = test_compress(&desc, clip == 1 ? 2e-5f : 1e-3f);
    }
    mari_arena_release(&arena);
    for (int joint = 0; joint < most_joints; joint++) {
        made->given[joint] = test_random_transform(random, MARI_PI, 0.1f);
        made->given[joint].translation = test_random_vec3(random, 0.1f);
        made->given_scalars[joint % most_scalars] = mari_random_between(random, 0.0f, 1.0f);
        made->masks[0][joint] = mari_clamp(mari_random_between(random, -1.0f, 2.0f), 0.0f, 1.0f);
        made->masks[1][joint] = joint > 19 ? 1.0f : 0.0f;
        made->kept[joint] = joint < 30 && below(random, 3) == 0;
    }
}

static mari_layer random_layer(const scene *from, mari_random *random)
{
    mari_layer layer = {.time = mari_random_between(random, -0.5f, 1.0f)};
    layer.weight = below(random, 4) ? mari_random_between(random, -0.1f, 1.2f) : 1.0f;
    layer.blend = below(random, 2) ? MARI_BLEND_WEIGHTED : (mari_blend)below(random, 3);
    layer.reference_time = mari_random_between(random, 0.0f, 0.3f);
    if (below(random, 4)) layer.clip = from->clips[below(random, clip_count)];
    if (!below(random, 3)) layer.reference = from->clips[below(random, clip_count)];
    if (!below(random, 3)) layer.mask = from->masks[below(random, 2)];
    if (!below(random, 3)) layer.scalar_mask = from->masks[below(random, 2)];
    if (below(random, 3)) layer.local = from->given;
    if (below(random, 3)) layer.scalars = from->given_scalars;
    return layer;
}

static void assert_matrices_near(const mari_mat34 *a, const mari_mat34 *b, int count)
{
    for (int joint = 0; joint < count; joint++) {
        for (int at = 0; at < 12; at++) {
            assert_near(a[joint].m[at / 4][at % 4], b[joint].m[at / 4][at % 4], 1e-4);
        }
    }
}

/* Covers the unused ends too, which must stay zero. */
static void assert_results_near(const result *got, const result *expected)
{
    assert_matrices_near(got->model, expected->model, most_joints + 1);
    for (int joint = 0; joint <= most_joints; joint++) {
        mari_transform a = got->local[joint], b = expected->local[joint];
        assert_vec3_near(a.translation, b.translation, 2e-6);
        assert_vec3_near(a.scale, b.scale, 5e-6);
        assert_near(mari_quat_dot(a.rotation, a.rotation), mari_quat_dot(b.rotation, b.rotation),
                    1e-6);
        assert_quat_near(a.rotation, b.rotation, 1e-5);
    }
    for (int index = 0; index <= most_scalars; index++) {
        assert_near(got->scalars[index], expected->scalars[index], 2e-6);
    }
}

static void compare_random_job(const scene *on, mari_random *random)
{
    static result expected, got;
    mari_layer layers[most_layers];
    mari_mat34 placement = mari_mat34_from_transform(test_random_transform(random, 3.0f, 0.2f));
    mari_pose_job job = {layers, below(random, most_layers + 1),
                         .placement = below(random, 2) ? &placement : NULL};
    for (int layer = 0; layer < job.layer_count; layer++) layers[layer] = random_layer(on, random);
    mari_poser_options options = {.scalar_count = below(random, most_scalars + 1)};
    options.kept_joints = below(random, 3) ? NULL : on->kept;
    options.skip_dropped = below(random, 2);
    for (mari_simd simd = 0; simd < MARI_SIMD_COUNT && test_use_simd(simd); simd++) {
        evaluate(simd ? &got : &expected, on->skeleton, &options, job);
        if (simd) assert_results_near(&got, &expected);
    }
}

static void compare_models(const scene *on)
{
    enum { characters = 2 };
    static mari_mat34 expected[most_joints + 1], got[most_joints + 1];
    int joints = on->skeleton->joint_count;
    if (joints * characters > most_joints) return;
    memset(expected, 0, sizeof expected);
    mari_skeleton_to_model(expected, on->skeleton, on->given);
    mari_skeleton_to_model(expected + joints, on->skeleton, on->given + joints);
    for (mari_simd simd = 0; simd < MARI_SIMD_COUNT && test_use_simd(simd); simd++) {
        mari_poser_options options = {.kept_joints = on->kept, .skip_dropped = true};
        mari_poser *poser = mari_poser_create(on->skeleton, &options, NULL);
        require(poser);
        void *scratch = malloc(mari_poser_scratch_size(poser));
        memset(got, 0, sizeof got);
        mari_pose_to_model(got, poser, on->given, characters, scratch);
        free(scratch);
        mari_poser_destroy(poser);
        assert_matrices_near(got, expected, most_joints + 1);
    }
}

static void free_scene(scene *made)
{
    for (int clip = 0; clip < clip_count; clip++) mari_clip_destroy(made->clips[clip]);
    mari_skeleton_destroy(made->skeleton);
}

static void every_instruction_set_matches_the_reference(void **state)
{
    (void)state;
    static const int sizes[] = {0, 1, 3, 8, 16, 17, 38, 67, most_joints};
    mari_random random = {11};
    for (int size = 0; size < MARI_COUNT_OF(sizes); size++) {
        static scene made;
        make_scene(&made, &random, sizes[size]);
        for (int job = 0; job < 150; job++) compare_random_job(&made, &random);
        compare_models(&made);
        free_scene(&made);
    }
}

static void dropped_joints_rest_and_their_ancestors_stay(void **state)
{
    const arm *of = *state;
    static result got;
    mari_layer layer = {of->bend, 1.0f, .weight = 1};
    mari_pose_job job = {&layer, .layer_count = 1};
    mari_poser_options options = {.kept_joints = (const bool[]){true, false, false}};
    evaluate(&got, of->skeleton, &options, job);
    assert_vec3_near(mari_mat34_translation(got.model[2]), ((mari_vec3){0, 2, 0}), 1e-4);
    options = (mari_poser_options){0, (const bool[]){false, true, false}, .skip_dropped = true};
    evaluate(&got, of->skeleton, &options, job);
    assert_vec3_near(mari_mat34_column(got.model[1], 0), ((mari_vec3){-1, 0, 0}), 1e-4);
    assert_near(mari_mat34_determinant(got.model[2]), 0.0, 0.0);
}

static void a_crowd_equals_its_characters_and_allocates_nothing(void **state)
{
    (void)state;
    enum { count = 24 };
    static scene made;
    static result together[count], alone;
    mari_random random = {5};
    make_scene(&made, &random, 67);
    mari_layer layers[count][3];
    mari_pose_job jobs[count];
    for (int at = 0; at < count; at++) {
        for (int layer = 0; layer < 3; layer++) layers[at][layer] = random_layer(&made, &random);
        result *out = &together[at];
        jobs[at] = (mari_pose_job){layers[at], 3, NULL, out->model, out->local, out->scalars};
    }
    for (mari_simd simd = 0; simd < MARI_SIMD_COUNT && test_use_simd(simd); simd++) {
        test_memory memory = {100, 0};
        mari_poser_options options = {.scalar_count = 9, .allocator = test_allocator(&memory)};
        mari_poser *poser = mari_poser_create(made.skeleton, &options, NULL);
        require(poser);
        void *scratch = malloc(mari_poser_scratch_size(poser));
        int grants_left = memory.grants_left;
        mari_pose_evaluate(poser, jobs, count, scratch);
        free(scratch);
        assert_int_equal(memory.grants_left, grants_left);
        for (int at = 0; at < count; at++) {
            evaluate(&alone, made.skeleton, &options, jobs[at]);
            assert_memory_equal(&alone, &together[at], sizeof alone);
            memory.grants_left = grants_left;
        }
        mari_poser_destroy(poser);
    }
    free_scene(&made);
}

enum { team_crowd = 21 }; /* two teams of eight, and some characters left over */

/* Half of the jobs are one clip or two, as in most crowds. A few ask for no matrices. */
static mari_pose_job random_crowd_job(const scene *on, mari_random *random, mari_layer layers[3],
                                      result *out)
{
    mari_pose_job job = {layers, 3, .model = below(random, 20) ? out->model : NULL};
    for (int layer = 0; layer < 3; layer++) layers[layer] = random_layer(on, random);
    if (below(random, 2)) {
        job.layer_count = 1 + below(random, 2);
        for (int layer = 0; layer < 2; layer++) {
            layers[layer] = (mari_layer){on->clips[below(random, clip_count)], layers[layer].time,
                                         .weight = mari_random_between(random, 0.4f, 1.5f)};
        }
    }
    if (!below(random, 3)) job.local = out->local;
    return job;
}

/* Scratch starts full of NaNs. Each call takes `batch` characters. */
static void evaluate_in_batches(const mari_poser *poser, const mari_pose_job *jobs, int batch)
{
    size_t size = mari_poser_scratch_size(poser);
    void *scratch = malloc(size);
    require(scratch);
    for (int first = 0; first < team_crowd; first += batch) {
        memset(scratch, 0xff, size);
        mari_pose_evaluate(poser, jobs + first, batch, scratch);
    }
    free(scratch);
}

static void compare_crowd(const scene *on, mari_random *random, const bool *kept)
{
    static result got[team_crowd], expected[team_crowd], alone[team_crowd];
    mari_layer layers[team_crowd][3];
    mari_pose_job jobs[team_crowd];
    mari_mat34 placement = mari_mat34_from_transform(test_random_transform(random, 3.0f, 0.2f));
    for (int who = 0; who < team_crowd; who++) {
        jobs[who] = random_crowd_job(on, random, layers[who], &got[who]);
        if (below(random, 2)) jobs[who].placement = &placement;
    }
    for (mari_simd simd = 0; simd < MARI_SIMD_COUNT && test_use_simd(simd); simd++) {
        mari_poser *poser =
            mari_poser_create(on->skeleton, &(mari_poser_options){.kept_joints = kept}, NULL);
        require(poser);
        memset(got, 0, sizeof got);
        evaluate_in_batches(poser, jobs, 1);
        memcpy(simd ? alone : expected, got, sizeof got);
        memset(got, 0, sizeof got);
        evaluate_in_batches(poser, jobs, team_crowd);
        mari_poser_destroy(poser);
        for (int who = 0; simd && who < team_crowd; who++) {
            assert_memory_equal(&got[who], &alone[who], sizeof *got);
            assert_results_near(&got[who], &expected[who]);
        }
    }
}

static void compare_crowd_models(const scene *on, mari_random *random)
{
    static mari_transform local[team_crowd * most_joints];
    static mari_mat34 together[team_crowd * most_joints], alone[most_joints], expected[most_joints];
    int joints = on->skeleton->joint_count;
    for (int at = 0; at < team_crowd * joints; at++) {
        local[at] = on->given[below(random, most_joints)];
        /* Exact zeros and mirrors make negative zeros, whose sign must agree too. */
        if (below(random, 2)) local[at].rotation = mari_quat_identity();
        if (!below(random, 4)) local[at].scale = mari_vec3_make(-1.0f, -1.0f, -1.0f);
    }
    for (mari_simd simd = 0; simd < MARI_SIMD_COUNT && test_use_simd(simd); simd++) {
        mari_poser *poser = mari_poser_create(on->skeleton, NULL, NULL);
        require(poser);
        void *scratch = malloc(mari_poser_scratch_size(poser));
        mari_pose_to_model(together, poser, local, team_crowd, scratch);
        for (int who = 0; who < team_crowd; who++) {
            mari_pose_to_model(alone, poser, local + who * joints, 1, scratch);
            assert_memory_equal(together + who * joints, alone, (size_t)joints * sizeof *alone);
            mari_skeleton_to_model(expected, on->skeleton, local + who * joints);
            assert_matrices_near(alone, expected, joints);
        }
        free(scratch);
        mari_poser_destroy(poser);
    }
}

static void a_team_gives_the_bits_of_its_members_alone(void **state)
{
    (void)state;
    static const int sizes[] = {0, 1, 3, 16, 17, 38, 67, most_joints};
    mari_random random = {7};
    for (int size = 0; size < MARI_COUNT_OF(sizes); size++) {
        static scene made;
        make_scene(&made, &random, sizes[size]);
        for (int round = 0; round < 8; round++) {
            compare_crowd(&made, &random, round % 4 == 3 ? made.kept : NULL);
        }
        compare_crowd_models(&made, &random);
        free_scene(&made);
    }
}

/* The root swings, the next 31 joints are held away from rest, and the others stay at rest. One
 * joint of those is shifted only by the second clip, which few characters play. */
static void held_and_resting_joints_keep_their_place_in_a_crowd(void **state)
{
    (void)state;
    enum { joints = 60, held = 32, shifted = 50, frames = 4 };
    static mari_transform locals[frames][joints];
    static result got[team_crowd];
    mari_random random = {3};
    mari_skeleton *skeleton = test_skeleton(&random, joints, 0.0f);
    for (int frame = 0; frame < frames; frame++) {
        memcpy(locals[frame], skeleton->rest, sizeof locals[frame]);
        locals[frame][0].rotation = about_z(10.0f * (float)frame);
        for (int joint = 1; joint < held; joint++) locals[frame][joint].rotation = about_z(40.0f);
        locals[frame][held - 1].translation.y += 0.25f;
    }
    mari_clip_desc desc = {skeleton, "held", frames, 30.0f, .locals = locals[0]};
    mari_clip *clips[2] = {test_compress(&desc, 1e-5f)};
    for (int frame = 0; frame < frames; frame++) locals[frame][shifted].translation.x += 0.5f;
    clips[1] = test_compress(&desc, 1e-5f);

    mari_layer layers[team_crowd];
    mari_pose_job jobs[team_crowd];
    for (int who = 0; who < team_crowd; who++) {
        layers[who] = (mari_layer){clips[who % 9 == 2], (float)(who % frames) / 30.0f, .weight = 1};
        jobs[who] = (mari_pose_job){&layers[who], 1, .model = got[who].model};
    }
    for (mari_simd simd = 0; simd < MARI_SIMD_COUNT && test_use_simd(simd); simd++) {
        mari_poser *poser = mari_poser_create(skeleton, NULL, NULL);
        require(poser);
        evaluate_in_batches(poser, jobs, team_crowd);
        mari_poser_destroy(poser);
        for (int who = 0; who < team_crowd; who++) {
            mari_transform local[joints];
            mari_mat34 expected[joints];
            memcpy(local, locals[who % frames], sizeof local);
            if (layers[who].clip == clips[0]) local[shifted] = skeleton->rest[shifted];
            mari_skeleton_to_model(expected, skeleton, local);
            for (int joint = 0; joint < joints; joint++) {
                assert_vec3_near(mari_mat34_translation(got[who].model[joint]),
                                 mari_mat34_translation(expected[joint]), 1e-4);
            }
        }
    }
    mari_clip_destroy(clips[0]);
    mari_clip_destroy(clips[1]);
    mari_skeleton_destroy(skeleton);
}

static void a_pose_may_be_blended_in_place(void **state)
{
    const arm *of = *state;
    for (mari_simd simd = 0; simd < MARI_SIMD_COUNT && test_use_simd(simd); simd++) {
        mari_transform local[3];
        float scalar = 0.0f;
        mari_clip_sample(local, &scalar, of->bend, 1.0f);
        mari_layer layer = {.weight = 0.5f, .local = local, .scalars = &scalar};
        mari_pose_job job = {&layer, 1, .local = local, .scalars = &scalar};
        mari_poser *poser =
            mari_poser_create(of->skeleton, &(mari_poser_options){.scalar_count = 1}, NULL);
        require(poser);
        void *scratch = malloc(mari_poser_scratch_size(poser));
        mari_pose_evaluate(poser, &job, 1, scratch);
        free(scratch);
        mari_poser_destroy(poser);
        assert_quat_near(local[1].rotation, about_z(45), 1e-4);
        assert_near(scalar, 0.5, 1e-6);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_clip_follows_its_closed_form),
        cmocka_unit_test(times_clamp_or_wrap),
        cmocka_unit_test(weights_share_a_group_and_rest_fills_it),
        cmocka_unit_test(an_override_covers_only_its_mask),
        cmocka_unit_test(an_additive_layer_adds_its_difference),
        cmocka_unit_test(every_instruction_set_matches_the_reference),
        cmocka_unit_test(dropped_joints_rest_and_their_ancestors_stay),
        cmocka_unit_test(a_crowd_equals_its_characters_and_allocates_nothing),
        cmocka_unit_test(a_team_gives_the_bits_of_its_members_alone),
        cmocka_unit_test(held_and_resting_joints_keep_their_place_in_a_crowd),
        cmocka_unit_test(a_pose_may_be_blended_in_place),
    };
    return cmocka_run_group_tests(tests, make_arm, free_arm);
}
