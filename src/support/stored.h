/* Our own JSON files, each of which starts {"format": "marionette-<kind>", "version": N}. */
#ifndef MARI_SUPPORT_STORED_H
#define MARI_SUPPORT_STORED_H

#include "base/arena.h"
#include "support/json.h"

typedef struct mari_stored_format {
    const char *kind;
    int version; /* the newest */
    /* Those that it may have beside the two above, so that a misspelt one does not pass in silence.
     * Ends with NULL. Without a list, the caller checks them. */
    const char *const *members;
} mari_stored_format;

/* An object with those two members. */
json_t *mari_stored_begin(const mari_stored_format *format);

/* Appends the object as a file's text, and releases it. */
bool mari_stored_write(mari_buffer *out, json_t *object, mari_error *error);

/* Whether the bytes start as a JSON object does. */
bool mari_stored_recognise(mari_bytes text);

/* Points `text`, a file of that kind, at UTF-8, which is in `arena` if it had to change. `encoding`
 * is the user's option, and applies only if the file is not UTF-8 and has no mark of UTF-16. Both
 * it and `observer` may be NULL. */
bool mari_stored_to_utf8(mari_bytes *text, mari_arena *arena, const char *kind,
                         const char *encoding, const mari_observer *observer, mari_error *error);

/* Decodes as above. Refuses another kind, and a newer version. A file written by hand may leave
 * both members out, and is then of version 1. */
json_t *mari_stored_parse(mari_bytes text, const mari_stored_format *format, const char *encoding,
                          const mari_observer *observer, mari_error *error);

#endif
