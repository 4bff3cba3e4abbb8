/* The built-in sample, for tests of the passes that follow the body. */
#ifndef MARI_TESTS_SECONDARY_PUPPET_H
#define MARI_TESTS_SECONDARY_PUPPET_H

#include "harness/harness.h"
#include "retarget/passes/secondary.h"
#include <marionette/retarget.h>
#include <marionette/sample.h>

/* A group's set-up and tear-down: the state is the avatar. */
int test_load_puppet(void **state);
int test_free_puppet(void **state);

/* NULL, with `error` filled, when the options are refused. */
mari_take *test_try_clip(const mari_avatar *avatar, mari_sample_clip clip,
                         const mari_retarget_options *options, mari_error *error);
mari_take *test_play_clip(const mari_avatar *avatar, mari_sample_clip clip,
                          const mari_retarget_options *options);

/* The hair pass alone. */
bool test_try_hair(mari_take *take, const mari_hair_options *options, mari_error *error);

/* The rest pose, at 30 frames a second. */
mari_take *test_stand_still(const mari_avatar *avatar, int frame_count);

/* The left one, forward by about 70 degrees in half a second. */
mari_take *test_raise_thigh(const mari_avatar *avatar);

/* Each lasts until its next call. */
const mari_mat34 *test_model_at(const mari_take *take, int frame);
const mari_vec3 *test_vertices_at(const mari_take *take, int frame);

/* The least distance, in any frame, from an edge of the skirt to the axis of a thigh. */
float test_skirt_to_thighs(const mari_take *take);

#endif
