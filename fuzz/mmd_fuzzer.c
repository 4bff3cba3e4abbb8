/* PMX models, VMD motions, VPD poses, and the BMP and TGA textures of models. */
#include "formats/mmd/read.h"
#include "read_avatar.h"
#include "read_motion.h"
#include "support/image.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static mari_load_options small_limits(void)
{
    mari_load_options options = mari_load_defaults();
    options.limits.memory_bytes = (size_t)32 << 20;
    options.limits.frames = 400;
    return options;
}

static mari_motion *read_short_dance(mari_bytes file, const mari_load_options *ignored,
                                     mari_error *error)
{
    (void)ignored;
    mari_load_options options = small_limits();
    return mari_motion_from_mmd(file, &options, error);
}

static void check_avatar(const mari_avatar *avatar)
{
    for (int i = 0; i < avatar->mesh_count; i++) fuzz_check_mesh(avatar, &avatar->meshes[i]);
    mari_springs *springs = mari_springs_create(&avatar->springs, avatar->skeleton, NULL, NULL);
    if (!springs) abort();
    mari_springs_destroy(springs);
}

/* The model is also given a pose to solve, so that its IK and append bones run. */
static void read_model(mari_bytes file)
{
    static const char pose[] = "\xef\xbb\xbfVocaloid Pose Data file\na;1;Bone0{センター\n"
                               "1,-2,0;0,0.6,0,0.8;}";
    mari_load_options options = small_limits();
    mari_avatar *avatar = mari_avatar_from_pmx(file, &options, NULL);
    if (avatar) check_avatar(avatar);
    mari_avatar_destroy(avatar);

    mari_motion *model = mari_motion_from_pmx(file, &options, NULL);
    if (!model) return;
    mari_motion *keyed =
        mari_motion_from_mmd((mari_bytes){(const uint8_t *)pose, sizeof pose - 1}, &options, NULL);
    mari_motion *solved = mari_mmd_solve_on(keyed, model, NULL, NULL);
    if (solved) fuzz_check_motion(solved);
    mari_motion_destroy(solved);
    mari_motion_destroy(keyed);
    mari_motion_destroy(model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mari_bytes file = {data, size};
    if (mari_pmx_recognise(file)) {
        read_model(file);
    } else if (mari_image_format_of(file) == MARI_IMAGE_BITMAP) {
        mari_arena arena = mari_arena_begin(NULL, small_limits().limits.memory_bytes);
        mari_image_decode(&(mari_pixels){0}, &arena, file, 1024, NULL);
        mari_arena_release(&arena);
    } else {
        fuzz_read_motion(read_short_dance, file);
    }
    return 0;
}
