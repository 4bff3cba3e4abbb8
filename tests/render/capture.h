/* Vertices read back from the GPU. */
#ifndef MARI_TESTS_RENDER_CAPTURE_H
#define MARI_TESTS_RENDER_CAPTURE_H

#include "stage.h"

typedef struct test_corner {
    mari_vec3 position, normal;
} test_corner;

/* What the GPU makes of the model's only instance, in the world: an item for each index of the
 * finest level. The caller frees it. */
test_corner *test_capture(int *count, test_stage *stage, mari_render_model *model, float time);

#endif
