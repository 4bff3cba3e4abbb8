/* Running as a program does after setlocale on a German desktop. */
#ifndef MARI_TESTS_COMMA_LOCALE_H
#define MARI_TESTS_COMMA_LOCALE_H

/* Makes the C library write and read 0,5 for a half, or skips the test. */
void test_use_decimal_comma(void);

/* The teardown of such a test. */
int test_use_decimal_point(void **state);

#endif
