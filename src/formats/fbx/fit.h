/* Fitting a plain cubic curve to one channel of one node.
 *
 * Each span between two breaks gets the cubic through four samples, and is halved until further
 * samples agree with it. Cubics converge so fast that captured motion needs about one key for each
 * of its own, where straight lines would need dozens. */
#ifndef MARI_FORMATS_FBX_FIT_H
#define MARI_FORMATS_FBX_FIT_H

#include "formats/fbx/pose.h"

/* Its arrays grow in the arena of `breaks`, and serve one track after another. */
typedef struct fbx_fitter {
    fbx_pose *pose;
    uint64_t most_work; /* of the pose */
    fbx_breaks breaks;  /* its range is what is fitted */
    double zero;        /* the time in the file that the curves call 0 */
    struct fbx_fitted_key *keys;
    int key_count, key_capacity;

    int joint;
    fbx_channel channel;
    float tolerance; /* on the distance between two values */
} fbx_fitter;

/* Fits the fitter's joint and channel. The curve's arrays are put in `arena`. One that never
 * changes has a single key. */
bool mari_fbx_fit(mari_curve *curve, fbx_fitter *fitter, mari_arena *arena, mari_error *error);

#endif
