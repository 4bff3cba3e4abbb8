#include "harness/checked.h"

#include "asset/take.h"
#include "base/number.h"
#include "support/file.h"
#include <string.h>

mari_buffer test_read_file(const char *path)
{
    mari_buffer bytes = {0};
    mari_error error;
    assert_done(mari_file_read(&bytes, path, SIZE_MAX, &error), error);
    return bytes;
}

void test_write_file(const char *path, mari_bytes bytes)
{
    mari_error error;
    assert_done(mari_file_write(path, bytes, &error), error);
}

mari_pixels test_read_picture(mari_arena *arena, const char *path)
{
    mari_buffer file = test_read_file(path);
    mari_pixels pixels;
    mari_error error;
    assert_done(mari_image_decode(&pixels, arena, mari_buffer_bytes(&file), 4096, &error), error);
    mari_buffer_release(&file);
    return pixels;
}

void test_write_png(const char *path, const mari_pixels *pixels)
{
    mari_buffer file = {0};
    mari_error error;
    assert_done(mari_image_encode_png(&file, pixels, &error), error);
    test_write_file(path, mari_buffer_bytes(&file));
    mari_buffer_release(&file);
}

mari_avatar *test_load_avatar(const char *path)
{
    mari_error error;
    mari_avatar *avatar = mari_avatar_load(path, NULL, &error);
    assert_done(avatar, error);
    return avatar;
}

mari_motion *test_load_motion(const char *path)
{
    mari_error error;
    mari_motion *motion = mari_motion_load(path, NULL, &error);
    assert_done(motion, error);
    return motion;
}

float test_number(const char *text)
{
    double value;
    require(mari_number_from_string(&value, text));
    return (float)value;
}

json_t *test_glb_json(mari_bytes glb)
{
    uint32_t size;
    memcpy(&size, glb.data + 12, sizeof size);
    mari_error error;
    json_t *json = mari_json_parse((mari_bytes){glb.data + 20, size}, &error);
    assert_done(json, error);
    return json;
}

mari_bake_options test_bake_options(mari_bake_mode mode)
{
    mari_bake_options options = mari_bake_defaults();
    options.mode = mode;
    return options;
}

mari_bake *test_bake(const mari_take *take, const mari_bake_options *options)
{
    return test_bake_takes(take->avatar, &take, 1, options);
}

mari_bake *test_bake_takes(const mari_avatar *avatar, const mari_take *const *takes, int count,
                           const mari_bake_options *options)
{
    mari_error error;
    mari_bake *bake = mari_bake_create(avatar, takes, count, options, &error);
    assert_done(bake, error);
    return bake;
}
