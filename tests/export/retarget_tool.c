/* export_retarget AVATAR MOTION: prints what `marionette retarget` should have written. */
#include "export/fixture.h"
#include "export/truth.h"
#include "harness/checked.h"
#include "harness/harness.h"
#include <marionette/retarget.h>

int main(int argc, char **argv)
{
    require(argc == 3);
    mari_error error;
    mari_avatar *avatar = test_load_avatar(argv[1]);
    mari_motion *motion = test_load_motion(argv[2]);
    mari_take *take = mari_retarget(NULL, avatar, motion, 0, NULL, &error);
    assert_done(take, error);
    truth_print(avatar, (const mari_take *[]){take}, 1, 1, 0);
    mari_take_destroy(take);
    mari_motion_destroy(motion);
    mari_avatar_destroy(avatar);
    return 0;
}
