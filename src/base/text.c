#include "base/text.h"

#include <string.h>

bool mari_text_starts_with(const char *text, const char *start)
{
    for (; *start; text++, start++) {
        if (mari_ascii_lower(*text) != mari_ascii_lower(*start)) return false;
    }
    return true;
}

bool mari_text_same(const char *a, const char *b)
{
    return mari_text_starts_with(a, b) && a[strlen(b)] == 0;
}

bool mari_text_contains(const char *text, const char *part)
{
    for (; *text; text++) {
        if (mari_text_starts_with(text, part)) return true;
    }
    return !*part;
}

bool mari_text_ends_with(const char *text, const char *ending)
{
    size_t length = strlen(text), ending_length = strlen(ending);
    return length >= ending_length && mari_text_starts_with(text + length - ending_length, ending);
}

size_t mari_utf8_decode(uint32_t *code, const char *text, size_t left)
{
    const uint8_t *bytes = (const uint8_t *)text;
    if (left == 0) return 0;
    *code = bytes[0];
    if (bytes[0] < 0x80) return 1;
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4 || left < length) return 0;
    *code &= 0x7fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 0;
        *code = *code << 6 | (bytes[i] & 0x3fu);
    }
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < lowest[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

bool mari_utf8_is_valid(const char *text, size_t length)
{
    for (size_t at = 0, step = 0; at < length; at += step) {
        uint32_t code;
        step = mari_utf8_decode(&code, text + at, length - at);
        if (!step) return false;
    }
    return true;
}

void mari_text_make_printable(char *text)
{
    for (size_t left = strlen(text), step = 0; left; text += step, left -= step) {
        uint32_t code;
        step = mari_utf8_decode(&code, text, left);
        if (step && !mari_is_control(code)) continue;
        step = step ? step : 1;
        memset(text, '?', step);
    }
}

size_t mari_text_line_at(const char *start, const char *at, const char *end)
{
    size_t line = 1;
    for (const char *c = start; c < at; c++) {
        line += *c == '\n' || (*c == '\r' && (c + 1 == end || c[1] != '\n'));
    }
    return line;
}

mari_bytes mari_text_skip_bom(mari_bytes text)
{
    if (text.size < 3 || memcmp(text.data, "\xef\xbb\xbf", 3) != 0) return text;
    return (mari_bytes){text.data + 3, text.size - 3};
}

bool mari_bytes_start_with(mari_bytes bytes, const char *start)
{
    size_t at = 0;
    while (start[at] && at < bytes.size && bytes.data[at] == (uint8_t)start[at]) at++;
    return !start[at];
}

enum { longest_word = 63 };

/* The fewest letters to add, drop or change to make one word of the other. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t row[longest_word + 1], length = strlen(b);
    for (size_t j = 0; j <= length; j++) row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t changed = diagonal + (mari_ascii_lower(*a) != mari_ascii_lower(b[j - 1]));
            size_t resized = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = changed < resized ? changed : resized;
        }
    }
    return row[length];
}

void mari_text_suggest(mari_suggestion *best, const char *typed, const char *known)
{
    if (strlen(known) > longest_word) return;
    size_t distance = edit_distance(typed, known), length = strlen(typed);
    bool likely = distance <= 1 + length / 3 || (length >= 3 && mari_text_contains(known, typed));
    if (likely && (!best->text || distance < best->distance)) {
        *best = (mari_suggestion){known, distance};
    }
}
