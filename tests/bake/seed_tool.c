/* bake_seed FOLDER: writes a tiny bake of each mode, in the form that fuzz/bake_fuzzer.c reads. */
#include "bake/reference.h"
#include "base/buffer.h"
#include "formats/bake/compressed.h"
#include <stdio.h>
#include <string.h>

static bool append_file(void *context, const char *name, mari_bytes bytes, mari_error *error)
{
    mari_buffer_append(context, name, strlen(name) + 1);
    mari_buffer_u32(context, (uint32_t)bytes.size);
    mari_buffer_append(context, bytes.data, bytes.size);
    return mari_buffer_check(context, error);
}

static void write_seed(const char *folder, const mari_bake *bake, bool compress)
{
    mari_buffer seed = {0};
    mari_error error;
    mari_bake_writer writer = {.put = append_file, .context = &seed, .error = &error};
    bool done = compress ? mari_bake_put_packed_arrays(&writer, bake) &&
                               mari_bake_put_packed_pictures(&writer, bake, &(float){0})
                         : mari_bake_put_data(&writer, bake);
    done = done && mari_bake_put_blocks(&writer, bake);
    assert_done(mari_bake_finish(&writer, bake, done), error);
    char path[1024];
    snprintf(path, sizeof path, "%s/%s%s", folder, mari_bake_mode_names[bake->mode],
             compress ? "-compressed" : "");
    test_write_file(path, mari_buffer_bytes(&seed));
    mari_buffer_release(&seed);
}

int main(int count, char **words)
{
    require(count == 2);
    mari_avatar *avatar = test_generate_avatar((test_tentacles){1, 2, 3, 3, 4});
    mari_take *take = test_generate_take(avatar, "wave", 6, 1);
    for (mari_bake_mode mode = 0; mode <= MARI_BAKE_GEOMETRY; mode++) {
        mari_bake_options options = test_bake_options(mode);
        options.texture_size = 4;
        options.block_textures = mode == MARI_BAKE_VAT;
        mari_bake *bake = test_bake(take, &options);
        write_seed(words[1], bake, false);
        if (mode != MARI_BAKE_GEOMETRY) write_seed(words[1], bake, true);
        mari_bake_destroy(bake);
    }
    mari_take_destroy(take);
    mari_avatar_destroy(avatar);
    return 0;
}
