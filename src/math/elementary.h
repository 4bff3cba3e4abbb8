/* Elementary functions that give the same bits on every system. Those of C libraries differ in
 * their last bit, and a solver can grow that to a degree.
 *
 * They use only operations that IEEE 754 defines exactly. Zeros, infinities and NaN behave as in
 * Annex F of the C standard, but errno and the floating-point flags mean nothing. A float is
 * within 0.51 of a unit in its last place, so a result that a float can hold is exact. */
#ifndef MARI_MATH_ELEMENTARY_H
#define MARI_MATH_ELEMENTARY_H

#include <math.h>

/* Lets the compiler keep values in registers across a call, and move it out of a loop. */
#define MARI_PURE __attribute__((const))

MARI_PURE float mari_sinf(float angle);
MARI_PURE float mari_cosf(float angle);
MARI_PURE float mari_tanf(float angle);
MARI_PURE float mari_acosf(float cosine);
MARI_PURE float mari_atanf(float slope);
MARI_PURE float mari_atan2f(float y, float x);
MARI_PURE float mari_hypotf(float x, float y);

MARI_PURE float mari_expf(float x);
MARI_PURE float mari_logf(float x);
MARI_PURE float mari_log10f(float x);
MARI_PURE float mari_powf(float base, float exponent);
MARI_PURE float mari_cbrtf(float x);

/* Within 2 units in the last place. */
MARI_PURE double mari_atan2(double y, double x);
MARI_PURE double mari_hypot(double x, double y);

/* Within 1 unit in the last place. */
MARI_PURE double mari_pow(double base, double exponent);

#endif
