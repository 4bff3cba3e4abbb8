/* Whether a bake from files holds together, so that no player reads outside its data. */
#ifndef MARI_FORMATS_BAKE_CHECK_H
#define MARI_FORMATS_BAKE_CHECK_H

#include "asset/bake.h"

/* The first needs only what the manifest says, and must pass before any array is read. */
bool mari_bake_check_manifest(const mari_bake *bake, const mari_limits *limits, mari_error *error);
bool mari_bake_check_arrays(const mari_bake *bake, mari_error *error);

#endif
