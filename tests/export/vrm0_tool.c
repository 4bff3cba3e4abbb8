/* export_vrm0 AVATAR OUT: writes the avatar as VRM 0.x with shared vertex buffers. */
#include "base/buffer.h"
#include "export/fixture.h"
#include "export/vrm0.h"
#include "harness/checked.h"
#include "harness/harness.h"

int main(int argc, char **argv)
{
    require(argc == 3);
    mari_buffer file = {0};
    mari_avatar *avatar = test_load_avatar(argv[1]);
    vrm0_write(&file, avatar);
    test_write_file(argv[2], mari_buffer_bytes(&file));
    mari_buffer_release(&file);
    mari_avatar_destroy(avatar);
    return 0;
}
