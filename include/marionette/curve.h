/* Samples keyframe curves, and plays them on joints. */
#ifndef MARIONETTE_CURVE_H
#define MARIONETTE_CURVE_H

#include <marionette/math.h>

MARI_BEGIN_C

typedef enum mari_interpolation {
    MARI_INTERPOLATION_STEP,
    MARI_INTERPOLATION_LINEAR, /* uses slerp for rotations */
    MARI_INTERPOLATION_CUBIC,  /* as in glTF: each key is in-tangent, value, out-tangent */
    MARI_INTERPOLATION_NLERP,  /* like linear, but uses the faster nlerp for rotations */
    MARI_INTERPOLATION_SPLINE  /* a Kochanek-Bartels spline; rotations use squad */
} mari_interpolation;

/* How a spline passes through a key. Each value runs from -1 to 1. If all are 0, the curve is a
 * Catmull-Rom spline. */
typedef struct mari_key_shape {
    float tension;    /* 1 stops at the key, and -1 doubles the speed there */
    float continuity; /* 0 is smooth, and -1 makes a sharp corner */
    float bias;       /* 1 overshoots the key, and -1 anticipates it */
} mari_key_shape;

/* A view of keys that the caller owns. Before the first key and after the last, the curve holds
 * that key's value. */
typedef struct mari_curve {
    mari_interpolation interpolation;
    int width;           /* the floats per value: 3 for a translation, 4 for a rotation */
    int key_count;       /* at least 1 */
    const float *times;  /* seconds, strictly increasing */
    const float *values; /* `width` floats per key, or 3 * `width` for a cubic curve */

    const mari_key_shape *shapes; /* for a spline, one shape per key; NULL means zeros */
    const int *spins; /* for linear rotations, the extra turns after each key; or NULL */
    bool closed;      /* makes a spline smooth where its last key repeats its first */
} mari_curve;

/* Samples a curve. `value` receives `width` floats. */
MARI_API void mari_curve_sample(float *value, const mari_curve *curve, float time);

/* Samples a curve of width 3. */
MARI_API mari_vec3 mari_curve_sample_vec3(const mari_curve *curve, float time);

/* Samples a curve of unit quaternions. The result has unit length. */
MARI_API mari_quat mari_curve_sample_rotation(const mari_curve *curve, float time);

typedef enum mari_wrap {
    MARI_WRAP_CLAMP,
    MARI_WRAP_LOOP,     /* returns to the start at the end */
    MARI_WRAP_PING_PONG /* plays forwards, then backwards */
} mari_wrap;

/* Maps any time into the range from `start` to `end`. The time is a double, so that it stays
 * precise in a long game. */
MARI_API float mari_wrap_time(double time, float start, float end, mari_wrap wrap);

/* Plays up to three curves on one joint. It holds no state, so characters may share it. */
typedef struct mari_controller {
    int joint;
    const mari_curve *translation, *rotation, *scale; /* NULL leaves that part unchanged */
    mari_wrap wrap;
    float start, end;   /* the range of the curves to play, in seconds */
    float speed, phase; /* the curves are sampled at phase + speed * time, wrapped */
} mari_controller;

/* Returns a controller that plays at normal speed, clamped to the first and last key of the
 * curves. */
MARI_API mari_controller mari_controller_defaults(int joint, const mari_curve *translation,
                                                  const mari_curve *rotation,
                                                  const mari_curve *scale);

/* Samples the controllers at `time`, and sets the local transforms of their joints. */
MARI_API void mari_controllers_apply(mari_transform *local, const mari_controller *controllers,
                                     int count, double time);

MARI_END_C

#endif
