/* One description of a file that both writes and reads it. Each function takes the value to write
 * and gives it back, or gives the value read. After a fault they give zeros and NULL. */
#ifndef MARI_CHARACTER_CODEC_H
#define MARI_CHARACTER_CODEC_H

#include "base/arena.h"
#include "base/cursor.h"

typedef struct mari_codec {
    mari_buffer *output; /* NULL when reading */
    mari_cursor input;
    mari_arena *arena;
    const char *fault; /* what was wrong, or NULL */
    bool packs;        /* arrays whose fields are all alike are stored as base/packed.h has it */
} mari_codec;

static inline bool mari_codec_is_sound(const mari_codec *codec)
{
    return !codec->fault && codec->arena->failure == MARI_OK;
}

/* Keeps the first fault, and gives `condition` back. */
bool mari_codec_expect(mari_codec *codec, bool condition, const char *fault);

int mari_codec_int(mari_codec *codec, int value);
bool mari_codec_flag(mari_codec *codec, bool value);

/* Neither may be NULL unless `optional`. */
const char *mari_codec_text(mari_codec *codec, const char *text, bool optional);
const char **mari_codec_texts(mari_codec *codec, const char *const *texts, int count);

/* What is read is a view of the input. */
mari_bytes mari_codec_bytes(mari_codec *codec, mari_bytes bytes);

/* A layout has a letter for each field of a struct, in order:
 *
 *     i  int or uint32_t    h  uint16_t    b  bool    a digit: an enum with that highest value
 *     f  a float of sensible size          d  a distance: not negative, and perhaps infinite */
void mari_codec_fields(mari_codec *codec, void *item, size_t size, const char *layout);
const void *mari_codec_array(mari_codec *codec, const void *items, int64_t count, size_t size,
                             const char *layout);

/* Codes the count, and gives an array whose items are yet to be coded: a copy when writing. */
void *mari_codec_list(mari_codec *codec, const void *items, int *count, size_t size);

/* An array of `rows` times `columns` numbers, whose layout is one letter. */
const void *mari_codec_table(mari_codec *codec, const void *numbers, int64_t rows, int columns,
                             const char *layout);

#define MARI_CODE_FIELDS(codec, item, layout)                                                      \
    mari_codec_fields(codec, &(item), sizeof(item), layout)
#define MARI_CODE_ARRAY(codec, items, count, layout)                                               \
    ((items) = mari_codec_array(codec, items, count, sizeof *(items), layout))
#define MARI_CODE_COUNTED(codec, items, count, layout)                                             \
    ((count) = mari_codec_int(codec, count), MARI_CODE_ARRAY(codec, items, count, layout),         \
     (count) = mari_codec_is_sound(codec) ? (count) : 0)
#define MARI_CODE_LIST(codec, items, count)                                                        \
    ((void *)((items) = mari_codec_list(codec, items, &(count), sizeof *(items))))

#endif
