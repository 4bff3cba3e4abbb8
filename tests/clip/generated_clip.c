#include "clip/generated_clip.h"

#include "anim/skeleton.h"
#include "base/buffer.h"

#include <stdio.h>

static bool by_chance(mari_random *random, float share)
{
    return mari_random_between(random, 0.0f, 1.0f) < share;
}

mari_skeleton *test_skeleton(mari_random *random, int joint_count, float unevenness)
{
    enum { most_joints = 2048 };
    static int parents[most_joints];
    static mari_transform rest[most_joints];
    static char texts[most_joints][24];
    static const char *names[most_joints];
    require(joint_count <= most_joints);
    for (int joint = 0; joint < joint_count; joint++) {
        int any_before = (int)(mari_random_bits(random) % (uint64_t)(joint + 1)) - 1;
        parents[joint] = by_chance(random, 0.7f) ? joint - 1 : any_before;
        rest[joint] = test_random_transform(random, MARI_PI, unevenness);
        rest[joint].translation = mari_vec3_scale(rest[joint].translation, 0.1f);
        snprintf(texts[joint], sizeof texts[joint], "骨_%d", joint);
        names[joint] = texts[joint];
    }
    mari_error error;
    mari_skeleton_desc desc = {joint_count, parents, rest, names};
    mari_skeleton *skeleton = mari_skeleton_create(&desc, NULL, &error);
    assert_done(skeleton, error);
    return skeleton;
}

static void animate_joint(mari_transform *locals, mari_random *random,
                          const mari_skeleton *skeleton, int joint, test_motion motion)
{
    bool rests = joint % 7 == 6 || joint / 16 == 2, held = joint % 11 == 10;
    bool moves = joint == 0 || by_chance(random, motion.moving_share);
    bool scales = by_chance(random, motion.scaling_share);
    mari_vec3 first = test_random_axis(random), second = test_random_axis(random);
    float speed = mari_random_between(random, 0.02f, 0.2f);
    for (int frame = 0; frame < motion.frame_count; frame++) {
        float phase = 1.0f + (held ? 0.0f : speed * (float)frame);
        mari_vec3 wave = mari_vec3_add_scaled(mari_vec3_scale(first, 0.6f * sinf(phase)), second,
                                              0.4f * cosf(1.7f * phase));
        mari_transform *local = &locals[frame * skeleton->joint_count + joint];
        *local = skeleton->rest[joint];
        if (rests) continue;
        mari_quat turn = mari_quat_from_rotation_vector(mari_vec3_scale(wave, motion.swing));
        local->rotation = mari_quat_mul(local->rotation, turn);
        if (frame % 5 == 3) local->rotation = mari_quat_nearest(local->rotation, turn);
        if (moves) local->translation = mari_vec3_add_scaled(local->translation, wave, 0.2f);
        if (scales) local->scale = mari_vec3_add_scaled(local->scale, wave, 0.2f);
    }
}

mari_clip_desc test_clip_desc(mari_arena *arena, mari_random *random, const mari_skeleton *skeleton,
                              test_motion motion)
{
    mari_transform *locals =
        MARI_NEW(arena, mari_transform, motion.frame_count * skeleton->joint_count);
    float *scalars = MARI_NEW(arena, float, motion.frame_count *motion.scalar_count);
    require(locals && scalars);
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        animate_joint(locals, random, skeleton, joint, motion);
    }
    for (int index = 0; index < motion.scalar_count; index++) {
        float phase = mari_random_between(random, 0.0f, 6.0f);
        for (int frame = 0; frame < motion.frame_count && index % 3 != 2; frame++) {
            scalars[frame * motion.scalar_count + index] =
                mari_clamp(1.5f * sinf(phase + 0.3f * (float)frame), 0.0f, 1.0f);
        }
    }
    return (mari_clip_desc){.skeleton = skeleton,
                            .name = "generated",
                            .frame_count = motion.frame_count,
                            .frame_rate = 30.0f,
                            .loops = motion.loops,
                            .locals = locals,
                            .scalar_count = motion.scalar_count,
                            .scalars = scalars};
}

mari_clip *test_compress(const mari_clip_desc *desc, float tolerance)
{
    mari_clip_options options = mari_clip_defaults();
    options.tolerance = tolerance;
    mari_error error;
    mari_clip *clip = mari_clip_create(desc, &options, &error);
    assert_done(clip, error);
    return clip;
}

mari_clip *test_reload(const mari_clip *clip, bool with_skeleton)
{
    mari_buffer bytes = {0};
    mari_error error;
    assert_done(mari_clip_to_bytes(&bytes, clip, with_skeleton, &error), error);
    const mari_skeleton *skeleton = with_skeleton ? NULL : mari_clip_skeleton(clip);
    mari_clip *loaded = mari_clip_from_bytes(mari_buffer_bytes(&bytes), skeleton, NULL, &error);
    assert_done(loaded, error);
    mari_buffer_release(&bytes);
    return loaded;
}

static double shell_error(mari_mat34 source, mari_mat34 played)
{
    double worst = 0.0;
    for (int point = 0; point < 14; point++) {
        float corner[3] = {point & 1 ? 1.0f : -1.0f, point & 2 ? 1.0f : -1.0f,
                           point & 4 ? 1.0f : -1.0f};
        float axis[3] = {0};
        axis[point % 3] = point < 11 ? 1.0f : -1.0f;
        const float *d = point < 8 ? corner : axis;
        float length = mari_vec3_length(mari_mat34_vector(source, (mari_vec3){d[0], d[1], d[2]}));
        double sum = 0.0, reach = length > 0.0f ? 0.03 / length : 0.0;
        for (int row = 0; row < 3; row++) {
            double moved = (double)played.m[row][3] - source.m[row][3];
            for (int column = 0; column < 3; column++) {
                moved +=
                    ((double)played.m[row][column] - source.m[row][column]) * d[column] * reach;
            }
            sum += moved * moved;
        }
        if (!(sqrt(sum) <= worst)) worst = sqrt(sum);
    }
    return worst;
}

double test_clip_error(const mari_clip *clip, const mari_clip_desc *desc)
{
    int count = desc->skeleton->joint_count;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_transform *local = MARI_NEW(&arena, mari_transform, count);
    mari_mat34 *source = MARI_NEW(&arena, mari_mat34, count);
    mari_mat34 *played = MARI_NEW(&arena, mari_mat34, count);
    require(local && source && played);
    double worst = 0.0;
    for (int frame = 0; frame < desc->frame_count; frame++) {
        mari_clip_sample(local, NULL, clip, (float)frame / desc->frame_rate);
        mari_skeleton_to_model(played, desc->skeleton, local);
        mari_skeleton_to_model(source, desc->skeleton, desc->locals + frame * count);
        for (int joint = 0; joint < count; joint++) {
            double error = shell_error(source[joint], played[joint]);
            if (!(error <= worst)) worst = error;
        }
    }
    mari_arena_release(&arena);
    return worst;
}
