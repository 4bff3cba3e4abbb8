/* What the renderer's tests share: a context, and a model drawn in it. */
#ifndef MARI_TESTS_RENDER_STAGE_H
#define MARI_TESTS_RENDER_STAGE_H

#include "harness/checked.h"
#include "harness/generated_avatar.h"
#include "harness/harness.h"
#include "render/canvas.h"
#include "render/headless.h"
#include "render/model.h"

enum { TEST_SIDE = 128 }; /* of a picture */

typedef struct test_stage {
    mari_headless *headless;
    mari_renderer *renderer;
    mari_canvas *canvas;
} test_stage;

/* Skips the test where there is no OpenGL. */
test_stage test_stage_open(mari_gl_api api);

/* Fails the test when OpenGL has recorded an error. */
void test_stage_close(test_stage *stage);

/* With no levels of detail, and for a huge mesh no measured error. */
mari_bake *test_quick_bake(const mari_avatar *avatar, const mari_take *const *takes, int count,
                           mari_bake_mode mode);

mari_render_model *test_model(const mari_bake *bake, const mari_instance *instances, int count);

typedef struct test_picture {
    uint8_t rgba[TEST_SIDE][TEST_SIDE][4];
    mari_render_stats stats;
} test_picture;

/* On a transparent background. */
void test_draw(test_picture *picture, test_stage *stage, const mari_scene *scene,
               mari_render_model *model);
void test_read(test_picture *picture, test_stage *stage);

int test_covered_pixels(const test_picture *picture);

#endif
