#include "formats/obj/lines.h"

#include "base/number.h"
#include "base/text.h"
#include <string.h>

static bool is_blank(const char *at, const char *end)
{
    return *at == ' ' || *at == '\t' || mari_is_line_end(*at) ||
           (*at == '\\' && at + 1 < end && mari_is_line_end(at[1]));
}

mari_obj_text mari_obj_text_of(mari_bytes bytes)
{
    const char *start = bytes.size ? (const char *)bytes.data : "";
    return (mari_obj_text){start, start + bytes.size};
}

bool mari_obj_is_over(mari_obj_text *line)
{
    while (line->at < line->end && is_blank(line->at, line->end)) line->at++;
    return line->at == line->end || *line->at == '#';
}

bool mari_obj_line(mari_obj_text *line, mari_obj_text *text)
{
    while (text->at < text->end) {
        bool is_comment = mari_obj_is_over(text);
        const char *start = text->at, *at = start;
        for (; at < text->end && !mari_is_line_end(*at); at++) {
            if (is_comment || *at != '\\' || !is_blank(at, text->end)) continue;
            at += at[1] == '\r' && at + 2 < text->end && at[2] == '\n' ? 2 : 1;
        }
        text->at = at;
        *line = (mari_obj_text){start, at};
        if (!is_comment) return true;
    }
    return false;
}

bool mari_obj_word(mari_obj_text *word, mari_obj_text *line)
{
    if (mari_obj_is_over(line)) return false;
    word->at = line->at;
    while (line->at < line->end && !is_blank(line->at, line->end)) line->at++;
    word->end = line->at;
    return true;
}

bool mari_obj_keyword(mari_obj_text *line, const char *keyword)
{
    mari_obj_text rest = *line, word;
    if (!mari_obj_word(&word, &rest) || (size_t)(word.end - word.at) != strlen(keyword))
        return false;
    for (; *keyword; keyword++) {
        if (mari_ascii_lower(*word.at++) != mari_ascii_lower(*keyword)) return false;
    }
    *line = rest;
    return true;
}

int mari_obj_numbers(float *values, int most, mari_obj_text *line)
{
    static const double largest = 1e9; /* whose fourth power is still a float */
    int count = 0;
    for (mari_obj_text rest = *line, word; count < most && mari_obj_word(&word, &rest);) {
        double value;
        size_t length = (size_t)(word.end - word.at);
        if (mari_number_parse(&value, word.at, length) != length || fabs(value) > largest) break;
        values[count++] = (float)value;
        *line = rest;
    }
    return count;
}

char *mari_obj_rest(mari_arena *arena, mari_obj_text line)
{
    mari_obj_is_over(&line);
    while (line.end > line.at && is_blank(line.end - 1, line.end)) line.end--;
    bool is_quoted = line.end - line.at > 1 && *line.at == '"' && line.end[-1] == '"';
    if (is_quoted) line.at++, line.end--;
    return mari_arena_text(arena, line.at, (size_t)(line.end - line.at));
}
