/* The sRGB transfer curve, on channels from 0 to 1. */
#ifndef MARI_MATH_COLOR_H
#define MARI_MATH_COLOR_H

#include "math/elementary.h"
#include <marionette/math.h>
#include <math.h>

static inline float mari_srgb_to_linear(float encoded)
{
    return encoded <= 0.04045f ? encoded / 12.92f : mari_powf((encoded + 0.055f) / 1.055f, 2.4f);
}

static inline mari_vec3 mari_color_to_linear(mari_vec3 encoded)
{
    return (mari_vec3){mari_srgb_to_linear(encoded.x), mari_srgb_to_linear(encoded.y),
                       mari_srgb_to_linear(encoded.z)};
}

static inline float mari_linear_to_srgb(float linear)
{
    return linear <= 0.0031308f ? linear * 12.92f
                                : 1.055f * mari_powf(linear, 1.0f / 2.4f) - 0.055f;
}

#endif
