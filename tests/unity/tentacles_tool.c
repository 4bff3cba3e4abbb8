/* unity_tentacles FOLDER: bakes the generated avatar, for what the built-in sample lacks. */
#include "harness/generated_avatar.h"
#include "harness/harness.h"
#include <marionette/bake.h>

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
    require(count == 2);
    bake_generated(words[1]);
    return 0;
}
