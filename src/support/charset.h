/* Which encoding a text is in, and the text as UTF-8. docs/reference/reading-motions.md gives the
 * rules. */
#ifndef MARI_SUPPORT_CHARSET_H
#define MARI_SUPPORT_CHARSET_H

#include "base/arena.h"

#define MARI_UTF8 "UTF-8"

/* What is known of a text's encoding. Either may be NULL. */
typedef struct mari_charset_hints {
    const char *given;    /* by the user, for all the files of a job */
    const char *declared; /* by the file or its format; MARI_UTF8 for JSON and for file names */
} mari_charset_hints;

/* Points `text` at valid UTF-8 with no byte order mark, which is in `arena` if it had to change.
 * The encoding is the one given, else that of a byte order mark, else the one declared, else UTF-8.
 * As one given encoding covers many files, it does not apply to UTF-16 with a mark, nor to valid
 * UTF-8 that is marked or declared as such. A byte that the encoding does not allow becomes U+FFFD,
 * with a warning to `observer`, which may be NULL. Zero bytes survive. */
bool mari_charset_decode(mari_bytes *text, mari_arena *arena, mari_charset_hints hints,
                         const mari_observer *observer, mari_error *error);

/* Refuses the name of an encoding that cannot be read. NULL passes. */
bool mari_charset_check(const char *encoding, mari_error *error);

/* Whether mari_charset_decode would take the text as UTF-8 on no better ground than a default or
 * a declaration: nothing is given, there is no mark, and no other usable encoding is declared. */
bool mari_charset_is_assumed(mari_bytes text, mari_charset_hints hints);

/* Both look for a byte order mark. */
bool mari_charset_is_utf16(mari_bytes text);
bool mari_charset_is_marked(mari_bytes text);

/* The start of a text, for telling its format: no byte order mark, and one byte for each unit of
 * UTF-16. Only its ASCII means anything. */
typedef struct mari_text_opening {
    uint8_t data[4096];
} mari_text_opening;

mari_bytes mari_charset_opening(mari_text_opening *room, mari_bytes text);

#endif
