/* bake_tentacles FOLDER [vat] [dual] [stretched] [once] [web] [compress] [blocks]
 * Bakes the generated avatar for the players' tests, with what the built-in sample lacks. The web
 * page takes three.js from the folder $THREE. */
#include "harness/checked.h"
#include "harness/generated_avatar.h"
#include "harness/words.h"
#include <stdlib.h>

/* In half a second it goes 0.45 m along +Z and turns by 1.5 radians. */
static mari_take *make_arc(const mari_avatar *avatar, const char *name, float vigour,
                           mari_root_motion root_motion)
{
    mari_take *take = test_generate_take(avatar, name, 16, vigour);
    take->root_motion = root_motion;
    for (int frame = 0; frame < take->frame_count; frame++) {
        take->travel[frame].translation.z = 0.03f * (float)frame;
        take->travel[frame].rotation = mari_quat_from_axis_angle(MARI_AXIS_Y, 0.1f * (float)frame);
    }
    return take;
}

/* A wide outline, whose width follows the checks as they scroll. */
static void ripple_outline(mari_material *material)
{
    material->slots[MARI_SLOT_OUTLINE_WIDTH] = material->slots[MARI_SLOT_BASE];
    material->mtoon.outline_width = 0.1f;
    material->mtoon.uv_scroll_speed.y = 0.3f;
}

/* The clips are "wave", or else "once", which does not loop, and then "arc". */
int main(int argc, char **argv)
{
    require(argc >= 2);
    char **words = argv + 2;
    bool once = test_asked(words, "once");
    mari_avatar *avatar = test_generate_avatar((test_tentacles){4, 10, 25, 8, 8});
    if (test_asked(words, "stretched")) ripple_outline(&avatar->materials[0]);
    mari_take *first = once ? make_arc(avatar, "once", 1, MARI_ROOT_MOTION_IN_PLACE)
                            : test_generate_take(avatar, "wave", 31, 1);
    first->loops = !once;
    mari_take *arc = make_arc(avatar, "arc", -1.5f, MARI_ROOT_MOTION_EXTRACT);
    for (int frame = 0; test_asked(words, "stretched") && frame < arc->frame_count; frame++)
        mari_take_locals(arc, frame)[3].scale.x = 2;

    mari_bake_options options =
        test_bake_options(test_asked(words, "vat") ? MARI_BAKE_VAT : MARI_BAKE_BONES);
    options.dual_quaternion = test_asked(words, "dual");
    options.block_textures = test_asked(words, "blocks");
    if (options.block_textures) options.texture_size = 64; /* or such small pictures would grow */
    mari_bake *bake = test_bake_takes(avatar, (const mari_take *[]){first, arc}, 2, &options);
    mari_bake_save_options save = {.web = test_asked(words, "web"),
                                   .three_folder = getenv("THREE"),
                                   .compress = test_asked(words, "compress")};
    mari_error error;
    assert_done(mari_bake_save(bake, argv[1], &save, &error), error);
    mari_bake_destroy(bake);
    mari_take_destroy(first);
    mari_take_destroy(arc);
    mari_avatar_destroy(avatar);
    return 0;
}
