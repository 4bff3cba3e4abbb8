/* What a reader of an exported file should find, for scripts to compare with. */
#ifndef MARI_TESTS_EXPORT_TRUTH_H
#define MARI_TESTS_EXPORT_TRUTH_H

#include "asset/take.h"

/* Prints JSON: the bones, and for three frames of each take the world position of every joint and
 * of every `stride`-th vertex of each mesh, the expression weights and the gaze. */
void truth_print(const mari_avatar *avatar, const mari_take *const *takes, int take_count,
                 int stride);

#endif
