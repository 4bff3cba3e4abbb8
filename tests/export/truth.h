/* What a reader of an exported file should find, for scripts to compare with. */
#ifndef MARI_TESTS_EXPORT_TRUTH_H
#define MARI_TESTS_EXPORT_TRUTH_H

#include "asset/take.h"

/* Prints JSON: the bones, and for some frames of each take the world position of every joint and
 * of every `stride`-th vertex of each mesh, the expression weights and the gaze. The frames are
 * `frame_step` apart from the first; with 0 they are an early one, the middle one and the last. */
void truth_print(const mari_avatar *avatar, const mari_take *const *takes, int take_count,
                 int stride, int frame_step);

#endif
