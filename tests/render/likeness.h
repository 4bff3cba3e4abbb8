/* How far two pictures differ. */
#ifndef MARI_TESTS_RENDER_LIKENESS_H
#define MARI_TESTS_RENDER_LIKENESS_H

#include "support/image.h"

/* The share of pixels in which some channel differs by more than `levels` of 255. */
float test_differing_share(const uint8_t *a, const uint8_t *b, int pixel_count, int levels);

/* Prints how far two pictures differ, and fails the test unless that is no more than samples along
 * edges falling the other way. */
void test_same_picture(const char *name, mari_pixels found, mari_pixels expected);

#endif
