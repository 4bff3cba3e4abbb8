/* Powers of two are split off, and the rest is summed in double precision from
 *     exp(r) = 1 + r + r^2 / 2! + ...                          for |r| <= ln(2) / 2,
 *     ln(m) = 2 (s + s^3 / 3 + s^5 / 5 + ...), s = (m - 1) / (m + 1),  for 1 / 2 <= m^2 < 2.
 * A series ends where the next term is below a hundredth of the result's last place. */
#include "math/elementary.h"

#include <float.h>
#include <stdint.h>
#include <string.h>

/* The first part has 40 bits, so its product with any exponent is exact. */
static const double ln2_high = 0x1.62e42fefa4p-1, ln2_rest = -0x1.8432a1b0e2634p-43;
static const double ln2 = 0.6931471805599453, ln10 = 2.302585092994046;

enum { fraction_bits = 52, exponent_bias = 1023 };

static inline double two_to(int exponent)
{
    uint64_t bits = (uint64_t)(exponent + exponent_bias) << fraction_bits;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

/* Returns the m of x = m * 2^exponent, for a normal positive `x`. */
static inline double split_twos(int *exponent, double x)
{
    static const uint64_t bits_of_one = 0x3ff0000000000000, bits_of_root_half = 0x3fe6a09e667f3bcd;
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    uint64_t biased = (bits + (bits_of_one - bits_of_root_half)) >> fraction_bits;
    *exponent = (int)biased - exponent_bias;
    bits += bits_of_one - (biased << fraction_bits);
    memcpy(&x, &bits, sizeof x);
    return x;
}

static inline int twos_in(double logarithm)
{
    return (int)(logarithm * (1.0 / ln2) + copysign(0.5, logarithm));
}

/* ---- For floats ---- */

static inline float exponential(double x)
{
    static const double beyond_floats = 110.0;
    if (!(fabs(x) < beyond_floats)) return isnan(x) ? NAN : x > 0.0 ? INFINITY : 0.0f;
    int twos = twos_in(x);
    double r = x - twos * ln2, r2 = r * r, r4 = r2 * r2;
    double low = (1.0 + r) + r2 * (1.0 / 2 + r * (1.0 / 6));
    double high = (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
    return (float)((low + r4 * (high + r4 * (1.0 / 40320))) * two_to(twos));
}

/* With a term to spare, as a power multiplies its error by up to a hundred. */
static inline double logarithm(float x)
{
    if (!(x > 0.0f && x <= FLT_MAX)) return x == 0.0f ? -INFINITY : x > 0.0f ? INFINITY : NAN;
    int twos;
    double m = split_twos(&twos, x), s = (m - 1.0) / (m + 1.0), s2 = s * s, s4 = s2 * s2;
    double low = (2.0 + s2 * (2.0 / 3)) + s4 * (2.0 / 5 + s2 * (2.0 / 7));
    double high = (2.0 / 9 + s2 * (2.0 / 11)) + s4 * (2.0 / 13);
    return twos * ln2 + s * (low + s4 * s4 * high);
}

float mari_expf(float x)
{
    return exponential(x);
}

float mari_logf(float x)
{
    return (float)logarithm(x);
}

float mari_log10f(float x)
{
    return (float)(logarithm(x) * (1.0 / ln10));
}

float mari_cbrtf(float x)
{
    return copysignf(exponential(logarithm(fabsf(x)) * (1.0 / 3)), x);
}

/* What a power of the base's size is multiplied by: 1, -1, or NaN where there is no real power. */
static double sign_of_power(double base, double exponent)
{
    if (!signbit(base)) return 1.0;
    if (floor(exponent) != exponent) return base == 0.0 || isinf(base) ? 1.0 : NAN;
    return floor(0.5 * exponent) == 0.5 * exponent ? 1.0 : -1.0;
}

float mari_powf(float base, float exponent)
{
    if (exponent == 0.0f) return 1.0f;
    float size = fabsf(base) == 1.0f ? 1.0f : exponential(exponent * logarithm(fabsf(base)));
    return signbit(base) ? (float)sign_of_power(base, exponent) * size : size;
}

/* ---- For doubles ---- */

/* A number of twice the precision, as a sum that is never carried out (Dekker's arithmetic). */
typedef struct wide {
    double high, low;
} wide;

static wide exact_sum(double a, double b)
{
    double sum = a + b, from_b = sum - a;
    return (wide){sum, (a - (sum - from_b)) + (b - from_b)};
}

/* Two parts of 26 bits, whose products are exact. */
static wide halves_of(double x)
{
    double spread = x * (0x1p27 + 1.0), high = spread - (spread - x);
    return (wide){high, x - high};
}

static wide wide_add(wide a, wide b)
{
    wide sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + a.low + b.low);
}

static wide wide_multiply(wide a, wide b)
{
    wide x = halves_of(a.high), y = halves_of(b.high);
    double product = a.high * b.high;
    double lost = x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low;
    return exact_sum(product, lost + (a.high * b.low + a.low * b.high));
}

/* For a finite positive `x`. */
static wide wide_logarithm(double x)
{
    static const wide two_thirds = {0x1.5555555555555p-1, 0x1.5555555555555p-55};
    int twos, lift = x < DBL_MIN ? fraction_bits : 0;
    double m = split_twos(&twos, x * two_to(lift));
    twos -= lift;
    wide divisor = exact_sum(m, 1.0), s = {(m - 1.0) / divisor.high, 0.0};
    wide back = wide_multiply(s, divisor);
    s.low = (m - 1.0 - back.high - back.low) / divisor.high;

    wide s2 = wide_multiply(s, s);
    double tail = 0.0;
    for (int power = 27; power >= 5; power -= 2) tail = s2.high * (2.0 / power + tail);
    wide series = wide_multiply(s2, wide_add(two_thirds, (wide){tail, 0.0}));
    series = wide_multiply(s, wide_add((wide){2.0, 0.0}, series));
    return wide_add(exact_sum(twos * ln2_high, twos * ln2_rest), series);
}

static double wide_exponential(wide x)
{
    int twos = twos_in(x.high);
    wide r = exact_sum(x.high - twos * ln2_high, x.low - twos * ln2_rest);
    double tail = 0.0;
    for (int power = 15; power >= 3; power--) tail = (1.0 + tail) * r.high / power;
    wide series = wide_multiply(wide_multiply(r, r), exact_sum(0.5, 0.5 * tail));
    series = wide_add((wide){1.0, 0.0}, wide_add(r, series));
    /* In two steps, since 2^twos may be no double where the result is one. */
    return series.high * two_to(twos / 2) * two_to(twos - twos / 2);
}

static double power_of_size(double size, double exponent)
{
    static const double beyond_doubles = 750.0;
    if (size == 1.0) return 1.0;
    if (isnan(size) || isnan(exponent)) return NAN;
    if (size > 0.0 && isfinite(size)) {
        wide ln = wide_logarithm(size);
        if (fabs(ln.high * exponent) < beyond_doubles) {
            return wide_exponential(wide_multiply(ln, (wide){exponent, 0.0}));
        }
    }
    return (size > 1.0) == (exponent > 0.0) ? INFINITY : 0.0;
}

double mari_pow(double base, double exponent)
{
    if (exponent == 0.0) return 1.0;
    if (exponent == 1.0) return base;
    return sign_of_power(base, exponent) * power_of_size(fabs(base), exponent);
}
