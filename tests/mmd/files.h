/* Small MMD files, written from the formats' layouts. The caller releases each. */
#ifndef MARI_TESTS_MMD_FILES_H
#define MARI_TESTS_MMD_FILES_H

#include "base/buffer.h"
#include <marionette/math.h>

/* A figure with legs 8 units long from hips at a height of 9, leg IK, a copy of the left thigh, a
 * twist bone with a helper at the left wrist, and hair on rigid bodies. Its two triangles have a
 * material each. The second names the texture "Tex\Skin.TGA", and the morphs move it. */
mari_buffer test_pmx(void);

/* Two pixels side by side: solid red, and clear green. */
mari_buffer test_tga(void);

typedef struct test_key {
    const char *name; /* UTF-8; NULL ends a list */
    int frame;
    float values[7];  /* a translation and a rotation, a morph's weight, or whether IK is on */
    uint8_t curve[4]; /* x1, y1, x2 and y2 of all four */
} test_key;

/* Any list may be NULL. */
mari_buffer test_vmd(const test_key *bones, const test_key *morphs, const test_key *switches);

#endif
