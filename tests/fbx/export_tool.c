/* fbx_export AVATAR OUTPUT keep|extract|animation
 * Writes a take that bends every joint, and prints as JSON where its joints and vertices are in a
 * few frames, for scripts to compare with what other programs read from the output. */
#include "base/random.h"
#include "export/truth.h"
#include "harness/checked.h"
#include <marionette/export.h>
#include <string.h>

enum { frame_count = 31, printed_every = 10, vertex_step = 37 };

/* The hips tumble through gimbal lock, and the other joints sway. */
static void animate(mari_take *take, bool extract)
{
    const mari_avatar *avatar = take->avatar;
    int hips = avatar->humanoid.joints[MARI_BONE_HIPS];
    for (int frame = 0; frame < frame_count; frame++) {
        float phase = (float)frame / (frame_count - 1);
        mari_transform *locals = mari_take_locals(take, frame);
        mari_random random = {7};
        for (int bone = 0; bone < MARI_BONE_COUNT; bone++) {
            int joint = avatar->humanoid.joints[bone];
            float sway[3];
            for (int i = 0; i < 3; i++)
                sway[i] = 0.4f * sinf(mari_random_between(&random, 2.0f, 9.0f) * phase);
            mari_vec3 turn = joint == hips ? (mari_vec3){0.0f, 1.5f * MARI_PI * phase, 0.0f}
                                           : (mari_vec3){sway[0], sway[1], sway[2]};
            if (joint != MARI_NONE)
                locals[joint].rotation =
                    mari_quat_mul(locals[joint].rotation, mari_quat_from_rotation_vector(turn));
        }
        if (hips != MARI_NONE)
            locals[hips].translation =
                mari_vec3_scale(locals[hips].translation, 1.0f + 0.2f * phase);
        for (int morph = 0; morph < avatar->morph_count; morph += 3)
            mari_take_morphs(take, frame)[morph] = 0.5f * phase;
        take->travel[frame].translation.z = 2.0f * phase;
        take->travel[frame].rotation = mari_quat_from_axis_angle(MARI_AXIS_Y, phase);
    }
    if (!extract) return;
    take->root_motion = MARI_ROOT_MOTION_EXTRACT;
    take->placement = (mari_transform){
        {1.0f, 0.0f, 0.0f}, mari_quat_from_axis_angle(MARI_AXIS_Y, 0.5f), {1.5f, 1.5f, 1.5f}};
}

int main(int argc, char **argv)
{
    require(argc == 4);
    mari_error error;
    mari_avatar *avatar = test_load_avatar(argv[1]);
    mari_take *take = mari_take_create(avatar, "bend", frame_count, 30.0f, &error);
    assert_done(take, error);
    animate(take, strcmp(argv[3], "extract") == 0);
    mari_export_options options = mari_export_defaults();
    if (strcmp(argv[3], "animation") == 0) options.content = MARI_EXPORT_ANIMATION_ONLY;
    const mari_take *takes[] = {take};
    assert_done(mari_export(argv[2], avatar, takes, 1, &options, &error), error);
    truth_print(avatar, takes, 1, vertex_step, printed_every);
    mari_take_destroy(take);
    mari_avatar_destroy(avatar);
    return 0;
}
