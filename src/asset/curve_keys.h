/* Where the keys of a curve lie among its values. */
#ifndef MARI_ASSET_CURVE_KEYS_H
#define MARI_ASSET_CURVE_KEYS_H

#include "asset/motion.h"

/* A cubic key is three values: the slope in, the value itself and the slope out. */
static inline int mari_curve_values_a_key(const mari_curve *curve)
{
    return curve->interpolation == MARI_INTERPOLATION_CUBIC ? 3 : 1;
}

/* The value of a key. Only the owner of the values may write to it. */
static inline float *mari_curve_key_value(const mari_curve *curve, int key)
{
    size_t values = (size_t)mari_curve_values_a_key(curve);
    return (float *)curve->values + ((size_t)key * values + values / 2) * (size_t)curve->width;
}

#endif
