#include "support/title.h"

#include "base/text.h"
#include "support/file.h"
#include "support/legacy_text.h"
#include "support/unicode.h"

char *mari_title_of_path(mari_arena *arena, const char *path, const char *encoding,
                         const mari_observer *observer, mari_error *error)
{
    char *stem = mari_path_stem(arena, path);
    if (!mari_arena_check(arena, error)) return NULL;
    mari_bytes text = mari_bytes_of_text(stem);
    mari_relay relay = {observer, "in the file's name"};
    mari_observer of_name = mari_relay_observer(&relay);
    if (!mari_legacy_text_decode(&text, arena, (mari_charset_hints){encoding, MARI_UTF8}, &of_name,
                                 error))
        return NULL;
    char *title = mari_arena_text(arena, (const char *)text.data, text.size);
    if (title) title = (char *)mari_text_composed(arena, title);
    return mari_arena_check(arena, error) ? title : NULL;
}
