#include "harness/motion_reader.h"

#include "base/buffer.h"
#include <iconv.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

mari_motion *test_read_motion(test_motion_reader *read, mari_bytes file, test_warnings *warnings)
{
    mari_load_options options = mari_load_defaults();
    if (warnings) {
        *warnings = (test_warnings){0};
        options.observer = test_observer(warnings);
    }
    mari_error error;
    mari_motion *motion = read(file, &options, &error);
    assert_done(motion, error);
    return motion;
}

const mari_error *test_refuse_motion(test_motion_reader *read, mari_bytes file,
                                     const mari_limits *limits)
{
    static mari_error error;
    mari_load_options options = mari_load_defaults();
    if (limits) options.limits = *limits;
    error = (mari_error){0};
    require(!read(file, &options, &error));
    return &error;
}

mari_vec3 test_joint_position(const mari_motion *motion, int clip, float time, const char *name)
{
    enum { most_joints = 256 };
    mari_transform local[most_joints];
    mari_mat34 model[most_joints];
    const mari_skeleton *skeleton = motion->skeleton;
    int joint = mari_skeleton_find(skeleton, name);
    if (joint == MARI_NONE) test_stop(__FILE__, __LINE__, "no joint is called %s", name);
    require(skeleton->joint_count <= most_joints);
    if (clip != MARI_NONE) mari_motion_sample(local, motion, clip, time);
    mari_skeleton_to_model(model, skeleton, clip == MARI_NONE ? skeleton->rest : local);
    return mari_mat34_translation(model[joint]);
}

mari_bytes test_encode(const char *text, const char *encoding)
{
    static char encoded[1 << 16];
    char *in = (char *)text, *out = encoded;
    size_t left = strlen(text), room = sizeof encoded;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    require((intptr_t)converter != -1 && iconv(converter, &in, &left, &out, &room) == 0);
    iconv_close(converter);
    return (mari_bytes){(const uint8_t *)encoded, sizeof encoded - room};
}

void test_read_as_saved(const char *text, void (*check)(mari_motion *motion))
{
    static const char mark[] = "\xef\xbb\xbf";
    static const struct {
        const char *start, *line_end, *encoding;
    } ways[] = {{"", "\n", "UTF-8"},          {"", "\r\n", "UTF-8"},   {"", "\r", "UTF-8"},
                {"\n", " \t\n\n\t", "UTF-8"}, {mark, "\r\n", "UTF-8"}, {mark, "\r\n", "UTF-16LE"},
                {mark, "\r\n", "UTF-16BE"}};
    for (int i = 0; i < MARI_COUNT_OF(ways); i++) {
        mari_buffer saved = {0};
        mari_buffer_text(&saved, ways[i].start);
        for (const char *c = text; *c; c++) {
            mari_buffer_text(&saved, *c == '\n' ? ways[i].line_end : (const char[]){*c, 0});
        }
        mari_bytes file = test_encode((const char *)saved.data, ways[i].encoding);
        mari_buffer_release(&saved);
        check(test_read_motion(mari_motion_from_bytes, file, NULL));
    }
    test_use_decimal_comma();
    check(test_read_motion(mari_motion_from_bytes, test_text(text), NULL));
}

/* From an exact copy, so that a sanitizer sees any read past the end. */
static mari_error_code attempt(test_motion_reader *read, mari_bytes file, int grants)
{
    uint8_t *copy = malloc(file.size);
    require(copy);
    test_memory memory = {.grants_left = grants};
    mari_load_options options = mari_load_defaults();
    options.allocator = test_allocator(&memory);
    mari_error error = {0};
    mari_motion *motion =
        read((mari_bytes){memcpy(copy, file.data, file.size), file.size}, &options, &error);
    free(copy);
    assert_true(motion ? error.code == MARI_OK : error.code != MARI_OK && error.message[0]);
    mari_motion_destroy(motion);
    assert_int_equal(memory.live, 0);
    return error.code;
}

size_t test_mistreat_reader(test_motion_reader *read, mari_bytes file, size_t step)
{
    size_t shortest = file.size;
    for (size_t size = 1; size < file.size; size += step) {
        bool loads = attempt(read, (mari_bytes){file.data, size}, INT_MAX) == MARI_OK;
        if (loads && size < shortest) shortest = size;
    }
    mari_error_code code;
    for (int grants = 0; (code = attempt(read, file, grants)) != MARI_OK; grants++) {
        assert_int_equal(code, MARI_ERROR_MEMORY);
    }
    return shortest;
}
