#include "harness/harness.h"

#include "base/hash.h"
#include "base/random.h"
#include "math/elementary.h"
#include <float.h>
#include <string.h>

enum { tries = 60000 };

static const struct {
    const char *name;
    float (*ours)(float);
    double (*exact)(double);
} of_one[] = {
    {"sinf", mari_sinf, sin},    {"cosf", mari_cosf, cos},       {"tanf", mari_tanf, tan},
    {"acosf", mari_acosf, acos}, {"atanf", mari_atanf, atan},    {"expf", mari_expf, exp},
    {"logf", mari_logf, log},    {"log10f", mari_log10f, log10}, {"cbrtf", mari_cbrtf, cbrt}};

static const struct {
    const char *name;
    float (*for_floats)(float, float);
    double (*for_doubles)(double, double);
    long double (*exact)(long double, long double);
    double (*exact_for_floats)(double, double);
    double double_ulps;
} of_two[] = {{"atan2", mari_atan2f, mari_atan2, atan2l, atan2, 2.0},
              {"hypot", mari_hypotf, mari_hypot, hypotl, hypot, 2.0},
              {"pow", mari_powf, mari_pow, powl, pow, 1.0}};

/* Each is also tried with a minus sign. 0x1.f37c8ap+95 is nearly a whole count of quarter turns. */
static const double edges[] = {0.0,           DBL_TRUE_MIN,  DBL_MIN,      FLT_TRUE_MIN,
                               FLT_MIN,       0.25,          0.5,          0.75,
                               1.0 - 0x1p-24, 1.0 - 0x1p-53, 1.0,          1.0 + 0x1p-52,
                               1.0 + 0x1p-23, 0x1.921fb6p-1, 0x1.921fb6p0, 0x1.921fb6p1,
                               2.0,           3.0,           88.72,        88.73,
                               103.9,         104.0,         1023.0,       1074.0,
                               0x1p20,        0x1p24 - 1.0,  0x1p53 - 1.0, 0x1.f37c8ap+95,
                               FLT_MAX,       DBL_MAX,       INFINITY,     NAN};
enum { edge_count = 2 * sizeof edges / sizeof *edges };

static double edge(int index)
{
    return index % 2 ? -edges[index / 2] : edges[index / 2];
}

/* In turn: any bits of a float, any bits of a double, and numbers of everyday sizes. */
static double draw(mari_random *random, int turn)
{
    static const double sizes[] = {1.0, 2.0, 10.0, 120.0, 1500.0, 3e6};
    uint64_t bits = mari_random_bits(random);
    if (turn % 8 >= 2) return (double)(int64_t)bits * 0x1p-63 * sizes[turn % 8 - 2];
    float narrow;
    double broad;
    memcpy(&narrow, &bits, sizeof narrow);
    memcpy(&broad, &bits, sizeof broad);
    return turn % 8 ? broad : narrow;
}

typedef struct pair {
    double x, y;
} pair;

/* Every pair of edges, then every pair of kinds. */
static pair arguments(mari_random *random, int turn)
{
    if (turn < edge_count * edge_count)
        return (pair){edge(turn % edge_count), edge(turn / edge_count)};
    double x = draw(random, turn);
    return (pair){x, draw(random, turn / 8)};
}

/* `rounded` is `exact` in the result's type, whose numbers have `digits` bits and are at least
 * `finest` apart. */
static bool is_close(double ours, long double exact, double rounded, int digits, double finest,
                     double ulps)
{
    if (isnan(rounded) || isnan(ours)) return isnan(rounded) && isnan(ours);
    if (!signbit(ours) != !signbit(rounded)) return false;
    if (isinf(rounded) || exact == 0.0L) return ours == rounded;
    double last_place =
        rounded == 0.0 ? finest : fmax(ldexp(1.0, ilogb(rounded) + 1 - digits), finest);
    return fabsl(ours - exact) / last_place <= ulps;
}

/* MinGW's is no reference: its sin(2^53) is wrong in the sixth digit, and its powl in the last few
 * of a double. There the digest below holds our results to those of the other systems. */
#ifdef __MINGW32__
static const bool c_library_is_exact = false;
#else
static const bool c_library_is_exact = true;
#endif

static void check_float(const char *name, pair at, float ours, double exact)
{
    if (is_close(ours, exact, (float)exact, FLT_MANT_DIG, FLT_TRUE_MIN, 0.51)) return;
    fail_msg("%s of the floats %a, %a is %a, not %a", name, at.x, at.y, (double)ours, exact);
}

static void floats_match_the_c_library_in_double(void **state)
{
    (void)state;
    if (!c_library_is_exact) return;
    mari_random random = {1};
    for (int turn = 0; turn < tries; turn++) {
        pair at = arguments(&random, turn);
        float x = (float)at.x, y = (float)at.y;
        for (size_t i = 0; i < sizeof of_one / sizeof *of_one; i++) {
            check_float(of_one[i].name, at, of_one[i].ours(x), of_one[i].exact(x));
        }
        for (size_t i = 0; i < sizeof of_two / sizeof *of_two; i++) {
            check_float(of_two[i].name, at, of_two[i].for_floats(x, y),
                        of_two[i].exact_for_floats(x, y));
        }
    }
}

static void doubles_match_the_c_library_in_long_double(void **state)
{
    (void)state;
    if (!c_library_is_exact) return;
    /* Only x87 has longer numbers in hardware. Elsewhere they are slow, or doubles in disguise. */
    const bool has_longer = LDBL_MANT_DIG == 64;
    mari_random random = {2};
    for (int turn = 0; turn < tries; turn++) {
        pair at = arguments(&random, turn);
        for (size_t i = 0; i < sizeof of_two / sizeof *of_two; i++) {
            double ours = of_two[i].for_doubles(at.x, at.y);
            long double exact =
                has_longer ? of_two[i].exact(at.x, at.y) : of_two[i].exact_for_floats(at.x, at.y);
            double ulps = of_two[i].double_ulps + (has_longer ? 0.0 : 1.0);
            if (is_close(ours, exact, (double)exact, DBL_MANT_DIG, DBL_TRUE_MIN, ulps)) continue;
            fail_msg("%s of %a, %a is %a, not %a", of_two[i].name, at.x, at.y, ours, (double)exact);
        }
    }
}

static void whole_results_are_exact(void **state)
{
    (void)state;
    double power = 1.0;
    for (int exponent = 0; exponent <= 22; exponent++) {
        assert_true(mari_pow(10.0, exponent) == power);
        if (exponent <= 10) {
            assert_true(mari_powf(10.0f, (float)exponent) == (float)power);
            assert_true(mari_log10f((float)power) == (float)exponent);
        }
        power *= 10.0;
    }
    for (int root = -255; root <= 255; root++) {
        assert_true(mari_cbrtf((float)(root * root * root)) == (float)root);
        assert_true(mari_pow(root, 5.0) == (double)(root * root) * (root * root * root));
    }
}

/* Processors give NaN different signs. */
static uint32_t add_result(uint32_t digest, double result)
{
    if (isnan(result)) result = 0.123;
    return mari_hash_bytes(digest, &result, sizeof result);
}

/* The digest says nothing of what is right, only that every system agrees. A change to it changes
 * the files that the library writes. */
static void every_system_gives_the_same_bits(void **state)
{
    (void)state;
    uint32_t digest = MARI_EMPTY_HASH;
    mari_random random = {3};
    for (int turn = 0; turn < tries; turn++) {
        pair at = arguments(&random, turn);
        for (size_t i = 0; i < sizeof of_one / sizeof *of_one; i++) {
            digest = add_result(digest, of_one[i].ours((float)at.x));
        }
        for (size_t i = 0; i < sizeof of_two / sizeof *of_two; i++) {
            digest = add_result(digest, of_two[i].for_floats((float)at.x, (float)at.y));
            digest = add_result(digest, of_two[i].for_doubles(at.x, at.y));
        }
    }
    assert_int_equal(digest, 0x712fd574u);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_match_the_c_library_in_double),
        cmocka_unit_test(doubles_match_the_c_library_in_long_double),
        cmocka_unit_test(whole_results_are_exact),
        cmocka_unit_test(every_system_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
