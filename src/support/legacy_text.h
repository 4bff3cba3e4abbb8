/* Kept for compatibility: the guess at the encoding of undeclared legacy text that release 0.1
 * made. Stored bone maps hold the names that it gave, so it is frozen, mistakes included. It serves
 * only what that release read. A new format calls mari_charset_decode. */
#ifndef MARI_SUPPORT_LEGACY_TEXT_H
#define MARI_SUPPORT_LEGACY_TEXT_H

#include "support/charset.h"

/* mari_charset_decode, except for text that is assumed to be UTF-8 and is not, even apart from
 * stray bytes. That is guessed to be Shift-JIS, Korean, Chinese or Western, with a warning. One
 * name says little about its encoding, so give all of a file's names at once. */
bool mari_legacy_text_decode(mari_bytes *text, mari_arena *arena, mari_charset_hints hints,
                             const mari_observer *observer, mari_error *error);

#endif
