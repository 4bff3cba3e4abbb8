/* Text in the encodings that older tools write. */
#ifndef MARI_SUPPORT_CHARSET_H
#define MARI_SUPPORT_CHARSET_H

#include "base/arena.h"

/* Points `text` at a UTF-8 copy in `arena`, unless it is UTF-8 already. UTF-16 is told by its byte
 * order mark; Shift-JIS, Korean, Chinese and Western text by their bytes, with a warning, so give
 * all of a file's names at once. Zero bytes survive. False when the arena refuses. */
bool mari_charset_to_utf8(mari_bytes *text, mari_arena *arena, const mari_observer *observer);

#endif
