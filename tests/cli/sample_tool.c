/* Writes the built-in sample's files into a folder. */
#include "base/buffer.h"
#include "support/file.h"
#include <marionette/sample.h>

int main(int count, char **words)
{
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_buffer bytes = {0};
    bool done = count == 2 && mari_sample_avatar_to_bytes(&bytes, NULL) &&
                mari_file_write(mari_path_join(&arena, words[1], "avatar.vrm"),
                                mari_buffer_bytes(&bytes), NULL);
    for (mari_sample_clip clip = 0; done && clip < MARI_SAMPLE_CLIP_COUNT; clip++) {
        const char *path = mari_path_join(&arena, words[1], mari_sample_motion_file_name(clip));
        done = mari_sample_motion_to_bytes(&bytes, clip, NULL) &&
               mari_file_write(path, mari_buffer_bytes(&bytes), NULL);
    }
    mari_buffer_release(&bytes);
    mari_arena_release(&arena);
    return done ? 0 : 1;
}
