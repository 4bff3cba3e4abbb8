/* BVH motions. */
#include "formats/bvh/read.h"
#include "read_motion.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mari_bvh_recognise((mari_bytes){data, size});
    fuzz_read_motion(mari_motion_from_bvh, (mari_bytes){data, size});
    return 0;
}
