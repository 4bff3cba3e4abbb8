/* The two spellings of one name. macOS stores a file's name decomposed, with a Hangul syllable as
 * its letters and a kana apart from its voicing mark, while keyboards type it composed. */
#ifndef MARI_SUPPORT_UNICODE_H
#define MARI_SUPPORT_UNICODE_H

#include "base/arena.h"
#include <marionette/storage.h>

/* The text in Unicode's composed form, NFC. It is `text` itself when that is composed already or is
 * not UTF-8, and NULL when the arena refuses. */
const char *mari_text_composed(mari_arena *arena, const char *text);

/* The text with its full-width and half-width letters made ordinary: NFKC. Otherwise as above. */
const char *mari_text_folded(mari_arena *arena, const char *text);

/* The path as the storage spells it: `path` itself, unless that is missing and another spelling of
 * it exists. NULL when the arena refuses. */
const char *mari_storage_spelling(mari_arena *arena, const mari_storage *storage, const char *path);

/* The same, and the letters may differ in case too, as in a path that was written on Windows. */
const char *mari_storage_any_case(mari_arena *arena, const mari_storage *storage, const char *path);

#endif
