/* The avatar at one moment of a take. */
#include "studio/preview.h"

bool mari_preview_pose_begin(mari_preview_pose *pose, const mari_avatar *avatar, mari_arena *arena,
                             mari_error *error)
{
    int joint_count = avatar->skeleton->joint_count;
    *pose = (mari_preview_pose){.local = MARI_NEW(arena, mari_transform, joint_count),
                                .world = MARI_NEW(arena, mari_mat34, joint_count),
                                .palette = MARI_NEW(arena, mari_mat34, avatar->bind_count),
                                .morphs = MARI_NEW(arena, float, avatar->morph_count),
                                .expressions = MARI_NEW(arena, float, avatar->expression_count)};
    return mari_arena_check(arena, error);
}

static void mix(float *mixed, const float *from, const float *to, int count, float t)
{
    for (int i = 0; i < count; i++) mixed[i] = mari_lerp(from[i], to[i], t);
}

void mari_preview_pose_replace(mari_preview_pose *pose, const mari_avatar *avatar,
                               const mari_transform *local)
{
    mari_skeleton_to_model(pose->world, avatar->skeleton, local);
    mari_mat34 world_from_model = mari_mat34_from_transform(pose->root);
    for (int joint = 0; joint < avatar->skeleton->joint_count; joint++) {
        pose->local[joint] = local[joint];
        pose->world[joint] = mari_mat34_mul(world_from_model, pose->world[joint]);
    }
    mari_avatar_palette(pose->palette, avatar, pose->world);
}

void mari_preview_pose_bind(mari_preview_pose *pose, const mari_avatar *avatar)
{
    mari_transform place = pose->root;
    mari_vec3 hips = mari_mat34_translation(pose->world[avatar->humanoid.joints[MARI_BONE_HIPS]]);
    place.translation.x = hips.x;
    place.translation.z = hips.z;
    const mari_skeleton *skeleton = avatar->skeleton;
    mari_mat34 world_from_mesh = mari_mat34_from_transform(place);
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        int parent = skeleton->parents[joint];
        /* The rigger's bind `i` is of joint `i`, and what comes later, such as a prop, rides. */
        bool is_bound = joint < avatar->skins[0].bind_count && avatar->binds[joint].joint == joint;
        pose->world[joint] =
            is_bound ? mari_mat34_mul(world_from_mesh,
                                      mari_mat34_inverse(avatar->binds[joint].joint_from_mesh))
                     : mari_mat34_mul(parent == MARI_NONE ? world_from_mesh : pose->world[parent],
                                      mari_mat34_from_transform(skeleton->rest[joint]));
    }
    mari_avatar_palette(pose->palette, avatar, pose->world);
}

void mari_preview_pose_set(mari_preview_pose *pose, const mari_take *take, float time,
                           mari_vec3 shift)
{
    const mari_avatar *avatar = take->avatar;
    float at = mari_clamp(time * take->frame_rate, 0.0f, (float)(take->frame_count - 1));
    int before = (int)at, after = mari_min_int(before + 1, take->frame_count - 1);
    float t = at - (float)before;
    pose->frame = t < 0.5f ? before : after;
    pose->root = mari_transform_lerp(mari_take_root(take, before), mari_take_root(take, after), t);
    pose->root.translation = mari_vec3_add(pose->root.translation, shift);

    mari_take_sample(pose->local, take, time);
    mari_preview_pose_replace(pose, avatar, pose->local);
    mix(pose->morphs, mari_take_morphs(take, before), mari_take_morphs(take, after),
        avatar->morph_count, t);
    mix(pose->expressions, mari_take_expressions(take, before), mari_take_expressions(take, after),
        avatar->expression_count, t);
}
