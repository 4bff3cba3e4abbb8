/* Calls to the library that must succeed. Each fails the test with the message of any error. */
#ifndef MARI_TESTS_HARNESS_CHECKED_H
#define MARI_TESTS_HARNESS_CHECKED_H

#include "base/buffer.h"
#include "harness/harness.h"
#include "support/image.h"
#include "support/json.h"
#include <marionette/bake.h>

/* The caller releases it. */
mari_buffer test_read_file(const char *path);
void test_write_file(const char *path, mari_bytes bytes);

mari_pixels test_read_picture(mari_arena *arena, const char *path);
void test_write_png(const char *path, const mari_pixels *pixels);

mari_avatar *test_load_avatar(const char *path);
mari_motion *test_load_motion(const char *path);

float test_number(const char *text);

/* The JSON chunk of a GLB. The caller releases it. */
json_t *test_glb_json(mari_bytes glb);

/* The defaults, in that mode. */
mari_bake_options test_bake_options(mari_bake_mode mode);

/* `options` may be NULL. */
mari_bake *test_bake(const mari_take *take, const mari_bake_options *options);
mari_bake *test_bake_takes(const mari_avatar *avatar, const mari_take *const *takes, int count,
                           const mari_bake_options *options);

#endif
