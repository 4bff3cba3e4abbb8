/* Morphing and skinning straight from glTF's formula, to compare the library's with. */
#ifndef MARI_TESTS_HARNESS_PLAIN_SKIN_H
#define MARI_TESTS_HARNESS_PLAIN_SKIN_H

#include "asset/take.h"

/* Fills a position, and unless `normals` is NULL a normal, for each vertex of the avatar, in model
 * space. The normals are not made unit length. With NULL for `morphs`, every weight is 0. */
void test_plain_skin(mari_vec3 *positions, mari_vec3 *normals, const mari_avatar *avatar,
                     const mari_transform *local, const float *morphs);

#endif
