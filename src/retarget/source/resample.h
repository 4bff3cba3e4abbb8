/* Playing a motion's sparse keys through another kind of curve. */
#ifndef MARI_RETARGET_SOURCE_RESAMPLE_H
#define MARI_RETARGET_SOURCE_RESAMPLE_H

#include "asset/motion.h"

typedef struct mari_resampling {
    mari_interpolation interpolation; /* any but cubic, which needs tangents */
    mari_key_shape shape;             /* of every key of a spline */
    bool replace_cubic; /* drops tangents too: the FBX reader makes even linear keys cubic */
} mari_resampling;

/* `copy` receives the clip with its joints' and its gaze's linear tracks changed. Steps stay, and
 * so do weights, which a spline would carry past 0 and 1. A track that ends as it begins is closed.
 * The copy lives in `arena`, and borrows from `clip`. */
bool mari_motion_clip_resample(mari_motion_clip *copy, mari_arena *arena,
                               const mari_motion_clip *clip, const mari_resampling *how,
                               mari_error *error);

#endif
