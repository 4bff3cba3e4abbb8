#include "fixture.h"

#include "body/deformer.h"
#include "body/parts.h"
#include "retarget/map/mapping.h"
#include "sample/sample.h"
#include <string.h>

enum { most_kept = 256 };
static mari_arena arena = {.budget = SIZE_MAX};
static mari_avatar *avatars[most_kept];
static mari_motion *motions[most_kept];
static mari_take *takes[most_kept];
static int kept;

int release_all(void **state)
{
    (void)state;
    for (; kept > 0; kept--) {
        mari_take_destroy(takes[kept - 1]);
        mari_motion_destroy(motions[kept - 1]);
        mari_avatar_destroy(avatars[kept - 1]);
    }
    mari_arena_release(&arena);
    return 0;
}

static void keep(mari_avatar *avatar, mari_motion *motion, mari_take *take, const mari_error *error)
{
    assert_done(avatar || motion || take, *error);
    require(kept < most_kept);
    avatars[kept] = avatar;
    motions[kept] = motion;
    takes[kept++] = take;
}

void *scratch(size_t count, size_t size)
{
    void *memory = mari_arena_alloc(&arena, count, size);
    require(memory);
    return memory;
}

mari_avatar *avatar_named(const char *name)
{
    mari_error error;
    mari_avatar *avatar =
        name ? mari_avatar_load(test_corpus_path(name), NULL, &error) : mari_sample_avatar(&error);
    keep(avatar, NULL, NULL, &error);
    return avatar;
}

mari_motion *motion_named(const char *name)
{
    mari_error error;
    mari_motion *motion = mari_motion_load(test_corpus_path(name), NULL, &error);
    keep(NULL, motion, NULL, &error);
    return motion;
}

mari_motion *sample_motion(mari_sample_clip clip)
{
    mari_error error;
    mari_motion *motion = mari_sample_motion(clip, &error);
    keep(NULL, motion, NULL, &error);
    return motion;
}

mari_motion *motion_from(mari_bytes file)
{
    mari_error error;
    mari_motion *motion = mari_motion_from_bytes(file, NULL, &error);
    keep(NULL, motion, NULL, &error);
    return motion;
}

mari_avatar *bare_adult(void)
{
    mari_error error;
    mari_avatar *avatar = mari_performer_create(&error);
    keep(avatar, NULL, NULL, &error);
    return avatar;
}

static int moving_clip(const mari_motion *motion)
{
    int clip = 0;
    while (clip + 1 < motion->clip_count && !mari_motion_clip_moves(&motion->clips[clip])) clip++;
    return clip;
}

mari_take *take_and_report(mari_retarget_report *report, const mari_avatar *avatar,
                           const mari_motion *motion, const mari_retarget_options *options)
{
    mari_error error;
    mari_take *take = mari_retarget(report, avatar, motion, moving_clip(motion), options, &error);
    keep(NULL, NULL, take, &error);
    return take;
}

mari_take *take_of(const mari_avatar *avatar, const mari_motion *motion,
                   const mari_retarget_options *options)
{
    return take_and_report(NULL, avatar, motion, options);
}

mari_transform bone_in(const mari_take *take, int frame, mari_bone bone)
{
    const mari_transform *local = mari_take_pose(take, frame);
    mari_transform model = mari_transform_identity();
    for (int joint = take->avatar->humanoid.joints[bone]; joint != MARI_NONE;
         joint = take->avatar->skeleton->parents[joint]) {
        model = mari_transform_mul(local[joint], model);
    }
    return mari_transform_mul(mari_take_root(take, frame), model);
}

mari_vec3 bone_at(const mari_take *take, int frame, mari_bone bone)
{
    return bone_in(take, frame, bone).translation;
}

mari_vec3 *skin_of(const mari_take *take)
{
    mari_error error;
    size_t count = (size_t)take->avatar->vertex_count;
    mari_vec3 *skin = scratch(count * (size_t)take->frame_count, sizeof *skin);
    mari_deformer *deformer = mari_deformer_create(take->avatar, false, 1, &error);
    assert_done(deformer, error);
    for (int frame = 0; frame < take->frame_count; frame++)
        mari_deformer_run(skin + (size_t)frame * count, NULL, deformer, 0, take, frame);
    mari_deformer_destroy(deformer);
    return skin;
}

bool *vertices_of(const mari_avatar *avatar, mari_bone first, mari_bone last)
{
    const uint8_t *parts = mari_avatar_vertex_parts(&arena, avatar);
    bool *chosen = scratch((size_t)avatar->vertex_count, sizeof *chosen);
    for (int v = 0; v < avatar->vertex_count; v++)
        chosen[v] = parts[v] >= first && parts[v] <= last;
    return chosen;
}

static void change_axes(mari_transform *local, const mari_skeleton *skeleton, const mari_quat *axes)
{
    for (int joint = 0; axes && joint < skeleton->joint_count; joint++) {
        mari_transform undo = mari_transform_identity();
        if (skeleton->parents[joint] != MARI_NONE)
            undo.rotation = mari_quat_inverse(axes[skeleton->parents[joint]]);
        local[joint] = mari_transform_mul(undo, local[joint]);
        local[joint].rotation = mari_quat_mul(local[joint].rotation, axes[joint]);
    }
}

static mari_motion_clip rebuilt_clip(const mari_motion *motion, rig_change change)
{
    int joints = motion->skeleton->joint_count, clip = moving_clip(motion);
    int keys = (int)lroundf(motion->clips[clip].duration * 30.0f) + 1;
    mari_transform *local = scratch((size_t)joints, sizeof *local);
    mari_track *tracks = scratch(2 * (size_t)joints, sizeof *tracks);
    float *times = scratch((size_t)keys, sizeof *times);
    mari_vec3 *places = scratch((size_t)joints * (size_t)keys, sizeof *places);
    mari_quat *turns = scratch((size_t)joints * (size_t)keys, sizeof *turns);
    for (int key = 0; key < keys; key++) {
        times[key] = motion->clips[clip].duration * (float)key / (float)(keys - 1);
        mari_motion_sample(local, motion, clip, times[key]);
        mari_vec3 *hips = &local[motion->humanoid.joints[MARI_BONE_HIPS]].translation;
        *hips = mari_vec3_add_scaled(*hips, change.belt, times[key]);
        if (change.edit) change.edit(local, motion, times[key]);
        change_axes(local, motion->skeleton, change.axes);
        for (int joint = 0; joint < joints; joint++) {
            places[joint * keys + key] = local[joint].translation;
            turns[joint * keys + key] = local[joint].rotation;
        }
    }
    for (int i = 0; i < 2 * joints; i++) {
        const float *values = i % 2 ? &turns[i / 2 * keys].x : &places[i / 2 * keys].x;
        tracks[i] = (mari_track){i % 2 ? MARI_TRACK_ROTATION : MARI_TRACK_TRANSLATION,
                                 i / 2,
                                 NULL,
                                 {.interpolation = MARI_INTERPOLATION_LINEAR,
                                  .width = 3 + i % 2,
                                  .key_count = keys,
                                  .times = times,
                                  .values = values}};
    }
    return (mari_motion_clip){"rebuilt", times[keys - 1], 30.0f, 2 * joints, .tracks = tracks};
}

mari_motion *rebuilt(const mari_motion *motion, rig_change change)
{
    const mari_skeleton *old = motion->skeleton;
    mari_error error;
    mari_load_options options = mari_load_defaults();
    mari_motion *copy = mari_motion_create(&options, &error);
    keep(NULL, copy, NULL, &error);
    mari_transform *rest =
        MARI_COPY(&arena, mari_transform, change.rest ? change.rest : old->rest, old->joint_count);
    change_axes(rest, old, change.axes);
    for (int joint = 0; change.zero_rest && joint < old->joint_count; joint++)
        rest[joint].rotation = mari_quat_identity();
    mari_skeleton_desc desc = {old->joint_count, old->parents, rest,
                               change.nameless ? NULL : old->names};
    copy->skeleton = mari_skeleton_create(&desc, NULL, &error);
    assert_done(copy->skeleton, error);
    copy->states_units = motion->states_units && !change.zero_rest;
    copy->clip_count = 1;
    copy->clips = scratch(1, sizeof *copy->clips);
    copy->clips[0] = rebuilt_clip(motion, change);
    assert_done(
        mari_map_bones(&copy->humanoid, &copy->mapped_by, copy->skeleton, copy, NULL, &error),
        error);
    return copy;
}
