/* FBX, read both as an avatar and as a motion. */
#include "formats/fbx/read.h"
#include "read_avatar.h"
#include "read_motion.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mari_fbx_recognise((mari_bytes){data, size});
    fuzz_read_motion(mari_motion_from_fbx, (mari_bytes){data, size});
    fuzz_read_avatar(mari_avatar_from_fbx, (mari_bytes){data, size});
    return 0;
}
