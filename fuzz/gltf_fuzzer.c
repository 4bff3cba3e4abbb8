/* glTF, VRM and VRMA, read both as an avatar and as a motion. */
#include "asset/motion.h"
#include "base/text.h"
#include "formats/gltf/read.h"
#include "json_mutator.h"
#include "read_avatar.h"
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void play(const mari_motion *motion)
{
    mari_transform *local = calloc((size_t)motion->skeleton->joint_count + 1, sizeof *local);
    for (int clip = 0; local && clip < motion->clip_count; clip++)
        mari_motion_sample(local, motion, clip, 0.4f * motion->clips[clip].duration);
    free(local);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mari_bytes bytes = {data, size};
    mari_load_options options = mari_load_defaults();
    options.limits.memory_bytes = (size_t)64 << 20;
    options.limits.vertices = 100000;
    mari_gltf_recognise(bytes);

    fuzz_read_avatar(mari_avatar_from_gltf, bytes);
    mari_motion *motion = mari_motion_from_gltf(bytes, &options, NULL);
    if (motion) play(motion);
    mari_motion_destroy(motion);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    bool binary = mari_bytes_start_with((mari_bytes){data, size}, "glTF");
    return mutate_json_within(data, size, most, seed, binary ? 12 : 0, binary ? 20 : 0);
}
