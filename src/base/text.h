/* UTF-8 and ASCII helpers that ignore the locale. */
#ifndef MARI_BASE_TEXT_H
#define MARI_BASE_TEXT_H

#include <marionette/base.h>
#include <string.h>

static inline char mari_ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

/* 16 for a character that is no hexadecimal digit. */
static inline int mari_hex_digit(char c)
{
    c = mari_ascii_lower(c);
    return c >= '0' && c <= '9' ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : 16;
}

static inline bool mari_is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

/* These four compare ASCII letters without regard to case. */
bool mari_text_same(const char *a, const char *b);
bool mari_text_contains(const char *text, const char *part);
bool mari_text_starts_with(const char *text, const char *start);
bool mari_text_ends_with(const char *text, const char *ending);

/* Reads one character and returns its length, or 0 when there is no well-formed one. */
size_t mari_utf8_decode(uint32_t *code, const char *text, size_t left);
bool mari_utf8_is_valid(const char *text, size_t length);

/* Those that steer a terminal, break a line, or reorder the text that follows them. */
static inline bool mari_is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

/* Replaces control characters and broken UTF-8 with '?', so that a terminal shows only text. */
void mari_text_make_printable(char *text);

/* Compares exactly. */
bool mari_bytes_start_with(mari_bytes bytes, const char *start);

static inline bool mari_bytes_same(mari_bytes a, mari_bytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

/* Without the zero at its end. */
static inline mari_bytes mari_bytes_of_text(const char *text)
{
    return (mari_bytes){(const uint8_t *)text, strlen(text)};
}

/* Start from all zeros, and offer each known word. `text` stays NULL unless one is a likely
 * correction of what was typed. */
typedef struct mari_suggestion {
    const char *text;
    size_t distance;
} mari_suggestion;

void mari_text_suggest(mari_suggestion *best, const char *typed, const char *known);

/* The line, from 1, on which `at` lies. Lines end in LF, CRLF or CR. */
size_t mari_text_line_at(const char *start, const char *at, const char *end);

/* Drops a leading UTF-8 byte order mark. */
mari_bytes mari_text_skip_bom(mari_bytes text);

#endif
