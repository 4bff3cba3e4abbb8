/* sample_write: writes the sample's avatar and motions into the current folder. */
#include "base/buffer.h"
#include "harness/harness.h"
#include "support/file.h"
#include <marionette/sample.h>

int main(void)
{
    mari_error error;
    mari_buffer file = {0};
    assert_done(mari_sample_avatar_to_bytes(&file, &error), error);
    assert_done(mari_file_write("avatar.vrm", mari_buffer_bytes(&file), &error), error);
    for (mari_sample_clip clip = 0; clip < MARI_SAMPLE_CLIP_COUNT; clip++) {
        const char *name = mari_sample_motion_file_name(clip);
        assert_done(mari_sample_motion_to_bytes(&file, clip, &error), error);
        assert_done(mari_file_write(name, mari_buffer_bytes(&file), &error), error);
    }
    mari_buffer_release(&file);
    return 0;
}
