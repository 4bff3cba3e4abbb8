/* Against the C library, in the C locale. */
#include "harness/harness.h"

#include "base/number.h"
#include "base/random.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void every_float_reads_back_as_itself(void **state)
{
    (void)state;
    mari_random random = {1};
    for (int i = 0; i < 200000; i++) {
        uint32_t bits = (uint32_t)mari_random_bits(&random);
        float value;
        memcpy(&value, &bits, sizeof value);
        if (isfinite(value)) assert_true(strtof(mari_number_shortest(value).text, NULL) == value);
    }
}

static void numbers_are_written_as_people_write_them(void **state)
{
    (void)state;
    assert_string_equal(mari_number_shortest(0.1f).text, "0.1");
    assert_string_equal(mari_number_shortest(-1200.0f).text, "-1200");
    assert_string_equal(mari_number_shortest(-0.0f).text, "0");
    assert_string_equal(mari_number_shortest(2.5e-9f).text, "25e-10");
    assert_string_equal(mari_number_fixed(-0.04, 1).text, "0.0");
    assert_string_equal(mari_number_fixed(9.996, 2).text, "10.00");
}

static void parsing_agrees_with_strtod(void **state)
{
    (void)state;
    mari_random random = {2};
    for (int i = 0; i < 50000; i++) {
        char text[400];
        double value = mari_random_between(&random, -1, 1) *
                       pow(10.0, mari_random_between(&random, -30, 30)),
               read = 0.0;
        snprintf(text, sizeof text, i % 2 ? "%.*e" : "%.*f", i % 25, value);
        require(mari_number_from_string(&read, text));
        assert_near(read, strtod(text, NULL), 1e-15 * fabs(read));
    }
}

static void what_is_no_number_is_refused(void **state)
{
    (void)state;
    static const char *const texts[] = {"",      "-",   ".",  "e5",   "nan", "inf",
                                        "1e999", "1,5", "1e", "0x10", "1 "};
    double value = 0.0;
    for (int i = 0; i < (int)(sizeof texts / sizeof *texts); i++)
        assert_false(mari_number_from_string(&value, texts[i]));
    assert_int_equal(mari_number_parse(&value, "+.5E+1x", 7), 6);
    assert_near(value, 5.0, 0.0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_float_reads_back_as_itself),
        cmocka_unit_test(numbers_are_written_as_people_write_them),
        cmocka_unit_test(parsing_agrees_with_strtod),
        cmocka_unit_test(what_is_no_number_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
