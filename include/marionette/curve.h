/* Keyframe curves, and controllers that play them on joints. */
#ifndef MARIONETTE_CURVE_H
#define MARIONETTE_CURVE_H

#include <marionette/math.h>

MARI_BEGIN_C

typedef enum mari_interpolation {
    MARI_INTERPOLATION_STEP,
    MARI_INTERPOLATION_LINEAR, /* slerp for rotations */
    MARI_INTERPOLATION_CUBIC,  /* glTF's: a key holds in-tangent, value, out-tangent */
    MARI_INTERPOLATION_NLERP,  /* as linear, but rotations take a cheaper normalised lerp */
    MARI_INTERPOLATION_SPLINE  /* Kochanek-Bartels; for rotations, squad with the same tangents */
} mari_interpolation;

/* How a spline passes a key. Each runs from -1 to 1; all zeros is a Catmull-Rom spline. */
typedef struct mari_key_shape {
    float tension;    /* 1 stops at the key; -1 doubles the speed */
    float continuity; /* other than 0, the velocity changes at the key; -1 is a sharp corner */
    float bias;       /* 1 keeps the direction of arrival and overshoots; -1 anticipates */
} mari_key_shape;

/* A view of keys that the caller owns. Outside its keys a curve holds the nearest one. */
typedef struct mari_curve {
    mari_interpolation interpolation;
    int width;           /* floats in a value: 3 for a translation, 4 for a rotation */
    int key_count;       /* at least 1 */
    const float *times;  /* strictly rising */
    const float *values; /* `width` a key, or three times that for a cubic curve */

    const mari_key_shape *shapes; /* for a spline: one a key, or NULL for zeros */
    const int *spins; /* for linear rotations: whole turns added after each key, or NULL */
    bool closed;      /* for a spline whose last key repeats its first: smooth across that seam */
} mari_curve;

/* `value` receives `width` floats. */
MARI_API void mari_curve_sample(float *value, const mari_curve *curve, float time);

/* For a curve of width 3. */
MARI_API mari_vec3 mari_curve_sample_vec3(const mari_curve *curve, float time);

/* For a curve of unit quaternions. The result has unit length. */
MARI_API mari_quat mari_curve_sample_rotation(const mari_curve *curve, float time);

typedef enum mari_wrap {
    MARI_WRAP_CLAMP,
    MARI_WRAP_LOOP,     /* the end is the start again */
    MARI_WRAP_PING_PONG /* forwards, then backwards */
} mari_wrap;

/* Brings any time between `start` and `end`. A double stays exact over a long game. */
MARI_API float mari_wrap_time(double time, float start, float end, mari_wrap wrap);

/* Plays up to three curves on one joint. Constant, so characters may share it. */
typedef struct mari_controller {
    int joint;
    const mari_curve *translation, *rotation, *scale; /* NULL leaves that part alone */
    mari_wrap wrap;
    float start, end;   /* the part of the curves that plays */
    float speed, phase; /* the curves are read at phase + speed * time, wrapped */
} mari_controller;

/* Clamped to the first and last key of the curves, at normal speed. */
MARI_API mari_controller mari_controller_defaults(int joint, const mari_curve *translation,
                                                  const mari_curve *rotation,
                                                  const mari_curve *scale);

/* Sets the local transforms of the controlled joints, ready for the pass to model space. */
MARI_API void mari_controllers_apply(mari_transform *local, const mari_controller *controllers,
                                     int count, double time);

MARI_END_C

#endif
