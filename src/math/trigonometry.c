/* Each function brings its argument into a short range, and sums a Taylor series there in double
 * precision. So the coefficients are plain fractions. A series ends where the next term is below a
 * hundredth of the result's last place. A constant in two parts is its nearest value of the stated
 * length, and the nearest double to the rest. */
#include "math/elementary.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static const double quarter_pi = 0x1.921fb54442d18p-1, quarter_pi_rest = 0x1.1a62633145c07p-55;

/* ---- Sine, cosine and tangent ---- */

/* An angle as whole quarter turns and a rest of at most pi / 4 in size. */
typedef struct reduced_angle {
    unsigned quarters;
    double rest;
} reduced_angle;

/* For a float m * 2^e, the bits of 2 / pi above 2^(1 - e) add only whole turns, so the 96 bits from
 * there down are enough (the method of Payne and Hanek). */
static reduced_angle reduce_large(float angle)
{
    /* The whole part, then the fraction. */
    static const uint32_t two_over_pi[] = {0,          0xa2f9836e, 0x4e441529, 0xfc2757d1,
                                           0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab};
    if (!isfinite(angle)) return (reduced_angle){0, NAN};
    uint32_t bits;
    memcpy(&bits, &angle, sizeof bits);
    uint64_t m = (bits & 0x7fffff) | 0x800000, window[3];
    int e = (int)(bits >> 23 & 0xff) - 150, first_bit = e + 30;
    for (int i = 0; i < 3; i++) {
        const uint32_t *words = &two_over_pi[first_bit / 32 + i];
        window[i] = ((uint64_t)words[0] << 32 | words[1]) << first_bit % 32 >> 32;
    }
    /* A whole turn is 2^64. */
    uint64_t turn = (m * window[0] << 32) + m * window[1] + (m * window[2] >> 32);
    if (angle < 0.0f) turn = -turn;
    uint64_t quarters = (turn + (UINT64_C(1) << 61)) >> 62;
    return (reduced_angle){(unsigned)quarters,
                           (double)(int64_t)(turn - (quarters << 62)) * (0x1p-61 * quarter_pi)};
}

static inline reduced_angle reduce(float angle)
{
    /* The first part has 32 bits, so its product with a count below 2^21 is exact. */
    static const double half_pi = 0x1.921fb544p+0, half_pi_rest = 0x1.0b4611a626331p-34;
    if (fabsf(angle) < (float)quarter_pi) return (reduced_angle){0, angle};
    if (!(fabsf(angle) < 0x1p20f)) return reduce_large(angle);
    double x = angle;
    int quarters = (int)(x * (0.5 / quarter_pi) + copysign(0.5, x));
    return (reduced_angle){(unsigned)quarters, x - quarters * half_pi - quarters * half_pi_rest};
}

static inline double sine_series(double x)
{
    double x2 = x * x, x4 = x2 * x2;
    return x * ((1.0 - x2 * (1.0 / 6)) + x4 * (1.0 / 120 - x2 * (1.0 / 5040)) +
                x4 * x4 * (1.0 / 362880 - x2 * (1.0 / 39916800)));
}

static inline double cosine_series(double x)
{
    double x2 = x * x, x4 = x2 * x2;
    return (1.0 - x2 * (1.0 / 2)) + x4 * (1.0 / 24 - x2 * (1.0 / 720)) +
           x4 * x4 * (1.0 / 40320 - x2 * (1.0 / 3628800));
}

static inline float sine_of(unsigned quarters, double rest)
{
    float size = (float)(quarters & 1 ? cosine_series(rest) : sine_series(rest));
    return quarters & 2 ? -size : size;
}

float mari_sinf(float angle)
{
    reduced_angle reduced = reduce(angle);
    return sine_of(reduced.quarters, reduced.rest);
}

float mari_cosf(float angle)
{
    reduced_angle reduced = reduce(angle);
    return sine_of(reduced.quarters + 1, reduced.rest);
}

float mari_tanf(float angle)
{
    reduced_angle reduced = reduce(angle);
    double sine = sine_series(reduced.rest), cosine = cosine_series(reduced.rest);
    return (float)(reduced.quarters & 1 ? -cosine / sine : sine / cosine);
}

/* ---- Their inverses ---- */

/* atan(u) / u - 1, for a `u` of at most 1 / 4 in size. */
static inline double arctangent_series(double u, bool for_double)
{
    double u2 = u * u, u4 = u2 * u2, tail = 0.0;
    for (int power = 27; for_double && power >= 15; power -= 2) tail = 1.0 / power - u2 * tail;
    double last = for_double ? 1.0 / 13 - u2 * tail : 1.0 / 13;
    return u2 * ((u2 * (1.0 / 5) - 1.0 / 3) +
                 u4 * ((u2 * (1.0 / 9) - 1.0 / 7) + u4 * (u2 * last - 1.0 / 11)));
}

/* The point is mirrored into the first eighth of the circle. There its angle is measured from the
 * nearest of the slopes c = 0, 1 / 2 and 1, by atan(t) = atan(c) + atan((t - c) / (1 + c t)). */
static inline double angle_of(double y, double x, bool for_double)
{
    static const double known[3][2] = {{0.0, 0.0},
                                       {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
                                       {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55}};
    if (isnan(x) || isnan(y)) return NAN;
    bool steep = fabs(y) > fabs(x), behind = signbit(x);
    double rise = steep ? fabs(x) : fabs(y), run = steep ? fabs(y) : fabs(x);
    if (!(run > 0x1p-900 && run < 0x1p900)) {
        double scale = run < 1.0 ? 0x1p200 : 0x1p-100;
        rise = isinf(run) ? (rise == run ? 1.0 : 0.0) : rise * scale;
        run = isinf(run) || run == 0.0 ? 1.0 : run * scale;
    }
    int nearest = (rise > 0.25 * run) + (rise > 0.75 * run);
    double slope = 0.5 * nearest, u = (rise - slope * run) / (run + slope * rise);
    double small = u * arctangent_series(u, for_double) + known[nearest][1];
    double angle = known[nearest][0] + (u + small);
    double eighths = steep ? 2.0 : behind ? 4.0 : 0.0, sign = steep == behind ? 1.0 : -1.0;
    return copysign(eighths * quarter_pi + (sign * angle + eighths * quarter_pi_rest), y);
}

double mari_atan2(double y, double x)
{
    return angle_of(y, x, true);
}

static float float_angle_of(double y, double x)
{
    return (float)angle_of(y, x, false);
}

float mari_atan2f(float y, float x)
{
    return float_angle_of(y, x);
}

float mari_atanf(float slope)
{
    return float_angle_of(slope, 1.0);
}

float mari_acosf(float cosine)
{
    return float_angle_of(sqrt((1.0 - cosine) * (1.0 + cosine)), cosine);
}

/* ---- Lengths ---- */

float mari_hypotf(float x, float y)
{
    if (isinf(x) || isinf(y)) return INFINITY;
    return (float)sqrt((double)x * x + (double)y * y);
}

double mari_hypot(double x, double y)
{
    if (isinf(x) || isinf(y)) return INFINITY;
    /* A power of two keeps the squares within range. */
    double size = fabs(x) + fabs(y);
    double scale = size > 0x1p400 ? 0x1p-600 : size < 0x1p-400 ? 0x1p600 : 1.0;
    x *= scale;
    y *= scale;
    return sqrt(x * x + y * y) / scale;
}
