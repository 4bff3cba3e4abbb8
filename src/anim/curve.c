#include <marionette/curve.h>

#include "math/geometry.h"

/* The two keys around a time, and how far it lies from the first to the second. */
typedef struct key_span {
    int key, next;
    float t, seconds;
} key_span;

static key_span find_span(const mari_curve *curve, float time)
{
    int low = 0, high = curve->key_count - 1;
    if (!(time > curve->times[low])) return (key_span){low, low, 0.0f, 0.0f};
    if (time >= curve->times[high]) return (key_span){high, high, 0.0f, 0.0f};
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        *(curve->times[middle] <= time ? &low : &high) = middle;
    }
    float seconds = curve->times[high] - curve->times[low];
    float t = (time - curve->times[low]) / seconds;
    return (key_span){low, high, curve->interpolation == MARI_INTERPOLATION_STEP ? 0.0f : t,
                      seconds};
}

static void sample_cubic(float *value, const mari_curve *curve, key_span span)
{
    size_t width = (size_t)curve->width;
    const float *a = curve->values + (3 * (size_t)span.key + 1) * width, *leaving = a + width;
    const float *b = curve->values + (3 * (size_t)span.next + 1) * width, *arriving = b - width;
    float t = span.t, u = 1.0f - t;
    for (size_t i = 0; i < width; i++) {
        value[i] = mari_lerp(a[i], b[i], t * t * (3.0f - 2.0f * t)) +
                   span.seconds * t * u * (u * leaving[i] - t * arriving[i]);
    }
}

void mari_curve_sample(float *value, const mari_curve *curve, float time)
{
    key_span span = find_span(curve, time);
    if (curve->interpolation == MARI_INTERPOLATION_CUBIC) {
        sample_cubic(value, curve, span);
        return;
    }
    size_t width = (size_t)curve->width;
    const float *a = curve->values + (size_t)span.key * width;
    const float *b = curve->values + (size_t)span.next * width;
    for (size_t i = 0; i < width; i++) value[i] = mari_lerp(a[i], b[i], span.t);
}

static mari_quat quat_at(const float *values, int key)
{
    const float *q = values + 4 * (size_t)key;
    return mari_quat_normalize((mari_quat){q[0], q[1], q[2], q[3]});
}

mari_quat mari_curve_sample_rotation(const mari_curve *curve, float time)
{
    key_span span = find_span(curve, time);
    if (curve->interpolation == MARI_INTERPOLATION_CUBIC) {
        float value[4] = {0};
        sample_cubic(value, curve, span);
        return quat_at(value, 0);
    }
    mari_quat first = quat_at(curve->values, span.key);
    return span.t > 0.0f ? mari_quat_slerp(first, quat_at(curve->values, span.next), span.t)
                         : first;
}
