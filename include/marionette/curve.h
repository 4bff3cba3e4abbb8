/* Keyframe curves. */
#ifndef MARIONETTE_CURVE_H
#define MARIONETTE_CURVE_H

#include <marionette/math.h>

MARI_BEGIN_C

typedef enum mari_interpolation {
    MARI_INTERPOLATION_STEP,
    MARI_INTERPOLATION_LINEAR, /* slerp for rotations */
    MARI_INTERPOLATION_CUBIC   /* glTF's: a key holds in-tangent, value, out-tangent */
} mari_interpolation;

/* A view of keys that the caller owns. Outside its keys a curve holds the nearest one. */
typedef struct mari_curve {
    mari_interpolation interpolation;
    int width;           /* floats in a value: 3 for a translation, 4 for a rotation */
    int key_count;       /* at least 1 */
    const float *times;  /* strictly rising */
    const float *values; /* `width` a key, or three times that for a cubic curve */
} mari_curve;

/* `value` receives `width` floats. */
MARI_API void mari_curve_sample(float *value, const mari_curve *curve, float time);

/* For a curve of unit quaternions. The result has unit length. */
MARI_API mari_quat mari_curve_sample_rotation(const mari_curve *curve, float time);

MARI_END_C

#endif
