/* Text in the encodings that older tools write. */
#ifndef MARI_SUPPORT_CHARSET_H
#define MARI_SUPPORT_CHARSET_H

#include "base/arena.h"

/* Points `text` at a UTF-8 copy in `arena`, unless it is UTF-8 already. UTF-16 is told by its byte
 * order mark; Shift-JIS, Korean, Chinese and Western text by their bytes, with a warning, so give
 * all of a file's names at once. Zero bytes survive. False when the arena refuses. */
bool mari_charset_to_utf8(mari_bytes *text, mari_arena *arena, const mari_observer *observer);

bool mari_charset_is_utf16(mari_bytes text);

/* The start of a text, for telling its format: no byte order mark, and one byte for each unit of
 * UTF-16. Only its ASCII means anything. */
typedef struct mari_text_opening {
    uint8_t data[4096];
} mari_text_opening;

mari_bytes mari_charset_opening(mari_text_opening *room, mari_bytes text);

#endif
