#include "export/fixture.h"

#include "body/deformer.h"
#include "harness/harness.h"
#include <stdlib.h>

mari_avatar *fixture_avatar_from(mari_bytes file)
{
    mari_error error;
    mari_avatar *avatar = mari_avatar_from_bytes(file, NULL, &error);
    assert_done(avatar, error);
    return avatar;
}

static void sway(mari_transform *local, int joint, float phase)
{
    float seed = (float)joint;
    mari_vec3 turn = {sinf(phase + seed), sinf(0.7f * phase + 2.0f * seed), cosf(phase - seed)};
    local[joint].rotation = mari_quat_mul(
        local[joint].rotation, mari_quat_from_rotation_vector(mari_vec3_scale(turn, 0.2f)));
}

static void pose_frame(mari_transform *local, const mari_avatar *avatar, float time, int variant)
{
    float phase = 3.0f * time + (float)variant;
    int hips = avatar->humanoid.joints[MARI_BONE_HIPS];
    for (int joint = 0; hips == MARI_NONE && joint < avatar->skeleton->joint_count; joint++)
        sway(local, joint, phase);
    if (hips == MARI_NONE) return;
    for (int bone = 0; bone < MARI_BONE_COUNT; bone++) {
        int joint = avatar->humanoid.joints[bone];
        if (joint != MARI_NONE) sway(local, joint, phase);
    }
    for (int i = 0; variant % 2 && i < avatar->springs.chain_count; i++) {
        int joint = avatar->springs.chains[i].bones[0].joint;
        sway(local, joint, phase);
    }
    float stride = 0.5f * mari_vec3_length(local[hips].translation);
    local[hips].translation.z += stride * time;
    local[hips].rotation =
        mari_quat_mul(mari_quat_from_axis_angle(MARI_AXIS_Y, 5.0f * time), local[hips].rotation);
}

mari_take *fixture_take(const mari_avatar *avatar, const char *name, int frame_count, int variant)
{
    mari_error error;
    mari_take *take = mari_take_create(avatar, name, frame_count, variant ? 24.0f : 30.0f, &error);
    assert_done(take, error);
    take->gaze = MARI_NEW(&take->arena, mari_gaze_angles, frame_count);
    require(take->gaze);
    for (int frame = 0; frame < frame_count; frame++) {
        float time = (float)frame / take->frame_rate;
        pose_frame(mari_take_locals(take, frame), avatar, time, variant);
        take->gaze[frame] = (mari_gaze_angles){0.5f * sinf(4.0f * time), 0.3f * cosf(time)};
        float *weights = mari_take_expressions(take, frame);
        for (int i = 0; i < avatar->expression_count; i++) {
            if (avatar->expressions[i].group != MARI_EXPRESSION_GROUP_GAZE)
                weights[i] = mari_max(0.0f, 0.7f * sinf(5.0f * time + (float)(i + variant)));
        }
        mari_expressions_to_morphs(mari_take_morphs(take, frame), avatar->morph_count,
                                   avatar->expressions, avatar->expression_count, weights, 1);
    }
    return take;
}

void fixture_place(mari_take *take)
{
    take->placement = (mari_transform){
        {1.0f, 0.0f, -2.0f}, mari_quat_from_axis_angle(MARI_AXIS_Y, 1.0f), {1.5f, 1.5f, 1.5f}};
    take->root_motion = MARI_ROOT_MOTION_EXTRACT;
    for (int frame = 0; frame < take->frame_count; frame++) {
        take->travel[frame].translation.x = 0.03f * (float)frame;
        take->travel[frame].rotation = mari_quat_from_axis_angle(MARI_AXIS_Y, 0.02f * (float)frame);
    }
}

mari_vec3 *fixture_skin(const mari_take *take, int frame)
{
    mari_error error;
    mari_vec3 *positions = calloc((size_t)take->avatar->vertex_count + 1, sizeof *positions);
    mari_deformer *deformer = mari_deformer_create(take->avatar, false, 1, &error);
    require(positions);
    assert_done(deformer, error);
    mari_deformer_run(positions, NULL, deformer, 0, take, frame);
    mari_deformer_destroy(deformer);
    for (int i = 0; i < take->avatar->vertex_count; i++)
        positions[i] = mari_transform_point(mari_take_root(take, frame), positions[i]);
    return positions;
}
