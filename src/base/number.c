#include "base/number.h"

#include "base/text.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Every power of ten that a double holds exactly. */
static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
enum { highest_power = 22, exponent_cap = 9999 };

static double times_ten_to(double value, int exponent)
{
    for (; exponent > highest_power; exponent -= highest_power) value *= powers[highest_power];
    for (; exponent < -highest_power; exponent += highest_power) value /= powers[highest_power];
    return exponent < 0 ? value / powers[-exponent] : value * powers[exponent];
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Returns the offset after an exponent at `at`, or `at` when there is none. */
static size_t parse_exponent(int *exponent, const char *text, size_t length, size_t at)
{
    if (at >= length || (text[at] != 'e' && text[at] != 'E')) return at;
    size_t next = at + 1;
    bool negative = next < length && text[next] == '-';
    if (next < length && (negative || text[next] == '+')) next++;
    if (next >= length || !is_digit(text[next])) return at;
    int size = 0;
    for (; next < length && is_digit(text[next]); next++) {
        if (size < exponent_cap) size = size * 10 + (text[next] - '0');
    }
    *exponent += negative ? -size : size;
    return next;
}

size_t mari_number_parse(double *value, const char *text, size_t length)
{
    bool negative = length && text[0] == '-';
    size_t at = length && (negative || text[0] == '+');
    uint64_t digits = 0;
    int exponent = 0;
    bool any = false, fraction = false;
    for (; at < length; at++) {
        if (text[at] == '.' && !fraction) {
            fraction = true;
            continue;
        }
        if (!is_digit(text[at])) break;
        any = true;
        if (digits < UINT64_MAX / 10 - 1) {
            digits = digits * 10 + (uint64_t)(text[at] - '0');
            if (fraction && exponent > -exponent_cap) exponent--;
        } else if (!fraction && exponent < exponent_cap) {
            exponent++;
        }
    }
    if (!any) return 0;
    at = parse_exponent(&exponent, text, length, at);
    double size = times_ten_to((double)digits, exponent);
    if (!isfinite(size)) return 0;
    *value = negative ? -size : size;
    return at;
}

bool mari_number_from_string(double *value, const char *text)
{
    size_t length = strlen(text);
    return length && mari_number_parse(value, text, length) == length;
}

/* Spells digits * 10^-decimals. */
static mari_number_text with_point(bool negative, uint64_t digits, int decimals)
{
    char reversed[40];
    int count = 0;
    mari_number_text out = {{0}};
    char *next = out.text;
    if (negative && digits) *next++ = '-';
    for (; digits || count <= decimals; digits /= 10) reversed[count++] = (char)('0' + digits % 10);
    while (count > 0) {
        if (count == decimals) *next++ = '.';
        *next++ = reversed[--count];
    }
    return out;
}

/* The power of ten at which a positive number's digits begin. */
static int first_digit_power(double size)
{
    int power = 0;
    while (times_ten_to(1.0, power) > size) power--;
    while (times_ten_to(1.0, power + 1) <= size) power++;
    return power;
}

mari_number_text mari_number_shortest(float value)
{
    if (isnan(value)) return (mari_number_text){"nan"};
    if (isinf(value)) return value < 0 ? (mari_number_text){"-inf"} : (mari_number_text){"inf"};
    if (value == 0.0f) return (mari_number_text){"0"};
    double size = fabs((double)value);
    int first = first_digit_power(size), exponent = first;
    uint64_t digits = 0;
    for (; exponent > first - 10; exponent--) {
        digits = (uint64_t)llround(times_ten_to(size, -exponent));
        if ((float)times_ten_to((double)digits, exponent) == fabsf(value)) break;
    }
    for (; digits && digits % 10 == 0; digits /= 10) exponent++;
    if (first >= -6 && first < 15) {
        for (; exponent > 0; exponent--) digits *= 10;
        return with_point(value < 0, digits, -exponent);
    }
    mari_number_text out = with_point(value < 0, digits, 0);
    size_t used = strlen(out.text);
    snprintf(out.text + used, sizeof out.text - used, "e%d", exponent);
    return out;
}

mari_number_text mari_number_fixed(double value, int decimals)
{
    double scaled = times_ten_to(fabs(value), decimals);
    if (!(scaled < 9e18)) return mari_number_shortest((float)value);
    return with_point(value < 0, (uint64_t)llround(scaled), decimals);
}

size_t mari_number_skip_unreal(const char *text, size_t length)
{
    static const char *const openings[] = {"nan", "inf", "1.#"};
    size_t at = length > 0 && (text[0] == '-' || text[0] == '+');
    for (size_t i = 0; i < sizeof openings / sizeof *openings && at + 3 <= length; i++) {
        size_t same = 0;
        while (same < 3 && mari_ascii_lower(text[at + same]) == openings[i][same]) same++;
        if (same < 3) continue;
        while (at < length && text[at] > ' ' && text[at] != ',' && text[at] != '}') at++;
        return at;
    }
    return 0;
}
