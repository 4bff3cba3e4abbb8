/* Decimal text to numbers and back, whatever the locale. */
#ifndef MARI_BASE_NUMBER_H
#define MARI_BASE_NUMBER_H

#include <marionette/base.h>

/* Reads a finite number (sign, digits, point, exponent) from the start of `text`. Returns the
 * bytes used, or 0 when there is none. Within 2 units in the last place of a double. */
size_t mari_number_parse(double *value, const char *text, size_t length);

/* The length of a NaN or an infinity at the start of `text`, as C libraries print them ("nan",
 * "-inf", "-nan(ind)", "1.#QNAN"), or 0. */
size_t mari_number_skip_unreal(const char *text, size_t length);

/* The same for a whole terminated string. */
bool mari_number_from_string(double *value, const char *text);

typedef struct mari_number_text {
    char text[48];
} mari_number_text;

/* The shortest decimal that reads back as the same float. */
mari_number_text mari_number_shortest(float value);

/* With 0 to 15 decimals. For messages: mari_number_fixed(depth * 1000, 1).text */
mari_number_text mari_number_fixed(double value, int decimals);

#endif
