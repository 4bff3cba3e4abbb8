/* The words and numbers of a BVH file. */
#include "base/number.h"
#include "formats/bvh/reader.h"
#include <string.h>

bool mari_bvh_skip(bvh_reader *reader)
{
    for (bool comment = false; reader->at < reader->end; reader->at++) {
        char c = *reader->at;
        comment = c == '#' || (comment && !mari_is_line_end(c));
        if (!comment && !bvh_is_blank(c)) return true;
    }
    return false;
}

bool mari_bvh_accept(bvh_reader *reader, const char *keyword)
{
    size_t length = strlen(keyword);
    if (!mari_bvh_skip(reader) || length > (size_t)(reader->end - reader->at)) return false;
    for (size_t i = 0; i < length; i++) {
        if (mari_ascii_lower(reader->at[i]) != keyword[i]) return false;
    }
    reader->at += length;
    return true;
}

bool mari_bvh_number(double *value, bvh_reader *reader)
{
    static const double largest = 1e15; /* whose square is still a float */
    if (!mari_bvh_skip(reader)) return false;
    size_t length = mari_number_parse(value, reader->at, (size_t)(reader->end - reader->at));
    const char *after = reader->at + length;
    bool whole = after == reader->end || bvh_is_blank(*after) || *after == '}';
    if (!length || !whole || fabs(*value) > largest) return false;
    reader->at = after;
    return true;
}

bool mari_bvh_expected(const bvh_reader *reader, const char *what)
{
    if (reader->at == reader->end) {
        return mari_fail(reader->error, MARI_ERROR_CORRUPT,
                         "the file ends where %s should be; download or export it again", what);
    }
    size_t line = mari_text_line_at(reader->start, reader->at, reader->end);
    char word[32] = {0};
    for (size_t i = 0;
         i + 1 < sizeof word && reader->at + i < reader->end && !bvh_is_blank(reader->at[i]); i++) {
        word[i] = reader->at[i];
    }
    mari_text_make_printable(word);
    const char *comma = strchr(word, ',');
    return mari_fail(
        reader->error, MARI_ERROR_CORRUPT, "line %zu: found \"%s\" where %s should be; %s", line,
        word, what,
        comma
            ? "BVH needs spaces between numbers and a point before decimals, so replace the commas"
            : "correct the line, or export the file again");
}
