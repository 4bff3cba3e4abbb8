#include "support/known_member.h"

#include "base/text.h"
#include <string.h>

static const char *name_at(const void *table, size_t row_size, int row)
{
    return *(const char *const *)(const void *)((const char *)table + (size_t)row * row_size);
}

int mari_known_member(const char *name, const void *table, size_t row_size, mari_error_code code,
                      mari_error *error)
{
    mari_suggestion nearest = {0};
    const char *known;
    for (int row = 0; (known = name_at(table, row_size, row)); row++) {
        if (strcmp(known, name) == 0) return row;
        mari_text_suggest(&nearest, name, known);
    }
    mari_error_set(error, code, "\"%s\" is not a known member here; use a member such as \"%s\"",
                   name, nearest.text ? nearest.text : name_at(table, row_size, 0));
    return MARI_NONE;
}
