/* What the tests of baking compare with: plainly skinned vertices, in a bake's order. */
#ifndef MARI_TESTS_BAKE_REFERENCE_H
#define MARI_TESTS_BAKE_REFERENCE_H

#include "asset/bake_decode.h"
#include "harness/checked.h"
#include "harness/generated_avatar.h"
#include "harness/harness.h"

typedef struct test_vertices {
    mari_vec3 *positions, *normals;
} test_vertices;

test_vertices test_vertices_create(int count);
void test_vertices_destroy(test_vertices vertices);

/* Fills `out` in the order of the bake's vertices, as the take is shown. */
void test_skin(test_vertices out, const mari_bake *bake, const mari_take *take, int frame);

/* The farthest that a decoded vertex of the clip lies from test_skin's, on every `step`th frame. */
float test_worst_error(const mari_bake *bake, int clip, const mari_take *take, int step);

/* The same for a copy of the bake that was read from files. */
float test_worst_copy_error(const mari_bake *copy, const mari_bake *bake, int clip,
                            const mari_take *take, int step);

#endif
