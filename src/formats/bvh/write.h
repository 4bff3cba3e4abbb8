/* Writing BVH. */
#ifndef MARI_FORMATS_BVH_WRITE_H
#define MARI_FORMATS_BVH_WRITE_H

#include "asset/take.h"
#include <marionette/export.h>

#define BVH_UNITS_PER_METRE 100.0f

/* Fills an empty buffer with the humanoid bones under their VRM names, in centimetres. With no
 * rotations they stand in the avatar's rest pose. A file holds one take, or the rest pose alone. */
bool mari_bvh_write(mari_buffer *out, const mari_avatar *avatar, const mari_take *const *takes,
                    int take_count, const mari_export_options *options, mari_error *error);

#endif
