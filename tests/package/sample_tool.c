/* Writes the sample's files into the current folder. */
#include "base/buffer.h"
#include "support/file.h"
#include <marionette/sample.h>

int main(void)
{
    mari_buffer file = {0};
    bool done = mari_sample_avatar_to_bytes(&file, NULL) &&
                mari_file_write("avatar.vrm", mari_buffer_bytes(&file), NULL);
    for (mari_sample_clip clip = 0; done && clip < MARI_SAMPLE_CLIP_COUNT; clip++) {
        done = mari_sample_motion_to_bytes(&file, clip, NULL) &&
               mari_file_write(mari_sample_motion_file_name(clip), mari_buffer_bytes(&file), NULL);
    }
    mari_buffer_release(&file);
    return done ? 0 : 1;
}
