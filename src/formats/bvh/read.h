/* Reading motions from BVH. */
#ifndef MARI_FORMATS_BVH_READ_H
#define MARI_FORMATS_BVH_READ_H

#include "asset/motion.h"

/* Looks only at the start of the file. */
bool mari_bvh_recognise(mari_bytes file);

/* The skeleton rests with no rotations, in the file's own units and axes. An End Site becomes a
 * joint named after its parent, with "_End" added. The one clip has no name. */
mari_motion *mari_motion_from_bvh(mari_bytes file, const mari_load_options *options,
                                  mari_error *error);

#endif
