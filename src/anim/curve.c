#include <marionette/curve.h>

#include "math/geometry.h"
#include <assert.h>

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

static float hermite(float a, float leaving, float arriving, float b, key_span span)
{
    float t = span.t, u = 1.0f - t;
    return mari_lerp(a, b, t * t * (3.0f - 2.0f * t)) +
           span.seconds * t * u * (u * leaving - t * arriving);
}

static void sample_cubic(float *value, const mari_curve *curve, key_span span)
{
    size_t width = (size_t)curve->width;
    const float *a = curve->values + (3 * (size_t)span.key + 1) * width, *leaving = a + width;
    const float *b = curve->values + (3 * (size_t)span.next + 1) * width, *arriving = b - width;
    for (size_t i = 0; i < width; i++)
        value[i] = hermite(a[i], leaving[i], arriving[i], b[i], span);
}

/* A spline's velocity at a key, as a weighted sum of the change over the segments on either side.
 * A segment has the number of its first key. */
typedef struct tangent {
    int before, after;
    float before_weight, after_weight;
} tangent;

enum { ARRIVING = -1, LEAVING = 1 };

/* Kochanek and Bartels (1984), with their adjustment for uneven keys: dividing by the time that
 * both segments take gives a velocity, which the two sides share when the continuity is 0. */
static tangent find_tangent(const mari_curve *curve, int key, int side)
{
    int last = curve->key_count - 2;
    tangent at = {.before = key > 0 ? key - 1 : (curve->closed ? last : 0),
                  .after = key <= last ? key : (curve->closed ? 0 : last)};
    const float *times = curve->times;
    float seconds =
        (times[at.before + 1] - times[at.before]) + (times[at.after + 1] - times[at.after]);
    mari_key_shape shape = curve->shapes ? curve->shapes[key] : (mari_key_shape){0};
    float slack = (1.0f - shape.tension) / seconds, corner = (float)side * shape.continuity;
    at.before_weight = slack * (1.0f + corner) * (1.0f + shape.bias);
    at.after_weight = slack * (1.0f - corner) * (1.0f - shape.bias);
    return at;
}

static float value_at(const mari_curve *curve, int key, int part)
{
    return curve->values[(size_t)key * (size_t)curve->width + (size_t)part];
}

static float velocity(const mari_curve *curve, tangent at, int part)
{
    float before = value_at(curve, at.before + 1, part) - value_at(curve, at.before, part);
    float after = value_at(curve, at.after + 1, part) - value_at(curve, at.after, part);
    return at.before_weight * before + at.after_weight * after;
}

static void sample_spline(float *value, const mari_curve *curve, key_span span)
{
    tangent leaving = find_tangent(curve, span.key, LEAVING);
    tangent arriving = find_tangent(curve, span.next, ARRIVING);
    for (int i = 0; i < curve->width; i++) {
        value[i] = hermite(value_at(curve, span.key, i), velocity(curve, leaving, i),
                           velocity(curve, arriving, i), value_at(curve, span.next, i), span);
    }
}

void mari_curve_sample(float *value, const mari_curve *curve, float time)
{
    key_span span = find_span(curve, time);
    if (curve->interpolation == MARI_INTERPOLATION_CUBIC) {
        sample_cubic(value, curve, span);
    } else if (curve->interpolation == MARI_INTERPOLATION_SPLINE && span.t > 0.0f) {
        sample_spline(value, curve, span);
    } else {
        for (int i = 0; i < curve->width; i++) {
            value[i] =
                mari_lerp(value_at(curve, span.key, i), value_at(curve, span.next, i), span.t);
        }
    }
}

mari_vec3 mari_curve_sample_vec3(const mari_curve *curve, float time)
{
    assert(curve->width == 3);
    float value[3] = {0};
    mari_curve_sample(value, curve, time);
    return (mari_vec3){value[0], value[1], value[2]};
}

static mari_quat quat_at(const float *values, int key)
{
    const float *q = values + 4 * (size_t)key;
    return mari_quat_normalize((mari_quat){q[0], q[1], q[2], q[3]});
}

/* As a rotation vector, which is the same in the frames of both of the segment's keys. */
static mari_vec3 segment_turn(const mari_curve *curve, int segment)
{
    mari_quat a = quat_at(curve->values, segment), b = quat_at(curve->values, segment + 1);
    return mari_quat_to_rotation_vector(mari_quat_mul(mari_quat_inverse(a), b));
}

/* Squad leaves a key, or arrives at one, with the segment's own turn plus or minus twice the turn
 * to the inner point. This solves for the inner point that makes that the spline's velocity. */
static mari_quat inner_point(mari_quat rotation, const mari_curve *curve, key_span span,
                             mari_vec3 turn, int side)
{
    tangent at = find_tangent(curve, side == LEAVING ? span.key : span.next, side);
    mari_vec3 before = side == LEAVING ? segment_turn(curve, at.before) : turn;
    mari_vec3 after = side == LEAVING ? turn : segment_turn(curve, at.after);
    mari_vec3 rate =
        mari_vec3_add_scaled(mari_vec3_scale(before, at.before_weight), after, at.after_weight);
    mari_vec3 excess = mari_vec3_sub(mari_vec3_scale(rate, span.seconds), turn);
    return mari_quat_mul(
        rotation, mari_quat_from_rotation_vector(mari_vec3_scale(excess, 0.5f * (float)side)));
}

static mari_quat sample_squad(const mari_curve *curve, key_span span, mari_quat a)
{
    mari_vec3 turn = segment_turn(curve, span.key);
    mari_quat b = mari_quat_mul(a, mari_quat_from_rotation_vector(turn));
    return mari_quat_squad(a, inner_point(a, curve, span, turn, LEAVING),
                           inner_point(b, curve, span, turn, ARRIVING), b, span.t);
}

mari_quat mari_curve_sample_rotation(const mari_curve *curve, float time)
{
    assert(curve->width == 4);
    key_span span = find_span(curve, time);
    if (curve->interpolation == MARI_INTERPOLATION_CUBIC) {
        float value[4] = {0};
        sample_cubic(value, curve, span);
        return quat_at(value, 0);
    }
    mari_quat a = quat_at(curve->values, span.key);
    if (!(span.t > 0.0f)) return a;
    if (curve->interpolation == MARI_INTERPOLATION_SPLINE) return sample_squad(curve, span, a);
    mari_quat b = quat_at(curve->values, span.next);
    if (curve->interpolation == MARI_INTERPOLATION_NLERP) return mari_quat_nlerp(a, b, span.t);
    return curve->spins ? mari_quat_slerp_spins(a, b, curve->spins[span.key], span.t)
                        : mari_quat_slerp(a, b, span.t);
}
