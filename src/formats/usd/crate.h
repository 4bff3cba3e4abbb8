/* USD's binary layer, the crate. Failure is sticky: what is read after it is zero or NULL. */
#ifndef MARI_FORMATS_USD_CRATE_H
#define MARI_FORMATS_USD_CRATE_H

#include "base/cursor.h"
#include "formats/usd/document.h"

typedef struct mari_usd_names {
    int count;
    const char **texts;
} mari_usd_names;

typedef struct mari_usd_crate {
    mari_usd_document *document;
    mari_arena *arena;
    mari_bytes file;
    int version; /* the minor one */
    bool damaged;
    mari_usd_names tokens, strings, paths;
} mari_usd_crate;

static inline bool mari_usd_crate_is_sound(const mari_usd_crate *crate)
{
    return !crate->damaged && crate->arena->failure == MARI_OK;
}

mari_cursor mari_usd_crate_at(mari_usd_crate *crate, uint64_t offset);
mari_bytes mari_usd_crate_take(mari_usd_crate *crate, mari_cursor *cursor, uint64_t size);

/* Reads a count of eight bytes, for items that each take at least `size` of those that are left.
 * With a size of 0 they are compressed. */
int mari_usd_crate_count(mari_usd_crate *crate, mari_cursor *cursor, size_t size);

/* Empty for an index that is not in the table. */
const char *mari_usd_crate_name(mari_usd_crate *crate, const mari_usd_names *names, uint64_t index);

/* A compressed run of at most `room` bytes, and one of `count` integers. */
mari_bytes mari_usd_crate_expand(mari_usd_crate *crate, mari_cursor *cursor, uint64_t room);
int32_t *mari_usd_crate_integers(mari_usd_crate *crate, mari_cursor *cursor, int count);

/* From the eight bytes that hold a value's type, and either the value or its offset. */
mari_usd_data mari_usd_crate_value(mari_usd_crate *crate, uint64_t handle);

/* Adds the fields of the dictionary "customLayerData", and of those directly inside it. */
void mari_usd_crate_layer_data(mari_usd_crate *crate, uint64_t handle, const char *outer);

#endif
