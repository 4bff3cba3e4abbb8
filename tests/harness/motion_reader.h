/* Checks that every reader of motions must pass, and a way to see what one read. */
#ifndef MARI_TESTS_MOTION_READER_H
#define MARI_TESTS_MOTION_READER_H

#include "asset/motion.h"
#include "harness/comma_locale.h"
#include "harness/harness.h"

typedef mari_motion *test_motion_reader(mari_bytes file, const mari_load_options *options,
                                        mari_error *error);

/* Fails the test unless the file loads. `warnings` may be NULL. */
mari_motion *test_read_motion(test_motion_reader *read, mari_bytes file, test_warnings *warnings);

/* The error for a file that must not load, valid until the next call. `limits` may be NULL. */
const mari_error *test_refuse_motion(test_motion_reader *read, mari_bytes file,
                                     const mari_limits *limits);

/* In model space. With MARI_NONE for `clip`, at rest. */
mari_vec3 test_joint_position(const mari_motion *motion, int clip, float time, const char *name);

/* Saves UTF-8 text with LF line ends in each way that editors do, and once more reads it under a
 * decimal-comma locale. `check` must find every motion as it should be, and destroy it. The test's
 * teardown is test_use_decimal_point. */
void test_read_as_saved(const char *text, void (*check)(mari_motion *motion));

/* UTF-8 text in an encoding that iconv knows. It lasts until the next call. */
mari_bytes test_encode(const char *text, const char *encoding);

/* Cuts the file at every `step` bytes, then refuses each allocation in turn. Every attempt must
 * give a motion or a message, and leak nothing. Returns the size of the shortest cut that loads. */
size_t test_mistreat_reader(test_motion_reader *read, mari_bytes file, size_t step);

#endif
