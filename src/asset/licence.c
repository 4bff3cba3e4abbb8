#include "asset/licence.h"

/* Adds `text`, if there is any, after `lead` unless it comes first. */
static const char *add(mari_arena *arena, const char *line, const char *lead, const char *text)
{
    if (!line || !text || !text[0]) return line;
    return mari_arena_format(arena, "%s%s%s", line, line[0] ? lead : "", text);
}

const char *mari_licence_credit(mari_arena *arena, const mari_licence *licence)
{
    enum { most_authors = 32 };
    const char *line = add(arena, "", "", licence->name);
    for (int i = 0; i < licence->author_count && i < most_authors; i++)
        line = add(arena, line, i ? ", " : " by ", licence->authors[i]);
    if (licence->author_count > most_authors) line = add(arena, line, " and ", "others");
    line = add(arena, line, "; ", licence->copyright);
    line = add(arena, line, "; licence: ", licence->licence_name);
    line = add(arena, line, "; licence: ", licence->licence_url);
    line = add(arena, line, "; further terms: ", licence->other_licence_url);
    return add(arena, line, "; permissions: ", licence->other_permission_url);
}
