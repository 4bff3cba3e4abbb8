/* export_vrm0 AVATAR OUT: writes the avatar as VRM 0.x with shared vertex buffers. */
#include "base/buffer.h"
#include "export/fixture.h"
#include "export/vrm0.h"
#include "harness/harness.h"
#include "support/file.h"

int main(int argc, char **argv)
{
    require(argc == 3);
    mari_error error;
    mari_buffer file = {0};
    mari_avatar *avatar = fixture_load_avatar(argv[1]);
    vrm0_write(&file, avatar);
    assert_done(mari_file_write(argv[2], mari_buffer_bytes(&file), &error), error);
    mari_buffer_release(&file);
    mari_avatar_destroy(avatar);
    return 0;
}
