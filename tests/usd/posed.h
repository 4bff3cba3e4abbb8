#ifndef MARI_TESTS_USD_POSED_H
#define MARI_TESTS_USD_POSED_H

#include "asset/avatar.h"
#include "asset/motion.h"

/* The avatar's vertices, as a clip of the same file poses them; with MARI_NONE, at rest. The caller
 * frees them. */
mari_vec3 *test_usd_pose(const mari_avatar *avatar, const mari_motion *motion, int clip,
                         float time);

#endif
