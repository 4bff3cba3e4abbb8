/* USD as text, as a crate and as an archive, read both as an avatar and as a motion. */
#include "formats/usd/read.h"
#include "read_avatar.h"
#include "read_motion.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mari_bytes file = {data, size};
    fuzz_read_avatar(mari_avatar_from_usd, file);
    fuzz_read_motion(mari_motion_from_usd, file);
    return 0;
}
