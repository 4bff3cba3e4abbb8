/* unity_sample FOLDER            writes the files of the built-in sample, without the demo's
 * pictures unity_sample FOLDER generated  bakes the generated avatar, for what the sample lacks */
#include "base/buffer.h"
#include "harness/generated_avatar.h"
#include "harness/harness.h"
#include "support/file.h"
#include <marionette/bake.h>
#include <marionette/sample.h>

static void write_sample(const char *folder)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_buffer file = {0};
    mari_error error;
    for (mari_sample_clip clip = 0; clip <= MARI_SAMPLE_CLIP_COUNT; clip++) {
        bool avatar = clip == MARI_SAMPLE_CLIP_COUNT;
        const char *name = avatar ? "avatar.vrm" : mari_sample_motion_file_name(clip);
        assert_done(avatar ? mari_sample_avatar_to_bytes(&file, &error)
                           : mari_sample_motion_to_bytes(&file, clip, &error),
                    error);
        assert_done(
            mari_file_write(mari_path_join(&arena, folder, name), mari_buffer_bytes(&file), &error),
            error);
    }
    mari_buffer_release(&file);
    mari_arena_release(&arena);
}

/* In half a second "arc" goes 0.45 m along +Z and turns by 1.5 radians; "once" does the same on
 * the spot, and does not loop. */
static void bake_generated(const char *folder)
{
    mari_avatar *avatar = test_generate_avatar((test_tentacles){4, 10, 25, 8, 8});
    mari_take *takes[] = {test_generate_take(avatar, "once", 16, 1),
                          test_generate_take(avatar, "arc", 16, -1.5f)};
    takes[0]->loops = false;
    takes[0]->root_motion = MARI_ROOT_MOTION_IN_PLACE;
    takes[1]->root_motion = MARI_ROOT_MOTION_EXTRACT;
    for (int frame = 0; frame < 16; frame++) {
        mari_transform *travel = &takes[1]->travel[frame];
        travel->translation.z = 0.03f * (float)frame;
        travel->rotation = mari_quat_from_axis_angle(MARI_AXIS_Y, 0.1f * (float)frame);
        takes[0]->travel[frame] = *travel;
        mari_take_locals(takes[1], frame)[3].scale.x = 2;
    }
    mari_error error;
    mari_bake *bake = mari_bake_create(avatar, (const mari_take *const *)takes, 2, NULL, &error);
    assert_done(bake && mari_bake_save(bake, folder, NULL, &error), error);
    mari_bake_destroy(bake);
    for (int i = 0; i < MARI_COUNT_OF(takes); i++) mari_take_destroy(takes[i]);
    mari_avatar_destroy(avatar);
}

int main(int count, char **words)
{
    require(count == 2 || count == 3);
    (count == 2 ? write_sample : bake_generated)(words[1]);
    return 0;
}
